//! The settings of a classification, in addition to the settings of its run.

use super::ClassifierMethod;
use crate::graph::Labels;
use crate::settings::{ValueType, define_settings};

define_settings! {
    /// The classifier and the size of its training set.
    pub struct ClassificationConfig {
        Method => method: ClassifierMethod = ClassifierMethod::Frozen, {
            key: "classifier",
            label: "Classifier",
            help: "How labels are learned.",
            accepts: ValueType::from_options::<ClassifierMethod>(),
            restarts_run: false,
        }
        LabelsPerClass => labels_per_class: usize = 20, {
            key: "labels",
            label: "Labels per class",
            help: "How many labels of each class are drawn to learn from. The rest are the test.",
            accepts: ValueType::Integer { min: 1, max: 1_000_000 },
            restarts_run: false,
        }
    }
}

impl ClassificationConfig {
    /// The maximum number of runs that a classification of `labels` creates: the joint method
    /// trains one, and a second if some nodes are unlabeled.
    pub fn count_extra_runs(self, labels: &Labels) -> usize {
        match self.method {
            ClassifierMethod::Joint => 1 + usize::from(labels.node_classes.contains(&None)),
            _ => 0,
        }
    }
}
