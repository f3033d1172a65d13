//! The t-SNE coordinates of each node, as CSV.

use super::tables::serialize_node_table;
use super::{Export, ExportFormat};
use crate::Result;
use crate::analysis::tsne::compute_tsne;
use crate::linalg::Matrix;
use crate::settings::Choice;
use crate::train::Checkpoint;

/// The only file of the `tsne` format.
pub const TSNE_FILE_NAME: &str = "tsne.csv";

pub const FORMAT: ExportFormat = ExportFormat {
    choice: Choice { name: "tsne", label: "t-SNE", help: "Two coordinates for each node." },
    files: &[Export::new(TSNE_FILE_NAME, serialize_tsne)],
};

fn serialize_tsne(checkpoint: Checkpoint) -> Result<Vec<u8>> {
    let positions = compute_tsne(checkpoint.fitted_model().embedding(), |_, _| ())?;
    Ok(serialize_positions(checkpoint, positions))
}

/// Serializes [`TSNE_FILE_NAME`], or returns `None` once `should_cancel` returns true.
/// `should_cancel` receives the completed fraction.
///
/// # Errors
/// Fails if the graph is too small or too large for t-SNE.
#[cfg(panic = "unwind")]
pub fn serialize_tsne_until(
    checkpoint: Checkpoint,
    should_cancel: impl FnMut(f64) -> bool + Send,
) -> Result<Option<Vec<u8>>> {
    let embedding = checkpoint.fitted_model().embedding();
    let positions = crate::analysis::tsne::compute_tsne_until(embedding, should_cancel)?;
    Ok(positions.map(|positions| serialize_positions(checkpoint, positions)))
}

fn serialize_positions(checkpoint: Checkpoint, positions: Vec<f32>) -> Vec<u8> {
    serialize_node_table(
        checkpoint.run.graph(),
        None,
        "x",
        &Matrix::from_vec(2, positions.len() / 2, positions),
    )
}
