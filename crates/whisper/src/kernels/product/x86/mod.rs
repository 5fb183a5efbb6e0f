//! What x86-64's vectors share: they multiply one group at a time.

mod avx;
mod sse;

use super::tile::Lanes;
use super::{BLOCK, Block, GROUP, Kernel, Quantised};

pub(super) fn kernels() -> impl Iterator<Item = Option<Kernel>> {
    avx::kernels().into_iter().chain(sse::kernels())
}

impl Kernel {
    fn raising(self) -> Self {
        Self { flipped_bits: i8::MIN, ..self }
    }
}

trait Groups: Lanes {
    /// What the sums of a block start from.
    unsafe fn start(offset: i32) -> Self::Sums;
    /// Adds to each lane the dot product of its group of `weights` and the four bytes of `inputs`.
    unsafe fn dot(sums: Self::Sums, weights: *const [i8; GROUP], inputs: i32) -> Self::Sums;

    /// See [`Lanes::sums`].
    #[inline(always)]
    unsafe fn by_groups<const ROWS: usize, const VECTORS: usize>(
        block: &Block,
        column: usize,
        inputs: [&Quantised; ROWS],
    ) -> [[Self::Sums; VECTORS]; ROWS] {
        // SAFETY: passed on.
        unsafe {
            let mut sums = [[Self::start(0); VECTORS]; ROWS];
            for row in 0..ROWS {
                sums[row] = [Self::start(inputs[row].offset); VECTORS];
            }
            for group in 0..BLOCK / GROUP {
                for vector in 0..VECTORS {
                    let weights = block.groups[group].as_ptr().add(column + vector * Self::COUNT);
                    for (sums, inputs) in sums.iter_mut().zip(inputs) {
                        sums[vector] = Self::dot(sums[vector], weights, inputs.group(group));
                    }
                }
            }
            sums
        }
    }
}
