//! Sorting and pagination of the node table.

use std::cmp::Ordering;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{ColumnHeader, ColumnValues, NodeColumn};
use crate::graph::Node;
use crate::number::parse_number;
use crate::train::Checkpoint;

/// Selects one page of the node table.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct NodeTableQuery {
    /// The key of the column to sort by. An unknown key sorts by node name.
    pub sort_key: String,
    /// Whether the largest value comes first.
    pub descending: bool,
    /// The nodes to list. If it is empty, all nodes are listed.
    pub nodes: Vec<Node>,
    /// The number of rows to skip.
    pub offset: usize,
    /// The maximum number of rows to return.
    pub limit: usize,
}

/// The result of a [`NodeTableQuery`].
#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct NodeTablePage {
    /// The header of each column.
    pub headers: Vec<ColumnHeader>,
    /// Each node with its formatted value in each column.
    pub rows: Vec<(Node, Vec<String>)>,
    /// The number of rows in all pages.
    pub total: usize,
}

impl NodeTableQuery {
    /// Returns the requested page at `checkpoint`. Nodes without a value in the sort column come
    /// last in both directions. Indices in `nodes` that are out of range are ignored.
    pub fn build_page(&self, checkpoint: Checkpoint) -> NodeTablePage {
        let graph = checkpoint.run.graph();
        let columns = NodeColumn::build_columns(checkpoint);
        let sort_column = columns.iter().find(|column| column.header.key == self.sort_key);
        let get_sort_key = |node: usize| match sort_column.map(|column| &column.values) {
            Some(ColumnValues::Text(labels)) => labels.node_classes[node]
                .map(|class| to_natural_sort_key(&labels.classes[class as usize])),
            Some(values) => values.get_number(node).map(|number| (number, String::new())),
            None => Some(to_natural_sort_key(graph.node_name(node as Node))),
        };
        let keyed_nodes = (0..graph.node_count() as Node)
            .filter(|_| self.nodes.is_empty())
            .chain(self.nodes.iter().copied())
            .map(|node| node as usize)
            .filter(|&node| node < graph.node_count())
            .map(|node| (get_sort_key(node), node))
            .collect_vec();
        let total = keyed_nodes.len();
        let sorted_nodes = keyed_nodes.into_iter().k_smallest_relaxed_by(
            self.offset + self.limit,
            |(key_a, node_a), (key_b, node_b)| {
                let ascending = key_a.partial_cmp(key_b).unwrap_or(Ordering::Equal);
                let order = if self.descending { ascending.reverse() } else { ascending };
                key_a.is_none().cmp(&key_b.is_none()).then(order).then(node_a.cmp(node_b))
            },
        );
        let format_row = |(_, node)| {
            (node as Node, columns.iter().map(|column| column.format_rounded_value(node)).collect())
        };
        let rows = sorted_nodes.skip(self.offset).map(format_row).collect();
        let headers = columns.into_iter().map(|column| column.header).collect();
        NodeTablePage { headers, rows, total }
    }
}

/// Returns a sort key for `text` that orders numbers by value, followed by other text
/// case-insensitively.
fn to_natural_sort_key(text: &str) -> (f64, String) {
    (parse_number(text).unwrap_or(f64::INFINITY), text.to_lowercase())
}
