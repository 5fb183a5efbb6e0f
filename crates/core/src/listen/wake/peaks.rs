//! The eager first stage. A model's log-odds rise as its word ends, and stay level for a moment, even where noise
//! keeps them far under the makers' cutoff. Each such peak is worth one check.

use std::{collections::VecDeque, time::Duration};

/// A peak is whole once the log-odds have not gained this much for so long.
const GAIN: f32 = 0.5;
const LEVEL_FOR: Duration = Duration::from_millis(90);
/// The next peak must rise this far over the last, or over the valley since.
const PROMINENCE: f32 = 2.0;
/// The word ends about when its log-odds come this close to their peak, or pass those of an even chance.
const SHOULDER: f32 = 2.5;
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

#[derive(Debug, PartialEq)]
pub(super) struct Peak {
    pub(super) log_odds: f32,
    pub(super) since_onset: Duration,
    /// This is true once for each peak.
    pub(super) is_new: bool,
}

impl Peaks {
    pub(super) fn new(cutoff: f32, run_lasts: Duration) -> Self {
        Self { cutoff, run_lasts, recent: VecDeque::new(), bar: cutoff, rising: None }
    }

    pub(super) fn forget(&mut self) {
        *self = Self::new(self.cutoff, self.run_lasts);
    }

    /// The highest of the recent log-odds, if they are over the cutoff.
    pub(super) fn push(&mut self, log_odds: f32) -> Option<Peak> {
        if self.run_lasts * self.recent.len() as u32 >= LONGEST_RISE {
            self.recent.pop_front();
        }
        self.recent.push_back(log_odds);
        self.rising = match self.rising {
            Some((height, level_for)) if log_odds <= height + GAIN => Some((height, level_for + self.run_lasts)),
            None if log_odds <= self.bar => None,
            _ => Some((log_odds, Duration::ZERO)),
        };
        self.bar = self.bar.min(log_odds + PROMINENCE).max(self.cutoff);
        let whole = self.rising.take_if(|(_, level_for)| *level_for >= LEVEL_FOR);
        if let Some((height, _)) = whole {
            self.bar = height + PROMINENCE;
        }
        let highest = self.recent.iter().copied().fold(f32::MIN, f32::max);
        let shoulder = (highest - SHOULDER).min(0.0);
        let runs = self.recent.len() - self.recent.iter().position(|&own| own >= shoulder)?;
        let peak = Peak { log_odds: highest, since_onset: self.run_lasts * runs as u32, is_new: whole.is_some() };
        (highest > self.cutoff).then_some(peak)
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
        let new = all.filter(|(_, peak)| peak.is_new);
        assert_eq!(Vec::from_iter(new.map(|(run, peak)| (run, peak.log_odds, peak.since_onset.as_millis()))), expected);
    }

    #[test]
    fn one_saying_is_one_peak_however_low() {
        check(&[-9, -6, -3, 0, 3, 5, 5, 5, 5, 5, 6, 5, 4, 1, -3, -8], &[(8, 5.0, 180)]);
        check(&[-9, -7, -5, -3, -3, -3, -4, -5, -9], &[(6, -3.0, 150)]);
        check(&[-9, -7, -5, -4, -4, -4, -4, -5, -9], &[]);
    }

    #[test]
    fn a_peak_does_not_mask_a_higher_one_that_follows() {
        check(&[-9, -3, -3, -3, -3, -3, 0, 4, 4, 4, 4], &[(4, -3.0, 120), (10, 4.0, 150)]);
    }
}
