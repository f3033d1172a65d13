//! Prints the tables of docs/predictor.md, and panics if the link predictor misses their targets.
//! The arguments select among `citations` and `baselines`.

mod runner;
#[path = "../tests/support/mod.rs"]
mod support;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use itertools::Itertools;
use npivgae::config::parse_run_config;
use npivgae::graph::{Graph, Split};
use npivgae::io::import::{ImportOptions, InputFile, import_graph, list_companion_files};
use npivgae::metrics::{Ranking, RankingMetrics};
use npivgae::train::{Job, Trainer};
use serde_json::Value;

const SEED_COUNT: u32 = 10;
const BASELINE_MODELS: [&str; 5] = ["gae", "vgae", "npvgae", "npivgae", "blocks"];

fn main() {
    runner::run_selected_tables(&[
        ("citations", print_citation_table),
        ("baselines", print_baseline_table),
    ]);
}

fn load_graph(paths: impl Iterator<Item = PathBuf>) -> Arc<Graph> {
    let files = paths.map(|path| InputFile {
        name: path.file_name().unwrap().to_str().unwrap().into(),
        bytes: std::fs::read(path).unwrap(),
    });
    Arc::new(import_graph(&files.collect_vec(), &ImportOptions::default()).unwrap().graph)
}

/// Returns the test metrics at the selected step, for each seed.
fn evaluate_model(graph: &Arc<Graph>, model: &str, seed_count: u32) -> Vec<RankingMetrics> {
    let evaluate_seed = |seed: u32| {
        let config = parse_run_config([("model", model), ("seed", &seed.to_string())]).unwrap();
        Trainer::new(graph.clone(), config).unwrap().finish().build_report().selected.test.unwrap()
    };
    (0..seed_count).map(evaluate_seed).collect()
}

fn evaluate_adamic_adar(graph: &Graph, seed: u32) -> RankingMetrics {
    let split = Split::new(graph, seed);
    let mut neighbors = vec![BTreeSet::new(); graph.node_count()];
    for [i, j] in split.train.iter().map(|edge| edge.map(|node| node as usize)) {
        neighbors[i].insert(j);
        neighbors[j].insert(i);
    }
    let test = split.held_out.unwrap().test;
    let scores = test.positives.iter().chain(&test.negatives).map(|&[i, j]| {
        let common = neighbors[i as usize].intersection(&neighbors[j as usize]);
        common.map(|&node| (neighbors[node].len() as f32).ln().recip()).sum()
    });
    Ranking::from_scores(&scores.collect_vec(), test.positives.len()).metrics
}

fn compute_mean(results: &[RankingMetrics], get_value: impl Fn(&RankingMetrics) -> f64) -> f64 {
    results.iter().map(get_value).sum::<f64>() / results.len() as f64
}

fn compute_mean_auc(results: &[RankingMetrics]) -> f64 {
    compute_mean(results, |metrics| metrics.auc)
}

/// Formats the mean AUC with its standard error, and the mean AP, Hits@20, Hits@100 and MRR.
fn format_metric_cells(results: &[RankingMetrics]) -> String {
    let auc = compute_mean_auc(results);
    let variance = compute_mean(results, |metrics| (metrics.auc - auc).powi(2));
    let standard_error = (variance / (results.len() - 1) as f64).sqrt();
    let other_means = [
        compute_mean(results, |metrics| metrics.ap),
        compute_mean(results, |metrics| metrics.hits_at_20),
        compute_mean(results, |metrics| metrics.hits_at_100),
        compute_mean(results, |metrics| metrics.mrr),
    ];
    format!("{auc:.2} ± {standard_error:.2} | {:.1}", other_means.iter().format(" | "))
}

fn print_citation_table() {
    let Some(directory) = support::find_shared_path("planetoid") else { return };
    println!("| Graph | AUC | AP | Hits@20 | Hits@100 | MRR | Seconds a run |");
    for (name, min_auc) in [("cora", 96.5), ("citeseer", 97.3), ("pubmed", 98.8)] {
        let graph_file = format!("ind.{name}.graph");
        let file_names = list_companion_files(&graph_file).into_iter().chain([graph_file]).unique();
        let graph = load_graph(file_names.map(|file_name| directory.join(file_name)));
        let start = Instant::now();
        let results = evaluate_model(&graph, "predictor", SEED_COUNT);
        let seconds = start.elapsed().as_secs_f64() / f64::from(SEED_COUNT);
        println!("| {name} | {} | {seconds:.1} |", format_metric_cells(&results));
        assert!(compute_mean_auc(&results) >= min_auc, "the AUC on {name} is below {min_auc}");
    }
}

fn print_baseline_table() {
    let Some(directory) = support::find_shared_path("graphs") else { return };
    let manifest = std::fs::read(directory.join("expected.json")).unwrap();
    println!(
        "| Graph | {} | Adamic-Adar | AUC | AP | Hits@20 | Hits@100 | MRR |",
        BASELINE_MODELS.join(" | ")
    );
    let mut failed_graphs = Vec::new();
    for entry in serde_json::from_slice::<Vec<Value>>(&manifest).unwrap() {
        let name = entry["name"].as_str().unwrap();
        let paths = entry["files"].as_array().unwrap().iter();
        let graph = load_graph(paths.map(|path| directory.join(path.as_str().unwrap())));
        let seed_count = if graph.node_count() > 2000 { 3 } else { SEED_COUNT };
        let baseline_aucs = (BASELINE_MODELS.iter())
            .map(|model| evaluate_model(&graph, model, seed_count))
            .chain([(0..seed_count).map(|seed| evaluate_adamic_adar(&graph, seed)).collect()])
            .map(|results| compute_mean_auc(&results))
            .collect_vec();
        let results = evaluate_model(&graph, "predictor", seed_count);
        println!(
            "| {name} | {:.1} | {} |",
            baseline_aucs.iter().format(" | "),
            format_metric_cells(&results)
        );
        // A smaller graph has too few test edges for a reliable comparison.
        let auc = compute_mean_auc(&results);
        if graph.edges().len() > 400 && baseline_aucs.iter().any(|baseline| auc < baseline - 1.0) {
            failed_graphs.push(name.to_owned());
        }
    }
    assert!(
        failed_graphs.is_empty(),
        "a baseline's AUC is over 1 point higher on {failed_graphs:?}"
    );
}
