//! A 2-D PCA of the embedding that is temporally stable during training.
//!
//! A PCA that is recomputed for each frame is unstable: its axes have arbitrary signs, and swap
//! when their variances cross. Instead, subspace iteration moves the previous frame's plane towards
//! the leading eigenvectors, and the axes are then rotated within that plane to best match the
//! previous axes.

use itertools::izip;
use nalgebra::DMatrix;

use crate::linalg::matmul::matmul_transposed;
use crate::linalg::simd::{dot, vectorized};
use crate::linalg::{Matrix, column, compute_max_abs};

/// Subspace iterations per training step: enough to track the leading plane, but too few to jump to
/// another plane with marginally more variance.
const ITERATIONS_PER_STEP: usize = 4;
const MAX_ITERATIONS: usize = 100;
/// The number of nodes that are copied at a time to accumulate the scatter matrix.
const CHUNK_SIZE: usize = 2048;

/// An embedding projected onto a plane.
#[derive(Debug, Clone, PartialEq)]
pub struct Projection {
    /// 2 × nodes, centered, in the units of the embedding.
    pub points: Matrix,
    /// The fraction of the embedding's variance that lies in the plane, from 0 to 1.
    pub explained_variance: f64,
}

/// Projects the successive embeddings of one run.
#[derive(Debug, Default)]
pub struct PcaProjector {
    /// The last projected step, and its two axes as orthonormal columns.
    previous: Option<(usize, DMatrix<f64>)>,
}

impl PcaProjector {
    /// Projects `embedding` (latent × nodes), which belongs to training step `step`.
    pub fn project(&mut self, embedding: &Matrix, step: usize) -> Projection {
        let (axes, explained_variance) = self.update_axes(embedding, step);
        Projection { points: project_points(&axes, embedding, embedding), explained_variance }
    }

    /// Projects the columns of `points` with the axes and the origin of `embedding`.
    pub fn project_query_points(
        &mut self,
        embedding: &Matrix,
        step: usize,
        points: &Matrix,
    ) -> Matrix {
        let (axes, _) = self.update_axes(embedding, step);
        project_points(&axes, embedding, points)
    }

    /// Returns the axes (2 × latent), and the fraction of the variance that they explain.
    fn update_axes(&mut self, embedding: &Matrix, step: usize) -> (Matrix, f64) {
        // A one-dimensional embedding is padded with a dimension of zeros.
        let dim = embedding.nrows().max(2);
        let scatter = compute_scatter_matrix(embedding).resize(dim, dim, 0.0);
        let axes = match self.previous.take() {
            // Only a return to step 0 starts a new run, whose axes are independent of the previous.
            Some((previous_step, axes))
                if (step > 0 || previous_step == 0) && axes.nrows() == dim =>
            {
                let iterations = step.abs_diff(previous_step).saturating_mul(ITERATIONS_PER_STEP);
                track_axes(&scatter, &axes, iterations.min(MAX_ITERATIONS))
            }
            _ => compute_leading_axes(&scatter),
        };
        let projected_variance = (axes.transpose() * &scatter * &axes).trace();
        let axis_rows = axes.rows(0, embedding.nrows()).transpose().cast();
        self.previous = Some((step, axes));
        (axis_rows, if scatter.trace() > 0.0 { projected_variance / scatter.trace() } else { 1.0 })
    }
}

/// Returns the mean column of `embedding`. The sum is in `f64`, because `f32` is inaccurate over a
/// million nodes.
fn compute_centroid(embedding: &Matrix) -> Vec<f32> {
    let mut sums = vec![0.0; embedding.nrows()];
    for point in embedding.as_slice().chunks_exact(sums.len()) {
        sums.iter_mut().zip(point).for_each(|(sum, &x)| *sum += f64::from(x));
    }
    sums.iter().map(|sum| (sum / embedding.ncols() as f64) as f32).collect()
}

/// Returns the covariance matrix of the columns of `embedding`, up to a positive factor.
fn compute_scatter_matrix(embedding: &Matrix) -> DMatrix<f64> {
    let dim = embedding.nrows();
    let centroid = compute_centroid(embedding);
    let mut scatter = DMatrix::zeros(dim, dim);
    let mut chunk_scatter = Matrix::zeros(dim, dim);
    // Scaling keeps the squares of a collapsed or diverged embedding within the range of `f32`.
    let scale = compute_max_abs(embedding).max(1e-30).recip();
    for chunk in embedding.as_slice().chunks(CHUNK_SIZE * dim) {
        let mut centered = Matrix::from_vec(dim, chunk.len() / dim, chunk.into());
        for point in centered.as_mut_slice().chunks_exact_mut(dim) {
            point.iter_mut().zip(&centroid).for_each(|(x, mean)| *x = (*x - mean) * scale);
        }
        matmul_transposed(&mut chunk_scatter, &centered, &centered);
        scatter += chunk_scatter.map(f64::from);
    }
    scatter
}

/// Returns `axes` · (`points` − the centroid of `embedding`), 2 × points.
fn project_points(axes: &Matrix, embedding: &Matrix, points: &Matrix) -> Matrix {
    let centroid = compute_centroid(embedding);
    let axes = axes.transpose();
    let mut centered = vec![0.0; embedding.nrows()];
    let mut projected = Matrix::zeros(2, points.ncols());
    let (positions, _) = projected.as_mut_slice().as_chunks_mut::<2>();
    vectorized!(simd => for (node, position) in positions.iter_mut().enumerate() {
        izip!(&mut centered, column(points, node), &centroid)
            .for_each(|(centered, x, mean)| *centered = x - mean);
        position[0] = dot(simd, column(&axes, 0), &centered);
        position[1] = dot(simd, column(&axes, 1), &centered);
    });
    projected
}

/// Returns the two leading eigenvectors of `scatter`, as columns.
fn compute_leading_axes(scatter: &DMatrix<f64>) -> DMatrix<f64> {
    let eigen = scatter.clone().symmetric_eigen();
    let mut order: Vec<usize> = (0..scatter.nrows()).collect();
    order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    eigen.eigenvectors.select_columns(&order[..2])
}

/// Applies `iterations` subspace iterations to `previous_axes`, and aligns the result with them.
fn track_axes(
    scatter: &DMatrix<f64>,
    previous_axes: &DMatrix<f64>,
    iterations: usize,
) -> DMatrix<f64> {
    // The shift keeps an axis fixed if the embedding has no variance along it.
    let shift = 1e-6 * scatter.trace() + 1e-30;
    let mut axes = previous_axes.clone();
    for _ in 0..iterations {
        axes = (scatter * &axes + shift * &axes).qr().q();
    }
    // Orthogonal Procrustes: the rotation or reflection that best matches `previous_axes`.
    let rotation = find_nearest_orthonormal(axes.tr_mul(previous_axes));
    axes * rotation
}

/// Returns the two orthonormal axes (latent × 2) along which `embedding` (latent × nodes) best
/// matches the centered 2-D `reference` (2 × nodes).
pub fn compute_aligned_axes(embedding: &Matrix, reference: &Matrix) -> Matrix {
    let cross_covariance = embedding.clone().cast::<f64>() * reference.transpose().cast::<f64>();
    find_nearest_orthonormal(cross_covariance).cast()
}

/// Returns U Vᵀ from the SVD of `matrix`, or `matrix` itself if the SVD does not converge.
fn find_nearest_orthonormal(matrix: DMatrix<f64>) -> DMatrix<f64> {
    // The iterations are capped, because the SVD of a diverged embedding never converges.
    let svd = matrix.clone().try_svd(true, true, f64::EPSILON, 100);
    svd.and_then(|svd| Some(svd.u? * svd.v_t?)).unwrap_or(matrix)
}
