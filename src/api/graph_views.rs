//! Views of a workspace's graph that need no run.

use serde::Serialize;

use super::Workspace;
use crate::analysis::GraphSummary;
use crate::graph::{InducedSubgraph, Node};

/// The graph's summary statistics, and its node names, node ids and class names.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct GraphDescription {
    pub summary: GraphSummary,
    /// A unique display name for each node.
    pub names: Vec<String>,
    /// The node ids. `None` if they equal `names`.
    pub ids: Option<Vec<String>>,
    /// For a bipartite graph, whether each node is in the second partition.
    pub bipartition: Option<Vec<bool>>,
    /// The class names. Empty for a graph without labels.
    pub classes: Vec<String>,
}

/// An induced subgraph.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Subgraph {
    pub nodes: Vec<u32>,
    /// Pairs of indices into `nodes`.
    pub edges: Vec<[u32; 2]>,
}

impl Workspace {
    pub fn describe_graph(&self) -> GraphDescription {
        let graph = self.graph();
        GraphDescription {
            summary: self.summarize_graph(),
            names: graph.display_names(),
            ids: graph.names().is_some().then(|| graph.ids().to_vec()),
            bipartition: graph.bipartition().map(<[bool]>::to_vec),
            classes: graph.labels().map_or(Vec::new(), |labels| labels.classes.clone()),
        }
    }

    /// Selects up to `max_node_count` nodes by breadth-first search from `root`. When a component
    /// is exhausted, the search continues from the next node by index.
    pub fn extract_subgraph(&self, root: Node, max_node_count: usize) -> Subgraph {
        let graph = self.graph();
        let mut next_root = root;
        let InducedSubgraph { nodes, edges } =
            InducedSubgraph::extract_bfs_subgraph(graph, max_node_count, || {
                let node = next_root % graph.node_count() as Node;
                next_root = node + 1;
                node
            });
        Subgraph { nodes, edges }
    }
}
