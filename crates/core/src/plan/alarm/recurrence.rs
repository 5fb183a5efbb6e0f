//! The times at which an alarm is due. They are kept as the wall clock shows them, so that 7 AM stays 7 AM through a
//! change of daylight saving or of the time zone. A skipped time comes an hour later, and a doubled one comes once.

use jiff::{
    SignedDuration, Timestamp, ToSpan,
    civil::{Date, DateTime, Weekday},
    tz::TimeZone,
};
use serde::{Deserialize, Serialize};

/// No repeat leaves more days between two of its times.
const LONGEST_GAP: usize = 800;
const MOST_SKIPPED: usize = 62;
/// A clock that goes back by less was only put right.
const A_DAY: SignedDuration = SignedDuration::from_hours(24);

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Repeat {
    Minutes(u16),
    Days(u8),
    /// `days` has a bit for each, from Monday's. With none, it is the first time's.
    Weeks {
        days: u8,
        every: u8,
    },
    /// On this day, or on the last of a shorter month. With zero, it is the first time's.
    Monthly(i8),
    /// On the `nth` such weekday of each month, of which -1 is the last. `day` is that weekday's bit.
    MonthlyOn {
        nth: i8,
        day: u8,
    },
    Yearly,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Recurrence {
    pub repeat: Option<Repeat>,
    first: Text<DateTime>,
    next: Text<DateTime>,
    last: Option<Text<Date>>,
    skipped: Vec<Text<Date>>,
    /// The attribute of `sun.sun` that it follows.
    pub sun: Option<String>,
    /// Its day was said, and is not just the next with that time.
    pub(super) is_dated: bool,
    /// What the clock showed when it was last due.
    passed_ms: i64,
}

impl Repeat {
    pub const WEEKDAYS: u8 = 0b001_1111;
    pub const WEEKEND: u8 = 0b110_0000;

    pub fn bit(day: Weekday) -> u8 {
        1 << day.to_monday_zero_offset()
    }

    pub fn weekly(days: u8) -> Self {
        if days == Self::WEEKDAYS | Self::WEEKEND { Self::Days(1) } else { Self::Weeks { days, every: 1 } }
    }

    /// With what it leaves open taken from its first day.
    pub(super) fn beginning(self, day: Date) -> Self {
        match self {
            Self::Weeks { days: 0, every } => Self::Weeks { days: Self::bit(day.weekday()), every },
            Self::Monthly(0) => Self::Monthly(day.day()),
            whole => whole,
        }
    }

    pub(super) fn falls_on(self, day: Date, first: Date) -> bool {
        let days_since = (day - first).get_days();
        let is_day = |wanted: i8| day.day() == wanted.min(day.days_in_month());
        match self {
            _ if days_since < 0 => false,
            Self::Minutes(_) => true,
            Self::Days(every) => days_since % i32::from(every.max(1)) == 0,
            Self::Weeks { days, every } => {
                let weeks = (days_since + i32::from(first.weekday().to_monday_zero_offset())) / 7;
                days & Self::bit(day.weekday()) != 0 && weeks % i32::from(every.max(1)) == 0
            }
            Self::Monthly(wanted) => is_day(wanted),
            Self::MonthlyOn { nth, day: wanted } => {
                wanted == Self::bit(day.weekday())
                    && day.nth_weekday_of_month(nth, day.weekday()).is_ok_and(|own| own == day)
            }
            Self::Yearly => day.month() == first.month() && is_day(first.day()),
        }
    }
}

impl Recurrence {
    pub(super) fn new(first: DateTime, repeat: Option<Repeat>, last: Option<Date>) -> Self {
        let (first, last, skipped) = (Text(first), last.map(Text), Vec::new());
        Self { repeat, first, next: first, last, skipped, sun: None, is_dated: false, passed_ms: 0 }
    }

    pub fn next(&self) -> DateTime {
        self.next.0
    }

    pub fn last(&self) -> Option<Date> {
        self.last.map(|last| last.0)
    }

    pub fn due(&self, zone: &TimeZone) -> Timestamp {
        zone.to_timestamp(self.next()).unwrap_or(Timestamp::MAX)
    }

    pub fn falls_on(&self, day: Date) -> bool {
        let is_left = day >= self.next().date() && self.last().is_none_or(|last| day <= last);
        let is_one = self.repeat.map_or(day == self.next().date(), |repeat| repeat.falls_on(day, self.first.0.date()));
        is_left && is_one && !self.skipped.contains(&Text(day))
    }

    /// Whether it passes over a day after today on which it would otherwise be due.
    pub fn is_put_off(&self, today: Date) -> bool {
        let mut between = today.series(1.day()).skip(1).take_while(|&day| day < self.next().date());
        self.repeat.is_some_and(|repeat| between.any(|day| repeat.falls_on(day, day)))
    }

    /// Without its next time. `None` if that was its last.
    pub(super) fn advanced(mut self) -> Option<Self> {
        let sooner = match self.repeat? {
            Repeat::Minutes(minutes) => self.next().checked_add(i32::from(minutes.max(1)).minutes()).ok()?,
            _ => self.next().tomorrow().ok()?,
        };
        let day = sooner.date().series(1.day()).take(LONGEST_GAP).find(|&day| self.falls_on(day))?;
        self.next = Text(day.to_datetime(sooner.time()));
        Some(self)
    }

    /// Without its times on these days.
    pub(super) fn without(mut self, days: &[Date]) -> Option<Self> {
        let next = self.next().date();
        self.skipped.retain(|day| day.0 >= next);
        self.skipped.extend(days.iter().copied().map(Text));
        self.skipped.drain(..self.skipped.len().saturating_sub(MOST_SKIPPED));
        if days.contains(&next) { self.advanced() } else { Some(self) }
    }

    pub(super) fn ending_before(self, day: Date) -> Option<Self> {
        let last = day.yesterday().ok()?.min(self.last().unwrap_or(day));
        (self.next().date() <= last).then_some(Self { last: Some(Text(last)), ..self })
    }

    /// What is left if `some` are only some of its days of the week.
    pub(super) fn without_weekdays(&self, some: Repeat) -> Option<Self> {
        let (days, every) = match self.repeat? {
            Repeat::Days(1) => (Repeat::WEEKDAYS | Repeat::WEEKEND, 1),
            Repeat::Weeks { days, every } => (days, every),
            _ => return None,
        };
        let Repeat::Weeks { days: some, .. } = some else { return None };
        let is_a_part = some != 0 && some != days && some & !days == 0;
        let left =
            is_a_part.then(|| Self { repeat: Some(Repeat::Weeks { days: days & !some, every }), ..self.clone() })?;
        if left.falls_on(left.next().date()) { Some(left) } else { left.advanced() }
    }

    /// The days that are skipped stay so when the time of day changes.
    pub(super) fn skipping_as(self, old: &Self) -> Option<Self> {
        self.without(&Vec::from_iter(old.skipped.iter().map(|day| day.0)))
    }

    /// The latest of its times that has come, and what is left after it.
    pub(super) fn passing(self, now: Timestamp, zone: &TimeZone) -> (Option<Timestamp>, Option<Self>) {
        let (mut came, mut left) = (None, Some(self));
        while let Some(mut times) = left.take_if(|times| times.due(zone) <= now) {
            let today = zone.to_datetime(now).date();
            if matches!(times.repeat, Some(Repeat::Minutes(_))) && (today - times.next().date()).get_days() > 1 {
                times.next = Text(today.yesterday().unwrap_or(today).to_datetime(times.next().time()));
            }
            came = Some(times.due(zone));
            left = Self { passed_ms: now.as_millisecond(), ..times }.advanced();
        }
        (came, left)
    }

    /// A clock that was days ahead has used up times that have not come yet.
    pub(super) fn rewind(&mut self, now: Timestamp, zone: &TimeZone) {
        let was_ahead = self.passed_ms > now.as_millisecond() + A_DAY.as_millis() as i64;
        // A clock that is before the first time may be the wrong one, as a Pi's is when it starts.
        let is_plausible = || zone.to_timestamp(self.first.0).is_ok_and(|first| first.duration_since(now) < 7 * A_DAY);
        if was_ahead
            && is_plausible()
            && let (_, Some(left)) = (Self { next: self.first, passed_ms: 0, ..self.clone() }).passing(now, zone)
        {
            *self = left;
        }
    }

    /// `event` is the next sunset, or whatever it follows.
    pub(super) fn follow_sun(&mut self, event: Timestamp, zone: &TimeZone) {
        let event = zone.to_datetime(event);
        if event.date() == self.next().date() {
            self.next = Text(event);
        }
    }
}

/// Stored as it is written.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Text<T>(T);

impl<T: std::fmt::Display> Serialize for Text<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de, T: std::str::FromStr<Err = jiff::Error>> Deserialize<'de> for Text<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(serde::de::Error::custom)
    }
}
