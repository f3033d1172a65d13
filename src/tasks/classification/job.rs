//! One classification. A first classifier is fitted to the sampled labels and evaluated on the
//! others. If some nodes are unlabeled, a second is fitted to every label and predicts those nodes.

use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;

use super::methods::ClassifierFit;
use super::{ClassificationConfig, ClassificationMetrics, sample_training_labels};
use crate::analysis::argmax_columns;
use crate::graph::{Graph, Labels, Node};
use crate::linalg::{Matrix, argmin, softmax_columns};
use crate::nn::TrainingLabels;
use crate::train::{Job, Progress, Trainer};
use crate::{Error, Result};

const MAX_CLASS_COUNT: usize = 256;

/// Fits and evaluates a node classifier on top of a run.
pub struct ClassificationJob {
    graph: Arc<Graph>,
    training_labels: TrainingLabels,
    /// The fit to `training_labels`, and then any fit to every label.
    fits: Vec<ClassifierFit>,
    /// The run's selected step, if the method classifies its embedding.
    embedding_step: Option<usize>,
}

/// The output of a [`ClassificationJob`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Classification {
    /// The nodes whose labels were sampled for training.
    pub train_nodes: Vec<usize>,
    /// The training step of the embedding that was classified. Absent if the method uses none.
    pub step: Option<usize>,
    /// The test metrics. `None` if the test set is empty.
    pub metrics: Option<ClassificationMetrics>,
    /// The test nodes whose prediction differs from their label.
    pub misclassified: Vec<Node>,
    /// Each node's predicted class: by the fit to the sampled labels if the node is labeled, and
    /// otherwise by the fit to every label.
    pub predictions: Vec<u32>,
    /// The probability of each node's predicted class, after temperature scaling.
    pub confidence: Vec<f32>,
    /// The unlabeled nodes, by decreasing confidence.
    pub unlabeled: Vec<Node>,
}

impl ClassificationJob {
    /// Returns the labels of `graph`. It needs no run, so a caller can check before training.
    ///
    /// # Errors
    ///
    /// Fails unless the graph has labels of 2 to 256 classes.
    pub fn check_labels(graph: &Graph) -> Result<&Labels> {
        let max = MAX_CLASS_COUNT;
        match graph.labels().map(|labels| (labels, labels.classes.len())) {
            Some((labels, 2..=MAX_CLASS_COUNT)) => Ok(labels),
            Some((_, class_count @ 1..)) => Err(Error::ClassCount { class_count, max }),
            _ => Err(Error::NoLabels { max }),
        }
    }

    /// # Errors
    ///
    /// Fails if [`Self::check_labels`] fails, if the method does not support the run's model, or if
    /// a jointly trained run exceeds the memory budget.
    pub fn new(run: &Trainer, config: ClassificationConfig) -> Result<Self> {
        let labels = Self::check_labels(run.graph())?;
        let seed = run.config().seed;
        config.method.check_model(run.config().model)?;
        let training_labels = sample_training_labels(labels, Some(config.labels_per_class), seed);
        let has_unlabeled_nodes = labels.node_classes.contains(&None);
        // With one label per class nothing is held out, so a second fit would repeat the first.
        let all_labels = has_unlabeled_nodes
            .then(|| sample_training_labels(labels, None, seed))
            .filter(|all_labels| *all_labels != training_labels);
        let fits = [training_labels.clone()]
            .into_iter()
            .chain(all_labels)
            .map(|labels| ClassifierFit::new(config.method, run, labels))
            .try_collect()?;
        let embedding_step = config.method.uses_embedding().then(|| run.selected_step());
        Ok(Self { graph: run.graph().clone(), training_labels, fits, embedding_step })
    }
}

impl Job for ClassificationJob {
    type Output = Classification;

    fn step(&mut self) {
        if let Some(fit) = self.fits.iter_mut().find(|fit| !fit.is_finished()) {
            fit.step();
        }
    }

    fn progress(&self) -> Progress {
        self.fits.iter().map(Job::progress).sum()
    }

    fn finish(mut self) -> Classification {
        self.run_remaining_steps();
        let joint_step = self.fits[0].joint_step();
        let labels = Self::check_labels(&self.graph).expect("the constructor checked the labels");
        let node_classes = &labels.node_classes;
        let test_labels = (0..node_classes.len())
            .filter(|node| self.training_labels.nodes.binary_search(node).is_err())
            .filter_map(|node| Some((node, node_classes[node]? as usize)))
            .collect_vec();
        let mut unlabeled = node_classes.iter().positions(Option::is_none).collect_vec();

        let mut fit_logits = self.fits.into_iter().map(Job::finish);
        let mut logits = fit_logits.next().expect("the fit to the training labels exists");
        let inverse_temperature = fit_inverse_temperature(&logits, &test_labels);
        if let Some(all_label_logits) = fit_logits.next() {
            for &node in &unlabeled {
                logits.set_column(node, &all_label_logits.column(node));
            }
        }
        let predictions = argmax_columns(&logits);
        let mut probabilities = logits * inverse_temperature;
        softmax_columns(&mut probabilities);
        let confidence = probabilities.column_iter().map(|column| column.max()).collect_vec();
        unlabeled.sort_by(|&a, &b| confidence[b].total_cmp(&confidence[a]));
        Classification {
            metrics: ClassificationMetrics::new(
                probabilities.nrows(),
                test_labels.iter().map(|&(node, class)| (class, predictions[node] as usize)),
            ),
            misclassified: test_labels
                .iter()
                .filter(|&&(node, class)| predictions[node] as usize != class)
                .map(|&(node, _)| node as Node)
                .collect(),
            unlabeled: unlabeled.iter().map(|&node| node as Node).collect(),
            train_nodes: self.training_labels.nodes,
            step: joint_step.or(self.embedding_step),
            predictions,
            confidence,
        }
    }
}

/// Temperature scaling: a grid search for the multiplier of `logits` (classes × n) that minimizes
/// the negative log-likelihood of `test_labels`, which are `(node, class)`. It changes no prediction.
fn fit_inverse_temperature(logits: &Matrix, test_labels: &[(usize, usize)]) -> f32 {
    if test_labels.is_empty() {
        return 1.0;
    }
    let test_nodes = test_labels.iter().map(|&(node, _)| node).collect_vec();
    let test_logits = logits.select_columns(&test_nodes);
    // Label smoothing with the weight of one example. Without it, a small test set with no errors
    // would produce a confidence of 1.
    let label_smoothing = 1.0 / (test_labels.len() * test_logits.nrows()) as f32;
    let compute_nll = |multiplier: &f32| {
        let mut probabilities = &test_logits * *multiplier;
        softmax_columns(&mut probabilities);
        let log_likelihood: f32 = test_labels
            .iter()
            .enumerate()
            .map(|(index, &(_, class))| probabilities[(class, index)].ln())
            .sum();
        -log_likelihood - label_smoothing * probabilities.map(f32::ln).sum()
    };
    let multipliers = (-16..=12).map(|exponent| (exponent as f32 / 4.0).exp2()).collect_vec();
    multipliers[argmin(multipliers.iter().map(compute_nll))]
}
