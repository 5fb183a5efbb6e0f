//! Finds the few words that someone has just said, by their level alone. That is quicker than a voice detector, and
//! ends with the speaker though a television goes on.

use std::ops::Range;

// In blocks.
/// The quiet that ends a phrase, 180 ms.
pub(crate) const PAUSE: usize = 11;
/// Words this close are one phrase, so that "don't stop" is never "stop".
const GAP: usize = 24;
const SHORTEST: usize = 3;
const LONGEST: usize = 160;
/// A word is measured against the loudest of this time.
const LOOK_BACK: usize = 45;

/// What is within 6 dB of the loudest is the speaker.
const LOUD: f32 = 0.25;
/// A phrase is 10 dB over the room at its quietest.
const OVER_THE_ROOM: f32 = 10.0;

/// The loud part of the latest phrase in `powers`, which has a number for each block. It may not have ended.
pub(crate) fn latest(powers: &[f32]) -> Option<Range<usize>> {
    let smooth = |at: usize| powers[at.saturating_sub(1)..powers.len().min(at + 2)].iter().sum::<f32>() / 3.0;
    let peak = (powers.len().saturating_sub(LOOK_BACK)..powers.len()).map(smooth).fold(0.0, f32::max);
    let mut sorted = powers.to_vec();
    let room = (!sorted.is_empty()).then(|| *sorted.select_nth_unstable_by(powers.len() / 5, f32::total_cmp).1)?;
    let mut loud = (0..powers.len()).rev().filter(|&at| smooth(at) > LOUD * peak);
    let last = loud.next().filter(|_| peak > OVER_THE_ROOM * room)?;
    let mut first = last;
    for at in loud {
        if first - at > GAP {
            break;
        }
        first = at;
    }
    // Otherwise this is only the dying away of louder words.
    let is_whole = (first..=last).all(|at| LOUD * smooth(at) < peak);
    Some(first..last + 1).filter(|phrase| is_whole && (SHORTEST..=LONGEST).contains(&phrase.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(stretches: &[(f32, usize)]) -> Option<Range<usize>> {
        latest(&Vec::from_iter(stretches.iter().flat_map(|&(power, blocks)| vec![power; blocks])))
    }

    #[test]
    fn a_phrase_is_the_words_that_stand_out_together() {
        assert_eq!(found(&[(0.0, 50), (1.0, 20), (0.0, 10)]), Some(49..71));
        assert_eq!(found(&[(0.05, 50), (1.0, 20), (0.05, 10)]), Some(49..71), "over a television");
        assert_eq!(found(&[(0.0, 50), (1.0, 20), (0.0, 15), (1.0, 20), (0.0, 10)]), Some(49..106));
        assert_eq!(found(&[(0.0, 50), (1.0, 20), (0.0, 40), (1.0, 20), (0.0, 10)]), Some(109..131));
    }

    #[test]
    fn a_hum_a_click_and_a_speech_are_none() {
        for stretches in [&[][..], &[(0.0, 99)], &[(1.0, 99)], &[(0.0, 50), (1.0, 1)], &[(0.0, 99), (1.0, 200)]] {
            assert_eq!(found(stretches), None);
        }
    }
}
