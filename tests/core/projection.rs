//! The temporally stable PCA.

use npivgae::analysis::PcaProjector;
use npivgae::linalg::Matrix;

use crate::fixtures::*;

/// Returns 64 points whose dimensions are uncorrelated sine waves with `amplitudes`.
fn build_embedding(amplitudes: &[f32]) -> Matrix {
    let compute_sine = |dimension: usize, node: usize| {
        (std::f32::consts::TAU * ((dimension + 1) * node) as f32 / 64.0).sin()
    };
    Matrix::from_fn(amplitudes.len(), 64, |dimension, node| {
        5.0 + amplitudes[dimension] * compute_sine(dimension, node)
    })
}

#[test]
fn projects_onto_the_two_leading_components() {
    let embedding = build_embedding(&[1.0, 4.0, 0.5, 3.0]);
    let projection = PcaProjector::default().project(&embedding, 0);
    assert_close(projection.explained_variance, 25.0 / 26.25, 1e-5);
    let expected = embedding.select_rows(&[1, 3]).add_scalar(-5.0);
    assert_matrices_close(&projection.points.abs(), &expected.abs(), 1e-4);
}

#[test]
fn tracks_the_leading_plane_smoothly_when_variances_cross() {
    let mut projector = PcaProjector::default();
    // The first two dimensions swap ranks by variance, and then the third exceeds the first.
    let build_frame = |step: usize| {
        let time = (step as f32 / 200.0).min(1.0);
        build_embedding(&[3.0 - 2.0 * time, 2.5, 1.0 + time])
            + generate_random_matrix(3, 64, 0) * 0.2
    };
    let mut previous = projector.project(&build_frame(0), 0);
    for step in 1..=220 {
        let next = projector.project(&build_frame(step), step);
        assert!((&next.points - &previous.points).amax() < 0.5, "discontinuity at step {step}");
        previous = next;
    }
    let recomputed = PcaProjector::default().project(&build_frame(220), 0);
    assert_close(previous.explained_variance, recomputed.explained_variance, 1e-4);
}

#[test]
fn collapsed_huge_and_one_dimensional_embeddings_stay_finite() {
    for embedding in [Matrix::zeros(4, 9), build_embedding(&[1e25, 1e25]), build_embedding(&[2.0])]
    {
        let mut projector = PcaProjector::default();
        for step in 0..3 {
            let projection = projector.project(&embedding, step);
            assert!(projection.points.iter().all(|x| x.is_finite()));
            assert_close(projection.explained_variance, 1.0, 1e-5);
        }
    }
}
