//! The settings that the shallow embeddings read.

use crate::models::RunConfig;

/// The part of a [`RunConfig`] that applies to the shallow embeddings, in the precision of training.
#[derive(Debug, Clone, Copy)]
pub struct Config {
    /// The embedding size, or `None` for the model's default.
    pub latent_dim: Option<usize>,
    /// The base learning rate.
    pub learning_rate: f32,
    /// The planned step count, which sets the schedule.
    pub steps: usize,
    /// The seed of every random stream.
    pub seed: u32,
}

impl From<&RunConfig> for Config {
    fn from(config: &RunConfig) -> Self {
        Self {
            latent_dim: config.latent_dim,
            learning_rate: config.learning_rate as f32,
            steps: config.steps,
            seed: config.seed,
        }
    }
}
