//! The time, on a machine whose clock may be wrong and may step. A Pi has no clock of its own, so a length of time is
//! counted from the machine's start, which every process on it sees alike.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy)]
pub struct Now {
    pub wall: Timestamp,
    /// It never steps.
    pub uptime: Duration,
    /// Tells this start of the machine from the others. Without it, only the wall clock counts.
    pub boot: Option<&'static str>,
}

/// Makes a time on the wall clock mean "after this long".
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Countdown {
    boot: String,
    /// When the machine started, as its clock had it then. Each step of the clock moves this as far.
    booted_ms: i64,
    length: Duration,
}

impl Now {
    pub fn booted_ms(&self) -> i64 {
        self.wall.as_millisecond() - self.uptime.as_millis() as i64
    }

    pub fn countdown(&self, length: Duration) -> Option<Countdown> {
        Some(Countdown { boot: self.boot?.into(), booted_ms: self.booted_ms(), length })
    }

    /// Zero if `time` is still to come.
    pub fn since(&self, time: Timestamp) -> Duration {
        self.wall.duration_since(time).try_into().unwrap_or_default()
    }
}

impl Countdown {
    /// Whether it began since the machine last started.
    pub fn is_of(&self, now: &Now) -> bool {
        now.boot == Some(&self.boot)
    }

    /// Brings itself, and the time at which it ends, into line with the clock as it is now.
    pub fn follow(&mut self, due_ms: &mut i64, now: &Now) {
        if self.is_of(now) {
            *due_ms += now.booted_ms() - std::mem::replace(&mut self.booted_ms, now.booted_ms());
        } else {
            // Only the wall clock knows how long the machine was off, but this began before it started.
            *due_ms = (*due_ms).min(now.booted_ms() + self.length.as_millis() as i64);
        }
    }
}

#[cfg(any(test, feature = "fixtures"))]
impl Now {
    pub fn made_up(wall_s: i64, uptime_s: u64, boot: &'static str) -> Self {
        let wall = Timestamp::from_second(wall_s).expect("a time in range");
        Self { wall, uptime: Duration::from_secs(uptime_s), boot: Some(boot) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds left of four minutes, set at 10,000 on the wall clock, 100 seconds after the machine started.
    fn left(now: Now) -> i64 {
        let mut countdown = Now::made_up(10_000, 100, "first").countdown(Duration::from_secs(240)).unwrap();
        let mut due_ms = 10_240_000;
        countdown.follow(&mut due_ms, &now);
        countdown.follow(&mut due_ms, &now);
        due_ms / 1000 - now.wall.as_second()
    }

    #[test]
    fn four_minutes_are_four_minutes_however_the_clock_steps() {
        assert_eq!([10_060, 10_060 + 86_400, 60].map(|wall| left(Now::made_up(wall, 160, "first"))), [180; 3]);
    }

    #[test]
    fn after_a_reboot_the_wall_clock_counts_but_cannot_make_it_longer() {
        assert_eq!([10_100, 20_000, 30].map(|wall| left(Now::made_up(wall, 30, "second"))), [140, -9760, 210]);
    }
}
