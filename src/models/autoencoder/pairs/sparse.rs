//! The loss of an explicit list of pairs: edges, or sampled non-edges.

use crate::graph::Pair;
use crate::linalg::simd::{
    MASKED_LOGIT, MAX_LANES, add_scaled_simd, sum_softplus_in_place, vectorized,
};
use crate::linalg::{Matrix, column, column_mut};
use crate::models::autoencoder::Embedding;

/// The number of pairs per batch, small enough that their embeddings are still in cache for the
/// backward pass.
const BATCH_SIZE: usize = 256;

#[derive(Clone, Copy)]
pub enum Label {
    Positive,
    Negative,
}

/// Returns `weight` times the summed cross-entropy of `pairs` against `label`, and adds the weighted
/// gradient to `grad_logits_z`.
pub fn accumulate_pair_loss(
    mut pairs: impl Iterator<Item = Pair>,
    label: Label,
    weight: f64,
    embedding: &Embedding,
    grad_logits_z: &mut Matrix,
) -> f64 {
    let sign = match label {
        Label::Positive => -1.0,
        Label::Negative => 1.0,
    };
    let mut batch = [[0; 2]; BATCH_SIZE];
    let mut sum = 0.0;
    loop {
        let size = batch.iter_mut().zip(&mut pairs).map(|(slot, pair)| *slot = pair).count();
        if size == 0 {
            return weight * sum;
        }
        sum += accumulate_batch(&batch[..size], sign, weight as f32, embedding, grad_logits_z);
    }
}

fn accumulate_batch(
    pairs: &[Pair],
    sign: f32,
    weight: f32,
    embedding: &Embedding,
    grad_logits_z: &mut Matrix,
) -> f64 {
    let mut values = [MASKED_LOGIT; BATCH_SIZE];
    embedding.compute_logits(pairs, &mut values);
    vectorized!(simd => {
        values[..pairs.len()].iter_mut().for_each(|logit| *logit *= sign);
        let sum = sum_softplus_in_place(simd, &mut values[..pairs.len().next_multiple_of(MAX_LANES)]);
        for (&[i, j], sigmoid) in pairs.iter().zip(&values) {
            let (i, j) = (i as usize, j as usize);
            let grad_logit = sign * weight * sigmoid;
            add_scaled_simd(simd, column_mut(grad_logits_z, i), grad_logit, column(&embedding.z, j));
            add_scaled_simd(simd, column_mut(grad_logits_z, j), grad_logit, column(&embedding.z, i));
        }
        sum
    })
}
