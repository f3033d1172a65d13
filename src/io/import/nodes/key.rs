//! Determines how the rows of a node table map to nodes.

use std::cmp::Reverse;

use crate::graph::Node;
use crate::io::import::ColumnRole;
use crate::io::import::builder::ImportBuilder;
use crate::io::import::column_names::{DISPLAY_NAMES, ID_NAMES, find_best_name, rank_name};
use crate::io::import::notes::quote_text;
use crate::io::import::table::{Row, Table};
use crate::number::is_number;
use crate::{Error, Result};

pub enum RowKey {
    /// The index of a column of node ids.
    Ids(usize),
    /// The index of a column of keys of [`ImportBuilder::nodes_by_alias`].
    Aliases(usize),
    /// The node of each row, in row order.
    Position(std::vec::IntoIter<Node>),
}

impl RowKey {
    /// Detects the key of `table`. Also promotes the first row to a header if the graph's ids show
    /// that it is one.
    pub fn detect_key(table: &mut Table, builder: &ImportBuilder) -> Result<Self> {
        let is_id = |cell: &str| builder.graph.find_node(cell).is_some();
        let is_name = |cell: &str| builder.nodes_by_alias.contains_key(cell);
        if table.is_header_undecided()
            && starts_with_header(table, |cell| is_id(cell) || is_name(cell))
        {
            table.promote_header();
        }
        let node_count = builder.graph.ids().len();
        let column =
            table.find_assigned_column(ColumnRole::Id, ColumnRole::NODE_ROLES).or_else(|| {
                let by_id = find_key_column(table, node_count, builder.id_key.as_deref(), is_id);
                // `max_by_key` returns the last maximum, so a tie selects the ids.
                let candidates =
                    find_key_column(table, node_count, None, is_name).into_iter().chain(by_id);
                candidates.max_by_key(|&(_, matches)| matches).map(|(column, _)| column)
            });
        let Some(column) = column else {
            return Ok(Self::Position(match_rows_by_position(table, builder)?.into_iter()));
        };
        let id_matches = table.column(column).filter(|cell| is_id(cell)).count();
        let name_matches = table.column(column).filter(|cell| is_name(cell)).count();
        let uses_names = if builder.id_key.is_some() {
            // Serial numbers match any small integers, so if ids match too, require one row per node.
            name_matches > id_matches && (id_matches == 0 || table.count_rows() == node_count)
        } else if rank_name(table.column_name(column), DISPLAY_NAMES).is_some() {
            name_matches >= id_matches.max(1)
        } else {
            name_matches > id_matches
        };
        Ok(if uses_names { Self::Aliases(column) } else { Self::Ids(column) })
    }

    pub fn column(&self) -> Option<usize> {
        match *self {
            Self::Ids(column) | Self::Aliases(column) => Some(column),
            Self::Position(_) => None,
        }
    }
}

/// Whether every cell of the first row is text that is neither a node nor repeated in its column.
fn starts_with_header(table: &Table, is_node: impl Fn(&str) -> bool) -> bool {
    let is_header_cell = |(column, cell)| {
        !is_number(cell)
            && !is_node(cell)
            && table.column(column).skip(1).all(|other| other != cell)
    };
    table.sample.len() > 1 && table.sample[0].cells().enumerate().all(is_header_cell)
}

/// The column that best matches the graph's nodes, and its match count in the sample. Among columns
/// that mostly match, the one named `id_key` is preferred.
fn find_key_column(
    table: &Table,
    node_count: usize,
    id_key: Option<&str>,
    is_node: impl Fn(&str) -> bool,
) -> Option<(usize, usize)> {
    let named = find_best_name(table.column_names(), ID_NAMES);
    let row_count = table.sample.len();
    let score_column = |column| {
        let ids = table.collect_distinct_values(column);
        let matches = ids.iter().filter(|id| is_node(id)).count();
        let mostly_matches =
            2 * matches > row_count.min(node_count) && 10 * ids.len() >= 9 * row_count;
        let is_named = named == Some(column);
        let expected = is_named || (column == 0 && !table.is_numeric(0));
        (mostly_matches || (expected && matches > 0)).then_some((
            mostly_matches,
            mostly_matches
                && id_key.is_some_and(|key| table.column_name(column).eq_ignore_ascii_case(key)),
            is_named,
            matches,
            Reverse(column),
        ))
    };
    // Without a header, only the first non-empty column is a candidate.
    let first = (0..table.width).find(|&column| !table.is_column_empty(column));
    let may_hold_ids = |&column: &usize| Some(column) == first || table.header.is_some();
    let candidates = (0..table.width.min(64)).filter(may_hold_ids).chain(named);
    let candidates =
        candidates.filter(|&column| table.get_role(column, ColumnRole::NODE_ROLES).is_none());
    candidates
        .filter_map(score_column)
        .max()
        .map(|(.., matches, Reverse(column))| (column, matches))
}

/// The node of each row, for a table without ids that has exactly one row per node.
fn match_rows_by_position(table: &mut Table, builder: &ImportBuilder) -> Result<Vec<Node>> {
    let graph = &builder.graph;
    let node_count = graph.ids().len();
    let mut row_count = table.count_rows();
    // pandas writes 0, 1, 2, … as the header of unnamed columns.
    let is_serial =
        |row: &Row| row.cells().zip(0_usize..).all(|(cell, index)| cell.parse() == Ok(index));
    if row_count == node_count + 1 && table.is_header_undecided() && is_serial(&table.sample[0]) {
        table.promote_header();
        row_count = node_count;
    }
    let has_ids = table.column_names().any(|name| rank_name(name, "id nodeid node").is_some());
    let message = match builder.list_nodes_in_row_order() {
        _ if row_count == 0 => "there are no rows below the header. Add one for each node".into(),
        Some(nodes) if row_count == node_count && !has_ids => return Ok(nodes),
        _ if row_count == node_count || has_ids => format!(
            "no column holds the graph's node ids, such as {}. Add a column of the same ids",
            quote_text(graph.ids().next().unwrap_or_default())
        ),
        _ => return Err(builder.create_row_count_error(table.name, row_count)),
    };
    Err(Error::in_file(table.name, None, message))
}
