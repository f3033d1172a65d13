//! Inputs and assertions that the tests share.

use std::sync::Arc;

use npivgae::config::{parse_run_config, parse_settings};
use npivgae::graph::{Graph, Pair, TrainingGraph, planted};
use npivgae::linalg::Matrix;
use npivgae::models::RunConfig;
use npivgae::rng::Rng;
use npivgae::train::Trainer;
use proptest::test_runner::{Config, RngSeed};
use rand::{RngExt, SeedableRng};

pub fn create_proptest_config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn parse_entries(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split_whitespace().map(|entry| entry.split_once('=').unwrap())
}

/// Parses whitespace-separated `name=value` entries.
pub fn parse_config(text: &str) -> RunConfig {
    parse_run_config(parse_entries(text)).unwrap()
}

pub fn generate_planted_graph(text: &str) -> Arc<Graph> {
    Arc::new(planted::generate_graph(&parse_settings(parse_entries(text)).unwrap()).unwrap())
}

pub fn iter_node_pairs(node_count: usize) -> impl Iterator<Item = Pair> {
    (0..node_count as u32).flat_map(move |i| (i + 1..node_count as u32).map(move |j| [i, j]))
}

/// An Erdős–Rényi graph that always contains the edge (0, 1).
pub fn generate_random_graph(node_count: usize, density: f64, seed: u64) -> Graph {
    let mut rng = Rng::seed_from_u64(seed);
    let edges =
        iter_node_pairs(node_count).filter(|&pair| pair == [0, 1] || rng.random_bool(density));
    Graph::from_edges(node_count, edges.collect())
}

pub fn generate_random_matrix(rows: usize, columns: usize, seed: u64) -> Matrix {
    let mut rng = Rng::seed_from_u64(seed);
    Matrix::from_fn(rows, columns, |_, _| rng.random_range(-1.0..1.0))
}

pub fn to_training_graph(graph: &Graph) -> TrainingGraph<'_> {
    let features = graph.features();
    TrainingGraph {
        node_count: graph.node_count(),
        edges: graph.edges(),
        weights: None,
        features,
        append_identity: false,
        bipartition: None,
        train_fraction: 1.0,
    }
}

pub fn train_to_completion(mut trainer: Trainer) -> Trainer {
    while !trainer.is_finished() {
        trainer.step();
    }
    trainer
}

pub fn train_model(graph: &Arc<Graph>, text: &str) -> Trainer {
    train_to_completion(Trainer::new(graph.clone(), parse_config(text)).unwrap())
}

#[track_caller]
pub fn assert_close(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance}");
}

/// Asserts that no element differs by more than `relative_tolerance` times the largest of `expected`.
#[track_caller]
pub fn assert_matrices_close(actual: &Matrix, expected: &Matrix, relative_tolerance: f32) {
    let is_close = (actual - expected)
        .iter()
        .all(|difference| difference.abs() <= relative_tolerance * expected.amax() + 1e-9);
    assert!(is_close, "{actual} is not {expected}");
}
