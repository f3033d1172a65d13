//! Element-wise and column-wise operations on dense matrices.

use nalgebra::DMatrix;
use rand::RngExt;

use super::parallel;
use super::simd::vectorized;
use crate::rng::Rng;

/// A dense, column-major `f32` matrix.
pub type Matrix = DMatrix<f32>;

/// Column `index` of `matrix`, as a slice.
#[inline(always)]
pub fn column(matrix: &Matrix, index: usize) -> &[f32] {
    &matrix.as_slice()[index * matrix.nrows()..][..matrix.nrows()]
}

/// Column `index` of `matrix`, as a mutable slice.
#[inline(always)]
pub fn column_mut(matrix: &mut Matrix, index: usize) -> &mut [f32] {
    let nrows = matrix.nrows();
    &mut matrix.as_mut_slice()[index * nrows..][..nrows]
}

/// Copies `source` into `target` of the same shape with one `memcpy`. nalgebra's `copy_from` copies
/// element by element.
pub fn copy_matrix(target: &mut Matrix, source: &Matrix) {
    target.as_mut_slice().copy_from_slice(source.as_slice());
}

/// Calls `update` on each element of `target` and the corresponding element of `other`, in parallel.
pub fn zip_apply(target: &mut Matrix, other: &Matrix, update: impl Fn(&mut f32, f32) + Sync) {
    parallel::for_each_column_chunk(target.as_mut_slice(), 1, |offset, chunk| {
        vectorized!(_ => {
            chunk.iter_mut().zip(&other.as_slice()[offset..]).for_each(|(a, &b)| update(a, b))
        })
    });
}

/// Returns the maximum absolute value of `matrix`, or NaN if any element is NaN.
pub fn compute_max_abs(matrix: &Matrix) -> f32 {
    // Non-negative floats are ordered as their bit patterns, and an integer maximum auto-vectorizes.
    let max_bits =
        vectorized!(_ => matrix.as_slice().iter().fold(0, |max, x| x.abs().to_bits().max(max)));
    f32::from_bits(max_bits)
}

/// Whether every element of `matrix` is finite.
pub fn is_finite(matrix: &Matrix) -> bool {
    compute_max_abs(matrix).is_finite()
}

/// Samples an `output_dim` × `input_dim` weight matrix with Glorot (Xavier) uniform initialization.
pub fn sample_glorot_uniform(output_dim: usize, input_dim: usize, rng: &mut Rng) -> Matrix {
    let bound = (6.0 / (output_dim + input_dim) as f32).sqrt();
    Matrix::from_fn(output_dim, input_dim, |_, _| rng.random_range(-bound..bound))
}

/// Subtracts the mean column from every column of `points`.
pub fn center_columns(points: &mut Matrix) {
    let mean = points.column_mean();
    points.column_iter_mut().for_each(|mut point| point -= &mean);
}

/// Scales each column of `points` to unit L2 norm. A zero column is unchanged.
pub fn normalize_columns(points: &mut Matrix) {
    for mut point in points.column_iter_mut() {
        point.try_normalize_mut(1e-15);
    }
}

/// Replaces each column of `logits` with its softmax.
pub fn softmax_columns(logits: &mut Matrix) {
    let nrows = logits.nrows();
    for values in logits.as_mut_slice().chunks_exact_mut(nrows) {
        let max_logit = values.iter().copied().fold(f32::MIN, f32::max);
        values.iter_mut().for_each(|logit| *logit = (*logit - max_logit).max(-60.0).exp());
        let total: f32 = values.iter().sum();
        values.iter_mut().for_each(|value| *value /= total);
    }
}
