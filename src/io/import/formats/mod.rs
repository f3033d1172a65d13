//! Detects the format of a file. To add a format, write a module with `matches_format` and `read_graph`, and
//! add a row to [`FORMATS`]. A known format without a reader is rejected by name.

mod document;
mod gexf;
mod gml;
mod graphml;
mod json;
mod matrix_market;
mod pajek;
mod sniff;
mod xml;

use self::sniff::SniffInput;

use super::builder::ImportBuilder;
use super::source::Source;
use super::table::Table;

use crate::{Error, Result};

pub type GraphReader = fn(Source) -> Result<ImportBuilder>;

pub enum FileContent<'a> {
    Graph(GraphReader),
    /// An edge list or a node table, depending on the other files.
    Table(Box<Table<'a>>),
}

enum FormatAction {
    Read(GraphReader),
    /// Inspects the file, which may be a graph or a table.
    Inspect(fn(Source) -> Result<FileContent>),
    /// Rejects the file, with a description of the format and advice for the user.
    Reject(&'static str, &'static str),
}
use FormatAction::{Inspect, Read, Reject};

const EXPORT_ADVICE: &str = "Export the graph as a CSV edge list or as GraphML";
const UNPACK_ADVICE: &str = "Unpack it and load what is inside";
const XLSX_ADVICE: &str = "Save it as xlsx with no password, or as CSV";

type Format = (fn(&SniffInput) -> bool, FormatAction);

/// Each format's predicate and action. The first match applies. A file that matches none is
/// delimited text.
const FORMATS: &[Format] = &[
    (
        |file| file.is_binary() && file.has_extension("xlsx xlsb xls ods numbers"),
        Reject("a spreadsheet that is locked, damaged or of another kind", XLSX_ADVICE),
    ),
    (
        |file| file.is_binary() && file.has_extension("xz 7z rar zst"),
        Reject("an unusual archive", UNPACK_ADVICE),
    ),
    (
        |file| file.is_binary() && file.has_extension("csv tsv txt"),
        Reject("text with NUL or control bytes", "Save it as CSV UTF-8"),
    ),
    (
        |file| file.is_binary() || file.text.starts_with("%PDF-"),
        Reject("a binary file", EXPORT_ADVICE),
    ),
    (|file| file.starts_with_any(&["{\\rtf"]), Reject("rich text (RTF)", "Save it as plain text")),
    (
        |file| {
            file.is_markup()
                && ["<html", "<!doctype html"].iter().any(|tag| file.head.contains(tag))
        },
        Reject("an HTML web page", "Download the raw file that the page shows"),
    ),
    (graphml::matches_format, Read(graphml::read_graph)),
    (gexf::matches_format, Read(gexf::read_graph)),
    (|file| file.is_markup(), Reject("XML other than GraphML or GEXF", EXPORT_ADVICE)),
    (gml::matches_format, Read(gml::read_graph)),
    (json::matches_format, Inspect(json::detect_content)),
    (pajek::matches_format, Read(pajek::read_graph)),
    (matrix_market::matches_format, Read(matrix_market::read_graph)),
    (
        |file| file.starts_with_any(&["graph", "digraph", "strict "]) && file.has_brace_block(),
        Reject("DOT", EXPORT_ADVICE),
    ),
    (
        |file| file.head.lines().any(|line| line.starts_with("p edge ")),
        Reject("DIMACS", EXPORT_ADVICE),
    ),
    (|file| file.starts_with_any(&["nodedef>"]), Reject("GDF", EXPORT_ADVICE)),
    (
        |file| file.starts_with_any(&["dl n", "dl\nn"]) && file.head.contains('='),
        Reject("UCINET DL", EXPORT_ADVICE),
    ),
    (|file| file.has_extension("gml"), Reject("GML with no `graph [` at its start", EXPORT_ADVICE)),
    (
        |file| file.has_extension("tgf gw tlp vna g6 col gr metis"),
        Reject("a graph format of another tool", EXPORT_ADVICE),
    ),
    (
        |file| file.starts_with_any(&["version https://git-lfs"]),
        Reject("a Git LFS pointer", "Download the file that it points to"),
    ),
];

pub fn detect_content(source: Source, is_sheet: bool) -> Result<FileContent> {
    let table = |table| FileContent::Table(Box::new(table));
    if source.text.trim().is_empty() {
        return Err(Error::in_file(
            source.name,
            None,
            "the file is empty. Check that it was saved in full",
        ));
    } else if is_sheet {
        return Table::from_tsv(source, source.text.into()).map(table);
    }
    let input = SniffInput::new(source);
    let action = FORMATS.iter().find(|(matches, _)| matches(&input)).map(|format| &format.1);
    match (action, source.text.find(char::REPLACEMENT_CHARACTER)) {
        (Some(Reject(description, hint)), _) => Err(Error::in_file(
            source.name,
            None,
            format!("this is {description}, which cannot be read. {hint}"),
        )),
        (Some(Read(reader)), _) => Ok(FileContent::Graph(*reader)),
        (Some(Inspect(inspect)), _) => inspect(source),
        // In a table, ids that differ only in an undecodable character would merge. A graph file
        // declares its nodes, so duplicates are detected there.
        (None, Some(offset)) => {
            Err(source
                .error(offset, "a character is damaged. Correct it, and save the file as UTF-8"))
        }
        (None, None) => Table::new(source).map(table),
    }
}
