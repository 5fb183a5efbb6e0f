//! The rooms that are up, as the API, the buttons and the lights see them. Nothing here waits for a room.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tokio::sync::{mpsc, watch};

use super::{Adjustments, Arbiter, Input, Meter, Settings, WakeChoice, notices::Notice, settings::key};
use crate::turn::{Context, RoomState};

#[derive(Clone, Default)]
pub(crate) struct Rooms {
    handles: watch::Sender<Vec<Handle>>,
    pub(crate) arbiter: Arbiter,
    pub(crate) adjustments: Adjustments,
    /// It has a receiver for each utterance that is being heard outside the rooms.
    elsewhere: watch::Sender<()>,
    /// The rooms whose answer is in an Assist pipeline.
    answering: Arc<Mutex<Vec<Weak<Handle>>>>,
}

#[derive(Clone)]
pub(crate) struct Handle {
    pub(crate) name: String,
    pub(crate) area: Option<String>,
    pub(crate) meter: Arc<Meter>,
    pub(crate) settings: Arc<Settings>,
    pub(crate) wake: WakeChoice,
    pub(super) state: watch::Receiver<RoomState>,
    pub(super) input: mpsc::WeakSender<Input>,
    pub(super) notices: mpsc::Sender<Notice>,
}

impl Rooms {
    pub(crate) fn all(&self) -> Vec<Handle> {
        self.handles.borrow().iter().filter(|room| room.is_up()).cloned().collect()
    }

    /// It changes whenever a room comes up.
    pub(crate) fn arrivals(&self) -> watch::Receiver<Vec<Handle>> {
        self.handles.subscribe()
    }

    /// In any letter case.
    pub(crate) fn named(&self, name: &str) -> Option<Handle> {
        self.all().into_iter().find(|room| key(&room.name) == key(name))
    }

    /// Someone is talking to an Assist pipeline, for as long as this is kept.
    pub(crate) fn listen_elsewhere(&self) -> impl Send + use<> {
        self.elsewhere.subscribe()
    }

    /// This room's answer is in an Assist pipeline, for as long as this is kept.
    pub(crate) fn answer_through_assist(&self, room: &Handle) -> impl Send + use<> {
        let (room, mut answering) = (Arc::new(room.clone()), self.answering.lock());
        answering.retain(|other| other.strong_count() > 0);
        answering.push(Arc::downgrade(&room));
        room
    }

    pub(crate) fn answering_through_assist(&self) -> Option<Handle> {
        self.answering.lock().iter().find_map(Weak::upgrade).map(Arc::unwrap_or_clone)
    }

    pub(super) fn is_listening_elsewhere(&self) -> bool {
        !self.elsewhere.is_closed()
    }

    /// The caller sets the deadline.
    pub(super) async fn wait_for(&self, name: &str) -> Handle {
        let mut changes = self.handles.subscribe();
        loop {
            match self.named(name) {
                Some(room) => return room,
                None => drop(changes.changed().await),
            }
        }
    }

    pub(super) fn add(&self, room: Handle) {
        self.handles.send_modify(|rooms| {
            rooms.retain(Handle::is_up);
            rooms.push(room);
        });
    }
}

impl Handle {
    pub(crate) fn state(&self) -> RoomState {
        *self.state.borrow()
    }

    /// It is closed once the room has gone.
    pub(crate) fn states(&self) -> watch::Receiver<RoomState> {
        self.state.clone()
    }

    pub(crate) async fn gone(&self) {
        self.notices.closed().await;
    }

    /// The context of a turn that is spoken here.
    pub(crate) fn context(&self, dry_run: bool) -> Context {
        self.settings.context_in(&self.name, dry_run)
    }

    /// Whether the room took it. It does not once it is gone or far behind.
    pub(crate) fn send(&self, input: Input) -> bool {
        self.input.upgrade().is_some_and(|room| room.try_send(input).is_ok())
    }

    fn is_up(&self) -> bool {
        self.state.has_changed().is_ok()
    }
}
