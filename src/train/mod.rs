//! Step-by-step training of a model on a graph, with checkpoint selection and memory limits.

mod job;
pub mod limits;
mod report;
mod trainer;

pub use job::{Job, Progress};
pub use report::{Report, StepMetrics, StepRecord};
pub use trainer::{Checkpoint, StepChoice, Trainer};
