//! Compares priors: runs that train in lockstep, sweeps of β, and graphs sampled from a model.

mod frame;
mod frame_history;
mod gaussian;
mod job;
mod posterior_metrics;
mod sampling;
mod sweep;
mod trace;

pub use frame::{Frame, RunFrame};
pub use frame_history::FrameHistory;
pub use gaussian::{MeanEstimates, Normal, estimate_mean};
pub use job::ComparisonJob;
pub use posterior_metrics::{LatentDimStats, PosteriorMetrics};
pub use sampling::{GraphSamples, SampledGraph, sample_graphs};
pub use sweep::{MeanStd, SweepJob, SweepPlan, SweepPoint, SweepPointKey, SweepSnapshot};
pub use trace::{NodeTrace, trace_node};
