use std::collections::{BTreeMap, BTreeSet};

use npivgae::graph::{DedupStats, Graph, GraphBuilder, NegativeSampler, Pair, Split};
use npivgae::rng::RngStream;
use proptest::prelude::*;

use crate::fixtures::*;

fn convert_to_bipartite(graph: Graph) -> Graph {
    let bipartition: Vec<bool> = (0..graph.node_count()).map(|node| node % 3 == 1).collect();
    let mut parts = graph.into_parts();
    parts.edges.retain(|&[i, j]| bipartition[i as usize] != bipartition[j as usize]);
    parts.bipartition = Some(bipartition);
    Graph::new(parts).unwrap()
}

fn list_non_edges(graph: &Graph) -> BTreeSet<Pair> {
    let is_candidate =
        |[i, j]: Pair| graph.bipartition().is_none_or(|s| s[i as usize] != s[j as usize]);
    let negatives = |pair: &Pair| is_candidate(*pair) && graph.edges().binary_search(pair).is_err();
    iter_node_pairs(graph.node_count()).filter(negatives).collect()
}

fn generate_graphs() -> impl Strategy<Value = Graph> {
    let density = prop_oneof![0.0..1.0, 0.8..1.0, Just(1.0)];
    (2..40usize, density, any::<u64>(), any::<bool>()).prop_map(
        |(n, density, seed, is_bipartite)| {
            let graph = generate_random_graph(n, density, seed);
            if is_bipartite { convert_to_bipartite(graph) } else { graph }
        },
    )
}

proptest! {
    #![proptest_config(create_proptest_config(300))]

    #[test]
    fn the_sampler_enumerates_exactly_the_non_edges(graph in generate_graphs()) {
        let negatives = NegativeSampler::new(graph.node_count(), graph.edges(), graph.bipartition());
        let all = negatives.sample_distinct_pairs(negatives.count() as usize, &mut RngStream::Split.create_rng(0));
        prop_assert_eq!(BTreeSet::from_iter(all), list_non_edges(&graph));
    }

    #[test]
    fn a_split_partitions_the_edges_or_reports_a_reason(graph in generate_graphs(), seed: u32) {
        let (split, edge_count, mut negatives) = (Split::new(&graph, seed), graph.edges().len(), list_non_edges(&graph));
        prop_assert!(split.train.is_sorted());
        prop_assert_eq!(split.held_out.is_ok(), edge_count >= 20 && negatives.len() >= edge_count / 20 + edge_count / 10);
        let mut rejoined = split.train.clone();
        for sets in split.held_out.iter() {
            for (eval_edges, size) in [(&sets.validation, edge_count / 20), (&sets.test, edge_count / 10)] {
                prop_assert_eq!((eval_edges.positives.len(), eval_edges.negatives.len()), (size, size));
                prop_assert!(eval_edges.negatives.iter().all(|pair| negatives.remove(pair)));
                rejoined.extend(&eval_edges.positives);
            }
        }
        rejoined.sort();
        prop_assert_eq!(rejoined, graph.edges());
    }
}

#[test]
fn test_pairs_are_sampled_uniformly() {
    let (graph, seeds) = (generate_random_graph(14, 0.45, 0), 6000);
    let mut counts = BTreeMap::<Pair, f64>::new();
    for seed in 0..seeds {
        let test = Split::new(&graph, seed).held_out.unwrap().test;
        for pair in test.positives.into_iter().chain(test.negatives) {
            *counts.entry(pair).or_default() += 1.0;
        }
    }
    for pairs in [graph.edges().to_vec(), Vec::from_iter(list_non_edges(&graph))] {
        let mean = f64::from(seeds) * (graph.edges().len() / 10) as f64 / pairs.len() as f64;
        pairs.iter().for_each(|pair| assert_close(counts[pair], mean, 4.0 * mean.sqrt()));
    }
}

#[test]
fn non_edge_indices_can_exceed_32_bits() {
    let negatives = NegativeSampler::new(200_000, &[[0, 1], [199_998, 199_999]], None);
    assert_eq!(negatives.count(), 200_000 * 199_999 / 2 - 2);
    let sampled = negatives.sample_distinct_pairs(2000, &mut RngStream::Split.create_rng(0));
    assert!(sampled.iter().all(|&[i, j]| i < j && j < 200_000));
    let in_upper_half = sampled.iter().filter(|pair| pair[0] >= 100_000).count();
    assert_close(in_upper_half as f64, 500.0, 80.0);
}

#[test]
fn reverse_and_repeated_edges_merge_before_any_split() {
    let mut builder = GraphBuilder::default();
    for [a, b] in [["7", "007"], ["007", "7"], ["7", "007"], ["x", "x"], ["x", "7"]] {
        let (a, b) = (builder.get_or_insert_node(a), builder.get_or_insert_node(b));
        builder.add_edge(a, b, 1.0);
    }
    let (graph, stats) = builder.build();
    assert_eq!(graph.ids, ["7", "007", "x"]);
    assert_eq!(
        (graph.edges, stats),
        (vec![[0, 1], [0, 2]], DedupStats { duplicates: 2, self_loops: 1 })
    );
}
