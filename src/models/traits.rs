//! The interface between the trainer and a model.

use std::any::Any;

use serde::{Deserialize, Serialize};

use super::blocks::Blocks;
use super::{GraphEncoder, JointClassifier, ShardedStep};
use crate::graph::Pair;
use crate::linalg::Matrix;
use crate::metrics::PairScorer;
use crate::models::RunConfig;
use crate::state_dict::Stateful;

/// The two terms of the training loss.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Loss {
    pub reconstruction: f64,
    /// The regularization term, including its weight β.
    pub prior: f64,
}

/// A model at one step in inference mode, without noise. Evaluation, plots and exports read this.
pub trait FittedModel {
    /// Writes a score for each of `pairs` to `out`. A higher score means a likelier link.
    fn score_pairs(&self, pairs: &[Pair], out: &mut [f32]);

    /// Whether the scores are link rates (expected edges per pair), as opposed to logits.
    fn scores_are_rates(&self) -> bool {
        false
    }

    /// Returns the scores of `pairs`, with link rates converted to log-odds.
    fn compute_log_odds(&self, pairs: &[Pair]) -> Vec<f32> {
        let mut scores = vec![0.0; pairs.len()];
        self.score_pairs(pairs, &mut scores);
        if self.scores_are_rates() {
            // Two hubs can have a rate above 1. Capping the denominator keeps the odds finite and increasing.
            let odds = |rate: f32| rate.max(1e-12) / (1.0 - rate.min(0.9));
            scores.iter_mut().for_each(|rate| *rate = odds(*rate).ln());
        }
        scores
    }

    /// Returns matrices A and B, each d × n, such that the dot product of column i of A and column j
    /// of B ranks pairs exactly or approximately as the scores do.
    fn compute_score_factors(&self) -> [Matrix; 2] {
        [self.embedding().clone(), self.embedding().clone()]
    }

    /// The node embeddings, latent × n.
    fn embedding(&self) -> &Matrix;

    /// The decoder's matrix Π, or the block matrix of a block model.
    fn pi(&self) -> &Matrix;

    /// The block model, if this model is one or contains one.
    fn blocks(&self) -> Option<&Blocks> {
        None
    }
}

/// A [`FittedModel`] that the trainer can copy and save as a checkpoint.
///
/// It is implemented for every fitted model that is `Clone` and [`Stateful`]. The trainer calls
/// `clone_from` at most steps, so that method should reuse the existing buffers.
pub trait ModelSnapshot: FittedModel + Stateful + Any {
    fn clone_boxed(&self) -> Box<dyn ModelSnapshot>;

    /// Overwrites this snapshot with `source`. Panics if `source` has another type.
    fn copy_from(&mut self, source: &dyn ModelSnapshot);
}

impl<T: FittedModel + Stateful + Clone + Any> ModelSnapshot for T {
    fn clone_boxed(&self) -> Box<dyn ModelSnapshot> {
        Box::new(self.clone())
    }

    fn copy_from(&mut self, source: &dyn ModelSnapshot) {
        self.clone_from((source as &dyn Any).downcast_ref().expect("source has the type of self"));
    }
}

/// The result of one training step.
pub struct StepOutput {
    pub loss: Loss,
    /// The values that [`super::ModelSpec::extra_metrics`] describes.
    pub extra_metrics: Vec<f32>,
    /// Whether the step is part of a warm-up. Checkpoint selection never returns to such a step.
    pub is_warmup: bool,
}

impl From<Loss> for StepOutput {
    fn from(loss: Loss) -> Self {
        Self { loss, extra_metrics: Vec::new(), is_warmup: false }
    }
}

/// A trainable model. Its [`Stateful`] implementation covers everything that training changes.
///
/// The `as_*` methods expose optional capabilities, and return `None` by default.
pub trait Model: Stateful {
    /// Trains for one step. Returns `None` if the loss overflows.
    fn step(&mut self, config: &RunConfig) -> Option<StepOutput>;

    /// The model after the most recent step, in inference mode.
    fn current_model(&self) -> &dyn ModelSnapshot;

    /// Calls `visit` with the name and value of each trainable tensor, always in the same order.
    /// The names are workspace keys.
    fn visit_parameters(&self, visit: &mut dyn FnMut(&str, &Matrix));

    /// Recomputes any cached values after the configuration changes between two steps.
    fn update_config(&mut self, _config: &RunConfig) {}

    fn as_encoder(&self) -> Option<&dyn GraphEncoder> {
        None
    }

    fn as_classifier(&self) -> Option<&dyn JointClassifier> {
        None
    }

    fn as_classifier_mut(&mut self) -> Option<&mut dyn JointClassifier> {
        None
    }

    fn as_sharded_mut(&mut self) -> Option<&mut dyn ShardedStep> {
        None
    }
}

impl<T: FittedModel + ?Sized> PairScorer for T {
    fn write_scores(&self, pairs: &[Pair], out: &mut [f32]) {
        self.score_pairs(pairs, out);
    }
}
