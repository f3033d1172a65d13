//! Ranks node pairs with a model that was fitted to every edge.

use serde::Serialize;

use super::candidates::{generate_candidates, is_candidate};
use super::explanation::{LinkExplanation, explain_link};
use super::{Calibration, ReliabilityBin};
use crate::graph::{Graph, Node, Pair};

use crate::models::blocks::Blocks;
use crate::train::Trainer;

/// A pair of nodes with its score.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ScoredLink {
    pub nodes: [Node; 2],
    /// The model's uncalibrated log-odds, by which links are ranked.
    pub score: f32,
    /// The calibrated probability of a link. Absent if the run held out no edges to calibrate on.
    pub probability: Option<f64>,
}

/// The output of a [`RefitJob`](super::RefitJob).
pub struct LinkPredictions {
    trainer: Trainer,

    calibration: Option<Calibration>,
    blocks: Option<Blocks>,
    /// The reliability diagram of the original run on its test edges.
    pub reliability: Vec<ReliabilityBin>,
}

#[derive(Clone, Copy)]
enum ScoreOrder {
    Ascending,
    Descending,
}

impl LinkPredictions {
    pub(super) fn new(
        trainer: Trainer,
        calibration: Option<Calibration>,
        reliability: Vec<ReliabilityBin>,
        blocks: Option<Blocks>,
    ) -> Self {
        Self { trainer, calibration, blocks, reliability }
    }

    pub fn graph(&self) -> &Graph {
        self.trainer.graph()
    }

    /// The `count` non-edges with the highest scores, of `node` or else of the whole graph.
    pub fn rank_missing_links(&self, node: Option<Node>, count: usize) -> Vec<ScoredLink> {
        let graph = self.graph();
        let pairs = match node {
            None => generate_candidates(graph, self.trainer.current_model(), count),
            Some(node) => (0..graph.node_count() as Node)
                .map(|other| [node.min(other), node.max(other)])
                .filter(|&pair| is_candidate(graph, pair))
                .collect(),
        };
        select_top_links(self.score_pairs(&pairs), node, count, ScoreOrder::Descending)
    }

    /// The `count` edges with the lowest scores, of `node` or else of the whole graph.
    pub fn rank_spurious_links(&self, node: Option<Node>, count: usize) -> Vec<ScoredLink> {
        let is_incident = |edge: &Pair| node.is_none_or(|node| edge.contains(&node));
        let edges: Vec<Pair> = self.graph().edges().iter().copied().filter(is_incident).collect();
        select_top_links(self.score_pairs(&edges), node, count, ScoreOrder::Ascending)
    }

    /// Explains the score of two different nodes, given in either order.
    pub fn explain_pair(&self, [i, j]: [Node; 2]) -> LinkExplanation {
        let sorted_link = self.score_pairs(&[[i.min(j), i.max(j)]]).remove(0);
        let link = ScoredLink { nodes: [i, j], ..sorted_link };
        explain_link(link, self.graph(), self.blocks.as_ref())
    }

    /// Scores `pairs`, each with the lower node first. A pair within one partition of a bipartite
    /// graph has probability 0.
    pub fn score_pairs(&self, pairs: &[Pair]) -> Vec<ScoredLink> {
        let create_link = |(&nodes, score): (&Pair, f32)| {
            let is_possible = self.graph().is_candidate_edge(nodes);
            let probability = self.calibration.as_ref().map(|calibration| {
                if is_possible { calibration.predict_probability(score) } else { 0.0 }
            });
            ScoredLink { nodes, score, probability }
        };
        pairs
            .iter()
            .zip(self.trainer.current_model().compute_log_odds(pairs))
            .map(create_link)
            .collect()
    }
}

/// The first `count` of `links` in `order`. A link that contains `source` is oriented to start there.
fn select_top_links(
    mut links: Vec<ScoredLink>,
    source: Option<Node>,
    count: usize,
    order: ScoreOrder,
) -> Vec<ScoredLink> {
    links.sort_by(|a, b| match order {
        ScoreOrder::Ascending => a.score.total_cmp(&b.score),
        ScoreOrder::Descending => b.score.total_cmp(&a.score),
    });
    links.truncate(count);
    for link in links.iter_mut().filter(|link| Some(link.nodes[1]) == source) {
        link.nodes.reverse();
    }
    links
}
