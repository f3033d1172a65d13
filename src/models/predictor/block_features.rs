//! The features of a pair under a block model.

use crate::graph::{Pair, TrainingGraph};
use crate::linalg::simd::{dot, vectorized};
use crate::linalg::{Matrix, column};
use crate::models::blocks::Blocks;

/// The constant added to a lift (an edge rate over the graph's density) before taking its
/// logarithm. Much smaller differences are uninformative.
const LIFT_EPSILON: f32 = 0.01;

pub struct BlockFeatures {
    pub blocks: Blocks,
    /// Π q divided by the graph's density, blocks × nodes.
    relative_pi_q: Matrix,
}

impl BlockFeatures {
    pub fn new(graph: TrainingGraph, blocks: Blocks) -> Self {
        let pair_count = (graph.node_count as f64).powi(2) / 2.0;
        let density = graph.edges.len() as f64 / graph.train_fraction / pair_count;
        Self { relative_pi_q: &blocks.block_matrix * &blocks.memberships / density as f32, blocks }
    }

    /// Returns the log of the lift, the edge rate of `pair` over the graph's density: first without
    /// the degree parameters θ, then with them.
    pub fn compute_log_lifts(&self, pair: Pair) -> [f32; 2] {
        let [i, j] = pair.map(|node| node as usize);
        let Blocks { memberships, theta, .. } = &self.blocks;
        let lift =
            vectorized!(simd => dot(simd, column(memberships, i), column(&self.relative_pi_q, j)));
        [lift, lift * theta[i] * theta[j]].map(|lift| (lift + LIFT_EPSILON).ln())
    }
}
