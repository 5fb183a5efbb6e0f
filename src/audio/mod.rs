//! Sound in and out: devices, files and resampling. What leaves here for other modules is 16 kHz mono.
//! It must never write a microphone's sound to disk.

mod file;
mod resample;

pub(crate) use file::{decode, read_file};

/// Mono sound at its own rate, to be played.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Sound {
    pub(crate) samples: Vec<f32>,
    pub(crate) rate: u32,
}

impl Sound {
    pub(crate) fn lasts(&self) -> std::time::Duration {
        std::time::Duration::from_secs_f64(self.samples.len() as f64 / f64::from(self.rate.max(1)))
    }
}

/// Floating-point sound can hold anything, and one NaN would stay in every filter that it passed through.
fn bounded(sample: f32) -> f32 {
    if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) }
}
