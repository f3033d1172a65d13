//! Serializes results as CSV.

use std::fmt::Write;

use itertools::{Itertools, iproduct};

use super::{Export, ExportFormat, get_memberships, has_blocks};
use crate::analysis::argmax_columns;
use crate::graph::{Graph, Labels};
use crate::io::import::escape_formula;
use crate::linalg::{Matrix, column};
use crate::settings::Choice;
use crate::tasks::classification::Classification;
use crate::tasks::link_prediction::ScoredLink;
use crate::train::{Checkpoint, StepRecord};

pub const FORMAT: ExportFormat = ExportFormat {
    choice: Choice { name: "csv", label: "Tables", help: "For a spreadsheet or pandas." },
    files: &[
        Export::new("embeddings.csv", |checkpoint| Ok(serialize_embeddings(checkpoint))),
        Export::new("blocks.csv", |checkpoint| Ok(serialize_blocks(checkpoint)))
            .with_availability(has_blocks),
        Export::new("pi.csv", |checkpoint| Ok(serialize_pi(checkpoint))),
        Export::new("curves.csv", |checkpoint| Ok(serialize_curves(checkpoint))),
    ],
};

fn serialize_embeddings(checkpoint: Checkpoint) -> Vec<u8> {
    serialize_node_table(checkpoint.run.graph(), None, "z", checkpoint.fitted_model().embedding())
}

fn serialize_blocks(checkpoint: Checkpoint) -> Vec<u8> {
    serialize_node_table(
        checkpoint.run.graph(),
        Some(&argmax_columns(get_memberships(checkpoint))),
        "q",
        get_memberships(checkpoint),
    )
}

fn serialize_pi(checkpoint: Checkpoint) -> Vec<u8> {
    serialize_matrix(checkpoint.fitted_model().pi(), ",")
}

/// The column names, and one row per training step. A missing metric is NaN.
pub fn build_curve_rows(checkpoint: Checkpoint) -> (Vec<String>, Vec<Vec<f64>>) {
    let scores = iproduct!(["train", "validation"], ["auc", "ap"])
        .map(|(split, metric)| format!("{split}_{metric}"));
    let labels =
        checkpoint.run.config().model.extra_metrics.map_or(&[][..], |curves| curves.labels);
    let extra_metrics =
        (0..checkpoint.run.history().first().map_or(0, |record| record.extra_metrics.len())).map(
            |index| labels.get(index).map_or(format!("own{index}"), |label| label.to_string()),
        );
    let names = ["step", "reconstruction", "prior"]
        .map(String::from)
        .into_iter()
        .chain(scores)
        .chain(extra_metrics);
    let row =
        |(step, StepRecord { loss, extra_metrics, train, validation }): (u32, &StepRecord)| {
            let scores = [train, validation]
                .map(|metrics| metrics.map_or([f64::NAN; 2], |metrics| [metrics.auc, metrics.ap]));
            let standard =
                [step.into(), loss.reconstruction, loss.prior].into_iter().chain(scores.concat());
            standard.chain(extra_metrics.iter().map(|&value| value.into())).collect()
        };
    (names.collect(), (1..).zip(checkpoint.run.history()).map(row).collect())
}

fn serialize_curves(checkpoint: Checkpoint) -> Vec<u8> {
    let (names, rows) = build_curve_rows(checkpoint);
    let cell = |x: &f64| if x.is_nan() { String::new() } else { x.to_string() };
    serialize_csv([names].into_iter().chain(rows.iter().map(|row| row.iter().map(cell).collect())))
}

/// A CSV table with the source, target, probability and score of each of `links`.
pub fn serialize_links(graph: &Graph, links: &[ScoredLink]) -> Vec<u8> {
    let name_columns = graph.names().into_iter().flat_map(|_| ["source_name", "target_name"]);
    let header = ["source", "target", "probability", "score"].into_iter().chain(name_columns);
    let header = header.map(String::from).collect();
    let row = |link: &ScoredLink| {
        let [source, target] = link.nodes.map(|node| escape_formula(&graph.ids()[node as usize]));
        let probability = link.probability.map_or(String::new(), |p| (p as f32).to_string());
        let names = link.nodes.iter().filter_map(|&node| format_name(graph, node as usize));
        [source, target, probability, link.score.to_string()].into_iter().chain(names).collect()
    };
    serialize_csv([header].into_iter().chain(links.iter().map(row)))
}

/// A CSV table of each node's label and prediction. `role` is `drawn` for a training node, `tested`
/// for a test node and `missing` for an unlabeled node.
pub fn serialize_labels(graph: &Graph, classification: &Classification) -> Vec<u8> {
    let header = ["node", "label", "predicted", "confidence", "role"].map(String::from);
    let header = header.into_iter().chain(get_name_header(graph)).collect();
    let rows = graph.labels().into_iter().flat_map(|Labels { classes, node_classes: of_node }| {
        let name = |class: u32| escape_formula(&classes[class as usize]);
        graph.ids().iter().enumerate().map(move |(node, id)| {
            let role = match (of_node[node], classification.train_nodes.binary_search(&node)) {
                (None, _) => "missing",
                (_, Ok(_)) => "drawn",
                _ => "tested",
            };
            let label = of_node[node].map_or(String::new(), name);
            let confidence = classification.confidence[node];
            let cells = [
                escape_formula(id),
                label,
                name(classification.predictions[node]),
                confidence.to_string(),
                role.into(),
            ];
            cells.into_iter().chain(format_name(graph, node)).collect()
        })
    });
    serialize_csv([header].into_iter().chain(rows))
}

/// The header of a node table's last column, `name`. `None` if `graph` has no node names.
fn get_name_header(graph: &Graph) -> Option<String> {
    graph.names().map(|_| "name".into())
}

fn format_name(graph: &Graph, node: usize) -> Option<String> {
    graph.names().map(|names| escape_formula(&names[node]))
}

/// A CSV table with one row per node, and `matrix`'s rows as the columns `{symbol}0`, `{symbol}1`,
/// … Numbers use the shortest text that round-trips.
pub fn serialize_node_table(
    graph: &Graph,
    node_blocks: Option<&[u32]>,
    symbol: &str,
    matrix: &Matrix,
) -> Vec<u8> {
    let names = (0..matrix.nrows()).map(|row| format!("{symbol}{row}"));
    let header =
        ["node".into()].into_iter().chain(node_blocks.map(|_| "block".into())).chain(names);
    let mut writer = csv::Writer::from_writer(Vec::new());
    let mut cell = String::new();
    let write = || {
        writer.write_record(header.chain(get_name_header(graph)))?;
        for (node, id) in graph.ids().iter().enumerate() {
            writer.write_field(escape_formula(id))?;
            node_blocks
                .map(|node_blocks| writer.write_field(node_blocks[node].to_string()))
                .transpose()?;
            for value in column(matrix, node) {
                cell.clear();
                _ = write!(cell, "{value:?}");
                writer.write_field(&cell)?;
            }
            writer.write_record(format_name(graph, node))?;
        }
        csv::Result::Ok(())
    };
    write().expect("all rows have the same length");
    writer.into_inner().expect("writing to a Vec cannot fail")
}

/// One line for each column of `matrix`, without a header.
pub fn serialize_matrix(matrix: &Matrix, separator: &str) -> Vec<u8> {
    let line = |index| format!("{:?}\n", column(matrix, index).iter().format(separator));
    (0..matrix.ncols()).map(line).collect::<String>().into()
}

pub fn serialize_csv(rows: impl Iterator<Item = Vec<String>>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.for_each(|row| writer.write_record(row).expect("all rows have the same length"));
    writer.into_inner().expect("writing to a Vec cannot fail")
}
