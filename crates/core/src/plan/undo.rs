//! The plan that puts back what a turn changed. It is an ordinary plan, so it is checked and confirmed like any other.

use super::{
    Action, AppSeen, Call, CallOutcome, Outcome, Plan, Rejection, StepOutcome, TimerAction, TimerChoice, TimerOutcome,
    services::{self, feature},
};
use crate::home::{Entity, EntityId, Home, State};

/// How to take a turn back, or why that cannot be done.
pub type Undo = Result<Plan, Rejection>;

impl Outcome {
    /// `None` if the turn changed nothing, so that the turn before it is still the one to undo.
    pub fn undo(&self, home: &Home) -> Option<Undo> {
        let (mut calls, mut others, mut obstacle) = (Vec::new(), Vec::new(), None);
        let mut alarms = Vec::new();
        // Backwards, so that of two changes to one device the earliest state is the one left.
        for step in self.steps.iter().rev() {
            match step {
                StepOutcome::Called(outcome) => match outcome.undo(home) {
                    Ok(more) => calls.extend(more),
                    Err(why) => obstacle = Some(why),
                },
                StepOutcome::Timer(TimerOutcome::Started(timer)) => {
                    let choice =
                        TimerChoice { name: timer.name.clone(), length: Some(timer.length), ..Default::default() };
                    others.push(TimerAction::Cancel(choice));
                }
                StepOutcome::Timer(TimerOutcome::Cancelled(timers)) => {
                    let running = timers.iter().filter(|timer| !timer.is_finished());
                    others.extend(running.map(|t| TimerAction::Start { length: t.left, name: t.name.clone() }));
                }
                StepOutcome::Alarm(outcome) => alarms.extend(outcome.undo().map(Action::Alarm)),
                StepOutcome::Scheduled { stored, .. } => others.extend(stored.clone().map(TimerAction::Withdraw)),
                StepOutcome::Timer(
                    TimerOutcome::Changed(_) | TimerOutcome::Reset { .. } | TimerOutcome::DelayedCancelled(_),
                )
                | StepOutcome::HandedOver { .. }
                | StepOutcome::Application(
                    _,
                    AppSeen::Opened | AppSeen::Started | AppSeen::Closed | AppSeen::Unknown,
                )
                | StepOutcome::Volume(_)
                | StepOutcome::Announced => {
                    obstacle = Some(Rejection::Because("I can't undo that kind of command."));
                }
                _ => {}
            }
        }
        let plan = Plan::of(
            Call::merge(calls).into_iter().map(Action::Call).chain(others.into_iter().map(Action::Timer)).chain(alarms),
        );
        match obstacle {
            Some(why) => Some(Err(why)),
            None if plan.steps.is_empty() => {
                let tried = self.steps.iter().any(|step| matches!(step, StepOutcome::Called(_)));
                tried.then_some(Err(Rejection::Because(
                    "The last command changed nothing, so there is nothing to undo.",
                )))
            }
            None => Some(Ok(plan)),
        }
    }
}

impl CallOutcome {
    fn undo(&self, home: &Home) -> Result<Vec<Call>, Rejection> {
        let call = &self.call;
        if self.devices.iter().all(|(_, verdict)| verdict.is_untouched()) {
            return Ok(Vec::new());
        }
        let like = |name: &str| Call { service: format!("{}.{name}", call.domain()), ..call.clone() };
        match (call.domain(), call.name()) {
            ("script", _) => {
                return Err(Rejection::Because("I can't undo a script, because I can't see all that it did."));
            }
            (_, "press") => return Err(Rejection::Because("I can't undo a button press.")),
            ("scene", _) if self.before.is_empty() => {
                return Err(Rejection::Because("I can't undo that scene, because I can't see what it changed."));
            }
            (_, "join") => {
                let entities = super::values::players(call).collect();
                return Ok(vec![Call { entities, data: Default::default(), ..like("unjoin") }]);
            }
            (_, "transfer_queue") => {
                let back = |(source, target): (_, &EntityId)| {
                    Call::on(&source, "transfer_queue").with("source_player", target.as_str())
                };
                return Ok(super::values::players(call).zip(&call.entities).map(back).collect());
            }
            (_, "media_seek" | "unjoin") => return Err(Rejection::Because("I can't undo that kind of command.")),
            (_, "media_next_track") => return Ok(vec![like("media_previous_track")]),
            (_, "media_previous_track") => return Ok(vec![like("media_next_track")]),
            ("todo", _) => return Ok(call.list_undo()),
            ("calendar", _) => return Err(Rejection::Because("I can't take an event off a calendar.")),
            _ => {}
        }
        let mut calls = Vec::new();
        for (id, before) in &self.before {
            let skip = self.devices.iter().any(|(device, verdict)| device == id && verdict.is_untouched());
            let Some(entity) = home.entity(id).filter(|_| !skip) else { continue };
            // A scene's changes may not have arrived yet, so all that it could have set is put back.
            match call.restoring(entity, before) {
                Some(steps) => calls.extend(steps),
                None if call.domain() == "scene" => {}
                None => {
                    return Err(services::unsupported(entity, "be put back, because I don't know how it was before"));
                }
            }
        }
        Ok(calls)
    }
}

impl Call {
    /// The calls that bring back `before`, as far as this one may have changed it.
    pub fn restoring(&self, entity: &Entity, before: &State) -> Option<Vec<Self>> {
        let calls = restore(entity, before, self).filter(|_| before.is_known())?;
        Some(calls.into_iter().filter(|call| services::admit(call, entity).is_ok()).collect())
    }
}

fn restore(entity: &Entity, before: &State, done: &Call) -> Option<Vec<Call>> {
    let call = |name: &str| Call::on(&entity.id, name);
    let copy = |call: Call, key: &str| match before.attributes.get(key).filter(|value| !value.is_null()) {
        Some(value) => call.with(key, value.clone()),
        None => call,
    };
    let state = before.value.as_str();
    let domain = entity.domain();
    Some(match (domain, state) {
        ("light", "on") => {
            let white = before.text("color_mode") == Some("color_temp");
            vec![copy(copy(call("turn_on"), "brightness"), if white { "color_temp_kelvin" } else { "rgb_color" })]
        }
        ("fan", "on")
            if done.name() != "oscillate"
                && done.name() != "set_preset_mode"
                && before.number("percentage") > Some(0.0) =>
        {
            vec![copy(call("set_percentage"), "percentage")]
        }
        ("climate" | "water_heater", _)
            if done.name() != "set_temperature"
                && done.data.keys().all(|key| key == "hvac_mode" || key == "operation_mode") =>
        {
            let (name, key) = if domain == "climate" {
                ("set_hvac_mode", "hvac_mode")
            } else {
                ("set_operation_mode", "operation_mode")
            };
            let target = (done.domain() == "scene").then(|| copy(call("set_temperature"), "temperature"));
            [call(name).with(key, state)].into_iter().chain(target).collect()
        }
        ("cover" | "valve", _) if !done.name().contains("tilt") => {
            vec![match before.number("current_position") {
                Some(at) if at > 0.0 && at < 100.0 && entity.supports(feature::POSITION) => {
                    call(&format!("set_{domain}_position")).with("position", at)
                }
                _ if matches!(state, "closed" | "closing") => call(&format!("close_{domain}")),
                _ => call(&format!("open_{domain}")),
            }]
        }
        ("cover", _) => vec![match before.number("current_tilt_position")? {
            tilt if entity.supports(feature::SET_TILT) => call("set_cover_tilt_position").with("tilt_position", tilt),
            tilt => call(if tilt > 0.0 { "open_cover_tilt" } else { "close_cover_tilt" }),
        }],
        ("lock", "locked") => vec![call("lock")],
        ("lock", "unlocked" | "open") => vec![call("unlock")],
        ("alarm_control_panel", "disarmed") => vec![call("alarm_disarm")],
        ("alarm_control_panel", _) => vec![call(&format!("alarm_arm_{}", state.strip_prefix("armed_")?))],
        ("vacuum", "cleaning") => vec![call("start")],
        ("vacuum", "docked" | "returning") => vec![call("return_to_base")],
        ("lawn_mower", "mowing") => vec![call("start_mowing")],
        ("lawn_mower", "docked" | "returning") => vec![call("dock")],
        ("vacuum" | "lawn_mower", "paused" | "idle") => vec![call("pause")],
        ("number" | "input_number", _) => vec![call("set_value").with("value", state.parse::<f64>().ok()?)],
        ("select" | "input_select", _) => vec![call("select_option").with("option", state)],
        ("media_player", _) if done.name() == "volume_up" => vec![call("volume_down")],
        ("media_player", _) if done.name() == "volume_down" => vec![call("volume_up")],
        ("media_player", _) if done.name() == "volume_mute" => {
            vec![call("volume_mute").with("is_volume_muted", before.flag("is_volume_muted"))]
        }
        // A player that has never shuffled or repeated may not say so.
        ("media_player", _) if done.name() == "shuffle_set" => {
            vec![call("shuffle_set").with("shuffle", before.flag("shuffle"))]
        }
        ("media_player", _) if done.name() == "repeat_set" => {
            vec![call("repeat_set").with("repeat", before.text("repeat").unwrap_or("off"))]
        }
        ("media_player", "playing") if done.name() == "search_media" => return None,
        ("light" | "fan" | "media_player", "off" | "standby") => vec![call("turn_off")],
        ("media_player", _) if done.name() == "search_media" => vec![call("media_pause")],
        _ if !done.data.is_empty() => {
            let earlier = done.data.keys().fold(call(done.name()), |call, key| copy(call, key));
            (earlier.data.len() == done.data.len()).then(|| vec![earlier])?
        }
        ("media_player", _) if done.name() == "turn_off" => vec![call("turn_on")],
        ("media_player", "playing") => vec![call("media_play")],
        ("media_player", _) => vec![call("media_pause")],
        (_, "on") => vec![call("turn_on")],
        (_, "off") => vec![call("turn_off")],
        _ => return None,
    })
}
