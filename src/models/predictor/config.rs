//! The settings that the link predictor reads.

use crate::models::RunConfig;

/// The part of a [`RunConfig`] that applies to the link predictor, in the precision of training.
#[derive(Debug, Clone, Copy)]
pub struct Config {
    /// The embedding size, or `None` for the model's default.
    pub latent_dim: Option<usize>,
    /// The base learning rate.
    pub learning_rate: f32,
    /// The L2 coefficient of the encoder weights.
    pub weight_decay: f32,
    /// The seed of every random stream.
    pub seed: u32,
}

impl From<&RunConfig> for Config {
    fn from(config: &RunConfig) -> Self {
        Self {
            latent_dim: config.latent_dim,
            learning_rate: config.learning_rate as f32,
            weight_decay: config.weight_decay as f32,
            seed: config.seed,
        }
    }
}
