//! The two-layer graph convolution of the paper's Eq. 4 to 7: H = ReLU(Â X W0), μ = Â H W1 and
//! log σ = Â H W2.

use rand::RngExt;
use rand_distr::StandardNormal;

use super::Weights;
use crate::graph::{TrainingGraph, build_weighted_adjacency};
use crate::linalg::matmul::{OutputMode, matmul, matmul_transposed};
use crate::linalg::{CsrMatrix, Matrix, TiledTranspose, zip_apply};
use crate::nn::{Dropout, GaussianParams};
use crate::rng::Rng;

/// The inputs, activations and buffers of the encoder. Its [`Weights`] are passed to each call.
pub struct GcnEncoder {
    /// The normalized adjacency matrix Â, built from the training edges only.
    adjacency: CsrMatrix,
    features: CsrMatrix,
    /// The transposed input features Xᵀ, built by the first backward pass without dropout.
    features_transposed: Option<TiledTranspose>,
    /// Whether X is the identity. X W0 is then W0, which saves time and memory on a large graph.
    is_featureless: bool,
    /// X after the most recent dropout.
    dropped_features: Option<CsrMatrix>,
    /// [`Dropout::scale`] of the last forward pass, if that pass used dropout.
    dropout_scale: Option<f32>,
    /// The hidden activations H, hidden × n.
    hidden: Matrix,
    /// Whether `hidden` is stale. A backward pass overwrites it.
    needs_forward: bool,
    /// H plus noise, if [`Self::add_hidden_noise`] followed the last forward pass.
    noisy_hidden: Option<Matrix>,
    /// A scratch buffer, hidden × n, allocated on first use.
    hidden_buffer: Option<Matrix>,
    /// A scratch buffer, latent × n.
    latent_buffer: Matrix,
    /// A scratch buffer for a transposed weight matrix, hidden × latent.
    weight_transpose: Matrix,
}

impl GcnEncoder {
    /// Creates an encoder for `graph`. `features` is X, with a row per node.
    pub fn new(
        graph: TrainingGraph,
        features: CsrMatrix,
        hidden_dim: usize,
        latent_dim: usize,
    ) -> Self {
        Self {
            adjacency: build_weighted_adjacency(graph.node_count, graph.edges, graph.weights),
            is_featureless: features.is_identity(),
            features,
            features_transposed: None,
            dropped_features: None,
            dropout_scale: None,
            hidden: Matrix::zeros(hidden_dim, graph.node_count),
            needs_forward: true,
            noisy_hidden: None,
            hidden_buffer: None,
            latent_buffer: Matrix::zeros(latent_dim, graph.node_count),
            weight_transpose: Matrix::zeros(hidden_dim, latent_dim),
        }
    }

    /// The normalized adjacency matrix Â, n × n.
    pub fn adjacency(&self) -> &CsrMatrix {
        &self.adjacency
    }

    /// The hidden activations H of the last forward pass, hidden × n.
    pub fn hidden(&self) -> &Matrix {
        &self.hidden
    }

    /// Whether [`Self::forward`] must run before the next [`Self::backward`].
    pub fn needs_forward(&self) -> bool {
        self.needs_forward
    }

    /// Returns μ and log σ of `graph`, an edited version of the training graph. The input of an added
    /// node is its row of `scaled_features`, or zero if that is `None`.
    pub fn encode_graph(
        &self,
        weights: &Weights,
        graph: TrainingGraph,
        scaled_features: Option<&CsrMatrix>,
    ) -> GaussianParams {
        let (latent_dim, hidden_dim) = weights.w1.shape();
        let features = self.features.with_appended_rows(graph.node_count, scaled_features);
        let mut out = GaussianParams::zeros(latent_dim, graph.node_count);
        Self::new(graph, features, hidden_dim, latent_dim).forward(weights, true, None, &mut out);
        out
    }

    /// Computes `out.mean` and, if `is_variational`, `out.log_sigma`. `dropout` applies to X and H.
    pub fn forward(
        &mut self,
        weights: &Weights,
        is_variational: bool,
        mut dropout: Option<Dropout>,
        out: &mut GaussianParams,
    ) {
        self.noisy_hidden = None;
        self.needs_forward = false;
        self.dropout_scale = dropout.as_ref().map(Dropout::scale);
        let mut features = (!self.is_featureless).then_some(&self.features);
        if let Some(dropout) = &mut dropout {
            let dropped = self.dropped_features.get_or_insert_with(|| self.features.clone());
            dropped.values_mut().copy_from_slice(self.features.values());
            dropout.apply_in_place(dropped.values_mut());
            features = Some(dropped);
        }
        // The order is Â (X W), because Â X would be much denser than X.
        let projected = features.map_or(&weights.w0, |features| {
            let buffer = self.hidden_buffer.get_or_insert_with(|| self.hidden.clone());
            features.multiply(&weights.w0, buffer);
            buffer
        });
        self.adjacency.multiply_with_relu(projected, &mut self.hidden, true);
        if let Some(dropout) = &mut dropout {
            dropout.apply_in_place(self.hidden.as_mut_slice());
        }
        let heads = [(&weights.w1, &mut out.mean), (&weights.w2, &mut out.log_sigma)];
        for (weight, out) in heads.into_iter().take(1 + usize::from(is_variational)) {
            matmul(&mut self.latent_buffer, OutputMode::Overwrite, weight, &self.hidden);
            self.adjacency.multiply(&self.latent_buffer, out);
        }
    }

    /// Recomputes `mean` after adding Gaussian noise with standard deviation `noise_std` to H.
    pub fn add_hidden_noise(
        &mut self,
        weights: &Weights,
        noise_std: f32,
        rng: &mut Rng,
        mean: &mut Matrix,
    ) {
        let noisy = self.hidden.map(|h| h + noise_std * rng.sample::<f32, _>(StandardNormal));
        let noisy = self.noisy_hidden.insert(noisy);
        matmul(&mut self.latent_buffer, OutputMode::Overwrite, &weights.w1, noisy);
        self.adjacency.multiply(&self.latent_buffer, mean);
    }

    /// Backpropagates `grad_output`, the gradient of the last forward pass's output, into
    /// `gradient.w0`, `gradient.w1` and `gradient.w2`.
    ///
    /// # Panics
    /// If [`Self::needs_forward`] is true.
    pub fn backward(
        &mut self,
        weights: &Weights,
        is_variational: bool,
        grad_output: &GaussianParams,
        gradient: &mut Weights,
    ) {
        assert!(!self.needs_forward, "backward requires a preceding forward pass");
        self.needs_forward = true;
        let dropped = self.dropped_features.as_ref().filter(|_| self.dropout_scale.is_some());
        let features = dropped.or((!self.is_featureless).then_some(&self.features));
        // Without features, `gradient.w0` has the shape of H and serves as the buffer.
        let grad_hidden = features.and(self.hidden_buffer.as_mut()).unwrap_or(&mut gradient.w0);
        gradient.w2.fill(0.0);
        let heads = [
            (&weights.w1, &grad_output.mean, &mut gradient.w1, OutputMode::Overwrite),
            (&weights.w2, &grad_output.log_sigma, &mut gradient.w2, OutputMode::Accumulate),
        ];
        let head_count = 1 + usize::from(is_variational);
        for (weight, grad_head, grad_weight, mode) in heads.into_iter().take(head_count) {
            // Â is symmetric, so Âᵀ = Â.
            self.adjacency.multiply(grad_head, &mut self.latent_buffer);
            let hidden = self.noisy_hidden.as_ref().unwrap_or(&self.hidden);
            matmul_transposed(grad_weight, &self.latent_buffer, hidden);
            weight.transpose_to(&mut self.weight_transpose);
            self.weight_transpose *= self.dropout_scale.unwrap_or(1.0);
            matmul(grad_hidden, mode, &self.weight_transpose, &self.latent_buffer);
        }
        // Dropped units are zero in H, so the ReLU's mask also applies the dropout mask.
        let apply_mask = |grad: &mut f32, h: f32| *grad = if h > 0.0 { *grad } else { 0.0 };
        zip_apply(grad_hidden, &self.hidden, apply_mask);
        // `self.hidden` now receives the gradient of X W0.
        self.adjacency.multiply(grad_hidden, &mut self.hidden);
        match features {
            Some(features) if dropped.is_some() => {
                features.multiply_transposed(&self.hidden, &mut gradient.w0)
            }
            Some(features) => {
                let transposed =
                    self.features_transposed.get_or_insert_with(|| TiledTranspose::new(features));
                transposed.multiply(&self.hidden, &mut gradient.w0);
            }
            None => std::mem::swap(&mut self.hidden, &mut gradient.w0),
        }
    }
}
