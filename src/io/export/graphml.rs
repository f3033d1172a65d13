//! The graph with its node attributes and positions, as GraphML.

use super::networks::{
    XmlWriter, build_attributes, compute_positions, iter_edges, iter_node_values,
};
use super::{Export, ExportFormat};
use crate::settings::Choice;
use crate::train::Checkpoint;

pub const FORMAT: ExportFormat = ExportFormat {
    choice: Choice {
        name: "graphml",
        label: "GraphML",
        help: "The same, for Gephi, Cytoscape or networkx.",
    },
    files: &[Export::new("graph.graphml", |checkpoint| Ok(serialize_graphml(checkpoint)))],
};

/// Gephi's GraphML importer reads keys with these titles as the node's name, position, size or colour.
const GRAPHML_RESERVED_TITLES: &str = "id label nodelabel x y z xpos ypos zpos size r g b color";

fn serialize_graphml(checkpoint: Checkpoint) -> Vec<u8> {
    let graph = checkpoint.run.graph();
    let columns = build_attributes(checkpoint, GRAPHML_RESERVED_TITLES);
    let positions = compute_positions(checkpoint);
    let mut xml = XmlWriter::new();
    let node = |xml: &mut XmlWriter, node: usize| {
        xml.write_element("node", &[("id", &graph.ids()[node])], |xml| {
            xml.write_data("name", graph.node_name(node as u32));
            xml.write_data("x", &positions[(0, node)].to_string());
            xml.write_data("y", &positions[(1, node)].to_string());
            iter_node_values(&columns, node).for_each(|(key, value)| xml.write_data(key, &value));
        });
    };
    xml.write_element("graphml", &[("xmlns", "http://graphml.graphdrawing.org/xmlns")], |xml| {
        let mut key = |domain, id, name, value_type| {
            xml.write_empty_element(
                "key",
                &[("id", id), ("for", domain), ("attr.name", name), ("attr.type", value_type)],
            );
        };
        key("edge", "weight", "weight", "double");
        key("node", "name", "label", "string");
        ["x", "y"].into_iter().for_each(|axis| key("node", axis, axis, "float"));
        columns.iter().for_each(|(column, name, value_type)| {
            key("node", &column.header.key, name, value_type)
        });
        xml.write_element("graph", &[("edgedefault", "undirected")], |xml| {
            xml.write_text("desc", &[], &checkpoint.format_description());
            (0..graph.node_count()).for_each(|index| node(xml, index));
            for (endpoints, weight) in iter_edges(checkpoint) {
                match weight {
                    Some(weight) => xml
                        .write_element("edge", &endpoints, |xml| xml.write_data("weight", &weight)),
                    None => xml.write_empty_element("edge", &endpoints),
                }
            }
        });
    });
    xml.into_bytes()
}
