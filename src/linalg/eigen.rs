//! The leading eigenvectors of a large symmetric matrix, by subspace iteration.

use itertools::Itertools;

use super::matmul::{OutputMode, matmul, matmul_transposed};
use super::{Matrix, sample_glorot_uniform};
use crate::rng::Rng;

/// Eigenvalues of an `f32` Gram matrix below this fraction of the largest one are rounding error.
const RANK_TOLERANCE: f64 = 1e-7;

/// Returns a `count` × `n` matrix whose row r is the r-th eigenvector times its eigenvalue. Rows
/// beyond the numerical rank are zero.
///
/// `apply(v, out)` must multiply each row of `v` by the positive semidefinite n × n matrix.
pub fn compute_leading_eigenvectors(
    (count, n): (usize, usize),
    iteration_count: usize,
    rng: &mut Rng,
    mut apply: impl FnMut(&Matrix, &mut Matrix),
) -> Matrix {
    let mut vectors = sample_glorot_uniform(count, n, rng);
    let mut image = Matrix::zeros(count, n);
    let mut gram = Matrix::zeros(count, count);
    for iteration in 1..=iteration_count {
        apply(&vectors, &mut image);
        matmul_transposed(&mut gram, &image, &image);
        // Rotating by the eigenvectors of the Gram matrix sorts and orthogonalizes the rows.
        let eigen = gram.map(f64::from).symmetric_eigen();
        let squared_norms = &eigen.eigenvalues;
        let order = (0..count)
            .sorted_by(|&a, &b| squared_norms[b].total_cmp(&squared_norms[a]))
            .collect_vec();
        let rotation = Matrix::from_fn(count, count, |row, column| {
            let squared_norm = squared_norms[order[row]];
            let scale = if iteration < iteration_count { squared_norm.sqrt().recip() } else { 1.0 };
            if squared_norm > RANK_TOLERANCE * squared_norms[order[0]].max(0.0) {
                (scale * eigen.eigenvectors[(column, order[row])]) as f32
            } else {
                0.0
            }
        });
        matmul(&mut vectors, OutputMode::Overwrite, &rotation, &image);
    }
    vectors
}
