//! Measures the all-pairs kernel against the processor's peak throughput, for the benchmark.

use std::hint::black_box;

use fearless_simd::prelude::*;
use serde::Serialize;
use web_time::Instant;

use super::DenseNegativeLoss;
use crate::linalg::sample_glorot_uniform;
use crate::linalg::simd::vectorized;
use crate::models::autoencoder::Embedding;
use crate::rng::RngStream;

const NODE_COUNT: usize = 4096;
const TRIAL_COUNT: usize = 7;
/// The number of independent accumulators: enough to hide the latency of a multiply-add, within
/// sixteen registers.
const ACCUMULATOR_COUNT: usize = 12;
const ITERATION_COUNT: usize = 10_000_000;

/// Multiply-adds per second on one core, as the maximum of several trials.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct KernelThroughput {
    /// The throughput of a loop of multiply-adds on registers.
    pub peak: f64,
    /// The kernel's throughput, counting its three products (3 d per pair) but not the softplus.
    pub kernel: f64,
}

impl KernelThroughput {
    pub fn measure_for_latent_dim(latent_dim: usize) -> Self {
        let z = sample_glorot_uniform(latent_dim, NODE_COUNT, &mut RngStream::Noise.create_rng(0));
        let embedding = Embedding { pi_z: z.clone(), z };
        let mut loss = DenseNegativeLoss::default();
        let kernel = measure_max_throughput(|| {
            loss.begin_sum(&[], &embedding);
            (0..loss.shard_count()).for_each(|shard| _ = black_box(loss.compute_shard(shard)));
            3 * latent_dim as u64 * (NODE_COUNT * (NODE_COUNT - 1) / 2) as u64
        });
        Self {
            peak: measure_max_throughput(|| vectorized!(simd => run_multiply_adds(simd))),
            kernel,
        }
    }
}

/// Returns the maximum operations per second over several calls to `run_trial`, which returns the
/// number of operations that it performed.
fn measure_max_throughput(mut run_trial: impl FnMut() -> u64) -> f64 {
    let measure_trial = |_| {
        let start = Instant::now();
        run_trial() as f64 / start.elapsed().as_secs_f64()
    };
    (0..TRIAL_COUNT).map(measure_trial).fold(0.0, f64::max)
}

#[inline(always)]
fn run_multiply_adds<S: Simd>(simd: S) -> u64 {
    let [a, b] = black_box([S::f32s::splat(simd, 1e-4); 2]);
    let mut accumulators = black_box([a; ACCUMULATOR_COUNT]);
    for _ in 0..ITERATION_COUNT {
        for accumulator in &mut accumulators {
            *accumulator = accumulator.mul_add(a, b);
        }
    }
    black_box(accumulators);
    (ITERATION_COUNT * ACCUMULATOR_COUNT * S::f32s::LEN) as u64
}
