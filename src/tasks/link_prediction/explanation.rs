//! Explains one pair's score by its common neighbors and its block memberships.

use itertools::{EitherOrBoth, Itertools, iproduct};
use serde::Serialize;

use super::ScoredLink;
use crate::graph::{Graph, Node};

use crate::models::blocks::Blocks;

const MAX_BLOCK_PAIR_TERMS: usize = 3;
const MIN_TERM_FRACTION: f32 = 0.01;

/// The structure of the graph around one scored pair.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct LinkExplanation {
    pub link: ScoredLink,
    pub is_edge: bool,
    pub degrees: [usize; 2],
    /// The common neighbors by increasing degree, since a low-degree neighbor is the most
    /// informative.
    pub common_neighbors: Vec<Node>,
    /// The terms of the link rate, in decreasing order. Empty for a model without blocks.
    pub block_pairs: Vec<BlockPairTerm>,
}

/// One term qᵢₐ Πₐᵦ qⱼᵦ of the link rate of nodes i and j, where qᵢₐ is the probability that node i
/// is in block a.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct BlockPairTerm {
    /// The block a of node i, and the block b of node j.
    pub blocks: [usize; 2],
    /// The link rate Πₐᵦ between blocks a and b.
    pub rate: f32,
    /// The term divided by the sum of all terms.
    #[serde(rename = "share")]
    pub fraction: f32,
}

/// Lists the common neighbors of `link` by ascending degree, and its largest block terms.
pub fn explain_link(link: ScoredLink, graph: &Graph, blocks: Option<&Blocks>) -> LinkExplanation {
    let [i, j] = link.nodes;
    let common_neighbors = (graph.neighbors(i).iter().copied())
        .merge_join_by(graph.neighbors(j).iter().copied(), Node::cmp)
        .filter_map(EitherOrBoth::both)
        .map(|(node, _)| node)
        .sorted_by_key(|&node| graph.degree(node));
    LinkExplanation {
        is_edge: graph.has_edge(link.nodes),
        degrees: link.nodes.map(|node| graph.degree(node)),
        common_neighbors: common_neighbors.collect(),
        block_pairs: blocks
            .map_or(Vec::new(), |blocks| find_largest_terms(blocks, i as usize, j as usize)),
        link,
    }
}

fn find_largest_terms(blocks: &Blocks, i: usize, j: usize) -> Vec<BlockPairTerm> {
    let q = &blocks.memberships;
    let pi = &blocks.block_matrix;
    let compute_term = |(a, b)| q[(a, i)] * pi[(a, b)] * q[(b, j)];
    let block_pairs = iproduct!(0..pi.nrows(), 0..pi.nrows());
    let sum: f32 = block_pairs.clone().map(compute_term).sum();
    block_pairs
        .map(|pair| BlockPairTerm {
            blocks: pair.into(),
            rate: pi[pair],
            fraction: compute_term(pair) / sum,
        })
        .filter(|term| term.fraction >= MIN_TERM_FRACTION)
        .sorted_by(|a, b| b.fraction.total_cmp(&a.fraction))
        .take(MAX_BLOCK_PAIR_TERMS)
        .collect()
}
