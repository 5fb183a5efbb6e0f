//! The rooms that are up, as the API, the buttons and the lights see them. Nothing here waits for a room.

use std::sync::{
    Arc,
    atomic::{AtomicU32, Ordering},
};

use tokio::sync::{mpsc, watch};

use super::{Arbiter, Input, Settings, notices::Notice, settings::key};
use crate::turn::RoomState;

#[derive(Clone, Default)]
pub(crate) struct Rooms {
    handles: watch::Sender<Vec<Handle>>,
    pub(crate) arbiter: Arbiter,
}

#[derive(Clone)]
pub(crate) struct Handle {
    pub(crate) name: String,
    pub(crate) area: Option<String>,
    pub(crate) meter: Arc<Meter>,
    pub(super) settings: Arc<Settings>,
    pub(super) state: watch::Receiver<RoomState>,
    pub(super) input: mpsc::WeakSender<Input>,
    pub(super) notices: mpsc::Sender<Notice>,
}

/// What a room's listener last heard, each from 0 to 1.
#[derive(Default)]
pub(crate) struct Meter {
    level: AtomicU32,
    wake_score: AtomicU32,
    wake_decibels: AtomicU32,
}

impl Rooms {
    pub(crate) fn all(&self) -> Vec<Handle> {
        self.handles.borrow().iter().filter(|room| room.is_up()).cloned().collect()
    }

    /// In any letter case.
    pub(crate) fn named(&self, name: &str) -> Option<Handle> {
        self.all().into_iter().find(|room| key(&room.name) == key(name))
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

    /// Whether the room took it. It does not once it is gone or far behind.
    pub(crate) fn send(&self, input: Input) -> bool {
        self.input.upgrade().is_some_and(|room| room.try_send(input).is_ok())
    }

    fn is_up(&self) -> bool {
        self.state.has_changed().is_ok()
    }
}

impl Meter {
    pub(crate) fn level(&self) -> f32 {
        f32::from_bits(self.level.load(Ordering::Relaxed))
    }

    pub(crate) fn wake_score(&self) -> f32 {
        f32::from_bits(self.wake_score.load(Ordering::Relaxed))
    }

    /// How loud the last wake word was, relative to full scale.
    pub(crate) fn wake_decibels(&self) -> f32 {
        f32::from_bits(self.wake_decibels.load(Ordering::Relaxed))
    }

    pub(crate) fn woke_at(&self, decibels: f32) {
        self.wake_decibels.store(decibels.to_bits(), Ordering::Relaxed);
    }

    /// Peaks fade in about a second, so that a look a few times a second misses none.
    pub(crate) fn note(&self, sound: &[f32], wake_score: f32) {
        let fade = (-3.0 * crate::listen::duration(sound.len()).as_secs_f32()).exp();
        let level = sound.iter().fold(self.level() * fade, |peak, sample| sample.abs().max(peak));
        self.level.store(level.to_bits(), Ordering::Relaxed);
        self.wake_score.store(wake_score.max(self.wake_score() * fade).to_bits(), Ordering::Relaxed);
    }
}
