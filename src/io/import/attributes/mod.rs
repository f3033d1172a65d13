//! Converts node attribute columns to names, labels, a bipartition and features.

mod column;
mod features;
mod roles;

pub use column::AttributeColumn;
pub use roles::exclude_result_columns;

use self::features::FeatureBuilder;
use super::column_names::{PARTITION_NAMES, rank_name};
use super::limits::MAX_FEATURES;
use super::normalize::warn_near_duplicates;
use super::notes::{ImportDiagnostics, format_list, quote_text};
use super::{ColumnRole, TablePreview};
use crate::error::ImportError;
use crate::graph::{Attribute, GraphParts, Labels, Node};
use crate::linalg::CsrMatrix;
use crate::{Error, Result};

/// A table with more columns than this is a feature matrix, whose columns are not kept for display.
const MAX_ATTRIBUTE_COLUMNS: usize = 64;

/// The columns of one file.
pub struct ColumnGroup {
    /// The table's name, equal to [`TablePreview::table`].
    pub table_name: String,
    pub columns: Vec<AttributeColumn>,
    /// The decimal marks to try, in order of preference.
    pub decimal_marks: [char; 2],
    pub in_graph_file: bool,
}

#[derive(Default)]
pub struct Attributes {
    pub groups: Vec<ColumnGroup>,
    /// Feature matrices from arrays, each with the node of every row.
    pub matrices: Vec<(CsrMatrix, Vec<Node>)>,
    /// The number of values in `matrices` that were NaN.
    pub missing_value_count: usize,
    /// Whether the ids are a graph file's labels or names, and so already name the nodes.
    pub has_label_ids: bool,
}

impl Attributes {
    pub fn has_partition_column(&self) -> bool {
        self.groups.iter().flat_map(|group| &group.columns).any(|column| {
            column.role.map_or_else(
                || rank_name(&column.name, PARTITION_NAMES).is_some(),
                |role| role == ColumnRole::Side,
            )
        })
    }

    /// Infers the roles that the user has not assigned, and records all roles in `previews`.
    pub fn assign_roles(&mut self, node_count: usize, previews: &mut [TablePreview]) {
        roles::infer_roles(&mut self.groups, node_count, self.has_label_ids);
        for ColumnGroup { table_name: table, columns, .. } in &self.groups {
            if let Some(preview) = previews.iter_mut().find(|preview| preview.table == *table) {
                columns.iter().for_each(|column| {
                    preview.set_role(column.index, column.role.unwrap_or(ColumnRole::Unused))
                });
            }
        }
    }

    /// Adds the columns to `graph` according to their roles. Call [`Self::assign_roles`] first.
    pub fn add_to_graph(self, graph: &mut GraphParts, notes: &mut ImportDiagnostics) -> Result<()> {
        let mut missing_count = self.missing_value_count;
        let mut features = FeatureBuilder::default();
        let mut assigned_roles = Vec::new();
        for ColumnGroup { table_name: table, columns, decimal_marks, .. } in &self.groups {
            let mut used = Vec::new();
            let mut unused = Vec::new();
            for column in columns {
                let role = column.role.unwrap_or(ColumnRole::Unused);
                let title = column.title.clone();
                let reject =
                    |message: &str| Err(Error::in_file(table, None, format!("{title} {message}")));
                match role {
                    ColumnRole::Feature => match column.parse_numbers(*decimal_marks) {
                        Some(numbers) => {
                            missing_count += graph.node_count() - numbers.len();
                            features.add_numeric_column(column, &numbers);
                        }
                        None if let Some((node, value)) = column.find_infinity() => {
                            let [id, value] = [&graph.ids[node as usize], value].map(quote_text);
                            return reject(&format!(
                                "is {value} for node {id}, which is not a finite number. \
                                 Correct it, or make the column unused"
                            ));
                        }
                        None => return reject("is not all numbers. Make it a category instead"),
                    },
                    ColumnRole::Category => features.add_one_hot_column(column),
                    ColumnRole::Name | ColumnRole::Label | ColumnRole::Side
                        if assigned_roles.contains(&role) =>
                    {
                        return reject("has a role that another column has too. Give it to one");
                    }
                    ColumnRole::Name | ColumnRole::Label | ColumnRole::Side => {
                        let subject = apply_unique_role(role, column, graph, notes)?;
                        notes.push(format!("{subject} come from {title} in {table}."));
                        assigned_roles.push(role);
                    }
                    _ => unused.push(title.clone()),
                }
                match role {
                    ColumnRole::Feature => used.push(title),
                    ColumnRole::Category => used.push(format!("{title} (one-hot)")),
                    _ => {}
                }
                if columns.len() <= MAX_ATTRIBUTE_COLUMNS
                    && ![ColumnRole::Name, ColumnRole::Label].contains(&role)
                {
                    let texts = column.to_labels(graph.node_count());
                    let has_decimal_comma = decimal_marks[0] == ',';
                    graph.attributes.push(Attribute::new(
                        column.caption().into(),
                        texts,
                        has_decimal_comma,
                    ));
                }
            }
            notes.push_list(&format!("Features from {table}"), &used);
            notes.push_list(&format!("Not features, from {table}"), &unused);
        }
        self.matrices.iter().for_each(|(matrix, nodes)| features.add_matrix(matrix, nodes));
        if features.names.len() > MAX_FEATURES {
            let feature_count = features.names.len();
            return Err(ImportError::FeatureCount { feature_count, max: MAX_FEATURES }.into());
        }
        notes.push_count(missing_count, "Read", "missing feature value", " as 0");
        notes.push_count(features.scaled_count, "Scaled", "feature", " to a largest size of 1");
        features.attach_to_graph(graph);
        Ok(())
    }
}

/// Applies the role `Name`, `Label` or `Side`, and returns its name in diagnostics: "Names",
/// "Classes" or "Sides".
fn apply_unique_role(
    role: ColumnRole,
    column: &AttributeColumn,
    graph: &mut GraphParts,
    notes: &mut ImportDiagnostics,
) -> Result<&'static str> {
    if role == ColumnRole::Name {
        let mut names = graph.ids.clone();
        column.cells().for_each(|(node, name)| names[node as usize] = name.to_owned());
        graph.names = (names != graph.ids).then_some(names);
        return Ok("Names");
    }
    let labels = column.to_labels(graph.node_count());
    if role == ColumnRole::Side {
        graph.bipartition = Some(parse_bipartition(&column.title, labels, graph)?);
        return Ok("Sides");
    }
    let missing = labels.node_classes.iter().filter(|class| class.is_none()).count();
    notes.push_count(missing, "Found", "node", " with no class");
    warn_near_duplicates(&labels.classes, "class name", notes);
    graph.labels = Some(labels);
    Ok("Classes")
}

fn parse_bipartition(title: &str, labels: Labels, graph: &GraphParts) -> Result<Vec<bool>> {
    let value_count = labels.classes.len();
    if value_count != 2 {
        let examples =
            format_list(&Vec::from_iter(labels.classes.iter().map(|value| quote_text(value))));
        return Err(
            ImportError::PartitionCount { column: title.into(), value_count, examples }.into()
        );
    }
    let get_partition = |(id, class): (&String, Option<u32>)| match class {
        Some(class) => Ok(class == 1),
        None => {
            Err(ImportError::MissingPartition { column: title.into(), node: quote_text(id) }.into())
        }
    };
    graph.ids.iter().zip(labels.node_classes).map(get_partition).collect()
}
