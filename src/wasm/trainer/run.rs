//! One run. Its views, queries and exports are of its displayed step.

use npivgae::analysis::{EditResult, GraphEdits, NodeDetails, NodeTablePage, NodeTableQuery};
use npivgae::api::{
    self, AvailableExports, ColorValues, DEFAULT_RUN_NAME, FieldValues, RestartPolicy, RunId,
    RunResult, RunSnapshot, SaveContent, Subgraph, Workspace,
};
use npivgae::models::autoencoder::DenseNegativeLoss;
use npivgae::train::{Job, Report, StepChoice};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::JsResult;
use super::dataset::Dataset;
use super::job::impl_job_methods;
use super::shards::impl_shard_methods;
use crate::shared::convert_error;

const RUN_ID: RunId = RunId::Named(DEFAULT_RUN_NAME);

/// A workspace with one run.
#[wasm_bindgen]
pub struct Run(Workspace);

impl Run {
    pub(crate) fn inner(&self) -> &api::Run {
        self.0.get_run(DEFAULT_RUN_NAME).expect("the constructor started the run")
    }

    fn inner_mut(&mut self) -> &mut api::Run {
        self.0.get_run_mut(DEFAULT_RUN_NAME).expect("the constructor started the run")
    }

    fn begin_step(&mut self, _run_index: usize) -> Option<&mut DenseNegativeLoss> {
        self.inner_mut().trainer_mut().begin_step()
    }
}

impl_job_methods!(Run, |run| run.inner_mut());
impl_shard_methods!(Run);

#[wasm_bindgen]
impl Run {
    /// Creates a run with the settings `values`, or resumes `saved_file`, a result of `save`, with
    /// them. `on_progress(fraction)` is called periodically during a block search.
    #[wasm_bindgen(constructor)]
    pub fn new(
        dataset: &Dataset,
        values: Ts<FieldValues>,
        saved_file: Option<Vec<u8>>,
        on_progress: Option<js_sys::Function>,
    ) -> JsResult<Run> {
        let config = values.to_rust()?.parse_run_config()?;
        let mut workspace = dataset.0.clone_without_runs();
        let mut startup = workspace.create_run(config, saved_file.as_deref());
        if let Some(on_progress) = on_progress {
            startup.step();
            while !startup.is_finished() {
                // An exception that `on_progress` throws is ignored.
                _ = on_progress.call1(&JsValue::NULL, &startup.completed_fraction().into());
                startup.step();
            }
        }
        workspace.insert_run(DEFAULT_RUN_NAME, startup.finish()?);
        Ok(Self(workspace))
    }

    #[wasm_bindgen(js_name = updateConfig)]
    pub fn update_config(
        &mut self,
        values: Ts<FieldValues>,
        policy: Ts<RestartPolicy>,
    ) -> JsResult<()> {
        let config = values.to_rust()?.parse_run_config()?;
        Ok(self.inner_mut().update_config(config, policy.to_rust()?)?)
    }

    pub fn reset(&mut self) {
        self.inner_mut().reset();
    }

    #[wasm_bindgen(js_name = selectStep)]
    pub fn select_step(&mut self, step: Ts<StepChoice>) -> JsResult<()> {
        self.inner_mut().select_step(step.to_rust()?);
        Ok(())
    }

    #[wasm_bindgen(js_name = takeSnapshot)]
    pub fn take_snapshot(&mut self) -> JsResult<Ts<RunSnapshot>> {
        Ok(self.inner_mut().take_snapshot().into_ts()?)
    }

    #[wasm_bindgen(js_name = getReport)]
    pub fn get_report(&self) -> JsResult<Ts<Report>> {
        Ok(self.inner().trainer().build_report().into_ts()?)
    }

    #[wasm_bindgen(js_name = getResult)]
    pub fn get_result(&self) -> JsResult<Ts<RunResult>> {
        Ok(self.inner().get_result().into_ts()?)
    }

    /// The embedding, n × latent, in row-major order.
    #[wasm_bindgen(js_name = getEmbedding)]
    pub fn get_embedding(&self) -> Vec<f32> {
        self.inner().checkpoint().fitted_model().embedding().as_slice().to_vec()
    }

    #[wasm_bindgen(js_name = extractSubgraph)]
    pub fn extract_subgraph(&self, root: u32, max_node_count: usize) -> JsResult<Ts<Subgraph>> {
        Ok(self.0.extract_subgraph(root, max_node_count).into_ts()?)
    }

    #[wasm_bindgen(js_name = getColumn)]
    pub fn get_column(&self, key: &str) -> JsResult<Ts<ColorValues>> {
        Ok(self.inner().get_color_values(key).into_ts()?)
    }

    #[wasm_bindgen(js_name = queryTable)]
    pub fn query_table(&self, query: Ts<NodeTableQuery>) -> JsResult<Ts<NodeTablePage>> {
        Ok(query.to_rust()?.build_page(self.inner().checkpoint()).into_ts()?)
    }

    #[wasm_bindgen(js_name = getNodeDetails)]
    pub fn get_node_details(&self, node: u32) -> JsResult<Ts<NodeDetails>> {
        Ok(NodeDetails::new(self.inner().checkpoint(), node).into_ts()?)
    }

    #[wasm_bindgen(js_name = evaluateEdits)]
    pub fn evaluate_edits(&mut self, edits: Ts<GraphEdits>) -> JsResult<Ts<EditResult>> {
        Ok(self.inner_mut().evaluate_edits(edits.to_rust()?)?.into_ts()?)
    }

    #[wasm_bindgen(js_name = parseFeatureValue)]
    pub fn parse_feature_value(&self, name: &str, text: &str) -> Option<f64> {
        self.0.graph().parse_feature_value(name, text)
    }

    #[wasm_bindgen(js_name = getFeatureNames)]
    pub fn get_feature_names(&self) -> Vec<String> {
        self.0.graph().feature_names().to_vec()
    }

    pub fn save(&self, include_graph: bool) -> JsResult<Vec<u8>> {
        let content = if include_graph { SaveContent::GraphAndRuns } else { SaveContent::RunsOnly };
        self.0.save_run(RUN_ID, content).map_err(convert_error)
    }

    #[wasm_bindgen(js_name = listExports)]
    pub fn list_exports(&self) -> JsResult<Ts<AvailableExports>> {
        Ok(self.0.list_exports(RUN_ID, None)?.into_ts()?)
    }

    pub fn export(&self, file_name: &str) -> JsResult<Vec<u8>> {
        self.0.export_file(RUN_ID, None, file_name).map_err(convert_error)
    }
}
