use crate::{assert_import_rejected, create_input_file, format_edges, import_single_file};

#[test]
fn adjacency_matrix_row_and_column_names_are_optional() {
    for (text, edges) in [
        ("0 1 1\n1 0 0\n1 0 0\n", "0-1 0-2"),
        ("0,1,2,3\n0,1,1,0\n1,0,0,0\n1,0,0,0\n0,0,0,0\n", "0-1 0-2"),
        (",0,1,2\n0,0,1,1\n1,1,0,0\n2,1,0,0\n", "0-1 0-2"),
        (",A,B,C\nA,,x,\nB,x,,x\nC,,x,\n", "A-B B-C"),
        (",node1,node2,node3\nnode1,0,1,0\nnode2,1,0,1\nnode3,0,1,0\n", "node1-node2 node2-node3"),
        ("A,B,C\n0,1,0\n1,0,1\n0,1,0\n", "A-B B-C"),
        ("A,0,1,0\nB,1,0,1\nC,0,1,0\n", "A-B B-C"),
        ("\"A\" \"B\" \"C\"\n\"A\" 0 1 0\n\"B\" 1 0 1\n\"C\" 0 1 0\n", "A-B B-C"),
        ("Who;C;A;B\nA;0;0;0,5\nB;2;0,5;0\nC;0;0;2\n", "A-B:0.5 B-C:2"),
        (",A,B,C,Total\nA,0,1,0,1\nB,1,0,1,2\nC,0,1,0,1\nTotal,1,2,1,4\n", "A-B B-C"),
        ("Ties in May\n\n,A.x,B.x,C.x\nA x,0,1,0\nB x,0,0,1\nC x,0,0,0\n", "A x-B x B x-C x"),
    ] {
        let graph = import_single_file("m.csv", text);
        assert_eq!((&*format_edges(&graph), graph.bipartition()), (edges, None), "{text}");
    }
}

#[test]
fn an_incidence_matrix_is_bipartite() {
    let graph =
        import_single_file("m.csv", "site,ant,bee,fly\nS1,0,3,0\nS2,2,0,0\nS3,0,0,7\nS4,1,0,0\n");
    assert_eq!(format_edges(&graph), "S1-bee:3 S2-ant:2 S3-fly:7 S4-ant:1");
    assert_eq!(graph.bipartition().unwrap(), [false, false, false, false, true, true, true]);
    assert_eq!(
        format_edges(&import_single_file("m.txt", "1 0 0 1\n0 1 0 0\n1 0 1 0\n")),
        "a:0-b:0 a:0-b:3 a:1-b:1 a:2-b:0 a:2-b:2"
    );
}

#[test]
fn ambiguous_or_malformed_matrices_are_rejected() {
    for (text, expected_text) in [
        (",e1,e2,e3\nA,1,1,0\nB,1,0,0\nC,0,1,1\nD,0,0,1\n", "edge-columns or as incidence"),
        ("id,f1,f2,f3\nA,1,1,0\nB,1,0,0\nC,1,1,1\nD,0,0,0\n", "table of nodes and their features"),
        (",A,B,C\nA,0,1,0\nB,1,0,one\nC,0,1,0\n", "line 3: \"one\" is not a number"),
        (",A,B,B\nA,0,1,0\nB,1,0,1\nB,0,1,0\n", "the name \"B\""),
    ] {
        assert_import_rejected(&[create_input_file("m.csv", text)], expected_text);
    }
}

#[test]
fn matrix_market_variants_are_read() {
    const BANNER: &str = "%%MatrixMarket matrix";
    for (rest, edges, node_count) in [
        ("coordinate real symmetric\n% a remark\n4 4 2\n2 1 .5\n3 2 -1e0\n", "1-2:0.5 2-3:-1", 4),
        ("coordinate pattern general\n% 3 3 2\n2 1\n3 2\n", "1-2 2-3", 3),
        ("coordinate integer general\n% 3 3 2\n2 1 1\n3 2 1\n", "1-2 2-3", 3),
        ("coordinate pattern general\n2 3 2\n1 1\n2 3\n", "a:1-b:1 a:2-b:3", 5),
        ("array real symmetric\n3 3\n0\n1\n0\n0\n1\n0\n", "1-2 2-3", 3),
    ] {
        let graph = import_single_file("m", format!("{BANNER} {rest}"));
        assert_eq!((&*format_edges(&graph), graph.node_count()), (edges, node_count), "{rest}");
    }
    for (rest, expected_text) in [
        ("3 3 3\n2 1\n3 2\n", "3 entries are declared, but 2 follow"),
        ("3 3 2\n2 1\n4 2\n", "line 4: this entry lies outside"),
        ("4000000000 4000000000 1\n2 1\n", "4000000000 nodes are declared"),
    ] {
        assert_import_rejected(
            &[create_input_file("m", format!("{BANNER} coordinate pattern general\n{rest}"))],
            expected_text,
        );
    }
}
