//! The link predictor: a small MLP, the [`Head`], over heuristic, block-model and embedding features
//! of a node pair.
//!
//! The head must learn to recognize a *missing* edge, so no feature may depend on the edge that it
//! describes. [`PairFeatureExtractor`] masks that one edge. A [`FoldEncoder`] or a block model is
//! fitted to the edges and cannot mask one, so each fold has its own, fitted without that fold's
//! edges (cross-fitting).

mod block_features;
mod config;
mod encoder;
mod ensemble;
mod fitted;
mod folds;
mod head;
mod head_trainer;
mod inputs;
mod pair_features;

pub use config::Config;
use std::rc::Rc;

pub use encoder::{EdgeBatch, EncoderBuffers, FoldEncoder};
use ensemble::Ensemble;
pub use ensemble::LATENT;
use fitted::FittedPredictor;
use folds::{FOLD_COUNT, Folds};
pub use head::Head;
use head_trainer::HeadTrainer;
use inputs::{HeadInputs, StaticFeatures};
pub use pair_features::PairFeatureExtractor;

use super::blocks::{Blocks, fit_blocks};
use super::{
    Encoding, FittedModel, GraphEncoder, Loss, Model, ModelSnapshot, Parameters, ProblemSize,
    StepOutput,
};
use crate::Result;
use crate::coroutine::ProgressScope;
use crate::graph::TrainingGraph;
use crate::linalg::Matrix;
use crate::models::RunConfig;
use crate::rng::{Rng, RngStream};
use crate::state_dict::{StateDict, StateKey, impl_stateful};

/// Estimates the peak memory of a run, in 4-byte words.
pub fn estimate_word_count(size: ProblemSize) -> f64 {
    let ProblemSize { node_count, edge_count, input_dim, feature_columns, latent_dim, .. } = size;
    // A sketch entry is an index and four values. Features add a second sketch for each node.
    let sketch_size = pair_features::get_sketch_size(node_count as usize) as f64;
    let sketch_entries = sketch_size.min(node_count) + sketch_size.min(feature_columns);
    // Count the projections with their gradients, Adam moments and a copy, and three steps'
    // embeddings.
    (5.0 * input_dim + 8.0 * node_count) * latent_dim
        + node_count * (5.0 * sketch_entries + 400.0)
        + 100.0 * edge_count
}

/// Trains the fold encoders and the head together.
pub struct LinkPredictor {
    ensemble: Ensemble,
    head_trainer: HeadTrainer,
    current: FittedPredictor,
    rng: Rng,
}

impl LinkPredictor {
    /// Runs a block search for each fold and for the whole of `graph`, and initializes the model.
    pub async fn new(
        graph: TrainingGraph<'_>,
        config: &RunConfig,
        progress: ProgressScope,
    ) -> Self {
        let config = &Config::from(config);
        let (folds, rng) = assign_folds(graph, config);
        let fit_fold = |fold, progress| {
            let folds = &folds;
            async move {
                let fold_graph = folds.remove_fold(fold, graph);
                fit_blocks(fold_graph.as_training_graph(), config.seed, progress).await
            }
        };
        let blocks = progress.map_parallel((0..=FOLD_COUNT).collect(), fit_fold).await;
        Self::from_blocks(graph, config, folds, blocks, rng)
    }

    /// Builds a model with the block models in `state`, without a search. The caller then loads
    /// `state` into it.
    ///
    /// # Errors
    /// Fails if a block model in `state` is missing or does not match `graph`.
    pub fn restore(graph: TrainingGraph, config: &RunConfig, state: &StateDict) -> Result<Self> {
        let config = &Config::from(config);
        let load_blocks = |fold| {
            Blocks::from_state_dict(
                &StateKey::default().join("blocks").join(fold),
                graph.node_count,
                state,
            )
        };
        let blocks = (0..=FOLD_COUNT).map(load_blocks).collect::<Result<_>>()?;
        let (folds, rng) = assign_folds(graph, config);
        Ok(Self::from_blocks(graph, config, folds, blocks, rng))
    }

    fn from_blocks(
        graph: TrainingGraph,
        config: &Config,
        folds: Folds,
        blocks: Vec<Blocks>,
        rng: Rng,
    ) -> Self {
        let mut init_rng = RngStream::Weights.create_rng(config.seed);
        let mut ensemble = Ensemble::new(graph, &folds, config.latent_dim, &mut init_rng);
        let inputs = HeadInputs {
            static_features: Rc::new(StaticFeatures::new(graph, folds, blocks)),
            embeddings: Rc::new(ensemble.encode()),
        };
        let (head_trainer, current) = HeadTrainer::init(graph, inputs, &mut init_rng);
        Self { ensemble, head_trainer, current, rng }
    }
}

/// Returns the folds of `graph`, and the random number generator that the training steps continue
/// to use.
fn assign_folds(graph: TrainingGraph, config: &Config) -> (Folds, Rng) {
    let mut rng = RngStream::EdgeMasking.create_rng(config.seed);
    (Folds::assign_edges(graph.edges.len(), &mut rng), rng)
}

impl Model for LinkPredictor {
    /// Reports the mean of the encoders' loss and the head's loss. The loss cannot overflow: the
    /// features and XW are normalized, and Adam's updates are bounded.
    fn step(&mut self, config: &RunConfig) -> Option<StepOutput> {
        let config = &Config::from(config);
        let encoder_loss = self.ensemble.step(config, &mut self.rng);
        self.current.inputs.embeddings = Rc::new(self.ensemble.encode());
        let head_loss =
            self.head_trainer.step(&mut self.current, config.learning_rate, &mut self.rng);
        Some(Loss { reconstruction: encoder_loss.midpoint(head_loss), prior: 0.0 }.into())
    }

    fn current_model(&self) -> &dyn ModelSnapshot {
        &self.current
    }

    fn visit_parameters(&self, visit: &mut dyn FnMut(&str, &Matrix)) {
        self.ensemble.visit_parameters(visit);
        let names = ["head.hidden", "head.output", "head.linear"];
        for (name, tensor) in names.into_iter().zip(self.current.head.tensors()) {
            visit(name, tensor);
        }
    }

    fn as_encoder(&self) -> Option<&dyn GraphEncoder> {
        Some(self)
    }
}

impl GraphEncoder for LinkPredictor {
    fn encode_graph(
        &self,
        parameters: &Parameters,
        fitted: &dyn FittedModel,
        graph: TrainingGraph,
        _: &RunConfig,
    ) -> Encoding {
        let adjacency = self.ensemble.adjacency();
        Encoding {
            embedding: self.ensemble.encode_graph(parameters, graph),
            log_sigma: None,
            block_logits: fitted.blocks().map(|blocks| blocks.infer_logits(adjacency, graph)),
        }
    }
}

impl_stateful!(LinkPredictor, |model| {
    "encoders" => model.ensemble,
    "online_head" => model.head_trainer,
    "sampling" in Rng => model.rng,
    "blocks" => model.current.inputs.static_features,
    "" => model.current,
});
