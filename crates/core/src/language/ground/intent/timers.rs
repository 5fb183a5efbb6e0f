//! Home Assistant's timer intents, for the bridge's own timers. Home Assistant keeps none of them.

use std::time::Duration;

use super::{Intent, UNKNOWN};
use crate::{
    language::{Read, Situation},
    plan::{Rejection, TimerAction, TimerChoice},
};

const SLOTS: &[&str] =
    &["name", "area", "hours", "minutes", "seconds", "start_hours", "start_minutes", "start_seconds"];

impl Intent {
    pub(super) fn timer(&self, situation: &Situation) -> Read<TimerAction> {
        self.has_only(SLOTS)?;
        let name = self.text("name").map(str::to_owned);
        let area = self.place(situation.home)?.and_then(|areas| areas.into_iter().next());
        let choice = TimerChoice { name: name.clone(), area, length: self.length("start_")?, all: false };
        let length = || self.length("")?.ok_or(UNKNOWN);
        Ok(match self.name.as_str() {
            "HassStartTimer" => TimerAction::Start { length: length()?, name },
            "HassCancelTimer" => TimerAction::Cancel(choice),
            "HassCancelAllTimers" => TimerAction::Cancel(TimerChoice { all: true, ..choice }),
            "HassPauseTimer" => TimerAction::Pause(choice),
            "HassUnpauseTimer" => TimerAction::Resume(choice),
            "HassIncreaseTimer" => TimerAction::Add(choice, length()?),
            "HassDecreaseTimer" => TimerAction::Subtract(choice, length()?),
            "HassTimerStatus" => TimerAction::Status(choice),
            _ => return Err(UNKNOWN),
        })
    }

    /// The sum of the slots for hours, minutes and seconds whose names start with `prefix`.
    pub(super) fn length(&self, prefix: &str) -> Read<Option<Duration>> {
        let mut total = None;
        for (unit, seconds) in [("hours", 3600.0), ("minutes", 60.0), ("seconds", 1.0)] {
            if let Some(count) = self.number(&format!("{prefix}{unit}"))? {
                *total.get_or_insert(0.0) += count * seconds;
            }
        }
        total.map(|seconds| Duration::try_from_secs_f64(seconds).map_err(|_| Rejection::BadTime)).transpose()
    }
}
