//! Runs that train in lockstep. Their views and exports are of the last step.

use npivgae::api::{
    AvailableExports, Comparison, ComparisonSnapshot, FieldValues, RestartPolicy, RunId,
    SaveContent, Workspace,
};
use npivgae::models::RunConfig;
use npivgae::models::autoencoder::DenseNegativeLoss;
use npivgae::tasks::comparison::{self, Frame, GraphSamples, MeanEstimates, NodeTrace, Normal};
use npivgae::train::Job;
use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::JsResult;
use super::dataset::Dataset;
use super::job::impl_job_methods;
use super::shards::impl_shard_methods;
use crate::shared::convert_error;

/// The settings of each run.
#[derive(Deserialize, Tsify)]
pub struct RunConfigs(Vec<FieldValues>);

fn parse_configs(configs: Ts<RunConfigs>) -> JsResult<Vec<RunConfig>> {
    Ok(configs.to_rust()?.0.iter().map(FieldValues::parse_run_config).collect::<Result<_, _>>()?)
}

/// A workspace with a comparison.
#[wasm_bindgen]
pub struct ComparisonJob(Workspace);

impl ComparisonJob {
    fn inner_mut(&mut self) -> &mut Comparison {
        self.0.get_comparison_mut().expect("the constructor started the comparison")
    }

    fn begin_step(&mut self, run_index: usize) -> Option<&mut DenseNegativeLoss> {
        let job = self.inner_mut().job_mut();
        if job.is_finished() { None } else { job.get_run_mut(run_index).ok()?.begin_step() }
    }
}

impl_job_methods!(ComparisonJob, |comparison| comparison.inner_mut().job_mut());
impl_shard_methods!(ComparisonJob);

#[wasm_bindgen]
impl ComparisonJob {
    #[wasm_bindgen(constructor)]
    pub fn new(dataset: &Dataset, configs: Ts<RunConfigs>) -> JsResult<ComparisonJob> {
        let mut workspace = dataset.0.clone_without_runs();
        workspace.start_comparison(parse_configs(configs)?)?;
        Ok(Self(workspace))
    }

    #[wasm_bindgen(js_name = updateConfigs)]
    pub fn update_configs(
        &mut self,
        configs: Ts<RunConfigs>,
        policy: Ts<RestartPolicy>,
    ) -> JsResult<()> {
        Ok(self.inner_mut().update_configs(parse_configs(configs)?, policy.to_rust()?)?)
    }

    #[wasm_bindgen(js_name = takeSnapshot)]
    pub fn take_snapshot(&mut self) -> JsResult<Ts<ComparisonSnapshot>> {
        Ok(self.inner_mut().take_snapshot().into_ts()?)
    }

    #[wasm_bindgen(js_name = getFrame)]
    pub fn get_frame(&mut self, step: usize) -> JsResult<Ts<Frame>> {
        Ok(self.inner_mut().job_mut().get_frame(step).into_ts()?)
    }

    #[wasm_bindgen(js_name = sampleGraphs)]
    pub fn sample_graphs(&self, run_index: usize, seed: u32) -> JsResult<Ts<GraphSamples>> {
        let run = self.0.get_comparison()?.job().get_run(run_index)?;
        Ok(comparison::sample_graphs(run, seed).into_ts()?)
    }

    /// Returns the values of `node` at each stage of the first run's autoencoder.
    #[wasm_bindgen(js_name = traceNode)]
    pub fn trace_node(&self, node: u32) -> JsResult<Ts<NodeTrace>> {
        let run = self.0.get_comparison()?.job().get_run(0)?;
        let trace = comparison::trace_node(run, node).ok_or_else(|| {
            JsError::new("only a node of one of the paper's models can be traced")
        })?;
        Ok(trace.into_ts()?)
    }

    pub fn save(&self, run_index: usize) -> JsResult<Vec<u8>> {
        self.0
            .save_run(RunId::Compared(run_index), SaveContent::GraphAndRuns)
            .map_err(convert_error)
    }

    #[wasm_bindgen(js_name = listExports)]
    pub fn list_exports(&self, run_index: usize) -> JsResult<Ts<AvailableExports>> {
        Ok(self.0.list_exports(RunId::Compared(run_index), None)?.into_ts()?)
    }

    pub fn export(&self, run_index: usize, file_name: &str) -> JsResult<Vec<u8>> {
        self.0.export_file(RunId::Compared(run_index), None, file_name).map_err(convert_error)
    }
}

#[wasm_bindgen(js_name = estimateMean)]
pub fn estimate_mean(
    samples: &[f64],
    noise_sigma: f64,
    prior: Ts<Normal>,
) -> JsResult<Ts<MeanEstimates>> {
    Ok(comparison::estimate_mean(samples, noise_sigma, prior.to_rust()?).into_ts()?)
}
