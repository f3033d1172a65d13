//! Samples graphs from a model's prior and posterior, for comparison with the real graph.

use itertools::Itertools;
use rand::RngExt;
use rand_distr::StandardNormal;
use serde::Serialize;

use crate::graph::{InducedSubgraph, Node, Pair};
use crate::linalg::Matrix;
use crate::linalg::simd::sigmoid;
use crate::rng::{Rng, RngStream};
use crate::train::Trainer;

/// A graph with more nodes than this is represented by a breadth-first subgraph around a random
/// node.
const MAX_NODE_COUNT: usize = 400;
const BISECTION_STEPS: usize = 16;

/// A graph on [`GraphSamples::nodes`], with summary statistics.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SampledGraph {
    /// Pairs of indices into the list of nodes.
    pub edges: Vec<Pair>,
    pub mean_degree: f64,
    pub degree_std_dev: f32,
    /// The global clustering coefficient: the fraction of length-2 paths that are closed.
    pub clustering: f64,
}

/// The real graph and the sampled graphs, on the same nodes.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct GraphSamples {
    pub nodes: Vec<Node>,
    pub real: SampledGraph,
    /// A sample from the posterior. `None` unless the model is an autoencoder.
    pub posterior: Option<SampledGraph>,
    /// A sample from the prior. `None` unless the model is an autoencoder with a proper prior.
    pub prior: Option<SampledGraph>,
}

/// Samples z = μ + σ ε from the posterior, latent × `nodes.len()`, where ε is standard normal. For
/// a model without σ, z = μ.
pub(super) fn sample_latent(run: &Trainer, nodes: &[usize], rng: &mut Rng) -> Matrix {
    let mut z = run.current_model().embedding().select_columns(nodes);
    if let Some(log_sigma) = run.log_sigma() {
        z += log_sigma
            .select_columns(nodes)
            .map(|log_sigma| log_sigma.exp() * rng.sample::<f32, _>(StandardNormal));
    }
    z
}

/// Samples graphs from the current step of `run`, with the real graph's expected edge count.
pub fn sample_graphs(run: &Trainer, seed: u32) -> GraphSamples {
    let graph = run.graph();
    let config = run.config();
    let mut rng = RngStream::GraphSampling.create_rng(seed);
    let InducedSubgraph { nodes, edges } =
        InducedSubgraph::extract_bfs_subgraph(graph, MAX_NODE_COUNT, || {
            rng.random_range(0..graph.node_count() as Node)
        });
    let columns: Vec<usize> = nodes.iter().map(|&node| node as usize).collect();
    let real = SampledGraph::new(nodes.len(), edges);

    let pairs = (0..nodes.len() as Node)
        .array_combinations()
        .filter(|pair| graph.is_candidate_edge(pair.map(|index| nodes[index as usize])))
        .collect_vec();
    let decode_graph = |z: Matrix, rng: &mut Rng| {
        let logit_matrix = z.transpose() * run.current_model().pi() * z;
        let logits =
            pairs.iter().map(|&[i, j]| logit_matrix[(i as usize, j as usize)].into()).collect_vec();
        let offset = fit_logit_offset(real.edges.len(), &logits);
        let edges = pairs
            .iter()
            .zip(logits)
            .filter(|(_, logit)| rng.random::<f64>() < sigmoid(logit + offset))
            .map(|(&pair, _)| pair);
        SampledGraph::new(nodes.len(), edges.collect())
    };
    let is_autoencoder = run.activations().is_some();
    let posterior =
        is_autoencoder.then(|| decode_graph(sample_latent(run, &columns, &mut rng), &mut rng));
    let prior = (is_autoencoder && config.prior().is_proper).then(|| {
        let latent_dim = run.current_model().embedding().nrows();
        let z = Matrix::from_fn(latent_dim, nodes.len(), |_, _| rng.sample(StandardNormal));
        decode_graph(z * config.sigma0 as f32, &mut rng)
    });
    GraphSamples { nodes, real, posterior, prior }
}

/// Finds by bisection the offset to `logits` at which the expected edge count is `edge_count`.
/// Training weights edges and non-edges equally, so unshifted logits produce far too dense a graph.
fn fit_logit_offset(edge_count: usize, logits: &[f64]) -> f64 {
    let mut high = logits.iter().fold(0.0, |max: f64, logit| max.max(logit.abs())) + 20.0;
    let mut low = -high;
    for _ in 0..BISECTION_STEPS {
        let offset = low.midpoint(high);
        let expected_count: f64 = logits.iter().map(|logit| sigmoid(logit + offset)).sum();
        if expected_count < edge_count as f64 {
            low = offset;
        } else {
            high = offset;
        }
    }
    high
}

impl SampledGraph {
    /// Each of `edges` has its lower node first. Computing the statistics takes O(`node_count`³)
    /// time.
    pub fn new(node_count: usize, edges: Vec<Pair>) -> Self {
        let mut adjacency = Matrix::zeros(node_count, node_count);
        for &[i, j] in &edges {
            adjacency[(j as usize, i as usize)] = 1.0;
        }
        adjacency.fill_upper_triangle_with_lower_triangle();
        let degrees = adjacency.row_sum();
        let path_count: f64 =
            degrees.iter().map(|&degree| f64::from(degree * (degree - 1.0))).sum();
        let closed_count = (&adjacency * &adjacency).component_mul(&adjacency).cast::<f64>().sum();
        Self {
            mean_degree: 2.0 * edges.len() as f64 / node_count as f64,
            degree_std_dev: degrees.variance().max(0.0).sqrt(),
            clustering: closed_count / path_count.max(1.0),
            edges,
        }
    }
}
