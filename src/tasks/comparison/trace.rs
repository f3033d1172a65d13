//! One node's values at each stage of the autoencoder, as in the paper's Figure 1.

use serde::Serialize;

use super::sampling::sample_latent;
use crate::graph::Node;
use crate::linalg::column;
use crate::linalg::simd::sigmoid;
use crate::rng::RngStream;
use crate::train::Trainer;

/// One node's inputs, activations and decoded probabilities.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct NodeTrace {
    /// The neighbors by training edges, which are the only edges in the encoder's input.
    pub neighbors: Vec<Node>,
    pub hidden: Vec<f32>,
    pub mean: Vec<f32>,
    /// The posterior standard deviations. Empty for a model without a prior.
    pub sigma: Vec<f32>,
    pub z: Vec<f32>,
    /// The link probability sigmoid(zᵀ Π zⱼ) to every node j, where Π is the decoder's interaction
    /// matrix.
    pub link_probabilities: Vec<f64>,
    /// The mean link probability over `neighbors`, and over all other nodes.
    pub mean_probabilities: [f64; 2],
    /// The first two dimensions of every node's μ.
    pub positions: Vec<[f32; 2]>,
}

/// Returns `None` if `node` is out of range or the model is not an autoencoder.
///
/// The noise ε has a fixed seed, so a change in z between two steps is due to training alone.
pub fn trace_node(run: &Trainer, node: Node) -> Option<NodeTrace> {
    let hidden = run.activations()?.hidden;
    let node_count = run.graph().node_count();
    let index = node as usize;
    if index >= node_count {
        return None;
    }
    let all_nodes: Vec<usize> = (0..node_count).collect();
    let z = sample_latent(run, &all_nodes, &mut RngStream::GraphSampling.create_rng(0));
    let logits = z.column(index).transpose() * run.current_model().pi() * &z;
    let link_probabilities: Vec<f64> = logits.iter().map(|&logit| sigmoid(logit.into())).collect();

    let incident_edges = run.split().train.iter().filter(|edge| edge.contains(&node));
    let neighbors: Vec<Node> =
        incident_edges.map(|&[i, j]| if i == node { j } else { i }).collect();
    let neighbor_sum: f64 = neighbors.iter().map(|&other| link_probabilities[other as usize]).sum();
    let non_neighbor_sum =
        link_probabilities.iter().sum::<f64>() - neighbor_sum - link_probabilities[index];

    let means = run.current_model().embedding();
    let positions = means.clone().resize_vertically(2, 0.0);
    Some(NodeTrace {
        mean_probabilities: [
            neighbor_sum / neighbors.len() as f64,
            non_neighbor_sum / (node_count - 1 - neighbors.len()) as f64,
        ],
        positions: positions.as_slice().as_chunks().0.to_vec(),
        neighbors,
        hidden: column(hidden, index).to_vec(),
        mean: column(means, index).to_vec(),
        sigma: run.log_sigma().map_or(Vec::new(), |log_sigma| {
            column(&log_sigma, index).iter().map(|value| value.exp()).collect()
        }),
        z: column(&z, index).to_vec(),
        link_probabilities,
    })
}
