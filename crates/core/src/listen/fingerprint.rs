//! Tells whether two microphones heard the same speech, whatever words each made of it.
//! It follows how the harmonics of the voice move, which an echo blurs and no other speaker repeats.

use std::{f32::consts::TAU, ops::Range};

use realfft::RealFftPlanner;

use super::RATE;

/// Long enough to part the harmonics of a low voice.
const WINDOW: usize = 1_024;
const HOP: usize = RATE / 50;
/// From 125 Hz to about 3 kHz, which is what carries into another room.
const BINS: Range<usize> = 8..200;
/// Levels are compared this many bins apart, which leaves the harmonics and cancels the colour of a microphone.
const BIN_GAP: usize = 3;
const MOST_SAMPLES: usize = 4 * RATE;
/// In frames: two listeners may start the same utterance almost a second apart.
const MOST_LAG: usize = 40;
/// Two commands often share their first words, so each part must correlate, and not far less than the best one.
const PARTS: usize = 3;
const SAME: Least = Least { whole: 0.3, part: 0.18, share_of_best: 0.35 };
const SIMILAR: Least = Least { whole: 0.22, part: 0.1, share_of_best: 0.3 };

type Frame = Vec<f32>;

/// The default is of no sound.
#[derive(Default)]
pub struct Fingerprint(Vec<Frame>);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Likeness {
    Same,
    /// The same speech under loud talk, or other speech with this faintly behind it.
    Similar,
    Different,
    /// One of the two has no sound.
    Unknown,
}

/// The correlations that a likeness needs.
struct Least {
    whole: f32,
    part: f32,
    share_of_best: f32,
}

impl Fingerprint {
    /// Levels are not compressed, so the loudest voice counts most, and a second speaker next door hardly at all.
    pub fn of(speech: &[f32]) -> Self {
        let slopes = power_spectra(&speech[..speech.len().min(MOST_SAMPLES)]).into_iter().map(|spectrum| {
            // Higher harmonics are fainter, and tell more.
            let levels: Frame = spectrum.iter().zip(BINS).map(|(power, bin)| (power * bin as f32).sqrt()).collect();
            difference(&levels[BIN_GAP..], &levels)
        });
        let slopes: Vec<_> = slopes.collect();
        // What never moves is a hum, or the room's own colour.
        let mean = |bin: usize| slopes.iter().map(|frame| frame[bin]).sum::<f32>() / slopes.len() as f32;
        let means: Frame = (0..BINS.len() - BIN_GAP).map(mean).collect();
        Self(slopes.iter().map(|frame| difference(frame, &means)).collect())
    }

    /// `nearer` is from the microphone that heard it better.
    pub fn compare(&self, nearer: &Self) -> Likeness {
        if self.0.is_empty() || nearer.0.is_empty() {
            return Likeness::Unknown;
        }
        let score = |(own, theirs): (usize, usize)| {
            self.0.iter().skip(own).zip(nearer.0.iter().skip(theirs)).map(|(own, theirs)| dot(own, theirs)).sum::<f32>()
        };
        let starts = (0..=MOST_LAG).flat_map(|lag| [(lag, 0), (0, lag)]).map(|starts| (score(starts), starts));
        let (own, theirs) = starts.max_by(|a, b| a.0.total_cmp(&b.0)).map_or((0, 0), |(_, starts)| starts);
        // A distant microphone may have more, from a television, or only a part.
        if self.holds(nearer, (own, theirs), &SAME) || nearer.holds(self, (theirs, own), &SAME) {
            Likeness::Same
        } else if self.holds(nearer, (own, theirs), &SIMILAR) {
            Likeness::Similar
        } else {
            Likeness::Different
        }
    }

    /// Whether all of the speech in `other` is in this one, if the two `starts` are the same moment.
    fn holds(&self, other: &Self, starts: (usize, usize), least: &Least) -> bool {
        // The parts hold equal shares of the other's energy, so that none is only silence.
        let total: f32 = other.0.iter().map(|frame| dot(frame, frame)).sum();
        let (mut parts, mut whole) = ([Correlation::default(); PARTS], Correlation::default());
        let silence = vec![0.0; BINS.len()];
        for (at, theirs) in other.0.iter().enumerate() {
            let own = (at + starts.0).checked_sub(starts.1).and_then(|at| self.0.get(at)).unwrap_or(&silence);
            whole.add(own, theirs);
            parts[((whole.energies.1 / total * PARTS as f32) as usize).min(PARTS - 1)].add(own, theirs);
        }
        let parts = parts.map(Correlation::value);
        let best = parts.into_iter().fold(0.0, f32::max);
        whole.value() > least.whole && parts.iter().all(|&part| part > least.part.max(least.share_of_best * best))
    }
}

#[derive(Clone, Copy, Default)]
struct Correlation {
    product: f32,
    energies: (f32, f32),
}

impl Correlation {
    fn add(&mut self, a: &[f32], b: &[f32]) {
        self.product += dot(a, b);
        self.energies = (self.energies.0 + dot(a, a), self.energies.1 + dot(b, b));
    }

    fn value(self) -> f32 {
        self.product / (self.energies.0.sqrt() * self.energies.1.sqrt()).max(f32::MIN_POSITIVE)
    }
}

fn power_spectra(speech: &[f32]) -> Vec<Frame> {
    let fft = RealFftPlanner::new().plan_fft_forward(WINDOW);
    let hann: Vec<_> = (0..WINDOW).map(|n| 0.5 - 0.5 * (TAU * n as f32 / WINDOW as f32).cos()).collect();
    let mut spectrum = fft.make_output_vec();
    let spectra = speech.windows(WINDOW).step_by(HOP).filter_map(|window| {
        let mut tapered: Vec<_> = window.iter().zip(&hann).map(|(sample, taper)| sample * taper).collect();
        fft.process(&mut tapered, &mut spectrum).ok()?;
        Some(spectrum[BINS].iter().map(|bin| bin.norm_sqr()).collect())
    });
    spectra.collect()
}

fn difference(a: &[f32], b: &[f32]) -> Frame {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Stand-ins for speech, for tests.
#[cfg(any(test, feature = "fixtures"))]
pub mod voice {
    use super::*;

    /// A syllable of a fifth of a second at each of these pitches, in hertz.
    pub fn syllables(pitches: &[u16]) -> Vec<f32> {
        let length = RATE / 5;
        let syllable = |&pitch: &u16| {
            (0..length).map(move |n| {
                let phase = TAU * f32::from(pitch) * n as f32 / RATE as f32;
                let buzz: f32 = (1..=12_u8).map(f32::from).map(|k| (k * phase).sin() / k).sum();
                0.2 * buzz * (TAU / 2.0 * n as f32 / length as f32).sin()
            })
        };
        pitches.iter().flat_map(syllable).collect()
    }

    /// The same sound later, quieter, with echoes and over noise.
    pub fn from_afar(sound: &[f32]) -> Vec<f32> {
        let mut heard = vec![0.0; sound.len() + RATE / 2];
        for (delay, gain) in [(3_000, 0.1), (3_217, -0.09), (3_561, 0.08), (4_103, 0.06), (4_999, -0.05)] {
            heard[delay..].iter_mut().zip(sound).for_each(|(heard, sample)| *heard += gain * sample);
        }
        let mut seed = 1_u32;
        for sample in &mut heard {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            *sample += 0.04 * (seed as f32 / u32::MAX as f32 - 0.5);
        }
        heard
    }
}

#[cfg(test)]
mod tests {
    use super::{voice::*, *};

    const SENTENCE: [u16; 6] = [120, 141, 109, 163, 131, 98];

    fn matches(heard: &[f32]) -> bool {
        Fingerprint::of(heard).compare(&Fingerprint::of(&syllables(&SENTENCE))) == Likeness::Same
    }

    #[test]
    fn speech_is_known_again_from_another_room() {
        assert!(matches(&from_afar(&syllables(&SENTENCE))));
        assert!(matches(&from_afar(&syllables(&[&SENTENCE[..], &[200, 180, 220]].concat()))));
    }

    #[test]
    fn other_speech_in_the_same_rhythm_is_not_even_if_it_starts_alike() {
        assert!(!matches(&from_afar(&syllables(&[205, 187, 231, 176, 214, 193]))));
        assert!(!matches(&syllables(&[120, 141, 109, 176, 214, 187])));
    }

    #[test]
    fn it_is_known_under_quieter_talk_or_cut_short_but_not_behind_another_speaker() {
        let with_other = |gain: f32| {
            let sounds = syllables(&SENTENCE).into_iter().zip(syllables(&[205, 187, 231, 176, 214, 193]));
            from_afar(&Vec::from_iter(sounds.map(|(own, other)| own + gain * other)))
        };
        assert!(matches(&with_other(0.5)) && matches(&from_afar(&syllables(&SENTENCE[..4]))));
        assert!(!matches(&with_other(5.0)));
    }

    #[test]
    fn silence_and_scraps_match_nothing() {
        for sound in [&[][..], &[0.5; 100], &[0.0; RATE]] {
            assert!(!matches(sound) && Fingerprint::of(sound).compare(&Fingerprint::of(sound)) != Likeness::Same);
        }
    }
}
