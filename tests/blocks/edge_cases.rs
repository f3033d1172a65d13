//! Degenerate graphs and extreme settings produce valid parameters.

use itertools::{Itertools, iproduct};
use npivgae::graph::{Graph, GraphParts, Pair};
use npivgae::linalg::{CsrMatrix, is_finite};

use crate::fixtures::{get_selected_blocks, load_dataset, train_model};
use crate::planted::{Pattern, generate_planted_graph};
use crate::support;

/// Trains on `graph`, checks the invariants of the fitted blocks, and returns the block count.
fn assert_valid_fit(name: &str, graph: &Graph, settings: &str) -> usize {
    let run = train_model(graph, settings);
    let blocks = get_selected_blocks(&run);
    let pi = &blocks.block_matrix;
    let context = format!("{name} with {settings}");
    assert!(blocks.memberships.row_sum().iter().all(|sum| (sum - 1.0).abs() < 1e-4), "{context}");
    assert!(blocks.theta.iter().all(|theta| theta.is_finite() && *theta > 0.0), "{context}");
    assert!(is_finite(pi) && pi.min() >= 0.0, "{context}");
    assert!((pi - pi.transpose()).amax() < 1e-5, "{context}");
    assert!(is_finite(run.selected_model().embedding()), "{context}");
    assert!(blocks.candidates.iter().all(|candidate| candidate.bits.is_finite()), "{context}");
    pi.nrows()
}

fn build_degenerate_graphs() -> Vec<(&'static str, Graph)> {
    let build_clique = |nodes: std::ops::Range<u32>| nodes.array_combinations::<2>();
    let star = Graph::from_edges(41, (1..41).map(|leaf| [0, leaf]).collect());
    let bipartition = Some((0..41).map(|node| node > 0).collect());
    let build_with_features = |get_row: fn(u32) -> Vec<(u32, f32)>| {
        let mut features = CsrMatrix::new(2);
        (0..24).for_each(|node| features.push_row(get_row(node)));
        let edges = build_clique(0..12).chain(build_clique(12..24)).collect();
        Graph::new(GraphParts {
            features: Some(features),
            ..Graph::from_edges(24, edges).into_parts()
        })
        .unwrap()
    };
    let triangles: Vec<Pair> = (0..30).flat_map(|i| build_clique(3 * i..3 * i + 3)).collect();
    vec![
        ("one edge", Graph::from_edges(2, vec![[0, 1]])),
        ("three edges", Graph::from_edges(4, vec![[0, 1], [1, 2], [2, 3]])),
        ("complete", Graph::from_edges(12, build_clique(0..12).collect())),
        ("nearly complete", Graph::from_edges(12, build_clique(0..12).skip(1).collect())),
        ("star", star.clone()),
        ("bipartite star", Graph::new(GraphParts { bipartition, ..star.into_parts() }).unwrap()),
        ("mostly isolated", Graph::from_edges(60, build_clique(0..5).collect())),
        ("many components", Graph::from_edges(90, triangles)),
        ("empty features", build_with_features(|_| vec![])),
        ("constant features", build_with_features(|_| vec![(0, 3.0)])),
        ("huge features", build_with_features(|node| vec![(node / 12, -3e38)])),
    ]
}

#[test]
fn fits_degenerate_graphs_with_any_block_count() {
    for ((name, graph), corrected) in iproduct!(build_degenerate_graphs(), ["auto", "yes", "no"]) {
        assert_valid_fit(name, &graph, &format!("corrected={corrected}"));
        for latent in [1, 2, 3, 256] {
            let settings = format!("latent={latent} corrected={corrected} steps=30");
            let block_count = assert_valid_fit(name, &graph, &settings);
            assert_eq!(block_count, latent.min(graph.node_count()), "{name}");
        }
    }
}

#[test]
fn fits_with_extreme_settings() {
    let graph = generate_planted_graph(Pattern::Communities, 300, 3, 24.0, 1).graph;
    assert_eq!(assert_valid_fit("planted", &graph, "latent=256 steps=10"), 256);
    for settings in [
        "hidden=1",
        "rate=1",
        "rate=1e-6",
        "decay=1",
        "dropout=0.95",
        "beta=1e9 prior=flat",
        "beta=1e9 prior=normal",
    ] {
        assert_eq!(assert_valid_fit("planted", &graph, settings), 3);
    }
}

#[test]
fn fits_every_importable_dataset() {
    let Some(directory) = support::find_shared_path("graphs") else { return };
    let fitted_count = (directory.read_dir().unwrap().map(Result::unwrap))
        .filter(|entry| entry.path().is_dir())
        .map(|entry| entry.file_name().into_string().unwrap())
        .filter_map(|name| Some(assert_valid_fit(&name, &load_dataset(&name)?, "steps=50")))
        .count();
    assert!(fitted_count >= 14);
}
