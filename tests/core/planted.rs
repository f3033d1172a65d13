use itertools::iproduct;
use npivgae::graph::Graph;

use crate::fixtures::*;

fn compute_block_density(graph: &Graph, a: u32, b: u32) -> f64 {
    let class = &graph.labels().unwrap().node_classes;
    let is_in_block_pair =
        |&[i, j]: &[u32; 2]| (class[i as usize], class[j as usize]) == (Some(a), Some(b));
    graph.edges().iter().copied().filter(is_in_block_pair).count() as f64
        / iter_node_pairs(graph.node_count()).filter(is_in_block_pair).count() as f64
}

#[test]
fn every_pattern_has_the_requested_size_and_degree() {
    for (pattern, k) in
        iproduct!(["communities", "across", "core-periphery", "overlapping"], [2, 3, 10])
    {
        let graph =
            generate_planted_graph(&format!("graph={pattern} nodes=1501 degree=20 groups={k}"));
        assert_eq!(graph.labels().unwrap().node_classes.len(), 1501);
        assert!(graph.edges().is_sorted_by(|a, b| a < b));
        assert_close(2.0 * graph.edges().len() as f64 / 1501.0, 20.0, 0.6);
    }
}

#[test]
fn every_pattern_has_the_requested_contrast() {
    let compute_density_ratio = |pattern: &str, [a, b]: [u32; 2], [c, d]: [u32; 2]| {
        let graph =
            generate_planted_graph(&format!("graph={pattern} nodes=2000 degree=60 contrast=10"));
        compute_block_density(&graph, a, b) / compute_block_density(&graph, c, d)
    };
    assert_close(compute_density_ratio("communities", [0, 0], [0, 1]), 10.0, 1.0);
    assert_close(compute_density_ratio("across", [0, 1], [0, 0]), 10.0, 1.0);
    assert_close(compute_density_ratio("core-periphery", [0, 0], [3, 3]), 10.0, 1.0);
    // Class 4 has a membership of 0.5 in each of blocks 0 and 1.
    assert_close(compute_density_ratio("overlapping", [1, 4], [0, 1]), 5.5, 0.6);
}
