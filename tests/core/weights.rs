use std::sync::Arc;

use npivgae::graph::{Graph, GraphParts, Split, build_weighted_adjacency};
use npivgae::state_dict::StateDict;

use crate::fixtures::*;

fn attach_weights(graph: &Graph, get_weight: impl Fn(usize) -> f32) -> Arc<Graph> {
    Arc::new(
        Graph::new(GraphParts {
            weights: Some((0..graph.edges().len()).map(get_weight).map(f64::from).collect()),
            ..graph.clone().into_parts()
        })
        .unwrap(),
    )
}

#[test]
fn the_adjacency_divides_absolute_weights_by_their_mean() {
    let adjacency = build_weighted_adjacency(3, &[[0, 1], [1, 2]], Some(&[10.0, -30.0]));
    let expected = [0.5 / 4.5_f64.sqrt(), 1.0 / 3.0, 1.5 / 7.5_f64.sqrt()];
    assert_eq!(adjacency.row(1).len(), 3);
    adjacency
        .row(1)
        .zip(expected)
        .for_each(|(actual, expected)| assert_close(actual.1.into(), expected, 1e-6));
}

#[test]
fn weights_are_used_only_if_enabled_and_never_for_held_out_edges() {
    let graph = generate_random_graph(60, 0.15, 0);
    let train_edges = Split::new(&graph, 0).train;
    let get_varied_weight = |index: usize| 1.0 + (index % 5) as f32;
    let get_weight_with_outliers = |index: usize| {
        if train_edges.contains(&graph.edges()[index]) { get_varied_weight(index) } else { 900.0 }
    };
    for model in ["vgae", "blocks"] {
        let loss = |graph: &Arc<Graph>, use_weights| {
            train_model(graph, &format!("model={model} latent=3 steps=3 weighted={use_weights}"))
                .history()[2]
                .loss
        };
        let unweighted_loss = loss(&Arc::new(graph.clone()), "yes");
        assert_eq!(loss(&attach_weights(&graph, get_varied_weight), "no"), unweighted_loss);
        assert_ne!(loss(&attach_weights(&graph, get_varied_weight), "yes"), unweighted_loss);
        assert_eq!(
            loss(&attach_weights(&graph, get_varied_weight), "yes"),
            loss(&attach_weights(&graph, get_weight_with_outliers), "yes")
        );
    }
}

#[test]
fn a_graph_round_trips_through_a_state_dict_and_an_invalid_one_is_rejected() {
    let graph = attach_weights(&generate_planted_graph("nodes=40"), |index| index as f32);
    let mut state = StateDict::default();
    graph.save_state(&mut state);
    let load = |bytes: &[u8]| Graph::from_state_dict(&StateDict::from_bytes(bytes)?);
    assert_eq!(load(&state.to_bytes()).as_ref(), Ok(&*graph));
    state.insert_json("graph.ids", &["too", "few"]);
    assert!(load(&state.to_bytes()).is_err() && load(b"no archive").is_err());
}
