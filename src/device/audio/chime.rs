//! The bridge's three sounds, made of pure notes.
//! The wake chime must have no other pitch in it, as listening filters out only those.

use std::f32::consts::{PI, TAU};

use super::Sound;
use crate::listen::WAKE_NOTES;

const RATE: u32 = 48_000;
const LEVEL: f32 = 0.25;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Chime {
    Wake,
    Success,
    Failure,
}

impl Chime {
    pub(crate) fn sound(self) -> Sound {
        let (notes, milliseconds): (&[f32], _) = match self {
            Self::Wake => (&WAKE_NOTES, 100),
            Self::Success => (&[784.0, 988.0, 1_175.0], 130),
            Self::Failure => (&[440.0, 311.0], 260),
        };
        let length = RATE * milliseconds / 1_000;
        // A note that swells and fades has no click at either end to spread over other pitches.
        let swell = move |n: u32| (PI * n as f32 / length as f32).sin().powi(2);
        let note = |&hertz: &f32| (0..length).map(move |n| swell(n) * (TAU * hertz * n as f32 / RATE as f32).sin());
        Sound { samples: notes.iter().flat_map(note).map(|sample| LEVEL * sample).collect(), rate: RATE }
    }
}
