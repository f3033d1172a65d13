//! Constant-time access to each node's neighbors.

use super::{Node, Pair};

/// The neighbor lists of an undirected graph, in compressed sparse row form.
#[derive(Debug, Clone)]
pub struct NeighborIndex {
    /// The list of node `i` is `neighbors[offsets[i]..offsets[i + 1]]`.
    offsets: Vec<usize>,
    neighbors: Vec<Node>,
}

impl NeighborIndex {
    /// Indexes `edges`, which must be sorted and distinct, in O(nodes + edges).
    pub fn new(node_count: usize, edges: &[Pair]) -> Self {
        let mut offsets = vec![0; node_count + 1];
        for &node in edges.as_flattened() {
            offsets[node as usize] += 1;
        }
        for node in 0..node_count {
            offsets[node + 1] += offsets[node];
        }
        // Each offset is now the end of its list. Filling backwards moves it to the start.
        let mut neighbors = vec![0; 2 * edges.len()];
        for &[i, j] in edges.iter().rev() {
            for (node, neighbor) in [(i, j), (j, i)] {
                offsets[node as usize] -= 1;
                neighbors[offsets[node as usize]] = neighbor;
            }
        }
        Self { offsets, neighbors }
    }

    /// The neighbors of `node`, in ascending order.
    #[inline]
    pub fn neighbors(&self, node: Node) -> &[Node] {
        &self.neighbors[self.offsets[node as usize]..self.offsets[node as usize + 1]]
    }
}
