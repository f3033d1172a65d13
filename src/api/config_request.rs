//! Combines a run's current settings, the paper's preset and the user's overrides.

use serde::Deserialize;

use super::FieldValues;
use crate::Result;
use crate::config::{apply_entries, parse_run_config};
use crate::models::{ModelKind, RunConfig, RunParams, Setting};
use crate::tasks::experiments::{PresetTask, get_preset, is_paper_model};

/// The model of a preset whose base model is not in the paper.
const DEFAULT_PRESET_MODEL: ModelKind = ModelKind::Npivgae;

/// The sources of a run's settings, by increasing precedence.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ConfigRequest {
    /// The settings of the current or the saved run, or else the front end's defaults.
    pub base: FieldValues,
    /// Replaces all of `base` except its seed and, if it is one of the paper's, its model.
    pub preset: Option<PresetRequest>,
    /// The settings that the user gave explicitly.
    pub overrides: FieldValues,
}

/// Selects the paper's settings.
#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PresetRequest {
    /// The name of one of the paper's datasets. Any other value selects Cora's settings.
    pub dataset: Option<String>,
    pub task: PresetTask,
}

impl ConfigRequest {
    /// # Errors
    ///
    /// Fails on an unknown name or an invalid value in `base` or `overrides`.
    pub fn resolve_config(&self) -> Result<RunConfig> {
        let config = parse_run_config(self.base.entries().chain(self.overrides.entries()))?;
        let Some(PresetRequest { dataset, task }) = &self.preset else { return Ok(config) };
        let mut model = config.model.kind;
        if !is_paper_model(model) && !self.overrides.0.contains_key(Setting::Model.key()) {
            model = DEFAULT_PRESET_MODEL;
        }
        let preset = get_preset(dataset.as_deref().unwrap_or_default(), model, *task);
        let params = RunParams::default().with_overrides(&preset);
        let params = apply_entries(params, self.overrides.entries())?;
        // The seed comes from `config`, so that `seed=random` in `overrides` has only one value.
        RunConfig::new(RunParams { seed: config.seed, ..params })
    }
}
