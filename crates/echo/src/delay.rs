//! Finds where in the reply a piece of the microphone's sound comes from, by cross-correlation with the phase
//! transform (GCC-PHAT). Other speech must match nowhere, even in the same voice.

use realfft::num_complex::Complex32;

use crate::{BLOCK, RATE, energy, fft::Fft, filter::LEAD, reference};

const LENGTH: usize = 1 << 16;
/// A sound server may take two seconds to start a stream, and a Bluetooth speaker adds more.
pub(crate) const LONGEST_DELAY: usize = 5 * RATE / 2;
/// Sound that the microphone loses makes the delay shorter.
const SHORTEST_DELAY: isize = -(RATE as isize) / 2;
pub(crate) const LONGEST_PIECE: usize = 3 * RATE / 4;
/// What any loudspeaker plays, and a little drift does not blur.
const HERTZ: std::ops::Range<usize> = 200..5_000;
/// A peak is measured against the correlation before it, since after it come the room's reflections.
const USUAL_OVER: usize = RATE / 10;

#[derive(Clone, Copy)]
pub(crate) struct Match {
    /// Where the filter must read the reply for the piece's first sample.
    pub(crate) position: f64,
    /// How many times the usual correlation it is.
    pub(crate) clarity: f32,
}

pub(crate) struct Search(Fft);

/// The phases of a piece's spectrum, against those of the reply.
pub(crate) struct Comparison<'a> {
    fft: &'a mut Fft,
    phases: Vec<Complex32>,
    first: isize,
}

impl Search {
    pub(crate) fn new() -> Self {
        Self(Fft::new(LENGTH))
    }

    /// `piece` began `at` this many samples after the reply was handed to the loudspeaker.
    pub(crate) fn compare(&mut self, piece: &[f32], at: usize, reply: &[f32]) -> Comparison<'_> {
        let piece = &piece[..piece.len().min(LONGEST_PIECE)];
        let first = at as isize - (LONGEST_DELAY + USUAL_OVER) as isize;
        let played = reference::part(reply, first, LAGS + 2 * USUAL_OVER + piece.len());
        let [heard, played] = [piece.to_vec(), played].map(|sound| self.0.spectrum(faded(sound)));
        let mut phases = vec![Complex32::ZERO; heard.len()];
        for bin in HERTZ.start * LENGTH / RATE..HERTZ.end * LENGTH / RATE {
            phases[bin] = unit(played[bin] * heard[bin].conj());
        }
        Comparison { fft: &mut self.0, phases, first }
    }
}

const LAGS: usize = (LONGEST_DELAY as isize - SHORTEST_DELAY) as usize;

impl Comparison<'_> {
    /// By the strongest path through an unknown room.
    pub(crate) fn direct(&mut self) -> Option<Match> {
        let found = self.peak(self.phases.clone())?;
        Some(Match { position: found.position + LEAD as f64, ..found })
    }

    /// By all the paths through a room whose response is known.
    pub(crate) fn through(&mut self, response: Vec<f32>) -> Option<Match> {
        let response = self.fft.spectrum(response);
        self.peak(self.phases.iter().zip(response).map(|(phase, room)| phase * unit(room)).collect())
    }

    fn peak(&mut self, mut phases: Vec<Complex32>) -> Option<Match> {
        let correlation = self.fft.sound(&mut phases);
        let size = |lag: usize| correlation[lag].abs();
        let lag = (USUAL_OVER..USUAL_OVER + LAGS).max_by(|&a, &b| size(a).total_cmp(&size(b)))?;
        // A later place in the reply is an earlier path through the room.
        let before = &correlation[lag + BLOCK / 4..][..USUAL_OVER];
        // Two voices at one pitch match at every period of it, which the nearest part shows.
        let powers = [&before[..USUAL_OVER / 4], before, &correlation].map(|part| energy(part) / part.len() as f32);
        let usual = powers.into_iter().fold(f32::MIN_POSITIVE, f32::max).sqrt();
        let [left, top, right] = [lag - 1, lag, lag + 1].map(|lag| f64::from(correlation[lag]));
        let position = (self.first + lag as isize) as f64 + 0.5 * (left - right) / (left - 2.0 * top + right);
        Some(Match { position, clarity: size(lag) / usual }).filter(|found| found.position.is_finite())
    }
}

fn unit(value: Complex32) -> Complex32 {
    value / (value.norm_sqr() + f32::MIN_POSITIVE).sqrt()
}

/// Two sharp edges would match each other.
fn faded(mut sound: Vec<f32>) -> Vec<f32> {
    let length = sound.len();
    for at in 0..BLOCK.min(length) {
        let gain = (std::f32::consts::FRAC_PI_2 * at as f32 / BLOCK as f32).sin().powi(2);
        sound[at] *= gain;
        sound[length - 1 - at] *= gain;
    }
    sound
}
