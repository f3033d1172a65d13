//! The training history and the status report of a run.

use serde::{Deserialize, Serialize};

use crate::metrics::RankingMetrics;
use crate::models::{ExtraMetricsSpec, Loss};
use crate::settings::Choice;

/// One step of the history: the loss before the update, and the metrics after it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct StepRecord {
    pub loss: Loss,
    /// The values that [`Report::extra_metrics`] describes.
    #[serde(rename = "own")]
    pub extra_metrics: Vec<f32>,
    pub train: Option<RankingMetrics>,
    pub validation: Option<RankingMetrics>,
}

/// The metrics of each evaluation set at one step.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct StepMetrics {
    pub step: usize,
    pub train: Option<RankingMetrics>,
    pub validation: Option<RankingMetrics>,
    pub test: Option<RankingMetrics>,
}

/// The status of a run. Its JSON keys are part of the command line's `--json` output.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub current: StepMetrics,
    /// The metrics at the selected step. Without validation edges, that is the current step.
    #[serde(rename = "picked")]
    pub selected: StepMetrics,
    pub finished: bool,
    /// The steps after which a setting was changed.
    pub changes: Vec<usize>,
    pub model: Choice,
    #[serde(rename = "curves")]
    pub extra_metrics: Option<ExtraMetricsSpec>,
    /// `prior`, `pairs` and `latent` are the values in use, with `auto` resolved.
    pub prior: Choice,
    pub pairs: Option<Choice>,
    pub latent: usize,
    /// Whether the entries of Π are link rates between blocks.
    #[serde(rename = "rates")]
    pub has_block_matrix: bool,
    /// The settings that have no effect on this run.
    pub ignored: Vec<&'static str>,
    /// The numbers of training, validation and test edges.
    pub split: [usize; 3],
    /// Describes the feature selection, unless the model reads all features unchanged.
    pub feature_note: Option<String>,
    /// The reason that there are no held-out metrics, or `None` if there are some.
    #[serde(rename = "unscored")]
    pub evaluation_skipped_reason: Option<String>,
    /// The error message if the run stopped early because its loss overflowed, or else `None`.
    pub diverged: Option<String>,
}
