//! The comparison of a workspace, and its snapshots.

use std::sync::Arc;

use serde::Serialize;

use super::RestartPolicy;
use super::run::take_new_records;
use crate::Result;
use crate::graph::Graph;
use crate::models::RunConfig;
use crate::tasks::comparison::{ComparisonJob, Frame, PosteriorMetrics};
use crate::train::{Job, Report, Trainer};

/// A [`ComparisonJob`], and the number of its history records that snapshots have included.
pub struct Comparison {
    job: ComparisonJob,
    sent_record_count: usize,
}

/// The data that the live views of a comparison render.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ComparisonSnapshot {
    pub frame: Frame,
    pub reports: Vec<Report>,
    pub finished: bool,
    /// The metrics of the steps since the previous snapshot, indexed by step and then by run.
    pub new_records: Vec<Vec<PosteriorMetrics>>,
    /// The nodes that frames include.
    pub displayed_nodes: Vec<usize>,
    /// The weight of an edge, relative to a non-edge, in the reconstruction loss.
    pub edge_weight: f64,
}

impl Comparison {
    pub(super) fn new(graph: Arc<Graph>, configs: Vec<RunConfig>) -> Result<Self> {
        Ok(Self { job: ComparisonJob::new(graph, configs)?, sent_record_count: 0 })
    }

    pub fn job(&self) -> &ComparisonJob {
        &self.job
    }

    pub fn job_mut(&mut self) -> &mut ComparisonJob {
        &mut self.job
    }

    /// Applies `configs` from the next step on, or restarts all runs as `policy` specifies.
    ///
    /// # Errors
    ///
    /// Fails as [`ComparisonJob::new`] does, and then leaves the runs unchanged.
    pub fn update_configs(&mut self, configs: Vec<RunConfig>, policy: RestartPolicy) -> Result<()> {
        let should_restart = policy.restarts_comparison(self.job.runs(), &configs);
        self.job.update_configs(configs)?;
        if should_restart {
            self.job.reset();
        }
        Ok(())
    }

    pub fn take_snapshot(&mut self) -> ComparisonSnapshot {
        ComparisonSnapshot {
            frame: self.job.get_frame(usize::MAX),
            reports: self.job.runs().iter().map(Trainer::build_report).collect(),
            finished: self.job.is_finished(),
            new_records: take_new_records(self.job.history(), &mut self.sent_record_count),
            displayed_nodes: self.job.displayed_nodes().to_vec(),
            edge_weight: self.job.runs()[0].positive_weight(),
        }
    }
}
