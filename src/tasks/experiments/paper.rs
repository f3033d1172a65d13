//! The results that the paper reports.

use crate::models::ModelKind::{self, Arge, Arvge, Evgae, Gae, Npivgae, Npvgae, Vgae};

pub const MODELS: [ModelKind; 7] = [Gae, Vgae, Arge, Arvge, Evgae, Npvgae, Npivgae];
const DATASETS: [&str; 3] = ["cora", "citeseer", "pubmed"];
const DATASET_LABELS: [&str; 3] = ["Cora", "Citeseer", "Pubmed"];

/// Table 3: the AUC and AP, indexed by model and then by dataset.
const LINK_METRICS: [[[f64; 2]; 3]; 7] = [
    [[91.00, 92.00], [91.70, 93.23], [96.18, 96.43]],
    [[91.40, 92.60], [91.37, 92.77], [96.61, 96.88]],
    [[91.98, 93.20], [92.73, 93.00], [96.80, 97.10]],
    [[92.40, 92.60], [92.65, 93.42], [96.50, 96.80]],
    [[92.96, 93.58], [91.55, 93.24], [96.80, 96.91]],
    [[92.45, 93.73], [92.15, 94.15], [96.92, 97.16]],
    [[91.46, 91.08], [93.66, 94.31], [96.79, 97.11]],
];

pub const LABELS_PER_CLASS: [usize; 3] = [5, 10, 20];

/// Tables 4 to 6: the accuracy, indexed by model, by dataset and by [`LABELS_PER_CLASS`].
const ACCURACIES: [[[f64; 3]; 3]; 7] = [
    [[77.6, 79.6, 79.2], [61.6, 60.5, 63.0], [79.6, 80.0, 80.5]],
    [[77.9, 79.0, 81.6], [63.6, 65.7, 66.7], [79.4, 79.8, 80.4]],
    [[70.7, 71.9, 72.0], [52.5, 56.7, 60.1], [73.4, 75.0, 75.5]],
    [[72.4, 72.2, 73.6], [55.0, 56.5, 59.4], [74.1, 75.9, 73.4]],
    [[60.5, 62.4, 66.3], [33.2, 35.4, 45.1], [65.5, 70.8, 71.8]],
    [[79.2, 79.9, 82.2], [67.8, 65.5, 67.1], [81.6, 81.4, 82.6]],
    [[81.8, 82.0, 83.1], [69.9, 69.3, 69.0], [81.8, 82.6, 81.9]],
];

fn find_entry<const N: usize>(
    table: &[[[f64; N]; 3]; 7],
    model: ModelKind,
    dataset: &str,
) -> Option<[f64; N]> {
    let model_index = MODELS.iter().position(|&other| other == model)?;
    let dataset_index = DATASETS.iter().position(|&other| other == dataset)?;
    Some(table[model_index][dataset_index])
}

pub fn get_link_metrics(model: ModelKind, dataset: &str) -> Option<[f64; 2]> {
    find_entry(&LINK_METRICS, model, dataset)
}

pub fn get_accuracies(model: ModelKind, dataset: &str) -> Option<[f64; 3]> {
    find_entry(&ACCURACIES, model, dataset)
}

/// Returns the paper's spelling of `dataset`, or `dataset` itself if it is not in the paper.
pub fn get_dataset_label(dataset: &str) -> &str {
    DATASETS.iter().position(|&name| name == dataset).map_or(dataset, |index| DATASET_LABELS[index])
}
