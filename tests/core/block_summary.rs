//! Summaries of a block model.

use npivgae::analysis::BlockSummary;
use npivgae::graph::Graph;
use npivgae::linalg::{CsrMatrix, Matrix};
use npivgae::models::blocks::Blocks;
use npivgae::rng::Rng;
use rand::{RngExt, SeedableRng};

use crate::fixtures::*;

const BLOCK_SIZE: usize = 60;

/// Returns a graph sampled from `block_matrix`, and the true parameters.
fn sample_block_model<const BLOCK_COUNT: usize>(
    block_matrix: [[f32; BLOCK_COUNT]; BLOCK_COUNT],
) -> (Graph, Blocks) {
    let mut rng = Rng::seed_from_u64(0);
    let get_rate =
        |[i, j]: [u32; 2]| block_matrix[i as usize / BLOCK_SIZE][j as usize / BLOCK_SIZE].into();
    let edges =
        iter_node_pairs(BLOCK_COUNT * BLOCK_SIZE).filter(|&pair| rng.random_bool(get_rate(pair)));
    let blocks = Blocks {
        memberships: Matrix::from_fn(BLOCK_COUNT, BLOCK_COUNT * BLOCK_SIZE, |block, node| {
            f32::from(node / BLOCK_SIZE == block)
        }),
        theta: vec![1.0; BLOCK_COUNT * BLOCK_SIZE],
        block_matrix: Matrix::from_row_slice(BLOCK_COUNT, BLOCK_COUNT, block_matrix.as_flattened()),
        degree_corrected: false,
        overlapping: false,
        candidates: Vec::new(),
    };
    (Graph::from_edges(BLOCK_COUNT * BLOCK_SIZE, edges.collect()), blocks)
}

fn describe_patterns((graph, blocks): &(Graph, Blocks)) -> Vec<String> {
    BlockSummary::new(graph, blocks).patterns.into_iter().map(|pattern| pattern.text).collect()
}

#[test]
fn describes_each_pattern_of_the_block_matrix() {
    let mixed = sample_block_model([[0.2, 0.01, 0.01], [0.01, 0.01, 0.14], [0.01, 0.14, 0.01]]);
    let disassortative = "Blocks 1 and 2 link to each other 14 times more than within themselves.";
    let community = "Block 0 is a community: it links within itself 20 times more than outside.";
    assert_eq!(describe_patterns(&mixed), [disassortative, community]);

    let core = "Block 0 is a core: it links within itself 3.8 times more than outside.";
    let periphery =
        "Block 1 is a periphery: it links to block 0 8.0 times more than within itself.";
    assert_eq!(
        describe_patterns(&sample_block_model([[0.3, 0.08], [0.08, 0.01]])),
        [core, periphery]
    );

    let bipartite = "Blocks 0 and 1 link to each other and never within themselves.";
    assert_eq!(describe_patterns(&sample_block_model([[0.0, 0.1], [0.1, 0.0]])), [bipartite]);
    assert_eq!(describe_patterns(&sample_block_model([[0.1, 0.08], [0.08, 0.1]])), [""; 0]);
}

#[test]
fn reports_no_structure_in_a_random_graph() {
    let graph = generate_planted_graph("contrast=1");
    let summary = BlockSummary::new(
        &graph,
        train_model(&graph, "model=blocks").selected_model().blocks().unwrap(),
    );
    assert!(summary.patterns[0].text.starts_with("No block structure was found"));
}

#[test]
fn observed_densities_are_edges_over_pairs() {
    let (graph, blocks) = sample_block_model([[1.0, 0.0], [0.0, 0.25]]);
    let summary = BlockSummary::new(&graph, &blocks);
    let pair_count = BLOCK_SIZE * (BLOCK_SIZE - 1) / 2;
    assert_eq!(
        summary.observed,
        [1.0, 0.0, 0.0, (graph.edges().len() - pair_count) as f32 / pair_count as f32]
    );
    assert_eq!(summary.density, graph.edges().len() as f32 / (120.0 * 119.0 / 2.0));
}

#[test]
fn profiles_list_typical_members_and_mixed_nodes_sort_last() {
    let (graph, mut blocks) = sample_block_model([[0.2, 0.02], [0.02, 0.2]]);
    let mut parts = graph.into_parts();
    parts.labels = generate_planted_graph("nodes=120 groups=2").labels().cloned();
    parts.feature_names = ["everywhere", "second only"].map(String::from).into();
    let features = parts.features.insert(CsrMatrix::new(2));
    (0..2 * BLOCK_SIZE)
        .for_each(|node| features.push_row([(0, 1.0), (1, f32::from(node >= BLOCK_SIZE))]));
    let graph = Graph::new(parts).unwrap();
    blocks.memberships.column_mut(7).copy_from_slice(&[0.6, 0.4]);

    let summary = BlockSummary::new(&graph, &blocks);
    assert_eq!((summary.mixed_membership_nodes, summary.order[BLOCK_SIZE - 1]), (vec![7], 7));
    let [first, second] = &summary.profiles[..] else { panic!("expected two blocks") };
    assert_eq!(
        (first.size, &first.features[..], &first.labels[..]),
        (BLOCK_SIZE, &[][..], &[("A".into(), 1.0)][..])
    );
    assert_eq!(second.features, ["second only"]);
    let get_degree = |node: &u32| graph.edges().iter().filter(|edge| edge.contains(node)).count();
    assert_eq!(Some(get_degree(&second.nodes[0])), (60..120).map(|node| get_degree(&node)).max());
}
