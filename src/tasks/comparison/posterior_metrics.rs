//! Diagnostics of a run's posterior at its current step, such as the number of active units.

use serde::Serialize;

use crate::linalg::column;
use crate::train::Trainer;

/// A latent unit is active if the variance of its posterior mean μ over the nodes exceeds this.
const ACTIVE_VARIANCE_THRESHOLD: f32 = 0.01;

/// Statistics over the nodes, with one entry per latent dimension.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct LatentDimStats {
    /// The variance of μ.
    pub variance: Vec<f32>,
    /// The mean prior penalty, not multiplied by β. Empty for a model without a prior.
    pub penalty: Vec<f32>,
}

/// The scalar metrics by which runs are compared.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct PosteriorMetrics {
    /// The reconstruction loss. Absent before the first step.
    pub reconstruction: Option<f64>,
    /// The AUC on the test edges.
    pub auc: Option<f64>,
    #[serde(rename = "active")]
    pub active_units: usize,
    /// The root-mean-square distance of μ from its centroid.
    #[serde(rename = "spread")]
    pub rms_radius: f64,
    /// The mean of log σ, where σ is the posterior standard deviation.
    pub log_sigma: Option<f64>,
    /// The mean KL divergence of a node's posterior from the prior, in nats. Absent unless the
    /// prior is proper.
    #[serde(rename = "rate")]
    pub kl_divergence: Option<f64>,
    /// The model-specific metrics of the step.
    pub extra_metrics: Vec<f32>,
}

impl PosteriorMetrics {
    /// Returns the metrics of `run`, and the per-dimension statistics that they are derived from.
    pub fn compute_with_latent_stats(run: &Trainer) -> (Self, LatentDimStats) {
        let means = run.current_model().embedding();
        let config = run.config();
        let log_sigma = run.log_sigma();
        let variance: Vec<f32> =
            means.column_variance().iter().map(|variance| variance.max(0.0)).collect();
        let mut penalty_sums = Vec::new();
        if let Some(log_sigma) = &log_sigma {
            let prior = config.prior();
            let sigma0 = config.sigma0 as f32;
            penalty_sums.resize(log_sigma.nrows(), 0.0);
            for node in 0..log_sigma.ncols() {
                let parameters = column(means, node).iter().zip(column(log_sigma, node));
                for (sum, (&mean, &log_sigma)) in penalty_sums.iter_mut().zip(parameters) {
                    *sum += f64::from(prior.compute_penalty(mean, log_sigma, sigma0));
                }
            }
        }
        let penalty: Vec<f32> =
            penalty_sums.iter().map(|sum| (sum / means.ncols() as f64) as f32).collect();
        let last_record = run.history().last();
        let metrics = Self {
            reconstruction: last_record.map(|record| record.loss.reconstruction),
            extra_metrics: last_record.map_or(Vec::new(), |record| record.extra_metrics.clone()),
            auc: run.evaluate_test_edges().map(|metrics| metrics.auc),
            active_units: variance
                .iter()
                .filter(|&&value| value > ACTIVE_VARIANCE_THRESHOLD)
                .count(),
            rms_radius: f64::from(variance.iter().sum::<f32>().sqrt()),
            kl_divergence: (config.prior().is_proper && !penalty.is_empty())
                .then(|| penalty.iter().sum::<f32>().into()),
            log_sigma: log_sigma.map(|matrix| {
                matrix.iter().map(|&value| f64::from(value)).sum::<f64>() / matrix.len() as f64
            }),
        };
        (metrics, LatentDimStats { variance, penalty })
    }
}
