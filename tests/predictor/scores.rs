//! The accuracy and the invariants of the scores.

use npivgae::config::parse_settings;
use npivgae::graph::{Graph, GraphParts, Node, Pair, planted};
use npivgae::linalg::CsrMatrix;
use npivgae::metrics::Ranking;
use npivgae::train::{StepRecord, Trainer};

use crate::{
    compute_test_auc, generate_graph_with_noise_features, list_pairs, score_pairs, train_predictor,
};

/// Returns the test AUC of an oracle that knows only which pairs have the high edge rate.
fn compute_oracle_auc(trainer: &Trainer, has_high_rate: impl Fn(Pair) -> bool) -> f64 {
    let test = &trainer.split().held_out.as_ref().unwrap().test;
    let pairs = test.positives.iter().chain(&test.negatives);
    let oracle_scores: Vec<f32> = pairs.map(|&pair| has_high_rate(pair).into()).collect();
    Ranking::from_scores(&oracle_scores, test.positives.len()).metrics.auc
}

#[track_caller]
fn assert_auc_near_oracle(graph: &Graph, has_high_rate: impl Fn(Pair) -> bool) -> Trainer {
    let trainer = train_predictor(graph, &[("steps", "60")]);
    let auc = compute_test_auc(&trainer);
    let oracle_auc = compute_oracle_auc(&trainer, has_high_rate);
    assert!((auc - oracle_auc).abs() < 3.0, "AUC {auc}, oracle AUC {oracle_auc}");
    trainer
}

fn generate_planted_graph(pattern: &str, degree: &str) -> Graph {
    planted::generate_graph(
        &parse_settings([("graph", pattern), ("nodes", "1000"), ("degree", degree)]).unwrap(),
    )
    .unwrap()
}

fn get_planted_blocks(pair: Pair) -> [Node; 2] {
    pair.map(|node| node / 250)
}

#[test]
fn recovers_communities_and_loss_decreases() {
    let trainer = assert_auc_near_oracle(&generate_planted_graph("communities", "16"), |pair| {
        get_planted_blocks(pair)[0] == get_planted_blocks(pair)[1]
    });
    let get_loss = |step: &StepRecord| step.loss.reconstruction;
    let [first, last] = [0, 59].map(|step| get_loss(&trainer.history()[step]));
    assert!(last < 0.8 * first, "first loss {first}, last loss {last}");
    assert_eq!(trainer.selected_model().blocks().unwrap().block_matrix.shape(), (4, 4));
}

#[test]
fn recovers_disassortative_blocks() {
    assert_auc_near_oracle(&generate_planted_graph("across", "16"), |pair| {
        get_planted_blocks(pair)[0] ^ get_planted_blocks(pair)[1] == 1
    });
}

#[test]
fn recovers_bipartite_communities() {
    let mut parts = generate_planted_graph("communities", "32").into_parts();
    parts.edges.retain(|[i, j]| i % 2 != j % 2);
    parts.bipartition = Some((0..1000).map(|node| node % 2 == 1).collect());
    let graph = Graph::new(parts).unwrap();
    assert_auc_near_oracle(&graph, |pair| {
        get_planted_blocks(pair)[0] == get_planted_blocks(pair)[1]
    });
}

#[test]
fn features_improve_auc_on_a_sparse_graph() {
    let mut features = CsrMatrix::new(4);
    (0..1000).for_each(|node| features.push_row([(node / 250, 1.0)]));
    let without_features = generate_planted_graph("communities", "2");
    let with_features = Graph::new(GraphParts {
        features: Some(features),
        ..without_features.clone().into_parts()
    })
    .unwrap();
    let [without_features, with_features] = [without_features, with_features]
        .map(|graph| compute_test_auc(&train_predictor(&graph, &[("steps", "60")])));
    assert!(
        with_features > without_features + 15.0,
        "AUC {with_features} with features, {without_features} without"
    );
}

#[test]
fn spurious_edge_has_the_lowest_score() {
    let build_clique =
        |first: Node| list_pairs(12).into_iter().map(move |pair| pair.map(|node| first + node));
    let edges = [0, 12, 24].into_iter().flat_map(build_clique).chain([[5, 30]]).collect();
    let graph = Graph::from_edges(36, edges);
    let edge_scores =
        score_pairs(train_predictor(&graph, &[("steps", "60")]).selected_model(), graph.edges());
    let min_index =
        (0..edge_scores.len()).min_by(|&a, &b| edge_scores[a].total_cmp(&edge_scores[b]));
    assert_eq!(graph.edges()[min_index.unwrap()], [5, 30]);
}

#[test]
fn score_is_independent_of_batch_and_endpoint_order() {
    let trainer = train_predictor(
        &generate_graph_with_noise_features(&[("nodes", "60")]),
        &[("steps", "10")],
    );
    let pairs = list_pairs(60);
    let batch_scores = score_pairs(trainer.current_model(), &pairs);
    assert!(batch_scores.iter().any(|&score| score != batch_scores[0]));
    for (&[i, j], &score) in pairs.iter().zip(&batch_scores).rev() {
        assert_eq!(score_pairs(trainer.current_model(), &[[j, i]]), [score]);
    }
}

#[test]
fn run_is_determined_by_the_seed() {
    let graph = generate_graph_with_noise_features(&[("nodes", "100")]);
    let [a, b, c] =
        ["1", "1", "2"].map(|seed| train_predictor(&graph, &[("steps", "10"), ("seed", seed)]));
    assert_eq!(
        (a.history(), a.selected_model().embedding()),
        (b.history(), b.selected_model().embedding())
    );
    assert_ne!(a.history(), c.history());
}
