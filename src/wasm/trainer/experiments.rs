//! The paper's datasets and experiments.

use std::sync::Arc;

use js_sys::Uint8Array;
use npivgae::api::{self, ExperimentStatus};
use npivgae::config::parse_trial_settings;
use npivgae::io::datasets::DatasetSpec;
use npivgae::tasks::experiments::{self, TrialConfig, TrialResult};
use npivgae::train::Job;
use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::JsResult;
use super::dataset::Dataset;
use super::job::impl_job_methods;
use super::shared::convert_files;

fn find_dataset(name: &str) -> JsResult<DatasetSpec> {
    DatasetSpec::find_by_name(name)
        .ok_or_else(|| JsError::new(&format!("there is no dataset named \"{name}\"")))
}

#[wasm_bindgen(js_name = listDatasetFiles)]
pub fn list_dataset_files(dataset: &str) -> JsResult<Vec<String>> {
    Ok(find_dataset(dataset)?.list_file_names())
}

/// The name of the paper's dataset that consists of these files, if any.
#[wasm_bindgen(js_name = identifyDataset)]
pub fn identify_dataset(names: Vec<String>, contents: Vec<Uint8Array>) -> Option<String> {
    DatasetSpec::find_by_files(&convert_files(names, contents)).map(|dataset| dataset.name.into())
}

/// The message for a failed download of `dataset` from `url`.
#[wasm_bindgen(js_name = formatDownloadError)]
pub fn format_download_error(dataset: &str, url: &str, cause: &str) -> JsResult<String> {
    Ok(find_dataset(dataset)?.create_download_error(url, cause).to_string())
}

#[derive(Deserialize, Tsify)]
pub struct TrialResultList(Vec<TrialResult>);

#[wasm_bindgen(js_name = getExperimentStatus)]
pub fn get_experiment_status(
    experiment: &str,
    datasets: Vec<String>,
    results: Ts<TrialResultList>,
) -> JsResult<Ts<ExperimentStatus>> {
    let mut results = results.to_rust()?.0.into_iter().collect();
    Ok(api::get_experiment_status(experiment, &datasets, &mut results)?.into_ts()?)
}

#[wasm_bindgen]
pub struct TrialJob(experiments::TrialJob);

impl_job_methods!(TrialJob, |trial| &mut trial.0);

#[wasm_bindgen]
impl TrialJob {
    #[wasm_bindgen(constructor)]
    pub fn new(config: Ts<TrialConfig>, dataset: &Dataset) -> JsResult<TrialJob> {
        let config = config.to_rust()?;
        let run_config = parse_trial_settings(&config)?;
        Ok(Self(experiments::TrialJob::new(config, run_config, dataset.0.graph().clone())?))
    }

    /// Starts a trial on the planted graph that `config` specifies.
    #[wasm_bindgen(js_name = withGeneratedGraph)]
    pub fn with_generated_graph(config: Ts<TrialConfig>) -> JsResult<TrialJob> {
        let config = config.to_rust()?;
        let graph = config.generate_graph().ok_or_else(|| {
            JsError::new(&format!("this trial needs the dataset \"{}\"", config.dataset))
        })?;
        let run_config = parse_trial_settings(&config)?;
        Ok(Self(experiments::TrialJob::new(config, run_config, Arc::new(graph))?))
    }

    pub fn finish(self) -> JsResult<Ts<TrialResult>> {
        Ok(self.0.finish().into_ts()?)
    }
}
