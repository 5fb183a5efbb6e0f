//! Starts `run` afresh in the same process, so that it needs no service manager and keeps its process id.
//! A restart waits for a quiet moment, and must never outlive a signal to stop.

use std::{
    os::unix::process::CommandExt,
    process::Command,
    sync::atomic::{AtomicUsize, Ordering},
    time::{Duration, Instant},
};

use futures_util::FutureExt;
use parking_lot::Mutex;
use tokio::signal::unix::{SignalKind, signal};

use crate::{
    error::{Error, Result},
    output,
};

/// Longer than the gap between a pipeline's transcript and its command.
const QUIET_FOR: Duration = Duration::from_secs(1);
/// What still rings after this long is stored, and rings again.
const LONGEST_WAIT: Duration = Duration::from_secs(180);

static ASKED: Mutex<Option<Instant>> = Mutex::new(None);
static HOLDS: AtomicUsize = AtomicUsize::new(0);

/// Work that belongs to no room, and that a restart waits for until this is dropped.
pub(crate) struct Hold(());

/// Returns at once. `Service` stops the bridge when the time has come.
pub(crate) fn ask() {
    tracing::info!("the bridge restarts once no room is busy");
    ASKED.lock().get_or_insert_with(Instant::now);
}

pub(crate) fn hold() -> Hold {
    HOLDS.fetch_add(1, Ordering::SeqCst);
    Hold(())
}

impl Drop for Hold {
    fn drop(&mut self) {
        HOLDS.fetch_sub(1, Ordering::SeqCst);
    }
}

pub(crate) fn is_held() -> bool {
    HOLDS.load(Ordering::SeqCst) > 0
}

pub(crate) fn is_due(last_busy: Instant) -> bool {
    ASKED.lock().is_some_and(|asked| has_waited(asked, last_busy, Instant::now()))
}

fn has_waited(asked: Instant, last_busy: Instant, now: Instant) -> bool {
    now >= (asked.max(last_busy) + QUIET_FOR).min(asked + LONGEST_WAIT)
}

/// Runs `work` to its end, and then the whole program again if that has been asked for.
pub(crate) async fn after(work: impl Future<Output = Result<bool>>) -> Result<bool> {
    // Now, since an upgrade unlinks the file that is running.
    let program = std::env::current_exe();
    let mut signals = [SignalKind::interrupt(), SignalKind::terminate()].map(signal);
    let ended = work.await;
    if ASKED.lock().is_none() {
        return ended;
    }
    output::flush();
    if signals.iter_mut().flatten().any(|signal| signal.recv().now_or_never().is_some()) {
        return ended;
    }
    let cause = program.map_or_else(|cause| cause, |path| Command::new(path).args(std::env::args_os().skip(1)).exec());
    Err(Error::new(format!("cannot restart: {cause}"), "start the bridge again"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_restart_waits_for_a_quiet_second_but_not_for_ever() {
        let start = Instant::now();
        let at = |seconds| start + Duration::from_secs(seconds);
        let is_due = |last_busy, now| has_waited(at(10), at(last_busy), at(now));
        assert!(is_due(0, 11) && is_due(60, 61) && is_due(190, 190));
        assert!(!is_due(0, 10) && !is_due(60, 60) && !is_due(189, 189));
    }
}
