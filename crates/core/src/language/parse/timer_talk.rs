//! What is said about a timer that is running, often with no "timer" in it: "how long on the pasta", "make it 15".
//! The name of one of the home's devices is a timer's only if such a timer was just spoken of.

use std::{sync::LazyLock, time::Duration};

use serde::Deserialize;

use super::{
    follow_up::Gist,
    sentence::trim,
    template::{Slots, Templates},
    time, timers,
};
use crate::{
    home::{
        Entity,
        words::{self, Word},
    },
    language::{
        Situation,
        english::{self, EN},
    },
    plan::{TimerAction, TimerChoice},
};

static SAID: LazyLock<Said> = LazyLock::new(|| english::table("timer_talk"));

const TIMER_SLOTS: [&str; 5] = ["{timer}", "{known}", "{running}", "{recent}", "{other}"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Said {
    status: Templates,
    list: Templates,
    add: Templates,
    subtract: Templates,
    resize: Templates,
    corrects: Templates,
    restart: Templates,
    start_again: Templates,
    rename: Templates,
    cancel: Templates,
    pause: Templates,
    resume: Templates,
    halts: Templates,
    goes_on: Templates,
}

/// How sure it is that some words mean a timer, from least to most.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Evidence {
    AnyName,
    Food,
    SaysTimer,
    SpokenOf,
}

pub(crate) fn read(text: &str, words: &[Word], situation: &Situation) -> Option<TimerAction> {
    if timers::names_a_device(words, situation) {
        return None;
    }
    let words = trim(EN.timers.lead_ins.strip_all(words));
    let words = EN.timers.afterwords.strip_all_from_end(words);
    let suits = |slot: &str, words: &[Word]| {
        let is_sure = |least| reference(text, words, situation).is_some_and(|(_, evidence)| evidence >= least);
        match slot {
            "{timer}" => is_sure(Evidence::AnyName),
            "{known}" => is_sure(Evidence::Food),
            "{running}" => is_sure(Evidence::SaysTimer),
            "{recent}" => is_sure(Evidence::SpokenOf),
            "{other}" => last(situation).is_some() && is_sure(Evidence::Food) && EN.common.the.starts(words),
            "{amount}" | "{wrong}" => amount(words, None).is_some(),
            "{more}" => amount(words, None).is_some() && EN.timers.more.within(words) && !EN.timers.another.is(words),
            _ => timers::name(text, words).flatten().is_some(),
        }
    };
    let chosen = |slots: &Slots| match slots.any(&TIMER_SLOTS) {
        Some(words) => reference(text, words, situation).map(|(choice, _)| choice),
        None => last(situation).cloned(),
    };
    let fit = |templates: &'static Templates| {
        let slots = templates.fit(&[words], &suits)?;
        Some((chosen(&slots)?, slots))
    };
    let by = |templates, make: fn(TimerChoice, Duration) -> TimerAction| {
        let (choice, slots) = fit(templates)?;
        amount(slots.any(&["{amount}", "{more}"])?, choice.length).map(|length| make(choice, length))
    };
    let resized = |templates| {
        let (choice, slots) = fit(templates)?;
        new_length(slots.get("{amount}")?, choice.length).map(|length| TimerAction::Resize(choice, length))
    };
    let plain = |templates, make: fn(TimerChoice) -> TimerAction| fit(templates).map(|(choice, _)| make(choice));
    let is_correction = || EN.tag.corrections.within(&words::split(text));
    let is_music = |state: &str| {
        let is_so_here = |player: &Entity| player.state.value == state && player.area.as_ref() == situation.area;
        situation.home.exposed("media_player").any(is_so_here)
    };
    let every = || TimerAction::Status(TimerChoice { all: true, ..TimerChoice::default() });
    let asked = EN.question.whether.strip_all(trim(EN.question.openers.strip_all(words)));
    let status = || {
        let slots = SAID.status.fit(&[words, asked], &suits)?;
        Some(TimerAction::Status(chosen(&slots)?))
    };
    (SAID.list.fit(&[words, asked], &suits).map(|_| every()))
        .or_else(status)
        .or_else(|| by(&SAID.add, TimerAction::Add))
        .or_else(|| by(&SAID.subtract, TimerAction::Subtract))
        .or_else(|| plain(&SAID.start_again, TimerAction::StartAgain))
        .or_else(|| {
            let (choice, slots) = fit(&SAID.restart)?;
            let length = slots.get("{amount}").and_then(|said| new_length(said, choice.length));
            Some(TimerAction::Restart(choice, length))
        })
        .or_else(|| resized(&SAID.resize))
        .or_else(|| resized(&SAID.corrects).filter(|_| is_correction()))
        .or_else(|| {
            let (choice, slots) = fit(&SAID.rename)?;
            Some(TimerAction::Rename(choice, timers::name(text, slots.get("{name}")?)??))
        })
        .or_else(|| plain(&SAID.cancel, TimerAction::Cancel))
        .or_else(|| plain(&SAID.pause, TimerAction::Pause))
        .or_else(|| plain(&SAID.resume, TimerAction::Resume))
        .or_else(|| plain(&SAID.goes_on, TimerAction::Resume).filter(|_| !is_music("paused")))
        .or_else(|| plain(&SAID.halts, TimerAction::Pause).filter(|_| !is_music("playing")))
}

/// The timer that the last turn was about.
pub(super) fn last<'a>(situation: &Situation<'a>) -> Option<&'a TimerChoice> {
    if let Some(Gist::Timer(choice)) = &situation.focus.first()?.gist { Some(choice) } else { None }
}

/// Each timer that has been spoken of, once, the latest first.
fn spoken_of<'a>(situation: &Situation<'a>) -> Vec<&'a TimerChoice> {
    let mut all = Vec::<&TimerChoice>::new();
    for focus in situation.focus {
        if let Some(Gist::Timer(choice)) = &focus.gist
            && (choice.name.is_some() || choice.length.is_some())
            && !all.iter().any(|own| own.name == choice.name && (own.name.is_some() || own.length == choice.length))
        {
            all.push(choice);
        }
    }
    all
}

fn reference(text: &str, words: &[Word], situation: &Situation) -> Option<(TimerChoice, Evidence)> {
    let earlier = spoken_of(situation);
    let pointed = |choice: Option<&TimerChoice>| choice.map(|choice| (choice.clone(), Evidence::SpokenOf));
    let bare = EN.timers.nouns.strip_end(words).unwrap_or(words);
    if let Some(found) = pointed(last(situation)).filter(|_| EN.timers.pronouns.is(bare)) {
        return Some(found);
    }
    if let ([word], true) = (EN.common.the_or_my.strip_all(bare), bare.len() < words.len()) {
        let ordinal = EN.follow_up.ordinals.iter().position(|own| own == word.text);
        let at = match ordinal {
            Some(ordinal) => Some(earlier.len().wrapping_sub(ordinal + 1)),
            None if EN.timers.other.has(&word.text) => Some(1),
            None => EN.timers.latest.has(&word.text).then_some(0),
        };
        if let Some(at) = at {
            return pointed(earlier.get(at).copied());
        }
    }
    let (lengths, rest) = timers::lengths(words);
    let is_noun_phrase = !EN.timers.links.within(bare) && lengths.len() <= 1 && words.last()?.number() <= Some(1.0);
    let choice = timers::choice(text, &rest, lengths.first().map(|(length, _)| *length), situation)?;
    let is_it = |own: &&TimerChoice| match (&choice.name, &own.name) {
        (Some(said), Some(own)) => words::stems(said).iter().all(|word| words::stems(own).contains(word)),
        (said, _) => said.is_none() && choice.length.is_some() && choice.length == own.length,
    };
    let says_timer = EN.timers.timer.strip_end(words).is_some();
    let is_just_the_timer = says_timer && choice == TimerChoice::default();
    let evidence = match () {
        () if !is_noun_phrase => return None,
        // "The 10 minutes" is no timer.
        () if choice.name.is_none() && bare.len() == words.len() => return None,
        () if earlier.iter().any(is_it) || (is_just_the_timer && last(situation).is_some()) => Evidence::SpokenOf,
        () if says_timer || (bare.len() < words.len() && EN.timers.foods.within(bare)) => Evidence::SaysTimer,
        () if choice.name.is_none() || !EN.timers.determiners.starts(words) => return None,
        () if EN.timers.cookers.within(words) && !shows_time_left(words, situation) => Evidence::AnyName,
        () if is_of_the_home(EN.timers.determiners.strip_all(bare), situation) => return None,
        () if EN.timers.foods.within(words) => Evidence::Food,
        () if EN.timers.no_timers.within(words) => return None,
        () => Evidence::AnyName,
    };
    Some((choice, evidence))
}

/// Whether these words may name a device or a room.
pub(super) fn is_of_the_home(words: &[Word], situation: &Situation) -> bool {
    let is_named = |word: &Word| situation.home.names.has_word(&word.stem());
    let is_food = EN.timers.foods.spans(words);
    words.iter().any(|word| english::kind_named(&word.text).is_some() || (is_named(word) && !is_food))
        || (is_food
            && words.iter().all(is_named)
            && situation.home.names.is_whole(&words::key(&super::sentence::join(words))))
}

/// Whether the oven or the like that is named counts down for itself.
fn shows_time_left(words: &[Word], situation: &Situation) -> bool {
    let counts = |sensor: &Entity| {
        matches!(sensor.class(), Some("duration" | "timestamp"))
            || EN.timers.status.iter().any(|word| sensor.has_word(word))
    };
    words.iter().any(|word| situation.home.named_with(&word.stem()).any(counts))
}

/// For a timer of whole hours, a bare number is in hours if that is near to what it was: 3 for 2 hours, but not 15.
fn new_length(words: &[Word], old: Option<Duration>) -> Option<Duration> {
    let length = amount(words, old)?;
    let has_no_unit = timers::lengths(words).0.is_empty();
    let in_hours = old.filter(|old| has_no_unit && old.as_secs() >= 3600 && old.as_secs() % 3600 == 0);
    let is_near = |old: Duration| 60 * length <= old + Duration::from_hours(2);
    Some(if in_hours.is_some_and(is_near) { 60 * length } else { length })
}

/// "Another five", "2 minutes longer". A bare number is in the unit of the timer that it changes, or else in minutes.
fn amount(words: &[Word], like: Option<Duration>) -> Option<Duration> {
    let whole = |words: &[Word]| time::duration(words).filter(|(_, rest)| rest.is_empty()).map(|(length, _)| length);
    let words = EN.timers.more.strip_end(words).unwrap_or(words);
    let bare = EN.timers.more.remove_from(EN.time.roughly.strip_all(words));
    let counted = || {
        let (count, _) = time::number(&bare).filter(|(_, length)| *length == bare.len())?;
        let unit = if like.is_some_and(|like| like.as_secs() < 60) { 1.0 } else { 60.0 };
        Duration::try_from_secs_f64(count * unit).ok().filter(|_| count <= timers::MOST_BARE_MINUTES)
    };
    // "An extra minute"
    let one = || whole(&[&EN.common.an.words(), &bare[..]].concat()).filter(|_| bare.len() < words.len());
    whole(words).or_else(|| whole(&bare)).or_else(counted).or_else(one)
}
