//! An utterance made ready for Whisper: trimmed, levelled, and given a window that fits it.
//! It does no I/O, and never cuts anything that could be speech.

use crate::voice::Voice;

pub const SAMPLE_RATE: usize = 16_000;
/// One position of the encoder's window, 20 ms.
pub const FRAME: usize = 320;

/// About -70 dBFS, below the hiss of most microphones.
const SILENT: f32 = 3e-4;
/// Sound 40 dB under the loudest is not a word.
const FAINT: f32 = 0.01;
/// A frame is the speaker's, not the room's, if it has this share of the loudest and stands out from the quiet ones.
const VOICED: f32 = 0.1;
const OVER_THE_ROOM: f32 = 1.8;
/// A room within 26 dB of the loudest frame hides soft consonants.
const NOISY: f32 = 0.05;
/// So does sound within 30 dB on both sides of the words, which is how a television shows.
const NOISY_AROUND: f32 = 0.03;
/// The level that the loudest frame is brought to, since Whisper's spectrogram has no gain control.
const LOUDEST: f32 = 0.2;

/// Kept around the sound. Whisper mishears a word that starts at the very edge, so silence makes up a short lead.
const MARGIN_FRAMES: usize = 10;
const SHORTEST_FRAMES: usize = 5;
const WORD_FRAMES: usize = 10;
/// In samples, 80 ms.
const FADE_IN: f32 = 1_280.0;
/// Other sound after the voice is turned down by 20 dB within 240 ms. Whisper hears worse if it stops dead.
const TURNED_DOWN: f32 = 0.1;
const FADE_OUT: f32 = 3_840.0;

/// How much of the silence after a clip is encoded. More takes longer, and is nearer to what Whisper was trained on.
#[derive(Clone, Copy)]
struct Padding {
    /// The positions that stand for all of it.
    sampled: usize,
    /// For a model or a back end that can only cut the window short.
    smallest_window: usize,
}

const NARROW: Padding = Padding { sampled: 16, smallest_window: 128 };
/// Noise and single words need more.
const USUAL: Padding = Padding { sampled: 40, smallest_window: 320 };
const WIDE: Padding = Padding { sampled: 96, smallest_window: 512 };
/// A phrase is told from other sound best with none, and then every back end gives it the same score.
const CUT_SHORT: Padding = Padding { sampled: 0, smallest_window: 128 };
/// Positions of silence that are encoded one by one.
const SPARE_POSITIONS: usize = 6;
/// With less after the clip in a window that is cut short, Whisper repeats itself more and hears worse.
const SPARE_WINDOW: usize = 48;

/// Attention's work grows with the square of the window, and so does whisper.cpp's memory.
const LONGEST_FRAMES: usize = 800;

#[derive(Clone)]
pub struct Clip {
    pub samples: Vec<f32>,
    /// The level of each frame, as a share of the loudest.
    levels: Vec<f32>,
    voice: Voice,
    padding: Padding,
}

impl Clip {
    /// The clips that `samples` make: none if they are silent, and two, parted at a pause, if they are long.
    pub fn cut(mut samples: Vec<f32>) -> Vec<Self> {
        centre(&mut samples);
        let (first, second) = samples.split_at(pause_to_part_at(&samples).unwrap_or(0));
        [first, second].into_iter().filter_map(Self::prepare).collect()
    }

    /// `None` if it is too quiet or too short to hold a word.
    fn prepare(samples: &[f32]) -> Option<Self> {
        let levels: Vec<f32> = samples.chunks(FRAME).map(level).collect();
        let loudest = levels.iter().copied().fold(0.0, f32::max);
        let is_audible = |level: &f32| *level > loudest * FAINT;
        let (first, last) = (levels.iter().position(is_audible)?, levels.iter().rposition(is_audible)?);
        if loudest < SILENT || last - first < SHORTEST_FRAMES {
            return None;
        }
        let kept = first.saturating_sub(MARGIN_FRAMES)..levels.len().min(last + 1 + MARGIN_FRAMES);
        let lead = MARGIN_FRAMES.saturating_sub(first);
        let gain = LOUDEST / loudest;
        let sound = samples[kept.start * FRAME..samples.len().min(kept.end * FRAME)].iter().map(|sample| sample * gain);
        let samples = std::iter::repeat_n(0.0, lead * FRAME).chain(sound).collect();
        let levels: Vec<_> =
            std::iter::repeat_n(0.0, lead).chain(levels[kept].iter().map(|level| level / loudest)).collect();
        Some(Self { samples, voice: Voice::find(&levels).unwrap_or_default(), levels, padding: NARROW })
    }

    /// One second of it.
    pub fn silence() -> Self {
        let levels = vec![0.0; SAMPLE_RATE / FRAME];
        Self { samples: vec![0.0; SAMPLE_RATE], levels, voice: Voice::default(), padding: NARROW }
    }

    pub fn seconds(&self) -> f32 {
        self.samples.len() as f32 / SAMPLE_RATE as f32
    }

    /// How many positions to encode one by one, and how many for all the silence after them.
    pub(crate) fn sampled_window(&self) -> Option<(usize, usize)> {
        (self.padding.sampled > 0).then_some((self.levels.len() + SPARE_POSITIONS, self.padding.sampled))
    }

    /// The positions to encode, where the silence cannot be sampled. Whisper's own 1,500 take ten times as long.
    pub fn cut_window(&self) -> usize {
        (self.levels.len() + SPARE_WINDOW).next_multiple_of(16).max(self.padding.smallest_window)
    }

    /// For a second pass by the same model, which would otherwise only repeat the first one's errors.
    pub fn widened(&self) -> Self {
        Self { padding: WIDE, ..self.clone() }
    }

    pub fn for_spotting(&self) -> Self {
        Self { padding: CUT_SHORT, ..self.clone() }
    }

    /// For noise, and for a short word with no hint, which Whisper needs more window to tell from silence.
    pub fn padded(&self) -> Self {
        Self { padding: USUAL, ..self.clone() }
    }

    /// The loudest voice, if other sound comes before or after it.
    pub fn foreground(&self) -> Option<Self> {
        let Voice { start, end } = self.voice;
        start.or(end)?;
        let since = |frame: usize, at: usize| at.saturating_sub(frame * FRAME) as f32;
        let gain = |at| {
            let fade_in = start.map_or(1.0, |start| (since(start, at) / FADE_IN).min(1.0));
            fade_in * end.map_or(1.0, |end| TURNED_DOWN.powf((since(end, at) / FADE_OUT).min(1.0)))
        };
        let kept = self.samples.iter().enumerate().skip(start.unwrap_or(0) * FRAME);
        Self::prepare(&kept.map(|(at, sample)| sample * gain(at)).collect::<Vec<_>>())
    }

    /// Whether enough sound for another word comes after this frame.
    pub fn goes_on_after(&self, frame: usize) -> bool {
        let voiced = VOICED.max(self.room() * OVER_THE_ROOM);
        self.levels.iter().skip(frame).filter(|&&level| level > voiced).count() >= WORD_FRAMES
    }

    /// Talk has gaps, so it shows less between the words than before and after them.
    pub fn is_noisy(&self) -> bool {
        let mean = |levels: &[f32]| levels.iter().sum::<f32>() / levels.len() as f32;
        let sound = &self.levels[self.levels.iter().take_while(|&&level| level == 0.0).count()..];
        let edges = sound.first_chunk::<MARGIN_FRAMES>().zip(sound.last_chunk::<SHORTEST_FRAMES>());
        let (lead, tail) = edges.map_or((0.0, 0.0), |(lead, tail)| (mean(lead), mean(tail)));
        let is_surrounded = (lead > NOISY && tail > FAINT) || lead.min(tail) > NOISY_AROUND;
        self.room() > NOISY || tail > VOICED || is_surrounded || self.voice != Voice::default()
    }

    /// The level between words.
    fn room(&self) -> f32 {
        let mut heard: Vec<_> = self.levels.iter().copied().filter(|&level| level > 0.0).collect();
        heard.sort_by(f32::total_cmp);
        heard.get(heard.len() / 10).copied().unwrap_or(0.0)
    }
}

/// The middle of the quietest moment that leaves both parts short enough, if the whole is not.
fn pause_to_part_at(samples: &[f32]) -> Option<usize> {
    let (longest, reach) = (LONGEST_FRAMES * FRAME, MARGIN_FRAMES * FRAME / 2);
    let earliest = samples.len().checked_sub(longest + 1)?.max(reach);
    let places = (earliest..=longest.min(samples.len() - reach)).step_by(FRAME);
    let levels = places.map(|place| (place, level(&samples[place - reach..place + reach])));
    levels.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(place, _)| place)
}

/// Takes out a constant offset, and what a damaged file may hold in place of sound.
fn centre(samples: &mut [f32]) {
    for sample in samples.iter_mut() {
        *sample = if sample.is_finite() { sample.clamp(-4.0, 4.0) } else { 0.0 };
    }
    let offset = samples.iter().map(|&sample| f64::from(sample)).sum::<f64>() / samples.len() as f64;
    samples.iter_mut().for_each(|sample| *sample -= offset as f32);
}

pub fn level(frame: &[f32]) -> f32 {
    (frame.iter().map(|sample| sample * sample).sum::<f32>() / FRAME as f32).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Stretches of sound, each a level and a number of frames.
    fn clips(stretches: &[(f32, usize)]) -> Vec<Clip> {
        let stretch = |&(level, frames): &(f32, usize)| [level, -level].repeat(frames * FRAME / 2);
        Clip::cut(stretches.iter().flat_map(stretch).collect())
    }

    fn windows(stretches: &[(f32, usize)]) -> Vec<usize> {
        clips(stretches).iter().map(Clip::cut_window).collect()
    }

    #[test]
    fn the_window_follows_the_sound_and_not_the_silence() {
        assert_eq!(windows(&[(0.0, 500), (0.5, 50), (0.0, 500)]), [NARROW.smallest_window]);
        assert_eq!(windows(&[(0.5, 750)]), [816]);
        assert!(windows(&[(0.0001, 100)]).is_empty());
        assert!(windows(&[(0.0, 50), (0.9, 1), (0.0, 50)]).is_empty());
    }

    #[test]
    fn a_long_recording_is_parted_at_a_pause() {
        assert_eq!(windows(&[(0.5, 300), (0.0, 20), (0.5, 600)]), [368, 672]);
        assert!(matches!(windows(&[(0.5, 1500)])[..], [first, second] if first.max(second) <= 864));
    }

    #[test]
    fn quiet_speech_is_brought_up() {
        let samples = &clips(&[(0.001, 50)])[0].samples;
        assert!((samples[samples.len() - 2] - LOUDEST).abs() < 1e-3);
    }

    #[test]
    fn a_pause_is_not_the_end() {
        for room in [0.01, 0.1] {
            let clip = &clips(&[(0.5, 50), (room, 30), (0.2, 30), (room, 40)])[0];
            assert!(clip.goes_on_after(70));
            assert!(!clip.goes_on_after(120));
        }
    }
}
