//! The paper's section 4.6: the effect of a normal prior on the estimate of one mean.

use serde::{Deserialize, Serialize};

/// A univariate normal distribution.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Normal {
    pub mean: f64,
    pub sigma: f64,
}

/// The distribution of an unknown mean, without and with a prior.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct MeanEstimates {
    pub likelihood: Normal,
    pub posterior: Normal,
}

/// The conjugate update of `prior` by `samples`, whose standard deviation `noise_sigma` is known.
pub fn estimate_mean(samples: &[f64], noise_sigma: f64, prior: Normal) -> MeanEstimates {
    let count = samples.len() as f64;
    let likelihood =
        Normal { mean: samples.iter().sum::<f64>() / count, sigma: noise_sigma / count.sqrt() };
    let sample_precision = likelihood.sigma.powi(-2);
    let prior_precision = prior.sigma.powi(-2);
    let precision = sample_precision + prior_precision;
    let mean = (sample_precision * likelihood.mean + prior_precision * prior.mean) / precision;
    MeanEstimates { likelihood, posterior: Normal { mean, sigma: precision.sqrt().recip() } }
}
