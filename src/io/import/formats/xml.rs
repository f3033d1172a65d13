//! The XML reader that GraphML and GEXF share: declared keys, and nodes and edges with values.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use html_escape::decode_html_entities;
use quick_xml::events::{BytesStart, Event};

use super::document::{Document, LabelRole};
use crate::Result;
use crate::io::import::builder::ImportBuilder;
use crate::io::import::limits::MAX_XML_DEPTH;
use crate::io::import::source::Source;

/// The maximum number of default values. Each is copied to every node or edge, so the running time
/// is proportional to their number.
const MAX_DEFAULTS: usize = 256;

pub struct Element {
    /// The lowercase local name.
    pub name: String,
    offset: usize,
    attributes: Vec<(String, String)>,
    pub text: String,
    /// The key-value pairs that child elements added.
    fields: Vec<(String, String)>,
}

impl Element {
    pub fn get_attribute(&self, key: &str) -> Option<&str> {
        self.attributes
            .iter()
            .find(|entry| entry.0.eq_ignore_ascii_case(key))
            .map(|entry| &*entry.1)
    }

    fn new(tag: &BytesStart, offset: usize) -> quick_xml::Result<Self> {
        let mut attributes = Vec::new();
        // The duplicate-attribute check is quadratic in the attribute count.
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute?;
            attributes
                .push((attribute.key.0.into(), decode_html_entities(&attribute.value).into()));
        }
        let name = tag.local_name().into_inner().to_ascii_lowercase();
        Ok(Self { name, offset, attributes, text: String::new(), fields: Vec::new() })
    }
}

/// A format's callback for each element, called at its end tag.
pub type ElementHandler = fn(&mut XmlGraphReader, &Element);

#[derive(Default)]
pub struct XmlGraphReader {
    /// The ancestors of the current element, outermost first.
    open: Vec<Element>,
    /// Indexed by domain (0 for nodes, 1 for edges): key names by key id, and default values by key
    /// name.
    names: [HashMap<String, String>; 2],
    defaults: [Vec<(String, String)>; 2],
}

impl XmlGraphReader {
    pub fn find_ancestor(&self, name: &str) -> Option<&Element> {
        self.open.iter().rfind(|element| element.name == name)
    }

    /// Declares `key` under `name`. `domain` is `node`, `edge` or `all`.
    pub fn declare_key(&mut self, domain: &str, key: &Element, name: &str) {
        for (kind, _) in
            ["node", "edge"].iter().enumerate().filter(|entry| [entry.1, "all"].contains(&domain))
        {
            self.names[kind].insert(key.get_attribute("id").unwrap_or(name).into(), name.into());
            let default = key.fields.first().map(|field| (name.into(), field.1.clone()));
            self.defaults[kind].extend(default);
        }
    }

    /// Adds `value` to the innermost open node, edge or key.
    pub fn add_value(&mut self, key: &str, value: &str) {
        let accepts_values = |element: &&mut Element| {
            matches!(&*element.name, "node" | "edge" | "key" | "attribute" | "graph")
        };
        if let Some(owner) =
            self.open.iter_mut().rfind(accepts_values).filter(|_| !value.trim().is_empty())
        {
            let name =
                self.names[usize::from(owner.name == "edge")].get(key).map_or(key, String::as_str);
            owner.fields.push((name.into(), value.into()));
        }
    }
}

/// Reads `source` with `handler`. `value_attributes` are the XML attributes of a node or edge that
/// are also imported as values.
pub fn read_graph(
    source: Source,
    handler: ElementHandler,
    value_attributes: &[&str],
    label_use: LabelRole,
) -> Result<ImportBuilder> {
    let mut parser = quick_xml::Reader::from_str(source.text);
    parser.config_mut().expand_empty_elements = true;
    parser.config_mut().allow_dangling_amp = true;
    let mut reader = XmlGraphReader::default();
    let mut document = Document::new(source, label_use);
    let mut graph_count = 0;
    loop {
        let offset = parser.buffer_position() as usize;
        let reject = |message: &str| Err(source.error(offset, message));
        let syntax_error = |error: quick_xml::Error| {
            source
                .error(
                    offset,
                    format!("the XML is faulty: {error}. Correct it, or export it again"),
                )
                .with_source(error)
        };
        let text: Cow<str> = match parser.read_event().map_err(syntax_error)? {
            Event::Start(_) if reader.open.len() == MAX_XML_DEPTH => {
                return reject(&format!(
                    "elements are over {MAX_XML_DEPTH} deep. Export the graph again"
                ));
            }
            Event::Start(tag) => {
                let element = Element::new(&tag, offset).map_err(syntax_error)?;
                graph_count +=
                    usize::from(element.name == "graph" && reader.find_ancestor("graph").is_none());
                if graph_count > 1 {
                    return reject("a second graph starts here. Keep one per file");
                } else if element.name == "hyperedge" {
                    return reject("a hyperedge cannot be read. Write it as plain edges");
                }
                reader.open.push(element);
                continue;
            }
            Event::End(_) => {
                let element = reader.open.pop().expect("the parser matches each end to a start");
                handler(&mut reader, &element);
                if reader.defaults.iter().any(|defaults| defaults.len() > MAX_DEFAULTS) {
                    return reject(&format!("over {MAX_DEFAULTS} keys have defaults. Keep fewer"));
                }
                add_to_document(element, &reader, value_attributes, &mut document)?;
                continue;
            }
            Event::Text(text) => text.into_inner(),
            Event::CData(text) => text.into_inner(),
            Event::GeneralRef(name) => {
                decode_html_entities(&format!("&{};", &*name)).into_owned().into()
            }
            Event::Eof if reader.open.is_empty() => return document.finish(),
            Event::Eof => {
                return reject("the file ends inside an element. Check that it was saved in full");
            }
            _ => continue,
        };
        // Skip leading whitespace, which would otherwise accumulate in the parent elements.
        if let Some(element) = reader
            .open
            .last_mut()
            .filter(|parent| !parent.text.is_empty() || !text.trim().is_empty())
        {
            element.text.push_str(&text);
        }
    }
}

fn add_to_document(
    element: Element,
    reader: &XmlGraphReader,
    value_attributes: &[&str],
    document: &mut Document,
) -> Result<()> {
    let Some(kind) = ["node", "edge"].iter().position(|&name| name == element.name) else {
        return Ok(());
    };
    let get = |key| element.get_attribute(key).unwrap_or_default();
    let child_values = element.fields.iter().map(|(key, value)| (&**key, &**value));
    let mut fields: Vec<_> = value_attributes
        .iter()
        .filter_map(|&key| Some((key, element.get_attribute(key)?)))
        .chain(child_values)
        .collect();
    if !reader.defaults[kind].is_empty() {
        let present: HashSet<_> = fields.iter().map(|field| field.0).collect();
        let missing_defaults =
            reader.defaults[kind].iter().filter(|entry| !present.contains(&*entry.0));
        fields.extend(missing_defaults.map(|(key, value)| (&**key, &**value)));
    }
    match kind {
        0 => document.declare_node(element.offset, get("id"), &fields).map(drop),
        _ => document.add_edge_by_ids(element.offset, [get("source"), get("target")], &fields),
    }
}
