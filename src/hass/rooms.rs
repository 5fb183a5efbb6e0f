//! Each room's two entities in Home Assistant: what it is doing, and its volume. Making them takes an admin's token,
//! and without one nothing is tried.

use std::time::Duration;

use serde_json::json;
use tokio::time::timeout;

use super::{Client, controls, rest::REQUEST_WAIT};
use crate::{home::EntityId, plan::Call, turn::RoomState};

/// A reply may be waiting.
const VOLUME_WAIT: Duration = Duration::from_millis(500);

impl Client {
    /// With no state, the room is gone. `false` if it is worth trying again.
    pub(crate) async fn show_room(&self, room: &str, state: Option<RoomState>) -> bool {
        let state = state.map_or(json!("unavailable"), |state| json!(state));
        let body = json!({"state": state, "attributes": {"friendly_name": format!("Voice {room}"), "icon": "mdi:account-voice"}});
        let (rest, path) = (&self.0.rest, format!("/api/states/sensor.voice_{}", slug(room)));
        rest.as_admin(rest.post(&path, &body, REQUEST_WAIT)).await.is_some() || !rest.may_be_admin()
    }

    pub(crate) async fn offer_room_volume(&self, room: &str, percent: u8) {
        let id = helper(room);
        let is_wanted = self.0.rest.may_be_admin() && self.home().entity(&id).is_none();
        let Some(socket) = self.socket().filter(|_| is_wanted) else { return };
        // The id follows from the name.
        let name = format!("Voice volume {}", slug(room).replace('_', " "));
        let fields = json!({"name": name, "min": 0, "max": 100, "step": 5, "unit_of_measurement": "%", "icon": "mdi:volume-high"});
        if let Err(fault) = controls::create(&socket, &id, &fields, percent.into()).await {
            tracing::warn!("Home Assistant would not create {id}: {fault:?}");
        }
    }

    /// The helper is not exposed, so its changes are not pushed.
    pub(crate) async fn room_volume(&self, room: &str) -> Option<u8> {
        let id = Some(helper(room)).filter(|id| self.synced() && self.home().entity(id).is_some())?;
        let state = timeout(VOLUME_WAIT, self.0.rest.get(&format!("/api/states/{id}"))).await.ok()?.ok()?;
        Some(state["state"].as_str()?.parse::<f64>().ok()?.clamp(0.0, 100.0) as u8)
    }

    /// `false` if there is a helper, and it would undo the change.
    pub(crate) async fn set_room_volume(&self, room: &str, percent: u8) -> bool {
        let call = Call::on(&helper(room), "set_value").with("value", percent);
        let has_helper = self.home().entity(&helper(room)).is_some();
        !has_helper || self.call(&call, false, REQUEST_WAIT).await.is_ok()
    }
}

fn helper(room: &str) -> EntityId {
    format!("input_number.voice_volume_{}", slug(room)).into()
}

fn slug(room: &str) -> String {
    let plain = deunicode::deunicode(room).to_lowercase();
    plain
        .split(|letter: char| !letter.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("_")
}
