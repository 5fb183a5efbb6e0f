//! Scores to probabilities. rten's own pass over them more often, and leave some of their loops uninlined.

use std::f32::consts::{LN_2, LOG2_E};

use rten_simd::ops::{BitOps, IntOps, NumOps};
use rten_simd::{Isa, Simd, SimdOp};

/// The floats in the widest vector.
pub(super) const LANES: usize = 16;
/// A power of two that is too small to count, but leaves its products normal floats, which are faster.
const LEAST_POWER: f32 = -60.0;
/// Adding this leaves a small float, rounded, in the low bits, as the exponent of a float stores it.
const ROUNDER: f32 = ((3 << 22) + 127) as f32;
const EXPONENT_BIT: i32 = 23;

/// What turns a logit into a log-probability.
pub fn log_sum_exp(logits: &[f32]) -> f32 {
    LogSumExp(logits).dispatch()
}

pub(crate) fn largest(values: &[f32]) -> f32 {
    Largest(values).dispatch()
}

/// Softmax but for its division, for which it gives the factor. The `scores` come in whole `LANES`.
#[inline(always)]
pub(super) fn exponentiate<I: Isa>(isa: I, scores: &mut [f32]) -> f32 {
    let ops = isa.f32();
    let (top, mut sum) = (ops.splat(Largest(scores).eval(isa)), ops.zero());
    for scores in scores.chunks_exact_mut(ops.len()) {
        let shares = exp(isa, ops.sub(ops.load(scores), top));
        ops.store(shares, scores);
        sum = ops.add(sum, shares);
    }
    ops.sum(sum).recip()
}

/// For no more than zero, to five digits. A NaN stays one.
#[inline(always)]
fn exp<I: Isa>(isa: I, exponent: I::F32) -> I::F32 {
    let ops = isa.f32();
    let (power, least) = (ops.mul(exponent, ops.splat(LOG2_E)), ops.splat(LEAST_POWER));
    let power = ops.select(least, power, ops.gt(least, power));
    let rounded = ops.add(power, ops.splat(ROUNDER));
    let rest = ops.mul(ops.sub(power, ops.sub(rounded, ops.splat(ROUNDER))), ops.splat(LN_2));
    let mut series = ops.splat(1.0 / 120.0);
    for term in [1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        series = ops.mul_add(series, rest, ops.splat(term));
    }
    ops.mul(series, isa.i32().shift_left::<EXPONENT_BIT>(rounded.reinterpret_cast()).reinterpret_cast())
}

struct Largest<'a>(&'a [f32]);

impl SimdOp for Largest<'_> {
    type Output = f32;

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> f32 {
        let ops = isa.f32();
        let (mut tops, mut vectors) = (ops.splat(f32::MIN), self.0.chunks_exact(ops.len()));
        for values in &mut vectors {
            tops = ops.max(tops, ops.load(values));
        }
        let larger = |one: f32, other: f32| if other > one { other } else { one };
        vectors.remainder().iter().copied().fold(tops.to_array().into_iter().fold(f32::MIN, larger), larger)
    }
}

struct LogSumExp<'a>(&'a [f32]);

impl SimdOp for LogSumExp<'_> {
    type Output = f32;

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> f32 {
        let (ops, top) = (isa.f32(), Largest(self.0).eval(isa));
        let (mut sum, mut vectors) = (ops.zero(), self.0.chunks_exact(ops.len()));
        for logits in &mut vectors {
            sum = ops.add(sum, exp(isa, ops.sub(ops.load(logits), ops.splat(top))));
        }
        top + (ops.sum(sum) + vectors.remainder().iter().map(|logit| (logit - top).exp()).sum::<f32>()).ln()
    }
}

#[cfg(test)]
mod tests {
    use rten_simd::isa::GenericIsa;

    use super::*;

    #[test]
    fn any_logits_sum_as_they_do_plainly_and_damage_shows() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in 1..100 {
            let mut logits = Vec::from_iter((0..count).map(|_| (random.f32() - 0.5) * 3.0 * count as f32));
            logits.insert(random.usize(..count), f32::MIN);
            let plain = logits.iter().map(|&logit| f64::from(logit).exp()).sum::<f64>().ln() as f32;
            for found in [log_sum_exp(&logits), LogSumExp(&logits).eval(GenericIsa::new())] {
                assert!((found - plain).abs() < 1e-4, "{found} for {plain}");
            }
            logits[random.usize(..count)] = f32::NAN;
            assert!(log_sum_exp(&logits).is_nan());
        }
    }
}
