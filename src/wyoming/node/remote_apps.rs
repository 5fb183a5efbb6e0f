//! A node's applications over its link: the list goes to the bridge, and requests come back by id.
//! The bridge can pick from that list, and nothing else.

use std::{collections::BTreeMap, io};

use tokio::{sync::oneshot, task::JoinSet};

use crate::{
    assistant::Assistant,
    device::apps::{Desktop, MOST_APPLICATIONS},
    execute::Offer,
    home::Desk,
    plan::{AppSeen, AppVerb},
    room::Handle,
    wyoming::{link::fault, protocol::Event},
};

const MOST_AT_ONCE: usize = 8;
const MOST_NAME_BYTES: usize = 256;

/// The bridge's end.
#[derive(Default)]
pub(super) struct Requester {
    offer: Option<Offer>,
    sent: u64,
    waiting: BTreeMap<u64, oneshot::Sender<AppSeen>>,
}

impl Requester {
    pub(super) async fn next(&mut self) -> Option<Event> {
        let (step, seen) = self.offer.as_mut()?.next().await?;
        self.sent += 1;
        self.waiting.retain(|_, seen| !seen.is_closed());
        self.waiting.insert(self.sent, seen);
        Some(Event::Application { number: self.sent, verb: Some(step.verb), id: step.id })
    }

    pub(super) fn take(&mut self, event: &Event, room: &Handle, assistant: &Assistant) -> io::Result<()> {
        match event {
            Event::Applications { applications } => {
                let mut names =
                    applications.iter().flat_map(|app| app.aliases.iter().chain(&app.kind).chain([&app.name]));
                if applications.len() > MOST_APPLICATIONS || names.any(|name| name.len() > MOST_NAME_BYTES) {
                    return Err(fault("its list of applications is too long"));
                }
                let desk =
                    Desk { room: room.name.clone(), area: room.area.clone(), applications: applications.clone() };
                self.offer = Some(assistant.executor().offer(desk));
            }
            Event::ApplicationSeen { number, seen } => {
                if let Some(waiting) = self.waiting.remove(number) {
                    let _ = waiting.send(seen.unwrap_or(AppSeen::Unknown));
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// The node's end.
pub(super) struct Runner {
    desktop: Option<Desktop>,
    running: JoinSet<Event>,
}

impl Runner {
    pub(super) fn new(desktop: Option<Desktop>) -> Self {
        Self { desktop, running: JoinSet::new() }
    }

    pub(super) fn list(&self) -> Option<Event> {
        Some(Event::Applications { applications: self.desktop.as_ref()?.applications() })
    }

    pub(super) fn start(&mut self, number: u64, verb: AppVerb, id: String) {
        let Some(desktop) = self.desktop.clone().filter(|_| self.running.len() < MOST_AT_ONCE) else { return };
        self.running.spawn(async move { Event::ApplicationSeen { number, seen: Some(desktop.obey(verb, &id).await) } });
    }

    pub(super) async fn next(&mut self) -> Option<Event> {
        self.running.join_next().await?.ok()
    }
}
