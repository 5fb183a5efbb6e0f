//! "Play some jazz": a search on the room's player for the speaker's own words.

use crate::language::english::EN;
use crate::language::ground::resolve::{Wanted, ids, resolve};
use crate::language::{
    Read, Situation,
    english::{self, TABLES},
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

pub(crate) fn read(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Call>> {
    // "Play Corner" is a lamp.
    let rest = EN.media.play.strip(words).filter(|rest| {
        rest.first().is_some_and(|next| !situation.home.names.has_pair(EN.media.play.first(), &next.stem()))
    })?;
    let searches = |entity: &Entity| entity.supports(feature::SEARCH_MEDIA);
    let wanted =
        Wanted { implied: english::kind_named("player"), prefer: Some(&searches), ..Wanted::any_of(&["media_player"]) };
    let player = |(query, place)| {
        let phrase = Phrase::of(place);
        let names_something = !phrase.is_empty() && Description::new(&phrase, situation.home).free.is_empty();
        let found = resolve(&phrase, wanted, situation);
        (!phrase.is_empty() && (found.is_ok() || names_something)).then_some((query, found))
    };
    let (query, players) = EN
        .common
        .on_or_in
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
    if EN.media.transport.remove_from(query).is_empty() || is_device || timed || has_kind {
        return None;
    }
    let query = EN.media.before_title.strip(query).unwrap_or(query);
    let classed = TABLES.media_classes.iter().find_map(|(names, class)| {
        let bare = EN.common.the_or_my.strip(query).unwrap_or(query);
        Some((names.strip(bare).or_else(|| names.strip_end(bare)).filter(|title| !title.is_empty())?, class.as_str()))
    });
    Some(players.and_then(|players| {
        let [player] = players[..] else { return Err(Rejection::Ambiguous { choices: ids(&players) }) };
        let call = Call::on(&player.id, "search_media")
            .with("search_query", quote(text, classed.map_or(query, |(title, _)| title)));
        Ok(classed.into_iter().fold(call, |call, (_, class)| call.with("media_filter_classes", [class])))
    }))
}
