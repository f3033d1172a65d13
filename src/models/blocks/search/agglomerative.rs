//! The agglomerative heuristic: finds the best partition for each block count, for one variant of
//! the model (with or without degree correction).

use std::collections::BTreeMap;

use itertools::Itertools;

use super::SearchContext;
use super::partition::Partition;
use crate::coroutine::ProgressScope;
use crate::linalg::{Matrix, argmin, kmeans, normalize_columns};
use crate::rng::Rng;

/// The largest block count that is selected automatically. A larger Π is hard to read.
pub const MAX_AUTO_BLOCKS: usize = 32;
/// The number of blocks that a refinement round splits in two before merging again.
pub const SPLIT_BLOCK_COUNT: usize = 8;
/// The number of sweeps over the nodes of a newly proposed partition.
const INITIAL_SWEEPS: usize = 10;
/// The number of sweeps after each merge.
const SWEEPS_PER_MERGE: usize = 3;
/// The number of refinement rounds is this budget divided by nodes + edges. Small graphs have more
/// local minima, and their rounds are cheap.
const REFINEMENT_BUDGET: usize = 30_000;
const MAX_REFINEMENT_ROUNDS: usize = 12;
/// The cost of the first agglomeration, in refinement rounds, for progress reports.
const FIRST_AGGLOMERATION_COST: f64 = 2.0;
/// The fraction of an agglomeration that precedes its first merge, for progress reports.
const INITIAL_SWEEP_FRACTION: f64 = 0.4;

pub struct ScoredPartition<'a> {
    pub partition: Partition<'a>,
    /// The description length of the graph given its features, in nats, for comparing block counts.
    pub length: f64,
    /// The result of [`Partition::compute_cost`], for comparing partitions with the same block
    /// count.
    cost: f64,
}

pub struct AgglomerativeSearch<'a> {
    context: &'a SearchContext<'a>,
    degree_corrected: bool,
    /// The lowest-cost partition found so far, by block count.
    partitions: BTreeMap<usize, ScoredPartition<'a>>,
    rng: Rng,
}

impl<'a> AgglomerativeSearch<'a> {
    pub async fn run_search(
        context: &'a SearchContext<'a>,
        degree_corrected: bool,
        progress: ProgressScope,
    ) -> Self {
        let edge_count = context.graph.edges.len();
        let graph_size = context.graph.node_count + edge_count;
        let round_count = (REFINEMENT_BUDGET / graph_size).clamp(1, MAX_REFINEMENT_ROUNDS);
        // With at most √edges blocks, Π has no more entries than the graph has edges.
        let max_block_count = edge_count.isqrt().clamp(2, MAX_AUTO_BLOCKS);
        let larger_block_count = context.block_count.filter(|&count| count > max_block_count);
        let total_cost =
            FIRST_AGGLOMERATION_COST + f64::from(larger_block_count.is_some()) + round_count as f64;
        let round_progress = progress.subscope(total_cost.recip());

        let rng = context.rng.clone();
        let mut search = Self { context, degree_corrected, partitions: BTreeMap::new(), rng };
        let proposal =
            search.propose_kmeans_partition(max_block_count, context.smoothed_embedding());
        search
            .agglomerate_blocks(
                proposal,
                1,
                &progress.subscope(FIRST_AGGLOMERATION_COST / total_cost),
            )
            .await;
        if let Some(block_count) = larger_block_count {
            let proposal = search.propose_kmeans_partition(block_count, None);
            search.agglomerate_blocks(proposal, block_count, &round_progress).await;
        }
        for _ in 0..round_count {
            search.refine_partitions(&round_progress).await;
        }
        search
    }

    /// The best partition for each block count, in increasing order of block count.
    pub fn partitions(&self) -> impl Iterator<Item = &ScoredPartition<'a>> {
        self.partitions.values()
    }

    /// Returns the eligible partition of minimum description length.
    fn find_best_partition(&self) -> &Partition<'a> {
        let ranks = self.partitions().map(|scored| {
            (self.context.is_block_count_excluded(scored.partition.block_count()), scored.length)
        });
        &self
            .partitions()
            .nth(argmin(ranks))
            .expect("`run_search` records a partition first")
            .partition
    }

    /// Runs one refinement round around the best block count, with restarts from the spectral
    /// embedding, from the features, and from a split of the best partition.
    async fn refine_partitions(&mut self, progress: &ProgressScope) {
        let context = self.context;
        let restart_count = if context.smoothed_features.is_some() { 3.0 } else { 2.0 };
        let progress = &progress.subscope(1.0 / restart_count);
        let block_count = self.find_best_partition().block_count();
        let min_block_count = context.block_count.unwrap_or(block_count.saturating_sub(2));
        let proposal = self.propose_kmeans_partition(block_count.max(2), None);
        self.agglomerate_blocks(proposal, min_block_count, progress).await;
        if let Some(features) = context.smoothed_embedding() {
            let proposal = self.propose_kmeans_partition(block_count.max(2), Some(features));
            self.agglomerate_blocks(proposal, min_block_count, progress).await;
        }
        let proposal = self.propose_split_partition();
        self.agglomerate_blocks(proposal, min_block_count, progress).await;
    }

    /// Returns the points that k-means clusters into `block_count` blocks: `features` if given, or
    /// else the leading `block_count` eigenvectors.
    fn build_kmeans_points(&self, block_count: usize, features: Option<&Matrix>) -> Matrix {
        features.cloned().unwrap_or_else(|| {
            let embedding = &self.context.spectral_embedding;
            let mut points = embedding.rows(0, block_count.min(embedding.nrows())).into_owned();
            if self.degree_corrected {
                normalize_columns(&mut points);
            }
            points
        })
    }

    /// Returns each node's block in a k-means clustering into `block_count` blocks. A bipartite
    /// graph's blocks are divided between its sides as evenly as their sizes allow.
    fn propose_kmeans_partition(
        &mut self,
        block_count: usize,
        features: Option<&Matrix>,
    ) -> Vec<usize> {
        let node_count = self.context.graph.node_count;
        let block_count = block_count.min(node_count);
        let sides = (0..node_count)
            .map(|node| usize::from(self.context.get_bipartition_side(node)))
            .collect_vec();
        let second_side_size = sides.iter().sum::<usize>();
        let first_side_size = node_count - second_side_size;
        let second_side_blocks =
            (block_count / 2).clamp(block_count.saturating_sub(first_side_size), second_side_size);
        let blocks_per_side = [block_count - second_side_blocks, second_side_blocks];
        let points = self.build_kmeans_points(block_count, features);
        split_blocks(&points, &sides, |side| blocks_per_side[side], &mut self.rng)
    }

    /// Returns each node's block after splitting up to [`SPLIT_BLOCK_COUNT`] random blocks of the
    /// best partition in two.
    fn propose_split_partition(&mut self) -> Vec<usize> {
        let best = self.find_best_partition();
        let block_count = best.block_count();
        let node_blocks = best.node_blocks.clone();
        let split_count = block_count.min(SPLIT_BLOCK_COUNT);
        let selected = rand::seq::index::sample(&mut self.rng, block_count, split_count);
        let count_clusters = |block| 1 + usize::from(selected.iter().contains(&block));
        let points = self.build_kmeans_points(2 * block_count, self.context.smoothed_embedding());
        split_blocks(&points, &node_blocks, count_clusters, &mut self.rng)
    }

    /// Optimizes the partition `node_blocks` by node moves, then merges it down to
    /// `min_block_count` blocks, recording the partition at each block count.
    async fn agglomerate_blocks(
        &mut self,
        node_blocks: Vec<usize>,
        min_block_count: usize,
        progress: &ProgressScope,
    ) {
        let mut is_pending = vec![true; node_blocks.len()];
        let mut initial = Partition::new(self.context, self.degree_corrected, node_blocks);
        for _ in 0..INITIAL_SWEEPS {
            initial.move_nodes(&mut is_pending);
            progress.advance(INITIAL_SWEEP_FRACTION / INITIAL_SWEEPS as f64).await;
        }
        let partition_count = initial.block_count().saturating_sub(min_block_count) + 1;
        let mut next = Some(initial);
        while let Some(partition) = next.take() {
            if partition.block_count() > min_block_count {
                next = partition.merge_best_pair(SWEEPS_PER_MERGE);
            }
            self.update_best_partition(partition);
            progress.advance((1.0 - INITIAL_SWEEP_FRACTION) / partition_count as f64).await;
        }
    }

    fn update_best_partition(&mut self, partition: Partition<'a>) {
        let cost = partition.compute_cost();
        if self.partitions.get(&partition.block_count()).is_none_or(|best| cost < best.cost) {
            let reduction = self.context.smoothed_features.as_ref().map_or(0.0, |features| {
                features.compute_length_reduction(&partition.node_blocks, &partition.sizes)
            });
            let length = partition.compute_description_length() - reduction;
            self.partitions
                .insert(partition.block_count(), ScoredPartition { partition, length, cost });
        }
    }
}

/// Splits each block of `node_blocks` into `count_clusters(block)` blocks, at most one per node, by
/// k-means on the columns of `points`. Returns each node's new block.
fn split_blocks(
    points: &Matrix,
    node_blocks: &[usize],
    count_clusters: impl Fn(usize) -> usize,
    rng: &mut Rng,
) -> Vec<usize> {
    let mut new_blocks = vec![0; node_blocks.len()];
    let mut offset = 0;
    for block in 0..=node_blocks.iter().copied().max().unwrap_or(0) {
        let members = node_blocks.iter().positions(|&other| other == block).collect_vec();
        let cluster_count = count_clusters(block).min(members.len());
        let clusters = kmeans(&points.select_columns(&members), cluster_count, rng);
        for (&node, cluster) in members.iter().zip(clusters) {
            new_blocks[node] = offset + cluster;
        }
        offset += cluster_count;
    }
    new_blocks
}
