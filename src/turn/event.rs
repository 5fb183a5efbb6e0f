//! The one stream on which every stage reports. A slow subscriber loses events; it never holds up a turn.

use std::{collections::BTreeMap, sync::Arc, time::Instant};

use tokio::sync::{broadcast, watch};

use super::{Part, Record, RoomState, roster::Roster};
use crate::{
    error::Error,
    home::{AreaId, EntityId},
};

const BACKLOG: usize = 256;

#[derive(Debug, Clone)]
pub(crate) enum Event {
    /// By the wake word, the button or a request.
    Woke {
        room: String,
        score: f32,
    },
    Room {
        room: String,
        state: RoomState,
    },
    /// A room is about to give a reply that is no question.
    Answered {
        room: String,
        succeeded: bool,
    },
    /// A part has failed, or with no fault, works again.
    Health {
        part: Part,
        fault: Option<Error>,
    },
    TurnEnded(Arc<Record>),
    /// A timer should ring with these words, in the room or else the area where it was set.
    TimerFinished {
        text: String,
        room: Option<String>,
        area: Option<AreaId>,
    },
    /// Words to speak that answer no turn, in one room or all.
    Announce {
        text: String,
        room: Option<String>,
    },
    /// A device that was seen to obey has since gone back to how it was.
    WentBack {
        entity: EntityId,
        service: String,
    },
}

/// Each part that has reported, with its fault if it has one.
pub(crate) type Health = BTreeMap<Part, Option<Error>>;

#[derive(Clone)]
pub(crate) struct Events {
    stream: broadcast::Sender<(Instant, Event)>,
    health: watch::Sender<Health>,
    pub(crate) roster: Roster,
}

impl Default for Events {
    fn default() -> Self {
        Self { stream: broadcast::channel(BACKLOG).0, health: watch::Sender::default(), roster: Roster::default() }
    }
}

impl Events {
    pub(crate) fn emit(&self, event: Event) {
        // Having no subscriber is fine.
        let _ = self.stream.send((Instant::now(), event));
    }

    pub(crate) fn subscribe(&self) -> broadcast::Receiver<(Instant, Event)> {
        self.stream.subscribe()
    }

    /// Says how a part is, as often as the caller likes. Only a change is logged and emitted.
    pub(crate) fn report(&self, part: Part, fault: Option<Error>) {
        let mut before = None;
        self.health.send_modify(|health| before = health.insert(part, fault.clone()));
        if before.flatten() != fault {
            fault.iter().for_each(|error| tracing::warn!("{error}"));
            self.emit(Event::Health { part, fault });
        }
    }

    pub(crate) fn health(&self) -> Health {
        self.health.borrow().clone()
    }
}
