//! TSV files for TensorFlow's Embedding Projector.

use itertools::Itertools;

use super::tables::serialize_matrix;
use super::{Export, ExportFormat};
use crate::analysis::NodeColumn;
use crate::io::import::escape_formula;
use crate::settings::Choice;
use crate::train::Checkpoint;

pub const FORMAT: ExportFormat = ExportFormat {
    choice: Choice {
        name: "projector",
        label: "Embedding Projector",
        help: "Load the first as vectors, and the second as metadata.",
    },
    files: &[
        Export::new("vectors.tsv", |checkpoint| Ok(serialize_vectors(checkpoint))),
        Export::new("metadata.tsv", |checkpoint| Ok(serialize_metadata(checkpoint))),
    ],
};

fn serialize_vectors(checkpoint: Checkpoint) -> Vec<u8> {
    serialize_matrix(checkpoint.fitted_model().embedding(), "\t")
}

/// The Embedding Projector's metadata. It does not support quoting, so tabs and line breaks in
/// cells become spaces.
fn serialize_metadata(checkpoint: Checkpoint) -> Vec<u8> {
    let graph = checkpoint.run.graph();
    let columns = NodeColumn::build_columns(checkpoint);
    let format_line = |cells: Vec<String>| {
        cells.iter().map(|cell| escape_formula(&cell.replace(['\t', '\r', '\n'], " "))).join("\t")
            + "\n"
    };
    let labels = columns.iter().map(|column| column.header.label.clone());
    let header = ["name".into(), "node".into()].into_iter().chain(labels).collect();
    let row = |node: usize| {
        let identifiers = [graph.node_name(node as u32).into(), graph.ids()[node].clone()];
        identifiers
            .into_iter()
            .chain(columns.iter().map(|column| column.format_value(node)))
            .collect()
    };
    [header]
        .into_iter()
        .chain((0..graph.node_count()).map(row))
        .map(format_line)
        .collect::<String>()
        .into()
}
