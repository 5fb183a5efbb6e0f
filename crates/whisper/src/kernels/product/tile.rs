//! The loops of a product, which every processor shares. A tile of outputs stays in registers until it is done.

use super::{BLOCK, GROUP, PANEL, Work};

/// One processor's vectors. Its methods may be called only where that processor's instructions are enabled.
pub(super) trait Lanes {
    const COUNT: usize;
    type Weights: Copy;
    type Sums: Copy;
    type Floats: Copy;

    /// Reads a group for each lane.
    unsafe fn weights(from: *const [i8; GROUP]) -> Self::Weights;
    /// What the sums of a block start from.
    unsafe fn start(offset: i32) -> Self::Sums;
    /// Adds to each lane the dot product of its weights and the four bytes of `inputs`.
    unsafe fn dot(sums: Self::Sums, weights: Self::Weights, inputs: i32) -> Self::Sums;
    /// `totals + sums * scales * scale`
    unsafe fn scale(totals: Self::Floats, sums: Self::Sums, scales: Self::Floats, scale: f32) -> Self::Floats;
    unsafe fn load(from: *const f32) -> Self::Floats;
    unsafe fn store(floats: Self::Floats, to: *mut f32);
}

/// # Safety
/// `L`'s instructions must be enabled.
#[inline(always)]
pub(super) unsafe fn panel<L: Lanes, const ROWS: usize, const VECTORS: usize>(mut work: Work) {
    const { assert!(PANEL.is_multiple_of(VECTORS * L::COUNT)) };
    let (mut row, rows) = (0, work.inputs.len() / work.panel.len());
    while row < rows {
        // SAFETY: passed on.
        row += unsafe {
            match rows - row {
                1 => strip::<L, 1, VECTORS>(&mut work, row),
                left if left < ROWS => strip::<L, 2, VECTORS>(&mut work, row),
                _ => strip::<L, ROWS, VECTORS>(&mut work, row),
            }
        };
    }
}

/// Returns the rows that it did. It has no closures around `L`, since they would not inherit its instructions.
#[inline(always)]
unsafe fn strip<L: Lanes, const ROWS: usize, const VECTORS: usize>(work: &mut Work, first: usize) -> usize {
    let depth = work.panel.len();
    let inputs: [_; ROWS] = std::array::from_fn(|row| &work.inputs[(first + row) * depth..][..depth]);
    for column in (0..PANEL).step_by(VECTORS * L::COUNT) {
        let lanes: [_; VECTORS] = std::array::from_fn(|vector| column + vector * L::COUNT);
        // SAFETY: each pointer is to the start of `L::COUNT` lanes, which end within the panel.
        unsafe {
            let mut totals = [[L::load(work.bias.as_ptr()); VECTORS]; ROWS];
            for (vector, &lane) in lanes.iter().enumerate() {
                for row in &mut totals {
                    row[vector] = L::load(work.bias.as_ptr().add(lane));
                }
            }
            for (at, block) in work.panel.iter().enumerate() {
                let mut sums = [[L::start(0); VECTORS]; ROWS];
                for row in 0..ROWS {
                    sums[row] = [L::start(inputs[row][at].offset); VECTORS];
                }
                for group in 0..BLOCK / GROUP {
                    for (vector, &lane) in lanes.iter().enumerate() {
                        let weights = L::weights(block.groups[group].as_ptr().add(lane));
                        for row in 0..ROWS {
                            sums[row][vector] = L::dot(sums[row][vector], weights, inputs[row][at].group(group));
                        }
                    }
                }
                for (vector, &lane) in lanes.iter().enumerate() {
                    let scales = L::load(block.scales.as_ptr().add(lane));
                    for row in 0..ROWS {
                        let total = &mut totals[row][vector];
                        *total = L::scale(*total, sums[row][vector], scales, inputs[row][at].scale);
                    }
                }
            }
            for (row, totals) in totals.iter().enumerate() {
                let outputs = &mut work.outputs[(first + row) * work.stride..][..PANEL];
                for (&total, &lane) in totals.iter().zip(&lanes) {
                    L::store(total, outputs.as_mut_ptr().add(lane));
                }
            }
        }
    }
    ROWS
}
