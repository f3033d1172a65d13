//! Decides whether a change of settings restarts training or applies from the next step.

use serde::Deserialize;

use crate::models::{RunConfig, Setting};
use crate::train::Trainer;

/// The conditions under which new settings restart a run from step 0. Under every policy a run
/// restarts if its weights or its split are incompatible with the new settings: see
/// [`RunConfig::can_continue`].
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum RestartPolicy {
    /// Restarts only if the weights or the split are incompatible with the new settings.
    IfIncompatible,
    /// Also restarts if the displayed results would not reflect the new settings. A single run
    /// restarts if it is finished and a setting other than `steps` changes, or if `steps` falls
    /// below its current step. A comparison restarts if a prior changes, since its runs are labeled
    /// by their priors.
    Interactive,
    Always,
}

impl RestartPolicy {
    pub(super) fn restarts_run(self, run: &Trainer, config: &RunConfig) -> bool {
        let alters_training = config.alters_training(run.config());
        self.should_restart(
            (alters_training && run.is_finished()) || config.steps < run.history().len(),
        )
    }

    pub(super) fn restarts_comparison(self, runs: &[Trainer], configs: &[RunConfig]) -> bool {
        let changes_prior = |(run, config): (&Trainer, &RunConfig)| {
            config.iter_changed_settings(run.config()).any(|setting| setting == Setting::Prior)
        };
        self.should_restart(runs.iter().zip(configs).any(changes_prior))
    }

    fn should_restart(self, interactive_condition: bool) -> bool {
        match self {
            Self::IfIncompatible => false,
            Self::Interactive => interactive_condition,
            Self::Always => true,
        }
    }
}
