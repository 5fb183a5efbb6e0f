//! "Play some jazz": a search on the room's speaker for the speaker's own words. A title may hold any word, so only
//! what ends the sentence is read as a place, a time or a manner.

use super::{
    aside::is_order,
    command::Command,
    media_manner::Manner,
    media_place::{self, is_capitalised},
    sentence::{pause_before, quote, trim},
    time,
};
use crate::{
    home::words::{self, Word},
    language::{
        Focus, Read, Situation,
        english::{self, EN, TABLES},
        ground::resolve::ids,
    },
    plan::{Call, Rejection},
};

/// A sentence that starts with "play" or the like.
pub(crate) fn read(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Command>> {
    let (before, rest) = EN.media.play.splits(words).next()?;
    let verb = &words[before.len()..words.len() - rest.len()];
    // "Play Corner" is a lamp, and "can you hear the dog" asks for nothing.
    let is_a_name = situation.home.names.has_pair(EN.media.play.first(), &rest.first()?.stem());
    let said_before = words::split(text.get(..verb.first()?.span.start)?);
    if is_a_name || (EN.media.hear.is(verb) && EN.media.before_hear.strip_end(&said_before).is_none()) {
        return None;
    }
    // "Put the lamp on" is reworded as "play the lamp" when no lamp is found.
    let is_of_the_home = |word: &Word| english::kind_named(&word.text).is_some_and(|kind| !kind.is("media players"));
    if verb[0].span.is_empty() && (rest.iter().any(is_of_the_home) || EN.media.worn.within(rest)) {
        return None;
    }
    let mut manner = Manner::default();
    manner.shuffled = EN.media.shuffle.starts(verb);
    // "In the kitchen, play jazz"
    let before = trim(EN.timers.lead_ins.strip_all(before));
    if !before.is_empty() && !manner.take_all(text, before, situation).is_ok_and(|left| left.is_empty()) {
        return None;
    }
    // "Play jazz in the hall, no, the kitchen"
    let is_set_off = |(first, _): &(&[Word], _)| !first.is_empty() && pause_before(text, rest, first.len());
    let is_lower_case = |(first, _): &(&[Word], _)| !is_capitalised(text, &rest[first.len()]);
    let (first, meant) = EN.tag.corrections.splits(rest).filter(is_set_off).find(is_lower_case).unwrap_or((rest, &[]));
    let meant = EN.media.play.strip_all(EN.timers.make_it.strip_all(EN.tag.corrections.strip_all(meant)));
    let title = manner.take_all(text, first, situation).and_then(|title| {
        let mut other = Manner::default();
        let other_title = match media_place::is_one(text, meant, situation) {
            true => {
                other.place = meant;
                &[]
            }
            false => other.take_all(text, meant, situation)?,
        };
        manner.place = if other.place.is_empty() { manner.place } else { other.place };
        (manner.span, manner.delay) = (other.span.or(manner.span), other.delay.or(manner.delay));
        Ok(if other_title.is_empty() { title } else { other_title })
    });
    title.map_or_else(|rejection| Some(Err(rejection)), |title| request(text, title, &manner, situation))
}

/// "One More Time", "Guns and Roses": all but its small words have capitals.
pub(super) fn is_written_as_a_title(text: &str, title: &[Word]) -> bool {
    let is_small =
        |word: &Word| word.text.len() <= 2 || EN.common.articles.has(&word.text) || EN.common.and.has(&word.text);
    title.iter().filter(|word| is_capitalised(text, word)).count() > 1
        && title.iter().all(|word| is_small(word) || is_capitalised(text, word))
}

/// "Play Wake Me Up" has no time in it and no second request, so it sets no alarm.
pub(crate) fn is_only_a_title(text: &str, words: &[Word]) -> bool {
    let goes_on = || EN.sentence.joins.within(words) || (1..words.len()).any(|at| pause_before(text, words, at));
    let has_a_time = || time::is_time_word(words) || words.iter().any(|word| word.text.starts_with(char::is_numeric));
    EN.media.play.starts(words) && !goes_on() && !has_a_time()
}

/// Whether what follows an "and" is more of a title.
pub(crate) fn may_be_one_title(text: &str, first: &[Word], rest: &[Word]) -> bool {
    let names_a_device = rest.iter().any(|word| english::kind_named(&word.text).is_some());
    EN.media.play.starts(first) && (!names_a_device || rest.first().is_some_and(|word| is_capitalised(text, word)))
}

/// "Radio 4", "Capital FM"
pub(crate) fn is_a_station(title: &[Word]) -> bool {
    let is_numbered = |(_, rest): (_, &[Word])| rest.first().is_some_and(|word| word.number().is_some());
    let is_a_name =
        title.len() <= 5 && !EN.media.links.within(title) && !is_order(title) && !EN.media.not_named.within(title);
    is_a_name && (EN.media.stations.strip_end(title).is_some() || EN.media.radio.splits(title).any(is_numbered))
}

/// `None` if the words are about what is playing already, or name a device.
pub(super) fn request(text: &str, title: &[Word], manner: &Manner, situation: &Situation) -> Option<Read<Command>> {
    let home = situation.home;
    let is_any_music = EN.media.any_music.is(title);
    let said = words::key(&quote(text, title));
    let is_device = ["media_player", "scene", "script"]
        .iter()
        .flat_map(|domain| home.in_domain(domain))
        .any(|entity| entity.spoken.iter().any(|name| name.join(" ") == said));
    let is_the_radio = EN.media.radio.is(EN.common.articles.strip_all(title));
    let has_radio = || home.named_with(EN.media.radio.first()).any(|entity| entity.domain() != "sensor");
    let is_a_name = title.iter().any(|word| is_capitalised(text, word) && !EN.media.transport.has(&word.text));
    let has_kind = title.last().and_then(|word| english::kind_named(&word.text));
    let has_kind = has_kind.is_some_and(|kind| kind.is("speakers") || kind.is("TVs"));
    let names_nothing =
        EN.media.transport.remove_from(title).is_empty() || (EN.media.no_titles.starts(title) && !is_a_name);
    let names_nothing = names_nothing && !is_written_as_a_title(text, title);
    if !is_any_music && (names_nothing || is_device || has_kind || (is_the_radio && has_radio())) {
        return None;
    }
    let is_a_game = EN.media.games.is(EN.common.articles.strip_all(EN.media.links.strip_all(title)));
    if is_a_game || (EN.media.games_start.starts(title) && !is_a_name) {
        return Some(Err(Rejection::OutOfScope("I can't play games, but I can play music.")));
    }
    if EN.television.apps.is(EN.common.articles.strip_all(title)) && !EN.media.genres.within(title) {
        return Some(Err(Rejection::OutOfScope("I can't find a television that has that app or channel.")));
    }
    if EN.media.queued.strip_end(title).is_some() && !is_capitalised(text, title.last()?) {
        return Some(Err(Rejection::Because("I can't add to the queue, but I can play it now.")));
    }
    // "Nothing but the Beat" and "gone but not forgotten" leave nothing out.
    let leaves_out = |(before, _): (&[Word], _)| {
        let is_a_kind = EN.media.any_music.is(before) || EN.media.genres.strip_end(before).is_some();
        is_a_kind && !is_capitalised(text, &title[before.len()])
    };
    if EN.media.except.splits(title).any(leaves_out) {
        return Some(Err(Rejection::Because("I can't leave music out. Say what you do want to hear.")));
    }
    let ends_in_a_place = |(first, _): (&[Word], _)| !media_place::split(text, first, situation).1.is_empty();
    if !manner.place.is_empty() && EN.common.and.splits(title).any(ends_in_a_place) {
        return Some(Err(Rejection::Because("Ask for each room's music by itself.")));
    }
    Some(media_place::for_music(manner.place, situation).map(|players| {
        let on_all = |name: &str| Call { entities: ids(&players), ..Call::on(&players[0].id, name) };
        let start = if is_any_music { on_all("media_play") } else { search(text, title, on_all("search_media")) };
        Command { steps: manner.steps(start, &players, situation), focus: Some(Focus::about(ids(&players))) }
    }))
}

fn search(text: &str, title: &[Word], call: Call) -> Call {
    fn unless_empty<'w>(rest: &'w [Word], whole: &'w [Word]) -> &'w [Word] {
        if rest.is_empty() { whole } else { rest }
    }
    let is_led_by_a_name = title.first().is_some_and(|word| is_capitalised(text, word));
    let class = |title: &'_ [Word]| {
        TABLES.media_classes.iter().find_map(|(names, class)| {
            let bare = EN.media.before_class.strip_all(title);
            let leads = names.strip(bare).filter(|_| !bare.first().is_some_and(|word| is_capitalised(text, word)));
            // "The Logical Song", and "the song from Frozen" has no title in it.
            let ends = || names.strip_end(bare).filter(|_| !bare.last().is_some_and(|word| is_capitalised(text, word)));
            let name = leads.map(|name| EN.media.after_class.strip_all(name)).or_else(ends)?;
            (!name.is_empty()).then(|| (quote(text, name), class.as_str()))
        })
    };
    let bare = if is_led_by_a_name { title } else { unless_empty(EN.media.before_title.strip_all(title), title) };
    match class(title).or_else(|| class(bare)) {
        Some((name, class)) => call.with("search_query", name).with("media_filter_classes", [class]),
        None if EN.media.radio.is(EN.common.articles.strip_all(bare)) => {
            call.with("search_query", EN.media.radio.first())
        }
        None => call.with("search_query", quote(text, unless_empty(trim_end(bare), bare))),
    }
}

/// "Play some jazz, please, in the kitchen"
fn trim_end(title: &[Word]) -> &[Word] {
    EN.common.please.strip_end(title).filter(|rest| !trim(rest).is_empty()).unwrap_or(title)
}
