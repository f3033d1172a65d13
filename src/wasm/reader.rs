//! The page's file importer. It is a separate module, so that a first visit does not download it.

mod shared;

use js_sys::{Function, Uint8Array};
use npivgae::analysis::GraphSummary;
use npivgae::api::{FieldValues, ImportedWorkspace, Workspace};
use npivgae::io::import::{self, ImportOptions, TablePreview};
use serde::Serialize;
use shared::{JsResult, convert_error, convert_files};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

fn main() {
    shared::install_panic_hook();
}

#[derive(Serialize, Tsify)]
pub struct ImportedGraph {
    summary: GraphSummary,
    previews: Vec<TablePreview>,
    /// The argument of `Dataset.open` in the trainer module.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Uint8Array<ArrayBuffer>")]
    graph: Uint8Array,
    /// If the input is a workspace file, the names and values of its run's settings.
    settings: Option<Vec<(String, String)>>,
}

#[derive(Serialize, Tsify)]
pub struct PreviewList(Vec<TablePreview>);

#[wasm_bindgen(js_name = checkSize)]
pub fn check_size(file_count: usize, byte_count: f64) -> JsResult<()> {
    Ok(import::check_size(file_count, byte_count as u64)?)
}

/// `on_progress(fraction)` is called periodically. An exception that it throws is ignored.
#[wasm_bindgen(js_name = readFiles)]
pub fn read_files(
    names: Vec<String>,
    contents: Vec<Uint8Array>,
    options: Ts<ImportOptions>,
    on_progress: &Function,
) -> JsResult<Ts<ImportedGraph>> {
    let report_progress = |fraction: f64| drop(on_progress.call1(&JsValue::NULL, &fraction.into()));
    let ImportedWorkspace { workspace, previews, saved_config } =
        Workspace::import(&convert_files(names, contents), &options.to_rust()?, &report_progress)
            .map_err(convert_error)?;
    let result = ImportedGraph {
        summary: workspace.summarize_graph(),
        previews,
        graph: workspace.serialize_graph().as_slice().into(),
        settings: saved_config.map(|config| FieldValues::from(&config).0.into_iter().collect()),
    };
    // The worker is terminated next, which frees a million ids faster than dropping each one.
    std::mem::forget(workspace);
    Ok(result.into_ts()?)
}

#[wasm_bindgen(js_name = previewFiles)]
pub fn preview_files(
    names: Vec<String>,
    contents: Vec<Uint8Array>,
    options: Ts<ImportOptions>,
) -> JsResult<Ts<PreviewList>> {
    let previews = import::build_previews(&convert_files(names, contents), &options.to_rust()?);
    Ok(PreviewList(previews).into_ts()?)
}
