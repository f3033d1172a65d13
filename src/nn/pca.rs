//! Truncated SVD and PCA of a sparse feature matrix.

use crate::linalg::{
    CsrMatrix, Matrix, center_columns, compute_leading_eigenvectors, normalize_columns,
};
use crate::rng::Rng;

const ITERATION_COUNT: usize = 10;

/// Returns (U Σ)ᵀ for the leading singular values of `features`, with shape
/// min(`rank`, feature count) × n. If `is_centered`, the feature columns are centered first.
pub fn compute_truncated_svd(
    features: &CsrMatrix,
    rank: usize,
    is_centered: bool,
    rng: &mut Rng,
) -> Matrix {
    let rank = rank.min(features.ncols());
    let mut loadings = Matrix::zeros(rank, features.ncols());
    let shape = (rank, features.nrows());
    let mut points = compute_leading_eigenvectors(shape, ITERATION_COUNT, rng, |vectors, out| {
        features.multiply_transposed(vectors, &mut loadings);
        features.multiply(&loadings, out);
        if is_centered {
            center_columns(out);
        }
    });
    for mut row in points.row_iter_mut() {
        // The row's norm is an eigenvalue of X Xᵀ. Rescale it to the singular value, its square root.
        row /= row.norm().sqrt().max(f32::MIN_POSITIVE);
    }
    points
}

/// Returns up to `rank` principal components of each node, as columns that are scaled to unit norm
/// and then centered.
pub fn compute_normalized_pca(features: &CsrMatrix, rank: usize, rng: &mut Rng) -> Matrix {
    let mut points = compute_truncated_svd(features, rank, true, rng);
    normalize_columns(&mut points);
    center_columns(&mut points);
    points
}
