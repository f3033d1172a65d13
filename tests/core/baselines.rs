//! Checks the baselines against known values, and their gradients against central differences.

use itertools::{Itertools, izip};
use npivgae::graph::{Graph, GraphParts};
use npivgae::linalg::{CsrMatrix, Matrix};
use npivgae::models::autoencoder::{Discriminator, Epitomes, build_epitome_masks};
use npivgae::models::shallow::{Tadw, apply_sgd_update, compute_noise_weights};
use npivgae::nn::{ClassifierHead, GaussianParams, TrainingLabels};

use crate::fixtures::*;

fn create_path_graph() -> Graph {
    Graph::from_edges(4, vec![[0, 1], [1, 2], [2, 3]])
}

#[track_caller]
fn assert_all_close(actual: &[f32], expected: &[f64]) {
    assert_eq!(actual.len(), expected.len());
    izip!(actual, expected).for_each(|(&a, &b)| assert_close(a.into(), b, 1e-6));
}

/// Compares `analytic` with central differences of `loss`, which receives a perturbed copy of `values`.
#[track_caller]
fn assert_gradient(values: &Matrix, analytic: &Matrix, mut loss: impl FnMut(Matrix) -> f64) {
    for index in 0..values.len() {
        let mut estimate_derivative = |h: f32| {
            let [up, down] = [h, -h].map(|h| {
                let mut perturbed = values.clone();
                perturbed[index] += h;
                loss(perturbed)
            });
            (up - down) / f64::from(2.0 * h)
        };
        // The smaller step size applies where the larger crosses a ReLU's non-differentiable point.
        let (estimates, analytic) =
            ([5e-3, 5e-4].map(&mut estimate_derivative), f64::from(analytic[index]));
        assert!(
            estimates
                .iter()
                .any(|estimate| (estimate - analytic).abs() < 4e-4 + 0.01 * analytic.abs()),
            "{analytic}: {estimates:?}"
        );
    }
    loss(values.clone());
    assert!(analytic.amax() > 2e-3, "the gradient is too small to test");
}

fn randomize_like(tensors: &[Matrix]) -> Vec<Matrix> {
    (0..)
        .zip(tensors)
        .map(|(seed, tensor)| generate_random_matrix(tensor.nrows(), tensor.ncols(), seed) * 0.5)
        .collect()
}

#[test]
fn discriminator_has_the_expected_parameter_count_and_losses() {
    let mut discriminator = Discriminator::new(32, 32, 0);
    assert_eq!(discriminator.network.parameters.iter().map(Matrix::len).sum::<usize>(), 4225);
    discriminator.network.parameters.iter_mut().for_each(|tensor| tensor.fill(0.0));
    assert_close(
        discriminator.compute_loss(&generate_random_matrix(32, 5, 0), true).0,
        2f64.ln(),
        1e-6,
    );
    assert_close(discriminator.step(&generate_random_matrix(32, 5, 0), 0.0), 1.386294, 1e-6);

    // Make the logit equal the first input: add 5 so that both ReLUs pass it, then subtract 5.
    for (tensor, value) in [(0, 1.0), (1, 5.0), (2, 1.0), (4, 1.0), (5, -5.0)] {
        discriminator.network.parameters[tensor][0] = value;
    }
    let compute_loss = |logits: [f32; 2], is_real| {
        discriminator.compute_loss(&Matrix::from_fn(32, 2, |_, index| logits[index]), is_real).0
    };
    assert_close(compute_loss([2.0, 0.0], true) + compute_loss([-1.0, 1.0], false), 1.223299, 1e-6);
    assert_close(compute_loss([-1.0, 1.0], true), 0.813262, 1e-6);
}

#[test]
fn the_discriminator_gradients_match_finite_differences() {
    let (mut discriminator, z) = (Discriminator::new(3, 4, 0), generate_random_matrix(3, 6, 9));
    discriminator.network.parameters = randomize_like(&discriminator.network.parameters);
    for is_real in [true, false] {
        let (_, gradient, grad_z) = discriminator.compute_loss(&z, is_real);
        assert_gradient(&z, &grad_z, |z| discriminator.compute_loss(&z, is_real).0);
        for (index, analytic) in gradient.iter().enumerate() {
            assert_gradient(&discriminator.network.parameters[index].clone(), analytic, |tensor| {
                discriminator.network.parameters[index] = tensor;
                discriminator.compute_loss(&z, is_real).0
            });
        }
    }
}

#[test]
fn epitomes_have_the_known_masks_and_loss() {
    let list_units =
        |mask: &Matrix, m| mask.column(m).iter().positions(|&value| value == 1.0).collect_vec();
    let mask = build_epitome_masks(16, 8);
    assert_eq!([0, 1, 7].map(|m| list_units(&mask, m)), [[0, 1, 2], [2, 3, 4], [0, 14, 15]]);

    let mut epitomes = Epitomes::new(CsrMatrix::identity(1), 4, 2, 0);
    epitomes.gate.parameters.iter_mut().for_each(|tensor| tensor.fill(0.0));
    epitomes.gate.parameters[3][0] = 3f32.ln();
    let [mean, log_sigma] = [[1.0, 2.0, 0.0, -1.0], [0.0, 0.0, -1.0, 0.0]]
        .map(|values| Matrix::from_column_slice(4, 1, &values));
    let loss = epitomes.compute_loss(
        &GaussianParams { mean, log_sigma },
        1.0,
        &mut GaussianParams::zeros(4, 1),
    );
    assert_close(loss, 2.308940 + 0.130812, 1e-6);
    assert_all_close(&epitomes.usage, &[0.75, 0.25]);
}

#[test]
fn the_gate_gradients_match_finite_differences() {
    let mut epitomes = Epitomes::new(CsrMatrix::identity(3), 4, 2, 0);
    epitomes.gate.parameters = randomize_like(&epitomes.gate.parameters);
    let posterior = GaussianParams {
        mean: generate_random_matrix(4, 3, 1) * 2.0,
        log_sigma: generate_random_matrix(4, 3, 2),
    };
    epitomes.compute_loss(&posterior, 0.5, &mut GaussianParams::zeros(4, 3));
    for (index, analytic) in epitomes.gradient.clone().iter().enumerate() {
        assert_gradient(&epitomes.gate.parameters[index].clone(), analytic, |tensor| {
            epitomes.gate.parameters[index] = tensor;
            epitomes.compute_loss(&posterior, 0.5, &mut GaussianParams::zeros(4, 3))
        });
    }
}

#[test]
fn the_classifier_gradients_match_finite_differences() {
    let mut classifier = ClassifierHead::new(
        4,
        TrainingLabels { class_count: 3, nodes: vec![0, 1, 2], labels: vec![2, 0, 2] },
    );
    let columns = generate_random_matrix(4, 3, 7);
    assert_close(classifier.compute_loss(&columns).0, 3.0 * 2f64.ln(), 1e-6);
    classifier.layer.parameters = randomize_like(&classifier.layer.parameters);
    let (_, gradient, grad) = classifier.compute_loss(&columns);
    assert_gradient(&columns, &grad, |columns| classifier.compute_loss(&columns).0);
    for (index, analytic) in gradient.iter().enumerate() {
        assert_gradient(&classifier.layer.parameters[index].clone(), analytic, |tensor| {
            classifier.layer.parameters[index] = tensor;
            classifier.compute_loss(&columns).0
        });
    }
}

#[test]
fn line_has_the_known_noise_weights_and_sgd_update() {
    let weights = compute_noise_weights(4, create_path_graph().edges());
    assert_close(weights[0] / weights.iter().sum::<f64>(), 0.186442, 1e-6);
    assert_close(weights[1] / weights.iter().sum::<f64>(), 0.313558, 1e-6);

    let (initial, mut update) =
        (Matrix::from_column_slice(2, 2, &[0.3, -0.1, -0.2, 0.4]), [0.0; 2]);
    let (source, mut targets) = (Matrix::from_column_slice(2, 1, &[0.1, 0.2]), initial.clone());
    apply_sgd_update(source.as_slice(), &mut targets, &[0, 1], 0.025, &mut update);
    assert_all_close(&[0.1 + update[0], 0.2 + update[1]], &[0.106306, 0.193606]);
    assert_all_close(targets.as_slice(), &[0.301244, -0.097512, -0.201287, 0.397425]);

    let loss = |source: &Matrix, mut targets| {
        apply_sgd_update(source.as_slice(), &mut targets, &[0, 1], 0.0, &mut [0.0; 2]).into()
    };
    let grad = Matrix::from_column_slice(2, 1, &update) / -0.025;
    assert_gradient(&source, &grad, |source| loss(&source, initial.clone()));
    assert_gradient(&initial, &((targets - &initial) / -0.025), |targets| loss(&source, targets));
}

#[test]
fn each_tadw_solve_matches_reference_values_and_has_zero_gradient() {
    let rows = [[0.25, 0.5, 0.25, 0.0], [0.25, 0.375, 0.25, 0.125]];
    let m = Matrix::from_fn(4, 4, |i, j| if i < 2 { rows[i][j] } else { rows[3 - i][3 - j] });
    let text = Matrix::from_fn(2, 4, |r, node| f32::from(node / 2 == r) / 2f32.sqrt());
    let j = |w: &Matrix, h: &Matrix| {
        f64::from(
            (&m - w.transpose() * h * &text).norm_squared()
                + 0.1 * (w.norm_squared() + h.norm_squared()),
        )
    };
    let h = Matrix::from_row_slice(1, 2, &[1.0, 0.5]);
    let mut tadw = Tadw::from_factors(
        to_training_graph(&create_path_graph()),
        Some((text.clone(), vec![1.0; 2])),
        Matrix::zeros(1, 4),
        h,
    );
    let list_perturbations = |matrix: &Matrix| {
        (0..matrix.len())
            .map(|index| matrix.map_with_location(|_, other, _| 0.01 * f32::from(other == index)))
            .collect_vec()
    };

    let terms = tadw.solve_w();
    assert_all_close(tadw.w.as_slice(), &[0.458310, 0.425574, 0.360101, 0.327364]);
    assert_close(terms[0] + terms[1] + f64::from(m.norm_squared()), 0.589699, 1e-6);
    for delta in list_perturbations(&tadw.w) {
        assert_close(j(&(&tadw.w + &delta), &tadw.h), j(&(&tadw.w - &delta), &tadw.h), 1e-6);
    }
    tadw.solve_h();
    assert_all_close(tadw.h.as_slice(), &[0.802871, 0.723379]);
    assert_close(j(&tadw.w, &tadw.h), 0.525083, 1e-6);
    for delta in list_perturbations(&tadw.h) {
        assert_close(j(&tadw.w, &(&tadw.h + &delta)), j(&tadw.w, &(&tadw.h - &delta)), 1e-6);
    }
}

#[test]
fn every_baseline_learns_communities_and_the_tadw_loss_never_increases() {
    let graph = generate_planted_graph("nodes=200 groups=5 contrast=60");
    for (model, extra_settings, metric_count) in [
        ("arge", "", 2),
        ("arvge", "rate=0.03", 2),
        ("evgae", "beta=0.1", 8),
        ("line", "latent=8", 0),
        ("tadw", "latent=10", 0),
    ] {
        let run = train_model(&graph, &format!("model={model} steps=80 {extra_settings}"));
        let auc = run.build_report().selected.test.unwrap().auc;
        assert!(auc > 80.0, "{model}: {auc}");
        assert_eq!(run.history()[79].extra_metrics.len(), metric_count);
        let losses = run.history().iter().map(|step| step.loss.reconstruction + step.loss.prior);
        assert!(model != "tadw" || losses.tuple_windows().all(|(last, next)| next <= last + 1e-7));
    }
}

#[test]
fn tadw_learns_from_features_that_every_node_has() {
    let mut graph = (*generate_planted_graph("nodes=80 groups=2")).clone();
    let mut features = npivgae::linalg::CsrMatrix::new(2);
    for class in &graph.labels().unwrap().node_classes {
        features.push_row([(0, 1.0), (1, 0.2 + class.unwrap() as f32)]);
    }
    graph = Graph::new(GraphParts { features: Some(features), ..graph.into_parts() }).unwrap();
    assert!(
        train_model(&graph.into(), "model=tadw latent=4 steps=10")
            .evaluate_test_edges()
            .unwrap()
            .auc
            > 65.0
    );
}
