//! Block memberships in a graph whose edges were edited after training.

use itertools::{Itertools, izip};

use super::Blocks;
use super::objective::convert_costs_to_logits;
use crate::graph::{TrainingGraph, build_normalized_adjacency};
use crate::linalg::simd::add_scaled;
use crate::linalg::{CsrMatrix, Matrix, column, column_mut};

/// The minimum edge rate, which keeps the logarithm of a zero rate finite.
const MIN_RATE: f32 = 1e-12;
/// The constant added to each membership before taking its logarithm, so that an edit can change a
/// node's block.
const MEMBERSHIP_SMOOTHING: f32 = 1e-3;

impl Blocks {
    /// Returns the membership logits of the `edited` graph, blocks × `edited.node_count`. A new node
    /// starts from uniform memberships.
    pub fn infer_logits(&self, training_adjacency: &CsrMatrix, edited: TrainingGraph) -> Matrix {
        let logits = self.memberships.map(|q| (q + MEMBERSHIP_SMOOTHING).ln());
        let mut logits = logits.resize_horizontally(edited.node_count, 0.0);
        self.shift_logits(&mut logits, training_adjacency, edited);
        logits
    }

    /// For each node whose neighbors differ between `training_adjacency` and `edited`, adds to its
    /// `logits` the change in the log-likelihood of its neighbors' blocks, given its degree.
    pub fn shift_logits(
        &self,
        logits: &mut Matrix,
        training_adjacency: &CsrMatrix,
        edited: TrainingGraph,
    ) {
        let pi_q = &self.block_matrix * &self.memberships;
        let node_count = pi_q.ncols();
        let edited_adjacency = build_normalized_adjacency(edited.node_count, edited.edges);
        let expected_degrees = &pi_q * Matrix::from_column_slice(node_count, 1, &self.theta);
        let list_neighbors = |adjacency: &CsrMatrix, node: usize| {
            let row = (node < adjacency.nrows()).then(|| adjacency.row(node));
            let neighbors = row.into_iter().flatten().map(|(neighbor, _)| neighbor as usize);
            neighbors.filter(|&neighbor| neighbor != node && neighbor < node_count).collect_vec()
        };
        let compute_logits = |neighbors: &[usize]| {
            let mut costs = vec![0.0; pi_q.nrows()];
            for &neighbor in neighbors {
                for (cost, rate, degree) in
                    izip!(&mut costs, column(&pi_q, neighbor), &expected_degrees)
                {
                    *cost += degree.max(MIN_RATE).ln() - rate.max(MIN_RATE).ln();
                }
            }
            convert_costs_to_logits(&mut costs);
            costs
        };
        for node in 0..edited.node_count {
            let old_neighbors = list_neighbors(training_adjacency, node);
            let new_neighbors = list_neighbors(&edited_adjacency, node);
            if old_neighbors != new_neighbors {
                add_scaled(column_mut(logits, node), 1.0, &compute_logits(&new_neighbors));
                add_scaled(column_mut(logits, node), -1.0, &compute_logits(&old_neighbors));
            }
        }
    }
}
