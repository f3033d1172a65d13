//! Optional features of a model. Each is reached through an `as_*` method of [`super::Model`].

use super::autoencoder::DenseNegativeLoss;
use super::{FittedModel, Parameters};
use crate::graph::TrainingGraph;
use crate::linalg::Matrix;
use crate::models::RunConfig;
use crate::nn::TrainingLabels;

/// The activations of a GCN encoder other than μ. Each matrix has a column per node.
pub struct Activations<'a> {
    pub hidden: &'a Matrix,
    /// log σ before clamping.
    pub log_sigma: &'a Matrix,
}

/// An encoder's output on a graph. Each matrix has a column per node.
pub struct Encoding {
    pub embedding: Matrix,
    /// log σ before clamping, for a variational autoencoder.
    pub log_sigma: Option<Matrix>,
    /// Unnormalized log memberships, blocks × n, for a model that has blocks.
    pub block_logits: Option<Matrix>,
}

/// An inductive model, which can embed a graph other than its training graph.
pub trait GraphEncoder {
    /// Encodes `graph` with the `parameters` and the `fitted_model` of one step. `graph` may have one
    /// more node than the training graph, which comes last.
    fn encode_graph(
        &self,
        parameters: &Parameters,
        fitted_model: &dyn FittedModel,
        graph: TrainingGraph,
        config: &RunConfig,
    ) -> Encoding;

    /// The activations on the training graph at the current step, if the model is an autoencoder.
    fn activations(&self) -> Option<Activations<'_>> {
        None
    }
}

/// A model that can train a node classifier jointly with its encoder.
pub trait JointClassifier {
    /// Adds a classifier's loss on `labels` to every later step.
    fn attach_classifier(&mut self, labels: TrainingLabels);

    /// Returns the logits at the current step, classes × n, or `None` if no classifier is attached.
    fn compute_class_logits(&self) -> Option<Matrix>;
}

/// A model whose step can include a sum over all node pairs, which workers can compute in shards.
pub trait ShardedStep {
    /// Runs the next step up to that sum and returns it, or `None` if `config` needs no such sum.
    ///
    /// Repeated calls return the same sum. [`super::Model::step`] completes the step, and must be
    /// called before any other method of the model.
    fn begin_step(&mut self, config: &RunConfig) -> Option<&mut DenseNegativeLoss>;
}
