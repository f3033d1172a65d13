//! The trials of the paper's experiments, and the tables built from their results.

use itertools::iproduct;
use npivgae::config::parse_trial_settings;
use npivgae::io::export::serialize_result_table;
use npivgae::models::{MODELS, RunConfig, RunParams};
use npivgae::tasks::experiments::{
    EXPERIMENTS, PresetTask, TrialJob, TrialResult, TrialResults, get_preset,
};
use npivgae::train::Job;

use crate::fixtures::*;

#[test]
fn every_preset_and_every_trial_has_valid_settings() {
    let datasets = ["cora", "citeseer", "pubmed", "mine"].map(String::from);
    for (dataset, model, task) in
        iproduct!(&datasets, MODELS, [PresetTask::LinkPrediction, PresetTask::Classification])
    {
        let params = RunParams::default().with_overrides(&get_preset(dataset, model.kind, task));
        assert_eq!(RunConfig::new(params).unwrap().model.kind, model.kind);
    }
    for experiment in EXPERIMENTS {
        let mut results = TrialResults::default();
        (experiment.build_table)(&datasets, &mut results);
        let (total, pending) = results.take_requested_trials();
        assert!(total > 0 && total == pending.len());
        assert!(pending.iter().all(|trial| parse_trial_settings(trial).is_ok()
            && datasets.contains(&trial.dataset) != trial.generate_graph().is_some()));
    }
}

#[test]
fn a_partial_table_shows_measured_and_published_values() {
    let build_table =
        |results: &mut TrialResults| (EXPERIMENTS[0].build_table)(&["cora".into()], results);
    let mut results = TrialResults::default();
    build_table(&mut results);
    for (config, auc) in results.take_requested_trials().1.into_iter().zip([90.0, 92.0]) {
        results.insert(TrialResult { config, values: vec![vec![auc, 50.0]] });
    }
    let table = build_table(&mut results);
    assert!(
        table.to_markdown().contains("| GAE | 91.0 ± 1.4 (91.0), 2 of 5 runs | 50.0 ± 0.0 (92.0)")
    );
    assert!(
        String::from_utf8(serialize_result_table(&table))
            .unwrap()
            .contains("\nGAE,Cora AUC,91,1.4142135,2,91\n")
    );
    let (total, pending) = results.take_requested_trials();
    assert_eq!((total, pending.len()), (45, 43));

    let graph = generate_planted_graph("nodes=60");
    let expected = train_model(&graph, &pending[0].settings).build_report().selected.test.unwrap();
    assert_eq!(
        TrialJob::new(pending[0].clone(), parse_trial_settings(&pending[0]).unwrap(), graph)
            .unwrap()
            .finish()
            .values,
        [[expected.auc, expected.ap]]
    );
}

/// Stored results are looked up by this text, so its order and spelling must not change.
#[test]
fn trial_settings_keep_their_stored_spelling() {
    let datasets = ["cora", "citeseer", "pubmed"].map(String::from);
    let mut results = TrialResults::default();
    for experiment in EXPERIMENTS {
        (experiment.build_table)(&datasets, &mut results);
    }
    let (_, trials) = results.take_requested_trials();
    for expected in [
        "model=gae hidden=64 latent=16 steps=200 decay=0.001 dropout=0.3 seed=0",
        "model=npivgae hidden=64 latent=16 steps=800 samples=10 scaling=tfidf pi0=10 seed=4",
        "model=arvge hidden=32 latent=32 steps=200 decay=0.001 rate=0.03 seed=1",
        "model=evgae hidden=32 latent=16 steps=2000 pairs=sampled samples=1 scaling=tfidf seed=0",
        "model=blocks steps=200 seed=0",
        "model=vgae holdout=no hidden=32 latent=16 steps=50 seed=9",
        "model=gae pairs=sampled steps=1 seed=0",
        "model=npivgae pairs=all steps=2",
        "model=blocks latent=4 steps=20",
    ] {
        assert!(trials.iter().any(|trial| trial.settings == expected), "{expected}");
    }
}
