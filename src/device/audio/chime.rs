//! The bridge's own sounds, made of pure notes.
//! The wake chime must have no other pitch in it, as listening filters out only those.

use std::f32::consts::{PI, TAU};

use super::Sound;
use crate::listen::WAKE_NOTES;

const RATE: u32 = 48_000;
const LEVEL: f32 = 0.25;
const LOUDEST: f32 = 0.9;
/// An alarm clock begins at a twelfth of that, and takes about a minute to reach it.
const GROWTH: f32 = 1.43;
const GROWING_RINGS: u8 = 7;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Chime {
    Wake,
    Success,
    Failure,
    /// A timer's.
    Bell,
    Reminder,
    /// An alarm clock's, which grows with the number of rings that came before it.
    Alarm(u8),
}

impl Chime {
    pub(crate) fn sound(self) -> Sound {
        let (notes, milliseconds): (&[f32], _) = match self {
            Self::Wake => (&WAKE_NOTES, 100),
            Self::Success => (&[784.0, 988.0, 1_175.0], 130),
            Self::Failure => (&[440.0, 311.0], 260),
            Self::Bell => return struck(&[1_568.0, 1_568.0, 1_568.0, 1_568.0], 180, 2.0 * LEVEL),
            Self::Reminder => return struck(&[880.0, 659.0], 300, 2.0 * LEVEL),
            Self::Alarm(earlier) => {
                let level = LOUDEST / GROWTH.powi(GROWING_RINGS.saturating_sub(earlier).into());
                return struck(&[523.0, 659.0, 784.0, 1_047.0].repeat(3), 220, level);
            }
        };
        let length = RATE * milliseconds / 1_000;
        // A note that swells and fades has no click at either end to spread over other pitches.
        let swell = move |n: u32| (PI * n as f32 / length as f32).sin().powi(2);
        let note = |&hertz: &f32| (0..length).map(move |n| swell(n) * (TAU * hertz * n as f32 / RATE as f32).sin());
        Sound { samples: notes.iter().flat_map(note).map(|sample| LEVEL * sample).collect(), rate: RATE }
    }
}

/// Notes that are struck so many milliseconds apart, and ring on as a bell's do. `peak` is the loudest sample.
fn struck(notes: &[f32], apart: u32, peak: f32) -> Sound {
    /// The multiples of a note's pitch that a bar of metal has, and how strong each is.
    const PARTIALS: [(f32, f32); 3] = [(1.0, 1.0), (2.0, 0.35), (2.76, 0.2)];
    let (step, rings_for) = ((RATE * apart / 1_000) as usize, RATE as usize / 2);
    let mut samples = vec![0.0; step * notes.len().saturating_sub(1) + rings_for];
    for (at, hertz) in notes.iter().enumerate() {
        for (n, sample) in samples[at * step..][..rings_for].iter_mut().enumerate() {
            let seconds = n as f32 / RATE as f32;
            let envelope = (seconds / 0.004).min(1.0) * (1.0 - n as f32 / rings_for as f32).powi(3);
            let tone: f32 = PARTIALS.iter().map(|(times, share)| share * (TAU * hertz * times * seconds).sin()).sum();
            *sample += envelope * tone;
        }
    }
    let loudest = samples.iter().fold(f32::EPSILON, |loudest, sample| sample.abs().max(loudest));
    Sound { samples, rate: RATE }.times(peak / loudest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_alarm_grows_and_never_clips() {
        let peak = |rings| Chime::Alarm(rings).sound().samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
        assert_eq!([0, 3, 7, 200].map(|rings| (100.0 * peak(rings)).round()), [7.0, 22.0, 90.0, 90.0]);
    }
}
