//! The MLP that scores a pair's features: one hidden ReLU layer plus a linear skip connection.

use crate::linalg::matmul::{OutputMode, matmul, matmul_transposed};
use crate::linalg::simd::{add_scaled, dot, vectorized};
use crate::linalg::{Matrix, column, column_mut, sample_glorot_uniform};
use crate::nn::compute_balanced_cross_entropy;
use crate::rng::Rng;
use crate::state_dict::impl_stateful;

const HIDDEN_DIM: usize = 32;

/// The head's weights, or their gradient. The last input is always 1, so there are no bias vectors.
#[derive(Debug, Clone)]
pub struct Head {
    /// The hidden layer, hidden × inputs.
    pub hidden: Matrix,
    /// The output layer, hidden × 1.
    pub output: Matrix,
    /// The skip connection, inputs × 1.
    pub linear: Matrix,
}

impl Head {
    /// Initializes a head whose logits are all 0.
    pub fn init(input_dim: usize, rng: &mut Rng) -> Self {
        Self {
            hidden: sample_glorot_uniform(HIDDEN_DIM, input_dim, rng),
            output: Matrix::zeros(HIDDEN_DIM, 1),
            linear: Matrix::zeros(input_dim, 1),
        }
    }

    /// `hidden`, `output` and `linear`, in that order.
    pub fn tensors(&self) -> [&Matrix; 3] {
        [&self.hidden, &self.output, &self.linear]
    }

    /// The mutable form of [`Self::tensors`].
    pub fn tensors_mut(&mut self) -> [&mut Matrix; 3] {
        [&mut self.hidden, &mut self.output, &mut self.linear]
    }

    /// Writes one logit per column of `inputs` (inputs × pairs) to `logits`, and returns the hidden
    /// activations (hidden × pairs).
    pub fn forward(&self, inputs: &Matrix, logits: &mut [f32]) -> Matrix {
        let mut activations = Matrix::zeros(self.hidden.nrows(), inputs.ncols());
        matmul(&mut activations, OutputMode::Overwrite, &self.hidden, inputs);
        vectorized!(simd => for (pair, logit) in logits.iter_mut().enumerate() {
            let hidden = column_mut(&mut activations, pair);
            hidden.iter_mut().for_each(|x| *x = if *x > 0.0 { *x } else { 0.0 });
            *logit = dot(simd, hidden, self.output.as_slice())
                + dot(simd, column(inputs, pair), self.linear.as_slice());
        });
        activations
    }

    /// Returns the cross-entropy and its gradient. The first `positive_count` columns of `inputs`
    /// are edges, and the rest are non-edges.
    pub fn compute_loss(&self, inputs: &Matrix, positive_count: usize) -> (f64, Self) {
        let mut logits = vec![0.0; inputs.ncols()];
        let mut activations = self.forward(inputs, &mut logits);
        let loss = compute_balanced_cross_entropy(&mut logits, positive_count);
        let grad_logits = logits;
        let [hidden, output, linear] = self.tensors().map(|tensor| tensor * 0.0);
        let mut gradient = Self { hidden, output, linear };
        // Overwrites `activations` with the gradient of the pre-activations.
        vectorized!(_ => for (pair, &grad_logit) in grad_logits.iter().enumerate() {
            let hidden = column_mut(&mut activations, pair);
            add_scaled(gradient.output.as_mut_slice(), grad_logit, hidden);
            add_scaled(gradient.linear.as_mut_slice(), grad_logit, column(inputs, pair));
            for (x, weight) in hidden.iter_mut().zip(self.output.as_slice()) {
                *x = if *x > 0.0 { grad_logit * weight } else { 0.0 };
            }
        });
        matmul_transposed(&mut gradient.hidden, &activations, inputs);
        (loss, gradient)
    }
}

impl_stateful!(Head, |head| {
    "hidden" => head.hidden,
    "output" => head.output,
    "linear" => head.linear,
});
