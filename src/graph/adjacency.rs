//! The normalized adjacency matrix of a graph convolution.

use super::{Node, Pair};
use crate::linalg::CsrMatrix;

/// Returns Â = D^-½ (A + I) D^-½, of shape `node_count` × `node_count`. `edges` must be sorted and
/// distinct.
pub fn build_normalized_adjacency(node_count: usize, edges: &[Pair]) -> CsrMatrix {
    build_weighted_adjacency(node_count, edges, None)
}

/// [`build_normalized_adjacency`] with one weight per edge. The entries of A are the absolute
/// `weights` divided by their mean, so that the result does not depend on their unit.
pub fn build_weighted_adjacency(
    node_count: usize,
    edges: &[Pair],
    weights: Option<&[f32]>,
) -> CsrMatrix {
    let total: f64 = weights.iter().copied().flatten().map(|x| f64::from(x.abs())).sum();
    let get_weight = |edge: usize| match weights {
        Some(weights) if total > 0.0 => {
            (f64::from(weights[edge].abs()) * edges.len() as f64 / total) as f32
        }
        _ => 1.0,
    };
    // `row_offsets` first contains the row lengths, and then their exclusive prefix sum.
    let mut row_offsets = vec![1; node_count + 1];
    let mut degrees = vec![1.0_f32; node_count];
    for (endpoint, &node) in edges.as_flattened().iter().enumerate() {
        row_offsets[node as usize] += 1;
        degrees[node as usize] += get_weight(endpoint / 2);
    }
    let scales: Vec<f32> = degrees.iter().map(|degree| degree.sqrt().recip()).collect();
    let mut entry_count = 0;
    for offset in &mut row_offsets {
        entry_count += std::mem::replace(offset, entry_count);
    }

    // Inserting lower neighbors, then the self-loop, then higher neighbors leaves each row sorted.
    let mut entries = vec![(0, 0.0); row_offsets[node_count]];
    let mut cursors = row_offsets.clone();
    let mut insert = |node: Node, neighbor: Node, weight: f32| {
        entries[cursors[node as usize]] = (neighbor, weight);
        cursors[node as usize] += 1;
    };
    edges.iter().enumerate().for_each(|(edge, &[low, high])| insert(high, low, get_weight(edge)));
    (0..node_count as Node).for_each(|node| insert(node, node, 1.0));
    edges.iter().enumerate().for_each(|(edge, &[low, high])| insert(low, high, get_weight(edge)));

    let mut adjacency = CsrMatrix::new(node_count);
    for node in 0..node_count {
        let row = entries[row_offsets[node]..row_offsets[node + 1]].iter();
        adjacency.push_row(row.map(|&(neighbor, weight)| {
            (neighbor, weight * (scales[node] * scales[neighbor as usize]))
        }));
    }
    adjacency
}
