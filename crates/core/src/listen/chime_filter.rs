//! Takes the wake chime out of what the microphone hears, so that it need not be muted.
//! The chime is two pure tones, which no room can change in pitch. Speech loses only two narrow bands, and briefly.

use std::f32::consts::{PI, TAU};

use super::RATE;

/// The notes of the wake chime, in hertz.
pub const WAKE_NOTES: [f32; 2] = [1_568.0, 2_093.0];
const WIDTH_HZ: f32 = 120.0;
/// Long enough for a slow speaker to start, and for the room to stop ringing.
const LASTS: usize = RATE * 6 / 5;
const FADE: usize = RATE / 10;

pub(super) struct ChimeFilter {
    notches: [[Notch; 2]; 2],
    left: usize,
}

impl ChimeFilter {
    pub(super) fn new() -> Self {
        Self { notches: WAKE_NOTES.map(|hertz| [Notch::new(hertz); 2]), left: LASTS }
    }

    pub(super) fn filter(&mut self, sample: f32) -> f32 {
        let Some(left) = self.left.checked_sub(1) else { return sample };
        self.left = left;
        let filtered = self.notches.as_flattened_mut().iter_mut().fold(sample, |sample, notch| notch.filter(sample));
        sample + (filtered - sample) * (left as f32 / FADE as f32).min(1.0)
    }
}

/// The mean of a sound and of its copy through an all-pass filter, which is in antiphase at one pitch.
#[derive(Clone, Copy)]
struct Notch {
    first: f32,
    second: f32,
    past: [f32; 2],
}

impl Notch {
    fn new(hertz: f32) -> Self {
        let width = (PI * WIDTH_HZ / RATE as f32).tan();
        let second = (1.0 - width) / (1.0 + width);
        Self { first: -(1.0 + second) * (TAU * hertz / RATE as f32).cos(), second, past: [0.0; 2] }
    }

    fn filter(&mut self, sample: f32) -> f32 {
        let [last, older] = self.past;
        let now = sample - self.first * last - self.second * older;
        self.past = [now, last];
        (sample + self.second * now + self.first * last + older) / 2.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn peak(hertz: f32, during: std::ops::Range<usize>) -> f32 {
        let mut chime_filter = ChimeFilter::new();
        let heard: Vec<_> =
            (0..2 * RATE).map(|n| chime_filter.filter((TAU * hertz * n as f32 / RATE as f32).sin())).collect();
        heard[during].iter().fold(0.0, |peak, sample| sample.abs().max(peak))
    }

    #[test]
    fn only_the_chime_is_removed_and_only_for_a_while() {
        assert!(WAKE_NOTES.iter().all(|&hertz| peak(hertz, 1_000..16_000) < 0.01 && peak(hertz, LASTS..32_000) > 0.99));
        assert!([300.0, 1_000.0, 3_000.0].iter().all(|&hertz| peak(hertz, 1_000..16_000) > 0.95));
    }
}
