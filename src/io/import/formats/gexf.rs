//! Reads GEXF. Of a dynamic attribute, only the first value is kept.

use super::document::LabelRole;
use super::sniff::SniffInput;
use super::xml::{self, Element, XmlGraphReader};
use crate::Result;
use crate::io::import::builder::ImportBuilder;
use crate::io::import::source::Source;

pub fn matches_format(file: &SniffInput) -> bool {
    file.has_root_element("gexf")
}

pub fn read_graph(source: Source) -> Result<ImportBuilder> {
    xml::read_graph(source, handle_element, &["label", "weight"], LabelRole::Name)
}

fn handle_element(reader: &mut XmlGraphReader, element: &Element) {
    let get_or_id =
        |key| element.get_attribute(key).or(element.get_attribute("id")).unwrap_or_default();
    match &*element.name {
        "attribute" => {
            let domain =
                reader.find_ancestor("attributes").and_then(|list| list.get_attribute("class"));
            let domain = domain.unwrap_or("node").to_owned();
            reader.declare_key(&domain, element, get_or_id("title"));
        }
        "default" => reader.add_value("", &element.text),
        "attvalue" => {
            reader.add_value(get_or_id("for"), element.get_attribute("value").unwrap_or_default())
        }
        _ => {}
    }
}
