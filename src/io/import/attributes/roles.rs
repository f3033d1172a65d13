//! Infers the role of each node attribute column that the user has not assigned.

use foldhash::HashMap;

use super::{AttributeColumn, ColumnGroup};
use crate::io::import::ColumnRole;
use crate::io::import::column_names::{
    CLASS_NAMES, DISPLAY_NAMES, GRAPH_STATISTIC_NAMES, PARTITION_NAMES, PRESENTATION_NAMES,
    rank_name,
};

/// The entries of [`CLASS_NAMES`] that are also common for columns of names or measurements.
const AMBIGUOUS_CLASS_NAMES: &str = "label labels target value";
/// The columns that a network export adds to the user's columns.
const RESULT_COLUMNS: [&str; 3] = ["block", "degree", "uncertainty"];
/// The columns that `labels.csv` adds, which the user may have merged into a node table.
const PREDICTION_COLUMNS: [&str; 3] = ["predicted", "confidence", "role"];
/// The name suffix that distinguishes an earlier run's result column from the current run's,
/// including in later exports.
const IMPORTED_SUFFIX: &str = " (imported)";

/// Keeps the result columns of an export for display only, unless the user assigned them a role.
pub fn exclude_result_columns(columns: &mut [AttributeColumn]) {
    for column in columns.iter_mut().filter(|column| column.role.is_none()) {
        if RESULT_COLUMNS.contains(&&*column.name) {
            column.name += IMPORTED_SUFFIX;
        }
        if column.name.trim_end_matches('_').ends_with(IMPORTED_SUFFIX) {
            column.role = Some(ColumnRole::Unused);
        }
    }
}

/// Assigns a role to every column. With `has_label_ids`, the ids are a graph file's labels, and
/// only an explicit name column replaces them for display.
pub fn infer_roles(groups: &mut [ColumnGroup], node_count: usize, has_label_ids: bool) {
    // An export that Gephi or networkx has saved again is recognized by its columns.
    for ColumnGroup { columns, .. } in groups.iter_mut() {
        let has_column = |name: &&str| columns.iter().any(|column| column.name == *name);
        if RESULT_COLUMNS.iter().all(has_column) {
            exclude_result_columns(columns);
        } else if PREDICTION_COLUMNS.iter().all(has_column) {
            for column in
                columns.iter_mut().filter(|column| PREDICTION_COLUMNS.contains(&&*column.name))
            {
                column.role.get_or_insert(ColumnRole::Unused);
            }
        }
    }
    assign_role_by_name(groups, ColumnRole::Side, PARTITION_NAMES, |_| true);
    let is_name = |column: &AttributeColumn| {
        (rank_name(&column.name, CLASS_NAMES).is_none() || !column.is_categorical())
            && !(has_label_ids && rank_name(&column.name, "title").is_some())
    };
    let sparse_label_table = find_sparse_label_table(groups, node_count);
    if sparse_label_table.is_none() {
        assign_role_by_name(groups, ColumnRole::Name, DISPLAY_NAMES, is_name);
    }
    assign_role_by_name(groups, ColumnRole::Label, CLASS_NAMES, |column| {
        // With about one labelled node per class, the values do not repeat.
        let is_sparse = (1..=node_count / 2).contains(&column.value_count())
            && rank_name(&column.name, AMBIGUOUS_CLASS_NAMES).is_none();
        // In D3 files, `value` is a node size as often as a class.
        (column.is_categorical() || is_sparse)
            && !column.has_fractions()
            && (rank_name(&column.name, "value").is_none() || column.has_low_cardinality())
    });
    if let Some(index) = sparse_label_table {
        if find_column_with_role(groups, ColumnRole::Label).is_none() {
            assign_role_by_name(
                &mut groups[index..=index],
                ColumnRole::Label,
                "label labels",
                |_| true,
            );
        }
        assign_role_by_name(groups, ColumnRole::Name, DISPLAY_NAMES, is_name);
    }
    for index in 0..groups.len() {
        if !groups[index].in_graph_file
            && find_column_with_role(groups, ColumnRole::Label).is_none()
        {
            infer_label_from_last_column(&mut groups[index].columns);
        }
    }
    let labels = find_column_with_role(groups, ColumnRole::Label)
        .map(|column| column.encode_categories().1.into_iter().collect());
    let mut has_names = has_label_ids || find_column_with_role(groups, ColumnRole::Name).is_some();
    for ColumnGroup { columns, decimal_marks, in_graph_file, .. } in groups {
        for column in columns.iter_mut().filter(|column| column.role.is_none()) {
            let is_uninformative = || {
                rank_name(&column.name, PRESENTATION_NAMES).is_some()
                    || column.collect_distinct_values().len() < 2
            };
            column.role = Some(
                if *in_graph_file && is_uninformative() || leaks_targets(column, labels.as_ref()) {
                    ColumnRole::Unused
                } else if column.parse_numbers(*decimal_marks).is_some()
                    || column.find_infinity().is_some()
                {
                    ColumnRole::Feature
                } else if column.is_categorical() {
                    ColumnRole::Category
                } else if std::mem::replace(&mut has_names, true) {
                    ColumnRole::Unused
                } else {
                    ColumnRole::Name
                },
            );
        }
    }
}

/// The index in `groups` of the first node table with an unassigned `label` or `labels` column that
/// has no fractional numbers and from 2 to min(√(2 `node_count`), `node_count` / 2) values,
/// inclusive. So few values are more likely class labels, one per class, than node names.
fn find_sparse_label_table(groups: &[ColumnGroup], node_count: usize) -> Option<usize> {
    let max_count = (2 * node_count).isqrt().min(node_count / 2);
    let is_sparse_label = |column: &AttributeColumn| {
        column.role.is_none()
            && rank_name(&column.name, "label labels").is_some()
            && (2..=max_count).contains(&column.value_count())
            && !column.has_fractions()
    };
    groups
        .iter()
        .position(|group| !group.in_graph_file && group.columns.iter().any(is_sparse_label))
}

pub fn find_column_with_role(groups: &[ColumnGroup], role: ColumnRole) -> Option<&AttributeColumn> {
    groups.iter().flat_map(|group| &group.columns).find(|column| column.role == Some(role))
}

/// Assigns `role` to the unassigned column that satisfies `predicate` and whose name ranks first in
/// `list`, unless a column already has `role`.
fn assign_role_by_name(
    groups: &mut [ColumnGroup],
    role: ColumnRole,
    list: &str,
    predicate: impl Fn(&AttributeColumn) -> bool,
) {
    if find_column_with_role(groups, role).is_some() {
        return;
    }
    let unassigned = groups
        .iter_mut()
        .flat_map(|group| &mut group.columns)
        .filter(|column| column.role.is_none());
    let ranked = unassigned.filter_map(|column| {
        Some((rank_name(&column.name, list).filter(|_| predicate(column))?, column))
    });
    if let Some((_, column)) = ranked.min_by_key(|ranked| ranked.0) {
        column.role = Some(role);
    }
}

/// Makes the last unassigned column the label if its position and values indicate classes.
fn infer_label_from_last_column(columns: &mut [AttributeColumn]) {
    let mut others: Vec<_> = columns.iter_mut().filter(|column| column.role.is_none()).collect();
    let Some(last) = others.pop() else { return };
    let is_unnamed = last.name.is_empty();
    let differs_from_others = || {
        !last.is_binary() && others.iter().all(|other| other.is_binary() || other.has_fractions())
    };
    let is_class = last.is_categorical()
        && if last.is_text() {
            is_unnamed || others.is_empty()
        } else {
            // A single column with few distinct values is more likely a label than the only
            // feature.
            !last.has_fractions()
                && if others.is_empty() {
                    is_unnamed || last.has_low_cardinality()
                } else {
                    is_unnamed && differs_from_others()
                }
        };
    last.role = is_class.then_some(ColumnRole::Label);
}

/// Whether using `column` as a feature would leak held-out edges or test labels: it is a statistic
/// of the full graph, or it maps one-to-one to `labels`.
fn leaks_targets(column: &AttributeColumn, labels: Option<&HashMap<u32, u32>>) -> bool {
    /// With fewer nodes, an unrelated feature can match the labels by chance.
    const MIN_NODES: usize = 10;
    let is_label = |labels: &HashMap<u32, u32>| {
        let mut classes = HashMap::default();
        let mut values = HashMap::default();
        let mut compared = 0;
        let mut cells =
            column.cells().filter_map(|(node, value)| Some((value, *labels.get(&node)?)));
        let matches = cells.all(|(value, class)| {
            compared += 1;
            *classes.entry(value).or_insert(class) == class
                && *values.entry(class).or_insert(value) == value
        });
        matches && classes.len() > 1 && compared >= MIN_NODES
    };
    rank_name(&column.name, GRAPH_STATISTIC_NAMES).is_some() || labels.is_some_and(is_label)
}
