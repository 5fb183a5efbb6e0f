//! The loops of a product, which every processor shares. A tile of outputs stays in registers until it is done.

use super::{Block, PANEL, Quantised, Work};

const CACHE_LINE: usize = 64;

/// One processor's vectors. Its methods may be called only where that processor's instructions are enabled.
pub(super) trait Lanes {
    const COUNT: usize;
    type Sums: Copy;
    type Floats: Copy;

    /// The dot products of each row's `inputs` with the block's weights, for the outputs from `column` on.
    unsafe fn sums<const ROWS: usize, const VECTORS: usize>(
        block: &Block,
        column: usize,
        inputs: [&Quantised; ROWS],
    ) -> [[Self::Sums; VECTORS]; ROWS];
    /// `totals + sums * scales * scale`
    unsafe fn scale(totals: Self::Floats, sums: Self::Sums, scales: Self::Floats, scale: f32) -> Self::Floats;
    unsafe fn load(from: *const f32) -> Self::Floats;
    unsafe fn store(floats: Self::Floats, to: *mut f32);
}

/// Asks for the next panel bit by bit while this one is worked on, so that memory and arithmetic overlap.
struct Prefetcher {
    next: *const u8,
    lines_at_once: usize,
}

impl Prefetcher {
    /// Neither instruction faults, whatever the address.
    #[inline(always)]
    fn step(&mut self) {
        for _ in 0..self.lines_at_once {
            #[cfg(target_arch = "x86_64")]
            unsafe {
                std::arch::x86_64::_mm_prefetch(self.next.cast(), std::arch::x86_64::_MM_HINT_T1);
            }
            #[cfg(target_arch = "aarch64")]
            unsafe {
                std::arch::asm!("prfm pldl2keep, [{}]", in(reg) self.next, options(readonly, nostack, preserves_flags));
            }
            self.next = self.next.wrapping_add(CACHE_LINE);
        }
    }
}

/// # Safety
/// `L`'s instructions must be enabled.
#[inline(always)]
pub(super) unsafe fn panel<L: Lanes, const ROWS: usize, const VECTORS: usize>(work: Work) {
    const { assert!(PANEL.is_multiple_of(VECTORS * L::COUNT)) };
    let (mut row, rows) = (0, work.inputs.len() / work.panel.len());
    let tiles = rows.div_ceil(ROWS) * PANEL / (VECTORS * L::COUNT);
    let lines_at_once = size_of::<Block>().div_ceil(CACHE_LINE * tiles.max(1));
    let mut ahead = Prefetcher { next: work.panel.as_ptr_range().end.cast(), lines_at_once };
    while row < rows {
        // SAFETY: passed on.
        row += unsafe {
            match rows - row {
                left if left >= ROWS => strip::<L, ROWS, VECTORS>(&work, row, &mut ahead),
                4.. => strip::<L, 4, VECTORS>(&work, row, &mut ahead),
                2.. => strip::<L, 2, VECTORS>(&work, row, &mut ahead),
                _ => strip::<L, 1, VECTORS>(&work, row, &mut ahead),
            }
        };
    }
}

/// Returns the rows that it did. It has no closures around `L`, since they would not inherit its instructions.
#[inline(always)]
unsafe fn strip<L: Lanes, const ROWS: usize, const VECTORS: usize>(
    work: &Work,
    first: usize,
    ahead: &mut Prefetcher,
) -> usize {
    let depth = work.panel.len();
    let rows: [_; ROWS] = std::array::from_fn(|row| &work.inputs[(first + row) * depth..][..depth]);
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
                ahead.step();
                let inputs: [_; ROWS] = std::array::from_fn(|row| rows[row].get_unchecked(at));
                let sums = L::sums::<ROWS, VECTORS>(block, column, inputs);
                for (vector, &lane) in lanes.iter().enumerate() {
                    let scales = L::load(block.scales.as_ptr().add(lane));
                    for row in 0..ROWS {
                        let total = &mut totals[row][vector];
                        *total = L::scale(*total, sums[row][vector], scales, inputs[row].scale);
                    }
                }
            }
            for (row, totals) in totals.iter().enumerate() {
                for (&total, &lane) in totals.iter().zip(&lanes) {
                    L::store(total, work.outputs.add((first + row) * work.stride + lane));
                }
            }
        }
    }
    ROWS
}
