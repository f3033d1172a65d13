//! Builds a graph from an edge list with string ids, duplicates and self-loops.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::{GraphParts, Node, Pair};

/// Integer ids below this limit index a vector, because hashing dominates the time of an import.
const DIRECT_INDEX_LIMIT: usize = 1 << 22;
const NO_NODE: Node = Node::MAX;

/// Counts of the input edges that [`GraphBuilder::build`] removed.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct DedupStats {
    /// Repeats of an earlier edge, in either direction.
    pub duplicates: usize,
    pub self_loops: usize,
}

/// Interns node ids in order of first appearance, and collects edges.
#[derive(Debug, Default)]
pub struct GraphBuilder {
    ids: Vec<String>,
    nodes_by_integer_id: Vec<Node>,
    nodes_by_string_id: HashTable<Node>,
    hasher: RandomState,
    /// Packed directed edges: `lower node << 33 | higher node << 1 | is_reversed`.
    arcs: Vec<u64>,
    /// The weights of `arcs`, up to the last weight that is not 1.
    weights: Vec<f64>,
    self_loops: usize,
}

impl GraphBuilder {
    /// Returns the node with `id`, after adding it if it is new.
    pub fn get_or_insert_node(&mut self, id: &str) -> Node {
        self.find_node(id).unwrap_or_else(|| {
            let Self { ids, nodes_by_integer_id, nodes_by_string_id, hasher, .. } = self;
            let node = ids.len() as Node;
            ids.push(id.to_owned());
            if let Some(index) = parse_direct_index(id) {
                nodes_by_integer_id.resize(nodes_by_integer_id.len().max(index + 1), NO_NODE);
                nodes_by_integer_id[index] = node;
            } else {
                let hash = |node: &Node| hasher.hash_one(ids[*node as usize].as_str());
                nodes_by_string_id.insert_unique(hash(&node), node, hash);
            }
            node
        })
    }

    /// Returns the node with `id`, if it has been added.
    #[inline]
    pub fn find_node(&self, id: &str) -> Option<Node> {
        match parse_direct_index(id) {
            Some(index) => {
                self.nodes_by_integer_id.get(index).copied().filter(|&node| node != NO_NODE)
            }
            None => {
                let hash = self.hasher.hash_one(id);
                self.nodes_by_string_id.find(hash, |&node| self.id(node) == id).copied()
            }
        }
    }

    pub fn id(&self, node: Node) -> &str {
        &self.ids[node as usize]
    }

    pub fn ids(&self) -> impl ExactSizeIterator<Item = &str> {
        self.ids.iter().map(String::as_str)
    }

    /// Replaces every id with `map_id(id)`. Returns false and changes nothing if that would create
    /// duplicate ids.
    pub fn map_ids(&mut self, map_id: impl Fn(&str) -> &str) -> bool {
        let ids: Vec<String> = self.ids().map(|id| map_id(id).to_owned()).collect();
        self.replace_ids(&ids)
    }

    /// Assigns the id `ids[i]` to node `i`. Returns false and changes nothing if `ids` has
    /// duplicates.
    pub fn replace_ids(&mut self, ids: &[impl AsRef<str>]) -> bool {
        let mut renamed = Self::default();
        let are_distinct =
            ids.iter().zip(0..).all(|(id, node)| renamed.get_or_insert_node(id.as_ref()) == node);
        if are_distinct {
            let Self { arcs, weights, self_loops, .. } = std::mem::take(self);
            *self = Self { arcs, weights, self_loops, ..renamed };
        }
        are_distinct
    }

    /// Adds an edge from `source` to `target`. A self-loop is only counted.
    pub fn add_edge(&mut self, source: Node, target: Node, weight: f64) {
        if source == target {
            self.self_loops += 1;
            return;
        }
        if weight != 1.0 {
            self.weights.resize(self.arcs.len(), 1.0);
            self.weights.push(weight);
        }
        let (low, high) = (u64::from(source.min(target)), u64::from(source.max(target)));
        self.arcs.push(low << 33 | high << 1 | u64::from(source > target));
    }

    /// Merges duplicate and reverse edges, and returns the graph. Merging before any split prevents
    /// the reverse of a held-out edge from leaking into the training set.
    pub fn build(self) -> (GraphParts, DedupStats) {
        let Self { ids, mut arcs, weights, self_loops, .. } = self;
        let arc_count = arcs.len();
        let weights = (!weights.is_empty()).then(|| merge_weights(&mut arcs, weights));
        arcs.sort_unstable();
        arcs.dedup_by_key(|arc| *arc >> 1);
        let unpack = |arc: u64| [(arc >> 33) as Node, (arc >> 1) as Node];
        let edges: Vec<Pair> = arcs.into_iter().map(unpack).collect();
        let stats = DedupStats { duplicates: arc_count - edges.len(), self_loops };
        (GraphParts { ids, edges, weights, ..GraphParts::default() }, stats)
    }
}

/// Sorts `arcs`, and returns the total weight of each undirected edge. If both directions have the
/// same total, the input is symmetric and that total counts once.
fn merge_weights(arcs: &mut Vec<u64>, mut weights: Vec<f64>) -> Vec<f64> {
    weights.resize(arcs.len(), 1.0);
    let mut weighted_arcs: Vec<(u64, f64)> = arcs.drain(..).zip(weights).collect();
    weighted_arcs.sort_unstable_by_key(|&(arc, _)| arc);
    arcs.extend(weighted_arcs.iter().map(|&(arc, _)| arc));
    let sum_weights = |duplicates: &[(u64, f64)]| {
        let mut sums = [0.0_f64; 2];
        duplicates.iter().for_each(|&(arc, weight)| sums[arc as usize & 1] += weight);
        let [forward, reverse] = sums.map(|sum| sum.clamp(f64::MIN, f64::MAX));
        if forward == reverse { forward } else { (forward + reverse).clamp(f64::MIN, f64::MAX) }
    };
    weighted_arcs.chunk_by(|a, b| a.0 >> 1 == b.0 >> 1).map(sum_weights).collect()
}

/// Parses `id` as a canonical decimal integer (not `007` or `+7`) below [`DIRECT_INDEX_LIMIT`].
#[inline]
fn parse_direct_index(id: &str) -> Option<usize> {
    let is_canonical = (1..=7).contains(&id.len()) && (id == "0" || !id.starts_with('0'));
    let append_digit =
        |value, byte: u8| byte.is_ascii_digit().then(|| 10 * value + usize::from(byte - b'0'));
    let value = is_canonical.then(|| id.bytes().try_fold(0, append_digit))?;
    value.filter(|&value| value < DIRECT_INDEX_LIMIT)
}
