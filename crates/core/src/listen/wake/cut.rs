//! Parts the sound where the wake word ends. Too early leaves a scrap of it that becomes a word. Too late loses the
//! first word of a command that follows at once, which may be "don't", so without a pause it errs on the early side.

use std::time::Duration;

use super::peaks::Peak;
use crate::listen::{RATE, duration, features::STEP, samples};

/// A word ends between these times before and after the rise of its scores.
const BEFORE_RISE: Duration = Duration::from_millis(140);
const AFTER_RISE: Duration = Duration::from_millis(60);
/// Now and then the scores rise early, in a drawn-out last syllable.
const LATEST_END: Duration = Duration::from_millis(300);
const KEPT_BEFORE: Duration = Duration::from_secs(5);
const MOMENT: usize = 2 * STEP;
/// A pause is longer than any gap inside a word, and 17 dB under the wake word.
const PAUSE_MOMENTS: usize = 7;
const PAUSE_SHARE: f32 = 0.02;
/// A new word rises by 12 dB, to within 9 dB of the wake word.
const SWELL: f32 = 16.0;
const WORD_SHARE: f32 = 0.125;

pub(in crate::listen) struct Detection {
    /// Up to five seconds, which end with the wake word.
    pub(in crate::listen) before: Vec<f32>,
    /// All since the wake word's end.
    pub(in crate::listen) after: Vec<f32>,
    /// Speech that is over by this time in `after` may be the rest of the wake word.
    pub(in crate::listen) tail: Duration,
    /// How many of the last samples came after the wake, and so may hold its chime.
    pub(in crate::listen) since_wake: usize,
}

impl Detection {
    pub(super) fn new(history: &[f32], peak: Peak, since_wake: Duration) -> Self {
        let at = |ago: Duration| history.len().saturating_sub(samples(ago));
        let earliest = at(peak.since_foot + BEFORE_RISE);
        let (word, rest) = history.split_at(earliest);
        let just_after = |rise: Duration| at(rise.saturating_sub(AFTER_RISE)).saturating_sub(earliest);
        let loudest = word.rchunks_exact(MOMENT).take(RATE / 2 / MOMENT).map(energy).fold(0.0, f32::max);
        let next_word = next_word(rest, at(peak.since_foot) - earliest, loudest).unwrap_or(rest.len());
        let pause = first_pause(rest, just_after(peak.since_onset).min(next_word), loudest);
        let end = earliest + pause.unwrap_or_else(|| first_gap(&rest[..just_after(peak.since_foot)]));
        Self {
            before: history[end.saturating_sub(samples(KEPT_BEFORE))..end].to_vec(),
            after: history[end..].to_vec(),
            tail: duration((at(peak.since_onset) + samples(LATEST_END)).saturating_sub(end)),
            since_wake: samples(since_wake),
        }
    }

    /// From another program, which sends only the sound after its wake word.
    pub(in crate::listen) fn elsewhere() -> Self {
        Self { before: Vec::new(), after: Vec::new(), tail: Duration::from_millis(200), since_wake: 0 }
    }
}

/// Where the sound first swells again after `from`, as a wake word's fading end does not.
fn next_word(sound: &[f32], from: usize, loudest: f32) -> Option<usize> {
    let mut quietest = f32::MAX;
    sound.chunks_exact(MOMENT).map(energy).zip((0..).step_by(MOMENT)).find_map(|(energy, start)| {
        quietest = quietest.min(energy);
        (start >= from && energy > SWELL * quietest && energy > WORD_SHARE * loudest).then_some(start)
    })
}

/// The quietest moment of the first pause that begins by `latest`.
fn first_pause(sound: &[f32], latest: usize, loudest: f32) -> Option<usize> {
    let is_quiet = |moment: &&[f32]| energy(moment) < PAUSE_SHARE * loudest;
    (0..=latest).step_by(MOMENT).find_map(|start| {
        let moments = sound[start..].chunks_exact(MOMENT).take_while(is_quiet).take(2 * PAUSE_MOMENTS).count();
        // Its last moments may be the command's soft beginning.
        (moments >= PAUSE_MOMENTS).then(|| start + first_gap(&sound[start..][..(moments - 2) * MOMENT]))
    })
}

/// The first of the quietest moments.
fn first_gap(sound: &[f32]) -> usize {
    let energies: Vec<_> = sound.chunks_exact(MOMENT).map(energy).collect();
    let quietest = energies.iter().copied().fold(f32::MAX, f32::min);
    MOMENT * energies.iter().position(|&energy| energy <= 2.0 * quietest).unwrap_or(0)
}

fn energy(moment: &[f32]) -> f32 {
    moment.iter().map(|sample| sample * sample).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The millisecond at which stretches of these levels and lengths are parted, given when the scores rose.
    fn cut(stretches: &[(f32, usize)], foot: usize, onset: usize) -> usize {
        let history: Vec<_> = stretches.iter().flat_map(|&(level, ms)| vec![level; 16 * ms]).collect();
        let [since_foot, since_onset] = [foot, onset].map(|ms| duration(history.len() - 16 * ms));
        let detection = Detection::new(&history, Peak { log_odds: 0.0, since_foot, since_onset }, Duration::ZERO);
        assert!([&detection.before[..], &detection.after].concat() == history);
        detection.before.len() / 16
    }

    #[test]
    fn all_from_the_gap_after_the_wake_word_is_kept_however_late_the_wake_comes() {
        for late in [180, 1_800] {
            assert_eq!(cut(&[(0.5, 600), (0.0, 40), (0.3, late)], 640, 640), 600);
        }
    }

    #[test]
    fn a_drawn_out_ending_goes_with_the_wake_word_if_a_pause_follows_it() {
        assert_eq!(cut(&[(0.5, 600), (0.3, 240), (0.0, 200), (0.4, 300)], 600, 840), 840);
    }

    #[test]
    fn a_quick_first_word_is_kept_though_it_lifts_the_scores_or_a_pause_follows_it() {
        assert_eq!(cut(&[(0.5, 600), (0.1, 20), (0.4, 220), (0.0, 80), (0.4, 300)], 600, 840), 600);
        assert_eq!(cut(&[(0.5, 600), (0.1, 20), (0.4, 220), (0.0, 300)], 600, 640), 600);
        assert_eq!(cut(&[(0.5, 600), (0.01, 80), (0.4, 160), (0.0, 160), (0.4, 300)], 680, 860), 600);
    }
}
