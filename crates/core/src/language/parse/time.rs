//! Numbers, lengths of time, and the words that say when or for how long.

use std::time::Duration;

use jiff::{Timestamp, ZonedDateTime, civil::Weekday};

use super::{
    clock::clock,
    tag::{Tag, Vague},
};
use crate::{
    home::words::Word,
    language::{
        Situation,
        english::{self, EN, Phrases, TABLES},
    },
};

/// The number with which `words` start, and its length.
pub(crate) fn number(words: &[Word]) -> Option<(f64, usize)> {
    let unsigned = EN.time.minus.strip(words);
    let digits = unsigned.unwrap_or(words);
    let whole = digits.first()?.number()?;
    let (part, rest) = fraction(&digits[1..]).unwrap_or((0.0, &digits[1..]));
    Some((if unsigned.is_some() { -(whole + part) } else { whole + part }, words.len() - rest.len()))
}

/// The "and a half" with which `words` start, and what follows it.
fn fraction(words: &[Word]) -> Option<(f64, &[Word])> {
    TABLES.fractions.iter().find_map(|(phrases, part)| Some((*part, phrases.strip(words)?)))
}

/// The length of time with which `words` start, and what follows it.
pub(crate) fn duration(words: &[Word]) -> Option<(Duration, &[Word])> {
    let (mut seconds, mut unit, mut rest) = part(words)?;
    while let Some((more, smaller, after)) =
        part(EN.common.and.strip(rest).unwrap_or(rest)).filter(|part| part.1 < unit)
    {
        (seconds, unit, rest) = (seconds + more, smaller, after);
    }
    let ends = |after: &[Word]| {
        !matches!(english::senses(after).next(), Some((Tag::Unit(_), _)))
            && TABLES.units.iter().all(|(names, _)| !names.starts(after))
    };
    if let Some((part, after)) = fraction(rest).filter(|_| EN.common.and.starts(rest)) {
        (seconds, rest) = (seconds + unit * part, after);
    } else if let [word, after @ ..] = EN.common.and.strip(rest).filter(|rest| rest.len() == 1).unwrap_or(rest)
        && let Some(more) =
            word.number().filter(|more| (2.0..60.0).contains(more) && (60.0..=3600.0).contains(&unit) && ends(after))
    {
        // "An hour twenty"
        (seconds, rest) = (seconds + more * unit / 60.0, after);
    }
    // The check refuses a wait of zero or of years, with a reason.
    Some((Duration::try_from_secs_f64(seconds.clamp(0.0, 1e9)).ok()?, rest))
}

/// "5 minutes", as its seconds, its unit's seconds, and what follows.
fn part(words: &[Word]) -> Option<(f64, f64, &[Word])> {
    let digits = number(words).map(|(count, length)| (count, &words[length..]));
    let spelt = TABLES.counts.iter().filter_map(|(phrases, count)| Some((*count, phrases.strip(words)?)));
    digits.into_iter().chain(spelt).find_map(|(count, rest)| {
        let rest = EN.time.extra.strip(rest).unwrap_or(rest);
        TABLES.units.iter().find_map(|(names, unit)| Some((count * unit, *unit, names.strip(rest)?)))
    })
}

/// The time with which `words` start, and its length in words.
pub(crate) fn tag(words: &[Word], situation: &Situation) -> Option<(Tag, usize)> {
    let lists = [
        (&EN.time.vague_delays, Vague::Soon),
        (&EN.time.vague_days, Vague::Day),
        (&EN.time.vague_spans, Vague::Length),
    ];
    let vague = lists.into_iter().filter_map(|(phrases, vague)| Some((vague, phrases.strip(words)?)));
    let Some((vague, rest)) = vague.min_by_key(|(_, rest)| rest.len()) else {
        // "A sec" is no length.
        let is_filler = matches!(english::senses(words).next(), Some((Tag::Filler, _)));
        let bare = || {
            duration(words).filter(|_| !is_filler).map(|(length, rest)| (Tag::Length(length), words.len() - rest.len()))
        };
        return exact(words, situation).or_else(bare);
    };
    let said = &words[..words.len() - rest.len()];
    let hour = EN.politeness.closers.strip_all(rest);
    // After "in a bit", the answer "five" is in minutes.
    if let (Vague::Soon, [count]) = (vague, hour)
        && let Some((wait, _)) = duration(&[std::slice::from_ref(count), &EN.timers.usual_unit.words()].concat())
    {
        return Some((Tag::Delay(wait, None), words.len()));
    }
    let at = clock(EN.common.at.strip(hour).unwrap_or(hour), said, situation.now).filter(|_| vague != Vague::Length);
    let at = at
        .filter(|_| duration(hour).is_none())
        .map(|(wait, _, rest)| (Tag::Delay(wait, None), words.len() - rest.len()));
    at.or_else(|| exact(words, situation).filter(|(_, length)| *length > said.len()))
        .or(Some((Tag::Vague(vague), said.len())))
}

/// Brings the day of "tomorrow, start the coffee at 7" to its hour.
pub(crate) fn gather(words: &[Word], situation: &Situation) -> Vec<Word> {
    let day = EN.time.vague_days.splits(words).next();
    let moved = day.and_then(|(before, after)| {
        let others = [before, after].concat();
        let is_hour = |at: &usize| EN.common.at.starts(&others[*at..]) && exact(&others[*at..], situation).is_some();
        let at = (0..others.len()).find(is_hour).filter(|_| !EN.common.and.within(words))?;
        Some([&others[..at], &words[before.len()..words.len() - after.len()], &others[at..]].concat())
    });
    moved.unwrap_or_else(|| words.to_vec())
}

/// Whether any of the words says when or for how long.
pub(crate) fn is_time_word(words: &[Word]) -> bool {
    let time = &EN.time;
    let lists = [
        &time.vague_delays,
        &time.vague_days,
        &time.vague_spans,
        &time.day_words,
        &time.periods,
        &time.noon,
        &EN.common.midnight,
    ];
    let mut lists = lists.into_iter().chain(TABLES.sun.values()).chain(TABLES.units.iter().map(|(names, _)| names));
    lists.any(|phrases| phrases.within(words)) || repeats(words)
}

/// A `Delay` or a `Span` with which `words` start.
fn exact(words: &[Word], situation: &Situation) -> Option<(Tag, usize)> {
    let now = situation.now;
    let found = |tag, rest: &[Word]| Some((tag, words.len() - rest.len()));
    let after = |starts: &Phrases| {
        starts.strip(words).map(|rest| EN.time.roughly.strip(rest).filter(|r| duration(r).is_some()).unwrap_or(rest))
    };
    if let Some((length, rest)) = after(&EN.time.before_delay).and_then(duration) {
        return found(Tag::Delay(length, None), EN.time.after_delay.strip_all(rest));
    }
    if let Some((length, rest)) = after(&EN.time.before_span).and_then(duration) {
        return found(Tag::Span(length), rest);
    }
    if let Some((length, rest)) = duration(words).and_then(|(length, rest)| Some((length, EN.time.hence.strip(rest)?)))
    {
        return found(Tag::Delay(length, None), rest);
    }
    if let Some(rest) = after(&EN.time.until) {
        let (wait, rest) =
            sun(rest, situation).or_else(|| clock(rest, &[], now).map(|(wait, _, rest)| (wait, rest)))?;
        return found(Tag::Span(wait), rest);
    }
    if let Some((wait, rest)) = after(&EN.time.before_sun).and_then(|rest| sun(rest, situation)) {
        return found(Tag::Delay(wait, None), rest);
    }
    let day = EN.time.days.strip(words);
    let at = day.or_else(|| weekday(words)).map_or(words, |rest| EN.time.times_of_day.strip_all(rest));
    let (wait, bare, rest) =
        clock(EN.time.about.strip_all(EN.common.at.strip(at)?), &words[..words.len() - at.len()], now)?;
    found(Tag::Delay(wait, bare), rest)
}

/// The wait until the sunset or the like with which `words` start, and what follows.
fn sun<'a>(words: &'a [Word], situation: &Situation) -> Option<(Duration, &'a [Word])> {
    let (attribute, rest) = TABLES.sun.iter().find_map(|(attribute, names)| Some((attribute, names.strip(words)?)))?;
    let next: Timestamp = situation.home.entity(&"sun.sun".into())?.state.text(attribute)?.parse().ok()?;
    let seconds = next.duration_since(situation.now.timestamp()).as_secs();
    Some((Duration::from_secs(seconds.try_into().ok()?), rest))
}

/// What follows the "on Monday" with which `words` start. "Next Monday" is not read, as people differ on which it is.
pub(super) fn weekday(words: &[Word]) -> Option<&[Word]> {
    let (day, rest) = EN.time.before_weekday.strip(words).unwrap_or(words).split_first()?;
    EN.time.weekdays.has(&day.text).then_some(rest)
}

/// What follows each "every" in `words`.
fn after_every(words: &[Word]) -> impl Iterator<Item = &[Word]> {
    EN.time.every.splits(words).map(|(_, rest)| EN.time.after_every.strip_all(rest))
}

/// "Every Monday"
pub(crate) fn weekly(words: &[Word]) -> bool {
    after_every(words).any(|rest| weekday(rest).is_some())
}

/// "Every morning"
pub(crate) fn periodic(words: &[Word]) -> bool {
    after_every(words).any(|rest| EN.time.periods.starts(rest))
}

/// "Every Monday", "each morning" or "on weekdays".
pub(crate) fn repeats(words: &[Word]) -> bool {
    let plural = |word: &Word| word.text.strip_suffix('s').is_some_and(|day| EN.time.weekdays.has(day));
    weekly(words) || periodic(words) || EN.time.regularly.within(words) || words.iter().any(plural)
}

/// Whether what was taken for a name ends in a word of time, and so is more likely a time that was not read.
pub(crate) fn ends_in_a_time(name: &[Word]) -> bool {
    let last = &name[name.len().saturating_sub(1)..];
    repeats(last)
        || [&EN.time.day_words, &EN.time.periods].into_iter().chain(TABLES.sun.values()).any(|phrases| phrases.is(last))
}

pub(super) fn days_until_weekday(words: &[Word], now: &ZonedDateTime) -> Option<u8> {
    let weekday = |word: &Word| {
        EN.time.weekdays.iter().position(|day| day == word.text).or((EN.common.weekend.has(&word.text)).then_some(5))
    };
    let day = Weekday::from_monday_zero_offset(words.iter().find_map(weekday)? as i8).ok()?;
    Some(now.weekday().until(day) as u8)
}
