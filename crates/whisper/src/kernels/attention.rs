//! Attention, by which each row draws on others.

use std::io;

use rayon::prelude::*;
use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp};

use super::floats::{Norm, add};
use super::layer::{by_rows, pieces};
use super::matrix::Matrix;
use super::product::{Inputs, Linear};
use super::softmax::{LANES, exponentiate};
use super::weights::Weights;

const HEAD: usize = 64;
/// One over the root of `HEAD`.
const SCALE: f32 = 0.125;
/// Scores are held for this many rows at a time, so that they stay in the cache.
const MOST_QUERIES: usize = 24;

pub(crate) struct SelfAttention {
    norm: Norm,
    /// To a query, a key and a value, side by side.
    input: Linear,
    output: Linear,
}

pub(crate) struct CrossAttention {
    norm: Norm,
    query: Linear,
    key_and_value: Linear,
    output: Linear,
}

/// What one head can draw on.
pub(crate) struct Head {
    keys: Matrix,
    values: Matrix,
}

fn key_and_value(weights: &mut Weights, name: &str) -> io::Result<Linear> {
    let width = weights.shape.width;
    Ok(weights.unbiased(&format!("{name}.key"), width, width)?.beside(square(weights, name, "value")?))
}

fn square(weights: &mut Weights, name: &str, part: &str) -> io::Result<Linear> {
    weights.linear(&format!("{name}.{part}"), weights.shape.width, weights.shape.width)
}

impl SelfAttention {
    pub(crate) fn load(weights: &mut Weights, name: &str) -> io::Result<Self> {
        Ok(Self {
            norm: weights.norm(&format!("{name}_ln"))?,
            input: square(weights, name, "query")?.beside(key_and_value(weights, name)?),
            output: square(weights, name, "out")?,
        })
    }

    /// Each row draws on all. `log_weights` has the logarithm of how many rows each stands for.
    pub(crate) fn among(&self, rows: &mut [f32], log_weights: &[f32]) {
        let (width, projected) = (self.output.outputs(), project(&self.norm, &self.input, rows));
        let projected = rows_of(&projected, 3 * width);
        let head = |column| Head::new(&projected, width + column, width).recall(&projected, column, log_weights);
        join(&(0..width).into_par_iter().step_by(HEAD).map(head).collect::<Vec<_>>(), &self.output, rows);
    }

    /// The rows' keys and values are added to `history`. Each row draws on the entries there that its path numbers.
    pub(crate) fn along(&self, rows: &mut [f32], paths: &[Vec<usize>], history: &mut Vec<f32>) {
        let (width, projected) = (self.output.outputs(), project(&self.norm, &self.input, rows));
        let projected = rows_of(&projected, 3 * width);
        projected.iter().for_each(|row| history.extend_from_slice(&row[width..]));
        let head = |column| Along { queries: &projected, paths, history, column, width }.dispatch();
        join(&(0..width).into_par_iter().step_by(HEAD).map(head).collect::<Vec<_>>(), &self.output, rows);
    }
}

impl CrossAttention {
    pub(crate) fn load(weights: &mut Weights, name: &str) -> io::Result<Self> {
        Ok(Self {
            norm: weights.norm(&format!("{name}_ln"))?,
            query: square(weights, name, "query")?,
            key_and_value: key_and_value(weights, name)?,
            output: square(weights, name, "out")?,
        })
    }

    pub(crate) fn heads(&self, features: &[Inputs]) -> Vec<Head> {
        let width = self.output.outputs();
        let projected: Vec<_> = features.par_iter().map(|piece| self.key_and_value.apply(piece)).collect();
        let projected = rows_of(&projected, 2 * width);
        (0..width).into_par_iter().step_by(HEAD).map(|column| Head::new(&projected, column, width)).collect()
    }

    pub(crate) fn apply(&self, rows: &mut [f32], heads: &[Head], log_weights: &[f32]) {
        let queries = project(&self.norm, &self.query, rows);
        let queries = rows_of(&queries, self.query.outputs());
        let drawn = heads.par_iter().enumerate().map(|(at, head)| head.recall(&queries, at * HEAD, log_weights));
        join(&drawn.collect::<Vec<_>>(), &self.output, rows);
    }
}

fn project(norm: &Norm, linear: &Linear, rows: &[f32]) -> Vec<Vec<f32>> {
    pieces(rows, norm.gain.len(), |rows| linear.apply(&Inputs::new(&norm.apply(rows))))
}

fn rows_of(pieces: &[Vec<f32>], width: usize) -> Vec<&[f32]> {
    pieces.iter().flat_map(|piece| piece.chunks(width)).collect()
}

/// Adds to `rows` what the heads have `drawn` for them.
fn join(drawn: &[Vec<f32>], output: &Linear, rows: &mut [f32]) {
    let width = output.outputs();
    by_rows(rows, width, |first, rows| {
        let mut joined = Vec::with_capacity(rows.len());
        for row in first..first + rows.len() / width {
            drawn.iter().for_each(|head| joined.extend_from_slice(&head[row * HEAD..][..HEAD]));
        }
        add(rows, &output.apply(&Inputs::new(&joined)));
    });
}

impl Head {
    /// In each of `rows`, its key starts at `column`, and its value `width` later.
    fn new(rows: &[&[f32]], column: usize, width: usize) -> Self {
        Self {
            keys: Matrix::from_columns(HEAD, rows.iter().map(|row| &row[column..][..HEAD])),
            values: Matrix::from_rows(HEAD, rows.iter().map(|row| &row[width + column..][..HEAD])),
        }
    }

    /// What it draws for each of `rows`, whose queries start at `column`.
    fn recall(&self, rows: &[&[f32]], column: usize, log_weights: &[f32]) -> Vec<f32> {
        let (mut drawn, stride) = (Vec::with_capacity(rows.len() * HEAD), self.keys.stride());
        for rows in rows.chunks(MOST_QUERIES) {
            let mut scores = self.keys.after(&Vec::from_iter(rows.iter().map(|row| &row[column..])));
            let factors: Vec<_> =
                scores.chunks_mut(stride).map(|scores| Shares { scores, log_weights }.dispatch()).collect();
            for (sums, factor) in self.values.after(&Vec::from_iter(scores.chunks(stride))).chunks(HEAD).zip(factors) {
                drawn.extend(sums.iter().map(|sum| sum * factor));
            }
        }
        drawn
    }
}

/// Turns a row's scores into the share that it draws from each other row, and gives the factor that they lack.
struct Shares<'a> {
    scores: &'a mut [f32],
    log_weights: &'a [f32],
}

impl SimdOp for Shares<'_> {
    type Output = f32;

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> f32 {
        let (scores, padding) = self.scores.split_at_mut(self.log_weights.len());
        for (score, log_weight) in scores.iter_mut().zip(self.log_weights) {
            *score = *score * SCALE + log_weight;
        }
        padding.fill(f32::MIN);
        exponentiate(isa, self.scores)
    }
}

/// One head's part of [`SelfAttention::along`]. The paths are short and differ, so nothing is laid out for them.
struct Along<'a> {
    queries: &'a [&'a [f32]],
    paths: &'a [Vec<usize>],
    history: &'a [f32],
    column: usize,
    width: usize,
}

impl SimdOp for Along<'_> {
    type Output = Vec<f32>;

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> Vec<f32> {
        let (Self { queries, paths, history, column, width }, ops) = (self, isa.f32());
        let (mut drawn, mut scores) = (vec![0.0; queries.len() * HEAD], Vec::new());
        for ((query, path), drawn) in queries.iter().zip(paths).zip(drawn.as_chunks_mut::<HEAD>().0) {
            let query = &query[column..][..HEAD];
            scores.clear();
            for entry in path {
                let (key, mut products) = (&history[2 * entry * width + column..][..HEAD], ops.zero());
                for at in (0..HEAD).step_by(ops.len()) {
                    products = ops.mul_add(ops.load(&query[at..]), ops.load(&key[at..]), products);
                }
                scores.push(ops.sum(products) * SCALE);
            }
            scores.resize(path.len().next_multiple_of(LANES), f32::MIN);
            let (factor, mut sums) = (exponentiate(isa, &mut scores), [0.0; HEAD]);
            for (entry, share) in path.iter().zip(&scores) {
                for (sum, value) in sums.iter_mut().zip(&history[(2 * entry + 1) * width + column..][..HEAD]) {
                    *sum += share * factor * value;
                }
            }
            *drawn = sums;
        }
        drawn
    }
}
