//! Link prediction: calibration, candidate generation, ranking and explanations.

use std::sync::Arc;

use npivgae::graph::{Graph, Pair};
use npivgae::rng::Rng;
use npivgae::tasks::link_prediction::{
    Calibration, CalibrationSample, LinkPredictions, RefitJob, ScoredLink,
};
use npivgae::train::Job;
use rand::{RngExt, SeedableRng};

use crate::fixtures::*;

fn predict_links(graph: &Arc<Graph>, settings: &str) -> LinkPredictions {
    RefitJob::new(&train_model(graph, settings)).unwrap().finish()
}

fn compute_mean_probability(links: &[ScoredLink]) -> f64 {
    links.iter().map(|link| link.probability.unwrap()).sum::<f64>() / links.len() as f64
}

fn list_non_edges(graph: &Graph) -> Vec<Pair> {
    iter_node_pairs(graph.node_count())
        .filter(|pair| graph.edges().binary_search(pair).is_err())
        .collect()
}

/// Samples pairs with true log-odds uniform in -7 to 0. `distort` maps log-odds to a score.
fn generate_sample(distort: impl Fn(f32) -> f32) -> CalibrationSample {
    let mut rng = Rng::seed_from_u64(0);
    let mut sample = CalibrationSample {
        edge_scores: Vec::new(),
        non_edge_scores: Vec::new(),
        non_edge_weight: 4.0,
    };
    for _ in 0..60_000 {
        let x: f32 = rng.random_range(-7.0..0.0);
        if rng.random_bool((1.0 / (1.0 + (-x).exp())).into()) {
            sample.edge_scores.push(distort(x));
        } else if rng.random_bool(0.25) {
            sample.non_edge_scores.push(distort(x));
        }
    }
    sample
}

#[test]
fn calibration_inverts_a_distortion_and_keeps_true_log_odds() {
    let distort = |x: f32| 0.4 * x + 6.0;
    let calibration = Calibration::fit(&generate_sample(distort), true);
    for x in [-6f32, -3.0, -1.0] {
        assert_close(
            calibration.predict_probability(distort(x)) * f64::from(1.0 + (-x).exp()),
            1.0,
            0.15,
        );
    }
    assert_eq!(Calibration::fit(&generate_sample(|x| x), true), Calibration::IDENTITY);
}

#[test]
fn calibration_is_increasing_for_uninformative_or_separable_scores() {
    let separable_sample = CalibrationSample {
        edge_scores: vec![9.0],
        non_edge_scores: vec![-9.0; 50],
        non_edge_weight: 1.0,
    };
    for sample in [generate_sample(|x| -x), generate_sample(|_| 1.0), separable_sample] {
        let calibration = Calibration::fit(&sample, false);
        let probabilities =
            [-9.0, 0.0, 1.0, 5.0, 9.0].map(|score| calibration.predict_probability(score));
        assert!(
            probabilities.is_sorted_by(|a, b| a < b) && probabilities[4] < 1.0,
            "{probabilities:?}"
        );
    }
}

#[test]
fn probabilities_match_the_planted_rates() {
    // Four blocks of 250 nodes with mean degree 40. Links are 10 times as likely within a block.
    let graph = generate_planted_graph("nodes=1000 degree=40 contrast=10");
    let between_probability = 40.0 / (10.0 * 249.0 + 750.0);
    let sampled_pairs = list_non_edges(&graph).into_iter().step_by(7);
    let (within_pairs, between_pairs): (Vec<Pair>, _) =
        sampled_pairs.partition(|[i, j]| i / 250 == j / 250);
    for (model, tolerance) in [("blocks", 0.05), ("predictor", 0.15)] {
        let predictions = predict_links(&graph, &format!("model={model}"));
        assert_close(
            compute_mean_probability(&predictions.score_pairs(&within_pairs))
                / (10.0 * between_probability),
            1.0,
            tolerance,
        );
        assert_close(
            compute_mean_probability(&predictions.score_pairs(&between_pairs))
                / between_probability,
            1.0,
            tolerance,
        );
        for bin in predictions.reliability.iter().filter(|bin| bin.test_edge_count > 200) {
            assert_close(bin.observed / bin.predicted, 1.0, 0.2);
        }
        assert_eq!(
            predictions.reliability.iter().map(|bin| bin.test_edge_count).sum::<usize>(),
            graph.edges().len() / 10
        );
    }
}

#[test]
fn a_vgae_is_calibrated_to_the_real_density() {
    let graph = generate_planted_graph("nodes=600");
    let probability = compute_mean_probability(
        &predict_links(&graph, "model=vgae steps=80").score_pairs(&list_non_edges(&graph)),
    );
    assert_close(probability / (16.0 / 599.0), 0.95, 0.1);
}

#[test]
fn candidate_generation_recalls_the_top_pairs_of_an_exhaustive_search() {
    // The graph is too large for every pair to be a candidate, and its node count is not a multiple
    // of the tile size.
    let graph = generate_planted_graph("nodes=700 groups=10 degree=10");
    for (model, min_recalled_count) in [("npivgae", 50), ("blocks", 50), ("predictor", 45)] {
        let predictions = predict_links(&graph, &format!("model={model} steps=60"));
        let mut all_links = predictions.score_pairs(&list_non_edges(&graph));
        all_links.sort_by(|a, b| b.score.total_cmp(&a.score));
        let top_links = predictions.rank_missing_links(None, 50);
        let recalled_count =
            top_links.iter().filter(|link| link.score >= all_links[49].score - 1e-5).count();
        assert!(recalled_count >= min_recalled_count, "{model}: {recalled_count}");
        assert!(top_links.iter().all(|link| graph.edges().binary_search(&link.nodes).is_err()));

        let node_links = predictions.rank_missing_links(Some(650), 5);
        let expected = all_links.iter().filter(|link| link.nodes.contains(&650)).take(5);
        assert!(node_links.iter().map(|link| link.score).eq(expected.map(|link| link.score)));
        assert!(node_links.iter().all(|link| link.nodes[0] == 650));
    }
}

#[test]
fn a_removed_clique_edge_is_missing_and_a_bridge_is_spurious() {
    let removed_edge = [3, 7];
    let bridge = [5, 30];
    let is_clique_edge = |&[i, j]: &Pair| i / 12 == j / 12 && [i, j] != removed_edge;
    let graph = Arc::new(Graph::from_edges(
        48,
        iter_node_pairs(48).filter(is_clique_edge).chain([bridge]).collect(),
    ));
    for model in ["blocks", "predictor"] {
        let predictions = predict_links(&graph, &format!("model={model}"));
        assert_eq!(predictions.rank_missing_links(None, 1)[0].nodes, removed_edge, "{model}");
        assert_eq!(predictions.rank_spurious_links(None, 1)[0].nodes, bridge, "{model}");
        assert_eq!(predictions.rank_spurious_links(Some(30), 1)[0].nodes, [30, 5], "{model}");

        let explanation = predictions.explain_pair([7, 3]);
        assert_eq!((explanation.is_edge, explanation.degrees), (false, [10, 10]));
        // Node 5 is last, because the bridge raises its degree.
        assert_eq!(explanation.common_neighbors, [0, 1, 2, 4, 6, 8, 9, 10, 11, 5]);
        let largest_term = &explanation.block_pairs[0];
        assert!(
            largest_term.blocks[0] == largest_term.blocks[1]
                && largest_term.fraction > 0.9
                && largest_term.rate > 0.8,
            "{largest_term:?}"
        );
        assert!(
            predictions.explain_pair(bridge).is_edge
                && predictions.explain_pair(bridge).common_neighbors.is_empty()
        );
    }
}

#[test]
fn bipartite_predictions_connect_different_partitions() {
    let mut parts = generate_random_graph(700, 0.03, 0).into_parts();
    parts.edges.retain(|[i, j]| i % 2 != j % 2);
    parts.bipartition = Some((0..700).map(|node| node % 2 == 1).collect());
    let graph = Graph::new(parts).unwrap();
    let predictions = predict_links(&Arc::new(graph), "model=gae steps=20");
    let links =
        [predictions.rank_missing_links(None, 100), predictions.rank_missing_links(Some(4), 100)]
            .concat();
    assert_eq!(links.iter().filter(|link| link.nodes[0] % 2 != link.nodes[1] % 2).count(), 200);
    assert_eq!(predictions.explain_pair([0, 2]).link.probability, Some(0.0));
}

#[test]
fn links_have_scores_but_no_probabilities_without_held_out_edges() {
    let path = Arc::new(Graph::from_edges(4, vec![[0, 1], [1, 2], [2, 3]]));
    let links = predict_links(&path, "model=predictor").rank_missing_links(None, 10);
    assert_eq!(links.len(), 3);
    assert!(links.iter().all(|link| link.score.is_finite() && link.probability.is_none()));
    let complete = Arc::new(Graph::from_edges(9, iter_node_pairs(9).collect()));
    assert_eq!(predict_links(&complete, "model=predictor").rank_missing_links(None, 10), []);
}
