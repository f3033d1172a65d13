//! Compares fitted blocks with the ground truth.

use itertools::Itertools;
use npivgae::graph::Graph;
use npivgae::models::blocks::Blocks;

use crate::planted::PlantedGraph;

/// Returns the most probable block of `node`.
pub fn get_block(blocks: &Blocks, node: usize) -> usize {
    blocks.memberships.column(node).argmax().0
}

/// Returns the mutual information between labels and blocks, normalized by the arithmetic mean of
/// their entropies, over the labeled nodes that have an edge.
pub fn compute_nmi(graph: &Graph, blocks: &Blocks) -> f64 {
    let labels = &graph.labels().unwrap().node_classes;
    let nodes = graph.edges().as_flattened().iter().unique().map(|&node| node as usize);
    let samples = nodes
        .filter_map(|node| Some((labels[node]? as usize, get_block(blocks, node))))
        .collect_vec();
    let compute_entropy = |key: fn(&(usize, usize)) -> (usize, usize)| {
        let counts = samples.iter().counts_by(key).into_values();
        -counts.map(|count| count as f64 / samples.len() as f64).map(|p| p * p.ln()).sum::<f64>()
    };
    let marginal_sum =
        compute_entropy(|&(label, _)| (label, 0)) + compute_entropy(|&(_, block)| (0, block));
    if marginal_sum == 0.0 {
        1.0
    } else {
        2.0 * (1.0 - compute_entropy(|&sample| sample) / marginal_sum)
    }
}

/// Returns, for each planted block, the fitted block that contains most of its pure nodes.
fn match_blocks(planted: &PlantedGraph, blocks: &Blocks) -> Vec<usize> {
    let find_majority_block = |r| {
        let members = planted.node_blocks.iter().positions(|&pair| pair == [r, r]);
        let counts = members.map(|node| get_block(blocks, node)).counts();
        counts.into_iter().max_by_key(|&(block, count)| (count, block)).unwrap().0
    };
    (0..planted.block_matrix.nrows()).map(find_majority_block).collect()
}

/// Returns the error of each entry in the lower triangle of Π, relative to its tolerance: the larger
/// of 5% and 3 standard errors.
pub fn compute_rate_errors(planted: &PlantedGraph, blocks: &Blocks) -> Vec<f64> {
    let matching = match_blocks(planted, blocks);
    let size = |r| planted.node_blocks.iter().filter(|&&pair| pair == [r, r]).count() as f64;
    let errors = planted.block_matrix.map_with_location(|r, s, rate| {
        let pair_count = if r == s { size(r) * (size(r) - 1.0) / 2.0 } else { size(r) * size(s) };
        let standard_error = (rate / (0.85 * pair_count)).sqrt();
        let error = f64::from(blocks.block_matrix[(matching[r], matching[s])]) - rate;
        error.abs() / (0.05 * rate).max(3.0 * standard_error)
    });
    (0..errors.nrows())
        .flat_map(|r| (0..=r).map(move |s| (r, s)))
        .map(|cell| errors[cell])
        .collect()
}

/// Returns the mean absolute difference from 0.5 of the memberships of nodes planted in two blocks.
pub fn compute_overlap_error(planted: &PlantedGraph, blocks: &Blocks) -> f64 {
    let matching = match_blocks(planted, blocks);
    let mixed_nodes = planted.node_blocks.iter().enumerate().filter(|(_, [r, s])| r != s);
    let memberships =
        mixed_nodes.flat_map(|(node, pair)| pair.map(|r| blocks.memberships[(matching[r], node)]));
    compute_mean(memberships.map(|membership| (f64::from(membership) - 0.5).abs()))
}

pub fn compute_mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), x| (sum + x, count + 1.0));
    sum / count
}
