//! The state of one of the paper's experiments, given the trial results so far.

use serde::Serialize;

use crate::io::export::serialize_result_table;
use crate::tasks::experiments::{EXPERIMENTS, ResultTable, TrialConfig, TrialResults};
use crate::{Error, Result};

/// An experiment's table in each format, and the trials that remain.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ExperimentStatus {
    pub table: ResultTable,
    pub markdown: String,
    pub csv: String,
    /// The number of trials that the complete table needs.
    pub total: usize,
    /// The trials that have no result yet.
    pub pending: Vec<TrialConfig>,
}

/// # Errors
///
/// Fails unless `name` is the name of one of the [`EXPERIMENTS`].
pub fn get_experiment_status(
    name: &str,
    datasets: &[String],
    results: &mut TrialResults,
) -> Result<ExperimentStatus> {
    let experiment = EXPERIMENTS
        .iter()
        .find(|experiment| experiment.choice.name == name)
        .ok_or_else(|| Error::UnknownExperiment { name: name.into() })?;
    let table = (experiment.build_table)(datasets, results);
    let (total, pending) = results.take_requested_trials();
    let csv = String::from_utf8(serialize_result_table(&table)).expect("the cells are strings");
    Ok(ExperimentStatus { markdown: table.to_markdown(), csv, table, total, pending })
}
