//! Suspension, progress and cancellation of coroutines, and of the computations that use them.

use std::sync::Arc;

use npivgae::coroutine::{Coroutine, ProgressScope};
use npivgae::train::{Job, Trainer};

use crate::fixtures::*;

/// Suspends `coroutine` at every progress report. Returns its output and the reported fractions.
fn run_with_every_suspension<T>(mut coroutine: Coroutine<T>) -> (T, Vec<f64>) {
    let mut fractions = Vec::new();
    loop {
        coroutine.run_until(|_| true);
        if coroutine.has_output() {
            return (coroutine.into_output(), fractions);
        }
        fractions.push(coroutine.completed_fraction());
    }
}

#[test]
fn parallel_branches_return_outputs_in_order() {
    let (sums, fractions) = run_with_every_suspension(Coroutine::new(|progress| async move {
        let sum_terms = |term_count: u32, progress: ProgressScope| async move {
            let mut sum = 0;
            for term in 1..=term_count {
                sum += term;
                progress.advance(1.0 / f64::from(term_count)).await;
            }
            sum
        };
        progress.map_parallel(vec![4, 1, 10], sum_terms).await
    }));
    assert_eq!(sums, [10, 1, 55]);
    assert!(fractions.is_sorted());
    assert_close(fractions[fractions.len() - 1], 1.0, 1e-9);
}

#[test]
fn job_is_not_finished_until_it_has_an_output() {
    let mut job = Coroutine::new(|progress| async move { progress.advance(1.0).await });
    job.run_until(|_| true);
    assert!(!job.is_finished() && job.progress().completed_fraction() < 1.0);
    job.step();
    assert!(job.is_finished());
}

#[test]
fn dropping_a_coroutine_frees_its_state() {
    let resource = Arc::new(());
    let captured = resource.clone();
    let mut coroutine = Coroutine::new(|progress| async move {
        progress.advance(0.5).await;
        unreachable!("{captured:?} was used after cancellation");
    });
    coroutine.run_until(|_| true);
    assert_eq!(Arc::strong_count(&resource), 2);
    drop(coroutine);
    assert_eq!(Arc::strong_count(&resource), 1);
}

#[test]
fn suspending_a_block_search_does_not_change_the_run() {
    let graph = generate_planted_graph("nodes=60");
    for model in ["blocks", "predictor"] {
        let config = || parse_config(&format!("model={model} steps=2"));
        let (actual, fractions) = run_with_every_suspension(Coroutine::new(|progress| {
            Trainer::new_with_progress(graph.clone(), config(), progress)
        }));
        assert!(fractions.len() > 100 && fractions.is_sorted(), "{model}");
        assert_close(fractions[fractions.len() - 1], 1.0, 1e-6);
        let actual = actual.unwrap().finish();
        let expected = Trainer::new(graph.clone(), config()).unwrap().finish();
        assert_eq!(actual.history(), expected.history(), "{model}");
        assert_eq!(actual.current_model().blocks(), expected.current_model().blocks(), "{model}");
    }
}
