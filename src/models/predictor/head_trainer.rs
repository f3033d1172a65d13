//! Trains the head on mini-batches of edges and newly sampled non-edges.

use itertools::izip;
use rand::seq::IndexedRandom;

use super::fitted::FittedPredictor;
use super::head::Head;
use super::inputs::{FeatureSource, HeadInputs, StandardScaler};
use crate::graph::{NegativeSampler, Pair, TrainingGraph};
use crate::linalg::Matrix;
use crate::nn::Adam;
use crate::rng::Rng;
use crate::state_dict::impl_stateful;

const BATCHES_PER_STEP: usize = 8;
/// The number of edges in a batch. It has equally many non-edges.
const BATCH_EDGE_COUNT: usize = 128;
/// The number of edges in the batch that the scaler is fitted to.
const SCALER_EDGE_COUNT: usize = 2000;
/// The weight decay is this precision divided by the edge count, so the prior has less effect on a
/// larger graph.
const PRIOR_PRECISION: f32 = 5.0;
/// The per-step update rate of the exponential moving average of the trained head. Scoring uses the
/// average, which removes the mini-batch noise.
const EMA_RATE: f32 = 0.1;

pub struct HeadTrainer {
    sampler: BatchSampler,
    head: Head,
    /// One optimizer per tensor, in the order of [`Head::tensors`].
    optimizers: [Adam; 3],
}

struct BatchSampler {
    edges: Vec<Pair>,
    negative_sampler: NegativeSampler,
}

impl HeadTrainer {
    /// Returns a new trainer and the predictor at step 0, whose score for every pair is 0.
    pub fn init(
        graph: TrainingGraph,
        inputs: HeadInputs,
        rng: &mut Rng,
    ) -> (Self, FittedPredictor) {
        let sampler = BatchSampler {
            edges: graph.edges.to_vec(),
            negative_sampler: NegativeSampler::new(
                graph.node_count,
                graph.edges,
                graph.bipartition,
            ),
        };
        let sample = sampler.sample_batch(SCALER_EDGE_COUNT, &inputs, rng);
        let head = Head::init(sample.nrows(), rng);
        let fitted =
            FittedPredictor { inputs, scaler: StandardScaler::fit(&sample), head: head.clone() };
        (Self { sampler, optimizers: head.tensors().map(Adam::new), head }, fitted)
    }

    /// Trains on [`BATCHES_PER_STEP`] batches, updates the moving average in `fitted.head`, and
    /// returns the mean loss.
    pub fn step(&mut self, fitted: &mut FittedPredictor, learning_rate: f32, rng: &mut Rng) -> f64 {
        let weight_decay = PRIOR_PRECISION / self.sampler.edges.len() as f32;
        let mut total_loss = 0.0;
        for _ in 0..BATCHES_PER_STEP {
            let batch = self.sampler.sample_batch(BATCH_EDGE_COUNT, &fitted.inputs, rng);
            let (loss, gradient) =
                self.head.compute_loss(&fitted.scaler.transform(batch), BATCH_EDGE_COUNT);
            for (optimizer, weights, gradient) in
                izip!(&mut self.optimizers, self.head.tensors_mut(), gradient.tensors())
            {
                optimizer.step(weights, gradient, learning_rate, weight_decay);
            }
            total_loss += loss;
        }
        for (average, latest) in izip!(fitted.head.tensors_mut(), self.head.tensors()) {
            *average += (latest - &*average) * EMA_RATE;
        }
        total_loss / BATCHES_PER_STEP as f64
    }
}

impl BatchSampler {
    /// Returns the unscaled inputs of `edge_count` edges, sampled with replacement, followed by
    /// equally many non-edges unless the graph is complete.
    fn sample_batch(&self, edge_count: usize, inputs: &HeadInputs, rng: &mut Rng) -> Matrix {
        let mut pairs: Vec<Pair> =
            (0..edge_count).filter_map(|_| self.edges.choose(rng).copied()).collect();
        if self.negative_sampler.count() > 0 {
            pairs.extend(self.negative_sampler.sample_stratified_pairs(edge_count, rng));
        }
        inputs.build_batch(&pairs, FeatureSource::RoundRobinFolds)
    }
}

impl_stateful!(HeadTrainer, |trainer| {
    "" in Parameters => trainer.head,
    "hidden" in Optimizer => trainer.optimizers[0],
    "output" in Optimizer => trainer.optimizers[1],
    "linear" in Optimizer => trainer.optimizers[2],
});
