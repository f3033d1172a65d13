//! The settings that the block model reads.

use crate::models::RunConfig;
use crate::nn::prior::Prior;

/// The part of a [`RunConfig`] that applies to the block model, in the precision of training.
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
    /// Whether nodes have degree parameters, or `None` to choose by description length.
    pub degree_corrected: Option<bool>,
    /// The base learning rate.
    pub learning_rate: f32,
    /// The L2 coefficient of the encoder weights.
    pub weight_decay: f32,
    /// The dropout probability of the input and the hidden layer.
    pub dropout: f32,
    /// The planned step count, which sets the schedule.
    pub steps: usize,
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
            degree_corrected: config.degree_corrected,
            learning_rate: config.learning_rate as f32,
            weight_decay: config.weight_decay as f32,
            dropout: config.dropout as f32,
            steps: config.steps,
            seed: config.seed,
        }
    }
}
