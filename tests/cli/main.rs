//! The command line, as a user runs it.

#[path = "../support/mod.rs"]
mod support;

mod downloads;
#[cfg(unix)]
mod interrupts;
mod memory;
mod mock_server;
mod node_labels;
mod output_directory;
mod paper;
mod result_inputs;
mod sandbox;
mod workspace;

use std::path::Path;
use std::process::{Command, Output};

use serde_json::{Value, json};

fn run_cli(arguments: &str) -> Output {
    let fixture_directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/awkward");
    let mut command = Command::new(env!("CARGO_BIN_EXE_npivgae"));
    command.current_dir(fixture_directory).args(arguments.split(' ')).output().unwrap()
}

fn run_cli_json(arguments: &str) -> Value {
    let output = run_cli(&format!("{arguments} --json"));
    assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn get_graph_dimensions(result: &Value) -> Value {
    json!(["nodes", "edges", "features", "classes"].map(|key| result.get(key).unwrap()))
}

const EDGES: &str = "both-directions-and-loops/edges.txt";

#[test]
fn inspect_reports_graph_dimensions() {
    assert_eq!(
        get_graph_dimensions(&run_cli_json(&format!("inspect {EDGES}"))),
        json!([32, 70, null, null])
    );
    let text = String::from_utf8(run_cli(&format!("inspect {EDGES}")).stdout).unwrap();
    assert!(text.starts_with("32 nodes, 70 edges\n") && text.contains("Merged"), "{text}");
}

#[test]
fn import_flags_apply_and_inspect_shows_the_roles() {
    let file = "all-pairs-zero-one/pairs.csv";
    let result = run_cli_json(&format!(
        "inspect {file} --role pairs.csv:3=unused --header yes --read-as edges"
    ));
    assert_eq!(
        (&result["edges"], &result["tables"][0]["columns"][2]["role"]),
        (&json!(153), &json!("unused"))
    );
    let text = String::from_utf8(run_cli(&format!("inspect {file}")).stdout).unwrap();
    assert!(text.contains("pairs.csv, read as edges\n") && text.contains(" weight "), "{text}");
    for invalid_flag in ["--role 9=weight", "--role 1=sauce", "--read-as other.csv=edges"] {
        assert_eq!(
            run_cli(&format!("inspect {file} {invalid_flag}")).status.code(),
            Some(2),
            "{invalid_flag}"
        );
    }
}

#[test]
fn a_directory_and_standard_input_are_read() {
    assert_eq!(run_cli_json("inspect three-edges")["edges"], 3);
    let edges = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/awkward").join(EDGES);
    let mut command = Command::new(env!("CARGO_BIN_EXE_npivgae"));
    let output = command.args(["inspect", "-"]).stdin(std::fs::File::open(edges).unwrap()).output();
    assert!(output.unwrap().stdout.starts_with(b"32 nodes, 70 edges\n"));
}

#[test]
fn a_planetoid_graph_loads_its_companion_files() {
    let Some(graph) = support::find_shared_path("planetoid/ind.cora.graph") else { return };
    let mut command = Command::new(env!("CARGO_BIN_EXE_npivgae"));
    let output = command.args(["inspect", "--json"]).arg(graph).output().unwrap();
    assert_eq!(
        get_graph_dimensions(&serde_json::from_slice(&output.stdout).unwrap()),
        json!([2708, 5278, 1433, 7])
    );
}

#[test]
fn train_accepts_setting_flags_and_is_deterministic() {
    let train_with_seed = |seed| {
        run_cli_json(&format!(
            "train {EDGES} --model vgae --pairs all --steps 30 --floor -3 --seed {seed}"
        ))
    };
    let result = train_with_seed(1);
    let settings =
        ["model", "prior", "pairs", "last_step", "floor", "split"].map(|key| &result[key]);
    assert_eq!(json!(settings), json!(["vgae", "normal", "all", 30, -3, [60, 3, 7]]));
    for key in ["test_auc", "test_ap", "last_test_auc"] {
        assert!((1.0..=100.0).contains(&result[key].as_f64().unwrap()), "{key}");
    }
    assert_eq!(result["loss"], train_with_seed(1)["loss"]);
    assert_ne!(result["loss"], train_with_seed(2)["loss"]);
}

#[test]
fn a_graph_too_small_to_split_trains_and_reports_why_evaluation_was_skipped() {
    let result = run_cli_json("train three-edges/edges.csv");
    assert_eq!((result.get("test_auc"), &result["last_step"]), (Some(&Value::Null), &json!(200)));
    assert!(result["unscored"].as_str().unwrap().contains("too small"));
}

#[test]
fn invalid_input_exits_with_code_2_and_a_single_line_error() {
    for (arguments, expected_message) in [
        ("inspect nowhere.csv".into(), "nowhere.csv: cannot be opened"),
        ("train empty-file/edges.csv".into(), "empty"),
        ("inspect web-page-not-a-graph/routes.graphml".into(), "HTML"),
        (format!("train {EDGES} --beta -1"), "beta must be a number from 0"),
        (format!("train {EDGES} --model vgea"), "not \"vgea\""),
    ] {
        let output = run_cli(&arguments);
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{arguments}");
        assert!(message.contains(expected_message) && message.lines().count() == 1, "{message}");
    }
}

/// Writes two rings of 12 nodes, in which each node links to the next four. Returns the path.
fn write_two_rings(directory: &Path) -> String {
    let format_ring = |group| {
        (0..48).map(move |k| format!("{group}{},{group}{}\n", k / 4, (k / 4 + 1 + k % 4) % 12))
    };
    let path = directory.join("blocks.csv");
    std::fs::write(
        &path,
        "source,target\n".to_owned() + &String::from_iter(format_ring('a').chain(format_ring('b'))),
    )
    .unwrap();
    path.display().to_string()
}

fn read_csv_rows(path: impl AsRef<Path>) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(path).unwrap();
    text.lines().map(|line| line.split(',').map(String::from).collect()).collect()
}

#[test]
fn train_writes_blocks_pi_and_embeddings() {
    let directory = tempfile::tempdir().unwrap();
    let graph = write_two_rings(directory.path());
    let output_directory = directory.path().join("new/out");
    let result = run_cli_json(&format!("train {graph} --out {}", output_directory.display()));
    assert_eq!(json!([result["model"], result["blocks"]]), json!(["blocks", 2]));

    let (blocks, pi) = (
        read_csv_rows(output_directory.join("blocks.csv")),
        read_csv_rows(output_directory.join("pi.csv")),
    );
    assert_eq!((blocks.len(), &blocks[0].join(",")[..]), (25, "node,block,q0,q1"));
    for row in &blocks[1..] {
        let block: usize = row[1].parse().unwrap();
        assert_eq!(row[1] == blocks[1][1], row[0].starts_with('a'));
        assert!(row[2 + block].parse::<f64>().unwrap() > 0.9);
    }
    let rates: Vec<f64> = pi.concat().iter().map(|cell| cell.parse().unwrap()).collect();
    let is_close = |(rate, expected): (&f64, f64)| (rate - expected).abs() < 0.1;
    assert!(
        pi.len() == 2 && rates.iter().zip([8.0 / 11.0, 0.0, 0.0, 8.0 / 11.0]).all(is_close),
        "{rates:?}"
    );
    assert_eq!(read_csv_rows(output_directory.join("embeddings.csv"))[1][0], "a0");
}

#[test]
fn results_never_overwrite_an_input() {
    let directory = tempfile::tempdir().unwrap();
    let graph = write_two_rings(directory.path());
    let output = run_cli(&format!("train {graph} --out {}", directory.path().display()));
    assert_eq!((output.status.code(), read_csv_rows(graph).len()), (Some(2), 97));
}

#[test]
fn predict_lists_links_and_explains_a_pair() {
    let directory = tempfile::tempdir().unwrap();
    let graph = write_two_rings(directory.path());
    let result = run_cli_json(&format!(
        "predict {graph} --top 3 --node B2 --why a0 a6 --out {}",
        directory.path().display()
    ));
    assert_eq!(result["model"], "predictor");
    let csv_rows = read_csv_rows(directory.path().join("missing.csv"));
    let mut pairs: Vec<_> = csv_rows[1..].iter().map(|row| row[..2].join(" ")).collect();
    assert_eq!(result["missing"][0]["target"], csv_rows[1][1]);
    pairs.sort();
    assert_eq!(pairs, ["b2 b7", "b2 b8", "b2 b9"]);
    assert_eq!(result["why"]["shared_neighbours"], json!(["a2", "a3", "a4", "a8", "a9", "a10"]));

    let output = run_cli(&format!("predict {graph} --node c1"));
    assert_eq!(String::from_utf8(output.stderr).unwrap(), "error: the graph has no node \"c1\"\n");
}

#[test]
fn sweep_returns_a_point_for_each_prior_and_beta() {
    let result =
        run_cli_json(&format!("sweep {EDGES} --priors normal,jeffreys --betas 1,1000 --seeds 2"));
    let points = result["points"].as_array().unwrap();
    let keys: Vec<_> = points.iter().map(|point| json!([point["prior"], point["beta"]])).collect();
    let expected = json!([["normal", 1.0], ["jeffreys", 1.0], ["normal", 1e3], ["jeffreys", 1e3]]);
    assert_eq!(json!(keys), expected);
    assert_eq!(points[2]["active"]["mean"], 0.0);
    assert!(points[3]["active"]["mean"].as_f64() > Some(3.0) && points[3]["rate"].is_null());
    let output = run_cli(&format!("sweep {EDGES} --betas 1,x"));
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("beta"));
}

#[test]
fn zero_holdout_trains_on_all_edges_and_skips_evaluation() {
    let result = run_cli_json(&format!("train {EDGES} --holdout no --steps 5"));
    assert_eq!((&result["split"], &result["test_auc"]), (&json!([70, 0, 0]), &Value::Null));
}
