//! Candidate generation: selects the non-edges to score, without O(n²) memory.
//!
//! The candidates are the union of the top pairs by two measures: the inner product of the model's
//! score factors, which is the score itself for every model except the link predictor, and the
//! resource allocation index.

use crate::graph::{Graph, NegativeSampler, Node, Pair};
use crate::linalg::Matrix;
use crate::linalg::matmul::{OutputMode, matmul};
use crate::models::FittedModel;
use crate::rng::RngStream;

/// Each measure keeps `CANDIDATES_PER_RESULT` pairs per requested link, and at least this many.
const MIN_CANDIDATE_COUNT: usize = 20_000;
const CANDIDATES_PER_RESULT: usize = 10;
/// Inner products are computed for all pairs of this many nodes, chosen by largest factor norm.
const MAX_SCANNED_NODES: usize = 20_000;
const TILE_SIZE: usize = 128;
/// A common neighbor of higher degree is skipped: it adds little to the index and costs O(degree²).
const MAX_COMMON_NEIGHBOR_DEGREE: usize = 300;

/// Whether `pair`, with the lower node first, is a non-edge that the graph could contain.
pub fn is_candidate(graph: &Graph, pair: Pair) -> bool {
    graph.is_candidate_edge(pair) && !graph.has_edge(pair)
}

/// Returns the candidate non-edges for the top `result_count` links, or all non-edges of a small
/// graph.
pub fn generate_candidates(
    graph: &Graph,
    model: &dyn FittedModel,
    result_count: usize,
) -> Vec<Pair> {
    let capacity = result_count.saturating_mul(CANDIDATES_PER_RESULT).max(MIN_CANDIDATE_COUNT);
    let sampler = NegativeSampler::new(graph.node_count(), graph.edges(), graph.bipartition());
    if sampler.count() <= 4 * capacity as u64 {
        let mut rng = RngStream::Calibration.create_rng(0);
        return sampler.sample_distinct_pairs(sampler.count() as usize, &mut rng);
    }
    let mut by_inner_product = TopPairs::new(graph, capacity);
    scan_inner_products(model.compute_score_factors(), &mut by_inner_product);
    let mut by_neighbors = TopPairs::new(graph, capacity);
    scan_common_neighbors(graph, &mut by_neighbors);
    let mut pairs: Vec<Pair> =
        by_inner_product.into_pairs().chain(by_neighbors.into_pairs()).collect();
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

/// A streaming top-k of candidate pairs. It stores at most twice `capacity` entries.
struct TopPairs<'a> {
    graph: &'a Graph,
    capacity: usize,
    /// A value at or below this cannot be in the top `capacity`.
    threshold: f32,
    entries: Vec<(f32, Pair)>,
}

impl<'a> TopPairs<'a> {
    fn new(graph: &'a Graph, capacity: usize) -> Self {
        Self { graph, capacity, threshold: f32::NEG_INFINITY, entries: Vec::new() }
    }

    fn push(&mut self, value: f32, i: Node, j: Node) {
        let pair = [i.min(j), i.max(j)];
        if value > self.threshold && is_candidate(self.graph, pair) {
            self.entries.push((value, pair));
            if self.entries.len() / 2 >= self.capacity {
                self.truncate_to_capacity();
            }
        }
    }

    fn truncate_to_capacity(&mut self) {
        if self.entries.len() > self.capacity {
            let (_, &mut (first_excluded, _), _) =
                self.entries.select_nth_unstable_by(self.capacity, |a, b| b.0.total_cmp(&a.0));
            self.threshold = first_excluded;
            self.entries.truncate(self.capacity);
        }
    }

    fn into_pairs(mut self) -> impl Iterator<Item = Pair> {
        self.truncate_to_capacity();
        self.entries.into_iter().map(|(_, pair)| pair)
    }
}

/// Pushes leftᵢ · rightⱼ for each pair, computing the upper triangle tile by tile.
fn scan_inner_products([left, right]: [Matrix; 2], top_pairs: &mut TopPairs) {
    let norms: Vec<f32> =
        left.column_iter().zip(right.column_iter()).map(|(a, b)| a.norm() * b.norm()).collect();
    let mut nodes: Vec<usize> = (0..norms.len()).collect();
    nodes.sort_by(|&a, &b| norms[b].total_cmp(&norms[a]));
    nodes.truncate(MAX_SCANNED_NODES);

    let panels: Vec<_> =
        nodes.chunks(TILE_SIZE).map(|nodes| (nodes, right.select_columns(nodes))).collect();
    for (panel_index, &(row_nodes, _)) in panels.iter().enumerate() {
        let left_rows = left.select_columns(row_nodes).transpose();
        let mut tile = Matrix::zeros(row_nodes.len(), TILE_SIZE);
        for (offset, (column_nodes, panel)) in panels[panel_index..].iter().enumerate() {
            if column_nodes.len() < TILE_SIZE {
                tile = Matrix::zeros(row_nodes.len(), column_nodes.len());
            }
            matmul(&mut tile, OutputMode::Overwrite, &left_rows, panel);
            let columns = tile.as_slice().chunks(row_nodes.len());
            for (column_index, (values, &j)) in columns.zip(*column_nodes).enumerate() {
                // A diagonal tile contains each pair twice, so only its upper triangle is read.
                let values = if offset == 0 { &values[..column_index] } else { values };
                // Unlike `any`, the fold has no branch and is vectorized.
                if values.iter().fold(false, |any, &value| any | (value > top_pairs.threshold)) {
                    for (&value, &i) in values.iter().zip(row_nodes) {
                        top_pairs.push(value, i as Node, j as Node);
                    }
                }
            }
        }
    }
}

/// Pushes each pair's resource allocation index: the sum of 1 / (degree + 1) over its common
/// neighbors. It is computed for adjacent pairs too, which `top_pairs` discards.
fn scan_common_neighbors(graph: &Graph, top_pairs: &mut TopPairs) {
    let mut sums = vec![0.0; graph.node_count()];
    let mut reached_nodes = Vec::new();
    for i in 0..graph.node_count() as Node {
        for &neighbor in graph.neighbors(i) {
            let second_hop = graph.neighbors(neighbor);
            let neighborhood_size = second_hop.len() + 1;
            if neighborhood_size > MAX_COMMON_NEIGHBOR_DEGREE {
                continue;
            }
            for &j in second_hop.iter().filter(|&&j| j > i) {
                if sums[j as usize] == 0.0 {
                    reached_nodes.push(j);
                }
                sums[j as usize] += (neighborhood_size as f32).recip();
            }
        }
        for j in reached_nodes.drain(..) {
            top_pairs.push(std::mem::take(&mut sums[j as usize]), i, j);
        }
    }
}
