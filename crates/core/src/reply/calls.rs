//! What became of service calls, with the devices that failed named apart from those that did not.

use std::time::Duration;

use serde_json::Value;

use super::{
    States, book, calendar, lists,
    phrase::{self, Subject, amount, list, number},
};
use crate::{
    home::{EntityId, Home},
    plan::{Call, CallOutcome, Failure, Verdict, colour},
};

pub(super) fn report<'a>(outcomes: impl Iterator<Item = &'a CallOutcome>, home: &Home, states: States) -> Vec<String> {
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
    groups.iter().map(|(call, verdict, ids)| verdict_sentence(call, verdict, ids, home, states)).collect()
}

fn verdict_sentence(call: &Call, verdict: &Verdict, ids: &[EntityId], home: &Home, states: States) -> String {
    // Lights may be counted, but any other thing that was switched is named.
    let is_light = |id: &EntityId| id.domain() == "light";
    let is_summed_up =
        verdict.is_success() && (ids.iter().any(is_light) || !matches!(call.name(), "turn_on" | "turn_off"));
    let subject = if is_summed_up { phrase::subject(ids, home) } else { phrase::named(ids, home) };
    let deed = deed(call, &subject.text, home);
    match verdict {
        Verdict::Verified | Verdict::Already if call.domain() == "calendar" => calendar::added(call, verdict, home),
        Verdict::Verified | Verdict::Already if call.domain() == "todo" => lists::edited(call, verdict, &subject.text),
        Verdict::Verified => achieved(call, &subject, ids, home, states),
        Verdict::Already => match result(call, ids, home, states) {
            Some(state) => subject.is(&say!("call.already", state, caveat = caveat(call, ids, home))),
            None => achieved(call, &subject, ids, home, states),
        },
        Verdict::InProgress => subject.is(by_service("moving", call)),
        Verdict::Started if call.name() == "press" => say!("call.pressed", subject = subject.text),
        Verdict::Started => say!("call.started", subject = subject.text),
        Verdict::Sent if subject.plural => say!("call.sent_to_many", deed),
        Verdict::Sent => say!("call.sent", deed),
        Verdict::Unconfirmed => say!("call.unconfirmed", deed),
        Verdict::Failed(Failure::Unavailable) => subject.is(&say!("fact.unavailable")),
        Verdict::Failed(Failure::Jammed) => subject.is(&say!("call.jammed")),
        Verdict::Failed(Failure::Error) if lacks_a_code(call, ids, home) => say!("call.needs_a_code", deed),
        Verdict::Failed(Failure::Error) => say!("call.error", deed),
        Verdict::Failed(Failure::Offline) => say!("call.offline", deed),
        Verdict::Failed(Failure::Several) => lists::several(call, &subject.text),
        Verdict::Failed(Failure::NotFound) => {
            say!(
                "call.not_found",
                item = call.text("item").or(call.text("search_query")).unwrap_or(&say!("name.that")),
                subject = subject.text
            )
        }
    }
}

/// Such a panel is tried all the same, since Home Assistant may hold a default code for it.
fn lacks_a_code(call: &Call, ids: &[EntityId], home: &Home) -> bool {
    let wants_one = |id: &EntityId| home.entity(id).is_some_and(|panel| panel.state.flag("code_arm_required"));
    call.name().starts_with("alarm_arm") && ids.iter().all(wants_one)
}

fn achieved(call: &Call, subject: &Subject, ids: &[EntityId], home: &Home, states: States) -> String {
    let name = &subject.text;
    match (result(call, ids, home, states), call.name()) {
        (Some(state), _) => subject.is(&format!("{state}{}", caveat(call, ids, home))),
        (_, "media_previous_track") => say!("call.went_back", name),
        _ => say!("call.skipped", name),
    }
}

/// The state that a call has brought about, to follow "is".
fn result(call: &Call, ids: &[EntityId], home: &Home, states: States) -> Option<String> {
    let state =
        ids.first().filter(|_| states == States::After).and_then(|id| home.entity(id)).map(|entity| &entity.state);
    let flag = |key: &str| call.data.get(key) == Some(&Value::Bool(true));
    Some(match call.name() {
        "media_next_track" | "media_previous_track" => return None,
        "transfer_queue" => match state.and_then(|state| state.text("media_title")) {
            Some(title) => say!("call.playing", title),
            None => by_service("reached", call).into(),
        },
        "join" => say!("call.joined", others = others(call, home)),
        "shuffle_set" if flag("shuffle") => say!("call.shuffling"),
        "shuffle_set" => say!("call.in_order"),
        "repeat_set" if call.text("repeat") == Some("one") => say!("call.repeating_one"),
        "repeat_set" if call.text("repeat") == Some("all") => say!("call.repeating_all"),
        "repeat_set" => say!("call.not_repeating"),
        "media_seek" if call.number("seek_position") == Some(0.0) => say!("call.at_the_start"),
        "media_seek" => say!("call.position", position = position(call)),
        "search_media" => {
            say!("call.playing", title = state.and_then(|s| s.text("media_title")).or(call.text("search_query"))?)
        }
        "clean_area" => say!("call.cleaning", rooms = rooms(call, home)),
        "volume_mute" if flag("is_volume_muted") => say!("call.muted"),
        "volume_mute" => say!("call.unmuted"),
        "oscillate" if flag("oscillating") => say!("call.oscillating"),
        "oscillate" => say!("call.not_oscillating"),
        "set_hvac_mode" | "set_operation_mode" if call.data.values().any(|mode| mode == "off") => say!("call.off"),
        // A device rounds what it is sent, and its own value is the true one.
        "set_temperature" | "set_percentage" if ids.len() == 1 => {
            let own = |call: Call, key: &String| match state.and_then(|state| state.number(key)) {
                Some(value) => call.with(key, value),
                None => call,
            };
            say!("fact.set_to", setting = setting(&call.data.keys().fold(call.clone(), own)))
        }
        _ if !call.data.is_empty() => say!("fact.set_to", setting = setting(call)),
        "media_pause" if state.is_some_and(|state| state.value != "paused") => say!("call.not_playing"),
        _ => by_service("reached", call).into(),
    })
}

/// A thermostat takes a new temperature while it is off, and then does nothing about it.
fn caveat(call: &Call, ids: &[EntityId], home: &Home) -> String {
    let off = |id: &EntityId| home.entity(id).is_some_and(|entity| entity.state.value == "off");
    match (matches!(call.name(), "set_temperature" | "set_humidity") && ids.iter().any(off), ids.len()) {
        (false, _) => String::new(),
        (true, 1) => say!("call.but_off"),
        (true, _) if ids.iter().all(off) => say!("call.but_all_off"),
        (true, _) => say!("call.but_some_off"),
    }
}

fn setting(call: &Call) -> String {
    if let (Some(low), Some(high)) = (call.number("target_temp_low"), call.number("target_temp_high")) {
        return say!("call.between", low = number(low), high = amount(high, "°"));
    }
    let part = |(key, value): (&String, &Value)| match (key.as_str(), value.as_f64()) {
        ("brightness", Some(level)) => amount((level / 2.55).round(), "%"),
        ("volume_level", Some(level)) => say!("call.volume", amount = amount((level * 100.0).round(), "%")),
        ("humidity", Some(level)) => say!("call.humidity", amount = amount(level, "%")),
        ("tilt_position", Some(level)) => say!("call.tilt", amount = amount(level, "%")),
        ("fan_mode", None) => say!("call.fan_speed", speed = value.as_str().unwrap_or_default().replace('_', " ")),
        ("color_temp_kelvin", Some(kelvin)) => amount(kelvin, "kelvin"),
        ("temperature" | "target_temp_low" | "target_temp_high", Some(degrees)) => amount(degrees, "°"),
        ("value", Some(value)) => number(value),
        (_, Some(percent)) => amount(percent.round(), "%"),
        _ => colour::rgb(value).map_or_else(
            || value.as_str().unwrap_or(&say!("name.that")).replace('_', " "),
            |rgb| colour::name(rgb).into(),
        ),
    };
    list(call.data.iter().map(part).collect(), "and")
}

fn position(call: &Call) -> String {
    phrase::duration(Duration::try_from_secs_f64(call.number("seek_position").unwrap_or(0.0)).unwrap_or_default())
}

/// The players that music is taken from, or shared with.
fn others(call: &Call, home: &Home) -> String {
    phrase::subject(&call.other_players(), home).text
}

fn rooms(call: &Call, home: &Home) -> String {
    let ids =
        call.data.get("cleaning_area_id").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
    phrase::summary(ids.map(|id| phrase::area(&id.into(), home)).collect(), 3)
}

/// The call as a command: "turn on the porch light".
pub(super) fn deed(call: &Call, subject: &str, home: &Home) -> String {
    let item = call.text("item").or(call.text("search_query")).unwrap_or_default();
    let has_words = matches!(call.name(), "add_item" | "remove_item" | "update_item" | "search_media");
    let template = match call.name() {
        "turn_on" if matches!(call.domain(), "script" | "scene") => return say!("call.start", subject),
        "create_event" => return calendar::deed(call, home),
        "update_item" if call.text("status") != Some("completed") => book::get("deed", "add_item").unwrap_or_default(),
        _ if call.empties_a_list() => by_service("deed", call),
        "clean_area" => return say!("call.clean", subject, rooms = rooms(call, home)),
        "volume_mute" if call.data.values().all(|muted| muted == false) => return say!("call.unmute", subject),
        "join" => return say!("call.join", subject, others = others(call, home)),
        "transfer_queue" => return say!("call.transfer", subject, others = others(call, home)),
        "media_seek" if call.number("seek_position") == Some(0.0) => return say!("call.start_again", subject),
        "media_seek" => return say!("call.seek", subject, position = position(call)),
        "shuffle_set" if call.data.values().all(|on| on == false) => return say!("call.stop_shuffling", subject),
        "repeat_set" if call.text("repeat") == Some("off") => return say!("call.stop_repeating", subject),
        "shuffle_set" | "repeat_set" => by_service("deed", call),
        "set_hvac_mode" if call.text("hvac_mode") == Some("off") => book::get("deed", "turn_off").unwrap_or_default(),
        "volume_mute" | "oscillate" => by_service("deed", call),
        _ if !call.data.is_empty() && !has_words => return say!("call.set", subject, setting = setting(call)),
        _ => by_service("deed", call),
    };
    book::fill(template, &[("subject", &subject), ("item", &item), ("service", &call.name())])
}

/// What a table of the phrase book has for this call's service.
fn by_service(table: &str, call: &Call) -> &'static str {
    let service = if call.name().starts_with("alarm_arm") { "alarm_arm" } else { call.name() };
    book::get(table, service).or_else(|| book::get(table, "other")).unwrap_or_default()
}
