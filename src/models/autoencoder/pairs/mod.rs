//! The reconstruction loss, in which edges and non-edges each have a total weight of 0.5.
//!
//! With logits x, s = twice the training edges, and sp(x) = ln(1 + eˣ), over ordered pairs:
//!
//! ```text
//! L = Σ over edges and the diagonal of sp(-x) / 2s  +  Σ over non-edges of sp(x) / 2(n² - s)
//! ```
//!
//! The first sum has few terms, and is always exact. The second is exact or estimated by sampling.

mod dense;
mod sparse;
mod throughput;

pub use dense::DenseNegativeLoss;
use sparse::{Label, accumulate_pair_loss};
pub use throughput::KernelThroughput;

use super::Config;
use super::Embedding;
use crate::graph::{NegativeSampler, Node, Pair};
use crate::linalg::Matrix;
use crate::rng::{Rng, RngStream};
use crate::settings::{Choice, NamedOption, OptionTable};
use crate::state_dict::impl_stateful;

/// The maximum node count at which a step on all pairs is fast enough for interactive use.
const MAX_NODES_FOR_ALL_PAIRS: usize = 5000;

/// The non-edges in the reconstruction loss: an option of the `pairs` setting.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum NegativeSampling {
    All,
    Sampled,
}

impl OptionTable for NegativeSampling {
    fn iter_options() -> impl Iterator<Item = Self> {
        [Self::All, Self::Sampled].into_iter()
    }
}

impl NamedOption for NegativeSampling {
    fn choice(&self) -> Choice {
        match self {
            Self::All => Choice {
                name: "all",
                label: "All pairs",
                help: "The exact sum over all n² pairs, as in the paper.",
            },
            Self::Sampled => Choice {
                name: "sampled",
                label: "Sampled non-edges",
                help: "An unbiased estimate of the same loss, whose cost follows the edges.",
            },
        }
    }
}

impl NegativeSampling {
    /// Returns `requested` or, if it is `None`, the default for `node_count` nodes.
    pub fn resolve_for_node_count(requested: Option<Self>, node_count: usize) -> Self {
        let default = if node_count <= MAX_NODES_FOR_ALL_PAIRS { Self::All } else { Self::Sampled };
        requested.unwrap_or(default)
    }
}

pub struct ReconstructionLoss {
    edges: Vec<Pair>,
    /// Samples non-edges, including held-out edges, because excluding those would leak their
    /// positions.
    negative_sampler: NegativeSampler,
    dense_loss: DenseNegativeLoss,
    is_pending: bool,
    rng: Rng,
}

impl ReconstructionLoss {
    /// `edges` are the training edges, sorted.
    pub fn new(node_count: usize, edges: &[Pair], seed: u32) -> Self {
        Self {
            edges: edges.to_vec(),
            negative_sampler: NegativeSampler::new(node_count, edges, None),
            dense_loss: DenseNegativeLoss::default(),
            is_pending: false,
            rng: RngStream::NonEdges.create_rng(seed),
        }
    }

    /// Whether [`Self::begin_sum`] has been called since the last [`Self::compute_loss`].
    pub fn is_pending(&self) -> bool {
        self.is_pending
    }

    /// Starts the all-pairs sum of the next [`Self::compute_loss`], so that workers can compute its
    /// shards. Repeated calls return the same sum.
    pub fn begin_sum(&mut self, embedding: &Embedding) -> &mut DenseNegativeLoss {
        if !self.is_pending {
            self.is_pending = true;
            self.dense_loss.begin_sum(&self.edges, embedding);
        }
        &mut self.dense_loss
    }

    /// Returns the loss of `embedding`, and sets column i of `grad_logits_z` (latent × n) to
    /// Σⱼ (∂loss/∂logitᵢⱼ) zⱼ, where each pair contributes to both of its endpoints.
    pub fn compute_loss(
        &mut self,
        config: &Config,
        embedding: &Embedding,
        grad_logits_z: &mut Matrix,
    ) -> f64 {
        let node_count = grad_logits_z.ncols();
        let arc_count = 2.0 * self.edges.len() as f64;
        // Each unordered pair represents two ordered pairs, which cancels the factor of 2 in L.
        let positive_weight = 1.0 / arc_count;
        let negative_weight = 1.0 / ((node_count as f64).powi(2) - arc_count);
        grad_logits_z.fill(0.0);

        let edges = self.edges.iter().copied();
        let edge_loss =
            accumulate_pair_loss(edges, Label::Positive, positive_weight, embedding, grad_logits_z);
        let diagonal = (0..node_count as Node).map(|node| [node, node]);
        let diagonal_weight = positive_weight / 2.0;
        let diagonal_loss = accumulate_pair_loss(
            diagonal,
            Label::Positive,
            diagonal_weight,
            embedding,
            grad_logits_z,
        );
        let negative_loss =
            match NegativeSampling::resolve_for_node_count(config.negative_sampling, node_count) {
                NegativeSampling::All => {
                    self.begin_sum(embedding).finish_sum(negative_weight, grad_logits_z)
                }
                NegativeSampling::Sampled => {
                    let non_edge_count = self.negative_sampler.count();
                    let requested = self.edges.len().saturating_mul(config.negatives_per_edge);
                    let sample_size = non_edge_count.min(requested as u64) as usize;
                    let negatives =
                        self.negative_sampler.sample_stratified_pairs(sample_size, &mut self.rng);
                    let weight =
                        negative_weight * non_edge_count as f64 / sample_size.max(1) as f64;
                    accumulate_pair_loss(
                        negatives,
                        Label::Negative,
                        weight,
                        embedding,
                        grad_logits_z,
                    )
                }
            };
        self.is_pending = false;
        edge_loss + diagonal_loss + negative_loss
    }
}

impl_stateful!(ReconstructionLoss, |loss| { "negative_sampling" in Rng => loss.rng });
