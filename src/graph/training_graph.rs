//! The view of a graph that a model trains on.

use super::Pair;
use crate::linalg::CsrMatrix;

/// The only data that a model receives. It has no held-out edges and no labels, so they cannot leak.
#[derive(Debug, Clone, Copy)]
pub struct TrainingGraph<'a> {
    pub node_count: usize,
    /// The training edges, sorted.
    pub edges: &'a [Pair],
    /// The weight of each of `edges`, if the encoder uses weights.
    pub weights: Option<&'a [f32]>,
    pub features: Option<&'a CsrMatrix>,
    /// Whether the input is [X | I], as opposed to `features` alone.
    pub append_identity: bool,
    pub bipartition: Option<&'a [bool]>,
    /// The fraction of the graph's edges that are in `edges`: about 0.85, or 1 with none held out.
    pub train_fraction: f64,
}
