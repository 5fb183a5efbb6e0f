//! The part of a layer in which each row is on its own, and how such work is shared among threads.

use std::io;

use rayon::prelude::*;
use rten_simd::SimdUnaryOp;
use rten_vecmath::Gelu;

use super::floats::{Norm, add};
use super::product::{Inputs, Linear};
use super::weights::Weights;

/// More rows than this overflow the cache, and far fewer fetch the weights too often.
const MOST_ROWS: usize = 96;
/// Up to this many are one piece, whose products the threads share by columns, so each weight is fetched once.
const FEW_ROWS: usize = 48;

/// How many of `rows` make one piece of work, so that each thread gets as many pieces.
pub(crate) fn share(rows: usize) -> usize {
    if rows <= FEW_ROWS {
        return FEW_ROWS;
    }
    let pieces = rows.div_ceil(MOST_ROWS).next_multiple_of(rayon::current_num_threads());
    rows.div_ceil(pieces).next_multiple_of(2)
}

/// `work` also gets the number of its first row.
pub(crate) fn by_rows(rows: &mut [f32], width: usize, work: impl Fn(usize, &mut [f32]) + Sync) {
    let share = share(rows.len() / width);
    rows.par_chunks_mut(share * width).enumerate().for_each(|(piece, rows)| work(piece * share, rows));
}

/// What `work` makes of each piece of `rows`.
pub(crate) fn pieces<T: Send>(rows: &[f32], width: usize, work: impl Fn(&[f32]) -> T + Sync + Send) -> Vec<T> {
    rows.par_chunks(share(rows.len() / width) * width).map(work).collect()
}

pub(crate) struct Perceptron {
    norm: Norm,
    widen: Linear,
    narrow: Linear,
}

impl Perceptron {
    pub(crate) fn load(weights: &mut Weights, layer: &str) -> io::Result<Self> {
        let width = weights.shape.width;
        Ok(Self {
            norm: weights.norm(&format!("{layer}.mlp_ln"))?,
            widen: weights.linear(&format!("{layer}.mlp.0"), width, 4 * width)?,
            narrow: weights.linear(&format!("{layer}.mlp.2"), 4 * width, width)?,
        })
    }

    pub(crate) fn apply(&self, rows: &mut [f32]) {
        let width = self.norm.gain.len();
        by_rows(rows, width, |_, rows| {
            let mut wide = self.widen.apply(&Inputs::new(&self.norm.apply(rows)));
            Gelu {}.map_mut(&mut wide);
            add(rows, &self.narrow.apply(&Inputs::new(&wide)));
        });
    }
}
