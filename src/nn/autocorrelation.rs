//! The correlation of a feature column between the two nodes of a pair (Newman's assortativity),
//! with its test of significance.

use itertools::{EitherOrBoth, Itertools};

use crate::graph::Pair;
use crate::linalg::CsrMatrix;

/// The maximum probability that any column tests as significant if all columns are independent of
/// the pairs.
const SIGNIFICANCE_LEVEL: f64 = 0.01;
/// The minimum absolute autocorrelation. On a large graph a smaller one can be significant, but has
/// no predictive value.
const MIN_AUTOCORRELATION: f64 = 0.05;
/// Columns that are nonzero in at most this fraction of the nodes, such as words, are also tested
/// together. The z-score of their summed autocorrelations must exceed `MIN_POOLED_Z_SCORE`.
const MAX_POOLED_FRACTION: f64 = 0.1;
const MIN_POOLED_Z_SCORE: f64 = 4.0;

/// For each column, its absolute autocorrelation over `pairs`, or 0 where that is not significant.
pub fn estimate_autocorrelations(features: &CsrMatrix, pairs: &[Pair]) -> Vec<f64> {
    let (mut degrees, mut products) = (vec![0.0; features.nrows()], vec![0.0; features.ncols()]);
    if pairs.is_empty() {
        return products;
    }
    for pair in pairs.iter().map(|pair| pair.map(|node| node as usize)) {
        pair.iter().for_each(|&node| degrees[node] += 1.0);
        intersect_rows(features, pair).for_each(|(index, x)| products[index as usize] += x);
    }
    let (pair_count, columns) =
        (pairs.len() as f64, compute_moments(features, |node| degrees[node]));
    // No node is paired with itself, which lowers an independent column's autocorrelation by
    // `bias`.
    let bias = degrees.iter().map(|degree| (degree / (2.0 * pair_count)).powi(2)).sum::<f64>();
    // Bonferroni's correction, for both tails of each column.
    let min_negative_log_p = (2.0 * features.ncols() as f64 / SIGNIFICANCE_LEVEL).ln();

    let mut estimates = vec![0.0; features.ncols()];
    let (mut pool_weights, mut pool_sum, mut pool_size) = (estimates.clone(), 0.0, 0.0);
    for (index, column) in columns.iter().enumerate().filter(|(_, column)| !column.is_constant()) {
        let covariance = products[index] / pair_count - column.mean.powi(2);
        let correlation = covariance / column.variance + bias;
        // Bennett's inequality bounds the p-value. A normal approximation would accept a rare
        // category because of one edge between two of its nodes.
        let max_term = column.max_deviation.powi(2) / column.variance;
        let u = correlation.abs() * max_term;
        let negative_log_p = pair_count / max_term.powi(2) * ((1.0 + u) * u.ln_1p() - u);
        if negative_log_p >= min_negative_log_p && correlation.abs() >= MIN_AUTOCORRELATION {
            estimates[index] = correlation.abs().min(1.0);
        } else if column.nonzero_fraction <= MAX_POOLED_FRACTION {
            pool_weights[index] = column.variance.recip();
            pool_sum += correlation;
            pool_size += 1.0;
        }
    }
    // Sparse columns that share no pair have a sample variance of 0, so the lower bound is
    // `pool_size`, the variance of independent columns.
    let variance = compute_dot_variance(features, pairs, &pool_weights).max(pool_size);
    if pool_sum > MIN_POOLED_Z_SCORE * (variance / pair_count).sqrt() {
        let pooled = estimates.iter_mut().zip(pool_weights).filter(|&(_, weight)| weight > 0.0);
        pooled.for_each(|(estimate, _)| *estimate = pool_sum / pool_size);
    }
    estimates
}

/// The variance over `pairs` of the dot product of two rows, with these column `weights`.
fn compute_dot_variance(features: &CsrMatrix, pairs: &[Pair], weights: &[f64]) -> f64 {
    let compute_dot = |pair: &Pair| {
        let products = intersect_rows(features, pair.map(|node| node as usize));
        products.map(|(index, product)| weights[index as usize] * product).sum::<f64>()
    };
    nalgebra::DVector::from_iterator(pairs.len(), pairs.iter().map(compute_dot)).variance()
}

/// The columns that two `rows` both store, each with the product of the two values.
pub fn intersect_rows(matrix: &CsrMatrix, rows: [usize; 2]) -> impl Iterator<Item = (u32, f64)> {
    let entries = matrix.row(rows[0]).merge_join_by(matrix.row(rows[1]), |a, b| a.0.cmp(&b.0));
    entries.filter_map(EitherOrBoth::both).map(|(a, b)| (a.0, f64::from(a.1) * f64::from(b.1)))
}

/// The weighted statistics of one column.
pub struct Moments {
    pub nonzero_fraction: f64,
    pub mean: f64,
    pub variance: f64,
    /// The largest distance of a value from `mean`.
    max_deviation: f64,
}

impl Moments {
    /// Whether the variance is zero, up to rounding error.
    fn is_constant(&self) -> bool {
        self.variance <= 1e-12 * self.mean.powi(2)
    }
}

/// The moments of each column, with each node counted `get_weight(node)` times.
pub fn compute_moments(features: &CsrMatrix, get_weight: impl Fn(usize) -> f64) -> Vec<Moments> {
    let empty = ([0.0; 3], [f64::INFINITY, f64::NEG_INFINITY]);
    let (mut columns, mut total_weight) = (vec![empty; features.ncols()], 0.0);
    for node in (0..features.nrows()).filter(|&node| get_weight(node) > 0.0) {
        let weight = get_weight(node);
        total_weight += weight;
        for (index, x) in features.row(node).map(|(index, x)| (index as usize, f64::from(x))) {
            let ([count, sum, squares], [min, max]) = columns[index];
            let sums = [count + weight, sum + weight * x, squares + weight * x * x];
            columns[index] = (sums, [min.min(x), max.max(x)]);
        }
    }
    let summarize = |(sums, [min, max]): ([f64; 3], [f64; 2])| {
        let [nonzero_fraction, mean, mean_square] = sums.map(|sum| sum / total_weight);
        let zero_deviation = if nonzero_fraction < 1.0 { mean.abs() } else { 0.0 };
        Moments {
            nonzero_fraction,
            mean,
            variance: (mean_square - mean * mean).max(0.0),
            max_deviation: (max - mean).max(mean - min).max(zero_deviation),
        }
    };
    columns.into_iter().map(summarize).collect()
}
