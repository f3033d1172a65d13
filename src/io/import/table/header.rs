//! Detects title rows and the header from a table's content alone.

use super::rows::Row;
use crate::io::import::column_names::{self, CLASS_NAMES, ID_NAMES};
use crate::number::{is_missing, is_number};

/// The maximum number of rows above the header.
const MAX_TITLE_ROWS: usize = 30;

/// The number of leading title rows, in a table whose most common row width is `width`.
pub fn count_title_rows(rows: &[Row], width: usize) -> usize {
    let candidates = 0..rows.len().min(MAX_TITLE_ROWS);
    let is_title = |index: usize| {
        let row = &rows[index];
        let below = &rows[index + 1..];
        let is_text = !row.cells().any(is_number) || !is_number(row.cell(0));
        let has_other_width =
            row.cell_count().abs_diff(width) > usize::from(row.cell_count() + 1 == width);
        let above_header = below.split_first().is_some_and(|(next, rest)| {
            next.cell_count() == width
                && has_text_above_numbers(next, rest)
                && row.cells().all(|cell| cell != next.cell(0))
        });
        (row.count_non_empty_cells() == 1 && width > 1)
            || (is_text && (above_header || (has_other_width && is_numeric(below, 0))))
    };
    let named = candidates.clone().find(|&index| has_known_names(&rows[index], &rows[index + 1..]));
    named.or_else(|| candidates.into_iter().find(|&index| !is_title(index))).unwrap_or(0)
}

pub fn is_header(row: &Row, below: &[Row]) -> bool {
    let empty_corner = row.cell(0).is_empty() && below.iter().all(|row| !row.cell(0).is_empty());
    has_known_names(row, below)
        || has_text_above_numbers(row, below)
        || (empty_corner && row.count_non_empty_cells() > 1)
}

/// Whether `row` has known column names that do not occur as values in the rows `below`.
pub fn has_known_names(row: &Row, below: &[Row]) -> bool {
    let find = |list| column_names::find_best_name(row.cells(), list);
    let named = column_names::find_named_endpoints(row.cells())
        .or_else(|| Some([find(ID_NAMES)?, find(CLASS_NAMES)?]));
    named.is_some_and(|columns| {
        let others = below.iter().filter(|other| !other.has_same_cells(row));
        let mut cells = others.clone().flat_map(|other| columns.map(|column| other.cell(column)));
        let is_filled = |column| others.clone().any(|other| !other.cell(column).is_empty());
        (below.is_empty() || columns.into_iter().all(is_filled))
            && !cells.any(|cell| columns.iter().any(|&column| row.cell(column) == cell))
    })
}

/// Whether `row` has text above a numeric column.
fn has_text_above_numbers(row: &Row, below: &[Row]) -> bool {
    let is_word = |cell| !is_number(cell) && !is_missing(cell);
    let mut columns = (0..row.cell_count()).filter(|&column| is_word(row.cell(column)));
    // A row that starts with a number or a node id is data, even if text follows.
    let first = row.cell(0);
    let mentions_first_cell =
        |other: &Row| !other.has_same_cells(row) && other.cells().take(2).any(|id| id == first);
    !is_number(first)
        && (first.is_empty() || !below.iter().any(mentions_first_cell))
        && columns.any(|column| is_numeric(below, column))
}

/// Whether `column` has at least one number, and otherwise only missing values.
pub fn is_numeric(rows: &[Row], column: usize) -> bool {
    let cells = rows.iter().map(|row| row.cell(column));
    let mut values = cells.filter(|cell| !is_missing(cell)).peekable();
    values.peek().is_some() && values.all(is_number)
}
