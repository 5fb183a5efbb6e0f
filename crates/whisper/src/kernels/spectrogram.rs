//! Whisper's input: the logarithm of the energy in each mel band, every 10 ms.

use std::{f32::consts::TAU, io, sync::Arc};

use realfft::{RealFftPlanner, RealToComplex};

use super::matrix::Matrix;
use super::weights::{Weights, numbers};

const LENGTH: usize = 400;
const STEP: usize = 160;
const BINS: usize = LENGTH / 2 + 1;
const SILENCE: f32 = 1e-10;
/// In powers of ten under the loudest.
const RANGE: f32 = 8.0;

pub(crate) struct Spectrogram {
    /// A row for each bin, and a column for each band.
    filters: Matrix,
    bands: usize,
    hann: Vec<f32>,
    transform: Arc<dyn RealToComplex<f32>>,
}

impl Spectrogram {
    pub(crate) fn load(weights: &mut Weights) -> io::Result<Self> {
        let bands = weights.shape.mel_bands;
        let filters = numbers(weights.source.mel_filters()?, bands * BINS, f32::from_le_bytes)?;
        Ok(Self {
            filters: Matrix::from_columns(BINS, filters.chunks(BINS)),
            bands,
            hann: (0..LENGTH).map(|at| 0.5 - 0.5 * (TAU * at as f32 / LENGTH as f32).cos()).collect(),
            transform: RealFftPlanner::new().plan_fft_forward(LENGTH),
        })
    }

    /// A row of bands for each frame. Silence follows the samples.
    pub(crate) fn of(&self, samples: &[f32], frames: usize) -> Vec<f32> {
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
        let energies = self.filters.after(&Vec::from_iter(power.chunks(BINS)));
        let energies = energies.chunks(self.filters.stride()).flat_map(|row| &row[..self.bands]);
        let mut levels: Vec<_> = energies.map(|energy| energy.max(SILENCE).log10()).collect();
        let floor = levels.iter().copied().fold(f32::MIN, f32::max) - RANGE;
        levels.resize(frames * self.bands, SILENCE.log10());
        levels.into_iter().map(|level| level.max(floor) / 4.0 + 1.0).collect()
    }
}
