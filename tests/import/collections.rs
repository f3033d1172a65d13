//! Every file in a fixture collection produces the expected counts or the expected error.

use std::path::Path;

use npivgae::config::parse_run_config;
use npivgae::linalg::is_finite;
use npivgae::train::Trainer;
use serde_json::Value;

use crate::{
    assert_import_rejected, create_input_file, get_graph_dimensions, import_in_both_orders,
    load_file, support,
};

/// The entries that must be rejected, each with a substring of the error message.
const REJECTED: [(&str, &str); 3] = [
    ("web-page-not-a-graph", "an HTML web page"),
    ("feature-rows-too-few", "feature table has 19 rows but the graph has 24 nodes"),
    ("empty-file", "the file is empty"),
];

fn check_collection(directory: &Path) {
    let expected = load_file(&directory.join("expected.json")).bytes;
    for entry in serde_json::from_slice::<Vec<Value>>(&expected).unwrap() {
        let paths = entry["files"].as_array().unwrap().iter();
        let files: Vec<_> =
            paths.map(|path| load_file(&directory.join(path.as_str().unwrap()))).collect();
        if let Some((name, expected_text)) =
            REJECTED.iter().find(|rejected| entry["name"] == rejected.0)
        {
            assert_import_rejected(&files, expected_text);
            // Detection uses the content, so the error does not depend on the file name.
            let renamed =
                import_in_both_orders(&[create_input_file("data", &files.last().unwrap().bytes)]);
            assert!(renamed.is_err(), "{name}");
        } else {
            let expected_counts = ["nodes", "edges", "features", "classes"]
                .map(|key| entry[key].as_u64().map(|count| count as usize));
            let graph = import_in_both_orders(&files).unwrap().graph;
            assert_eq!(get_graph_dimensions(&graph), expected_counts, "{}", entry["name"]);
            let mut run =
                Trainer::new(graph.into(), parse_run_config([("steps", "4")]).unwrap()).unwrap();
            (0..4).for_each(|_| run.step());
            assert!(run.history().len() == 4 && is_finite(run.current_model().embedding()));
        }
    }
}

#[test]
fn edge_case_files_match_expected_counts() {
    check_collection(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/awkward"));
}

#[test]
fn published_files_match_expected_counts() {
    if let Some(directory) = support::find_shared_path("graphs") {
        check_collection(&directory);
    }
}
