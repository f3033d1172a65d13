//! Dataset downloads, classification and reproduction.

use std::fs;
use std::path::PathBuf;

use crate::mock_server::{MockServer, format_response};
use crate::{EDGES, run_cli, run_cli_json, support};

/// Serves the files of `directory`. Under `/corrupt` each file's last byte is changed, and under
/// `/missing` the status is 404.
fn serve_directory(directory: PathBuf) -> MockServer {
    MockServer::start_http(move |target, _| {
        let mut body = fs::read(directory.join(target.rsplit('/').next().unwrap())).unwrap();
        *body.last_mut().unwrap() ^= u8::from(target.starts_with("/corrupt"));
        format_response(
            if target.starts_with("/missing") { "404 Not Found" } else { "200 OK" },
            &body,
        )
    })
}

#[test]
fn a_dataset_is_downloaded_once_and_verified() {
    let Some(directory) = support::find_shared_path("planetoid") else { return };
    let server = serve_directory(directory);
    let cache = tempfile::tempdir().unwrap();
    let format_download_flags = |path: &str| {
        format!("--data-url http://{}{path} --cache {}", server.address, cache.path().display())
    };
    for (path, expected_message) in [("/corrupt", "not the published data"), ("/missing", "404")] {
        let output = run_cli(&format!("inspect cora {}", format_download_flags(path)));
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(2)
                && message.contains(expected_message)
                && message.contains("ind.cora.allx"),
            "{message}"
        );
    }
    assert_eq!(cache.path().read_dir().unwrap().count(), 0);

    for (dataset, node_count, request_count) in
        [("Cora", 2708, 6), ("cora", 2708, 0), ("citeseer", 3327, 6), ("pubmed", 19717, 6)]
    {
        let previous_count = server.get_requests().len();
        assert_eq!(
            run_cli_json(&format!("inspect {dataset} {}", format_download_flags("")))["nodes"],
            node_count
        );
        assert_eq!(server.get_requests().len() - previous_count, request_count);
    }
    fs::write(cache.path().join("ind.citeseer.tx"), "cut short").unwrap();
    let run = run_cli_json(&format!(
        "train citeseer --paper --model vgae --steps 1 {}",
        format_download_flags("")
    ));
    assert_eq!([&run["hidden"], &run["latent"], &run["steps"]], [128, 32, 1]);

    let result = run_cli_json(&format!(
        "classify cora --classifier propagated {}",
        format_download_flags("")
    ));
    assert!(
        result["accuracy"].as_f64() > Some(79.0) && result["drawn"] == 140,
        "{}",
        result["accuracy"]
    );
}

#[test]
fn classify_predicts_missing_labels() {
    let directory = tempfile::tempdir().unwrap();
    let pairs = (0..20).flat_map(|i| {
        (0..i).filter(move |j| i / 10 == j / 10).map(move |j| format!("n{i},n{j}\n"))
    });
    let rows = (0..20).map(|i| {
        format!("n{i},{}\n", ["=red", "blue", "", ""][i / 10 + 2 * usize::from(i % 10 == 0)])
    });
    fs::write(directory.path().join("edges.csv"), pairs.collect::<String>()).unwrap();
    fs::write(
        directory.path().join("nodes.csv"),
        format!("id,class\n{}", rows.collect::<String>()),
    )
    .unwrap();
    let result = run_cli_json(&format!(
        "classify {0}/edges.csv {0}/nodes.csv --labels 2 --out {0}",
        directory.path().display()
    ));
    assert_eq!((&result["accuracy"], &result["tested"]), (&100.0.into(), &14.into()));
    let table = fs::read_to_string(directory.path().join("labels.csv")).unwrap();
    assert!(table.contains("\nn0,,'=red,0.") && table.contains("\nn10,,blue,0."), "{table}");
}

#[test]
fn combined_classifier_uses_a_trained_embedding() {
    let files = "../workspaces/1/vgae.npivgae --labels 2 --classifier combined";
    let directory = tempfile::tempdir().unwrap();
    let classify_after_steps = |steps: u32| {
        run_cli_json(&format!(
            "classify {files} --seed 5 --steps {steps} --out {}",
            directory.path().display()
        ));
        fs::read(directory.path().join("labels.csv")).unwrap()
    };
    assert_ne!(classify_after_steps(1), classify_after_steps(40));
}

#[test]
fn reproduce_resumes_from_a_truncated_log() {
    let directory = tempfile::tempdir().unwrap();
    let arguments =
        format!("reproduce figure3 figure4 --out {} --graph {EDGES}", directory.path().display());
    let expected = run_cli_json(&arguments);
    let log_path = directory.path().join("runs.jsonl");
    assert_eq!(
        expected["sheets"][0]["plots"][0]["series"][1]["points"].as_array().unwrap().len(),
        200
    );
    assert_eq!(
        fs::read_to_string(directory.path().join("figure4.csv")).unwrap().lines().count(),
        1 + 4 * 32
    );

    let log_text = fs::read_to_string(&log_path).unwrap();
    fs::write(&log_path, &log_text[..log_text.len() - 20]).unwrap();
    assert_eq!(run_cli_json(&arguments)["sheets"][1], expected["sheets"][1]);
    assert_eq!(
        fs::read_to_string(&log_path).unwrap().lines().count(),
        log_text.lines().count() + 1
    );
}
