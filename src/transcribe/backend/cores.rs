//! How many threads whisper.cpp can use at this moment. ggml's threads spin while they wait for each other, so one that
//! shares a core with another program makes them all slower than a single thread.

use std::{fs::read_to_string, sync::LazyLock, time::Duration};

/// A sound server runs for a moment and is gone, so a core counts as busy only if it is at every look.
const LOOKS: usize = 3;
const BETWEEN_LOOKS: Duration = Duration::from_millis(1);

/// Of the whole machine, as the count of running threads is.
static CORES: LazyLock<Option<usize>> = LazyLock::new(|| {
    let totals_and_each = read_to_string("/proc/stat").ok()?.lines().filter(|line| line.starts_with("cpu")).count();
    totals_and_each.checked_sub(1)
});

pub(super) fn free(most: usize) -> usize {
    let mut best = 1;
    for _ in 0..LOOKS {
        let seen = CORES.zip(read_to_string("/proc/loadavg").ok()).and_then(|(cores, load)| spare(cores, &load));
        best = best.max(seen.unwrap_or(most));
        if best >= most {
            break;
        }
        std::thread::sleep(BETWEEN_LOOKS);
    }
    best.min(most)
}

/// The thread that looks is one of those that run.
fn spare(cores: usize, load: &str) -> Option<usize> {
    let running: usize = load.split(' ').nth(3)?.split_once('/')?.0.parse().ok()?;
    Some((cores + 1).saturating_sub(running))
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_runs_now_counts_and_the_average_does_not() {
        let spare = |running| super::spare(4, &format!("9.00 9.00 9.00 {running}/345 6789\n"));
        assert_eq!([1, 2, 9].map(spare), [Some(4), Some(3), Some(0)]);
    }
}
