//! Link prediction: ranks the likely missing links and the likely spurious edges, with calibrated
//! probabilities and explanations.
//!
//! A [`RefitJob`] trains a run's model again on every edge, and returns [`LinkPredictions`].

mod calibration;
mod candidates;
mod explanation;
mod predictions;
mod refit;
mod reliability;

pub use calibration::{Calibration, CalibrationSample};
pub use explanation::{BlockPairTerm, LinkExplanation};
pub use predictions::{LinkPredictions, ScoredLink};
pub use refit::RefitJob;
pub use reliability::ReliabilityBin;
