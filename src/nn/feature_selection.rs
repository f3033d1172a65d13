//! Decides from the training edges which feature columns a model reads.
//!
//! Without features, a model has one input per node: a row of the identity matrix. Features replace
//! that input only if they identify the nodes and predict the edges. Otherwise the identity is
//! kept, and the columns that are autocorrelated along the edges are appended to it.

use std::borrow::Cow;

use foldhash::HashSet;
use itertools::{EitherOrBoth, Itertools, izip};
use rand::seq::{IndexedRandom, SliceRandom};
use serde::{Deserialize, Serialize};

use super::autocorrelation::{compute_moments, estimate_autocorrelations, intersect_rows};
use crate::Result;
use crate::graph::{Graph, NegativeSampler, Node, Pair, TrainingGraph, build_normalized_adjacency};
use crate::linalg::CsrMatrix;
use crate::metrics::Ranking;
use crate::rng::{Rng, RngStream};
use crate::state_dict::{StateDict, create_corrupt_entry_error};

/// The minimum column count, fraction of distinct rows, and AUC of cosine similarity on the
/// training edges that features need to replace the identity matrix.
const MIN_COLUMN_COUNT: usize = 100;
const MIN_DISTINCT_FRACTION: f64 = 0.8;
const MIN_COSINE_AUC: f64 = 75.0;
/// The number of edges, and of non-edges, sampled to estimate the AUC of cosine similarity.
const AUC_SAMPLE_SIZE: usize = 5000;

/// The maximum number of node pairs sampled to estimate the autocorrelations.
const MAX_PAIR_COUNT: usize = 100_000;

/// The maximum root-mean-square norm of a node's selected features. Its row of the identity has
/// norm 1. The norm is scaled by the L2 norm of the autocorrelations if that is less than 1.
const MAX_FEATURE_NORM: f64 = 2.5;

const STATE_KEY: &str = "feature_selection";
/// The maximum number of column names that [`FeatureSelection::describe_selection`] lists.
const MAX_LISTED_NAMES: usize = 5;

/// The feature columns that a model reads. Its JSON form is part of the workspace format.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FeatureSelection {
    /// Every column unchanged, instead of the identity matrix.
    All,
    /// The selected columns, in ascending order, appended to the identity matrix. If the list is
    /// empty, the run is identical to a run without features.
    WithIdentity(Vec<SelectedColumn>),
}

/// The model reads `(x − offset) · scale` for each value x of feature column `index`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct SelectedColumn {
    pub index: u32,
    pub offset: f32,
    pub scale: f32,
}

impl FeatureSelection {
    /// Selects columns from the features and the training edges of `graph`.
    pub fn new(graph: TrainingGraph, seed: u32) -> Self {
        let mut rng = RngStream::FeatureSelection.create_rng(seed);
        match graph.features {
            Some(features) if !can_replace_identity(features, graph, &mut rng) => {
                Self::WithIdentity(select_columns(features, graph, &mut rng))
            }
            _ => Self::All,
        }
    }

    pub fn save_state(&self, state: &mut StateDict) {
        state.insert_json(STATE_KEY, self);
    }

    /// Reads the selection that [`Self::save_state`] stored, and checks it against `graph`.
    pub fn from_state_dict(state: &StateDict, graph: &Graph) -> Result<Self> {
        let selection = state.get_json(STATE_KEY)?;
        let Self::WithIdentity(columns) = &selection else { return Ok(selection) };
        let width = graph.features().map_or(0, CsrMatrix::ncols);
        let is_valid = columns.is_sorted_by(|a, b| a.index < b.index)
            && columns.iter().all(|column| (column.index as usize) < width);
        if is_valid { Ok(selection) } else { Err(create_corrupt_entry_error(STATE_KEY)) }
    }

    /// Describes the selection for the user. Returns `None` if the model reads all features unchanged.
    pub fn describe_selection(&self, graph: &Graph) -> Option<String> {
        let (Self::WithIdentity(columns), Some(features)) = (self, graph.features()) else {
            return None;
        };
        if columns.is_empty() {
            return Some(
                "No feature is related to the edges, so the model reads the edges alone.".into(),
            );
        }
        let mut names = columns.iter().map(|column| graph.feature_name(column.index as usize));
        let (count, width) = (columns.len(), features.ncols());
        let list = if count <= MAX_LISTED_NAMES {
            format!(" ({})", names.join(", "))
        } else {
            String::new()
        };
        Some(format!(
            "The model reads the edges, and the features related to them: {count} of {width}{list}."
        ))
    }

    /// Calls `consume` with `graph`, its features replaced by the selected columns.
    pub fn with_selected_features<T>(
        &self,
        graph: TrainingGraph,
        consume: impl FnOnce(TrainingGraph) -> T,
    ) -> T {
        let (features, append_identity) =
            (self.select_columns(graph.features), self.appends_identity());
        consume(TrainingGraph { features: features.as_deref(), append_identity, ..graph })
    }

    /// Whether [`Self::select_columns`] returns at least one column to concatenate with the identity matrix.
    pub fn appends_identity(&self) -> bool {
        matches!(self, Self::WithIdentity(columns) if !columns.is_empty())
    }

    /// Returns the selected columns of `features`, or `None` if there are none.
    pub fn select_columns<'a>(
        &self,
        features: Option<&'a CsrMatrix>,
    ) -> Option<Cow<'a, CsrMatrix>> {
        let Self::WithIdentity(columns) = self else { return features.map(Cow::Borrowed) };
        let features = features.filter(|_| !columns.is_empty())?;
        let centered = columns.iter().filter(|column| column.offset != 0.0).collect_vec();
        let mut selected = CsrMatrix::new(columns.len());
        for node in 0..features.nrows() {
            // A centered column has an entry even where the stored value is zero.
            let zeros = centered.iter().map(|column| (column.index, 0.0));
            let entries = features.row(node).merge_join_by(zeros, |a, b| a.0.cmp(&b.0));
            selected.push_row(entries.map(EitherOrBoth::into_left).filter_map(|(index, x)| {
                let position = columns.binary_search_by_key(&index, |column| column.index).ok()?;
                let SelectedColumn { offset, scale, .. } = columns[position];
                Some((
                    position as u32,
                    ((f64::from(x) - f64::from(offset)) * f64::from(scale)) as f32,
                ))
            }));
        }
        Some(Cow::Owned(selected))
    }
}

/// Whether `features` identify the nodes, and rank the training edges better than common
/// neighbors do.
fn can_replace_identity(features: &CsrMatrix, graph: TrainingGraph, rng: &mut Rng) -> bool {
    let TrainingGraph { node_count, edges, bipartition, .. } = graph;
    let non_edges = NegativeSampler::new(node_count, edges, bipartition);
    let sample_size = non_edges.count().min(edges.len().min(AUC_SAMPLE_SIZE) as u64) as usize;
    if features.ncols() < MIN_COLUMN_COUNT || sample_size == 0 {
        return false;
    }
    let mut pairs = edges.sample(rng, sample_size).copied().collect_vec();
    pairs.extend(non_edges.sample_distinct_pairs(sample_size, rng));
    let compute_auc = |score: &dyn Fn([usize; 2]) -> f64| {
        let scores = pairs.iter().map(|pair| score(pair.map(|node| node as usize)) as f32);
        Ranking::from_scores(&scores.collect_vec(), sample_size).metrics.auc
    };
    let dot = |i, j| intersect_rows(features, [i, j]).map(|(_, product)| product).sum::<f64>();
    let cosine_auc =
        compute_auc(&|[i, j]| dot(i, j) / (dot(i, i) * dot(j, j)).sqrt().max(f64::MIN_POSITIVE));
    let adjacency = build_normalized_adjacency(node_count, edges);
    let common_neighbor_auc = compute_auc(&|pair| {
        let common = intersect_rows(&adjacency, pair).map(|(node, _)| node as usize);
        common.filter(|node| !pair.contains(node)).count() as f64
    });
    cosine_auc >= MIN_COSINE_AUC.max(common_neighbor_auc)
        && get_distinct_fraction(features) >= MIN_DISTINCT_FRACTION
}

fn get_distinct_fraction(features: &CsrMatrix) -> f64 {
    let hash_row = |row| {
        let mut hasher = crc32fast::Hasher::new();
        features
            .row(row)
            .for_each(|(index, x)| hasher.update(bytemuck::bytes_of(&[index, x.to_bits()])));
        hasher.finalize()
    };
    let hashes: HashSet<u32> = (0..features.nrows()).map(hash_row).collect();
    hashes.len() as f64 / features.nrows() as f64
}

/// Standardizes each autocorrelated column and weights it by its autocorrelation.
fn select_columns(
    features: &CsrMatrix,
    graph: TrainingGraph,
    rng: &mut Rng,
) -> Vec<SelectedColumn> {
    let mut autocorrelations = vec![0.0; features.ncols()];
    for pairs in list_pair_sets(graph, rng) {
        let sample = pairs.sample(rng, MAX_PAIR_COUNT).copied().collect_vec();
        let values = estimate_autocorrelations(features, &sample);
        autocorrelations.iter_mut().zip(values).for_each(|(max, value)| *max = value.max(*max));
    }
    let (mut columns, mut square_norm) = (Vec::new(), 0.0);
    let statistics = izip!(0.., compute_moments(features, |_| 1.0), &autocorrelations);
    for (index, moments, &autocorrelation) in statistics.filter(|&(_, _, &value)| value > 0.0) {
        // Centering would fill in a sparse column, so its nonzero values are scaled to 1 instead.
        // With either `unit`, the two values of a binary column differ by about 1.
        let (offset, mean_square, unit) = if moments.nonzero_fraction > 0.5 {
            (moments.mean, moments.variance, 2.0 * moments.variance.sqrt())
        } else {
            let mean_square = moments.variance + moments.mean.powi(2);
            (0.0, mean_square, (mean_square / moments.nonzero_fraction).sqrt())
        };
        let scale = autocorrelation / unit;
        square_norm += mean_square * scale * scale;
        columns.push((index, offset, scale));
    }
    let strength = autocorrelations.iter().map(|r| r * r).sum::<f64>().sqrt().min(1.0);
    let gain = MAX_FEATURE_NORM * strength / square_norm.sqrt();
    let convert = |(index, offset, scale): (u32, f64, f64)| SelectedColumn {
        index,
        offset: offset as f32,
        scale: ((gain * scale) as f32).min(f32::MAX),
    };
    columns.into_iter().map(convert).collect()
}

/// The sets of node pairs along which a column may be autocorrelated: the edges or, for each partition
/// of a bipartite graph, pairs of its nodes that share a neighbor.
fn list_pair_sets(graph: TrainingGraph, rng: &mut Rng) -> Vec<Vec<Pair>> {
    let Some(bipartition) = graph.bipartition else { return vec![graph.edges.to_vec()] };
    let adjacency = build_normalized_adjacency(graph.node_count, graph.edges);
    let mut pair_sets = vec![Vec::new(); 2];
    for node in 0..graph.node_count {
        let mut neighbors = adjacency
            .row(node)
            .map(|(other, _)| other)
            .filter(|&other| other != node as Node)
            .collect_vec();
        neighbors.shuffle(rng);
        let pairs = neighbors.array_windows().map(|&[i, j]| [i.min(j), i.max(j)]);
        pair_sets[usize::from(bipartition[node])].extend(pairs);
    }
    pair_sets.into_iter().map(|pairs| pairs.into_iter().unique().collect()).collect()
}
