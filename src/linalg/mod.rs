//! Dense and sparse matrices, and their SIMD kernels.
//!
//! A dense matrix is column-major and has **one column per node**, so that the values of a node
//! are contiguous. This is the transpose of the paper's convention: Z is n × d there, d × n here.

mod csr;
mod dense;
mod eigen;
mod kmeans;
pub mod matmul;
pub mod parallel;
pub mod simd;
mod strip;
mod transposed;

pub use csr::CsrMatrix;
pub use dense::{
    Matrix, center_columns, column, column_mut, compute_max_abs, copy_matrix, is_finite,
    normalize_columns, sample_glorot_uniform, softmax_columns, zip_apply,
};
pub use eigen::compute_leading_eigenvectors;
pub use kmeans::{argmin, kmeans};
pub use transposed::TiledTranspose;
