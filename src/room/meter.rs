//! The levels that a room's listener shares with the arbiter and the console. It keeps no sound, and takes no lock.

use std::sync::atomic::{AtomicU32, Ordering};

/// What a room's listener last heard, each from 0 to 1.
#[derive(Default)]
pub(crate) struct Meter {
    level: AtomicU32,
    wake_score: AtomicU32,
    wake_decibels: AtomicU32,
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
