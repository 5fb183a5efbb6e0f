//! Attention, by which each row draws on others.

use std::io;

use rayon::prelude::*;
use rten_gemm::{GemmInputB::Unpacked, GemmOptions};
use rten_simd::SimdOp;
use rten_vecmath::Softmax;

use super::floats::{Norm, add, matrix, multiply};
use super::layer::{by_rows, share};
use super::product::{Inputs, Linear};
use super::weights::Weights;

const HEAD: usize = 64;
/// Scores are held for this many rows at a time, so memory does not grow with the square of the window.
const MOST_QUERIES: usize = 192;

pub(crate) struct Attention {
    norm: Norm,
    query: Linear,
    key: Linear,
    value: Linear,
    output: Linear,
}

/// A key and a value for each row that can be drawn on.
#[derive(Default)]
pub(crate) struct Memory {
    keys: Vec<f32>,
    values: Vec<f32>,
    /// The logarithm of how many rows each stands for. With none, each stands for itself.
    log_weights: Vec<f32>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sight {
    All,
    /// A row sees itself and those before it.
    Past,
}

impl Attention {
    pub(crate) fn load(weights: &mut Weights, name: &str) -> io::Result<Self> {
        let width = weights.shape.width;
        Ok(Self {
            norm: weights.norm(&format!("{name}_ln"))?,
            query: weights.linear(&format!("{name}.query"), width, width)?,
            key: weights.unbiased(&format!("{name}.key"), width, width)?,
            value: weights.linear(&format!("{name}.value"), width, width)?,
            output: weights.linear(&format!("{name}.out"), width, width)?,
        })
    }

    pub(crate) fn remember(&self, rows: &[f32], memory: &mut Memory) {
        memory.extend(0, self, &self.prepare(rows, Inputs::new));
    }

    pub(crate) fn attend_to(&self, rows: &mut [f32], memory: &Memory) {
        self.draw(&self.normalised(rows), memory, Sight::All, rows);
    }

    /// `rows` follow the first `kept` of `memory`, and take the place of the rest.
    pub(crate) fn attend_to_self(&self, rows: &mut [f32], memory: &mut Memory, kept: usize, sight: Sight) {
        let inputs = self.normalised(rows);
        memory.extend(kept, self, &inputs);
        self.draw(&inputs, memory, sight, rows);
    }

    fn width(&self) -> usize {
        self.norm.gain.len()
    }

    fn normalised(&self, rows: &[f32]) -> Vec<Inputs> {
        self.prepare(rows, |rows| Inputs::new(&self.norm.apply(rows)))
    }

    fn prepare(&self, rows: &[f32], piece: impl Fn(&[f32]) -> Inputs + Sync + Send) -> Vec<Inputs> {
        rows.par_chunks(share(rows.len() / self.width()) * self.width()).map(piece).collect()
    }

    fn draw(&self, inputs: &[Inputs], memory: &Memory, sight: Sight, rows: &mut [f32]) {
        let (width, queries) = (self.width(), project(&self.query, inputs).concat());
        let head = |head: usize| memory.recall(&queries, head * HEAD, width, sight);
        let heads: Vec<_> = (0..width / HEAD).into_par_iter().map(head).collect();
        by_rows(rows, width, |first, rows| {
            let mut joined = Vec::with_capacity(rows.len());
            for row in first..first + rows.len() / width {
                heads.iter().for_each(|head| joined.extend_from_slice(&head[row * HEAD..][..HEAD]));
            }
            add(rows, &self.output.apply(&Inputs::new(&joined)));
        });
    }
}

fn project(linear: &Linear, inputs: &[Inputs]) -> Vec<Vec<f32>> {
    inputs.par_iter().map(|piece| linear.apply(piece)).collect()
}

impl Memory {
    pub(crate) fn weighted(log_weights: Vec<f32>) -> Self {
        Self { log_weights, ..Self::default() }
    }

    fn extend(&mut self, kept: usize, attention: &Attention, inputs: &[Inputs]) {
        let extend = |rows: &mut Vec<f32>, linear| {
            rows.truncate(kept * attention.width());
            project(linear, inputs).iter().for_each(|piece| rows.extend_from_slice(piece));
        };
        rayon::join(|| extend(&mut self.keys, &attention.key), || extend(&mut self.values, &attention.value));
    }

    /// What one head, whose columns start at `column`, draws for each query.
    fn recall(&self, queries: &[f32], column: usize, width: usize, sight: Sight) -> Vec<f32> {
        let (known, asking) = (self.keys.len() / width, queries.len() / width);
        let [keys, values] = [&self.keys, &self.values].map(|rows| matrix(&rows[column..], known, HEAD, width));
        let mut drawn = Vec::with_capacity(asking * HEAD);
        for (piece, queries) in queries.chunks(MOST_QUERIES * width).enumerate() {
            let count = queries.len() / width;
            let scaled = GemmOptions { alpha: (HEAD as f32).sqrt().recip(), ..Default::default() };
            let mut scores =
                multiply(matrix(&queries[column..], count, HEAD, width), Unpacked(keys.transposed()), scaled);
            for (row, scores) in (piece * MOST_QUERIES..).zip(scores.chunks_exact_mut(known)) {
                let (seen, hidden) =
                    scores.split_at_mut(if sight == Sight::Past { known - asking + row + 1 } else { known });
                add(seen, &self.log_weights);
                Softmax::new_mut(seen).dispatch();
                hidden.fill(0.0);
            }
            drawn.extend(multiply(matrix(&scores, count, known, known), Unpacked(values), Default::default()));
        }
        drawn
    }
}
