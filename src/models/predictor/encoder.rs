//! A linear graph encoder: Z = (a₀ + a₁ Â + a₂ Â²) H, where H is XW with each node's vector scaled
//! to a fixed norm, so that low-degree nodes do not shrink to the origin.
//!
//! The logit of a pair is zᵢ · zⱼ + b + w (log dᵢ + log dⱼ), where d is the degree plus 1.

use crate::graph::{Pair, build_normalized_adjacency};
use crate::linalg::simd::{add_scaled, dot, vectorized};
use crate::linalg::{CsrMatrix, Matrix, column, column_mut, sample_glorot_uniform};
use crate::nn::compute_balanced_cross_entropy;
use crate::rng::Rng;
use crate::state_dict::impl_stateful;

/// The norm of each column of H.
const TARGET_NORM: f32 = 1.5;
/// The constant added to a squared norm, to avoid dividing by zero for a node without features.
const NORM_EPSILON: f32 = 1e-12;
/// The indices of b and w in [`FoldEncoder::coefficients`].
const BIAS: usize = 3;
const DEGREE_WEIGHT: usize = 4;

/// The parameters of one fold's encoder, or their gradient.
#[derive(Debug, Clone)]
pub struct FoldEncoder {
    /// The projection matrix W, latent × features.
    pub projection: Matrix,
    /// The scalar parameters a₀, a₁, a₂, b and w, as a 5 × 1 matrix.
    pub coefficients: Matrix,
}

/// The input of one training step.
pub struct EdgeBatch {
    /// The edges along which the encoder propagates.
    pub message_edges: Vec<Pair>,
    /// The pairs that the loss scores: masked edges, followed by non-edges.
    pub supervision_pairs: Vec<Pair>,
    /// The number of edges at the start of `supervision_pairs`.
    pub positive_count: usize,
}

/// The activations of one forward and backward pass, shared by all folds. Each matrix is
/// latent × nodes.
pub struct EncoderBuffers {
    /// The 0-hop, 1-hop and 2-hop representations H, ÂH and Â²H.
    hops: [Matrix; 3],
    /// For each node, the factor that scales XW to H.
    scales: Vec<f32>,
    /// The embedding Z, valid after [`FoldEncoder::propagate`].
    pub z: Matrix,
    grad_z: Matrix,
}

impl EncoderBuffers {
    /// Allocates zeroed buffers.
    pub fn new(latent_dim: usize, node_count: usize) -> Self {
        let zeros = || Matrix::zeros(latent_dim, node_count);
        Self {
            hops: [zeros(), zeros(), zeros()],
            scales: vec![0.0; node_count],
            z: zeros(),
            grad_z: zeros(),
        }
    }
}

impl FoldEncoder {
    /// Initializes W with Glorot's uniform distribution.
    pub fn init(latent_dim: usize, input_dim: usize, rng: &mut Rng) -> Self {
        Self {
            projection: sample_glorot_uniform(latent_dim, input_dim, rng),
            coefficients: Matrix::from_column_slice(5, 1, &[0.3, 0.5, 0.3, 0.0, 0.0]),
        }
    }

    /// Computes H in `buffers` from `features` (nodes × features). H does not depend on the edges.
    pub fn project(&self, features: &CsrMatrix, buffers: &mut EncoderBuffers) {
        features.multiply(&self.projection, &mut buffers.hops[0]);
        vectorized!(simd => for (node, scale) in buffers.scales.iter_mut().enumerate() {
            let h = column_mut(&mut buffers.hops[0], node);
            *scale = TARGET_NORM / (dot(simd, h, h) + NORM_EPSILON).sqrt();
            h.iter_mut().for_each(|h| *h *= *scale);
        });
    }

    /// Computes Z in `buffers` from H and the normalized `adjacency` Â.
    pub fn propagate(&self, adjacency: &CsrMatrix, buffers: &mut EncoderBuffers) {
        let [h, one_hop, two_hop] = &mut buffers.hops;
        adjacency.multiply(h, one_hop);
        adjacency.multiply(one_hop, two_hop);
        buffers.z.fill(0.0);
        vectorized!(_ => for (hop, &weight) in buffers.hops.iter().zip(&self.coefficients) {
            add_scaled(buffers.z.as_mut_slice(), weight, hop.as_slice());
        });
    }

    /// Returns the cross-entropy on `batch`, and overwrites `gradient` with its gradient.
    pub fn compute_loss(
        &self,
        features: &CsrMatrix,
        batch: &EdgeBatch,
        buffers: &mut EncoderBuffers,
        gradient: &mut Self,
    ) -> f64 {
        let adjacency = build_normalized_adjacency(features.nrows(), &batch.message_edges);
        self.project(features, buffers);
        self.propagate(&adjacency, buffers);
        let loss = self.compute_decoder_loss(&adjacency, batch, buffers, gradient);

        let EncoderBuffers { hops, grad_z, .. } = buffers;
        for (hop, grad_weight) in hops.iter().zip(&mut gradient.coefficients) {
            *grad_weight = vectorized!(simd => dot(simd, hop.as_slice(), grad_z.as_slice()));
        }
        // Â is symmetric, so the gradient in H is the same polynomial applied to the gradient in Z.
        // After the swap, `buffers.grad_z` contains H, and `propagate` writes that gradient to `z`.
        std::mem::swap(&mut hops[0], grad_z);
        self.propagate(&adjacency, buffers);
        let h = &buffers.grad_z;
        let grad_h = &mut buffers.z;
        // Backpropagate through the normalization, in place: remove the radial component and scale.
        vectorized!(simd => for (node, scale) in buffers.scales.iter().enumerate() {
            let h = column(h, node);
            let grad = column_mut(grad_h, node);
            let radial = dot(simd, h, grad) / (TARGET_NORM * TARGET_NORM);
            grad.iter_mut().zip(h).for_each(|(grad, h)| *grad = scale * (*grad - radial * h));
        });
        features.multiply_transposed(grad_h, &mut gradient.projection);
        loss
    }

    /// Returns the cross-entropy of the supervision pairs. Writes its gradient to `buffers.grad_z`,
    /// and to b and w in `gradient`.
    fn compute_decoder_loss(
        &self,
        adjacency: &CsrMatrix,
        batch: &EdgeBatch,
        buffers: &mut EncoderBuffers,
        gradient: &mut Self,
    ) -> f64 {
        let EncoderBuffers { z, grad_z, .. } = buffers;
        let log_degrees: Vec<f32> =
            (0..z.ncols()).map(|node| (adjacency.row(node).count() as f32).ln()).collect();
        let pairs = batch.supervision_pairs.iter().map(|pair| pair.map(|node| node as usize));
        let mut logits = vec![0.0; pairs.len()];
        vectorized!(simd => for ([i, j], logit) in pairs.clone().zip(&mut logits) {
            let bias = self.coefficients[BIAS]
                + self.coefficients[DEGREE_WEIGHT] * (log_degrees[i] + log_degrees[j]);
            *logit = dot(simd, column(z, i), column(z, j)) + bias;
        });
        let loss = compute_balanced_cross_entropy(&mut logits, batch.positive_count);
        let grad_logits = logits;
        grad_z.fill(0.0);
        gradient.coefficients.fill(0.0);
        vectorized!(_ => for ([i, j], grad_logit) in pairs.zip(grad_logits) {
            add_scaled(column_mut(grad_z, i), grad_logit, column(z, j));
            add_scaled(column_mut(grad_z, j), grad_logit, column(z, i));
            gradient.coefficients[BIAS] += grad_logit;
            gradient.coefficients[DEGREE_WEIGHT] += grad_logit * (log_degrees[i] + log_degrees[j]);
        });
        loss
    }
}

impl_stateful!(FoldEncoder, |encoder| {
    "projection" => encoder.projection,
    "mix" => encoder.coefficients,
});
