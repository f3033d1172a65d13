//! Reads GML, the Graph Modelling Language.

mod tokens;

use std::borrow::Cow;

use html_escape::decode_html_entities;

use self::tokens::{GmlEntries, GmlEntry};
use super::document::{Document, LabelRole};
use super::sniff::SniffInput;
use crate::Result;
use crate::io::import::builder::ImportBuilder;
use crate::io::import::source::Source;

const TRUNCATED_MESSAGE: &str = "the file ends inside a list. Check that it was saved in full";

/// Whether the first list in `file` is `graph [`. A few keys such as `Creator` may precede it.
pub fn matches_format(file: &SniffInput) -> bool {
    let mut entries = GmlEntries { rest: file.text }.take(16).map_while(|entry| entry.ok());
    let first_list = entries.find(|entry| !matches!(entry, GmlEntry::Value(..)));
    matches!(first_list, Some(GmlEntry::Open(key)) if key.eq_ignore_ascii_case("graph"))
}

pub fn read_graph(source: Source) -> Result<ImportBuilder> {
    let mut document = Document::new(source, LabelRole::Id);
    let mut entries = GmlEntries { rest: source.text };
    // The open `node` or `edge` list: its key, its byte offset and its scalar fields.
    let mut kind = "";
    let mut start = 0;
    let mut fields = Vec::<(&str, Cow<str>)>::new();
    let mut depth = 0_usize;
    let mut graph_count = 0;
    while let Some(entry) = entries.next() {
        let offset = source.text.len() - entries.rest.len();
        match (entry.map_err(|message| source.error(offset, message))?, depth) {
            (GmlEntry::Open(key), _) => {
                depth += 1;
                graph_count += usize::from(depth == 1 && key.eq_ignore_ascii_case("graph"));
                if graph_count > 1 {
                    return Err(
                        source.error(offset, "a second graph starts here. Keep one per file")
                    );
                } else if depth == 2 {
                    (kind, start) = (key, offset);
                    fields.clear();
                }
            }
            (GmlEntry::Value(key, value), 2) => fields.push((key, decode_html_entities(value))),
            (GmlEntry::Value(..), _) => {}
            (GmlEntry::Close, 0) => {
                return Err(source.error(offset, "this ] closes nothing. Remove it"));
            }
            (GmlEntry::Close, _) => {
                depth -= 1;
                let mut remove_field = |key: &str| {
                    let index = fields.iter().position(|field| field.0.eq_ignore_ascii_case(key));
                    let missing_error =
                        || source.error(start, format!("this list has no {key}. Add one"));
                    index.map(|index| fields.remove(index).1).ok_or_else(missing_error)
                };
                if depth == 1 && kind.eq_ignore_ascii_case("node") {
                    let id = remove_field("id")?;
                    document.declare_node(start, &id, &fields)?;
                } else if depth == 1 && kind.eq_ignore_ascii_case("edge") {
                    let a = remove_field("source")?;
                    let b = remove_field("target")?;
                    document.add_edge_by_ids(start, [&a, &b], &fields)?;
                }
            }
        }
    }
    if depth == 0 {
        document.finish()
    } else {
        Err(source.error(source.text.len(), TRUNCATED_MESSAGE))
    }
}
