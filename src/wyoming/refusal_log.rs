//! Logs why a peer was turned away, but so seldom that a stranger cannot fill the log.

use std::{
    fmt,
    time::{Duration, Instant},
};

use parking_lot::Mutex;

const EVERY: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct RefusalLog(Mutex<Option<Instant>>);

impl RefusalLog {
    pub(crate) fn log(&self, why: fmt::Arguments) {
        if self.is_due(Instant::now()) {
            tracing::warn!("refused {why}");
        }
    }

    fn is_due(&self, now: Instant) -> bool {
        let mut last = self.0.lock();
        let is_due = last.is_none_or(|last| now >= last + EVERY);
        if is_due {
            *last = Some(now);
        }
        is_due
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_is_logged_once_a_second() {
        let (refusals, start) = (RefusalLog::default(), Instant::now());
        let logged = (0..2_500).step_by(100).filter(|&at| refusals.is_due(start + Duration::from_millis(at)));
        assert_eq!(Vec::from_iter(logged), [0, 1_000, 2_000]);
    }
}
