//! Barnes-Hut t-SNE, as in the paper's Figure 4.

use bhtsne::{Neighbor, tSNE};
use rand::RngExt;

use super::{PcaProjector, find_nearest_neighbors};
use crate::linalg::{Matrix, parallel};
use crate::rng::RngStream;
use crate::{Error, Result};

const PERPLEXITY: f32 = 30.0;
const EPOCH_COUNT: usize = 650;
const EARLY_EXAGGERATION_EPOCHS: usize = 150;
const BARNES_HUT_THETA: f32 = 0.5;
/// The maximum node count. The neighbor search is quadratic, and takes minutes on a larger graph.
const MAX_NODES: usize = 50_000;
/// The approximate fraction of the total time that the neighbor search takes.
pub const NEIGHBOR_SEARCH_FRACTION: f64 = 0.1;

/// Checks that t-SNE and UMAP support a graph of `node_count` nodes.
///
/// # Errors
/// Fails unless `node_count` is from 3 to 50,000.
pub fn check_size(node_count: usize) -> Result<()> {
    if (3..=MAX_NODES).contains(&node_count) {
        return Ok(());
    }
    Err(Error::NodeCount { operation: "t-SNE or UMAP", node_count, min: 3, max: MAX_NODES })
}

/// Returns the interleaved x and y coordinates of each column of `embedding` (latent × nodes).
///
/// `on_progress` receives the completed fraction and the current coordinates, which are empty during
/// the neighbor search.
///
/// # Errors
/// See [`check_size`].
pub fn compute_tsne(
    embedding: &Matrix,
    mut on_progress: impl FnMut(f64, &[f32]) + Send,
) -> Result<Vec<f32>> {
    let node_count = embedding.ncols();
    check_size(node_count)?;
    let neighbor_count = (node_count - 1).min(3 * PERPLEXITY as usize);
    let neighbors = find_nearest_neighbors(embedding, neighbor_count, |fraction| {
        on_progress(NEIGHBOR_SEARCH_FRACTION * fraction, &[]);
    });
    let to_neighbor = |(node, distance)| Neighbor { index: node as usize, distance };
    let neighbors: Vec<Vec<_>> =
        neighbors.into_iter().map(|row| row.into_iter().map(to_neighbor).collect()).collect();
    let initial_positions = compute_initial_positions(embedding);
    let samples = vec![(); node_count];
    Ok(parallel::run_single_threaded(|| {
        let mut tsne: tSNE<f32, ()> = tSNE::new(&samples);
        tsne.perplexity(neighbor_count as f32 / 3.0)
            .epochs(EPOCH_COUNT)
            .initial_embedding(initial_positions)
            .stop_lying_epoch(EARLY_EXAGGERATION_EPOCHS)
            .momentum_switch_epoch(EARLY_EXAGGERATION_EPOCHS)
            // This is scikit-learn's learning rate times 4, because bhtsne's gradient omits that
            // factor.
            .learning_rate((node_count as f32 / 12.0).max(200.0))
            .epoch_callback(|epoch, positions| {
                let fraction = NEIGHBOR_SEARCH_FRACTION
                    + (1.0 - NEIGHBOR_SEARCH_FRACTION) * (epoch + 1) as f64 / EPOCH_COUNT as f64;
                on_progress(fraction, positions);
            });
        tsne.barnes_hut_with_neighbors(BARNES_HUT_THETA, &neighbors).embedding()
    }))
}

/// Like [`compute_tsne`], but stops and returns `None` once `should_cancel` returns true. That
/// function receives the completed fraction.
///
/// bhtsne owns the optimization loop, and its callback cannot end it. Cancellation therefore unwinds
/// the stack, which Wasm does not support: the page terminates the worker instead.
///
/// # Errors
/// See [`check_size`].
#[cfg(panic = "unwind")]
pub fn compute_tsne_until(
    embedding: &Matrix,
    mut should_cancel: impl FnMut(f64) -> bool + Send,
) -> Result<Option<Vec<f32>>> {
    use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
    struct Cancelled;

    let on_progress = |fraction, _: &[f32]| {
        if should_cancel(fraction) {
            // Unlike `panic!`, `resume_unwind` does not call the panic hook, so nothing is printed.
            resume_unwind(Box::new(Cancelled));
        }
    };
    match catch_unwind(AssertUnwindSafe(|| compute_tsne(embedding, on_progress))) {
        Ok(result) => result.map(Some),
        Err(payload) if payload.is::<Cancelled>() => Ok(None),
        Err(payload) => resume_unwind(payload),
    }
}

/// Returns the initial positions from a PCA of `embedding`, which makes the layout deterministic.
/// Jitter separates coincident nodes.
fn compute_initial_positions(embedding: &Matrix) -> Vec<f32> {
    let points = PcaProjector::default().project(embedding, 0).points;
    let scale = 1e-3 / points.amax().max(1e-30);
    let mut rng = RngStream::Noise.create_rng(0);
    points.iter().map(|x| scale * x + rng.random_range(-1e-5..1e-5)).collect()
}
