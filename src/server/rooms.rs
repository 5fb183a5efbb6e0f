//! The rooms: how each is, and asking one to listen or speak. No request waits for a room.

use axum::{
    Json,
    extract::{Path, State},
    http::StatusCode,
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Api,
    body::{self, Object},
    problem::{Answer, Problem},
};
use crate::{
    device::audio,
    room::{self, Handle, Input, LOCAL_ROOM, Rooms},
    turn::{Events, Part},
};

const MAX_ANNOUNCEMENT_CHARS: usize = 500;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Announcement {
    text: String,
}

pub(super) async fn list(State(api): State<Api>) -> Json<Value> {
    Json(describe(&api.rooms, &api.events))
}

pub(super) fn describe(rooms: &Rooms, events: &Events) -> Value {
    let (rounded, remote) = (|value: f32| (f64::from(value) * 1e3).round() / 1e3, events.remote_rooms());
    let up = |room: &Handle| {
        let faults = match room.name == LOCAL_ROOM {
            true => [Part::Microphone, Part::Speaker].into_iter().filter_map(|part| events.fault(part)).collect(),
            false => events.faults_in(&room.name),
        };
        let levels = room.meter.levels();
        let (level, wake_score) = levels.unwrap_or_default();
        json!({"name": room.name, "area": room.area, "state": room.state(), "metered": levels.is_some(),
            "level": rounded(level), "wake_score": rounded(wake_score),
            "faults": Value::from_iter(faults.into_iter().filter(|it| !audio::is_switched_off(it)).map(|it| it.what))})
    };
    let offline = remote.iter().filter_map(|room| {
        Some(json!({"name": room.name, "area": room.area, "reason": room.offline.as_ref()?,
            "kind": if room.is_satellite { "satellite" } else { "node" }}))
    });
    json!({"rooms": Value::from_iter(rooms.all().iter().map(up)), "offline": Value::from_iter(offline)})
}

pub(super) async fn remove(State(api): State<Api>, Path(name): Path<String>) -> Answer<StatusCode> {
    match api.events.remove_room(&room::key(&name)) {
        true => Ok(StatusCode::NO_CONTENT),
        false => {
            Err(Problem::missing(format!("no node called {name} is offline"), "/api/v1/rooms lists those that are"))
        }
    }
}

pub(super) async fn listen(State(api): State<Api>, Path(name): Path<String>) -> Answer<StatusCode> {
    let room = find(&api.rooms, &name)?;
    match room.send(Input::Press) && room.send(Input::Release) {
        true => Ok(StatusCode::NO_CONTENT),
        false => Err(Problem::busy("the room is far behind")),
    }
}

pub(super) async fn say(
    State(api): State<Api>,
    Path(name): Path<String>,
    Object(Announcement { text }): Object<Announcement>,
) -> Answer<StatusCode> {
    body::words("text", &text, MAX_ANNOUNCEMENT_CHARS)?;
    match find(&api.rooms, &name)?.say(text) {
        true => Ok(StatusCode::NO_CONTENT),
        false => Err(Problem::busy("too many announcements are waiting")),
    }
}

/// By its own name, or else by its area's.
fn find(rooms: &Rooms, name: &str) -> Answer<Handle> {
    let in_area = |room: &Handle| room.area.as_ref().is_some_and(|area| area.to_lowercase() == name.to_lowercase());
    rooms.named(name).or_else(|| rooms.all().into_iter().find(in_area)).ok_or_else(|| {
        let names: Vec<_> = rooms.all().into_iter().map(|room| room.name).collect();
        let help = match names.is_empty() {
            true => "no room is up yet; see /health".into(),
            false => format!("use one of: {}", names.join(", ")),
        };
        Problem::missing(format!("there is no room called {name}"), help)
    })
}
