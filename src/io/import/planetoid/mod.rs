//! The Planetoid files `ind.NAME.*`, in which Cora, Citeseer and Pubmed are published.

mod arrays;
mod pickle;

use super::builder::ImportBuilder;
use super::{ImportResult, InputFile};
use crate::Result;
use crate::error::ImportError;
use crate::graph::{Graph, Labels, Node};
use crate::linalg::CsrMatrix;

const REQUIRED_SUFFIXES: [&str; 6] = ["graph", "allx", "ally", "tx", "ty", "test.index"];
/// These files duplicate the first rows of `allx` and `ally`.
const OPTIONAL_SUFFIXES: [&str; 2] = ["x", "y"];

/// The `ind.NAME.` prefix of `name`, if `name` is a Planetoid file.
pub fn get_prefix(name: &str) -> Option<&str> {
    let mut prefixes = REQUIRED_SUFFIXES
        .iter()
        .chain(&OPTIONAL_SUFFIXES)
        .filter_map(|suffix| name.strip_suffix(suffix));
    prefixes.find(|prefix| prefix.starts_with("ind.") && prefix.ends_with('.'))
}

/// The names of the other required files if `name` is a Planetoid `.graph` file. Otherwise empty.
pub fn list_companion_files(name: &str) -> Vec<String> {
    let Some(prefix) = get_prefix(name).filter(|_| name.ends_with(".graph")) else {
        return Vec::new();
    };
    REQUIRED_SUFFIXES[1..].iter().map(|suffix| format!("{prefix}{suffix}")).collect()
}

pub fn read_dataset(files: &[&InputFile], dataset_prefix: &str) -> Result<ImportResult> {
    let [graph, allx, ally, tx, ty, index] = find_required_files(files, dataset_prefix)?;
    let adjacency_lists = parse_file(graph, arrays::parse_adjacency_lists)?;
    let allx = parse_file(allx, arrays::parse_csr_matrix)?;
    let tx = parse_file(tx, arrays::parse_csr_matrix)?;
    let (classes, ally) = parse_file(ally, arrays::parse_one_hot)?;
    let (test_classes, ty) = parse_file(ty, arrays::parse_one_hot)?;
    let test_nodes: Vec<usize> = parse_file(index, |bytes| {
        str::from_utf8(bytes).ok()?.split_whitespace().map(|id| id.parse().ok()).collect()
    })?;

    let node_count = adjacency_lists.len();
    let are_shapes_consistent = (allx.ncols(), classes, allx.nrows())
        == (tx.ncols(), test_classes, ally.len())
        && [tx.nrows(), ty.len()] == [test_nodes.len(); 2]
        && ally.len() <= node_count
        && test_nodes.iter().all(|&node| node < node_count);
    if !are_shapes_consistent {
        return Err(ImportError::InconsistentPlanetoid { prefix: dataset_prefix.into() }.into());
    }
    // Row `i` of `allx` is node `i`. `test.index` maps each row of `tx` to its node.
    let mut rows = vec![None; node_count];
    (0..ally.len()).for_each(|row| rows[row] = Some((&allx, row, ally[row])));
    test_nodes.iter().enumerate().for_each(|(row, &node)| rows[node] = Some((&tx, row, ty[row])));

    let mut builder = ImportBuilder::new(&graph.name);
    let mut features = CsrMatrix::new(allx.ncols());
    for (node, list) in adjacency_lists.iter().enumerate() {
        builder.graph.get_or_insert_node(&node.to_string());
        list.iter().for_each(|&other| builder.add_edge(node as Node, other, None));
        features.push_row(rows[node].iter().flat_map(|(matrix, row, _)| matrix.row(*row)));
    }
    let empty_count = rows.iter().filter(|row| row.is_none()).count();
    builder.notes.push_count(empty_count, "Found", "node", " with no features and no label");
    let mut result = builder.finish()?;
    let mut parts = result.graph.into_parts();
    parts.features = Some(features).filter(|features| features.ncols() > 0);
    parts.labels = Some(Labels {
        classes: (0..classes).map(|class| class.to_string()).collect(),
        node_classes: rows.iter().map(|row| row.and_then(|(_, _, class)| class)).collect(),
    });
    result.graph = Graph::new(parts)?;
    Ok(result)
}

fn find_required_files<'a>(
    files: &[&'a InputFile],
    dataset_prefix: &str,
) -> Result<[&'a InputFile; 6]> {
    if let Some(other) = files.iter().find(|file| get_prefix(&file.name) != Some(dataset_prefix)) {
        return Err(other
            .error(format!("this is not one of the {dataset_prefix}* files. Load one set alone")));
    }
    let mut found = Vec::new();
    let mut missing = Vec::new();
    for name in REQUIRED_SUFFIXES.map(|suffix| format!("{dataset_prefix}{suffix}")) {
        match files.iter().find(|file| file.name == name) {
            Some(&file) => found.push(file),
            None => missing.push(name),
        }
    }
    found.try_into().map_err(|_| ImportError::IncompletePlanetoid { missing_files: missing }.into())
}

fn parse_file<T>(file: &InputFile, parser: impl Fn(&[u8]) -> Option<T>) -> Result<T> {
    let message = "this Planetoid file is damaged or of another kind. Download it again";
    parser(&file.bytes).ok_or_else(|| file.error(message))
}
