//! The product's vectors on x86-64 with AVX2 or more. `Lanes` states what makes each of these methods safe.

use std::arch::{is_x86_feature_detected as has, x86_64::*};

use super::tile::{Lanes, panel};
use super::{GROUP, Kernel, Work};

pub(super) fn kernels() -> [Option<Kernel>; 3] {
    let has_avx2 = has!("avx2") && has!("fma");
    [
        (has!("avx512f") && has!("avx512vnni")).then_some(Kernel { name: "AVX-512 VNNI", run: avx512_vnni }),
        (has_avx2 && has!("avxvnni")).then_some(Kernel { name: "AVX-VNNI", run: avx_vnni }),
        has_avx2.then_some(Kernel { name: "AVX2", run: avx2 }),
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

impl Lanes for Avx512 {
    const COUNT: usize = 16;
    type Weights = __m512i;
    type Sums = __m512i;
    type Floats = __m512;

    #[inline(always)]
    unsafe fn weights(from: *const [i8; GROUP]) -> __m512i {
        unsafe { _mm512_xor_si512(_mm512_loadu_si512(from.cast()), _mm512_set1_epi8(i8::MIN)) }
    }

    #[inline(always)]
    unsafe fn start(offset: i32) -> __m512i {
        unsafe { _mm512_set1_epi32(offset) }
    }

    #[inline(always)]
    unsafe fn dot(sums: __m512i, weights: __m512i, inputs: i32) -> __m512i {
        unsafe { _mm512_dpbusd_epi32(sums, weights, _mm512_set1_epi32(inputs)) }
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

impl<const VNNI: bool> Lanes for Avx<VNNI> {
    const COUNT: usize = 8;
    type Weights = __m256i;
    type Sums = __m256i;
    type Floats = __m256;

    #[inline(always)]
    unsafe fn weights(from: *const [i8; GROUP]) -> __m256i {
        unsafe { _mm256_xor_si256(_mm256_loadu_si256(from.cast()), _mm256_set1_epi8(if VNNI { i8::MIN } else { 0 })) }
    }

    #[inline(always)]
    unsafe fn start(offset: i32) -> __m256i {
        unsafe { _mm256_set1_epi32(if VNNI { offset } else { 0 }) }
    }

    #[inline(always)]
    unsafe fn dot(sums: __m256i, weights: __m256i, inputs: i32) -> __m256i {
        unsafe {
            let inputs = _mm256_set1_epi32(inputs);
            if VNNI {
                return _mm256_dpbusd_avx_epi32(sums, weights, inputs);
            }
            let pairs = _mm256_maddubs_epi16(_mm256_abs_epi8(weights), _mm256_sign_epi8(inputs, weights));
            _mm256_add_epi32(sums, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
        }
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
