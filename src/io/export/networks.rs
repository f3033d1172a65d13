//! The XML writer and the node attributes that the GEXF and GraphML exports share.

use itertools::Itertools;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesEnd, BytesStart, BytesText, Event};

use crate::analysis::{ColumnValues, NodeColumn, PcaProjector};
use crate::linalg::Matrix;
use crate::number::is_missing;
use crate::train::Checkpoint;

/// The maximum coordinate of the scaled node positions. It is large because Gephi draws nodes about
/// 10 units wide.
const MAX_COORDINATE: f32 = 1000.0;

pub struct XmlWriter(Writer<Vec<u8>>);

impl XmlWriter {
    pub fn new() -> Self {
        let mut xml = Self(Writer::new_with_indent(Vec::new(), ' ', 1));
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)));
        xml
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0.into_inner()
    }

    fn write_event(&mut self, event: Event) {
        self.0.write_event(event).expect("writing to a Vec cannot fail");
    }

    fn build_start_tag<'a>(name: &'a str, attributes: &[(&str, &str)]) -> BytesStart<'a> {
        let mut tag = BytesStart::new(name);
        attributes.iter().for_each(|&(key, value)| {
            tag.push_attribute((key, &*replace_control_characters(value)))
        });
        tag
    }

    pub fn write_empty_element(&mut self, name: &str, attributes: &[(&str, &str)]) {
        self.write_event(Event::Empty(Self::build_start_tag(name, attributes)));
    }

    pub fn write_element(
        &mut self,
        name: &str,
        attributes: &[(&str, &str)],
        write_children: impl FnOnce(&mut Self),
    ) {
        self.write_event(Event::Start(Self::build_start_tag(name, attributes)));
        write_children(self);
        self.write_event(Event::End(BytesEnd::new(name)));
    }

    pub fn write_text(&mut self, name: &str, attributes: &[(&str, &str)], text: &str) {
        self.write_element(name, attributes, |xml| {
            xml.write_event(Event::Text(BytesText::new(&replace_control_characters(text))))
        });
    }

    pub fn write_data(&mut self, key: &str, text: &str) {
        self.write_text("data", &[("key", key)], text);
    }
}

/// Replaces the control characters that XML 1.0 forbids with their Unicode Control Pictures.
fn replace_control_characters(text: &str) -> String {
    let replace = |character: char| match character {
        '\t' | '\n' | '\r' => character,
        ..' ' => char::from_u32(0x2400 + u32::from(character)).unwrap_or('\u{fffd}'),
        '\u{fffe}' | '\u{ffff}' => '\u{fffd}',
        _ => character,
    };
    text.chars().map(replace).collect()
}

/// Returns each node column with its title and type. `_` is appended to a title that is in
/// `reserved_titles` or already used.
pub fn build_attributes<'a>(
    checkpoint: Checkpoint<'a>,
    reserved_titles: &str,
) -> Vec<(NodeColumn<'a>, String, &'static str)> {
    let mut used_titles = reserved_titles.split(' ').map(String::from).collect_vec();
    let named = NodeColumn::build_columns(checkpoint).into_iter().map(|mut column| {
        // In both formats, Gephi overwrites the node names with a column whose id is `label`.
        if column.header.key == "label" {
            (column.header.key, column.header.label) = ("class".into(), "class".into());
        }
        let mut name = column.header.label.clone();
        while used_titles.contains(&name.to_lowercase()) {
            name.push('_');
        }
        used_titles.push(name.to_lowercase());
        let value_type = match &column.values {
            ColumnValues::Parsed(texts, _) if texts.classes.iter().all(|text| is_integer(text)) => {
                "long"
            }
            ColumnValues::Numbers(_) | ColumnValues::Parsed(..) => "double",
            ColumnValues::Blocks(_) => "long",
            ColumnValues::Text(_) => "string",
        };
        (column, name, value_type)
    });
    named.collect()
}

/// Whether `text` is a plain integer or a missing value.
fn is_integer(text: &str) -> bool {
    text.parse::<i64>().is_ok() || is_missing(text)
}

/// The user's text if it is already an XML number with the same value, so `1.10` stays `1.10`.
/// Otherwise the parsed value, so `1,200` becomes `1200`.
fn format_cell(column: &NodeColumn, node: usize) -> String {
    let text = column.format_value(node);
    match (&column.values, column.values.get_number(node)) {
        (ColumnValues::Parsed(..), None) => String::new(),
        (ColumnValues::Parsed(..), Some(value)) if text.parse() != Ok(value) => value.to_string(),
        _ => text,
    }
}

/// The key and value of each attribute that `node` has.
pub fn iter_node_values<'a>(
    columns: &'a [(NodeColumn, String, &str)],
    node: usize,
) -> impl Iterator<Item = (&'a str, String)> {
    let cells =
        columns.iter().map(move |(column, ..)| (&*column.header.key, format_cell(column, node)));
    cells.filter(|cell| !cell.1.is_empty())
}

pub fn compute_positions(checkpoint: Checkpoint) -> Matrix {
    let points = PcaProjector::default().project(checkpoint.fitted_model().embedding(), 0).points;
    &points * (MAX_COORDINATE / points.amax().max(1e-20))
}

/// The endpoint attributes and the weight of each edge.
pub fn iter_edges(
    checkpoint: Checkpoint<'_>,
) -> impl Iterator<Item = ([(&str, &str); 2], Option<String>)> {
    let graph = checkpoint.run.graph();
    graph.edges().iter().enumerate().map(|(edge, pair)| {
        let [source, target] = pair.map(|node| &*graph.ids()[node as usize]);
        (
            [("source", source), ("target", target)],
            graph.weights().map(|weights| weights[edge].to_string()),
        )
    })
}
