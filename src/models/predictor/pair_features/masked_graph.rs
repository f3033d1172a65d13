//! A view of the training graph with at most one edge masked.

use crate::graph::{NeighborIndex, Node, Pair};

#[derive(Clone, Copy)]
pub struct MaskedGraph<'a> {
    index: &'a NeighborIndex,
    masked_edge: Option<Pair>,
}

impl<'a> MaskedGraph<'a> {
    /// Creates a view of `index` without `masked_edge`, which must be `None` or an edge of `index`.
    pub fn new(index: &'a NeighborIndex, masked_edge: Option<Pair>) -> Self {
        Self { index, masked_edge }
    }

    /// Returns the other endpoint of the masked edge, if `node` is one of its endpoints.
    fn get_masked_neighbor(self, node: Node) -> Option<Node> {
        let [i, j] = self.masked_edge.filter(|edge| edge.contains(&node))?;
        Some(if node == i { j } else { i })
    }

    pub fn degree(self, node: Node) -> f32 {
        let masked_count = usize::from(self.get_masked_neighbor(node).is_some());
        (self.index.neighbors(node).len() - masked_count) as f32
    }

    pub fn neighbors(self, node: Node) -> impl Iterator<Item = Node> {
        let masked_neighbor = self.get_masked_neighbor(node);
        let neighbors = self.index.neighbors(node).iter().copied();
        neighbors.filter(move |&neighbor| Some(neighbor) != masked_neighbor)
    }

    /// Returns the common-neighbor count, the Adamic-Adar index and the resource allocation index.
    pub fn compute_common_neighbor_scores(self, mut pair: Pair) -> [f32; 3] {
        pair.sort_by_key(|&node| self.index.neighbors(node).len());
        let longer_list = self.index.neighbors(pair[1]);
        let common = self.neighbors(pair[0]).filter(|node| longer_list.binary_search(node).is_ok());
        common.map(|node| self.degree(node)).fold(
            [0.0; 3],
            |[count, adamic_adar, resource_allocation], degree| {
                // A common neighbor has degree 1 only if a node is paired with itself.
                [
                    count + 1.0,
                    adamic_adar + degree.max(2.0).ln().recip(),
                    resource_allocation + degree.recip(),
                ]
            },
        )
    }
}
