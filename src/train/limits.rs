//! Size and memory limits, which reject a run before it starts if it would block the browser tab or
//! exhaust memory.

use std::sync::atomic::{AtomicU64, Ordering};

use itertools::Itertools;

use crate::graph::Graph;
use crate::models::autoencoder::NegativeSampling;
use crate::models::{ProblemSize, RunConfig, Setting};
use crate::{Error, Result};

/// Above this node count, an explicit `pairs=all` is rejected.
const MAX_NODES_FOR_EXPLICIT_ALL_PAIRS: usize = 100_000;
const GIB: u64 = 1 << 30;
/// The maximum memory budget. Wasm can address 4 GiB, and plots and exports need part of that.
const MAX_BUDGET_BYTES: u64 = if usize::BITS == 32 { 3 * GIB } else { u64::MAX };
const DEFAULT_BUDGET_BYTES: u64 = if usize::BITS == 32 { MAX_BUDGET_BYTES } else { 64 * GIB };

static BUDGET_BYTES: AtomicU64 = AtomicU64::new(DEFAULT_BUDGET_BYTES);

/// Upper bounds on the hidden and latent sizes, for estimating the memory of a smaller model.
#[derive(Clone, Copy)]
struct MaxDims {
    hidden: usize,
    latent: usize,
}

impl MaxDims {
    const UNLIMITED: Self = Self { hidden: usize::MAX, latent: usize::MAX };
}

/// Sets the memory that a graph and its runs may use in this process. Wasm caps `bytes` at 3 GiB.
///
/// Call it before creating a `Trainer`: `Trainer::reset` assumes that its run still fits.
pub fn set_memory_budget(bytes: u64) {
    BUDGET_BYTES.store(bytes.clamp(1, MAX_BUDGET_BYTES), Ordering::Relaxed);
}

fn get_budget_gib() -> f64 {
    BUDGET_BYTES.load(Ordering::Relaxed) as f64 / GIB as f64
}

/// Checks that one run for each of `configs` can train on `graph`, all in memory at the same time.
///
/// # Errors
/// If `graph` has no edges, is too large for `pairs=all`, or the runs exceed the memory budget.
pub fn check_limits(graph: &Graph, configs: &[RunConfig]) -> Result<()> {
    let node_count = graph.node_count();
    if graph.edges().is_empty() {
        return Err(Error::NoEdges);
    }
    let uses_all_pairs = |config: &RunConfig| {
        config.resolve_negative_sampling(node_count) == Some(NegativeSampling::All)
    };
    if node_count > MAX_NODES_FOR_EXPLICIT_ALL_PAIRS && configs.iter().any(uses_all_pairs) {
        return Err(Error::Setting {
            field: Setting::NegativeSampling.key(),
            value: "all".into(),
            expected: format!("sampled or auto above {MAX_NODES_FOR_EXPLICIT_ALL_PAIRS} nodes"),
        });
    }
    let required_gib = estimate_gib(graph, configs, MaxDims::UNLIMITED);
    let budget_gib = get_budget_gib();
    if required_gib <= budget_gib {
        return Ok(());
    }
    Err(Error::MemoryBudget {
        required_gib,
        budget_gib,
        suggestion: suggest_smaller_run(graph, configs, budget_gib),
    })
}

/// Returns an error hint that suggests how to fit `configs` into `budget_gib`.
fn suggest_smaller_run(graph: &Graph, configs: &[RunConfig], budget_gib: f64) -> String {
    let mut candidates = [256, 128, 64, 32, 16, 8]
        .into_iter()
        .flat_map(|hidden| [hidden / 2, hidden / 4].map(|latent| MaxDims { hidden, latent }));
    match candidates.find(|&max_dims| estimate_gib(graph, configs, max_dims) <= budget_gib) {
        Some(max_dims) => {
            let size = get_problem_size(graph, &configs[0], max_dims);
            let dims =
                [(Setting::HiddenDim, size.hidden_dim), (Setting::LatentDim, size.latent_dim)]
                    .into_iter()
                    .filter(|&(setting, _)| !configs[0].model.ignores(setting));
            format!(
                "It fits with {}",
                dims.map(|(setting, dim)| format!("{} {dim}", setting.key())).join(" and ")
            )
        }
        None if !configs.iter().all_equal() => "Compare fewer runs".into(),
        None => "Choose another model, or load a part of the graph".into(),
    }
}

/// The estimated peak memory of `graph` and one run on it.
pub fn estimate_bytes(graph: &Graph, config: &RunConfig) -> f64 {
    estimate_gib(graph, std::slice::from_ref(config), MaxDims::UNLIMITED) * GIB as f64
}

/// The number of runs of `config` that fit in the budget together, each with its own graph. At least 1.
pub fn count_concurrent_runs(graph: &Graph, config: &RunConfig) -> usize {
    let run_gib = estimate_bytes(graph, config) / GIB as f64;
    ((get_budget_gib() / run_gib) as usize).max(1)
}

/// Returns half of the memory budget, because saving a run approximately doubles its memory usage.
fn get_save_budget_gib() -> f64 {
    get_budget_gib() / 2.0
}

/// Whether the memory budget has room for a run of `config` and a serialized copy of it.
pub fn can_save_run(graph: &Graph, config: &RunConfig) -> bool {
    estimate_bytes(graph, config) / GIB as f64 <= get_save_budget_gib()
}

/// Returns an error with a hint if [`can_save_run`] is false for `graph` and `config`.
pub fn check_save_budget(graph: &Graph, config: &RunConfig) -> Result<()> {
    can_save_run(graph, config)
        .then_some(())
        .ok_or_else(|| Error::SaveBudget { limit_gib: get_save_budget_gib() })
}

fn get_problem_size(graph: &Graph, config: &RunConfig, max_dims: MaxDims) -> ProblemSize {
    let node_count = graph.node_count();
    let feature_columns = graph.features().map_or(0, |features| features.ncols());
    // The feature selection is not known before the split, so the maximum input width is assumed.
    let has_identity = feature_columns == 0 || config.selects_features();
    let latent_dim = config.latent_dim.unwrap_or(config.model.default_latent_dim);
    ProblemSize {
        node_count: node_count as f64,
        edge_count: graph.edges().len() as f64,
        input_dim: (feature_columns + if has_identity { node_count } else { 0 }) as f64,
        feature_columns: feature_columns as f64,
        hidden_dim: config.hidden_dim.min(max_dims.hidden) as f64,
        latent_dim: latent_dim.min(max_dims.latent) as f64,
    }
}

/// Estimates the peak memory of `graph` and one run for each of `configs`, limited to `max_dims`.
fn estimate_gib(graph: &Graph, configs: &[RunConfig], max_dims: MaxDims) -> f64 {
    let nonzero_count = graph.features().map_or(0, |features| features.values().len()) as f64;
    let estimate_run_words = |config: &RunConfig| {
        let size = get_problem_size(graph, config, max_dims);
        // Centering the selected columns at most doubles their entries, and the identity adds n.
        let input_entries = if config.selects_features() && size.feature_columns > 0.0 {
            (2.0 * nonzero_count).min(size.node_count * size.feature_columns) + size.node_count
        } else {
            nonzero_count
        };
        (config.model.estimate_memory_words)(size) + 4.0 * input_entries
    };
    let graph_words =
        8.0 * graph.node_count() as f64 + 2.0 * (graph.edges().len() as f64 + nonzero_count);
    4.0 * (graph_words + configs.iter().map(estimate_run_words).sum::<f64>()) / GIB as f64
}
