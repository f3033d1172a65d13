//! Tests the link predictor.

mod edge_cases;
mod gradients;
mod leakage;
mod scores;

use std::sync::Arc;

use itertools::Itertools;
use npivgae::config::{parse_run_config, parse_settings};
use npivgae::graph::{Graph, GraphParts, Node, Pair, planted};
use npivgae::linalg::CsrMatrix;
use npivgae::models::FittedModel;
use npivgae::rng::RngStream;
use npivgae::train::{Job, Trainer};
use rand::RngExt;

/// Trains the link predictor on `graph`. If `settings` repeats a key, the first value is used.
fn train_predictor(graph: &Graph, settings: &[(&str, &str)]) -> Trainer {
    let entries =
        settings.iter().copied().chain([("model", "predictor")]).unique_by(|&(key, _)| key);
    Trainer::new(Arc::new(graph.clone()), parse_run_config(entries).unwrap()).unwrap().finish()
}

fn compute_test_auc(trainer: &Trainer) -> f64 {
    trainer.build_report().selected.test.unwrap().auc
}

fn score_pairs(model: &dyn FittedModel, pairs: &[Pair]) -> Vec<f32> {
    let mut scores = vec![f32::NAN; pairs.len()];
    model.score_pairs(pairs, &mut scores);
    scores
}

fn list_pairs(node_count: Node) -> Vec<Pair> {
    (0..node_count).array_combinations().collect()
}

/// Returns a planted graph whose features are independent of its edges.
fn generate_graph_with_noise_features(settings: &[(&str, &str)]) -> Graph {
    let graph =
        planted::generate_graph(&parse_settings(settings.iter().copied()).unwrap()).unwrap();
    let mut features = CsrMatrix::new(60);
    let mut rng = RngStream::Noise.create_rng(0);
    for _ in 0..graph.node_count() {
        features.push_row((0..60).map(|column| (column, f32::from(rng.random_bool(0.15)))));
    }
    Graph::new(GraphParts { features: Some(features), ..graph.into_parts() }).unwrap()
}
