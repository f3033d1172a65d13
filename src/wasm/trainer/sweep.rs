//! One shard of a sweep of β.

use npivgae::api::FieldValues;
use npivgae::config::SweepGrid;
use npivgae::tasks::comparison::{self, SweepPlan, SweepPointKey, SweepSnapshot};
use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::JsResult;
use super::dataset::Dataset;
use super::job::impl_job_methods;

#[derive(Default, Deserialize, Tsify)]
pub struct SweepPointKeys(Vec<SweepPointKey>);

#[derive(Deserialize, Tsify)]
pub struct SweepSnapshots(Vec<SweepSnapshot>);

#[wasm_bindgen]
pub struct SweepJob {
    job: comparison::SweepJob,
    /// The plan of all shards together.
    plan: SweepPlan,
    shard_count: usize,
}

impl_job_methods!(SweepJob, |sweep| &mut sweep.job);

#[wasm_bindgen]
impl SweepJob {
    /// Creates shard `shard_index` of a sweep, without the `completed` points. `grid` defaults to
    /// the plan for the graph's node count.
    #[wasm_bindgen(constructor)]
    pub fn new(
        dataset: &Dataset,
        values: Ts<FieldValues>,
        grid: Option<Ts<SweepGrid>>,
        shard_index: usize,
        shard_count: usize,
        completed: Option<Ts<SweepPointKeys>>,
    ) -> JsResult<SweepJob> {
        let graph = dataset.0.graph().clone();
        let config = values.to_rust()?.parse_run_config()?;
        let plan = match grid {
            Some(grid) => grid.to_rust()?.parse()?,
            None => SweepPlan::from_node_count(graph.node_count()),
        };
        let completed = completed.map(|keys| keys.to_rust()).transpose()?.unwrap_or_default();
        let shard = plan.get_shard(shard_index, shard_count);
        let job = comparison::SweepJob::resume(graph, &config, &shard, &completed.0)?;
        Ok(Self { job, plan, shard_count })
    }

    /// The results of this shard.
    #[wasm_bindgen(js_name = takeSnapshot)]
    pub fn take_snapshot(&self) -> JsResult<Ts<SweepSnapshot>> {
        Ok(self.job.take_snapshot().into_ts()?)
    }

    /// Combines the snapshots of the shards that have started, and the snapshot that they resumed.
    #[wasm_bindgen(js_name = mergeShards)]
    pub fn merge_shards(
        &self,
        shards: Ts<SweepSnapshots>,
        previous: Option<Ts<SweepSnapshot>>,
    ) -> JsResult<Ts<SweepSnapshot>> {
        let previous = previous.map(|snapshot| snapshot.to_rust()).transpose()?;
        Ok(self.plan.merge_shards(previous, shards.to_rust()?.0, self.shard_count).into_ts()?)
    }
}
