//! Agreement with PyTorch, whose results `tests/reference/paper_models.py` generated.

use npivgae::graph::{Graph, GraphParts, Pair};
use npivgae::linalg::CsrMatrix;
use npivgae::models::autoencoder::{Autoencoder, Decoder, Weights};
use npivgae::models::{Model, RunConfig};
use npivgae::rng::RngStream;
use rand::RngExt;
use serde::Deserialize;

use crate::fixtures::*;

/// The flattened W0, W1, W2 and Π. PyTorch's rows are this crate's columns, so the order of entries
/// is the same.
type FlatWeights = [Vec<f32>; 4];

#[derive(Deserialize)]
struct Fixture {
    settings: String,
    edges: Vec<Pair>,
    features: Vec<Vec<f32>>,
    noise: Vec<f32>,
    start: FlatWeights,
    cases: Vec<ReferenceCase>,
    trained: FlatWeights,
}

#[derive(Deserialize)]
struct ReferenceCase {
    prior: String,
    learns_pi: bool,
    loss: [f64; 2],
    gradient: FlatWeights,
}

fn reshape_like(template: &Weights, flat: &FlatWeights) -> Weights {
    let mut weights = template.clone();
    weights
        .tensors_mut()
        .into_iter()
        .zip(flat)
        .for_each(|(tensor, flat)| tensor.copy_from_slice(flat));
    weights
}

impl Fixture {
    fn load() -> Self {
        serde_json::from_str(include_str!("../fixtures/torch.json")).unwrap()
    }

    fn build_model(&self, prior: &str, decoder: Decoder) -> (Autoencoder, RunConfig) {
        let mut features = CsrMatrix::new(self.features[0].len());
        self.features.iter().for_each(|row| features.push_row((0..).zip(row.iter().copied())));
        let graph = Graph::from_edges(features.nrows(), self.edges.clone());
        let graph =
            Graph::new(GraphParts { features: Some(features), ..graph.into_parts() }).unwrap();
        let config = parse_config(&format!("{} prior={prior}", self.settings));
        let mut model = Autoencoder::new(to_training_graph(&graph), decoder, &config);
        model.set_weights(reshape_like(model.weights(), &self.start), &config);
        (model, config)
    }
}

#[test]
fn the_seed_reproduces_the_noise_of_the_fixture() {
    let (noise, mut rng) = (Fixture::load().noise, RngStream::Noise.create_rng(0));
    let sampled: Vec<f32> = noise.iter().map(|_| rng.sample(rand_distr::StandardNormal)).collect();
    assert_eq!(sampled, noise);
}

#[test]
fn both_loss_terms_and_every_gradient_match_pytorch() {
    let fixture = Fixture::load();
    assert_eq!(fixture.cases.len(), 10);
    for case in &fixture.cases {
        let decoder = if case.learns_pi { Decoder::Bilinear } else { Decoder::InnerProduct };
        let (mut model, config) = fixture.build_model(&case.prior, decoder);
        let loss = model.compute_loss(&config);
        assert_close(loss.reconstruction, case.loss[0], 1e-5);
        assert_close(loss.prior, case.loss[1], 1e-5);
        let expected = reshape_like(model.gradient(), &case.gradient);
        for (actual, reference) in model.gradient().tensors().into_iter().zip(expected.tensors()) {
            assert_matrices_close(actual, reference, 1e-5);
        }
    }
}

#[test]
fn adam_with_weight_decay_matches_pytorch() {
    let fixture = Fixture::load();
    let (mut model, config) = fixture.build_model("none", Decoder::Bilinear);
    for _ in 0..config.steps {
        model.step(&config).unwrap();
    }
    let (actual, reference) = (model.weights(), reshape_like(model.weights(), &fixture.trained));
    for (actual, reference) in
        [(&actual.w0, &reference.w0), (&actual.w1, &reference.w1), (&actual.pi, &reference.pi)]
    {
        assert_matrices_close(actual, reference, 1e-4);
    }
}
