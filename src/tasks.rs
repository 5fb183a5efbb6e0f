//! The supervisor of every long-lived task and thread. One that panics is started again.
//! One that is dead or hung is a fault, which `/health` shows and which starves systemd's watchdog.

use std::{
    collections::BTreeMap,
    future::poll_fn,
    panic::{AssertUnwindSafe, catch_unwind},
    pin::pin,
    sync::atomic::{AtomicU64, Ordering},
    time::{Duration, Instant},
};

use futures_util::FutureExt;
use parking_lot::{Mutex, MutexGuard};

use crate::error::{Error, Result};

const RESTART_AFTER: Duration = Duration::from_secs(1);
/// A task counts as dead until it has lived this long again, so one that keeps dying never looks well.
const PROBATION: Duration = Duration::from_secs(10);
/// A task that does not yield for this long is stuck in a lock, a loop or a system call.
const LONGEST_POLL: Duration = Duration::from_secs(30);

static REGISTER: Mutex<Register> = Mutex::new(Register::new());

struct Register {
    /// When each task last died.
    deaths: BTreeMap<&'static str, Instant>,
    /// The work under way, with the time by which it must end.
    deadlines: BTreeMap<u64, (&'static str, Instant)>,
}

/// Work that counts as hung if this is still held at its deadline.
pub(crate) struct Busy(u64);

/// Spawns `restarting`.
pub(crate) fn keep<F>(name: &'static str, make: impl FnMut() -> F + Send + 'static)
where
    F: Future<Output = ()> + Send + 'static,
{
    tokio::spawn(restarting(name, make));
}

/// Runs what `make` gives until it returns, afresh after each panic. The first is made at once, so that a task which
/// subscribes to something misses nothing.
pub(crate) fn restarting<F: Future>(
    name: &'static str,
    mut make: impl FnMut() -> F,
) -> impl Future<Output = F::Output> {
    let mut task = make();
    async move {
        loop {
            let mut attempt = pin!(AssertUnwindSafe(task).catch_unwind());
            let watched = poll_fn(|context| {
                let _busy = busy(name, LONGEST_POLL);
                attempt.as_mut().poll(context)
            });
            if let Ok(ended) = watched.await {
                return ended;
            }
            note_death(name);
            tokio::time::sleep(RESTART_AFTER).await;
            task = make();
        }
    }
}

/// Runs `work` on a thread of its own until it returns `Ok`, afresh after each panic or error.
pub(crate) fn keep_thread(
    name: &'static str,
    mut work: impl FnMut() -> Result<()> + Send + 'static,
) -> Result<std::thread::JoinHandle<()>> {
    let restarting = move || {
        loop {
            match catch_unwind(AssertUnwindSafe(&mut work)) {
                Ok(Ok(())) => return,
                Ok(Err(error)) => tracing::error!("{error}"),
                Err(_) => {}
            }
            note_death(name);
            std::thread::sleep(RESTART_AFTER);
        }
    };
    let thread = std::thread::Builder::new().name(name.trim_start_matches("the ").into()).spawn(restarting);
    thread.map_err(|cause| Error::new(format!("cannot start a thread for {name}: {cause}"), "raise the process limits"))
}

pub(crate) fn busy(name: &'static str, limit: Duration) -> Busy {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    let id = NEXT.fetch_add(1, Ordering::Relaxed);
    register().deadlines.insert(id, (name, Instant::now() + limit));
    Busy(id)
}

impl Drop for Busy {
    fn drop(&mut self) {
        register().deadlines.remove(&self.0);
    }
}

/// What is dead or hung.
pub(crate) fn fault(now: Instant) -> Option<Error> {
    register().fault(now)
}

impl Register {
    const fn new() -> Self {
        Self { deaths: BTreeMap::new(), deadlines: BTreeMap::new() }
    }

    fn fault(&self, now: Instant) -> Option<Error> {
        let dead = self.deaths.iter().filter(|(_, died)| now < **died + PROBATION);
        let hung = self.deadlines.values().filter(|(_, deadline)| now > *deadline);
        let dead = dead.map(|(name, _)| format!("{name} has stopped, and is being started again"));
        let mut faults: Vec<_> = dead.chain(hung.map(|(name, _)| format!("{name} has hung"))).collect();
        faults.dedup();
        let help = "if this lasts, restart voice-bridge, and report it with the log";
        (!faults.is_empty()).then(|| Error::new(faults.join(", and "), help))
    }
}

fn note_death(name: &'static str) {
    register().deaths.insert(name, Instant::now());
}

fn register() -> MutexGuard<'static, Register> {
    REGISTER.lock()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_reported(words: &str, in_seconds: u64) -> bool {
        fault(Instant::now() + Duration::from_secs(in_seconds)).is_some_and(|fault| fault.what.contains(words))
    }

    #[tokio::test(start_paused = true)]
    async fn a_task_that_panics_runs_again_and_is_a_fault_for_a_while() {
        let mut runs = 0;
        let flaky = || {
            runs += 1;
            async move { if runs < 3 { panic!("on purpose") } else { runs } }
        };
        assert_eq!(restarting("the flaky task", flaky).await, 3);
        assert!(is_reported("the flaky task has stopped", 0) && !is_reported("the flaky task", 11));
    }

    #[test]
    fn a_thread_that_panics_or_fails_runs_again() {
        let (ran, runs) = std::sync::mpsc::channel();
        let mut endings = [None, Some(Err(Error::new("no model", "pull it"))), Some(Ok(()))].into_iter();
        let flaky = move || {
            ran.send(()).unwrap();
            endings.next().flatten().expect("on purpose")
        };
        keep_thread("the flaky thread", flaky).unwrap().join().unwrap();
        assert!(runs.iter().count() == 3 && is_reported("the flaky thread has stopped", 0));
    }

    #[tokio::test]
    async fn work_past_its_deadline_is_a_fault_until_it_ends() {
        let work = busy("the slow work", Duration::from_secs(100));
        assert!(!is_reported("the slow work", 0) && is_reported("the slow work has hung", 101));
        drop(work);
        assert!(!is_reported("the slow work", 101));
        assert!(restarting("the blocking task", || async { is_reported("the blocking task has hung", 31) }).await);
    }
}
