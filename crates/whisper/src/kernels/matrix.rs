//! The product of floats, for attention and for the first layers. One side is laid out once, and used many times.

use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp};

/// The columns that are stored side by side.
const PANEL: usize = 32;

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Line([f32; PANEL]);

pub(crate) struct Matrix {
    /// Panel by panel, a line for each row. The last panel is filled up with zeros.
    lines: Vec<Line>,
    rows: usize,
}

impl Matrix {
    pub(crate) fn from_columns<'a>(rows: usize, columns: impl ExactSizeIterator<Item = &'a [f32]>) -> Self {
        let mut lines = vec![Line::default(); columns.len().div_ceil(PANEL) * rows];
        for (at, column) in columns.enumerate() {
            let panel = &mut lines[at / PANEL * rows..][..rows];
            panel.iter_mut().zip(column).for_each(|(line, &value)| line.0[at % PANEL] = value);
        }
        Self { lines, rows }
    }

    /// The `columns` fill whole panels.
    pub(crate) fn from_rows<'a>(columns: usize, rows: impl ExactSizeIterator<Item = &'a [f32]> + Clone) -> Self {
        let mut lines = Vec::with_capacity(columns / PANEL * rows.len());
        for panel in 0..columns / PANEL {
            lines.extend(rows.clone().map(|row| Line(row.as_chunks().0[panel])));
        }
        Self { lines, rows: rows.len() }
    }

    /// Its columns, filled up to whole panels.
    pub(crate) fn stride(&self) -> usize {
        self.lines.len() / self.rows * PANEL
    }

    /// `left` times this matrix, in rows of `stride`. No row depends on the others, to the last bit.
    pub(crate) fn after(&self, left: &[&[f32]]) -> Vec<f32> {
        Product { left, right: self }.dispatch()
    }
}

struct Product<'a> {
    left: &'a [&'a [f32]],
    right: &'a Matrix,
}

impl SimdOp for Product<'_> {
    type Output = Vec<f32>;

    /// The tiles fill the registers: 32 with AVX-512 and on Arm, and otherwise 16.
    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> Vec<f32> {
        match isa.f32().len() {
            16 => self.in_tiles::<I, 8, 2>(isa),
            _ if cfg!(target_arch = "aarch64") => self.in_tiles::<I, 4, 4>(isa),
            _ => self.in_tiles::<I, 6, 2>(isa),
        }
    }
}

impl Product<'_> {
    #[inline(always)]
    fn in_tiles<I: Isa, const ROWS: usize, const VECTORS: usize>(self, isa: I) -> Vec<f32> {
        let stride = self.right.stride();
        let mut product = vec![0.0; self.left.len() * stride];
        for (at, panel) in self.right.lines.chunks(self.right.rows).enumerate() {
            let mut row = 0;
            while row < self.left.len() {
                let (left, outputs) = (&self.left[row..], &mut product[row * stride + at * PANEL..]);
                row += match left.len() {
                    rows if rows >= ROWS => strip::<I, ROWS, VECTORS>(isa, left, panel, outputs, stride),
                    3.. => strip::<I, 3, VECTORS>(isa, left, panel, outputs, stride),
                    _ => strip::<I, 1, VECTORS>(isa, left, panel, outputs, stride),
                };
            }
        }
        product
    }
}

/// Returns the rows that it did.
#[inline(always)]
fn strip<I: Isa, const ROWS: usize, const VECTORS: usize>(
    isa: I,
    left: &[&[f32]],
    panel: &[Line],
    outputs: &mut [f32],
    stride: usize,
) -> usize {
    let ops = isa.f32();
    let left: [_; ROWS] = std::array::from_fn(|row| &left[row][..panel.len()]);
    for column in (0..PANEL).step_by(VECTORS * ops.len()) {
        let mut totals = [[ops.zero(); VECTORS]; ROWS];
        for (at, line) in panel.iter().enumerate() {
            let right = ops.load_many::<VECTORS>(&line.0[column..]);
            for row in 0..ROWS {
                // SAFETY: each row was cut to the panel's length.
                let factor = ops.splat(unsafe { *left[row].get_unchecked(at) });
                for vector in 0..VECTORS {
                    totals[row][vector] = ops.mul_add(factor, right[vector], totals[row][vector]);
                }
            }
        }
        for (row, totals) in totals.into_iter().enumerate() {
            for (vector, total) in totals.into_iter().enumerate() {
                ops.store(total, &mut outputs[row * stride + column + vector * ops.len()..]);
            }
        }
    }
    ROWS
}

#[cfg(test)]
mod tests {
    use rten_simd::isa::GenericIsa;

    use super::*;

    #[test]
    fn any_shape_gives_the_plain_product() {
        let mut random = fastrand::Rng::with_seed(1);
        for rows in 1..=20 {
            let (depth, columns) = (random.usize(1..70), random.usize(1..70));
            let mut numbers = |count| Vec::from_iter((0..count * depth).map(|_| f32::from(random.i8(..))));
            let (left, right) = (numbers(rows), numbers(columns));
            let (left, matrix) = (Vec::from_iter(left.chunks(depth)), Matrix::from_columns(depth, right.chunks(depth)));
            let product = matrix.after(&left);
            for (found, row) in product.chunks(matrix.stride()).zip(&left) {
                let plain = right.chunks(depth).map(|column| row.iter().zip(column).map(|(a, b)| a * b).sum::<f32>());
                assert_eq!(found[..columns], Vec::from_iter(plain));
            }
            assert_eq!(Product { left: &left, right: &matrix }.eval(GenericIsa::new()), product);
        }
    }
}
