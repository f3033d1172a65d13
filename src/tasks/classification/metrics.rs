//! Accuracy, macro-F1 and the confusion matrix.

use serde::Serialize;

/// The metrics of a classifier on its test set.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ClassificationMetrics {
    #[serde(rename = "tested")]
    pub test_count: usize,
    /// The percentage of correct predictions, from 0 to 100.
    pub accuracy: f64,
    /// The mean F1, from 0 to 100, over the classes that occur as a label or as a prediction.
    pub macro_f1: f64,
    /// A row for each true class, and a column for each predicted class.
    pub confusion: Vec<Vec<usize>>,
}

impl ClassificationMetrics {
    /// `examples` yields `(true class, predicted class)`. Returns `None` if `examples` is empty.
    pub fn new(class_count: usize, examples: impl Iterator<Item = (usize, usize)>) -> Option<Self> {
        let mut confusion = vec![vec![0; class_count]; class_count];
        for (true_class, predicted_class) in examples {
            confusion[true_class][predicted_class] += 1;
        }
        let test_count: usize = confusion.iter().flatten().sum();
        let correct_count: usize = (0..class_count).map(|class| confusion[class][class]).sum();
        let compute_f1 = |class: usize| {
            let row_and_column_sum: usize = (0..class_count)
                .map(|other| confusion[class][other] + confusion[other][class])
                .sum();
            (row_and_column_sum > 0)
                .then(|| 200.0 * confusion[class][class] as f64 / row_and_column_sum as f64)
        };
        let f1_scores: Vec<f64> = (0..class_count).filter_map(compute_f1).collect();
        let macro_f1 = f1_scores.iter().sum::<f64>() / f1_scores.len() as f64;
        let accuracy = 100.0 * correct_count as f64 / test_count as f64;
        (test_count > 0).then_some(Self { test_count, accuracy, macro_f1, confusion })
    }
}
