//! Every export and query of a checkpoint returns the results of that checkpoint's step.

use std::sync::Arc;

use itertools::Itertools;
use npivgae::analysis::{GraphEdits, NewNode, PcaProjector, argmax_columns};
use npivgae::graph::{Graph, GraphParts, Node};
use npivgae::io::export::iter_exports;
use npivgae::io::workspace::{WorkspaceReader, save};
use npivgae::models::MODELS;
use npivgae::state_dict::StateDict;
use npivgae::train::{Checkpoint, StepChoice, Trainer};

use crate::fixtures::*;

/// Trains on a graph with weak structure until a seed's selected step is not its last step.
fn train_past_selected_step(model: &str) -> Trainer {
    let graph = Arc::new(generate_random_graph(60, 0.15, 1));
    let latent = if model == "blocks" { 4 } else { 8 };
    let text = |seed| format!("model={model} latent={latent} steps=30 rate=0.1 seed={seed}");
    let mut runs = (0..20).map(|seed| train_model(&graph, &text(seed)));
    runs.find(|run| run.selected_step() < 30)
        .unwrap_or_else(|| panic!("{model} always selects step 30"))
}

fn save_and_load(run: &Trainer) -> Trainer {
    let bytes = save(run, None).unwrap();
    WorkspaceReader::open(&bytes).unwrap().load_trainer(run.graph().clone()).unwrap()
}

/// Returns every export of `checkpoint`, without the text that names the step. The curves are
/// excluded, because they span the whole run.
fn export_all_files(checkpoint: Checkpoint) -> Vec<(&'static str, Vec<u8>)> {
    let exports = iter_exports().filter(|item| (item.is_available)(checkpoint));
    let exports = exports
        .filter(|item| !item.file_name.starts_with("curves") && item.file_name != "tsne.csv");
    let files = exports.map(|export| {
        let bytes = (export.serialize)(checkpoint).unwrap();
        let content = match export.file_name.rsplit_once('.').unwrap().1 {
            "safetensors" => StateDict::from_bytes(&bytes).unwrap().to_bytes(),
            "npy" => bytes,
            _ => String::from_utf8(bytes)
                .unwrap()
                .replace(&checkpoint.format_description(), "")
                .into(),
        };
        (export.file_name, content)
    });
    files.collect()
}

#[test]
fn selected_exports_equal_those_of_a_run_paused_at_the_selected_step() {
    for model in MODELS.iter().map(|model| model.choice.name) {
        let run = train_past_selected_step(model);
        let mut paused = Trainer::new(run.graph().clone(), run.config().clone()).unwrap();
        (0..run.selected_step()).for_each(|_| paused.step());
        let expected = export_all_files(paused.checkpoint(StepChoice::Last));
        assert!(export_all_files(run.checkpoint(StepChoice::Last)) != expected, "{model}");
        for run in [&save_and_load(&run), &run] {
            let actual = export_all_files(run.checkpoint(StepChoice::Selected));
            for ((file, actual), (_, expected)) in actual.iter().zip_eq(&expected) {
                assert!(actual == expected, "{model}: {file} is of another step");
            }
        }
    }
}

#[test]
fn empty_edit_has_zero_displacement_at_the_selected_step() {
    for model in ["vgae", "blocks", "predictor"] {
        let run = train_past_selected_step(model);
        let checkpoint = run.checkpoint(StepChoice::Selected);
        let outcome = GraphEdits::default()
            .evaluate_effects(checkpoint, &mut PcaProjector::default())
            .unwrap();
        assert!(outcome.displacements.is_empty(), "{model}");
    }
}

#[test]
fn new_node_is_assigned_to_the_block_of_its_neighbors() {
    let graph = Arc::new(
        Graph::new(GraphParts {
            features: None,
            ..(*generate_planted_graph("nodes=120 groups=3")).clone().into_parts()
        })
        .unwrap(),
    );
    for model in ["blocks", "predictor"] {
        let run = train_model(&graph, &format!("model={model} steps=50"));
        let checkpoint = run.checkpoint(StepChoice::Selected);
        let node_blocks = argmax_columns(&checkpoint.fitted_model().blocks().unwrap().memberships);
        assert_eq!(node_blocks.iter().unique().count(), 3);
        for block in 0..3 {
            let members =
                node_blocks.iter().positions(|&item| item == block).map(|item| item as Node);
            let links = members.take(6).collect();
            let edits = GraphEdits {
                new_node: Some(NewNode { links, ..NewNode::default() }),
                toggled: vec![],
            };
            let outcome = edits.evaluate_effects(checkpoint, &mut PcaProjector::default()).unwrap();
            assert_eq!(outcome.new_node.unwrap().block, block, "{model}");
            assert!(
                outcome.displacements.iter().flat_map(|item| item.blocks).all(|item| item < 3),
                "{model}"
            );
        }
    }
}

#[test]
fn a_workspace_stores_the_config_change_steps() {
    let mut run =
        Trainer::new(generate_planted_graph("nodes=40"), parse_config("model=vgae")).unwrap();
    for text in ["beta=2", "beta=3", "beta=3 steps=300", "beta=4 steps=300"] {
        run.update_config(parse_config(&format!("model=vgae {text}"))).unwrap();
        (0..5).for_each(|_| run.step());
    }
    assert_eq!(save_and_load(&run).build_report().changes, [5, 15]);
}
