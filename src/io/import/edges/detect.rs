//! Distinguishes edge lists from other tables that would parse as one and produce an incorrect
//! graph.

use foldhash::HashSet;
use itertools::Itertools;

use super::columns::{self, is_binary};
use crate::io::import::TableKind;
use crate::io::import::column_names::{self, CLASS_NAMES, ID_NAMES};
use crate::io::import::table::{Row, Table};
use crate::number::{is_fraction, is_number, parse_number};

const ONE_COLUMN_MESSAGE: &str = "the rows have one column, and an edge needs two. \
    Separate the two nodes with a comma or a tab";
const NODE_TABLE_MESSAGE: &str = "this looks like a table of nodes. \
    Load it with an edge list, or say which two columns are the source and the target";
const RAGGED_MESSAGE: &str = "the rows differ in length, as in an adjacency list or where names hold \
    the separator. Read it as lists, or put quotes around such names";
const LIST_CELLS_MESSAGE: &str = "some cells list several nodes. Give each edge a row of its own";
const INDEX_COLUMN_MESSAGE: &str = "the first column may number the rows, or may hold nodes. \
    Say which two columns are the source and the target";
const BRACKETS_MESSAGE: &str =
    "each row is in brackets, which would become part of the ids. Remove them";

type TablePredicate = fn(&Table) -> bool;

/// Detects the layout of `table`, reporting every matrix as `Adjacency`. The error is a message
/// that explains why the layout is ambiguous or unsupported.
pub fn detect_kind(table: &Table) -> Result<TableKind, &'static str> {
    // Checked first, because nodes named `n1` and `n2` would match the endpoint column names.
    if has_matching_axis_names(table) {
        return Ok(TableKind::Adjacency);
    } else if has_list_cells(table) {
        return Err(LIST_CELLS_MESSAGE);
    }
    if columns::find_declared_endpoints(table).is_some() || table.sample.is_empty() {
        return Ok(TableKind::Edges);
    }
    let rules: [(TablePredicate, _); 8] = [
        (|table| table.width < 2, Err(ONE_COLUMN_MESSAGE)),
        (|table| table.column(0).all(|id| id.ends_with(':')), Ok(TableKind::Lists)),
        (is_matrix, Ok(TableKind::Adjacency)),
        (is_bracketed, Err(BRACKETS_MESSAGE)),
        (is_node_table, Err(NODE_TABLE_MESSAGE)),
        (|table| table.header.is_none() && is_interaction_list(table), Ok(TableKind::Sif)),
        (|table| table.header.is_none() && is_ragged(table), Err(RAGGED_MESSAGE)),
        (|table| table.header.is_none() && may_have_index_column(table), Err(INDEX_COLUMN_MESSAGE)),
    ];
    rules
        .into_iter()
        .find(|(predicate, _)| predicate(table))
        .map_or(Ok(TableKind::Edges), |(_, kind)| kind)
}

/// Whether the first row and the first column contain the same node names around numeric cells.
fn has_matching_axis_names(table: &Table) -> bool {
    let mut rows = table.header.iter().chain(&table.sample);
    let top = rows.next();
    let names: HashSet<_> = top.iter().flat_map(|top| top.cells()).collect();
    let has_blank_corner = top.is_some_and(|top| top.cell(0).is_empty())
        && top.iter().flat_map(|top| top.cells().skip(1)).eq(rows.clone().map(|row| row.cell(0)));
    let is_node_row = |row: &Row| {
        let name = row.cell(0);
        let mut rest = row.cells().skip(1);
        names.contains(name)
            && (has_blank_corner || !is_number(name))
            && rest.all(|cell| cell.is_empty() || is_number(cell))
    };
    names.len() > 2
        && rows.clone().map(|row| row.cell(0)).unique().count() > 2
        && rows.all(is_node_row)
}

/// Whether target cells such as `Bob, Cy` are lists of other ids, and are not source ids
/// themselves.
fn has_list_cells(table: &Table) -> bool {
    let [sources, targets] =
        columns::resolve_endpoints(table).map(|column| table.collect_distinct_values(column));
    let is_id = |part: &str| sources.contains(part.trim()) || targets.contains(part.trim());
    let is_list = |cell: &str| cell.contains([',', ';']) && cell.split([',', ';']).all(is_id);
    targets.difference(&sources).filter(|cell| is_list(cell)).count() > 1
}

/// Whether column 0 is serial, and columns 1 and 2 share most of their integer values.
fn may_have_index_column(table: &Table) -> bool {
    let [second, third] = [1, 2].map(|column| table.collect_distinct_values(column));
    let is_integer = |cell: &&str| cell.parse::<u64>().is_ok();
    let shared = second.intersection(&third).count();
    table.has_serial_first_column()
        && third.iter().all(is_integer)
        && shared > 3
        && 2 * shared >= second.len().max(third.len())
}

fn is_bracketed(table: &Table) -> bool {
    let is_open = |id: &str| id.starts_with(['(', '[']) && !id.contains([')', ']']);
    table.column(0).all(is_open)
}

/// Whether column 0 is unique and the two endpoint columns share no value.
fn has_disjoint_endpoints(table: &Table) -> bool {
    let [a, b] =
        columns::resolve_endpoints(table).map(|column| table.collect_distinct_values(column));
    table.collect_distinct_values(0).len() == table.sample.len() && a.is_disjoint(&b)
}

fn is_node_table(table: &Table) -> bool {
    let has_name_in =
        |column, list| column_names::rank_name(table.column_name(column), list).is_some();
    let [_, b] = columns::resolve_endpoints(table);
    let is_class = has_name_in(b, CLASS_NAMES) && !has_name_in(b, "target");
    let is_attribute = || {
        has_disjoint_endpoints(table) && !column_names::is_edge_column_name(table.column_name(b))
    };
    let has_measurements = || has_disjoint_endpoints(table) && table.column(b).any(is_fraction);
    (has_name_in(0, ID_NAMES) && (is_class || is_attribute())) || has_measurements()
}

fn is_matrix(table: &Table) -> bool {
    let rows = &table.sample;
    let width = table.width;
    let unnamed = table.column_name(0).is_empty();
    let named_rows = !table.is_numeric(0) && !table.is_column_empty(0);
    let is_cross_table = table.header.is_some() && unnamed && named_rows && width > 3;
    if width < 3 || is_cross_table || table.column_names().skip(1).eq(table.column(0)) {
        return width >= 3;
    }
    let is_zero = |cell: &&str| cell.is_empty() || parse_number(cell) == Some(0.0);
    let is_symmetric_row = |i: usize| (0..i).all(|j| rows[i].cell(j) == rows[j].cell(i));
    let has_zero_diagonal = |i: usize| is_zero(&rows[i].cell(i));
    let is_square_adjacency = || {
        rows.len() == width
            && !table.is_index_column(0)
            && ((0..width).all(is_symmetric_row) || (0..width).all(has_zero_diagonal))
    };
    let is_binary_matrix =
        || rows.len() > 2 && (usize::from(named_rows)..width).all(|c| is_binary(table, c));
    // Node ids are not fractional, and are rarely 0.
    let count_zeros = |column| table.column(column).filter(is_zero).count();
    let is_often_zero = |column| 4 * count_zeros(column) >= rows.len();
    let is_sparse = || width > 3 && (1..4).all(is_often_zero);
    let has_fractions = || table.column(columns::resolve_endpoints(table)[1]).any(is_fraction);
    (1..width).all(|column| table.is_numeric(column))
        && (is_square_adjacency()
            || is_binary_matrix()
            || is_sparse()
            || has_fractions()
            || (width > 6 && unnamed))
}

/// Whether the table is SIF: columns 0 and 2 share ids, and column 1 has few distinct words.
fn is_interaction_list(table: &Table) -> bool {
    let [first, second, third] = [0, 1, 2].map(|column| table.collect_distinct_values(column));
    !second.iter().any(|cell| cell.is_empty() || is_number(cell))
        && 2 * second.len() <= third.len()
        && second.is_disjoint(&first)
        && !third.is_disjoint(&first)
}

fn is_ragged(table: &Table) -> bool {
    let widths = table.sample.iter().map(|row| row.cell_count()).filter(|&width| width > 1);
    widths.collect::<HashSet<_>>().len() > 2
}
