//! Whether the microphone's thread still gets anywhere, for the watchdog.
//! A microphone that is simply not there must never count as deaf, as a restart would not bring it.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::{Mutex, MutexGuard};

use crate::error::Error;

/// The thread gets sound, or gives up on it, every three seconds at the most.
const HUNG: Duration = Duration::from_secs(10);
const MOST_SILENT_OPENINGS: u32 = 5;
/// A real microphone always has some noise. A mute switch has none, so this leads only to opening it afresh.
const FLAT_SAMPLES: usize = 300 * super::RATE as usize;

#[derive(Clone)]
pub(crate) struct CaptureHealth(Arc<Mutex<State>>);

struct State {
    moved: Instant,
    /// How often in a row it has opened and sent nothing. They count only once it has been seen to work.
    silent_openings: Option<u32>,
}

#[derive(Clone, Copy)]
pub(super) enum Progress {
    Sound,
    Silent,
    Absent,
}

impl CaptureHealth {
    pub(super) fn new(now: Instant) -> Self {
        Self(Arc::new(Mutex::new(State { moved: now, silent_openings: None })))
    }

    pub(super) fn note(&self, progress: Progress, now: Instant) {
        let mut state = self.state();
        state.moved = now;
        state.silent_openings = match progress {
            Progress::Sound => Some(0),
            Progress::Silent => state.silent_openings.map(|count| count.saturating_add(1)),
            Progress::Absent => state.silent_openings.map(|_| 0),
        };
    }

    /// What is wrong, if a restart may cure it. A listener that hangs stops the thread too, once its queue is full.
    pub(crate) fn fault(&self, now: Instant) -> Option<Error> {
        let state = self.state();
        let what = if now.saturating_duration_since(state.moved) > HUNG {
            "the microphone or its listener has hung"
        } else if state.silent_openings >= Some(MOST_SILENT_OPENINGS) {
            "the microphone has gone deaf: it opens, but sends no sound"
        } else {
            return None;
        };
        Some(Error::new(what, "if this keeps happening, check its cable, the power supply and the sound server"))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock()
    }
}

/// Notices a stream that had life in it, and now sends one value for ever, as I2S does when it loses its clock.
#[derive(Default)]
pub(super) struct StuckSamples(Option<usize>);

impl StuckSamples {
    pub(super) fn is_dead_after(&mut self, sound: &[f32]) -> bool {
        let is_flat = sound.windows(2).all(|pair| pair[0] == pair[1]);
        self.0 = if is_flat { self.0.map(|samples| samples + sound.len()) } else { Some(0) };
        self.0 >= Some(FLAT_SAMPLES)
    }
}

#[cfg(test)]
mod tests {
    use super::{Progress::*, *};

    /// Whether the thread is faulty this many seconds after its last progress.
    fn is_faulty(history: &[&[Progress]], seconds: u64) -> bool {
        let now = Instant::now();
        let health = CaptureHealth::new(now);
        history.concat().into_iter().for_each(|progress| health.note(progress, now));
        health.fault(now + Duration::from_secs(seconds)).is_some()
    }

    #[test]
    fn only_what_a_restart_may_cure_is_a_fault() {
        assert!(is_faulty(&[&[Sound]], 11) && is_faulty(&[&[Sound], &[Silent; 5]], 0));
        assert!(!is_faulty(&[&[Sound]], 9) && !is_faulty(&[&[Sound], &[Silent; 5], &[Sound]], 0));
        assert!(!is_faulty(&[&[Sound], &[Absent; 99]], 0) && !is_faulty(&[&[Silent; 99]], 0));
    }

    #[test]
    fn a_stream_is_dead_after_five_flat_minutes_unless_it_was_always_flat() {
        let seconds = |first: &[f32]| {
            let mut stuck_samples = StuckSamples::default();
            stuck_samples.is_dead_after(first);
            (1..400).find(|_| stuck_samples.is_dead_after(&[-1.0; 16_000]))
        };
        assert_eq!([seconds(&[0.0, 0.1]), seconds(&[0.0, 0.0])], [Some(300), None]);
    }
}
