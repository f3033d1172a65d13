//! A grid search over priors and β. Each point is trained with several seeds, and each run is
//! evaluated at its last step.

use std::sync::Arc;

use itertools::{Itertools, iproduct};
use serde::{Deserialize, Serialize};

use super::PosteriorMetrics;
use crate::graph::Graph;
use crate::models::{RunConfig, RunParams, Setting};
use crate::nn::prior::{self, Prior};
use crate::train::{Job, Progress, Trainer};
use crate::{Error, Result};

/// The values to sweep.
#[derive(Debug, Clone)]
pub struct SweepPlan {
    /// The priors to sweep. `None` selects the model's default prior.
    pub priors: Vec<Option<&'static Prior>>,
    /// The weights of the prior term.
    pub betas: Vec<f64>,
    /// The number of consecutive seeds, starting at the base configuration's seed.
    pub seed_count: u32,
}

impl SweepPlan {
    pub const DEFAULT_SEED_COUNT: u32 = 3;

    /// The default plan. β is 1, 3, 10, 30 and so on, to the first value above 2 × `node_count`, at
    /// which the posterior has collapsed under a normal or a flat prior.
    pub fn from_node_count(node_count: usize) -> Self {
        let betas = (0..)
            .map(|index: u32| 10u64.pow(index / 2) * if index.is_multiple_of(2) { 1 } else { 3 })
            .take_while(|&beta| beta <= 7 * node_count as u64)
            .map(|beta| beta as f64);
        Self {
            priors: vec![Some(&prior::NORMAL), Some(&prior::FLAT), Some(&prior::JEFFREYS)],
            betas: betas.collect(),
            seed_count: Self::DEFAULT_SEED_COUNT,
        }
    }

    /// Splits the plan by β into `shard_count` plans that can run in parallel, and returns the plan
    /// at `shard_index`.
    pub fn get_shard(&self, shard_index: usize, shard_count: usize) -> Self {
        Self {
            betas: self.betas.iter().skip(shard_index).step_by(shard_count).copied().collect(),
            ..self.clone()
        }
    }

    /// Combines the snapshots of this plan's `shard_count` shards, with the points in the order of
    /// `betas`. A shard that is missing from `shards` counts as not started.
    ///
    /// `previous` is the snapshot that the shards were resumed from.
    pub fn merge_shards(
        &self,
        previous: Option<SweepSnapshot>,
        shards: Vec<SweepSnapshot>,
        shard_count: usize,
    ) -> SweepSnapshot {
        let shard_progress = shards.iter().map(|shard| shard.progress).sum::<f64>();
        let remaining_fraction = (1.0 - shard_progress / shard_count as f64)
            * (1.0 - previous.as_ref().map_or(0.0, |previous| previous.progress));
        let points = previous
            .into_iter()
            .chain(shards)
            .flat_map(|snapshot| snapshot.points)
            .sorted_by_key(|point| self.betas.iter().position(|&beta| beta == point.beta));
        SweepSnapshot {
            points: points.collect(),
            seed_count: self.seed_count.max(1) as usize,
            progress: 1.0 - remaining_fraction,
        }
    }

    /// The values of β at which `points` lacks at least one prior.
    pub fn list_incomplete_betas(&self, points: &[SweepPoint]) -> Vec<f64> {
        let count_points = |beta| points.iter().filter(|point| point.beta == beta).count();
        self.betas.iter().copied().filter(|&beta| count_points(beta) < self.priors.len()).collect()
    }
}

/// The mean and standard deviation of a metric over seeds.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct MeanStd {
    pub mean: f64,
    /// The sample standard deviation, or 0 for one value.
    #[serde(rename = "deviation")]
    pub std_dev: f64,
}

impl MeanStd {
    /// Returns `None` if `values` is empty.
    pub fn from_values(values: &[f64]) -> Option<Self> {
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let sum_of_squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        let std_dev = (sum_of_squares / (count - 1.0).max(1.0)).sqrt();
        (!values.is_empty()).then_some(Self { mean, std_dev })
    }
}

/// The [`PosteriorMetrics`] of one prior at one β, over the seeds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SweepPoint {
    pub prior: String,
    pub beta: f64,
    pub auc: Option<MeanStd>,
    #[serde(rename = "active")]
    pub active_units: Option<MeanStd>,
    pub reconstruction: Option<MeanStd>,
    #[serde(rename = "rate")]
    pub kl_divergence: Option<MeanStd>,
}

impl SweepPoint {
    fn new(key: SweepPointKey, runs: &[PosteriorMetrics]) -> Self {
        let summarize = |get_metric: fn(&PosteriorMetrics) -> Option<f64>| {
            MeanStd::from_values(&runs.iter().filter_map(get_metric).collect_vec())
        };
        Self {
            prior: key.prior,
            beta: key.beta,
            auc: summarize(|run| run.auc),
            active_units: summarize(|run| Some(run.active_units as f64)),
            reconstruction: summarize(|run| run.reconstruction),
            kl_divergence: summarize(|run| run.kl_divergence),
        }
    }
}

/// Identifies a [`SweepPoint`].
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SweepPointKey {
    pub prior: String,
    pub beta: f64,
}

impl SweepPointKey {
    fn from_config(config: &RunConfig) -> Self {
        Self { prior: config.prior().choice.name.into(), beta: config.beta }
    }
}

/// The results of a sweep so far.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SweepSnapshot {
    /// The sweep points whose runs have completed for every seed.
    pub points: Vec<SweepPoint>,
    #[serde(rename = "seeds")]
    pub seed_count: usize,
    /// The completed fraction of the sweep, from 0 to 1.
    pub progress: f64,
}

/// Trains the runs of a [`SweepPlan`] one at a time.
pub struct SweepJob {
    graph: Arc<Graph>,
    seed_count: usize,
    /// One configuration per run. The seeds of a point are consecutive.
    configs: Vec<RunConfig>,
    /// The metrics of each finished run, in the order of `configs`.
    results: Vec<PosteriorMetrics>,
    current_run: Option<Trainer>,
}

impl SweepJob {
    /// # Errors
    ///
    /// Fails if the model has no prior, if a value of `plan` is invalid, or if a run exceeds the
    /// memory budget.
    pub fn new(graph: Arc<Graph>, base_config: &RunConfig, plan: &SweepPlan) -> Result<Self> {
        Self::resume(graph, base_config, plan, &[])
    }

    /// As [`Self::new`], without the `completed` points. They do not count toward the progress.
    pub fn resume(
        graph: Arc<Graph>,
        base_config: &RunConfig,
        plan: &SweepPlan,
        completed: &[SweepPointKey],
    ) -> Result<Self> {
        if base_config.model.ignores(Setting::Prior) {
            return Err(Error::NoPrior { model: base_config.model.choice.name });
        }
        let create_config = |(&beta, &prior_override, seed_offset)| {
            let seed = base_config.seed.wrapping_add(seed_offset);
            RunConfig::new(RunParams { beta, prior_override, seed, ..base_config.params() })
        };
        let mut configs: Vec<RunConfig> = iproduct!(&plan.betas, &plan.priors, 0..plan.seed_count)
            .map(create_config)
            .try_collect()?;
        configs.retain(|config| !completed.contains(&SweepPointKey::from_config(config)));
        let seed_count = plan.seed_count.max(1) as usize;
        let mut job = Self { graph, seed_count, configs, results: Vec::new(), current_run: None };
        job.start_next_run()?;
        Ok(job)
    }

    fn start_next_run(&mut self) -> Result<()> {
        // The finished run is freed before the next is allocated.
        self.current_run = None;
        if let Some(config) = self.configs.get(self.results.len()) {
            self.current_run = Some(Trainer::new(self.graph.clone(), config.clone())?);
        }
        Ok(())
    }

    pub fn take_snapshot(&self) -> SweepSnapshot {
        let points = self
            .results
            .chunks_exact(self.seed_count)
            .zip(self.configs.iter().step_by(self.seed_count))
            .map(|(runs, config)| SweepPoint::new(SweepPointKey::from_config(config), runs));
        SweepSnapshot {
            points: points.collect(),
            seed_count: self.seed_count,
            progress: self.progress().completed_fraction(),
        }
    }
}

impl Job for SweepJob {
    type Output = SweepSnapshot;

    fn step(&mut self) {
        let Some(run) = &mut self.current_run else { return };
        run.step();
        if run.is_finished() {
            self.results.push(PosteriorMetrics::compute_with_latent_stats(run).0);
            self.start_next_run().expect("every run is as large as the first, which fitted");
        }
    }

    fn progress(&self) -> Progress {
        let steps_per_run = self.configs.first().map_or(0, |config| config.steps.max(1)) as u64;
        let current_step = self.current_run.as_ref().map_or(0, |run| run.history().len()) as u64;
        Progress {
            completed: self.results.len() as u64 * steps_per_run + current_step,
            total: self.configs.len() as u64 * steps_per_run,
        }
    }

    fn finish(mut self) -> SweepSnapshot {
        self.run_remaining_steps();
        self.take_snapshot()
    }
}
