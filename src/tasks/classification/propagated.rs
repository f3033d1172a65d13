//! Logistic regression on features that are smoothed by personalized PageRank, with self-training:
//! its predictions are propagated along the edges, sharpened, and used as pseudo-labels.

use crate::coroutine::ProgressScope;
use crate::graph::{Graph, build_normalized_adjacency};
use crate::linalg::matmul::{OutputMode, matmul, matmul_transposed};
use crate::linalg::{CsrMatrix, Matrix, center_columns, normalize_columns, softmax_columns};
use crate::nn::feature_selection::FeatureSelection;
use crate::nn::pca::{compute_normalized_pca, compute_truncated_svd};
use crate::nn::{TrainingLabels, apply_tfidf};
use crate::rng::RngStream;

const COMPONENT_COUNT: usize = 64;
const FEATURE_PROPAGATION: PageRank = PageRank { hop_count: 20, teleport_probability: 0.1 };
const LABEL_PROPAGATION: PageRank = PageRank { hop_count: 5, teleport_probability: 0.2 };
/// The weight of a training label in label propagation, where a prediction has weight 1.
const TRAINING_LABEL_WEIGHT: f32 = 3.0;
const STEP_COUNT: usize = 200;
/// Pseudo-labels are first computed at this step, and then once per interval.
const PSEUDO_LABEL_START_STEP: usize = 60;
const PSEUDO_LABEL_INTERVAL: usize = 20;
const LEARNING_RATE: f32 = 2.0;
const MOMENTUM: f32 = 0.85;
const WEIGHT_DECAY: f32 = 0.003;
/// For progress reports: the fraction of the work that computes the inputs.
const SETUP_FRACTION: f64 = 0.4;

/// Fits the classifier and returns its log-probabilities, classes × n. `embedding` is latent × n.
pub async fn compute_logits(
    graph: &Graph,
    embedding: Option<Matrix>,
    labels: &TrainingLabels,
    selection: &FeatureSelection,
    seed: u32,
    progress: ProgressScope,
) -> Matrix {
    let adjacency = build_normalized_adjacency(graph.node_count(), graph.edges());
    let features = selection.select_columns(graph.features().filter(|x| x.ncols() > 0));
    let components =
        compute_components(&adjacency, features.as_deref(), selection.appends_identity(), seed);
    progress.advance(SETUP_FRACTION / 2.0).await;
    let mut inputs = project_to_sphere(FEATURE_PROPAGATION.propagate(&adjacency, &components));
    if let Some(mut embedding) = embedding {
        center_columns(&mut embedding);
        inputs = stack_rows(inputs, &project_to_sphere(embedding));
        normalize_columns(&mut inputs);
    }
    progress.advance(SETUP_FRACTION / 2.0).await;

    let one_hot_labels = Matrix::from_fn(labels.class_count, labels.nodes.len(), |class, index| {
        f32::from(labels.labels[index] == class)
    });
    let training_inputs = inputs.select_columns(&labels.nodes);
    let propagate_labels = |mut probabilities: Matrix| {
        for (&node, label) in labels.nodes.iter().zip(one_hot_labels.column_iter()) {
            probabilities.set_column(node, &(label * TRAINING_LABEL_WEIGHT));
        }
        normalize_column_sums(LABEL_PROPAGATION.propagate(&adjacency, &probabilities))
    };
    let mut weights = Matrix::zeros(labels.class_count, inputs.nrows());
    let mut velocity = weights.clone();
    let mut pseudo_labels = None;
    for step in 0..STEP_COUNT {
        if step >= PSEUDO_LABEL_START_STEP && step % PSEUDO_LABEL_INTERVAL == 0 {
            let probabilities = propagate_labels(predict_probabilities(&weights, &inputs));
            pseudo_labels = Some(sharpen_probabilities(probabilities));
        }
        velocity = velocity * MOMENTUM
            + compute_gradient(&weights, &training_inputs, &one_hot_labels)
            + &weights * WEIGHT_DECAY;
        if let Some(pseudo_labels) = &pseudo_labels {
            velocity += compute_gradient(&weights, &inputs, pseudo_labels);
        }
        weights -= &velocity * LEARNING_RATE;
        progress.advance((1.0 - SETUP_FRACTION) / STEP_COUNT as f64).await;
    }
    propagate_labels(predict_probabilities(&weights, &inputs)).map(f32::ln)
}

/// The principal components of the features, of the adjacency rows if there are no features, or of
/// both if `append_identity` is set.
fn compute_components(
    adjacency: &CsrMatrix,
    features: Option<&CsrMatrix>,
    append_identity: bool,
    seed: u32,
) -> Matrix {
    let mut rng = RngStream::Weights.create_rng(seed);
    let primary = features.filter(|_| !append_identity).unwrap_or(adjacency);
    let components = compute_normalized_pca(&apply_tfidf(primary), COMPONENT_COUNT, &mut rng);
    match features.filter(|_| append_identity) {
        Some(features) => stack_rows(
            components,
            &compute_truncated_svd(features, COMPONENT_COUNT, true, &mut rng),
        ),
        None => components,
    }
}

fn stack_rows(top: Matrix, bottom: &Matrix) -> Matrix {
    let first_row = top.nrows();
    let mut stacked = top.resize_vertically(first_row + bottom.nrows(), 0.0);
    stacked.rows_mut(first_row, bottom.nrows()).copy_from(bottom);
    stacked
}

fn project_to_sphere(mut points: Matrix) -> Matrix {
    normalize_columns(&mut points);
    center_columns(&mut points);
    normalize_columns(&mut points);
    points
}

fn predict_probabilities(weights: &Matrix, inputs: &Matrix) -> Matrix {
    let mut logits = Matrix::zeros(weights.nrows(), inputs.ncols());
    matmul(&mut logits, OutputMode::Overwrite, weights, inputs);
    softmax_columns(&mut logits);
    logits
}

/// The gradient of the mean cross-entropy with respect to `weights`.
fn compute_gradient(weights: &Matrix, inputs: &Matrix, targets: &Matrix) -> Matrix {
    let mut gradient = weights.clone();
    matmul_transposed(&mut gradient, &(predict_probabilities(weights, inputs) - targets), inputs);
    gradient / inputs.ncols() as f32
}

/// Squares the probabilities and divides each class by the square root of its mean, so that the
/// pseudo-labels do not collapse to the largest class.
fn sharpen_probabilities(probabilities: Matrix) -> Matrix {
    let squares = probabilities.component_mul(&probabilities);
    let class_scales = squares.column_mean().map(|mean| mean.sqrt().max(1e-10));
    normalize_column_sums(
        squares.map_with_location(|class, _, square| square / class_scales[class]),
    )
}

fn normalize_column_sums(mut matrix: Matrix) -> Matrix {
    for mut column in matrix.column_iter_mut() {
        column /= column.sum();
    }
    matrix
}

/// Personalized PageRank by power iteration.
struct PageRank {
    hop_count: usize,
    teleport_probability: f32,
}

impl PageRank {
    /// `initial` and the result have one column per node.
    fn propagate(&self, adjacency: &CsrMatrix, initial: &Matrix) -> Matrix {
        let mut current = initial.clone();
        let mut aggregated = initial.clone();
        for _ in 0..self.hop_count {
            adjacency.multiply(&current, &mut aggregated);
            current.zip_zip_apply(&aggregated, initial, |current, aggregated, initial| {
                *current = aggregated + self.teleport_probability * (initial - aggregated);
            });
        }
        current
    }
}

#[test]
fn gradient_matches_finite_differences() {
    let create_matrix = |rows, columns| {
        crate::linalg::sample_glorot_uniform(
            rows,
            columns,
            &mut RngStream::Noise.create_rng(rows as u32),
        )
    };
    let weights = create_matrix(3, 4);
    let inputs = create_matrix(4, 6);
    let targets = normalize_column_sums(create_matrix(3, 6).abs());
    let compute_loss = |weights: Matrix| {
        -predict_probabilities(&weights, &inputs).map(f32::ln).dot(&targets) / 6.0
    };
    for (index, analytic) in compute_gradient(&weights, &inputs, &targets).iter().enumerate() {
        let delta =
            Matrix::from_fn(3, 4, |row, column| 0.01 * f32::from(row + 3 * column == index));
        let numeric = (compute_loss(&weights + &delta) - compute_loss(&weights - &delta)) / 0.02;
        assert!((numeric - analytic).abs() < 1e-4);
    }
}
