//! Result tables and plots, and the trial results that they are built from.

use std::collections::HashMap;

use itertools::Itertools;
use serde::Serialize;

use super::{TrialConfig, TrialResult};
use crate::tasks::comparison::MeanStd;

/// The content of one experiment: `columns` and `rows` for a table, or `plots` for a figure.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ResultTable {
    pub title: String,
    pub note: String,
    pub columns: Vec<String>,
    /// Each row's label, and one cell per column.
    pub rows: Vec<(String, Vec<Cell>)>,
    pub plots: Vec<Plot>,
}

/// One metric, summarized over seeds.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Cell {
    /// The mean and standard deviation over the finished trials. `None` until one has finished.
    #[serde(rename = "ours")]
    pub measured: Option<MeanStd>,
    /// The number of finished trials, and the number of planned trials.
    #[serde(rename = "runs")]
    pub run_counts: [usize; 2],
    /// The value that the paper reports.
    #[serde(rename = "paper")]
    pub published: Option<f64>,
    /// `measured`, formatted for display.
    pub text: String,
}

/// One panel of a figure.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Plot {
    pub title: String,
    /// Whether it is a line plot instead of a scatter plot.
    #[serde(rename = "joined")]
    pub is_line: bool,
    pub series: Vec<Series>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Series {
    pub label: String,
    pub points: Vec<[f64; 2]>,
}

/// The results of finished trials. It records every lookup, so building a table also lists the
/// trials that the table needs.
#[derive(Default)]
pub struct TrialResults {
    values: HashMap<TrialConfig, Vec<Vec<f64>>>,
    requested: Vec<TrialConfig>,
}

impl TrialResults {
    pub fn insert(&mut self, TrialResult { config, values }: TrialResult) {
        self.values.insert(config, values);
    }

    /// Returns the number of distinct trials that were looked up since the last call, and the
    /// trials among them that have no result.
    pub fn take_requested_trials(&mut self) -> (usize, Vec<TrialConfig>) {
        let mut trials = self.requested.drain(..).unique().collect_vec();
        let total = trials.len();
        trials.retain(|trial| !self.values.contains_key(trial));
        (total, trials)
    }

    /// The values of `trial`, or no rows if it has no result.
    pub(super) fn get_rows(&mut self, trial: &TrialConfig) -> &[Vec<f64>] {
        self.requested.push(trial.clone());
        self.values.get(trial).map_or(&[], Vec::as_slice)
    }

    /// Summarizes the value at `column_index` in the first row of each of `trials`.
    pub(super) fn summarize_cell(
        &mut self,
        trials: &[TrialConfig],
        column_index: usize,
        published: Option<f64>,
    ) -> Cell {
        let values = trials
            .iter()
            .filter_map(|trial| self.get_rows(trial).first()?.get(column_index).copied())
            .collect_vec();
        Cell::new(&values, trials.len(), published)
    }
}

impl FromIterator<TrialResult> for TrialResults {
    fn from_iter<I: IntoIterator<Item = TrialResult>>(results: I) -> Self {
        let values = results.into_iter().map(|result| (result.config, result.values)).collect();
        Self { values, requested: Vec::new() }
    }
}

impl Cell {
    pub(super) fn new(values: &[f64], planned_count: usize, published: Option<f64>) -> Self {
        let measured = MeanStd::from_values(values);
        let text = measured.map_or("–".into(), |MeanStd { mean, std_dev }| {
            let digits = if mean < 10.0 { 2 } else { 1 };
            if values.len() > 1 {
                format!("{mean:.digits$} ± {std_dev:.digits$}")
            } else {
                format!("{mean:.digits$}")
            }
        });
        Self { measured, run_counts: [values.len(), planned_count], published, text }
    }
}
