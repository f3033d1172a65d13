//! A sparse matrix in compressed sparse row (CSR) format.

use std::ops::Range;

use fearless_simd::Simd;

use super::simd::vectorized;
use super::strip::{Strip, add_scaled_strip, create_zero_strip_x4, for_each_strip};
use super::{Matrix, parallel};

/// A sparse `f32` matrix. The column indices of each row are strictly increasing.
#[derive(Debug, Clone, PartialEq)]
pub struct CsrMatrix {
    ncols: usize,
    /// Row `i` has the entries `row_offsets[i]..row_offsets[i + 1]`.
    row_offsets: Vec<usize>,
    column_indices: Vec<u32>,
    values: Vec<f32>,
}

impl CsrMatrix {
    /// Creates a matrix with `ncols` columns and no rows.
    pub fn new(ncols: usize) -> Self {
        Self { ncols, row_offsets: vec![0], column_indices: Vec::new(), values: Vec::new() }
    }

    /// Appends a row of `(column, value)` entries. Zero values are not stored.
    ///
    /// # Panics
    /// If a column index is out of range, or the indices are not strictly increasing.
    pub fn push_row(&mut self, entries: impl IntoIterator<Item = (u32, f32)>) {
        let row_start = self.column_indices.len();
        for (column, value) in entries.into_iter().filter(|&(_, value)| value != 0.0) {
            assert!((column as usize) < self.ncols);
            assert!(self.column_indices[row_start..].last().is_none_or(|&last| last < column));
            self.column_indices.push(column);
            self.values.push(value);
        }
        self.row_offsets.push(self.column_indices.len());
    }

    /// Returns the row offsets, the column indices and the values.
    pub fn as_raw_parts(&self) -> (&[usize], &[u32], &[f32]) {
        (&self.row_offsets, &self.column_indices, &self.values)
    }

    /// Inverts [`Self::as_raw_parts`]. Returns `None` unless the arrays are a valid CSR matrix with
    /// `ncols` columns and finite values.
    pub fn from_raw_parts(
        ncols: usize,
        row_offsets: Vec<usize>,
        column_indices: Vec<u32>,
        values: Vec<f32>,
    ) -> Option<Self> {
        Some(Self { ncols, row_offsets, column_indices, values }).filter(Self::is_valid)
    }

    fn is_valid(&self) -> bool {
        let Self { ncols, row_offsets, column_indices, values } = self;
        row_offsets.is_sorted()
            && row_offsets.last() == Some(&column_indices.len())
            && values.len() == column_indices.len()
            && (1..=u32::MAX as usize).contains(ncols)
            && column_indices.iter().all(|&column| (column as usize) < *ncols)
            && values.iter().all(|value| value.is_finite())
            && row_offsets
                .array_windows()
                .all(|&[start, end]| column_indices[start..end].is_sorted_by(|a, b| a < b))
    }

    /// Creates the `size` × `size` identity matrix.
    pub fn identity(size: usize) -> Self {
        let mut identity = Self::new(size);
        (0..size).for_each(|row| identity.push_row([(row as u32, 1.0)]));
        identity
    }

    pub fn is_identity(&self) -> bool {
        self.ncols == self.nrows()
            && (0..self.ncols).all(|row| self.row(row).eq([(row as u32, 1.0)]))
    }

    /// Returns a copy with `nrows` rows. The added rows are the rows of `source` with the same
    /// indices, truncated to this matrix's columns. They are empty if `source` is `None`.
    pub fn with_appended_rows(&self, nrows: usize, source: Option<&Self>) -> Self {
        let mut extended = self.clone();
        for row in self.nrows()..nrows {
            let entries = source.iter().flat_map(|source| source.row(row));
            extended.push_row(entries.filter(|&(column, _)| (column as usize) < self.ncols));
        }
        extended
    }

    /// Returns the transpose of the submatrix `rows`, of shape `ncols` × `rows.len()`.
    pub(super) fn transpose_rows(&self, rows: Range<usize>) -> Self {
        let mut columns = vec![Vec::new(); self.ncols];
        for (index, row) in (0..).zip(rows.clone()) {
            self.row(row).for_each(|(column, value)| columns[column as usize].push((index, value)));
        }
        let mut transposed = Self::new(rows.len());
        columns.into_iter().for_each(|entries| transposed.push_row(entries));
        transposed
    }

    pub fn nrows(&self) -> usize {
        self.row_offsets.len() - 1
    }

    pub fn ncols(&self) -> usize {
        self.ncols
    }

    /// The stored values, in row-major order.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    pub fn values_mut(&mut self) -> &mut [f32] {
        &mut self.values
    }

    /// Iterates over the `(column, value)` entries of `row`.
    #[inline(always)]
    pub fn row(&self, row: usize) -> impl ExactSizeIterator<Item = (u32, f32)> + '_ {
        let range = self.row_offsets[row]..self.row_offsets[row + 1];
        let columns = self.column_indices[range.clone()].iter().copied();
        columns.zip(self.values[range].iter().copied())
    }

    /// Computes S·M in the paper's convention: column i of `out` is Σⱼ Sᵢⱼ · column j of `dense`.
    ///
    /// `dense` is d × `ncols`, and `out` is d × `nrows`.
    pub fn multiply(&self, dense: &Matrix, out: &mut Matrix) {
        self.multiply_with_relu(dense, out, false);
    }

    /// [`Self::multiply`], fused with a ReLU if `apply_relu` is true.
    pub fn multiply_with_relu(&self, dense: &Matrix, out: &mut Matrix, apply_relu: bool) {
        let dim = dense.nrows();
        assert_eq!((dense.ncols(), out.shape()), (self.ncols, (dim, self.nrows())));
        let (dense, out) = (dense.as_slice(), out.as_mut_slice());
        // One overlapping strip for the last `dim % 4` values is faster than a pass for each value.
        let aligned_dim = if dim < 4 { dim } else { dim - dim % 4 };
        parallel::for_each_column_chunk(out, dim, |first_row, out| {
            vectorized!(simd => for (row, out) in (first_row..).zip(out.chunks_exact_mut(dim)) {
                for_each_strip!(simd, aligned_dim, |offset, zeros| {
                    self.accumulate_strip(simd, row, dense, offset, zeros, out);
                });
                if aligned_dim < dim {
                    self.accumulate_strip(simd, row, dense, dim - 4, create_zero_strip_x4(simd), out);
                }
                if apply_relu {
                    out.iter_mut().for_each(|sum| *sum = if *sum > 0.0 { *sum } else { 0.0 });
                }
            })
        });
    }

    /// Adds the strip at `offset` of output column `row` to `sum`, and stores the result in `out`.
    #[inline(always)]
    pub(super) fn accumulate_strip<S: Simd>(
        &self,
        simd: S,
        row: usize,
        dense: &[f32],
        offset: usize,
        mut sum: impl Strip<S>,
        out: &mut [f32],
    ) {
        for (column, value) in self.row(row) {
            let source = sum.load(simd, &dense[column as usize * out.len() + offset..]);
            sum = sum.mul_add_strip(simd, value, source);
        }
        sum.store(&mut out[offset..]);
    }

    /// Computes Sᵀ·M in the paper's convention, which is the backward pass of [`Self::multiply`].
    ///
    /// `dense` is d × `nrows`, and `out` is d × `ncols`.
    pub fn multiply_transposed(&self, dense: &Matrix, out: &mut Matrix) {
        let dim = dense.nrows();
        assert_eq!((dense.ncols(), out.shape()), (self.nrows(), (dim, self.ncols)));
        let (dense, out) = (dense.as_slice(), out.as_mut_slice());
        out.fill(0.0);
        vectorized!(simd => for (row, dense) in dense.chunks_exact(dim).enumerate() {
            for_each_strip!(simd, dim, |offset, zeros| {
                let source = zeros.load(simd, &dense[offset..]);
                for (column, value) in self.row(row) {
                    add_scaled_strip(simd, &mut out[column as usize * dim + offset..], value, source);
                }
            });
        });
    }
}
