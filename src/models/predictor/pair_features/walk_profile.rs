//! A summary of one node's neighborhood, by truncated random walks from it.

use super::masked_graph::MaskedGraph;
use super::sketch::{Sketch, SketchValues, SparseAccumulator, retain_largest_entries};
use crate::graph::Node;
use crate::linalg::CsrMatrix;

// The vectors of a sketch: the walk's distribution after 0, 1 and 2 steps, and personalized PageRank.
pub const ZERO_HOP: usize = 0;
pub const ONE_HOP: usize = 1;
pub const TWO_HOP: usize = 2;
pub const PAGERANK: usize = 3;

/// PageRank's weight on each step of a walk that continues with probability 0.8.
const PAGERANK_WEIGHTS: [f32; 6] = [0.3, 0.24, 0.192, 0.154, 0.123, 0.098];
/// One step of a walk traverses at most this many edges per entry of the sketch size.
const EDGES_PER_ENTRY: usize = 5;
/// The number of most-visited nodes whose features are aggregated.
const AGGREGATED_NODE_COUNT: usize = 32;

pub struct WalkProfile {
    /// The probability of being at each node, divided by the square root of that node's degree. The
    /// dot product of two such vectors is the probability of a walk from one start node to the
    /// other, divided by the latter's degree.
    pub visits: Sketch,
    /// The node features, summed with the weights in `visits`.
    pub features: Sketch,
}

impl WalkProfile {
    /// Computes a node's profile, whose two sketches each keep at most `sketch_size` entries.
    pub fn new(
        graph: MaskedGraph,
        start: Node,
        node_features: Option<&CsrMatrix>,
        sketch_size: usize,
        accumulator: &mut SparseAccumulator,
    ) -> Self {
        let min_probability = ((EDGES_PER_ENTRY * sketch_size) as f32).recip();
        let mut entries = compute_walk_distributions(graph, start, min_probability, accumulator);
        for (node, probabilities) in &mut entries {
            let scale = graph.degree(*node).max(1.0).sqrt().recip();
            probabilities.iter_mut().for_each(|probability| *probability *= scale);
        }
        let visits = Sketch::from_top_entries(entries, sketch_size);
        if let Some(node_features) = node_features {
            let mut top_entries = visits.entries.clone();
            retain_largest_entries(&mut top_entries, AGGREGATED_NODE_COUNT);
            for (node, weights) in top_entries {
                let row = node_features.row(node as usize);
                row.for_each(|(feature, value)| accumulator.add(feature, value, weights));
            }
        }
        Self { visits, features: Sketch::from_top_entries(accumulator.drain(), sketch_size) }
    }
}

/// Returns the four vectors for a walk from `start`, by visited node. A probability below
/// `min_probability` is not pushed along an edge, which bounds the work near hubs.
fn compute_walk_distributions(
    graph: MaskedGraph,
    start: Node,
    min_probability: f32,
    accumulator: &mut SparseAccumulator,
) -> Vec<(Node, SketchValues)> {
    // A frontier keeps its probabilities in the first of the four values.
    const FIRST_VALUE: SketchValues = [1.0, 0.0, 0.0, 0.0];
    let mut frontiers = vec![vec![(start, FIRST_VALUE)]];
    for step in 1..PAGERANK_WEIGHTS.len() {
        for &(node, [probability, ..]) in &frontiers[step - 1] {
            let edge_probability = probability / graph.degree(node);
            if edge_probability >= min_probability {
                (graph.neighbors(node))
                    .for_each(|neighbor| accumulator.add(neighbor, edge_probability, FIRST_VALUE));
            }
        }
        frontiers.push(accumulator.drain());
    }
    for (step, frontier) in frontiers.into_iter().enumerate() {
        let mut weights = std::array::from_fn(|vector| f32::from(vector == step));
        weights[PAGERANK] = PAGERANK_WEIGHTS[step];
        for (node, [probability, ..]) in frontier {
            accumulator.add(node, probability, weights);
        }
    }
    accumulator.drain()
}
