//! One training run of a workspace, with the state of its views.

use super::RestartPolicy;
use crate::Result;
use crate::analysis::PcaProjector;
use crate::models::{ModelKind, Override, RunConfig};
use crate::train::{Checkpoint, Job, Progress, StepChoice, Trainer, limits};

/// A [`Trainer`], and which of its steps is displayed.
pub struct Run {
    pub(super) trainer: Trainer,
    /// Keeps the orientation of the 2D projection stable between snapshots.
    pub(super) projector: PcaProjector,
    /// The number of history records that snapshots have already included.
    pub(super) sent_record_count: usize,
    /// The step that the user chose to display. Training clears it.
    step_override: Option<StepChoice>,
}

impl Run {
    pub(super) fn new(trainer: Trainer) -> Self {
        Self {
            trainer,
            projector: PcaProjector::default(),
            sent_record_count: 0,
            step_override: None,
        }
    }

    pub fn trainer(&self) -> &Trainer {
        &self.trainer
    }

    pub fn trainer_mut(&mut self) -> &mut Trainer {
        &mut self.trainer
    }

    /// Applies `config` from the next step on, or restarts the run as `policy` specifies.
    ///
    /// # Errors
    ///
    /// Fails if a run with `config` exceeds the memory budget, and then leaves the run unchanged.
    pub fn update_config(&mut self, config: RunConfig, policy: RestartPolicy) -> Result<()> {
        let should_restart = policy.restarts_run(&self.trainer, &config);
        self.trainer.update_config(config)?;
        if should_restart && !self.trainer.history().is_empty() {
            self.reset();
        }
        Ok(())
    }

    /// Returns to step 0, under the current configuration.
    pub fn reset(&mut self) {
        self.step_override = None;
        self.trainer.reset();
    }

    /// Displays `step` until training continues.
    pub fn select_step(&mut self, step: StepChoice) {
        self.step_override = Some(step);
    }

    pub fn displayed_step(&self) -> StepChoice {
        self.step_override.unwrap_or_else(|| self.trainer.default_step_choice())
    }

    /// The run at [`Self::displayed_step`], which snapshots and node queries read.
    pub fn checkpoint(&self) -> Checkpoint<'_> {
        self.trainer.checkpoint(self.displayed_step())
    }

    /// Checks the memory budget against the number of blocks that the block model's search chose.
    /// If `latent` is `auto`, that number may exceed the one that the initial estimate assumed.
    pub fn check_memory_after_search(&self) -> Result<()> {
        let config = self.trainer.config();
        if config.latent_dim.is_some() || config.model.kind != ModelKind::Blocks {
            return Ok(());
        }
        let block_count = self.trainer.current_model().embedding().nrows();
        let config = config.try_with_overrides(&[Override::LatentDim(Some(block_count))])?;
        limits::check_limits(self.trainer.graph(), &[config])
    }
}

impl Job for Run {
    /// The trained run.
    type Output = Self;

    fn step(&mut self) {
        self.step_override = None;
        self.trainer.step();
    }

    fn progress(&self) -> Progress {
        self.trainer.progress()
    }

    fn finish(mut self) -> Self {
        self.run_remaining_steps();
        self
    }
}

/// Returns the records of `history` from index `*sent_count` on, and sets `*sent_count` to
/// `history.len()`.
pub(super) fn take_new_records<T: Clone>(history: &[T], sent_count: &mut usize) -> Vec<T> {
    let start = std::mem::replace(sent_count, history.len());
    history.get(start..).unwrap_or_default().to_vec()
}
