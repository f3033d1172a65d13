//! The regularizer of EVGAE. Epitomes are overlapping groups of latent units. A gating network
//! assigns each node a distribution q over the epitomes, and the KL divergence of a unit is
//! weighted by the probability that the node's epitome contains that unit.

use itertools::izip;

use super::Config;
use super::network::Network;
use super::regularizer::{LossTerms, Regularizer};
use crate::linalg::matmul::{OutputMode, matmul};
use crate::linalg::{
    CsrMatrix, Matrix, column, column_mut, sample_glorot_uniform, softmax_columns,
};
use crate::models::Loss;
use crate::nn::{GaussianParams, MAX_LOG_SIGMA, Mlp, MlpInput, Posterior};
use crate::rng::RngStream;
use crate::state_dict::impl_stateful;

pub struct Epitomes {
    /// The binary mask of each epitome, latent × epitomes.
    masks: Matrix,
    /// The gating network. Its input is the node features, without the edges.
    pub gate: Mlp,
    features: CsrMatrix,
    /// The gradients of `gate` from the last [`Self::compute_loss`].
    pub gradient: Vec<Matrix>,
    /// The mean probability of each epitome in the last [`Self::compute_loss`].
    pub usage: Vec<f32>,
}

/// Returns the binary masks, `latent_dim` × `epitome_count`. Each epitome has a contiguous block of
/// units and the next unit, cyclically.
pub fn build_epitome_masks(latent_dim: usize, epitome_count: usize) -> Matrix {
    let get_block = |unit: usize| unit % latent_dim * epitome_count / latent_dim;
    Matrix::from_fn(latent_dim, epitome_count, |unit, epitome| {
        f32::from(get_block(unit) == epitome || get_block(unit + latent_dim - 1) == epitome)
    })
}

impl Epitomes {
    /// Creates min(`epitome_count`, `latent_dim`) epitomes. `features` has a row per node.
    pub fn new(features: CsrMatrix, latent_dim: usize, epitome_count: usize, seed: u32) -> Self {
        let epitome_count = epitome_count.min(latent_dim);
        let mut rng = RngStream::Regularizer.create_rng(seed);
        let layer_sizes = [features.ncols(), 2 * latent_dim, epitome_count];
        Self {
            masks: build_epitome_masks(latent_dim, epitome_count),
            gate: Mlp::new(&layer_sizes, |nrows, ncols| {
                sample_glorot_uniform(nrows, ncols, &mut rng)
            }),
            features,
            gradient: Vec::new(),
            usage: Vec::new(),
        }
    }

    /// Returns `weight` times the sum over nodes of the masked KL divergence L_z and the KL
    /// divergence L_y of q from the uniform distribution, and adds the gradient to `grad`.
    ///
    /// As in the authors' code, the encoder's second output is log σ for sampling z, but is read as
    /// log σ² here.
    pub fn compute_loss(
        &mut self,
        posterior: &GaussianParams,
        weight: f64,
        grad: &mut GaussianParams,
    ) -> f64 {
        let scale = weight as f32;
        let input = MlpInput::Sparse(&self.features);
        let activations = self.gate.forward(input);
        let mut q = activations.logits().clone();
        softmax_columns(&mut q);
        let mut expected_mask = Matrix::zeros(self.masks.nrows(), q.ncols());
        matmul(&mut expected_mask, OutputMode::Overwrite, &self.masks, &q);

        // Overwrite `expected_mask` in place with the KL divergence of each latent unit.
        let (means, log_variances) = (posterior.mean.as_slice(), posterior.log_sigma.as_slice());
        let units = izip!(expected_mask.as_mut_slice(), means, log_variances);
        let grads = izip!(grad.mean.as_mut_slice(), grad.log_sigma.as_mut_slice());
        for ((mask, mean, &raw), (grad_mean, grad_log_variance)) in izip!(units, grads) {
            let log_variance = raw.min(MAX_LOG_SIGMA);
            let excess_variance = log_variance.exp() - 1.0;
            *grad_mean += scale * *mask * mean;
            *grad_log_variance +=
                scale * *mask * 0.5 * excess_variance * f32::from(log_variance == raw);
            *mask = 0.5 * (mean * mean + excess_variance - log_variance);
        }
        let kl_divergences = expected_mask;

        // `costs` contains the loss of each epitome, and is overwritten with the gradient of its
        // logit.
        let mut costs = q.clone();
        matmul(&mut costs, OutputMode::Overwrite, &self.masks.transpose(), &kl_divergences);
        let epitome_count = q.nrows() as f32;
        let mut sum = 0.0;
        for node in 0..q.ncols() {
            let (q, costs) = (column(&q, node), column_mut(&mut costs, node));
            izip!(&mut *costs, q).for_each(|(cost, q)| *cost += (epitome_count * q).ln());
            let expected_cost: f32 = izip!(&*costs, q).map(|(cost, q)| cost * q).sum();
            izip!(costs, q).for_each(|(cost, q)| *cost = scale * q * (*cost - expected_cost));
            sum += f64::from(expected_cost);
        }
        self.gradient = self.gate.backward(input, &activations, costs).0;
        self.usage = q.column_mean().as_slice().to_vec();
        weight * sum
    }
}

impl Regularizer for Epitomes {
    fn backward(
        &mut self,
        posterior: &Posterior,
        z: &Matrix,
        config: &Config,
        terms: LossTerms,
        grad: &mut GaussianParams,
    ) -> f64 {
        // With a weight of zero, `prior.backward` only backpropagates through the sampling.
        let prior_loss = 0.0 + config.prior.backward(posterior, 0.0, config.sigma0, grad);
        // EVGAE's authors divide by n only once, and their reconstruction loss is twice this
        // crate's.
        let weight = terms.get_beta(config) / (2.0 * z.ncols() as f64);
        prior_loss + self.compute_loss(&posterior.params, weight, grad)
    }

    fn train_step(&mut self, network: &mut Network, config: &Config) -> Option<Loss> {
        let loss = network.optimize_elbo(self, config, config.learning_rate)?;
        self.gate.step(&self.gradient, config.learning_rate, config.weight_decay);
        Some(loss)
    }

    fn extra_metrics(&self) -> Vec<f32> {
        self.usage.clone()
    }
}

impl_stateful!(Epitomes, |epitomes| { "gate" => epitomes.gate });
