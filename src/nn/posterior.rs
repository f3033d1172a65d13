//! The Gaussian posterior of each node, and the reparameterized sample z = μ + σ ε.

use itertools::izip;
use rand::RngExt;
use rand_distr::StandardNormal;

use crate::linalg::Matrix;
use crate::linalg::simd::{dot, exp_into, vectorized};
use crate::rng::Rng;
use crate::state_dict::impl_stateful;

/// The upper bound on log σ, as in PyTorch Geometric. Under the flat prior, σ would otherwise grow
/// until it overflows.
pub const MAX_LOG_SIGMA: f32 = 10.0;
const CHUNK_LEN: usize = 128;

/// Clamps the encoder's output `raw` to the range from `min_log_sigma` to [`MAX_LOG_SIGMA`].
#[inline(always)]
pub fn clamp_log_sigma(raw: f32, min_log_sigma: f32) -> f32 {
    let raised = if raw < min_log_sigma { min_log_sigma } else { raw };
    if raised > MAX_LOG_SIGMA { MAX_LOG_SIGMA } else { raised }
}

/// μ and log σ, each latent × n, or a gradient with respect to them.
pub struct GaussianParams {
    pub mean: Matrix,
    pub log_sigma: Matrix,
}

impl GaussianParams {
    pub fn zeros(latent_dim: usize, node_count: usize) -> Self {
        let zeros = || Matrix::zeros(latent_dim, node_count);
        Self { mean: zeros(), log_sigma: zeros() }
    }
}

/// The posterior of one latent dimension of one node.
#[derive(Clone, Copy)]
pub struct LatentUnit {
    pub mean: f32,
    pub log_sigma: f32,
    pub sigma: f32,
}

/// Precomputed functions of σ₀, the standard deviation of a normal prior.
#[derive(Clone, Copy)]
pub struct PriorScale {
    /// 1 / σ₀².
    pub precision: f32,
    pub log_sigma0: f32,
}

impl PriorScale {
    pub fn new(sigma0: f32) -> Self {
        Self { precision: sigma0.powi(-2), log_sigma0: sigma0.ln() }
    }
}

/// The term that a prior adds to the loss for each latent unit.
pub trait PriorPenalty {
    /// Returns the penalty of `unit`, and its derivatives with respect to μ and log σ.
    fn evaluate(unit: LatentUnit, scale: PriorScale) -> (f32, [f32; 2]);
}

/// The posterior parameters, with the values of the last sample that the backward pass needs.
pub struct Posterior {
    /// The encoder's output. Its log σ is not clamped.
    pub params: GaussianParams,
    min_log_sigma: f32,
    sigma: Matrix,
    /// σ ε, which equals ∂z / ∂log σ.
    noise: Matrix,
}

impl Posterior {
    pub fn new(latent_dim: usize, node_count: usize) -> Self {
        Self {
            params: GaussianParams::zeros(latent_dim, node_count),
            min_log_sigma: f32::NEG_INFINITY,
            sigma: Matrix::zeros(latent_dim, node_count),
            noise: Matrix::zeros(latent_dim, node_count),
        }
    }

    /// Samples `z` (latent × n), with log σ clamped to at least `min_log_sigma`.
    pub fn sample(&mut self, min_log_sigma: f32, rng: &mut Rng, z: &mut Matrix) {
        self.min_log_sigma = min_log_sigma;
        // `noise` temporarily stores the clamped log σ.
        for (out, raw) in izip!(self.noise.as_mut_slice(), self.params.log_sigma.as_slice()) {
            *out = clamp_log_sigma(*raw, min_log_sigma);
        }
        exp_into(self.sigma.as_mut_slice(), self.noise.as_slice());
        let (mean, sigma) = (self.params.mean.as_slice(), self.sigma.as_slice());
        for (z, noise, mean, sigma) in
            izip!(z.as_mut_slice(), self.noise.as_mut_slice(), mean, sigma)
        {
            *noise = sigma * rng.sample::<f32, _>(StandardNormal);
            *z = mean + *noise;
        }
    }

    /// Backpropagates through the last sample, and returns the unweighted sum of the penalty `P`.
    ///
    /// On entry `grad.mean` is the gradient of z. On return `grad` contains the gradients of μ and
    /// of the unclamped log σ, including `weight` times the gradient of the penalty.
    pub fn backward<P: PriorPenalty>(
        &self,
        weight: f32,
        scale: PriorScale,
        grad: &mut GaussianParams,
    ) -> f64 {
        let [mean, sigma, noise, raw] =
            [&self.params.mean, &self.sigma, &self.noise, &self.params.log_sigma]
                .map(Matrix::as_slice);
        let [grad_mean, grad_log_sigma] =
            [&mut grad.mean, &mut grad.log_sigma].map(Matrix::as_mut_slice);
        // The penalties are buffered, because a running sum would prevent vectorization.
        let mut penalties = [0.0; CHUNK_LEN];
        let mut sum = 0.0;
        for start in (0..mean.len()).step_by(CHUNK_LEN) {
            let grads = izip!(&mut grad_mean[start..], &mut grad_log_sigma[start..]);
            let units = izip!(&mean[start..], &sigma[start..], &noise[start..], &raw[start..]);
            vectorized!(simd => {
                penalties.fill(0.0);
                for (penalty, (grad_mean, grad_log_sigma), (&mean, &sigma, noise, &raw)) in izip!(&mut penalties, grads, units) {
                    let log_sigma = clamp_log_sigma(raw, self.min_log_sigma);
                    let (value, derivatives) = P::evaluate(LatentUnit { mean, log_sigma, sigma }, scale);
                    // The gradient of a clamped log σ is zero.
                    let mask = f32::from(raw == log_sigma);
                    *grad_log_sigma = mask * (*grad_mean * noise + weight * derivatives[1]);
                    *grad_mean += weight * derivatives[0];
                    *penalty = value;
                }
                sum += f64::from(dot(simd, &penalties, &[1.0; CHUNK_LEN]));
            });
        }
        sum
    }
}

impl_stateful!(Posterior, |posterior| {
    "mean" => posterior.params.mean,
    "log_sigma" => posterior.params.log_sigma,
});
