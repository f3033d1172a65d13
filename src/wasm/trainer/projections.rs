//! t-SNE, and the nearest-neighbor search for UMAP. An `embedding` is n × latent, row-major.

use js_sys::{Float32Array, Function};
use npivgae::analysis::{find_nearest_neighbors, tsne};
use npivgae::linalg::Matrix;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::JsResult;

/// For each node, its nearest nodes with their distances, by increasing distance.
#[derive(Serialize, Tsify)]
pub struct NeighborLists(Vec<Vec<(u32, f32)>>);

fn convert_embedding(embedding: &[f32], node_count: usize) -> JsResult<Matrix> {
    tsne::check_size(node_count)?;
    Ok(Matrix::from_column_slice(embedding.len() / node_count, node_count, embedding))
}

/// An exception that `on_progress` throws is ignored.
fn report_progress(on_progress: &Function, fraction: f64, positions: &[f32]) {
    _ = on_progress.call2(&JsValue::NULL, &fraction.into(), &Float32Array::from(positions));
}

/// Returns x and y for each node. `on_progress(fraction, positions)` is called periodically.
#[wasm_bindgen(js_name = computeTsne)]
pub fn compute_tsne(
    embedding: &[f32],
    node_count: usize,
    on_progress: &Function,
) -> JsResult<Vec<f32>> {
    Ok(tsne::compute_tsne(&convert_embedding(embedding, node_count)?, |fraction, positions| {
        report_progress(on_progress, fraction, positions);
    })?)
}

#[wasm_bindgen(js_name = findNeighbors)]
pub fn find_neighbors(
    embedding: &[f32],
    node_count: usize,
    neighbor_count: usize,
    on_progress: &Function,
) -> JsResult<Ts<NeighborLists>> {
    let points = convert_embedding(embedding, node_count)?;
    let neighbors = find_nearest_neighbors(&points, neighbor_count, |fraction| {
        report_progress(on_progress, tsne::NEIGHBOR_SEARCH_FRACTION * fraction, &[]);
    });
    Ok(NeighborLists(neighbors).into_ts()?)
}
