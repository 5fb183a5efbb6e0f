//! "Play some jazz": a search on the room's speaker for the speaker's own words. A title may hold any word, so only
//! what ends the sentence is read as a place, a time or a manner.

use std::{sync::LazyLock, time::Duration};

use serde::Deserialize;

use super::{
    aside::is_order,
    command::Command,
    media_place::{self, is_capitalised},
    sentence::{pause_before, quote, trim},
    tag::{Tag, Vague},
    template::Templates,
    time,
};
use crate::{
    home::{
        Entity,
        words::{self, Word},
    },
    language::{
        Focus, Read, Situation,
        english::{self, EN, TABLES},
        ground::{players, resolve::ids},
    },
    plan::{Action, Awaited, Call, Link, Missing, Rejection, Step, services},
};

static SAID: LazyLock<Said> = LazyLock::new(|| english::table("music"));

/// How long it plays "until I fall asleep".
const FALLING_ASLEEP: Duration = Duration::from_secs(45 * 60);
const QUIET: f64 = 0.15;
const START: &str = "play";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Said {
    /// These ask for music only if what they ask for is plainly music.
    loosely: Templates,
    /// These do so whatever that is, unless it is plainly something else.
    likely: Templates,
}

/// What is asked for besides the title.
#[derive(Default)]
struct Manner<'w> {
    place: &'w [Word],
    delay: Option<Duration>,
    span: Option<Duration>,
    volume: Option<f64>,
    quietly: bool,
    shuffled: bool,
    repeated: bool,
}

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
    let mut manner = Manner { shuffled: EN.media.shuffle.starts(verb), ..Manner::default() };
    // "In the kitchen, play jazz"
    if !before.is_empty() && !manner.take_all(text, before, situation).is_ok_and(|left| left.is_empty()) {
        return None;
    }
    match manner.take_all(text, rest, situation) {
        Ok(title) => request(text, title, &manner, situation),
        Err(rejection) => Some(Err(rejection)),
    }
}

/// "Put some jazz on", "can we have Radio 2": words that no device answers to, and that are plainly music.
pub(crate) fn loosely(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Command>> {
    let is_music = |title: &[Word]| {
        let bare = EN.media.before_title.strip_all(EN.common.articles.strip_all(title));
        let is_a_genre = EN.media.genres.strip_end(bare).is_some() || EN.media.before_music.starts(title);
        is_a_genre
            || is_a_station(title)
            || (!bare.is_empty() && EN.media.moods.spans(bare) && bare.len() < title.len())
    };
    let is_a_name = |title: &[Word]| title.iter().any(|word| is_capitalised(text, word));
    let suits = |slot: &str, title: &[Word]| {
        let is_a_clause = [&EN.aside.denials, &EN.aside.copulas, &EN.common.and, &EN.media.not_named]
            .iter()
            .any(|list| list.within(title))
            || (1..title.len()).any(|at| pause_before(text, title, at));
        let is_talk = (is_a_clause && !EN.media.genres.spans(title)) || (time::is_time_word(title) && !is_music(title));
        let is_plain =
            !EN.media.no_titles.starts(title) && (!is_talk || (is_a_name(title) && is_written_as_a_title(text, title)));
        let is_a_thing = || {
            let is_known = |word: &Word| situation.home.names.has_word(&word.stem());
            let last = &title[title.len() - 1];
            EN.timers.foods.within(title) && !is_a_name(title)
                || EN.media.worn.within(title)
                || english::kind_named(&last.text).is_some()
                || EN.common.articles.strip_all(title).iter().all(is_known)
        };
        is_plain
            && match slot {
                "{music}" => is_music(title),
                "{genre}" => EN.media.genres.spans(title) || is_a_station(title),
                "{name}" => is_music(title) || (is_a_name(title) && !is_a_thing()),
                _ => is_music(title) || !is_a_thing(),
            }
    };
    let mut manner = Manner::default();
    let bare = manner.take_all(text, words, situation).ok()?;
    let fit = |words| SAID.likely.fit(&[words], &suits).or_else(|| SAID.loosely.fit(&[words], &suits));
    // "Turn on the radio" only ends like a place.
    let is_the_radio = EN.media.radio.strip_end(words).is_some();
    let whole = || Some((fit(words).filter(|_| is_the_radio)?, Manner::default()));
    let (slots, manner) = fit(bare).map(|slots| (slots, manner)).or_else(whole)?;
    let title = slots.any(&["{music}", "{genre}", "{name}", "{title}"])?;
    // One word alone is more likely talk than a request.
    let is_asked_for = title.len() > 1 || words::split(text).len() > 1;
    request(text, title, &manner, situation).filter(|_| is_asked_for && !EN.sentence.denials.starts(words))
}

/// "One More Time", "Guns and Roses": all but its small words have capitals.
fn is_written_as_a_title(text: &str, title: &[Word]) -> bool {
    let is_small =
        |word: &Word| word.text.len() <= 2 || EN.common.articles.has(&word.text) || EN.common.and.has(&word.text);
    title.iter().filter(|word| is_capitalised(text, word)).count() > 1
        && title.iter().all(|word| is_small(word) || is_capitalised(text, word))
}

/// Whether it may ask for music or the radio and name neither, in words that would also switch a player on.
pub(crate) fn is_for_any_music(text: &str, words: &[Word], situation: &Situation) -> bool {
    let (bare, _) = media_place::split(text, words, situation);
    EN.media.radio.within(words) || EN.media.before_title.splits(bare).any(|(_, rest)| EN.media.genres.starts(rest))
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

impl<'w> Manner<'w> {
    /// Takes all that it can off the end of `words`, and gives what is left.
    fn take_all(&mut self, text: &str, mut words: &'w [Word], situation: &Situation) -> Read<&'w [Word]> {
        while let Some(rest) = self.take(text, words, situation)?.filter(|rest| rest.len() < words.len()) {
            words = rest;
        }
        Ok(words)
    }

    fn take(&mut self, text: &str, words: &'w [Word], situation: &Situation) -> Read<Option<&'w [Word]>> {
        let Some(last) = words.last() else { return Ok(None) };
        if let Some(rest) = EN.media.services.strip_end(words) {
            return Ok(Some(rest));
        }
        let is_in_a_title = is_capitalised(text, last);
        if !is_in_a_title {
            let flags = [
                (&EN.media.shuffled, &mut self.shuffled),
                (&EN.media.repeated, &mut self.repeated),
                (&EN.media.quietly, &mut self.quietly),
                (&EN.media.afterwords, &mut false),
            ];
            for (phrases, flag) in flags {
                if let Some(rest) = phrases.strip_end(words) {
                    *flag = true;
                    return Ok(Some(rest));
                }
            }
            if let Some(rest) = EN.media.until_asleep.strip_end(words) {
                self.span = Some(FALLING_ASLEEP);
                return Ok(Some(rest));
            }
            if let Some(rest) = self.take_volume(words).or(self.take_time(words, situation)?) {
                return Ok(Some(rest));
            }
        }
        let (rest, place) = media_place::split(text, words, situation);
        if !place.is_empty() && self.place.is_empty() {
            self.place = place;
            return Ok(Some(rest));
        }
        let is_talk = |(before, after): &(&[Word], &[Word])| {
            !before.is_empty()
                && !after.iter().chain(&words[before.len()..=before.len()]).any(|word| is_capitalised(text, word))
        };
        if EN.media.conditions.splits(words).any(|split| is_talk(&split)) {
            return Err(Rejection::OutOfScope("I can't wait for something to happen before I play that."));
        }
        Ok(EN.media.purposes.splits(words).find(is_talk).map(|(rest, _)| rest))
    }

    /// "At volume 4", "at 20 percent"
    fn take_volume(&mut self, words: &'w [Word]) -> Option<&'w [Word]> {
        let in_percent = EN.media.percent.strip_end(words);
        let (number, rest) = in_percent.unwrap_or(words).split_last()?;
        let rest = EN.media.at_volume.strip_end(rest).or_else(|| in_percent.and(EN.common.at.strip_end(rest)))?;
        let number = number.number()?;
        self.volume = Some(if in_percent.is_some() { number } else { players::out_of_ten(number) } / 100.0);
        Some(rest)
    }

    fn take_time(&mut self, words: &'w [Word], situation: &Situation) -> Read<Option<&'w [Word]>> {
        for at in 0..words.len() {
            let Some((tag, length)) = time::tag(&words[at..], situation) else { continue };
            let (before, after) = (&words[..at], &words[at + length..]);
            // "Play jazz for a while" and then its answer, "ten minutes".
            let answer = || {
                let after = EN.time.before_delay.strip_all(EN.time.before_span.strip_all(after));
                time::duration(after).filter(|(_, rest)| rest.is_empty()).map(|(length, _)| length)
            };
            // "Wonderful Tonight"
            let may_be_title =
                before.is_empty() || (EN.time.tonight.is(&words[at..]) && !EN.media.genres.within(before));
            match (tag, after.is_empty()) {
                (Tag::Span(span), true) if self.span.is_none() => self.span = Some(span),
                (Tag::Delay(delay, _), true) if self.delay.is_none() => self.delay = Some(delay),
                (Tag::Vague(Vague::Length), true) => return Err(Rejection::Missing(Missing::Length)),
                (Tag::Vague(_), true) if !may_be_title => return Err(Rejection::Missing(Missing::Time)),
                (Tag::Vague(Vague::Length), false) if answer().is_some() => self.span = answer(),
                (Tag::Vague(Vague::Soon), false) if answer().is_some() => self.delay = answer(),
                _ => continue,
            }
            return Ok(Some(before));
        }
        Ok(None)
    }

    /// `start` on these players, with all that goes with it.
    fn steps(&self, start: Call, players: &[&Entity], situation: &Situation) -> Vec<Step> {
        let on = |player: &Entity, name: &str| Call::on(&player.id, name);
        let is_one_track = start.data.get("media_filter_classes").is_none_or(|classes| classes[0] == "track")
            && !EN.media.genres.within(&words::split(start.text("search_query").unwrap_or_default()));
        let settings = players.iter().flat_map(|player| {
            let quiet = (self.quietly && player.state.number("volume_level") > Some(QUIET)).then_some(QUIET);
            let calls = [
                self.volume.or(quiet).map(|level| on(player, "volume_set").with("volume_level", level)),
                self.shuffled.then(|| on(player, "shuffle_set").with("shuffle", true)),
                self.repeated
                    .then(|| on(player, "repeat_set").with("repeat", if is_one_track { "one" } else { "all" })),
            ];
            let can_do = |call: &Call| !matches!(services::admit(call, player), Err(Rejection::Unsupported { .. }));
            calls.into_iter().flatten().filter(can_do).collect::<Vec<_>>()
        });
        let after = vec![Link { step: START.into(), result: Awaited::Succeeded }];
        let settings =
            Call::merge(settings).into_iter().map(|call| Step { after: after.clone(), ..Action::Call(call).into() });
        let settings: Vec<_> = settings.collect();
        let name = (!settings.is_empty()).then(|| START.into());
        let start = Step { delay: self.delay, lasts: self.span, name, ..Action::Call(start).into() };
        let delay = self.span.map(|span| span + self.delay.unwrap_or_default());
        let ends = players.iter().filter(|_| delay.is_some()).map(|player| players::ending(player, situation.home));
        let ends = Call::merge(ends).into_iter().map(|call| Step { delay, ..Action::Call(call).into() });
        [start].into_iter().chain(settings).chain(ends).collect()
    }
}

/// `None` if the words are about what is playing already, or name a device.
fn request(text: &str, title: &[Word], manner: &Manner, situation: &Situation) -> Option<Read<Command>> {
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
    if EN.media.games.is(EN.common.articles.strip_all(title)) || EN.media.games_start.starts(title) && !is_a_name {
        return Some(Err(Rejection::OutOfScope("I can't play games, but I can play music.")));
    }
    if EN.television.apps.is(EN.common.articles.strip_all(title)) && !EN.media.genres.within(title) {
        return Some(Err(Rejection::OutOfScope("I can't find a television that has that app or channel.")));
    }
    if EN.media.queued.strip_end(title).is_some() && !is_capitalised(text, title.last()?) {
        return Some(Err(Rejection::Because("I can't add to the queue, but I can play it now.")));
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
