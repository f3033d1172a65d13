//! Ctrl-C and SIGTERM save the partial results.

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::Value;

use crate::sandbox::{MANIFEST, Sandbox};

const SIGINT: i32 = 2;
const SIGTERM: i32 = 15;
const LONG_RUN: &str = "--model vgae --steps 100000";

/// Spawns the command with `arguments`, and waits until `path` exists. A command creates its output
/// directory just before training.
fn spawn_and_wait_for_file(sandbox: &Sandbox, arguments: &str, path: &str) -> Child {
    let mut command = sandbox.create_command(&format!("{arguments} --json"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until(&mut child, || sandbox.get_path(path).exists());
    child
}

fn wait_until(child: &mut Child, condition: impl Fn() -> bool) {
    while !condition() {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn send_signal(child: &Child, signal: i32) {
    let script = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
}

/// Sends `signal` to `child`, and returns its JSON output and its standard error.
fn interrupt_child(child: Child, signal: i32) -> (Value, String) {
    send_signal(&child, signal);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.signal(), Some(signal));
    let result: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(result["interrupted"], true);
    (result, String::from_utf8(output.stderr).unwrap())
}

fn parse_resume_arguments(stderr: &str) -> &str {
    stderr.lines().find_map(|line| line.strip_prefix("  npivgae ")).expect(stderr)
}

#[test]
fn an_interrupted_run_is_exported_and_resumes_identically() {
    for (signal, flags, workspace) in
        [(SIGINT, "--save run.npivgae", "run.npivgae"), (SIGTERM, "", "out/interrupted.npivgae")]
    {
        let sandbox = Sandbox::new();
        let arguments = format!("train data/edges.csv {LONG_RUN} --step last");
        let child =
            spawn_and_wait_for_file(&sandbox, &format!("{arguments} --out out {flags}"), "out");
        let (result, stderr) = interrupt_child(child, signal);
        let step = result["last_step"].as_u64().unwrap();
        assert_eq!(sandbox.read_json(&format!("out/{MANIFEST}"))["run"]["last_step"], step);

        let (resume_arguments, pause) = (parse_resume_arguments(&stderr), step + 5);
        assert!(resume_arguments.starts_with(&format!("train {workspace} --out out")), "{stderr}");
        sandbox.run_json(&format!("{resume_arguments} --pause-at {pause}"));
        sandbox.run_json(&format!("{arguments} --pause-at {pause} --out uninterrupted"));
        assert!(
            sandbox.read_file("out/embeddings.csv")
                == sandbox.read_file("uninterrupted/embeddings.csv")
        );
    }
}

#[test]
fn an_interrupted_predict_or_classify_resumes_with_its_options() {
    for (arguments, name, row_count) in
        [("predict data --top 3", "missing.csv", 3), ("classify data --labels 2", "labels.csv", 40)]
    {
        let sandbox = Sandbox::new();
        let child =
            spawn_and_wait_for_file(&sandbox, &format!("{arguments} {LONG_RUN} --out out"), "out");
        let (_, stderr) = interrupt_child(child, SIGINT);
        assert_eq!(sandbox.list_files("out"), ["interrupted.npivgae"]);
        let result = sandbox.run_json(&format!("{} --steps 5", parse_resume_arguments(&stderr)));
        assert_eq!(sandbox.read_file(&format!("out/{name}")).lines().count(), 1 + row_count);
        assert!(result.get("drawn").is_none_or(|train_count| train_count == 4));
    }
}

#[test]
fn an_interrupt_cancels_the_block_search() {
    let sandbox = Sandbox::new();
    sandbox.write_ring_graph("ring.csv", 50_000);
    let child = spawn_and_wait_for_file(&sandbox, "train ring.csv --model blocks --out out", "out");
    send_signal(&child, SIGINT);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.signal(), Some(SIGINT));
    // A search that ran to its end would print a result and save the run.
    assert_eq!(output.stdout, b"");
    assert_eq!(sandbox.list_files("out"), [""; 0]);
}

#[test]
fn an_interrupt_cancels_tsne_and_keeps_the_other_exports() {
    let sandbox = Sandbox::new();
    // t-SNE of this graph takes minutes. It starts once the workspace is saved.
    sandbox.write_ring_graph("ring.csv", 50_000);
    let arguments =
        "train ring.csv --model gae --steps 1 --save run.npivgae --out out --export tsne,weights";
    let (_, stderr) =
        interrupt_child(spawn_and_wait_for_file(&sandbox, arguments, "run.npivgae"), SIGINT);
    assert!(parse_resume_arguments(&stderr).starts_with("train run.npivgae"), "{stderr}");
    let file_names = sandbox.list_files("out");
    assert!(file_names.iter().any(|name| name.starts_with("weights")), "{file_names:?}");
    assert!(!file_names.iter().any(|name| name.contains("tsne")), "{file_names:?}");
}

#[test]
fn second_interrupt_exits_immediately() {
    let sandbox = Sandbox::new();
    // The command blocks on printing its result, because this thread keeps the pipe full.
    let (_reader, mut writer) = std::io::pipe().unwrap();
    let mut command = sandbox.create_command(&format!("train data/edges.csv {LONG_RUN} --out out"));
    command.stdout(writer.try_clone().unwrap()).stderr(Stdio::piped());
    std::thread::spawn(move || std::io::copy(&mut std::io::repeat(b' '), &mut writer));
    let mut child = command.spawn().unwrap();
    wait_until(&mut child, || sandbox.get_path("out").exists());
    send_signal(&child, SIGINT);
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("Press Ctrl-C again")));
    send_signal(&child, SIGINT);
    assert_eq!(child.wait().unwrap().signal(), Some(SIGINT));
}
