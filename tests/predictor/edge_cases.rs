//! Degenerate graphs and extreme settings produce finite scores.

use npivgae::graph::{Graph, GraphParts, Node};
use npivgae::linalg::{CsrMatrix, is_finite};

use crate::{generate_graph_with_noise_features, list_pairs, score_pairs, train_predictor};

#[track_caller]
fn assert_finite_scores(graph: &Graph, settings: &[(&str, &str)]) {
    let trainer = train_predictor(graph, &[settings, &[("steps", "20")]].concat());
    assert!(trainer.history().iter().all(|step| step.loss.reconstruction.is_finite()));
    let pairs = list_pairs(graph.node_count().min(50) as Node);
    assert!(score_pairs(trainer.selected_model(), &pairs).iter().all(|score| score.is_finite()));
    assert!(is_finite(trainer.selected_model().embedding()));
}

fn build_star_graph(leaf_count: Node) -> Graph {
    Graph::from_edges(leaf_count as usize + 1, (1..=leaf_count).map(|leaf| [0, leaf]).collect())
}

#[test]
fn handles_few_edges_and_isolated_nodes() {
    assert_finite_scores(&build_star_graph(1), &[]);
    assert_finite_scores(&build_star_graph(2), &[]);
    assert_finite_scores(&Graph::from_edges(4, vec![[0, 1], [1, 2], [2, 3]]), &[]);
    assert_finite_scores(&Graph::from_edges(300, vec![[0, 1], [1, 2], [7, 9]]), &[]);
}

#[test]
fn handles_complete_and_nearly_complete_graphs() {
    assert_finite_scores(&Graph::from_edges(12, list_pairs(12)), &[]);
    assert_finite_scores(&Graph::from_edges(12, list_pairs(12).split_off(2)), &[]);
}

#[test]
fn handles_star_graphs() {
    assert_finite_scores(&build_star_graph(5000), &[]);
    let bipartition = Some((0..=30).map(|node| node > 0).collect());
    assert_finite_scores(
        &Graph::new(GraphParts { bipartition, ..build_star_graph(30).into_parts() }).unwrap(),
        &[],
    );
}

#[test]
fn handles_zero_huge_tiny_and_negative_features() {
    let mut features = CsrMatrix::new(3);
    for value in [0.0, f32::MAX, f32::MIN_POSITIVE, -1.0].into_iter().cycle().take(40) {
        features.push_row([(0, value), (1, -value)]);
    }
    assert_finite_scores(
        &Graph::new(GraphParts {
            features: Some(features),
            ..generate_graph_with_noise_features(&[("nodes", "40")]).into_parts()
        })
        .unwrap(),
        &[],
    );
}

#[test]
fn handles_extreme_settings() {
    let graph = generate_graph_with_noise_features(&[("nodes", "40")]);
    assert_finite_scores(&graph, &[("latent", "1"), ("rate", "1"), ("decay", "1")]);
    assert_finite_scores(&graph, &[("latent", "255"), ("rate", "1")]);
}
