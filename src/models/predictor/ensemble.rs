//! Trains one encoder per fold, and concatenates their embeddings.

use rand::RngExt;

use super::Config;
use super::encoder::{EdgeBatch, EncoderBuffers, FoldEncoder};
use super::folds::{FOLD_COUNT, Folds};
use crate::graph::{NegativeSampler, Pair, TrainingGraph, build_normalized_adjacency};
use crate::linalg::{CsrMatrix, Matrix, column, column_mut};
use crate::models::Parameters;
use crate::nn::features::build_input;
use crate::nn::{Adam, Dropout, apply_tfidf};
use crate::rng::Rng;
use crate::state_dict::impl_stateful;

/// The default dimension of the concatenated embedding.
pub const LATENT: usize = 64;
/// The probability that a step masks an edge from message passing and uses it for supervision.
const EDGE_MASK_PROBABILITY: f64 = 0.3;
const FEATURE_DROPOUT: f32 = 0.6;

#[derive(Clone)]
pub struct Embeddings {
    /// latent × nodes: each encoder's Z on all training edges, stacked and scaled so that a dot
    /// product is the mean of the encoders' dot products.
    pub concatenated: Matrix,
    /// Each encoder's Z on the training edges outside its fold.
    pub per_fold: [Matrix; FOLD_COUNT],
}

pub struct Ensemble {
    members: [EnsembleMember; FOLD_COUNT],
    adjacency: CsrMatrix,
    features: CsrMatrix,
    /// False if `features` is the identity matrix, where dropout would zero whole nodes.
    has_features: bool,
    buffers: EncoderBuffers,
}

/// One fold's encoder and its training state.
struct EnsembleMember {
    /// The training edges outside the fold.
    edges: Vec<Pair>,
    adjacency: CsrMatrix,
    /// Samples non-edges, including the fold's edges, because excluding those would leak them to
    /// the encoder.
    negative_sampler: NegativeSampler,
    encoder: FoldEncoder,
    gradient: FoldEncoder,
    /// The optimizers of `projection` and `coefficients`, in that order.
    optimizers: [Adam; 2],
}

impl Ensemble {
    /// Creates one encoder per fold. `latent_dim` is rounded up to a multiple of [`FOLD_COUNT`].
    pub fn new(
        graph: TrainingGraph,
        folds: &Folds,
        latent_dim: Option<usize>,
        rng: &mut Rng,
    ) -> Self {
        let node_count = graph.node_count;
        let member_dim = latent_dim.unwrap_or(LATENT).div_ceil(FOLD_COUNT);
        let features = build_input(graph, apply_tfidf);
        let members = folds.map_folds(graph, |TrainingGraph { edges, bipartition, .. }| {
            let encoder = FoldEncoder::init(member_dim, features.ncols(), rng);
            EnsembleMember {
                edges: edges.to_vec(),
                adjacency: build_normalized_adjacency(node_count, edges),
                negative_sampler: NegativeSampler::new(node_count, edges, bipartition),
                optimizers: [&encoder.projection, &encoder.coefficients].map(Adam::new),
                gradient: encoder.clone(),
                encoder,
            }
        });
        Self {
            members,
            adjacency: build_normalized_adjacency(node_count, graph.edges),
            features,
            has_features: graph.features.is_some(),
            buffers: EncoderBuffers::new(member_dim, node_count),
        }
    }

    /// Takes one optimizer step with every encoder, and returns their mean loss.
    pub fn step(&mut self, config: &Config, rng: &mut Rng) -> f64 {
        let mut features = self.features.clone();
        if self.has_features {
            Dropout { probability: FEATURE_DROPOUT, rng }.apply_in_place(features.values_mut());
        }
        let losses = self.members.iter_mut().map(|member| {
            let batch = member.sample_batch(rng);
            let EnsembleMember { encoder, gradient, optimizers, .. } = member;
            let loss = encoder.compute_loss(&features, &batch, &mut self.buffers, gradient);
            let rate = config.learning_rate;
            optimizers[0].step(
                &mut encoder.projection,
                &gradient.projection,
                rate,
                config.weight_decay,
            );
            optimizers[1].step(&mut encoder.coefficients, &gradient.coefficients, rate, 0.0);
            loss
        });
        losses.sum::<f64>() / FOLD_COUNT as f64
    }

    /// Computes the embeddings, without dropout or edge masking.
    pub fn encode(&mut self) -> Embeddings {
        let Self { members, adjacency, features, buffers, .. } = self;
        let mut concatenated = Matrix::zeros(FOLD_COUNT * buffers.z.nrows(), buffers.z.ncols());
        let per_fold = std::array::from_fn(|fold| {
            let member = &members[fold];
            member.encoder.project(features, buffers);
            member.encoder.propagate(adjacency, buffers);
            write_fold_rows(&mut concatenated, fold, &buffers.z);
            member.encoder.propagate(&member.adjacency, buffers);
            buffers.z.clone()
        });
        Embeddings { concatenated, per_fold }
    }

    /// The normalized adjacency matrix Â of all training edges.
    pub fn adjacency(&self) -> &CsrMatrix {
        &self.adjacency
    }

    /// See [`crate::models::Model::visit_parameters`].
    pub fn visit_parameters(&self, visit: &mut dyn FnMut(&str, &Matrix)) {
        for (fold, EnsembleMember { encoder, .. }) in self.members.iter().enumerate() {
            let [projection_name, coefficients_name] = format_parameter_names(fold);
            visit(&projection_name, &encoder.projection);
            visit(&coefficients_name, &encoder.coefficients);
        }
    }

    /// Returns the concatenated embedding of `graph` under `parameters`.
    pub fn encode_graph(&self, parameters: &Parameters, graph: TrainingGraph) -> Matrix {
        let input = graph.features.map(|_| build_input(graph, apply_tfidf));
        let features = self.features.with_appended_rows(graph.node_count, input.as_ref());
        let adjacency = build_normalized_adjacency(graph.node_count, graph.edges);
        let mut buffers = EncoderBuffers::new(self.buffers.z.nrows(), graph.node_count);
        let mut concatenated = Matrix::zeros(FOLD_COUNT * buffers.z.nrows(), graph.node_count);
        for fold in 0..FOLD_COUNT {
            let [projection, coefficients] =
                format_parameter_names(fold).map(|name| parameters.get(&name).clone());
            let encoder = FoldEncoder { projection, coefficients };
            encoder.project(&features, &mut buffers);
            encoder.propagate(&adjacency, &mut buffers);
            write_fold_rows(&mut concatenated, fold, &buffers.z);
        }
        concatenated
    }
}

/// Returns the exported names of the projection and the coefficients of one fold's encoder.
fn format_parameter_names(fold: usize) -> [String; 2] {
    ["projection", "mix"].map(|name| format!("encoders.{fold}.{name}"))
}

/// Writes `z` / √[`FOLD_COUNT`] to the rows of `concatenated` that belong to `fold`.
fn write_fold_rows(concatenated: &mut Matrix, fold: usize, z: &Matrix) {
    let scale = (FOLD_COUNT as f32).sqrt().recip();
    for node in 0..z.ncols() {
        let rows = &mut column_mut(concatenated, node)[fold * z.nrows()..];
        rows.iter_mut().zip(column(z, node)).for_each(|(output, z)| *output = scale * z);
    }
}

impl EnsembleMember {
    /// Masks a random subset of the edges, and pairs it with equally many non-edges, if they exist.
    fn sample_batch(&self, rng: &mut Rng) -> EdgeBatch {
        let (mut supervision_pairs, message_edges): (Vec<_>, _) =
            self.edges.iter().partition(|_| rng.random_bool(EDGE_MASK_PROBABILITY));
        let positive_count = supervision_pairs.len();
        let negative_count = self.negative_sampler.count().min(positive_count as u64) as usize;
        supervision_pairs
            .extend(self.negative_sampler.sample_stratified_pairs(negative_count, rng));
        EdgeBatch { message_edges, supervision_pairs, positive_count }
    }
}

impl_stateful!(Embeddings, |embeddings| {
    "concatenated" => embeddings.concatenated,
    "per_fold" => embeddings.per_fold[..],
});
impl_stateful!(EnsembleMember, |member| {
    "" in Parameters => member.encoder,
    "projection" in Optimizer => member.optimizers[0],
    "mix" in Optimizer => member.optimizers[1],
});
impl_stateful!(Ensemble, |ensemble| { "" => ensemble.members[..] });
