//! The product of 8-bit weights and 8-bit inputs, which is most of Whisper's work. Both have a scale for every 32
//! numbers, as in ggml's q8_0. Unlike ggml's, the weights are interleaved so that each lane of a vector is an output
//! of its own: nothing is summed across lanes, and scaling takes one step in nine.

#[cfg(target_arch = "aarch64")]
mod arm;
mod inputs;
#[cfg(test)]
mod tests;
mod tile;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::io::{self, Read};
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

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
    /// The panel's first output in the first row. Nothing else uses the panel's outputs in any row meanwhile.
    outputs: *mut f32,
    stride: usize,
}

/// Exists only if this processor can run it.
#[derive(Clone, Copy)]
pub(crate) struct Kernel {
    pub(crate) name: &'static str,
    run: unsafe fn(Work),
    /// About how many rows it multiplies in the time that the weights take to come from memory.
    pub(crate) rows_at_once: usize,
    /// In each stored weight. Flipping the sign's bit raises it by 128.
    flipped_bits: i8,
}

impl Kernel {
    fn new(name: &'static str, run: unsafe fn(Work), rows_at_once: usize) -> Self {
        Self { name, run, rows_at_once, flipped_bits: 0 }
    }

    /// The fastest first.
    pub(crate) fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "aarch64")]
        let all = arm::kernels();
        #[cfg(target_arch = "x86_64")]
        let all = x86::kernels();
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
                    group[output % PANEL] = values.map(|value: u8| value.cast_signed() ^ kernel.flipped_bits);
                }
            }
        }
        Ok(Self { blocks, bias: vec![[0.0; PANEL]; panels], depth, outputs, kernel })
    }

    pub(crate) fn with_bias(mut self, bias: &[f32]) -> Self {
        self.bias.as_flattened_mut()[..self.outputs].copy_from_slice(bias);
        self
    }

    /// Its outputs, which must fill their panels, and then those of `other`.
    pub(crate) fn beside(self, other: Self) -> Self {
        let (blocks, bias) = ([self.blocks, other.blocks].concat(), [self.bias, other.bias].concat());
        Self { blocks, bias, outputs: self.outputs + other.outputs, ..self }
    }

    pub(crate) fn outputs(&self) -> usize {
        self.outputs
    }

    pub(crate) fn weights_of(&self, output: usize) -> impl Iterator<Item = f32> {
        let (panel, lane) = (output / PANEL, output % PANEL);
        self.panel(panel).iter().flat_map(move |block| {
            let weight = move |value: i8| f32::from(value ^ self.kernel.flipped_bits) * block.scales[lane];
            block.groups.iter().flat_map(move |group| group[lane].map(weight))
        })
    }

    /// A row of outputs for each row of `inputs`, filled up to whole panels. Threads that are idle take panels over.
    /// A row's outputs do not depend on the other rows, to the last bit.
    pub(crate) fn apply(&self, inputs: &Inputs) -> Vec<f32> {
        let (rows, stride) = (inputs.0.len() / self.depth, self.bias.len() * PANEL);
        let mut outputs = Vec::<f32>::with_capacity(rows * stride);
        let start = AtomicPtr::new(outputs.as_mut_ptr());
        (0..self.bias.len()).into_par_iter().with_min_len(FEWEST_BLOCKS.div_ceil(self.depth)).for_each(|panel| {
            let outputs = start.load(Relaxed).wrapping_add(panel * PANEL);
            let work = Work { panel: self.panel(panel), bias: &self.bias[panel], inputs: &inputs.0, outputs, stride };
            // SAFETY: the processor has this kernel's instructions, and each panel writes only its own columns.
            unsafe { (self.kernel.run)(work) }
        });
        // SAFETY: the panels have written every column of every row.
        unsafe { outputs.set_len(rows * stride) };
        outputs
    }

    fn panel(&self, panel: usize) -> &[Block] {
        &self.blocks[panel * self.depth..][..self.depth]
    }
}
