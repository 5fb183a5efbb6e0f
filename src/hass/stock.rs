//! Speech that was made before anyone asked for it. It is only ever found by its exact words and voice, and stays in
//! memory, within a bound.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::time::Instant;

const MOST_BYTES: usize = 24 << 20;
/// An engine's voice can be changed in Home Assistant, which does not say so.
const MADE_AGAIN_AFTER: Duration = Duration::from_secs(24 * 3600);

struct Made {
    at: Instant,
    audio: Vec<u8>,
}

/// By the request that made each.
#[derive(Clone, Default)]
pub(super) struct Stock(Arc<Mutex<HashMap<String, Made>>>);

impl Stock {
    pub(super) fn get(&self, request: &str) -> Option<Vec<u8>> {
        Some(self.0.lock().get(request)?.audio.clone())
    }

    /// Drops all that is not `wanted`, and gives the place of the first that is still to be made.
    pub(super) fn first_missing(&self, wanted: &[String]) -> Option<usize> {
        let mut all = self.0.lock();
        all.retain(|request, _| wanted.contains(request));
        let has_room = all.values().map(|made| made.audio.len()).sum::<usize>() < MOST_BYTES;
        wanted.iter().position(|request| all.get(request).map_or(has_room, |made| made.at.elapsed() > MADE_AGAIN_AFTER))
    }

    pub(super) fn put(&self, request: String, audio: Vec<u8>) {
        self.0.lock().insert(request, Made { at: Instant::now(), audio });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives what was made.
    fn fill(stock: &Stock, wanted: &str, bytes: usize) -> String {
        let wanted: Vec<_> = wanted.split(' ').map(str::to_owned).collect();
        let make = || stock.first_missing(&wanted).inspect(|&at| stock.put(wanted[at].clone(), vec![0; bytes]));
        std::iter::from_fn(make).map(|at| wanted[at].as_str()).collect()
    }

    #[tokio::test(start_paused = true)]
    async fn each_is_made_once_a_day_and_goes_when_it_is_no_longer_wanted() {
        let stock = Stock::default();
        assert_eq!([fill(&stock, "a b", 1), fill(&stock, "b c", 1)], ["ab", "c"]);
        assert!(stock.get("a").is_none() && stock.get("b").is_some());
        tokio::time::advance(MADE_AGAIN_AFTER * 2).await;
        assert_eq!(fill(&stock, "b c", 1), "bc");
    }

    #[test]
    fn no_more_is_made_once_it_is_full() {
        assert_eq!(fill(&Stock::default(), "a b c", MOST_BYTES / 2), "ab");
    }
}
