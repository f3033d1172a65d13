//! The plot data of several runs at one step, in aligned 2D projections with a common scale.

use serde::Serialize;

use super::{LatentDimStats, PosteriorMetrics};
use crate::analysis::{PcaProjector, compute_aligned_axes};
use crate::linalg::Matrix;
use crate::train::Trainer;

/// All runs of a comparison at one step.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Frame {
    pub step: usize,
    pub runs: Vec<RunFrame>,
}

/// One run of a comparison at one step.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct RunFrame {
    pub metrics: PosteriorMetrics,
    pub latent_stats: LatentDimStats,
    /// β at this step. It is recorded because it may change before the step is replayed.
    pub beta: f64,
    /// The projected posterior mean μ of each displayed node. It is not centered: the origin is the
    /// prior's mean.
    pub points: Vec<[f32; 2]>,
    /// Each displayed node's posterior at one standard deviation: the major radius, the minor
    /// radius, and the angle of the major axis in radians.
    pub ellipses: Vec<[f32; 3]>,
    /// The prior's standard deviation σ₀. `None` unless the prior is normal.
    pub prior_sigma: Option<f32>,
    /// The decoder's matrix Π, or a block model's block matrix, latent × latent.
    pub pi: Vec<f32>,
    /// The sum of the absolute values on the diagonal of `pi`, divided by that of all its entries.
    pub diagonal_fraction: f32,
}

impl Frame {
    /// The reference projection is the PCA of all runs' embeddings concatenated, so a collapsed
    /// run does not affect it. Each run is projected onto the plane of its own latent space that
    /// best matches the reference.
    pub(super) fn new(
        runs: &[Trainer],
        nodes: &[usize],
        projector: &mut PcaProjector,
        step: usize,
    ) -> Self {
        let run_means: Vec<Matrix> =
            runs.iter().map(|run| run.current_model().embedding().select_columns(nodes)).collect();
        let stacked_values = (0..nodes.len()).flat_map(|index| {
            run_means.iter().flat_map(move |means| means.column(index).into_iter().copied())
        });
        let row_count = run_means.iter().map(Matrix::nrows).sum();
        let stacked_means = Matrix::from_iterator(row_count, nodes.len(), stacked_values);
        let reference = projector.project(&stacked_means, step).points;
        let create_run_frame = |(run, means)| RunFrame::new(run, means, nodes, &reference);
        Self { step, runs: runs.iter().zip(&run_means).map(create_run_frame).collect() }
    }

    pub(super) fn estimate_bytes(&self) -> usize {
        let count_floats = |run: &RunFrame| {
            5 * run.points.len() + run.pi.len() + 2 * run.latent_stats.variance.len()
        };
        size_of::<f32>() * self.runs.iter().map(count_floats).sum::<usize>()
    }
}

impl RunFrame {
    /// `means` is latent × `nodes.len()`, and `reference` is 2 × `nodes.len()`.
    fn new(run: &Trainer, means: &Matrix, nodes: &[usize], reference: &Matrix) -> Self {
        let axes = compute_aligned_axes(means, reference);
        let (metrics, latent_stats) = PosteriorMetrics::compute_with_latent_stats(run);
        let config = run.config();
        let pi = run.current_model().pi();
        let ellipses = run.log_sigma().map_or(Vec::new(), |log_sigma| {
            nodes
                .iter()
                .map(|&node| compute_ellipse(&axes, log_sigma.column(node).iter()))
                .collect()
        });
        Self {
            metrics,
            latent_stats,
            beta: config.beta,
            points: (axes.transpose() * means).as_slice().as_chunks().0.to_vec(),
            ellipses,
            prior_sigma: config.prior().is_proper.then_some(config.sigma0 as f32),
            pi: pi.as_slice().to_vec(),
            diagonal_fraction: pi.diagonal().abs().sum() / pi.abs().sum(),
        }
    }
}

/// Projects a diagonal covariance onto `axes` (latent × 2), and returns the square roots of the
/// result's two eigenvalues and the angle of its first eigenvector.
fn compute_ellipse<'a>(axes: &Matrix, log_sigmas: impl Iterator<Item = &'a f32>) -> [f32; 3] {
    let [mut xx, mut xy, mut yy] = [0.0f32; 3];
    for (dimension, log_sigma) in log_sigmas.enumerate() {
        let variance = (2.0 * log_sigma).exp();
        let (x, y) = (axes[(dimension, 0)], axes[(dimension, 1)]);
        xx += variance * x * x;
        xy += variance * x * y;
        yy += variance * y * y;
    }
    let mean_eigenvalue = (xx + yy) / 2.0;
    let half_gap = ((xx - yy) / 2.0).hypot(xy);
    [
        (mean_eigenvalue + half_gap).sqrt(),
        (mean_eigenvalue - half_gap).max(0.0).sqrt(),
        (2.0 * xy).atan2(xx - yy) / 2.0,
    ]
}
