//! Model selection by minimum description length (MDL): finds the initial partition, the number of
//! blocks, and whether to use degree correction and overlap.
//!
//! k-means proposes a partition with too many blocks. Node moves and block merges reduce it to one
//! block, and the best partition for each block count is recorded. Restarts then refine the block
//! counts near the best one.

mod agglomerative;
mod description_length;
mod mixtures;
mod partition;
mod smoothed_features;
mod spectral;

use std::cmp::Reverse;
use std::f64::consts::LN_2;

use agglomerative::{AgglomerativeSearch, MAX_AUTO_BLOCKS, SPLIT_BLOCK_COUNT};
use description_length::DescriptionLength;
use itertools::Itertools;
use mixtures::{Mixture, find_mixtures};
use partition::Partition;
use smoothed_features::SmoothedFeatures;
use spectral::compute_spectral_embedding;

use super::Candidate;
use crate::coroutine::ProgressScope;
use crate::graph::{TrainingGraph, build_normalized_adjacency};
use crate::linalg::{CsrMatrix, Matrix, argmin, column};
use crate::rng::{Rng, RngStream};

/// The fraction of a search that builds its [`SearchContext`], for progress reports.
const SETUP_FRACTION: f64 = 0.15;

/// The precomputed inputs that all partitions of one graph share.
pub struct SearchContext<'a> {
    graph: TrainingGraph<'a>,
    /// The binary adjacency matrix A, without self-loops.
    adjacency: CsrMatrix,
    degrees: Vec<usize>,
    /// The smoothed features, or `None` if the graph has no features or they are not correlated
    /// along edges.
    smoothed_features: Option<SmoothedFeatures>,
    spectral_embedding: Matrix,
    description_length: DescriptionLength,
    /// The required number of blocks, or `None` to select it by description length.
    block_count: Option<usize>,
    rng: Rng,
}

/// The result of the search, from which training starts.
pub struct InitialPartition {
    /// The initial memberships, blocks × nodes. Each column sums to 1.
    pub memberships: Matrix,
    /// For each block, the side of the bipartition that its nodes belong to.
    pub block_sides: Vec<bool>,
    pub degree_corrected: bool,
    pub overlapping: bool,
    /// blocks × nodes: the negative log-likelihood, in nats, of each node's features in each block.
    /// `None` if the search did not use features.
    pub feature_nll: Option<Matrix>,
    pub candidates: Vec<Candidate>,
}

/// A candidate, with the partition and the mixture that it scores.
struct CandidateSolution<'a> {
    candidate: Candidate,
    partition: &'a Partition<'a>,
    mixture: Mixture,
}

/// Returns the partition of `graph` of minimum description length.
///
/// `block_count` and `degree_corrected` are selected if they are `None`. The variants with and
/// without degree correction are searched in parallel.
pub async fn find_initial_partition(
    graph: TrainingGraph<'_>,
    block_count: Option<usize>,
    degree_corrected: Option<bool>,
    seed: u32,
    progress: ProgressScope,
) -> InitialPartition {
    let context =
        &SearchContext::new(graph, block_count, seed, progress.subscope(SETUP_FRACTION)).await;
    let variants = degree_corrected.map_or(vec![false, true], |required| vec![required]);
    let searches = progress
        .subscope(1.0 - SETUP_FRACTION)
        .map_parallel(variants, |variant, progress| {
            AgglomerativeSearch::run_search(context, variant, progress)
        })
        .await;
    context.select_partition(&searches)
}

/// Returns the binary adjacency matrix A, without self-loops, from the normalized one.
pub fn build_binary_adjacency(normalized_adjacency: &CsrMatrix) -> CsrMatrix {
    let mut adjacency = CsrMatrix::new(normalized_adjacency.ncols());
    for node in 0..normalized_adjacency.nrows() {
        let row = normalized_adjacency.row(node);
        adjacency.push_row(row.map(|(j, _)| (j, f32::from(j as usize != node))));
    }
    adjacency
}

impl<'a> SearchContext<'a> {
    /// Builds the context, with `block_count` capped at the node count. A single block ignores the
    /// bipartition.
    async fn new(
        mut graph: TrainingGraph<'a>,
        block_count: Option<usize>,
        seed: u32,
        progress: ProgressScope,
    ) -> Self {
        let node_count = graph.node_count;
        let block_count = block_count.map(|count| count.min(node_count));
        graph.bipartition = graph.bipartition.filter(|_| block_count != Some(1));
        let normalized_adjacency = build_normalized_adjacency(node_count, graph.edges);
        let adjacency = build_binary_adjacency(&normalized_adjacency);
        let degrees = (0..node_count).map(|node| adjacency.row(node).len()).collect_vec();
        let max_block_count = block_count.unwrap_or(0).max(MAX_AUTO_BLOCKS) + SPLIT_BLOCK_COUNT;
        let mut rng = RngStream::BlockSearch.create_rng(seed);
        let smoothed_features =
            SmoothedFeatures::from_graph(graph, &normalized_adjacency, &mut rng);
        progress.advance(0.3).await;
        let spectral_embedding = compute_spectral_embedding(&adjacency, &degrees, &mut rng);
        progress.advance(0.7).await;
        Self {
            graph,
            smoothed_features,
            spectral_embedding,
            description_length: DescriptionLength::new(&degrees, max_block_count),
            adjacency,
            degrees,
            block_count,
            rng,
        }
    }

    /// Returns the side of the bipartition that `node` is on, or `false` in a unipartite graph.
    fn get_bipartition_side(&self, node: usize) -> bool {
        self.graph.bipartition.is_some_and(|sides| sides[node])
    }

    /// The smoothed features, components × nodes.
    fn smoothed_embedding(&self) -> Option<&Matrix> {
        self.smoothed_features.as_ref().map(|features| &features.smoothed)
    }

    /// The smoothed features of `node`, which are empty if the search uses no features.
    fn node_features(&self, node: usize) -> &[f32] {
        self.smoothed_embedding().map_or(&[], |embedding| column(embedding, node))
    }

    /// Whether a partition into `block_count` blocks is ineligible as the result.
    fn is_block_count_excluded(&self, block_count: usize) -> bool {
        self.block_count.map_or(block_count > MAX_AUTO_BLOCKS, |required| block_count != required)
    }

    fn select_partition(&self, searches: &[AgglomerativeSearch]) -> InitialPartition {
        let mut solutions = Vec::new();
        for scored in searches.iter().flat_map(AgglomerativeSearch::partitions) {
            let partition = &scored.partition;
            for mixture in find_mixtures(partition, scored.length) {
                let candidate = Candidate {
                    blocks: mixture.pure_groups.len(),
                    corrected: partition.degree_corrected,
                    bits: mixture.length / LN_2,
                };
                if self.block_count.is_some() || !self.is_block_count_excluded(candidate.blocks) {
                    solutions.push(CandidateSolution { candidate, partition, mixture });
                }
            }
        }
        // Keep the shortest solution, overlapping or not, for each variant and block count.
        let key = |solution: &CandidateSolution| {
            (solution.candidate.corrected, solution.candidate.blocks)
        };
        solutions.sort_by(|a, b| {
            key(a).cmp(&key(b)).then(a.candidate.bits.total_cmp(&b.candidate.bits))
        });
        solutions.dedup_by_key(|solution| key(solution));
        let candidates = solutions.iter().map(|solution| solution.candidate).collect_vec();
        let rank = |candidate: &Candidate| {
            (self.is_block_count_excluded(candidate.blocks), candidate.bits)
        };
        let best = &solutions[argmin(candidates.iter().map(rank))];
        self.build_initial_partition(best, candidates)
    }

    fn build_initial_partition(
        &self,
        CandidateSolution { partition, mixture, .. }: &CandidateSolution,
        candidates: Vec<Candidate>,
    ) -> InitialPartition {
        let blocks = &sort_blocks_for_display(partition, &mixture.pure_groups);
        let weights = mixture.weights.select_rows(blocks).map(|weight| weight as f32);
        let centroids = partition.compute_centroids().select_rows(blocks).transpose();
        let feature_nll = self.smoothed_embedding().map(|embedding| {
            Matrix::from_fn(blocks.len(), embedding.ncols(), |block, node| {
                centroids.column(block).metric_distance(&embedding.column(node)).powi(2)
            })
        });
        InitialPartition {
            memberships: weights.select_columns(&partition.node_blocks),
            block_sides: blocks.iter().map(|&block| partition.block_sides[block]).collect(),
            degree_corrected: partition.degree_corrected,
            overlapping: blocks.len() < partition.block_count(),
            feature_nll,
            candidates,
        }
    }
}

/// Orders `blocks` greedily so that the large entries of Π lie near its diagonal: the largest block
/// comes first, and each next block is the one most densely linked to its predecessor.
fn sort_blocks_for_display(partition: &Partition, blocks: &[usize]) -> Vec<usize> {
    let sizes = &partition.sizes;
    let mut remaining = blocks.iter().copied().sorted_by_key(|&r| Reverse(sizes[r])).collect_vec();
    let mut order = vec![remaining.remove(0)];
    while !remaining.is_empty() {
        let edge_counts = partition.edge_counts(order[order.len() - 1]);
        let negated_densities =
            remaining.iter().map(|&s| -(edge_counts[s] as f64) / sizes[s] as f64);
        order.push(remaining.remove(argmin(negated_densities)));
    }
    order
}
