//! `--out` and `--save` store one run, and never overwrite a user's file.

use std::fs;

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::sandbox::{MANIFEST, Sandbox};

const TRAIN: &str = "train data/edges.csv --steps 5";

#[test]
fn new_run_moves_previous_results_to_the_backup_directory() {
    let sandbox = Sandbox::new();
    sandbox.write_file("out/notes.txt", "mine");
    sandbox.run_json(&format!("{TRAIN} --out out --export csv,gexf"));
    let mut earlier_files = sandbox.read_directory("out");
    let result = sandbox.run_json(&format!("{TRAIN} --model vgae --out out"));

    let expected = [MANIFEST, "curves.csv", "embeddings.csv", "notes.txt", "pi.csv"];
    assert_eq!(sandbox.list_files("out"), expected);
    earlier_files.remove("notes.txt");
    assert!(sandbox.read_directory("out/.npivgae-previous") == earlier_files);

    let manifest = sandbox.read_json(&format!("out/{MANIFEST}"));
    let (run, entry) = (&manifest["run"], &manifest["files"]["pi.csv"]);
    assert_eq!(
        json!([
            run["model"],
            run["step"],
            run["settings"]["steps"],
            entry["command"],
            entry["inputs"]
        ]),
        json!(["vgae", result["picked_step"], 5, "train", ["edges.csv"]])
    );
    let hash = Sha256::digest(sandbox.read_file("out/pi.csv"));
    assert_eq!(entry["sha256"], hash.iter().map(|byte| format!("{byte:02x}")).collect::<String>());
}

#[test]
fn results_of_the_same_run_accumulate_unless_their_options_differ() {
    let sandbox = Sandbox::new();
    sandbox.run_json(&format!("{TRAIN} --model vgae --out out --export gexf --save run.npivgae"));
    sandbox.run_json("train run.npivgae --out out --export graphml");
    sandbox.run_json("predict run.npivgae --out out --export npy --top 2");
    sandbox.run_json("predict run.npivgae --out out --top 3");
    let expected = [MANIFEST, "doubtful.csv", "graph.gexf", "graph.graphml", "missing.csv"];
    assert_eq!(sandbox.list_files("out"), expected);
}

#[test]
fn no_command_overwrites_a_user_file() {
    for (arguments, name) in [
        (TRAIN, "blocks.csv"),
        ("train data/edges.csv --steps 5 --model vgae", "blocks.csv"),
        ("predict data/edges.csv --steps 5", "doubtful.csv"),
        ("classify data --steps 5 --labels 2 --export npy", "ids.npy"),
        ("reproduce figure3 --graph data/edges.csv", "figure3.md"),
        ("reproduce figure3 --graph data/edges.csv", "runs.jsonl"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write_file(&format!("out/{name}"), "mine");
        let message = sandbox.run_expecting_error(&format!("{arguments} --out out"));
        assert!(message.contains(&format!("{name} (not recorded as a result")), "{message}");
        assert_eq!(sandbox.read_directory("out"), [(name.into(), b"mine".into())].into());
    }
}

#[test]
fn overwriting_a_modified_result_or_an_input_is_rejected_before_training() {
    let sandbox = Sandbox::new();
    sandbox.run_json(&format!("{TRAIN} --out out --export csv,gexf"));
    // The workspace is the first file that a trained run writes.
    let message = sandbox
        .run_expecting_error("train out/graph.gexf --out out --export gexf --save run.npivgae");
    assert!(message.contains("graph.gexf (an input)"), "{message}");
    assert!(!sandbox.get_path("run.npivgae").exists());

    sandbox.write_file("out/blocks.csv", "edited");
    let earlier_files = sandbox.read_directory("out");
    let message =
        sandbox.run_expecting_error(&format!("{TRAIN} --model vgae --out out --export npy"));
    assert!(message.contains("blocks.csv (edited"), "{message}");
    assert!(sandbox.read_directory("out") == earlier_files);
}

#[test]
fn manifest_cannot_reference_a_file_outside_its_directory() {
    let sandbox = Sandbox::new();
    sandbox.run_json(&format!("{TRAIN} --out out"));
    sandbox.write_file("pi.csv", sandbox.read_file("out/pi.csv"));
    let mut manifest = sandbox.read_json(&format!("out/{MANIFEST}"));
    manifest["files"]["../pi.csv"] = manifest["files"]["pi.csv"].clone();
    sandbox.write_file(&format!("out/{MANIFEST}"), manifest.to_string());
    sandbox.run_json(&format!("{TRAIN} --seed 1 --out out"));
    assert!(sandbox.get_path("pi.csv").exists());
}

#[test]
fn a_reproduction_without_a_manifest_resumes() {
    let sandbox = Sandbox::new();
    let arguments = "reproduce figure3 --graph data/edges.csv --out out";
    let expected = sandbox.run_json(arguments);
    let earlier_files = sandbox.read_directory("out");
    fs::remove_file(sandbox.get_path(&format!("out/{MANIFEST}"))).unwrap();
    assert_eq!(sandbox.run_json(arguments), expected);
    assert!(sandbox.read_directory("out") == earlier_files);
}

#[test]
fn results_and_workspaces_in_an_input_directory_are_not_read() {
    let sandbox = Sandbox::new();
    let expected = sandbox.run_json("inspect data");
    for arguments in [
        "classify data --steps 5 --labels 2 --out data/classes",
        "train data --steps 5 --out data --export csv,npy,gexf --save data/run.npivgae",
        "train data --steps 6 --out data --save data/run.npivgae",
        "predict data --steps 5 --out data/links",
        "reproduce figure3 --graph data --out data/paper",
    ] {
        sandbox.run_json(arguments);
        assert_eq!(sandbox.run_json("inspect data"), expected, "{arguments}");
    }
    assert!(sandbox.run_expecting_error("inspect data/links").contains("contains only results"));
}

#[test]
fn save_backs_up_an_existing_workspace_and_rejects_other_files() {
    let sandbox = Sandbox::new();
    sandbox.run_json(&format!("{TRAIN} --pause-at 2 --save saved/run.npivgae"));
    sandbox.run_json("train saved/run.npivgae --save saved/run.npivgae");
    assert_eq!(sandbox.list_files("saved"), ["run.npivgae"]);

    for arguments in ["train saved/run.npivgae --model gae", TRAIN] {
        let earlier_workspace = sandbox.read_file("saved/run.npivgae");
        sandbox.run_json(&format!("{arguments} --save saved/run.npivgae"));
        assert!(sandbox.read_file("saved/run.npivgae.bak") == earlier_workspace);
    }
    assert_eq!(sandbox.run_json("train saved/run.npivgae.bak")["model"], "gae");

    sandbox.write_file("notes.npivgae", "mine");
    assert!(
        sandbox
            .run_expecting_error(&format!("{TRAIN} --save notes.npivgae"))
            .contains("not a workspace")
    );
    assert_eq!(sandbox.read_file("notes.npivgae"), b"mine");
}

#[cfg(unix)]
#[test]
fn failed_write_preserves_existing_files_and_removes_partial_files() {
    let sandbox = Sandbox::new();
    let arguments = format!("{TRAIN} --model vgae --latent 2");
    sandbox.run_json(&format!("{arguments} --out out --save out/run.npivgae"));
    let earlier_files = sandbox.read_directory("out");
    // Each CSV file fits in 4 KiB. The GEXF file and the workspace do not.
    for output in ["--save out/run.npivgae", "--out out --export csv,gexf"] {
        let mut command =
            sandbox.create_limited_command("-f 8", &format!("{arguments} --seed 1 {output}"));
        assert!(crate::sandbox::expect_error_output(&mut command).contains("cannot be written"));
        assert!(sandbox.read_directory("out") == earlier_files, "{:?}", sandbox.list_files("out"));
    }
}

#[test]
fn summary_and_exports_use_the_requested_step() {
    let sandbox = Sandbox::new();
    // Random edges cannot be predicted, so validation selects an early step.
    let format_edge = |index: u32| format!("{},{}\n", index % 101, index.pow(3) % 997 % 101);
    sandbox.write_file("random.csv", (0..900).map(format_edge).collect::<String>());
    let arguments = "train random.csv --model vgae --steps 100";
    let picked = sandbox.run_json(&format!("{arguments} --out picked"));
    let last = sandbox.run_json(&format!("{arguments} --step last --out last"));
    let picked_step = picked["picked_step"].as_u64().unwrap();
    assert!(picked_step < 100);
    assert_eq!(json!([picked["step"], last["step"]]), json!([picked_step, 100]));
    assert_eq!(sandbox.read_json(&format!("last/{MANIFEST}"))["run"]["step"], 100);
    assert!(sandbox.read_file("picked/embeddings.csv") != sandbox.read_file("last/embeddings.csv"));

    let paused =
        sandbox.run_json(&format!("{arguments} --pause-at {picked_step} --step last --out paused"));
    assert!(
        sandbox.read_file("picked/embeddings.csv") == sandbox.read_file("paused/embeddings.csv")
    );
    for key in ["test_auc", "loss"] {
        assert_eq!((&picked[key], &last[key]), (&paused[key], &picked[format!("last_{key}")]));
    }
    let stdout = sandbox.create_command(arguments).output().unwrap().stdout;
    assert!(String::from_utf8(stdout).unwrap().contains(&format!("step {picked_step} of 100")));
}
