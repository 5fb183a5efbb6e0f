//! Home Assistant's own voice devices: speaking on a satellite, a message to a phone, and their timers' intents.

use std::time::Duration;

use futures_util::future::join_all;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::{Client, Fault, Voice, rest::REQUEST_WAIT};
use crate::{
    home::{Entity, EntityId, Privacy},
    plan::Call,
};

const ANNOUNCE_FEATURE: u64 = 1;
/// An announcement would cut off the reply that a satellite is giving.
const IDLE_WAIT: Duration = Duration::from_secs(40);
const LOOK_EVERY: Duration = Duration::from_millis(500);
/// The call stays open for as long as the satellite speaks.
const SPEECH_WAIT: Duration = Duration::from_secs(60);

impl Client {
    /// The satellites among these that can announce now. A telephone would ring, so it is left out, and so are the
    /// bridge's own rooms, which would say everything twice.
    pub(crate) async fn satellites(&self, wanted: impl Fn(&Entity) -> bool) -> Vec<EntityId> {
        let announces = |entity: &&Entity| {
            entity.state.number("supported_features").is_some_and(|bits| bits as u64 & ANNOUNCE_FEATURE != 0)
        };
        let mut ids: Vec<_> = {
            let home = self.home();
            let all = home.in_domain("assist_satellite").iter();
            all.filter(announces).filter(|entity| wanted(entity)).map(|entity| entity.id.clone()).collect()
        };
        let is_own_room = |id: &EntityId| {
            let device = self.home().entity(id).and_then(|entity| entity.device.clone());
            device.is_some_and(|device| self.room_of(&device).is_some())
        };
        ids.retain(|id| !is_own_room(id));
        let entries = match self.socket().filter(|_| !ids.is_empty()) {
            Some(socket) => {
                let ask = json!({"type": "config/entity_registry/get_entries", "entity_ids": ids});
                socket.request(ask).await.unwrap_or_default()
            }
            None => Value::Null,
        };
        self.available(ids.into_iter().filter(|id| entries[id.as_str()]["platform"] != "voip").collect()).await
    }

    /// The way to make this one device sound: as a satellite, or else by a notification.
    pub(crate) async fn voice_of(&self, device: &str) -> Option<EntityId> {
        let is_its = |entity: &Entity| entity.device.as_deref() == Some(device);
        if let Some(satellite) = self.satellites(is_its).await.pop() {
            return Some(satellite);
        }
        let ids = self.home().in_domain("notify").iter().filter(|e| is_its(e)).map(|e| e.id.clone()).collect();
        self.available(ids).await.pop()
    }

    /// Returns when it has been said, with whether it was.
    pub(crate) async fn speak_on(&self, voice: &EntityId, text: &str, speech: &Voice) -> bool {
        let is_satellite = voice.domain() == "assist_satellite";
        let began = Instant::now();
        while is_satellite
            && began.elapsed() < IDLE_WAIT
            && self.state_of(voice).await.is_some_and(|state| state != "idle")
        {
            sleep(LOOK_EVERY).await;
        }
        let call = Call::on(voice, if is_satellite { "announce" } else { "send_message" });
        let source = if is_satellite { speech.source(text).await } else { None };
        // Beside a source the words are only for a screen, and Home Assistant's recorder would keep them.
        let is_withheld = source.is_some() && self.controls().privacy == Privacy::Enhanced;
        let call = if is_withheld { call } else { call.with("message", text) };
        let call = source.into_iter().fold(call, |call, source| call.with("media_id", source));
        // Home Assistant passes over an unavailable entity without an error.
        let said = self.state_of(voice).await.is_some() && self.call(&call, false, SPEECH_WAIT).await.is_ok();
        if !said {
            tracing::warn!("{voice} did not take a message; Home Assistant's log may say why");
        }
        said
    }

    /// Has one of Assist's timer intents handled for a device, and gives its slots.
    pub(crate) async fn timer_intent(&self, name: &str, slots: Value, device: Option<&str>) -> Result<Value, Fault> {
        let mut body = json!({"name": name, "data": slots});
        device.into_iter().for_each(|device| body["device_id"] = device.into());
        let mut answer = self.0.rest.post("/api/intent/handle", &body, REQUEST_WAIT / 2).await?;
        match answer["response_type"].as_str() {
            Some("error") | None => Err(Fault::Rejected(format!("{name} was not handled"))),
            Some(_) => Ok(answer["speech_slots"].take()),
        }
    }

    async fn available(&self, ids: Vec<EntityId>) -> Vec<EntityId> {
        let states = join_all(ids.iter().map(|id| self.state_of(id))).await;
        ids.into_iter().zip(states).filter_map(|(id, state)| state.and(Some(id))).collect()
    }

    /// `None` if it is away. These entities are not exposed, so their changes are not pushed.
    async fn state_of(&self, id: &EntityId) -> Option<String> {
        let state = self.0.rest.get(&format!("/api/states/{id}")).await.ok()?;
        state["state"].as_str().filter(|&state| state != "unavailable").map(str::to_owned)
    }
}
