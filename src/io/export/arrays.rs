//! Serializes results as NumPy arrays.

use itertools::Itertools;
use npyz::{AutoSerialize, DType, Serialize, WriteOptions, WriterBuilder};

use super::tables::build_curve_rows;
use super::{Export, ExportFormat, get_memberships, has_blocks};

use crate::graph::Graph;
use crate::linalg::Matrix;

use crate::settings::Choice;
use crate::tasks::classification::Classification;
use crate::tasks::link_prediction::ScoredLink;
use crate::train::Checkpoint;

pub const FORMAT: ExportFormat = ExportFormat {
    choice: Choice { name: "npy", label: "NumPy", help: "Row i of each array is the node ids[i]." },
    files: &[
        Export::new("ids.npy", |checkpoint| Ok(serialize_strings(checkpoint.run.graph().ids()))),
        Export::new("names.npy", |checkpoint| {
            Ok(serialize_strings(checkpoint.run.graph().names().unwrap_or_default()))
        })
        .with_availability(|checkpoint| checkpoint.run.graph().names().is_some()),
        Export::new("embeddings.npy", |checkpoint| {
            Ok(serialize_matrix(checkpoint.fitted_model().embedding()))
        }),
        Export::new("memberships.npy", |checkpoint| {
            Ok(serialize_matrix(get_memberships(checkpoint)))
        })
        .with_availability(has_blocks),
        Export::new("pi.npy", |checkpoint| Ok(serialize_matrix(checkpoint.fitted_model().pi()))),
        Export::new("curves.npy", |checkpoint| Ok(serialize_curves(checkpoint))),
    ],
};

fn serialize_npy<'a, T: Serialize + ?Sized + 'a>(
    dtype: DType,
    shape: &[usize],
    values: impl IntoIterator<Item = &'a T>,
) -> Vec<u8> {
    let mut bytes = Vec::new();
    let shape = shape.iter().map(|&size| size as u64).collect_vec();
    let write = || {
        let mut writer =
            WriteOptions::new().dtype(dtype).shape(&shape).writer(&mut bytes).begin_nd()?;
        values.into_iter().try_for_each(|value| writer.push(value))?;
        writer.finish()
    };
    write().expect("the value count matches the shape");
    bytes
}

/// A `float32` array of shape `(ncols, nrows)`, so that an embedding has one row per node.
fn serialize_matrix(matrix: &Matrix) -> Vec<u8> {
    serialize_npy(f32::default_dtype(), &[matrix.ncols(), matrix.nrows()], matrix.as_slice())
}

/// A NumPy array of fixed-width Unicode strings, which loads without pickle.
pub fn serialize_strings(texts: &[impl AsRef<str>]) -> Vec<u8> {
    let width = texts.iter().map(|text| text.as_ref().chars().count()).fold(1, usize::max);
    let dtype = DType::new_scalar(format!("<U{width}").parse().expect("a valid type"));
    serialize_npy(dtype, &[texts.len()], texts.iter().map(AsRef::as_ref))
}

fn serialize_curves(checkpoint: Checkpoint) -> Vec<u8> {
    let (names, rows) = build_curve_rows(checkpoint);
    serialize_npy(f64::default_dtype(), &[rows.len(), names.len()], rows.iter().flatten())
}

/// A `float64` array of shape `(links, 4)`: source index, target index, probability and score.
pub fn serialize_links(links: &[ScoredLink]) -> Vec<u8> {
    let row = |ScoredLink { nodes: [i, j], probability, score }: &ScoredLink| {
        [f64::from(*i), f64::from(*j), probability.unwrap_or(f64::NAN), f64::from(*score)]
    };
    serialize_npy(
        f64::default_dtype(),
        &[links.len(), 4],
        &links.iter().flat_map(row).collect_vec(),
    )
}

pub fn serialize_labels(graph: &Graph, classification: &Classification) -> Vec<u8> {
    let names =
        |labels| classification.predictions.iter().map(move |&class| get_class_name(labels, class));
    serialize_strings(&graph.labels().into_iter().flat_map(names).collect_vec())
}

fn get_class_name(labels: &crate::graph::Labels, class: u32) -> &str {
    &labels.classes[class as usize]
}
