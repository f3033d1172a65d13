//! The unchecked contents of a graph, and the invariants that `Graph::new` checks.

use super::{Attribute, Labels, Node, Pair};
use crate::linalg::CsrMatrix;
use crate::{Error, Result};

/// The argument of [`Graph::new`](super::Graph::new). Every per-node list has the length of `ids`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct GraphParts {
    /// The node ids from the input files. They are strings: `007` and `7` are different ids.
    pub ids: Vec<String>,
    /// The display name of each node, if the input has names besides ids.
    pub names: Option<Vec<String>>,
    /// The edges, sorted and distinct.
    pub edges: Vec<Pair>,
    /// The weight of each edge, or `None` if all weights are 1.
    pub weights: Option<Vec<f64>>,
    /// The feature matrix X, n × features. If it is `None`, encoders use the identity matrix.
    pub features: Option<CsrMatrix>,
    /// The name of each feature column. Empty if the input does not name them.
    pub feature_names: Vec<String>,
    /// The class of each node.
    pub labels: Option<Labels>,
    /// For a bipartite graph, whether each node is in the second partition.
    pub bipartition: Option<Vec<bool>>,
    /// The remaining node columns of the input, for display and export.
    pub attributes: Vec<Attribute>,
}

impl GraphParts {
    /// The length of `ids`.
    pub fn node_count(&self) -> usize {
        self.ids.len()
    }

    /// Whether `i` and `j` differ and, in a bipartite graph, are in different partitions.
    pub fn is_candidate_edge(&self, [i, j]: [Node; 2]) -> bool {
        i != j && self.bipartition.as_ref().is_none_or(|side| side[i as usize] != side[j as usize])
    }

    /// Returns an error that names the first field with a violated invariant.
    pub(super) fn validate(&self) -> Result<()> {
        let node_count = self.node_count();
        let check = |field, is_valid: bool, requirement| {
            is_valid.then_some(()).ok_or(Error::InvalidGraph { field, requirement })
        };
        for (field, length) in [
            ("names", self.names.as_ref().map(Vec::len)),
            ("bipartition", self.bipartition.as_ref().map(Vec::len)),
            ("features", self.features.as_ref().map(CsrMatrix::nrows)),
        ] {
            check(
                field,
                length.is_none_or(|length| length == node_count),
                "have one entry per node",
            )?;
        }
        let requirement = "be sorted, distinct pairs of nodes that can be linked";
        check("edges", self.is_valid_edge_list(&self.edges), requirement)?;
        let are_valid_weights = |weights: &Vec<f64>| {
            weights.len() == self.edges.len() && weights.iter().all(|weight| weight.is_finite())
        };
        check(
            "weights",
            self.weights.iter().all(are_valid_weights),
            "have one finite value per edge",
        )?;
        let are_valid_labels = |Labels { classes, node_classes }: &Labels| {
            node_classes.len() == node_count
                && node_classes.iter().flatten().all(|&class| (class as usize) < classes.len())
        };
        let requirement = "have one entry per node, each an index of a class";
        check("labels", self.labels.iter().all(are_valid_labels), requirement)?;
        check(
            "attributes",
            self.attributes.iter().map(Attribute::texts).all(are_valid_labels),
            requirement,
        )
    }

    /// Whether `pairs` is strictly increasing, and each pair is a candidate edge of this graph.
    pub(super) fn is_valid_edge_list(&self, pairs: &[Pair]) -> bool {
        let is_valid_pair = |&[i, j]: &Pair| {
            i < j && (j as usize) < self.node_count() && self.is_candidate_edge([i, j])
        };
        pairs.is_sorted_by(|a, b| a < b) && pairs.iter().all(is_valid_pair)
    }
}
