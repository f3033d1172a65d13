//! Tests whether the selected features improve the block search.
//!
//! A feature column can be correlated with the edges and still be coarser or noisier than the
//! blocks that the edges alone identify. The search would then follow the column.

use itertools::Itertools;
use rand::RngExt;

use super::{Blocks, fit_blocks};
use crate::coroutine::ProgressScope;
use crate::graph::{NegativeSampler, Pair, TrainingGraph};
use crate::metrics::Ranking;
use crate::rng::RngStream;

/// The fraction of the training edges that is withheld to score the two trial fits.
const VALIDATION_FRACTION: f64 = 0.15;
/// The maximum number of withheld edges, which bounds the cost of scoring.
const MAX_VALIDATION_EDGES: f64 = 10_000.0;
const NEGATIVES_PER_EDGE: usize = 4;

/// Whether blocks fitted with the features of `graph` reach a higher AUC on withheld training edges
/// than blocks fitted without them.
pub async fn should_search_features(
    graph: TrainingGraph<'_>,
    seed: u32,
    progress: ProgressScope,
) -> bool {
    let mut rng = RngStream::FeatureCheck.create_rng(seed);
    let fraction = VALIDATION_FRACTION.min(MAX_VALIDATION_EDGES / graph.edges.len() as f64);
    let (mut validation_pairs, edges): (Vec<Pair>, Vec<Pair>) =
        graph.edges.iter().partition(|_| rng.random_bool(fraction));
    let positive_count = validation_pairs.len();
    let sampler = NegativeSampler::new(graph.node_count, graph.edges, graph.bipartition);
    if positive_count == 0 || edges.is_empty() || sampler.count() == 0 {
        return false;
    }
    validation_pairs
        .extend(sampler.sample_stratified_pairs(NEGATIVES_PER_EDGE * positive_count, &mut rng));
    let (edges, validation_pairs) = (&edges, &validation_pairs);
    let score_trial = |features, progress| async move {
        let trial_graph = TrainingGraph { edges, weights: None, features, ..graph };
        compute_auc(
            &fit_blocks(trial_graph, seed, progress).await,
            validation_pairs,
            positive_count,
        )
    };
    let aucs = progress.map_parallel(vec![graph.features, None], score_trial).await;
    aucs[0] > aucs[1]
}

/// Returns the AUC of `blocks` on `pairs`, of which the first `positive_count` are edges and the
/// rest are non-edges.
fn compute_auc(blocks: &Blocks, pairs: &[Pair], positive_count: usize) -> f64 {
    let Blocks { memberships, theta, block_matrix, .. } = blocks;
    let rates = pairs.iter().map(|pair| {
        let [i, j] = pair.map(|node| node as usize);
        theta[i] * theta[j] * memberships.column(i).dot(&(block_matrix * memberships.column(j)))
    });
    Ranking::from_scores(&rates.collect_vec(), positive_count).metrics.auc
}
