//! The component that regularizes an autoencoder's latent space.

use super::Config;
use super::network::Network;
use crate::linalg::Matrix;
use crate::models::Loss;
use crate::nn::{GaussianParams, Posterior};
use crate::state_dict::{StateDict, StateKey, Stateful};

/// The terms that a loss includes.
#[derive(Clone, Copy)]
pub struct LossTerms {
    /// The reconstruction loss, the prior's penalty, and the classifier's loss if there is one.
    pub elbo: bool,
    /// The generator loss L_G of an adversarial model.
    pub adversarial: bool,
}

impl LossTerms {
    pub const ELBO: Self = Self { elbo: true, adversarial: false };

    /// Returns β if the loss includes the ELBO, and otherwise 0.
    pub(super) fn get_beta(self, config: &Config) -> f64 {
        f64::from(config.beta) * f64::from(self.elbo)
    }
}

/// A loss on the latent variables, with any parameters and training schedule of its own.
pub trait Regularizer: Stateful {
    /// Returns the regularization loss of `posterior` and its sample `z`, and backpropagates through
    /// the sampling. On entry `grad.mean` is the gradient of `z`. On return `grad` contains the
    /// gradients of μ and log σ.
    fn backward(
        &mut self,
        posterior: &Posterior,
        z: &Matrix,
        config: &Config,
        terms: LossTerms,
        grad: &mut GaussianParams,
    ) -> f64;

    /// Trains `network` and this regularizer for one step. Returns `None` if a loss overflows.
    fn train_step(&mut self, network: &mut Network, config: &Config) -> Option<Loss> {
        network.optimize_elbo(self, config, config.learning_rate)
    }

    /// The standard deviation of the Gaussian noise to add to the hidden layer during training.
    fn hidden_noise_std(&self, _config: &Config) -> Option<f32> {
        None
    }

    /// The model-specific metrics of the last step.
    fn extra_metrics(&self) -> Vec<f32> {
        Vec::new()
    }
}

/// The penalty of `config.prior`, summed over all latent units with the weight β / n².
pub struct PriorRegularizer;

impl Regularizer for PriorRegularizer {
    fn backward(
        &mut self,
        posterior: &Posterior,
        z: &Matrix,
        config: &Config,
        terms: LossTerms,
        grad: &mut GaussianParams,
    ) -> f64 {
        // The ELBO has n² pair terms, and the reconstruction loss is their mean.
        let node_count = z.ncols() as f64;
        let weight = terms.get_beta(config) / (node_count * node_count);
        // Adding zero converts -0 to 0.
        0.0 + config.prior.backward(posterior, weight, config.sigma0, grad)
    }
}

impl Stateful for PriorRegularizer {
    fn save_state<'a>(&'a self, _: &StateKey, _: &mut StateDict<'a>) {}

    fn load_state(&mut self, _: &StateKey, _: &StateDict) -> crate::Result<()> {
        Ok(())
    }
}
