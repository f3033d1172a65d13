//! The paper's graph autoencoders and its neural baselines. The data flow is the paper's Figure 1:
//! encode, sample, decode, and backpropagate.
//!
//! An [`Autoencoder`] is a network, which all variants share, and a regularizer, which
//! distinguishes them.

mod config;
mod decoder;
mod discriminator;
mod encoder;
mod epitomes;
mod network;
mod pairs;
mod regularizer;
mod weights;

pub use config::Config;
pub use decoder::{Decoder, Embedding};
use discriminator::AdversarialRegularizer;
pub use discriminator::Discriminator;
pub use encoder::GcnEncoder;
pub use epitomes::{Epitomes, build_epitome_masks};
use network::Network;
pub use pairs::{DenseNegativeLoss, KernelThroughput, NegativeSampling, ReconstructionLoss};
pub use regularizer::LossTerms;
use regularizer::{PriorRegularizer, Regularizer};
pub use weights::Weights;

use super::{
    Activations, Encoding, FittedModel, GraphEncoder, JointClassifier, Loss, Model, ModelSnapshot,
    Parameters, ShardedStep, StepOutput,
};
use crate::graph::TrainingGraph;
use crate::linalg::Matrix;
use crate::models::RunConfig;
use crate::nn::{ClassifierHead, GaussianParams, TrainingLabels};
use crate::state_dict::impl_stateful;

/// The paper's latent size on Cora and Pubmed.
pub const DEFAULT_LATENT_DIM: usize = 16;

/// GAE, VGAE, NPVGAE, NPIVGAE, ARGE, ARVGE or EVGAE.
pub struct Autoencoder {
    network: Network,
    regularizer: Box<dyn Regularizer>,
}

impl Autoencoder {
    /// Creates an autoencoder that is regularized by `config.prior` alone.
    pub fn new(graph: TrainingGraph, decoder: Decoder, config: &RunConfig) -> Self {
        let config = &Config::from(config);
        Self::from_components(Network::new(graph, decoder, config), PriorRegularizer)
    }

    /// Creates ARGE or, with a variational prior, ARVGE.
    pub fn new_adversarial(graph: TrainingGraph, config: &RunConfig) -> Self {
        let config = &Config::from(config);
        let network = Network::new(graph, Decoder::InnerProduct, config);
        let regularizer = AdversarialRegularizer::new(&network, config);
        Self::from_components(network, regularizer)
    }

    /// Creates EVGAE.
    pub fn new_epitomic(graph: TrainingGraph, config: &RunConfig) -> Self {
        let config = &Config::from(config);
        let network = Network::new(graph, Decoder::InnerProduct, config);
        let features = config.scaling.build_input(graph);
        let epitomes =
            Epitomes::new(features, network.latent_dim(), config.epitome_count, config.seed);
        Self::from_components(network, epitomes)
    }

    fn from_components(network: Network, regularizer: impl Regularizer + 'static) -> Self {
        Self { network, regularizer: Box::new(regularizer) }
    }

    pub fn weights(&self) -> &Weights {
        &self.network.weights
    }

    /// Replaces the weights, and encodes the graph with them.
    pub fn set_weights(&mut self, weights: Weights, config: &RunConfig) {
        let config = &Config::from(config);
        self.network.weights = weights;
        self.network.encode(config.prior.is_variational());
    }

    /// The gradient of the last loss.
    pub fn gradient(&self) -> &Weights {
        &self.network.gradient
    }

    /// Computes the negative ELBO of a new sample, and its [`Self::gradient`].
    pub fn compute_loss(&mut self, config: &RunConfig) -> Loss {
        self.compute_loss_terms(config, LossTerms::ELBO)
    }

    /// [`Self::compute_loss`] for the sum of `terms`.
    pub fn compute_loss_terms(&mut self, config: &RunConfig, terms: LossTerms) -> Loss {
        let config = &Config::from(config);
        self.network.compute_loss(&mut *self.regularizer, config, terms)
    }
}

impl Model for Autoencoder {
    fn step(&mut self, config: &RunConfig) -> Option<StepOutput> {
        let config = &Config::from(config);
        let loss = self.regularizer.train_step(&mut self.network, config)?;
        Some(StepOutput { extra_metrics: self.regularizer.extra_metrics(), ..loss.into() })
    }

    fn current_model(&self) -> &dyn ModelSnapshot {
        &self.network.current
    }

    fn visit_parameters(&self, visit: &mut dyn FnMut(&str, &Matrix)) {
        self.network.weights.visit_parameters(visit);
    }

    fn update_config(&mut self, config: &RunConfig) {
        let config = &Config::from(config);
        self.network.encode(config.prior.is_variational());
    }

    fn as_encoder(&self) -> Option<&dyn GraphEncoder> {
        Some(self)
    }

    fn as_classifier(&self) -> Option<&dyn JointClassifier> {
        Some(self)
    }

    fn as_classifier_mut(&mut self) -> Option<&mut dyn JointClassifier> {
        Some(self)
    }

    fn as_sharded_mut(&mut self) -> Option<&mut dyn ShardedStep> {
        Some(self)
    }
}

impl GraphEncoder for Autoencoder {
    fn encode_graph(
        &self,
        parameters: &Parameters,
        _: &dyn FittedModel,
        graph: TrainingGraph,
        config: &RunConfig,
    ) -> Encoding {
        let config = &Config::from(config);
        let features = graph.features.map(|_| config.scaling.build_input(graph));
        let weights = Weights::from_parameters(parameters);
        let GaussianParams { mean, log_sigma } =
            self.network.encoder.encode_graph(&weights, graph, features.as_ref());
        Encoding { embedding: mean, log_sigma: Some(log_sigma), block_logits: None }
    }

    fn activations(&self) -> Option<Activations<'_>> {
        let Network { encoder, posterior, .. } = &self.network;
        Some(Activations { hidden: encoder.hidden(), log_sigma: &posterior.params.log_sigma })
    }
}

impl JointClassifier for Autoencoder {
    fn attach_classifier(&mut self, labels: TrainingLabels) {
        self.network.classifier = Some(ClassifierHead::new(self.network.latent_dim(), labels));
    }

    fn compute_class_logits(&self) -> Option<Matrix> {
        Some(self.network.classifier.as_ref()?.compute_logits(self.network.current.embedding()))
    }
}

impl ShardedStep for Autoencoder {
    fn begin_step(&mut self, config: &RunConfig) -> Option<&mut DenseNegativeLoss> {
        let config = &Config::from(config);
        self.network.begin_dense_loss(self.regularizer.hidden_noise_std(config), config)
    }
}

impl_stateful!(Autoencoder, |model| { "" => model.network, "" => *model.regularizer });
