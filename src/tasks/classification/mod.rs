//! Semi-supervised node classification: a few labels of each class are sampled once for training,
//! and the remaining labels are the test set.

mod config;
mod job;
mod label_split;
mod methods;
mod metrics;
mod propagated;

pub use config::{ClassificationConfig, Override, Setting};
pub use job::{Classification, ClassificationJob};
pub use label_split::sample_training_labels;
pub use methods::{ClassifierMethod, JOINT_MODELS};
pub use metrics::ClassificationMetrics;
