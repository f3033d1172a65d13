//! Heuristic features of a node pair, with no learned parameters: neighborhood overlap, degrees,
//! random-walk similarities and feature similarities.
//!
//! An edge has exactly the features that it would have in the graph without it, so they do not leak
//! its label.

mod masked_graph;
mod sketch;
mod walk_profile;

use std::cell::{OnceCell, RefCell};

use itertools::iproduct;
use masked_graph::MaskedGraph;
use sketch::{SparseAccumulator, VECTOR_COUNT};
use walk_profile::{ONE_HOP, PAGERANK, TWO_HOP, WalkProfile, ZERO_HOP};

use crate::graph::{NeighborIndex, Node, Pair, TrainingGraph};
use crate::linalg::CsrMatrix;
use crate::nn::apply_tfidf;

/// The total number of entries in all nodes' sketches of one kind.
const SKETCH_ENTRY_BUDGET: usize = 4_000_000;
const MIN_SKETCH_SIZE: usize = 16;
const MAX_SKETCH_SIZE: usize = 512;
/// A walk probability p becomes ln(1 + `WALK_RESOLUTION` · nodes · p), which is logarithmic down to
/// about 1 / (`WALK_RESOLUTION` · nodes).
const WALK_RESOLUTION: f32 = 32.0;

/// Computes and caches the heuristic features of node pairs in one graph.
pub struct PairFeatureExtractor {
    adjacency: NeighborIndex,
    edges: Vec<Pair>,
    /// The TF-IDF node features.
    node_features: Option<CsrMatrix>,
    bipartition: Option<Vec<bool>>,
    /// Each node's profile in the unmasked graph, computed lazily so that the first step does not
    /// wait for all of them.
    profiles: Vec<OnceCell<WalkProfile>>,
    /// The cached features of each edge. Its two masked profiles apply to no other pair, so they
    /// are not cached.
    edge_features: Vec<OnceCell<Box<[f32]>>>,
    accumulator: RefCell<SparseAccumulator>,
}

impl PairFeatureExtractor {
    /// Indexes `graph`. No features are computed until they are requested.
    pub fn new(graph: TrainingGraph) -> Self {
        let TrainingGraph { node_count, edges, features, bipartition, .. } = graph;
        let accumulator_size = node_count.max(features.map_or(0, CsrMatrix::ncols));
        Self {
            adjacency: NeighborIndex::new(node_count, edges),
            edges: edges.to_vec(),
            node_features: features.map(apply_tfidf),
            bipartition: bipartition.map(<[bool]>::to_vec),
            profiles: (0..node_count).map(|_| OnceCell::new()).collect(),
            edge_features: vec![OnceCell::new(); edges.len()],
            accumulator: SparseAccumulator::new(accumulator_size).into(),
        }
    }

    /// Returns the index of `pair`, whose nodes must be in ascending order, among the edges.
    pub fn find_edge(&self, pair: Pair) -> Option<usize> {
        self.edges.binary_search(&pair).ok()
    }

    /// Appends the features of `pair` to `output`. All pairs of a graph have the same feature
    /// count.
    pub fn extract_features(&self, pair: Pair, output: &mut Vec<f32>) {
        let Some(edge_index) = self.find_edge(pair) else {
            let graph = MaskedGraph::new(&self.adjacency, None);
            let endpoints = pair.map(|node| {
                (node, self.profiles[node as usize].get_or_init(|| self.build_profile(graph, node)))
            });
            return self.compare_profiles(graph, endpoints, output);
        };
        output.extend(self.edge_features[edge_index].get_or_init(|| {
            let graph = MaskedGraph::new(&self.adjacency, Some(pair));
            let [a, b] = pair.map(|node| self.build_profile(graph, node));
            let mut features = Vec::new();
            self.compare_profiles(graph, [(pair[0], &a), (pair[1], &b)], &mut features);
            features.as_slice().into()
        }));
    }

    fn build_profile(&self, graph: MaskedGraph, node: Node) -> WalkProfile {
        let sketch_size = get_sketch_size(self.profiles.len());
        let accumulator = &mut self.accumulator.borrow_mut();
        WalkProfile::new(graph, node, self.node_features.as_ref(), sketch_size, accumulator)
    }

    /// Appends the features of the pair `endpoints` to `output`.
    fn compare_profiles(
        &self,
        graph: MaskedGraph,
        mut endpoints: [(Node, &WalkProfile); 2],
        output: &mut Vec<f32>,
    ) {
        // The head is not symmetric in the endpoints, so their order must not depend on their indices.
        endpoints.sort_by_key(|&(node, profile)| {
            let side = self.bipartition.as_ref().map(|sides| sides[node as usize]);
            (side, graph.degree(node) as u32, profile.visits.norms[PAGERANK].to_bits())
        });
        let [(i, a), (j, b)] = endpoints;
        let accumulator = &mut self.accumulator.borrow_mut();

        output.extend(graph.compute_common_neighbor_scores([i, j]).map(f32::ln_1p));
        for (node, WalkProfile { visits, .. }) in endpoints {
            let log_degree = graph.degree(node).ln_1p();
            output.extend([log_degree, log_degree.powi(2), f32::from(log_degree == 0.0)]);
            // A large norm means a concentrated walk: among leaves, or in a small component.
            output.extend([ONE_HOP, TWO_HOP, PAGERANK].map(|v| (visits.norms[v] + 0.01).ln()));
        }

        // The probabilities of walks of 2, 3 and 4 steps between the endpoints, and two PageRank
        // similarities.
        let dots = accumulator.compute_dot_products(&a.visits, &b.visits);
        let walk_probabilities = [
            dots[ONE_HOP][ONE_HOP],
            dots[ONE_HOP][TWO_HOP] + dots[TWO_HOP][ONE_HOP],
            dots[TWO_HOP][TWO_HOP],
            dots[ZERO_HOP][PAGERANK] + dots[PAGERANK][ZERO_HOP],
            dots[PAGERANK][PAGERANK],
        ];
        let node_count = self.profiles.len() as f32;
        output.extend(walk_probabilities.map(|p| (WALK_RESOLUTION * node_count * p).ln_1p()));
        output.extend(
            [ONE_HOP, TWO_HOP, PAGERANK]
                .map(|v| compute_cosine(dots[v][v], a.visits.norms[v], b.visits.norms[v]).sqrt()),
        );

        if self.node_features.is_some() {
            let dots = accumulator.compute_dot_products(&a.features, &b.features);
            output.extend(iproduct!(0..VECTOR_COUNT, 0..VECTOR_COUNT).map(|(v, w)| {
                compute_cosine(dots[v][w], a.features.norms[v], b.features.norms[w])
            }));
            // The homogeneity of each neighborhood: similar features sum to a larger norm.
            for (WalkProfile { visits, features }, v) in iproduct!([a, b], [ONE_HOP, PAGERANK]) {
                output.push(((features.norms[v] + 0.001) / (visits.norms[v] + 0.001)).ln());
            }
        }
    }
}

/// Returns the maximum number of entries in one sketch, for a graph of `node_count` nodes.
pub fn get_sketch_size(node_count: usize) -> usize {
    (SKETCH_ENTRY_BUDGET / node_count).clamp(MIN_SKETCH_SIZE, MAX_SKETCH_SIZE)
}

/// Returns the cosine similarity of two vectors, or 0 if either is the zero vector.
pub fn compute_cosine(dot_product: f32, norm_a: f32, norm_b: f32) -> f32 {
    dot_product / (norm_a * norm_b).max(1e-12)
}
