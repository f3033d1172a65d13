//! Binary cross-entropy in which each class has a total weight of 0.5.

use crate::linalg::simd::{MASKED_LOGIT, MAX_LANES, sum_softplus_in_place, vectorized};

/// Returns the class-balanced loss of `logits`, of which the first `positive_count` are positives.
/// Overwrites each logit with the gradient of the loss with respect to that logit.
pub fn compute_balanced_cross_entropy(logits: &mut [f32], positive_count: usize) -> f64 {
    let (positives, negatives) = logits.split_at_mut(positive_count);
    compute_class_loss(positives, -1.0) + compute_class_loss(negatives, 1.0)
}

/// Returns 0.5 × the mean of softplus(`sign` · logit), and overwrites `logits` with its gradient.
fn compute_class_loss(logits: &mut [f32], sign: f32) -> f64 {
    let weight = 0.5 / logits.len().max(1) as f32;
    let mut padded: Vec<f32> = logits.iter().map(|logit| sign * logit).collect();
    padded.resize(logits.len().next_multiple_of(MAX_LANES), MASKED_LOGIT);
    let sum = vectorized!(simd => sum_softplus_in_place(simd, &mut padded));
    for (logit, sigmoid) in logits.iter_mut().zip(padded) {
        *logit = sign * weight * sigmoid;
    }
    f64::from(weight) * sum
}
