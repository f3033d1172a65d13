//! Feature scaling, and construction of a model's input matrix.

use crate::graph::TrainingGraph;
use crate::linalg::CsrMatrix;
use crate::settings::{Choice, NamedOption, OptionTable};

/// An option of the `scaling` setting.
#[derive(Debug)]
pub struct FeatureScaling {
    choice: Choice,
    apply: fn(&CsrMatrix) -> CsrMatrix,
}

impl NamedOption for FeatureScaling {
    fn choice(&self) -> Choice {
        self.choice
    }
}

impl OptionTable for &'static FeatureScaling {
    fn iter_options() -> impl Iterator<Item = Self> {
        [&UNSCALED, &ROW_NORMALIZED, &TFIDF].into_iter()
    }
}

/// Leaves the features unchanged.
pub const UNSCALED: FeatureScaling = FeatureScaling {
    choice: Choice { name: "none", label: "As read", help: "As in the original VGAE." },
    apply: CsrMatrix::clone,
};

/// Scales each node's features to an L1 norm of 1.
pub const ROW_NORMALIZED: FeatureScaling = FeatureScaling {
    choice: Choice { name: "sum", label: "Rows sum to 1", help: "As in PyTorch Geometric." },
    apply: |features| rescale_features(features, |_| 1.0, Some(1)),
};

/// Applies [`apply_tfidf`].
pub const TFIDF: FeatureScaling = FeatureScaling {
    choice: Choice {
        name: "tfidf",
        label: "Tf-idf",
        help: "Rare features count for more, and each node's have length 1.",
    },
    apply: apply_tfidf,
};

impl FeatureScaling {
    /// Returns the encoder's input, with a row per node: the scaled features X, the identity I, or
    /// [X | I].
    pub fn build_input(&self, graph: TrainingGraph) -> CsrMatrix {
        let Some(features) = graph.features else { return CsrMatrix::identity(graph.node_count) };
        let scaled = (self.apply)(features);
        if graph.append_identity { append_identity(&scaled, graph.node_count) } else { scaled }
    }
}

/// [`FeatureScaling::build_input`] for a model with its own `scale` function. If the identity is
/// appended, `scale` is not applied, because feature selection has already scaled the columns.
pub fn build_input(graph: TrainingGraph, scale: fn(&CsrMatrix) -> CsrMatrix) -> CsrMatrix {
    match graph.features {
        None => CsrMatrix::identity(graph.node_count),
        Some(features) if graph.append_identity => append_identity(features, graph.node_count),
        Some(features) => scale(features),
    }
}

/// Applies TF-IDF weighting with L2-normalized rows. A rare feature that two nodes share is the
/// most informative.
pub fn apply_tfidf(features: &CsrMatrix) -> CsrMatrix {
    rescale_features(features, f64::ln_1p, Some(2))
}

/// Multiplies each column by `compute_idf(row count / the column's nonzero count)`. Then, if
/// `norm_order` is `Some(p)`, scales each row to unit Lp norm.
pub fn rescale_features(
    features: &CsrMatrix,
    compute_idf: fn(f64) -> f64,
    norm_order: Option<i32>,
) -> CsrMatrix {
    let row_count = features.nrows();
    let mut nonzero_counts = vec![0.0; features.ncols()];
    for (column, _) in (0..row_count).flat_map(|row| features.row(row)) {
        nonzero_counts[column as usize] += 1.0;
    }
    let weights: Vec<f64> =
        nonzero_counts.iter().map(|count| compute_idf(row_count as f64 / count)).collect();
    let mut scaled = CsrMatrix::new(features.ncols());
    for row in 0..row_count {
        let list_entries = || {
            features.row(row).map(|(column, x)| (column, f64::from(x) * weights[column as usize]))
        };
        let norm = norm_order.map_or(1.0, |p| {
            list_entries().map(|(_, x)| x.abs().powi(p)).sum::<f64>().powf(1.0 / f64::from(p))
        });
        scaled.push_row(list_entries().map(|(column, x)| (column, (x / norm) as f32)));
    }
    scaled
}

/// Returns the horizontal concatenation [X | I].
fn append_identity(features: &CsrMatrix, node_count: usize) -> CsrMatrix {
    let mut joined = CsrMatrix::new(features.ncols() + node_count);
    for node in 0..node_count {
        joined.push_row(features.row(node).chain([((features.ncols() + node) as u32, 1.0)]));
    }
    joined
}
