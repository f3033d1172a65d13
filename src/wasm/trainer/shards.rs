//! Distributes the shards of a step's all-pairs loss over several workers.

use js_sys::Float32Array;
use npivgae::models::autoencoder::{DenseNegativeLoss, KernelThroughput};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::JsResult;

/// One shard's part of the loss and of its gradient.
#[derive(Serialize, Deserialize, Tsify)]
pub struct ShardResult {
    pub shard: usize,
    pub sum: f64,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Float32Array<ArrayBuffer>")]
    pub gradient: Float32Array,
}

/// Adds the coordinator's methods to `$class`, which must have a method
/// `begin_step(&mut self, run_index: usize) -> Option<&mut DenseNegativeLoss>`.
macro_rules! impl_shard_methods {
    ($class:ident) => {
        #[wasm_bindgen]
        impl $class {
            /// Begins a run's next step, and returns its shard count: 0 without an all-pairs loss.
            #[wasm_bindgen(js_name = countShards)]
            pub fn count_shards(&mut self, run_index: usize) -> usize {
                self.begin_step(run_index).map_or(0, |loss| loss.shard_count())
            }

            /// The argument of `ShardWorker.loadTask`.
            #[wasm_bindgen(js_name = serializeShardTask)]
            pub fn serialize_shard_task(&mut self, run_index: usize) -> Vec<u32> {
                self.begin_step(run_index).map_or(Vec::new(), |loss| loss.serialize_task())
            }

            /// Computes one shard in this worker.
            #[wasm_bindgen(js_name = computeShard)]
            pub fn compute_shard(&mut self, run_index: usize, shard: usize) {
                if let Some(loss) = self.begin_step(run_index) {
                    loss.compute_shard(shard);
                }
            }

            /// Stores the result of `ShardWorker.computeShard`.
            #[wasm_bindgen(js_name = setShardResult)]
            pub fn set_shard_result(
                &mut self,
                run_index: usize,
                result: Ts<super::shards::ShardResult>,
            ) -> JsResult<()> {
                let result = result.to_rust()?;
                if let Some(loss) = self.begin_step(run_index) {
                    result.gradient.copy_to(loss.set_shard_result(result.shard, result.sum));
                }
                Ok(())
            }
        }
    };
}
pub(crate) use impl_shard_methods;

/// Computes shards for a run in another worker.
#[wasm_bindgen]
#[derive(Default)]
pub struct ShardWorker(DenseNegativeLoss);

#[wasm_bindgen]
impl ShardWorker {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    #[wasm_bindgen(js_name = loadTask)]
    pub fn load_task(&mut self, task: &[u32]) {
        self.0.load_task(task);
    }

    #[wasm_bindgen(js_name = computeShard)]
    pub fn compute_shard(&mut self, shard: usize) -> JsResult<Ts<ShardResult>> {
        let (sum, gradient) = self.0.compute_shard(shard);
        Ok(ShardResult { shard, sum, gradient: gradient.into() }.into_ts()?)
    }
}

/// Measures the throughput of the all-pairs kernel at `latent_dim`, for the benchmark.
#[wasm_bindgen(js_name = measureKernelThroughput)]
pub fn measure_kernel_throughput(latent_dim: usize) -> JsResult<Ts<KernelThroughput>> {
    Ok(KernelThroughput::measure_for_latent_dim(latent_dim).into_ts()?)
}
