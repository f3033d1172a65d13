//! Planted graphs with more patterns than the library's generator has, and with their true parameters.

use std::collections::BTreeSet;

use nalgebra::DMatrix;
use npivgae::graph::{Graph, GraphParts, Labels};
use npivgae::rng::RngStream;
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_distr::{Distribution, Geometric};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Pattern {
    Communities,
    /// Blocks form pairs, and each links to its partner.
    Disassortative,
    /// Half of the blocks are disassortative pairs, and the rest are communities.
    Mixed,
    /// Pairs of a core and its periphery.
    CorePeriphery,
    /// Communities, the largest five times the size of the smallest.
    Unequal,
    /// Communities with Pareto degrees, of density ∝ degree⁻³.
    HeavyTailed,
    /// Communities, with a fifth of the nodes split equally between two.
    Overlapping,
    /// An Erdős–Rényi graph.
    Random,
}

pub struct PlantedGraph {
    pub graph: Graph,
    /// The two blocks in which each node has membership 0.5. They are equal for a pure node.
    pub node_blocks: Vec<[usize; 2]>,
    pub block_matrix: DMatrix<f64>,
}

/// About one edge in seven is uniformly random, and the rest follow `pattern`.
pub fn generate_planted_graph(
    pattern: Pattern,
    node_count: usize,
    block_count: usize,
    mean_degree: f64,
    seed: u32,
) -> PlantedGraph {
    use Pattern::*;
    let mut rng = RngStream::Planted.create_rng(seed);
    let weight = |r: usize| {
        if pattern == Unequal { 1.0 + 4.0 * r as f64 / (block_count - 1) as f64 } else { 1.0 }
    };
    let total_weight: f64 = (0..block_count).map(weight).sum();
    let is_mixed = |node: usize| pattern == Overlapping && node.is_multiple_of(5);
    let mut node_blocks: Vec<_> = (0..block_count)
        .flat_map(|r| vec![r; (node_count as f64 * weight(r) / total_weight).ceil() as usize])
        .take(node_count)
        .enumerate()
        .map(|(node, r)| [r, (r + usize::from(is_mixed(node))) % block_count])
        .collect();
    node_blocks.shuffle(&mut rng);
    let affinities = DMatrix::from_fn(block_count, block_count, |r, s| {
        let signal = match pattern {
            Random => 0.0,
            Disassortative => f64::from(r ^ 1 == s),
            Mixed if r >= block_count / 4 * 2 => f64::from(r == s),
            Mixed => f64::from(r ^ 1 == s),
            CorePeriphery => f64::from(r / 2 == s / 2) * [3.0, 0.75, 0.0][r % 2 + s % 2],
            _ => f64::from(r == s) * total_weight / (block_count as f64 * weight(r)),
        };
        1.0 + 6.0 * block_count as f64 * signal
    });
    let normalizer = affinities.map_with_location(|r, s, x| x * weight(r) * weight(s)).sum();
    let block_matrix = &affinities
        * (mean_degree * total_weight * total_weight / (node_count as f64 * normalizer));

    let max_theta = (node_count as f64).sqrt() / 4.0;
    let mut sample_pareto = || (0.5 / (1.0 - rng.random::<f64>()).sqrt()).min(max_theta);
    let mut theta: Vec<f64> = (0..node_count)
        .map(|_| if pattern == HeavyTailed { sample_pareto() } else { 1.0 })
        .collect();
    theta.sort_by(|a, b| b.total_cmp(a));
    // Geometric skipping along each row at an upper bound on its remaining rates, followed by
    // rejection sampling down to each pair's rate.
    let mut edges = BTreeSet::new();
    let max_rate = block_matrix.max();
    for i in 0..node_count {
        let mut j = i + 1;
        while j < node_count {
            let bound = (theta[i] * theta[j] * max_rate).min(1.0);
            j += Geometric::new(bound).unwrap().sample(&mut rng) as usize;
            if j < node_count {
                let rates = (node_blocks[i].iter())
                    .flat_map(|&r| node_blocks[j].map(|s| block_matrix[(r, s)] / 4.0));
                if rng.random::<f64>() * bound < theta[i] * theta[j] * rates.sum::<f64>() {
                    edges.insert([i as u32, j as u32]);
                }
            }
            j += 1;
        }
    }
    let labels = Some(Labels {
        classes: (0..block_count).map(|r| r.to_string()).collect(),
        node_classes: node_blocks.iter().map(|&[r, s]| (r == s).then_some(r as u32)).collect(),
    });
    let graph = Graph::new(GraphParts {
        labels,
        ..Graph::from_edges(node_count, edges.into_iter().collect()).into_parts()
    })
    .unwrap();
    PlantedGraph { graph, node_blocks, block_matrix }
}
