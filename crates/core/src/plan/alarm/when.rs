//! A time as it was said, and the moment that it means. What cannot be told is asked, and never filled in.

use std::time::Duration;

use jiff::{
    SignedDuration, ToSpan, ZonedDateTime,
    civil::{Date, DateTime},
};

use super::{Recurrence, Repeat};

/// An evening hour that is this near may well be the one that is meant.
const SOON: SignedDuration = SignedDuration::from_hours(3);
/// "Next week" and "until the end of the month" are within this.
const MOST_DAYS: usize = 62;
const FURTHEST_DAYS: usize = 731;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TimeOfDay {
    /// From 1 to 12, unless it is exact.
    pub hour: i8,
    pub minute: i8,
    /// It has its am or pm, or is of the 24-hour clock.
    pub is_exact: bool,
    /// Its form alone shows it to be a time.
    pub is_marked: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum DayPart {
    Morning,
    /// The afternoon or the evening.
    Later,
    /// It runs on past midnight.
    Night,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct When {
    pub delay: Option<Duration>,
    pub time: Option<TimeOfDay>,
    pub part: Option<DayPart>,
    /// The attribute of `sun.sun` that gave the time.
    pub sun: Option<String>,
    /// The day, or the first of several.
    pub date: Option<Date>,
    pub last: Option<Date>,
    pub repeat: Option<Repeat>,
    /// The day was said as a weekday, so if its time has passed, next week's is meant.
    pub is_weekday: bool,
    /// The day was said as "tomorrow" in the small hours, and is today.
    pub is_after_midnight: bool,
    /// The day is the first of all that follow: "starting on Monday".
    pub is_onward: bool,
    /// It was said as an event, such as "when I get home".
    pub is_an_event: bool,
    /// It takes the place of what was just said, so its days are the only ones.
    pub is_a_correction: bool,
}

/// Which half of the day an hour with no am or pm is taken for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Lean {
    /// "Wake me", or an alarm by a bed.
    Waking,
    /// Any other alarm clock.
    Clock,
    /// The next such hour at which people are up.
    Daytime,
    Evening,
    /// It is asked.
    Neither,
    /// The one that is nearer to this hour, at which it was before.
    Near(i8),
}

/// What must be asked.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Lack {
    Time,
    HalfOfDay,
    /// The time has passed.
    Future,
    /// The day is too far away.
    Nearer,
    Words,
}

impl TimeOfDay {
    pub fn exact(hour: i8, minute: i8) -> Self {
        Self { hour, minute, is_exact: true, is_marked: true }
    }
}

impl When {
    pub fn has_a_time(&self) -> bool {
        self.delay.is_some() || self.time.is_some() || matches!(self.repeat, Some(Repeat::Minutes(_)))
    }

    /// The days that it names.
    pub fn days(&self) -> Vec<Date> {
        let Some(first) = self.date.filter(|_| self.repeat.is_none() || self.last.is_some()) else { return Vec::new() };
        let days = first.series(1.day()).take(MOST_DAYS).take_while(|&day| day <= self.last.unwrap_or(first));
        days.filter(|&day| self.repeat.is_none_or(|repeat| repeat.falls_on(day, first))).collect()
    }

    /// Both together. `None` if they give one part twice.
    pub fn and(&self, other: &Self) -> Option<Self> {
        let repeat = match (self.repeat, other.repeat) {
            // "Every morning on weekdays", and "every other week on Mondays"
            (Some(Repeat::Days(1)), narrower) | (narrower, Some(Repeat::Days(1))) => narrower.or(Some(Repeat::Days(1))),
            (Some(Repeat::Weeks { days, every }), Some(Repeat::Weeks { days: more, every: other })) => {
                Some(Repeat::Weeks { days: days | more, every: every.max(other) })
            }
            (Some(_), Some(_)) => return None,
            (one, other) => one.or(other),
        };
        let is_timed = |when: &Self| when.time.is_some() || when.delay.is_some();
        let differ = self.date.zip(other.date).is_some_and(|(own, other)| own != other);
        let both = Self { repeat, ..self.corrected_by(other) };
        let is_delayed_and_dated =
            (self.delay.is_some() && other.date.is_some()) || (other.delay.is_some() && self.date.is_some());
        (!(differ || is_delayed_and_dated || is_timed(self) && is_timed(other))).then_some(both)
    }

    /// With each part that `new` has in the place of its own.
    pub fn corrected_by(&self, new: &Self) -> Self {
        let timed = if new.time.is_some() || new.delay.is_some() { new } else { self };
        let dated = if new.date.is_some() || new.delay.is_some() { new } else { self };
        Self {
            delay: timed.delay,
            time: timed.time,
            sun: timed.sun.clone(),
            part: new.part.or(self.part),
            date: dated.date,
            last: new.last.or(self.last),
            repeat: new.repeat.or(self.repeat),
            is_weekday: dated.is_weekday,
            is_after_midnight: dated.is_after_midnight,
            is_onward: dated.is_onward,
            is_an_event: new.is_an_event,
            is_a_correction: false,
        }
    }

    /// For one with no `delay`.
    pub(super) fn recurrence(&self, lean: Lean, now: &ZonedDateTime) -> Result<Recurrence, Lack> {
        let first = match (self.time, self.repeat) {
            (Some(time), _) => {
                let firsts = self.hours(time, lean, now)?.into_iter().map(|hour| self.first(hour, time.minute, now));
                firsts.flatten().min().ok_or(Lack::Future)?
            }
            (None, Some(Repeat::Minutes(minutes))) if self.date.is_none_or(|date| date == now.date()) => {
                now.datetime().checked_add(i32::from(minutes).minutes()).map_err(|_| Lack::Nearer)?
            }
            (None, _) => return Err(Lack::Time),
        };
        if (first.date() - now.date()).get_days() > FURTHEST_DAYS as i32 {
            return Err(Lack::Nearer);
        }
        let repeat = self.repeat_from(self.date.unwrap_or(first.date()));
        let mut times = Recurrence::new(first, repeat, self.last.filter(|_| repeat.is_some()));
        (times.sun, times.is_dated) = (self.sun.clone().filter(|_| repeat.is_some()), self.date.is_some());
        Ok(times)
    }

    /// "At 7 all this week" repeats too.
    fn repeat_from(&self, day: Date) -> Option<Repeat> {
        self.repeat
            .or(self.last.filter(|&last| last > day).map(|_| Repeat::Days(1)))
            .map(|repeat| repeat.beginning(day))
    }

    /// The hours of the 24 that may be meant, of which the one that comes first is.
    fn hours(&self, time: TimeOfDay, lean: Lean, now: &ZonedDateTime) -> Result<Vec<i8>, Lack> {
        let (am, pm) = (time.hour % 12, time.hour % 12 + 12);
        let is_today = self.repeat.is_none() && self.date == Some(now.date()) && !self.is_weekday;
        let is_next = is_today || (self.repeat.is_none() && self.date.is_none());
        let wait = |hour| self.first(hour, time.minute, now).map(|first| first.duration_since(now.datetime()));
        let is_evening_soon = is_next && wait(pm).is_some_and(|wait| wait < SOON);
        Ok(match (self.part, lean, time.hour) {
            _ if time.is_exact => vec![time.hour],
            (Some(DayPart::Morning), _, 12) => vec![0],
            (Some(DayPart::Morning), ..) | (Some(DayPart::Night), _, 12 | ..5) => vec![am],
            (Some(_), ..) | (None, Lean::Evening, ..12) => vec![pm],
            (None, Lean::Near(old), _) => vec![if (old - am).abs() <= (old - pm).abs() { am } else { pm }],
            _ if is_today && wait(am).is_none() => vec![pm],
            (None, Lean::Neither, _) => return Err(Lack::HalfOfDay),
            (None, Lean::Clock, 5..12) if is_evening_soon => return Err(Lack::HalfOfDay),
            (None, Lean::Waking, 4..12) | (None, Lean::Clock, 5..12) => vec![am],
            (None, Lean::Daytime, 1..=5) if now.hour() >= 5 => vec![pm],
            _ if is_next => vec![am, pm],
            (None, _, 7..12) => vec![am],
            _ => vec![pm],
        })
    }

    /// Its first moment at this time of day that is still to come.
    fn first(&self, hour: i8, minute: i8, now: &ZonedDateTime) -> Option<DateTime> {
        let time = jiff::civil::Time::new(hour, minute, 0, 0).ok()?;
        let is_ahead = |at: &DateTime| now.time_zone().to_timestamp(*at).is_ok_and(|at| at > now.timestamp());
        let start = self.date.unwrap_or(now.date());
        if let Some(repeat) = self.repeat_from(start) {
            // "Every other day" begins with whichever day comes first.
            let days = start.series(1.day()).take(FURTHEST_DAYS);
            let may_begin = |&day: &Date| match repeat {
                Repeat::Yearly => repeat.falls_on(day, start),
                _ => repeat.falls_on(day, day) && self.last.is_none_or(|last| day <= last),
            };
            return days.filter(may_begin).map(|day| day.to_datetime(time)).find(is_ahead);
        }
        // "Tonight at 1" and "midnight on Friday" are at the end of their day.
        let is_past_midnight = (self.part == Some(DayPart::Night) && hour < 5) || (hour, minute) == (0, 0);
        let is_that_night = start == now.date() && now.hour() < 5 && (hour, minute) != (0, 0);
        let days: &[i8] = match self.date {
            None => &[0, 1],
            Some(_) if is_past_midnight && !is_that_night => &[1],
            Some(_) if self.is_weekday => &[0, 7],
            Some(_) => &[0],
        };
        days.iter().filter_map(|ahead| Some(start.checked_add(ahead.days()).ok()?.to_datetime(time))).find(is_ahead)
    }
}
