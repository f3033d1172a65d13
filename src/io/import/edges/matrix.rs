//! Reads adjacency and incidence matrices, with or without row and column names.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::columns::parse_weight_with_marks;
use crate::io::import::builder::ImportBuilder;
use crate::io::import::column_names::{TOTAL_NAMES, normalize_name, rank_name};
use crate::io::import::notes::{ImportDiagnostics, quote_text};
use crate::io::import::table::{Row, Table};
use crate::io::import::{TableKind, TablePreview};
use crate::number::{is_missing, order_decimal_marks};
use crate::{Error, Result};

const FEATURES_OR_BIPARTITE_MESSAGE: &str = "this matrix may be a table of nodes and their features, or may link \
    two kinds of node. Load it with an edge list, or read it as incidence";
const EDGES_OR_BIPARTITE_MESSAGE: &str = "each column of this matrix marks two rows, so the columns may be \
    edges, or a second kind of node. Read it as edge-columns or as incidence";
const PARTIAL_OVERLAP_MESSAGE: &str = "some of this matrix's rows and columns have the same names, but most \
    do not. Read it as adjacency if they are the same nodes, or else as incidence";

struct ParsedMatrix {
    /// The row names and the column names, if present.
    names: [Option<Vec<String>>; 2],
    shape: [usize; 2],
    /// The `[row, column]` and the weight of each nonzero cell.
    entries: Vec<([usize; 2], f64)>,
    /// The number of cells that contain a missing-value marker such as `NaN` or `NA`.
    missing_count: usize,
}

/// Reads `table` as a matrix of `requested_kind`, or detects the kind if that is `None`.
pub fn read_graph(mut table: Table, requested_kind: Option<TableKind>) -> Result<ImportBuilder> {
    let mut builder = ImportBuilder::new(table.name);
    let matrix = ParsedMatrix::new(&mut table, &mut builder.notes)?;
    builder.missing_cell_count = matrix.missing_count;
    let make_error = |message| Error::in_file(table.name, None, message);
    let kind = requested_kind
        .map_or_else(|| matrix.detect_kind(table.column_name(0)), Ok)
        .map_err(make_error)?;
    let mut add_nodes = |partition, ids: Vec<String>| -> Result<Vec<_>> {
        ids.iter().map(|id| builder.add_partition_node(partition, id)).collect()
    };
    let [rows, columns] = match kind {
        TableKind::Incidence => [
            add_nodes(Some(0), matrix.get_axis_ids(0))?,
            add_nodes(Some(1), matrix.get_axis_ids(1))?,
        ],
        TableKind::EdgeColumns => [add_nodes(None, matrix.get_axis_ids(0))?, Vec::new()],
        _ => {
            let message = "an adjacency matrix is square, or names its rows and columns alike";
            let [rows, columns] = matrix.unify_axis_ids().ok_or_else(|| make_error(message))?;
            [add_nodes(None, rows)?, add_nodes(None, columns)?]
        }
    };
    if kind == TableKind::EdgeColumns {
        for endpoints in matrix.group_by_column() {
            let &[(a, weight), (b, _)] = &endpoints[..] else {
                return Err(make_error("a column does not mark two rows, so it is no edge"));
            };
            builder.add_edge(rows[a], rows[b], Some(weight.abs()));
        }
        builder.notes.push(format!("Each column of {} is an edge.", table.name));
    } else {
        matrix
            .entries
            .iter()
            .for_each(|&([i, j], x)| builder.add_edge(rows[i], columns[j], Some(x)));
    }
    match kind {
        TableKind::Incidence => {
            builder.finish_bipartition(&format!("The rows and columns of {}", table.name))
        }
        TableKind::Adjacency => {
            builder.notes.push(format!("{} is an adjacency matrix.", table.name))
        }
        _ => {}
    }
    builder.has_node_order = kind != TableKind::Incidence;
    builder.previews.push(TablePreview::from_table(&table, Some(kind)));
    Ok(builder)
}

fn parse_default_cell(cell: &str) -> Option<f64> {
    parse_cell(cell, ['.', ','])
}

fn parse_cell(cell: &str, decimal_marks: [char; 2]) -> Option<f64> {
    match cell {
        "0" => Some(0.0),
        "x" | "X" | "✓" | "✔" | "+" | "*" => Some(1.0),
        _ if is_missing(cell) => Some(0.0),
        _ => parse_weight_with_marks(cell, decimal_marks),
    }
}

/// Whether `cells` are consecutive integers that start at 0 or 1.
fn is_consecutive_sequence<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let numbers: Vec<_> = cells.map(|cell| cell.parse::<usize>().ok()).collect();
    (0..2)
        .any(|from| numbers.iter().zip(from..).all(|(&number, expected)| number == Some(expected)))
}

/// Whether the first row contains column names or column numbers, after `margin` empty columns.
fn starts_with_names(table: &Table, margin: usize) -> bool {
    let first = &table.sample[0];
    let width = table.width - margin;
    let cells = || first.cells().skip(margin);
    cells().skip(1).any(|cell| parse_default_cell(cell).is_none())
        || is_consecutive_sequence(cells()) && (width > 4 || table.count_rows() == width + 1)
}

impl ParsedMatrix {
    fn new(table: &mut Table, notes: &mut ImportDiagnostics) -> Result<Self> {
        let is_blank =
            |&column: &usize| table.is_column_empty(column) && table.column_name(column).is_empty();
        let margin = (0..table.width).take_while(is_blank).count();
        if table.is_header_undecided() && starts_with_names(table, margin) {
            table.promote_header();
        }
        let max_width = table.sample.iter().map(Row::cell_count).max().unwrap_or(0);
        let header_cells = table.column_names().skip(margin).collect_vec();
        let height = table.count_rows();
        // R omits the top-left header cell.
        let lacks_corner = !header_cells.is_empty() && margin + header_cells.len() + 1 == max_width;
        let corner = header_cells.first().copied().unwrap_or("none");
        let named_rows = lacks_corner
            || corner.is_empty()
            || table.column(margin).any(|cell| parse_default_cell(cell).is_none())
            || max_width != margin + height && (table.column(margin).all_unique() && height > 2);
        let first = margin + usize::from(named_rows);
        let mut columns = header_cells
            [usize::from(named_rows && !lacks_corner).min(header_cells.len())..]
            .to_vec();
        let totals = columns.pop_if(|last| rank_name(last, TOTAL_NAMES).is_some());

        let mut rows = Vec::new();
        let mut cells = Vec::new();
        let mut width = columns.len();
        let sample = table.sample.iter().flat_map(|row| row.cells().skip(first));
        let sample = sample.filter(|cell| cell.contains(['.', ',']));
        let decimal_marks = order_decimal_marks(sample, table.get_decimal_marks());
        let mut missing_count = 0;
        table.for_each_row(notes, |row| {
            let name = if named_rows { row.cell(margin) } else { "" };
            if rank_name(name, TOTAL_NAMES).is_some() {
                return Ok(());
            }
            let cell_count = row.cell_count().saturating_sub(first);
            if header_cells.is_empty() {
                width = width.max(cell_count);
            } else if cell_count > width + usize::from(totals.is_some()) {
                return Err(table.error(
                    row.offset,
                    "this row is longer than the header. Correct the row or the header",
                ));
            }
            for (column, cell) in row.cells().skip(first).take(width).enumerate() {
                let message = || format!("{} is not a number. Correct it", quote_text(cell));
                let weight = parse_cell(cell, decimal_marks)
                    .ok_or_else(|| table.error(row.offset, message()))?;
                missing_count += usize::from(cell.len() > 1 && is_missing(cell));
                cells.extend((weight != 0.0).then_some(([rows.len(), column], weight)));
            }
            rows.push(name.to_owned());
            Ok(())
        })?;
        let size = [rows.len(), width];
        let columns = columns.into_iter().map(String::from).collect();
        let names = [named_rows.then_some(rows), (!header_cells.is_empty()).then_some(columns)];
        let mut invalid_names = names.iter().flatten().flat_map(|names| {
            names.iter().find(|name| name.is_empty()).or_else(|| names.iter().duplicates().next())
        });
        if let Some(name) = invalid_names.next() {
            let message =
                format!("the name {} does not tell a row or column apart", quote_text(name));
            return Err(Error::in_file(
                table.name,
                None,
                message + ". Give each a name of its own",
            ));
        }
        Ok(Self { names, shape: size, entries: cells, missing_count })
    }

    fn get_axis_ids(&self, axis: usize) -> Vec<String> {
        let numbers = || (0..self.shape[axis]).map(|id| id.to_string()).collect();
        self.names[axis].clone().unwrap_or_else(numbers)
    }

    /// For each column, the row name that matches its name. Matching falls back to normalized
    /// names, because R rewrites column names.
    fn match_column_names(&self) -> Vec<Option<&String>> {
        let [Some(rows), Some(columns)] = &self.names else { return Vec::new() };
        let exact: HashSet<_> = rows.iter().collect();
        let normalized: HashMap<_, _> =
            rows.iter().map(|name| (normalize_name(name), name)).collect();
        let find = |name: &String| {
            exact.get(name).or_else(|| normalized.get(&normalize_name(name))).copied()
        };
        columns.iter().map(find).collect()
    }

    /// The row ids and column ids in one namespace, or `None` if the axes cannot be the same nodes.
    fn unify_axis_ids(&self) -> Option<[Vec<String>; 2]> {
        let shared = self.match_column_names();
        if shared.iter().any(Option::is_some) {
            let columns = shared
                .into_iter()
                .zip(self.get_axis_ids(1))
                .map(|(row, column_name)| row.cloned().unwrap_or(column_name));
            return Some([self.get_axis_ids(0), columns.collect()]);
        }
        let numbered = self.names[0]
            .as_ref()
            .is_none_or(|rows| is_consecutive_sequence(rows.iter().map(|id| &**id)));
        let ids = self.get_axis_ids(usize::from(numbered && self.names[1].is_some()));
        (self.shape[0] == self.shape[1]).then(|| [ids.clone(), ids])
    }

    fn group_by_column(&self) -> Vec<Vec<(usize, f64)>> {
        let mut columns = vec![Vec::new(); self.shape[1]];
        self.entries
            .iter()
            .for_each(|&([row, column], weight)| columns[column].push((row, weight)));
        columns
    }

    fn detect_kind(&self, corner: &str) -> std::result::Result<TableKind, &'static str> {
        let [height, width] = self.shape;
        let shared = self.match_column_names().iter().flatten().count();
        let is_numbered = |axis: usize| {
            self.names[axis]
                .as_ref()
                .is_none_or(|ids| is_consecutive_sequence(ids.iter().map(|id| &**id)))
        };
        let is_symmetric = || {
            let positions: HashSet<_> = self.entries.iter().map(|cell| cell.0).collect();
            positions.iter().all(|&[i, j]| positions.contains(&[j, i]))
        };
        let is_positional =
            is_numbered(0) && is_numbered(1) || self.names.iter().any(Option::is_none);
        let has_fractions = self.entries.iter().any(|cell| cell.1.fract() != 0.0);
        let is_binary = self.entries.iter().all(|cell| cell.1 == 1.0);
        let columns = self.group_by_column();
        if height == width && (is_positional || is_symmetric())
            || !is_positional && 2 * shared > height.min(width)
        {
            Ok(TableKind::Adjacency)
        } else if shared > 0 && !is_positional {
            Err(PARTIAL_OVERLAP_MESSAGE)
        } else if columns.iter().all(|endpoints| matches!(endpoints[..], [a, b] if a.1 == -b.1)) {
            Ok(TableKind::EdgeColumns)
        } else if columns.iter().all(|endpoints| endpoints.len() == 2) {
            Err(EDGES_OR_BIPARTITE_MESSAGE)
        } else if rank_name(corner, "id nodeid node").is_some()
            || has_fractions && !corner.is_empty()
            || !is_binary && self.names[0].is_none()
        {
            Err(FEATURES_OR_BIPARTITE_MESSAGE)
        } else {
            Ok(TableKind::Incidence)
        }
    }
}
