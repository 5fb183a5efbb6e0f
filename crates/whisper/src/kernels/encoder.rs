//! Sound to one row of features for each position of the window.

use std::io;

use rayon::prelude::*;
use rten_simd::SimdUnaryOp;
use rten_vecmath::Gelu;

use super::attention::SelfAttention;
use super::floats::{Norm, add};
use super::layer::{Perceptron, by_rows, share};
use super::matrix::Matrix;
use super::spectrogram::Spectrogram;
use super::weights::Weights;
use super::window::{POSITIONS, Window};

const PROBE_SAMPLES: usize = 16;
/// How many times as long as a plain row a sink's is.
const LEAST_SINK: f32 = 4.0;
const TAPS: usize = 3;

pub(crate) struct Encoder {
    spectrogram: Spectrogram,
    convolutions: [Convolution; 2],
    positions: Vec<f32>,
    layers: Vec<(SelfAttention, Perceptron)>,
    norm: Norm,
}

impl Encoder {
    pub(crate) fn load(weights: &mut Weights) -> io::Result<Self> {
        let shape = weights.shape;
        let layer = |layer| {
            let name = format!("encoder.blocks.{layer}");
            Ok((SelfAttention::load(weights, &format!("{name}.attn"))?, Perceptron::load(weights, &name)?))
        };
        Ok(Self {
            layers: (0..shape.encoder_layers).map(layer).collect::<io::Result<_>>()?,
            spectrogram: Spectrogram::load(weights)?,
            convolutions: [
                Convolution::load(weights, "encoder.conv1", shape.mel_bands, 1)?,
                Convolution::load(weights, "encoder.conv2", shape.width, 2)?,
            ],
            positions: weights.floats("encoder.positional_embedding", POSITIONS * shape.width)?,
            norm: weights.norm("encoder.ln_post")?,
        })
    }

    /// A row for each of the window's positions.
    pub(crate) fn encode(&self, samples: &[f32], window: &Window, unwanted: &dyn Fn() -> bool) -> Option<Vec<f32>> {
        let mut rows = self.layers(samples, window, unwanted)?;
        by_rows(&mut rows, self.norm.gain.len(), |_, rows| rows.copy_from_slice(&self.norm.apply(rows)));
        Some(rows)
    }

    /// Whether the first of `sinks` is one in these weights too, which may have been trained further.
    pub(crate) fn has_sink(&self, sinks: &[usize]) -> bool {
        let window = Window::sampled(1, PROBE_SAMPLES, sinks);
        let rows = self.layers(&[], &window, &|| false).unwrap_or_default();
        let lengths: Vec<f32> =
            rows.chunks(self.norm.gain.len()).map(|row| row.iter().map(|it| it * it).sum::<f32>().sqrt()).collect();
        lengths.get(1 + PROBE_SAMPLES).is_some_and(|sink| *sink > LEAST_SINK * lengths[PROBE_SAMPLES])
    }

    fn layers(&self, samples: &[f32], window: &Window, unwanted: &dyn Fn() -> bool) -> Option<Vec<f32>> {
        let width = self.norm.gain.len();
        // The last row of a convolution lacks a neighbour, so two more give one that is plain silence.
        let spare = if window.sampled.is_empty() { 0 } else { 2 };
        let frames = self.spectrogram.of(samples, 2 * (window.whole + spare));
        let mut rows = self.convolutions.iter().fold(frames, |rows, convolution| convolution.apply(&rows));
        let silence = rows.split_off(window.whole * width);
        add(&mut rows, &self.positions);
        for (position, _) in &window.sampled {
            let position = &self.positions[position * width..];
            rows.extend(silence[..width].iter().zip(position).map(|(silence, position)| silence + position));
        }
        let log_weights = window.log_weights();
        for (attention, perceptron) in &self.layers {
            if unwanted() {
                return None;
            }
            attention.among(&mut rows, &log_weights);
            perceptron.apply(&mut rows);
        }
        Some(rows)
    }
}

struct Convolution {
    /// A row for each channel of each tap, so that neighbouring input rows multiply it as they lie.
    weights: Matrix,
    bias: Vec<f32>,
    inputs: usize,
    stride: usize,
}

impl Convolution {
    fn load(weights: &mut Weights, name: &str, inputs: usize, stride: usize) -> io::Result<Self> {
        let outputs = weights.shape.width;
        let stored = weights.halves(&format!("{name}.weight"), outputs * inputs * TAPS)?;
        let by_tap = |at: usize| stored[(at / (TAPS * inputs) * inputs + at % inputs) * TAPS + at / inputs % TAPS];
        let ordered: Vec<_> = (0..stored.len()).map(by_tap).collect();
        Ok(Self {
            weights: Matrix::from_columns(TAPS * inputs, ordered.chunks(TAPS * inputs)),
            bias: weights.floats(&format!("{name}.bias"), outputs)?,
            inputs,
            stride,
        })
    }

    fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let edge = vec![0.0; self.inputs];
        let padded = [&edge, rows, &edge].concat();
        let windows: Vec<_> = padded.windows(TAPS * self.inputs).step_by(self.stride * self.inputs).collect();
        let piece = |windows: &[&[f32]]| {
            let mut output = self.weights.after(windows);
            output.chunks_mut(self.bias.len()).for_each(|row| add(row, &self.bias));
            Gelu {}.map_mut(&mut output);
            output
        };
        windows.par_chunks(share(windows.len())).map(piece).collect::<Vec<_>>().concat()
    }
}
