use npivgae::io::import::{InputFile, list_companion_files};

use crate::{
    assert_import_rejected, create_input_file, get_graph_dimensions, import_in_both_orders,
    list_node_classes, load_file, support,
};

fn list_file_names(dataset: &str) -> Vec<String> {
    let graph = format!("ind.{dataset}.graph");
    [vec![graph.clone()], list_companion_files(&graph)].concat()
}

pub fn load_dataset(dataset: &str) -> Option<Vec<InputFile>> {
    let directory = support::find_shared_path("planetoid")?;
    let optional_names = ["x", "y"].map(|suffix| format!("ind.{dataset}.{suffix}"));
    Some(
        list_file_names(dataset)
            .iter()
            .chain(&optional_names)
            .map(|name| load_file(&directory.join(name)))
            .collect(),
    )
}

#[test]
fn datasets_have_their_published_sizes() {
    for (dataset, sizes, unlabeled_count) in [
        ("cora", [2708, 5278, 1433, 7], 0),
        ("citeseer", [3327, 4552, 3703, 6], 15),
        ("pubmed", [19717, 44324, 500, 3], 0),
    ] {
        let Some(files) = load_dataset(dataset) else { return };
        let graph = import_in_both_orders(&files).unwrap().graph;
        assert_eq!(get_graph_dimensions(&graph), sizes.map(Some));
        assert!(graph.ids().iter().enumerate().all(|(node, id)| *id == node.to_string()));
        let classes = list_node_classes(&graph);
        assert_eq!(classes.iter().filter(|class| class.is_empty()).count(), unlabeled_count);
        // Most citations are within a class. Misassigned test rows would lower this fraction.
        let intra_class_edges =
            graph.edges().iter().filter(|[a, b]| classes[*a as usize] == classes[*b as usize]);
        assert!(intra_class_edges.count() as f64 > 0.72 * graph.edges().len() as f64, "{dataset}");
    }
}

#[test]
fn pickle_protocols_2_to_5_are_read() {
    for protocol in 2..=5 {
        let zip = load_file(format!("tests/fixtures/pickles/{protocol}.zip").as_ref());
        let graph = import_in_both_orders(&[zip]).unwrap().graph;
        assert_eq!(get_graph_dimensions(&graph), [6, 6, 6, 2].map(Some));
        assert_eq!(list_node_classes(&graph), ["0", "0", "1", "0", "1", "1"]);
        assert_eq!(graph.features().unwrap().values(), [0.5, 1.5, 2.5, 3.5, 4.5, 5.5]);
    }
}

#[test]
fn only_the_graph_file_has_companion_files() {
    assert!(list_companion_files("ind.cora.graph").contains(&"ind.cora.test.index".to_owned()));
    assert!(
        list_companion_files("ind.cora.x").is_empty()
            && list_companion_files("my.graph").is_empty()
    );
}

#[test]
fn error_lists_missing_files() {
    let files: Vec<_> =
        list_file_names("t")[..4].iter().map(|name| create_input_file(name, "")).collect();
    assert_import_rejected(&files, "lacks ind.t.ty, ind.t.test.index");
}

#[test]
fn a_list_shared_by_every_node_is_not_expanded() {
    let mut pickle = [b"\x80\x02}(K\0](".as_slice(), &b"K\x01".repeat(5000), b"eq\0"].concat();
    for node in 1..5000_u16 {
        pickle.extend([b"M".as_slice(), &node.to_le_bytes(), b"h\0"].concat());
    }
    pickle.extend(b"u.");
    let files: Vec<_> =
        list_file_names("t").iter().map(|name| create_input_file(name, &pickle)).collect();
    assert_import_rejected(&files, "ind.t.graph: this Planetoid file is damaged");
}
