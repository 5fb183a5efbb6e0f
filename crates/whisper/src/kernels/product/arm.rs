//! The product's vectors on 64-bit Arm. `Lanes` states what makes each of these methods safe.

use std::arch::{aarch64::*, asm, is_aarch64_feature_detected as has};

use super::tile::{Lanes, panel};
use super::{GROUP, Kernel, Work};

/// A Raspberry Pi 5 has the first, and a Pi 4 only the second.
pub(super) fn kernels() -> [Option<Kernel>; 2] {
    [
        has!("dotprod").then_some(Kernel { name: "NEON with dot products", run: dot_products }),
        Some(Kernel { name: "NEON", run: neon }),
    ]
}

#[target_feature(enable = "dotprod")]
fn dot_products(work: Work) {
    unsafe { panel::<Neon<true>, 4, 4>(work) }
}

fn neon(work: Work) {
    unsafe { panel::<Neon<false>, 4, 4>(work) }
}

/// Stable Rust has no name for this instruction.
#[inline]
#[target_feature(enable = "dotprod")]
fn sdot(mut sums: int32x4_t, weights: int8x16_t, inputs: int8x16_t) -> int32x4_t {
    // SAFETY: it touches only these registers.
    unsafe {
        asm!(
            "sdot {0:v}.4s, {1:v}.16b, {2:v}.16b",
            inout(vreg) sums, in(vreg) weights, in(vreg) inputs,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sums
}

struct Neon<const DOT: bool>;

impl<const DOT: bool> Lanes for Neon<DOT> {
    const COUNT: usize = 4;
    type Weights = int8x16_t;
    type Sums = int32x4_t;
    type Floats = float32x4_t;

    #[inline(always)]
    unsafe fn weights(from: *const [i8; GROUP]) -> int8x16_t {
        unsafe { vld1q_s8(from.cast()) }
    }

    #[inline(always)]
    unsafe fn start(_: i32) -> int32x4_t {
        unsafe { vdupq_n_s32(0) }
    }

    #[inline(always)]
    unsafe fn dot(sums: int32x4_t, weights: int8x16_t, inputs: i32) -> int32x4_t {
        unsafe {
            let inputs = vreinterpretq_s8_s32(vdupq_n_s32(inputs));
            if DOT {
                return sdot(sums, weights, inputs);
            }
            let low = vmull_s8(vget_low_s8(weights), vget_low_s8(inputs));
            vpadalq_s16(sums, vpaddq_s16(low, vmull_high_s8(weights, inputs)))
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
