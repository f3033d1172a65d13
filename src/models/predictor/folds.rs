//! Assigns the training edges to folds, for cross-fitting.

use rand::seq::SliceRandom;

use crate::graph::{Pair, TrainingGraph};
use crate::rng::Rng;

pub const FOLD_COUNT: usize = 4;

/// The fold of each training edge.
pub struct Folds(Vec<u8>);

/// A training graph without the edges of one fold.
pub struct OutOfFoldGraph<'a> {
    original: TrainingGraph<'a>,
    edges: Vec<Pair>,
}

impl Folds {
    /// Assigns edges at random to folds whose sizes differ by at most 1.
    pub fn assign_edges(edge_count: usize, rng: &mut Rng) -> Self {
        let mut folds: Vec<u8> = (0..edge_count).map(|index| (index % FOLD_COUNT) as u8).collect();
        folds.shuffle(rng);
        Self(folds)
    }

    pub fn get_fold(&self, edge_index: usize) -> usize {
        self.0[edge_index].into()
    }

    /// Returns `graph` without the edges of `fold`. A `fold` of [`FOLD_COUNT`] removes no edge.
    pub fn remove_fold<'a>(&self, fold: usize, graph: TrainingGraph<'a>) -> OutOfFoldGraph<'a> {
        let edge_count = graph.edges.len();
        // A graph's only edge is never removed, because a model needs an edge to fit.
        let indices =
            (0..edge_count).filter(|&index| self.get_fold(index) != fold || edge_count == 1);
        OutOfFoldGraph { original: graph, edges: indices.map(|index| graph.edges[index]).collect() }
    }

    /// Calls `build` once per fold, with `graph` minus that fold's edges.
    pub fn map_folds<T>(
        &self,
        graph: TrainingGraph,
        mut build: impl FnMut(TrainingGraph) -> T,
    ) -> [T; FOLD_COUNT] {
        std::array::from_fn(|fold| build(self.remove_fold(fold, graph).as_training_graph()))
    }
}

impl OutOfFoldGraph<'_> {
    pub fn as_training_graph(&self) -> TrainingGraph<'_> {
        let Self { original, edges } = self;
        let train_fraction =
            original.train_fraction * edges.len() as f64 / original.edges.len() as f64;
        TrainingGraph { edges, weights: None, train_fraction, ..*original }
    }
}
