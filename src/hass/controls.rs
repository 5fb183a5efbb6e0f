//! Follows the four controls, keeps their last values in a file, and creates the helpers that are missing.
//! It never makes a second helper beside one that was renamed or disabled.

use std::{path::Path, time::Duration};

use serde_json::{Value, json};
use tokio::{sync::watch, time::timeout};

use super::{Client, Fault, Shared, Socket, Status, states};
use crate::{
    error::Error,
    files,
    home::{
        Controls, EntityId, Home, Privacy,
        controls::{ALL, CLEAR, ENABLED, LEARNING, PRIVACY},
    },
    turn::{Events, Part},
};

const FILE: &str = "controls.json";
const POLL_EVERY: Duration = Duration::from_secs(1);

/// The values as they were last seen. `copy` is any file of the data folder.
pub(super) fn load(copy: Option<&Path>) -> Controls {
    let Some(path) = copy.map(|copy| copy.with_file_name(FILE)).filter(|path| path.exists()) else {
        return Controls::default();
    };
    files::read(&path, 1 << 20).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_else(|| {
        tracing::warn!("{} is damaged, so privacy is enhanced until Home Assistant says otherwise", path.display());
        Controls { privacy: Privacy::Enhanced, ..Controls::default() }
    })
}

/// To be called whenever states have changed, so that a control counts before the next turn.
pub(super) fn note(shared: &Shared) {
    let home = shared.home.borrow();
    let changed = shared.controls.send_if_modified(|controls| {
        let now = controls.following(&home);
        std::mem::replace(controls, now) != now
    });
    drop(home);
    // It is small and rare, and `ask` may exit before another task could write it.
    if let Some(copy) = shared.copy.as_ref().filter(|_| changed) {
        let text = json!(*shared.controls.borrow()).to_string();
        if let Err(error) = files::replace(&copy.with_file_name(FILE), text.as_bytes()) {
            tracing::warn!("the controls' values will be forgotten at a restart: {error}");
        }
    }
}

impl Client {
    pub(crate) fn controls(&self) -> Controls {
        *self.0.controls.borrow()
    }

    pub(crate) fn follow_controls(&self) -> watch::Receiver<Controls> {
        self.0.controls.subscribe()
    }

    /// Never returns. With `create`, missing helpers are made at the first chance, and not again.
    pub(crate) async fn keep_controls(self, events: Events, mut create: bool) {
        let mut status = self.0.status.subscribe();
        loop {
            let now = status.borrow_and_update().clone();
            match now {
                Status::Up { socket: Some(socket), stale: false } if create && self.0.rest.may_be_admin() => {
                    create = matches!(self.create_missing(&socket).await, Err(Fault::NotSent(_) | Fault::NoAnswer));
                }
                Status::Up { socket: Some(_), stale: true } | Status::Connecting | Status::Down(_) => {}
                Status::Up { socket, .. } => {
                    // Each refusal counts towards a ban, so the link is left to find out about the token.
                    if socket.is_none() && self.poll_controls().await == Err(Fault::Unauthorized) {
                        self.0.wanted.notify_one();
                        let _ = status.changed().await;
                        continue;
                    }
                    let fault = fault(&self.home(), socket.is_some() && self.0.rest.may_be_admin());
                    events.report(Part::Controls, fault);
                }
            }
            let _ = timeout(POLL_EVERY, status.changed()).await;
        }
    }

    /// Over REST nothing is pushed. A helper that is new is found by the next turn.
    async fn poll_controls(&self) -> Result<(), Fault> {
        for id in ALL.map(EntityId::from) {
            if self.home().entity(&id).is_some() {
                let fetched = self.0.rest.get(&format!("/api/states/{id}")).await;
                let Ok(state) = fetched else {
                    if fetched == Err(Fault::Unauthorized) { return fetched.map(drop) } else { continue }
                };
                for (id, fresh) in states::whole(json!([state]))? {
                    self.0.home.send_modify(|home| _ = states::update(home, &id, |state| *state = fresh));
                }
                note(&self.0);
            }
        }
        Ok(())
    }

    async fn create_missing(&self, socket: &Socket) -> Result<(), Fault> {
        let last = self.controls();
        // Home Assistant falls back on the first option if it loses the state.
        let levels = [Privacy::Standard, Privacy::Enhanced, Privacy::Minimal];
        for (id, fields, initial) in [
            (ENABLED, json!({"name": "Voice System Enabled", "icon": "mdi:microphone"}), json!(last.enabled)),
            (LEARNING, json!({"name": "Voice Learning Mode", "icon": "mdi:school"}), json!(last.learning)),
            (
                PRIVACY,
                json!({"name": "Voice Privacy Level", "icon": "mdi:shield", "options": levels}),
                json!(last.privacy),
            ),
            (CLEAR, json!({"name": "Clear Voice History", "icon": "mdi:delete"}), Value::Null),
        ] {
            if self.home().entity(&id.into()).is_none() {
                match create(socket, &id.into(), &fields, initial).await {
                    Err(Fault::Rejected(why)) => tracing::warn!("Home Assistant would not create {id}: {why}"),
                    created => created?,
                }
            }
        }
        Ok(())
    }
}

async fn create(socket: &Socket, id: &EntityId, fields: &Value, initial: Value) -> Result<(), Fault> {
    let (domain, key) = (id.domain(), format!("{}_id", id.domain()));
    let send = |verb: &str, mut message: Value| {
        message["type"] = format!("{domain}/{verb}").into();
        socket.request(message)
    };
    let helpers = send("list", json!({})).await?;
    let entries = socket.request(json!({"type": "config/entity_registry/get_entries", "entity_ids": [id]})).await?;
    let renamed = helpers.as_array().into_iter().flatten().any(|helper| helper["id"] == id.object());
    if renamed || !entries[id.as_str()].is_null() {
        return Ok(());
    }
    let mut first = fields.clone();
    if !initial.is_null() {
        first["initial"] = initial;
    }
    let made = send("create", first).await?["id"].take();
    // Another bridge was quicker.
    if made != id.object() {
        return send("delete", json!({key: made})).await.map(drop);
    }
    tracing::info!("created {id} in Home Assistant");
    // With `initial` left in, each restart of Home Assistant would undo the family's choice.
    let mut lasting = fields.clone();
    lasting[key] = made;
    send("update", lasting).await?;
    // Home Assistant saves states every 15 minutes. After a crash before that, a new toggle would come back off.
    let save = json!({"type": "call_service", "domain": "homeassistant", "service": "save_persistent_states"});
    socket.request(save).await.map(drop)
}

fn fault(home: &Home, may_create: bool) -> Option<Error> {
    let state = |id: &str| home.entity(&id.into()).map(|entity| &entity.state).filter(|state| !state.is_unavailable());
    let missing: Vec<_> = ALL.into_iter().filter(|id| state(id).is_none()).collect();
    if missing.is_empty() {
        return state(PRIVACY).filter(|level| Privacy::named(&level.value).is_none()).map(|_| {
            let what = format!("{PRIVACY} is not a level, so the last one holds");
            Error::new(what, "give it the options minimal, standard and enhanced")
        });
    }
    let help = match may_create {
        true => "if it was renamed or disabled, put that back; if it was deleted, start `voice-bridge run` again",
        false => {
            "only an admin's token can create helpers, over WebSocket: run once with one, or add them under \
            Settings > Devices & services > Helpers, as docs/guide/privacy.md shows"
        }
    };
    Some(Error::new(format!("Home Assistant has no {}, so the last values hold", missing.join(", ")), help))
}
