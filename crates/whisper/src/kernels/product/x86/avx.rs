//! The product's vectors on x86-64 with AVX2 or more. `Lanes` states what makes each of these methods safe.

use std::arch::{is_x86_feature_detected as has, x86_64::*};

use super::Groups;
use crate::kernels::product::tile::{Lanes, panel};
use crate::kernels::product::{Block, GROUP, Kernel, Quantised, Work};

pub(super) fn kernels() -> [Option<Kernel>; 3] {
    let has_avx2 = has!("avx2") && has!("fma");
    [
        (has!("avx512f") && has!("avx512vnni")).then_some(Kernel::new("AVX-512 VNNI", avx512_vnni, 8).raising()),
        (has_avx2 && has!("avxvnni")).then_some(Kernel::new("AVX-VNNI", avx_vnni, 4).raising()),
        has_avx2.then_some(Kernel::new("AVX2", avx2, 4)),
    ]
}

#[target_feature(enable = "avx512f,avx512vnni")]
fn avx512_vnni(work: Work) {
    unsafe { panel::<Avx512, 6, 2>(work) }
}

#[target_feature(enable = "avx2,fma,avxvnni")]
fn avx_vnni(work: Work) {
    unsafe { panel::<Avx<true>, 4, 2>(work) }
}

#[target_feature(enable = "avx2,fma")]
fn avx2(work: Work) {
    unsafe { panel::<Avx<false>, 4, 2>(work) }
}

/// VNNI multiplies unsigned bytes by signed ones, so the weights are raised by 128.
struct Avx512;

impl Groups for Avx512 {
    #[inline(always)]
    unsafe fn start(offset: i32) -> __m512i {
        unsafe { _mm512_set1_epi32(offset) }
    }

    #[inline(always)]
    unsafe fn dot(sums: __m512i, weights: *const [i8; GROUP], inputs: i32) -> __m512i {
        unsafe { _mm512_dpbusd_epi32(sums, _mm512_loadu_si512(weights.cast()), _mm512_set1_epi32(inputs)) }
    }
}

impl Lanes for Avx512 {
    const COUNT: usize = 16;
    type Sums = __m512i;
    type Floats = __m512;

    #[inline(always)]
    unsafe fn sums<const ROWS: usize, const VECTORS: usize>(
        block: &Block,
        column: usize,
        inputs: [&Quantised; ROWS],
    ) -> [[Self::Sums; VECTORS]; ROWS] {
        unsafe { Self::by_groups(block, column, inputs) }
    }

    #[inline(always)]
    unsafe fn scale(totals: __m512, sums: __m512i, scales: __m512, scale: f32) -> __m512 {
        unsafe { _mm512_fmadd_ps(_mm512_cvtepi32_ps(sums), _mm512_mul_ps(scales, _mm512_set1_ps(scale)), totals) }
    }

    #[inline(always)]
    unsafe fn load(from: *const f32) -> __m512 {
        unsafe { _mm512_loadu_ps(from) }
    }

    #[inline(always)]
    unsafe fn store(floats: __m512, to: *mut f32) {
        unsafe { _mm512_storeu_ps(to, floats) }
    }
}

/// Without VNNI, raised weights would overflow 16 bits, so their signs move to the inputs instead.
struct Avx<const VNNI: bool>;

impl<const VNNI: bool> Groups for Avx<VNNI> {
    #[inline(always)]
    unsafe fn start(offset: i32) -> __m256i {
        unsafe { _mm256_set1_epi32(if VNNI { offset } else { 0 }) }
    }

    #[inline(always)]
    unsafe fn dot(sums: __m256i, weights: *const [i8; GROUP], inputs: i32) -> __m256i {
        unsafe {
            let (weights, inputs) = (_mm256_loadu_si256(weights.cast()), _mm256_set1_epi32(inputs));
            if VNNI {
                return _mm256_dpbusd_avx_epi32(sums, weights, inputs);
            }
            let pairs = _mm256_maddubs_epi16(_mm256_abs_epi8(weights), _mm256_sign_epi8(inputs, weights));
            _mm256_add_epi32(sums, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
        }
    }
}

impl<const VNNI: bool> Lanes for Avx<VNNI> {
    const COUNT: usize = 8;
    type Sums = __m256i;
    type Floats = __m256;

    #[inline(always)]
    unsafe fn sums<const ROWS: usize, const VECTORS: usize>(
        block: &Block,
        column: usize,
        inputs: [&Quantised; ROWS],
    ) -> [[Self::Sums; VECTORS]; ROWS] {
        unsafe { Self::by_groups(block, column, inputs) }
    }

    #[inline(always)]
    unsafe fn scale(totals: __m256, sums: __m256i, scales: __m256, scale: f32) -> __m256 {
        unsafe { _mm256_fmadd_ps(_mm256_cvtepi32_ps(sums), _mm256_mul_ps(scales, _mm256_set1_ps(scale)), totals) }
    }

    #[inline(always)]
    unsafe fn load(from: *const f32) -> __m256 {
        unsafe { _mm256_loadu_ps(from) }
    }

    #[inline(always)]
    unsafe fn store(floats: __m256, to: *mut f32) {
        unsafe { _mm256_storeu_ps(to, floats) }
    }
}
