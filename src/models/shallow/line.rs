//! LINE (Tang et al., 2015). The first-order and second-order embeddings are trained independently,
//! normalized to unit length, and concatenated.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_distr::weighted::WeightedAliasIndex;

use super::Config;
use crate::graph::{Pair, TrainingGraph};
use crate::linalg::simd::{add_scaled, dot, vectorized};
use crate::linalg::{Matrix, column, column_mut, normalize_columns};
use crate::models::{BilinearModel, Loss, Model, ModelSnapshot, RunConfig, StepOutput};
use crate::rng::{Rng, RngStream};
use crate::state_dict::impl_stateful;

/// The default dimension of the concatenated embedding.
pub const LATENT: usize = 128;
const NEGATIVES_PER_EDGE: usize = 5;
/// A step samples this many directed edges for each order, or one per edge in a larger graph. 200
/// steps then match the authors' one million samples.
const MIN_SAMPLES_PER_STEP: usize = 5000;
/// Scales `learning_rate`, so that its default gives the authors' initial rate of 0.025.
const LR_MULTIPLIER: f32 = 2.5;

/// The LINE model. Each parameter matrix is latent / 2 × nodes.
pub struct Line {
    edges: Vec<Pair>,
    noise_distribution: WeightedAliasIndex<f64>,
    first_order: Matrix,
    second_order: Matrix,
    /// The context vectors of the second-order objective.
    contexts: Matrix,
    has_edges: Vec<bool>,
    current: BilinearModel,
    step_count: usize,
    rng: Rng,
}

/// Returns each node's unnormalized probability of being sampled as a negative: degree^0.75.
pub fn compute_noise_weights(node_count: usize, edges: &[Pair]) -> Vec<f64> {
    let mut degrees = vec![0.0f64; node_count];
    edges.as_flattened().iter().for_each(|&node| degrees[node as usize] += 1.0);
    degrees.iter().map(|degree| degree.powf(0.75)).collect()
}

/// Applies one SGD update of the negative-sampling loss, and returns the loss.
///
/// `target_nodes` indexes the columns of `targets`: the positive first, then the negatives. Those
/// columns are updated in place. The update for `source` is written to `source_delta`.
pub fn apply_sgd_update(
    source: &[f32],
    targets: &mut Matrix,
    target_nodes: &[usize],
    learning_rate: f32,
    source_delta: &mut [f32],
) -> f32 {
    source_delta.fill(0.0);
    let mut likelihood = 1.0;
    vectorized!(simd => for (index, &node) in target_nodes.iter().enumerate() {
        let target = column_mut(targets, node);
        let sign = if index == 0 { 1.0 } else { -1.0 };
        let error = (1.0 + (sign * dot(simd, source, target)).exp()).recip();
        add_scaled(source_delta, learning_rate * sign * error, target);
        add_scaled(target, learning_rate * sign * error, source);
        likelihood *= 1.0 - error;
    });
    -f32::max(likelihood, f32::MIN_POSITIVE).ln()
}

impl Line {
    /// # Panics
    /// Panics if `graph` has no edges.
    pub fn new(graph: TrainingGraph, config: &RunConfig) -> Self {
        let config = &Config::from(config);
        let TrainingGraph { node_count, edges, .. } = graph;
        let order_dim = config.latent_dim.unwrap_or(LATENT).div_ceil(2);
        let mut init_rng = RngStream::Weights.create_rng(config.seed);
        let mut init_embedding = || {
            Matrix::from_fn(order_dim, node_count, |_, _| {
                init_rng.random_range(-0.5..0.5) / order_dim as f32
            })
        };
        let noise_weights = compute_noise_weights(node_count, edges);
        let fitted =
            BilinearModel::zeros(Matrix::identity(2 * order_dim, 2 * order_dim), node_count);
        let mut model = Self {
            edges: edges.to_vec(),
            has_edges: noise_weights.iter().map(|&weight| weight > 0.0).collect(),
            noise_distribution: WeightedAliasIndex::new(noise_weights)
                .expect("a training graph has at least one edge"),
            first_order: init_embedding(),
            second_order: init_embedding(),
            contexts: Matrix::zeros(order_dim, node_count),
            current: fitted,
            step_count: 0,
            rng: RngStream::NonEdges.create_rng(config.seed),
        };
        model.update_outputs();
        model
    }

    /// Writes the normalized and concatenated embeddings to `current`. An isolated node is never
    /// trained, so its embedding stays zero.
    fn update_outputs(&mut self) {
        let order_dim = self.first_order.nrows();
        let output = &mut self.current.embedding;
        for (order, embedding) in [&self.first_order, &self.second_order].into_iter().enumerate() {
            let mut normalized = embedding.clone();
            normalize_columns(&mut normalized);
            for node in (0..normalized.ncols()).filter(|&node| self.has_edges[node]) {
                column_mut(&mut output.z, node)[order * order_dim..][..order_dim]
                    .copy_from_slice(column(&normalized, node));
            }
        }
        output.pi_z.copy_from(&output.z);
    }
}

impl Model for Line {
    /// Reports the loss of one edge with its negatives, averaged over the samples and both orders.
    fn step(&mut self, config: &RunConfig) -> Option<StepOutput> {
        let config = &Config::from(config);
        let remaining_fraction = 1.0 - self.step_count as f32 / config.steps as f32;
        let learning_rate = LR_MULTIPLIER * config.learning_rate * remaining_fraction.max(1e-4);
        let sample_count = MIN_SAMPLES_PER_STEP.max(self.edges.len());
        let mut source = vec![0.0; self.first_order.nrows()];
        let mut delta = source.clone();
        let mut total_loss = 0.0;
        for is_first_order in (0..sample_count).flat_map(|_| [true, false]) {
            let edge = self.edges.choose(&mut self.rng)?.map(|node| node as usize);
            let direction = usize::from(self.rng.random::<bool>());
            let source_node = edge[direction];
            let mut target_nodes = [edge[1 - direction]; 1 + NEGATIVES_PER_EDGE];
            target_nodes[1..].fill_with(|| self.rng.sample(&self.noise_distribution));
            // The source is copied, because in the first order it may also be a target.
            let sources = if is_first_order { &self.first_order } else { &self.second_order };
            source.copy_from_slice(column(sources, source_node));
            let targets = if is_first_order { &mut self.first_order } else { &mut self.contexts };
            let loss = apply_sgd_update(&source, targets, &target_nodes, learning_rate, &mut delta);
            total_loss += f64::from(loss);
            let sources =
                if is_first_order { &mut self.first_order } else { &mut self.second_order };
            add_scaled(column_mut(sources, source_node), 1.0, &delta);
        }
        self.step_count += 1;
        if !(self.first_order.norm() + self.second_order.norm()).is_finite() {
            return None;
        }
        self.update_outputs();
        Some(Loss { reconstruction: total_loss / (2 * sample_count) as f64, prior: 0.0 }.into())
    }

    fn visit_parameters(&self, visit: &mut dyn FnMut(&str, &Matrix)) {
        visit("first_order", &self.first_order);
        visit("second_order", &self.second_order);
        visit("contexts", &self.contexts);
    }

    fn current_model(&self) -> &dyn ModelSnapshot {
        &self.current
    }
}

impl_stateful!(Line, |model| {
    "first_order" in Parameters => model.first_order,
    "second_order" in Parameters => model.second_order,
    "contexts" in Parameters => model.contexts,
    "sampling" in Rng => model.rng,
    "step_count" => model.step_count,
} after_load {
    model.update_outputs();
});
