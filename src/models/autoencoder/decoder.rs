//! The decoder of the paper's Eq. 8 and 9: the logit of the pair (i, j) is zᵢᵀ Π zⱼ.

use crate::graph::Pair;
use crate::linalg::matmul::{OutputMode, matmul, matmul_transposed};
use crate::linalg::simd::{dot, vectorized};
use crate::linalg::{Matrix, column, copy_matrix};
use crate::state_dict::impl_stateful;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Decoder {
    /// The inner-product decoder, whose Π is fixed at the identity.
    InnerProduct,
    /// The bilinear decoder, whose Π is learned.
    Bilinear,
}

/// Z and the cached product Π Z, each latent × n, so that the logit of a pair is one dot product.
#[derive(Debug, Clone, PartialEq)]
pub struct Embedding {
    pub z: Matrix,
    pub pi_z: Matrix,
}

impl Embedding {
    pub fn zeros(latent_dim: usize, node_count: usize) -> Self {
        let zeros = || Matrix::zeros(latent_dim, node_count);
        Self { z: zeros(), pi_z: zeros() }
    }

    /// Copies `other`, which must have the same shape, without allocating.
    pub fn copy_from(&mut self, other: &Self) {
        copy_matrix(&mut self.z, &other.z);
        copy_matrix(&mut self.pi_z, &other.pi_z);
    }

    /// Writes the logit of each of `pairs` to `out`.
    pub fn compute_logits(&self, pairs: &[Pair], out: &mut [f32]) {
        vectorized!(simd => for (&[i, j], out) in pairs.iter().zip(out) {
            *out = dot(simd, column(&self.pi_z, i as usize), column(&self.z, j as usize));
        });
    }
}

impl Decoder {
    /// Recomputes `embedding.pi_z` from `embedding.z`.
    pub(super) fn forward(self, pi: &Matrix, embedding: &mut Embedding) {
        self.multiply_by_pi(pi, &embedding.z, &mut embedding.pi_z);
    }

    /// Computes `grad_z` and, if Π is learned, `grad_pi`. Column i of `grad_logits_z` is
    /// Σⱼ (∂loss/∂logitᵢⱼ) zⱼ.
    pub(super) fn backward(
        self,
        pi: &Matrix,
        z: &Matrix,
        grad_logits_z: &Matrix,
        grad_z: &mut Matrix,
        grad_pi: &mut Matrix,
    ) {
        self.multiply_by_pi(pi, grad_logits_z, grad_z);
        if self == Self::Bilinear {
            matmul_transposed(grad_pi, grad_logits_z, z);
            // `grad_logits_z` counts each pair at both endpoints.
            *grad_pi *= 0.5;
            // The gradient is symmetric up to rounding error, which Adam would amplify.
            grad_pi.fill_upper_triangle_with_lower_triangle();
        }
    }

    fn multiply_by_pi(self, pi: &Matrix, input: &Matrix, out: &mut Matrix) {
        match self {
            Self::InnerProduct => copy_matrix(out, input),
            Self::Bilinear => matmul(out, OutputMode::Overwrite, pi, input),
        }
    }
}

impl_stateful!(Embedding, |embedding| { "z" => embedding.z, "pi_z" => embedding.pi_z });
