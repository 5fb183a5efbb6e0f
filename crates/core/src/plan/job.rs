//! A delayed command, with who asked for it. What is stored of it must keep opening in later releases.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Action, Call, Plan, Progress, Step};
use crate::{
    clock::Countdown,
    home::{AreaId, EntityId, Home, Opener},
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
    /// Whether it leaves the home safer and quieter, or ends a "for ten minutes", so that it is never too late.
    /// Opening the house is never an ending.
    pub fn is_ending(&self, home: &Home) -> bool {
        let ends = |call: &Call| {
            let devices = call.entities.iter().flat_map(|id| home.devices(id));
            let mut openers = devices.map(|id| home.entity(&id).and_then(|entity| home.opener(entity)));
            openers.all(|opener| match opener {
                Some(Opener::Alarm) => call.name() == "turn_on",
                Some(_) => call.is_ending(),
                None => call.is_ending() || (self.promise.span.is_some() && call.is_absolute() && !call.unsecures()),
            })
        };
        let mut calls = self.plan.steps.iter().filter(|step| !step.is_fallback()).filter_map(Step::call);
        self.plan.steps.first().and_then(Step::call).is_some() && calls.all(ends)
    }

    /// Whether its yes holds however late it is, as all that it does is to switch something off. An opener's relay may
    /// be wired either way round, so that counts only where the same command switched it on.
    pub fn keeps_its_yes(&self, home: &Home) -> bool {
        let is_opener = |id: &EntityId| home.entity(id).is_some_and(|entity| home.opener(entity).is_some());
        self.is_ending(home)
            && self.plan.calls().all(Call::is_ending)
            && (self.promise.span.is_some()
                || !self.confirmed.iter().flat_map(|id| home.devices(id)).any(|id| is_opener(&id)))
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
    /// Off, locked, closed, armed or stopped.
    pub fn is_ending(&self) -> bool {
        let is_zero = |key| self.number(key) == Some(0.0);
        match self.name() {
            "turn_off" | "lock" | "close_cover" | "close_valve" | "media_pause" | "media_stop" | "pause" | "stop"
            | "return_to_base" | "dock" => true,
            name if name.starts_with("alarm_arm") => true,
            "set_hvac_mode" | "set_operation_mode" => self.data.values().any(|mode| mode == "off"),
            _ => ["brightness", "brightness_pct", "percentage", "position"].into_iter().any(is_zero),
        }
    }

    fn unsecures(&self) -> bool {
        matches!(self.name(), "unlock" | "open" | "alarm_disarm")
    }

    /// It gives a value, and neither starts nor moves anything.
    pub fn is_setting(&self) -> bool {
        !self.data.is_empty()
            && self.is_absolute()
            && self.name() != "turn_on"
            && !matches!(self.domain(), "cover" | "valve" | "lock" | "alarm_control_panel")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::home::fixture;

    fn home() -> Home {
        fixture::with(&[("switch.burglar", "Burglar Alarm", "{}")])
    }

    /// `call` is an entity, a service of its domain, and perhaps a key with its number.
    fn job(call: &str, is_span: bool) -> Job {
        let words: Vec<_> = call.split(' ').collect();
        let mut call = Call::on(&words[0].into(), words[1]);
        if let [.., key, number] = words[2..] {
            call = call.with(key, number.parse::<f64>().unwrap());
        }
        Job {
            confirmed: Some(words[0].into()),
            plan: Plan::of([Action::Call(call)]),
            promise: Promise { span: is_span.then_some(Duration::from_secs(600)), ..Promise::default() },
            ..Job::default()
        }
    }

    #[test]
    fn securing_is_an_ending_and_so_is_putting_back_but_opening_never_is() {
        let check = |call, alone, after_span| {
            assert_eq!(
                [false, true].map(|is_span| job(call, is_span).is_ending(&home())),
                [alone, after_span],
                "{call}"
            );
        };
        check("switch.coffee turn_off", true, true);
        check("alarm_control_panel.house alarm_arm_night", true, true);
        check("switch.burglar turn_on", true, true);
        check("cover.garage close_cover", true, true);
        check("climate.main set_temperature temperature 20", false, true);
        check("light.floor_lamp turn_on brightness 40", false, true);
        check("cover.blinds set_cover_position position 40", false, true);
        check("switch.plug turn_on", false, true);
        check("lock.front unlock", false, false);
        check("lock.not_loaded unlock", false, false);
        check("alarm_control_panel.house alarm_disarm", false, false);
        check("switch.burglar turn_off", false, false);
        check("switch.gate turn_on", false, false);
        check("cover.garage set_cover_position position 40", false, false);
        check("cover.everything open_cover", false, false);
    }

    #[test]
    fn a_yes_outlasts_its_time_only_to_switch_off() {
        let keeps = |call, is_span| job(call, is_span).keeps_its_yes(&home());
        assert!(keeps("switch.coffee turn_off", false) && keeps("switch.gate turn_off", true));
        assert!(!keeps("switch.gate turn_off", false) && !keeps("switch.burglar turn_off", true));
        assert!(!keeps("switch.coffee turn_on", true) && !keeps("lock.front unlock", true));
    }
}
