use npivgae::graph::{Graph, GraphParts};
use npivgae::io::export;
use npivgae::io::import::{self, ImportOptions, InputFile};
use npivgae::tasks::link_prediction::ScoredLink;

#[test]
fn formula_like_ids_are_escaped_and_round_trip() {
    let ids = ["=1+1", "+49 30", "@ann", "-x", "'=quoted", "-7", "007", "Lee, \"Bo\"", "'tis"];
    let edges = (1..ids.len() as u32).map(|node| [node - 1, node]).collect();
    let graph = Graph::new(GraphParts {
        ids: ids.map(String::from).into(),
        ..Graph::from_edges(ids.len(), edges).into_parts()
    })
    .unwrap();
    let link = |&nodes| ScoredLink { nodes, score: 1.0, probability: Some(0.25) };
    let bytes = export::serialize_links(&graph, &Vec::from_iter(graph.edges().iter().map(link)));

    let text = String::from_utf8(bytes.clone()).unwrap();
    assert!(text.starts_with("source,target,probability,score\n'=1+1,'+49 30,0.25,1\n"), "{text}");
    assert!(text.contains("\n@ann,-x,") && text.contains("\n-7,007,"), "{text}");
    let imported = import::import_graph(
        &[InputFile { name: "missing.csv".into(), bytes }],
        &ImportOptions::default(),
    );
    assert_eq!(imported.unwrap().graph, graph);
}
