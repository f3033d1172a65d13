use npivgae::metrics::{CheckpointSelector, Ranking};
use proptest::prelude::*;

use crate::fixtures::*;

fn rank_scores(positives: &[f32], negatives: &[f32]) -> Ranking {
    Ranking::from_scores(&[positives, negatives].concat(), positives.len())
}

proptest! {
    #![proptest_config(create_proptest_config(200))]

    #[test]
    fn every_metric_matches_its_definition_with_many_ties(
        positives in prop::collection::vec((-4..6).prop_map(|x| x as f32), 1..60),
        negatives in prop::collection::vec((-6..4i32).prop_map(|x| -(-x as f32)), 1..200),
    ) {
        let count_greater = |scores: &[f32], x: f32| scores.iter().filter(|&&y| y > x).count() as f64;
        let count_equal = |scores: &[f32], x: f32| scores.iter().filter(|&&y| y == x).count() as f64;
        let mean = |metric: &dyn Fn(f32) -> f64| 100.0 * positives.iter().map(|&x| metric(x)).sum::<f64>() / positives.len() as f64;
        let count_outranking = |x| count_greater(&negatives, x) + count_equal(&negatives, x) / 2.0;
        let count_at_least = |scores: &[f32], x| count_greater(scores, x) + count_equal(scores, x);

        let metrics = rank_scores(&positives, &negatives).metrics;
        assert_close(metrics.auc, mean(&|x| 1.0 - count_outranking(x) / negatives.len() as f64), 1e-9);
        assert_close(metrics.ap, mean(&|x| count_at_least(&positives, x) / (count_at_least(&positives, x) + count_at_least(&negatives, x))), 1e-9);
        assert_close(metrics.hits_at_20, mean(&|x| f64::from(count_outranking(x) <= 19.0)), 1e-9);
        assert_close(metrics.hits_at_100, mean(&|x| f64::from(count_outranking(x) <= 99.0)), 1e-9);
        assert_close(metrics.mrr, mean(&|x| 1.0 / (1.0 + count_outranking(x))), 1e-9);
    }
}

#[test]
fn constant_scores_produce_chance_level_metrics() {
    let metrics = rank_scores(&[0.0; 5], &[-0.0; 5]).metrics;
    assert_eq!((metrics.auc, metrics.ap), (50.0, 50.0));
}

#[test]
fn a_later_step_is_selected_unless_it_is_significantly_worse() {
    let baseline: Vec<f32> = (0..100).map(|x| x as f32).collect();
    let rank_shifted = |get_shift: &dyn Fn(usize) -> f32| {
        let positives: Vec<f32> =
            baseline.iter().enumerate().map(|(index, x)| x + get_shift(index)).collect();
        rank_scores(&positives, &baseline)
    };
    let mut best = rank_shifted(&|_| 20.5);
    let mut noisy = rank_shifted(&|index| if index % 2 == 0 { 15.5 } else { 25.5 });
    assert!(noisy.metrics.auc < best.metrics.auc);

    let mut selector = CheckpointSelector::default();
    assert!(selector.should_select(&mut best.clone()));
    assert!(selector.should_select(&mut noisy));
    assert!(!selector.should_select(&mut rank_shifted(&|_| 15.5)));
    assert!(selector.should_select(&mut best));
}
