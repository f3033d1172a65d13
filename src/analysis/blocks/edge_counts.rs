//! Edge and pair counts of the whole graph, with each node in its most probable block.

use nalgebra::DMatrix;

use crate::analysis::argmax_columns;
use crate::graph::Graph;
use crate::models::blocks::Blocks;

pub struct BlockEdgeCounts {
    /// The most probable block of each node.
    pub node_blocks: Vec<u32>,
    /// The degree of each node.
    pub degrees: Vec<u32>,
    /// The node count of each block.
    pub sizes: Vec<usize>,
    /// The edge count between each two blocks, blocks × blocks.
    pub edges: DMatrix<f64>,
    /// The count of unordered node pairs that could be edges between each two blocks,
    /// blocks × blocks.
    pub pairs: DMatrix<f64>,
    /// The total of `edges` over the total of `pairs`.
    pub density: f64,
}

impl BlockEdgeCounts {
    pub fn new(graph: &Graph, blocks: &Blocks) -> Self {
        let block_count = blocks.block_matrix.nrows();
        let node_blocks = argmax_columns(&blocks.memberships);
        let mut side_sizes = vec![[0; 2]; block_count];
        for (node, &block) in node_blocks.iter().enumerate() {
            let side = graph.bipartition().is_some_and(|sides| sides[node]);
            side_sizes[block as usize][usize::from(side)] += 1;
        }
        let sizes: Vec<usize> = side_sizes.iter().map(|[first, second]| first + second).collect();
        let pairs = DMatrix::from_fn(block_count, block_count, |r, s| {
            let [r_first, r_second] = side_sizes[r].map(|size| size as f64);
            let [s_first, s_second] = side_sizes[s].map(|size| size as f64);
            let ordered_pairs = if graph.bipartition().is_some() {
                r_first * s_second + r_second * s_first
            } else {
                r_first * (s_first - f64::from(r == s))
            };
            if r == s { ordered_pairs / 2.0 } else { ordered_pairs }
        });

        let mut edges = DMatrix::zeros(block_count, block_count);
        let mut degrees = vec![0; graph.node_count()];
        for &edge in graph.edges() {
            edge.iter().for_each(|&node| degrees[node as usize] += 1);
            let [r, s] = edge.map(|node| node_blocks[node as usize] as usize);
            edges[(r.max(s), r.min(s))] += 1.0;
        }
        edges.fill_upper_triangle_with_lower_triangle();
        let density = graph.edges().len() as f64 / pairs.lower_triangle().sum();
        Self { node_blocks, degrees, sizes, edges, pairs, density }
    }
}
