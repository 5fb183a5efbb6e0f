//! When an alarm is for, in words.

use std::time::Duration;

use jiff::{
    Timestamp,
    civil::{Date, Time, Weekday},
};

use super::{
    alarms::Teller,
    phrase::{self, duration, list},
};
use crate::plan::{Alarm, Phase, Repeat, When};

/// "every weekday", for the API.
pub fn repeat(repeat: Repeat) -> String {
    let name =
        |day: Weekday| Date::constant(2001, 1, 1).nth_weekday(1, day).unwrap_or_default().strftime("%A").to_string();
    let days = |days: u8| match days {
        Repeat::WEEKDAYS => say!("repeat.weekday"),
        Repeat::WEEKEND => say!("repeat.weekend"),
        _ => list(
            Weekday::Monday.cycle_forward().take(7).filter(|&day| days & Repeat::bit(day) != 0).map(name).collect(),
            "and",
        ),
    };
    match repeat {
        Repeat::Minutes(60) => say!("repeat.hour"),
        Repeat::Minutes(minutes) => {
            say!("repeat.every", period = duration(Duration::from_secs(60 * u64::from(minutes))))
        }
        Repeat::Days(1) => say!("repeat.day"),
        Repeat::Days(count) => say!("repeat.days", count),
        Repeat::Weeks { days: 0, every: 1 } => say!("repeat.week"),
        Repeat::Weeks { days: 0, every } => say!("repeat.weeks", count = every),
        Repeat::Weeks { days: own, every: 1 } => say!("repeat.every", period = days(own)),
        Repeat::Weeks { days: own, every: 2 } => say!("repeat.every_other", period = days(own)),
        Repeat::Weeks { days: own, every } => say!("repeat.weeks_on", count = every, days = days(own)),
        Repeat::Monthly(_) => say!("repeat.month"),
        Repeat::MonthlyOn { nth, day } => {
            let nth = match nth {
                1 => say!("repeat.first"),
                2 => say!("repeat.second"),
                3 => say!("repeat.third"),
                4 => say!("repeat.fourth"),
                _ => say!("repeat.last"),
            };
            say!("repeat.month_on", nth, day = days(day))
        }
        Repeat::Yearly => say!("repeat.year"),
    }
}

impl Teller<'_> {
    /// "at 7 AM every weekday", or to follow "for", the same with no "at".
    pub(super) fn times(&self, alarm: &Alarm, is_led: bool) -> String {
        let at = |time: String| if is_led { say!("time.at", time) } else { time };
        let ring = alarm.ring.as_ref().filter(|ring| alarm.recurrence.is_none() || ring.phase == Phase::Snoozed);
        match (ring, &alarm.recurrence) {
            (Some(ring), _) if ring.due() > self.now.timestamp() && is_led => {
                say!("time.within", length = self.wait(ring.due()))
            }
            (Some(ring), _) if ring.due() > self.now.timestamp() => {
                say!("alarm.from_now", length = self.wait(ring.due()))
            }
            (Some(ring), _) => at(clock(self.now.time_zone().to_datetime(ring.due()).time())),
            (None, None) => String::new(),
            (None, Some(times)) => {
                let sun = times.sun.as_deref().and_then(|attribute| super::book::get("sun", attribute));
                let (time, day) =
                    (at(sun.map_or(clock(times.next().time()), Into::into)), self.day(times.next().date()));
                let until =
                    times.last().map(|last| say!("alarm.until", day = last.strftime(&say!("time.day_and_date"))));
                let times = match times.repeat {
                    None => format!("{time} {day}"),
                    Some(own @ Repeat::Minutes(_)) => repeat(own),
                    Some(own @ (Repeat::Days(1) | Repeat::Weeks { every: 1, .. }))
                        if !times.is_put_off(self.now.date()) =>
                    {
                        format!("{time} {}", repeat(own))
                    }
                    Some(own) => say!("alarm.next_on", time, repeat = repeat(own), day),
                };
                times + &until.unwrap_or_default()
            }
        }
    }

    /// What is known of a time that may not be whole.
    pub(super) fn as_said(&self, when: &When) -> String {
        let time = when.time.and_then(|time| {
            let whole = Time::new(time.hour, time.minute, 0, 0).ok()?;
            Some(say!(
                "time.at",
                time = if time.is_exact { clock(whole) } else { whole.strftime("%-I:%M").to_string() }
            ))
        });
        let delay = when.delay.map(|delay| say!("time.within", length = duration(delay)));
        let days = when.repeat.map(repeat).or(when.date.map(|date| self.day(date)));
        [delay, time, days].into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    pub(super) fn day(&self, date: Date) -> String {
        match (date - self.now.date()).get_days() {
            0..7 => phrase::day(date, self.now),
            _ => say!("alarm.on_day", day = date.strftime(&say!("time.day_and_date"))),
        }
    }

    /// Rounded, as the turn itself takes a moment.
    pub(super) fn wait(&self, due: Timestamp) -> String {
        let seconds = due.duration_since(self.now.timestamp()).as_secs_f64().max(1.0);
        let step =
            [(300.0, 60.0), (30.0, 5.0)].into_iter().find(|(from, _)| seconds > *from).map_or(1.0, |(_, step)| step);
        duration(Duration::from_secs_f64((seconds / step).round() * step))
    }
}

pub(super) fn clock(time: Time) -> String {
    time.strftime(&if time.minute() == 0 { say!("time.hour") } else { say!("time.clock") }).to_string()
}
