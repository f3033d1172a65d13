//! Prints the tables of docs/blocks.md. The arguments select among `planted`, `labelled` and `times`.

#[path = "../tests/blocks/fixtures.rs"]
mod fixtures;
#[path = "../tests/blocks/metrics.rs"]
mod metrics;
#[path = "../tests/blocks/planted.rs"]
mod planted;
mod runner;
#[path = "../tests/support/mod.rs"]
mod support;

use std::fmt::Write;
use std::path::Path;
use std::time::Instant;

use fixtures::*;
use itertools::{Itertools, iproduct};
use metrics::*;
use planted::Pattern::*;
use planted::{Pattern, generate_planted_graph};

const PATTERNS: [Pattern; 8] =
    [Communities, Disassortative, Mixed, CorePeriphery, Unequal, HeavyTailed, Overlapping, Random];
/// The node count, block count and mean degree of each planted graph.
const SHAPES: [(usize, usize, f64); 4] =
    [(400, 4, 24.0), (1000, 2, 30.0), (3000, 6, 24.0), (20_000, 10, 24.0)];
const LABELED_DATASETS: [&str; 7] =
    ["football", "polbooks", "polblogs", "adjnoun", "Cora", "Citeseer", "email-eu-core"];

fn main() {
    runner::run_selected_tables(&[
        ("planted", print_planted_table),
        ("labelled", print_labeled_table),
        ("times", print_timing_table),
    ]);
}

fn print_planted_table() {
    println!(
        "| Pattern | Nodes | Blocks | Right number | Lowest NMI | Rates in bounds | Overlap error |"
    );
    for (pattern, (node_count, block_count, degree)) in iproduct!(PATTERNS, SHAPES) {
        let block_count = if pattern == Random { 1 } else { block_count };
        let degree = if pattern == Overlapping { 40.0 } else { degree };
        let mut correct_count = 0;
        let mut min_nmi = 1.0f64;
        let mut rate_errors = Vec::new();
        let mut overlap_errors = Vec::new();
        for seed in 0..10 {
            let planted = generate_planted_graph(pattern, node_count, block_count, degree, seed);
            let run = train_model(&planted.graph, &format!("seed={seed}"));
            let blocks = get_selected_blocks(&run);
            correct_count += usize::from(blocks.block_matrix.nrows() == block_count);
            min_nmi = min_nmi.min(compute_nmi(&planted.graph, blocks));
            match pattern {
                Overlapping => overlap_errors.push(compute_overlap_error(&planted, blocks)),
                HeavyTailed => {}
                _ => rate_errors.extend(compute_rate_errors(&planted, blocks)),
            }
        }
        println!(
            "| {pattern:?} | {node_count} | {block_count} | {correct_count} | {min_nmi:.3} | {} of {} | {:.3} |",
            rate_errors.iter().filter(|&&error| error <= 1.0).count(),
            rate_errors.len(),
            compute_mean(overlap_errors),
        );
    }
}

/// Prints the table of the labeled graphs, and writes each training graph and its labels as input
/// for `tests/reference/baselines.py`.
fn print_labeled_table() {
    let output_directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join("labelled");
    std::fs::create_dir_all(&output_directory).unwrap();
    println!("| Graph | Classes | NMI | NMI, no edge held out | Blocks chosen | Their NMI |");
    for name in LABELED_DATASETS {
        let Some(graph) = load_dataset(name) else { continue };
        let labels = graph.labels().unwrap();
        let class_count = labels.classes.len();
        let degrees = graph.edges().as_flattened().iter().counts();
        // -1 marks a node that is not scored, because it is unlabeled or isolated.
        let label_line = (0..)
            .zip(&labels.node_classes)
            .map(|(node, label)| {
                label.filter(|_| degrees.contains_key(&node)).map_or(-1, i64::from)
            })
            .join(" ");
        let train_variants = |seed| {
            let settings = format!("seed={seed} latent={class_count}");
            let run = train_model(&graph, &settings);
            let mut text = format!("{label_line}\n");
            run.split().train.iter().for_each(|[i, j]| writeln!(text, "{i} {j}").unwrap());
            std::fs::write(output_directory.join(format!("{name}.{seed}")), text).unwrap();
            [
                run,
                train_model(&graph, &format!("{settings} holdout=no")),
                train_model(&graph, &format!("seed={seed}")),
            ]
        };
        let seed_runs = (0..5).map(train_variants).collect_vec();
        let [nmi, no_holdout_nmi, auto_nmi] = [0, 1, 2].map(|variant| {
            let blocks = seed_runs.iter().map(|runs| get_selected_blocks(&runs[variant]));
            compute_mean(blocks.map(|blocks| compute_nmi(&graph, blocks)))
        });
        let auto_counts = seed_runs
            .iter()
            .map(|[.., run]| get_selected_blocks(run).block_matrix.nrows())
            .join(", ");
        println!(
            "| {name} | {class_count} | {nmi:.3} | {no_holdout_nmi:.3} | {auto_counts} | {auto_nmi:.3} |"
        );
    }
}

fn print_timing_table() {
    let datasets = ["Cora", "Pubmed"]
        .into_iter()
        .filter_map(|name| Some((name.to_owned(), load_dataset(name)?)));
    let planted_graphs = [400, 20_000, 200_000, 1_000_000].into_iter().map(|node_count| {
        (
            format!("{node_count} planted"),
            generate_planted_graph(Communities, node_count, 4, 12.0, 0).graph,
        )
    });
    println!("| Graph | Edges | Blocks | Search, s | Step, ms |");
    for (name, graph) in datasets.chain(planted_graphs) {
        let start = Instant::now();
        let run = create_trainer(&graph, "steps=10");
        let search_seconds = start.elapsed().as_secs_f64();
        let block_count = get_selected_blocks(&train_to_completion(run)).block_matrix.nrows();
        let step_milliseconds = 100.0 * (start.elapsed().as_secs_f64() - search_seconds);
        let edge_count = graph.edges().len();
        println!(
            "| {name} | {edge_count} | {block_count} | {search_seconds:.2} | {step_milliseconds:.1} |"
        );
    }
}
