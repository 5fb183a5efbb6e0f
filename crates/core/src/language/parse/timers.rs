//! Sentences about timers, and about commands that are waiting for their time.

use std::time::Duration;

use super::{description::Phrase, time};
use crate::language::{
    Read, Situation,
    english::Phrases,
    ground::resolve::{Wanted, ids, resolve},
};
use crate::{
    home::{words, words::Word},
    plan::{Missing, Rejection, TimerAction, TimerChoice},
};

pub(crate) const TIMER: Phrases = Phrases("timer, timers, countdown, count down");
const START: Phrases =
    Phrases("set, set up, start, create, make, begin, put on, give me, i need, i want, new, add a, add another");
const CANCEL: Phrases =
    Phrases("cancel, stop, delete, remove, clear, end, kill, dismiss, turn off, get rid of, forget, forget about");
const ADD: Phrases = Phrases("add, increase, extend, give, put");
const SUBTRACT: Phrases = Phrases("remove, decrease, reduce, subtract, take, take away, shorten, knock");
const STATUS: Phrases = Phrases("status, left, remaining, remains");
const FRAME: Phrases = Phrases(
    "a, an, the, my, our, me, for, of, on, off, in, to, from, by, named, called, labelled, labeled, new, another, all, every, both, \
     running, current, active, that, this, and, name it, call it, up",
);
const ASKING: Phrases = Phrases(
    "how, much, many, long, longer, time, is, are, there, any, what, whats, which, do, i, have, does, when, will, until, till, \
     go, goes, done, end, ends, finish, set, going, still, got, status, left, remaining, remains, ready, be",
);
/// A "name" with one of these in it is a command or a denial that was not understood.
const NO_NAME: Phrases = Phrases(
    "turn, switch, dont, not, never, no, if, when, then, at, except, but, set, start, is, i, was, add, restart, tv",
);
const DELAYED: Phrases = Phrases("scheduled, delayed, pending, planned");
const DELAYED_FRAME: Phrases = Phrases(
    "command, commands, action, actions, task, tasks, thing, things, change, changes, everything, anything, 1, you",
);

/// `asking` keeps a question from ever changing a timer.
pub(crate) fn read(words: &[Word], asking: bool, situation: &Situation) -> Option<Read<TimerAction>> {
    if let Some(action) = delayed(words, asking, situation) {
        return Some(action);
    }
    let (lengths, rest) = lengths(words);
    let status = asking || (STATUS.within(&rest) && CANCEL.strip(&rest).is_none());
    let verb = |verbs: Phrases| verbs.strip(&rest).filter(|_| !status);
    // "How long is left?" and "add five more minutes" can be about nothing else.
    let implied = match status {
        true => Phrases("time, long, longer").within(words) && Phrases("left, remaining, longer").within(words),
        false => !lengths.is_empty() && Phrases("add").is(&rest),
    };
    if !TIMER.within(words) && !implied {
        return None;
    }
    let choice = |rest: &[Word], length| choice(rest, length, situation);
    let length = lengths.first().map(|(length, _)| *length);
    // With two, the one after "by" is the change, and the other names the timer.
    let change = |rest: &[Word], make: fn(TimerChoice, Duration) -> TimerAction| {
        let at = lengths.iter().position(|(_, after_by)| *after_by).unwrap_or(0);
        Some(make(choice(rest, lengths.get(1 - at.min(1)).map(|(length, _)| *length))?, lengths.get(at)?.0))
    };
    let from_timer = Phrases("from, off, by").within(&rest) && length.is_some();
    let action = if status {
        choice(&ASKING.remove_from(&rest), length).map(TimerAction::Status)
    } else if let Some(rest) = verb(SUBTRACT).filter(|_| from_timer) {
        change(rest, TimerAction::Subtract)
    } else if let Some(rest) = verb(CANCEL) {
        choice(rest, length).map(TimerAction::Cancel)
    } else if let Some(rest) = verb(Phrases("pause, hold, freeze")) {
        choice(rest, length).map(TimerAction::Pause)
    } else if let Some(rest) = verb(Phrases("resume, unpause, continue")) {
        choice(rest, length).map(TimerAction::Resume)
    } else if let Some(rest) =
        verb(ADD).filter(|_| implied || START.strip(words).is_none() || Phrases("to").within(&rest))
    {
        change(rest, TimerAction::Add)
    } else {
        let name = name(verb(START).unwrap_or(&rest))
            .filter(|_| lengths.len() <= 1 && (verb(START).is_some() || length.is_some()))?;
        return Some(
            length.map(|length| TimerAction::Start { length, name }).ok_or(Rejection::Missing(Missing::Length)),
        );
    };
    action.map(Ok)
}

/// Each length of time, with whether "by" leads it, and the words that remain.
fn lengths(mut words: &[Word]) -> (Vec<(Duration, bool)>, Vec<Word>) {
    let (mut lengths, mut rest) = (Vec::new(), Vec::<Word>::new());
    while let [word, after @ ..] = words {
        words = match time::duration(words) {
            Some((length, after)) => {
                lengths.push((length, rest.last().is_some_and(|word| word.text == "by")));
                after
            }
            None => {
                rest.push(word.clone());
                after
            }
        };
    }
    (lengths, rest)
}

/// The outer `None` is for words that cannot be a name.
fn name(words: &[Word]) -> Option<Option<String>> {
    let words = TIMER.remove_from(&FRAME.remove_from(words));
    let name = words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
    let plausible = words.len() <= 3 && !NO_NAME.within(&words) && words.iter().all(|word| word.number().is_none());
    plausible.then(|| Some(name).filter(|name| !name.is_empty()))
}

fn choice(words: &[Word], length: Option<Duration>, situation: &Situation) -> Option<TimerChoice> {
    let name = name(words)?;
    let area = name.as_ref().and_then(|name| situation.home.names.place(&words::key(name))?.first().cloned());
    Some(TimerChoice { name, area, length, all: Phrases("all, every, both, timers").within(words) })
}

fn delayed(words: &[Word], asking: bool, situation: &Situation) -> Option<Read<TimerAction>> {
    let asks_when = Phrases("when will, when does, when is, when are").strip(words).is_some()
        && Phrases("turn, go, switch, close, open, start, lock").within(words);
    if asks_when && !TIMER.within(words) {
        return Some(Ok(TimerAction::ListDelayed));
    }
    // "Cancel the porch light", but not "cancel the mowing".
    let cancels = !asking
        && Phrases("cancel").strip(words).is_some()
        && !Phrases("mowing, cleaning, vacuuming, watering, alarm, script").within(words);
    if !(DELAYED.within(words) || cancels) || TIMER.within(words) {
        return None;
    }
    let leftover = |words: &[Word]| {
        [DELAYED, DELAYED_FRAME, ASKING].iter().fold(FRAME.remove_from(words), |words, idle| idle.remove_from(&words))
    };
    let Some(rest) = CANCEL.strip(words).filter(|_| !asking) else {
        return leftover(words).is_empty().then_some(Ok(TimerAction::ListDelayed));
    };
    let all = Phrases("all, every, everything, both, commands, actions").within(rest);
    let mut phrase = Phrase::of(&Phrases("turn, turning").remove_from(&leftover(rest)));
    if phrase.is_empty() {
        return Some(Ok(TimerAction::CancelDelayed { entities: Vec::new(), all }));
    }
    (phrase.all, phrase.everything) = (true, true);
    let domains = &[
        "light switch fan cover valve lock climate media_player vacuum lawn_mower humidifier water_heater scene script",
    ];
    Some(
        resolve(&phrase, Wanted::any_of(domains), situation)
            .map(|found| TimerAction::CancelDelayed { entities: ids(&found), all }),
    )
}
