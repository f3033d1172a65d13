//! The Adam optimizer, with the defaults and the L2 weight decay of `torch.optim.Adam`.

use itertools::izip;

use crate::linalg::Matrix;
use crate::linalg::simd::vectorized;
use crate::state_dict::impl_stateful;

const BETA1: f32 = 0.9;
const BETA2: f32 = 0.999;
const EPSILON: f32 = 1e-8;

/// The optimizer state of one parameter matrix.
pub struct Adam {
    step_count: i32,
    exp_avg: Vec<f32>,
    exp_avg_sq: Vec<f32>,
}

impl Adam {
    /// Creates zeroed moments with the size of `parameter`.
    pub fn new(parameter: &Matrix) -> Self {
        let len = parameter.len();
        Self { step_count: 0, exp_avg: vec![0.0; len], exp_avg_sq: vec![0.0; len] }
    }

    /// Zeroes the state in place. A second allocation would permanently grow the Wasm memory.
    pub fn reset(&mut self) {
        self.step_count = 0;
        self.exp_avg.fill(0.0);
        self.exp_avg_sq.fill(0.0);
    }

    /// Updates `parameter` with `gradient` + `weight_decay` · `parameter`.
    pub fn step(
        &mut self,
        parameter: &mut Matrix,
        gradient: &Matrix,
        learning_rate: f32,
        weight_decay: f32,
    ) {
        self.step_count += 1;
        let get_bias_correction =
            |beta: f32| (1.0 - f64::from(beta).powi(self.step_count)).recip() as f32;
        let step_size = learning_rate * get_bias_correction(BETA1);
        let rms_correction = get_bias_correction(BETA2).sqrt();
        let entries = izip!(
            parameter.as_mut_slice(),
            gradient.as_slice(),
            &mut self.exp_avg,
            &mut self.exp_avg_sq
        );
        vectorized!(_ => for (weight, grad, exp_avg, exp_avg_sq) in entries {
            let grad = flush_to_zero(grad + weight_decay * *weight);
            *exp_avg = flush_to_zero(BETA1 * *exp_avg + (1.0 - BETA1) * grad);
            *exp_avg_sq = BETA2 * *exp_avg_sq + (1.0 - BETA2) * grad * grad;
            *weight -= step_size * *exp_avg / (exp_avg_sq.sqrt() * rms_correction + EPSILON);
        });
    }
}

/// Flushes a near-zero `value` to 0. The moments of a dead unit would otherwise decay to subnormal
/// numbers, which are slow on many processors.
#[inline(always)]
fn flush_to_zero(value: f32) -> f32 {
    if value.abs() < 1e-17 { 0.0 } else { value }
}

impl_stateful!(Adam, |adam| {
    "step" => adam.step_count,
    "exp_avg" => adam.exp_avg[..],
    "exp_avg_sq" => adam.exp_avg_sq[..],
});
