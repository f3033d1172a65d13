//! The link predictor at one step.

use super::head::Head;
use super::inputs::{FeatureSource, HeadInputs, StandardScaler};
use crate::graph::Pair;
use crate::linalg::Matrix;
use crate::models::FittedModel;
use crate::models::blocks::Blocks;
use crate::state_dict::impl_stateful;

/// The number of pairs that are scored at once, small enough for their inputs to stay in cache.
const BATCH_SIZE: usize = 256;

#[derive(Clone)]
pub struct FittedPredictor {
    pub inputs: HeadInputs,
    pub scaler: StandardScaler,
    pub head: Head,
}

impl FittedModel for FittedPredictor {
    /// The score is a logit under equal class priors. A training edge is scored as if it were
    /// missing from the graph.
    fn score_pairs(&self, pairs: &[Pair], scores: &mut [f32]) {
        for (pairs, scores) in pairs.chunks(BATCH_SIZE).zip(scores.chunks_mut(BATCH_SIZE)) {
            let batch = self.inputs.build_batch(pairs, FeatureSource::WholeGraph);
            self.head.forward(&self.scaler.transform(batch), &mut scores[..pairs.len()]);
        }
    }

    fn embedding(&self) -> &Matrix {
        &self.inputs.embeddings.concatenated
    }

    fn pi(&self) -> &Matrix {
        &self.inputs.static_features.block_features.blocks.block_matrix
    }

    fn blocks(&self) -> Option<&Blocks> {
        Some(&self.inputs.static_features.block_features.blocks)
    }
}

impl_stateful!(FittedPredictor, |fitted| {
    "head" in Parameters => fitted.head,
    "embeddings" => fitted.inputs.embeddings,
    "scaler" => fitted.scaler,
});
