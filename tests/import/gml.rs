use crate::{assert_import_rejected, create_input_file, import_in_both_orders, list_node_classes};

const SAMPLE: &str = r#"# A comment
Creator "someone"
graph [
  edge [ source 0 target 1 ]
  node [ id 0 label "A &amp; B" club "x" bipartite 0 graphics [ id 9 label "no" ] ]
  node [ id 1 label "Zo&#235;" club "x" bipartite 1 ]
  node [ id 2 label "C [2]" club "y" bipartite 0 ]
  node [ id 3 label "D" club "y" bipartite 1 ]
  edge [ source 2 target 3 weight 0 ]
]"#;

#[test]
fn keys_define_ids_classes_and_the_bipartition() {
    let graph = import_in_both_orders(&[create_input_file("g.txt", SAMPLE)]).unwrap().graph;
    assert_eq!(graph.edges(), [[0, 1]]);
    assert_eq!(list_node_classes(&graph), ["x", "x", "y", "y"]);
    assert_eq!(graph.ids(), ["A & B", "Zoë", "C [2]", "D"]);
    assert_eq!(graph.bipartition().unwrap(), [false, true, false, true]);
}

#[test]
fn a_node_table_may_use_the_labels_as_ids() {
    let gml =
        "graph [ node [ id 0 label \"1\" ] node [ id 1 label \"0\" ] edge [ source 0 target 1 ] ]";
    let files =
        [create_input_file("g.gml", gml), create_input_file("n.csv", "id,size\n0,0\n1,0.5\n")];
    let graph = import_in_both_orders(&files).unwrap().graph;
    let features = graph.features().unwrap();
    assert_eq!(features.row(0).collect::<Vec<_>>(), [(0, 0.5)]);
}

#[test]
fn errors_report_the_line() {
    for (valid, invalid, expected_text) in [
        ("target 1", "", "line 4: this list has no target"),
        ("target 1", "target 2", "on one side"),
        ("id 3", "id 2", "line 8: two nodes have the id \"2\""),
        ("id 3", "", "line 8: this list has no id"),
        ("\n]", "", "ends inside a list"),
        ("\n]", "] graph [ ]", "a second graph"),
        ("weight 0", &"a [ ".repeat(200_000), "ends inside a list"),
    ] {
        assert_import_rejected(
            &[create_input_file("g.gml", SAMPLE.replace(valid, invalid))],
            expected_text,
        );
    }
}
