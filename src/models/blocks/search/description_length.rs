//! The description length of a graph under a stochastic block model, in nats.
//!
//! It is the sum of four code lengths: the partition, the edge counts between blocks, the degree
//! sequence (with degree correction only), and the graph given all of those. The last is the
//! entropy of Peixoto's microcanonical block model.
//!
//! Notation: N nodes, E edges and B blocks. Block r has n_r nodes, degree sum e_r and m_rr internal
//! edges. Blocks r ≠ s have m_rs edges between them. Node i has degree k_i. ((n, k)) is the
//! multiset coefficient: the number of ways to distribute k items among n bins.

use std::f64::consts::LN_2;

use itertools::Itertools;

/// The largest concentration α of the Pólya urn code. A degree sequence that is more uniform than
/// this needs no degree correction.
const MAX_URN_CONCENTRATION: usize = 8;

/// The statistics that determine one block's term of the description length.
#[derive(Clone, Copy, Default)]
pub struct BlockStats {
    /// The block's node count n_r.
    pub node_count: usize,
    /// The block's degree sum e_r.
    pub degree_sum: usize,
    /// The block's internal edge count m_rr.
    pub internal_edge_count: usize,
}

/// Evaluates the terms of the description length for partitions of one graph.
pub struct DescriptionLength {
    /// ln x! for every count x that a partition of the graph can produce.
    ln_factorials: Vec<f64>,
    node_count: usize,
    edge_count: usize,
    /// The part of degree correction that is independent of the partition: the code length of the
    /// degree sequence, minus Σ ln k_i!.
    degree_term: f64,
}

impl DescriptionLength {
    pub fn new(degrees: &[usize], max_block_count: usize) -> Self {
        let node_count = degrees.len();
        let degree_sum = degrees.iter().sum::<usize>();
        let max_count = degree_sum + MAX_URN_CONCENTRATION * node_count + max_block_count.pow(2);
        let ln_factorials = (0..=max_count).scan(0.0, |sum, x| {
            *sum += (x.max(1) as f64).ln();
            Some(*sum)
        });
        let mut terms = Self {
            ln_factorials: ln_factorials.collect(),
            node_count,
            edge_count: degree_sum / 2,
            degree_term: 0.0,
        };
        let histogram_lengths = [1.0, 2.0, 4.0, 8.0]
            .map(|bins_per_octave| terms.compute_histogram_length(degrees, bins_per_octave));
        let urn_lengths = [1, 2, 4, MAX_URN_CONCENTRATION]
            .map(|alpha| terms.compute_polya_code_length(degrees, alpha));
        // Use the shortest of eight codes, plus 3 bits to identify it. No code depends on the
        // partition, so moving the hubs into a separate block cannot shorten the degree sequence.
        let lengths = histogram_lengths.into_iter().chain(urn_lengths);
        let sequence_length = lengths.fold(f64::MAX, f64::min) + 3.0 * LN_2;
        let ln_stub_orderings: f64 = degrees.iter().map(|&degree| terms.ln_factorial(degree)).sum();
        terms.degree_term = sequence_length - ln_stub_orderings;
        terms
    }

    /// Returns the code length of `degrees` as 2E draws from a Pólya urn that starts with `alpha`
    /// balls per node (a Dirichlet-multinomial): ln ((αN, 2E)) − Σ ln ((α, k_i)).
    fn compute_polya_code_length(&self, degrees: &[usize], alpha: usize) -> f64 {
        let node_terms: f64 =
            degrees.iter().map(|&degree| self.ln_multichoose(alpha, degree)).sum();
        self.ln_multichoose(alpha * self.node_count, 2 * self.edge_count) - node_terms
    }

    /// Returns the code length of `degrees` under a histogram with logarithmic bins, which fits any
    /// tail. It encodes the range of bins, their counts, each node's bin, and each node's degree
    /// uniformly within that bin.
    fn compute_histogram_length(&self, degrees: &[usize], bins_per_octave: f64) -> f64 {
        struct Bin {
            width: usize,
            node_count: usize,
        }
        let mut degree_counts = vec![0; degrees.iter().max().map_or(0, |max| 2 * max + 2)];
        for &degree in degrees {
            degree_counts[degree] += 1;
        }
        let get_bin_index =
            |degree: &usize| (bins_per_octave * (*degree as f64 + 1.0).log2()) as usize;
        let chunks = (0..degree_counts.len()).chunk_by(get_bin_index);
        let bins = chunks.into_iter().map(|(_, bin_degrees)| {
            bin_degrees.fold(Bin { width: 0, node_count: 0 }, |bin, degree| Bin {
                width: bin.width + 1,
                node_count: bin.node_count + degree_counts[degree],
            })
        });
        let mut bins = bins.skip_while(|bin| bin.node_count == 0).collect_vec();
        while bins.pop_if(|bin| bin.node_count == 0).is_some() {}
        let bin_terms = bins.iter().map(|bin| {
            bin.node_count as f64 * (bin.width as f64).ln() - self.ln_factorial(bin.node_count)
        });
        let range_length = 2.0 * (bins.len() as f64).ln();
        let histogram_length = range_length + self.ln_multichoose(bins.len(), self.node_count);
        histogram_length + self.ln_factorial(self.node_count) + bin_terms.sum::<f64>()
    }

    /// Returns ln `x`! from the lookup table.
    #[inline(always)]
    pub fn ln_factorial(&self, x: usize) -> f64 {
        self.ln_factorials[x]
    }

    /// Returns the log of the multiset coefficient ((`bin_count`, `item_count`)).
    fn ln_multichoose(&self, bin_count: usize, item_count: usize) -> f64 {
        let separator_count = bin_count.saturating_sub(1);
        self.ln_factorial(item_count + separator_count)
            - self.ln_factorial(item_count)
            - self.ln_factorial(separator_count)
    }

    /// Returns −ln m_rs!, the term of two distinct blocks with `edge_count` edges between them.
    #[inline(always)]
    pub fn compute_pair_term(&self, edge_count: usize) -> f64 {
        -self.ln_factorial(edge_count)
    }

    /// Returns the term of one block: e_r ln n_r − ln n_r! − ln (2 m_rr)!!. With degree correction,
    /// ln e_r! replaces e_r ln n_r.
    #[inline(always)]
    pub fn compute_block_term(&self, degree_corrected: bool, stats: BlockStats) -> f64 {
        let BlockStats { node_count, degree_sum, internal_edge_count } = stats;
        // ln n = ln n! − ln (n − 1)!, from the table.
        let ln_size = self.ln_factorial(node_count) - self.ln_factorial(node_count.max(1) - 1);
        let stub_term = if degree_corrected {
            self.ln_factorial(degree_sum)
        } else {
            degree_sum as f64 * ln_size
        };
        stub_term
            - self.ln_factorial(node_count)
            - self.ln_factorial(internal_edge_count)
            - internal_edge_count as f64 * LN_2
    }

    /// Returns the terms that belong to no single block: ln N for B, ln ((B, N − B)) for the block
    /// sizes, ln N! for the assignment, −ln B! because blocks are unordered, and the degree term.
    pub fn compute_global_term(
        &self,
        degree_corrected: bool,
        block_count: usize,
        internal_edge_count: usize,
    ) -> f64 {
        // Given the degrees and each m_rs, each m_rr is determined, so its code length is deducted.
        let degree_term = if degree_corrected {
            self.degree_term - self.ln_multichoose(block_count, internal_edge_count)
        } else {
            0.0
        };
        let sizes_length = (self.node_count as f64).ln()
            + self.ln_multichoose(block_count, self.node_count - block_count);
        sizes_length + self.ln_factorial(self.node_count) - self.ln_factorial(block_count)
            + degree_term
    }

    /// Returns the code length of the edge counts: ln (E + 1) for the number of internal edges,
    /// ln ((B, internal)) for the diagonal, and ln ((B (B − 1) / 2, external)) for the rest.
    pub fn compute_edge_count_term(
        &self,
        block_count: usize,
        internal_edge_count: usize,
        external_edge_count: usize,
    ) -> f64 {
        let split_length = f64::from(block_count > 1) * (self.edge_count as f64 + 1.0).ln();
        split_length
            + self.ln_multichoose(block_count, internal_edge_count)
            + self.ln_multichoose(block_count * (block_count - 1) / 2, external_edge_count)
    }
}
