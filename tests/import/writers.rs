//! Writers for each format, which share no code with the readers.

use std::io::{Cursor, Write};

use itertools::Itertools;
use npivgae::io::import::InputFile;
use serde_json::json;

use crate::create_input_file;

type Edges<'a> = &'a [[String; 2]];
type Writer = fn(Edges) -> Vec<u8>;

pub const WRITERS: [(&str, Writer); 10] = [
    ("g.gml", write_gml),
    ("g.graphml", |edges| write_xml(edges, "graphml", ["", ""])),
    ("g.gexf", |edges| write_xml(edges, "gexf", ["nodes", "edges"])),
    ("g.net", write_pajek),
    ("by-id.json", |edges| write_node_link(edges, false)),
    ("by-position.json", |edges| write_node_link(edges, true)),
    ("records.json", |edges| {
        json!(edges.iter().map(|[a, b]| json!({"to": b, "from": a})).collect_vec())
            .to_string()
            .into()
    }),
    ("g.sif", |edges| edges.iter().map(|[a, b]| format!("{a}\tpp\t{b}\n")).join("").into()),
    ("matrix.csv", write_matrix),
    ("g.xlsx", |edges| {
        let rows = [["From", "To"]].into_iter().chain(edges.iter().map(|[a, b]| [&**a, b]));
        build_xlsx(&[("Sheet1", rows.map(Vec::from).collect())])
    }),
];

fn list_ids(edges: Edges<'_>) -> Vec<&String> {
    edges.iter().flatten().unique().collect()
}

fn find_node_index(edges: Edges, id: &String) -> usize {
    list_ids(edges).iter().position(|&other| other == id).unwrap()
}

fn quote_id(id: &str) -> String {
    format!("\"{}\"", id.replace('"', "&quot;"))
}

fn write_gml(edges: Edges) -> Vec<u8> {
    let nodes = list_ids(edges).into_iter().map(|id| format!("node [ id {} ]\n", quote_id(id)));
    let link =
        |[a, b]: &[String; 2]| format!("edge[source {} target {}]", quote_id(a), quote_id(b));
    format!("graph [ {} ]", nodes.chain(edges.iter().map(link)).join("")).into()
}

fn write_xml(edges: Edges, root: &str, lists: [&str; 2]) -> Vec<u8> {
    let nodes =
        list_ids(edges).into_iter().map(|id| format!("<node id={}/>", quote_id(id))).join("\n");
    let links = edges
        .iter()
        .map(|[a, b]| format!("<edge source={} target={}></edge>", quote_id(a), quote_id(b)))
        .join("");
    let wrap = |list: &str, content| {
        if list.is_empty() { content } else { format!("<{list}>{content}</{list}>") }
    };
    format!("<{root}><graph>{}{}</graph></{root}>", wrap(lists[0], nodes), wrap(lists[1], links))
        .into()
}

fn write_pajek(edges: Edges) -> Vec<u8> {
    // Pajek has no escape sequence for a quote inside a quoted string.
    let label = |id: &str| if id.contains('"') { id.to_owned() } else { quote_id(id) };
    let vertices = list_ids(edges)
        .into_iter()
        .zip(1..)
        .map(|(id, index)| format!("{index} {}\n", label(id)))
        .join("");
    let arcs = edges
        .iter()
        .map(|[a, b]| {
            format!("{} {}\n", 1 + find_node_index(edges, a), 1 + find_node_index(edges, b))
        })
        .join("");
    format!("*Vertices {}\n{vertices}*Arcs\n{arcs}", list_ids(edges).len()).into()
}

fn write_node_link(edges: Edges, by_position: bool) -> Vec<u8> {
    let end = |id| if by_position { json!(find_node_index(edges, id)) } else { json!(id) };
    let links = edges.iter().map(|[a, b]| json!({ "source": end(a), "target": end(b) }));
    let nodes = list_ids(edges)
        .into_iter()
        .map(|id| json!({ if by_position { "name" } else { "id" }: id }));
    json!({ "links": links.collect_vec(), "nodes": nodes.collect_vec() }).to_string().into()
}

fn write_matrix(edges: Edges) -> Vec<u8> {
    let cell = |id: &String| format!("\"{}\"", id.replace('"', "\"\""));
    let row = |a: &String| {
        let linked =
            list_ids(edges).into_iter().map(|b| u8::from(edges.contains(&[a.clone(), b.clone()])));
        format!("{},{}\n", cell(a), linked.format(","))
    };
    format!(
        ",{}\n{}",
        list_ids(edges).into_iter().map(cell).join(","),
        list_ids(edges).into_iter().map(row).join("")
    )
    .into()
}

/// Builds a workbook from `sheets`. A cell that parses as a number and has no leading zero is
/// stored as a number.
pub fn build_xlsx(sheets: &[(&str, Vec<Vec<&str>>)]) -> Vec<u8> {
    const TYPES: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let cell = |cell_reference: String, text: &str| match text.parse::<f64>() {
        Ok(_) if !text.starts_with("00") => format!("<c r=\"{cell_reference}\"><v>{text}</v></c>"),
        _ => format!("<c r=\"{cell_reference}\" t=\"inlineStr\"><is><t>{text}</t></is></c>"),
    };
    let mut sheet_elements = String::new();
    let mut relationships = String::new();
    let mut parts = Vec::new();
    for (index, (name, rows)) in (1..).zip(sheets) {
        sheet_elements +=
            &format!("<sheet name=\"{name}\" sheetId=\"{index}\" r:id=\"r{index}\"/>");
        relationships += &format!(
            "<Relationship Id=\"r{index}\" Type=\"{TYPES}/worksheet\" Target=\"worksheets/sheet{index}.xml\"/>"
        );
        let row = |(row, cells): (u32, &Vec<&str>)| {
            let cells =
                ('A'..).zip(cells).map(|(column, text)| cell(format!("{column}{row}"), text));
            format!("<row r=\"{row}\">{}</row>", cells.format(""))
        };
        let sheet = format!(
            "<worksheet><sheetData>{}</sheetData></worksheet>",
            (1..).zip(rows).map(row).join("")
        );
        parts.push(create_input_file(&format!("xl/worksheets/sheet{index}.xml"), sheet));
    }
    let root = format!(
        "<Relationship Id=\"r\" Type=\"{TYPES}/officeDocument\" Target=\"xl/workbook.xml\"/>"
    );
    parts.push(create_input_file("_rels/.rels", format!("<Relationships>{root}</Relationships>")));
    parts.push(create_input_file(
        "xl/workbook.xml",
        format!("<workbook xmlns:r=\"{TYPES}\"><sheets>{sheet_elements}</sheets></workbook>"),
    ));
    parts.push(create_input_file(
        "xl/_rels/workbook.xml.rels",
        format!("<Relationships>{relationships}</Relationships>"),
    ));
    build_zip(&parts)
}

pub fn compress_gzip(bytes: &[u8]) -> Vec<u8> {
    let mut writer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    writer.write_all(bytes).unwrap();
    writer.finish().unwrap()
}

pub fn build_zip(files: &[InputFile]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for file in files {
        writer.start_file(&file.name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(&file.bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// `shape` and `dtype` use NumPy's header syntax.
pub fn build_npy(dtype: &str, shape: &str, is_column_major: bool, data: &[u8]) -> Vec<u8> {
    let order = if is_column_major { "True" } else { "False" };
    let header = format!("{{'descr': '{dtype}', 'fortran_order': {order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}
