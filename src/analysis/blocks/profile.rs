//! The representative nodes, features and labels of each block.

use itertools::Itertools;
use nalgebra::DMatrix;
use serde::Serialize;

use super::BlockEdgeCounts;
use crate::graph::{Graph, Labels, Node};
use crate::linalg::CsrMatrix;
use crate::models::blocks::Blocks;

/// The maximum length of each list in a profile.
const MAX_LIST_LENGTH: usize = 4;
/// The minimum number of standard errors by which a listed feature's mean in the block exceeds its
/// mean in the graph.
const MIN_Z_SCORE: f64 = 3.0;
const MIN_LABEL_FRACTION: f64 = 0.1;

/// The size and the representative nodes, features and labels of one block.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct BlockProfile {
    /// The number of nodes for which this block is the most probable.
    pub size: usize,
    /// The members with the highest membership⁸ · degree.
    pub nodes: Vec<Node>,
    /// The names of the most enriched features.
    pub features: Vec<String>,
    /// The most frequent labels, each with its fraction of the block's labeled nodes.
    pub labels: Vec<(String, f64)>,
}

pub fn compute_profiles(
    graph: &Graph,
    blocks: &Blocks,
    counts: &BlockEdgeCounts,
) -> Vec<BlockProfile> {
    let mut block_members = vec![Vec::new(); counts.sizes.len()];
    for (node, &block) in counts.node_blocks.iter().enumerate() {
        block_members[block as usize].push(node);
    }
    let z_scores = graph.features().map(|features| compute_z_scores(features, counts));
    let build_profile = |(block, members): (usize, &Vec<usize>)| {
        let node_scores = members.iter().map(|&node| {
            let membership = f64::from(blocks.memberships[(block, node)]);
            (node as Node, membership.powi(8) * f64::from(counts.degrees[node]))
        });
        let feature_scores = z_scores
            .iter()
            .flat_map(|scores| scores.column(block).into_iter().copied().enumerate());
        BlockProfile {
            size: members.len(),
            nodes: select_top_items(node_scores, 0.0).map(|(node, _)| node).collect(),
            features: select_top_items(feature_scores, MIN_Z_SCORE)
                .map(|(feature, _)| graph.feature_name(feature))
                .collect(),
            labels: graph.labels().map_or(Vec::new(), |labels| find_top_labels(labels, members)),
        }
    };
    block_members.iter().enumerate().map(build_profile).collect()
}

/// Returns up to [`MAX_LIST_LENGTH`] items that score at least `min_score`, in decreasing order of
/// score. Ties favor the smaller item.
fn select_top_items<T: Ord>(
    scored_items: impl Iterator<Item = (T, f64)>,
    min_score: f64,
) -> impl Iterator<Item = (T, f64)> {
    scored_items
        .filter(move |&(_, score)| score >= min_score)
        .k_smallest_by(MAX_LIST_LENGTH, |(item_a, score_a), (item_b, score_b)| {
            score_b.total_cmp(score_a).then(item_a.cmp(item_b))
        })
}

/// Returns features × blocks: the z-score of each block's feature sum, relative to a sample of the
/// same size drawn from all nodes without replacement.
fn compute_z_scores(features: &CsrMatrix, counts: &BlockEdgeCounts) -> DMatrix<f64> {
    let mut sums = DMatrix::<f64>::zeros(features.ncols(), counts.sizes.len());
    let mut squared_sums = vec![0.0; features.ncols()];
    for (node, &block) in counts.node_blocks.iter().enumerate() {
        for (feature, value) in features.row(node) {
            sums[(feature as usize, block as usize)] += f64::from(value);
            squared_sums[feature as usize] += f64::from(value).powi(2);
        }
    }
    let node_count = features.nrows() as f64;
    let means = sums.column_sum() / node_count;
    sums.map_with_location(|feature, block, sum| {
        let size = counts.sizes[block] as f64;
        let mean = means[feature];
        let variance =
            (squared_sums[feature] / node_count - mean * mean) * size * (1.0 - size / node_count);
        (sum - size * mean) / variance.max(1e-6).sqrt()
    })
}

fn find_top_labels(labels: &Labels, members: &[usize]) -> Vec<(String, f64)> {
    let counts = members.iter().filter_map(|&node| labels.node_classes[node]).counts();
    let labeled_count = counts.values().sum::<usize>() as f64;
    let fractions =
        counts.into_iter().map(|(class, count)| (class as usize, count as f64 / labeled_count));
    select_top_items(fractions, MIN_LABEL_FRACTION)
        .map(|(class, fraction)| (labels.classes[class].clone(), fraction))
        .collect()
}
