//! Where the loudest voice begins, over a television or other sound that began before it. Whisper follows whoever
//! speaks first. A sentence fades towards its end, so that is never looked for by its level.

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
/// Less than these 200 ms holds no word.
const LEAST_CUT_FRAMES: usize = 10;

/// The frame to start at, given the level of each. `None` if too little comes before it.
pub(crate) fn onset(levels: &[f32]) -> Option<usize> {
    let around =
        |at: usize| &levels[at.saturating_sub(SYLLABLE_FRAMES / 2)..levels.len().min(at + SYLLABLE_FRAMES / 2 + 1)];
    let powers: Vec<_> = (0..levels.len()).map(|at| power(around(at))).collect();
    let loudest = powers.iter().copied().fold(0.0, f32::max);
    let first_over = |floor: f32| powers.iter().position(|&power| power > floor);
    let first_sound = levels.iter().position(|&level| level > 0.0)?;
    let background = power(levels.get(first_sound..first_over(loudest * LOUD)?.checked_sub(LEAD_FRAMES)?)?);
    let floor = (background * (loudest / background).powf(OWN)).min(loudest * LOUD);
    let start =
        powers[..first_over(floor)?].iter().rposition(|power| power * SOFTER < floor)?.checked_sub(LEAD_FRAMES)?;
    let cut = levels.get(first_sound..start)?;
    (cut.len() >= LEAST_CUT_FRAMES && power(cut) > loudest * FAINT).then_some(start)
}

fn power(levels: &[f32]) -> f32 {
    levels.iter().map(|level| level * level).sum::<f32>() / levels.len().max(1) as f32
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_other_sound_before_the_voice_is_cut() {
        let onset = |stretches: &[(f32, usize)]| {
            super::onset(&stretches.iter().flat_map(|&(level, frames)| vec![level; frames]).collect::<Vec<_>>())
        };
        assert_eq!(onset(&[(0.15, 50), (1.0, 50), (0.15, 50)]), Some(42));
        assert_eq!(onset(&[(0.15, 50), (0.4, 10), (1.0, 50)]), Some(43), "a soft first word");
        assert_eq!(onset(&[(0.001, 50), (1.0, 50)]), None, "silence");
        assert_eq!(onset(&[(0.0, 10), (0.15, 12), (1.0, 50)]), None, "too little");
        assert_eq!(onset(&[(1.0, 50)]).or(onset(&[(0.0, 50)])).or(onset(&[])), None);
    }
}
