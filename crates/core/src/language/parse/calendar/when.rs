//! The day, the hours and the length in a sentence about an event, wherever in it they stand.

use std::time::Duration;

use jiff::{
    ToSpan, ZonedDateTime,
    civil::{Date, Time, Weekday, time},
};

use crate::{
    home::words::Word,
    language::{
        english::{self, EN},
        parse::{clock::time_of_day, days, time::duration},
    },
    plan::TimeOfDay,
};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Part {
    Morning,
    Afternoon,
    Evening,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct When {
    /// The first day and the last.
    pub(crate) days: Option<(Date, Date)>,
    /// The words that said which.
    pub(crate) day_words: Vec<Word>,
    pub(crate) part: Option<Part>,
    pub(crate) start: Option<TimeOfDay>,
    pub(crate) end: Option<TimeOfDay>,
    pub(crate) length: Option<Duration>,
    pub(crate) is_all_day: bool,
}

impl Part {
    /// The one that any of the words names.
    pub(crate) fn within(words: &[Word]) -> Option<Self> {
        let parts = [
            (&EN.calendar.morning, Self::Morning),
            (&EN.calendar.afternoon, Self::Afternoon),
            (&EN.calendar.evening, Self::Evening),
        ];
        parts.into_iter().find(|(names, _)| names.within(words)).map(|(_, part)| part)
    }

    pub(super) fn hours(self) -> (Time, Time) {
        match self {
            Self::Morning => (Time::MIN, time(12, 0, 0, 0)),
            Self::Afternoon => (time(12, 0, 0, 0), time(18, 0, 0, 0)),
            Self::Evening => (time(17, 0, 0, 0), Time::MAX),
        }
    }
}

impl When {
    /// With the words that are left. Of two days or two times, the later said counts.
    pub(crate) fn take(mut words: &[Word], now: &ZonedDateTime) -> (Self, Vec<Word>) {
        let (mut when, mut left) = (Self::default(), Vec::new());
        let mut follows_a_time = false;
        while let [word, others @ ..] = words {
            let rest = when
                .take_length(words, now)
                .or_else(|| when.take_other_end(words, now))
                .or_else(|| when.take_days(words, now))
                .or_else(|| when.take_hours(words, follows_a_time, now))
                .or_else(|| when.take_part(words, follows_a_time));
            left.extend(rest.is_none().then(|| word.clone()));
            follows_a_time = rest.is_some();
            words = rest.unwrap_or(others);
        }
        (when, left)
    }

    pub(crate) fn is_said(&self) -> bool {
        self.days.is_some() || self.part.is_some() || self.start.is_some() || self.end.is_some()
    }

    /// Whether its days are only "next month" or "in May".
    pub(super) fn is_some_time_in_a_month(&self) -> bool {
        is_in_a_month(&self.day_words)
            || EN.calendar.this_month.within(&self.day_words)
            || EN.calendar.next_month.within(&self.day_words)
    }

    fn take_length<'w>(&mut self, words: &'w [Word], now: &ZonedDateTime) -> Option<&'w [Word]> {
        if let Some(rest) = EN.calendar.all_day.strip(words) {
            self.is_all_day = true;
            return Some(rest);
        }
        let said = EN.calendar.before_length.strip(words)?;
        // "For two weeks from today" is a day.
        let in_weeks = || {
            let (length, rest) = days::length(said).filter(|_| days::date(said, now).is_none())?;
            Some((now.date().checked_add(length).ok()?.duration_since(now.date()).try_into().ok()?, rest))
        };
        let (length, rest) = duration(said).or_else(in_weeks)?;
        self.length = Some(length);
        Some(rest)
    }

    /// The rest of "from 6 pm Saturday to 10 am Sunday".
    fn take_other_end<'w>(&mut self, words: &'w [Word], now: &ZonedDateTime) -> Option<&'w [Word]> {
        let (first, _) = self.days.filter(|_| self.start.is_some() && !EN.common.and.starts(words))?;
        let (mut end, said) = (Self::default(), EN.calendar.range_links.strip(words)?);
        let rest = match end.take_days(said, now) {
            Some(rest) => end.take_hours(rest, true, now)?,
            None => {
                let (time, rest) = time_of_day(said)?;
                end.start = Some(time);
                end.take_days(rest, now)?
            }
        };
        let (last, _) = end.days?;
        (self.days, self.end) =
            (Some((first, if last < first { last.saturating_add(1.week()) } else { last })), end.start);
        Some(rest)
    }

    fn take_days<'w>(&mut self, words: &'w [Word], now: &ZonedDateTime) -> Option<&'w [Word]> {
        let bare = EN.calendar.before_day.strip_all(words);
        let one_day = || days::date(bare, now).map(|(day, rest)| (day, day, rest));
        let (first, last, rest) = days::range(bare, now).or_else(one_day).or_else(|| span(bare, now.date()))?;
        // "Sunday lunch on Saturday", "Friday night dinner on the 3rd"
        let is_a_day = |words: &[Word]| days::date(words, now).is_some();
        let leads_a_noun = rest.first().is_some_and(|next| !english::is_known(&next.text) && next.number().is_none());
        let is_a_name = bare.len() == words.len()
            && words.len() - rest.len() == 1
            && days::weekday(words).is_some()
            && (EN.common.on.splits(rest).any(|(_, later)| is_a_day(later))
                || leads_a_noun && (1..rest.len()).any(|at| is_a_day(&rest[at..])));
        // "Plan the holiday in August, tomorrow at 7"
        let is_beside_a_day =
            is_in_a_month(bare) && (self.days.is_some() || (0..rest.len()).any(|at| is_a_day(&rest[at..])));
        if is_a_name || is_beside_a_day {
            return None;
        }
        self.day_words = bare[..bare.len() - rest.len()].to_vec();
        (self.days, self.part) = (Some((first, last)), Part::within(&self.day_words).or(self.part));
        Some(rest)
    }

    fn take_hours<'w>(&mut self, words: &'w [Word], follows_a_time: bool, now: &ZonedDateTime) -> Option<&'w [Word]> {
        if let Some((end, rest)) = EN.calendar.before_end.strip(words).and_then(time_of_day) {
            self.end = Some(end);
            return Some(rest);
        }
        let led = EN.calendar.before_start.strip(words);
        let bare = EN.time.about.strip_all(led.unwrap_or(words));
        // After "from", "ten to four" is two times.
        let range = || {
            EN.calendar.range_links.splits(bare).take(1).find_map(|(start, end)| {
                let ((start, _), (end, rest)) =
                    (time_of_day(start).filter(|(_, more)| more.is_empty())?, time_of_day(end)?);
                let is_one_time = !EN.calendar.from.starts(words)
                    && time_of_day(bare).is_some_and(|(_, own)| own.len() == rest.len());
                (!is_one_time && days::date(&bare[bare.len() - rest.len() - 1..], now).is_none()).then_some((
                    start,
                    Some(end),
                    rest,
                ))
            })
        };
        let (start, end, rest) = range().or_else(|| time_of_day(bare).map(|(start, rest)| (start, None, rest)))?;
        let is_a_time = start.is_marked
            || end.is_some_and(|end| end.is_marked)
            || (led.is_some() && !EN.calendar.or_a_count.starts(words))
            || (follows_a_time && (rest.is_empty() || end.is_some()));
        is_a_time.then(|| {
            (self.start, self.end) = (Some(start), end.or(self.end));
            rest
        })
    }

    /// "Parents evening" has no time in it.
    fn take_part<'w>(&mut self, words: &'w [Word], follows_a_time: bool) -> Option<&'w [Word]> {
        let bare = EN.calendar.before_part.strip(words).or(follows_a_time.then_some(words))?;
        self.part = Some(Part::within(bare.get(..1)?)?);
        Some(&bare[1..])
    }

    /// An hour with no "am" or "pm" is taken for the one at which things usually begin.
    pub(super) fn times(&self, usual: Option<Part>) -> Option<(Time, Option<Time>)> {
        let at = |own: TimeOfDay, is_late: bool| {
            let hour = if own.is_exact { own.hour } else { own.hour % 12 + if is_late { 12 } else { 0 } };
            time(hour, own.minute, 0, 0)
        };
        let start = self.start?;
        let is_late = match (self.end.filter(|end| end.is_exact), self.part, usual) {
            (Some(end), ..) => at(start, true) < at(end, true),
            _ if start.hour == 12 => true,
            (_, Some(part), _) | (_, _, Some(part)) if self.part.is_some() || start.hour >= 5 => part != Part::Morning,
            _ => start.hour <= 7,
        };
        let start = at(start, is_late);
        Some((start, self.end.map(|end| at(end, at(end, false) <= start && at(end, true) > start))))
    }
}

fn is_in_a_month(words: &[Word]) -> bool {
    EN.common.in_.strip(words).and_then(days::month).is_some()
}

/// "This weekend", "in May" and "the next 3 days", as the first day, the last, and what follows.
fn span(words: &[Word], today: Date) -> Option<(Date, Date, &[Word])> {
    let after = |date: Date, days: i32| date.saturating_add(days.days());
    let sunday = after(today, today.weekday().until(Weekday::Sunday).into());
    let next_month = after(today.last_of_month(), 1);
    let spans = [
        (&EN.calendar.this_weekend, after(sunday, -1).max(today), sunday),
        (&EN.calendar.next_weekend, after(sunday, 6), after(sunday, 7)),
        (&EN.calendar.this_week, today, after(today, 6)),
        (&EN.calendar.next_week, after(sunday, 1), after(sunday, 7)),
        (&EN.calendar.this_month, today, today.last_of_month()),
        (&EN.calendar.next_month, next_month, next_month.last_of_month()),
        (&EN.calendar.next_days, today, after(today, 3)),
        (&EN.calendar.next_weeks, today, after(today, 13)),
        (&EN.calendar.rest_of_today, today, today),
        (&EN.when.tonight, today, today),
    ];
    let named = spans.into_iter().filter_map(|(names, first, last)| Some((first, last, names.strip(words)?)));
    let month = || {
        let (month, rest) = days::month(EN.common.in_.strip(words)?)?;
        let first = today.first_of_month().series(1.month()).take(12).find(|first| first.month() == month)?;
        Some((first.max(today), first.last_of_month(), rest))
    };
    named.min_by_key(|(.., rest)| rest.len()).or_else(month).or_else(|| {
        let (length, rest) = duration(EN.calendar.the_next.strip(words)?)?;
        let days = i32::try_from(length.as_secs() / 86_400).ok().filter(|days| (1..=366).contains(days))?;
        Some((today, after(today, days - 1), rest))
    })
}
