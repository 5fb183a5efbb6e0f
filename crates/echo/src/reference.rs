//! The reply as the microphone's clock sees it. A loudspeaker and a microphone seldom share a clock, and a sound
//! server may stretch a stream, so the reply is read between its samples, at a pace that follows the echo.

use std::{array::from_fn, f64::consts::PI, sync::LazyLock};

use crate::{BLOCK, Block};

/// Of the windowed sinc that reads between samples.
const TAPS: usize = 32;
const PHASES: usize = 512;
static KERNELS: LazyLock<Vec<[f32; TAPS]>> = LazyLock::new(|| (0..PHASES).map(kernel).collect());

// Variances, in samples and blocks.
const FIRST_POSITION_DOUBT: f64 = 0.03;
const FIRST_DRIFT_DOUBT: f64 = 1e-3;
const POSITION_CHANGE: f64 = 1e-5;
const DRIFT_CHANGE: f64 = 2e-7;
/// The errors of neighbouring blocks are alike, so each says less than it seems to.
const CAUTION: f64 = 4.0;
/// 0.1%, as samples in a block.
const MOST_DRIFT: f64 = 0.001 * BLOCK as f64;

/// A Kalman filter of the place in the reply that the next block starts at.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    pub(crate) position: f64,
    /// How many samples more than a block's own pass in it.
    pub(crate) drift: f64,
    position_doubt: f64,
    drift_doubt: f64,
    covariance: f64,
}

impl Clock {
    pub(crate) fn new(position: f64, drift: f64) -> Self {
        Self { position, drift, position_doubt: FIRST_POSITION_DOUBT, drift_doubt: FIRST_DRIFT_DOUBT, covariance: 0.0 }
    }

    pub(crate) fn pace(&self) -> f64 {
        BLOCK as f64 + self.drift
    }

    /// Moves on to the next block, given how early the echo was in this one. Gives the correction that it made.
    pub(crate) fn tick(&mut self, (early_by, variance): (f32, f32)) -> f32 {
        let total = self.position_doubt + CAUTION * f64::from(variance);
        let (position_gain, drift_gain) = (self.position_doubt / total, self.covariance / total);
        self.drift = (self.drift + drift_gain * f64::from(early_by)).clamp(-MOST_DRIFT, MOST_DRIFT);
        let correction = position_gain * f64::from(early_by);
        self.position += correction + self.pace();

        self.drift_doubt -= drift_gain * self.covariance;
        self.covariance *= 1.0 - position_gain;
        self.position_doubt *= 1.0 - position_gain;
        self.position_doubt += 2.0 * self.covariance + self.drift_doubt + POSITION_CHANGE;
        self.covariance += self.drift_doubt;
        self.drift_doubt += DRIFT_CHANGE;
        correction as f32
    }
}

/// The block that starts at `position`, after the one before it. Each passes `pace` samples.
pub(crate) fn read(reply: &[f32], position: f64, pace: f64) -> [Block; 2] {
    [position - pace, position].map(|position| block(reply, position, pace))
}

fn block(reply: &[f32], position: f64, pace: f64) -> Block {
    let first = position.floor() as isize - TAPS as isize / 2;
    let around = part(reply, first, 2 * BLOCK);
    from_fn(|at| {
        let place = position - position.floor() + at as f64 * pace / BLOCK as f64;
        let place = (place * PHASES as f64).round() as usize;
        around[place / PHASES..].iter().zip(&KERNELS[place % PHASES]).map(|(sample, tap)| sample * tap).sum()
    })
}

/// There is silence before and after the reply.
pub(crate) fn part(reply: &[f32], first: isize, length: usize) -> Vec<f32> {
    let sample = |at: isize| reply.get(usize::try_from(at).ok()?).copied();
    (first..).take(length).map(|at| sample(at).unwrap_or(0.0)).collect()
}

fn kernel(phase: usize) -> [f32; TAPS] {
    from_fn(|tap| {
        let angle = PI * (tap as f64 - (TAPS / 2) as f64 - phase as f64 / PHASES as f64);
        let sinc = if angle == 0.0 { 1.0 } else { angle.sin() / angle };
        (sinc * (angle / (TAPS + 2) as f64).cos().powi(2)) as f32
    })
}
