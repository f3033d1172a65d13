//! A reliability diagram: predicted link probabilities against observed frequencies on test edges.

use serde::Serialize;

use super::{Calibration, CalibrationSample};

/// Each bin spans a factor of √10 in probability. The last bin also includes all lower
/// probabilities.
const BIN_COUNT: usize = 14;

/// The pairs whose predicted probabilities fall in one range.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ReliabilityBin {
    /// The mean predicted probability.
    pub predicted: f64,
    /// The fraction of the pairs that are edges.
    pub observed: f64,
    /// The 95% Wilson interval of `observed`.
    pub interval: [f64; 2],
    #[serde(rename = "test_edges")]
    pub test_edge_count: usize,
}

/// Weighted counts of one bin.
#[derive(Clone, Copy, Default)]
struct BinCounts {
    pairs: f64,
    expected_edges: f64,
    observed_edges: f64,
}

/// Returns the bins by increasing probability, omitting each bin with fewer than one expected edge
/// and no observed edge.
pub fn compute_reliability(
    calibration: &Calibration,
    test_sample: &CalibrationSample,
) -> Vec<ReliabilityBin> {
    let mut bins = [BinCounts::default(); BIN_COUNT];
    for (score, label, weight) in test_sample.weighted_examples() {
        let probability = calibration.predict_probability(score);
        let bin = &mut bins[((-2.0 * probability.log10()) as usize).min(BIN_COUNT - 1)];
        bin.pairs += weight;
        bin.expected_edges += weight * probability;
        bin.observed_edges += label;
    }
    bins.into_iter()
        .rev()
        .filter(|bin| bin.expected_edges.max(bin.observed_edges) >= 1.0)
        .map(|bin| ReliabilityBin {
            predicted: bin.expected_edges / bin.pairs,
            observed: bin.observed_edges / bin.pairs,
            interval: compute_wilson_interval(bin.observed_edges, bin.pairs),
            test_edge_count: bin.observed_edges as usize,
        })
        .collect()
}

fn compute_wilson_interval(successes: f64, trials: f64) -> [f64; 2] {
    const Z: f64 = 1.96;
    let half_width = Z * (successes * (1.0 - successes / trials).max(0.0) + Z * Z / 4.0).sqrt();
    [-half_width, half_width]
        .map(|offset| ((successes + Z * Z / 2.0 + offset) / (trials + Z * Z)).clamp(0.0, 1.0))
}
