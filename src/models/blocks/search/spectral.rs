//! The spectral embedding that k-means clusters to propose partitions.

use crate::linalg::{CsrMatrix, Matrix, compute_leading_eigenvectors};
use crate::rng::Rng;

const EIGENVECTOR_COUNT: usize = 32;
const POWER_ITERATIONS: usize = 12;

/// Returns eigenvectors × nodes: the eigenvectors of (D + τI)^-½ A (D + τI)^-½, where τ is the mean
/// degree, whose eigenvalues are largest in magnitude. Negative eigenvalues are included because
/// they carry disassortative structure.
pub fn compute_spectral_embedding(
    adjacency: &CsrMatrix,
    degrees: &[usize],
    rng: &mut Rng,
) -> Matrix {
    let node_count = degrees.len();
    // Without τ, the leading eigenvectors localize on small components and dangling paths.
    let mean_degree = adjacency.values().len() as f32 / node_count as f32;
    let scales: Vec<f32> =
        degrees.iter().map(|&degree| (degree as f32 + mean_degree).sqrt().recip()).collect();
    let mut regularized = CsrMatrix::new(node_count);
    for i in 0..node_count {
        regularized.push_row(adjacency.row(i).map(|(j, _)| (j, scales[i] * scales[j as usize])));
    }
    // Iterating on the squared matrix orders the eigenvalues by magnitude.
    let mut intermediate = Matrix::zeros(EIGENVECTOR_COUNT.min(node_count), node_count);
    compute_leading_eigenvectors(intermediate.shape(), POWER_ITERATIONS, rng, |vectors, output| {
        regularized.multiply(vectors, &mut intermediate);
        regularized.multiply(&intermediate, output);
    })
}
