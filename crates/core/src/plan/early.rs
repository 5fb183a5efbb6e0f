//! Which plans can be put back exactly, and what is left to do when one ran before the speaker had finished.
//! Nothing that has run is sent again.

use std::{collections::HashSet, time::Duration};

use super::{
    Action, Call, CallOutcome, CheckedPlan, Ending, Outcome, Plan, Step, StepOutcome, TimerAction, TimerOutcome,
};
use crate::home::{Entity, EntityId, Home};

/// No sentence goes on for so long.
const CAN_BE_WITHDRAWN: Duration = Duration::from_secs(15);

/// The way from what has run to what was meant.
pub struct Amendment {
    /// The part of the early outcome that must be undone first.
    pub contradicted: Outcome,
    /// The part that was right.
    pub kept: Outcome,
    pub left: Plan,
}

impl Plan {
    /// Whether it does something at once that no later call could make good.
    pub fn has_no_way_back(&self) -> bool {
        self.steps.iter().filter(|step| step.delay.is_none_or(|delay| delay <= CAN_BE_WITHDRAWN)).any(|step| {
            matches!(step.action, Action::Announce(_) | Action::AnnounceIn(..) | Action::Reply(_))
                || step.call().is_some_and(|call| {
                    call.domain() == "script" || matches!(call.name(), "press" | "trigger" | "create_event")
                })
        })
    }
}

impl CheckedPlan {
    /// What it changes now must stay within one area: "turn on all the lights" may go on "in the kitchen", while a
    /// child is asleep.
    pub fn is_harmless(&self, home: &Home) -> bool {
        let (mut seen, mut areas) = (HashSet::new(), HashSet::new());
        let harmless = self.plan().steps.iter().all(|step| match &step.action {
            Action::Query(_)
            | Action::Timer(TimerAction::Start { .. } | TimerAction::Status(_) | TimerAction::ListDelayed) => true,
            Action::Alarm(action) => action.only_reads(),
            Action::Call(_) if step.delay.is_some_and(|delay| delay > CAN_BE_WITHDRAWN) => true,
            _ => at_once(step).is_some_and(|call| {
                call.entities.iter().flat_map(|id| home.devices(id)).all(|id| {
                    let Some(device) = home.entity(&id) else { return false };
                    areas.insert(&device.area);
                    seen.insert(id) && is_reversible(call, device, home)
                })
            }),
        });
        harmless && areas.len() <= 1
    }
}

fn at_once(step: &Step) -> Option<&Call> {
    step.call().filter(|_| step.delay.is_none() && step.conditions.is_empty() && step.after.is_empty())
}

fn is_reversible(call: &Call, device: &Entity, home: &Home) -> bool {
    let state = &device.state;
    let is_lamp = |name: &Vec<String>| name.last().is_some_and(|word| word == "light" || word == "lamp");
    let harmless = match (device.domain(), call.name()) {
        ("light", _) => !call.data.contains_key("effect"),
        ("fan", name) => name != "set_preset_mode",
        ("climate", "set_temperature") => !call.data.contains_key("hvac_mode"),
        ("humidifier", "set_humidity") => true,
        ("cover", name) => name != "stop_cover" && home.opener(device).is_none(),
        // Any other switch may be the power of a computer, a pump or a heater.
        ("switch", _) => device.spoken.iter().all(is_lamp),
        ("media_player", "volume_set" | "volume_mute" | "media_pause" | "media_play") => {
            matches!(state.value.as_str(), "playing" | "paused")
        }
        _ => false,
    };
    // A device with no feedback may take every command as a toggle.
    let restorable = !state.flag("assumed_state") && call.restoring(device, state).is_some_and(|way| !way.is_empty());
    harmless && (restorable || state.is_unavailable())
}

impl Outcome {
    /// `meant` must have been made for the home as it was before this outcome.
    pub fn amend(&self, meant: &Plan, home: &Home) -> Amendment {
        // A condition speaks of the home as it was, so all of that has to be back before it is judged.
        let conditional = meant.steps.iter().any(|step| !step.conditions.is_empty());
        let first_on = |device: &EntityId| {
            let touches = |call: &Call| call.entities.iter().any(|id| home.devices(id).contains(device));
            meant.steps.iter().position(|step| at_once(step).is_some_and(touches)).filter(|_| !conditional)
        };
        // A list may get several items, and a script run twice, so each such call stands for itself.
        let step_of = |done: &Call, device: &EntityId| match done.is_absolute() {
            true => first_on(device),
            false => meant.steps.iter().position(|step| at_once(step) == Some(done)).filter(|_| !conditional),
        };
        let meant_for = |done: &Call, device: &EntityId| meant.steps.get(step_of(done, device)?)?.call();
        let kept = self.only(|done, device| meant_for(done, device).is_some_and(|call| is_same(call, done)));
        let mut contradicted =
            self.only(|done, device| !meant_for(done, device).is_some_and(|call| overrides(call, done)));
        // A timer or a delayed command is taken back whatever follows, and set afresh if it is still meant.
        let is_promise = |step: &&StepOutcome| {
            matches!(step, StepOutcome::Timer(_) | StepOutcome::Alarm(_) | StepOutcome::Scheduled { .. })
        };
        contradicted.steps.extend(self.steps.iter().filter(is_promise).cloned());

        let devices = kept.calls().flat_map(|called| called.devices.iter().map(|(id, _)| (&called.call, id)));
        let right: HashSet<_> = devices.map(|(done, id)| (step_of(done, id), id.clone())).collect();
        let mut left = meant.clone();
        for (at, step) in left.steps.iter_mut().enumerate() {
            if let Action::Call(call) = &mut step.action {
                let has_run = |device: EntityId| right.contains(&(Some(at), device));
                call.entities.retain(|id| !home.devices(id).into_iter().all(has_run));
            }
        }
        left.steps.retain(|step| step.call().is_none_or(|call| !call.entities.is_empty()));
        Amendment { contradicted, kept, left }
    }

    /// Makes this outcome start from where `early` did, so that "undo" takes back the whole sentence.
    pub fn start_from(&mut self, early: &Self) {
        for step in &mut self.steps {
            let StepOutcome::Called(called) = step else { continue };
            for (id, state) in &mut called.before {
                if let Some((_, first)) = early.calls().flat_map(|called| &called.before).find(|(own, _)| own == id) {
                    state.clone_from(first);
                }
            }
        }
    }

    /// Whether each step can be told to be right, or else be taken back.
    pub fn can_be_amended(&self) -> bool {
        use {
            StepOutcome::*,
            TimerOutcome::{Changed, DelayedCancelled, Reset},
        };
        let is_beyond_it = |step: &StepOutcome| {
            matches!(
                step,
                Announced
                    | Application(..)
                    | Volume(_)
                    | HandedOver { .. }
                    | Timer(Changed(_) | Reset { .. } | DelayedCancelled(_))
            )
        };
        !self.steps.iter().any(is_beyond_it)
    }

    pub fn has_changed_something(&self) -> bool {
        self.calls().any(|called| called.devices.iter().any(|(_, verdict)| !verdict.is_untouched()))
            || self
                .steps
                .iter()
                .any(|step| step.endings().contains(&Ending::Done) && !matches!(step, StepOutcome::Called(_)))
    }

    pub fn calls(&self) -> impl Iterator<Item = &CallOutcome> {
        self.steps.iter().filter_map(|step| if let StepOutcome::Called(called) = step { Some(called) } else { None })
    }

    pub fn only(&self, wanted: impl Fn(&Call, &EntityId) -> bool) -> Self {
        let part = |whole: &CallOutcome| {
            let mut part = whole.clone();
            part.devices.retain(|(id, _)| wanted(&whole.call, id));
            part.before.retain(|(id, _)| wanted(&whole.call, id));
            if part.devices.len() < whole.devices.len() {
                part.call.entities = part.devices.iter().map(|(id, _)| id.clone()).collect();
            }
            (!part.devices.is_empty()).then_some(StepOutcome::Called(part))
        };
        Self { steps: self.calls().filter_map(part).collect() }
    }
}

fn is_same(one: &Call, other: &Call) -> bool {
    one.service == other.service && one.data == other.data
}

/// Whether `call` leaves a device as it would have without `done`.
fn overrides(call: &Call, done: &Call) -> bool {
    match (done.name(), call.name()) {
        ("turn_on" | "turn_off", "turn_on" | "turn_off" | "set_percentage") if done.data.is_empty() => true,
        _ => call.service == done.service && done.data.keys().all(|key| call.data.contains_key(key)),
    }
}
