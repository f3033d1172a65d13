//! The interface of every long computation.

use std::time::Duration;

use web_time::Instant;

use super::Trainer;
use crate::coroutine::Coroutine;

/// A step of a [`Coroutine`] ends at its first progress report after this duration.
const COROUTINE_STEP_DURATION: Duration = Duration::from_millis(50);

/// The completed and total step counts of a job.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Progress {
    pub completed: u64,
    /// The estimated step count, which may change while the job runs. It exceeds `completed` until
    /// the job is finished.
    pub total: u64,
}

impl Progress {
    pub fn new(completed: usize, total: usize) -> Self {
        Self { completed: completed as u64, total: total as u64 }
    }

    pub fn is_complete(self) -> bool {
        self.completed >= self.total
    }

    /// The completed fraction, from 0 to 1. It is exactly 1 for a finished job, including a job
    /// with no steps.
    pub fn completed_fraction(self) -> f64 {
        if self.is_complete() { 1.0 } else { self.completed as f64 / self.total as f64 }
    }
}

impl std::iter::Sum for Progress {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            completed: sum.completed + part.completed,
            total: sum.total + part.total,
        })
    }
}

/// A computation that advances in short steps.
///
/// The caller owns the loop: it pauses a job by not calling [`Job::step`], and cancels a job by
/// dropping it. The output does not depend on how the steps are scheduled.
pub trait Job {
    type Output;

    /// Runs one step. It does nothing once the job is finished.
    fn step(&mut self);

    fn progress(&self) -> Progress;

    /// Runs any remaining steps, and returns the result.
    fn finish(self) -> Self::Output;

    fn is_finished(&self) -> bool {
        self.progress().is_complete()
    }

    fn run_remaining_steps(&mut self) {
        while !self.is_finished() {
            self.step();
        }
    }
}

impl Job for Trainer {
    /// The trained run.
    type Output = Self;

    fn step(&mut self) {
        Trainer::step(self);
    }

    /// A run that diverged is complete at the step that it reached.
    fn progress(&self) -> Progress {
        let completed = self.history().len();
        let total = if Trainer::is_finished(self) { completed } else { self.config().steps };
        Progress::new(completed, total)
    }

    fn finish(mut self) -> Self {
        self.run_remaining_steps();
        self
    }
}

impl<T> Job for Coroutine<'_, T> {
    type Output = T;

    fn step(&mut self) {
        let deadline = Instant::now() + COROUTINE_STEP_DURATION;
        self.run_until(move |_| Instant::now() >= deadline);
    }

    /// Returns the progress in percent, because the step count depends on the speed of the machine.
    fn progress(&self) -> Progress {
        let percent = (100.0 * self.completed_fraction()) as usize;
        Progress::new(if self.has_output() { 100 } else { percent.min(99) }, 100)
    }

    fn finish(self) -> T {
        self.into_output()
    }

    fn run_remaining_steps(&mut self) {
        self.run_until(|_| false);
    }
}
