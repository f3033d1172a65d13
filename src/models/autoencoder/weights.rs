//! The trainable parameters of the encoder and the decoder, and their optimizer.

use itertools::izip;

use crate::linalg::{Matrix, sample_glorot_uniform};
use crate::models::Parameters;
use crate::nn::Adam;
use crate::rng::RngStream;
use crate::state_dict::impl_stateful;

/// The weights of the paper's Eq. 4 to 9, or a gradient of the same shape.
#[derive(Debug, Clone, PartialEq)]
pub struct Weights {
    /// The weights of the first layer, hidden × features.
    pub w0: Matrix,
    /// The weights of the output layer for μ, latent × hidden.
    pub w1: Matrix,
    /// The weights of the output layer for log σ, latent × hidden.
    pub w2: Matrix,
    /// The decoder's symmetric matrix Π, latent × latent.
    pub pi: Matrix,
}

impl Weights {
    /// The parameter names of [`Self::tensors`].
    pub const NAMES: [&str; 4] = ["w0", "w1", "w2", "pi"];

    /// Initializes the layers with Glorot uniform values, and Π with the identity. The paper does
    /// not specify the initialization of Π.
    pub fn init(input_dim: usize, hidden_dim: usize, latent_dim: usize, seed: u32) -> Self {
        let mut rng = RngStream::Weights.create_rng(seed);
        Self {
            w0: sample_glorot_uniform(hidden_dim, input_dim, &mut rng),
            w1: sample_glorot_uniform(latent_dim, hidden_dim, &mut rng),
            w2: sample_glorot_uniform(latent_dim, hidden_dim, &mut rng),
            pi: Matrix::identity(latent_dim, latent_dim),
        }
    }

    pub fn zeros_like(&self) -> Self {
        let [w0, w1, w2, pi] =
            self.tensors().map(|tensor| Matrix::zeros(tensor.nrows(), tensor.ncols()));
        Self { w0, w1, w2, pi }
    }

    /// Copies the tensors called [`Self::NAMES`] from `parameters`.
    pub fn from_parameters(parameters: &Parameters) -> Self {
        let [w0, w1, w2, pi] = Self::NAMES.map(|name| parameters.get(name).clone());
        Self { w0, w1, w2, pi }
    }

    /// See [`crate::models::Model::visit_parameters`].
    pub fn visit_parameters(&self, visit: &mut dyn FnMut(&str, &Matrix)) {
        Self::NAMES.into_iter().zip(self.tensors()).for_each(|(name, tensor)| visit(name, tensor));
    }

    pub fn tensors(&self) -> [&Matrix; 4] {
        [&self.w0, &self.w1, &self.w2, &self.pi]
    }

    pub fn tensors_mut(&mut self) -> [&mut Matrix; 4] {
        [&mut self.w0, &mut self.w1, &mut self.w2, &mut self.pi]
    }
}

/// Adam for each tensor of [`Weights`].
pub struct WeightsOptimizer {
    w0: Adam,
    w1: Adam,
    w2: Adam,
    pi: Adam,
}

impl WeightsOptimizer {
    pub fn new(weights: &Weights) -> Self {
        let [w0, w1, w2, pi] = weights.tensors().map(Adam::new);
        Self { w0, w1, w2, pi }
    }

    /// Takes one Adam step on each tensor. `weight_decay` does not apply to Π, so that an
    /// inner-product decoder keeps the identity.
    pub fn step(
        &mut self,
        weights: &mut Weights,
        gradient: &Weights,
        learning_rate: f32,
        weight_decay: f32,
    ) {
        let optimizers = [&mut self.w0, &mut self.w1, &mut self.w2, &mut self.pi];
        let weight_decays = [weight_decay, weight_decay, weight_decay, 0.0];
        for (optimizer, tensor, gradient, weight_decay) in
            izip!(optimizers, weights.tensors_mut(), gradient.tensors(), weight_decays)
        {
            optimizer.step(tensor, gradient, learning_rate, weight_decay);
        }
    }
}

impl_stateful!(Weights, |weights| {
    "w0" => weights.w0,
    "w1" => weights.w1,
    "w2" => weights.w2,
    "pi" => weights.pi,
});
impl_stateful!(WeightsOptimizer, |optimizer| {
    "w0" => optimizer.w0,
    "w1" => optimizer.w1,
    "w2" => optimizer.w2,
    "pi" => optimizer.pi,
});
