//! Classification from very few labels, and node lookup by name.

use std::process::{Command, Output};

use itertools::Itertools;
use serde_json::{Value, json};

/// Runs the command on two 10-cliques, nodes 0 to 9 and 10 to 19, with `node_table`.
fn run_on_cliques(arguments: &str, node_table: &str) -> Output {
    let directory = tempfile::tempdir().unwrap();
    let pairs =
        (0..20).array_combinations().filter(|&[i, j]| i / 10 == j / 10 || [i, j] == [9, 10]);
    let edges = pairs.map(|[i, j]| format!("{i},{j}")).join("\n");
    std::fs::write(directory.path().join("edges.csv"), edges).unwrap();
    std::fs::write(directory.path().join("nodes.csv"), node_table).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_npivgae"));
    command.args(arguments.split(' ')).arg(directory.path()).output().unwrap()
}

fn get_stdout(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn get_json(arguments: &str, node_table: &str) -> Value {
    let output = run_on_cliques(&format!("{arguments} --json"), node_table);
    serde_json::from_str(&get_stdout(output)).unwrap()
}

fn get_error_message(output: Output) -> String {
    assert_eq!(output.status.code(), Some(2));
    String::from_utf8(output.stderr).unwrap()
}

const ONE_LABEL_PER_CLASS: &str = "id,class\n0,red\n19,blue\n";

#[test]
fn one_label_per_class_classifies_every_other_node() {
    for (node_table, expected) in [
        (ONE_LABEL_PER_CLASS, ["red", "blue"]),
        ("id,class\n0,1\n1,\n2,\n19,2\n", ["1", "2"]),
        ("id,name,label\n0,Ann,red\n1,Bob,\n19,Cy,blue\n", ["red", "blue"]),
    ] {
        let result = get_json("classify", node_table);
        assert_eq!((&result["accuracy"], &result["features"]), (&Value::Null, &Value::Null));
        let predictions = result["predicted"].as_array().unwrap();
        assert_eq!(predictions.len(), 18);
        for prediction in predictions {
            let node: usize = prediction["node"].as_str().unwrap().parse().unwrap();
            assert_eq!(prediction["label"], expected[node / 10], "{node_table:?}: node {node}");
        }
    }
    let text = get_stdout(run_on_cliques("classify", ONE_LABEL_PER_CLASS));
    assert!(text.contains("There is no test score"), "{text}");
}

#[test]
fn sparse_label_column_is_parsed_as_names_if_a_class_column_exists() {
    let rows = (1..19).map(|node| format!("{node},,{}", node / 10)).join("\n");
    let result = get_json("inspect", &format!("id,label,group\n0,Ann,0\n{rows}\n19,Cy,1\n"));
    let columns = result["tables"].as_array().unwrap().last().unwrap()["columns"].clone();
    assert_eq!(json!([columns[1]["role"], columns[2]["role"]]), json!(["name", "label"]));
}

#[test]
fn unsupported_joint_training_error_lists_supported_models() {
    let arguments = "classify --model blocks --classifier joint";
    let error = get_error_message(run_on_cliques(arguments, "id,class\n0,a\n1,a\n18,b\n19,b\n"));
    assert!(error.contains("one of the models npivgae, "), "{error}");
}

const NAMES: &str = "id,name\n0,José\n1,Søren\n2,Ann\n3,Ann\n4,Rene\n5,René\n";
const PREDICT: &str = "predict --model gae --steps 2";

#[test]
fn node_lookup_ignores_case_and_diacritics_and_prefers_closer_matches() {
    for (query, expected_id) in [("jose", "0"), ("SOREN", "1"), ("rene", "4"), ("rené", "5")] {
        let result = get_json(&format!("{PREDICT} --node {query}"), NAMES);
        assert_eq!(result["missing"][0]["source"], expected_id, "{query}");
    }
}

#[test]
fn nodes_with_equal_names_are_distinguished_by_id() {
    let error = get_error_message(run_on_cliques(&format!("{PREDICT} --node ann"), NAMES));
    assert_eq!(error, "error: 2 nodes match \"ann\". Give the id of one: \"2\", \"3\"\n");
    let text = get_stdout(run_on_cliques(&format!("{PREDICT} --node 2"), NAMES));
    assert!(text.contains("Ann (2) -- Ann (3)"), "{text}");
}
