//! A time of day: as it was said, and as the wait until it next comes.

use std::time::Duration;

use jiff::{ToSpan, ZonedDateTime};

use super::{
    tag::Tag,
    time::{days_until_weekday, weekday},
};
use crate::{
    home::words::Word,
    language::english::{self, EN, Phrases},
    plan::TimeOfDay,
};

/// The wait until the next such time of day; the number, if nothing but "at" marks it as a time; and what follows.
pub(super) fn clock<'a>(
    words: &'a [Word],
    before: &[Word],
    now: &ZonedDateTime,
) -> Option<(Duration, Option<f64>, &'a [Word])> {
    // "At 5 to 10 percent" is at five.
    let mut forms = around_an_hour(words).into_iter().chain(hour_and_minute(words));
    let (hour, minute, marked, rest) = forms.find(|(.., rest)| !starts_with_a_unit(rest))?;
    let extras = [&EN.time.morning, &EN.time.evening, &EN.time.after_clock];
    let mut end = rest;
    while let Some(after) = extras.iter().find_map(|phrases| phrases.strip(end)).or_else(|| weekday(end)) {
        end = after;
    }
    let around = [before, &rest[..rest.len() - end.len()]].concat();
    let says = |phrases: &Phrases| phrases.within(&around);
    let bare = !marked && before.is_empty() && end.len() == rest.len();
    if minute > 59 || hour > if bare { 12 } else { 23 } || (bare && hour == 0) {
        return None;
    }
    let named = days_until_weekday(&around, now).map(i32::from);
    let days = match named {
        // A weekday whose time has passed is the one of next week.
        Some(ahead) => vec![ahead, ahead + 7],
        None if says(&EN.time.tomorrow) => vec![1],
        None => vec![0, 1],
    };
    let another_day = days[0] > 0 || named.is_some();
    // People differ on which day such a midnight is.
    if named.is_some() && (hour == 0 || says(&EN.common.night) && !(6..12).contains(&hour) && hour < 18) {
        return None;
    }
    let hours = match hour {
        0 | 13.. => vec![hour],
        12 if says(&EN.time.tonight) => vec![0],
        _ if EN.time.noon.within(&words[..words.len() - rest.len()]) => vec![hour],
        _ if says(&EN.time.morning) => vec![hour % 12],
        _ if says(&EN.time.evening) => vec![hour % 12 + 12],
        5..12 if another_day => vec![hour],
        _ if another_day => vec![hour % 12 + 12],
        _ => vec![hour % 12, hour % 12 + 12],
    };
    let dates = days.into_iter().filter_map(|ahead| now.date().checked_add(ahead.days()).ok());
    let mut times = dates.flat_map(|date| {
        hours
            .iter()
            .filter_map(move |&hour| date.at(hour, minute, 0, 0).to_zoned_datetime(now.time_zone().clone()).ok())
    });
    let wait = times.find(|time| time > now)?.duration_since(now);
    Some((wait.try_into().ok()?, bare.then_some(f64::from(hour)), end))
}

/// The time with which `words` start, with its "am" or "in the evening", and what follows.
pub(crate) fn time_of_day(words: &[Word]) -> Option<(TimeOfDay, &[Word])> {
    let (hour, minute, is_marked, rest) =
        around_an_hour(words).or_else(|| in_hundreds(words)).or_else(|| hour_and_minute(words))?;
    let counts_something = starts_with_a_unit(rest) || (!is_marked && super::time::duration(words).is_some());
    if counts_something || !(0..24).contains(&hour) || !(0..60).contains(&minute) {
        return None;
    }
    let said = &words[..words.len() - rest.len()];
    let after = EN.days.after_hour.strip_all(rest);
    let (morning, evening) = (EN.days.am.strip(after), EN.days.pm.strip(after));
    let end = EN.days.after_hour.strip_all(morning.or(evening).unwrap_or(after));
    let is_of_24_hours = said[0].text.starts_with('0') || EN.time.zero.starts(said);
    let exact = match hour {
        0 | 13.. => Some(hour),
        12 if EN.common.midnight.starts(rest) => Some(0),
        _ if morning.is_some() => Some(hour % 12),
        _ if evening.is_some() => Some(hour % 12 + 12),
        _ if is_of_24_hours || EN.time.noon.within(words.get(..said.len() + 1).unwrap_or(said)) => Some(hour),
        _ => None,
    };
    let end = EN.common.midnight.strip(end).or(EN.time.noon.strip(end)).filter(|_| hour == 12).unwrap_or(end);
    let is_marked = is_marked || end.len() < rest.len();
    Some((TimeOfDay { hour: exact.unwrap_or(hour), minute, is_exact: exact.is_some(), is_marked }, end))
}

fn starts_with_a_unit(words: &[Word]) -> bool {
    matches!(english::senses(words).next(), Some((Tag::Unit(_), _)))
}

/// "Ten to seven", "a quarter after six" and "20 minutes past noon".
fn around_an_hour(words: &[Word]) -> Option<(i8, i8, bool, &[Word])> {
    let (first, rest) =
        EN.days.one.strip(words).filter(|rest| EN.common.quarter.starts(rest)).unwrap_or(words).split_first()?;
    let minutes = if EN.common.quarter.has(&first.text) { 15 } else { first.text.parse().ok()? };
    let unit = EN.days.minute.strip(rest);
    let rest = unit.unwrap_or(rest);
    let (before, after) = (EN.days.before_hour.strip(rest), EN.days.past_hour.strip(rest));
    let (hour, 0, _, rest) = hour_and_minute(before.or(after)?)? else { return None };
    // "From 6 to 7" is two times.
    let is_usual = (1..30).contains(&minutes) && (minutes % 5 == 0 || unit.is_some()) && (0..=12).contains(&hour);
    match (before, hour) {
        _ if !is_usual => None,
        (None, _) => Some((hour, minutes, true, rest)),
        (Some(_), 0) => Some((23, 60 - minutes, true, rest)),
        (Some(_), _) => Some(((hour + 10) % 12 + 1, 60 - minutes, true, rest)),
    }
}

/// "630", "0700" and "oh seven hundred hours".
fn in_hundreds(words: &[Word]) -> Option<(i8, i8, bool, &[Word])> {
    let zero = EN.days.zero.strip(words);
    let (first, rest) = zero.unwrap_or(words).split_first()?;
    if !(3..=4).contains(&first.text.len()) || !first.text.bytes().all(|byte| byte.is_ascii_digit()) {
        return zero.and_then(hour_and_minute);
    }
    let (hour, minute) = first.text.split_at(first.text.len() - 2);
    let hours = EN.days.hour.strip(rest);
    Some((hour.parse().ok()?, minute.parse().ok()?, zero.or(hours).is_some(), hours.unwrap_or(rest)))
}

/// With whether its form alone shows it to be a time.
fn hour_and_minute(words: &[Word]) -> Option<(i8, i8, bool, &[Word])> {
    let texts: Vec<_> = words.iter().take(4).map(|word| word.text.as_str()).collect();
    let int = |text: &str| text.parse::<i8>().ok();
    let offset = |text: &str| match text {
        _ if EN.common.half.has(text) => Some(30),
        _ if EN.common.quarter.has(text) => Some(15),
        _ => int(text).filter(|minutes| (1..60).contains(minutes)),
    };
    let (hour, minute, marked, length) = match texts.as_slice() {
        [article, quarter, ..] if EN.common.articles.has(article) && EN.common.quarter.has(quarter) => {
            return hour_and_minute(&words[1..]);
        }
        [noon, ..] if EN.time.noon.has(noon) => (12, 0, true, 1),
        [midnight, ..] if EN.common.midnight.has(midnight) => (0, 0, true, 1),
        // "Half six" is half past.
        [half, hour, ..] if EN.common.half.has(half) && int(hour).is_some() => (int(hour)?, 30, true, 2),
        [minutes, past, hour, ..] if EN.common.past.has(past) => (int(hour)?, offset(minutes)?, true, 3),
        [quarter, to, hour, ..] if EN.common.quarter.has(quarter) && EN.common.to.has(to) => {
            ((int(hour)?.checked_sub(2)?).rem_euclid(12) + 1, 45, true, 3)
        }
        [hour, zero, minute, ..] if EN.time.zero.has(zero) => (int(hour)?, int(minute)?, true, 3),
        [hour, minute, ..] if minute.len() == 2 && int(minute).is_some() => (int(hour)?, int(minute)?, true, 2),
        [time, ..] => match time.split_once([':', '.']) {
            Some((hour, minute)) if minute.len() == 2 => (int(hour)?, int(minute)?, true, 1),
            None if time.len() >= 3
                && (EN.time.morning.strip(&words[1..]).is_some() || EN.time.evening.strip(&words[1..]).is_some()) =>
            {
                let (hour, minute) = time.split_at(time.len() - 2);
                (int(hour)?, int(minute)?, true, 1)
            }
            _ => (int(time)?, 0, false, 1),
        },
        [] => return None,
    };
    Some((hour, minute, marked, &words[length..]))
}
