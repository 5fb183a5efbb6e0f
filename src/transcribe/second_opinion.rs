//! The larger Whisper that hears a doubtful utterance again, and whether this machine should have one.
//! It has a thread of its own, so that it never holds up a clear command.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use super::{Settings, worker::Worker};
use crate::error::Result;

/// What `whisper.second_opinion = "auto"` adds to `base`.
pub(crate) const AUTO: &str = "small";
/// For `base` to encode a short command. A second opinion takes about twenty times that.
const SLOWEST: Duration = Duration::from_millis(120);
/// Both models take under 600 MB, and the machine has other work.
const LEAST_MEMORY: u64 = 1_500_000_000;
/// A container's or a service's own limit is not shared with other work.
const LEAST_LIMIT: u64 = 700_000_000;

type Loading = LazyLock<Option<Worker>, Box<dyn FnOnce() -> Option<Worker> + Send>>;

#[derive(Clone)]
pub(crate) struct SecondOpinion {
    worker: Arc<Loading>,
    /// A doubtful utterance waits while it loads.
    is_awaited: bool,
}

impl SecondOpinion {
    /// It is loaded for the first doubtful utterance. `find` gives a verified model, if there is to be one.
    pub(crate) fn when_needed(
        find: impl FnOnce() -> Result<Option<PathBuf>> + Send + 'static,
        settings: &Settings,
        language: &str,
    ) -> Self {
        let (threads, language) = (settings.threads.usable(), language.to_owned());
        let load = move || {
            let worker = find().and_then(|model| model.map(|it| Worker::loaded(&it, threads, &language)).transpose());
            worker.inspect_err(|error| tracing::warn!("hearing with no second opinion: {error}")).ok().flatten()
        };
        Self { worker: Arc::new(LazyLock::new(Box::new(load))), is_awaited: true }
    }

    /// It is loaded from now on, however long `find` takes, and utterances do without it until then.
    pub(crate) fn in_background(self) -> Self {
        let worker = self.worker.clone();
        let load = move || {
            if worker.is_some() {
                tracing::info!("the second opinion is ready");
            }
        };
        let thread = std::thread::Builder::new().name("second opinion".into()).spawn(load);
        Self { is_awaited: thread.is_err(), ..self }
    }

    pub(super) async fn worker(&self) -> Option<&Worker> {
        if self.is_awaited && LazyLock::get(&self.worker).is_none() {
            let worker = self.worker.clone();
            tokio::task::spawn_blocking(move || worker.is_some()).await.ok()?;
        }
        LazyLock::get(&self.worker)?.as_ref()
    }
}

/// Whether this machine is fast enough for `AUTO`, and has the memory. It takes the time that `base` needs.
pub(crate) fn suits_machine(time: Duration) -> bool {
    let lack = lack(time, memory(), memory_limit());
    if let Some(lack) = lack {
        tracing::info!("this machine gets no second opinion, since {lack}; set whisper.second_opinion to have one");
    }
    lack.is_none()
}

fn lack(time: Duration, memory: Option<u64>, limit: Option<u64>) -> Option<&'static str> {
    if memory.is_some_and(|bytes| bytes < LEAST_MEMORY) || limit.is_some_and(|bytes| bytes < LEAST_LIMIT) {
        return Some("it has too little memory");
    }
    (time > SLOWEST).then_some("it is too slow")
}

fn memory() -> Option<u64> {
    // SAFETY: `sysconf` only reads a number.
    let [pages, size] = [libc::_SC_PHYS_PAGES, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) });
    u64::try_from(pages).ok()?.checked_mul(size.try_into().ok()?)
}

/// That of this process's control group.
fn memory_limit() -> Option<u64> {
    let groups = std::fs::read_to_string("/proc/self/cgroup").ok()?;
    let own = groups.lines().find_map(|line| line.strip_prefix("0::"))?;
    std::fs::read_to_string(format!("/sys/fs/cgroup{own}/memory.max")).ok()?.trim().parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_or_small_machine_goes_without() {
        let check = |ms, gigabytes: u64, limit| lack(Duration::from_millis(ms), Some(gigabytes << 30), limit);
        assert_eq!(check(100, 2, None), None);
        assert_eq!(check(100, 8, Some(1 << 30)), None);
        assert_eq!(check(500, 8, None), Some("it is too slow"));
        assert_eq!(check(30, 1, None), Some("it has too little memory"));
        assert_eq!(check(30, 8, Some(512 << 20)), Some("it has too little memory"));
    }
}
