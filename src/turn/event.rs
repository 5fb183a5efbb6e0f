//! The one stream on which every stage reports. A slow subscriber loses events; it never holds up a turn.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Instant,
};

use tokio::sync::{broadcast, watch};

use super::{Part, Record, RoomState, remote::RemoteRooms, roster::Roster};
use crate::{
    error::Error,
    home::{AreaId, EntityId},
    plan::{AlarmKind, Miss, Setback},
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
    /// History has been erased.
    Erased,
    /// A timer has begun to ring with these words. `room` is where it was set.
    TimerFinished {
        text: String,
        room: Option<String>,
    },
    /// An alarm clock or a reminder has begun to sound with these words. `room` is where it was set.
    AlarmDue {
        kind: AlarmKind,
        text: String,
        room: Option<String>,
    },
    /// Something has begun to ring in this room.
    Rings {
        room: String,
    },
    /// Words to speak that answer no turn, in one room or all.
    Announce {
        text: String,
        room: Option<String>,
    },
    /// News that someone must hear: in this room, or else as near to this area as may be.
    Tell {
        text: String,
        room: Option<String>,
        area: Option<AreaId>,
    },
    /// A delayed command was not carried out. Its record says why.
    Missed {
        record: Arc<Record>,
        reason: Miss,
    },
    /// What a turn reported has turned out untrue.
    Corrected {
        turn: String,
        room: Option<String>,
        reason: Setback,
        entities: Vec<EntityId>,
        text: String,
    },
}

/// Each part that has reported, with its fault if it has one.
pub(crate) type Health = BTreeMap<Part, Option<Error>>;

#[derive(Clone)]
pub(crate) struct Events {
    stream: broadcast::Sender<(Instant, Event)>,
    health: watch::Sender<Health>,
    /// The parts that have worked at some time.
    proven: watch::Sender<BTreeSet<Part>>,
    pub(crate) roster: Roster,
    pub(super) remote: RemoteRooms,
}

impl Default for Events {
    fn default() -> Self {
        let (health, proven, roster, remote) = Default::default();
        Self { stream: broadcast::channel(BACKLOG).0, health, proven, roster, remote }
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
        self.proven.send_if_modified(|proven| fault.is_none() && proven.insert(part));
        let mut before = None;
        self.health.send_modify(|health| before = health.insert(part, fault.clone()));
        if before.flatten() != fault {
            fault.iter().for_each(|error| tracing::warn!("{error}"));
            self.emit(Event::Health { part, fault });
        }
    }

    /// Whether a part has failed, other than an optional one that never worked.
    pub(crate) fn is_degraded(&self) -> bool {
        let counts = |part: Part| !part.is_optional() || self.proven.borrow().contains(&part);
        self.health().into_iter().any(|(part, fault)| fault.is_some() && counts(part))
    }

    pub(crate) fn fault(&self, part: Part) -> Option<Error> {
        self.health.borrow().get(&part).cloned().flatten()
    }

    pub(crate) fn health(&self) -> Health {
        self.health.borrow().clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_microphone_that_is_lost_degrades_the_bridge_and_one_that_was_never_there_does_not() {
        let after = |reports: &[(Part, bool)]| {
            let events = Events::default();
            reports.iter().for_each(|&(part, works)| events.report(part, (!works).then(|| Error::new("gone", ""))));
            events.is_degraded()
        };
        assert!(after(&[(Part::Microphone, true), (Part::Microphone, false)]) && after(&[(Part::Storage, false)]));
        assert!(!after(&[(Part::Microphone, false)]) && !after(&[(Part::Storage, false), (Part::Storage, true)]));
    }
}
