//! The adversarial regularizer of ARGE and ARVGE, whose discriminator distinguishes embeddings from
//! samples of N(0, I).

use rand::RngExt;
use rand_distr::StandardNormal;

use super::Config;
use super::network::Network;
use super::regularizer::{LossTerms, PriorRegularizer, Regularizer};
use super::weights::WeightsOptimizer;
use crate::linalg::Matrix;
use crate::models::Loss;
use crate::nn::{GaussianParams, Mlp, MlpInput, Posterior, compute_balanced_cross_entropy};
use crate::rng::{Rng, RngStream};
use crate::state_dict::impl_stateful;

const FIRST_HIDDEN_DIM: usize = 64;
const INIT_STD: f32 = 0.01;
/// The standard deviation of the noise that ARGE adds to the encoder's hidden layer.
const HIDDEN_NOISE_STD: f32 = 0.1;
/// The number of ELBO updates per step. A step is an epoch of the authors' code: the ELBO updates,
/// then one update each of the discriminator and the generator.
const ELBO_UPDATES_PER_STEP: usize = 5;
const ELBO_LR_MULTIPLIER: f32 = 0.05;
const ADVERSARIAL_LR_MULTIPLIER: f32 = 0.1;

/// An MLP that outputs the logit that its input is a sample of N(0, I).
pub struct Discriminator {
    pub network: Mlp,
    rng: Rng,
}

impl Discriminator {
    /// Creates an MLP with the layer sizes `latent_dim`, 64, `hidden_dim` and 1.
    pub fn new(latent_dim: usize, hidden_dim: usize, seed: u32) -> Self {
        let mut rng = RngStream::Regularizer.create_rng(seed);
        let init_weights = |nrows, ncols| sample_standard_normal(nrows, ncols, &mut rng) * INIT_STD;
        let network = Mlp::new(&[latent_dim, FIRST_HIDDEN_DIM, hidden_dim, 1], init_weights);
        Self { network, rng }
    }

    /// Returns the mean cross-entropy of `inputs` (latent × batch) against the label `is_real`, the
    /// gradients of the network's parameters, and the gradient of `inputs`.
    pub fn compute_loss(&self, inputs: &Matrix, is_real: bool) -> (f64, Vec<Matrix>, Matrix) {
        let activations = self.network.forward(MlpInput::Dense(inputs));
        let mut grad_logits = activations.logits().clone();
        // `compute_balanced_cross_entropy` weights each class by 0.5. This batch has one class, so double
        // the loss and the gradient.
        let positive_count = if is_real { inputs.ncols() } else { 0 };
        let half_loss = compute_balanced_cross_entropy(grad_logits.as_mut_slice(), positive_count);
        let (gradients, grad_inputs) =
            self.network.backward(MlpInput::Dense(inputs), &activations, grad_logits * 2.0);
        (2.0 * half_loss, gradients, grad_inputs)
    }

    /// Takes one Adam step on the discriminator loss L_D, with `z` as the fake batch. Returns L_D.
    pub fn step(&mut self, z: &Matrix, learning_rate: f32) -> f64 {
        let real_batch = sample_standard_normal(z.nrows(), z.ncols(), &mut self.rng);
        let (real_loss, mut gradients, _) = self.compute_loss(&real_batch, true);
        let (fake_loss, fake_gradients, _) = self.compute_loss(z, false);
        gradients.iter_mut().zip(fake_gradients).for_each(|(sum, gradient)| *sum += gradient);
        self.network.step(&gradients, learning_rate, 0.0);
        real_loss + fake_loss
    }
}

fn sample_standard_normal(nrows: usize, ncols: usize, rng: &mut Rng) -> Matrix {
    Matrix::from_fn(nrows, ncols, |_, _| rng.sample(StandardNormal))
}

/// Adds the generator loss L_G to the prior's penalty, and alternates between the two objectives.
pub struct AdversarialRegularizer {
    discriminator: Discriminator,
    /// The optimizer of the generator updates, with Adam moments separate from the ELBO
    /// optimizer's.
    generator_optimizer: WeightsOptimizer,
    discriminator_loss: f32,
    generator_loss: f32,
}

impl AdversarialRegularizer {
    pub fn new(network: &Network, config: &Config) -> Self {
        Self {
            discriminator: Discriminator::new(network.latent_dim(), config.hidden_dim, config.seed),
            generator_optimizer: WeightsOptimizer::new(&network.weights),
            discriminator_loss: 0.0,
            generator_loss: 0.0,
        }
    }
}

impl Regularizer for AdversarialRegularizer {
    fn backward(
        &mut self,
        posterior: &Posterior,
        z: &Matrix,
        config: &Config,
        terms: LossTerms,
        grad: &mut GaussianParams,
    ) -> f64 {
        let mut loss = 0.0;
        if terms.adversarial {
            let (generator_loss, _, grad_z) = self.discriminator.compute_loss(z, true);
            grad.mean += grad_z;
            self.generator_loss = generator_loss as f32;
            loss = generator_loss;
        }
        loss + PriorRegularizer.backward(posterior, z, config, terms, grad)
    }

    /// Returns the loss of the first ELBO update.
    fn train_step(&mut self, network: &mut Network, config: &Config) -> Option<Loss> {
        let learning_rate = ELBO_LR_MULTIPLIER * config.learning_rate;
        let first_loss = network.optimize_elbo(self, config, learning_rate)?;
        for _ in 1..ELBO_UPDATES_PER_STEP {
            network.optimize_elbo(self, config, learning_rate)?;
        }

        let learning_rate = ADVERSARIAL_LR_MULTIPLIER * config.learning_rate;
        let z = network.sample_latent(self.hidden_noise_std(config), config);
        let discriminator_loss = self.discriminator.step(z, learning_rate);

        // ARGE's generator minimizes L_G and the reconstruction loss. ARVGE's minimizes L_G alone.
        let terms = LossTerms { elbo: !config.prior.is_variational(), adversarial: true };
        network.compute_finite_loss(self, config, terms)?;
        let Network { weights, gradient, .. } = network;
        self.generator_optimizer.step(weights, gradient, learning_rate, config.weight_decay);
        network.finish_update(config, terms);
        self.discriminator_loss = discriminator_loss as f32;
        Some(first_loss)
    }

    fn hidden_noise_std(&self, config: &Config) -> Option<f32> {
        (!config.prior.is_variational()).then_some(HIDDEN_NOISE_STD)
    }

    fn extra_metrics(&self) -> Vec<f32> {
        vec![self.discriminator_loss, self.generator_loss]
    }
}

impl_stateful!(Discriminator, |discriminator| {
    "" => discriminator.network,
    "" in Rng => discriminator.rng,
});
impl_stateful!(AdversarialRegularizer, |regularizer| {
    "discriminator" => regularizer.discriminator,
    "generator" in Optimizer => regularizer.generator_optimizer,
});
