//! A hard partition of the nodes, with the greedy node moves and block merges that lower its cost.
//!
//! `r`, `s` and `t` are block indices. See [`super::description_length`] for the notation.

use itertools::{Itertools, izip};

use super::SearchContext;
use super::description_length::BlockStats;
use crate::linalg::simd::add_scaled;
use crate::linalg::{Matrix, argmin, column, column_mut};

/// The minimum cost reduction of a node move, in nats. A smaller reduction is rounding error.
const MIN_MOVE_GAIN: f64 = 1e-4;

pub struct Partition<'a> {
    pub context: &'a SearchContext<'a>,
    pub degree_corrected: bool,
    /// The block of each node.
    pub node_blocks: Vec<usize>,
    /// For each block, the side of the bipartition that its nodes belong to.
    pub block_sides: Vec<bool>,
    /// The node count n_r of each block, which is never 0.
    pub sizes: Vec<usize>,
    /// The degree sum e_r of each block.
    pub degree_sums: Vec<usize>,
    /// The edge counts m_rs, blocks × blocks and symmetric. An edge inside a block counts once.
    edge_counts: Vec<usize>,
    /// blocks × components: the sum of the smoothed features of each block's nodes.
    feature_sums: Matrix,
}

/// A sparse histogram of one node's neighbors by block.
struct NeighborCounts {
    /// The number of neighbors in each block.
    counts: Vec<usize>,
    /// The blocks whose count is not 0.
    blocks: Vec<usize>,
}

impl<'a> Partition<'a> {
    /// Creates a partition from `node_blocks`, which must use every block index up to its maximum.
    pub fn new(
        context: &'a SearchContext,
        degree_corrected: bool,
        node_blocks: Vec<usize>,
    ) -> Self {
        let block_count = node_blocks.iter().max().map_or(0, |last| last + 1);
        let component_count = context.smoothed_embedding().map_or(0, Matrix::nrows);
        let mut block_sides = vec![false; block_count];
        let mut sizes = vec![0; block_count];
        let mut degree_sums = vec![0; block_count];
        let mut feature_sums = Matrix::zeros(component_count, block_count);
        for (node, &r) in node_blocks.iter().enumerate() {
            block_sides[r] = context.get_bipartition_side(node);
            sizes[r] += 1;
            degree_sums[r] += context.degrees[node];
            add_scaled(column_mut(&mut feature_sums, r), 1.0, context.node_features(node));
        }
        let mut edge_counts = vec![0; block_count * block_count];
        for edge in context.graph.edges {
            let [r, s] = edge.map(|node| node_blocks[node as usize]);
            edge_counts[r * block_count + s] += 1;
            edge_counts[s * block_count + r] += usize::from(r != s);
        }
        Self {
            context,
            degree_corrected,
            node_blocks,
            block_sides,
            sizes,
            degree_sums,
            edge_counts,
            feature_sums: feature_sums.transpose(),
        }
    }

    pub fn block_count(&self) -> usize {
        self.sizes.len()
    }

    /// The edge count m_rs between block `r` and each block s.
    #[inline(always)]
    pub fn edge_counts(&self, r: usize) -> &[usize] {
        &self.edge_counts[r * self.block_count()..][..self.block_count()]
    }

    #[inline(always)]
    fn compute_block_term(&self, r: usize) -> f64 {
        self.compute_incremented_block_term(r, BlockStats::default())
    }

    /// Returns the term that block `r` would have after adding `increment` to its statistics.
    #[inline(always)]
    fn compute_incremented_block_term(&self, r: usize, increment: BlockStats) -> f64 {
        let stats = BlockStats {
            node_count: self.sizes[r] + increment.node_count,
            degree_sum: self.degree_sums[r] + increment.degree_sum,
            internal_edge_count: self.edge_counts(r)[r] + increment.internal_edge_count,
        };
        self.context.description_length.compute_block_term(self.degree_corrected, stats)
    }

    /// Returns the part of [`Self::compute_description_length`] that encodes the edge counts among `blocks`.
    pub fn compute_edge_count_length(&self, blocks: &[usize]) -> f64 {
        let internal = blocks.iter().map(|&r| self.edge_counts(r)[r]).sum();
        let external =
            blocks.iter().array_combinations().map(|[&r, &s]| self.edge_counts(r)[s]).sum();
        self.context.description_length.compute_edge_count_term(blocks.len(), internal, external)
    }

    /// Returns the description length of the graph, in nats.
    pub fn compute_description_length(&self) -> f64 {
        let terms = &self.context.description_length;
        let blocks = (0..self.block_count()).collect_vec();
        let sum_pair_terms = |r: usize| {
            let counts = self.edge_counts(r)[..r].iter();
            counts.map(|&count| terms.compute_pair_term(count)).sum::<f64>()
        };
        let block_terms: f64 =
            blocks.iter().map(|&r| self.compute_block_term(r) + sum_pair_terms(r)).sum();
        let internal_edge_count = blocks.iter().map(|&r| self.edge_counts(r)[r]).sum();
        terms.compute_global_term(self.degree_corrected, self.block_count(), internal_edge_count)
            + self.compute_edge_count_length(&blocks)
            + block_terms
    }

    /// Returns the objective of the search: the description length plus the within-block sum of
    /// squares of the smoothed features, omitting the constant Σ ‖x_i‖².
    pub fn compute_cost(&self) -> f64 {
        let explained_squares = izip!(self.feature_sums.row_iter(), &self.sizes)
            .map(|(sum, &size)| f64::from(sum.norm_squared()) / size as f64);
        self.compute_description_length() - explained_squares.sum::<f64>()
    }

    /// Returns the mean smoothed features of each block, blocks × components.
    pub fn compute_centroids(&self) -> Matrix {
        self.feature_sums.map_with_location(|r, _, sum| sum / self.sizes[r] as f32)
    }

    /// Makes one sweep that moves each pending node to its lowest-cost block. A move makes the node's
    /// neighbors pending. The last node of a block never moves.
    pub fn move_nodes(&mut self, is_pending: &mut [bool]) {
        let block_count = self.block_count();
        let adjacency = &self.context.adjacency;
        let mut neighbors = NeighborCounts { counts: vec![0; block_count], blocks: Vec::new() };
        let mut costs = vec![0.0; block_count];
        let mut distances = vec![0.0; block_count];
        for node in 0..adjacency.nrows() {
            let old_block = self.node_blocks[node];
            if !std::mem::take(&mut is_pending[node]) || self.sizes[old_block] == 1 {
                continue;
            }
            for (neighbor, _) in adjacency.row(node) {
                let block = self.node_blocks[neighbor as usize];
                neighbors.blocks.extend((neighbors.counts[block] == 0).then_some(block));
                neighbors.counts[block] += 1;
            }
            self.update_statistics(node, old_block, &neighbors, -1);
            self.compute_insertion_costs(node, &neighbors, &mut costs, &mut distances);
            costs[old_block] -= MIN_MOVE_GAIN;
            let new_block = argmin(&costs);
            self.update_statistics(node, new_block, &neighbors, 1);
            self.node_blocks[node] = new_block;
            if new_block != old_block {
                adjacency.row(node).for_each(|(neighbor, _)| is_pending[neighbor as usize] = true);
            }
            neighbors.blocks.drain(..).for_each(|block| neighbors.counts[block] = 0);
        }
    }

    /// Adds `node` to the statistics of block `r` if `sign` is 1, or removes it if `sign` is -1.
    #[inline(always)]
    fn update_statistics(
        &mut self,
        node: usize,
        r: usize,
        neighbors: &NeighborCounts,
        sign: isize,
    ) {
        let block_count = self.block_count();
        let add = |total: &mut usize, amount: usize| {
            *total = total.wrapping_add_signed(sign * amount as isize);
        };
        add(&mut self.sizes[r], 1);
        add(&mut self.degree_sums[r], self.context.degrees[node]);
        for &s in &neighbors.blocks {
            add(&mut self.edge_counts[r * block_count + s], neighbors.counts[s]);
            self.edge_counts[s * block_count + r] = self.edge_counts[r * block_count + s];
        }
        let sums = self.feature_sums.as_mut_slice().iter_mut().skip(r).step_by(block_count);
        sums.zip(self.context.node_features(node)).for_each(|(sum, x)| *sum += sign as f32 * x);
    }

    /// Sets `costs[r]` to the increase in cost from inserting `node`, which is in no block, into
    /// block r. A block on the other side of the bipartition costs infinity. `distances` is scratch.
    #[inline(always)]
    fn compute_insertion_costs(
        &self,
        node: usize,
        neighbors: &NeighborCounts,
        costs: &mut [f64],
        distances: &mut [f32],
    ) {
        let SearchContext { description_length: terms, degrees, .. } = self.context;
        for (r, cost) in costs.iter_mut().enumerate() {
            let increment = BlockStats {
                node_count: 1,
                degree_sum: degrees[node],
                internal_edge_count: neighbors.counts[r],
            };
            let block_delta =
                self.compute_incremented_block_term(r, increment) - self.compute_block_term(r);
            // The block term covers the edges into r. Cancel the pair term for s = r that the next
            // loop adds.
            let internal_edge_count = self.edge_counts(r)[r];
            let diagonal_delta = terms.compute_pair_term(internal_edge_count + neighbors.counts[r])
                - terms.compute_pair_term(internal_edge_count);
            let is_other_side = self.block_sides[r] != self.context.get_bipartition_side(node);
            *cost = if is_other_side { f64::INFINITY } else { block_delta - diagonal_delta };
        }
        for &s in &neighbors.blocks {
            for (cost, &edge_count) in costs.iter_mut().zip(self.edge_counts(s)) {
                *cost += terms.compute_pair_term(edge_count + neighbors.counts[s])
                    - terms.compute_pair_term(edge_count);
            }
        }
        if self.context.smoothed_features.is_some() {
            // Inserting x raises block r's sum of squares by ‖n_r x − sum_r‖² / (n_r (n_r + 1)).
            distances.fill(0.0);
            for (component, x) in self.context.node_features(node).iter().enumerate() {
                let sums = column(&self.feature_sums, component);
                for ((distance, sum), &size) in distances.iter_mut().zip(sums).zip(&self.sizes) {
                    *distance += (x * size as i32 as f32 - sum).powi(2);
                }
            }
            for ((cost, &distance), &size) in costs.iter_mut().zip(&*distances).zip(&self.sizes) {
                *cost += f64::from(distance) / (size as f64 * (size + 1) as f64);
            }
        }
    }

    /// Returns the change in the block terms, pair terms and sum of squares from merging `r` and `s`.
    fn compute_merge_cost(&self, r: usize, s: usize) -> f64 {
        let terms = &self.context.description_length;
        let [counts_r, counts_s] = [r, s].map(|block| self.edge_counts(block));
        let compute_pair_delta = |t: usize| {
            terms.compute_pair_term(counts_r[t] + counts_s[t])
                - terms.compute_pair_term(counts_r[t])
                - terms.compute_pair_term(counts_s[t])
        };
        let pair_delta = (0..self.block_count()).map(compute_pair_delta).sum::<f64>()
            - compute_pair_delta(r)
            - compute_pair_delta(s);
        let increment = BlockStats {
            node_count: self.sizes[s],
            degree_sum: self.degree_sums[s],
            internal_edge_count: counts_s[s] + counts_r[s],
        };
        let merged_term = self.compute_incremented_block_term(r, increment);
        let separate_terms = self.compute_block_term(r)
            + self.compute_block_term(s)
            + terms.compute_pair_term(counts_r[s]);
        // Ward's criterion: ‖centroid_r − centroid_s‖² n_r n_s / (n_r + n_s).
        let [size_r, size_s] = [r, s].map(|block| self.sizes[block] as f32);
        let squares = (self.feature_sums.column_iter())
            .map(|sums| (sums[r] / size_r - sums[s] / size_s).powi(2));
        let feature_delta = squares.sum::<f32>() * size_r * size_s / (size_r + size_s);
        pair_delta + merged_term - separate_terms + f64::from(feature_delta)
    }

    /// Merges the lowest-cost pair of blocks on one side, then makes `sweep_count` sweeps starting
    /// from the merged block's nodes. Returns `None` if no two blocks are on the same side.
    pub fn merge_best_pair(&self, sweep_count: usize) -> Option<Self> {
        let pairs = (0..self.block_count()).array_combinations();
        let pairs =
            pairs.filter(|&[r, s]| self.block_sides[r] == self.block_sides[s]).collect_vec();
        let [r, s] =
            *pairs.get(argmin(pairs.iter().map(|&[r, s]| self.compute_merge_cost(r, s))))?;
        let relabel = |&t: &usize| if t == s { r } else { t - usize::from(t > s) };
        let node_blocks = self.node_blocks.iter().map(relabel).collect_vec();
        let mut is_pending = node_blocks.iter().map(|&t| t == r).collect_vec();
        let mut merged = Self::new(self.context, self.degree_corrected, node_blocks);
        for _ in 0..sweep_count {
            merged.move_nodes(&mut is_pending);
        }
        Some(merged)
    }
}
