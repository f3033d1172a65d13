//! Tests of the importer through its public API.

#[path = "../support/mod.rs"]
mod support;

mod archives;
mod arrays;
mod collections;
mod edge_lists;
mod error_previews;
mod errors;
mod gml;
mod graph_files;
mod matrices;
mod node_tables;
mod numbers;
mod options;
mod planetoid;
mod properties;
mod result_files;
mod user_ids;
mod writers;

use std::collections::BTreeSet;
use std::path::Path;

use npivgae::graph::Graph;
use npivgae::io::import::{ImportOptions, ImportResult, InputFile, import_graph};

fn create_input_file(name: &str, bytes: impl AsRef<[u8]>) -> InputFile {
    InputFile { name: name.to_owned(), bytes: bytes.as_ref().to_vec() }
}

fn load_file(path: &Path) -> InputFile {
    create_input_file(path.file_name().unwrap().to_str().unwrap(), std::fs::read(path).unwrap())
}

/// Imports `files` in both orders, and asserts that the results are equal.
fn import_in_both_orders(files: &[InputFile]) -> Result<ImportResult, String> {
    let reversed: Vec<_> = files.iter().rev().cloned().collect();
    let [forward, backward] =
        [files, &reversed].map(|files| import_graph(files, &ImportOptions::default()));
    let [a, b] = [&forward, &backward].map(|result| result.as_ref().map(|r| (&r.graph, &r.notes)));
    assert_eq!(a, b);
    forward.map_err(|error| error.to_string())
}

#[track_caller]
fn assert_import_rejected(files: &[InputFile], expected_text: &str) {
    let message = import_in_both_orders(files).expect_err(expected_text);
    assert!(message.contains(expected_text), "{message:?} lacks {expected_text:?}");
}

#[track_caller]
fn assert_diagnostic_contains(result: &ImportResult, expected_text: &str) {
    assert!(
        result.notes.iter().any(|note| note.contains(expected_text)),
        "{:?} lacks {expected_text:?}",
        result.notes
    );
}

fn to_undirected_set<'a>(pairs: impl IntoIterator<Item = [&'a str; 2]>) -> BTreeSet<[&'a str; 2]> {
    pairs.into_iter().map(|[a, b]| [a.min(b), a.max(b)]).collect()
}

fn collect_edge_ids(graph: &Graph) -> BTreeSet<[&str; 2]> {
    to_undirected_set(
        graph.edges().iter().map(|edge| edge.map(|node| graph.ids()[node as usize].as_str())),
    )
}

/// Formats each edge as `a-b` by node name, followed by `:weight` in a weighted graph.
fn format_edges(graph: &Graph) -> String {
    let edge = |(index, edge): (usize, &[u32; 2])| {
        let [a, b] = edge.map(|node| graph.node_name(node));
        let weight =
            graph.weights().map_or(String::new(), |weights| format!(":{}", weights[index]));
        format!("{}-{}{weight}", a.min(b), a.max(b))
    };
    Vec::from_iter(graph.edges().iter().enumerate().map(edge).collect::<BTreeSet<_>>()).join(" ")
}

#[track_caller]
fn import_single_file(name: &str, bytes: impl AsRef<[u8]>) -> Graph {
    let text = String::from_utf8_lossy(bytes.as_ref()).into_owned();
    import_in_both_orders(&[create_input_file(name, bytes)])
        .unwrap_or_else(|error| panic!("{text}: {error}"))
        .graph
}

/// Each node's class, or an empty string.
fn list_node_classes(graph: &Graph) -> Vec<&str> {
    let labels = graph.labels().unwrap();
    labels
        .node_classes
        .iter()
        .map(|class| class.map_or("", |index| &labels.classes[index as usize]))
        .collect()
}

/// The node, edge, feature and class counts.
fn get_graph_dimensions(graph: &Graph) -> [Option<usize>; 4] {
    let features = graph.features().map(|features| features.ncols());
    let classes = graph.labels().map(|labels| labels.classes.len());
    [Some(graph.node_count()), Some(graph.edges().len()), features, classes]
}
