//! The one stream on which every stage reports. A slow subscriber loses events; it never holds up a turn.

use std::{sync::Arc, time::Instant};

use tokio::sync::broadcast;

use super::Record;
use crate::home::EntityId;

const BACKLOG: usize = 256;

#[derive(Debug, Clone)]
pub(crate) enum Event {
    Woke {
        score: f32,
    },
    TurnEnded(Arc<Record>),
    /// A timer should ring, with these words.
    TimerFinished {
        text: String,
    },
    /// Words to speak that answer no turn.
    Announce {
        text: String,
    },
    /// A device that was seen to obey has since gone back to how it was.
    WentBack {
        entity: EntityId,
        service: String,
    },
}

#[derive(Clone)]
pub(crate) struct Events(broadcast::Sender<(Instant, Event)>);

impl Default for Events {
    fn default() -> Self {
        Self(broadcast::channel(BACKLOG).0)
    }
}

impl Events {
    pub(crate) fn emit(&self, event: Event) {
        // Having no subscriber is fine.
        let _ = self.0.send((Instant::now(), event));
    }

    pub(crate) fn subscribe(&self) -> broadcast::Receiver<(Instant, Event)> {
        self.0.subscribe()
    }
}
