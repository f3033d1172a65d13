//! Reads GraphML. Nested graphs are flattened.

use super::document::LabelRole;
use super::sniff::SniffInput;
use super::xml::{self, Element, XmlGraphReader};
use crate::Result;
use crate::io::import::builder::ImportBuilder;
use crate::io::import::results::is_network_export;
use crate::io::import::source::Source;

pub fn matches_format(file: &SniffInput) -> bool {
    file.has_root_element("graphml")
}

pub fn read_graph(source: Source) -> Result<ImportBuilder> {
    let label_use = if is_network_export(source.text) { LabelRole::Name } else { LabelRole::Any };
    xml::read_graph(source, handle_element, &[], label_use)
}

fn handle_element(reader: &mut XmlGraphReader, element: &Element) {
    match &*element.name {
        "key" => {
            let name = element
                .get_attribute("attr.name")
                .or(element.get_attribute("id"))
                .unwrap_or_default();
            reader.declare_key(element.get_attribute("for").unwrap_or("all"), element, name);
        }
        "default" | "data" => {
            reader.add_value(element.get_attribute("key").unwrap_or_default(), &element.text)
        }
        // yEd stores a node's name in its graphics data.
        "nodelabel" => reader.add_value("displayname", &element.text),
        _ => {}
    }
}
