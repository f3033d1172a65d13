//! A table of delimited text, which may contain edges or nodes.

mod dialect;
mod header;
mod rows;

use std::borrow::Cow;

pub use dialect::SEPARATORS;
use foldhash::{HashMap, HashSet};
pub use rows::Row;

use self::dialect::Dialect;
use self::rows::RowReader;
use super::limits::MAX_FEATURES;
use super::notes::{ImportDiagnostics, quote_text};
use super::source::{ImportContext, Source};
use super::text::{get_line_number, split_lines};
use super::{ColumnRole, column_names, get_extension};
use crate::{Error, Result};

/// The number of leading rows that layout detection uses.
const SAMPLE_ROWS: usize = 500;

#[derive(Clone)]
pub struct Table<'a> {
    pub name: &'a str,
    pub context: &'a ImportContext<'a>,
    pub header: Option<Row>,
    /// The first rows of data.
    pub sample: Vec<Row>,
    /// The number of cells in the header or in most rows, whichever is greater.
    pub width: usize,
    /// The expected cell count of a row, including trailing empty cells.
    span: usize,
    title_count: usize,
    text: Cow<'a, str>,
    dialect: Dialect,
}

impl<'a> Table<'a> {
    pub fn new(source: Source<'a>) -> Result<Self> {
        // SIF is tab-separated if the file has any tab, and space-separated otherwise.
        let (dialect, text) = match &*get_extension(source.name) {
            "sif" if source.text.contains('\t') => {
                Dialect::with_separator(b'\t', source.text.into())
            }
            "sif" => Dialect::with_separator(b' ', source.text.into()),
            _ => Dialect::detect_dialect(source.text),
        };
        Self::with_dialect(source, dialect, text)
    }

    /// Parses TSV `text` that was built with [`push_cell`].
    pub fn from_tsv(source: Source<'a>, text: Cow<'a, str>) -> Result<Self> {
        let (dialect, text) = Dialect::with_separator(b'\t', text);
        Self::with_dialect(source, dialect, text)
    }

    fn with_dialect(source: Source<'a>, dialect: Dialect, text: Cow<'a, str>) -> Result<Self> {
        let Source { name, context, .. } = source;
        let mut sample = RowReader::new(&text, 0, dialect).read_sample(SAMPLE_ROWS);
        if sample.is_empty() {
            return Err(Error::in_file(
                name,
                None,
                "there are only comments and empty rows. Add the data",
            ));
        }
        if let Some(row) = sample.iter().find(|row| row.cell_count() > MAX_FEATURES) {
            let message = format!("there are over {MAX_FEATURES} columns. Keep fewer");
            return Err(Error::in_file(name, Some(get_line_number(&text, row.offset)), message));
        }
        let width = find_mode(sample.iter().map(Row::cell_count));
        let title_count = header::count_title_rows(&sample, width);
        sample.drain(..title_count);
        let span = match dialect.separator {
            // With spaces as separators, a longer row means a name with a space, so take the
            // minimum.
            b' ' => {
                sample.iter().map(Row::cell_count).filter(|&cells| cells > 1).min().unwrap_or(1)
            }
            _ => find_mode(sample.iter().map(|row| row.span)),
        };
        let mut table =
            Self { name, context, header: None, sample, width, span, title_count, text, dialect };
        match context.get_header_option(name) {
            Some(true) => table.promote_header(),
            Some(false) => {}
            None if header::is_header(&table.sample[0], &table.sample[1..]) => {
                table.promote_header()
            }
            None => table.header = table.parse_commented_header(),
        }
        Ok(table)
    }

    /// Whether no header has been detected and the user has not set the header option.
    pub fn is_header_undecided(&self) -> bool {
        self.header.is_none() && self.context.get_header_option(self.name).is_none()
    }

    /// Whether the user or known column names, rather than a heuristic, established the header.
    pub fn has_known_header(&self) -> bool {
        let is_known = |header: &Row| {
            header.cells().filter(|name| column_names::is_edge_column_name(name)).count() > 1
        };
        self.context
            .get_header_option(self.name)
            .unwrap_or_else(|| self.header.as_ref().is_some_and(is_known))
    }

    /// Treats the title rows and the header as data again.
    pub fn restore_leading_rows(&mut self) {
        self.sample = RowReader::new(&self.text, 0, self.dialect).read_sample(SAMPLE_ROWS);
        (self.header, self.title_count) = (None, 0);
    }

    /// The role in `allowed_roles` that the user assigned to `column`.
    pub fn get_role(&self, column: usize, allowed_roles: &[ColumnRole]) -> Option<ColumnRole> {
        self.context.get_role(self.name, column, self.column_name(column), allowed_roles)
    }

    /// The first column to which the user assigned `role`.
    pub fn find_assigned_column(
        &self,
        role: ColumnRole,
        allowed_roles: &[ColumnRole],
    ) -> Option<usize> {
        let assigned =
            (0..self.width).filter(|&column| self.get_role(column, allowed_roles) == Some(role));
        assigned.min()
    }

    /// Makes the first row the header.
    pub fn promote_header(&mut self) {
        let mut header = self.sample.remove(0);
        // R omits the header cell of the row-number column.
        if header.cell_count() + 1 == self.width
            && !header.cell(0).is_empty()
            && self.has_serial_first_column()
            && header.cell_count() > 1
        {
            header.prepend_empty_cell();
        }
        self.width = self.width.max(header.cell_count());
        self.span = if self.separator() == b' ' { header.cell_count() } else { header.span };
        self.header = Some(header);
    }

    fn parse_commented_header(&self) -> Option<Row> {
        let comment = self.preamble().last()?.strip_prefix(['#', '%'])?;
        let (dialect, comment) = Dialect::detect_dialect(comment);
        let row = RowReader::new(&comment, 0, dialect).read_sample(1).pop()?;
        let named = header::has_known_names(&row, &self.sample)
            || column_names::find_numbered_endpoints(row.cells()).is_some()
            || column_names::rank_name(row.cell(0), column_names::ID_NAMES).is_some();
        (named && row.cell_count() == self.width).then_some(row)
    }

    /// The lines above the data.
    pub fn preamble(&self) -> impl Iterator<Item = &str> {
        split_lines(&self.text[..self.data_offset()])
    }

    fn data_offset(&self) -> usize {
        self.sample.first().map_or(self.text.len(), |row| row.offset)
    }

    pub fn separator(&self) -> u8 {
        self.dialect.separator
    }

    /// The decimal marks, in order of preference. A semicolon separator suggests that `1,250` has a
    /// decimal comma.
    pub fn get_decimal_marks(&self) -> [char; 2] {
        if self.separator() == b';' { [',', '.'] } else { ['.', ','] }
    }

    /// The header's cells, if there is one.
    pub fn column_names(&self) -> impl Iterator<Item = &str> {
        self.header.iter().flat_map(Row::cells)
    }

    pub fn column_name(&self, column: usize) -> &str {
        self.header.as_ref().map_or("", |header| header.cell(column))
    }

    /// The identifier of `column` in messages: its quoted name, or its one-based position.
    pub fn describe_column(&self, column: usize) -> String {
        match self.column_name(column) {
            "" => format!("column {}", column + 1),
            name => quote_text(name),
        }
    }

    /// The sample's cells in a column.
    pub fn column(&self, column: usize) -> impl Iterator<Item = &str> {
        self.sample.iter().map(move |row| row.cell(column))
    }

    pub fn collect_distinct_values(&self, column: usize) -> HashSet<&str> {
        self.column(column).collect()
    }

    pub fn is_column_empty(&self, column: usize) -> bool {
        self.column(column).all(str::is_empty)
    }

    /// Whether `column` contains only row numbers, like the unnamed index of pandas.
    pub fn is_index_column(&self, column: usize) -> bool {
        let name = self.column_name(column);
        let is_index = name.is_empty() && self.is_numeric(0);
        let is_serial = column_names::rank_name(name, "id index no row edgeid unnamed0").is_some()
            && self.has_serial_first_column();
        column == 0 && self.header.is_some() && (is_index || is_serial)
    }

    pub fn is_numeric(&self, column: usize) -> bool {
        header::is_numeric(&self.sample, column)
    }

    /// Whether the first column counts up from 0 or 1.
    pub fn has_serial_first_column(&self) -> bool {
        let counts = |from| self.column(0).zip(from..).all(|(cell, n)| cell.parse() == Ok(n));
        counts(0_usize) || counts(1)
    }

    fn rows(&self) -> RowReader<'_> {
        RowReader::new(&self.text, self.data_offset(), self.dialect)
    }

    /// The number of rows of data.
    pub fn count_rows(&self) -> usize {
        let mut rows = self.rows();
        std::iter::from_fn(|| rows.next_row().map(drop)).count()
    }

    /// The byte offset of the first data row that satisfies `predicate`.
    pub fn find_row(&self, mut predicate: impl FnMut(&Row) -> bool) -> Option<usize> {
        let mut rows = self.rows();
        std::iter::from_fn(|| rows.next_row().map(|row| predicate(row).then_some(row.offset)))
            .flatten()
            .next()
    }

    /// Calls `visit` on every data row, and adds notes on the skipped rows.
    pub fn for_each_row(
        &self,
        notes: &mut ImportDiagnostics,
        mut visit: impl FnMut(&Row) -> Result<()>,
    ) -> Result<()> {
        let mut rows = self.rows();
        let mut repeated_header_count = 0;
        while let Some(row) = rows.next_row() {
            self.context.report_progress(row.offset, self.text.len());
            if row.has_unclosed_quote {
                return Err(
                    self.error(row.offset, "a quote is never closed. Close it or remove it")
                );
            } else if self.header.as_ref().is_some_and(|header| header.has_same_cells(row)) {
                repeated_header_count += 1;
            } else {
                visit(row)?;
            }
        }
        let location = format!(" in {}", self.name);
        notes.push_count(self.title_count, "Skipped", "title row", &location);
        notes.push_count(repeated_header_count, "Skipped", "repeated header", &location);
        notes.push_count(
            rows.comment_count,
            "Skipped",
            "comment line",
            &format!(" among the rows{location}"),
        );
        Ok(())
    }

    /// An error for the row that starts at byte `offset`.
    pub fn error(&self, offset: usize, message: impl Into<String>) -> Error {
        Error::in_file(self.name, Some(get_line_number(&self.text, offset)), message)
    }

    /// Rejects a `row` with extra cells, which an unquoted comma or space in a value causes.
    pub fn check_width(&self, row: &Row) -> Result<()> {
        let hint = match self.separator() {
            b' ' => "Put quotes around names with spaces, or separate the columns with tabs",
            b',' => "Put quotes around values that hold a comma",
            _ => return Ok(()),
        };
        // An annotation beside the table is separated from it by an empty cell.
        let expected = self.header.as_ref().map_or(self.span.min(self.width), Row::cell_count);
        if row.span <= self.span || row.cell(expected).is_empty() {
            return Ok(());
        }
        Err(self.error(
            row.offset,
            format!("this row has {} cells, not {expected}. {hint}", row.cell_count()),
        ))
    }
}

/// Appends `cell` to TSV `text`, quoting it if necessary.
pub fn push_cell(text: &mut String, cell: &str) {
    if cell.contains(['\t', '\n', '\r', '"', '{', '%']) || cell.contains(" # ") {
        text.extend(["\"", &cell.replace('"', "\"\""), "\""]);
    } else {
        text.push_str(cell);
    }
}

/// The most frequent of `widths`. A tie selects the last, because title rows come first.
fn find_mode(widths: impl Iterator<Item = usize>) -> usize {
    let mut counts = HashMap::default();
    for (index, width) in widths.enumerate() {
        let (count, last) = counts.entry(width).or_insert((0, 0));
        (*count, *last) = (*count + 1, index);
    }
    counts.into_iter().max_by_key(|&(_, rank)| rank).map_or(0, |(width, _)| width)
}
