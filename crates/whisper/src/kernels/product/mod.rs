//! The product of 8-bit weights and 8-bit inputs, which is most of Whisper's work. Both have a scale for every 32
//! numbers, as in ggml's q8_0. Unlike ggml's, the weights are interleaved so that each lane of a vector is an output
//! of its own: nothing is summed across lanes, and scaling takes one step in nine.

#[cfg(target_arch = "aarch64")]
mod arm;
#[cfg(target_arch = "x86_64")]
mod avx;
mod inputs;
#[cfg(target_arch = "x86_64")]
mod sse;
#[cfg(test)]
mod tests;
mod tile;

use std::io::{self, Read};

use half::f16;
use rayon::prelude::*;

pub(crate) use inputs::Inputs;
use inputs::Quantised;

/// The inputs that share a scale.
const BLOCK: usize = 32;
/// The inputs that one instruction sums in each lane.
const GROUP: usize = 4;
/// The outputs that are stored side by side.
const PANEL: usize = 32;
/// A half-precision scale, and the numbers.
const STORED_BLOCK: usize = 2 + BLOCK;
/// Less than this, about 70 kB, is not worth handing to another thread.
const FEWEST_BLOCKS: usize = 64;

/// The weights from one block of inputs to one panel of outputs.
#[derive(Clone, Default)]
#[repr(C, align(64))]
struct Block {
    scales: [f32; PANEL],
    groups: [[[i8; GROUP]; PANEL]; BLOCK / GROUP],
}

/// One panel's share of a product.
struct Work<'a> {
    panel: &'a [Block],
    bias: &'a [f32; PANEL],
    /// Whole rows, each as long as `panel`.
    inputs: &'a [Quantised],
    /// Starts at the panel's first output in the first row.
    outputs: &'a mut [f32],
    stride: usize,
}

/// Exists only if this processor can run it.
#[derive(Clone, Copy)]
pub(crate) struct Kernel {
    pub(crate) name: &'static str,
    run: unsafe fn(Work),
}

impl Kernel {
    /// The fastest first.
    pub(crate) fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "aarch64")]
        let all = arm::kernels();
        #[cfg(target_arch = "x86_64")]
        let all = avx::kernels().into_iter().chain(sse::kernels());
        #[cfg(not(any(target_arch = "aarch64", target_arch = "x86_64")))]
        let all: [Option<Self>; 0] = [];
        all.into_iter().flatten()
    }
}

pub(crate) struct Linear {
    /// Panel by panel, the last filled up with zeros.
    blocks: Vec<Block>,
    bias: Vec<[f32; PANEL]>,
    /// The blocks in a panel.
    depth: usize,
    outputs: usize,
    kernel: Kernel,
}

impl Linear {
    /// From q8_0: a row of blocks for each output.
    pub(crate) fn read(from: &mut dyn Read, inputs: usize, outputs: usize, kernel: Kernel) -> io::Result<Self> {
        let (depth, panels) = (inputs / BLOCK, outputs.div_ceil(PANEL));
        let (mut blocks, mut row) = (vec![Block::default(); panels * depth], vec![[0; STORED_BLOCK]; depth]);
        for output in 0..outputs {
            from.read_exact(row.as_flattened_mut())?;
            for (block, [low, high, values @ ..]) in blocks[output / PANEL * depth..].iter_mut().zip(&row) {
                block.scales[output % PANEL] = f16::from_le_bytes([*low, *high]).to_f32();
                for (group, values) in block.groups.iter_mut().zip(values.as_chunks().0) {
                    group[output % PANEL] = values.map(u8::cast_signed);
                }
            }
        }
        Ok(Self { blocks, bias: vec![[0.0; PANEL]; panels], depth, outputs, kernel })
    }

    pub(crate) fn with_bias(mut self, bias: &[f32]) -> Self {
        self.bias.as_flattened_mut()[..self.outputs].copy_from_slice(bias);
        self
    }

    pub(crate) fn weights_of(&self, output: usize) -> impl Iterator<Item = f32> {
        let (panel, lane) = (output / PANEL, output % PANEL);
        self.panel(panel).iter().flat_map(move |block| {
            block.groups.iter().flat_map(move |group| group[lane].map(|value| f32::from(value) * block.scales[lane]))
        })
    }

    /// A row of outputs for each row of `inputs`. Threads share a single row; several are for the caller to share.
    pub(crate) fn apply(&self, inputs: &Inputs) -> Vec<f32> {
        let (rows, stride) = (inputs.0.len() / self.depth, self.bias.len() * PANEL);
        let run = |panel: usize, outputs: &mut [f32]| {
            let work = Work { panel: self.panel(panel), bias: &self.bias[panel], inputs: &inputs.0, outputs, stride };
            // SAFETY: the processor has this kernel's instructions.
            unsafe { (self.kernel.run)(work) }
        };
        let mut outputs = vec![0.0; rows * stride];
        if rows == 1 {
            let panels = outputs.par_chunks_mut(PANEL).enumerate().with_min_len(FEWEST_BLOCKS.div_ceil(self.depth));
            panels.for_each(|(panel, outputs)| run(panel, outputs));
        } else {
            (0..self.bias.len()).for_each(|panel| run(panel, &mut outputs[panel * PANEL..]));
        }
        match stride == self.outputs {
            true => outputs,
            false => outputs.chunks(stride).map(|row| &row[..self.outputs]).collect::<Vec<_>>().concat(),
        }
    }

    fn panel(&self, panel: usize) -> &[Block] {
        &self.blocks[panel * self.depth..][..self.depth]
    }
}
