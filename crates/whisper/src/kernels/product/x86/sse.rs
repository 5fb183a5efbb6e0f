//! The product's vectors on x86-64 without AVX2. `Lanes` states what makes each of these methods safe.

use std::arch::{is_x86_feature_detected as has, x86_64::*};

use super::Groups;
use crate::kernels::product::tile::{Lanes, panel};
use crate::kernels::product::{Block, GROUP, Kernel, Quantised, Work};

/// A Celeron has the first. Every x86-64 processor has the second, and a default virtual one has no more.
pub(super) fn kernels() -> [Option<Kernel>; 2] {
    [has!("ssse3").then_some(Kernel::new("SSSE3", ssse3, 2)), Some(Kernel::new("SSE2", sse2, 1))]
}

#[target_feature(enable = "ssse3")]
fn ssse3(work: Work) {
    unsafe { panel::<Sse<true>, 4, 2>(work) }
}

fn sse2(work: Work) {
    unsafe { panel::<Sse<false>, 2, 4>(work) }
}

/// SSSE3 multiplies unsigned bytes by signed ones, so the weights' signs move to the inputs. SSE2 multiplies no
/// bytes, so the even and the odd ones are widened.
struct Sse<const SSSE3: bool>;

#[inline(always)]
fn even_and_odd(bytes: __m128i) -> [__m128i; 2] {
    // SAFETY: SSE2 is part of x86-64.
    unsafe { [_mm_srai_epi16::<8>(_mm_slli_epi16::<8>(bytes)), _mm_srai_epi16::<8>(bytes)] }
}

impl<const SSSE3: bool> Groups for Sse<SSSE3> {
    #[inline(always)]
    unsafe fn start(_: i32) -> __m128i {
        unsafe { _mm_setzero_si128() }
    }

    #[inline(always)]
    unsafe fn dot(sums: __m128i, weights: *const [i8; GROUP], inputs: i32) -> __m128i {
        unsafe {
            let (weights, inputs) = (_mm_loadu_si128(weights.cast()), _mm_set1_epi32(inputs));
            if SSSE3 {
                let pairs = _mm_maddubs_epi16(_mm_abs_epi8(weights), _mm_sign_epi8(inputs, weights));
                return _mm_add_epi32(sums, _mm_madd_epi16(pairs, _mm_set1_epi16(1)));
            }
            let (weights, inputs) = (even_and_odd(weights), even_and_odd(inputs));
            let (even, odd) = (_mm_madd_epi16(weights[0], inputs[0]), _mm_madd_epi16(weights[1], inputs[1]));
            _mm_add_epi32(sums, _mm_add_epi32(even, odd))
        }
    }
}

impl<const SSSE3: bool> Lanes for Sse<SSSE3> {
    const COUNT: usize = 4;
    type Sums = __m128i;
    type Floats = __m128;

    #[inline(always)]
    unsafe fn sums<const ROWS: usize, const VECTORS: usize>(
        block: &Block,
        column: usize,
        inputs: [&Quantised; ROWS],
    ) -> [[Self::Sums; VECTORS]; ROWS] {
        unsafe { Self::by_groups(block, column, inputs) }
    }

    #[inline(always)]
    unsafe fn scale(totals: __m128, sums: __m128i, scales: __m128, scale: f32) -> __m128 {
        unsafe { _mm_add_ps(totals, _mm_mul_ps(_mm_cvtepi32_ps(sums), _mm_mul_ps(scales, _mm_set1_ps(scale)))) }
    }

    #[inline(always)]
    unsafe fn load(from: *const f32) -> __m128 {
        unsafe { _mm_loadu_ps(from) }
    }

    #[inline(always)]
    unsafe fn store(floats: __m128, to: *mut f32) {
        unsafe { _mm_storeu_ps(to, floats) }
    }
}
