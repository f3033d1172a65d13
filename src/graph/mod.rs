//! The graph that models train on: undirected, with no repeated edges and no self-loops.

mod adjacency;
mod attributes;
mod builder;
mod lookup;
mod negative_sampling;
mod neighbors;
mod parts;
pub mod planted;
mod serialize;
mod split;
mod subgraph;
mod training_graph;

pub use adjacency::{build_normalized_adjacency, build_weighted_adjacency};
pub use attributes::{Attribute, AttributeValues};
pub use builder::{DedupStats, GraphBuilder};
pub use negative_sampling::NegativeSampler;
pub use neighbors::NeighborIndex;
pub use parts::GraphParts;
pub use split::{EvalEdges, HeldOutEdges, Split};
pub use subgraph::InducedSubgraph;
pub use training_graph::TrainingGraph;

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::linalg::CsrMatrix;
use crate::{Error, Result};

/// A node's index in [`Graph::ids`].
#[cfg_attr(target_arch = "wasm32", tsify::declare)]
pub type Node = u32;

/// Two different nodes, the lower index first.
#[cfg_attr(target_arch = "wasm32", tsify::declare)]
pub type Pair = [Node; 2];

/// An undirected simple graph with optional node data. It is immutable, and always satisfies the
/// invariants documented on [`GraphParts`].
#[derive(Debug, Clone)]
pub struct Graph {
    parts: GraphParts,
    /// The neighbor lists, built on first use so that importing and saving a graph do not allocate
    /// them.
    neighbor_index: OnceLock<NeighborIndex>,
}

impl PartialEq for Graph {
    fn eq(&self, other: &Self) -> bool {
        self.parts == other.parts
    }
}

/// A categorical value for each node.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Labels {
    pub classes: Vec<String>,
    /// Each node's index in `classes`, or `None` for an unlabeled node.
    #[serde(rename = "of_node")]
    pub node_classes: Vec<Option<u32>>,
}

/// Converts a weight to the precision of the models, clamped so that any sum of weights is finite.
fn narrow_weight(weight: f64) -> f32 {
    const MAX_WEIGHT: f64 = 1e28;
    weight.clamp(-MAX_WEIGHT, MAX_WEIGHT) as f32
}

impl Graph {
    /// Checks `parts` in O(nodes + edges).
    ///
    /// # Errors
    /// [`Error::InvalidGraph`] if an invariant documented on [`GraphParts`] does not hold.
    pub fn new(parts: GraphParts) -> Result<Self> {
        parts.validate()?;
        Ok(Self { parts, neighbor_index: OnceLock::new() })
    }

    /// Creates a graph with the ids `0..node_count` and no node data. `edges` may be in any order.
    ///
    /// # Panics
    /// If `edges` has duplicates, or a pair that is not `[i, j]` with `i < j < node_count`.
    pub fn from_edges(node_count: usize, mut edges: Vec<Pair>) -> Self {
        edges.sort_unstable();
        let ids = (0..node_count).map(|node| node.to_string()).collect();
        Self::new(GraphParts { ids, edges, ..GraphParts::default() }).expect("edges must be valid")
    }

    /// Returns the contents, from which [`Self::new`] can build a modified graph.
    pub fn into_parts(self) -> GraphParts {
        self.parts
    }

    /// The number of nodes, n.
    pub fn node_count(&self) -> usize {
        self.parts.node_count()
    }

    /// The node ids from the input files.
    pub fn ids(&self) -> &[String] {
        &self.parts.ids
    }

    /// The display name of each node, if the input has names besides ids.
    pub fn names(&self) -> Option<&[String]> {
        self.parts.names.as_deref()
    }

    /// The edges, sorted and distinct.
    pub fn edges(&self) -> &[Pair] {
        &self.parts.edges
    }

    /// The weight of each edge, or `None` if all weights are 1.
    pub fn weights(&self) -> Option<&[f64]> {
        self.parts.weights.as_deref()
    }

    /// The feature matrix X, n × features.
    pub fn features(&self) -> Option<&CsrMatrix> {
        self.parts.features.as_ref()
    }

    /// The name of each feature column. Empty if the input does not name them.
    pub fn feature_names(&self) -> &[String] {
        &self.parts.feature_names
    }

    /// The class of each node.
    pub fn labels(&self) -> Option<&Labels> {
        self.parts.labels.as_ref()
    }

    /// For a bipartite graph, whether each node is in the second partition.
    pub fn bipartition(&self) -> Option<&[bool]> {
        self.parts.bipartition.as_deref()
    }

    /// The node columns of the input other than the names and labels.
    pub fn attributes(&self) -> &[Attribute] {
        &self.parts.attributes
    }

    /// The neighbors of `node`, in ascending order. The first call builds the index.
    pub fn neighbors(&self, node: Node) -> &[Node] {
        let build_index = || NeighborIndex::new(self.node_count(), self.edges());
        self.neighbor_index.get_or_init(build_index).neighbors(node)
    }

    /// The number of neighbors of `node`.
    pub fn degree(&self, node: Node) -> usize {
        self.neighbors(node).len()
    }

    /// Whether an edge joins `i` and `j`, given in either order.
    pub fn has_edge(&self, [i, j]: [Node; 2]) -> bool {
        self.neighbors(i).binary_search(&j).is_ok()
    }

    /// Whether the nodes of `pair` differ and, in a bipartite graph, are in different partitions.
    pub fn is_candidate_edge(&self, pair: [Node; 2]) -> bool {
        self.parts.is_candidate_edge(pair)
    }

    /// Returns the weights of `edges`, a sorted subset of the graph's edges, or `None` if the graph
    /// is unweighted.
    pub fn get_edge_weights(&self, edges: &[Pair]) -> Option<Vec<f32>> {
        let mut weighted_edges = self.edges().iter().zip(self.weights()?);
        let find_weight = |edge| {
            let (_, &weight) = weighted_edges.find(|&(candidate, _)| candidate == edge)?;
            Some(narrow_weight(weight))
        };
        edges.iter().map(find_weight).collect()
    }

    /// The display name of `node`, or its id if the graph has no names.
    pub fn node_name(&self, node: Node) -> &str {
        &self.names().unwrap_or(self.ids())[node as usize]
    }

    /// The name of column `feature`, or "feature 3" if the columns are unnamed.
    pub fn feature_name(&self, feature: usize) -> String {
        self.feature_names().get(feature).cloned().unwrap_or_else(|| format!("feature {feature}"))
    }

    /// Returns the index of the feature `name`, ignoring case, and the divisor that the importer
    /// applied to its values.
    ///
    /// # Errors
    /// If the graph has no such feature.
    pub fn find_feature(&self, name: &str) -> Result<(usize, f32)> {
        let feature_count = self.features().map_or(0, CsrMatrix::ncols);
        let lowercase_name = name.trim().to_lowercase();
        let feature = (0..feature_count)
            .find(|&feature| self.feature_name(feature).to_lowercase() == lowercase_name)
            .ok_or_else(|| Error::UnknownFeature { name: name.into() })?;
        let feature_name = self.feature_name(feature);
        let columns = self.attributes().iter().filter(|column| column.name() == feature_name);
        Ok((feature, columns.map(Attribute::compute_max_abs).fold(1.0, f64::max) as f32))
    }
}
