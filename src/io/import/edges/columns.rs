//! Infers which columns of a table contain the endpoints and the weight of an edge.

use itertools::Itertools;

use crate::io::import::ColumnRole;
use crate::io::import::column_names::{self, NON_ENDPOINT_NAMES, NON_WEIGHT_NAMES, WEIGHT_NAMES};
use crate::io::import::table::{Row, Table};
use crate::number::{is_missing, is_number, parse_number, parse_number_with_marks};

const MIN_ROWS_FOR_ISOLATION_TEST: usize = 10;

/// The interpretation of the first row of a table whose header is undecided.
#[derive(PartialEq)]
pub enum FirstRowKind {
    Header,
    /// The node count and the edge count.
    Counts,
    Edge,
    /// Read as an edge, although it could be a header or the counts.
    Ambiguous,
}

/// Classifies the first row. With text ids, a header is a row whose cells occur in no other row and
/// differ in form from the ids.
pub fn classify_first_row(table: &Table) -> FirstRowKind {
    let Some((first, other_rows)) = table.sample.split_first() else { return FirstRowKind::Edge };
    let first_cells = [first.cell(0), first.cell(1)];
    if !table.is_header_undecided() {
        return FirstRowKind::Edge;
    } else if starts_with_counts(table) {
        // An edge count greater than the node count cannot be a node id.
        let [nodes, edges] = first_cells.map(parse_number);
        return if edges > nodes { FirstRowKind::Counts } else { FirstRowKind::Ambiguous };
    }
    let mentions_first_cells =
        |row: &Row| !row.has_same_cells(first) && row.cells().any(|id| first_cells.contains(&id));
    if first_cells.iter().any(|cell| cell.is_empty() || is_number(cell))
        || table.find_row(mentions_first_cells).is_some()
    {
        return FirstRowKind::Edge;
    }
    let ids = || other_rows.iter().flat_map(|row| [row.cell(0), row.cell(1)]);
    let get_signature = |id: &str| {
        let has = |predicate: fn(char) -> bool| id.contains(predicate);
        let character_classes =
            [has(char::is_uppercase), has(char::is_lowercase), has(char::is_numeric)];
        (character_classes, id.chars().count() == 1, id.contains('_'), id.contains(' '))
    };
    let differs_from_ids = |cell: &&str| {
        other_rows.len() > 2 && ids().all(|id| get_signature(id) != get_signature(cell))
    };
    // As an edge, the row would be the graph's only isolated pair of nodes.
    let is_only_isolated_pair = || {
        let mentions = ids().counts();
        let is_isolated_pair = |row: &Row| row.cells().take(2).all(|id| mentions[id] == 1);
        other_rows.len() >= MIN_ROWS_FOR_ISOLATION_TEST
            && !first_cells.iter().any(|cell| cell.contains(char::is_numeric))
            && !other_rows.iter().any(is_isolated_pair)
    };
    let stem: String =
        first_cells[0].chars().take(first_cells[0].chars().count().min(3) - 1).collect();
    let numbered = column_names::find_numbered_endpoints(first.cells()).is_some()
        && 2 * ids().filter(|id| id.starts_with(&stem)).count() < other_rows.len();
    if numbered
        || first_cells.into_iter().all(column_names::is_edge_column_name)
        || first_cells.iter().all(differs_from_ids)
        || is_only_isolated_pair()
    {
        FirstRowKind::Header
    } else {
        FirstRowKind::Ambiguous
    }
}

/// Whether the first row is consistent with being the node count and the edge count.
fn starts_with_counts(table: &Table) -> bool {
    let first = &table.sample[0];
    let (Ok(nodes), Ok(edges)) = (first.cell(0).parse::<usize>(), first.cell(1).parse::<usize>())
    else {
        return false;
    };
    let is_valid_id = |id: &str| id.parse().is_ok_and(|id: usize| id <= nodes);
    let are_ids_valid = table.sample[1..].iter().all(|row| row.cells().take(2).all(is_valid_id));
    first.cell_count() == 2 && edges > 2 && are_ids_valid && table.count_rows() - 1 == edges
}

pub fn find_declared_endpoints(table: &Table) -> Option<[usize; 2]> {
    column_names::find_named_endpoints(table.column_names())
        .or_else(|| column_names::find_numbered_endpoints(table.column_names()))
}

/// The columns with endpoint names, or else the first two that are not empty, an index or metadata.
fn infer_endpoints(table: &Table) -> [usize; 2] {
    find_declared_endpoints(table).unwrap_or_else(|| {
        let is_excluded = |column| {
            (column == 0 && has_ids_after_first_column(table))
                || table.is_column_empty(column)
                || table.is_index_column(column)
                || column_names::rank_name(table.column_name(column), NON_ENDPOINT_NAMES).is_some()
        };
        let mut columns = (0..table.width).filter(|&column| !is_excluded(column));
        columns.next().zip(columns.next()).map_or([0, 1], Into::into)
    })
}

/// The source and target columns: the user's assignments, with inferred columns for the rest.
pub fn resolve_endpoints(table: &Table) -> [usize; 2] {
    let mut endpoints = [ColumnRole::Source, ColumnRole::Target]
        .map(|role| table.find_assigned_column(role, ColumnRole::EDGE_ROLES));
    let inferred = infer_endpoints(table);
    for end in 0..2 {
        let is_unassigned = |column: &usize| {
            !endpoints.contains(&Some(*column))
                && table.get_role(*column, ColumnRole::EDGE_ROLES).is_none()
        };
        let first = [inferred[end], inferred[1 - end]].into_iter().chain(0..).find(is_unassigned);
        endpoints[end] = endpoints[end].or(first);
    }
    endpoints.map(Option::unwrap_or_default)
}

/// Whether columns 1 and 2 share text ids that column 0 lacks, as when column 0 is a date.
fn has_ids_after_first_column(table: &Table) -> bool {
    let [first, second, third] = [0, 1, 2].map(|column| table.collect_distinct_values(column));
    let shared = second.intersection(&third).any(|id| !is_missing(id) && !is_number(id));
    shared && first.is_disjoint(&second) && first.is_disjoint(&third)
}

/// The column that the user assigned, or else one with a weight name, an unnamed numeric column
/// after `endpoints`, or a single trailing binary column.
pub fn resolve_weight_column(table: &Table, endpoints: [usize; 2]) -> Option<usize> {
    let named = column_names::find_best_name(table.column_names(), WEIGHT_NAMES)
        .filter(|column| !endpoints.contains(column));
    let next = endpoints[0].max(endpoints[1]) + 1;
    let name = table.column_name(next);
    let is_flag = table.width == next + 1
        && column_names::rank_name(name, NON_WEIGHT_NAMES).is_none()
        && is_binary(table, next);
    let is_unnamed_numeric =
        name.is_empty() && (table.is_column_empty(next) || table.column(next).any(is_number));
    let inferred = named.or((is_unnamed_numeric || is_flag).then_some(next));
    let inferred =
        inferred.filter(|&column| table.get_role(column, ColumnRole::EDGE_ROLES).is_none());
    table.find_assigned_column(ColumnRole::Weight, ColumnRole::EDGE_ROLES).or(inferred)
}

pub fn is_binary(table: &Table, column: usize) -> bool {
    table.column(column).all(|cell| parse_weight(cell).is_some_and(|x| x == 0.0 || x == 1.0))
}

pub fn parse_weight(cell: &str) -> Option<f64> {
    parse_weight_with_marks(cell, ['.', ','])
}

/// Parses a number or a Boolean word.
pub fn parse_weight_with_marks(cell: &str, decimal_marks: [char; 2]) -> Option<f64> {
    let is_one_of = |words: [&str; 2]| words.iter().any(|word| cell.eq_ignore_ascii_case(word));
    match cell {
        "" => None,
        _ if is_one_of(["false", "no"]) => Some(0.0),
        _ if is_one_of(["true", "yes"]) => Some(1.0),
        _ => parse_number_with_marks(cell, decimal_marks),
    }
}
