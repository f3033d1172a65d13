//! Checks the gradient of the total loss against finite differences, for each form of the objective.

use super::*;
use crate::coroutine::Coroutine;
use crate::graph::planted::{PlantedConfig, generate_graph};
use crate::graph::{Graph, GraphParts};
use crate::models::{Override, PRIORS, Prior, RunParams};
use crate::settings::{SettingType, Value};

fn generate_planted_graph(pattern: &'static str) -> Graph {
    let pattern = SettingType::from_value(Value::Name(pattern)).unwrap();
    let config = PlantedConfig {
        pattern,
        node_count: 120,
        block_count: 3,
        mean_degree: 24,
        ..PlantedConfig::default()
    };
    generate_graph(&config).unwrap()
}

/// Returns parameter `index` in the order of [`BlockModel::backward`]: W0, W1, W2 and the offsets.
fn get_parameter(model: &mut BlockModel, index: usize) -> &mut Matrix {
    let [w0, w1, w2, _] = model.weights.tensors_mut();
    [w0, w1, w2, &mut model.offsets].into_iter().nth(index).unwrap()
}

/// Checks the gradients under every prior, and returns the blocks fitted under the last.
fn assert_gradients(graph: &Graph, overrides: &[Override]) -> Blocks {
    let results = PRIORS.iter().map(|prior| assert_gradients_with_prior(graph, overrides, prior));
    results.collect_vec().pop().unwrap()
}

/// Checks the gradients partway through the warm-up, where the memberships q are neither uniform
/// nor saturated.
fn assert_gradients_with_prior(
    graph: &Graph,
    overrides: &[Override],
    prior: &'static Prior,
) -> Blocks {
    let prior_name = prior.choice.name;
    let params = RunParams {
        prior_override: Some(prior),
        beta: 30.0,
        hidden_dim: 8,
        ..RunParams::default()
    };
    let run_config = RunConfig::new(params.with_overrides(overrides)).unwrap();
    let config = Config::from(&run_config);
    let training_graph = TrainingGraph {
        node_count: graph.node_count(),
        edges: graph.edges(),
        weights: None,
        features: graph.features(),
        append_identity: false,
        bipartition: graph.bipartition(),
        train_fraction: 1.0,
    };
    let mut model =
        Coroutine::new(|progress| BlockModel::new(training_graph, &run_config, progress))
            .into_output();
    assert_eq!(model.objective.feature_nll.is_some(), graph.features().is_some());
    for _ in 0..12 {
        assert!(model.step(&run_config).is_some());
    }
    let initial_rngs = (model.noise_rng.clone(), model.dropout_rng.clone());
    let compute_total_loss = |model: &mut BlockModel| {
        (model.noise_rng, model.dropout_rng) = initial_rngs.clone();
        model.encode(&config, false);
        let loss = model.compute_loss(&config);
        loss.reconstruction + loss.prior
    };
    compute_total_loss(&mut model);
    let gradients = model.backward(&config).map(Matrix::clone);
    for (index, gradient) in gradients.iter().enumerate() {
        let original = get_parameter(&mut model, index).clone();
        // Check two directions: the gradient, and the gradient restricted to every third entry.
        for stride in [1, 3] {
            let mut direction = gradient
                .map_with_location(|row, column, x| x * f32::from((row + column) % stride == 0));
            direction.try_normalize_mut(0.0);
            let [loss_plus, loss_minus] = [0.01, -0.01].map(|epsilon| {
                *get_parameter(&mut model, index) = &original + &direction * epsilon;
                compute_total_loss(&mut model)
            });
            let numerical = (loss_plus - loss_minus) / 0.02;
            let analytic = f64::from(gradient.dot(&direction));
            let context = format!("prior {prior_name}, parameter {index}");
            // W2 produces log σ, so it has a gradient only under a variational prior.
            assert_eq!(analytic > 0.0, index != 2 || prior.is_variational(), "{context}");
            assert!(
                (numerical - analytic).abs() <= 0.03 * analytic + 5e-5,
                "{context}: numerical {numerical}, analytic {analytic}"
            );
        }
        *get_parameter(&mut model, index) = original;
    }
    model.current.blocks
}

#[test]
fn gradients_match_with_and_without_degree_correction() {
    for expected in [false, true] {
        let graph = generate_planted_graph("core-periphery");
        let blocks = assert_gradients(
            &graph,
            &[Override::LatentDim(Some(2)), Override::DegreeCorrected(Some(expected))],
        );
        assert_eq!((blocks.degree_corrected, blocks.overlapping), (expected, false));
    }
}

#[test]
fn gradients_match_with_overlap() {
    let graph = generate_planted_graph("overlapping");
    assert!(assert_gradients(&graph, &[Override::DegreeCorrected(Some(true))]).overlapping);
}

#[test]
fn gradients_match_with_features_and_dropout() {
    let mut graph = generate_planted_graph("communities");
    let mut features = CsrMatrix::new(5);
    (0..120).for_each(|node| features.push_row([(node / 40, 1.0), (3 + node % 2, 0.5)]));
    graph = Graph::new(GraphParts { features: Some(features), ..graph.into_parts() }).unwrap();
    assert_gradients(&graph, &[Override::Dropout(0.2)]);
}

#[test]
fn gradients_match_on_bipartite_graph() {
    let mut parts = generate_planted_graph("communities").into_parts();
    parts.edges.retain(|[i, j]| i % 2 != j % 2);
    parts.bipartition = Some((0..120).map(|node| node % 2 == 1).collect());
    let graph = Graph::new(parts).unwrap();
    assert_eq!(assert_gradients(&graph, &[]).block_matrix.nrows(), 6);
}
