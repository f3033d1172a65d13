//! Result files in the input directory do not affect a later run.

use crate::sandbox::Sandbox;

#[test]
fn results_without_a_manifest_in_the_input_directory_do_not_affect_classification() {
    let sandbox = Sandbox::new();
    let classify = || {
        let mut report = sandbox.run_json("classify data --labels 2 --steps 3");
        ["features", "accuracy", "confusion"].map(|key| report[key].take())
    };
    let expected = classify();
    assert!(expected[1].is_number(), "{expected:?}");
    for (index, command) in ["classify --labels 15", "predict", "train"].into_iter().enumerate() {
        sandbox.run_json(&format!("{command} data --steps 3 --export csv,npy --out out{index}"));
        for (name, content) in sandbox.read_directory(&format!("out{index}")) {
            if !name.starts_with('.') {
                sandbox.write_file(&format!("data/copies/{name}"), content);
            }
        }
        assert_eq!(classify(), expected, "after {command}");
    }
}

#[test]
fn link_array_export_includes_node_names() {
    let sandbox = Sandbox::new();
    let names: String = (0..40).map(|node| format!("n{node},Person {node}\n")).collect();
    sandbox.write_file("data/names.csv", format!("id,name\n{names}"));
    sandbox.run_json("predict data --model gae --steps 2 --export npy --out out");
    let files = sandbox.list_files("out");
    assert_eq!(files[1..], ["doubtful.npy", "ids.npy", "missing.npy", "names.npy"]);
}
