//! The product's vectors on 64-bit Arm. `Lanes` states what makes each of these methods safe.

use std::arch::{aarch64::*, asm, is_aarch64_feature_detected as has};

use super::tile::{Lanes, panel};
use super::{BLOCK, Block, GROUP, Kernel, Quantised, Work};

/// A Raspberry Pi 5 has the first, and a Pi 4 only the second.
pub(super) fn kernels() -> [Option<Kernel>; 2] {
    [
        has!("dotprod").then_some(Kernel::new("NEON with dot products", dot_products, 8)),
        Some(Kernel::new("NEON", neon, 4)),
    ]
}

// The tiles are the largest whose sums and totals stay in the 32 registers.
#[target_feature(enable = "dotprod")]
fn dot_products(work: Work) {
    unsafe { panel::<Neon<true>, 4, 2>(work) }
}

fn neon(work: Work) {
    unsafe { panel::<Neon<false>, 2, 4>(work) }
}

/// Four groups of weights times the four groups in `inputs`. Stable Rust has no name for this instruction.
#[inline]
#[target_feature(enable = "dotprod")]
fn sdot(mut sums: int32x4_t, weights: [int8x16_t; 4], inputs: int8x16_t) -> int32x4_t {
    // SAFETY: it touches only these registers.
    unsafe {
        asm!(
            "sdot {sums:v}.4s, {0:v}.16b, {inputs:v}.4b[0]",
            "sdot {sums:v}.4s, {1:v}.16b, {inputs:v}.4b[1]",
            "sdot {sums:v}.4s, {2:v}.16b, {inputs:v}.4b[2]",
            "sdot {sums:v}.4s, {3:v}.16b, {inputs:v}.4b[3]",
            in(vreg) weights[0], in(vreg) weights[1], in(vreg) weights[2], in(vreg) weights[3],
            sums = inout(vreg) sums, inputs = in(vreg) inputs,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sums
}

/// A block's dot products for the four outputs from `lane` on.
#[inline(always)]
unsafe fn with_sdot(block: &Block, lane: usize, inputs: &Quantised) -> int32x4_t {
    unsafe {
        let mut sums = vdupq_n_s32(0);
        for (groups, inputs) in block.groups.as_chunks::<4>().0.iter().zip(inputs.values.as_chunks::<16>().0) {
            let weights = std::array::from_fn(|group| vld1q_s8(groups[group].as_ptr().add(lane).cast()));
            sums = sdot(sums, weights, vld1q_s8(inputs.as_ptr()));
        }
        sums
    }
}

/// The same without that instruction. Two products fit in 16 bits, so two groups are summed before they are widened.
#[inline(always)]
unsafe fn with_smlal(block: &Block, lane: usize, inputs: &Quantised) -> int32x4_t {
    unsafe {
        let mut sums = [vdupq_n_s32(0); 2];
        for group in (0..BLOCK / GROUP).step_by(2) {
            let (low, high): (int16x8_t, int16x8_t);
            // Left to itself, the compiler moves each high half down first.
            asm!(
                "smull {low:v}.8h, {0:v}.8b, {1:v}.8b",
                "smull2 {high:v}.8h, {0:v}.16b, {1:v}.16b",
                "smlal {low:v}.8h, {2:v}.8b, {3:v}.8b",
                "smlal2 {high:v}.8h, {2:v}.16b, {3:v}.16b",
                in(vreg) vld1q_s8(block.groups[group].as_ptr().add(lane).cast()),
                in(vreg) vdupq_n_s32(inputs.group(group)),
                in(vreg) vld1q_s8(block.groups[group + 1].as_ptr().add(lane).cast()),
                in(vreg) vdupq_n_s32(inputs.group(group + 1)),
                low = out(vreg) low, high = out(vreg) high,
                options(pure, nomem, nostack, preserves_flags),
            );
            sums = [vpadalq_s16(sums[0], low), vpadalq_s16(sums[1], high)];
        }
        vpaddq_s32(sums[0], sums[1])
    }
}

struct Neon<const DOT: bool>;

impl<const DOT: bool> Lanes for Neon<DOT> {
    const COUNT: usize = 4;
    type Sums = int32x4_t;
    type Floats = float32x4_t;

    #[inline(always)]
    unsafe fn sums<const ROWS: usize, const VECTORS: usize>(
        block: &Block,
        column: usize,
        inputs: [&Quantised; ROWS],
    ) -> [[int32x4_t; VECTORS]; ROWS] {
        unsafe {
            let mut sums = [[vdupq_n_s32(0); VECTORS]; ROWS];
            for vector in 0..VECTORS {
                let lane = column + vector * Self::COUNT;
                for (sums, inputs) in sums.iter_mut().zip(inputs) {
                    sums[vector] = if DOT { with_sdot(block, lane, inputs) } else { with_smlal(block, lane, inputs) };
                }
            }
            sums
        }
    }

    #[inline(always)]
    unsafe fn scale(totals: float32x4_t, sums: int32x4_t, scales: float32x4_t, scale: f32) -> float32x4_t {
        unsafe { vfmaq_f32(totals, vcvtq_f32_s32(sums), vmulq_n_f32(scales, scale)) }
    }

    #[inline(always)]
    unsafe fn load(from: *const f32) -> float32x4_t {
        unsafe { vld1q_f32(from) }
    }

    #[inline(always)]
    unsafe fn store(floats: float32x4_t, to: *mut f32) {
        unsafe { vst1q_f32(to, floats) }
    }
}
