//! Inductive inference: embeds an edited graph with the trained encoder, without retraining.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::node::{RankedNodes, find_nearest_nodes};
use super::{PcaProjector, argmax_columns};
use crate::graph::{Graph, Node, Pair, TrainingGraph};
use crate::linalg::CsrMatrix;
use crate::models::Encoding;
use crate::train::{Checkpoint, Trainer};
use crate::{Error, Result};

/// The maximum node count, because encoding the edited graph needs the memory of a second encoder.
const MAX_NODES: usize = 200_000;
const MAX_DISPLACEMENTS: usize = 200;
/// A displacement below this fraction of the largest one is omitted.
const MIN_RELATIVE_DISTANCE: f32 = 0.02;

/// Hypothetical changes to a graph.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct GraphEdits {
    /// Pairs whose edge is removed if it exists, and added otherwise.
    pub toggled: Vec<[Node; 2]>,
    /// A node to append to the graph.
    #[cfg_attr(target_arch = "wasm32", tsify(optional))]
    pub new_node: Option<NewNode>,
}

/// A node that was not in the training graph.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct NewNode {
    /// The new node's neighbors.
    pub links: Vec<Node>,
    /// An existing node whose features are copied.
    #[cfg_attr(target_arch = "wasm32", tsify(optional))]
    pub feature_source: Option<Node>,
    /// Values by feature name, in the units of the input files. They override copied features.
    pub features: Vec<(String, f32)>,
}

/// The change in one existing node's embedding.
#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct NodeDisplacement {
    pub node: Node,
    /// The Euclidean distance in the embedding, before projection.
    pub distance: f32,
    /// The projected position after the edits.
    pub position: [f32; 2],
    /// The most probable block, or the largest latent dimension, before and after the edits.
    pub blocks: [u32; 2],
}

/// The embedding of a [`NewNode`].
#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct NewNodeEmbedding {
    /// The projected position.
    pub position: [f32; 2],
    /// The most probable block, or the largest latent dimension.
    pub block: u32,
    /// The nearest nodes in the embedding, with their distances.
    pub nearest: RankedNodes,
}

/// The result of [`GraphEdits::evaluate_effects`].
#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct EditResult {
    /// The displacements of the existing nodes, in decreasing order of distance.
    pub displacements: Vec<NodeDisplacement>,
    /// The embedding of the added node, or `None` if the edits add no node.
    pub new_node: Option<NewNodeEmbedding>,
    /// The effect of each pair in [`GraphEdits::toggled`].
    pub effects: Vec<EditEffect>,
}

/// The effect of toggling one pair on the encoder's input.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum EditEffect {
    Added,
    Removed,
    /// The edge is held out, so it was not in the encoder's input.
    Unseen,
}

impl GraphEdits {
    /// Encodes the edited graph at `checkpoint`, and projects it with the axes of `projector`. The
    /// run is not modified.
    ///
    /// # Errors
    /// Fails if the model has no encoder, the graph has over 200,000 nodes, or an edit refers to an
    /// unknown node or feature, or to a pair that cannot be an edge.
    pub fn evaluate_effects(
        &self,
        checkpoint: Checkpoint,
        projector: &mut PcaProjector,
    ) -> Result<EditResult> {
        let run = checkpoint.run;
        let graph = run.graph();
        let node_count = graph.node_count();
        self.validate(graph)?;
        let (weighted_edges, effects) = self.apply_to_edges(run);
        let (edges, weights): (Vec<Pair>, Vec<f32>) = weighted_edges.into_iter().unzip();
        let features = match &self.new_node {
            Some(new_node) => new_node.append_features(graph)?,
            None => None,
        };
        let edited_graph = TrainingGraph {
            node_count: node_count + usize::from(self.new_node.is_some()),
            edges: &edges,
            weights: (run.config().uses_edge_weights() && graph.weights().is_some())
                .then_some(&weights),
            features: features.as_ref().or(graph.features()),
            append_identity: false,
            bipartition: None,
            train_fraction: 1.0,
        };
        let Encoding { embedding: after, block_logits, .. } = checkpoint.encode(edited_graph)?;
        let model = checkpoint.fitted_model();
        let before = model.embedding();
        let points = projector.project_query_points(before, checkpoint.step(), &after);
        let get_position = |node: usize| [points[(0, node)], points[(1, node)]];
        let blocks_before =
            argmax_columns(model.blocks().map_or(before, |blocks| &blocks.memberships));
        let blocks_after = argmax_columns(block_logits.as_ref().unwrap_or(&after));

        let distances = (0..node_count)
            .map(|node| (node, before.column(node).metric_distance(&after.column(node))))
            .k_smallest_by(MAX_DISPLACEMENTS, |(_, a), (_, b)| b.total_cmp(a))
            .collect_vec();
        let (_, max_distance) = distances[0];
        let min_distance = f32::max(MIN_RELATIVE_DISTANCE * max_distance, 1e-4 * before.amax());
        let displacements = distances
            .into_iter()
            .filter(|&(_, distance)| distance > min_distance)
            .map(|(node, distance)| NodeDisplacement {
                node: node as Node,
                distance,
                position: get_position(node),
                blocks: [blocks_before[node], blocks_after[node]],
            })
            .collect();
        let new_node = self.new_node.is_some().then(|| NewNodeEmbedding {
            position: get_position(node_count),
            block: blocks_after[node_count],
            nearest: find_nearest_nodes(&after, node_count),
        });
        Ok(EditResult { displacements, new_node, effects })
    }

    fn validate(&self, graph: &Graph) -> Result<()> {
        let mut referenced_nodes = (self.new_node.iter())
            .flat_map(|new_node| new_node.links.iter().chain(&new_node.feature_source))
            .chain(self.toggled.as_flattened());
        let node_count = graph.node_count();
        if node_count > MAX_NODES {
            Err(Error::NodeCount { operation: "what-if", node_count, min: 2, max: MAX_NODES })
        } else if let Some(&node) = referenced_nodes.find(|&&node| node as usize >= node_count) {
            Err(Error::NodeOutOfRange { node, node_count })
        } else if let Some(&pair) =
            self.toggled.iter().find(|&&pair| !graph.is_candidate_edge(pair))
        {
            Err(Error::InvalidEdge { pair })
        } else {
            Ok(())
        }
    }

    /// Returns the edited training edges with their weights, and the effect of each toggle. An added
    /// edge has the mean absolute weight.
    fn apply_to_edges(&self, run: &Trainer) -> (BTreeMap<Pair, f32>, Vec<EditEffect>) {
        let graph = run.graph();
        let train_edges = &run.split().train;
        let weights =
            graph.get_edge_weights(train_edges).unwrap_or_else(|| vec![1.0; train_edges.len()]);
        let mean_weight =
            weights.iter().map(|weight| weight.abs()).sum::<f32>() / train_edges.len() as f32;
        let mut edges: BTreeMap<Pair, f32> = train_edges.iter().copied().zip(weights).collect();
        let effects = self.toggled.iter().map(|&[i, j]| {
            let pair = [i.min(j), i.max(j)];
            if !graph.has_edge(pair) {
                edges.insert(pair, mean_weight);
                return EditEffect::Added;
            }
            edges.remove(&pair).map_or(EditEffect::Unseen, |_| EditEffect::Removed)
        });
        let effects = effects.collect();
        let neighbors = self.new_node.iter().flat_map(|new_node| &new_node.links);
        edges.extend(
            neighbors.map(|&neighbor| ([neighbor, graph.node_count() as Node], mean_weight)),
        );
        (edges, effects)
    }
}

impl NewNode {
    /// Returns the features of `graph`, if it has any, with a row appended for this node.
    fn append_features(&self, graph: &Graph) -> Result<Option<CsrMatrix>> {
        let mut row = BTreeMap::new();
        if let Some((features, source)) = graph.features().zip(self.feature_source) {
            row.extend(features.row(source as usize));
        }
        for (name, value) in &self.features {
            let (column, scale) = graph.find_feature(name)?;
            row.insert(column as u32, value / scale);
        }
        let mut features = graph.features().cloned();
        if let Some(features) = &mut features {
            features.push_row(row);
        }
        Ok(features)
    }
}
