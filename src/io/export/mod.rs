//! Serializes results for other programs, keyed by the user's node ids.
//!
//! To add a format, write a module with a `FORMAT` constant and list it in [`FORMATS`].

mod arrays;
mod gexf;
mod graphml;
mod networks;
mod projector;
mod result_table;
mod tables;
mod tsne;
mod weights;

pub use arrays::serialize_strings;
pub use result_table::serialize_result_table;
pub use tables::{serialize_labels, serialize_links};
pub use tsne::TSNE_FILE_NAME;
#[cfg(panic = "unwind")]
pub use tsne::serialize_tsne_until;

use crate::Result;
use crate::graph::Graph;
use crate::linalg::Matrix;
use crate::settings::Choice;
use crate::tasks::classification::Classification;
use crate::tasks::link_prediction::ScoredLink;
use crate::train::Checkpoint;

/// Every export format, in the order in which the front ends list them.
pub const FORMATS: &[ExportFormat] = &[
    tables::FORMAT,
    arrays::FORMAT,
    projector::FORMAT,
    gexf::FORMAT,
    graphml::FORMAT,
    weights::FORMAT,
    tsne::FORMAT,
];

/// A group of files that the user selects together.
pub struct ExportFormat {
    /// The format's name for `--export`, with its label and help text.
    pub choice: Choice,
    /// The files of this format, whether or not a given run has them.
    pub files: &'static [Export],
}

/// One file, computed from one run at one step.
pub struct Export {
    /// The name of the file, which is unique across all formats.
    pub file_name: &'static str,
    /// Whether the run has the data for this file.
    pub is_available: fn(Checkpoint) -> bool,
    /// Returns the file's content.
    pub serialize: fn(Checkpoint) -> Result<Vec<u8>>,
}

impl Export {
    const fn new(file_name: &'static str, serialize: fn(Checkpoint) -> Result<Vec<u8>>) -> Self {
        Self { file_name, is_available: |_| true, serialize }
    }

    const fn with_availability(self, is_available: fn(Checkpoint) -> bool) -> Self {
        Self { is_available, ..self }
    }
}

/// The files of all [`FORMATS`].
pub fn iter_exports() -> impl Iterator<Item = &'static Export> {
    FORMATS.iter().flat_map(|format| format.files)
}

/// Serializes `links` as `csv` or `npy`. Returns `None` for any other `format`.
pub fn serialize_links_as(format: &str, graph: &Graph, links: &[ScoredLink]) -> Option<Vec<u8>> {
    match format {
        "csv" => Some(serialize_links(graph, links)),
        "npy" => Some(arrays::serialize_links(links)),
        _ => None,
    }
}

/// Serializes the predicted labels as `csv` or `npy`. Returns `None` for any other `format`.
pub fn serialize_labels_as(
    format: &str,
    graph: &Graph,
    classification: &Classification,
) -> Option<Vec<u8>> {
    match format {
        "csv" => Some(serialize_labels(graph, classification)),
        "npy" => Some(arrays::serialize_labels(graph, classification)),
        _ => None,
    }
}

fn has_blocks(checkpoint: Checkpoint) -> bool {
    checkpoint.fitted_model().blocks().is_some()
}

/// The block memberships, blocks × n, or the embedding of a model without blocks.
fn get_memberships(checkpoint: Checkpoint<'_>) -> &Matrix {
    let model = checkpoint.fitted_model();
    model.blocks().map_or(model.embedding(), |blocks| &blocks.memberships)
}
