//! Finds a short answer that was spoken over other talk, such as a television's, by how much louder it is.
//! It must never cut the first word from the sentence that it begins, so the other talk has to start earlier.

use std::ops::Range;

use voice_bridge_whisper::{FRAME, level};

/// Levels are averaged over a syllable, 200 ms.
const SYLLABLE_FRAMES: usize = 10;
/// 5 dB. One voice's stressed words are seldom further apart.
const STANDS_OUT: f32 = 1.78;
/// 10 dB. Talk after the answer that is this much louder than any before it is the speaker going on.
const GOES_ON: f32 = 3.16;
/// 2.5 seconds.
const LONGEST_FRAMES: usize = 125;
/// Kept before and after the loud part. A last "s" is soft, and with any more Whisper writes down the other talk.
const LEAD_FRAMES: usize = 2;
const TAIL_FRAMES: usize = 8;
const FADE_IN_FRAMES: usize = 3;
const FADE_OUT_FRAMES: usize = 6;
const SILENT_FRAMES: usize = 10;

/// Whether all that is loud in it is as short as an answer.
pub(super) fn is_brief(samples: &[f32]) -> bool {
    loud_part(&syllable_levels(samples)).is_some()
}

/// The answer alone, if one stands out from talk that began before it.
pub(crate) fn foreground(samples: &[f32]) -> Option<Vec<f32>> {
    let levels = syllable_levels(samples);
    let loud = loud_part(&levels)?;
    let before = &levels[..loud.start.saturating_sub(SYLLABLE_FRAMES)];
    let after = levels.get(loud.end + TAIL_FRAMES..).unwrap_or_default();
    if before.is_empty() || peak(after) > peak(before) * GOES_ON {
        return None;
    }
    let kept = &samples[(loud.start - LEAD_FRAMES) * FRAME..samples.len().min((loud.end + TAIL_FRAMES) * FRAME)];
    let ramp = |distance: usize, frames: usize| (distance as f32 / (frames * FRAME) as f32).min(1.0);
    let gains = (0..kept.len()).map(|at| ramp(at, FADE_IN_FRAMES) * ramp(kept.len() - at, FADE_OUT_FRAMES));
    let faded = kept.iter().zip(gains).map(|(sample, gain)| sample * gain);
    Some(faded.chain(std::iter::repeat_n(0.0, SILENT_FRAMES * FRAME)).collect())
}

/// For each frame, the level of the syllable around it.
fn syllable_levels(samples: &[f32]) -> Vec<f32> {
    let powers: Vec<f32> = samples.chunks(FRAME).map(|frame| level(frame).powi(2)).collect();
    let around =
        |at: usize| &powers[at.saturating_sub(SYLLABLE_FRAMES / 2)..powers.len().min(at + SYLLABLE_FRAMES / 2)];
    (0..powers.len()).map(|at| (around(at).iter().sum::<f32>() / SYLLABLE_FRAMES as f32).sqrt()).collect()
}

/// From the first to the last frame that is nearly as loud as the loudest, unless that is too long for an answer.
fn loud_part(levels: &[f32]) -> Option<Range<usize>> {
    let floor = peak(levels) / STANDS_OUT;
    let is_loud = |level: &f32| *level > floor;
    let loud = levels.iter().position(is_loud)?..levels.iter().rposition(is_loud)? + 1;
    (loud.len() <= LONGEST_FRAMES).then_some(loud)
}

fn peak(levels: &[f32]) -> f32 {
    levels.iter().copied().fold(0.0, f32::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Stretches of sound, each a level and a number of frames. It gives the frames of sound that are kept.
    fn kept(stretches: &[(f32, usize)]) -> Option<usize> {
        let stretch = |&(level, frames): &(f32, usize)| [level, -level].repeat(frames * FRAME / 2);
        let samples: Vec<f32> = stretches.iter().flat_map(stretch).collect();
        foreground(&samples).map(|answer| answer.len() / FRAME - SILENT_FRAMES)
    }

    #[test]
    fn a_word_over_quieter_talk_is_cut_out() {
        assert_eq!(kept(&[(0.1, 50), (0.4, 15), (0.1, 300)]), Some(30));
    }

    #[test]
    fn nothing_is_cut_from_one_voice() {
        assert_eq!(kept(&[(0.3, 50), (0.4, 15), (0.3, 300)]), None, "a stressed word");
        assert_eq!(kept(&[(0.4, 15), (0.1, 100)]), None, "a loud first word");
        assert_eq!(kept(&[(0.01, 50), (0.4, 15), (0.1, 100)]), None, "the same after a silence");
        assert_eq!(kept(&[(0.1, 50), (0.4, 15), (0.1, 200), (0.4, 15)]), None, "two loud words");
    }

    #[test]
    fn silence_and_damage_have_no_foreground() {
        for stretches in [&[][..], &[(0.0, 100)], &[(f32::NAN, 100)], &[(0.1, 50), (f32::INFINITY, 1)]] {
            assert_eq!(kept(stretches), None);
        }
    }
}
