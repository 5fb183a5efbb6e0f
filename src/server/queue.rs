//! How many of the API's turns are taken at once. A turn waits here before it is stored or acknowledged,
//! so one that is refused has left no trace. Spoken commands never come this way.

use std::time::Duration;

use tokio::sync::{Semaphore, SemaphorePermit};

use super::problem::{Answer, Problem};

/// What a turn's own time leaves of its 30 seconds.
const LONGEST_WAIT: Duration = Duration::from_secs(3);

/// Few, because a spoken turn shares the disk and Home Assistant with them.
pub(super) static TYPED: Queue = Queue::new(8, 32);
/// Whisper takes them one at a time.
pub(super) static RECORDED: Queue = Queue::new(4, 4);

pub(crate) fn has_turns() -> bool {
    [&TYPED, &RECORDED].iter().any(|queue| queue.running.available_permits() < queue.places)
}

pub(super) struct Queue {
    running: Semaphore,
    waiting: Semaphore,
    places: usize,
}

impl Queue {
    const fn new(running: usize, waiting: usize) -> Self {
        Self { running: Semaphore::const_new(running), waiting: Semaphore::const_new(waiting), places: running }
    }

    /// First come, first served.
    pub(super) async fn enter(&self) -> Answer<SemaphorePermit<'_>> {
        let full = || Problem::busy("too many turns are waiting");
        let _waiting = self.waiting.try_acquire().map_err(|_| full())?;
        tokio::time::timeout(LONGEST_WAIT, self.running.acquire()).await.ok().and_then(Result::ok).ok_or_else(full)
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::Instant;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_turn_waits_briefly_or_is_refused_at_once() {
        let (queue, began) = (Queue::new(1, 1), Instant::now());
        let enter = async || (queue.enter().await.is_ok(), began.elapsed().as_secs());
        let running = queue.enter().await;
        assert_eq!(tokio::join!(enter(), enter()), ((false, 3), (false, 0)));
        assert_eq!(tokio::join!(enter(), async { drop(running) }).0, (true, 3));
    }
}
