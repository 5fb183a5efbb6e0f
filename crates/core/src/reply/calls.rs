//! What became of service calls, with the devices that failed named apart from those that did not.

use serde_json::Value;

use super::phrase::{self, Subject, amount, list, number};
use crate::{
    home::{EntityId, Home},
    plan::{Call, CallOutcome, Failure, Verdict, colour},
};

pub(super) fn report<'a>(outcomes: impl Iterator<Item = &'a CallOutcome>, home: &Home) -> Vec<String> {
    // Calls that come to the same words, such as two kinds of device turned off, share a sentence.
    let mut groups: Vec<(&Call, Verdict, Vec<EntityId>)> = Vec::new();
    for CallOutcome { call, devices, .. } in outcomes {
        let any_changed =
            devices.iter().find(|(_, verdict)| matches!(verdict, Verdict::Verified | Verdict::InProgress));
        let verdict_of = |verdict: &Verdict| match (verdict, any_changed) {
            (Verdict::Already, Some((_, changed))) => changed.clone(),
            _ => verdict.clone(),
        };
        let mut judged: Vec<_> = devices.iter().map(|(id, verdict)| (id, verdict_of(verdict))).collect();
        // A group whose members all did the same is called by its own name.
        if let Some((_, verdict)) =
            judged.first().cloned().filter(|(_, v)| v.is_success() && judged.iter().all(|(_, other)| other == v))
        {
            judged = call.entities.iter().map(|id| (id, verdict.clone())).collect();
        }
        for (id, verdict) in judged {
            let alike = |other: &Call| other.name() == call.name() && other.data == call.data;
            match groups.iter_mut().find(|(other, same, _)| alike(other) && *same == verdict) {
                Some((.., ids)) => ids.push(id.clone()),
                None => groups.push((call, verdict, vec![id.clone()])),
            }
        }
    }
    groups.sort_by_key(|(_, verdict, _)| !verdict.is_success());
    groups.iter().map(|(call, verdict, ids)| verdict_sentence(call, verdict, ids, home)).collect()
}

fn verdict_sentence(call: &Call, verdict: &Verdict, ids: &[EntityId], home: &Home) -> String {
    // Lights may be counted, but any other thing that was switched is named.
    let is_light = |id: &EntityId| id.domain() == "light";
    let is_summed_up =
        verdict.is_success() && (ids.iter().any(is_light) || !matches!(call.name(), "turn_on" | "turn_off"));
    let subject = if is_summed_up { phrase::subject(ids, home) } else { phrase::named(ids, home) };
    let deed = deed(call, &subject.text, home);
    let it = if subject.plural { "them" } else { "it" };
    match verdict {
        Verdict::Verified => achieved(call, &subject, ids, home),
        Verdict::Already => match result(call, ids, home) {
            Some(state) => subject.is(&format!("already {state}{}", caveat(call, ids, home))),
            None if call.name() == "add_item" => {
                format!("{} already has {}", subject.text, call.text("item").unwrap_or_default())
            }
            None => achieved(call, &subject, ids, home),
        },
        Verdict::InProgress => subject.is(match call.name() {
            "open_cover" | "open_valve" => "opening",
            "close_cover" | "close_valve" => "closing",
            "return_to_base" | "dock" => "returning to the dock",
            _ if call.domain() == "alarm_control_panel" => "arming",
            _ => "moving",
        }),
        Verdict::Started if call.name() == "press" => format!("I pressed {}", subject.text),
        Verdict::Started => format!("I started {}", subject.text),
        Verdict::Sent => format!("I sent the command to {deed}, but I can't check {it}"),
        Verdict::Unconfirmed => format!("I tried to {deed}, but I saw no change"),
        Verdict::Failed(Failure::Unavailable) => subject.is("unavailable"),
        Verdict::Failed(Failure::Jammed) => subject.is("jammed"),
        Verdict::Failed(Failure::Error) => format!("I couldn't {deed}, because Home Assistant reported an error"),
        Verdict::Failed(Failure::Offline) => format!("I couldn't {deed}, because I can't reach Home Assistant"),
        Verdict::Failed(Failure::NotFound) => {
            format!(
                "I couldn't find {} on {}",
                call.text("item").or(call.text("search_query")).unwrap_or("that"),
                subject.text
            )
        }
    }
}

fn achieved(call: &Call, subject: &Subject, ids: &[EntityId], home: &Home) -> String {
    let (name, item) = (&subject.text, call.text("item").unwrap_or_default());
    match (result(call, ids, home), call.name()) {
        (Some(state), _) => subject.is(&format!("{state}{}", caveat(call, ids, home))),
        (_, "add_item") => format!("I added {item} to {name}"),
        (_, "remove_item") => format!("I removed {item} from {name}"),
        (_, "update_item") if call.text("status") == Some("completed") => format!("I checked off {item} on {name}"),
        (_, "update_item") => format!("I put {item} back on {name}"),
        (_, "media_previous_track") => format!("I went back a track on {name}"),
        _ => format!("I skipped a track on {name}"),
    }
}

/// The state that a call has brought about, to follow "is".
fn result(call: &Call, ids: &[EntityId], home: &Home) -> Option<String> {
    let state = ids.first().and_then(|id| home.entity(id)).map(|entity| &entity.state);
    let switch = |key: &str, yes: &str, no: &str| {
        if call.data.get(key) == Some(&Value::Bool(true)) { yes } else { no }.to_owned()
    };
    Some(match call.name() {
        "add_item" | "remove_item" | "update_item" | "media_next_track" | "media_previous_track" => return None,
        "search_media" => {
            format!("playing {}", state.and_then(|s| s.text("media_title")).or(call.text("search_query"))?)
        }
        "clean_area" => format!("cleaning {}", rooms(call, home)),
        "volume_mute" => switch("is_volume_muted", "muted", "unmuted"),
        "oscillate" => switch("oscillating", "oscillating", "not oscillating"),
        "set_hvac_mode" | "set_operation_mode" if call.data.values().any(|mode| mode == "off") => "off".into(),
        // A device rounds what it is sent, and its own value is the true one.
        "set_temperature" | "set_percentage" if ids.len() == 1 => {
            let own = |call: Call, key: &String| match state.and_then(|state| state.number(key)) {
                Some(value) => call.with(key, value),
                None => call,
            };
            format!("set to {}", setting(&call.data.keys().fold(call.clone(), own)))
        }
        _ if !call.data.is_empty() => format!("set to {}", setting(call)),
        name => match name {
            "turn_on" => "on",
            "turn_off" => "off",
            "open" | "open_cover" | "open_valve" => "open",
            "open_cover_tilt" => "tilted open",
            "close_cover_tilt" => "tilted shut",
            "close_cover" | "close_valve" => "closed",
            "lock" => "locked",
            "unlock" => "unlocked",
            "media_play" => "playing",
            "media_pause" if state.is_some_and(|state| state.value != "paused") => "not playing",
            "media_pause" | "pause" => "paused",
            "volume_up" => "louder",
            "volume_down" => "quieter",
            "start" => "cleaning",
            "start_mowing" => "mowing",
            "return_to_base" | "dock" => "docked",
            "alarm_disarm" => "disarmed",
            _ if name.starts_with("alarm_arm") => "armed",
            _ => "stopped",
        }
        .into(),
    })
}

/// A thermostat takes a new temperature while it is off, and then does nothing about it.
fn caveat(call: &Call, ids: &[EntityId], home: &Home) -> &'static str {
    let off = |id: &EntityId| home.entity(id).is_some_and(|entity| entity.state.value == "off");
    match (matches!(call.name(), "set_temperature" | "set_humidity") && ids.iter().any(off), ids.len()) {
        (false, _) => "",
        (true, 1) => ", but it is off",
        (true, _) if ids.iter().all(off) => ", but they are off",
        (true, _) => ", but some are off",
    }
}

fn setting(call: &Call) -> String {
    if let (Some(low), Some(high)) = (call.number("target_temp_low"), call.number("target_temp_high")) {
        return format!("between {} and {}", number(low), amount(high, "°"));
    }
    let part = |(key, value): (&String, &Value)| match (key.as_str(), value.as_f64()) {
        ("brightness", Some(level)) => amount((level / 2.55).round(), "%"),
        ("volume_level", Some(level)) => format!("{} volume", amount((level * 100.0).round(), "%")),
        ("humidity", Some(level)) => format!("{} humidity", amount(level, "%")),
        ("tilt_position", Some(level)) => format!("{} tilt", amount(level, "%")),
        ("fan_mode", None) => format!("fan speed {}", value.as_str().unwrap_or_default().replace('_', " ")),
        ("color_temp_kelvin", Some(kelvin)) => amount(kelvin, "kelvin"),
        ("temperature" | "target_temp_low" | "target_temp_high", Some(degrees)) => amount(degrees, "°"),
        ("value", Some(value)) => number(value),
        (_, Some(percent)) => amount(percent.round(), "%"),
        _ => colour::rgb(value)
            .map_or_else(|| value.as_str().unwrap_or("that").replace('_', " "), |rgb| colour::name(rgb).into()),
    };
    list(call.data.iter().map(part).collect(), "and")
}

fn rooms(call: &Call, home: &Home) -> String {
    let ids =
        call.data.get("cleaning_area_id").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
    phrase::summary(ids.map(|id| phrase::area(&id.into(), home)).collect(), 3)
}

/// The call as a command: "turn on the porch light".
pub(super) fn deed(call: &Call, subject: &str, home: &Home) -> String {
    let item = call.text("item").or(call.text("search_query")).unwrap_or_default();
    let verb = match call.name() {
        "turn_on" if call.domain() == "script" => "start",
        "add_item" => return format!("add {item} to {subject}"),
        "remove_item" => return format!("remove {item} from {subject}"),
        "update_item" => return format!("check off {item} on {subject}"),
        "search_media" => return format!("play {item} on {subject}"),
        "clean_area" => return format!("clean {} with {subject}", rooms(call, home)),
        "volume_mute" if call.data.values().any(|muted| muted == true) => "mute",
        "volume_mute" => "unmute",
        "oscillate" => "change the swing of",
        "set_hvac_mode" if call.text("hvac_mode") == Some("off") => "turn off",
        _ if !call.data.is_empty() => return format!("set {subject} to {}", setting(call)),
        "turn_on" if call.domain() == "scene" => "start",
        "turn_on" => "turn on",
        "turn_off" => "turn off",
        "open_cover" | "open_valve" => "open",
        "close_cover" | "close_valve" => "close",
        "open_cover_tilt" => "open the slats of",
        "close_cover_tilt" => "close the slats of",
        "stop_cover" | "media_stop" => "stop",
        "media_play" => "resume",
        "media_pause" => "pause",
        "media_next_track" => "skip a track on",
        "media_previous_track" => "go back a track on",
        "volume_up" => "turn up",
        "volume_down" => "turn down",
        "start_mowing" => "start",
        "return_to_base" => "dock",
        "alarm_disarm" => "disarm",
        name if name.starts_with("alarm_arm") => "arm",
        name => name,
    };
    format!("{verb} {subject}")
}
