//! Workspaces and exports.

use super::{EDGES, get_graph_dimensions, run_cli_json};

#[test]
fn a_resumed_run_has_identical_exports_that_can_be_imported() {
    let directory = tempfile::tempdir().unwrap();
    let get_path = |name: &str| directory.path().join(name).display().to_string();
    let [workspace_path, uninterrupted_directory, resumed_directory] =
        ["run.npivgae", "uninterrupted", "resumed"].map(get_path);
    let formats = "--export csv,npy,projector,gexf,graphml,weights";
    let expected = run_cli_json(&format!(
        "train {EDGES} --model vgae --steps 30 {formats} --out {uninterrupted_directory}"
    ));
    run_cli_json(&format!(
        "train {EDGES} --model vgae --steps 30 --pause-at 12 --save {workspace_path}"
    ));
    run_cli_json(&format!("train {workspace_path} {formats} --out {resumed_directory}"));

    let file_names: Vec<_> = std::fs::read_dir(&uninterrupted_directory)
        .unwrap()
        .map(|entry| entry.unwrap().file_name())
        .collect();
    assert_eq!(file_names.len(), 14);
    // The manifests name different inputs.
    for name in file_names.into_iter().filter(|name| name != crate::sandbox::MANIFEST) {
        let read_export = |directory_name: &str| {
            std::fs::read(directory.path().join(directory_name).join(&name)).unwrap()
        };
        assert!(read_export("uninterrupted") == read_export("resumed"), "{name:?}");
    }
    for format in ["gexf", "graphml"] {
        let actual = get_graph_dimensions(&run_cli_json(&format!(
            "inspect {uninterrupted_directory}/graph.{format}"
        )));
        assert_eq!((&actual[0], &actual[1]), (&expected["nodes"], &expected["edges"]));
    }
    // If the input also has a graph file, the workspace is skipped and a new run starts.
    let new_run = run_cli_json(&format!("train {workspace_path} {EDGES} --steps 2"));
    assert_eq!((&new_run["model"], &new_run["last_step"]), (&"blocks".into(), &2.into()));
    assert!(new_run["notes"].to_string().contains("run.npivgae"), "{}", new_run["notes"]);
}

#[test]
fn saving_over_a_workspace_with_several_runs_keeps_a_backup() {
    let fixture = include_bytes!("../fixtures/workspaces/2/all_families.npivgae");
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("runs.npivgae");
    std::fs::write(&path, fixture).unwrap();
    let result = run_cli_json(&format!("train {0} --pause-at 11 --save {0}", path.display()));
    assert_eq!((&result["model"], &result["last_step"]), (&"vgae".into(), &11.into()));
    assert!(std::fs::read(path.with_added_extension("bak")).unwrap() == fixture);
}
