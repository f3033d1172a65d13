use fearless_simd::{Level, dispatch};
use npivgae::graph::build_normalized_adjacency;
use npivgae::linalg::matmul::{OutputMode, matmul, matmul_transposed};
use npivgae::linalg::{CsrMatrix, Matrix, TiledTranspose, simd};
use proptest::prelude::*;

use crate::fixtures::*;

proptest! {
    #![proptest_config(create_proptest_config(96))]

    #[test]
    fn dense_products_match_nalgebra(m in 1..70usize, k in 1..300usize, n in 1..40usize, seed: u32) {
        let (a, b) = (generate_random_matrix(m, k, seed.into()), generate_random_matrix(k, n, 7));
        let mut out = generate_random_matrix(m, n, 8);
        matmul(&mut out, OutputMode::Overwrite, &a, &b);
        assert_matrices_close(&out, &(&a * &b), 1e-4);
        matmul(&mut out, OutputMode::Accumulate, &a, &b);
        assert_matrices_close(&out, &(&a * &b * 2.0), 1e-4);
        matmul_transposed(&mut out, &a, &b.transpose());
        assert_matrices_close(&out, &(&a * &b), 1e-4);
    }

    #[test]
    fn sparse_products_match_dense_products(rows in 1..150usize, columns in 1..300usize, dim in 1..70usize) {
        let dense = generate_random_matrix(rows, columns, 1).map(|x| x.max(0.0));
        let mut sparse = CsrMatrix::new(columns);
        dense.row_iter().for_each(|row| sparse.push_row((0..).zip(row.iter().copied())));
        let (mut by_row, mut by_column) = (generate_random_matrix(dim, rows, 2), generate_random_matrix(dim, columns, 3));
        sparse.multiply(&by_column, &mut by_row);
        assert_matrices_close(&by_row, &(&by_column * dense.transpose()), 1e-4);
        sparse.multiply_transposed(&by_row, &mut by_column);
        assert_matrices_close(&by_column, &(&by_row * dense), 1e-4);
        let mut from_tiles = generate_random_matrix(dim, columns, 4);
        TiledTranspose::new(&sparse).multiply(&by_row, &mut from_tiles);
        prop_assert_eq!(from_tiles, by_column);
    }
}

#[test]
fn exp_has_its_documented_precision() {
    let values: Vec<f32> = (-4000..=8000).map(|x| x as f32 / 100.0).collect();
    let mut out = vec![0.0; values.len()];
    simd::exp_into(&mut out, &values);
    for (x, y) in values.into_iter().zip(out).map(|(x, y)| (f64::from(x), f64::from(y))) {
        assert_close(y / x.exp(), 1.0, 4e-7 * (1.0 + x.abs()));
    }
}

#[test]
fn softplus_is_accurate_for_extreme_values_and_long_inputs() {
    // A logit of 0 produces the largest factor, 2, in the running product.
    let extremes = [-1e30, -500.0, -3.0, -0.0, 1e-9, 0.7, 25.0, 500.0].repeat(2);
    for logits in [extremes, vec![0.0; 4096]] {
        let mut sigmoids = logits.clone();
        let sum = dispatch!(Level::new(), simd => simd::sum_softplus_in_place(simd, &mut sigmoids));
        let exact = logits.iter().map(|&x| f64::from(x));
        let expected: f64 = exact.clone().map(|x| x.max(0.0) + (-x.abs()).exp().ln_1p()).sum();
        assert_close(sum / expected, 1.0, 1e-6);
        for (x, sigmoid) in exact.zip(sigmoids) {
            assert_close(sigmoid.into(), 1.0 / (1.0 + (-x).exp()), 3e-7);
        }
    }
}

#[test]
fn the_adjacency_of_a_path_is_normalized_with_self_loops() {
    let mut dense = Matrix::zeros(4, 4);
    build_normalized_adjacency(4, &[[0, 1], [1, 2]]).multiply(&Matrix::identity(4, 4), &mut dense);
    let edge = 6f32.sqrt().recip();
    let rows = [
        [0.5, edge, 0.0, 0.0],
        [edge, 1.0 / 3.0, edge, 0.0],
        [0.0, edge, 0.5, 0.0],
        [0.0, 0.0, 0.0, 1.0],
    ];
    assert_matrices_close(&dense, &Matrix::from_row_slice(4, 4, rows.as_flattened()), 1e-6);
}
