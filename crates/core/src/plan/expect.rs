//! What each call should do to a device's state. Home Assistant reports success for a device that did nothing,
//! so only the state counts.

use serde_json::Value;

use super::{Call, colour, values};
use crate::{home::State, language::titles};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Progress {
    Reached,
    /// On its way, which is as much as a slow mover can show within a turn.
    Moving,
    /// On its way, but only the final state will do.
    Working,
    Jammed,
    NotYet,
    /// No state can show whether this call worked.
    Unobservable,
}

impl Call {
    /// Whether the call sets a state outright, so that sending it twice does no harm.
    pub fn is_absolute(&self) -> bool {
        let relative =
            ["volume_up", "volume_down", "media_next_track", "media_previous_track", "media_seek", "search_media"];
        !matches!(self.domain(), "scene" | "script" | "button" | "input_button" | "todo" | "calendar")
            && !relative.contains(&self.name())
            && !matches!(self.name(), "open" | "locate" | "clean_area" | "transfer_queue")
    }

    /// How far a device has come, given its state before the call and now.
    pub fn progress(&self, before: &State, now: &State) -> Progress {
        let state = now.value.as_str();
        let when = |reached: bool| if reached { Progress::Reached } else { Progress::NotYet };
        let is = |states: &[&str]| when(states.contains(&state));
        let changed = |attribute: &str| before.attributes.get(attribute) != now.attributes.get(attribute);
        let volume = |state: &State| state.number("volume_level");
        match (self.domain(), self.name()) {
            _ if now.is_unavailable() => Progress::NotYet,
            ("scene" | "script", "turn_on") | (_, "press" | "locate") => Progress::Unobservable,
            ("light", "turn_on") if self.number("brightness_pct").or(self.number("brightness")) == Some(0.0) => {
                is(&["off"])
            }
            ("light", "turn_on") => when(state == "on" && self.data_holds(now)),
            (_, "turn_on") => when(now.is_known() && !matches!(state, "off" | "standby")),
            (_, "turn_off") => is(&["off", "standby"]),
            ("fan", "set_percentage") if self.number("percentage") == Some(0.0) => is(&["off"]),
            ("fan", "set_percentage") => when(state == "on" && self.data_holds(now)),
            (_, "open_cover" | "open_valve") => travel(100.0, now),
            (_, "close_cover" | "close_valve") => travel(0.0, now),
            (_, "set_cover_position" | "set_valve_position") => travel(self.number("position").unwrap_or(0.0), now),
            (_, "open_cover_tilt" | "close_cover_tilt") => match now.number("current_tilt_position") {
                // Many slats are open when they are level, which is halfway.
                Some(tilt) => when(if self.name() == "open_cover_tilt" { tilt >= 47.0 } else { tilt <= 3.0 }),
                None => Progress::Unobservable,
            },
            (_, "stop_cover") => is(&["open", "closed"]),
            ("lock", _) if state == "jammed" && before != now => Progress::Jammed,
            ("lock", _) if matches!(state, "locking" | "unlocking" | "opening") => Progress::Working,
            ("lock", "lock") => is(&["locked"]),
            ("lock", _) => is(&["unlocked", "open"]),
            // What was playing may only have gone on.
            (_, "search_media" | "transfer_queue") if before.value == "playing" => {
                let is_new = ["media_content_id", "media_title", "media_channel", "source"].into_iter().any(changed);
                let is_named = |(query, title)| titles::likeness(query, title) > 1;
                let is_it = self.text("search_query").zip(now.text("media_title")).is_some_and(is_named);
                if is_new || is_it { is(&["playing", "buffering"]) } else { Progress::NotYet }
            }
            (_, "media_play" | "search_media" | "transfer_queue") => is(&["playing", "buffering"]),
            (_, "media_seek") => match now.number("media_position").zip(self.number("seek_position")) {
                Some((at, goal)) => {
                    when((at - goal).abs() <= 3.0 || (changed("media_position") && (goal..goal + 30.0).contains(&at)))
                }
                None => Progress::Unobservable,
            },
            (_, "join") => {
                when(values::players(self).all(|id| now.list("group_members").any(|own| own == id.as_str())))
            }
            (_, "unjoin") => when(now.list("group_members").count() <= 1),
            (_, "media_pause") => is(&["paused", "idle", "off", "standby"]),
            (_, "media_stop") => is(&["idle", "off", "standby", "paused"]),
            (_, "media_next_track" | "media_previous_track") => {
                let marks = ["media_content_id", "media_title", "media_track"];
                let restarted = now.number("media_position") < before.number("media_position");
                match marks.iter().any(|mark| changed(mark)) || restarted {
                    false if marks.iter().all(|mark| !now.attributes.contains_key(*mark)) => Progress::Unobservable,
                    moved => when(moved),
                }
            }
            // A player with few steps lands on the nearest, and does not say how large they are.
            (_, "volume_set") if changed("volume_level") => {
                when(volume(now).zip(self.number("volume_level")).is_some_and(|(now, goal)| (now - goal).abs() <= 0.07))
            }
            (_, "volume_up" | "volume_down") if volume(before).is_none() => Progress::Unobservable,
            (_, "volume_up") => when(volume(now) > volume(before)),
            (_, "volume_down") => when(volume(now) < volume(before)),
            ("vacuum", "start" | "clean_area") => is(&["cleaning"]),
            ("vacuum" | "lawn_mower", "pause" | "stop") => is(&["paused", "idle", "docked"]),
            (_, "return_to_base" | "dock") if state == "returning" => Progress::Moving,
            (_, "return_to_base" | "dock") => is(&["docked"]),
            (_, "start_mowing") => is(&["mowing"]),
            (_, "alarm_disarm") => is(&["disarmed"]),
            ("alarm_control_panel", _) if state == "arming" => Progress::Moving,
            ("alarm_control_panel", name) => when(state.strip_prefix("armed_") == name.strip_prefix("alarm_arm_")),
            _ => when(self.data_holds(now)),
        }
    }

    fn data_holds(&self, now: &State) -> bool {
        self.data.iter().all(|(key, wanted)| holds(key, wanted, now))
    }
}

fn travel(goal: f64, now: &State) -> Progress {
    let position = now.number("current_position");
    match now.value.as_str() {
        "opening" if goal > position.unwrap_or(0.0) || goal == 100.0 => Progress::Moving,
        "closing" if goal < position.unwrap_or(100.0) || goal == 0.0 => Progress::Moving,
        "closed" if goal <= 3.0 => Progress::Reached,
        "open" if goal > 0.0 && (position.unwrap_or(100.0) - goal).abs() <= 3.0 => Progress::Reached,
        _ => Progress::NotYet,
    }
}

/// Devices round what they are sent, so each value has its own tolerance.
fn holds(key: &str, wanted: &Value, now: &State) -> bool {
    let number = wanted.as_f64().unwrap_or_default();
    let near = |read: Option<f64>, goal: f64, slack: f64| read.is_some_and(|read| (read - goal).abs() <= slack + 1e-6);
    let half_step = |attribute, default| now.number(attribute).unwrap_or(default) / 2.0;
    let shown = now.attributes.get("rgb_color").and_then(colour::rgb);
    match key {
        "brightness" => near(now.number(key), number, 3.0),
        "brightness_pct" => near(now.number("brightness"), number * 2.55, 3.0),
        "rgb_color" => shown.zip(colour::rgb(wanted)).is_some_and(|(shown, wanted)| colour::alike(shown, wanted)),
        "color_temp_kelvin" => match now.number(key) {
            Some(kelvin) => near(Some(1e6 / kelvin), 1e6 / number, 5.0),
            None => shown.is_some_and(|shown| colour::alike(shown, colour::of_kelvin(number))),
        },
        "volume_level" => near(now.number(key), number, 0.02),
        "percentage" | "humidity" => near(now.number(key), number, 1.0),
        "tilt_position" => near(now.number("current_tilt_position"), number, 3.0),
        "temperature" | "target_temp_low" | "target_temp_high" => {
            // With no stated step, a whole value must be met, and a fraction may be rounded to either side.
            let default = if number.fract() == 0.0 { 0.5 } else { 1.0 };
            near(now.number(key), number, half_step("target_temp_step", default))
        }
        "value" => near(now.value.parse().ok(), number, half_step("step", 0.0)),
        "hvac_mode" | "option" | "operation_mode" => wanted == now.value.as_str(),
        _ => now.attributes.get(key) == Some(wanted),
    }
}
