//! Splits delimited text into rows of trimmed cells, with no allocation per cell.

use std::hash::Hash;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::dialect::Dialect;
use crate::io::import::normalize::normalize_cell;

#[derive(Debug, Clone, Default)]
pub struct Row {
    /// The byte offset of the row in the text.
    pub offset: usize,
    /// Whether quotes do not enclose whole cells, which suggests a wrong separator.
    pub is_misquoted: bool,
    /// Whether an unclosed quote extended the row past its line.
    pub has_unclosed_quote: bool,
    /// Whether the row needed the CSV parser. If not, no cell contains a line break.
    pub used_parser: bool,
    /// The cell count, including trailing empty cells.
    pub span: usize,
    text: String,
    ends: Vec<usize>,
}

impl Row {
    /// The cell count, excluding trailing empty cells.
    pub fn cell_count(&self) -> usize {
        self.ends.len()
    }

    /// The cell at `column`, or an empty string beyond the end of the row.
    pub fn cell(&self, column: usize) -> &str {
        let Some(&end) = self.ends.get(column) else { return "" };
        &self.text[column.checked_sub(1).map_or(0, |before| self.ends[before])..end]
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.cell_count()).map(|column| self.cell(column))
    }

    pub fn count_non_empty_cells(&self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }

    pub fn comparison_key(&self) -> impl Eq + Hash {
        (self.text.as_str(), self.ends.as_slice())
    }

    pub fn has_same_cells(&self, other: &Self) -> bool {
        self.comparison_key() == other.comparison_key()
    }

    fn push(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.ends.push(self.text.len());
    }

    /// Moves every cell one column to the right.
    pub fn prepend_empty_cell(&mut self) {
        self.ends.insert(0, 0);
        self.span += 1;
    }
}

/// Reads rows by running the CSV parser one cell at a time, which allows skipping comments and
/// padding.
pub struct RowReader<'a> {
    text: &'a str,
    offset: usize,
    dialect: Dialect,
    /// For each byte, whether it has no special meaning in this dialect.
    plain: [bool; 256],
    parser: Reader,
    buffer: Vec<u8>,
    row: Row,
    /// The number of comment lines skipped so far.
    pub comment_count: usize,
}

impl<'a> RowReader<'a> {
    pub fn new(text: &'a str, offset: usize, dialect: Dialect) -> Self {
        let parser = ReaderBuilder::new().delimiter(dialect.separator).build();
        let plain = std::array::from_fn(|byte| {
            matches!(byte, 32..127)
                && ![b'"', b'\'', b'#', b'{', dialect.separator].contains(&(byte as u8))
        });
        Self {
            text,
            offset,
            dialect,
            plain,
            parser,
            buffer: vec![0; 256],
            row: Row::default(),
            comment_count: 0,
        }
    }

    /// The next row that is neither empty nor a comment.
    pub fn next_row(&mut self) -> Option<&Row> {
        loop {
            self.skip(|byte| matches!(byte, b' ' | b'\r' | b'\n'));
            let rest = self.text.get(self.offset..).filter(|rest| !rest.is_empty())?;
            if self.dialect.is_comment(rest) {
                self.comment_count += 1;
                self.skip_line();
                continue;
            }
            self.read_row();
            // Skip horizontal rules, such as the line under the header of a Markdown table.
            let text = &self.row.text;
            let is_rule = text.len() > 4 && text.bytes().all(|byte| b"-=:+".contains(&byte));
            if !text.is_empty() && !is_rule {
                return Some(&self.row);
            }
        }
    }

    pub fn read_sample(mut self, count: usize) -> Vec<Row> {
        std::iter::from_fn(|| self.next_row().cloned()).take(count).collect()
    }

    fn read_row(&mut self) {
        self.row.text.clear();
        self.row.ends.clear();
        (self.row.offset, self.row.is_misquoted, self.row.has_unclosed_quote) =
            (self.offset, false, false);
        self.row.used_parser = !self.split_plain_row();
        if self.row.used_parser {
            self.parse_row();
        }
        self.row.span = self.row.cell_count();
        self.row.ends.truncate(1 + self.row.ends.partition_point(|&end| end < self.row.text.len()));
    }

    /// The fast path for ASCII rows without quotes or comments. Returns false if the row needs the
    /// CSV parser.
    fn split_plain_row(&mut self) -> bool {
        let bytes = self.text.as_bytes();
        let separator = self.dialect.separator;
        let mut offset = self.offset;
        loop {
            let start = offset;
            while bytes.get(offset).is_some_and(|&byte| self.plain[usize::from(byte)]) {
                offset += 1;
            }
            self.row.push(self.text[start..offset].trim_ascii_end());
            match bytes.get(offset) {
                None | Some(b'\n' | b'\r') => break,
                Some(&byte) if byte == separator => {
                    offset +=
                        1 + bytes[offset + 1..].iter().take_while(|&&byte| byte == b' ').count();
                }
                Some(_) => {
                    self.row.text.clear();
                    self.row.ends.clear();
                    return false;
                }
            }
        }
        self.offset = offset;
        true
    }

    fn parse_row(&mut self) {
        while self.read_cell() {
            self.skip(|byte| byte == b' ');
            let rest = &self.text.as_bytes()[self.offset..];
            let comment = self.dialect.separator == b' '
                && (rest.starts_with(b"# ")
                    || (rest.starts_with(b"#") && self.row.cell_count() > 1));
            // networkx writes an edge's attributes as a dictionary, whatever the separator.
            let attributes = rest.starts_with(b"{'") || rest.starts_with(b"{}");
            if comment || attributes {
                let start = self.offset;
                self.skip_line();
                let weight = self.text[start..self.offset].split_once("'weight': ");
                let weight = weight.and_then(|(_, rest)| rest.split([',', '}']).next());
                self.row.push(weight.unwrap_or_default());
                self.parser.reset();
                break;
            }
        }
    }

    /// Appends one cell to the row, and returns whether more cells follow.
    fn read_cell(&mut self) -> bool {
        let bytes = self.text.as_bytes();
        let start = self.offset;
        let mut length = 0;
        let has_more = loop {
            let (result, read, written) =
                self.parser.read_field(&bytes[self.offset..], &mut self.buffer[length..]);
            self.offset += read;
            length += written;
            match result {
                ReadFieldResult::InputEmpty => {}
                ReadFieldResult::OutputFull => self.buffer.resize(2 * self.buffer.len(), 0),
                ReadFieldResult::Field { record_end } => break !record_end,
                ReadFieldResult::End => break false,
            }
        };
        // The parser removes only ASCII bytes, so the output is valid UTF-8.
        let mut cell = str::from_utf8(&self.buffer[..length]).unwrap_or_default();

        if bytes.get(start) == Some(&b'"') {
            let raw = bytes[start..self.offset - usize::from(has_more)].trim_ascii_end();
            let is_closed = raw.ends_with(b"\"");
            self.row.is_misquoted |= !is_closed;
            self.row.has_unclosed_quote |= !is_closed && cell.contains(['\n', '\r']);
        } else if cell.as_bytes().contains(&b'"') {
            self.row.is_misquoted |=
                cell.rsplit_once(" \"").is_some_and(|(_, rest)| !rest.contains('"'));
        } else if !has_more {
            cell = strip_trailing_comment(cell);
        }
        self.row.push(&normalize_cell(cell));
        has_more
    }

    fn skip(&mut self, predicate: impl Fn(u8) -> bool) {
        self.offset +=
            self.text.as_bytes()[self.offset..].iter().take_while(|&&byte| predicate(byte)).count();
    }

    fn skip_line(&mut self) {
        self.skip(|byte| !matches!(byte, b'\r' | b'\n'));
    }
}

/// Shortens `b # met in May` to `b`, but leaves `Room # 4` unchanged.
fn strip_trailing_comment(cell: &str) -> &str {
    match cell.split_once('#') {
        Some((value, comment))
            if value.ends_with(' ')
                && comment
                    .strip_prefix(' ')
                    .is_some_and(|words| words.starts_with(char::is_alphabetic)) =>
        {
            value
        }
        _ => cell,
    }
}
