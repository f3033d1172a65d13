//! Metrics of how a model ranks positive pairs (edges) among negative pairs (non-edges).
//!
//! AUC and AP treat ties as scikit-learn does. The rank of a positive is 1 + the number of
//! negatives with a higher score + half the number with an equal score.

use serde::{Deserialize, Serialize};

use crate::graph::{EvalEdges, Pair};

/// A type that scores pairs of nodes, such as a fitted model.
pub trait PairScorer {
    /// Writes the score of each of `pairs` to `out`. A higher score means a likelier link.
    fn write_scores(&self, pairs: &[Pair], out: &mut [f32]);
}

/// Link prediction metrics, as percentages.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RankingMetrics {
    /// The area under the ROC curve.
    pub auc: f64,
    /// The average precision.
    pub ap: f64,
    /// The percentage of positives with a rank of at most 20.
    pub hits_at_20: f64,
    /// The percentage of positives with a rank of at most 100.
    pub hits_at_100: f64,
    /// The mean reciprocal rank of the positives.
    pub mrr: f64,
}

/// The metrics of one evaluation, with the per-pair values that DeLong's test needs. Its JSON form
/// is part of the workspace format.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Ranking {
    #[serde(rename = "score")]
    pub metrics: RankingMetrics,
    #[serde(rename = "edges")]
    positive_count: usize,
    /// DeLong's placement values: for each positive and then each negative, the fraction of the
    /// other class against which it is ranked correctly. The mean of either class is the AUC.
    placements: Vec<f32>,
    /// A buffer of `sort key << 32 | pair index`.
    #[serde(skip)]
    sort_buffer: Vec<u64>,
}

impl Ranking {
    /// Scores and ranks `eval_edges` with `model`.
    pub fn from_model(model: &(impl PairScorer + ?Sized), eval_edges: &EvalEdges) -> Self {
        let mut ranking = Self::default();
        ranking.evaluate_model(model, eval_edges);
        ranking
    }

    /// [`Self::from_model`] in place, which reuses the buffers of this ranking.
    pub fn evaluate_model(
        &mut self,
        model: &(impl PairScorer + ?Sized),
        eval_edges: &EvalEdges,
    ) -> RankingMetrics {
        self.positive_count = eval_edges.positives.len();
        self.placements.resize(self.positive_count + eval_edges.negatives.len(), 0.0);
        let (positive_scores, negative_scores) = self.placements.split_at_mut(self.positive_count);
        model.write_scores(&eval_edges.positives, positive_scores);
        model.write_scores(&eval_edges.negatives, negative_scores);
        self.rank_scores();
        self.metrics
    }

    /// Ranks `scores`, of which the first `positive_count` belong to positives. Neither class may be
    /// empty.
    pub fn from_scores(scores: &[f32], positive_count: usize) -> Self {
        let mut ranking = Self { positive_count, placements: scores.into(), ..Self::default() };
        ranking.rank_scores();
        ranking
    }

    /// Reads the scores from `placements`, overwrites them with the placement values, and sets
    /// `metrics`.
    fn rank_scores(&mut self) {
        let positive_count = self.positive_count;
        let Self { placements, sort_buffer, .. } = self;
        let total_positives = positive_count as f64;
        let total_negatives = (placements.len() - positive_count) as f64;
        let pack = |(&score, index): (&f32, u64)| u64::from(to_descending_key(score)) << 32 | index;
        sort_buffer.clear();
        sort_buffer.extend(placements.iter().zip(0..).map(pack));
        sort_buffer.sort_unstable();

        let unpack_index = |key: &u64| *key as u32 as usize;
        let (mut positives_above, mut negatives_above) = (0.0, 0.0);
        let mut sums = [0.0; 5];
        for ties in sort_buffer.chunk_by(|a, b| a >> 32 == b >> 32) {
            let tied_positives =
                ties.iter().filter(|key| unpack_index(key) < positive_count).count() as f64;
            let tied_negatives = ties.len() as f64 - tied_positives;
            let rank = 1.0 + negatives_above + tied_negatives / 2.0;
            let positive_placement = 1.0 - (rank - 1.0) / total_negatives;
            let negative_placement = (positives_above + tied_positives / 2.0) / total_positives;
            for index in ties.iter().map(unpack_index) {
                let is_positive = index < positive_count;
                placements[index] =
                    if is_positive { positive_placement } else { negative_placement } as f32;
            }
            positives_above += tied_positives;
            negatives_above += tied_negatives;
            let precision = positives_above / (positives_above + negatives_above);
            let terms = [
                positive_placement,
                precision,
                f64::from(rank <= 20.0),
                f64::from(rank <= 100.0),
                rank.recip(),
            ];
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += tied_positives * term);
        }
        let [auc, ap, hits_at_20, hits_at_100, mrr] = sums.map(|sum| 100.0 * sum / total_positives);
        self.metrics = RankingMetrics { auc, ap, hits_at_20, hits_at_100, mrr };
    }

    /// Returns DeLong's standard error of the AUC difference between two rankings of the same pairs,
    /// in percentage points. It is infinite if a class has only one pair, or if the sizes differ.
    pub fn compute_auc_difference_std_error(&self, other: &Self) -> f64 {
        let pair_count = self.placements.len();
        if self.positive_count != other.positive_count || pair_count != other.placements.len() {
            return f64::INFINITY;
        }
        let compute_variance_of_mean = |indices: std::ops::Range<usize>| {
            let count = indices.len() as f64;
            let differences =
                indices.map(|index| f64::from(self.placements[index] - other.placements[index]));
            let mean = differences.clone().sum::<f64>() / count;
            let sum_of_squares: f64 = differences.map(|value| (value - mean).powi(2)).sum();
            if count > 1.0 { sum_of_squares / (count - 1.0) / count } else { f64::INFINITY }
        };
        let positive_variance = compute_variance_of_mean(0..self.positive_count);
        let negative_variance = compute_variance_of_mean(self.positive_count..pair_count);
        100.0 * (positive_variance + negative_variance).sqrt()
    }
}

/// Maps `score` to an integer that sorts highest score first. Integers sort faster than floats.
fn to_descending_key(score: f32) -> u32 {
    // Adding zero converts -0 to 0, so that they tie.
    let bits = (score + 0.0).to_bits();
    if bits >> 31 == 0 { !bits ^ (1 << 31) } else { bits }
}
