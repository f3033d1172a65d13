//! Reads a table with one row per node into a graph.

mod key;

use std::hash::BuildHasher;

use foldhash::HashMap;

use self::key::RowKey;
use super::attributes::{AttributeColumn, ColumnGroup};
use super::builder::ImportBuilder;
use super::column_names::{
    CLASS_NAMES, DISPLAY_NAMES, PARTITION_NAMES, TOTAL_NAMES, find_best_name, rank_name,
};
use super::notes::{ImportDiagnostics, quote_text};
use super::results::is_node_result;
use super::table::Table;
use super::{ColumnRole, TableKind, TablePreview};
use crate::Result;
use crate::graph::Node;
use crate::number::{is_missing, is_number};

/// A table whose rows have been matched to the graph's nodes.
pub struct NodeTable<'a> {
    table: Table<'a>,
    key: RowKey,
}

impl<'a> NodeTable<'a> {
    pub fn new(mut table: Table<'a>, builder: &ImportBuilder) -> Result<Self> {
        Ok(Self { key: RowKey::detect_key(&mut table, builder)?, table })
    }

    pub fn read_into_builder(self, builder: &mut ImportBuilder) -> Result<()> {
        let Self { table, key } = &self;
        let mut preview = TablePreview::from_table(&self.table, Some(TableKind::Nodes));
        if let Some(column) = key.column() {
            preview.set_role(column, ColumnRole::Id);
            builder.notes.push(format!(
                "Nodes in {} are matched by {}.",
                table.name,
                table.describe_column(column)
            ));
        } else {
            builder.notes.push(format!("The rows of {} are the nodes, in order.", table.name));
        }
        builder.previews.push(preview);
        let Self { table, key } = self;
        let mut columns = read_columns(&table, key, builder)?;
        columns.retain(|column| column.value_count() > 0);
        columns.iter().try_for_each(|column| check_numeric_column(column, &table))?;
        // In a result table, only the columns that the user assigned a role are input.
        if is_node_result(table.name, &Vec::from_iter(table.column_names()))
            && table.context.get_kind(table.name) != Some(TableKind::Nodes)
        {
            columns.iter_mut().for_each(|column| _ = column.role.get_or_insert(ColumnRole::Unused));
        }
        // If the graph file has both ids and names, the key that was not used for matching is not a
        // feature.
        let is_second_key = |column: &&mut AttributeColumn| {
            let is_key = |(node, cell): (Node, &str)| {
                builder.nodes_by_alias.get(cell) == Some(&node) || builder.graph.id(node) == cell
            };
            column.value_count() == builder.nodes_by_alias.len() && column.cells().all(is_key)
        };
        for column in columns.iter_mut().filter(is_second_key) {
            column.role.get_or_insert(ColumnRole::Unused);
        }
        let decimal_marks = table.get_decimal_marks();
        let table = table.name.into();
        builder.attributes.groups.push(ColumnGroup {
            table_name: table,
            columns,
            decimal_marks,
            in_graph_file: false,
        });
        Ok(())
    }
}

fn read_columns(
    table: &Table,
    mut key: RowKey,
    builder: &mut ImportBuilder,
) -> Result<Vec<AttributeColumn>> {
    let is_attribute =
        |&index: &usize| Some(index) != key.column() && !table.is_index_column(index);
    let new_column = |index| {
        let mut column =
            AttributeColumn::new(index, table.column_name(index), table.describe_column(index));
        column.role = table.get_role(index, ColumnRole::NODE_ROLES);
        (index, column)
    };
    let mut columns: Vec<_> = (0..table.width).filter(is_attribute).map(new_column).collect();
    // A row with an unknown id adds an isolated node, unless the node would have no partition.
    let has_partition_column = find_best_name(table.column_names(), PARTITION_NAMES)
        .or(table.find_assigned_column(ColumnRole::Side, ColumnRole::NODE_ROLES))
        .is_some();
    let may_add =
        builder.bipartition.is_none() && (has_partition_column || !builder.is_bipartite());
    let initial_node_count = builder.graph.ids().len();
    let mut notes = ImportDiagnostics::default();
    let mut row_hashes = HashMap::default();
    let mut skipped_count = 0;
    table.for_each_row(&mut notes, |row| {
        table.check_width(row)?;
        let is_new = |id: &str| may_add && !id.is_empty() && rank_name(id, TOTAL_NAMES).is_none();
        let node = match &mut key {
            RowKey::Position(nodes) => nodes.next(),
            RowKey::Aliases(column) => builder.nodes_by_alias.get(row.cell(*column)).copied(),
            RowKey::Ids(column) if is_new(row.cell(*column)) => {
                Some(builder.add_node(row.cell(*column))?)
            }
            RowKey::Ids(column) => builder.graph.find_node(row.cell(*column)),
        };
        let Some(node) = node else {
            skipped_count += 1;
            return Ok(());
        };
        let row_hash = row_hashes.hasher().hash_one(row.comparison_key());
        match row_hashes.insert(node, row_hash) {
            None => {
                let present_columns =
                    columns.iter_mut().take_while(|(index, _)| *index < row.cell_count());
                present_columns.for_each(|(index, column)| column.push(node, row.cell(*index)));
            }
            Some(earlier) if earlier == row_hash => {}
            Some(_) => {
                let id = quote_text(builder.graph.id(node));
                return Err(
                    table.error(row.offset, format!("{id} has a second, different row. Keep one"))
                );
            }
        }
        Ok(())
    })?;
    let node_count = builder.graph.ids().len();
    let file = table.name;
    notes.push_count(
        node_count - initial_node_count,
        "Added",
        "node",
        &format!(" from {file} that no edge names"),
    );
    notes.push_count(
        skipped_count,
        "Left out",
        "row",
        &format!(" of {file} with no node in the graph"),
    );
    notes.push_count(
        node_count - row_hashes.len(),
        "Found",
        "node",
        &format!(" with no row in {file}"),
    );
    builder.notes.0.append(&mut notes.0);
    Ok(columns.into_iter().map(|(_, column)| column).collect())
}

/// Rejects a mostly numeric `column` that has some text. A typo would otherwise turn it into names
/// or categories.
fn check_numeric_column(column: &AttributeColumn, table: &Table) -> Result<()> {
    let values = column.cells().map(|cell| cell.1);
    let mut texts = values.filter(|value| !is_number(value) && !is_missing(value));
    let Some(text) = texts.next() else { return Ok(()) };
    let may_be_text =
        [DISPLAY_NAMES, CLASS_NAMES].iter().any(|list| rank_name(&column.name, list).is_some());
    if may_be_text
        || column.role.is_some_and(|role| role != ColumnRole::Feature)
        || 5 * (1 + texts.count()) > column.value_count()
    {
        return Ok(());
    }
    let offset = table.find_row(|row| row.cells().any(|cell| cell == text)).unwrap_or_default();
    let text = quote_text(text);
    let title = &column.title;
    Err(table
        .error(offset, format!("{text} in {title} is not a number. Correct it or leave it empty")))
}
