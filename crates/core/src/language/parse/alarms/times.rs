//! The words that say when an alarm is for. Its parts come in any order: an hour, a day, a part of it, a repeat.

use jiff::{Timestamp, ToSpan, civil::Date};

use super::repeats;
use crate::{
    home::words::Word,
    language::{
        Situation,
        english::{EN, TABLES},
        parse::{clock, days, time},
    },
    plan::{DayPart, Repeat, TimeOfDay, When},
};

/// What it takes for a number to be an hour.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Hours {
    /// "At 7", or "7 pm". Free words stand beside it.
    AfterAt,
    /// "For 7" too.
    AfterFor,
    Bare,
}

/// The times of one sentence, as in "at 7 on weekdays and at 9 on Saturdays".
#[derive(Clone, Default)]
pub(super) struct Times {
    earlier: Vec<When>,
    pub(super) current: When,
}

impl Times {
    /// Takes the one part with which `words` start, and gives what follows it.
    pub(super) fn take<'w>(&mut self, words: &'w [Word], hours: Hours, situation: &Situation) -> Option<&'w [Word]> {
        let corrected = EN.when.corrections.strip_all(words);
        if corrected.len() < words.len() && !self.is_empty() {
            let (new, rest) = part(corrected, Hours::Bare, situation)?;
            self.current = self.current.corrected_by(&new);
            return Some(rest);
        }
        if let Some((spared, rest)) = repeats::after_except(words).and_then(repeats::spared) {
            self.current.repeat = Some(match self.current.repeat? {
                Repeat::Days(1) => Repeat::weekly((Repeat::WEEKDAYS | Repeat::WEEKEND) & !spared),
                Repeat::Weeks { days, every } if days & !spared != 0 => Repeat::Weeks { days: days & !spared, every },
                _ => return None,
            });
            return Some(rest);
        }
        if let Some(more) = EN.when.and_another.strip(words).filter(|_| self.current.time.is_some()) {
            let (next, rest) = part(more, Hours::Bare, situation)?;
            self.push(next);
            return Some(rest);
        }
        let (more, rest) = part(words, hours, situation)?;
        self.current = self.current.and(&more)?;
        Some(rest)
    }

    /// Takes parts for as long as there are any.
    pub(super) fn take_all<'w>(&mut self, mut words: &'w [Word], hours: Hours, situation: &Situation) -> &'w [Word] {
        while let Some(rest) = self.take(words, hours, situation) {
            words = rest;
        }
        words
    }

    /// These with all of `words`, if they are nothing but times.
    pub(super) fn with(&self, words: &[Word], hours: Hours, situation: &Situation) -> Option<Self> {
        let mut more = self.clone();
        (!words.is_empty() && more.take_all(words, hours, situation).is_empty()).then_some(more)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.earlier.is_empty() && self.current == When::default()
    }

    pub(super) fn only(&self) -> Option<When> {
        self.earlier.is_empty().then(|| self.current.clone())
    }

    /// Goes on to another time, which has the day of these unless it gets its own.
    pub(super) fn push(&mut self, next: When) {
        self.earlier.push(std::mem::replace(&mut self.current, next));
    }

    /// One that has no day of its own has the others'.
    pub(super) fn each(&self) -> Vec<When> {
        let all = || self.earlier.iter().chain([&self.current]);
        let is_dated = |when: &&When| when.date.is_some() || when.repeat.is_some();
        let dated = |when: &When| match all().find(is_dated).filter(|_| !is_dated(&when) && when.delay.is_none()) {
            Some(other) => {
                When { time: when.time, sun: when.sun.clone(), part: when.part.or(other.part), ..other.clone() }
            }
            None => when.clone(),
        };
        all().map(dated).collect()
    }
}

fn part<'w>(words: &'w [Word], hours: Hours, situation: &Situation) -> Option<(When, &'w [Word])> {
    let today = situation.now.date();
    let after_for = EN.when.for_.strip(words).filter(|_| hours >= Hours::AfterFor);
    let day = EN.when.before_day.strip(words).or(after_for).unwrap_or(words);
    let date = || {
        if let Some((date, rest)) = by_name(day, today) {
            return Some((When { date: Some(date), ..When::default() }, rest));
        }
        let (date, rest) = days::date(day, situation.now)?;
        let is_weekday = days::weekday(EN.days.this.strip_all(day)).is_some_and(|(_, after)| after.len() == rest.len());
        Some((When { date: Some(date), is_weekday, ..When::default() }, rest))
    };
    let vague = || Some((When::default(), EN.time.vague_delays.strip(words)?));
    let onward = |(when, rest): (When, _)| match EN.when.onward.starts(words) && !EN.when.until.within(words) {
        true => (When { last: None, is_onward: true, ..when }, rest),
        false => (when, rest),
    };
    (stretch(words, day, situation).map(onward))
        .or_else(|| repeats::read(after_for.unwrap_or(words)))
        .or_else(|| part_of_day(after_for.unwrap_or(words), today))
        .or_else(|| date().map(onward))
        .or_else(|| delay(words, after_for.or((hours == Hours::Bare).then_some(words))))
        .or_else(|| hour(words, after_for, hours, situation))
        .or_else(vague)
}

/// "Christmas Eve", and "yesterday", which is read so that it can be asked about.
fn by_name(words: &[Word], today: Date) -> Option<(Date, &[Word])> {
    let holidays = [
        (&EN.when.christmas_eve, 12, 24),
        (&EN.when.christmas, 12, 25),
        (&EN.when.new_years_eve, 12, 31),
        (&EN.when.new_year, 1, 1),
    ];
    let Some((month, day, rest)) =
        holidays.into_iter().find_map(|(names, month, day)| Some((month, day, names.strip(words)?)))
    else {
        return Some((today.yesterday().ok()?, EN.when.yesterday.strip(words)?));
    };
    // "Christmas music" and "the Christmas tree" have no day in them.
    let is_a_day =
        rest.is_empty() || rest.len() + 1 < words.len() || EN.when.at.starts(rest) || EN.when.morning.starts(rest);
    let mut dates = [today.year(), today.year() + 1].into_iter().filter_map(|year| Date::new(year, month, day).ok());
    Some((dates.find(|&date| date >= today).filter(|_| is_a_day)?, rest))
}

fn hour<'w>(
    words: &'w [Word],
    after_for: Option<&'w [Word]>,
    hours: Hours,
    situation: &Situation,
) -> Option<(When, &'w [Word])> {
    let led = EN.when.at.strip(words).or(after_for);
    let said = led.map_or(words, |rest| EN.when.roughly.strip_all(rest));
    if let Some((attribute, rest)) =
        TABLES.sun.iter().find_map(|(attribute, names)| Some((attribute, names.strip(led?)?)))
    {
        let next: Timestamp = situation.home.entity(&"sun.sun".into())?.state.text(attribute)?.parse().ok()?;
        let next = situation.now.time_zone().to_datetime(next);
        let (time, sun) = (Some(TimeOfDay::exact(next.hour(), next.minute())), Some(attribute.clone()));
        return Some((When { time, sun, ..When::default() }, rest));
    }
    let (time, rest) = clock::time_of_day(said)?;
    let is_plain = time.is_marked && (time.is_exact || said[0].text.contains(':') || hours > Hours::AfterAt);
    (led.is_some() || is_plain || hours == Hours::Bare).then_some((When { time: Some(time), ..When::default() }, rest))
}

/// `bare` are the words from which a length needs no "in".
fn delay<'w>(words: &'w [Word], bare: Option<&'w [Word]>) -> Option<(When, &'w [Word])> {
    let led = EN.when.within.strip(words).or(bare);
    let said = led.unwrap_or(words);
    let (length, rest) = time::duration(said).or_else(|| time::duration(EN.time.roughly.strip(said)?))?;
    // "Ten minutes to seven" is an hour.
    if clock::time_of_day(said).is_some_and(|(_, after)| after.len() < rest.len()) {
        return None;
    }
    let rest = if led.is_some() { EN.when.after_delay.strip_all(rest) } else { EN.when.from_now.strip(rest)? };
    Some((When { delay: Some(length), ..When::default() }, rest))
}

fn part_of_day(words: &[Word], today: Date) -> Option<(When, &[Word])> {
    let parts = [
        (&EN.when.tonight, DayPart::Night, true),
        (&EN.when.this_morning, DayPart::Morning, true),
        (&EN.when.this_evening, DayPart::Later, true),
        (&EN.when.morning, DayPart::Morning, false),
        (&EN.when.evening, DayPart::Later, false),
        (&EN.when.night, DayPart::Night, false),
    ];
    parts.into_iter().find_map(|(names, part, is_today)| {
        Some((When { part: Some(part), date: is_today.then_some(today), ..When::default() }, names.strip(words)?))
    })
}

/// "This week", "at the weekend", "until Friday" and "for the next 5 days". `day` are `words` without their "on".
fn stretch<'w>(words: &'w [Word], day: &'w [Word], situation: &Situation) -> Option<(When, &'w [Word])> {
    let today = situation.now.date();
    let ahead = |days: i64| today.checked_add(days.days()).ok();
    if let Some((last, rest)) = EN.when.until.strip(words).and_then(|rest| days::date(rest, situation.now)) {
        return Some((When { last: Some(last), ..When::default() }, rest));
    }
    // "From Monday to Friday" is every week.
    let range = EN.alarms.from.strip(words).filter(|_| repeats::read(words).is_none());
    if let Some((first, last, rest)) = range.and_then(|rest| days::range(rest, situation.now)) {
        return Some((When { date: Some(first), last: Some(last), ..When::default() }, rest));
    }
    if let Some([count, rest @ ..]) = EN.when.for_the_next.strip(words) {
        let (count, rest) = match count.text.parse::<u8>() {
            Ok(count) => (i64::from(count), rest),
            Err(_) if EN.days.one.has(&count.text) => (1, rest),
            Err(_) => (1, &words[words.len() - rest.len() - 1..]),
        };
        let units = [(&EN.days.day, 1), (&EN.days.week, 7), (&EN.days.fortnight, 14)];
        if let Some((days, rest)) = units.into_iter().find_map(|(names, days)| Some((count * days, names.strip(rest)?)))
        {
            return Some((When { last: ahead(days), ..When::default() }, rest));
        }
    }
    let sunday = i64::from(6 - today.weekday().to_monday_zero_offset());
    let stretches = [
        (&EN.when.this_week, 0, sunday),
        (&EN.when.next_week, sunday + 1, sunday + 7),
        (&EN.when.this_weekend, (sunday - 1).max(0), sunday),
        (&EN.when.next_weekend, sunday + 6, sunday + 7),
    ];
    let (first, last, rest) = stretches
        .into_iter()
        .find_map(|(names, first, last)| Some((first, last, names.strip(words).or(names.strip(day))?)))?;
    // "Next week on Tuesday" is one day, and "the weekend alarm" repeats.
    let is_one_day = days::date(day, situation.now).is_some_and(|(_, after)| after.len() < rest.len());
    let is_a_name = EN.repeats.the_weekend.starts(words) && EN.alarms.one.starts(rest);
    (!is_one_day && !is_a_name).then_some((When { date: ahead(first), last: ahead(last), ..When::default() }, rest))
}
