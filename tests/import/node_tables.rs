use npivgae::graph::Graph;
use npivgae::io::import::{ImportResult, InputFile};

use crate::{
    assert_diagnostic_contains, assert_import_rejected, create_input_file, import_in_both_orders,
    list_node_classes,
};

const NUMBERED: &str = "0 1\n0 2\n0 3\n";
const NAMED: &str = "a,b\na,c\na,d\n";

fn build_files(edges: &str, nodes: &str) -> [InputFile; 2] {
    [create_input_file("one.txt", edges), create_input_file("two.txt", nodes)]
}

#[track_caller]
fn import_with_table(edges: &str, nodes: &str) -> ImportResult {
    import_in_both_orders(&build_files(edges, nodes))
        .unwrap_or_else(|error| panic!("{nodes:?}: {error}"))
}

fn list_feature_rows(graph: &Graph) -> Vec<Vec<(u32, f32)>> {
    let matrix = graph.features().unwrap();
    (0..matrix.nrows()).map(|row| matrix.row(row).collect()).collect()
}

#[test]
fn labels_are_found_with_or_without_header_and_ids() {
    for (edges, nodes) in [
        (NUMBERED, "3 8\n2 8\n1 7\n0 7\n"),
        (NUMBERED, "7\n7\n8\n8\n"),
        (NUMBERED, "0\n7\n7\n8\n8\n"),
        (NUMBERED, "label\n7\n7\n8\n8\n"),
        ("1 2\n1 3\n1 4\n", "7\n7\n8\n8\n"),
        ("0 1\n1 2\n2 3\n", "0 7\n1 7\n2 8\n3 8\n"),
        (NAMED, "Group;Id\n7;a\n7;b\n8;c\n8;d\n"),
        (NAMED, ",name,team\n0,a,7\n1,b,7\n2,c,8\n3,d,8\n"),
        (NAMED, "id,class\na,7\nb,7\nb,7\nc,8\nd,8\nTotal,30\n"),
    ] {
        let graph = import_with_table(edges, nodes).graph;
        assert_eq!(list_node_classes(&graph), ["7", "7", "8", "8"], "{nodes:?}");
        assert_eq!(graph.features(), None, "{nodes:?}");
    }
}

#[test]
fn unrecognized_header_is_not_parsed_as_a_node() {
    let graph = import_with_table(NAMED, "pupil,house\na,x\nb,x\nc,y\nd,y\n").graph;
    assert_eq!(list_node_classes(&graph), ["x", "x", "y", "y"]);
}

#[test]
fn numbers_are_scaled_and_categories_are_one_hot() {
    for nodes in [
        "Id,Label,income,town,class\na,Ann,200000,P,x\nb,Bob,50000,Q,x\nc,Cy,0,P,y\nd,Di,NA,Q,y\n",
        "Id;Label;income;town;class\na;Ann;2.000,00 €;P;x\nb;Bob;500,00 €;Q;x\n\
         c;Cy;0;P;y\nd;Di;;Q;y\n",
    ] {
        let graph = import_with_table(NAMED, nodes).graph;
        let expected =
            [vec![(0, 1.0), (1, 1.0)], vec![(0, 0.25), (2, 1.0)], vec![(1, 1.0)], vec![(2, 1.0)]];
        assert_eq!(list_feature_rows(&graph), expected);
        assert_eq!(list_node_classes(&graph), ["x", "x", "y", "y"]);
        assert_eq!(graph.names().unwrap(), ["Ann", "Bob", "Cy", "Di"]);
    }
}

#[test]
fn the_last_column_is_the_class_in_linqs_but_not_in_a_plain_matrix() {
    let expected = [vec![(0, 1.0)], vec![(1, 1.0)], vec![], vec![(0, 1.0), (1, 1.0)]];
    let linqs =
        import_with_table(NUMBERED, "0\t1\t0\tx\n1\t0\t1\tx\n2\t0\t0\ty\n3\t1\t1\ty\n").graph;
    assert_eq!(list_feature_rows(&linqs), expected);
    assert_eq!(list_node_classes(&linqs), ["x", "x", "y", "y"]);

    let matrix_only = import_with_table(NUMBERED, "1,0\n0,1\n0,0\n1,1\n").graph;
    assert_eq!(list_feature_rows(&matrix_only), expected);
    assert_eq!(matrix_only.labels(), None);
}

#[test]
fn unmatched_rows_and_nodes_emit_diagnostics() {
    let result = import_with_table(NAMED, "id,class\na,x\nb,x\nc,y\ne,y\n");
    assert_eq!(list_node_classes(&result.graph), ["x", "x", "y", "", "y"]);
    assert_diagnostic_contains(&result, "Added 1 node");
    assert_diagnostic_contains(&result, "Found 1 node with no row");
}

#[test]
fn bipartite_column_defines_the_bipartition() {
    let graph = import_with_table(NAMED, "id,bipartite\na,0\nb,1\nc,1\nd,1\n").graph;
    assert_eq!(
        (graph.bipartition(), graph.features()),
        (Some(&[false, true, true, true][..]), None)
    );
}

#[test]
fn invalid_node_tables_are_rejected() {
    for (edges, nodes, expected_text) in [
        (NAMED, "0.5,1.5\n0.1,2\n0.2,3\n0.3,4\n", "no column holds the graph's node ids"),
        (NUMBERED, "id,class\nw,1\nx,1\ny,2\nz,2\n", "no column holds the graph's node ids"),
        (NAMED, "id,class\na,x\nb,x\na,y\n", "two.txt, line 4: \"a\" has a second, different row"),
        (NAMED, "id,age\na,1\nb,2\nc,3o\nd,4\ne,5\n", "line 4: \"3o\" in \"age\" is not a number"),
        (NAMED, "id,bipartite\na,0\nb,0\nc,1\nd,1\n", "\"a\" and \"b\" on one side"),
        (NAMED, "id,bipartite\na,0\nb,1\nc,1\n", "no side for \"d\""),
        (NAMED, "a,c\na,b\nb,c\n", "one.txt and two.txt both look like graphs"),
        ("from,to\n1,2\n", "group,age\nx,31\nx,32\ny,33\n", "has 3 rows but the graph has 2 nodes"),
        ("from,to\n1,2\n", "from,to\n2,3\n", "both look like graphs"),
        ("id,class\na,x\n", "id,group\na,y\n", "is an edge list"),
    ] {
        assert_import_rejected(&build_files(edges, nodes), expected_text);
    }
}
