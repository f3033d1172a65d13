//! k-means clustering with k-means++ initialization.

use rand::RngExt;

use super::matmul::{OutputMode, matmul};
use super::simd::{add_scaled, dot, vectorized};
use super::{Matrix, column, column_mut};
use crate::rng::Rng;

const MAX_ITERATIONS: usize = 10;

/// Returns the cluster index of each column of `points` (d × n). No cluster is empty.
///
/// # Panics
/// If `k` exceeds the number of points.
pub fn kmeans(points: &Matrix, k: usize, rng: &mut Rng) -> Vec<usize> {
    let point_count = points.ncols();
    let mut centroids = init_kmeans_plus_plus(points, k, rng);
    let mut assignments = vec![k; point_count];
    let mut sizes = vec![0; k];
    let mut dots = Matrix::zeros(k, point_count);
    for _ in 0..MAX_ITERATIONS {
        matmul(&mut dots, OutputMode::Overwrite, &centroids.transpose(), points);
        let half_squared_norms: Vec<f32> =
            centroids.column_iter().map(|centroid| centroid.norm_squared() / 2.0).collect();
        let mut has_changed = false;
        centroids.fill(0.0);
        sizes.fill(0);
        for (point, cluster) in assignments.iter_mut().enumerate() {
            // Sorting the centroids c by ‖c‖² / 2 − c·x sorts them by distance from the point x.
            let terms = half_squared_norms.iter().zip(column(&dots, point));
            let nearest = argmin(terms.map(|(half_squared_norm, dot)| half_squared_norm - dot));
            has_changed |= *cluster != nearest;
            *cluster = nearest;
            add_scaled(column_mut(&mut centroids, nearest), 1.0, column(points, point));
            sizes[nearest] += 1;
        }
        for (mut centroid, &size) in centroids.column_iter_mut().zip(&sizes) {
            centroid /= size.max(1) as f32;
        }
        if !has_changed {
            break;
        }
    }
    // Duplicate points can leave a cluster empty. Move one point into each empty cluster.
    let mut candidates = 0..point_count;
    while let Some(empty_cluster) = sizes.iter().position(|&size| size == 0) {
        let point = candidates
            .find(|&point| sizes[assignments[point]] > 1)
            .expect("k is at most the number of points");
        sizes[assignments[point]] -= 1;
        assignments[point] = empty_cluster;
        sizes[empty_cluster] = 1;
    }
    assignments
}

/// Samples `k` points as centroids, each with a probability proportional to its squared distance
/// from the nearest earlier centroid.
fn init_kmeans_plus_plus(points: &Matrix, k: usize, rng: &mut Rng) -> Matrix {
    let squared_norms: Vec<f32> = points.column_iter().map(|point| point.norm_squared()).collect();
    let mut squared_distances = vec![f32::MAX; points.ncols()];
    let centroids = (0..k).map(|_| {
        let total: f64 = squared_distances.iter().map(|&distance| f64::from(distance)).sum();
        let mut remaining = rng.random::<f64>() * total;
        let sampled = squared_distances.iter().position(|&distance| {
            remaining -= f64::from(distance);
            remaining < 0.0
        });
        let centroid = sampled.unwrap_or(0);
        vectorized!(simd => for (point, distance) in squared_distances.iter_mut().enumerate() {
            let product = dot(simd, column(points, point), column(points, centroid));
            let to_centroid = squared_norms[point] + squared_norms[centroid] - 2.0 * product;
            *distance = distance.min(to_centroid.max(0.0));
        });
        centroid
    });
    points.select_columns(&centroids.collect::<Vec<_>>())
}

/// Returns the index of the first minimum of `values`, or 0 if there are no values.
#[inline(always)]
pub fn argmin<T: PartialOrd>(values: impl IntoIterator<Item = T>) -> usize {
    let minimum = values.into_iter().enumerate().reduce(|a, b| if b.1 < a.1 { b } else { a });
    minimum.map_or(0, |(index, _)| index)
}
