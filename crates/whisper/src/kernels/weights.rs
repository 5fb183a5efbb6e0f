//! Reads tensors, under their names in OpenAI's checkpoints, into the forms that they are used in.

use std::io::{self, Read};

use half::f16;

use super::Shape;
use super::floats::Norm;
use super::product::{Kernel, Linear};

/// The bytes of a model, as a q8_0 ggml file stores them.
pub trait Source {
    fn mel_filters(&mut self) -> io::Result<&mut dyn Read>;
    fn tensor(&mut self, name: &str) -> io::Result<&mut dyn Read>;
}

pub(crate) struct Weights<'a> {
    pub(crate) shape: Shape,
    pub(crate) source: &'a mut dyn Source,
    pub(crate) kernel: Kernel,
}

impl Weights<'_> {
    pub(crate) fn floats(&mut self, name: &str, count: usize) -> io::Result<Vec<f32>> {
        numbers(self.source.tensor(name)?, count, f32::from_le_bytes)
    }

    pub(crate) fn halves(&mut self, name: &str, count: usize) -> io::Result<Vec<f32>> {
        numbers(self.source.tensor(name)?, count, |bytes| f16::from_le_bytes(bytes).to_f32())
    }

    pub(crate) fn norm(&mut self, name: &str) -> io::Result<Norm> {
        let [gain, bias] = ["weight", "bias"].map(|part| self.floats(&format!("{name}.{part}"), self.shape.width));
        Ok(Norm { gain: gain?, bias: bias? })
    }

    pub(crate) fn linear(&mut self, name: &str, inputs: usize, outputs: usize) -> io::Result<Linear> {
        let bias = self.floats(&format!("{name}.bias"), outputs)?;
        Ok(self.unbiased(name, inputs, outputs)?.with_bias(&bias))
    }

    pub(crate) fn unbiased(&mut self, name: &str, inputs: usize, outputs: usize) -> io::Result<Linear> {
        Linear::read(self.source.tensor(&format!("{name}.weight"))?, inputs, outputs, self.kernel)
    }
}

pub(crate) fn numbers<const BYTES: usize>(
    from: &mut dyn Read,
    count: usize,
    parse: impl Fn([u8; BYTES]) -> f32,
) -> io::Result<Vec<f32>> {
    let mut bytes = vec![0; count * BYTES];
    from.read_exact(&mut bytes)?;
    Ok(bytes.as_chunks().0.iter().copied().map(parse).collect())
}
