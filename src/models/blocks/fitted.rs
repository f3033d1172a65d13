//! The parameters of a block model at one step.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::linalg::Matrix;
use crate::state_dict::{StateDict, StateKey, Stateful, create_corrupt_entry_error, impl_stateful};

/// A fitted block model. The expected number of edges between nodes i and j is θᵢ θⱼ qᵢᵀ Π qⱼ.
#[derive(Debug, Clone, PartialEq)]
pub struct Blocks {
    /// The memberships q, blocks × nodes. Each column sums to 1.
    pub memberships: Matrix,
    /// θ, the degree parameter of each node: all ones without degree correction. With it, θ averages
    /// 1 within each block, so that Π remains comparable with the observed densities.
    pub theta: Vec<f32>,
    /// Π, blocks × blocks, in edges per node pair of the whole graph, including held-out edges.
    pub block_matrix: Matrix,
    /// Whether θ is fitted.
    pub degree_corrected: bool,
    /// Whether q is a mixed membership. If not, q is a posterior over each node's single block.
    pub overlapping: bool,
    /// The models that the search compared to select the block count and degree correction.
    pub candidates: Vec<Candidate>,
}

/// The score of the best partition for one block count and one variant of the model.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Candidate {
    /// The number of blocks.
    pub blocks: usize,
    /// Whether the model is degree-corrected.
    pub corrected: bool,
    /// The description length of the training graph, in bits. The minimum is selected.
    pub bits: f64,
}

// The candidates are one JSON value, so that loading can change their number.
impl_stateful!(json Vec<Candidate>);
impl_stateful!(Blocks, |blocks| {
    "memberships" => blocks.memberships,
    "theta" => blocks.theta[..],
    "block_matrix" => blocks.block_matrix,
    "degree_corrected" => blocks.degree_corrected,
    "overlapping" => blocks.overlapping,
    "candidates" => blocks.candidates,
});

impl Blocks {
    /// Loads the entries under `prefix`, and infers the block count from their sizes.
    ///
    /// # Errors
    /// Fails if an entry is missing, or if the sizes disagree with each other or with `node_count`.
    pub fn from_state_dict(
        prefix: &StateKey,
        node_count: usize,
        state: &StateDict,
    ) -> Result<Self> {
        let block_count = state.get::<f32>(&format!("{prefix}.memberships"))?.len() / node_count;
        if block_count == 0
            || block_count * block_count
                != state.get::<f32>(&format!("{prefix}.block_matrix"))?.len()
        {
            return Err(create_corrupt_entry_error(&prefix.to_string()));
        }
        let mut blocks = Self {
            memberships: Matrix::zeros(block_count, node_count),
            theta: vec![0.0; node_count],
            block_matrix: Matrix::zeros(block_count, block_count),
            degree_corrected: false,
            overlapping: false,
            candidates: Vec::new(),
        };
        blocks.load_state(prefix, state)?;
        Ok(blocks)
    }
}
