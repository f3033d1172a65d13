//! A precomputed transpose of a sparse matrix, for products that are repeated at every step.
//!
//! [`CsrMatrix::multiply_transposed`] writes to memory for every stored entry. This type computes
//! the same sums in registers, at the cost of a copy of the matrix.

use super::simd::vectorized;
use super::strip::{Strip, for_each_strip};
use super::{CsrMatrix, Matrix, parallel};

/// The rows of S are partitioned into tiles with about this many entries per column. That amortizes
/// storing each sum, while the tile's part of the dense matrix still fits in cache.
const ENTRIES_PER_TILE_COLUMN: usize = 16;
const COLUMNS_PER_CHUNK: usize = 256;

/// The transpose Sᵀ of a sparse matrix S.
pub struct TiledTranspose {
    /// The horizontal concatenation of the tiles is Sᵀ.
    tiles: Vec<CsrMatrix>,
    shape: (usize, usize),
}

impl TiledTranspose {
    /// Transposes `matrix`.
    pub fn new(matrix: &CsrMatrix) -> Self {
        let (nrows, ncols) = (matrix.nrows(), matrix.ncols());
        let tile_count = (matrix.values().len() / ncols / ENTRIES_PER_TILE_COLUMN).max(1);
        let tile_rows = nrows.div_ceil(tile_count).max(1);
        let build_tile = |start: usize| matrix.transpose_rows(start..nrows.min(start + tile_rows));
        Self {
            tiles: (0..nrows).step_by(tile_rows).map(build_tile).collect(),
            shape: (ncols, nrows),
        }
    }

    /// Computes Sᵀ·M, with the shapes and the result of [`CsrMatrix::multiply_transposed`].
    pub fn multiply(&self, dense: &Matrix, out: &mut Matrix) {
        let dim = dense.nrows();
        assert_eq!(((out.ncols(), dense.ncols()), out.nrows()), (self.shape, dim));
        parallel::for_each_chunk(
            out.as_mut_slice(),
            COLUMNS_PER_CHUNK * dim,
            |chunk_index, out| {
                out.fill(0.0);
                let mut dense = dense.as_slice();
                for tile in &self.tiles {
                    let rows = (chunk_index * COLUMNS_PER_CHUNK..).zip(out.chunks_exact_mut(dim));
                    vectorized!(simd => for (row, out) in rows {
                        for_each_strip!(simd, dim, |offset, zeros| {
                            let sum = zeros.load(simd, &out[offset..]);
                            tile.accumulate_strip(simd, row, dense, offset, sum, out);
                        });
                    });
                    dense = &dense[tile.ncols() * dim..];
                }
            },
        );
    }
}
