use std::sync::Arc;

use itertools::iproduct;
use npivgae::graph::{Graph, Split};
use npivgae::io::import::{self, ImportOptions, InputFile};
use npivgae::linalg::Matrix;
use npivgae::models::MODELS;
use npivgae::train::Trainer;

use crate::fixtures::*;
use crate::support::find_shared_path;

const PAPER_MODELS: [&str; 4] = ["gae", "vgae", "npvgae", "npivgae"];

fn list_model_names() -> impl Iterator<Item = &'static str> {
    MODELS.iter().map(|model| model.choice.name)
}

fn get_test_auc(trainer: &Trainer) -> f64 {
    trainer.build_report().selected.test.unwrap().auc
}

#[test]
fn every_model_learns_planted_communities_with_either_negative_sampling() {
    let graph = generate_planted_graph("nodes=300 groups=6 contrast=60");
    for (model, pairs) in iproduct!(PAPER_MODELS, ["all", "sampled"]) {
        let run = train_model(&graph, &format!("model={model} pairs={pairs} steps=100"));
        let (first, last) = (&run.history()[0], &run.history()[99]);
        assert!(last.loss.reconstruction < 0.8 * first.loss.reconstruction);
        assert!(get_test_auc(&run) > 84.0, "{model}, {pairs}: {}", get_test_auc(&run));
        assert_eq!(run.build_report().pairs.unwrap().name, pairs);
    }
}

#[test]
fn cora_auc_matches_the_published_value() {
    let Some(directory) = find_shared_path("planetoid") else { return };
    let names =
        import::list_companion_files("ind.cora.graph").into_iter().chain(["ind.cora.graph".into()]);
    let load =
        |name: String| InputFile { bytes: std::fs::read(directory.join(&name)).unwrap(), name };
    let files: Vec<InputFile> = names.map(load).collect();
    let cora = Arc::new(import::import_graph(&files, &ImportOptions::default()).unwrap().graph);
    for model in PAPER_MODELS {
        let run = |seed| {
            train_model(
                &cora,
                &format!("model={model} hidden=64 latent=16 steps=200 pairs=all seed={seed}"),
            )
        };
        let mean = (0..2).map(|seed| get_test_auc(&run(seed))).sum::<f64>() / 2.0;
        assert!((90.5..95.0).contains(&mean), "{model}: {mean}");
    }
}

#[test]
fn an_overfitted_random_graph_has_a_chance_level_test_auc() {
    let graph = Arc::new(generate_random_graph(600, 0.015, 0));
    let run = |seed| {
        train_model(&graph, &format!("model=gae pairs=sampled seed={seed}")).build_report().current
    };
    let runs: Vec<_> = (0..4).map(run).collect();
    assert!(runs.iter().all(|scores| scores.train.unwrap().auc > 90.0));
    assert_close(runs.iter().map(|scores| scores.test.unwrap().auc).sum::<f64>() / 4.0, 50.0, 4.0);
}

#[test]
fn test_edges_and_labels_affect_only_test_metrics() {
    let graph = generate_planted_graph("nodes=120");
    let split = Split::new(&graph, 0);
    // Build a second graph, in which the test edges and non-edges are swapped.
    let mut swapped = split.clone();
    let sets = swapped.held_out.as_mut().unwrap();
    std::mem::swap(&mut sets.test.positives, &mut sets.test.negatives);
    let other = Arc::new(Graph::from_edges(
        120,
        [&swapped.train[..], &sets.validation.positives, &sets.test.positives].concat(),
    ));

    for (model, pairs) in iproduct!(list_model_names(), ["all", "sampled"]) {
        let config = parse_config(&format!("model={model} pairs={pairs} steps=60"));
        let [a, b] = [(&graph, &split), (&other, &swapped)].map(|(graph, split)| {
            train_to_completion(
                Trainer::with_split(graph.clone(), config.clone(), split.clone()).unwrap(),
            )
        });
        assert_eq!(a.history(), b.history());
        assert_eq!(a.selected_model().embedding(), b.selected_model().embedding());
        assert_close(get_test_auc(&a) + get_test_auc(&b), 100.0, 1e-9);
    }
}

#[test]
fn a_run_is_deterministic_for_a_seed_and_after_a_reset() {
    let graph = generate_planted_graph("nodes=100");
    for model in list_model_names() {
        let text = format!("model={model} pairs=sampled dropout=0.2 steps=20 seed=");
        let (mut run, replay) =
            (train_model(&graph, &format!("{text}5")), train_model(&graph, &format!("{text}5")));
        assert_eq!(run.history(), replay.history());
        assert_ne!(run.history(), train_model(&graph, &format!("{text}6")).history());
        run.reset();
        assert_eq!(run.build_report().current.step, 0);
        assert_eq!(train_to_completion(run).build_report(), replay.build_report());
    }
}

#[test]
fn models_with_the_same_seed_share_their_split_and_initialization() {
    let graph = generate_planted_graph("nodes=100");
    let create_trainer =
        |model| Trainer::new(graph.clone(), parse_config(&format!("model={model}"))).unwrap();
    let [first, others @ ..] = PAPER_MODELS.map(create_trainer);
    for other in others {
        assert_eq!(other.split(), first.split());
        assert_eq!(other.current_model().embedding(), first.current_model().embedding());
    }
}

#[test]
fn a_config_update_keeps_the_history_and_applies_from_the_next_step() {
    let graph = generate_planted_graph("nodes=100");
    let uninterrupted = train_model(&graph, "model=vgae steps=40");
    let continue_with = |text: &str| {
        let mut run = train_model(&graph, "model=vgae steps=20");
        run.update_config(parse_config(&format!("model=vgae steps=40 {text}"))).unwrap();
        train_to_completion(run)
    };
    assert_eq!(continue_with("").history(), uninterrupted.history());
    for change in [
        "beta=50",
        "rate=0.1",
        "prior=flat",
        "prior=none",
        "pairs=sampled",
        "dropout=0.5",
        "decay=0.1",
    ] {
        let run = continue_with(change);
        assert_eq!(run.history()[..20], uninterrupted.history()[..20], "{change}");
        assert_ne!(run.history()[20], uninterrupted.history()[20], "{change}");
    }
    assert_eq!(
        continue_with("latent=4").history(),
        train_model(&graph, "model=vgae steps=40 latent=4").history()
    );
}

#[test]
fn the_selected_model_equals_a_run_stopped_at_the_selected_step() {
    let graph = generate_planted_graph("nodes=200 degree=6 contrast=8");
    let long = train_model(&graph, "model=npivgae steps=400");
    let selected = long.build_report().selected;
    assert!(selected.step < 400, "this run should overfit");
    let short = train_model(&graph, &format!("model=npivgae steps={}", selected.step));
    assert_eq!(
        (short.build_report().current, short.current_model().pi()),
        (selected, long.selected_model().pi())
    );
}

#[test]
fn pi_is_learned_and_symmetric_in_npivgae_and_the_identity_elsewhere() {
    let graph = generate_planted_graph("nodes=100");
    let pi = |model| {
        train_model(&graph, &format!("model={model} steps=50 decay=0.001"))
            .current_model()
            .pi()
            .clone()
    };
    let (learned, identity) = (pi("npivgae"), Matrix::identity(16, 16));
    assert_eq!(learned, learned.transpose());
    assert!((learned - &identity).amax() > 0.05);
    assert_eq!(pi("npvgae"), identity);
}

#[test]
fn a_large_beta_collapses_the_embedding_under_the_normal_prior_but_not_under_jeffreys() {
    let graph = generate_planted_graph("nodes=200");
    let compute_variance =
        |text| train_model(&graph, text).current_model().embedding().column_variance().sum();
    assert!(compute_variance("model=vgae beta=2000") < 0.01 * compute_variance("model=vgae"));
    assert!(compute_variance("model=npvgae beta=2000") > 0.5 * compute_variance("model=npvgae"));
}

#[test]
fn min_log_sigma_bounds_the_jeffreys_penalty_and_the_unbounded_one_stays_finite() {
    let graph = generate_planted_graph("nodes=100");
    let mean_log_sigma = |text: &str| {
        let run = train_model(&graph, &format!("model=npivgae beta=100 steps=600 {text}"));
        assert!(run.build_report().diverged.is_none() && get_test_auc(&run).is_finite());
        // The prior term is β · n · d · mean(log σ) / n², with β = 100, n = 100 and d = 16.
        run.history()[599].loss.prior / 16.0
    };
    assert_close(mean_log_sigma(""), -4.0, 1e-3);
    assert_close(mean_log_sigma("floor=-2"), -2.0, 1e-3);
    assert!(mean_log_sigma("prior=jeffreys-printed") < -1000.0);
}

#[test]
fn graphs_that_cannot_be_split_train_on_every_edge_and_report_the_reason() {
    let cases = [
        (2, vec![[0, 1]], "too small"),
        (5, vec![[0, 1], [1, 2], [2, 3]], "too small"),
        (12, iter_node_pairs(12).skip(2).collect(), "too few non-edges"),
        (12, iter_node_pairs(12).collect(), "too few non-edges"),
    ];
    for ((n, edges, reason), model, pairs) in
        iproduct!(cases, Vec::from_iter(list_model_names()), ["all", "sampled"])
    {
        let edge_count = edges.len();
        let run = train_model(
            &Arc::new(Graph::from_edges(n, edges)),
            &format!("model={model} pairs={pairs} steps=30"),
        );
        let report = run.build_report();
        assert!(report.evaluation_skipped_reason.unwrap().contains(reason));
        assert_eq!(
            (report.split, report.selected.step, report.selected.test),
            ([edge_count, 0, 0], 30, None)
        );
        assert!(run.history().iter().all(|record| record.loss.reconstruction.is_finite()));
    }
}

#[test]
fn an_overflow_stops_the_run_and_is_reported() {
    let mut parts = generate_random_graph(30, 0.2, 0).into_parts();
    let features = parts.features.insert(npivgae::linalg::CsrMatrix::new(1));
    (0..30).for_each(|_| features.push_row([(0, 1e25)]));
    let graph = Graph::new(parts).unwrap();
    let report = train_model(&Arc::new(graph), "model=gae columns=all").build_report();
    assert!(report.finished && report.diverged.unwrap().contains("overflowed"));
}

#[test]
fn negative_sampling_depends_on_the_node_count_and_an_oversized_run_is_rejected() {
    let create_trainer = |n, text: &str| {
        let config = parse_config(&format!("model=vgae hidden=1 latent=1 {text}"));
        Trainer::new(Arc::new(Graph::from_edges(n, vec![[0, 1]])), config)
    };
    assert_eq!(
        [5000, 5001].map(|n| create_trainer(n, "").unwrap().build_report().pairs.unwrap().name),
        ["all", "sampled"]
    );
    let get_error = |n, text| create_trainer(n, text).err().unwrap().to_string();
    assert!(get_error(100_001, "pairs=all").starts_with("pairs must be sampled"));
    assert!(get_error(2_000_000, "hidden=1024 latent=256").contains("GiB of memory"));
}
