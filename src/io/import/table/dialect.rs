//! Detects the separator and the comment syntax of delimited text.

use std::borrow::Cow;

use super::rows::{Row, RowReader};
use super::{SAMPLE_ROWS, find_mode};
use crate::io::import::text::split_lines;
use crate::number::is_number;

/// The candidate separators, in order of preference. The comma is last because it is the most
/// likely to occur inside a cell.
pub const SEPARATORS: [u8; 4] = *b"\t;|,";

#[derive(Debug, Clone, Copy)]
pub struct Dialect {
    pub separator: u8,
    /// Whether ids such as `#rust` occur. If so, a `#` directly before a letter or digit does not
    /// start a comment.
    has_hashtag_ids: bool,
}

impl Dialect {
    pub fn is_comment(self, line: &str) -> bool {
        line.starts_with('%')
            || line.starts_with("// ")
            || line.starts_with("```")
            || (line.starts_with('#') && !(self.has_hashtag_ids && is_hashtag(line)))
    }

    /// Detects the dialect of `text`. Also returns `text` with any multi-byte separators replaced
    /// by one byte.
    pub fn detect_dialect(text: &str) -> (Self, Cow<'_, str>) {
        let (separator, text) = if let Some((separator, rest)) = parse_sep_line(text) {
            (separator, rest.into())
        } else if let Some(separator) = detect_punctuation_separator(text) {
            (separator, text.into())
        } else if let Some(arrow) = detect_arrow(text) {
            (b'\t', text.replace(arrow, "\t").into())
        } else if is_space_aligned(text) {
            (b'\t', replace_space_runs_with_tabs(text).into())
        } else if text.contains('\t') {
            (b' ', text.replace('\t', " ").into())
        } else {
            (b' ', Cow::from(text))
        };
        Self::with_separator(separator, text)
    }

    pub fn with_separator(separator: u8, text: Cow<'_, str>) -> (Self, Cow<'_, str>) {
        let rows = sample_rows(&text, separator);
        let count_hashtags =
            |column| rows.iter().filter(|row| is_hashtag(row.cell(column))).count();
        let has_hashtag_ids =
            count_hashtags(1) > 0 || (count_hashtags(0) > 3 && 2 * count_hashtags(0) > rows.len());
        (Self { separator, has_hashtag_ids }, text)
    }
}

fn is_hashtag(text: &str) -> bool {
    text.strip_prefix('#').is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
}

fn sample_rows(text: &str, separator: u8) -> Vec<Row> {
    RowReader::new(text, 0, Dialect { separator, has_hashtag_ids: true }).read_sample(SAMPLE_ROWS)
}

/// Parses Excel's `sep=;` line. The remaining text keeps the line break, which preserves line
/// numbers.
fn parse_sep_line(text: &str) -> Option<(u8, &str)> {
    let (line, rest) = text.split_at(text.find(['\r', '\n'])?);
    let separator = line.trim_matches('"').strip_prefix("sep=")?.bytes().next()?;
    separator.is_ascii().then_some((separator, rest))
}

/// The separator that splits the most rows, or `None` if whitespace fits the rows better.
fn detect_punctuation_separator(text: &str) -> Option<u8> {
    let is_split =
        |row: &Row| row.cell_count() > 1 && !row.is_misquoted && !row.cell(0).ends_with([',', ';']);
    let candidates = SEPARATORS.map(|separator| (separator, sample_rows(text, separator)));
    let (separator, rows) = candidates
        .into_iter()
        .rev()
        .max_by_key(|(_, rows)| rows.iter().filter(|row| is_split(row)).count())?;
    let (split, unsplit): (Vec<_>, Vec<_>) = rows.iter().partition(|row| is_split(row));
    let has_whitespace = |row: &&Row| row.cells().any(|cell| cell.contains([' ', '\t']));
    // Some lines use spaces instead of tabs, or columns are aligned with repeated tabs.
    let has_uneven_tabs = || {
        let width = find_mode(split.iter().map(|row| row.count_non_empty_cells()));
        let is_space_separated = |row: &&Row| row.cell(0).split_whitespace().count() == width;
        let is_tab_aligned = split.iter().all(|row| row.count_non_empty_cells() == width)
            && split.iter().any(|row| row.cell(1).is_empty());
        !split.iter().any(has_whitespace)
            && (is_tab_aligned || unsplit.iter().any(is_space_separated))
    };
    let is_single_cell = |row: &Row| row.cell_count() == 1 && row.span > 1 && separator != b'\t';
    let prefers_whitespace = split.is_empty()
        || unsplit
            .iter()
            .copied()
            .filter(|row| !is_single_cell(row) && has_whitespace(row))
            .count()
            > split.len()
        || split.iter().any(|row| row.cell(0).contains(" {'"))
        || (separator == b'\t' && has_uneven_tabs())
        || (separator == b',' && has_decimal_commas(text));
    (!prefers_whitespace).then_some(separator)
}

fn iter_data_lines(text: &str) -> impl Iterator<Item = &str> {
    let dialect = Dialect { separator: b' ', has_hashtag_ids: true };
    split_lines(text).filter(move |line| !dialect.is_comment(line)).take(SAMPLE_ROWS)
}

/// Whether every comma is a decimal mark after the first two columns, as in `a b 0,5`.
fn has_decimal_commas(text: &str) -> bool {
    let mut words = iter_data_lines(text).flat_map(|line| line.split_whitespace().enumerate());
    words.all(|(column, word)| !word.contains(',') || (column > 1 && is_number(word)))
}

/// The arrow that separates two names on most lines, as in `Ann Lee -> Bob`.
fn detect_arrow(text: &str) -> Option<&'static str> {
    ["<->", "-->", "->", "→", " -- ", " - "].into_iter().find(|arrow| {
        let has_one_arrow = |line: &&str| line.matches(arrow).count() == 1;
        2 * iter_data_lines(text).filter(has_one_arrow).count() > iter_data_lines(text).count()
    })
}

fn split_at_space_runs(line: &str) -> impl Iterator<Item = &str> {
    line.split("  ").map(str::trim).filter(|cell| !cell.is_empty())
}

/// Whether runs of spaces separate a constant number of columns whose names contain single spaces.
fn is_space_aligned(text: &str) -> bool {
    let width = find_mode(iter_data_lines(text).map(|line| split_at_space_runs(line).count()));
    let is_name = |cell: &str| cell.contains(' ') && !cell.split(' ').any(is_number);
    width > 1
        && iter_data_lines(text).all(|line| split_at_space_runs(line).count() == width)
        && iter_data_lines(text).flat_map(split_at_space_runs).any(is_name)
}

fn replace_space_runs_with_tabs(text: &str) -> String {
    let mut output = String::with_capacity(text.len());
    for segment in text.split("  ").filter(|segment| !segment.is_empty()) {
        if !output.is_empty() && !output.ends_with(['\r', '\n']) {
            output.push('\t');
        }
        output.push_str(segment);
    }
    output
}
