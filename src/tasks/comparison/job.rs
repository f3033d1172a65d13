//! Several runs on one graph that train in lockstep.

use std::sync::Arc;

use itertools::Itertools;

use super::{Frame, FrameHistory, PosteriorMetrics};
use crate::analysis::PcaProjector;
use crate::graph::Graph;
use crate::models::RunConfig;
use crate::train::{Job, Progress, Trainer, limits};
use crate::{Error, Result};

const MAX_RUN_COUNT: usize = 4;
const MAX_DISPLAYED_NODES: usize = 1000;
const MAX_REPLAY_BYTES: usize = 32 << 20;
const MAX_REPLAY_FRAMES: usize = 256;

/// Trains one to four runs, and records their metrics and a bounded number of frames for replay.
pub struct ComparisonJob {
    runs: Vec<Trainer>,
    /// The nodes that frames include, evenly spaced by index.
    displayed_nodes: Vec<usize>,
    projector: PcaProjector,
    /// The metrics, indexed by step and then by run.
    history: Vec<Vec<PosteriorMetrics>>,
    frames: FrameHistory<Frame>,
}

impl ComparisonJob {
    /// The runs share a seed, so they have the same split and, where their dimensions are equal,
    /// the same initial weights.
    ///
    /// # Errors
    ///
    /// Fails unless there are 1 to 4 `configs` with equal `seed`, `holdout` and `steps`, and their
    /// runs fit in the memory budget together.
    pub fn new(graph: Arc<Graph>, configs: Vec<RunConfig>) -> Result<Self> {
        check_configs(&graph, &configs)?;
        let node_count = graph.node_count() as u64;
        let displayed_count = node_count.min(MAX_DISPLAYED_NODES as u64);
        let displayed_nodes: Vec<usize> = (0..displayed_count)
            .map(|index| (index * node_count / displayed_count) as usize)
            .collect();
        let runs: Vec<Trainer> =
            configs.into_iter().map(|config| Trainer::new(graph.clone(), config)).try_collect()?;
        let mut projector = PcaProjector::default();
        let first_frame = Frame::new(&runs, &displayed_nodes, &mut projector, 0);
        let capacity = (MAX_REPLAY_BYTES / first_frame.estimate_bytes()).min(MAX_REPLAY_FRAMES);
        let mut frames = FrameHistory::new(capacity);
        frames.push(first_frame);
        Ok(Self { runs, displayed_nodes, projector, history: Vec::new(), frames })
    }

    /// Applies `configs` from the next step on. If any run cannot continue under its new
    /// configuration, all runs restart.
    ///
    /// # Errors
    ///
    /// Fails as [`Self::new`] does, and then leaves the runs unchanged.
    pub fn update_configs(&mut self, configs: Vec<RunConfig>) -> Result<()> {
        check_configs(self.runs[0].graph(), &configs)?;
        let can_continue = configs.len() == self.runs.len()
            && self.runs.iter().zip(&configs).all(|(run, new)| new.can_continue(run.config()));
        if can_continue {
            return self
                .runs
                .iter_mut()
                .zip(configs)
                .try_for_each(|(run, new)| run.update_config(new));
        }
        self.restart(configs);
        Ok(())
    }

    /// Returns every run to step 0, under its current configuration.
    pub fn reset(&mut self) {
        self.restart(self.runs.iter().map(|run| run.config().clone()).collect());
    }

    fn restart(&mut self, configs: Vec<RunConfig>) {
        let graph = self.runs[0].graph().clone();
        // The old and the new runs may not fit in memory together.
        self.runs.clear();
        *self = Self::new(graph, configs).expect("the configs passed check_configs");
    }

    /// The latest recorded frame at or before `step`. If `step` is the current step or later,
    /// returns the current frame.
    pub fn get_frame(&mut self, step: usize) -> Frame {
        let current_step = self.history.len();
        match self.frames.get_frame(step) {
            Some(frame) if step < current_step => frame.clone(),
            _ => Frame::new(&self.runs, &self.displayed_nodes, &mut self.projector, current_step),
        }
    }

    pub fn runs(&self) -> &[Trainer] {
        &self.runs
    }

    /// Fails if `index` is not below the run count.
    pub fn get_run(&self, index: usize) -> Result<&Trainer> {
        let run_count = self.runs.len();
        self.runs.get(index).ok_or_else(|| Error::RunOutOfRange { index, run_count })
    }

    /// Fails if `index` is not below the run count.
    pub fn get_run_mut(&mut self, index: usize) -> Result<&mut Trainer> {
        self.get_run(index)?;
        Ok(&mut self.runs[index])
    }

    pub fn displayed_nodes(&self) -> &[usize] {
        &self.displayed_nodes
    }

    /// The metrics after each step, indexed by step and then by run.
    pub fn history(&self) -> &[Vec<PosteriorMetrics>] {
        &self.history
    }
}

impl Job for ComparisonJob {
    /// The finished comparison.
    type Output = Self;

    /// Steps every run. A run that has diverged stays at its last step while the others continue.
    fn step(&mut self) {
        if self.is_finished() {
            return;
        }
        self.runs.iter_mut().for_each(Trainer::step);
        let step = self.history.len() + 1;
        if self.frames.should_record(step) {
            let frame = Frame::new(&self.runs, &self.displayed_nodes, &mut self.projector, step);
            self.history.push(frame.runs.iter().map(|run| run.metrics.clone()).collect());
            self.frames.push(frame);
        } else {
            self.history.push(
                self.runs
                    .iter()
                    .map(|run| PosteriorMetrics::compute_with_latent_stats(run).0)
                    .collect(),
            );
        }
    }

    fn progress(&self) -> Progress {
        let completed = self.history.len();
        let all_finished = self.runs.iter().all(Trainer::is_finished);
        let total = if all_finished { completed } else { self.runs[0].config().steps };
        Progress::new(completed, total.max(completed))
    }

    fn finish(mut self) -> Self {
        self.run_remaining_steps();
        self
    }
}

fn check_configs(graph: &Graph, configs: &[RunConfig]) -> Result<()> {
    if !(1..=MAX_RUN_COUNT).contains(&configs.len()) {
        return Err(Error::RunCount { run_count: configs.len(), max: MAX_RUN_COUNT });
    }
    if !configs.iter().map(|config| (config.seed, config.holdout, config.steps)).all_equal() {
        return Err(Error::IncomparableRuns);
    }
    limits::check_limits(graph, configs)
}
