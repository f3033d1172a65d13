//! Exact k-nearest-neighbor search, the input of t-SNE and UMAP.

use crate::linalg::matmul::{OutputMode, matmul};
use crate::linalg::{Matrix, center_columns, column};

/// The number of query nodes per matrix product.
const BATCH_SIZE: usize = 32;

/// Returns each node's `k` nearest other nodes with their Euclidean distances, nearest first.
///
/// `embedding` is latent × nodes, and `k` must be in `1..nodes`. Distances are measured after
/// centering the embedding and scaling its largest absolute value to 1. The search takes
/// O(nodes² · latent) time, and calls `on_progress` with the completed fraction after each batch.
pub fn find_nearest_neighbors(
    embedding: &Matrix,
    k: usize,
    mut on_progress: impl FnMut(f64),
) -> Vec<Vec<(u32, f32)>> {
    let mut points = embedding.clone();
    center_columns(&mut points);
    points /= points.amax().max(1e-30);
    let node_count = points.ncols();
    let transposed = points.transpose();
    let squared_norms: Vec<f32> = points.column_iter().map(|point| point.norm_squared()).collect();
    let mut neighbors = Vec::with_capacity(node_count);
    let mut keys = Vec::with_capacity(node_count);
    for start in (0..node_count).step_by(BATCH_SIZE) {
        let batch = points.columns(start, BATCH_SIZE.min(node_count - start)).into_owned();
        let mut dots = Matrix::zeros(node_count, batch.ncols());
        matmul(&mut dots, OutputMode::Overwrite, &transposed, &batch);
        for node in start..start + batch.ncols() {
            let squared_distances = (column(&dots, node - start).iter().zip(&squared_norms)).map(
                |(dot, squared_norm)| (squared_norms[node] + squared_norm - 2.0 * dot).max(0.0),
            );
            keys.clear();
            keys.extend(squared_distances.zip(0..).map(encode_key));
            keys.swap_remove(node);
            keys.select_nth_unstable(k - 1);
            keys[..k].sort_unstable();
            neighbors.push(keys[..k].iter().copied().map(decode_key).collect());
        }
        on_progress(neighbors.len() as f64 / node_count as f64);
    }
    neighbors
}

/// Packs `squared_distance` and `node` into a sort key. Non-negative floats are ordered like their
/// bit patterns.
#[inline(always)]
fn encode_key((squared_distance, node): (f32, u64)) -> u64 {
    u64::from(squared_distance.to_bits()) << 32 | node
}

/// Returns the node index and the distance that `key` encodes.
fn decode_key(key: u64) -> (u32, f32) {
    (key as u32, f32::from_bits((key >> 32) as u32).sqrt())
}
