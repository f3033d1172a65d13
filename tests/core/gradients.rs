//! Checks the gradient of every weight against central differences, for each combination of components.

use itertools::iproduct;
use npivgae::graph::{Graph, GraphParts};
use npivgae::linalg::CsrMatrix;
use npivgae::models::autoencoder::{Autoencoder, Decoder, LossTerms, Weights};
use npivgae::models::{JointClassifier, Model, PRIORS};
use npivgae::nn::TrainingLabels;

use crate::fixtures::*;

/// Computes the loss and its gradient. The result is deterministic, because a new model always
/// samples the same noise, dropout masks and non-edges.
fn compute_loss_and_gradient(
    graph: &Graph,
    decoder: Decoder,
    text: &str,
    weights: &Weights,
) -> (f64, Weights) {
    let config = parse_config(text);
    let (training_graph, adversarial) = (to_training_graph(graph), text.contains("model=ar"));
    let mut model = match config.model.choice.name {
        _ if adversarial => Autoencoder::new_adversarial(training_graph, &config),
        "evgae" => Autoencoder::new_epitomic(training_graph, &config),
        _ => Autoencoder::new(training_graph, decoder, &config),
    };
    // Train for a few steps first: a new discriminator or classifier backpropagates a zero gradient.
    if adversarial || text.contains("model=gae") {
        model.attach_classifier(TrainingLabels {
            class_count: 2,
            nodes: vec![1, 4, 7],
            labels: vec![0, 1, 1],
        });
        (0..config.steps).for_each(|_| assert!(model.step(&config).is_some()));
    }
    model.set_weights(weights.clone(), &config);
    let loss = model.compute_loss_terms(
        &config,
        LossTerms { elbo: !text.contains("model=arvge"), adversarial },
    );
    (loss.reconstruction + loss.prior, model.gradient().clone())
}

fn check_gradients(graph: &Graph, decoder: Decoder, text: &str) {
    let text = format!("hidden=5 latent=3 beta=4 floor=-0.1 sigma0=0.7 {text}");
    let features = graph.features().map_or(graph.node_count(), CsrMatrix::ncols);
    let mut weights = Weights::init(features, 5, 3, 3);
    weights.w0 *= 2.0;
    weights.w1 *= 3.0;
    let perturbation = generate_random_matrix(3, 3, 4) * 0.3;
    weights.pi += &perturbation + perturbation.transpose();
    let (_, gradient) = compute_loss_and_gradient(graph, decoder, &text, &weights);
    let magnitude = gradient.w0.amax().min(gradient.w1.amax());
    assert!(magnitude > 0.003, "{text} has gradients too small to test: {magnitude}");

    for tensor in 0..if decoder == Decoder::Bilinear { 4 } else { 3 } {
        let analytic = gradient.tensors()[tensor];
        for (row, column) in iproduct!(0..analytic.nrows(), 0..analytic.ncols()) {
            let compute_perturbed_loss = |step: f32| {
                let mut perturbed = weights.clone();
                // Π stays symmetric, so half of the perturbation goes to the mirrored entry.
                let mirror = if tensor == 3 { (column, row) } else { (row, column) };
                perturbed.tensors_mut()[tensor][(row, column)] += step / 2.0;
                perturbed.tensors_mut()[tensor][mirror] += step / 2.0;
                compute_loss_and_gradient(graph, decoder, &text, &perturbed).0
            };
            // The smaller step size applies where the larger crosses a non-differentiable point of
            // the ReLU or of the clamp on log σ.
            let estimates = [4e-3, 5e-4].map(|h| {
                (compute_perturbed_loss(h) - compute_perturbed_loss(-h)) / f64::from(2.0 * h)
            });
            let analytic = f64::from(analytic[(row, column)]);
            assert!(
                estimates
                    .iter()
                    .any(|estimate| (estimate - analytic).abs() < 3e-4 + 5e-3 * analytic.abs()),
                "{text}, {decoder:?}, tensor {tensor} ({row}, {column}): {analytic}, but {estimates:?}"
            );
        }
    }
}

#[test]
fn gradients_match_for_every_prior_decoder_and_negative_sampling() {
    let graph = generate_random_graph(10, 0.2, 1);
    for (prior, decoder, pairs) in
        iproduct!(PRIORS, [Decoder::InnerProduct, Decoder::Bilinear], ["all", "sampled"])
    {
        check_gradients(&graph, decoder, &format!("prior={} pairs={pairs}", prior.choice.name));
    }
}

#[test]
fn gradients_match_for_sparse_features_with_and_without_dropout() {
    let mut features = CsrMatrix::new(6);
    for row in generate_random_matrix(10, 6, 2).row_iter() {
        features.push_row((0..).zip(row.iter().map(|x| x.max(0.0))));
    }
    let graph = Graph::new(GraphParts {
        features: Some(features),
        ..generate_random_graph(10, 0.2, 1).into_parts()
    })
    .unwrap();
    for dropout in [0.0, 0.3] {
        check_gradients(&graph, Decoder::Bilinear, &format!("prior=normal dropout={dropout}"));
    }
}

#[test]
fn gradients_match_for_the_adversarial_epitomic_and_classifier_losses() {
    for text in [
        "model=arge rate=0.3 steps=6",
        "model=arvge rate=0.3 steps=10",
        "model=evgae epitomes=3",
        "model=gae rate=0.1 steps=6",
    ] {
        check_gradients(&generate_random_graph(10, 0.2, 1), Decoder::InnerProduct, text);
    }
}
