//! Which of Whisper's 1,500 positions are encoded. It was trained on all of them, and hears worse when the silence
//! after a clip is cut off. One position of silence is much like its neighbours, so a few stand for the rest, and
//! attention counts each as many times as the positions that it stands for.

use std::ops::Range;

/// Each is 20 ms.
pub(super) const POSITIONS: usize = 1500;

pub struct Window {
    /// The first positions, which are all encoded.
    pub(super) whole: usize,
    /// Stretches of silence, of which only the middle is. They are shortest next to the sound.
    pub(super) sampled: Vec<Range<usize>>,
}

impl Window {
    /// The sound must be over before the `whole` positions are. With no `sampled` ones, the window ends there.
    pub fn new(whole: usize, sampled: usize) -> Self {
        let whole = whole.clamp(1, POSITIONS);
        let sampled = sampled.min(POSITIONS - whole);
        let edge = |at: usize| whole + at + (POSITIONS - whole - sampled) * at * at / (sampled * sampled);
        Self { whole, sampled: (0..sampled).map(|at| edge(at)..edge(at + 1)).collect() }
    }

    /// For each encoded position, the logarithm of how many it stands for.
    pub(super) fn log_weights(&self) -> Vec<f32> {
        let sampled = self.sampled.iter().map(|stretch| (stretch.len() as f32).ln());
        std::iter::repeat_n(0.0, self.whole).chain(sampled).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_position_is_stood_for_once() {
        for (whole, sampled, rows) in [(100, 32, 132), (0, 64, 65), (1_490, 64, 1_500), (9_999, 64, 1_500)] {
            let weights = Window::new(whole, sampled).log_weights();
            let positions: f32 = weights.iter().map(|weight| weight.exp().round()).sum();
            assert_eq!((weights.len(), positions), (rows, 1_500.0));
        }
        assert_eq!(Window::new(128, 0).log_weights(), [0.0; 128]);
    }
}
