//! The migration from workspace format 1 to format 2. No other module depends on format 1.
//!
//! Format 1 has three layouts: a file with a graph and one run, a run without its graph, and a
//! graph with no version or checksum. Browsers stored the last two. The format 2 keys are
//! hard-coded here, so that a later format can be reached by chaining a second migration.

use crate::Result;
use crate::state_dict::{StateDict, create_corrupt_entry_error};

/// Whether `state` is a graph in the unversioned layout that browsers stored with a format 1 run.
pub fn is_unversioned_graph(state: &StateDict) -> bool {
    state.contains_key("notes")
        && state.keys().all(|key| key == "notes" || key.starts_with("graph."))
}

/// Converts a format 1 `state`, whose checksum has been verified, to format 2.
pub fn migrate_state(mut state: StateDict) -> Result<StateDict> {
    let has_run = state.contains_key("settings");
    let model = if has_run { get_model_name(&state)? } else { String::new() };
    if state.contains_key("graph.edges") {
        widen_weights(&mut state)?;
        insert_default(&mut state, "graph.decimal_comma_attributes", &[0; 0]);
    }
    if has_run {
        insert_default(&mut state, "changes", &[0; 0]);
        // A run that was saved before feature selection existed read every column.
        insert_default(&mut state, "feature_selection", &"all");
    }
    let mut state = state.rename_keys(|key| {
        let path: Vec<&str> = key.split('.').collect();
        rename_graph_key(&path)
            .or_else(|| Some(format!("runs.0.{}", rename_run_key(&model, &path)?)))
    });
    state.insert_json("run_count", &usize::from(has_run));
    Ok(state)
}

fn get_model_name(state: &StateDict) -> Result<String> {
    let settings: Vec<(String, String)> = state.get_json("settings")?;
    let model = settings.into_iter().find_map(|(name, value)| (name == "model").then_some(value));
    model.ok_or_else(|| create_corrupt_entry_error("settings"))
}

/// Inserts `value` if `key` is missing, as it is in early format 1 files.
fn insert_default(state: &mut StateDict, key: &str, value: &impl serde::Serialize) {
    if !state.contains_key(key) {
        state.insert_json(key, value);
    }
}

/// Derives `graph.weights_f64` from the `f32` weights, if the file has only those.
fn widen_weights(state: &mut StateDict) -> Result<()> {
    if state.contains_key("graph.weights") && !state.contains_key("graph.weights_f64") {
        // Parsing the shortest decimal restores 0.1, whereas a cast produces 0.10000000149.
        let widen = |weight: f32| weight.to_string().parse().unwrap_or(f64::from(weight));
        let weights: Vec<f64> = state.get("graph.weights")?.into_iter().map(widen).collect();
        state.insert("graph.weights_f64", &[weights.len()], &weights);
    }
    Ok(())
}

fn rename_graph_key(path: &[&str]) -> Option<String> {
    let key = match path {
        ["notes"] => "import_notes",
        ["graph", "weights"] => return None,
        ["graph", "weights_f64"] => "graph.weights",
        ["graph", "sides"] => "graph.bipartition",
        ["graph", "features", "starts"] => "graph.features.row_offsets",
        ["graph", "features", "columns"] => "graph.features.column_indices",
        ["graph", "features", "width"] => "graph.features.column_count",
        ["graph", ..] => return Some(path.join(".")),
        _ => return None,
    };
    Some(key.into())
}

fn rename_run_key(model: &str, path: &[&str]) -> Option<String> {
    Some(match path {
        ["settings"] => "config".into(),
        ["changes"] => "config_change_steps".into(),
        ["diverged"] => "has_diverged".into(),
        ["picker"] => "checkpoint_selector".into(),
        ["picked_step"] => "selected_step".into(),
        ["history" | "feature_selection"] | ["split", "train"] => path.join("."),
        ["split", "unscored"] => "split.evaluation_skipped_reason".into(),
        ["split", set, class] => {
            let set = if *set == "quiz" { "train_eval" } else { set };
            let class = if *class == "edges" { "positives" } else { "negatives" };
            format!("split.{set}.{class}")
        }
        ["model", "picked_weights", name @ ..] => format!("selected_parameters.{}", name.join(".")),
        ["model", "picked", path @ ..] => format!("selected.{}", rename_snapshot_key(path)?),
        ["model", "current", path @ ..] => rename_snapshot_key(path)?,
        ["model", "weights", name] => format!("parameters.{name}"),
        ["model", name @ ("noise" | "dropout")] => format!("rng.{name}"),
        ["model", "steps"] => "buffers.step_count".into(),
        ["model", path @ ..] => match model {
            "blocks" => rename_block_model_key(path)?,
            "predictor" => rename_predictor_key(path)?,
            "line" | "tadw" => rename_shallow_model_key(path)?,
            _ => rename_autoencoder_key(path)?,
        },
        _ => return None,
    })
}

/// Renames a key of a fitted model. The keys of the model families do not overlap.
fn rename_snapshot_key(path: &[&str]) -> Option<String> {
    Some(match path {
        ["embedding", name] | [name @ ("embedding" | "pi" | "output")] => format!("buffers.{name}"),
        ["blocks", name] => format!("buffers.blocks.{}", rename_blocks_field(name)),
        ["pull"] => "buffers.pi_q".into(),
        ["head", name] => format!("parameters.head.{name}"),
        ["scales"] => "buffers.scaler".into(),
        ["inputs", "embeddings", "joined"] => "buffers.embeddings.concatenated".into(),
        ["inputs", "embeddings", "of_fold", fold] => format!("buffers.embeddings.per_fold.{fold}"),
        _ => return None,
    })
}

fn rename_autoencoder_key(path: &[&str]) -> Option<String> {
    const PARAMETERS: [&str; 4] = ["w0", "w1", "w2", "pi"];
    Some(match path {
        ["adams", "0", index, field] => format_adam_key(get_name(&PARAMETERS, index)?, field)?,
        ["adams", "1", index, field] => {
            format_adam_key(&format!("generator.{}", get_name(&PARAMETERS, index)?), field)?
        }
        ["reconstruction", "random"] => "rng.negative_sampling".into(),
        ["adversary", "random"] => "rng.discriminator".into(),
        ["adversary", "network", path @ ..] => rename_mlp_key("discriminator", path)?,
        ["epitomes", "gate", path @ ..] => rename_mlp_key("gate", path)?,
        _ => return None,
    })
}

fn rename_block_model_key(path: &[&str]) -> Option<String> {
    Some(match path {
        ["offsets"] => "parameters.offsets".into(),
        ["adams", index, field] => {
            format_adam_key(get_name(&["w0", "w1", "w2", "offsets"], index)?, field)?
        }
        ["posterior", "encoded", name] => format!("buffers.posterior.{name}"),
        ["target"] => "buffers.warmup_target".into(),
        ["warm_up"] => "buffers.warmup_steps".into(),
        ["objective", "misfit"] => "buffers.objective.feature_nll".into(),
        ["objective", "anchor"] => "buffers.objective.fixed_block_matrix".into(),
        ["objective", "memberships", "sides", "blocks", block] => {
            format!("buffers.objective.block_partitions.{block}")
        }
        _ => return None,
    })
}

fn rename_predictor_key(path: &[&str]) -> Option<String> {
    Some(match path {
        ["blocks", fold, name] => format!("buffers.blocks.{fold}.{}", rename_blocks_field(name)),
        ["ensemble", "members", fold, "encoder", name] => {
            format!("parameters.encoders.{fold}.{name}")
        }
        ["ensemble", "members", fold, "adams", index, field] => {
            let name = get_name(&["projection", "mix"], index)?;
            format_adam_key(&format!("encoders.{fold}.{name}"), field)?
        }
        ["tutor", "head", name] => format!("parameters.online_head.{name}"),
        ["tutor", "adams", index, field] => {
            let name = get_name(&["hidden", "output", "linear"], index)?;
            format_adam_key(&format!("online_head.{name}"), field)?
        }
        ["random"] => "rng.sampling".into(),
        _ => return None,
    })
}

fn rename_shallow_model_key(path: &[&str]) -> Option<String> {
    Some(match path {
        [order @ ("first" | "second")] => format!("parameters.{order}_order"),
        [name @ ("contexts" | "w" | "h")] => format!("parameters.{name}"),
        ["random"] => "rng.sampling".into(),
        ["text", name] => format!("buffers.feature_svd.{name}"),
        ["feature_basis"] => "buffers.feature_basis".into(),
        _ => return None,
    })
}

fn rename_mlp_key(name: &str, path: &[&str]) -> Option<String> {
    match path {
        ["parts", index] => Some(format!("parameters.{name}.{index}")),
        ["adams", index, field] => format_adam_key(&format!("{name}.{index}"), field),
        _ => None,
    }
}

fn rename_blocks_field(name: &str) -> &str {
    match name {
        "rates" => "block_matrix",
        "corrected" => "degree_corrected",
        _ => name,
    }
}

/// Returns the format 2 key of the format 1 Adam `field` of `parameter`.
fn format_adam_key(parameter: &str, field: &str) -> Option<String> {
    let field = match field {
        "steps" => "step",
        "mean" => "exp_avg",
        "square" => "exp_avg_sq",
        _ => return None,
    };
    Some(format!("optimizer.{parameter}.{field}"))
}

/// Returns the element of `names` at the decimal `index`.
fn get_name<'a>(names: &[&'a str], index: &str) -> Option<&'a str> {
    names.get(index.parse::<usize>().ok()?).copied()
}
