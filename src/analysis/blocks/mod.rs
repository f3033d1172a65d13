//! Summarizes a fitted block model for display.

mod edge_counts;
mod patterns;
mod profile;

use std::cmp::Reverse;

use edge_counts::BlockEdgeCounts;
use itertools::Itertools;
pub use patterns::BlockPattern;
pub use profile::BlockProfile;
use serde::Serialize;

use crate::graph::{Graph, Node};
use crate::linalg::column;
use crate::models::blocks::{Blocks, Candidate};

/// The minimum second-largest membership of a node with mixed membership.
const MIN_MIXED_MEMBERSHIP: f32 = 0.25;
const MAX_LISTED_MIXED_NODES: usize = 200;

/// A description of a graph's blocks, with each node assigned to its most probable block.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct BlockSummary {
    /// The profile of each block.
    pub profiles: Vec<BlockProfile>,
    /// The observed edge density between blocks, blocks × blocks in row-major order.
    pub observed: Vec<f32>,
    /// The edge density of the whole graph.
    pub density: f32,
    /// The patterns in the block matrix Π, in decreasing order of strength.
    pub patterns: Vec<BlockPattern>,
    /// Up to 200 nodes with mixed membership, in decreasing order of degree.
    pub mixed_membership_nodes: Vec<Node>,
    /// The total number of nodes with mixed membership.
    pub mixed_membership_count: usize,
    /// See [`Blocks::degree_corrected`].
    pub corrected: bool,
    /// See [`Blocks::overlapping`].
    pub overlapping: bool,
    /// See [`Blocks::candidates`].
    pub candidates: Vec<Candidate>,
    /// All nodes, sorted by block, then with mixed membership last, then by decreasing degree.
    #[serde(skip)]
    pub order: Vec<Node>,
}

impl BlockSummary {
    /// Summarizes `blocks`. The counts cover all edges of `graph`, including the held-out edges.
    pub fn new(graph: &Graph, blocks: &Blocks) -> Self {
        let counts = BlockEdgeCounts::new(graph, blocks);
        let is_mixed = |node: usize| {
            let memberships = column(&blocks.memberships, node).iter();
            counts.degrees[node] > 0
                && memberships.filter(|&&q| q >= MIN_MIXED_MEMBERSHIP).count() > 1
        };
        let mixed_nodes = (0..graph.node_count()).filter(|&node| is_mixed(node)).collect_vec();
        let listed_nodes = (mixed_nodes.iter().copied())
            .k_smallest_by_key(MAX_LISTED_MIXED_NODES, |&node| {
                (Reverse(counts.degrees[node]), node)
            });
        let order = (0..graph.node_count()).sorted_by_cached_key(|&node| {
            (counts.node_blocks[node], is_mixed(node), Reverse(counts.degrees[node]))
        });
        let densities =
            counts.edges.zip_map(&counts.pairs, |edges, pairs| (edges / pairs.max(1.0)) as f32);
        Self {
            profiles: profile::compute_profiles(graph, blocks, &counts),
            observed: densities.data.into(),
            density: counts.density as f32,
            patterns: patterns::describe_patterns(blocks, &counts, graph.bipartition().is_some()),
            mixed_membership_nodes: listed_nodes.map(|node| node as Node).collect(),
            mixed_membership_count: mixed_nodes.len(),
            corrected: blocks.degree_corrected,
            overlapping: blocks.overlapping,
            candidates: blocks.candidates.clone(),
            order: order.map(|node| node as Node).collect(),
        }
    }
}
