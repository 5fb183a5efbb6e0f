//! A node's applications over its link: the list goes to the bridge, and requests come back by id.
//! The bridge can pick from that list, and nothing else.

use std::{collections::BTreeMap, io};

use serde::Deserialize;
use serde_json::json;
use tokio::{sync::oneshot, task::JoinSet};

use super::link::fault;
use crate::{
    assistant::Assistant,
    device::apps::{Desktop, MOST_APPLICATIONS},
    execute::Offer,
    home::{Application, Desk},
    plan::{AppSeen, AppVerb},
    room::Handle,
    wyoming::protocol::Frame,
};

const MOST_AT_ONCE: usize = 8;
const MOST_NAME_BYTES: usize = 256;

/// The bridge's end.
#[derive(Default)]
pub(super) struct Sender {
    offer: Option<Offer>,
    sent: u64,
    waiting: BTreeMap<u64, oneshot::Sender<AppSeen>>,
}

impl Sender {
    pub(super) async fn next(&mut self) -> Option<Frame> {
        let (step, seen) = self.offer.as_mut()?.next().await?;
        self.sent += 1;
        self.waiting.retain(|_, seen| !seen.is_closed());
        self.waiting.insert(self.sent, seen);
        Some(Frame::new("application", json!({"number": self.sent, "verb": step.verb, "id": step.id})))
    }

    pub(super) fn take(&mut self, frame: &Frame, room: &Handle, assistant: &Assistant) -> io::Result<()> {
        match frame.kind.as_str() {
            "applications" => {
                let applications = Vec::<Application>::deserialize(&frame.data["applications"]).ok().filter(|all| {
                    let mut names = all.iter().flat_map(|app| app.aliases.iter().chain(&app.kind).chain([&app.name]));
                    all.len() <= MOST_APPLICATIONS && names.all(|name| name.len() <= MOST_NAME_BYTES)
                });
                let applications =
                    applications.ok_or_else(|| fault("its list of applications is malformed or too long"))?;
                let desk = Desk { room: room.name.clone(), area: room.area.clone(), applications };
                self.offer = Some(assistant.executor().offer(desk));
            }
            "application-seen" => {
                let waiting = frame.data["number"].as_u64().and_then(|number| self.waiting.remove(&number));
                let seen = AppSeen::deserialize(&frame.data["seen"]).unwrap_or(AppSeen::Unknown);
                waiting.into_iter().for_each(|waiting| _ = waiting.send(seen));
            }
            _ => {}
        }
        Ok(())
    }
}

/// The node's end.
pub(super) struct Runner {
    desktop: Option<Desktop>,
    running: JoinSet<Frame>,
}

impl Runner {
    pub(super) fn new(desktop: Option<Desktop>) -> Self {
        Self { desktop, running: JoinSet::new() }
    }

    pub(super) fn list(&self) -> Option<Frame> {
        Some(Frame::new("applications", json!({"applications": self.desktop.as_ref()?.applications()})))
    }

    pub(super) fn take(&mut self, frame: &Frame) {
        let desktop = self.desktop.clone().filter(|_| self.running.len() < MOST_AT_ONCE);
        let (Some(desktop), Ok(verb)) = (desktop, AppVerb::deserialize(&frame.data["verb"])) else { return };
        let (number, id) = (frame.data["number"].as_u64(), frame.data["id"].as_str().unwrap_or_default().to_owned());
        self.running.spawn(async move {
            Frame::new("application-seen", json!({"number": number, "seen": desktop.obey(verb, &id).await}))
        });
    }

    pub(super) async fn next(&mut self) -> Option<Frame> {
        self.running.join_next().await?.ok()
    }
}
