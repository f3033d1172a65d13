//! The encoder, posterior, decoder and reconstruction loss that all autoencoders share.

use super::regularizer::{LossTerms, Regularizer};
use super::weights::WeightsOptimizer;
use super::{
    Config, DEFAULT_LATENT_DIM, Decoder, DenseNegativeLoss, Embedding, GcnEncoder,
    NegativeSampling, ReconstructionLoss, Weights,
};
use crate::graph::TrainingGraph;
use crate::linalg::{Matrix, copy_matrix, is_finite};
use crate::models::{BilinearModel, Loss};
use crate::nn::{ClassifierHead, Dropout, GaussianParams, Posterior};
use crate::rng::{Rng, RngStream};
use crate::state_dict::impl_stateful;

pub struct Network {
    pub weights: Weights,
    /// The gradient of the last loss.
    pub gradient: Weights,
    /// The optimizer for the ELBO.
    optimizer: WeightsOptimizer,
    pub encoder: GcnEncoder,
    /// The posterior. Between steps, it is the encoding under `weights` without dropout. Evaluation
    /// reads it and the next step reuses it, so evaluation needs no separate forward pass.
    pub posterior: Posterior,
    decoder: Decoder,
    reconstruction: ReconstructionLoss,
    /// A classifier on μ that is trained jointly with the encoder.
    pub classifier: Option<ClassifierHead>,
    /// The deterministic model, z = μ.
    pub current: BilinearModel,
    sample: Embedding,
    /// Column i is Σⱼ (∂loss/∂logitᵢⱼ) zⱼ.
    grad_logits_z: Matrix,
    grad_posterior: GaussianParams,
    noise_rng: Rng,
    dropout_rng: Rng,
}

impl Network {
    pub fn new(graph: TrainingGraph, decoder: Decoder, config: &Config) -> Self {
        let TrainingGraph { node_count, edges, .. } = graph;
        let latent_dim = config.latent_dim.unwrap_or(DEFAULT_LATENT_DIM);
        let features = config.scaling.build_input(graph);
        let mut weights =
            Weights::init(features.ncols(), config.hidden_dim, latent_dim, config.seed);
        if decoder == Decoder::Bilinear {
            weights.pi *= config.pi0;
        }
        let mut network = Self {
            gradient: weights.zeros_like(),
            optimizer: WeightsOptimizer::new(&weights),
            current: BilinearModel::zeros(weights.pi.clone(), node_count),
            weights,
            encoder: GcnEncoder::new(graph, features, config.hidden_dim, latent_dim),
            posterior: Posterior::new(latent_dim, node_count),
            decoder,
            reconstruction: ReconstructionLoss::new(node_count, edges, config.seed),
            classifier: None,
            sample: Embedding::zeros(latent_dim, node_count),
            grad_logits_z: Matrix::zeros(latent_dim, node_count),
            grad_posterior: GaussianParams::zeros(latent_dim, node_count),
            noise_rng: RngStream::Noise.create_rng(config.seed),
            dropout_rng: RngStream::Dropout.create_rng(config.seed),
        };
        network.encode(config.prior.is_variational());
        network
    }

    pub fn latent_dim(&self) -> usize {
        self.weights.pi.nrows()
    }

    /// Recomputes `posterior` and `current` from `weights`, without dropout.
    pub fn encode(&mut self, is_variational: bool) {
        self.encoder.forward(&self.weights, is_variational, None, &mut self.posterior.params);
        copy_matrix(&mut self.current.embedding.z, &self.posterior.params.mean);
        self.current.pi.copy_from(&self.weights.pi);
        self.decoder.forward(&self.weights.pi, &mut self.current.embedding);
    }

    /// Samples Z (latent × n) with new dropout masks and noise. While a dense loss is pending, this
    /// returns the sample of [`Self::begin_dense_loss`] instead.
    pub fn sample_latent(&mut self, hidden_noise_std: Option<f32>, config: &Config) -> &Matrix {
        if !self.reconstruction.is_pending() {
            let Self { weights, encoder, posterior, sample, noise_rng, dropout_rng, .. } = self;
            let dropout = (config.dropout > 0.0)
                .then_some(Dropout { probability: config.dropout, rng: dropout_rng });
            if dropout.is_some() || encoder.needs_forward() {
                let is_variational = config.prior.is_variational();
                encoder.forward(weights, is_variational, dropout, &mut posterior.params);
            }
            if let Some(noise_std) = hidden_noise_std {
                encoder.add_hidden_noise(weights, noise_std, noise_rng, &mut posterior.params.mean);
            }
            config.prior.sample(posterior, config.min_log_sigma, noise_rng, &mut sample.z);
            self.decoder.forward(&weights.pi, sample);
        }
        &self.sample.z
    }

    /// Samples Z for the next loss, and returns that loss's sum over all non-edges so that workers
    /// can compute its shards. Returns `None` if the non-edges are sampled.
    pub fn begin_dense_loss(
        &mut self,
        hidden_noise_std: Option<f32>,
        config: &Config,
    ) -> Option<&mut DenseNegativeLoss> {
        if NegativeSampling::resolve_for_node_count(config.negative_sampling, self.sample.z.ncols())
            != NegativeSampling::All
        {
            return None;
        }
        self.sample_latent(hidden_noise_std, config);
        Some(self.reconstruction.begin_sum(&self.sample))
    }

    /// Runs the forward and backward passes of `terms` on a new sample, and sets `gradient`. The
    /// classifier's loss is reported as part of the reconstruction loss.
    pub fn compute_loss<R: Regularizer + ?Sized>(
        &mut self,
        regularizer: &mut R,
        config: &Config,
        terms: LossTerms,
    ) -> Loss {
        self.sample_latent(regularizer.hidden_noise_std(config), config);
        let Self { weights, gradient, posterior, sample, grad_logits_z, grad_posterior, .. } = self;
        let mut reconstruction = 0.0;
        if terms.elbo {
            reconstruction = self.reconstruction.compute_loss(config, sample, grad_logits_z);
            let grad_z = &mut grad_posterior.mean;
            self.decoder.backward(&weights.pi, &sample.z, grad_logits_z, grad_z, &mut gradient.pi);
        } else {
            grad_posterior.mean.fill(0.0);
        }
        let prior = regularizer.backward(posterior, &sample.z, config, terms, grad_posterior);
        if terms.elbo
            && let Some(classifier) = &mut self.classifier
        {
            reconstruction += classifier.backward(&posterior.params.mean, &mut grad_posterior.mean);
        }
        self.encoder.backward(weights, config.prior.is_variational(), grad_posterior, gradient);
        Loss { reconstruction, prior }
    }

    /// [`Self::compute_loss`], or `None` if the loss or its gradient overflows. In that case the
    /// encoding of the unchanged weights is restored.
    pub fn compute_finite_loss<R: Regularizer + ?Sized>(
        &mut self,
        regularizer: &mut R,
        config: &Config,
        terms: LossTerms,
    ) -> Option<Loss> {
        let loss = self.compute_loss(regularizer, config, terms);
        let is_loss_finite = (loss.reconstruction + loss.prior).is_finite();
        if is_loss_finite && self.gradient.tensors().into_iter().all(is_finite) {
            return Some(loss);
        }
        self.encode(config.prior.is_variational());
        None
    }

    /// Takes one optimizer step on the negative ELBO. Returns `None` if the loss overflows.
    pub fn optimize_elbo<R: Regularizer + ?Sized>(
        &mut self,
        regularizer: &mut R,
        config: &Config,
        learning_rate: f32,
    ) -> Option<Loss> {
        let loss = self.compute_finite_loss(regularizer, config, LossTerms::ELBO)?;
        self.optimizer.step(&mut self.weights, &self.gradient, learning_rate, config.weight_decay);
        self.finish_update(config, LossTerms::ELBO);
        Some(loss)
    }

    /// Completes an update of `weights` on the loss `terms`: steps the classifier, and re-encodes.
    pub fn finish_update(&mut self, config: &Config, terms: LossTerms) {
        if terms.elbo
            && let Some(classifier) = &mut self.classifier
        {
            classifier.step(config.learning_rate);
        }
        self.encode(config.prior.is_variational());
    }
}

impl_stateful!(Network, |network| {
    "" in Parameters => network.weights,
    "" in Optimizer => network.optimizer,
    "" => network.reconstruction,
    "noise" in Rng => network.noise_rng,
    "dropout" in Rng => network.dropout_rng,
} after_load {
    network.encode(true);
});
