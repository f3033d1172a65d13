//! The negative log-likelihood of the training edges, per edge, and its gradient.
//!
//! With one block per node, it is the negative mean-field ELBO of the Poisson block model, at the
//! block matrix Π and block proportions π that minimize it:
//!
//! Σ_{i<j} θᵢ θⱼ qᵢᵀ Π qⱼ − Σ_edges [qᵢᵀ (log Π) qⱼ + log θᵢ θⱼ] + Σ q log (q / π)
//!
//! With overlap, an edge's term is log qᵢᵀ Π qⱼ, the last sum is dropped, and Π is fixed.

use itertools::izip;
use nalgebra::DMatrix;

use super::Blocks;
use super::memberships::{Bipartition, Memberships, PSEUDO_EDGE_COUNT};
use super::search::{InitialPartition, build_binary_adjacency};
use crate::graph::{TrainingGraph, build_normalized_adjacency};
use crate::linalg::matmul::{OutputMode, matmul};
use crate::linalg::simd::{add_scaled, add_scaled_simd, dot, vectorized};
use crate::linalg::{Matrix, column, column_mut};
use crate::state_dict::impl_stateful;

/// The pseudocount added to each degree in θ, because a node without training edges may have a
/// held-out edge.
const PSEUDO_DEGREE: f32 = 0.5;
/// The largest difference between two initial logits of one node.
const MAX_LOGIT_RANGE: f32 = 16.0;
/// The constant added to the initial memberships of an overlapping model before taking their
/// logarithm.
const MEMBERSHIP_SMOOTHING: f32 = 0.003;

pub struct Objective {
    memberships: Memberships,
    /// The number of training edges, at least 1. The loss is divided by it.
    pub edge_count: f64,
    /// −Σ_edges log θᵢ θⱼ, which is constant.
    theta_term: f64,
    train_fraction: f64,
    /// See [`InitialPartition::feature_nll`]. Adds Σ q · `feature_nll` to the loss.
    pub feature_nll: Option<Matrix>,
    /// Π of an overlapping model. It is fixed because Π and q are not jointly identifiable.
    fixed_block_matrix: Option<DMatrix<f64>>,
}

impl Objective {
    /// Returns the objective, the centered logits of `partition` (blocks × nodes), and a [`Blocks`]
    /// of the right shape for [`Self::write_blocks`].
    pub fn from_initial_partition(
        graph: TrainingGraph,
        partition: InitialPartition,
    ) -> (Self, Matrix, Blocks) {
        let InitialPartition {
            memberships,
            block_sides,
            degree_corrected,
            overlapping,
            feature_nll,
            candidates,
        } = partition;
        let block_count = memberships.nrows();
        let edge_count = graph.edges.len();
        let adjacency =
            build_binary_adjacency(&build_normalized_adjacency(graph.node_count, graph.edges));
        let degrees: Vec<usize> =
            (0..graph.node_count).map(|node| adjacency.row(node).len()).collect();
        let mean_degree = 2.0 * edge_count as f32 / graph.node_count as f32 + PSEUDO_DEGREE;
        let compute_theta = |&degree: &usize| {
            if degree_corrected { (degree as f32 + PSEUDO_DEGREE) / mean_degree } else { 1.0 }
        };
        let theta: Vec<f32> = degrees.iter().map(compute_theta).collect();
        let log_theta_terms =
            izip!(&degrees, &theta).map(|(&degree, theta)| degree as f64 * f64::from(theta.ln()));
        let bipartition = (graph.bipartition.filter(|_| block_count > 1))
            .map(|nodes| Bipartition { blocks: block_sides, nodes: nodes.to_vec() });
        // Rounding down zeroes the mixed nodes, so the fixed Π is estimated from the pure nodes.
        let pure_q = memberships.map(f32::floor);
        let mut pure_memberships = Memberships::new(adjacency, theta.clone(), bipartition, pure_q);
        let mut objective = Self {
            edge_count: edge_count.max(1) as f64,
            theta_term: -log_theta_terms.sum::<f64>(),
            train_fraction: graph.train_fraction,
            feature_nll,
            fixed_block_matrix: overlapping
                .then(|| pure_memberships.compute_statistics().compute_block_matrix()),
            memberships: pure_memberships,
        };
        let mut logits = memberships.map(|q| (q + MEMBERSHIP_SMOOTHING).ln());
        if !overlapping {
            // While `log_q` is 0, the gradient in q is minus the logits of the mean-field update.
            objective.compute_loss_and_grad_q(&mut logits);
            logits.as_mut_slice().chunks_exact_mut(block_count).for_each(convert_costs_to_logits);
        }
        center_logits(&mut logits);
        let block_matrix = Matrix::zeros(block_count, block_count);
        let blocks =
            Blocks { memberships, theta, block_matrix, degree_corrected, overlapping, candidates };
        (objective, logits, blocks)
    }

    /// Returns the loss at the current q, not yet divided by `edge_count`. Overwrites `grad_q` with
    /// its gradient with respect to q, up to a constant per node.
    fn compute_loss_and_grad_q(&mut self, grad_q: &mut Matrix) -> f64 {
        let statistics = self.memberships.compute_statistics();
        let Memberships { adjacency, theta, q, log_q, theta_q, adjacency_q, .. } =
            &mut self.memberships;
        let node_count = theta.len();
        let pi =
            self.fixed_block_matrix.clone().unwrap_or_else(|| statistics.compute_block_matrix());
        let to_f32 = |matrix: &DMatrix<f64>| matrix.map(|x| x as f32);

        // The expected edge count, whose gradient in qᵢ is θᵢ Π (Σⱼ θⱼ qⱼ − θᵢ qᵢ).
        let mut loss = self.theta_term + pi.dot(&statistics.pair_counts) / 2.0;
        matmul(grad_q, OutputMode::Overwrite, &-to_f32(&pi), theta_q);
        let expected_degrees = (&pi * &statistics.theta_sums).map(|x| x as f32);
        for (node, &theta) in theta.iter().enumerate() {
            izip!(column_mut(grad_q, node), expected_degrees.as_slice())
                .for_each(|(grad, degree)| *grad = theta * (*grad + degree));
        }

        if self.fixed_block_matrix.is_some() {
            // Subtract Σ_edges log qᵢᵀ Π qⱼ. `adjacency_q` is no longer needed, so its buffer is
            // reused for Π q.
            let pi_q = adjacency_q;
            matmul(pi_q, OutputMode::Overwrite, &to_f32(&pi), q);
            vectorized!(simd => for node in 0..node_count {
                for (neighbor, _) in adjacency.row(node) {
                    let neighbor_pi_q = column(pi_q, neighbor as usize);
                    let rate = dot(simd, column(q, node), neighbor_pi_q);
                    add_scaled_simd(simd, column_mut(grad_q, node), -rate.recip(), neighbor_pi_q);
                    if neighbor as usize > node {
                        loss -= f64::from(rate.ln());
                    }
                }
            });
        } else {
            // −Σ_edges qᵢᵀ (log Π) qⱼ with the pseudocounts, and Σ q log (q / π). Π and π are at
            // their optima, so their dependence on q adds nothing to the gradient.
            let log_pi = pi.map(f64::ln);
            let log_proportions = (&statistics.sizes / node_count as f64).map(f64::ln);
            let edge_counts = statistics.edge_counts.add_scalar(PSEUDO_EDGE_COUNT);
            loss += (pi.sum() - log_pi.dot(&edge_counts)) / 2.0;
            loss += compute_inner_product(q, log_q) - log_proportions.dot(&statistics.sizes);
            matmul(grad_q, OutputMode::Accumulate, &-to_f32(&log_pi), adjacency_q);
            for node in 0..node_count {
                izip!(column_mut(grad_q, node), column(log_q, node), log_proportions.as_slice())
                    .for_each(|(grad, log_q, &log_prior)| *grad += log_q - log_prior as f32);
            }
        }
        if let Some(feature_nll) = &self.feature_nll {
            loss += compute_inner_product(q, feature_nll);
            add_scaled(grad_q.as_mut_slice(), 1.0, feature_nll.as_slice());
        }
        loss
    }

    /// Returns the loss per edge at q = softmax(`z`), and overwrites `grad_z` with its gradient. Both
    /// matrices are blocks × nodes.
    pub fn compute_loss(&mut self, z: &Matrix, grad_z: &mut Matrix) -> f64 {
        self.memberships.set_from_logits(z);
        let loss = self.compute_loss_and_grad_q(grad_z);
        let scale = self.edge_count.recip() as f32;
        // Backpropagate through the softmax, in place.
        vectorized!(simd => for node in 0..z.ncols() {
            let q = column(&self.memberships.q, node);
            let grad = column_mut(grad_z, node);
            let mean_grad = dot(simd, q, grad);
            izip!(grad, q).for_each(|(grad, q)| *grad = scale * q * (*grad - mean_grad));
        });
        loss / self.edge_count
    }

    /// Writes q = softmax(`logits`), θ and Π to `blocks`. With overlap, Π is interpolated from the
    /// estimate under q to the fixed matrix as `warmup_progress` goes from 0 to 1.
    pub fn write_blocks(&mut self, logits: &Matrix, warmup_progress: f64, blocks: &mut Blocks) {
        self.memberships.set_from_logits(logits);
        let statistics = self.memberships.compute_statistics();
        let Memberships { theta, bipartition, q, .. } = &self.memberships;
        let mut pi = statistics.compute_block_matrix();
        if let Some(fixed) = &self.fixed_block_matrix {
            pi = pi * (1.0 - warmup_progress) + fixed * warmup_progress;
        }
        // Divide θ by its mean in each block, and multiply Π by the same means.
        let mean_thetas = statistics.theta_sums.component_div(&statistics.sizes);
        if blocks.degree_corrected {
            for (node, relative_theta) in blocks.theta.iter_mut().enumerate() {
                let terms = izip!(column(q, node), mean_thetas.as_slice())
                    .map(|(q, &mean)| q * mean as f32);
                *relative_theta = theta[node] / terms.sum::<f32>();
            }
        }
        blocks.block_matrix = pi.map_with_location(|r, s, rate| {
            if bipartition.as_ref().is_none_or(|sides| sides.blocks[r] != sides.blocks[s]) {
                (rate * (mean_thetas[r] * mean_thetas[s]) / self.train_fraction) as f32
            } else {
                0.0
            }
        });
        blocks.memberships.as_mut_slice().copy_from_slice(q.as_slice());
    }
}

/// Converts one node's cost in each block, in nats, to logits in place. tanh limits their range to
/// [`MAX_LOGIT_RANGE`], so that the softmax keeps a usable gradient.
pub fn convert_costs_to_logits(costs: &mut [f32]) {
    let min_cost = costs.iter().copied().fold(f32::INFINITY, f32::min);
    for cost in costs {
        *cost = MAX_LOGIT_RANGE * ((min_cost - *cost) / MAX_LOGIT_RANGE).tanh();
    }
}

/// Subtracts from each column of `logits` its mean, which leaves the softmax unchanged.
pub fn center_logits(logits: &mut Matrix) {
    let block_count = logits.nrows();
    for logits in logits.as_mut_slice().chunks_exact_mut(block_count) {
        let mean = logits.iter().sum::<f32>() / block_count as f32;
        logits.iter_mut().for_each(|logit| *logit -= mean);
    }
}

/// Returns the Frobenius inner product of `a` and `b`, accumulated across columns in `f64`.
fn compute_inner_product(a: &Matrix, b: &Matrix) -> f64 {
    let dot_columns =
        |node| izip!(column(a, node), column(b, node)).map(|(a, b)| a * b).sum::<f32>();
    (0..a.ncols()).map(|node| f64::from(dot_columns(node))).sum()
}

impl_stateful!(Objective, |objective| {
    "" => objective.memberships,
    "feature_nll" => objective.feature_nll,
    "fixed_block_matrix" => objective.fixed_block_matrix,
});
