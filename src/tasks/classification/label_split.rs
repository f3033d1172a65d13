//! Samples the training labels.

use itertools::Itertools;
use rand::seq::SliceRandom;

use crate::graph::Labels;
use crate::nn::TrainingLabels;
use crate::rng::RngStream;

/// A class of two or more nodes reserves at least one label in this many for the test set.
const LABELS_PER_TEST_LABEL: usize = 5;

/// Samples up to `labels_per_class` nodes of each class, or every labeled node if it is `None`. For
/// one `seed`, a larger sample contains every smaller sample.
pub fn sample_training_labels(
    labels: &Labels,
    labels_per_class: Option<usize>,
    seed: u32,
) -> TrainingLabels {
    let mut nodes_by_class = vec![Vec::new(); labels.classes.len()];
    for (node, class) in labels.node_classes.iter().enumerate() {
        if let &Some(class) = class {
            nodes_by_class[class as usize].push(node);
        }
    }
    let mut rng = RngStream::Labels.create_rng(seed);
    for nodes in &mut nodes_by_class {
        nodes.shuffle(&mut rng);
        let max_count = (nodes.len() - nodes.len().div_ceil(LABELS_PER_TEST_LABEL)).max(1);
        nodes.truncate(labels_per_class.map_or(usize::MAX, |count| count.min(max_count)));
    }
    let (nodes, labels) = nodes_by_class
        .iter()
        .enumerate()
        .flat_map(|(class, nodes)| nodes.iter().map(move |&node| (node, class)))
        .sorted()
        .unzip();
    TrainingLabels { class_count: nodes_by_class.len(), nodes, labels }
}
