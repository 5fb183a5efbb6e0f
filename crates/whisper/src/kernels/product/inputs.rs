//! Rows of floats, rounded to 8 bits.

use rten_simd::{Isa, SimdOp};

use super::{BLOCK, GROUP};

/// Adding this leaves a small float, rounded, in the low bits. Unlike a cast, that compiles to vector code.
const ROUNDER: f32 = (3 << 22) as f32;

pub(crate) struct Inputs(pub(super) Vec<Quantised>);

#[repr(C)]
pub(super) struct Quantised {
    /// From -127 to 127.
    pub(super) values: [i8; BLOCK],
    pub(super) scale: f32,
    /// What makes up for weights that a kernel raises by 128.
    pub(super) offset: i32,
}

impl Quantised {
    #[inline(always)]
    pub(super) fn group(&self, group: usize) -> i32 {
        i32::from_ne_bytes(self.values.as_chunks::<GROUP>().0[group].map(i8::cast_unsigned))
    }
}

impl Inputs {
    pub(crate) fn new(rows: &[f32]) -> Self {
        Quantise(rows).dispatch()
    }
}

struct Quantise<'a>(&'a [f32]);

impl SimdOp for Quantise<'_> {
    type Output = Inputs;

    /// Being inlined, it is compiled once for each set of instructions.
    #[inline(always)]
    fn eval<I: Isa>(self, _: I) -> Inputs {
        let mut blocks = Vec::with_capacity(self.0.len() / BLOCK);
        for block in self.0.as_chunks::<BLOCK>().0 {
            // Floats of one sign are in the order of their bits, and a NaN comes last, so it reaches the scale.
            let mut largest = 0;
            for value in block {
                largest = largest.max(value.abs().to_bits());
            }
            let scale = f32::from_bits(largest) / 127.0;
            let factor = if scale.is_normal() { scale.recip() } else { 0.0 };
            let (mut values, mut sum) = ([0; BLOCK], 0);
            for (rounded, value) in values.iter_mut().zip(block) {
                *rounded = (value * factor + ROUNDER).to_bits() as i8;
                sum += i32::from(*rounded);
            }
            blocks.push(Quantised { values, scale, offset: -128 * sum });
        }
        Inputs(blocks)
    }
}
