//! The speech that has been fetched or is on its way, so that a reply that was foreseen or is common starts at once.
//! A recording is only ever found by its exact words and voice. It stays in memory, within bounds.

use std::{sync::Arc, time::Duration};

use parking_lot::{Mutex, MutexGuard};
use tokio::{sync::OnceCell, time::Instant};

use super::Fault;

const MOST_RECORDINGS: usize = 64;
const MOST_BYTES: usize = 8 << 20;
/// An engine's voice can be changed in Home Assistant, which does not say so.
const KEPT_FOR: Duration = Duration::from_secs(3600);

type Fetched = Result<Vec<u8>, Fault>;

struct Recording {
    request: String,
    asked: Instant,
    audio: Arc<OnceCell<Fetched>>,
}

/// The one used last comes first.
#[derive(Clone, Default)]
pub(super) struct Recordings(Arc<Mutex<Vec<Recording>>>);

impl Recordings {
    /// Those who ask at the same time share one fetch, and its failure. A failure is not kept.
    pub(super) async fn get(&self, request: String, fetch: impl Future<Output = Fetched>) -> Fetched {
        let audio = self.slot(request);
        let fetched = audio.get_or_init(|| fetch).await.clone();
        self.trim();
        fetched
    }

    fn slot(&self, request: String) -> Arc<OnceCell<Fetched>> {
        let mut all = self.lock();
        all.retain(|recording| recording.asked.elapsed() < KEPT_FOR);
        let recording = match all.iter().position(|recording| recording.request == request) {
            Some(at) => all.remove(at),
            None => Recording { request, asked: Instant::now(), audio: Arc::default() },
        };
        let audio = recording.audio.clone();
        all.insert(0, recording);
        all.truncate(MOST_RECORDINGS);
        audio
    }

    fn trim(&self) {
        let mut room = MOST_BYTES;
        self.lock().retain(|recording| match recording.audio.get() {
            Some(Ok(audio)) => room.checked_sub(audio.len()).map(|left| room = left).is_some(),
            Some(Err(_)) => false,
            None => true,
        });
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Recording>> {
        self.0.lock()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    async fn put(all: &Recordings, request: &str, bytes: usize) {
        all.get(request.into(), async { Ok(vec![0; bytes]) }).await.unwrap();
    }

    async fn has(all: &Recordings, request: &str) -> bool {
        all.get(request.into(), async { Err(Fault::NoAnswer) }).await.is_ok()
    }

    #[tokio::test(start_paused = true)]
    async fn a_fetch_under_way_is_shared_and_its_failure_is_not_kept() {
        let all = Recordings::default();
        let slow = async {
            tokio::time::sleep(Duration::from_secs(5)).await;
            Err(Fault::NoAnswer)
        };
        let both = tokio::join!(all.get("on".into(), slow), all.get("on".into(), async { Ok(vec![1]) }));
        assert_eq!(both, (Err(Fault::NoAnswer), Err(Fault::NoAnswer)));
        put(&all, "on", 1).await;
        assert!(has(&all, "on").await && !has(&all, "off").await);
    }

    #[tokio::test(start_paused = true)]
    async fn what_is_used_stays_within_a_count_a_size_and_an_hour() {
        let all = Recordings::default();
        put(&all, "common", 1).await;
        for rare in 0..2 * MOST_RECORDINGS {
            put(&all, &rare.to_string(), 1).await;
            assert!(has(&all, "common").await);
        }
        assert!(!has(&all, "0").await);
        put(&all, "huge", MOST_BYTES + 1).await;
        assert!(!has(&all, "huge").await && has(&all, "common").await);
        tokio::time::advance(KEPT_FOR).await;
        assert!(!has(&all, "common").await);
    }
}
