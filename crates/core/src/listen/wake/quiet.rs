//! How quiet the room is around a word.

use std::{collections::VecDeque, ops::Range};

use crate::listen::RATE;

const SYLLABLE: usize = RATE / 10;
/// Longer than most of a television's pauses.
const SYLLABLES_BEFORE: usize = 15;
/// Decibels under the word's loudest syllable, between which a room goes from noisy to quiet.
const QUIET: Range<f32> = 28.0..38.0;

/// From 0 to 1, by the quieter of the time before the word and the moment after it. The word begins at about `start`.
pub(super) fn quietness(history: &VecDeque<f32>, start: usize) -> f32 {
    let energy = |end: usize| history.range(end - SYLLABLE..end).map(|sample| sample * sample).sum::<f32>();
    let syllables = |within: Range<usize>| (within.start + SYLLABLE..=within.end).rev().step_by(SYLLABLE).map(energy);
    let word = || syllables(start..history.len());
    let Some(after) = word().next() else { return 0.0 };
    let before = syllables(0..start).take(SYLLABLES_BEFORE).reduce(f32::max).unwrap_or(after);
    let decibels = |energy: f32| 10.0 * energy.max(f32::MIN_POSITIVE).log10();
    let under = decibels(word().fold(0.0, f32::max)) - decibels(before.min(after));
    ((under - QUIET.start) / (QUIET.end - QUIET.start)).clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The levels of the seconds before a word, and of the moment after it.
    fn check(before: &[f32], after: f32) -> f32 {
        let before = before.iter().flat_map(|&level| vec![level; RATE]);
        let history: VecDeque<_> = before.chain(vec![0.1; RATE]).chain(vec![after; SYLLABLE]).collect();
        quietness(&history, history.len() - RATE - SYLLABLE)
    }

    #[test]
    fn a_room_is_quiet_unless_there_is_sound_on_both_sides_of_the_word() {
        assert_eq!([check(&[0.0, 0.0], 0.1), check(&[0.1, 0.1], 0.0), check(&[], 0.001)], [1.0; 3]);
        assert_eq!([check(&[0.03, 0.03], 0.03), check(&[0.03, 0.0], 0.03), check(&[], 0.03)], [0.0; 3]);
    }
}
