//! Sound in and out: devices, files, resampling and chimes. What leaves here to be heard is 16 kHz mono.
//! It must never write a microphone's sound to disk.

mod capture;
mod chime;
mod device;
mod file;
mod health;
mod parts;
mod playback;
#[cfg(target_os = "linux")]
mod pulse;
mod resample;

use std::time::Duration;

use serde::Deserialize;

use crate::{error::Result, tasks};
pub(crate) use capture::{Captured, capture, capture_watched, take_dropped};
pub(crate) use chime::Chime;
pub(crate) use device::{is_switched_off, microphones, speakers};
pub(crate) use file::{decode, decode_command, read_file};
pub(crate) use health::CaptureHealth;
pub(crate) use parts::Parts;
pub(crate) use playback::{Playback, Speaker};
pub(crate) use resample::Resampler;

const RATE: u32 = crate::listen::RATE as u32;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    /// A device's id, or part of its id or name. Unset is the system's default.
    input: Option<String>,
    output: Option<String>,
    /// The microphone's channel, counted from 0.
    channel: Option<u16>,
    /// The ALSA cards of known microphone boards, which are tried before the system's default.
    #[serde(skip)]
    pub(crate) cards: Vec<&'static str>,
}

/// Mono sound at its own rate, to be played.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Sound {
    pub(crate) samples: Vec<f32>,
    pub(crate) rate: u32,
}

impl Sound {
    /// Its samples at the listener's rate. `None` if its own rate is absurd.
    pub(crate) fn as_heard(&self) -> Option<Vec<f32>> {
        self.samples_at(RATE)
    }

    /// `None` if either rate is absurd.
    pub(crate) fn samples_at(&self, rate: u32) -> Option<Vec<f32>> {
        let (mut resampler, mut samples) = (Resampler::new(self.rate, rate)?, Vec::new());
        resampler.push(&self.samples, &mut samples);
        resampler.finish(&mut samples);
        Some(samples)
    }

    /// From 10 ms before the first sample that is within 40 dB of the loudest.
    pub(crate) fn without_leading_silence(mut self) -> Self {
        let peak = self.samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
        let first = self.samples.iter().position(|sample| sample.abs() > peak / 100.0).unwrap_or(0);
        self.samples.drain(..first.saturating_sub(self.rate as usize / 100));
        self
    }

    pub(crate) fn times(mut self, gain: f32) -> Self {
        self.samples.iter_mut().for_each(|sample| *sample *= gain);
        self
    }

    pub(crate) fn lasts(&self) -> Duration {
        Duration::from_secs_f64(self.samples.len() as f64 / f64::from(self.rate.max(1)))
    }
}

/// Starts a thread for work on sound, which must not wait behind anything else. `work` runs again if it panics.
pub(crate) fn spawn(name: &'static str, mut work: impl FnMut() + Send + 'static) -> Result<()> {
    let work = move || {
        work();
        Ok(())
    };
    tasks::keep_thread(name, work).map(drop)
}

/// Floating-point sound can hold anything, and one NaN would stay in every filter that it passed through.
fn bounded(sample: f32) -> f32 {
    if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) }
}

/// Streams get over most errors. Where one does not, the lack of sound shows it.
fn is_fatal(error: &cpal::Error) -> bool {
    matches!(error.kind(), cpal::ErrorKind::DeviceNotAvailable | cpal::ErrorKind::StreamInvalidated)
}
