//! Breadth-first subgraph extraction, for graphs that are too large to draw.

use indexmap::IndexSet;
use itertools::Itertools;

use super::{Graph, Node, Pair};

/// A subset of a graph's nodes, with all edges between them.
pub struct InducedSubgraph {
    pub nodes: Vec<Node>,
    /// The sorted edges, whose endpoints are indices into `nodes`.
    pub edges: Vec<Pair>,
}

impl InducedSubgraph {
    /// Collects up to `max_nodes` nodes of `graph` by breadth-first search. `next_root` is called
    /// for the first root, and again whenever a connected component is exhausted.
    pub fn extract_bfs_subgraph(
        graph: &Graph,
        max_nodes: usize,
        mut next_root: impl FnMut() -> Node,
    ) -> Self {
        let node_count = graph.node_count();
        if node_count <= max_nodes {
            return Self {
                nodes: (0..node_count as Node).collect(),
                edges: graph.edges().to_vec(),
            };
        }

        let mut nodes = IndexSet::new();
        let mut expanded_count = 0;
        while nodes.len() < max_nodes {
            match nodes.get_index(expanded_count) {
                Some(&node) => {
                    nodes.extend(graph.neighbors(node).iter().copied());
                    expanded_count += 1;
                }
                None => nodes.extend([next_root()]),
            }
        }
        nodes.truncate(max_nodes);
        let mut new_indices = vec![None; node_count];
        (0..).zip(&nodes).for_each(|(index, &node)| new_indices[node as usize] = Some(index));
        let relabel = |&[i, j]: &Pair| Some([new_indices[i as usize]?, new_indices[j as usize]?]);
        let edges =
            graph.edges().iter().filter_map(relabel).map(|[i, j]: Pair| [i.min(j), i.max(j)]);
        Self { edges: edges.sorted().collect(), nodes: nodes.into_iter().collect() }
    }
}
