//! Random graphs from a stochastic block model, with the planted blocks as ground-truth labels.

use rand_distr::{Distribution, Geometric};

use super::{Graph, GraphParts, Labels, Node};
use crate::Result;
use crate::rng::RngStream;
use crate::settings::{Choice, NamedOption, OptionTable, Settings, ValueType, define_settings};

define_settings! {
    /// The settings of [`generate_graph`].
    pub struct PlantedConfig {
        Pattern => pattern: &'static Pattern = &PATTERNS[0], {
            key: "graph",
            label: "Graph",
            help: "How the planted blocks link.",
            accepts: ValueType::from_options::<&Pattern>(),
            restarts_run: true,
        }
        NodeCount => node_count: usize = 400, {
            key: "nodes",
            label: "Nodes",
            help: "How many nodes the graph has.",
            accepts: ValueType::Integer { min: 40, max: 1_000_000 },
            restarts_run: true,
        }
        BlockCount => block_count: usize = 4, {
            key: "groups",
            label: "Planted blocks",
            help: "How many blocks of equal size are planted.",
            accepts: ValueType::Integer { min: 2, max: 10 },
            restarts_run: true,
        }
        MeanDegree => mean_degree: u32 = 16, {
            key: "degree",
            label: "Mean degree",
            help: "How many edges a node has, on average.",
            accepts: ValueType::Integer { min: 2, max: 60 },
            restarts_run: true,
        }
        Contrast => contrast: u32 = 30, {
            key: "contrast",
            label: "Contrast",
            help: "How many times likelier a link is where the pattern favours it. 1 plants nothing.",
            accepts: ValueType::Integer { min: 1, max: 100 },
            restarts_run: true,
        }
    }
}

/// The link structure between planted blocks: an option of the `graph` setting.
#[derive(Debug)]
pub struct Pattern {
    choice: Choice,
    /// The relative link affinity of blocks `a` and `b` out of `k`, from 0 to 1.
    affinity: fn(a: usize, b: usize, k: usize) -> f64,
    /// The fraction of nodes with a membership of 0.5 in each of two adjacent blocks.
    overlap_fraction: f64,
}

impl NamedOption for Pattern {
    fn choice(&self) -> Choice {
        self.choice
    }
}

impl OptionTable for &'static Pattern {
    fn iter_options() -> impl Iterator<Item = Self> {
        PATTERNS.iter()
    }
}

const PATTERNS: &[Pattern] = &[
    Pattern {
        choice: Choice {
            name: "communities",
            label: "Communities",
            help: "Each block links mostly within itself.",
        },
        affinity: |a, b, _| f64::from(a == b),
        overlap_fraction: 0.0,
    },
    Pattern {
        choice: Choice {
            name: "across",
            label: "Links across blocks",
            help: "Each block links to a partner, and hardly within itself.",
        },
        // Blocks 2i and 2i + 1 are partners. If k is odd, the last block joins the last pair.
        affinity: |a, b, k| f64::from(a != b && (a / 2).min(k / 2 - 1) == (b / 2).min(k / 2 - 1)),
        overlap_fraction: 0.0,
    },
    Pattern {
        choice: Choice {
            name: "core-periphery",
            label: "Core and periphery",
            help: "A dense core, and rings that link to it more than to each other.",
        },
        affinity: |a, b, k| (1.0 - (a + b) as f64 / k as f64).max(0.0).powi(2),
        overlap_fraction: 0.0,
    },
    Pattern {
        choice: Choice {
            name: "overlapping",
            label: "Overlapping blocks",
            help: "Communities, with a fifth of the nodes half in each of two.",
        },
        affinity: |a, b, _| f64::from(a == b),
        overlap_fraction: 0.2,
    },
];

/// A contiguous range of nodes with a membership of 0.5 in each of `blocks`, which may be equal.
struct NodeGroup {
    blocks: [usize; 2],
    first_node: u64,
    size: u64,
}

/// Generates the graph that `config` describes. The graph does not depend on the
/// seed of a run, so that runs with different seeds can be compared on it.
///
/// # Errors
/// If a setting is out of range.
pub fn generate_graph(config: &PlantedConfig) -> Result<Graph> {
    config.validate()?;
    let PlantedConfig { pattern, node_count, block_count, .. } = *config;
    let mean_degree = f64::from(config.mean_degree);
    let contrast = f64::from(config.contrast);

    let groups = partition_nodes(node_count, block_count, pattern.overlap_fraction);
    let get_relative_rate = |a: &NodeGroup, b: &NodeGroup| {
        let affinities =
            a.blocks.iter().flat_map(|&a| b.blocks.map(|b| (pattern.affinity)(a, b, block_count)));
        1.0 + (contrast - 1.0) * affinities.sum::<f64>() / 4.0
    };
    let list_group_pairs = || groups.iter().flat_map(|a| groups.iter().map(move |b| (a, b)));
    let count_node_pairs =
        |a: &NodeGroup, b: &NodeGroup| a.size * (b.size - u64::from(a.first_node == b.first_node));
    let total_rate: f64 = list_group_pairs()
        .map(|(a, b)| get_relative_rate(a, b) * count_node_pairs(a, b) as f64)
        .sum();

    let mut rng = RngStream::Planted.create_rng(0);
    let mut edges = Vec::new();
    for (a, b) in list_group_pairs().filter(|(a, b)| a.first_node <= b.first_node) {
        let probability =
            (get_relative_rate(a, b) * mean_degree * node_count as f64 / total_rate).min(1.0);
        // Sampling the gaps between edges takes time linear in the edges, not in the pairs.
        let gap = Geometric::new(probability).expect("probability is in [0, 1]");
        let mut cell = gap.sample(&mut rng);
        while cell < a.size * b.size {
            let (i, j) = (a.first_node + cell / b.size, b.first_node + cell % b.size);
            if i < j {
                edges.push([i as Node, j as Node]);
            }
            cell += 1 + gap.sample(&mut rng);
        }
    }
    let parts = Graph::from_edges(node_count, edges).into_parts();
    Graph::new(GraphParts { labels: Some(build_labels(&groups)), ..parts })
}

/// Returns one group for each block, then one for each overlap of adjacent blocks. Empty groups
/// are omitted.
fn partition_nodes(node_count: usize, block_count: usize, overlap_fraction: f64) -> Vec<NodeGroup> {
    let mixed_node_count = (node_count as f64 * overlap_fraction) as usize;
    let overlap_count = if block_count == 2 { 1 } else { block_count };
    let divide_evenly =
        |total: usize, count: usize, index: usize| (total + count - 1 - index) / count;
    let pure_groups = (0..block_count)
        .map(|a| ([a, a], divide_evenly(node_count - mixed_node_count, block_count, a)));
    let mixed_groups = (0..overlap_count)
        .map(|a| ([a, (a + 1) % block_count], divide_evenly(mixed_node_count, overlap_count, a)));
    let mut groups = Vec::new();
    let mut first_node = 0;
    for (blocks, size) in pure_groups.chain(mixed_groups).filter(|&(_, size)| size > 0) {
        groups.push(NodeGroup { blocks, first_node, size: size as u64 });
        first_node += size as u64;
    }
    groups
}

fn build_labels(groups: &[NodeGroup]) -> Labels {
    // Planted blocks are named by letters, because inferred blocks are numbered.
    let get_letter = |block: usize| char::from(b'A' + block as u8);
    let format_name = |group: &NodeGroup| match group.blocks {
        [a, b] if a == b => get_letter(a).into(),
        [a, b] => format!("{} and {}", get_letter(a), get_letter(b)),
    };
    let repeat_class = |(class, group): (u32, &NodeGroup)| vec![Some(class); group.size as usize];
    Labels {
        classes: groups.iter().map(format_name).collect(),
        node_classes: (0..).zip(groups).flat_map(repeat_class).collect(),
    }
}
