//! The graph with its node attributes and positions, as GEXF.

use itertools::Itertools;

use super::networks::{
    XmlWriter, build_attributes, compute_positions, iter_edges, iter_node_values,
};
use super::{Export, ExportFormat};
use crate::settings::Choice;
use crate::train::Checkpoint;

pub const FORMAT: ExportFormat = ExportFormat {
    choice: Choice {
        name: "gexf",
        label: "GEXF",
        help: "The graph with its blocks and places, for Gephi.",
    },
    files: &[Export::new("graph.gexf", |checkpoint| Ok(serialize_gexf(checkpoint)))],
};

/// Column titles that would replace a node's id, name or position when a GEXF file is read.
const GEXF_RESERVED_TITLES: &str = "id label x y viz";

fn serialize_gexf(checkpoint: Checkpoint) -> Vec<u8> {
    let graph = checkpoint.run.graph();
    let columns = build_attributes(checkpoint, GEXF_RESERVED_TITLES);
    let positions = compute_positions(checkpoint);
    let mut xml = XmlWriter::new();
    let node = |xml: &mut XmlWriter, node: usize| {
        xml.write_element(
            "node",
            &[("id", &graph.ids()[node]), ("label", graph.node_name(node as u32))],
            |xml| {
                xml.write_element("attvalues", &[], |xml| {
                    for (key, value) in iter_node_values(&columns, node) {
                        xml.write_empty_element("attvalue", &[("for", key), ("value", &value)]);
                    }
                });
                let [x, y] = [0, 1].map(|axis| positions[(axis, node)].to_string());
                xml.write_empty_element("viz:position", &[("x", &x), ("y", &y), ("z", "0")]);
            },
        );
    };
    let root_attributes = [
        ("xmlns", "http://www.gexf.net/1.2draft"),
        ("xmlns:viz", "http://www.gexf.net/1.2draft/viz"),
        ("version", "1.2"),
    ];
    xml.write_element("gexf", &root_attributes, |xml| {
        xml.write_element("meta", &[], |xml| {
            xml.write_text("description", &[], &checkpoint.format_description())
        });
        xml.write_element("graph", &[("defaultedgetype", "undirected")], |xml| {
            xml.write_element("attributes", &[("class", "node")], |xml| {
                for (column, name, value_type) in &columns {
                    xml.write_empty_element(
                        "attribute",
                        &[("id", &column.header.key), ("title", name), ("type", value_type)],
                    );
                }
            });
            xml.write_element("nodes", &[], |xml| {
                (0..graph.node_count()).for_each(|index| node(xml, index))
            });
            xml.write_element("edges", &[], |xml| {
                for (index, (endpoints, weight)) in iter_edges(checkpoint).enumerate() {
                    let id = index.to_string();
                    let weight = weight.as_deref().map(|value| ("weight", value));
                    xml.write_empty_element(
                        "edge",
                        &[("id", &*id)].into_iter().chain(endpoints).chain(weight).collect_vec(),
                    );
                }
            });
        });
    });
    xml.into_bytes()
}
