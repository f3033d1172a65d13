//! The settings that the autoencoders read.

use super::NegativeSampling;
use crate::models::RunConfig;
use crate::nn::features::FeatureScaling;
use crate::nn::prior::Prior;

/// The part of a [`RunConfig`] that applies to the autoencoders, in the precision of training.
#[derive(Debug, Clone, Copy)]
pub struct Config {
    /// The effective prior: the override if the model allows one, or else the model's default.
    pub prior: &'static Prior,
    /// The weight β of the prior term.
    pub beta: f32,
    /// The standard deviation of the normal prior.
    pub sigma0: f32,
    /// The lower clamp on log σ under the Jeffreys prior.
    pub min_log_sigma: f32,
    /// The width of the hidden layer.
    pub hidden_dim: usize,
    /// The embedding size, or `None` for the model's default.
    pub latent_dim: Option<usize>,
    /// A learned Π is initialized to `pi0` times the identity.
    pub pi0: f32,
    /// The number of epitomes in EVGAE.
    pub epitome_count: usize,
    /// The scaling of the input features.
    pub scaling: &'static FeatureScaling,
    /// The non-edges in the loss, or `None` to choose by node count.
    pub negative_sampling: Option<NegativeSampling>,
    /// The number of sampled non-edges per training edge and step.
    pub negatives_per_edge: usize,
    /// The base learning rate.
    pub learning_rate: f32,
    /// The L2 coefficient of the encoder weights.
    pub weight_decay: f32,
    /// The dropout probability of the input and the hidden layer.
    pub dropout: f32,
    /// The seed of every random stream.
    pub seed: u32,
}

impl From<&RunConfig> for Config {
    fn from(config: &RunConfig) -> Self {
        Self {
            prior: config.prior(),
            beta: config.beta as f32,
            sigma0: config.sigma0 as f32,
            min_log_sigma: config.min_log_sigma as f32,
            hidden_dim: config.hidden_dim,
            latent_dim: config.latent_dim,
            pi0: config.pi0 as f32,
            epitome_count: config.epitome_count,
            scaling: config.scaling,
            negative_sampling: config.negative_sampling,
            negatives_per_edge: config.negatives_per_edge,
            learning_rate: config.learning_rate as f32,
            weight_decay: config.weight_decay as f32,
            dropout: config.dropout as f32,
            seed: config.seed,
        }
    }
}
