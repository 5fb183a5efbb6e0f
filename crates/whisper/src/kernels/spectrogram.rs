//! Whisper's input: the logarithm of the energy in each mel band, every 10 ms.

use std::{f32::consts::TAU, io, sync::Arc};

use realfft::{RealFftPlanner, RealToComplex};
use rten_gemm::GemmInputB;

use super::floats::{matrix, multiply};
use super::weights::{Weights, numbers};

const LENGTH: usize = 400;
const STEP: usize = 160;
const BINS: usize = LENGTH / 2 + 1;
const SILENCE: f32 = 1e-10;
/// In powers of ten under the loudest.
const RANGE: f32 = 8.0;

pub(crate) struct Spectrogram {
    filters: Vec<f32>,
    hann: Vec<f32>,
    transform: Arc<dyn RealToComplex<f32>>,
}

impl Spectrogram {
    pub(crate) fn load(weights: &mut Weights) -> io::Result<Self> {
        Ok(Self {
            filters: numbers(weights.source.mel_filters()?, weights.shape.mel_bands * BINS, f32::from_le_bytes)?,
            hann: (0..LENGTH).map(|at| 0.5 - 0.5 * (TAU * at as f32 / LENGTH as f32).cos()).collect(),
            transform: RealFftPlanner::new().plan_fft_forward(LENGTH),
        })
    }

    /// A row of bands for each frame. Silence follows the samples.
    pub(crate) fn of(&self, samples: &[f32], frames: usize) -> Vec<f32> {
        let bands = self.filters.len() / BINS;
        let sounding = frames.min((samples.len() + LENGTH / 2) / STEP + 1);
        let (mut frame, mut spectrum) = (self.transform.make_input_vec(), self.transform.make_output_vec());
        let mut power = Vec::with_capacity(sounding * BINS);
        for start in (0..sounding).map(|frame| frame * STEP) {
            for (at, (value, weight)) in frame.iter_mut().zip(&self.hann).enumerate() {
                // Before its start, the sound is mirrored.
                *value = weight * samples.get((start + at).abs_diff(LENGTH / 2)).unwrap_or(&0.0);
            }
            self.transform.process(&mut frame, &mut spectrum).expect("the transform made both buffers");
            power.extend(spectrum.iter().map(|bin| bin.norm_sqr()));
        }
        let filters = GemmInputB::Unpacked(matrix(&self.filters, bands, BINS, BINS).transposed());
        let mut levels = multiply(matrix(&power, sounding, BINS, BINS), filters, Default::default());
        levels.iter_mut().for_each(|level| *level = level.max(SILENCE).log10());
        let floor = levels.iter().copied().fold(f32::MIN, f32::max) - RANGE;
        levels.resize(frames * bands, SILENCE.log10());
        levels.into_iter().map(|level| level.max(floor) / 4.0 + 1.0).collect()
    }
}
