//! Checks every gradient against finite differences.

use npivgae::linalg::{Matrix, sample_glorot_uniform};
use npivgae::models::predictor::{EdgeBatch, EncoderBuffers, FoldEncoder, Head};
use npivgae::rng::RngStream;

use crate::{generate_graph_with_noise_features, list_pairs};

const EPSILON: f32 = 2e-3;

/// Checks the gradient of the tensor that `get_tensor` selects from `weights`.
#[track_caller]
fn assert_gradient<W: Clone>(
    weights: &W,
    get_tensor: impl Fn(&mut W) -> &mut Matrix,
    mut compute_loss: impl FnMut(&W) -> (f64, W),
) {
    let analytic = get_tensor(&mut compute_loss(weights).1).clone();
    let numerical = Matrix::from_fn(analytic.nrows(), analytic.ncols(), |row, column| {
        let [loss_plus, loss_minus] = [EPSILON, -EPSILON].map(|epsilon| {
            let mut perturbed = weights.clone();
            get_tensor(&mut perturbed)[(row, column)] += epsilon;
            compute_loss(&perturbed).0
        });
        (loss_plus - loss_minus) as f32 / (2.0 * EPSILON)
    });
    let relative_error = (&numerical - &analytic).norm() / numerical.norm();
    assert!(relative_error < 0.01, "the gradient's relative error is {relative_error}");
}

#[test]
fn encoder_gradient_matches_finite_differences() {
    let graph = generate_graph_with_noise_features(&[("nodes", "40"), ("degree", "4")]);
    let (positives, message_edges) = graph.edges().split_at(20);
    let negatives = list_pairs(40).into_iter().step_by(23);
    let batch = EdgeBatch {
        message_edges: message_edges.to_vec(),
        supervision_pairs: positives.iter().copied().chain(negatives).collect(),
        positive_count: positives.len(),
    };
    let features = graph.features().unwrap();
    let mut buffers = EncoderBuffers::new(5, 40);
    let mut encoder = FoldEncoder::init(5, features.ncols(), &mut RngStream::Weights.create_rng(0));
    encoder.coefficients.add_scalar_mut(0.1);
    let mut compute_loss = |encoder: &FoldEncoder| {
        let mut gradient = encoder.clone();
        (encoder.compute_loss(features, &batch, &mut buffers, &mut gradient), gradient)
    };
    assert_gradient(&encoder, |encoder| &mut encoder.projection, &mut compute_loss);
    assert_gradient(&encoder, |encoder| &mut encoder.coefficients, &mut compute_loss);
}

#[test]
fn head_gradient_matches_finite_differences() {
    let mut rng = RngStream::Weights.create_rng(0);
    let inputs = sample_glorot_uniform(7, 60, &mut rng) * 4.0;
    let mut head = Head::init(7, &mut rng);
    for tensor in head.tensors_mut() {
        *tensor = sample_glorot_uniform(tensor.nrows(), tensor.ncols(), &mut rng);
    }
    // A finite difference is invalid where it crosses the kink of a ReLU.
    let is_smooth = |&pair: &usize| (&head.hidden * inputs.column(pair)).amin() > 2.0 * EPSILON;
    let inputs = inputs.select_columns(&(0..60).filter(is_smooth).collect::<Vec<_>>());
    for index in 0..3 {
        let compute_loss = |head: &Head| head.compute_loss(&inputs, 8);
        assert_gradient(
            &head,
            |head| head.tensors_mut().into_iter().nth(index).unwrap(),
            compute_loss,
        );
    }
}
