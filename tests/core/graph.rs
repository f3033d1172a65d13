//! The invariants, the neighbor index and the typed attributes of `Graph`.

use npivgae::Error;
use npivgae::graph::{Attribute, AttributeValues, Graph, GraphParts, Labels, Node};

use crate::fixtures::generate_random_graph;

#[test]
fn neighbor_queries_agree_with_the_edge_list() {
    let graph = generate_random_graph(40, 0.1, 3);
    for i in 0..40 {
        let is_edge = |&j: &Node| graph.edges().contains(&[i.min(j), i.max(j)]);
        let expected: Vec<Node> = (0..40).filter(is_edge).collect();
        assert_eq!(graph.neighbors(i), expected);
        assert_eq!(graph.degree(i), expected.len());
        assert!((0..40).all(|j| graph.has_edge([i, j]) == is_edge(&j)));
    }
    assert_eq!(graph, generate_random_graph(40, 0.1, 3), "the index must not affect equality");
}

#[test]
fn constructor_error_reports_the_invalid_field() {
    let valid = || Graph::from_edges(3, vec![[0, 1], [1, 2]]).into_parts();
    let labels = Labels { classes: vec!["a".into()], node_classes: vec![Some(0), Some(1), None] };
    for (parts, expected) in [
        (GraphParts { edges: vec![[1, 2], [0, 1]], ..valid() }, "edges"),
        (GraphParts { edges: vec![[0, 3]], ..valid() }, "edges"),
        (GraphParts { bipartition: Some(vec![false, false, true]), ..valid() }, "edges"),
        (GraphParts { bipartition: Some(vec![false]), ..valid() }, "bipartition"),
        (GraphParts { weights: Some(vec![1.0, f64::NAN]), ..valid() }, "weights"),
        (GraphParts { labels: Some(labels), ..valid() }, "labels"),
    ] {
        let error = Graph::new(parts).unwrap_err();
        assert!(matches!(error, Error::InvalidGraph { field, .. } if field == expected), "{error}");
    }
}

#[test]
fn an_attribute_is_numeric_if_every_text_is_a_number_or_missing() {
    let parse = |texts: [&str; 2], has_decimal_comma| {
        let texts = Labels { classes: texts.map(String::from).into(), node_classes: Vec::new() };
        match Attribute::new("size".into(), texts, has_decimal_comma).values() {
            AttributeValues::Numeric { numbers, .. } => Some(numbers.to_vec()),
            AttributeValues::Categorical(_) => None,
        }
    };
    assert_eq!(parse(["1,250", "NA"], false), Some(vec![Some(1250.0), None]));
    assert_eq!(parse(["1,250", "NA"], true), Some(vec![Some(1.25), None]));
    assert_eq!(parse(["1", "large"], false), None);
}
