//! The node, edge, feature and class counts of an imported graph.

use serde::Serialize;

use crate::graph::Graph;

/// The node, edge, feature and class counts of a graph, and the diagnostics of its import.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct GraphSummary {
    /// The node count.
    pub nodes: usize,
    /// The edge count.
    pub edges: usize,
    /// The number of feature columns, if the graph has features.
    pub features: Option<usize>,
    /// The number of classes, if the graph has labels.
    pub classes: Option<usize>,
    /// The node count of each side, if the graph is bipartite.
    pub sides: Option<[usize; 2]>,
    /// The diagnostic messages of the import.
    pub notes: Vec<String>,
}

impl GraphSummary {
    /// `notes` are the messages from the import of `graph`.
    pub fn new(graph: &Graph, notes: Vec<String>) -> Self {
        let count_sides = |sides: &[bool]| {
            [false, true].map(|side| sides.iter().filter(|&&node_side| node_side == side).count())
        };
        Self {
            nodes: graph.node_count(),
            edges: graph.edges().len(),
            features: graph.features().map(|features| features.ncols()),
            classes: graph.labels().map(|labels| labels.classes.len()),
            sides: graph.bipartition().map(count_sides),
            notes,
        }
    }
}
