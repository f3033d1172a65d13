//! Detects overlap: groups whose edge rates are a convex combination of those of two other groups.
//!
//! A *group* is a block of the hard partition. A *mixed* group needs no row of Π: its edge counts
//! are encoded as Poisson draws around the combined rates, which is shorter only if the combination
//! fits. The remaining *pure* groups are the blocks of the overlapping model.

use itertools::Itertools;
use nalgebra::DMatrix;

use super::agglomerative::MAX_AUTO_BLOCKS;
use super::partition::Partition;
use crate::linalg::argmin;

/// A mixing weight is quantized to a multiple of 1 / `WEIGHT_LEVELS`, strictly between 0 and 1.
const WEIGHT_LEVELS: f64 = 16.0;
/// The maximum ratio of pure groups to mixed groups in an overlapping model. Among many groups, one
/// can lie between two others by chance.
const MAX_PURE_GROUPS_PER_MIXED: usize = 5;

/// The groups of a partition, each expressed as a convex combination of the pure groups.
#[derive(Clone)]
pub struct Mixture {
    pub pure_groups: Vec<usize>,
    /// The mixing weights, groups × groups. Column g contains the memberships of group g, which are
    /// 0 outside `pure_groups`.
    pub weights: DMatrix<f64>,
    /// The description length of the graph, in nats.
    pub length: f64,
}

/// The Poisson model of a partition's edge counts. Both matrices are groups × groups.
struct GroupRates<'a> {
    partition: &'a Partition<'a>,
    /// The number of node pairs between two groups, weighted by degree under degree correction.
    pair_counts: DMatrix<f64>,
    /// Edges per pair, with a pseudocount of 0.5 edges.
    rates: DMatrix<f64>,
}

/// An approximation of one group's rates by `weight · parents[0] + (1 − weight) · parents[1]`.
#[derive(Clone, Copy)]
struct ConvexFit {
    chi_squared: f64,
    parents: [usize; 2],
    weight: f64,
}

/// Returns `partition` without overlap, whose description length is `length`, followed by mixtures
/// with one more mixed group each, for as long as the description length decreases.
pub fn find_mixtures(partition: &Partition, length: f64) -> Vec<Mixture> {
    let group_count = partition.block_count();
    let groups = (0..group_count).collect_vec();
    let weights = DMatrix::identity(group_count, group_count);
    let mut mixtures = vec![Mixture { pure_groups: groups.clone(), weights, length }];
    if group_count > MAX_AUTO_BLOCKS {
        return mixtures;
    }
    let rates = GroupRates::new(partition);
    let length_without_counts = length - partition.compute_edge_count_length(&groups);
    let residuals = (0..group_count)
        .filter_map(|group| Some((group, rates.fit_group(group, &groups)?.chi_squared)));
    for (group, _) in residuals.sorted_by(|(_, a), (_, b)| a.total_cmp(b)) {
        let previous = &mixtures[mixtures.len() - 1];
        let Some(fit) = rates.fit_group(group, &previous.pure_groups) else { continue };
        let mut next = previous.clone();
        next.pure_groups.retain(|&other| other != group);
        for mut memberships in next.weights.column_iter_mut() {
            let membership = std::mem::take(&mut memberships[group]);
            memberships[fit.parents[0]] += fit.weight * membership;
            memberships[fit.parents[1]] += (1.0 - fit.weight) * membership;
        }
        next.length = length_without_counts + rates.compute_edge_count_length(&next);
        if next.length >= previous.length {
            break;
        }
        mixtures.push(next);
    }
    mixtures.retain(|mixture| {
        let pure_count = mixture.pure_groups.len();
        let mixed_count = group_count - pure_count;
        mixed_count == 0 || mixed_count * MAX_PURE_GROUPS_PER_MIXED >= pure_count
    });
    mixtures
}

impl<'a> GroupRates<'a> {
    fn new(partition: &'a Partition<'a>) -> Self {
        let group_count = partition.block_count();
        let mass =
            if partition.degree_corrected { &partition.degree_sums } else { &partition.sizes };
        let pair_counts = DMatrix::from_fn(group_count, group_count, |r, s| {
            (mass[r] as f64 * mass[s] as f64).max(1.0) / if r == s { 2.0 } else { 1.0 }
        });
        let rates = pair_counts.map_with_location(|r, s, pair_count| {
            (partition.edge_counts(r)[s] as f64 + 0.5) / pair_count
        });
        Self { partition, pair_counts, rates }
    }

    /// Fits the rates of `group` by weighted least squares, over all pairs of `pure_groups` on its
    /// side of the bipartition. Returns the best fit, or `None` if there is no such pair.
    fn fit_group(&self, group: usize, pure_groups: &[usize]) -> Option<ConvexFit> {
        let sides = &self.partition.block_sides;
        let parents =
            pure_groups.iter().copied().filter(|&r| r != group && sides[r] == sides[group]);
        // A Poisson rate estimate has variance rate / pairs.
        let precisions = (self.pair_counts.column(group))
            .zip_map(&self.rates.column(group), |pair_count, rate| pair_count / rate);
        let residuals = (self.rates)
            .map_with_location(|t, _, rate| (rate - self.rates[(t, group)]) * precisions[t].sqrt());
        let gram = residuals.tr_mul(&residuals);
        let fits = parents.array_combinations().map(|[a, b]| {
            let (aa, ab, bb) = (gram[(a, a)], gram[(a, b)], gram[(b, b)]);
            let optimum = (bb - ab) / (aa - 2.0 * ab + bb).max(f64::MIN_POSITIVE);
            let weight =
                (optimum * WEIGHT_LEVELS).round().clamp(1.0, WEIGHT_LEVELS - 1.0) / WEIGHT_LEVELS;
            let complement = 1.0 - weight;
            let chi_squared = weight * weight * aa
                + 2.0 * weight * complement * ab
                + complement * complement * bb;
            ConvexFit { chi_squared, parents: [a, b], weight }
        });
        let fits = fits.collect_vec();
        fits.get(argmin(fits.iter().map(|fit| fit.chi_squared))).copied()
    }

    /// Returns the code length of the edge counts under `mixture`: the usual code among the pure
    /// groups, the parameters of each mixed group, and a Poisson code for every other count.
    fn compute_edge_count_length(&self, mixture: &Mixture) -> f64 {
        let Mixture { pure_groups, weights, .. } = mixture;
        let group_count = self.partition.block_count();
        let terms = &self.partition.context.description_length;
        let means = (weights.transpose() * &self.rates * weights).component_mul(&self.pair_counts);
        let entries = (0..group_count).flat_map(|r| (0..=r).map(move |s| (r, s)));
        let mixed_entries = entries.filter(|&(r, s)| weights[(r, r)] * weights[(s, s)] == 0.0);
        let poisson_nlls = mixed_entries.map(|(r, s)| {
            let mean = means[(r, s)];
            let count = self.partition.edge_counts(r)[s];
            mean - count as f64 * mean.ln() + terms.ln_factorial(count)
        });
        // Each mixed group is one of `others + 1` groups, with two parents among the `others` and a
        // quantized weight.
        let count_choices = |others: usize| ((others + 1) * others * (others - 1) / 2) as f64;
        let parameter_lengths = (pure_groups.len()..group_count)
            .map(|others| (count_choices(others) * (WEIGHT_LEVELS - 1.0)).ln());
        self.partition.compute_edge_count_length(pure_groups)
            + parameter_lengths.sum::<f64>()
            + poisson_nlls.sum::<f64>()
    }
}
