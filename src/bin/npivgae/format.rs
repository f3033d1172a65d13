//! Formats graph and run summaries as text.

use itertools::Itertools;
use npivgae::analysis::{BlockSummary, GraphSummary};
use npivgae::api::RunSummary;
use npivgae::graph::Graph;
use npivgae::metrics::RankingMetrics;

pub fn format_graph_summary(summary: &GraphSummary) -> String {
    let mut counts = vec![format!("{} nodes", summary.nodes), format!("{} edges", summary.edges)];
    counts.extend(summary.features.map(|count| format!("{count} features")));
    counts.extend(summary.classes.map(|count| format!("{count} classes")));
    counts.extend(summary.sides.map(|[first, second]| format!("sides of {first} and {second}")));
    let notes: String = summary.notes.iter().map(|note| format!("\n  {note}")).collect();
    counts.join(", ") + &notes
}

/// `seconds` is the duration of setup and training.
pub fn format_run_summary(summary: &RunSummary, seconds: f64) -> String {
    let report = &summary.report;
    let format_row = |title: &str, [train, validation, test]: [String; 3]| {
        format!("{title:<20}{train:>14}{validation:>14}{test:>14}")
    };
    let format_cell = |metrics: Option<RankingMetrics>| {
        metrics.map_or("-".into(), |metrics| format!("{:.1} / {:.1}", metrics.auc, metrics.ap))
    };
    let negative_sampling =
        report.pairs.map_or(String::new(), |pairs| format!(", {}", pairs.label.to_lowercase()));
    let mut lines = vec![
        format_graph_summary(&summary.graph),
        String::new(),
        format!(
            "{}, prior {}{negative_sampling}, seed {}: {} steps in {seconds:.2} s",
            report.model.label, report.prior.name, summary.settings["seed"], summary.last_step,
        ),
        String::new(),
        format_row("AUC / AP", ["train", "validation", "test"].map(String::from)),
    ];
    for (title, metrics) in [("picked", &report.selected), ("last", &report.current)] {
        let cells = [metrics.train, metrics.validation, metrics.test].map(format_cell);
        lines.push(format_row(&format!("{title} step, {}", metrics.step), cells));
    }
    let notes = [&report.feature_note, &report.evaluation_skipped_reason, &report.diverged];
    lines.extend(notes.into_iter().flatten().map(|note| format!("\n{note}")));
    lines.push(format!("\nResults: {}", summary.description));
    lines.join("\n")
}

pub fn format_blocks(blocks: &BlockSummary, graph: &Graph) -> String {
    let get_preposition = |is_enabled: bool| if is_enabled { "with" } else { "without" };
    let mut lines = vec![format!(
        "Blocks: {}, {} degree correction and {} overlap",
        blocks.profiles.len(),
        get_preposition(blocks.corrected),
        get_preposition(blocks.overlapping)
    )];
    for (block, profile) in blocks.profiles.iter().enumerate() {
        let names = profile.nodes.iter().map(|&node| graph.node_name(node)).join(", ");
        lines.push(format!("{block:>4}: {} nodes, such as {names}", profile.size));
    }
    lines.push(String::new());
    lines.extend(blocks.patterns.iter().map(|pattern| pattern.text.clone()));
    lines.join("\n").trim_end().into()
}
