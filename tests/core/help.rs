//! Checks that the help text of the settings matches the behavior of the models.

use npivgae::config::RUN_FIELDS;
use npivgae::models::{MODELS, Setting};
use npivgae::train::Trainer;

use crate::fixtures::*;

fn get_help(name: &str) -> &'static str {
    RUN_FIELDS.iter().find(|field| field.name == name).unwrap().help
}

#[test]
fn help_text_and_memory_estimate_match_default_latent_dims() {
    let graph = generate_planted_graph("nodes=40");
    for model in MODELS.iter().filter(|model| model.choice.name != "blocks") {
        let name = model.choice.name;
        let run = Trainer::new(graph.clone(), parse_config(&format!("model={name}"))).unwrap();
        let latent = run.build_report().latent;
        assert_eq!(model.default_latent_dim, latent, "{name}");
        assert!(get_help("latent").contains(&format!(" {latent} in ")), "{name}");
    }
}

#[test]
fn help_text_lists_each_prior_loss_weight() {
    for weight in ["β / n² ", "β / 2n in EVGAE", "β / (n · training edges) in the block model"]
    {
        assert!(get_help("beta").contains(weight), "{weight}");
    }
}

#[test]
fn feature_settings_are_reported_as_ignored_without_features() {
    let ignored =
        parse_config("model=vgae").list_ignored_settings(&generate_planted_graph("nodes=40"));
    assert!(ignored.contains(&Setting::Scaling) && ignored.contains(&Setting::FeatureColumns));
}
