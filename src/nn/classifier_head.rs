//! The classifier of the paper's Eq. 12: one linear layer on the embedding, with a binary
//! cross-entropy for each class.

use super::{Mlp, MlpInput};
use crate::linalg::simd::{add_scaled, sigmoid};
use crate::linalg::{Matrix, column, column_mut};

/// The labeled training nodes. A classifier has no access to any other label.
#[derive(Debug, Clone, PartialEq)]
pub struct TrainingLabels {
    pub class_count: usize,
    pub nodes: Vec<usize>,
    /// The class index of each of `nodes`.
    pub labels: Vec<usize>,
}

pub struct ClassifierHead {
    pub layer: Mlp,
    pub training_labels: TrainingLabels,
    /// The gradients of `layer` from the last [`Self::backward`].
    gradients: Vec<Matrix>,
}

impl ClassifierHead {
    /// Creates a head with zero weights.
    pub fn new(latent_dim: usize, training_labels: TrainingLabels) -> Self {
        let layer = Mlp::new(&[latent_dim, training_labels.class_count], Matrix::zeros);
        Self { layer, training_labels, gradients: Vec::new() }
    }

    /// Maps `embedding` (latent × n) to logits (classes × n).
    pub fn compute_logits(&self, embedding: &Matrix) -> Matrix {
        self.layer.forward(MlpInput::Dense(embedding)).logits().clone()
    }

    /// Returns the mean loss of `inputs`, the gradients of `layer`, and the gradient of `inputs`.
    /// `inputs` contains the embeddings of the training nodes only, latent × nodes.
    pub fn compute_loss(&self, inputs: &Matrix) -> (f64, Vec<Matrix>, Matrix) {
        let activations = self.layer.forward(MlpInput::Dense(inputs));
        let sample_count = inputs.ncols() as f64;
        let mut loss = 0.0;
        let grad_logits = activations.logits().map_with_location(|class, sample, logit| {
            let logit = f64::from(logit);
            let target = f64::from(self.training_labels.labels[sample] == class);
            loss += logit.max(0.0) + (-logit.abs()).exp().ln_1p() - target * logit;
            ((sigmoid(logit) - target) / sample_count) as f32
        });
        let (gradients, grad_inputs) =
            self.layer.backward(MlpInput::Dense(inputs), &activations, grad_logits);
        (loss / sample_count, gradients, grad_inputs)
    }

    /// Returns the loss of the training nodes in `embedding` (latent × n), and adds its gradient to
    /// `grad_embedding`. The gradients of `layer` are stored for [`Self::step`].
    pub fn backward(&mut self, embedding: &Matrix, grad_embedding: &mut Matrix) -> f64 {
        let nodes = &self.training_labels.nodes;
        let (loss, gradients, grad_inputs) = self.compute_loss(&embedding.select_columns(nodes));
        for (sample, &node) in nodes.iter().enumerate() {
            add_scaled(column_mut(grad_embedding, node), 1.0, column(&grad_inputs, sample));
        }
        self.gradients = gradients;
        loss
    }

    /// Takes one Adam step, without weight decay, on the gradients of the last [`Self::backward`].
    pub fn step(&mut self, learning_rate: f32) {
        self.layer.step(&self.gradients, learning_rate, 0.0);
    }
}
