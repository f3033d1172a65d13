//! The soft memberships q = softmax(z), and the block model's sufficient statistics under them.

use itertools::izip;
use nalgebra::{DMatrix, DVector};

use crate::linalg::matmul::matmul_transposed;
use crate::linalg::{CsrMatrix, Matrix, column, column_mut, simd};
use crate::state_dict::impl_stateful;

/// The pseudocount of edges, in one node pair, that is added to each entry of Π so that no entry is
/// 0 or 0 / 0.
pub const PSEUDO_EDGE_COUNT: f64 = 0.1;
/// The floor on a logit relative to the node's largest. Products of smaller memberships would be
/// subnormal, which is very slow on many processors.
const MIN_RELATIVE_LOGIT: f32 = -30.0;

/// The side of each block and of each node in a bipartite graph.
pub struct Bipartition {
    pub blocks: Vec<bool>,
    pub nodes: Vec<bool>,
}

/// The memberships q and the products derived from them. Each dense matrix is blocks × nodes.
pub struct Memberships {
    /// The binary adjacency matrix A, without self-loops.
    pub adjacency: CsrMatrix,
    pub theta: Vec<f32>,
    pub bipartition: Option<Bipartition>,
    pub q: Matrix,
    pub log_q: Matrix,
    /// Column i is θᵢ qᵢ, as of the last [`Self::compute_statistics`].
    pub theta_q: Matrix,
    /// Column i is Σⱼ Aᵢⱼ qⱼ, as of the last [`Self::compute_statistics`].
    pub adjacency_q: Matrix,
}

/// Expected counts under q. The sums over node pairs are over ordered pairs.
pub struct SufficientStatistics {
    /// Σᵢ qᵢ: the size of each block.
    pub sizes: DVector<f64>,
    /// Σᵢ θᵢ qᵢ: the sum of the degree parameters θ in each block.
    pub theta_sums: DVector<f64>,
    /// Σᵢⱼ Aᵢⱼ qᵢ qⱼᵀ: the edge count between each two blocks.
    pub edge_counts: DMatrix<f64>,
    /// Σ_{i≠j} θᵢ θⱼ qᵢ qⱼᵀ: the θ-weighted pair count between each two blocks.
    pub pair_counts: DMatrix<f64>,
}

impl SufficientStatistics {
    /// Returns the Π that minimizes the objective: smoothed edge counts over pair counts.
    pub fn compute_block_matrix(&self) -> DMatrix<f64> {
        self.edge_counts
            .add_scalar(PSEUDO_EDGE_COUNT)
            .component_div(&self.pair_counts.add_scalar(1.0))
    }
}

impl Memberships {
    /// Creates memberships from `q`, which must contain only ones and zeros. `log_q` starts at 0,
    /// which makes q log q exact.
    pub fn new(
        adjacency: CsrMatrix,
        theta: Vec<f32>,
        bipartition: Option<Bipartition>,
        q: Matrix,
    ) -> Self {
        let zeros = || Matrix::zeros(q.nrows(), q.ncols());
        Self {
            adjacency,
            theta,
            bipartition,
            log_q: zeros(),
            theta_q: zeros(),
            adjacency_q: zeros(),
            q,
        }
    }

    /// Sets `q` and `log_q` to the softmax of each column of `logits`. In a bipartite graph, the
    /// blocks on the other side from a node are masked.
    pub fn set_from_logits(&mut self, logits: &Matrix) {
        let block_count = logits.nrows();
        self.log_q.as_mut_slice().copy_from_slice(logits.as_slice());
        for (node, logits) in self.log_q.as_mut_slice().chunks_exact_mut(block_count).enumerate() {
            if let Some(Bipartition { blocks, nodes }) = &self.bipartition {
                for (logit, &block_side) in izip!(&mut *logits, blocks) {
                    if block_side != nodes[node] {
                        *logit = f32::NEG_INFINITY;
                    }
                }
            }
            let max = logits.iter().fold(f32::MIN, |max, &z| if z > max { z } else { max });
            for z in logits {
                *z = if *z - max < MIN_RELATIVE_LOGIT { MIN_RELATIVE_LOGIT } else { *z - max };
            }
        }
        let q = self.q.as_mut_slice();
        let log_q = self.log_q.as_mut_slice();
        simd::exp_into(q, log_q);
        for (q, log_q) in
            izip!(q.chunks_exact_mut(block_count), log_q.chunks_exact_mut(block_count))
        {
            let sum: f32 = q.iter().sum();
            let scale = sum.recip();
            let log_sum = sum.ln();
            q.iter_mut().for_each(|q| *q *= scale);
            log_q.iter_mut().for_each(|log_q| *log_q -= log_sum);
        }
    }

    /// Returns the sufficient statistics under `q`, and updates `theta_q` and `adjacency_q`. Takes
    /// O(edges · blocks + nodes · blocks²) time.
    pub fn compute_statistics(&mut self) -> SufficientStatistics {
        let block_count = self.q.nrows();
        let mut sizes = DVector::<f64>::zeros(block_count);
        let mut theta_sums = DVector::<f64>::zeros(block_count);
        for (node, &theta) in self.theta.iter().enumerate() {
            let q = column(&self.q, node);
            let theta_q = column_mut(&mut self.theta_q, node);
            for (q, theta_q, size, theta_sum) in
                izip!(q, theta_q, sizes.as_mut_slice(), theta_sums.as_mut_slice())
            {
                *theta_q = theta * q;
                *size += f64::from(*q);
                *theta_sum += f64::from(*theta_q);
            }
        }
        self.adjacency.multiply(&self.q, &mut self.adjacency_q);
        let compute_symmetric_product = |a, b| {
            let mut product = Matrix::zeros(block_count, block_count);
            matmul_transposed(&mut product, a, b);
            (&product + product.transpose()).map(|sum| f64::from(sum) / 2.0)
        };
        // The sum over all pairs factorizes. Subtracting the terms with i = j avoids an O(n²) loop.
        let pair_counts = &theta_sums * theta_sums.transpose()
            - compute_symmetric_product(&self.theta_q, &self.theta_q);
        SufficientStatistics {
            sizes,
            theta_sums,
            edge_counts: compute_symmetric_product(&self.q, &self.adjacency_q),
            pair_counts: pair_counts.map(|count| count.max(0.0)),
        }
    }
}

impl_stateful!(Bipartition, |bipartition| { "block_partitions" => bipartition.blocks[..] });
impl_stateful!(Memberships, |memberships| { "" => memberships.bipartition });
