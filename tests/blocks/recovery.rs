//! The model recovers planted structure without being given the block count.

use itertools::{Itertools, iproduct};
use npivgae::coroutine::Coroutine;
use npivgae::graph::{Graph, GraphParts, TrainingGraph};
use npivgae::linalg::CsrMatrix;
use npivgae::models::blocks::fit_blocks;
use npivgae::rng::RngStream;
use rand::RngExt;

use crate::fixtures::{get_selected_blocks, load_dataset, train_model};
use crate::metrics::*;
use crate::planted::Pattern::*;
use crate::planted::generate_planted_graph;

fn compute_trained_nmi(graph: &Graph, settings: &str) -> f64 {
    compute_nmi(graph, get_selected_blocks(&train_model(graph, settings)))
}

#[test]
fn recovers_blocks_and_rates_of_each_pattern() {
    for (pattern, block_count) in
        [(Communities, 3), (Disassortative, 2), (Mixed, 4), (CorePeriphery, 2), (Unequal, 5)]
    {
        let planted = generate_planted_graph(pattern, 600, block_count, 24.0, 1);
        for settings in ["", "steps=50"] {
            let run = train_model(&planted.graph, settings);
            let blocks = get_selected_blocks(&run);
            let actual = (blocks.block_matrix.nrows(), blocks.degree_corrected, blocks.overlapping);
            assert_eq!(actual, (block_count, false, false), "{pattern:?}");
            assert!(compute_nmi(&planted.graph, blocks) >= 0.95, "{pattern:?}");
            let errors = compute_rate_errors(&planted, blocks);
            assert!(errors.iter().all(|&error| error <= 1.0), "{pattern:?}");
            assert!(blocks.theta.iter().all(|&theta| theta == 1.0));
        }
    }
}

#[test]
fn heavy_tails_select_degree_correction_and_pi_remains_a_density() {
    let graph = generate_planted_graph(HeavyTailed, 600, 3, 24.0, 1).graph;
    let run = train_model(&graph, "");
    let blocks = get_selected_blocks(&run);
    assert_eq!((blocks.block_matrix.nrows(), blocks.degree_corrected), (3, true));
    assert!(compute_nmi(&graph, blocks) >= 0.95);
    for (r, members) in (0..600).into_group_map_by(|&node| get_block(blocks, node)) {
        let mean_theta = compute_mean(members.iter().map(|&node| blocks.theta[node].into()));
        assert!((mean_theta - 1.0).abs() < 0.02);
        let is_internal =
            |edge: &&[u32; 2]| edge.iter().all(|&node| get_block(blocks, node as usize) == r);
        let pair_count = members.len() * (members.len() - 1) / 2;
        let density = graph.edges().iter().filter(is_internal).count() as f32 / pair_count as f32;
        assert!((blocks.block_matrix[(r, r)] / density - 1.0).abs() < 0.05);
    }
}

#[test]
fn recovers_mixed_memberships() {
    for (block_count, settings) in [(2, ""), (4, ""), (4, "latent=4")] {
        let planted = generate_planted_graph(Overlapping, 500, block_count, 40.0, 1);
        let run = train_model(&planted.graph, settings);
        for blocks in [get_selected_blocks(&run), run.current_model().blocks().unwrap()] {
            assert_eq!((blocks.block_matrix.nrows(), blocks.overlapping), (block_count, true));
            assert!(compute_overlap_error(&planted, blocks) < 0.15);
        }
    }
}

#[test]
fn random_graph_has_one_block() {
    for (node_count, degree) in [(60, 6.0), (400, 3.0), (400, 30.0), (3000, 5.0)] {
        let run =
            train_model(&generate_planted_graph(Random, node_count, 1, degree, 1).graph, "steps=2");
        let block_count = get_selected_blocks(&run).block_matrix.nrows();
        assert_eq!(block_count, 1, "{node_count} nodes of degree {degree}");
    }
}

#[test]
fn blocks_do_not_cross_the_bipartition() {
    let mut parts = generate_planted_graph(Communities, 400, 3, 40.0, 1).graph.into_parts();
    parts.edges.retain(|[i, j]| i % 2 != j % 2);
    parts.bipartition = Some((0..400).map(|node| node % 2 == 1).collect());
    let graph = Graph::new(parts).unwrap();
    for (settings, block_count) in [("", 6), ("latent=2", 2), ("latent=9", 9)] {
        let run = train_model(&graph, settings);
        let blocks = get_selected_blocks(&run);
        assert_eq!(blocks.block_matrix.nrows(), block_count);
        for row in blocks.memberships.row_iter() {
            let [even, odd] = [0, 1].map(|side| row.iter().skip(side).step_by(2).sum::<f32>());
            assert!(even.min(odd) < 1e-6);
        }
    }
}

/// Assigns each node ten words from a vocabulary of 200. With probability `signal_probability`, a
/// word is sampled from the 20 that belong to the node's block.
fn add_word_features(graph: &Graph, signal_probability: f64) -> Graph {
    let mut rng = RngStream::Planted.create_rng(2);
    let mut features = CsrMatrix::new(200);
    for label in &graph.labels().unwrap().node_classes {
        let block_words = 20 * label.unwrap()..20 * label.unwrap() + 20;
        let words = (0..10).map(|_| {
            let range =
                if rng.random_bool(signal_probability) { block_words.clone() } else { 0..200 };
            rng.random_range(range)
        });
        features.push_row(words.sorted().dedup().map(|word| (word, 1.0)));
    }
    Graph::new(GraphParts { features: Some(features), ..graph.clone().into_parts() }).unwrap()
}

#[test]
fn features_recover_blocks_in_a_sparse_graph() {
    let graph = generate_planted_graph(Communities, 800, 4, 2.5, 1).graph;
    assert!(compute_trained_nmi(&graph, "steps=60") < 0.4);
    assert!(compute_trained_nmi(&add_word_features(&graph, 0.5), "steps=60") > 0.75);
}

#[test]
fn features_do_not_degrade_recovery_in_a_dense_graph() {
    for (pattern, signal) in iproduct!([Communities, Disassortative, Mixed], [0.0, 0.3, 0.8]) {
        let graph =
            add_word_features(&generate_planted_graph(pattern, 400, 4, 24.0, 1).graph, signal);
        assert!(compute_trained_nmi(&graph, "steps=60") > 0.95, "{pattern:?}, signal {signal}");
    }
}

#[test]
fn fit_blocks_matches_the_end_of_the_warmup() {
    let run =
        train_model(&generate_planted_graph(HeavyTailed, 400, 4, 24.0, 1).graph, "seed=3 steps=1");
    let edges = &run.split().train;
    let graph = TrainingGraph {
        node_count: 400,
        edges,
        weights: None,
        features: None,
        append_identity: false,
        bipartition: None,
        train_fraction: edges.len() as f64 / run.graph().edges().len() as f64,
    };
    let actual = Coroutine::new(|progress| fit_blocks(graph, 3, progress)).into_output();
    let expected = get_selected_blocks(&run);
    assert_eq!(actual.candidates, expected.candidates);
    assert!((&actual.memberships - &expected.memberships).amax() < 1e-3);
    assert!((&actual.block_matrix - &expected.block_matrix).amax() < 1e-4);
}

#[test]
fn recovers_labels_of_real_datasets() {
    for (name, settings, min_nmi) in [
        ("football", "latent=12", 0.89),
        ("polblogs", "latent=2", 0.65),
        ("Cora", "latent=7", 0.5),
        ("Cora", "", 0.5),
        ("Citeseer", "latent=6", 0.4),
    ] {
        let Some(graph) = load_dataset(name) else { return };
        assert!(compute_trained_nmi(&graph, settings) > min_nmi, "{name} {settings}");
    }
}
