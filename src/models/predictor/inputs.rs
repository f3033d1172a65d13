//! Builds the head's inputs. A training edge's features come only from sources that exclude it.

use std::rc::Rc;

use super::block_features::BlockFeatures;
use super::ensemble::Embeddings;
use super::folds::{FOLD_COUNT, Folds};
use super::pair_features::{PairFeatureExtractor, compute_cosine};
use crate::Result;
use crate::graph::{Pair, TrainingGraph};
use crate::linalg::simd::{dot, vectorized};
use crate::linalg::{Matrix, column};
use crate::models::blocks::Blocks;
use crate::state_dict::{StateDict, StateKey, Stateful};

/// The feature sources that training does not change.
pub struct StaticFeatures {
    pair_features: PairFeatureExtractor,
    folds: Folds,
    fold_block_features: [BlockFeatures; FOLD_COUNT],
    /// The features from the block model of all training edges.
    pub block_features: BlockFeatures,
}

impl StaticFeatures {
    /// Builds the sources from `blocks`: the block model of each fold, followed by that of the
    /// whole `graph`.
    pub fn new(graph: TrainingGraph, folds: Folds, blocks: Vec<Blocks>) -> Self {
        let mut blocks = blocks.into_iter();
        let mut build_block_features = |graph: TrainingGraph| {
            BlockFeatures::new(graph, blocks.next().expect("`blocks` has FOLD_COUNT + 1 entries"))
        };
        Self {
            pair_features: PairFeatureExtractor::new(graph),
            fold_block_features: folds.map_folds(graph, &mut build_block_features),
            block_features: build_block_features(graph),
            folds,
        }
    }
}

/// Saves the block models, in the order that `StaticFeatures::new` takes.
impl Stateful for Rc<StaticFeatures> {
    fn save_state<'a>(&'a self, key: &StateKey, state: &mut StateDict<'a>) {
        let all_features = self.fold_block_features.iter().chain([&self.block_features]);
        for (index, features) in all_features.enumerate() {
            features.blocks.save_state(&key.join(index), state);
        }
    }

    /// Does nothing: `LinkPredictor::restore` has already built this value from the saved block
    /// models.
    fn load_state(&mut self, _: &StateKey, _: &StateDict) -> Result<()> {
        Ok(())
    }
}

/// Selects the embedding and block model for a pair that is not a training edge. A training edge
/// always uses those of its own fold.
#[derive(Clone, Copy, PartialEq)]
pub enum FeatureSource {
    /// The sources fitted to all training edges, for inference.
    WholeGraph,
    /// The sources of each fold in turn, for training, so that the head cannot infer a pair's label
    /// from the source of its features.
    RoundRobinFolds,
}

#[derive(Clone)]
pub struct HeadInputs {
    pub static_features: Rc<StaticFeatures>,
    pub embeddings: Rc<Embeddings>,
}

impl HeadInputs {
    /// Returns features × pairs, whose last row is all ones. `pairs` must not be empty.
    pub fn build_batch(&self, pairs: &[Pair], source: FeatureSource) -> Matrix {
        let StaticFeatures { pair_features, folds, fold_block_features, block_features } =
            &*self.static_features;
        let mut values = Vec::new();
        for (index, &[i, j]) in pairs.iter().enumerate() {
            let pair = [i.min(j), i.max(j)];
            let edge_fold = pair_features.find_edge(pair).map(|edge| folds.get_fold(edge));
            let default_fold =
                (source == FeatureSource::RoundRobinFolds).then_some(index % FOLD_COUNT);
            let (block_features, z) = match edge_fold.or(default_fold) {
                Some(fold) => (&fold_block_features[fold], &self.embeddings.per_fold[fold]),
                None => (block_features, &self.embeddings.concatenated),
            };
            pair_features.extract_features(pair, &mut values);
            values.extend(block_features.compute_log_lifts(pair));
            let [a, b] = pair.map(|node| column(z, node as usize));
            let [ab, aa, bb] =
                vectorized!(simd => [dot(simd, a, b), dot(simd, a, a), dot(simd, b, b)]);
            values.extend([ab, compute_cosine(ab, aa.sqrt(), bb.sqrt()), 1.0]);
        }
        Matrix::from_vec(values.len() / pairs.len(), pairs.len(), values)
    }
}

/// Standardizes each feature to mean 0 and variance 1, so that all features can share one learning
/// rate and weight decay. Stores `[mean, 1 / standard deviation]` for each row except the last,
/// which is constant.
#[derive(Clone)]
pub struct StandardScaler(Vec<[f32; 2]>);

impl StandardScaler {
    /// The constant added to each variance, to bound the scale of a feature that is nearly constant
    /// in the sample.
    const VARIANCE_EPSILON: f32 = 1e-3;

    /// Estimates the mean and standard deviation of each feature from `sample` (features × pairs).
    pub fn fit(sample: &Matrix) -> Self {
        let rows = sample.row_iter().take(sample.nrows() - 1);
        let moments = rows.map(|row| (row.mean(), row.variance() + Self::VARIANCE_EPSILON));
        Self(moments.map(|(mean, variance)| [mean, variance.sqrt().recip()]).collect())
    }

    pub fn transform(&self, mut batch: Matrix) -> Matrix {
        for features in batch.as_mut_slice().chunks_exact_mut(self.0.len() + 1) {
            features
                .iter_mut()
                .zip(&self.0)
                .for_each(|(x, [mean, scale])| *x = (*x - mean) * scale);
        }
        batch
    }
}

impl Stateful for StandardScaler {
    fn save_state<'a>(&'a self, key: &StateKey, state: &mut StateDict<'a>) {
        self.0.as_flattened().save_state(key, state);
    }

    fn load_state(&mut self, key: &StateKey, state: &StateDict) -> Result<()> {
        self.0.as_flattened_mut().load_state(key, state)
    }
}
