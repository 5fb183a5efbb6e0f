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
use crate::room::{Handle, Input, Rooms};

const MAX_ANNOUNCEMENT_CHARS: usize = 500;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Announcement {
    text: String,
}

pub(super) async fn list(State(api): State<Api>) -> Json<Value> {
    Json(describe(&api.rooms))
}

pub(super) fn describe(rooms: &Rooms) -> Value {
    let rounded = |value: f32| (f64::from(value) * 1e3).round() / 1e3;
    let room = |room: &Handle| {
        json!({"name": room.name, "area": room.area, "state": room.state(),
            "level": rounded(room.meter.level()), "wake_score": rounded(room.meter.wake_score())})
    };
    json!({"rooms": Value::from_iter(rooms.all().iter().map(room))})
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
