//! The seeded 85/5/10 split of edges into training, validation and test sets.

use rand::seq::{IndexedRandom, SliceRandom};

use super::{Graph, NegativeSampler, Pair};
use crate::rng::{Rng, RngStream};

/// The validation set has 1/20 of the edges, and the test set 1/10.
const VALIDATION_DIVISOR: usize = 20;
const TEST_DIVISOR: usize = 10;
/// The maximum number of edges sampled for the training metrics, which are computed at every step.
const MAX_TRAIN_EVAL_EDGES: usize = 1000;

/// An evaluation set for link prediction: edges, and the same number of non-edges.
#[derive(Debug, Clone, PartialEq)]
pub struct EvalEdges {
    pub positives: Vec<Pair>,
    pub negatives: Vec<Pair>,
}

/// The evaluation sets whose edges are excluded from training.
#[derive(Debug, Clone, PartialEq)]
pub struct HeldOutEdges {
    pub validation: EvalEdges,
    pub test: EvalEdges,
}

/// A partition of a graph's edges, with negative samples for evaluation.
#[derive(Debug, Clone, PartialEq)]
pub struct Split {
    /// The training edges, sorted. A model receives no other edges.
    pub train: Vec<Pair>,
    /// The sample for training metrics. `None` for a complete graph, which has no non-edges.
    pub train_eval: Option<EvalEdges>,
    /// The validation and test sets, or `Err` with the reason that no edges are held out. In that
    /// case `train` contains all edges.
    pub held_out: Result<HeldOutEdges, String>,
}

impl Split {
    /// Uses every edge of `graph` for training, with no evaluation sets.
    pub fn without_holdout(graph: &Graph) -> Self {
        let held_out =
            Err("Every edge is used for training, so there are no held-out scores.".into());
        Self { train: graph.edges().to_vec(), train_eval: None, held_out }
    }

    /// Splits the edges of `graph` uniformly at random. The result depends only on the arguments.
    pub fn new(graph: &Graph, seed: u32) -> Self {
        let mut rng = RngStream::Split.create_rng(seed);
        let create_sampler =
            |edges| NegativeSampler::new(graph.node_count(), edges, graph.bipartition());
        let mut train = graph.edges().to_vec();
        let held_out = hold_out_edges(&mut train, &create_sampler(graph.edges()), &mut rng);

        let sampler = create_sampler(&train);
        let size = sampler.count().min(train.len().min(MAX_TRAIN_EVAL_EDGES) as u64) as usize;
        let train_eval = (size > 0).then(|| EvalEdges {
            positives: train.sample(&mut rng, size).copied().collect(),
            negatives: sampler.sample_distinct_pairs(size, &mut rng),
        });
        Self { train, train_eval, held_out }
    }
}

/// Removes the validation and test edges from `edges`, and returns them with negative samples.
fn hold_out_edges(
    edges: &mut Vec<Pair>,
    sampler: &NegativeSampler,
    rng: &mut Rng,
) -> Result<HeldOutEdges, String> {
    let edge_count = edges.len();
    let validation_size = edge_count / VALIDATION_DIVISOR;
    let test_size = edge_count / TEST_DIVISOR;
    let held_out_size = validation_size + test_size;
    if validation_size == 0 {
        return Err(format!(
            "The graph is too small for an 85/5/10 split, which needs {VALIDATION_DIVISOR} edges: \
             it has {edge_count}. It trains on every edge, so there are no held-out scores."
        ));
    }
    if sampler.count() < held_out_size as u64 {
        return Err(format!(
            "The graph has too few non-edges for an 85/5/10 split, which needs {held_out_size}: \
             it has {}. It trains on every edge, so there are no held-out scores.",
            sampler.count()
        ));
    }
    let mut negatives = sampler.sample_distinct_pairs(held_out_size, rng);
    negatives.shuffle(rng);
    edges.shuffle(rng);
    let mut take_eval_edges = |size: usize| EvalEdges {
        positives: split_off_sorted_pairs(edges, size),
        negatives: split_off_sorted_pairs(&mut negatives, size),
    };
    let held_out = HeldOutEdges {
        validation: take_eval_edges(validation_size),
        test: take_eval_edges(test_size),
    };
    edges.sort_unstable();
    Ok(held_out)
}

/// Removes the last `count` of `pairs`, and returns them sorted.
fn split_off_sorted_pairs(pairs: &mut Vec<Pair>, count: usize) -> Vec<Pair> {
    let mut removed = pairs.split_off(pairs.len() - count);
    removed.sort_unstable();
    removed
}
