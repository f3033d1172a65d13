//! Per-node values in columns, shared by the node table, the color encodings and the exports.

use serde::Serialize;

use super::argmax_columns;
use crate::graph::{AttributeValues, Graph, Labels, Node};
use crate::train::Checkpoint;

/// Identifies and describes a column.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ColumnHeader {
    /// The column's identifier, unique among the columns of one run.
    pub key: String,
    /// The displayed name.
    pub label: String,
    /// The help text that describes the column's values.
    pub help: &'static str,
}

/// One value per node.
pub enum ColumnValues<'a> {
    /// Computed numbers. NaN marks a missing value.
    Numbers(Vec<f32>),
    /// Block indices.
    Blocks(Vec<u32>),
    /// Categorical text.
    Text(&'a Labels),
    /// A numeric attribute: its original text, and the value of each distinct text.
    Parsed(&'a Labels, &'a [Option<f64>]),
}

/// A column of the node table.
pub struct NodeColumn<'a> {
    /// The column's key and description.
    pub header: ColumnHeader,
    /// The column's values.
    pub values: ColumnValues<'a>,
}

/// Computes a column's values on demand.
type ValuesFactory<'a> = Box<dyn Fn() -> ColumnValues<'a> + 'a>;

/// Returns the header and the values factory of each column at `checkpoint`. Attributes are keyed
/// by index, so that an attribute named `degree` does not collide with a built-in column.
fn define_columns<'a>(checkpoint: Checkpoint<'a>) -> Vec<(ColumnHeader, ValuesFactory<'a>)> {
    let graph = checkpoint.run.graph();
    let model = checkpoint.fitted_model();
    let build_header = |key: &str, help| ColumnHeader { key: key.into(), label: key.into(), help };
    let mut columns = Vec::<(_, ValuesFactory)>::new();
    if let Some(labels) = graph.labels() {
        let header = build_header("label", "The node's class.");
        columns.push((header, Box::new(|| ColumnValues::Text(labels))));
    }
    let memberships = model.blocks().map(|blocks| &blocks.memberships);
    let block_help =
        memberships.map_or("The node's largest latent unit.", |_| "The node's likeliest block.");
    let compute_blocks =
        move || ColumnValues::Blocks(argmax_columns(memberships.unwrap_or(model.embedding())));
    columns.push((build_header("block", block_help), Box::new(compute_blocks)));
    columns.push((
        build_header("degree", "How many edges it has."),
        Box::new(|| ColumnValues::Numbers(compute_degrees(graph))),
    ));
    if let Some(memberships) = memberships {
        let compute_uncertainties =
            || ColumnValues::Numbers(memberships.column_iter().map(|q| 1.0 - q.max()).collect());
        let header = build_header("uncertainty", "One less its largest membership.");
        columns.push((header, Box::new(compute_uncertainties)));
    } else if checkpoint.has_log_sigma() {
        let compute_mean_sigmas = move || {
            let means = checkpoint.log_sigma().map(|log_sigma| log_sigma.map(f32::exp).row_mean());
            ColumnValues::Numbers(means.map_or(Vec::new(), |means| means.data.into()))
        };
        let header = build_header("uncertainty", "The mean σ of its posterior.");
        columns.push((header, Box::new(compute_mean_sigmas)));
    }
    for (index, attribute) in graph.attributes().iter().enumerate() {
        let header = ColumnHeader {
            key: format!("attribute{index}"),
            label: attribute.name().into(),
            help: "From your files.",
        };
        let parse_values = move || match attribute.values() {
            AttributeValues::Numeric { texts, numbers }
                if !texts.classes.iter().any(|text| is_identifier(text)) =>
            {
                ColumnValues::Parsed(texts, numbers)
            }
            _ => ColumnValues::Text(attribute.texts()),
        };
        columns.push((header, Box::new(parse_values)));
    }
    columns
}

/// Returns the header of each column, without computing any values.
pub fn list_column_headers(checkpoint: Checkpoint) -> Vec<ColumnHeader> {
    define_columns(checkpoint).into_iter().map(|(header, _)| header).collect()
}

fn compute_degrees(graph: &Graph) -> Vec<f32> {
    (0..graph.node_count() as Node).map(|node| graph.degree(node) as f32).collect()
}

/// Whether `text` is an identifier that conversion to a number would alter: `007`, `+44123`, or an
/// integer with more digits than `f64` represents exactly.
fn is_identifier(text: &str) -> bool {
    let digits = text.trim_start_matches(['+', '-']);
    let is_integer = digits.bytes().all(|byte| byte.is_ascii_digit());
    matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..])
        || is_integer && (text.starts_with('+') || digits.len() > f64::DIGITS as usize)
}

impl ColumnValues<'_> {
    /// Returns the numeric value of `node`, or `None` if the column is text or the value is
    /// missing.
    pub fn get_number(&self, node: usize) -> Option<f64> {
        match self {
            Self::Numbers(numbers) => Some(f64::from(numbers[node])).filter(|x| !x.is_nan()),
            Self::Blocks(blocks) => Some(blocks[node].into()),
            Self::Text(_) => None,
            Self::Parsed(texts, numbers) => numbers[texts.node_classes[node]? as usize],
        }
    }
}

impl<'a> NodeColumn<'a> {
    /// Computes every column at `checkpoint`.
    pub fn build_columns(checkpoint: Checkpoint<'a>) -> Vec<Self> {
        define_columns(checkpoint)
            .into_iter()
            .map(|(header, compute_values)| Self { header, values: compute_values() })
            .collect()
    }

    /// Computes only the column with `key`. Returns `None` if no column has that key.
    pub fn from_key(checkpoint: Checkpoint<'a>, key: &str) -> Option<Self> {
        let (header, compute_values) =
            define_columns(checkpoint).into_iter().find(|(header, _)| header.key == key)?;
        Some(Self { header, values: compute_values() })
    }

    /// Returns the value of `node` at full precision, or an empty string if it has none.
    pub fn format_value(&self, node: usize) -> String {
        match &self.values {
            ColumnValues::Numbers(numbers) if numbers[node].is_nan() => String::new(),
            ColumnValues::Numbers(numbers) => numbers[node].to_string(),
            ColumnValues::Blocks(blocks) => blocks[node].to_string(),
            ColumnValues::Text(labels) | ColumnValues::Parsed(labels, _) => labels.node_classes
                [node]
                .map_or(String::new(), |class| labels.classes[class as usize].clone()),
        }
    }

    /// Like [`Self::format_value`], but rounds the `uncertainty` column to three decimals for display.
    pub fn format_rounded_value(&self, node: usize) -> String {
        match &self.values {
            ColumnValues::Numbers(numbers) if self.header.key == "uncertainty" => {
                format!("{:.3}", numbers[node])
            }
            _ => self.format_value(node),
        }
    }
}
