//! A run's settings and metrics as one flat record. Its JSON keys are a documented format.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::run_views::get_step_metrics;
use super::{RunId, Workspace};
use crate::Result;
use crate::analysis::{BlockSummary, GraphSummary};
use crate::models::RunConfig;
use crate::settings::Settings;
use crate::train::{Report, StepChoice, StepMetrics, Trainer};

const METRIC_KEYS: [&str; 5] = ["auc", "ap", "hits_at_20", "hits_at_100", "mrr"];

/// The graph, the settings and the results of one run.
#[derive(Serialize)]
pub struct RunSummary {
    #[serde(flatten)]
    pub graph: GraphSummary,
    /// The run's settings, with `auto` replaced by the resolved value for `prior`, `pairs`,
    /// `latent` and `corrected`.
    #[serde(flatten)]
    pub settings: Map<String, Value>,
    /// The step of the results, except those whose keys start with `last_`.
    pub step: usize,
    #[serde(rename = "picked_step")]
    pub selected_step: usize,
    pub last_step: usize,
    /// The metric values by key, such as `loss`, `test_auc` and `last_test_auc`.
    #[serde(flatten)]
    pub metrics: Map<String, Value>,
    #[serde(flatten, serialize_with = "serialize_blocks")]
    pub blocks: Option<BlockSummary>,
    #[serde(flatten, serialize_with = "serialize_report")]
    pub report: Report,
    /// Display text that identifies the run and `step`.
    #[serde(skip)]
    pub description: String,
}

/// The settings by field name, with numeric values as JSON numbers.
pub fn serialize_settings(config: &RunConfig) -> Map<String, Value> {
    let parse_value = |text: &str| text.parse().map_or_else(|_| json!(text), Value::Number);
    config.to_entries().into_iter().map(|(key, text)| (key.into(), parse_value(&text))).collect()
}

impl Workspace {
    pub fn summarize_run(&self, run_id: RunId, step: Option<StepChoice>) -> Result<RunSummary> {
        let checkpoint = self.get_checkpoint(run_id, step)?;
        let run = checkpoint.run;
        let report = run.build_report();
        let blocks = checkpoint.fitted_model().blocks();
        let blocks = blocks.map(|blocks| BlockSummary::new(run.graph(), blocks));

        let mut settings = serialize_settings(run.config());
        settings["prior"] = json!(report.prior.name);
        settings["pairs"] = json!(report.pairs.map(|pairs| pairs.name));
        settings["latent"] = json!(report.latent);
        if let Some(blocks) = &blocks {
            settings["corrected"] = json!(blocks.corrected);
        }
        let mut metrics = flatten_metrics(run, get_step_metrics(&report, checkpoint.choice), "");
        metrics.extend(flatten_metrics(run, report.current, "last_"));
        Ok(RunSummary {
            graph: self.summarize_graph(),
            settings,
            step: checkpoint.step(),
            selected_step: report.selected.step,
            last_step: report.current.step,
            metrics,
            blocks,
            report,
            description: checkpoint.format_description(),
        })
    }
}

fn flatten_metrics(run: &Trainer, metrics: StepMetrics, key_prefix: &str) -> Map<String, Value> {
    let loss = metrics.step.checked_sub(1).map(|index| run.history()[index].loss);
    let mut values = Map::from_iter([(format!("{key_prefix}loss"), json!(loss))]);
    let splits =
        [("train", metrics.train), ("validation", metrics.validation), ("test", metrics.test)];
    for (split_name, split_metrics) in splits {
        let split_metrics = json!(split_metrics);
        for key in METRIC_KEYS {
            values.insert(format!("{key_prefix}{split_name}_{key}"), split_metrics[key].clone());
        }
    }
    values
}

fn serialize_blocks<S: serde::Serializer>(
    blocks: &Option<BlockSummary>,
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    let entries = blocks.as_ref().map(|blocks| {
        json!({
            "blocks": blocks.profiles.len(),
            "block_sizes": Vec::from_iter(blocks.profiles.iter().map(|profile| profile.size)),
            "overlapping": blocks.overlapping,
            "patterns": Vec::from_iter(blocks.patterns.iter().map(|pattern| &pattern.text)),
            "candidates": blocks.candidates,
        })
    });
    entries.serialize(serializer)
}

fn serialize_report<S: serde::Serializer>(
    report: &Report,
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    let entries = json!({
        "split": report.split,
        "feature_note": report.feature_note,
        "unscored": report.evaluation_skipped_reason,
        "diverged": report.diverged,
    });
    entries.serialize(serializer)
}
