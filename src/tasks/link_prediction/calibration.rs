//! Converts a model's scores to link probabilities at the graph's real density.
//!
//! Training weights edges and non-edges equally, so the sigmoid of a raw score overestimates the
//! probability. The calibration is a logistic regression on a linear spline of the score with two
//! knots, fitted to validation edges and to non-edges that are weighted to their true proportion.

use nalgebra::{Matrix4, Vector4};

use crate::linalg::simd::sigmoid;

/// The spline's knots, as quantiles of the edge scores.
const KNOT_QUANTILES: [f64; 2] = [0.2, 0.6];
/// The lower bound on each segment's coefficient. It keeps the probability increasing in the score.
const MIN_COEFFICIENT: f64 = 0.02;
/// The weight of an L2 penalty on each segment coefficient's distance from 1. It determines the
/// coefficient of a segment that has few edges.
const RIDGE_WEIGHT: f64 = 1.0;
const MAX_LINE_SEARCH_STEPS: i32 = 12;
const INTERCEPT_ITERATIONS: usize = 8;

/// The scores, on a log-odds scale, of a sample of a graph's edges and a sample of its non-edges.
pub struct CalibrationSample {
    pub edge_scores: Vec<f32>,
    pub non_edge_scores: Vec<f32>,
    /// The weight of each non-edge that restores the whole graph's ratio of edges to non-edges.
    pub non_edge_weight: f64,
}

impl CalibrationSample {
    /// Yields `(score, label, weight)`, where `label` is 1 for an edge and 0 for a non-edge.
    pub(super) fn weighted_examples(&self) -> impl Iterator<Item = (f32, f64, f64)> {
        let edges = self.edge_scores.iter().map(|&score| (score, 1.0, 1.0));
        edges.chain(self.non_edge_scores.iter().map(|&score| (score, 0.0, self.non_edge_weight)))
    }
}

/// An increasing function from a score to a link probability.
#[derive(Debug, Clone, PartialEq)]
pub struct Calibration {
    knots: [f64; 2],
    /// The log-odds at the first knot, then the coefficient of each of the three segments.
    coefficients: Vector4<f64>,
}

impl Calibration {
    /// Treats a score as log-odds.
    pub const IDENTITY: Self =
        Self { knots: [0.0; 2], coefficients: Vector4::new(0.0, 1.0, 1.0, 1.0) };

    /// Fits the spline by Newton's method. `sample` must have at least one edge.
    ///
    /// Set `scores_are_log_odds` for a model whose scores are true log-odds, such as a block model.
    /// Such scores are estimated from far more edges than `sample` has, so the result is
    /// [`Self::IDENTITY`] unless the spline has a lower Bayesian information criterion (BIC).
    pub fn fit(sample: &CalibrationSample, scores_are_log_odds: bool) -> Self {
        let mut sorted_scores = sample.edge_scores.clone();
        sorted_scores.sort_by(f32::total_cmp);
        let edge_count = sorted_scores.len() as f64;
        let knots =
            KNOT_QUANTILES.map(|quantile| sorted_scores[(quantile * edge_count) as usize].into());
        let base_odds = edge_count / (sample.non_edge_scores.len() as f64 * sample.non_edge_weight);
        let coefficients =
            Vector4::new(base_odds.ln(), MIN_COEFFICIENT, MIN_COEFFICIENT, MIN_COEFFICIENT);
        let mut fitted = Self { knots, coefficients };
        let mut loss = fitted.compute_loss(sample);
        while let Some((next, next_loss)) = fitted.take_newton_step(sample, loss) {
            fitted = next;
            loss = next_loss;
        }
        // Half of the BIC's penalty for four parameters, since `loss` is half of the deviance.
        let bic_penalty = 2.0 * (edge_count + 1.0).ln();
        if scores_are_log_odds && Self::IDENTITY.compute_loss(sample) < loss + bic_penalty {
            Self::IDENTITY
        } else {
            fitted
        }
    }

    pub fn predict_probability(&self, score: f32) -> f64 {
        sigmoid(self.coefficients.dot(&self.compute_basis(score)))
    }

    /// Adapts the calibration to a refitted model, whose scores may have drifted.
    ///
    /// `old_scores` and `new_scores` are the two models' scores of the same non-edges. The intercept
    /// is shifted until both have the same sum of probabilities.
    pub fn adjust_intercept(&self, old_scores: &[f32], new_scores: &[f32]) -> Self {
        let sum_probabilities = |calibration: &Self, scores: &[f32]| -> f64 {
            let probabilities = scores.iter().map(|&score| calibration.predict_probability(score));
            probabilities.sum::<f64>() + f64::MIN_POSITIVE
        };
        let target_sum = sum_probabilities(self, old_scores);
        let mut adjusted = self.clone();
        for _ in 0..INTERCEPT_ITERATIONS {
            adjusted.coefficients[0] +=
                (target_sum / sum_probabilities(&adjusted, new_scores)).ln();
        }
        adjusted
    }

    fn compute_basis(&self, score: f32) -> Vector4<f64> {
        let x = f64::from(score);
        let [low, high] = self.knots;
        Vector4::new(1.0, (x - low).min(0.0), x.clamp(low, high) - low, (x - high).max(0.0))
    }

    /// Each segment coefficient minus 1. The intercept is not penalized, so its entry is 0.
    fn compute_ridge_residual(&self) -> Vector4<f64> {
        let identity = Self::IDENTITY.coefficients;
        (self.coefficients - identity).component_mul(&identity)
    }

    /// The weighted negative log-likelihood of `sample`, plus the ridge penalty.
    fn compute_loss(&self, sample: &CalibrationSample) -> f64 {
        let nll_terms = sample.weighted_examples().map(|(score, label, weight)| {
            let logit = self.coefficients.dot(&self.compute_basis(score));
            weight * (logit.max(0.0) + (-logit.abs()).exp().ln_1p() - label * logit)
        });
        nll_terms.sum::<f64>() + RIDGE_WEIGHT * self.compute_ridge_residual().norm_squared() / 2.0
    }

    /// One projected Newton step with a backtracking line search. Returns the new calibration and
    /// its loss, or `None` if no step size reduces `loss`.
    fn take_newton_step(&self, sample: &CalibrationSample, loss: f64) -> Option<(Self, f64)> {
        let mut gradient = RIDGE_WEIGHT * self.compute_ridge_residual();
        let mut hessian = Matrix4::from_diagonal(&(RIDGE_WEIGHT * Self::IDENTITY.coefficients));
        for (score, label, weight) in sample.weighted_examples() {
            let basis = self.compute_basis(score);
            let probability = self.predict_probability(score);
            gradient += weight * (probability - label) * basis;
            hessian += weight * probability * (1.0 - probability) * basis * basis.transpose();
        }
        for index in 1..4 {
            // A very large curvature freezes a coefficient whose lower bound is active.
            if self.coefficients[index] <= MIN_COEFFICIENT && gradient[index] > 0.0 {
                hessian[(index, index)] = 1e30;
            }
        }
        let step = hessian.cholesky()?.solve(&gradient);
        let candidates = (0..MAX_LINE_SEARCH_STEPS).map(|halving_count| {
            let mut coefficients = self.coefficients - step * 0.5f64.powi(halving_count);
            for coefficient in coefficients.iter_mut().skip(1) {
                *coefficient = coefficient.max(MIN_COEFFICIENT);
            }
            let candidate = Self { coefficients, ..*self };
            let candidate_loss = candidate.compute_loss(sample);
            (candidate, candidate_loss)
        });
        // The squared Newton decrement detects convergence without evaluating the loss.
        candidates
            .take_while(|_| step.dot(&gradient) > 1e-3)
            .find(|(_, candidate_loss)| *candidate_loss < loss - 1e-6)
    }
}
