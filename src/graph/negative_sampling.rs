//! Uniform sampling of non-edges.
//!
//! The non-edges are enumerated implicitly, and their indices are sampled. There is no rejection
//! step, so a nearly complete graph costs no more than a sparse one.

use std::collections::BTreeSet;

use rand::RngExt;

use super::{Node, Pair};
use crate::rng::Rng;

/// Samples pairs of nodes that are not edges.
///
/// The candidate pairs are the cells of a grid, indexed in row-major order: the strict upper
/// triangle of nodes × nodes or, for a bipartite graph, first partition × second partition.
#[derive(Debug, Clone)]
pub struct NegativeSampler {
    row_nodes: Vec<Node>,
    column_nodes: Vec<Node>,
    is_triangular: bool,
    /// The cell indices of the edges, in increasing order.
    edge_cells: Vec<u64>,
    count: u64,
}

impl NegativeSampler {
    /// Creates a sampler of the pairs that are not in `edges`, which must be sorted. With a
    /// `bipartition`, only pairs across the partitions are sampled.
    pub fn new(node_count: usize, edges: &[Pair], bipartition: Option<&[bool]>) -> Self {
        let nodes = 0..node_count as Node;
        let Some(bipartition) = bipartition else {
            let get_row_offset = |row: u64| row * (2 * node_count as u64 - row - 1) / 2;
            let get_cell = |&[i, j]: &Pair| get_row_offset(i.into()) + u64::from(j - i - 1);
            return Self {
                row_nodes: nodes.clone().collect(),
                column_nodes: nodes.collect(),
                is_triangular: true,
                edge_cells: edges.iter().map(get_cell).collect(),
                count: get_row_offset(node_count.saturating_sub(1) as u64) - edges.len() as u64,
            };
        };
        let (column_nodes, row_nodes): (Vec<_>, Vec<_>) =
            nodes.partition(|&node| bipartition[node as usize]);
        let find_index = |nodes: &[Node], node| nodes.partition_point(|&other| other < node) as u64;
        let get_cell = |&[i, j]: &Pair| {
            let (row, column) = if bipartition[i as usize] { (j, i) } else { (i, j) };
            find_index(&row_nodes, row) * column_nodes.len() as u64
                + find_index(&column_nodes, column)
        };
        let mut edge_cells: Vec<u64> = edges.iter().map(get_cell).collect();
        edge_cells.sort_unstable();
        let count = row_nodes.len() as u64 * column_nodes.len() as u64 - edges.len() as u64;
        Self { row_nodes, column_nodes, is_triangular: false, edge_cells, count }
    }

    /// The number of non-edges.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Samples `sample_size` non-edges without replacement, by Floyd's algorithm. `sample_size`
    /// must not exceed [`Self::count`].
    pub fn sample_distinct_pairs(&self, sample_size: usize, rng: &mut Rng) -> Vec<Pair> {
        let mut indices = BTreeSet::new();
        for max_index in self.count - sample_size as u64..self.count {
            if !indices.insert(rng.random_range(0..=max_index)) {
                indices.insert(max_index);
            }
        }
        self.decode_indices(indices.into_iter()).collect()
    }

    /// Samples one non-edge from each of `sample_size` equal strata of the index range. The marginal
    /// distribution is uniform, the variance is lower than with independent samples, and the order
    /// is cache-friendly.
    pub fn sample_stratified_pairs(
        &self,
        sample_size: usize,
        rng: &mut Rng,
    ) -> impl Iterator<Item = Pair> {
        let stratum_size = self.count as f64 / sample_size as f64;
        self.decode_indices((0..sample_size).map(move |stratum| {
            let index = (stratum as f64 + rng.random::<f64>()) * stratum_size;
            (index as u64).min(self.count - 1)
        }))
    }

    /// Maps non-decreasing non-edge `indices` to their node pairs.
    fn decode_indices(&self, indices: impl Iterator<Item = u64>) -> impl Iterator<Item = Pair> {
        let get_first_column = |row: usize| if self.is_triangular { row + 1 } else { 0 };
        let get_row_len =
            move |row: usize| (self.column_nodes.len() - get_first_column(row)) as u64;
        let (mut skipped_edges, mut row, mut row_offset) = (0, 0, 0);
        indices.map(move |index| {
            let mut cell = index + skipped_edges as u64;
            while self.edge_cells.get(skipped_edges).is_some_and(|&edge_cell| edge_cell <= cell) {
                skipped_edges += 1;
                cell += 1;
            }
            while cell - row_offset >= get_row_len(row) {
                row_offset += get_row_len(row);
                row += 1;
            }
            let column = get_first_column(row) + (cell - row_offset) as usize;
            let (i, j) = (self.row_nodes[row], self.column_nodes[column]);
            [i.min(j), i.max(j)]
        })
    }
}
