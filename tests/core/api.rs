//! The application layer, as a front end uses it.

use npivgae::api::{
    ConfigRequest, FieldValues, PresetRequest, RestartPolicy, RunId, SaveContent, Workspace,
};
use npivgae::io::import::{ImportOptions, InputFile};
use npivgae::tasks::experiments::PresetTask;
use npivgae::train::{Job, Progress, StepChoice};

use crate::fixtures::*;

fn create_workspace() -> Workspace {
    Workspace::new(generate_planted_graph("nodes=60"), vec!["a note".into()])
}

fn parse_values(text: &str) -> FieldValues {
    text.split_whitespace().map(|entry| entry.split_once('=').unwrap()).collect()
}

#[test]
fn exports_use_the_requested_run_and_step() {
    let mut workspace = create_workspace();
    for model in ["gae", "vgae"] {
        let config = parse_config(&format!("model={model} steps=3"));
        workspace.start_run(model, config, None).unwrap().run_remaining_steps();
    }
    let configs = vec![parse_config("model=vgae steps=3")];
    workspace.start_comparison(configs).unwrap().job_mut().run_remaining_steps();
    let export = |run_id| workspace.export_file(run_id, Some(StepChoice::Last), "embeddings.csv");
    let vgae_export = export(RunId::Named("vgae")).unwrap();
    assert_ne!(export(RunId::Named("gae")).unwrap(), vgae_export);
    assert_eq!(export(RunId::Compared(0)).unwrap(), vgae_export);
    assert!(export(RunId::Named("other")).unwrap_err().to_string().contains("\"other\""));
    assert!(export(RunId::Compared(1)).unwrap_err().to_string().contains("run index 1"));
    assert!(workspace.export_file(RunId::Named("gae"), None, "blocks.csv").is_err());
}

#[test]
fn a_workspace_file_restores_every_run_by_name() {
    let mut workspace = create_workspace();
    let empty_file = InputFile { name: "graph.npivgae".into(), bytes: workspace.serialize_graph() };
    let imported = Workspace::import(&[empty_file], &ImportOptions::default(), &|_| ()).unwrap();
    assert!(imported.saved_config.is_none());

    for model in ["vgae", "gae"] {
        let config = parse_config(&format!("model={model} steps=3"));
        workspace.start_run(model, config, None).unwrap().step();
    }
    let mut reopened =
        Workspace::open(&workspace.save(SaveContent::GraphAndRuns).unwrap()).unwrap();
    assert_eq!(Vec::from_iter(reopened.run_names()), ["vgae", "gae"]);
    assert_eq!(reopened.summarize_graph(), workspace.summarize_graph());
    for name in ["vgae", "gae"] {
        let [expected, actual] = [&mut workspace, &mut reopened].map(|workspace| {
            workspace.get_run_mut(name).unwrap().run_remaining_steps();
            workspace.export_file(RunId::Named(name), None, "embeddings.npy").unwrap()
        });
        assert_eq!(actual, expected, "{name}");
    }
}

#[test]
fn a_saved_run_resumes_under_a_compatible_config_and_restarts_otherwise() {
    let mut workspace = create_workspace();
    workspace
        .start_run("a", parse_config("model=vgae steps=2"), None)
        .unwrap()
        .run_remaining_steps();
    let saved_file = workspace.save_run(RunId::Named("a"), SaveContent::RunsOnly).unwrap();
    for (settings, completed) in [("model=vgae steps=5 beta=2", 2), ("model=gae steps=5", 0)] {
        let run = workspace.start_run("b", parse_config(settings), Some(&saved_file)).unwrap();
        assert_eq!(run.progress(), Progress::new(completed, 5), "{settings}");
    }
}

#[test]
fn restart_policy_determines_whether_a_run_continues() {
    use RestartPolicy::{Always, IfIncompatible, Interactive};
    for (step_count, settings, policy, expected_step) in [
        (2, "steps=3 beta=2", Interactive, 2),
        (3, "steps=3 beta=2", Interactive, 0),
        (3, "steps=3 beta=2", IfIncompatible, 3),
        (3, "steps=4", Interactive, 3),
        (2, "steps=1", Interactive, 0),
        (2, "steps=3 hidden=8", IfIncompatible, 0),
        (2, "steps=3", Always, 0),
    ] {
        let mut workspace = create_workspace();
        let run = workspace.start_run("a", parse_config("model=vgae steps=3"), None).unwrap();
        (0..step_count).for_each(|_| run.step());
        run.update_config(parse_config(&format!("model=vgae {settings}")), policy).unwrap();
        assert_eq!(run.progress().completed, expected_step, "{settings} {policy:?}");
    }
}

#[test]
fn a_comparison_restarts_interactively_only_if_a_prior_changes() {
    for (settings, expected_step) in [("beta=2", 1), ("prior=flat", 0)] {
        let mut workspace = create_workspace();
        let comparison = workspace.start_comparison(vec![parse_config("model=vgae")]).unwrap();
        comparison.job_mut().step();
        let configs = vec![parse_config(&format!("model=vgae {settings}"))];
        comparison.update_configs(configs, RestartPolicy::Interactive).unwrap();
        assert_eq!(comparison.take_snapshot().frame.step, expected_step, "{settings}");
    }
}

#[test]
fn preset_replaces_base_config_except_seed_and_overrides_take_precedence() {
    let resolve = |base, overrides| {
        let preset =
            PresetRequest { dataset: Some("citeseer".into()), task: PresetTask::LinkPrediction };
        let (base, overrides) = (parse_values(base), parse_values(overrides));
        let config =
            ConfigRequest { base, preset: Some(preset), overrides }.resolve_config().unwrap();
        let values = FieldValues::from(&config).0;
        ["model", "hidden", "beta", "seed"].map(|name| values[name].clone())
    };
    assert_eq!(resolve("model=vgae beta=9 seed=7", ""), ["vgae", "128", "1", "7"]);
    assert_eq!(resolve("model=blocks", "hidden=8"), ["npivgae", "8", "1", "0"]);
    assert_eq!(resolve("", "model=blocks")[0], "blocks");
}
