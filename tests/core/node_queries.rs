//! Node details, the node table and what-if edits.

use std::sync::Arc;

use itertools::Itertools;
use npivgae::analysis::{GraphEdits, NewNode, NodeDetails, NodeTableQuery, PcaProjector};
use npivgae::graph::{Graph, GraphParts, InducedSubgraph, Node, Split};
use npivgae::train::{StepChoice::Last, Trainer};

use crate::fixtures::*;

fn list_neighbors(graph: &Graph, node: Node) -> Vec<Node> {
    let is_linked = |other: &Node| graph.edges().contains(&[node.min(*other), node.max(*other)]);
    (0..graph.node_count() as Node).filter(is_linked).collect()
}

#[test]
fn node_details_match_the_graph_and_the_model() {
    let run = train_model(&generate_planted_graph("nodes=80"), "model=npivgae steps=30");
    let details = NodeDetails::new(run.checkpoint(Last), 41);
    let z = run.current_model().embedding();
    assert_eq!(details.neighbors, list_neighbors(run.graph(), 41));
    let others = || (0..80).filter(|&other| other != 41);
    let get_distance = |other: &Node| (z.column(41) - z.column(*other as usize)).norm();
    assert_eq!(
        Some(details.nearest_nodes[0].0),
        others().min_by(|a, b| get_distance(a).total_cmp(&get_distance(b)))
    );
    let get_logit =
        |other: &Node| z.column(41).dot(&(run.current_model().pi() * z.column(*other as usize)));
    let non_neighbors = others().filter(|other| !details.neighbors.contains(other));
    assert_eq!(
        Some(details.likely_links[0].0),
        non_neighbors.max_by(|a, b| get_logit(a).total_cmp(&get_logit(b)))
    );
}

#[test]
fn table_sorts_numerically_and_paginates_a_selection() {
    let run = train_model(&generate_planted_graph("nodes=80"), "steps=1");
    let query_nodes = |query: NodeTableQuery| {
        query.build_page(run.checkpoint(Last)).rows.into_iter().map(|row| row.0).collect_vec()
    };
    let by_degree = query_nodes(NodeTableQuery {
        sort_key: "degree".into(),
        descending: true,
        limit: 80,
        ..NodeTableQuery::default()
    });
    assert!(
        by_degree.len() == 80
            && by_degree
                .iter()
                .rev()
                .is_sorted_by_key(|&node| list_neighbors(run.graph(), node).len())
    );
    assert_eq!(
        query_nodes(NodeTableQuery {
            nodes: vec![70, 9, 10, 2],
            offset: 1,
            limit: 2,
            ..NodeTableQuery::default()
        }),
        [9, 10]
    );
}

#[test]
fn removing_an_edge_matches_encoding_the_reduced_graph() {
    let graph = generate_planted_graph("nodes=60");
    let full_run = Trainer::new(graph.clone(), parse_config("model=vgae holdout=no")).unwrap();
    let reduced_graph = Arc::new(
        Graph::new(GraphParts {
            edges: graph.edges()[1..].to_vec(),
            ..(*graph).clone().into_parts()
        })
        .unwrap(),
    );
    let reduced_run = Trainer::with_split(
        reduced_graph.clone(),
        parse_config("model=vgae holdout=no"),
        Split::without_holdout(&reduced_graph),
    )
    .unwrap();
    let edits = GraphEdits { toggled: vec![graph.edges()[0]], new_node: None };
    let displacements = edits
        .evaluate_effects(full_run.checkpoint(Last), &mut PcaProjector::default())
        .unwrap()
        .displacements;
    assert!(displacements.len() > 2 && graph.edges()[0].contains(&displacements[0].node));
    for displacement in displacements {
        let [before, after] = [&full_run, &reduced_run]
            .map(|run| run.current_model().embedding().column(displacement.node as usize));
        assert_close(displacement.distance.into(), (before - after).norm().into(), 1e-6);
    }
}

#[test]
fn new_node_without_features_is_embedded_near_its_class() {
    let graph = Arc::new(
        Graph::new(GraphParts {
            features: None,
            ..(*generate_planted_graph("nodes=120")).clone().into_parts()
        })
        .unwrap(),
    );
    let get_class = |node: Node| graph.labels().unwrap().node_classes[node as usize];
    let links = (0..120).filter(|&node| get_class(node) == get_class(119)).take(6).collect_vec();
    for model in ["npivgae", "gae", "blocks", "predictor"] {
        let run = train_model(&graph, &format!("model={model} steps=60"));
        let evaluate_edits = |edits: GraphEdits| {
            edits.evaluate_effects(run.checkpoint(Last), &mut PcaProjector::default()).unwrap()
        };
        assert!(
            evaluate_edits(GraphEdits::default()).displacements.is_empty(),
            "{model} displaces nodes without an edit"
        );
        let new_node = Some(NewNode { links: links.clone(), ..NewNode::default() });
        let nearest =
            evaluate_edits(GraphEdits { toggled: Vec::new(), new_node }).new_node.unwrap().nearest;
        assert!(nearest[..3].iter().all(|entry| get_class(entry.0) == get_class(119)), "{model}");
    }
    let line = train_model(&graph, "model=line steps=1");
    assert!(
        GraphEdits::default()
            .evaluate_effects(line.checkpoint(Last), &mut PcaProjector::default())
            .is_err()
    );
}

#[test]
fn bfs_subgraph_contains_the_nearest_nodes_and_their_edges() {
    let path = Graph::from_edges(9, (0..8).map(|node| [node, node + 1]).collect());
    let InducedSubgraph { nodes, edges } = InducedSubgraph::extract_bfs_subgraph(&path, 3, || 4);
    assert_eq!((nodes, edges), (vec![4, 3, 5], vec![[0, 1], [0, 2]]));
}
