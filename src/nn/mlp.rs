//! A multilayer perceptron with biases and ReLU activations, and its optimizers.

use itertools::{Itertools, izip};

use super::Adam;
use crate::linalg::matmul::{OutputMode, matmul, matmul_transposed};
use crate::linalg::simd::add_scaled;
use crate::linalg::{CsrMatrix, Matrix};
use crate::state_dict::impl_stateful;

/// A batch of samples: the columns of a dense matrix, or the rows of a sparse one.
#[derive(Clone, Copy)]
pub enum MlpInput<'a> {
    Dense(&'a Matrix),
    Sparse(&'a CsrMatrix),
}

impl MlpInput<'_> {
    fn batch_size(self) -> usize {
        match self {
            Self::Dense(input) => input.ncols(),
            Self::Sparse(input) => input.nrows(),
        }
    }
}

/// The output of each layer, units × batch. All but the last, the logits, are after the ReLU.
pub struct MlpActivations(Vec<Matrix>);

impl MlpActivations {
    pub fn logits(&self) -> &Matrix {
        &self.0[self.0.len() - 1]
    }
}

pub struct Mlp {
    /// For each layer, the weights (outputs × inputs) and then the biases (outputs × 1).
    pub parameters: Vec<Matrix>,
    optimizers: Vec<Adam>,
}

impl Mlp {
    /// `layer_sizes` starts with the input size. `init_weights(output_dim, input_dim)` returns the
    /// initial weights of a layer. The biases start at zero.
    pub fn new(
        layer_sizes: &[usize],
        mut init_weights: impl FnMut(usize, usize) -> Matrix,
    ) -> Self {
        let init_layer = |(&input_dim, &output_dim)| {
            [init_weights(output_dim, input_dim), Matrix::zeros(output_dim, 1)]
        };
        let parameters = layer_sizes.iter().tuple_windows().flat_map(init_layer).collect_vec();
        Self { optimizers: parameters.iter().map(Adam::new).collect(), parameters }
    }

    pub fn forward(&self, input: MlpInput) -> MlpActivations {
        let mut outputs: Vec<Matrix> = Vec::new();
        for [weights, biases] in self.parameters.as_chunks().0 {
            if let Some(previous) = outputs.last_mut() {
                previous.apply(|x| *x = x.max(0.0));
            }
            let mut output = Matrix::zeros(weights.nrows(), input.batch_size());
            match outputs.last().map_or(input, MlpInput::Dense) {
                MlpInput::Dense(input) => {
                    matmul(&mut output, OutputMode::Overwrite, weights, input)
                }
                MlpInput::Sparse(input) => input.multiply(weights, &mut output),
            }
            let samples = output.as_mut_slice().chunks_exact_mut(biases.len());
            samples.for_each(|sample| add_scaled(sample, 1.0, biases.as_slice()));
            outputs.push(output);
        }
        MlpActivations(outputs)
    }

    /// Backpropagates `grad_logits`. Returns the gradient of each of [`Self::parameters`], and the
    /// gradient of `input`. The latter is meaningful only for a dense input.
    pub fn backward(
        &self,
        input: MlpInput,
        activations: &MlpActivations,
        grad_logits: Matrix,
    ) -> (Vec<Matrix>, Matrix) {
        let mut grad_output = grad_logits;
        let mut gradients = self.parameters.clone();
        let layers = gradients.as_chunks_mut().0.iter_mut().enumerate();
        for (layer, [grad_weights, grad_biases]) in layers.rev() {
            grad_biases.copy_from(&grad_output.column_sum());
            let hidden_input = layer.checked_sub(1).map(|previous| &activations.0[previous]);
            match hidden_input.map_or(input, MlpInput::Dense) {
                MlpInput::Sparse(input) => input.multiply_transposed(&grad_output, grad_weights),
                MlpInput::Dense(input) => {
                    let weights_transposed = self.parameters[2 * layer].transpose();
                    let mut grad_input = Matrix::zeros(input.nrows(), input.ncols());
                    matmul(
                        &mut grad_input,
                        OutputMode::Overwrite,
                        &weights_transposed,
                        &grad_output,
                    );
                    matmul_transposed(grad_weights, &grad_output, input);
                    if hidden_input.is_some() {
                        grad_input.zip_apply(input, |grad, unit| *grad *= f32::from(unit > 0.0));
                    }
                    grad_output = grad_input;
                }
            }
        }
        (gradients, grad_output)
    }

    /// Takes one Adam step. `weight_decay` does not apply to the biases.
    pub fn step(&mut self, gradients: &[Matrix], learning_rate: f32, weight_decay: f32) {
        let weight_decays = [weight_decay, 0.0].into_iter().cycle();
        for (optimizer, parameter, gradient, weight_decay) in
            izip!(&mut self.optimizers, &mut self.parameters, gradients, weight_decays)
        {
            optimizer.step(parameter, gradient, learning_rate, weight_decay);
        }
    }
}

impl_stateful!(Mlp, |mlp| {
    "" in Parameters => mlp.parameters[..],
    "" in Optimizer => mlp.optimizers[..],
});
