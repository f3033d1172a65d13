//! Imports NumPy arrays as node features, labels or the graph.

mod npy;

use itertools::{Either, Itertools};

use self::npy::{CooMatrix, DenseArray, SPARSE_COMPONENTS};
use super::attributes::{AttributeColumn, ColumnGroup};
use super::builder::ImportBuilder;
use super::column_names::{CLASS_NAMES, rank_name};
use super::notes::quote_text;
use super::{ColumnRole, InputFile};
use crate::graph::Node;
use crate::linalg::CsrMatrix;
use crate::{Error, Result};

const EDGE_ARRAY_NAMES: &str =
    "edgeindex edges edgelist adj adjacency adjmatrix adjacencymatrix network";

pub struct NamedArray {
    /// The file name. For a member of an `.npz`, `"<archive>, <member>"`.
    name: String,
    values: Result<ArrayValues>,
}

enum ArrayValues {
    Dense(DenseArray),
    Sparse(CooMatrix),
}

pub fn is_array(file: &InputFile) -> bool {
    file.bytes.starts_with(b"\x93NUMPY")
}

/// Parses `files`, grouping the components of each SciPy sparse matrix into one array.
pub fn load_arrays<'a>(files: impl Iterator<Item = &'a InputFile>) -> Result<Vec<NamedArray>> {
    let files: Vec<_> = files.collect();
    let find_component = |stem: &str, find_component: &str| {
        files.iter().copied().find(|file| {
            file.name.trim_end_matches(".npy").strip_prefix(stem) == Some(find_component)
        })
    };
    let mut arrays = Vec::new();
    for file in &files {
        let name = file.name.trim_end_matches(".npy");
        let stem =
            SPARSE_COMPONENTS.iter().find_map(|find_component| name.strip_suffix(find_component));
        match stem.filter(|stem| find_component(stem, "shape").is_some()) {
            Some(stem) if name.ends_with("data") => arrays.push(NamedArray {
                name: stem.trim_end_matches([',', ' ', '_']).into(),
                values: Ok(ArrayValues::Sparse(npy::read_sparse_matrix(file, |name| {
                    find_component(stem, name)
                })?)),
            }),
            Some(_) => {}
            None => arrays.push(NamedArray {
                name: file.name.clone(),
                values: npy::read_dense_array(file).map(ArrayValues::Dense),
            }),
        }
    }
    Ok(arrays)
}

/// Whether the name of any of `arrays` is in [`EDGE_ARRAY_NAMES`].
pub fn has_graph(arrays: &[NamedArray]) -> bool {
    arrays.iter().any(|array| array.has_name_in(EDGE_ARRAY_NAMES))
}

/// Removes the edge index or adjacency matrix from `arrays` and reads it as the graph. With
/// `is_only_input`, a single array is the graph regardless of its name.
pub fn take_graph(
    arrays: &mut Vec<NamedArray>,
    is_only_input: bool,
) -> Result<Option<ImportBuilder>> {
    let named_index = arrays.iter().position(|array| array.has_name_in(EDGE_ARRAY_NAMES));
    let Some(index) = named_index.or((is_only_input && arrays.len() == 1).then_some(0)) else {
        return Ok(None);
    };
    let NamedArray { name, values } = arrays.remove(index);
    let mut builder = ImportBuilder::new(&name);
    let values = values?;
    match &values {
        ArrayValues::Dense(DenseArray { shape: [height, width], values })
            if height != width
                && [height, width].contains(&&2)
                && values.iter().all(|&id| id >= 0.0 && id.fract() == 0.0) =>
        {
            // Only the row counts of the other arrays reveal trailing isolated nodes.
            let max_id = values.iter().fold(0, |max_id, &id| max_id.max(id as u64));
            let row_counts = arrays
                .iter()
                .flat_map(|array| &array.values)
                .map(|values| values.shape()[0] as u64);
            let node_count = row_counts
                .filter(|&height| height > max_id)
                .min()
                .unwrap_or(max_id.saturating_add(1));
            builder.add_numbered_nodes(
                0..builder.check_declared_node_count(node_count, 8 * values.len())?,
                None,
            )?;
            let (edge_stride, endpoint_stride) = if *width == 2 { (2, 1) } else { (1, *width) };
            for index in (0..values.len() / 2).map(|edge| edge * edge_stride) {
                builder.add_edge(
                    values[index] as Node,
                    values[index + endpoint_stride] as Node,
                    None,
                );
            }
        }
        _ if values.shape()[0] == values.shape()[1] => {
            values.check_finite(&name)?;
            let entry_count = values.iter_entries().count();
            let node_count =
                builder.check_declared_node_count(values.shape()[0] as u64, 8 * entry_count)?;
            builder.add_numbered_nodes(0..node_count, None)?;
            values.iter_entries().for_each(|([a, b], weight)| builder.add_edge(a, b, Some(weight)));
        }
        _ => {
            return Err(Error::in_file(
                &name,
                None,
                "this array is neither pairs of nodes nor a square matrix. If it holds features, load it with an edge list",
            ));
        }
    }
    builder.notes.push(format!("Edges come from {name}."));
    Ok(Some(builder))
}

impl ArrayValues {
    fn shape(&self) -> [usize; 2] {
        match self {
            Self::Dense(dense) => dense.shape,
            Self::Sparse(sparse) => sparse.shape,
        }
    }

    /// The row, column and value of each nonzero entry, in row-major order.
    fn iter_entries(&self) -> impl Iterator<Item = ([u32; 2], f64)> {
        let entries = match self {
            Self::Dense(DenseArray { shape: [_, width], values }) => {
                Either::Left(values.chunks(*width).zip(0..).flat_map(|(values, row)| {
                    values.iter().zip(0..).map(move |(&value, column)| ([row, column], value))
                }))
            }
            Self::Sparse(sparse) => Either::Right(sparse.entries.iter().copied()),
        };
        entries.filter(|entry| entry.1 != 0.0)
    }

    fn check_finite(&self, file_name: &str) -> Result<()> {
        let infinite = self.iter_entries().find(|entry| entry.1.is_infinite());
        let Some(([row, column], value)) = infinite else { return Ok(()) };
        let message = format!(
            "{value} at index [{row}, {column}] is not a finite number. Correct it or make it NaN"
        );
        Err(Error::in_file(file_name, None, message))
    }

    /// Converts the array to a feature matrix. NaN is a missing value and becomes 0, as in a table.
    fn to_features(&self) -> CsrMatrix {
        let [height, width] = self.shape();
        let mut entries = self.iter_entries().filter(|entry| !entry.1.is_nan()).peekable();
        let mut matrix = CsrMatrix::new(width);
        for row in 0..height as u32 {
            let row = entries.peeking_take_while(|entry| entry.0[0] == row);
            matrix.push_row(row.map(|([_, column], x)| (column, x.clamp(-1e30, 1e30) as f32)));
        }
        matrix
    }
}

impl NamedArray {
    fn has_name_in(&self, list: &str) -> bool {
        let own = self.name.rsplit(", ").next().unwrap_or_default();
        rank_name(own.split('.').next().unwrap_or_default(), list).is_some()
    }

    /// Adds `arrays` as features or labels. An `.npz` often contains other data, such as masks, so
    /// it is an error only if none of its arrays is usable.
    pub fn add_node_arrays(arrays: Vec<Self>, builder: &mut ImportBuilder) -> Result<()> {
        let mut rejected: Vec<(String, Error)> = Vec::new();
        let mut used_names = vec![builder.file_name.clone()];
        for array in arrays {
            // An infinite value is an error even if another array of the file is usable.
            if let Ok(values) = &array.values
                && values.shape()[0] == builder.graph.ids().len()
            {
                values.check_finite(&array.name)?;
            }
            let name = array.name.clone();
            match array.add_to_builder(builder) {
                Ok(()) => used_names.push(name),
                Err(error) => rejected.push((name, error)),
            }
        }
        let get_file_name = |name: &'_ str| name.split(", ").next().map(String::from);
        if let Some((_, error)) = rejected.iter().find(|entry| {
            !used_names.iter().any(|name| get_file_name(name) == get_file_name(&entry.0))
        }) {
            return Err(error.clone());
        }
        builder
            .notes
            .push_list("Not used", &rejected.into_iter().map(|entry| entry.0).collect::<Vec<_>>());
        Ok(())
    }

    fn add_to_builder(self, builder: &mut ImportBuilder) -> Result<()> {
        let is_named_label = self.has_name_in(CLASS_NAMES) || self.has_name_in("y nodelabels");
        let name = self.name;
        let values = self.values?;
        let [height, width] = values.shape();
        if height != builder.graph.ids().len() {
            return Err(builder.create_row_count_error(&name, height));
        }
        let message = "an array has no ids, so the graph's must count from 0 or 1. Save it as a table with a column of ids";
        let nodes = builder
            .list_nodes_in_row_order()
            .ok_or_else(|| Error::in_file(&name, None, message))?;
        let is_integral = values.iter_entries().all(|(_, x)| x.is_nan() || x.fract() == 0.0);
        let is_one_hot = values.iter_entries().tuple_windows().all(|(a, b)| a.0[0] != b.0[0]);
        if !is_named_label && name.contains(", ") && (width == 1 || name.contains("mask")) {
            return Err(Error::in_file(
                &name,
                None,
                "this array is not named as features or labels. Rename it",
            ));
        } else if is_integral && is_one_hot && (is_named_label || width == 1) {
            let mut column = AttributeColumn::new(0, "class", quote_text(&name));
            let mut classes = vec![(width == 1).then_some(0.0); height];
            for ([row, index], value) in values.iter_entries() {
                // -1 is the conventional marker of a missing label.
                let class = if width == 1 { value } else { index.into() };
                classes[row as usize] = (class != -1.0 && !value.is_nan()).then_some(class);
            }
            for (&node, class) in nodes.iter().zip(classes) {
                column.push(node, &class.map_or(String::new(), |class| class.to_string()));
            }
            column.role = Some(ColumnRole::Label);
            let columns = vec![column];
            let decimal_marks = ['.', ','];
            builder.attributes.groups.push(ColumnGroup {
                table_name: name,
                columns,
                decimal_marks,
                in_graph_file: false,
            });
        } else if is_named_label {
            return Err(Error::in_file(
                &name,
                None,
                "labels must give each node one class. Save them so",
            ));
        } else {
            builder
                .notes
                .push(format!("The rows of {name} are the features of the nodes, in order."));
            builder.attributes.missing_value_count +=
                values.iter_entries().filter(|entry| entry.1.is_nan()).count();
            builder.attributes.matrices.push((values.to_features(), nodes));
        }
        Ok(())
    }
}
