//! Arithmetic on rows of floats, on rten's vector code.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::{MaxNum, Normalize, NormalizeOptions, Sum, SumSquareSub};

const SMALLEST_VARIANCE: f32 = 1e-5;

pub(crate) struct Norm {
    pub(crate) gain: Vec<f32>,
    pub(crate) bias: Vec<f32>,
}

impl Norm {
    pub(crate) fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let (mut rows, width) = (rows.to_vec(), self.gain.len());
        for row in rows.chunks_exact_mut(width) {
            let mean = Sum::new(row).dispatch() / width as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / width as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + SMALLEST_VARIANCE).sqrt().recip(),
                element_scale: Some(&self.gain),
                bias: 0.0,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(row, options).dispatch();
        }
        rows
    }
}

pub(crate) fn add(to: &mut [f32], more: &[f32]) {
    to.iter_mut().zip(more).for_each(|(to, more)| *to += more);
}

/// Its rows begin `stride` apart, and may overlap.
pub(crate) fn matrix(values: &[f32], rows: usize, columns: usize, stride: usize) -> Matrix<'_> {
    Matrix::from_slice_with_strides([rows, columns], values, [stride, 1]).expect("the values fill the matrix")
}

pub(crate) fn multiply(left: Matrix, right: GemmInputB<f32>, options: GemmOptions<f32, f32, f32>) -> Vec<f32> {
    let left = GemmInputA::Unpacked(left);
    let mut product = vec![0.0; left.rows() * right.cols()];
    GemmExecutor::<f32>::new().gemm(&mut product, left, right, options).expect("the shapes agree");
    product
}

/// What turns a logit into a log-probability.
pub fn log_sum_exp(logits: &[f32]) -> f32 {
    let top = MaxNum::new(logits).dispatch();
    // Nearly all of the 52,000 are too small to show in the sum, and `exp` is what takes the time.
    let negligible = |logit: f32| logit < top - 16.0;
    top + logits.iter().filter(|&&logit| !negligible(logit)).map(|logit| (logit - top).exp()).sum::<f32>().ln()
}
