//! Runs and datasets that the block model's tests and benchmark share.

use std::path::Path;
use std::sync::Arc;

use npivgae::config::parse_run_config;
use npivgae::graph::Graph;
use npivgae::io::import::{ImportOptions, InputFile, import_graph};
use npivgae::models::RunConfig;
use npivgae::models::blocks::Blocks;
use npivgae::train::{Job, Trainer};

use crate::support;

/// Parses `settings` such as `"latent=4 seed=1"`, for the block model.
pub fn parse_config(settings: &str) -> RunConfig {
    let entries = settings.split_whitespace().map(|setting| setting.split_once('=').unwrap());
    parse_run_config([("model", "blocks")].into_iter().chain(entries)).unwrap()
}

pub fn create_trainer(graph: &Graph, settings: &str) -> Trainer {
    Trainer::new(Arc::new(graph.clone()), parse_config(settings)).unwrap()
}

/// Runs `trainer` to its last step. Panics if the run diverges.
pub fn train_to_completion(trainer: Trainer) -> Trainer {
    let trainer = trainer.finish();
    assert_eq!(trainer.build_report().diverged, None);
    trainer
}

pub fn train_model(graph: &Graph, settings: &str) -> Trainer {
    train_to_completion(create_trainer(graph, settings))
}

pub fn get_selected_blocks(trainer: &Trainer) -> &Blocks {
    trainer.selected_model().blocks().unwrap()
}

/// Loads a Planetoid dataset, or a directory of the shared `graphs`. Returns `None` if the dataset
/// is absent or cannot be imported.
pub fn load_dataset(name: &str) -> Option<Graph> {
    let is_planetoid = ["Cora", "Citeseer", "Pubmed"].contains(&name);
    let relative_path = if is_planetoid { "planetoid".into() } else { format!("graphs/{name}") };
    let directory = support::find_shared_path(&relative_path)?;
    let read_file = |path: &Path| InputFile {
        name: path.file_name().unwrap().to_str().unwrap().to_owned(),
        bytes: std::fs::read(path).unwrap(),
    };
    let files: Vec<_> = (directory.read_dir().unwrap())
        .map(|entry| read_file(&entry.unwrap().path()))
        .filter(|file| !is_planetoid || file.name.contains(&name.to_lowercase()))
        .collect();
    Some(import_graph(&files, &ImportOptions::default()).ok()?.graph)
}
