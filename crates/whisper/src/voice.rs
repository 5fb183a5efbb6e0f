//! Where the loudest voice begins and ends, over a television or other sound. Whisper follows whoever speaks first,
//! and writes down whoever goes on. A sentence fades towards its end, so what follows it is only turned down.

/// Levels are averaged over a short syllable, 140 ms.
const SYLLABLE_FRAMES: usize = 7;
// These are ratios of power to the loudest syllable.
/// One of a sentence's first syllables nearly always comes within these 7 dB.
const LOUD: f32 = 0.2;
/// Sound that is 26 dB under misleads nobody.
const FAINT: f32 = 0.0025;
/// The share of the way from the background to the loudest syllable, in decibels, that the voice's words reach.
const OWN: f32 = 0.4;
/// By 3 dB, a word's soft start is under its vowel.
const SOFTER: f32 = 2.0;
const LEAD_FRAMES: usize = 4;
/// A soft last syllable takes these 240 ms.
const LAST_SYLLABLE_FRAMES: usize = 12;
/// Less than these 200 ms holds no word.
const LEAST_CUT_FRAMES: usize = 10;

/// Frames of a clip. Either is `None` if no other sound worth leaving out lies on that side.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Voice {
    pub(crate) start: Option<usize>,
    pub(crate) end: Option<usize>,
}

impl Voice {
    /// Given the level of each frame. The background is known by the sound before the voice.
    pub(crate) fn find(levels: &[f32]) -> Option<Self> {
        let around =
            |at: usize| &levels[at.saturating_sub(SYLLABLE_FRAMES / 2)..levels.len().min(at + SYLLABLE_FRAMES / 2 + 1)];
        let powers: Vec<_> = (0..levels.len()).map(|at| power(around(at))).collect();
        let loudest = powers.iter().copied().fold(0.0, f32::max);
        let first_over = |floor: f32| powers.iter().position(|&power| power > floor);
        let first_sound = levels.iter().position(|&level| level > 0.0)?;
        let background = power(levels.get(first_sound..first_over(loudest * LOUD)?.checked_sub(LEAD_FRAMES)?)?);
        let floor = (background * (loudest / background).powf(OWN)).min(loudest * LOUD);
        let last_quiet = powers[..first_over(floor)?].iter().rposition(|power| power * SOFTER < floor);
        let start = last_quiet.and_then(|quiet| quiet.checked_sub(LEAD_FRAMES));
        let end = powers.iter().rposition(|&power| power > floor)? + LAST_SYLLABLE_FRAMES;
        let is_other = |part: Option<&[f32]>| {
            part.is_some_and(|part| part.len() >= LEAST_CUT_FRAMES && power(part) > loudest * FAINT)
        };
        Some(Self {
            start: start.filter(|&start| is_other(levels.get(first_sound..start))),
            end: (background > loudest * FAINT && is_other(levels.get(end..))).then_some(end),
        })
    }
}

fn power(levels: &[f32]) -> f32 {
    levels.iter().map(|level| level * level).sum::<f32>() / levels.len().max(1) as f32
}

#[cfg(test)]
mod tests {
    /// Stretches of sound, each a level and a number of frames.
    fn voice(stretches: &[(f32, usize)]) -> (Option<usize>, Option<usize>) {
        let levels: Vec<_> = stretches.iter().flat_map(|&(level, frames)| vec![level; frames]).collect();
        super::Voice::find(&levels).map_or((None, None), |voice| (voice.start, voice.end))
    }

    #[test]
    fn only_other_sound_before_the_voice_is_cut() {
        assert_eq!(voice(&[(0.15, 50), (1.0, 50)]).0, Some(42));
        assert_eq!(voice(&[(0.15, 50), (0.4, 10), (1.0, 50)]).0, Some(43), "a soft first word");
        assert_eq!(voice(&[(0.001, 50), (1.0, 50)]).0, None, "silence");
        assert_eq!(voice(&[(0.0, 10), (0.15, 12), (1.0, 50)]).0, None, "too little");
        assert_eq!([voice(&[(1.0, 50)]), voice(&[(0.0, 50)]), voice(&[])], [(None, None); 3]);
    }

    #[test]
    fn what_follows_the_voice_is_other_sound_only_if_the_like_came_before_it() {
        assert_eq!(voice(&[(0.15, 50), (1.0, 50), (0.15, 50)]).1, Some(114));
        assert_eq!(voice(&[(0.15, 50), (1.0, 50), (0.4, 30), (0.15, 10)]).1, None, "soft last words");
        assert_eq!(voice(&[(0.001, 50), (1.0, 50), (0.15, 50)]).1, None, "a murmur in a quiet room");
    }
}
