//! The levels that a room's listener shares with the arbiter and the console. It keeps no sound, and takes no lock.

use std::{
    sync::{
        LazyLock,
        atomic::{AtomicU32, AtomicU64, Ordering},
    },
    time::Instant,
};

/// With no news for this long, the levels are not known.
const STALE_AFTER_MS: u64 = 1500;

static STARTED: LazyLock<Instant> = LazyLock::new(Instant::now);

/// What a room's listener last heard, each from 0 to 1.
#[derive(Default)]
pub(crate) struct Meter {
    level: AtomicU32,
    wake_score: AtomicU32,
    wake_decibels: AtomicU32,
    /// In milliseconds since `STARTED`.
    fresh_until: AtomicU64,
}

impl Meter {
    /// The microphone's level and the wake word's score. `None` while no sound comes.
    pub(crate) fn levels(&self) -> Option<(f32, f32)> {
        let read = |value: &AtomicU32| f32::from_bits(value.load(Ordering::Relaxed));
        (now_ms() < self.fresh_until.load(Ordering::Relaxed)).then(|| (read(&self.level), read(&self.wake_score)))
    }

    pub(crate) fn set_levels(&self, level: f32, wake_score: f32) {
        self.level.store(level.clamp(0.0, 1.0).to_bits(), Ordering::Relaxed);
        self.wake_score.store(wake_score.clamp(0.0, 1.0).to_bits(), Ordering::Relaxed);
        self.fresh_until.store(now_ms() + STALE_AFTER_MS, Ordering::Relaxed);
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
        let (level, score) = self.levels().unwrap_or_default();
        let level = sound.iter().fold(level * fade, |peak, sample| sample.abs().max(peak));
        self.set_levels(level, wake_score.max(score * fade));
    }
}

fn now_ms() -> u64 {
    STARTED.elapsed().as_millis() as u64
}
