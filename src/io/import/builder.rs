//! The mutable state of an import, which the format readers fill.

use foldhash::HashMap;

use super::attributes::Attributes;
use super::limits::{MAX_NODES, MAX_UNLISTED_NODES};
use super::normalize::warn_near_duplicates;
use super::notes::{ImportDiagnostics, format_count, quote_text};
use super::{ImportResult, TablePreview};
use crate::graph::{Graph, GraphBuilder, Node};
use crate::{Error, Result};

/// Id prefixes that distinguish the two partitions of a bipartite graph when their ids overlap.
const PARTITION_PREFIXES: [&str; 2] = ["a:", "b:"];

#[derive(Default)]
pub struct ImportBuilder {
    /// The name of the graph file.
    pub file_name: String,
    pub graph: GraphBuilder,
    pub notes: ImportDiagnostics,
    pub previews: Vec<TablePreview>,
    pub attributes: Attributes,
    /// Each node's partition, if the graph file is bipartite.
    pub bipartition: Option<Vec<bool>>,
    /// The nodes by an alternate key, for node tables that use it: the graph file's names or, with
    /// an `id_key`, the ids that it declares.
    pub nodes_by_alias: HashMap<String, Node>,
    /// The node key of the graph file whose values replaced the ids that it declares.
    pub id_key: Option<String>,
    /// The number of listed edges whose weight is missing or not a finite number.
    pub invalid_weight_count: usize,
    /// The number of missing cells in an adjacency or incidence matrix.
    pub missing_cell_count: usize,
    /// Whether the graph file lists every node, so that rows without ids can be matched by
    /// position.
    pub has_node_order: bool,
    zero_weight_count: usize,
    id_buffer: String,
}

impl ImportBuilder {
    pub fn new(file: &str) -> Self {
        Self { file_name: file.to_owned(), ..Self::default() }
    }

    /// Returns the node with `id`, adding it if it is new. Fails if the node count exceeds
    /// [`MAX_NODES`].
    #[inline]
    pub fn add_node(&mut self, id: &str) -> Result<Node> {
        let node = self.graph.get_or_insert_node(id);
        if node as usize >= MAX_NODES {
            let message = format!("the graph has over {MAX_NODES} nodes. Load a part of it");
            return Err(Error::in_file(&self.file_name, None, message));
        }
        Ok(node)
    }

    /// Checks a declared node `count` against the limit for a file of size `bytes`, so that a small
    /// file cannot cause a large allocation.
    pub fn check_declared_node_count(&self, count: u64, bytes: usize) -> Result<usize> {
        let max_count = MAX_NODES.min(MAX_UNLISTED_NODES + bytes);
        let message = || {
            format!(
                "{count} nodes are declared, and a file of this size may have {max_count}. Check the count"
            )
        };
        (count <= max_count as u64)
            .then_some(count as usize)
            .ok_or_else(|| Error::in_file(&self.file_name, None, message()))
    }

    /// Adds a node for each number in `ids`, in `partition` if the graph is bipartite.
    pub fn add_numbered_nodes(
        &mut self,
        ids: std::ops::Range<usize>,
        partition: Option<usize>,
    ) -> Result<()> {
        self.has_node_order = true;
        ids.into_iter()
            .try_for_each(|id| self.add_partition_node(partition, &id.to_string()).map(drop))
    }

    /// Like [`Self::add_node`], with a separate id namespace for each `partition`. If a partition
    /// is given, call [`Self::finish_bipartition`] after the last node.
    #[inline]
    pub fn add_partition_node(&mut self, partition: Option<usize>, id: &str) -> Result<Node> {
        let Some(partition) = partition else { return self.add_node(id) };
        let mut prefixed_id = std::mem::take(&mut self.id_buffer);
        prefixed_id.clear();
        prefixed_id.extend([PARTITION_PREFIXES[partition], id]);
        let node = self.add_node(&prefixed_id);
        self.id_buffer = prefixed_id;
        node
    }

    /// Records the bipartition, and removes the id prefixes unless ids would collide. `subject`
    /// starts the note, for example "The two columns".
    pub fn finish_bipartition(&mut self, subject: &str) {
        let [a, b] = PARTITION_PREFIXES;
        self.bipartition = Some(self.graph.ids().map(|id| id.starts_with(b)).collect());
        self.notes.push(if self.graph.map_ids(|id| &id[a.len()..]) {
            format!("{subject} are two kinds of node.")
        } else {
            format!("{subject} are two kinds of node, marked \"{a}\" and \"{b}\" in their ids.")
        });
    }

    pub fn is_bipartite(&self) -> bool {
        self.bipartition.is_some() || self.attributes.has_partition_column()
    }

    /// Adds an edge, unless `weight` is 0 or NaN (a missing matrix cell).
    #[inline]
    pub fn add_edge(&mut self, a: Node, b: Node, weight: Option<f64>) {
        if weight == Some(0.0) {
            self.zero_weight_count += 1;
        } else if weight.is_some_and(f64::is_nan) {
            self.missing_cell_count += 1;
        } else {
            self.graph.add_edge(a, b, weight.unwrap_or(1.0));
        }
    }

    /// The node of each row of a table without ids: by ids that count from 0 or 1, or else in the
    /// order of the graph file. `None` if neither applies.
    pub fn list_nodes_in_row_order(&self) -> Option<Vec<Node>> {
        let node_count = self.graph.ids().len();
        let match_serial_ids = |first: usize| -> Option<_> {
            (first..first + node_count).map(|id| self.graph.find_node(&id.to_string())).collect()
        };
        let match_declared_ids = |first: usize| -> Option<_> {
            self.id_key.as_ref()?;
            (first..first + node_count)
                .map(|id| self.nodes_by_alias.get(&id.to_string()).copied())
                .collect()
        };
        (0..2)
            .find_map(match_serial_ids)
            .or_else(|| (0..2).find_map(match_declared_ids))
            .or_else(|| self.has_node_order.then(|| (0..node_count as Node).collect()))
    }

    pub fn create_row_count_error(&self, file: &str, rows: usize) -> Error {
        let rows = format_count(rows, "row");
        let nodes = format_count(self.graph.ids().len(), "node");
        let message = format!(
            "the feature table has {rows} but the graph has {nodes}. \
             Give it a row for each node, or a column of node ids"
        );
        Error::in_file(file, None, message)
    }

    /// The previews with their roles, without the checks of [`Self::finish`].
    pub fn into_previews(mut self) -> Vec<TablePreview> {
        self.attributes.assign_roles(self.graph.ids().len(), &mut self.previews);
        self.previews
    }

    /// Builds the graph, applies the node attributes and validates the result.
    pub fn finish(self) -> Result<ImportResult> {
        let Self { file_name, mut notes, mut previews, mut attributes, .. } = self;
        let (mut graph, dedup_stats) = self.graph.build();
        if graph.edges.is_empty() {
            let message =
                "there are no edges. An edge joins two different nodes, with a weight other than 0";
            return Err(Error::in_file(&file_name, None, message));
        }
        notes.push_count(dedup_stats.duplicates, "Merged", "repeated or reverse edge", "");
        notes.push_count(dedup_stats.self_loops, "Dropped", "self-loop", "");
        notes.push_count(self.zero_weight_count, "Left out", "pair", " of weight 0");
        notes.push_count(
            self.missing_cell_count,
            "Left out",
            "pair",
            " whose matrix cell is missing",
        );
        let suffix = " whose weight is not a number, with weight 1";
        notes.push_count(self.invalid_weight_count, "Kept", "edge", suffix);
        notes.push("Direction is dropped: an edge joins its two nodes both ways.");
        if let Some(weights) = &graph.weights {
            notes.push(
                "Weights are kept. The setting \"weighted\" lets the encoder use their sizes.",
            );
            let negative = weights.iter().filter(|&&weight| weight < 0.0).count();
            notes.push_count(negative, "Kept", "edge", " of negative weight");
        }
        warn_near_duplicates(&graph.ids, "id", &mut notes);
        graph.bipartition = self.bipartition;
        attributes.assign_roles(graph.node_count(), &mut previews);
        attributes.add_to_graph(&mut graph, &mut notes)?;
        if let Some(edge) = graph.edges.iter().find(|&&edge| !graph.is_candidate_edge(edge)) {
            let [a, b] = edge.map(|node| quote_text(&graph.ids[node as usize]));
            let message = format!(
                "an edge joins {a} and {b} on one side of two. Remove the edge or change a side"
            );
            return Err(Error::in_file(&file_name, None, message));
        }
        Ok(ImportResult { graph: Graph::new(graph)?, notes: notes.0, previews })
    }
}
