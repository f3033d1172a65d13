use npivgae::graph::Graph;
use npivgae::linalg::Matrix;
use npivgae::models::autoencoder::{Config, Embedding, ReconstructionLoss};
use proptest::prelude::*;

use crate::fixtures::*;

fn create_embedding(latent: usize, n: usize, scale: f32) -> Embedding {
    let (z, asymmetric) =
        (generate_random_matrix(latent, n, 1) * scale, generate_random_matrix(latent, latent, 2));
    Embedding { pi_z: (&asymmetric + asymmetric.transpose()) * &z / latent as f32, z }
}

fn compute_mean_loss(
    graph: &Graph,
    embedding: &Embedding,
    text: &str,
    sample_count: usize,
) -> (f64, Matrix) {
    let mut loss = ReconstructionLoss::new(graph.node_count(), graph.edges(), 0);
    let (mut grad, config) = (embedding.z.clone(), parse_config(text));
    let (mut mean, mut mean_grad) = (0.0, &grad * 0.0);
    for _ in 0..sample_count {
        mean +=
            loss.compute_loss(&Config::from(&config), embedding, &mut grad) / sample_count as f64;
        mean_grad += &grad / sample_count as f32;
    }
    (mean, mean_grad)
}

/// The loss and its gradient from the definition, over all n² ordered pairs in double precision.
fn compute_reference_loss(graph: &Graph, embedding: &Embedding) -> (f64, Matrix) {
    let (n, s, z) =
        (graph.node_count(), 2.0 * graph.edges().len() as f64, embedding.z.clone().cast::<f64>());
    let logits = embedding.pi_z.clone().cast::<f64>().transpose() * &z;
    let mut loss = 0.0;
    let grad_logits = logits.map_with_location(|i, j, x| {
        let is_positive =
            i == j || graph.edges().binary_search(&[i.min(j) as u32, i.max(j) as u32]).is_ok();
        let (sign, weight) =
            if is_positive { (-1.0, 0.5 / s) } else { (1.0, 0.5 / ((n * n) as f64 - s)) };
        loss += weight * (sign * x).exp().ln_1p();
        sign * weight / (1.0 + (-sign * x).exp())
    });
    (loss, (z * grad_logits * 2.0).cast())
}

proptest! {
    #![proptest_config(create_proptest_config(64))]

    #[test]
    fn the_tiled_kernel_matches_the_reference(
        n in prop_oneof![2..200usize, Just(64), Just(65), Just(128)],
        latent in 1..40usize,
        density in prop_oneof![0.0..0.2, 0.2..1.0, Just(1.0)],
        scale in 0.1..6f32,
    ) {
        let (graph, embedding) = (generate_random_graph(n, density, 0), create_embedding(latent, n, scale));
        let ((loss, grad), expected) = (compute_mean_loss(&graph, &embedding, "pairs=all", 1), compute_reference_loss(&graph, &embedding));
        assert_close(loss, expected.0, 1e-5 * (1.0 + expected.0));
        assert_matrices_close(&grad, &expected.1, 1e-4);
    }
}

#[test]
fn path_graph_matches_reference_values() {
    let path = Graph::from_edges(4, vec![[0, 1], [1, 2], [2, 3]]);
    let z = Matrix::from_column_slice(2, 4, &[1.0, 0.0, 0.5, 0.5, 0.0, 1.0, -1.0, 0.5]);
    let (loss, grad) = compute_mean_loss(&path, &Embedding { pi_z: z.clone(), z }, "pairs=all", 1);
    assert_close(loss, 0.507_984, 1e-6);
    assert_close(grad[0].into(), -0.103_179, 1e-6);
    assert_close(grad[1].into(), 0.031_985, 1e-6);
    let at_zero = compute_mean_loss(&path, &Embedding::zeros(2, 4), "pairs=all", 1).0;
    assert_close(at_zero, (10.0 / 12.0 + 6.0 / 20.0) * 2f64.ln(), 1e-6);
}

#[test]
fn sampled_non_edges_average_to_the_exact_loss_and_gradient() {
    for density in [0.05, 0.3] {
        let (graph, embedding) =
            (generate_random_graph(40, density, 0), create_embedding(3, 40, 2.0));
        let (exact, exact_grad) = compute_reference_loss(&graph, &embedding);
        let (mean, mean_grad) = compute_mean_loss(&graph, &embedding, "pairs=sampled", 10_000);
        assert_close(mean, exact, 1e-3);
        assert_matrices_close(&mean_grad, &exact_grad, 0.01);
        assert!((compute_mean_loss(&graph, &embedding, "pairs=sampled", 1).0 - exact).abs() > 1e-4);
    }
}
