//! An edge does not leak into its own features, and held-out edges do not affect training.

use std::sync::Arc;

use npivgae::graph::{Graph, GraphParts, Pair, TrainingGraph};
use npivgae::models::predictor::PairFeatureExtractor;
use npivgae::train::Trainer;

use crate::{
    compute_test_auc, generate_graph_with_noise_features, list_pairs, score_pairs, train_predictor,
};

/// Returns the features of `pair` in `graph` with its edges replaced by `edges`.
fn extract_features(graph: &Graph, edges: &[Pair], pair: Pair) -> Vec<f32> {
    let extractor = PairFeatureExtractor::new(TrainingGraph {
        node_count: graph.node_count(),
        edges,
        weights: None,
        features: graph.features(),
        append_identity: false,
        bipartition: graph.bipartition(),
        train_fraction: 1.0,
    });
    let mut features = Vec::new();
    extractor.extract_features(pair, &mut features);
    features
}

#[test]
fn edge_features_equal_those_in_the_graph_without_the_edge() {
    // In the larger graph, a walk reaches more nodes than a sketch keeps.
    for (nodes, degree, stride) in [("40", "2", 1), ("1000", "12", 97)] {
        let graph = generate_graph_with_noise_features(&[("nodes", nodes), ("degree", degree)]);
        for &edge in graph.edges().iter().step_by(stride) {
            let other_edges: Vec<Pair> =
                graph.edges().iter().copied().filter(|&other| other != edge).collect();
            let expected = extract_features(&graph, &other_edges, edge);
            assert_eq!(extract_features(&graph, graph.edges(), edge), expected, "{edge:?}");
        }
    }
}

/// A memorized edge would raise the training AUC, and a leaked held-out edge the test AUC.
#[test]
fn random_graph_is_scored_at_chance() {
    let with_features = generate_graph_with_noise_features(&[
        ("nodes", "2000"),
        ("degree", "12"),
        ("contrast", "1"),
    ]);
    for graph in [
        Graph::new(GraphParts { features: None, ..with_features.clone().into_parts() }).unwrap(),
        with_features,
    ] {
        let trainer = train_predictor(&graph, &[("steps", "60")]);
        let train_auc = trainer.build_report().current.train.unwrap().auc;
        let test_auc = compute_test_auc(&trainer);
        assert!((train_auc - 50.0).abs() < 5.0, "training AUC {train_auc}");
        assert!((test_auc - 50.0).abs() < 3.5, "test AUC {test_auc}");
    }
}

#[test]
fn held_out_edges_do_not_change_the_model() {
    let graph = generate_graph_with_noise_features(&[("nodes", "100")]);
    let original = train_predictor(&graph, &[("steps", "10")]);
    let mut split = original.split().clone();
    let held_out = split.held_out.as_mut().unwrap();
    let mut edges = split.train.clone();
    for eval_edges in [&mut held_out.validation, &mut held_out.test] {
        std::mem::swap(&mut eval_edges.positives, &mut eval_edges.negatives);
        edges.extend(&eval_edges.positives);
    }
    edges.sort_unstable();
    let swapped_graph = Arc::new(Graph::new(GraphParts { edges, ..graph.into_parts() }).unwrap());
    let mut swapped = Trainer::with_split(swapped_graph, original.config().clone(), split).unwrap();
    (0..10).for_each(|_| swapped.step());
    let pairs = list_pairs(100);
    assert_eq!(
        score_pairs(original.current_model(), &pairs),
        score_pairs(swapped.current_model(), &pairs)
    );
}
