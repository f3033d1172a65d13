//! Import options, which override what is inferred from the files.

use serde::{Deserialize, Serialize};

/// Overrides for one import. A table is identified by its [`super::TablePreview::table`] or by one
/// comma-separated component of it. An empty name matches every table.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ImportOptions {
    /// Whether the two endpoint columns of an edge list are separate partitions, each with its own
    /// ids.
    #[serde(rename = "twoSided")]
    pub bipartite: bool,
    /// The kind of each named table.
    pub kinds: Vec<(String, TableKind)>,
    /// Whether the first row of each named table is a header.
    pub headers: Vec<(String, bool)>,
    /// Column roles. If several match one column, the last applies.
    pub roles: Vec<RoleAssignment>,
}

/// Assigns `role` to one column of `table`.
#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RoleAssignment {
    pub table: String,
    /// The column's name or its one-based position. `#3` is always a position.
    pub column: String,
    pub role: ColumnRole,
}

/// The layout of a table.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum TableKind {
    Edges,
    Nodes,
    /// A matrix whose rows and columns are the same nodes.
    Adjacency,
    /// A matrix whose rows and columns are two kinds of node.
    Incidence,
    /// A matrix with a row for each node and a column for each edge.
    EdgeColumns,
    /// Adjacency lists: each row is a node followed by its neighbors.
    Lists,
    /// Cytoscape SIF: each row is a node, an interaction type and the node's neighbors.
    Sif,
    Skip,
}

/// The role of a column in the imported graph.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum ColumnRole {
    Source,
    Target,
    Weight,
    Id,
    Name,
    Label,
    Side,
    /// A numeric feature, scaled into [-1, 1].
    Feature,
    /// A categorical feature, one-hot encoded.
    Category,
    Unused,
}

impl ColumnRole {
    /// The roles of an edge list's columns.
    pub const EDGE_ROLES: &[Self] = &[Self::Source, Self::Target, Self::Weight, Self::Unused];
    /// The roles of a node table's columns.
    pub const NODE_ROLES: &[Self] = &[
        Self::Id,
        Self::Name,
        Self::Label,
        Self::Side,
        Self::Feature,
        Self::Category,
        Self::Unused,
    ];
}
