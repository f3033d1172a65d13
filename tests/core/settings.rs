use npivgae::config::{parse_run_config, parse_settings};
use npivgae::graph::planted::PlantedConfig;
use npivgae::models::{MODELS, RunConfig, RunParams};
use npivgae::settings::{Settings, ValueType};
use npivgae::tasks::classification::ClassificationConfig;

use crate::fixtures::*;

#[test]
fn error_reports_the_field_and_the_value() {
    let invalid_entries = "model=vgea prior=gauss pairs=some beta=NaN beta=-1 beta=inf hidden=0 hidden=2.5 \
               latent=9999 rate=0 steps= seed=4294967296 dropout=1 decay=x floor=3";
    for (name, value) in
        invalid_entries.split_whitespace().map(|entry| entry.split_once('=').unwrap())
    {
        let message = parse_run_config([(name, value)]).unwrap_err().to_string();
        assert!(message.starts_with(&format!("{name} must be ")), "{message}");
        assert!(message.ends_with(&format!("not \"{value}\"")), "{message}");
    }
    let unknown = parse_run_config([("betta", "1")]).unwrap_err();
    assert_eq!(unknown.to_string(), "there is no setting called \"betta\"");
}

fn assert_defaults_round_trip<S: Settings + PartialEq + std::fmt::Debug>() {
    S::default().validate().unwrap();
    let entries = S::list_fields().into_iter().map(|field| (field.name, field.default));
    assert_eq!(parse_settings::<S>(entries).unwrap(), S::default());
}

#[test]
fn every_default_is_valid() {
    assert_defaults_round_trip::<RunParams>();
    assert_defaults_round_trip::<PlantedConfig>();
    assert_defaults_round_trip::<ClassificationConfig>();
}

#[test]
fn every_option_round_trips() {
    for field in RunParams::list_fields() {
        let ValueType::Choice { choices } = field.value_type else { continue };
        for choice in choices {
            let config = parse_run_config([(field.name, choice.name)]).unwrap();
            assert!(config.to_entries().contains(&(field.name, choice.name.into())));
        }
    }
}

#[test]
fn typed_values_are_checked_against_the_same_ranges() {
    let get_error = |params: RunParams| RunConfig::new(params).unwrap_err().to_string();
    assert_eq!(
        get_error(RunParams { hidden_dim: 0, ..RunParams::default() }),
        "hidden must be a whole number from 1 to 1024, not \"0\""
    );
    assert!(get_error(RunParams { beta: f64::NAN, ..RunParams::default() }).starts_with("beta"));
}

#[test]
fn each_model_has_its_own_kind() {
    for model in MODELS {
        assert_eq!(model.kind.spec().choice, model.choice);
    }
}

#[test]
fn only_settings_that_affect_the_split_or_weights_restart_a_run() {
    let restarting = RunParams::ALL.iter().filter(|setting| setting.restarts_run());
    let keys: Vec<_> = restarting.map(|setting| setting.key()).collect();
    assert_eq!(
        keys.join(" "),
        "model hidden latent corrected seed holdout weighted columns scaling pi0 epitomes"
    );
}

#[test]
fn equivalent_spellings_parse_to_the_same_config() {
    let canonical = parse_config("model=vgae steps=1000 beta=0 rate=0.005");
    assert_eq!(parse_config("model=VGAE steps=1e3 beta=-0 rate=.0050"), canonical);
}

#[test]
fn a_random_seed_is_generated_once_and_can_be_replayed() {
    let configs: Vec<RunConfig> = (0..8).map(|_| parse_config("seed=random")).collect();
    assert!(configs.iter().any(|other| other.seed != configs[0].seed));
    assert_eq!(parse_run_config(configs[0].to_entries()).unwrap().seed, configs[0].seed);
}

#[test]
fn model_uses_its_default_prior_unless_overridden() {
    let get_prior = |text| parse_config(text).prior().choice.name;
    let default_priors =
        ["model=gae", "model=vgae", "model=npvgae", "model=npivgae"].map(get_prior);
    assert_eq!(default_priors, ["none", "normal", "jeffreys", "jeffreys"]);
    assert_eq!(get_prior("prior=flat model=vgae"), "flat");
}
