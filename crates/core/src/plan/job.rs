//! A delayed command, with who asked for it. What is stored of it must keep opening in later releases.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Action, Call, Plan, Progress, Step};
use crate::{
    clock::Countdown,
    home::{AreaId, EntityId, Home},
};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Job {
    pub id: i64,
    /// By the clock as it was when the job was read.
    pub due: Timestamp,
    /// With none, it is due at a time of day.
    pub countdown: Option<Countdown>,
    pub plan: Plan,
    /// The entity whose opening was confirmed when the job was scheduled.
    pub confirmed: Option<EntityId>,
    /// It is being sent, or was when a process died.
    pub claimed: bool,
    pub promise: Promise,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Promise {
    pub asker: Asker,
    /// If it is the end of "for ten minutes", those ten minutes.
    pub span: Option<Duration>,
    /// When its devices had last changed as it was made, by Home Assistant's clock.
    pub changed_ms: i64,
    /// The id under which history is to show it, for a process that waits to see how it went.
    pub turn: Option<String>,
}

/// Where a plan was asked for, and so where news of it is to be heard.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Asker {
    pub area: Option<AreaId>,
    pub room: Option<String>,
    /// Home Assistant's id for one of its own satellites, or a phone.
    pub device: Option<String>,
    pub limits: Limits,
}

/// The section of the settings that says what an asker may change.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Limits {
    #[default]
    None,
    /// `[room]`
    Local,
    /// `[rooms.NAME]`
    Room(String),
}

/// Why a job has not been carried out.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Miss {
    /// The only one that is not final.
    StillTrying,
    TooLate,
    /// Someone has changed its device since it was due.
    Changed,
    /// A process died as it was sent, and it must not be sent twice.
    Interrupted,
    Refused,
    Failed,
}

impl Job {
    /// Whether it leaves the home safer and quieter, or puts a setting back, so that it is never too late.
    pub fn is_ending(&self) -> bool {
        let ends = |call: &Call| call.is_ending() || (self.promise.span.is_some() && call.is_setting());
        let mut calls = self.plan.steps.iter().filter(|step| !step.is_fallback()).filter_map(Step::call);
        self.plan.steps.first().and_then(Step::call).is_some() && calls.all(ends)
    }

    pub fn entities(&self) -> Vec<EntityId> {
        self.plan.calls().flat_map(|call| call.entities.clone()).collect()
    }

    /// Whether this device is as the job would leave it.
    pub fn is_met_by(&self, device: &EntityId, home: &Home) -> bool {
        let calls = self.plan.calls().filter(|call| call.entities.iter().any(|id| home.devices(id).contains(device)));
        let Some(state) = home.entity(device).map(|entity| &entity.state) else { return false };
        calls.into_iter().all(|call| call.progress(state, state) == Progress::Reached)
    }

    /// The part that is about these entities.
    pub fn only(&self, wanted: impl Fn(&EntityId) -> bool) -> Self {
        let mut part = self.clone();
        part.plan.steps.retain_mut(|step| match &mut step.action {
            Action::Call(call) => {
                call.entities.retain(&wanted);
                !call.entities.is_empty()
            }
            _ => true,
        });
        part
    }

    /// Whether each of its entities can be dealt with apart from the others.
    pub fn is_divisible(&self) -> bool {
        !self.plan.steps.is_empty() && self.plan.steps.iter().all(|step| step.call().is_some() && step.after.is_empty())
    }
}

impl Call {
    /// Off, locked, closed or stopped.
    pub fn is_ending(&self) -> bool {
        let is_zero = |key| self.number(key) == Some(0.0);
        match self.name() {
            "turn_off" | "lock" | "close_cover" | "close_valve" | "media_pause" | "media_stop" | "pause" | "stop"
            | "return_to_base" | "dock" => true,
            "set_hvac_mode" | "set_operation_mode" => self.data.values().any(|mode| mode == "off"),
            _ => ["brightness", "brightness_pct", "percentage", "position"].into_iter().any(is_zero),
        }
    }

    /// It gives a value, and neither starts nor moves anything.
    pub fn is_setting(&self) -> bool {
        !self.data.is_empty()
            && self.is_absolute()
            && self.name() != "turn_on"
            && !matches!(self.domain(), "cover" | "valve" | "lock" | "alarm_control_panel")
    }
}
