//! Nearest-neighbor search and t-SNE.

use itertools::Itertools;
use npivgae::analysis::find_nearest_neighbors;
use npivgae::analysis::tsne::{compute_tsne, compute_tsne_until};
use npivgae::linalg::Matrix;
use proptest::prelude::*;

use crate::fixtures::*;

#[test]
fn tsne_preserves_clusters_and_is_deterministic() {
    let points = generate_random_matrix(8, 150, 0)
        .map_with_location(|dimension, node, x| x + 4.0 * f32::from(dimension == node % 3));
    let mut fractions = Vec::new();
    let positions = compute_tsne(&points, |fraction, _| fractions.push(fraction)).unwrap();
    assert!(fractions.is_sorted() && fractions.last() == Some(&1.0));
    let layout = Matrix::from_column_slice(2, 150, &positions);
    for (node, neighbors) in (0..).zip(find_nearest_neighbors(&layout, 10, |_| ())) {
        assert!(neighbors.iter().all(|(neighbor, _)| neighbor % 3 == node % 3));
    }
    assert_eq!(positions, compute_tsne(&points, |_, _| ()).unwrap());
}

#[test]
fn tsne_accepts_three_nodes_and_coincident_nodes() {
    for points in [
        generate_random_matrix(4, 3, 0),
        generate_random_matrix(1, 4, 0),
        Matrix::zeros(4, 3),
        Matrix::zeros(4, 120),
    ] {
        let positions = compute_tsne(&points, |_, _| ()).unwrap();
        assert!(positions.len() == 2 * points.ncols() && positions.iter().all(|x| x.is_finite()));
    }
    let error = compute_tsne(&Matrix::zeros(4, 2), |_, _| ()).unwrap_err();
    assert!(error.to_string().contains("3 to"));
}

#[test]
fn tsne_stops_when_cancelled() {
    let points = generate_random_matrix(4, 20, 0);
    // The first `limit` cancels during the neighbor search, and the second during the optimization.
    for limit in [0.0, 0.5] {
        let mut last_fraction = 0.0;
        let result = compute_tsne_until(&points, |fraction| {
            last_fraction = fraction;
            fraction > limit
        });
        assert_eq!(result.unwrap(), None);
        assert!(last_fraction < limit + 0.11);
    }
    let expected = compute_tsne(&points, |_, _| ()).unwrap();
    assert_eq!(compute_tsne_until(&points, |_| false).unwrap(), Some(expected));
}

proptest! {
    #![proptest_config(create_proptest_config(24))]

    #[test]
    fn neighbors_match_brute_force(node_count in 3..70usize, dim in 1..20usize, seed: u64) {
        let points = generate_random_matrix(dim, node_count, seed);
        let k = node_count.div_ceil(3);
        for (node, neighbors) in find_nearest_neighbors(&points, k, |_| ()).iter().enumerate() {
            let distance = |other: usize| points.column(node).metric_distance(&points.column(other));
            let others = (0..node_count).filter(|&other| other != node);
            let expected_distances = others.map(distance).sorted_by(f32::total_cmp);
            prop_assert_eq!(neighbors.len(), k);
            for (&(neighbor, _), expected) in neighbors.iter().zip(expected_distances) {
                prop_assert!((distance(neighbor as usize) - expected).abs() < 2e-3);
            }
        }
    }
}
