//! The one stream on which every stage reports. A slow subscriber loses events; it never holds up a turn.

use std::time::Instant;

use tokio::sync::broadcast;

const BACKLOG: usize = 256;

#[derive(Debug, Clone)]
pub(crate) enum Event {
    Woke { score: f32 },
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
