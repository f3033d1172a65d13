//! A saved run resumes as if it had not been interrupted, from every released format.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use npivgae::Result;
use npivgae::io::workspace::{WorkspaceReader, save, save_runs};
use npivgae::models::MODELS;
use npivgae::state_dict::StateDict;
use npivgae::train::{StepChoice, Trainer};

use crate::fixtures::*;

fn load_runs(bytes: &[u8]) -> Result<Vec<Trainer>> {
    let reader = WorkspaceReader::open(bytes)?;
    let graph = Arc::new(reader.load_graph()?.0);
    (0..reader.run_count()).map(|index| reader.load_run(index, graph.clone())).collect()
}

fn load_only_run(bytes: &[u8]) -> Result<Trainer> {
    Ok(load_runs(bytes)?.into_iter().exactly_one().ok().expect("the run count is 1"))
}

fn save_at_step(mut run: Trainer, step: usize) -> Vec<u8> {
    (0..step).for_each(|_| run.step());
    save(&run, Some(&[])).unwrap()
}

fn save_small_run() -> Vec<u8> {
    let config = parse_config("model=vgae hidden=4 latent=2");
    save_at_step(Trainer::new(generate_planted_graph("nodes=40"), config).unwrap(), 3)
}

/// Serializes an edited `state` with a valid checksum.
fn serialize_with_checksum(mut state: StateDict) -> Vec<u8> {
    state.remove("checksum");
    state.insert_json("checksum", &state.compute_checksum());
    state.to_bytes()
}

fn filter_keys(bytes: &[u8], is_retained: impl Fn(&str) -> bool) -> StateDict<'_> {
    StateDict::from_bytes(bytes).unwrap().rename_keys(|key| is_retained(key).then(|| key.into()))
}

fn get_error_message(bytes: &[u8]) -> String {
    load_runs(bytes).err().expect("loading fails").to_string()
}

fn read_fixture(path: &str) -> Vec<u8> {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/workspaces");
    std::fs::read(directory.join(path)).unwrap()
}

/// Reads `ends.json`: the name and the final reconstruction loss of each run, when uninterrupted.
fn read_final_losses(directory: &str) -> Vec<(String, f64)> {
    serde_json::from_slice(&read_fixture(&format!("{directory}/ends.json"))).unwrap()
}

/// Resumes `run` and checks that its final loss matches `expected_loss`. Every fixture run was
/// paused at step 10 of 20.
#[track_caller]
fn assert_resumes_to_loss(run: Trainer, expected_loss: f64) {
    assert_eq!(run.history().len(), 10);
    let loss = train_to_completion(run).history()[19].loss.reconstruction;
    assert_close(loss, expected_loss, 2e-3 * expected_loss.abs());
}

#[test]
fn every_model_resumes_bit_for_bit() {
    let graph = generate_planted_graph("nodes=70");
    let models = MODELS.iter().map(|model| format!("model={}", model.choice.name));
    let variants = [
        "dropout=0.3",
        "model=vgae dropout=0.3",
        "model=npivgae pairs=sampled",
        "model=blocks latent=3",
        "holdout=no",
    ];
    for text in models.chain(variants.map(String::from)).map(|text| text + " steps=24") {
        let expected = train_model(&graph, &text);
        for step in [0, 11, 24] {
            let run = Trainer::new(graph.clone(), parse_config(&text)).unwrap();
            let mut resumed = load_only_run(&save_at_step(run, step)).unwrap();
            resumed.update_config(parse_config(&text)).unwrap();
            let resumed = train_to_completion(resumed);
            assert_eq!(resumed.build_report(), expected.build_report(), "{text} from {step}");
            assert!(resumed.history() == expected.history(), "{text} from {step}");
            assert!(
                resumed.current_model().embedding() == expected.current_model().embedding(),
                "{text}"
            );
            assert!(
                resumed.selected_model().embedding() == expected.selected_model().embedding(),
                "{text}"
            );
        }
    }
}

#[test]
fn workspace_stores_any_number_of_runs() {
    let graph = generate_planted_graph("nodes=40");
    // With more than ten runs, `runs.1` is a string prefix of `runs.10`.
    let train = |seed| train_model(&graph, &format!("model=vgae hidden=4 steps=2 seed={seed}"));
    let runs = (0..11).map(train).collect_vec();
    for run_count in [0, 1, 11] {
        let bytes = save_runs(
            &graph,
            Some(&["note".into()]),
            runs[..run_count].iter().map(|run| (None, run)),
        )
        .unwrap();
        let reader = WorkspaceReader::open(&bytes).unwrap();
        assert_eq!(reader.load_graph().unwrap(), ((*graph).clone(), vec!["note".into()]));
        assert!(
            reader.load_run_config(run_count).unwrap_err().to_string().contains("out of range")
        );
        for (actual, expected) in load_runs(&bytes).unwrap().iter().zip_eq(&runs[..run_count]) {
            assert!(actual.state_dict().to_bytes() == expected.state_dict().to_bytes());
        }
    }
}

#[test]
fn a_corrupt_workspace_is_rejected() {
    let bytes = save_small_run();
    assert!(load_runs(&bytes).is_ok());
    for offset in (0..bytes.len()).step_by(37) {
        assert!(load_runs(&bytes[..offset]).is_err(), "truncated at {offset}");
        let mut corrupted = bytes.clone();
        corrupted[offset] ^= 0x41;
        assert!(load_runs(&corrupted).is_err(), "changed at {offset}");
    }
    let without_tensor = filter_keys(&bytes, |key| key != "runs.0.optimizer.w1.exp_avg");
    let message = get_error_message(&serialize_with_checksum(without_tensor));
    assert!(message.contains("optimizer.w1.exp_avg"), "{message}");
}

#[test]
fn a_newer_version_or_an_unknown_required_extension_is_rejected() {
    let bytes = save_small_run();
    for (key, value) in [
        ("npivgae.version", serde_json::json!(3)),
        ("npivgae.required_extensions", serde_json::json!(["directed"])),
    ] {
        let mut state = StateDict::from_bytes(&bytes).unwrap();
        state.insert_json(key, &value);
        assert!(get_error_message(&serialize_with_checksum(state)).contains("newer npivgae"));
    }
}

#[test]
fn unknown_optional_keys_are_ignored() {
    let bytes = save_small_run();
    let mut state = StateDict::from_bytes(&bytes).unwrap();
    for key in ["graph.edge_attributes", "runs.0.block_names", "lesson.answers"] {
        state.insert_json(key, &["value"]);
    }
    let run = load_only_run(&serialize_with_checksum(state)).unwrap();
    assert!(save(&run, Some(&[])).unwrap() == bytes);
}

#[test]
fn format_1_files_resume() {
    let final_losses = read_final_losses("1");
    assert_eq!(final_losses.len(), 8);
    for (model, loss) in final_losses {
        let run = load_only_run(&read_fixture(&format!("1/{model}.npivgae"))).unwrap();
        let graph = run.graph();
        assert_eq!(run.config().model.choice.name, model);
        assert_eq!(
            (graph.node_count(), graph.node_name(0), graph.feature_names().len()),
            (24, "Nœud 0", 2)
        );
        assert!(
            graph.weights().is_some() && graph.labels().is_some() && !graph.attributes().is_empty()
        );
        assert_resumes_to_loss(run, loss);
    }
}

/// The fixtures contain the optional keys that only some graphs, models or releases produce.
#[test]
fn format_1_files_with_optional_keys_resume() {
    for (name, loss) in read_final_losses("1/optional_keys") {
        let run = load_only_run(&read_fixture(&format!("1/optional_keys/{name}.npivgae"))).unwrap();
        assert!(run.checkpoint(StepChoice::Selected).has_parameters(), "{name}");
        assert_resumes_to_loss(run, loss);
    }
}

#[test]
fn migrating_format_1_preserves_every_value() {
    let list_values = |bytes: &[u8]| {
        let file = safetensors::SafeTensors::deserialize(bytes).unwrap();
        file.iter().map(|(key, tensor)| (key.to_owned(), tensor.data().to_vec())).collect_vec()
    };
    // The weights are widened to `f64`, and newer settings are added with their defaults.
    let converted_keys = ["npivgae.version", "checksum", "graph.weights", "settings"];
    for directory in ["1", "1/optional_keys"] {
        for (name, _) in read_final_losses(directory) {
            let old_bytes = read_fixture(&format!("{directory}/{name}.npivgae"));
            let notes = WorkspaceReader::open(&old_bytes).unwrap().load_graph().unwrap().1;
            let new_bytes = save(&load_only_run(&old_bytes).unwrap(), Some(&notes)).unwrap();
            let new_values: BTreeSet<_> =
                list_values(&new_bytes).into_iter().map(|(_, value)| value).collect();
            for (key, value) in list_values(&old_bytes) {
                let is_preserved = converted_keys.contains(&&*key) || new_values.contains(&value);
                assert!(is_preserved, "{directory}/{name}: {key}");
            }
        }
    }
}

/// Browsers stored the graph with no version or checksum, and the run in a file of its own.
#[test]
fn a_format_1_graph_and_run_from_browser_storage_resume() {
    let is_graph_key = |key: &str| key == "notes" || key.starts_with("graph.");
    for (model, loss) in read_final_losses("1") {
        let bytes = read_fixture(&format!("1/{model}.npivgae"));
        let graph_bytes = filter_keys(&bytes, is_graph_key).to_bytes();
        let run_bytes = serialize_with_checksum(filter_keys(&bytes, |key| !is_graph_key(key)));

        let graph_reader = WorkspaceReader::open(&graph_bytes).unwrap();
        let (graph, notes) = graph_reader.load_graph().unwrap();
        assert!(graph_reader.run_count() == 0 && !notes.is_empty());
        let run_reader = WorkspaceReader::open(&run_bytes).unwrap();
        assert!(run_reader.load_graph().is_err());
        assert_resumes_to_loss(run_reader.load_run(0, Arc::new(graph)).unwrap(), loss);
    }
}

#[test]
fn format_1_f32_weights_preserve_their_decimal_values() {
    let bytes = read_fixture("1/vgae.npivgae");
    let mut state = StateDict::from_bytes(&bytes).unwrap();
    let mut weights = state.get::<f32>("graph.weights").unwrap();
    weights[..2].copy_from_slice(&[0.1, 3.0]);
    state.insert("graph.weights", &[weights.len()], &weights);
    let run = load_only_run(&serialize_with_checksum(state)).unwrap();
    assert_eq!(run.graph().weights().unwrap()[..2], [0.1, 3.0]);
}

/// `all_families.npivgae` has one run of each model in `ends.json`, in that order.
#[test]
fn format_2_files_resume() {
    let final_losses = read_final_losses("2");
    let runs = load_runs(&read_fixture("2/all_families.npivgae")).unwrap();
    for (run, (model, loss)) in runs.into_iter().zip_eq(&final_losses) {
        assert_eq!(run.config().model.choice.name, model);
        assert_resumes_to_loss(run, *loss);
    }
    let (_, loss) = final_losses.iter().find(|(model, _)| model == "vgae").unwrap();
    assert_resumes_to_loss(load_only_run(&read_fixture("2/vgae.npivgae")).unwrap(), *loss);
}
