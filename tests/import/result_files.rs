//! Files that npivgae wrote are not read as input unless an import option selects them.
//!
//! `fixtures/results/1.zip` contains every output that release 0.1.0 wrote for [`build_inputs`].

use std::io::{Cursor, Read};

use npivgae::io::import::{
    ColumnRole, ImportOptions, InputFile, RoleAssignment, TableKind, import_graph,
};

use crate::writers::{build_npy, build_zip};
use crate::{
    assert_diagnostic_contains, assert_import_rejected, create_input_file, import_in_both_orders,
    list_node_classes,
};

const RESULTS_ZIP: &[u8] = include_bytes!("../fixtures/results/1.zip");

fn load_results() -> Vec<InputFile> {
    let mut archive = zip::ZipArchive::new(Cursor::new(RESULTS_ZIP)).unwrap();
    let entry_count = archive.len();
    let load_entry = |index| {
        let mut entry = archive.by_index(index).unwrap();
        let mut bytes = Vec::new();
        entry.read_to_end(&mut bytes).unwrap();
        entry
            .is_file()
            .then(|| create_input_file(entry.name().unwrap().trim_start_matches("results/"), bytes))
    };
    (0..entry_count).filter_map(load_entry).collect()
}

fn load_result(name: &str) -> InputFile {
    load_results().into_iter().find(|file| file.name == name).unwrap()
}

fn build_edge_rows() -> String {
    let edges = (0..24).flat_map(|a| [2, 4, 6].map(|step| (a, (a + step) % 24))).chain([(0, 1)]);
    edges.map(|(a, b)| format!("n{a},n{b}\n")).collect()
}

fn build_node_table(name: &str, header: &str) -> InputFile {
    let rows: String = (0..24).map(|node| format!("n{node},{}\n", ["x", "y"][node % 2])).collect();
    create_input_file(name, format!("{header}\n{rows}"))
}

fn build_inputs() -> Vec<InputFile> {
    let edges = create_input_file("edges.csv", format!("source,target\n{}", build_edge_rows()));
    vec![edges, build_node_table("labels.csv", "node,label")]
}

fn assign_role(table: &str, column: &str, role: ColumnRole) -> ImportOptions {
    let assignment = RoleAssignment { table: table.into(), column: column.into(), role };
    ImportOptions { roles: vec![assignment], ..ImportOptions::default() }
}

#[test]
fn result_files_are_skipped_even_if_renamed() {
    let expected = import_in_both_orders(&build_inputs()).unwrap().graph;
    let results = load_results();
    assert_eq!(results.len(), 23);
    for result in results {
        for name in [result.name.clone(), result.name.replace('.', " (1).")] {
            let files = [build_inputs(), vec![create_input_file(&name, &result.bytes)]].concat();
            let result =
                import_in_both_orders(&files).unwrap_or_else(|error| panic!("{name}: {error}"));
            assert_eq!(result.graph, expected, "{name}");
            assert_diagnostic_contains(&result, &format!("Skipped as results of npivgae: {name}."));
        }
    }
}

#[test]
fn results_in_a_directory_or_archive_do_not_affect_the_import() {
    let expected = import_in_both_orders(&build_inputs()).unwrap().graph;
    let manifest = vec![create_input_file(".npivgae-results.json", r#"{"files":["pi.csv"]}"#)];
    let directory = [build_inputs(), load_results(), manifest].concat();
    let archive =
        build_zip(&[build_inputs(), vec![create_input_file("results.zip", RESULTS_ZIP)]].concat());
    for files in [directory, vec![create_input_file("project.zip", archive)]] {
        assert_eq!(import_in_both_orders(&files).unwrap().graph, expected);
    }
}

#[test]
fn an_edge_list_without_a_header_takes_precedence_over_an_export() {
    let edges = create_input_file("edges.txt", build_edge_rows() + "n3,n4\n");
    let result = import_in_both_orders(&[vec![edges], load_results()].concat()).unwrap();
    assert_eq!((result.graph.edges().len(), result.graph.labels()), (74, None));
}

#[test]
fn user_files_with_result_file_names_are_imported() {
    let edges = create_input_file("edges.txt", "0 1\n1 2\n1 3\n");
    for labels in [
        create_input_file("labels.csv", "node,label\n0,0\n1,0\n2,1\n3,1\n"),
        create_input_file("blocks.csv", "node,block\n0,0\n1,0\n2,1\n3,1\n"),
        create_input_file("labels.npy", build_npy("|u1", "(4,)", false, &[0, 0, 1, 1])),
    ] {
        let graph = import_in_both_orders(&[edges.clone(), labels]).unwrap().graph;
        assert_eq!(list_node_classes(&graph), ["0", "0", "1", "1"]);
    }
    for features in [
        create_input_file("features.csv", "node,x0,x1\n0,0.5,1\n1,0.1,0\n2,0.2,0\n3,0.3,1\n"),
        create_input_file(
            "embeddings.npy",
            build_npy("|u1", "(4, 2)", false, &[1, 0, 0, 1, 1, 1, 0, 1]),
        ),
    ] {
        let graph = import_in_both_orders(&[edges.clone(), features]).unwrap().graph;
        assert_eq!(graph.features().unwrap().ncols(), 2);
    }
    let scored =
        create_input_file("ppi.csv", "source,target,probability,score\na,b,0.5,2\nb,c,0.5,3\n");
    let graph =
        import_in_both_orders(&[scored, create_input_file("n.csv", "id,class\na,x\nb,x\nc,x\n")])
            .unwrap()
            .graph;
    assert_eq!((graph.edges().len(), list_node_classes(&graph)), (2, vec!["x"; 3]));
}

#[test]
fn result_file_is_imported_if_an_option_references_it() {
    let files = [build_inputs(), load_results()].concat();
    let read_as_nodes = ImportOptions {
        kinds: vec![("embeddings.csv".into(), TableKind::Nodes)],
        ..ImportOptions::default()
    };
    for (options, expected) in [
        (read_as_nodes, &["z0", "z1"][..]),
        (assign_role("", "z1", ColumnRole::Feature), &["z1"]),
        (assign_role("blocks.csv", "q0", ColumnRole::Feature), &["q0"]),
        (assign_role("labels.csv", "confidence", ColumnRole::Feature), &["confidence"]),
        // The user's own labels.csv has this column.
        (assign_role("labels.csv", "label", ColumnRole::Label), &[]),
        (assign_role("", "node", ColumnRole::Id), &[]),
    ] {
        let graph = import_graph(&files, &options).unwrap().graph;
        assert_eq!(graph.feature_names(), expected, "{options:?}");
        assert_eq!(graph.attributes().is_empty(), expected.is_empty(), "{options:?}");
    }
}

#[test]
fn results_without_a_graph_are_rejected_with_a_specific_error() {
    assert_import_rejected(
        &["embeddings.csv", "missing.csv"].map(load_result),
        "are results of npivgae",
    );
    let files = [load_result("run.npivgae"), build_node_table("n.csv", "id,class")];
    assert_import_rejected(&files, "run.npivgae is a workspace");
}

#[test]
fn result_columns_of_an_export_are_shown_but_are_not_features_or_labels() {
    let expected = import_in_both_orders(&build_inputs()).unwrap().graph;
    for name in ["graph.gexf", "graph.graphml"] {
        let text = String::from_utf8(load_result(name).bytes).unwrap();
        // Another program's copy has other indentation.
        for text in [text.clone(), text.replace("\n ", "\n")] {
            let graph = import_in_both_orders(&[create_input_file(name, &text)]).unwrap().graph;
            assert_eq!((graph.features(), graph.labels()), (None, expected.labels()));
            assert!(
                graph.attributes().iter().any(|column| column.name() == "uncertainty (imported)")
            );

            let options = assign_role("", "class", ColumnRole::Unused);
            assert_eq!(
                import_graph(&[create_input_file(name, &text)], &options).unwrap().graph.labels(),
                None
            );
        }
    }
}

#[test]
fn export_is_imported_if_no_other_graph_file_exists() {
    let files = [
        load_result("graph.gexf"),
        load_result("blocks.csv"),
        build_node_table("teams.csv", "id,team"),
    ];
    let result = import_in_both_orders(&files).unwrap();
    assert_eq!(result.graph.edges().len(), 73);
    assert!(result.graph.attributes().iter().any(|column| column.name() == "team"));
    assert_diagnostic_contains(&result, "Skipped as results of npivgae: blocks.csv.");
}

#[test]
fn predictions_that_were_merged_into_a_node_table_are_not_features() {
    let rows = (0..24).map(|node| format!("n{node},{node}.5,x,c{},0.{node},tested\n", node % 3));
    let text = format!("id,age,label,predicted,confidence,role\n{}", rows.collect::<String>());
    let files = [build_inputs().remove(0), create_input_file("merged.csv", text)];
    assert_eq!(import_in_both_orders(&files).unwrap().graph.feature_names(), ["age"]);
}
