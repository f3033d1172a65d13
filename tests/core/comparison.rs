//! Comparisons, their replay, sweeps, and graphs sampled from a model.

use itertools::{Itertools, izip};
use npivgae::models::RunConfig;
use npivgae::nn::prior;
use npivgae::tasks::comparison::{
    ComparisonJob, FrameHistory, Normal, PosteriorMetrics, SampledGraph, SweepJob, SweepPlan,
    SweepPointKey, estimate_mean, sample_graphs, trace_node,
};
use npivgae::train::{Job, Progress};
use proptest::prelude::*;

use crate::fixtures::*;

const GRAPH: &str = "nodes=120 degree=10";

fn parse_configs(shared: &str, overrides: &[&str]) -> Vec<RunConfig> {
    overrides
        .iter()
        .map(|overrides| parse_config(&format!("model=vgae {shared} {overrides}")))
        .collect()
}

fn run_comparison(shared: &str, overrides: &[&str]) -> ComparisonJob {
    ComparisonJob::new(generate_planted_graph(GRAPH), parse_configs(shared, overrides))
        .unwrap()
        .finish()
}

fn compute_norm(points: &[[f32; 2]]) -> f32 {
    points.as_flattened().iter().map(|x| x * x).sum::<f32>().sqrt()
}

#[test]
fn runs_share_initial_weights_and_equal_standalone_runs() {
    let overrides = ["prior=normal", "prior=jeffreys", "model=gae", "model=npivgae"];
    let untrained =
        ComparisonJob::new(generate_planted_graph(GRAPH), parse_configs("", &overrides)).unwrap();
    assert!(
        untrained
            .runs()
            .iter()
            .map(|run| (run.split(), run.current_model().embedding()))
            .all_equal()
    );
    for (run, overrides) in izip!(run_comparison("steps=20", &overrides).runs(), overrides) {
        let standalone_run = train_model(
            &generate_planted_graph(GRAPH),
            &format!("model=vgae steps=20 {overrides}"),
        );
        assert_eq!(run.history(), standalone_run.history());
    }
}

#[test]
fn projections_are_aligned_and_a_collapsed_run_shrinks() {
    let overrides = ["prior=normal", "prior=flat latent=8", "beta=1000"];
    let [a, b, collapsed] = &run_comparison("steps=100", &overrides).get_frame(100).runs[..] else {
        panic!()
    };
    let differences =
        izip!(&a.points, &b.points).map(|(a, b)| [a[0] - b[0], a[1] - b[1]]).collect_vec();
    assert!(compute_norm(&differences) < 0.35 * compute_norm(&a.points));
    assert!(compute_norm(&collapsed.points) < 0.05 * compute_norm(&a.points));
    assert_eq!(
        (collapsed.metrics.active_units, collapsed.prior_sigma, b.prior_sigma),
        (0, Some(1.0), None)
    );
    assert!(
        collapsed.ellipses.iter().all(|radii| radii[..2].iter().all(|r| (r - 1.0).abs() < 0.2))
    );
}

#[test]
fn ellipse_radii_equal_the_sigmas_in_two_dimensions() {
    let mut comparison = run_comparison("steps=30", &["latent=2", "latent=1", "model=gae"]);
    let (frame, log_sigma) = (comparison.get_frame(30), comparison.runs()[0].log_sigma().unwrap());
    for (ellipse, node_log_sigma) in izip!(&frame.runs[0].ellipses, log_sigma.column_iter()) {
        assert_close(ellipse[0].into(), node_log_sigma.max().exp().into(), 1e-3);
        assert_close(ellipse[1].into(), node_log_sigma.min().exp().into(), 1e-3);
    }
    assert_eq!(frame.runs.iter().map(|run| run.ellipses.len()).collect_vec(), [120, 120, 0]);
}

#[test]
fn a_wide_normal_prior_approaches_the_flat_prior() {
    let comparison =
        run_comparison("steps=30 beta=20", &["sigma0=10000", "prior=flat", "sigma0=1"]);
    let means = comparison.runs().iter().map(|run| run.current_model().embedding()).collect_vec();
    assert_matrices_close(means[0], means[1], 1e-3);
    assert!((means[2] - means[1]).amax() > 0.05 * means[1].amax());
}

#[test]
fn kl_divergence_matches_the_prior_loss_of_the_next_step() {
    let mut run =
        train_model(&generate_planted_graph(GRAPH), "model=vgae steps=20 beta=3 sigma0=2");
    let kl_divergence = PosteriorMetrics::compute_with_latent_stats(&run).0.kl_divergence.unwrap();
    run.update_config(parse_config("model=vgae steps=21 beta=3 sigma0=2")).unwrap();
    run.step();
    assert_close(run.history()[20].loss.prior, 3.0 * kl_divergence / 120.0, 1e-4);
}

#[test]
fn beta_changes_mid_run_and_hidden_dim_restarts_every_run() {
    let mut comparison = run_comparison("steps=10", &["", ""]);
    comparison.update_configs(parse_configs("steps=11", &["", "beta=500"])).unwrap();
    comparison.step();
    let [before, after] = [9, 10].map(|step| &comparison.history()[step]);
    assert!(before[0] == before[1] && after[0] != after[1]);
    for invalid_configs in [parse_configs("", &["", "seed=1"]), parse_configs("", &[""; 5])] {
        assert!(
            comparison.update_configs(invalid_configs).is_err() && comparison.history().len() == 11
        );
    }
    comparison.update_configs(parse_configs("", &["", "hidden=8"])).unwrap();
    assert!(comparison.runs().iter().all(|run| run.history().is_empty()));
}

#[test]
fn a_replayed_frame_equals_the_live_frame() {
    let earlier = run_comparison("steps=7", &["", "prior=flat"]).get_frame(7);
    assert_eq!(run_comparison("steps=20", &["", "prior=flat"]).get_frame(7), earlier);
}

#[test]
fn a_sweep_point_summarizes_standalone_runs() {
    let plan =
        SweepPlan { priors: vec![Some(&prior::FLAT)], betas: vec![1.0, 50.0], seed_count: 2 };
    let mut sweep = SweepJob::new(
        generate_planted_graph(GRAPH),
        &parse_config("model=vgae steps=15 seed=4"),
        &plan,
    )
    .unwrap();
    (0..60).for_each(|_| sweep.step());
    assert!(sweep.is_finished() && sweep.progress() == Progress::new(60, 60));
    let [a, b] = [4, 5].map(|seed| {
        let run = train_model(
            &generate_planted_graph(GRAPH),
            &format!("model=vgae steps=15 prior=flat beta=50 seed={seed}"),
        );
        run.build_report().current.test.unwrap().auc
    });
    let point = &sweep.finish().points[1];
    assert_eq!((point.beta, point.kl_divergence), (50.0, None));
    assert_close(point.auc.unwrap().mean, a.midpoint(b), 1e-9);
    assert_close(point.auc.unwrap().std_dev, (a - b).abs() / 2f64.sqrt(), 1e-9);
}

#[test]
fn a_resumed_sweep_computes_only_the_missing_points() {
    let priors = vec![Some(&prior::NORMAL), Some(&prior::FLAT)];
    let plan = SweepPlan { priors, betas: vec![1.0, 50.0], seed_count: 2 };
    let compute_points = |completed: &[SweepPointKey]| {
        SweepJob::resume(
            generate_planted_graph(GRAPH),
            &parse_config("model=vgae steps=3"),
            &plan,
            completed,
        )
        .unwrap()
        .finish()
        .points
    };
    let all_points = compute_points(&[]);
    let keys: Vec<_> = all_points
        .iter()
        .map(|point| SweepPointKey { prior: point.prior.clone(), beta: point.beta })
        .collect();
    assert_eq!(compute_points(&keys[..3]), all_points[3..]);
    assert_eq!(compute_points(&keys), []);
}

#[test]
fn merged_shards_equal_the_unsharded_sweep() {
    let betas = vec![50.0, 1.0, 3.0];
    let plan =
        SweepPlan { priors: vec![Some(&prior::NORMAL), Some(&prior::FLAT)], betas, seed_count: 1 };
    let config = parse_config("model=vgae steps=2");
    let run_sweep = |plan: &SweepPlan| {
        SweepJob::new(generate_planted_graph(GRAPH), &config, plan).unwrap().finish()
    };
    let [first, second] = [0, 1].map(|index| run_sweep(&plan.get_shard(index, 2)));
    let partial = plan.merge_shards(None, vec![first.clone()], 2);
    assert_eq!((partial.progress, plan.list_incomplete_betas(&partial.points)), (0.5, vec![1.0]));
    assert_eq!(plan.merge_shards(None, vec![first, second.clone()], 2), run_sweep(&plan));
    assert_eq!(plan.merge_shards(Some(partial), vec![second], 1), run_sweep(&plan));
}

#[test]
fn sampled_graphs_match_the_density_and_only_the_posterior_has_blocks() {
    let graph = generate_planted_graph(GRAPH);
    let sampled = sample_graphs(&train_model(&graph, "model=vgae"), 0);
    assert_eq!(sampled.real.edges, graph.edges());
    let [posterior, prior] = [sampled.posterior, sampled.prior].map(|sampled| {
        let SampledGraph { edges, mean_degree, .. } = sampled.unwrap();
        assert_close(mean_degree, 2.0 * graph.edges().len() as f64 / 120.0, 1.2);
        edges.iter().filter(|[i, j]| i / 30 == j / 30).count() as f64 / edges.len() as f64
    });
    assert!(posterior > 0.6 && prior < 0.35, "{posterior} and {prior}");
    assert_eq!(sample_graphs(&train_model(&graph, "model=npvgae steps=1"), 0).prior, None);
}

#[test]
fn a_large_graph_is_sampled_on_a_subgraph() {
    let sampled = sample_graphs(
        &train_model(&generate_planted_graph("nodes=3000"), "model=vgae pairs=sampled steps=1"),
        1,
    );
    assert_eq!(sampled.nodes.iter().unique().count(), 400);
    assert!(sampled.real.edges.len() >= 399);
}

#[test]
fn clustering_counts_closed_paths() {
    // A triangle with a tail: three of its five length-2 paths are closed.
    let sampled = SampledGraph::new(4, vec![[0, 1], [0, 2], [1, 2], [2, 3]]);
    assert_eq!((sampled.mean_degree, sampled.clustering), (2.0, 0.6));
    assert_close(sampled.degree_std_dev.into(), 0.5f64.sqrt(), 1e-6);
}

#[test]
fn a_trace_lists_only_training_neighbors() {
    let run = train_model(&generate_planted_graph(GRAPH), "model=vgae steps=1");
    let [node, held_out_neighbor] = run.split().held_out.as_ref().unwrap().test.positives[0];
    let neighbors = trace_node(&run, node).unwrap().neighbors;
    assert!(!neighbors.is_empty() && !neighbors.contains(&held_out_neighbor));
    assert_eq!(trace_node(&run, 120), None);
}

proptest! {
    #![proptest_config(create_proptest_config(64))]

    #[test]
    fn frame_history_is_bounded_and_has_a_frame_near_every_step(capacity in 2..20usize, steps in 1..500usize) {
        let mut history = FrameHistory::new(capacity);
        for step in 0..steps {
            if history.should_record(step) {
                history.push(step);
            }
        }
        let frame_steps = (0..steps).map(|step| *history.get_frame(step).unwrap()).collect_vec();
        prop_assert!(frame_steps.iter().dedup().count() <= capacity);
        prop_assert!((0..).zip(frame_steps).all(|(step, frame_step)| step - frame_step <= 2 * steps / capacity));
    }

    /// The reference is the product of the prior and the likelihood, summed on a uniform grid.
    #[test]
    fn the_mean_posterior_matches_numerical_integration(samples in prop::collection::vec(-3.0..3.0f64, 1..6), prior_sigma in 0.3..5.0f64) {
        let compute_density = |x: f64| {
            let squared_error: f64 = samples.iter().map(|sample| ((sample - x) / 1.5).powi(2)).sum();
            (-0.5 * (squared_error + ((x - 1.0) / prior_sigma).powi(2))).exp()
        };
        let compute_moment = |power| (-1500..1500).map(|x| x as f64 / 100.0).map(|x| x.powi(power) * compute_density(x)).sum::<f64>();
        let [mean, second_moment] = [1, 2].map(|power| compute_moment(power) / compute_moment(0));
        let posterior = estimate_mean(&samples, 1.5, Normal { mean: 1.0, sigma: prior_sigma }).posterior;
        assert_close(posterior.mean, mean, 1e-6);
        assert_close(posterior.sigma, (second_moment - mean * mean).sqrt(), 1e-6);
    }
}
