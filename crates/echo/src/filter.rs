//! Learns the way from the loudspeaker to the microphone, with a partitioned frequency-domain Kalman filter.
//! What it cannot explain slows its learning, so a person who speaks over the reply does not spoil it.

use std::{array::from_fn, collections::VecDeque};

use realfft::num_complex::Complex32;

use crate::{BINS, BLOCK, Block, Powers, Spectrum, fft::Fft};

/// Each holds one block of the response, which makes 450 ms.
pub(crate) const PARTITIONS: usize = 28;
/// Where in the response its strongest path is put. The loudspeaker's own filter rings before that.
pub(crate) const LEAD: usize = BLOCK + BLOCK / 4;
/// What is expected of an unknown room, as shares of the echo's power: before the strongest path, with it, and in the
/// next partition. Each later one has `DECAY` of the one before.
const PRIOR: [f32; 3] = [0.02, 0.6, 0.25];
const DECAY: f32 = 0.62;
/// The share of the response's power by which it may change with each block.
const CHANGE: f32 = 1e-4;
/// In theory 0.5. Blocks of speech are much alike, so each tells less than that assumes.
const TRUST: f32 = 0.2;
/// The weight of the past in the estimate of all other sound.
const NOISE_MEMORY: f32 = 0.5;
/// About the rounding noise of 16 bits.
const LEAST_NOISE: f32 = 1e-7;

pub(crate) struct Filter {
    fft: Fft,
    response: Vec<Spectrum>,
    /// The variance of each number in the response.
    doubt: Vec<Powers>,
    /// The reference's spectra, the newest first.
    played: VecDeque<Spectrum>,
    noise: Powers,
}

/// What the filter made of one block.
pub(crate) struct Cancelled {
    pub(crate) residual: Block,
    pub(crate) echo: Powers,
    /// How much of the echo it expects to have missed.
    pub(crate) missed: Powers,
    /// By how many samples the echo came earlier than predicted, and the variance of that.
    pub(crate) early_by: (f32, f32),
}

impl Filter {
    /// For an echo with `gain` times the power of the reference.
    pub(crate) fn new(gain: f32) -> Self {
        let mut filter = Self {
            fft: Fft::new(2 * BLOCK),
            response: vec![[Complex32::ZERO; BINS]; PARTITIONS],
            doubt: vec![[0.0; BINS]; PARTITIONS],
            played: vec![[Complex32::ZERO; BINS]; PARTITIONS].into(),
            noise: [0.0; BINS],
        };
        for (at, doubt) in filter.doubt.iter_mut().enumerate() {
            doubt.fill(gain * PRIOR[at.min(2)] * DECAY.powi(at.saturating_sub(2) as i32));
        }
        filter
    }

    /// Makes it ready to learn again, as if this share of the response's power were wrong.
    pub(crate) fn doubt(&mut self, share: f32) {
        for (doubt, response) in self.doubt.iter_mut().zip(&self.response) {
            let mean = response.iter().map(Complex32::norm_sqr).sum::<f32>() / BINS as f32;
            doubt.iter_mut().for_each(|doubt| *doubt = doubt.max(share * mean));
        }
    }

    /// The volume has changed.
    pub(crate) fn amplify(&mut self, gain: f32) {
        self.response.as_flattened_mut().iter_mut().for_each(|value| *value *= gain);
        self.doubt.as_flattened_mut().iter_mut().for_each(|doubt| *doubt *= gain * gain);
    }

    pub(crate) fn impulse_response(&mut self) -> Vec<f32> {
        self.response.iter().flat_map(|&partition| self.fft.blocks(partition)[0]).collect()
    }

    /// Takes the next block of the reference, after the one before it.
    pub(crate) fn play(&mut self, blocks: [Block; 2]) {
        self.played.pop_back();
        self.played.push_front(self.fft.of_blocks(blocks));
    }

    /// As if all that has been played had been read this fraction of a sample further on.
    pub(crate) fn advance(&mut self, samples: f32) {
        let turns: Spectrum = from_fn(|bin| Complex32::cis(frequency(bin) * samples));
        for played in &mut self.played {
            played.iter_mut().zip(&turns).for_each(|(value, turn)| *value *= turn);
        }
    }

    /// Takes what the microphone heard during the block that was played last, and learns from it.
    pub(crate) fn cancel(&mut self, heard: &Block) -> Cancelled {
        let (mut echo, mut missed) = ([Complex32::ZERO; BINS], [0.0; BINS]);
        for ((played, response), doubt) in self.played.iter().zip(&self.response).zip(&self.doubt) {
            for bin in 0..BINS {
                echo[bin] += played[bin] * response[bin];
                // The error is one block long, and the transform two.
                missed[bin] += 0.5 * played[bin].norm_sqr() * doubt[bin];
            }
        }
        let [_, echo] = self.fft.blocks(echo);
        let residual: Block = from_fn(|at| heard[at] - echo[at]);
        let [echo, error] = [echo, residual].map(|block| self.fft.of_blocks([[0.0; BLOCK], block]));
        self.noise = from_fn(|bin| NOISE_MEMORY * self.noise[bin] + (1.0 - NOISE_MEMORY) * error[bin].norm_sqr());
        let weights: Powers = from_fn(|bin| 0.5 / (missed[bin] + self.noise[bin] + LEAST_NOISE));
        self.learn(&error, &weights);
        Cancelled { residual, echo: echo.map(|bin| bin.norm_sqr()), missed, early_by: shift(&echo, &error, &weights) }
    }

    fn learn(&mut self, error: &Spectrum, weights: &Powers) {
        for ((played, response), doubt) in self.played.iter().zip(&mut self.response).zip(&mut self.doubt) {
            let mut step = [Complex32::ZERO; BINS];
            for bin in 0..BINS {
                let gain = doubt[bin] * weights[bin];
                step[bin] = played[bin].conj() * error[bin] * gain;
                doubt[bin] *= 1.0 - TRUST * gain * played[bin].norm_sqr();
                doubt[bin] += CHANGE * response[bin].norm_sqr();
            }
            // A partition is one block long. The rest of the step would wrap around.
            let [step, _] = self.fft.blocks(step);
            let step = self.fft.of_blocks([step, [0.0; BLOCK]]);
            response.iter_mut().zip(step).for_each(|(value, step)| *value += step);
        }
    }
}

/// A small shift in time leaves an error that is the echo's derivative. This is its least-squares size and variance.
fn shift(echo: &Spectrum, error: &Spectrum, weights: &Powers) -> (f32, f32) {
    let (mut product, mut information) = (0.0, f32::EPSILON);
    for bin in 0..BINS {
        let frequency = frequency(bin);
        product += weights[bin] * frequency * (echo[bin].conj() * error[bin]).im;
        information += weights[bin] * frequency * frequency * echo[bin].norm_sqr();
    }
    (product / information, 1.0 / information)
}

/// In radians for each sample.
fn frequency(bin: usize) -> f32 {
    std::f32::consts::PI * bin as f32 / BLOCK as f32
}
