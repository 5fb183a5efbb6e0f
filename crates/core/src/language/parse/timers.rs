//! Sentences about timers, and about commands that are waiting for their time.

use std::time::Duration;

use super::{
    aside::{Thing, things},
    description::Phrase,
    limits::is_person,
    sentence::{is_question, quote},
    tag::Tag,
    time, timer_talk,
};
use crate::{
    home::words::{self, Word},
    language::{
        Read, Situation,
        english::{self, EN, Phrases},
        ground::resolve::{Wanted, ids, resolve},
    },
    plan::{Missing, Rejection, TimerAction, TimerChoice},
};

const LONGEST_NAME: usize = 6;
/// A greater number with no unit is more likely a temperature or a time of day.
pub(super) const MOST_BARE_MINUTES: f64 = 120.0;

/// `asking` keeps a question from ever changing a timer.
pub(crate) fn read(text: &str, words: &[Word], asking: bool, situation: &Situation) -> Option<Read<TimerAction>> {
    if let Some(action) = delayed(words, asking, situation) {
        return Some(action);
    }
    let last = timer_talk::last(situation);
    let mut words = corrected(&again(words, last.is_some()));
    if let Some(action) = until_a_time(&words, situation).filter(|_| !asking) {
        return Some(Ok(action));
    }
    if EN.timers.timer.within(&words) {
        words = with_units(&words);
    }
    let words = &words[..];
    if let Some(action) = named_freely(text, words).filter(|_| !asking) {
        return Some(Ok(action));
    }
    let (lengths, rest) = lengths(words);
    // "Give the rice another five minutes"
    let asks_more = EN.timers.more.within(words)
        && !lengths.is_empty()
        && !EN
            .timers
            .another
            .splits(words)
            .any(|(_, rest)| EN.timers.timer.within(rest) && !EN.common.the_or_my.within(rest));
    let status = asking || (EN.timers.status.within(&rest) && EN.timers.cancel.strip(&rest).is_none());
    let verb = |verbs: &Phrases| verbs.strip(&rest).filter(|_| !status);
    // "How long is left?" and "add five more minutes" can be about nothing else.
    let implied = match status {
        true => EN.timers.how_long.within(words) && EN.timers.time_left.within(words),
        false => {
            !lengths.is_empty()
                && (EN.common.add.is(&rest)
                    || (last.is_some()
                        && (asks_more || EN.timers.add.starts(&rest) || EN.timers.subtract.starts(&rest))))
        }
    };
    let is_named_so =
        |word: &Word| last.and_then(|last| last.name.as_ref()).is_some_and(|name| name.contains(&word.text));
    let names_a_device = rest.iter().any(|word| english::kind_named(&word.text).is_some() && !is_named_so(word));
    let implied = implied && !names_a_device;
    if !EN.timers.timer.within(words) && !implied {
        return None;
    }
    let choice = |rest: &[Word], length| choice(text, rest, length, situation);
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
        choice(EN.timers.cancel.strip_all(rest), length).map(TimerAction::Cancel)
    } else if let Some(rest) = verb(&EN.timers.pause) {
        choice(rest, length).map(TimerAction::Pause)
    } else if let Some(rest) = verb(&EN.timers.resume) {
        choice(rest, length).map(TimerAction::Resume)
    } else if let Some(rest) = verb(&EN.timers.add).or(asks_more.then_some(&rest[..])).filter(|_| {
        let is_existing = EN.common.to.within(&rest) || (last.is_some() && EN.timers.on_the_timer.within(&rest));
        implied || asks_more || is_existing || EN.timers.start.strip(words).is_none()
    }) {
        change(rest, TimerAction::Add)
    } else {
        let name = name(text, verb(&EN.timers.start).unwrap_or(&rest)).filter(|_| {
            lengths.len() <= 1
                && (verb(&EN.timers.start).is_some() || length.is_some() || EN.timers.foods.within(&rest))
        })?;
        return Some(
            length.map(|length| TimerAction::Start { length, name }).ok_or(Rejection::Missing(Missing::Length)),
        );
    };
    action.map(Ok)
}

/// Whether the words may name a device of the home that has "timer" in its name.
pub(super) fn names_a_device(words: &[Word], situation: &Situation) -> bool {
    let is_said = |name: &Vec<String>| name.iter().all(|stem| words.iter().any(|word| word.stem() == *stem));
    let mut timers = situation.home.named_with(EN.timers.timer.first());
    timers.any(|own| own.exposed && !matches!(own.domain(), "sensor" | "timer_list") && own.spoken.iter().any(is_said))
}

/// "Set a timer for 6 pm"
fn until_a_time(words: &[Word], situation: &Situation) -> Option<TimerAction> {
    let (before, rest) = EN.timers.timer.splits(EN.timers.start.strip(words).unwrap_or(words)).next()?;
    let time = EN.timers.until.strip(rest).filter(|_| EN.common.articles.spans(before) || before.is_empty())?;
    let is_a_length = time::duration(time).is_some() || time.iter().all(|word| word.number().is_some());
    let at = [&EN.common.at.words(), time].concat();
    match time::tag(&at, situation).filter(|(_, length)| *length == at.len() && !is_a_length)? {
        (Tag::Delay(wait, _), _) => {
            Some(TimerAction::Start { length: Duration::from_secs(wait.as_secs()), name: None })
        }
        _ => None,
    }
}

/// With "minutes" after each number that has no unit and counts nothing else, and without the "second" of "a second
/// timer". In "5 and 10 seconds" the two share a unit.
pub(super) fn with_units(mut words: &[Word]) -> Vec<Word> {
    let mut counted = Vec::new();
    while let [word, after @ ..] = words {
        if let Some(rest) = EN.timers.second.strip(words).filter(|rest| EN.timers.nouns.starts(rest)) {
            words = rest;
            continue;
        }
        let rest = time::duration(words).map_or(after, |(_, rest)| rest);
        counted.extend_from_slice(&words[..words.len() - rest.len()]);
        let is_bare = rest.len() == after.len() && word.number().is_some_and(|n| n > 1.0 && n <= MOST_BARE_MINUTES);
        let may_end = after.is_empty() || EN.timers.links.starts(after) || EN.timers.more.starts(after);
        // "One thirty" may be a minute and a half, or an hour and a half.
        let follows_a_number =
            matches!(&counted[..], [.., link, first, _] if first.number().is_some() && EN.timers.links.has(&link.text));
        if is_bare && !follows_a_number && (may_end || EN.timers.another.starts(after)) {
            let shared = EN.common.and.strip(after).filter(|next| time::duration(next).is_some());
            let unit = shared.and_then(|next| next.get(1..2).filter(|_| next[0].number().is_some()));
            counted.extend(unit.map_or_else(|| EN.timers.usual_unit.words(), <[_]>::to_vec));
        }
        words = rest;
    }
    counted
}

/// After a timer, "set another one for 25" is a timer too, and of minutes.
fn again(words: &[Word], after_a_timer: bool) -> Vec<Word> {
    let another = EN.timers.another.splits(words).find(|(_, rest)| {
        EN.time.before_span.within(rest) || !lengths(rest).0.is_empty() && EN.timers.start.starts(words)
    });
    let Some((before, rest)) = another.filter(|_| after_a_timer && !EN.timers.timer.within(words)) else {
        return words.to_vec();
    };
    let lacks_a_unit = rest.last().is_some_and(|word| word.number().is_some()) && lengths(rest).0.is_empty();
    let unit = if lacks_a_unit { EN.timers.usual_unit.words() } else { Vec::new() };
    [EN.common.and.strip_all(before), &EN.timers.timer.words(), rest, &unit].concat()
}

/// "For 10, no, 12 minutes" and "for 10 minutes, make that 12" are for twelve.
fn corrected(words: &[Word]) -> Vec<Word> {
    let is_correction = |at: usize| match english::senses(&words[at..]).next() {
        Some((Tag::Correction, length)) => Some(length),
        _ => EN.timers.make_it.strip(&words[at..]).map(|rest| words.len() - at - rest.len()),
    };
    let found = (1..words.len()).find(|&at| is_correction(at).is_some()).and_then(|at| {
        let mut end = at;
        while let Some(length) = words.get(end).and_then(|_| is_correction(end)) {
            end += length;
        }
        let (old, new) = (&words[..at], EN.time.before_span.strip_all(&words[end..]));
        let start = (0..old.len()).find(|&at| time::duration(&old[at..]).is_some() || old[at].number().is_some())?;
        let after = time::duration(&old[start..]).map_or(&old[start + 1..], |(_, after)| after);
        let unit = &old[start + 1..old.len() - after.len()];
        match (time::duration(new), new) {
            (Some(_), _) => Some([&old[..start], new, after].concat()),
            (None, [number]) if number.number().is_some() && unit.len() == 1 => {
                Some([&old[..start], new, unit, after].concat())
            }
            _ => None,
        }
    });
    found.unwrap_or_else(|| words.to_vec())
}

/// "Set a timer for 20 minutes to check the washing" is named as the speaker said it.
fn named_freely(text: &str, words: &[Word]) -> Option<TimerAction> {
    let (_, rest) = EN
        .timers
        .timer
        .splits(EN.timers.start.strip(words).filter(|rest| !EN.common.the_or_my.starts(rest))?)
        .next()?;
    let (length, rest) = time::duration(EN.time.before_span.strip(rest)?)?;
    let name = EN
        .timers
        .naming
        .strip(rest)
        .filter(|name| (2..=LONGEST_NAME).contains(&EN.common.articles.remove_from(name).len()))?;
    let is_plain = !EN.timers.no_name.within(name) && !time::is_time_word(name) && !EN.common.and.within(name);
    is_plain.then(|| TimerAction::Start {
        length,
        name: Some(quote(text, EN.common.articles.strip_all(name)).to_lowercase()),
    })
}

/// Each length of time, with whether "by" leads it, and the words that remain.
pub(super) fn lengths(mut words: &[Word]) -> (Vec<(Duration, bool)>, Vec<Word>) {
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
pub(super) fn name(text: &str, said: &[Word]) -> Option<Option<String>> {
    let mut words = EN.timers.timer.remove_from(&EN.timers.frame.remove_from(said));
    // The spelling takes "Ivy's reading" for "Ivy is reading".
    words.dedup_by(|word, before| EN.common.is.has(&word.text) && word.span == before.span);
    // "Boiled eggs" has no verb in it, and an "afternoon nap" no time.
    let unknown = EN.timers.foods.remove_from(&words);
    let plausible = words.len() <= 4
        && unknown.len() <= 3
        && !time::is_time_word(&unknown)
        && !EN.aside.verbs.within(&unknown)
        && !EN.timers.no_name.within(&unknown)
        && words.iter().all(|word| word.number().is_none());
    // "Mac and cheese" and "Jack's turn" are as they were said, unless other words stood between.
    let written = quote(text, &words).to_lowercase();
    let between = words::split(&written);
    let is_as_written = between.last().map(|word| &word.text) == words.last().map(|word| &word.text);
    let is_whole = is_as_written
        && between.len() <= words.len() + 1
        && !EN.timers.timer.within(&between)
        && !written.contains(',');
    let name = if is_whole { written } else { super::sentence::join(&words) };
    plausible.then(|| Some(name).filter(|name| !name.is_empty()))
}

pub(super) fn choice(
    text: &str,
    words: &[Word],
    length: Option<Duration>,
    situation: &Situation,
) -> Option<TimerChoice> {
    let name = name(text, words)?;
    let area = name.as_ref().and_then(|name| situation.home.names.place(&words::key(name))?.first().cloned());
    Some(TimerChoice { name, area, length, all: EN.timers.all.within(words) })
}

fn delayed(words: &[Word], asking: bool, situation: &Situation) -> Option<Read<TimerAction>> {
    let asks_when = EN.timers.asks_when.strip(words).is_some() && EN.timers.delayed_verbs.within(words);
    // "When does Maddie go to the dentist?" and "when does school start?" are for the calendar.
    let is_about_a_device = || {
        let is_device = |thing: &Thing| !thing.is_place && !thing.words.iter().all(|word| is_person(word, situation));
        EN.aside.pronouns.within(words) || things(words, situation).iter().any(is_device)
    };
    if asks_when && !EN.timers.timer.within(words) && is_about_a_device() {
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
    let is_asked =
        |rest: &&[Word]| (0..rest.len()).any(|at| is_question(&rest[at..]) && !EN.question.any.starts(&rest[at..]));
    let Some(rest) = EN.timers.cancel.strip(words).filter(|rest| !asking && !is_asked(rest)) else {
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
