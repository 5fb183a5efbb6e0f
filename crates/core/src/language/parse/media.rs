//! "Play some jazz": a search on the room's player for the speaker's own words.

use crate::{
    home::{
        Entity,
        words::{self, Word},
    },
    language::{
        Focus, Read, Situation,
        english::{self, EN, TABLES},
        ground::resolve::{Wanted, ids, resolve},
        parse::{
            command::Command,
            description::{Description, Phrase},
            sentence::quote,
            tag::{Tag, Vague},
            time,
        },
    },
    plan::{Action, Call, Missing, Rejection, Step, services::feature},
};

pub(crate) fn read(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Command>> {
    // "Play Corner" is a lamp.
    let rest = EN.media.play.strip(words).filter(|rest| {
        rest.first().is_some_and(|next| !situation.home.names.has_pair(EN.media.play.first(), &next.stem()))
    })?;
    let (rest, span) = match (1..rest.len()).find_map(|at| Some((at, time::tag(&rest[at..], situation)?))) {
        Some((at, (Tag::Span(span), length))) if at + length == rest.len() => (&rest[..at], Some(span)),
        Some((at, (Tag::Vague(Vague::Length), length))) if at + length == rest.len() => {
            return Some(Err(Rejection::Missing(Missing::Length)));
        }
        // "Play jazz for a while" and then its answer, "ten minutes".
        Some((at, (Tag::Vague(Vague::Length), length))) => {
            (&rest[..at], Some(time::duration(EN.time.before_span.strip_all(&rest[at + length..]))?.0))
        }
        Some((_, (Tag::Length(_), _))) | None => (rest, None),
        Some(_) => return Some(Err(Rejection::OutOfScope("I can only start something playing now."))),
    };
    if EN.media.conditions.within(&rest[1..]) {
        return Some(Err(Rejection::OutOfScope("I can only start something playing now.")));
    }
    let searches = |entity: &Entity| entity.supports(feature::SEARCH_MEDIA);
    let wanted =
        Wanted { implied: english::kind_named("player"), prefer: Some(&searches), ..Wanted::any_of(&["media_player"]) };
    let player = |(query, place)| {
        let phrase = Phrase::of(place);
        let names_something = !phrase.is_empty() && Description::new(&phrase, situation.home).free.is_empty();
        let found = resolve(&phrase, wanted, situation);
        // A room that the home does not have is no part of the title.
        let is_a_room = EN.media.rooms.spans(EN.common.the_or_my.strip(place).unwrap_or_default());
        (!phrase.is_empty() && (found.is_ok() || names_something || is_a_room)).then_some((query, found))
    };
    let bare_place = EN
        .media
        .bare_places
        .strip_end(rest)
        .map(|title| (EN.common.in_.strip_end(title).unwrap_or(title), &rest[title.len()..]));
    let (query, players) = EN
        .media
        .links
        .splits(rest)
        .find_map(player)
        .or_else(|| player(bare_place.filter(|(title, _)| !title.is_empty())?))
        .unwrap_or_else(|| (rest, resolve(&Phrase::default(), wanted, situation)));

    let said = words::key(&quote(text, query));
    let is_device = ["media_player", "scene", "script"]
        .iter()
        .flat_map(|domain| situation.home.in_domain(domain))
        .any(|entity| entity.spoken.iter().any(|name| name.join(" ") == said));

    let is_timed = time::tag(rest, situation)
        .is_some_and(|(tag, _)| matches!(tag, Tag::Delay(..) | Tag::Span(_) | Tag::Vague(Vague::Soon | Vague::Length)));
    let has_kind = query
        .last()
        .and_then(|word| english::kind_named(&word.text))
        .is_some_and(|kind| matches!(kind.plural(), "speakers" | "TVs"));
    if EN.media.transport.remove_from(query).is_empty() || is_device || is_timed || has_kind {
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
        let call = classed.into_iter().fold(call, |call, (_, class)| call.with("media_filter_classes", [class]));
        let end =
            span.map(|span| Step { delay: Some(span), ..Action::Call(Call::on(&player.id, "media_pause")).into() });
        let steps = [Action::Call(call).into()].into_iter().chain(end).collect();
        Ok(Command { steps, focus: Some(Focus::about(vec![player.id.clone()])) })
    }))
}
