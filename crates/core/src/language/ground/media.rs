//! "Play some jazz": a search on the room's player for the speaker's own words.

use super::resolve::{Wanted, ids, resolve};
use crate::language::{
    Read, Situation,
    english::{self, Phrases},
    parse::{
        description::{Description, Phrase},
        sentence::quote,
        time,
    },
};
use crate::{
    home::{Entity, words, words::Word},
    plan::{Call, Rejection, services::feature},
};

pub(crate) const PLAY: Phrases = Phrases("play, play me, play us, listen to, i want to hear, stream");
const CLASSES: [(Phrases, &str); 8] = [
    (Phrases("song, track"), "track"),
    (Phrases("artist, band, music by, songs by, something by"), "artist"),
    (Phrases("album"), "album"),
    (Phrases("playlist"), "playlist"),
    (Phrases("podcast"), "podcast"),
    (Phrases("movie, film"), "movie"),
    (Phrases("tv show, show, series"), "tv_show"),
    (Phrases("episode"), "episode"),
];
/// With only these, nothing is named to search for, and the sentence is about what is playing.
const TRANSPORT: Phrases = Phrases(
    "the, my, some, a, it, that, this, next, previous, last, again, music, song, track, 1, something, media, show, episode, video, \
     back, louder, quieter, on, in, here",
);

pub(crate) fn read(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Call>> {
    // "Play Corner" is a lamp.
    let rest = PLAY
        .strip(words)
        .filter(|rest| rest.first().is_some_and(|next| !situation.home.names.has_pair("play", &next.stem())))?;
    let searches = |entity: &Entity| entity.supports(feature::SEARCH_MEDIA);
    let wanted =
        Wanted { implied: english::kind_named("player"), prefer: Some(&searches), ..Wanted::any_of(&["media_player"]) };
    let player = |(query, place)| {
        let phrase = Phrase::of(place);
        let names_something = !phrase.is_empty() && Description::new(&phrase, situation.home).free.is_empty();
        let found = resolve(&phrase, wanted, situation);
        (!phrase.is_empty() && (found.is_ok() || names_something)).then_some((query, found))
    };
    let (query, players) = Phrases("on, in")
        .splits(rest)
        .find_map(player)
        .unwrap_or_else(|| (rest, resolve(&Phrase::default(), wanted, situation)));

    let said = words::key(&quote(text, query));
    let is_device = ["media_player", "scene", "script"]
        .iter()
        .flat_map(|domain| situation.home.in_domain(domain))
        .any(|entity| entity.spoken.iter().any(|name| name.join(" ") == said));
    let timed = (0..rest.len()).any(|at| time::tag(&rest[at..], situation).is_some());
    let has_kind = query
        .last()
        .and_then(|word| english::kind_named(&word.text))
        .is_some_and(|kind| matches!(kind.plural(), "speakers" | "TVs"));
    if TRANSPORT.remove_from(query).is_empty() || is_device || timed || has_kind {
        return None;
    }
    let query = Phrases("some, a bit of").strip(query).unwrap_or(query);
    let classed = CLASSES.iter().find_map(|(names, class)| {
        let bare = Phrases("the, my").strip(query).unwrap_or(query);
        Some((names.strip(bare).or_else(|| names.strip_end(bare)).filter(|title| !title.is_empty())?, *class))
    });
    Some(players.and_then(|players| {
        let [player] = players[..] else { return Err(Rejection::Ambiguous { choices: ids(&players) }) };
        let call = Call::on(&player.id, "search_media")
            .with("search_query", quote(text, classed.map_or(query, |(title, _)| title)));
        Ok(classed.into_iter().fold(call, |call, (_, class)| call.with("media_filter_classes", [class])))
    }))
}
