//! Home Assistant: keeps `Home` current, calls services and fetches speech, over WebSocket or REST.
//! It reconnects by itself, and never sends a call twice.

mod accent;
mod automations;
mod changes;
mod contents;
mod controls;
mod copy;
mod demo;
mod engines;
mod link;
mod recordings;
mod rest;
mod rooms;
mod satellites;
mod scripts;
mod sentences;
mod settings;
mod simulated;
mod socket;
mod states;
mod steps;
mod stock;
mod supervisor;
mod sync;
mod time_zone;
mod triggers;
mod version;
mod voice;
mod voices;

use std::{collections::BTreeMap, path::PathBuf, sync::Arc, time::Duration};

use serde_json::{Map, Value, json};
use tokio::{
    sync::{Notify, watch},
    time::timeout,
};

use crate::{
    error::{Error, Result},
    home::{Controls, Desk, EntityId, EntityPattern, Home, Lesson, Lowered},
    plan::Call,
    turn::{Events, Part},
};
use rest::Rest;
pub(crate) use rooms::ROOM_MANUFACTURER;
pub(crate) use sentences::Recognised;
pub(crate) use settings::Settings;
use settings::Transport;
use socket::Socket;
pub(crate) use supervisor::Supervisor;
pub(crate) use voice::{SpeechSettings, Spoken, Stocked, Voice};

const CONNECT_WAIT: Duration = Duration::from_secs(12);
const RECONNECT_WAIT: Duration = Duration::from_secs(3);
/// How long a turn waits for a registry change to be read, before it goes on with the home as it was.
const STALE_WAIT: Duration = Duration::from_millis(1500);
const INSPECT_WAIT: Duration = Duration::from_secs(3);
const POLL_EVERY: Duration = Duration::from_millis(120);

/// Why a request brought no result.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Fault {
    /// It never left, so nothing happened.
    NotSent(String),
    Unauthorized,
    Rejected(String),
    /// It left, and may have been carried out.
    NoAnswer,
}

#[derive(Clone)]
enum Status {
    Connecting,
    /// With no socket, the link is REST.
    Up {
        socket: Option<Socket>,
        stale: bool,
    },
    Down(Error),
}

struct Shared {
    rest: Rest,
    transport: Transport,
    listed: Vec<EntityPattern>,
    copy: Option<PathBuf>,
    home: watch::Sender<Home>,
    automations: contents::Automations,
    controls: watch::Sender<Controls>,
    /// The names that the owner has taught.
    taught: watch::Sender<Vec<Lesson>>,
    desks: watch::Sender<Vec<Desk>>,
    lowered: watch::Sender<BTreeMap<EntityId, Lowered>>,
    /// The names of the rooms that this bridge serves as devices, by their MAC addresses.
    own_rooms: parking_lot::Mutex<BTreeMap<String, String>>,
    version: watch::Sender<Option<version::Version>>,
    status: watch::Sender<Status>,
    /// Asks the link to try again now.
    wanted: Notify,
}

#[derive(Clone)]
pub(crate) struct Client(Arc<Shared>);

impl Client {
    /// Fails only on bad settings. `data_dir` keeps the last synced copy of the registries.
    pub(crate) fn start(settings: &Settings, data_dir: Option<PathBuf>) -> Result<Self> {
        let client = Self::unlinked(settings, data_dir)?;
        let linked = client.0.clone();
        crate::tasks::keep("the link to Home Assistant", move || link::keep(linked.clone()));
        Ok(client)
    }

    fn unlinked(settings: &Settings, data_dir: Option<PathBuf>) -> Result<Self> {
        let copy = data_dir.map(|dir| dir.join("home.json"));
        let mut home = Home::default();
        (home.locale.time_zone, home.locale.country) = time_zone::load(copy.as_deref());
        let shared = Arc::new(Shared {
            rest: Rest::new(settings)?,
            transport: settings.transport,
            listed: settings.expose.clone(),
            controls: watch::Sender::new(controls::load(copy.as_deref())),
            copy,
            automations: contents::Automations::default(),
            taught: watch::Sender::default(),
            desks: watch::Sender::default(),
            lowered: watch::Sender::default(),
            own_rooms: Default::default(),
            home: watch::Sender::new(home),
            status: watch::Sender::new(Status::Connecting),
            version: watch::Sender::default(),
            wanted: Notify::new(),
        });
        Ok(Self(shared))
    }

    /// The home as last seen. Hold it briefly: updates wait meanwhile.
    pub(crate) fn home(&self) -> watch::Ref<'_, Home> {
        self.0.home.borrow()
    }

    /// Makes these the home's taught names, now and after each sync.
    pub(crate) fn teach(&self, names: Vec<Lesson>) {
        let in_force = self.home().layout.taught == names;
        self.0.taught.send_replace(names);
        if !in_force {
            sync::reindex(&self.0);
        }
    }

    /// These two hold after each sync too.
    pub(crate) fn set_desks(&self, desks: Vec<Desk>) {
        self.0.desks.send_replace(desks.clone());
        self.0.home.send_modify(|home| home.desks = desks);
    }

    pub(crate) fn set_lowered(&self, lowered: BTreeMap<EntityId, Lowered>) {
        self.0.lowered.send_replace(lowered.clone());
        self.0.home.send_modify(|home| home.lowered = lowered);
    }

    /// It differs after each new connection, and so after each restart of Home Assistant.
    pub(crate) fn connection(&self) -> Option<tokio::task::Id> {
        self.socket().map(|socket| socket.id())
    }

    pub(crate) fn synced(&self) -> bool {
        matches!(*self.0.status.borrow(), Status::Up { .. })
    }

    /// Whether Home Assistant has also finished starting, and no change to its registries is still to be read.
    pub(crate) fn is_settled(&self) -> bool {
        matches!(*self.0.status.borrow(), Status::Up { stale: false, .. })
    }

    /// Reports each outage and its end, for as long as the process lives.
    pub(crate) async fn report_outages(self, events: Events) {
        let mut status = self.0.status.subscribe();
        loop {
            match &*status.borrow_and_update() {
                Status::Down(error) => events.report(Part::HomeAssistant, Some(error.clone())),
                Status::Up { .. } => events.report(Part::HomeAssistant, None),
                Status::Connecting => {}
            }
            if status.changed().await.is_err() {
                return;
            }
        }
    }

    /// Returns once `home` is current, over a link that has just answered, or says why it cannot be.
    pub(crate) async fn ready(&self) -> Result<()> {
        let mut status = self.0.status.subscribe();
        if matches!(*status.borrow_and_update(), Status::Down(_)) {
            self.0.wanted.notify_one();
            let _ = timeout(CONNECT_WAIT, status.changed()).await;
        } else {
            let _ = timeout(CONNECT_WAIT, status.wait_for(|status| !matches!(status, Status::Connecting))).await;
        }
        let _ = timeout(STALE_WAIT, status.wait_for(|status| !matches!(status, Status::Up { stale: true, .. }))).await;
        if let Some(socket) = self.socket() {
            if socket.is_alive().await {
                return Ok(());
            }
            // Only this connection may have been dead. A new one has read the whole home afresh.
            let is_new = |status: &Status| match status {
                Status::Up { socket, .. } => socket.as_ref().is_none_or(Socket::is_open),
                Status::Connecting => false,
                Status::Down(_) => true,
            };
            let _ = timeout(RECONNECT_WAIT, status.wait_for(is_new)).await;
        }
        let now = status.borrow().clone();
        match now {
            Status::Up { socket: Some(socket), .. } => {
                socket.is_open().then_some(()).ok_or_else(|| self.0.rest.explain(Fault::NoAnswer))
            }
            Status::Up { socket: None, .. } => {
                sync::states_over_rest(&self.0).await.map_err(|fault| self.0.rest.explain(fault))?;
                sync::exposure_over_rest(&self.0).await;
                Ok(())
            }
            Status::Down(error) => Err(error),
            Status::Connecting => Err(self.0.rest.explain(Fault::NoAnswer)),
        }
    }

    /// Success means only that Home Assistant took the call. `respond` asks for the service's response data.
    pub(crate) async fn call(&self, call: &Call, respond: bool, wait: Duration) -> std::result::Result<Value, Fault> {
        let mut data = call.data.clone();
        if call.domain() == "script" && !data.is_empty() {
            data = Map::from_iter([("variables".into(), data.into())]);
        }
        data.insert("entity_id".into(), json!(call.entities));
        self.call_service(call.domain(), call.name(), data, respond, wait).await
    }

    async fn call_service(
        &self,
        domain: &str,
        service: &str,
        data: Map<String, Value>,
        respond: bool,
        wait: Duration,
    ) -> std::result::Result<Value, Fault> {
        let (mut result, key) = match self.socket().filter(Socket::is_open) {
            Some(socket) => {
                let message = json!({"type": "call_service", "domain": domain, "service": service,
                    "service_data": data, "return_response": respond});
                (socket.request_within(message, wait).await?, "response")
            }
            None if self.0.transport == Transport::Websocket => return Err(Fault::NotSent("not connected".into())),
            None => {
                let path = format!("/api/services/{domain}/{service}{}", if respond { "?return_response" } else { "" });
                (self.0.rest.post(&path, &data.into(), wait).await?, "service_response")
            }
        };
        Ok(result.get_mut(key).map(Value::take).unwrap_or_default())
    }

    /// Returns when these entities may have changed, and in any case soon.
    pub(crate) async fn watch(&self, entities: &[EntityId]) {
        if self.socket().is_some() {
            let _ = timeout(POLL_EVERY, self.0.home.subscribe().changed()).await;
        } else {
            tokio::time::sleep(POLL_EVERY).await;
            self.refresh(entities).await;
        }
    }

    /// Over REST nothing is pushed, so states are fetched. A failure leaves them as they were.
    pub(crate) async fn refresh(&self, entities: &[EntityId]) {
        if self.socket().is_none() {
            sync::some_states_over_rest(&self.0, entities).await;
        }
    }

    /// Reads afresh what these start or change, since an edit to a script fires no event that we may hear.
    pub(crate) async fn inspect(&self, entities: Vec<EntityId>) {
        if !entities.is_empty() {
            contents::read_all(&self.0, self.socket(), entities, INSPECT_WAIT).await;
        }
    }

    fn socket(&self) -> Option<Socket> {
        match &*self.0.status.borrow() {
            Status::Up { socket, .. } => socket.clone(),
            _ => None,
        }
    }
}
