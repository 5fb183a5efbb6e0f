//! Parts the sound where the wake word ends. Too early leaves a scrap of it that becomes a word, and too late loses
//! the first word of a command that follows at once.

use std::time::Duration;

use crate::listen::{duration, features::STEP, samples};

/// The word ends between these times before and after the rise of its scores.
const BEFORE_ONSET: Duration = Duration::from_millis(140);
const AFTER_ONSET: Duration = Duration::from_millis(60);
/// Now and then the scores rise early, in a drawn-out last syllable.
const LATEST_END: Duration = Duration::from_millis(350);
const KEPT_BEFORE: Duration = Duration::from_secs(5);
const MOMENT: usize = 2 * STEP;

pub(in crate::listen) struct Detection {
    pub(in crate::listen) score: f32,
    /// Up to five seconds, which end with the wake word.
    pub(in crate::listen) before: Vec<f32>,
    /// All since the wake word's end.
    pub(in crate::listen) after: Vec<f32>,
    /// Speech that is over by this time in `after` may be the rest of the wake word.
    pub(in crate::listen) tail: Duration,
}

impl Detection {
    pub(super) fn new(score: f32, history: &[f32], since_onset: Duration) -> Self {
        let onset = history.len().saturating_sub(samples(since_onset));
        let earliest = onset.saturating_sub(samples(BEFORE_ONSET));
        let end = earliest + first_gap(&history[earliest..history.len().min(onset + samples(AFTER_ONSET))]);
        Self {
            score,
            before: history[end.saturating_sub(samples(KEPT_BEFORE))..end].to_vec(),
            after: history[end..].to_vec(),
            tail: (duration(onset) + LATEST_END).saturating_sub(duration(end)),
        }
    }

    /// From another program, which sends only the sound after its wake word.
    pub(in crate::listen) fn elsewhere() -> Self {
        Self { score: 1.0, before: Vec::new(), after: Vec::new(), tail: Duration::from_millis(200) }
    }
}

/// The first of the quietest moments.
fn first_gap(sound: &[f32]) -> usize {
    let energy = |moment: &[f32]| moment.iter().map(|sample| sample * sample).sum::<f32>();
    let energies: Vec<_> = sound.chunks_exact(MOMENT).map(energy).collect();
    let quietest = energies.iter().copied().fold(f32::MAX, f32::min);
    MOMENT * energies.iter().position(|&energy| energy <= 2.0 * quietest).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn level(level: f32, milliseconds: u64) -> Vec<f32> {
        vec![level; samples(Duration::from_millis(milliseconds))]
    }

    #[test]
    fn all_from_the_gap_after_the_wake_word_is_kept_however_late_the_wake_comes() {
        for late in [180, 1_800] {
            let (wake_word, command) = (level(0.5, 280), [level(0.0, 40), level(0.3, late)].concat());
            let detection = Detection::new(1.0, &[&wake_word[..], &command].concat(), Duration::from_millis(late));
            assert!(detection.before == wake_word && detection.after == command);
        }
    }
}
