//! Node features as input to the block search, for graphs whose adjacent nodes have similar features.

use itertools::izip;

use crate::graph::TrainingGraph;
use crate::linalg::matmul::{OutputMode, matmul};
use crate::linalg::simd::exp_into;
use crate::linalg::{CsrMatrix, Matrix, column, normalize_columns};
use crate::nn::apply_tfidf;
use crate::nn::pca::compute_normalized_pca;
use crate::rng::Rng;

const COMPONENT_COUNT: usize = 32;
/// The search uses features only if the mean cosine similarity of adjacent nodes exceeds this
/// threshold by three standard errors.
const MIN_EDGE_SIMILARITY: f64 = 0.1;
/// The number of multiplications by the normalized adjacency matrix.
const SMOOTHING_STEPS: usize = 6;
/// The cost, in nats, per unit of squared distance from a block's centroid.
const PRECISION: f32 = 20.0;
/// The minimum variance, which keeps the log-likelihoods within the input range of [`exp_into`].
const MIN_VARIANCE: f32 = 0.025;

pub struct SmoothedFeatures {
    /// components × nodes: the principal components of the TF-IDF features, with unit columns.
    unsmoothed: Matrix,
    /// `unsmoothed` after propagation along the edges, scaled so that a squared distance is in nats.
    pub smoothed: Matrix,
}

impl SmoothedFeatures {
    /// Smooths the features of `graph`. Returns `None` if it has none, or if their similarity along
    /// edges is not significantly above [`MIN_EDGE_SIMILARITY`].
    pub fn from_graph(
        graph: TrainingGraph,
        normalized_adjacency: &CsrMatrix,
        rng: &mut Rng,
    ) -> Option<Self> {
        let features = graph.features.filter(|features| features.ncols() > 0)?;
        let unsmoothed = compute_normalized_pca(&apply_tfidf(features), COMPONENT_COUNT, rng);
        let similarities = (graph.edges.iter())
            .map(|&[i, j]| unsmoothed.column(i as usize).dot(&unsmoothed.column(j as usize)));
        let edge_count = graph.edges.len() as f64;
        let mean_similarity = similarities.map(f64::from).sum::<f64>() / edge_count;
        let margin = 3.0 / (edge_count * unsmoothed.nrows() as f64).sqrt();
        if mean_similarity < MIN_EDGE_SIMILARITY + margin {
            return None;
        }
        let mut smoothed = unsmoothed.clone();
        let mut next = unsmoothed.clone();
        for _ in 0..SMOOTHING_STEPS {
            normalized_adjacency.multiply(&smoothed, &mut next);
            std::mem::swap(&mut smoothed, &mut next);
        }
        normalize_columns(&mut smoothed);
        Some(Self { unsmoothed, smoothed: smoothed * PRECISION.sqrt() })
    }

    /// Returns the nats saved by encoding `node_blocks` conditionally on the unsmoothed features,
    /// under a mixture of isotropic Gaussians: Σ ln p(x_i | b_i) / p(x_i), minus a BIC penalty for
    /// the centroids, and at least 0. `sizes` contains the node count of each block.
    pub fn compute_length_reduction(&self, node_blocks: &[usize], sizes: &[usize]) -> f64 {
        let (component_count, node_count) = self.unsmoothed.shape();
        let block_count = sizes.len();
        let mut centroids = Matrix::zeros(component_count, block_count);
        for (features, &block) in self.unsmoothed.column_iter().zip(node_blocks) {
            centroids.column_mut(block).axpy((sizes[block] as f32).recip(), &features, 1.0);
        }
        let squared_norms: Vec<f32> =
            centroids.column_iter().map(|centroid| centroid.norm_squared()).collect();
        let explained_squares: f32 =
            izip!(&squared_norms, sizes).map(|(square, &size)| square * size as f32).sum();
        let residual_squares = self.unsmoothed.norm_squared() - explained_squares;
        let variance = (residual_squares / (component_count * node_count) as f32).max(MIN_VARIANCE);

        // ln p(x | r) = (μ_r · x − ‖μ_r‖² / 2) / variance, up to a constant per node.
        let mut log_likelihoods = Matrix::zeros(block_count, node_count);
        let mut likelihoods = Matrix::zeros(block_count, node_count);
        matmul(
            &mut log_likelihoods,
            OutputMode::Overwrite,
            &centroids.transpose(),
            &self.unsmoothed,
        );
        for values in log_likelihoods.as_mut_slice().chunks_exact_mut(block_count) {
            izip!(values, &squared_norms)
                .for_each(|(value, square)| *value = (*value - square / 2.0) / variance);
        }
        exp_into(likelihoods.as_mut_slice(), log_likelihoods.as_slice());

        let priors: Vec<f32> = sizes.iter().map(|&size| size as f32 / node_count as f32).collect();
        let reductions = node_blocks.iter().enumerate().map(|(node, &block)| {
            let marginal: f32 = izip!(column(&likelihoods, node), &priors)
                .map(|(likelihood, prior)| likelihood * prior)
                .sum();
            f64::from(log_likelihoods[(block, node)] - marginal.ln())
        });
        let parameter_count = ((block_count - 1) * component_count) as f64;
        let penalty =
            parameter_count / 2.0 * (node_count as f64 / block_count as f64).ln().max(1.0);
        (reductions.sum::<f64>() - penalty).max(0.0)
    }
}
