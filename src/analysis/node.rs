//! The details of one node at one step of a run.

use itertools::Itertools;
use serde::Serialize;

use super::{ColumnHeader, NodeColumn};
use crate::graph::Node;
use crate::linalg::{Matrix, column};
use crate::train::Checkpoint;

const MAX_RANKED_NODES: usize = 8;

/// Nodes in rank order, each with the value that ranks it.
#[cfg_attr(target_arch = "wasm32", tsify::declare)]
pub type RankedNodes = Vec<(Node, f32)>;

/// One node's attributes, neighbors and predictions.
#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct NodeDetails {
    /// The node's index.
    pub node: Node,
    /// The node's identifier in the input files.
    pub id: String,
    /// The node's formatted value in each column of the node table.
    pub attributes: Vec<(ColumnHeader, String)>,
    /// The node's membership in each block. Empty if the model has no blocks.
    pub memberships: Vec<f32>,
    /// The adjacent nodes, in ascending order.
    pub neighbors: Vec<Node>,
    /// The nearest nodes in the embedding, with their distances.
    pub nearest_nodes: RankedNodes,
    /// The highest-scoring non-adjacent nodes, with their log-odds.
    pub likely_links: RankedNodes,
}

impl NodeDetails {
    /// # Panics
    /// Panics if `node` is not in the graph.
    pub fn new(checkpoint: Checkpoint, node: Node) -> Self {
        let graph = checkpoint.run.graph();
        let model = checkpoint.fitted_model();
        let index = node as usize;
        let neighbors = graph.neighbors(node).to_vec();
        let is_candidate = |other: &Node| {
            graph.is_candidate_edge([node, *other]) && !graph.has_edge([node, *other])
        };
        let candidates = (0..graph.node_count() as Node).filter(is_candidate).collect_vec();
        let pairs =
            candidates.iter().map(|&other| [node.min(other), node.max(other)]).collect_vec();
        let likely_links = (candidates.into_iter().zip(model.compute_log_odds(&pairs)))
            .k_smallest_by(MAX_RANKED_NODES, |(_, a), (_, b)| b.total_cmp(a));
        let attributes = NodeColumn::build_columns(checkpoint)
            .into_iter()
            .map(|column| (column.header.clone(), column.format_rounded_value(index)));
        Self {
            node,
            id: graph.ids()[index].clone(),
            attributes: attributes.collect(),
            memberships: (model.blocks())
                .map_or(Vec::new(), |blocks| column(&blocks.memberships, index).into()),
            nearest_nodes: find_nearest_nodes(model.embedding(), index),
            likely_links: likely_links.collect(),
            neighbors,
        }
    }
}

/// Returns the columns of `embedding` that are nearest to column `node`, with their distances.
pub fn find_nearest_nodes(embedding: &Matrix, node: usize) -> RankedNodes {
    (0..embedding.ncols())
        .filter(|&other| other != node)
        .map(|other| {
            (other as Node, embedding.column(node).metric_distance(&embedding.column(other)))
        })
        .k_smallest_by(MAX_RANKED_NODES, |(_, a), (_, b)| a.total_cmp(b))
        .collect()
}
