//! Checkpoint selection: the latest step whose validation AUC is not significantly below the best.
//!
//! With a dozen validation edges the maximum AUC is mostly noise, so a later step is selected
//! unless its deficit exceeds a fraction of the standard error of the comparison.

use super::Ranking;

/// A step is rejected if its AUC is more than this many standard errors below the best AUC.
const MAX_STD_ERRORS: f64 = 0.5;

/// Tracks the best validation ranking of a run. Its JSON form is part of the workspace format.
#[derive(Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct CheckpointSelector {
    best: Option<Ranking>,
}

impl CheckpointSelector {
    /// Whether to select the latest step, given its ranking of the validation pairs.
    ///
    /// A new best ranking is swapped out of `latest` to avoid an allocation, so afterwards `latest`
    /// is only usable as a buffer.
    pub fn should_select(&mut self, latest: &mut Ranking) -> bool {
        match &mut self.best {
            Some(best) if latest.metrics.auc < best.metrics.auc => {
                let std_error = best.compute_auc_difference_std_error(latest);
                best.metrics.auc - latest.metrics.auc <= MAX_STD_ERRORS * std_error
            }
            best => {
                std::mem::swap(best.get_or_insert_default(), latest);
                true
            }
        }
    }
}
