//! Describes each strong pattern in the block matrix Π in one sentence.

use itertools::Itertools;
use serde::Serialize;

use super::BlockEdgeCounts;
use crate::models::blocks::Blocks;

/// The minimum ratio between two edge rates that counts as a pattern.
const MIN_RATE_RATIO: f64 = 2.0;
/// The minimum edge count of an entry of Π that is described as a pattern.
const MIN_EDGE_COUNT: f64 = 5.0;

/// A community, a core, a periphery, or a pair of densely linked blocks.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct BlockPattern {
    /// The one-sentence description of the pattern, for display.
    pub text: String,
    /// The row and column of the entry of Π that `text` describes.
    pub cell: [usize; 2],
}

struct PatternDetector<'a> {
    blocks: &'a Blocks,
    counts: &'a BlockEdgeCounts,
    /// Whether the graph is bipartite. If so, no block has internal edges, so their absence is not
    /// a pattern.
    is_bipartite: bool,
}

/// Returns the patterns in decreasing order of their excess edges over a uniformly dense graph.
pub fn describe_patterns(
    blocks: &Blocks,
    counts: &BlockEdgeCounts,
    is_bipartite: bool,
) -> Vec<BlockPattern> {
    let block_count = counts.sizes.len();
    if block_count == 1 + usize::from(is_bipartite) {
        let has_tried_more =
            blocks.candidates.iter().any(|candidate| candidate.blocks > block_count);
        let text =
            "No block structure was found: splitting the nodes describes the edges no better.";
        return Vec::from_iter(
            has_tried_more.then(|| BlockPattern { text: text.into(), cell: [0, block_count - 1] }),
        );
    }
    let detector = PatternDetector { blocks, counts, is_bipartite };
    let count_excess_edges = |&cell: &(usize, usize)| {
        (detector.get_edge_rate(cell) - counts.density) * counts.pairs[cell]
    };
    (0..block_count)
        .flat_map(|r| (r..block_count).map(move |s| (r, s)))
        .filter(|&cell| counts.edges[cell] >= MIN_EDGE_COUNT)
        .sorted_by(|a, b| count_excess_edges(b).total_cmp(&count_excess_edges(a)))
        .filter_map(|(r, s)| {
            let text =
                if r == s { detector.describe_block(r) } else { detector.describe_pair(r, s) }?;
            Some(BlockPattern { text, cell: [r, s] })
        })
        .collect()
}

impl PatternDetector<'_> {
    fn get_edge_rate(&self, cell: (usize, usize)) -> f64 {
        self.blocks.block_matrix[cell].into()
    }

    /// Returns the mean rate of `cells`, weighted by pair count, or 0 if they contain no edge.
    fn compute_pooled_rate(&self, cells: impl IntoIterator<Item = (usize, usize)>) -> f64 {
        let mut observed_edges = 0.0;
        let mut expected_edges = 0.0;
        let mut pair_count = 0.0;
        for cell in cells {
            observed_edges += self.counts.edges[cell];
            expected_edges += self.get_edge_rate(cell) * self.counts.pairs[cell];
            pair_count += self.counts.pairs[cell];
        }
        if observed_edges > 0.0 { expected_edges / pair_count } else { 0.0 }
    }

    /// Whether the edge rate between `periphery` and `core` is at least `MIN_RATE_RATIO` times the
    /// internal rate of `periphery`, at most the internal rate of `core`, and at least the graph's
    /// density divided by `MIN_RATE_RATIO`.
    fn is_periphery(&self, periphery: usize, core: usize) -> bool {
        let cross_rate = self.get_edge_rate((core, periphery));
        cross_rate >= MIN_RATE_RATIO * self.get_edge_rate((periphery, periphery))
            && self.get_edge_rate((core, core)) >= cross_rate
            && cross_rate >= self.counts.density / MIN_RATE_RATIO
    }

    /// Describes block `r` if it is a community or a core.
    fn describe_block(&self, r: usize) -> Option<String> {
        let other_blocks = || (0..self.counts.sizes.len()).filter(|&s| s != r);
        let internal_rate = self.get_edge_rate((r, r));
        let external_rate = self.compute_pooled_rate(other_blocks().map(|s| (r, s)));
        if internal_rate < MIN_RATE_RATIO * external_rate
            || internal_rate < self.counts.density / MIN_RATE_RATIO
        {
            return None;
        }
        let kind =
            if other_blocks().any(|s| self.is_periphery(s, r)) { "core" } else { "community" };
        let ratio = format_ratio(internal_rate, external_rate, "outside");
        Some(format!("Block {r} is a {kind}: it links within itself {ratio}."))
    }

    /// Describes blocks `r` and `s` if they are a core and its periphery, or are densely linked.
    fn describe_pair(&self, r: usize, s: usize) -> Option<String> {
        let rate = self.get_edge_rate((r, s));
        let density = self.counts.density;
        if !self.is_bipartite {
            let is_match = |&(periphery, core): &(usize, usize)| self.is_periphery(periphery, core);
            if let Some((periphery, core)) = [(r, s), (s, r)].into_iter().find(is_match) {
                let internal_rate = self.compute_pooled_rate([(periphery, periphery)]);
                let ratio = format_ratio(rate, internal_rate, "within itself");
                return Some(format!(
                    "Block {periphery} is a periphery: it links to block {core} {ratio}."
                ));
            }
            let max_internal_rate = self.get_edge_rate((r, r)).max(self.get_edge_rate((s, s)));
            if rate >= density && rate >= MIN_RATE_RATIO * max_internal_rate {
                let internal_rate = self.compute_pooled_rate([(r, r), (s, s)]);
                let ratio = format_ratio(rate, internal_rate, "within themselves");
                return Some(format!("Blocks {r} and {s} link to each other {ratio}."));
            }
        }
        let ratio = format_ratio(rate, density, "an average pair of nodes");
        (rate >= MIN_RATE_RATIO * density)
            .then(|| format!("Blocks {r} and {s} link to each other {ratio}."))
    }
}

fn format_ratio(rate: f64, baseline_rate: f64, baseline_name: &str) -> String {
    match rate / baseline_rate {
        ratio if !ratio.is_finite() => format!("and never {baseline_name}"),
        ratio if ratio < 9.95 => format!("{ratio:.1} times more than {baseline_name}"),
        ratio => format!("{ratio:.0} times more than {baseline_name}"),
    }
}
