//! Converts the text of flags, URLs, forms and workspace files to typed configuration.
//!
//! The modules in lower layers handle typed values only.

mod parse;
mod sweep;

use std::sync::LazyLock;

pub use parse::{apply_entries, canonicalize_value, parse_key_values, parse_settings};
pub use sweep::{SweepGrid, parse_values};

use crate::Result;
use crate::graph::planted::PlantedConfig;
use crate::models::{RunConfig, RunParams};
use crate::settings::{Field, Settings};
use crate::tasks::classification::ClassificationConfig;
use crate::tasks::experiments::TrialConfig;

/// The settings of a training run.
pub static RUN_FIELDS: LazyLock<Vec<Field>> = LazyLock::new(RunParams::list_fields);

/// The settings of a planted graph.
pub static PLANTED_FIELDS: LazyLock<Vec<Field>> = LazyLock::new(PlantedConfig::list_fields);

/// The settings of node classification.
pub static CLASSIFICATION_FIELDS: LazyLock<Vec<Field>> =
    LazyLock::new(ClassificationConfig::list_fields);

/// Parses `(key, text)` entries into the configuration of a run. See [`parse_settings`].
///
/// # Errors
///
/// Fails on an unknown key or a rejected value.
pub fn parse_run_config(
    entries: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
) -> Result<RunConfig> {
    RunConfig::new(parse_settings(entries)?)
}

/// Parses the settings of a stored or transmitted trial.
///
/// # Errors
///
/// Fails on an unknown key or a rejected value.
pub fn parse_trial_settings(trial: &TrialConfig) -> Result<RunConfig> {
    parse_run_config(parse_key_values(&trial.settings))
}
