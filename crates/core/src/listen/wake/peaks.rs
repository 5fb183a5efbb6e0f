//! The eager first stage. A model's log-odds rise as its word ends, and stay level for a moment, even where noise
//! keeps them far under the makers' cutoff. Each such peak is worth one check.

use std::{collections::VecDeque, time::Duration};

/// A peak is whole once the log-odds have not gained this much for so long.
const GAIN: f32 = 0.5;
/// Over these log-odds it takes twice the gain, so that a clear word gets its chime sooner.
const CLEAR: f32 = 2.0;
const LEVEL_FOR: Duration = Duration::from_millis(90);
/// The next peak must rise this far over the last, or over the valley since.
const PROMINENCE: f32 = 2.0;
/// The word ends about when its log-odds come this close to their peak.
const SHOULDER: f32 = 2.5;
/// It has not ended before they come this close.
const FOOT: f32 = 4.0;
const LONGEST_RISE: Duration = Duration::from_millis(450);

pub(super) struct Peaks {
    cutoff: f32,
    run_lasts: Duration,
    /// The oldest first.
    recent: VecDeque<f32>,
    /// What the log-odds must pass to begin a peak.
    bar: f32,
    /// The height at their last gain, and how long ago that was.
    rising: Option<(f32, Duration)>,
}

#[derive(Clone, Copy)]
pub(super) struct Peak {
    pub(super) log_odds: f32,
    /// How long ago they rose to its shoulder, and to its foot. A command that follows at once may lift them further,
    /// so only the foot is sure not to be after the word.
    pub(super) since_onset: Duration,
    pub(super) since_foot: Duration,
}

impl Peak {
    /// From an engine that gives no log-odds to follow.
    pub(super) fn sudden(since_onset: Duration) -> Self {
        Self { log_odds: f32::MAX, since_onset, since_foot: since_onset }
    }

    pub(super) fn age(&mut self, time: Duration) {
        self.since_onset += time;
        self.since_foot += time;
    }

    /// A word's last syllable may lift the log-odds again.
    pub(super) fn follow(&mut self, later: Self) {
        if later.log_odds > self.log_odds {
            *self = Self { since_foot: self.since_foot, ..later };
        }
    }
}

impl Peaks {
    pub(super) fn new(cutoff: f32, run_lasts: Duration) -> Self {
        Self { cutoff, run_lasts, recent: VecDeque::new(), bar: cutoff, rising: None }
    }

    pub(super) fn forget(&mut self) {
        *self = Self::new(self.cutoff, self.run_lasts);
    }

    /// The highest of the recent log-odds if they are over the cutoff, and whether a new peak has just become whole.
    pub(super) fn push(&mut self, log_odds: f32) -> Option<(Peak, bool)> {
        if self.run_lasts * self.recent.len() as u32 >= LONGEST_RISE {
            self.recent.pop_front();
        }
        self.recent.push_back(log_odds);
        let gain = if log_odds > CLEAR { 2.0 * GAIN } else { GAIN };
        self.rising = match self.rising {
            Some((height, level_for)) if log_odds <= height + gain => Some((height, level_for + self.run_lasts)),
            None if log_odds <= self.bar => None,
            _ => Some((log_odds, Duration::ZERO)),
        };
        self.bar = self.bar.min(log_odds + PROMINENCE).max(self.cutoff);
        let whole = self.rising.take_if(|(_, level_for)| *level_for >= LEVEL_FOR);
        if let Some((height, _)) = whole {
            self.bar = height + PROMINENCE;
        }
        let (top, &highest) = self.recent.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1))?;
        let onset = self.recent.range(..top).rposition(|&own| own < highest - SHOULDER).map_or(0, |under| under + 1);
        let foot = self.recent.iter().position(|&own| own >= highest - FOOT)?;
        let [since_onset, since_foot] = [onset, foot].map(|run| self.run_lasts * (self.recent.len() - run) as u32);
        let peak = Peak { log_odds: highest, since_onset, since_foot };
        (highest > self.cutoff).then_some((peak, whole.is_some()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each new peak: the run that gives it, its height, and the milliseconds since its onset.
    #[track_caller]
    fn check(log_odds: &[i8], expected: &[(usize, f32, u128)]) {
        let mut peaks = Peaks::new(-4.0, Duration::from_millis(30));
        let all = log_odds.iter().enumerate().filter_map(|(run, &own)| Some((run, peaks.push(own.into())?)));
        let new = all.filter_map(|(run, (peak, is_new))| is_new.then_some((run, peak)));
        assert_eq!(Vec::from_iter(new.map(|(run, peak)| (run, peak.log_odds, peak.since_onset.as_millis()))), expected);
    }

    #[test]
    fn one_saying_is_one_peak_however_low() {
        check(&[-9, -6, -3, 0, 3, 5, 5, 5, 5, 5, 6, 5, 4, 1, -3, -8], &[(8, 5.0, 150)]);
        check(&[-9, -7, -5, -3, -3, -3, -4, -5, -9], &[(6, -3.0, 150)]);
        check(&[-9, -7, -5, -4, -4, -4, -4, -5, -9], &[]);
    }

    #[test]
    fn a_peak_does_not_mask_a_higher_one_that_follows() {
        check(&[-9, -3, -3, -3, -3, -3, 0, 4, 4, 4, 4], &[(4, -3.0, 120), (10, 4.0, 120)]);
    }
}
