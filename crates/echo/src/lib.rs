//! Takes the echo of a reply out of the microphone's sound, and finds what a person says over it. All sound is 16 kHz
//! mono. It does no I/O and reads no clock, and what it cannot tell from the reply is never a person.
#![doc(hidden)]

mod canceller;
mod delay;
mod fft;
mod filter;
mod history;
mod phrase;
mod reference;
mod suppressor;
#[cfg(test)]
mod tests;
mod tracker;

pub use canceller::{Canceller, Phrase};

const RATE: usize = 16_000;
/// The samples that are worked on at once, 16 ms.
const BLOCK: usize = 256;
/// Of the spectrum of two blocks.
const BINS: usize = BLOCK + 1;

type Block = [f32; BLOCK];
type Spectrum = [realfft::num_complex::Complex32; BINS];
type Powers = [f32; BINS];

fn energy(sound: &[f32]) -> f32 {
    sound.iter().map(|sample| sample * sample).sum()
}
