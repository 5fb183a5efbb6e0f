//! Which of Whisper's 1,500 positions are encoded. It was trained on all of them, and hears worse when the silence
//! after a clip is cut off. One position of silence is much like its neighbours, so a few stand for the rest, and
//! attention counts each as many times as the positions that it stands for.
//!
//! The exceptions are a model's attention sinks: silent positions whose rows grow to twenty times the usual length,
//! and take whatever attention has nowhere else to go. A sample that misses them makes Whisper stop after one word.

use super::Shape;

/// Each is 20 ms.
pub(super) const POSITIONS: usize = 1500;
const SAMPLED_SINKS: usize = 6;

// The positions whose rows are over ten times the median length in the encoder's last layers, when a short clip is
// encoded in the full window. The longest come first. They hardly change with the clip.
const BASE_SINKS: &[usize] = &[
    1453, 1445, 1446, 1032, 1454, 1452, 595, 1460, 1372, 1380, 361, 1461, 1024, 362, 579, 1025, 1381, 1033, 1444, 596,
    297, 531, 580, 539, 1031, 1373, 1396, 1437, 1397, 175, 174, 110,
];
const SMALL_SINKS: &[usize] = &[
    1466, 1386, 1392, 1234, 989, 1241, 537, 285, 443, 449, 324, 248, 286, 990, 1399, 450, 531, 1065, 1235, 242, 997,
    1398, 1391, 405, 1385, 995, 1467, 468, 996, 1153, 1078, 1468, 1064, 1474, 1473, 249, 355, 1397, 267, 550, 1472,
    223, 1077, 544, 1285, 675, 676,
];

pub struct Window {
    /// The first positions, which are all encoded.
    pub(super) whole: usize,
    /// Positions of silence, each with how many it stands for.
    pub(super) sampled: Vec<(usize, f32)>,
}

/// Those of the multilingual model of this shape, if they are known.
pub(super) fn sinks(shape: Shape) -> Option<&'static [usize]> {
    match (shape.vocabulary, shape.width, shape.encoder_layers) {
        (51_865, 512, 6) => Some(BASE_SINKS),
        (51_865, 768, 12) => Some(SMALL_SINKS),
        _ => None,
    }
}

impl Window {
    /// It ends after so many positions.
    pub fn cut(whole: usize) -> Self {
        Self { whole: whole.clamp(1, POSITIONS), sampled: Vec::new() }
    }

    /// The sound must be over before the `whole` positions are. The samples are densest next to it, and the sinks'
    /// come last.
    pub(super) fn sampled(whole: usize, count: usize, sinks: &[usize]) -> Self {
        let whole = Self::cut(whole).whole;
        let sinks: Vec<_> = sinks.iter().copied().filter(|&sink| sink >= whole).collect();
        let plain: Vec<_> = (whole..POSITIONS).filter(|position| !sinks.contains(position)).collect();
        let count = count.min(plain.len());
        let edge = |at: usize| at + (plain.len() - count) * at * at / (count * count);
        let stretches = (0..count).map(|at| &plain[edge(at)..edge(at + 1)]);
        let middles = stretches.map(|stretch| (stretch[stretch.len() / 2], stretch.len() as f32));
        let share = sinks.len() as f32 / sinks.len().min(SAMPLED_SINKS) as f32;
        Self { whole, sampled: middles.chain(sinks.iter().take(SAMPLED_SINKS).map(|&sink| (sink, share))).collect() }
    }

    /// For each encoded position, the logarithm of how many it stands for.
    pub(super) fn log_weights(&self) -> Vec<f32> {
        std::iter::repeat_n(0.0, self.whole).chain(self.sampled.iter().map(|(_, count)| count.ln())).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_position_is_stood_for_once() {
        for (whole, count, rows) in [(100, 16, 122), (0, 64, 71), (1_450, 64, 1_500), (9_999, 64, 1_500)] {
            let weights = Window::sampled(whole, count, BASE_SINKS).log_weights();
            let positions: f32 = weights.iter().map(|weight| weight.exp()).sum();
            assert_eq!((weights.len(), positions.round()), (rows, 1_500.0));
        }
        assert_eq!(Window::cut(128).log_weights(), [0.0; 128]);
    }
}
