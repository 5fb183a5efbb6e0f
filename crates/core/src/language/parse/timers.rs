//! Sentences about timers, and about commands that are waiting for their time.

use crate::language::english::{EN, Phrases};
use std::time::Duration;

use super::{description::Phrase, time};
use crate::language::{
    Read, Situation,
    ground::resolve::{Wanted, ids, resolve},
};
use crate::{
    home::{words, words::Word},
    plan::{Missing, Rejection, TimerAction, TimerChoice},
};

/// `asking` keeps a question from ever changing a timer.
pub(crate) fn read(words: &[Word], asking: bool, situation: &Situation) -> Option<Read<TimerAction>> {
    if let Some(action) = delayed(words, asking, situation) {
        return Some(action);
    }
    let (lengths, rest) = lengths(words);
    let status = asking || (EN.timers.status.within(&rest) && EN.timers.cancel.strip(&rest).is_none());
    let verb = |verbs: &Phrases| verbs.strip(&rest).filter(|_| !status);
    // "How long is left?" and "add five more minutes" can be about nothing else.
    let implied = match status {
        true => EN.timers.how_long.within(words) && EN.timers.time_left.within(words),
        false => !lengths.is_empty() && EN.common.add.is(&rest),
    };
    if !EN.timers.timer.within(words) && !implied {
        return None;
    }
    let choice = |rest: &[Word], length| choice(rest, length, situation);
    let length = lengths.first().map(|(length, _)| *length);
    // With two, the one after "by" is the change, and the other names the timer.
    let change = |rest: &[Word], make: fn(TimerChoice, Duration) -> TimerAction| {
        let at = lengths.iter().position(|(_, after_by)| *after_by).unwrap_or(0);
        Some(make(choice(rest, lengths.get(1 - at.min(1)).map(|(length, _)| *length))?, lengths.get(at)?.0))
    };
    let from_timer = EN.timers.subtract_links.within(&rest) && length.is_some();
    let action = if status {
        choice(&EN.timers.asking.remove_from(&rest), length).map(TimerAction::Status)
    } else if let Some(rest) = verb(&EN.timers.subtract).filter(|_| from_timer) {
        change(rest, TimerAction::Subtract)
    } else if let Some(rest) = verb(&EN.timers.cancel) {
        choice(rest, length).map(TimerAction::Cancel)
    } else if let Some(rest) = verb(&EN.timers.pause) {
        choice(rest, length).map(TimerAction::Pause)
    } else if let Some(rest) = verb(&EN.timers.resume) {
        choice(rest, length).map(TimerAction::Resume)
    } else if let Some(rest) =
        verb(&EN.timers.add).filter(|_| implied || EN.timers.start.strip(words).is_none() || EN.common.to.within(&rest))
    {
        change(rest, TimerAction::Add)
    } else {
        let name = name(verb(&EN.timers.start).unwrap_or(&rest))
            .filter(|_| lengths.len() <= 1 && (verb(&EN.timers.start).is_some() || length.is_some()))?;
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
                lengths.push((length, rest.last().is_some_and(|word| EN.common.by.has(&word.text))));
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
    let words = EN.timers.timer.remove_from(&EN.timers.frame.remove_from(words));
    let name = words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
    let plausible =
        words.len() <= 3 && !EN.timers.no_name.within(&words) && words.iter().all(|word| word.number().is_none());
    plausible.then(|| Some(name).filter(|name| !name.is_empty()))
}

fn choice(words: &[Word], length: Option<Duration>, situation: &Situation) -> Option<TimerChoice> {
    let name = name(words)?;
    let area = name.as_ref().and_then(|name| situation.home.names.place(&words::key(name))?.first().cloned());
    Some(TimerChoice { name, area, length, all: EN.timers.all.within(words) })
}

fn delayed(words: &[Word], asking: bool, situation: &Situation) -> Option<Read<TimerAction>> {
    let asks_when = EN.timers.asks_when.strip(words).is_some() && EN.timers.delayed_verbs.within(words);
    if asks_when && !EN.timers.timer.within(words) {
        return Some(Ok(TimerAction::ListDelayed));
    }
    // "Cancel the porch light", but not "cancel the mowing".
    let cancels = !asking && EN.common.cancel.strip(words).is_some() && !EN.timers.not_delayed.within(words);
    if !(EN.timers.delayed.within(words) || cancels) || EN.timers.timer.within(words) {
        return None;
    }
    let leftover = |words: &[Word]| {
        [&EN.timers.delayed, &EN.timers.delayed_frame, &EN.timers.asking]
            .iter()
            .fold(EN.timers.frame.remove_from(words), |words, idle| idle.remove_from(&words))
    };
    let Some(rest) = EN.timers.cancel.strip(words).filter(|_| !asking) else {
        return leftover(words).is_empty().then_some(Ok(TimerAction::ListDelayed));
    };
    let all = EN.timers.all_delayed.within(rest);
    let mut phrase = Phrase::of(&EN.timers.turning.remove_from(&leftover(rest)));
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
