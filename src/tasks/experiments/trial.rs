//! One trial of an experiment: a run and a measurement of it.

use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use web_time::Instant;

use super::paper::LABELS_PER_CLASS;
use crate::Result;
use crate::analysis::tsne::compute_tsne;
use crate::graph::Graph;
use crate::graph::planted::{self, PlantedConfig};
use crate::models::{Override, RunConfig};
use crate::tasks::classification::{ClassificationConfig, ClassificationJob, ClassifierMethod};
use crate::train::{Job, Progress, StepRecord, Trainer};

/// The measurement to take on a finished run. Each variant describes the rows of
/// [`TrialResult::values`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum Measurement {
    /// One row: the test AUC and AP at the selected step.
    #[serde(rename = "links")]
    LinkMetrics,
    /// A row per step: the training AUC and AP, then the validation AUC and AP.
    #[serde(rename = "curves")]
    LearningCurves,
    /// One row: the accuracy of the frozen classifier at each number of labels per class.
    #[serde(rename = "frozen")]
    FrozenAccuracy,
    /// As `FrozenAccuracy`, for the propagated classifier.
    #[serde(rename = "propagated")]
    PropagatedAccuracy,
    /// As `FrozenAccuracy`, for the combined classifier.
    #[serde(rename = "combined")]
    CombinedAccuracy,
    /// One row: the seconds of setup and training together, and the mean seconds per step.
    #[serde(rename = "seconds")]
    Timing,
    /// A row per node: its t-SNE x and y, and its class or -1.
    #[serde(rename = "map")]
    Tsne,
}

/// The inputs that determine a trial's result. It is the result's key, so a stored result is never
/// reused for other settings.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct TrialConfig {
    /// The name of a dataset, or the node count of a planted graph.
    #[serde(rename = "set")]
    pub dataset: String,
    /// Space-separated `key=value` entries, as they are stored and sent to workers.
    pub settings: String,
    #[serde(rename = "measure")]
    pub measurement: Measurement,
}

/// The output of a [`TrialJob`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct TrialResult {
    #[serde(rename = "case")]
    pub config: TrialConfig,
    /// The rows that [`Measurement`] describes. Empty if the graph does not support the
    /// measurement.
    pub values: Vec<Vec<f64>>,
}

impl TrialConfig {
    /// Describes a run with `overrides` applied to the default settings.
    pub fn new(dataset: String, overrides: &[Override], measurement: Measurement) -> Self {
        let entries = overrides.iter().map(|setting| setting.to_entry());
        let settings = entries.map(|(key, value)| format!("{key}={value}")).join(" ");
        Self { dataset, settings, measurement }
    }

    /// The planted graph, if `dataset` is a node count.
    pub fn generate_graph(&self) -> Option<Graph> {
        let node_count = self.dataset.parse().ok()?;
        let config = PlantedConfig { node_count, mean_degree: 4, ..PlantedConfig::default() };
        planted::generate_graph(&config).ok()
    }
}

/// Trains and times one run, and then measures it.
pub struct TrialJob {
    config: TrialConfig,
    run: Trainer,
    setup_seconds: f64,
    training_seconds: f64,
}

impl TrialJob {
    /// Starts the trial `config`. `run_config` is the parsed form of its settings.
    ///
    /// # Errors
    ///
    /// Fails if the run exceeds the memory budget.
    pub fn new(config: TrialConfig, run_config: RunConfig, graph: Arc<Graph>) -> Result<Self> {
        let start = Instant::now();
        let run = Trainer::new(graph, run_config)?;
        Ok(Self {
            config,
            run,
            setup_seconds: start.elapsed().as_secs_f64(),
            training_seconds: 0.0,
        })
    }

    fn measure_run(&self) -> Option<Vec<Vec<f64>>> {
        let run = &self.run;
        match self.config.measurement {
            Measurement::LinkMetrics => {
                let test = run.build_report().selected.test?;
                Some(vec![vec![test.auc, test.ap]])
            }
            Measurement::LearningCurves => {
                let create_row = |record: &StepRecord| {
                    let (train, validation) = record.train.zip(record.validation)?;
                    Some(vec![train.auc, train.ap, validation.auc, validation.ap])
                };
                run.history().iter().map(create_row).collect()
            }
            Measurement::FrozenAccuracy => measure_accuracies(run, ClassifierMethod::Frozen),
            Measurement::PropagatedAccuracy => {
                measure_accuracies(run, ClassifierMethod::Propagated)
            }
            Measurement::CombinedAccuracy => measure_accuracies(run, ClassifierMethod::Combined),
            Measurement::Timing => Some(vec![vec![
                self.setup_seconds + self.training_seconds,
                self.training_seconds / run.history().len().max(1) as f64,
            ]]),
            Measurement::Tsne => measure_tsne(run),
        }
    }
}

impl Job for TrialJob {
    type Output = TrialResult;

    fn step(&mut self) {
        let start = Instant::now();
        self.run.step();
        self.training_seconds += start.elapsed().as_secs_f64();
    }

    fn progress(&self) -> Progress {
        self.run.progress()
    }

    fn finish(mut self) -> TrialResult {
        self.run_remaining_steps();
        TrialResult { values: self.measure_run().unwrap_or_default(), config: self.config }
    }
}

fn measure_accuracies(run: &Trainer, method: ClassifierMethod) -> Option<Vec<Vec<f64>>> {
    let measure_accuracy = |labels_per_class| {
        let job = ClassificationJob::new(run, ClassificationConfig { method, labels_per_class });
        Some(job.ok()?.finish().metrics?.accuracy)
    };
    Some(vec![LABELS_PER_CLASS.into_iter().map(measure_accuracy).collect::<Option<_>>()?])
}

fn measure_tsne(run: &Trainer) -> Option<Vec<Vec<f64>>> {
    let positions = compute_tsne(run.selected_model().embedding(), |_, _| ()).ok()?;
    let get_class = |node: usize| run.graph().labels()?.node_classes[node];
    let round_coordinate = |value: f32| (f64::from(value) * 100.0).round() / 100.0;
    let create_row = |(node, &[x, y]): (usize, &[f32; 2])| {
        vec![round_coordinate(x), round_coordinate(y), get_class(node).map_or(-1.0, f64::from)]
    };
    Some(positions.as_chunks().0.iter().enumerate().map(create_row).collect())
}
