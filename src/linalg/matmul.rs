//! Dense matrix multiplication.
//!
//! nalgebra's implementation first packs both operands into panels. Here one dimension is only a
//! model's hidden or latent size, and in Wasm the packing would take as long as the arithmetic.

use fearless_simd::{f32x4, prelude::*};
use itertools::izip;

use super::simd::{add_scaled_array, vectorized};
use super::{Matrix, column, parallel};

/// The number of output columns that the microkernel accumulates at once. At two vectors per
/// column, the accumulators use eight of Wasm's sixteen registers.
pub const KERNEL_COLUMNS: usize = 4;
/// The number of operand columns that [`matmul_transposed`] processes per pass, so that they stay
/// in cache.
const CACHE_BLOCK_COLUMNS: usize = 128;

/// Whether a product replaces the values of its output, or is added to them.
#[derive(Clone, Copy, PartialEq)]
pub enum OutputMode {
    Overwrite,
    Accumulate,
}

/// Computes `a · b` into `out`. The shapes are m × k, k × n and m × n.
pub fn matmul(out: &mut Matrix, mode: OutputMode, a: &Matrix, b: &Matrix) {
    assert_eq!((out.shape(), a.ncols()), ((a.nrows(), b.ncols()), b.nrows()));
    let nrows = a.nrows();
    parallel::for_each_column_chunk(out.as_mut_slice(), nrows, |first_column, out| {
        let groups = (first_column / KERNEL_COLUMNS..).zip(out.chunks_mut(KERNEL_COLUMNS * nrows));
        vectorized!(simd => for (group, out) in groups {
            let [b0, b1, b2, b3] = get_group_columns(group, b.ncols()).map(|index| column(b, index));
            let scales = izip!(b0, b1, b2, b3).map(|(b0, b1, b2, b3)| [*b0, *b1, *b2, *b3]);
            run_microkernel(simd, out, mode, nrows, a.as_slice(), scales);
        })
    });
}

/// Computes `out = a · bᵀ`. The shapes are m × k, n × k and m × n, where k is usually the node count.
pub fn matmul_transposed(out: &mut Matrix, a: &Matrix, b: &Matrix) {
    assert_eq!((out.shape(), a.ncols()), ((a.nrows(), b.nrows()), b.ncols()));
    let (nrows, ncols) = out.shape();
    out.fill(0.0);
    let a_blocks = a.as_slice().chunks(CACHE_BLOCK_COLUMNS * nrows);
    for (a, b) in a_blocks.zip(b.as_slice().chunks(CACHE_BLOCK_COLUMNS * ncols)) {
        vectorized!(simd => for (group, out) in out.as_mut_slice().chunks_mut(KERNEL_COLUMNS * nrows).enumerate() {
            let [b0, b1, b2, b3] = get_group_columns(group, ncols);
            let scales = b.chunks_exact(ncols).map(|b| [b[b0], b[b1], b[b2], b[b3]]);
            run_microkernel(simd, out, OutputMode::Accumulate, nrows, a, scales);
        });
    }
}

/// Returns the column indices of `group`. An incomplete last group repeats column `ncols - 1`, and
/// the microkernel discards the extra sums.
#[inline(always)]
fn get_group_columns(group: usize, ncols: usize) -> [usize; KERNEL_COLUMNS] {
    std::array::from_fn(|index| (KERNEL_COLUMNS * group + index).min(ncols - 1))
}

/// Computes Σₜ `scales[t][c]` · column t of `a` into column c of `out`.
///
/// `a` and `out` are column-major with `nrows` rows. `out` has at most [`KERNEL_COLUMNS`] columns.
#[inline(always)]
pub fn run_microkernel<S: Simd>(
    simd: S,
    out: &mut [f32],
    mode: OutputMode,
    nrows: usize,
    a: &[f32],
    scales: impl Iterator<Item = [f32; KERNEL_COLUMNS]> + Clone,
) {
    let terms = a.chunks_exact(nrows).zip(scales);
    let next_row = compute_row_blocks::<S, S::f32s, 2>(simd, out, mode, 0..nrows, &terms);
    let next_row = compute_row_blocks::<S, S::f32s, 1>(simd, out, mode, next_row..nrows, &terms);
    let next_row = compute_row_blocks::<S, f32x4<S>, 1>(simd, out, mode, next_row..nrows, &terms);
    for row in next_row..nrows {
        let mut sums = [0.0; KERNEL_COLUMNS];
        terms.clone().for_each(|(a, scales)| add_scaled_array(&mut sums, a[row], scales));
        for (out, sum) in out.chunks_exact_mut(nrows).zip(sums) {
            out[row] = if mode == OutputMode::Accumulate { out[row] + sum } else { sum };
        }
    }
}

/// Computes `rows` in complete blocks of `VECTOR_COUNT` vectors, and returns the first remaining row.
#[inline(always)]
fn compute_row_blocks<'a, S: Simd, V: SimdFloat<S, Element = f32>, const VECTOR_COUNT: usize>(
    simd: S,
    out: &mut [f32],
    mode: OutputMode,
    rows: std::ops::Range<usize>,
    terms: &(impl Iterator<Item = (&'a [f32], [f32; KERNEL_COLUMNS])> + Clone),
) -> usize {
    let (block_size, nrows) = (VECTOR_COUNT * V::LEN, rows.end);
    for start in (0..rows.len() / block_size).map(|block| rows.start + block * block_size) {
        let mut sums = [[V::splat(simd, 0.0); VECTOR_COUNT]; KERNEL_COLUMNS];
        for (a, scales) in terms.clone() {
            for (index, lanes) in a[start..start + block_size].chunks_exact(V::LEN).enumerate() {
                let lanes = V::from_slice(simd, lanes);
                for (sums, scale) in sums.iter_mut().zip(scales) {
                    sums[index] = lanes.mul_add(V::splat(simd, scale), sums[index]);
                }
            }
        }
        for (sums, out) in sums.iter().zip(out.chunks_exact_mut(nrows)) {
            let out_vectors = out[start..start + block_size].chunks_exact_mut(V::LEN);
            for (&sum, out) in sums.iter().zip(out_vectors) {
                let total = if mode == OutputMode::Accumulate {
                    V::from_slice(simd, out) + sum
                } else {
                    sum
                };
                total.store_slice(out);
            }
        }
    }
    nrows - rows.len() % block_size
}
