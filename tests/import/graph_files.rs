use crate::{
    assert_diagnostic_contains, assert_import_rejected, create_input_file, format_edges,
    import_in_both_orders, import_single_file, list_node_classes,
};

const GRAPHML: &str = r#"<?xml version="1.0"?>
<!-- <node id="no"/> -->
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="d0" for="node" attr.name="club"><default>x</default></key>
  <key id="d1" for="node" attr.name="age"/>
  <key id="d2" for="node" attr.name="x"/>
  <key id="d3" for="edge" attr.name="weight"><default>2</default></key>
  <graph edgedefault="directed">
    <node id="A &amp; B"><data key="d1">20</data><data key="d2">1.5</data></node>
    <node id="007"><data key="d1"><![CDATA[40]]></data><data key="d2">2.5</data></node>
    <node id="7"><data key="d0">y &lt; z</data></node>
    <node id="alone"/>
    <edge source="007" target="A &#38; B"/>
    <edge source="007" target="7"><data key="d3">0.5</data></edge>
    <edge source="alone" target="7"><data key="d3">0</data></edge>
  </graph>
</graphml>"#;

#[test]
fn graphml_keys_define_classes_features_and_weights() {
    let graph = import_single_file("data", GRAPHML);
    assert_eq!(format_edges(&graph), "007-7:0.5 007-A & B:2");
    assert_eq!(list_node_classes(&graph), ["x", "x", "y < z", "x"]);
    assert_eq!(graph.feature_names(), ["age"]);
    assert_eq!(graph.features().unwrap().values(), [0.5, 1.0]);
    assert_eq!(
        Vec::from_iter(graph.attributes().iter().map(|attribute| attribute.name())),
        ["age", "x"]
    );
}

#[test]
fn gexf_node_and_edge_keys_have_separate_ids() {
    let graph = import_single_file(
        "data",
        r#"<gexf><graph>
        <attributes class="node"><attribute id="0" title="group"><default>x</default></attribute></attributes>
        <attributes class="edge"><attribute id="0" title="count"/></attributes>
        <nodes><node id="0" label="A"/><node id="1" label="B"><viz:size value="3"/></node>
        <node id="2" label="C"><attvalues><attvalue for="0" value="y"/></attvalues></node></nodes>
        <edges><edge source="0" target="1" weight="3"/>
        <edge source="1" target="2"><attvalues><attvalue for="0" value="4"/></attvalues></edge></edges>
        </graph></gexf>"#,
    );
    assert_eq!(format_edges(&graph), "A-B:3 B-C:4");
    assert_eq!(list_node_classes(&graph), ["x", "x", "y"]);
}

#[test]
fn xml_errors_report_the_line() {
    for (valid, invalid, expected_text) in [
        ("</graphml>", "", "ends inside an element"),
        ("<node id=\"alone\"/>", "<node id=\"alone\">", "line 16: the XML is faulty"),
        ("id=\"alone\"", "id=\"7\"", "line 12: two nodes have the id \"7\""),
        (
            "target=\"7\"><data key=\"d3\">0<",
            "><data key=\"d3\">0<",
            "line 15: a node's id is missing",
        ),
        ("</graph>", "</graph><graph/>", "a second graph"),
        ("</graph>", &"<a>".repeat(100_000), "over 128 deep"),
    ] {
        assert_import_rejected(
            &[create_input_file("g.graphml", GRAPHML.replace(valid, invalid))],
            expected_text,
        );
    }
}

#[test]
fn an_entity_that_a_file_defines_is_never_expanded() {
    let doctype = "<!DOCTYPE g [<!ENTITY a \"aaaa\"><!ENTITY b \"&a;&a;\"><!ENTITY f SYSTEM \"secret.txt\">]>";
    let graph = import_single_file(
        "g.graphml",
        format!("{doctype}<graphml><graph><edge source=\"&b;\" target=\"&f;\"/></graph></graphml>"),
    );
    assert_eq!(graph.ids(), ["&b;", "&f;"]);
}

#[test]
fn common_json_layouts_are_read() {
    for text in [
        r#"{"nodes":[{"id":"a"},{"id":"b"},{"id":"c"}],"edges":[{"source":"a","target":"b"},{"source":"c","target":"b"}]}"#,
        r#"{"nodes":[{"name":"a","x":NaN},{"name":"b"},{"name":"c"}],"links":[{"source":0,"target":1},{"source":2,"target":1}]}"#,
        r#"{"Nodes":["a","b","c"],"Links":[[1,2],[3,2]]}"#,
        r#"{"nodes":[{"id":3,"label":"a"},{"id":1,"label":"b"},{"id":2,"label":"c"}],"edges":[{"from":3,"to":1},{"from":1,"to":2}]}"#,
        r#"{"elements":{"nodes":[{"data":{"id":"a"}}],"edges":[{"data":{"source":"a","target":"b"}},{"data":{"source":"c","target":"b"}}]}}"#,
        r#"{"graph":{"nodes":{"a":{},"b":{},"c":{}},"edges":[{"source":{"id":"a"},"target":{"id":"b"}},{"source":"c","target":"b"}]}}"#,
        r#"{"graph":[],"nodes":[{"id":"a"},{"id":"b"},{"id":"c"}],"adjacency":[[{"id":"b"}],[{"id":"c"}],[]]}"#,
        r#"{"a":["b"],"b":["a","c"]}"#,
        r#"{"a":{"b":{}},"b":{"c":{}}}"#,
        r#"[["a","b"],["b","c"]]"#,
        "{\"source\":\"a\",\"target\":\"b\"}\n{\"target\":\"c\",\"source\":\"b\"}\n",
        r#"{"source":{"0":"a","1":"b"},"target":{"0":"b","1":"c"}}"#,
    ] {
        assert_eq!(format_edges(&import_single_file("data", text)), "a-b b-c", "{text}");
    }
    let long_ids =
        r#"{"links":[{"source":18446744073709551617,"target":18446744073709551618,"value":2}]}"#;
    assert_eq!(
        format_edges(&import_single_file("g.json", long_ids)),
        "18446744073709551617-18446744073709551618:2"
    );
}

#[test]
fn invalid_json_is_rejected() {
    for (text, expected_text) in [
        ("{\"links\":[\n{\"source\":1,\"target\":2},\n]}", "line 3: the JSON is faulty"),
        ("{\"links\":[\n{\"source\":1}]}", "line 2: this link lacks a source or a target"),
        (r#"{"nodes":[{},{}],"links":[{"source":0,"target":5}]}"#, "node 5, which is no id"),
        (r#"{"name":"package","version":"1"}"#, "holds no one graph"),
        (&"[".repeat(200_000), "the JSON is faulty"),
    ] {
        assert_import_rejected(&[create_input_file("g.json", text)], expected_text);
    }
}

#[test]
fn all_pajek_edge_sections_are_read() {
    const VERTICES: &str =
        "% a remark\n*Network x\n*vertices 4\n1 \"a z\" 0.1 0.2\n2 b\n3 \"c\" 0.0 0.0 ellipse\n";
    for links in [
        "*Arcs\n*Edges 2\n 1  2  1\n3 2 1 c Blue\n",
        "*Edgeslist\n2 1 3\n",
        "*Arcs :1 \"likes\"\n\"a z\" b\nb c\n",
        "*Matrix\n0 1 0 0\n0 0 1 0\n0 0 0 0\n0 0 0 0\n",
    ] {
        let graph = import_single_file("data", format!("{VERTICES}{links}"));
        assert_eq!((&*format_edges(&graph), graph.node_count()), ("a z-b b-c", 4), "{links}");
    }
    let project = import_single_file(
        "g.paj",
        "*Vertices 4 1\n*Edges\n1 2\n*Partition p\n*Vertices 4\n5\n5\n6\n6\n",
    );
    assert_eq!(list_node_classes(&project), ["5", "5", "6", "6"]);
    assert_eq!(project.bipartition().unwrap(), [false, true, true, true]);
    assert_import_rejected(
        &[create_input_file("g.net", "*Vertices 2\n*Edges\n1 3\n")],
        "line 3: \"3\" is not one of the 2",
    );
    assert_import_rejected(
        &[create_input_file("g.net", "*Vertices 99999999999\n*Edges\n1 2\n")],
        "nodes are declared",
    );
}

#[test]
fn parses_sif_and_adjacency_lists() {
    for (name, text) in [
        ("g.sif", "d\nb pp a c\n"),
        ("g.sif", "a\tbinds to\tb\nc\tbinds to\tb\nd\n"),
        ("g.adjlist", "# by networkx\nb a c\na\nd\n"),
        ("g.txt", "b: a c\nd:\nc: b\n"),
    ] {
        let graph = import_single_file(name, text);
        assert_eq!((&*format_edges(&graph), graph.node_count()), ("a-b b-c", 4), "{text}");
    }
    assert_diagnostic_contains(
        &import_in_both_orders(&[create_input_file("e.txt", "a pp b\nb pp c\nc pp a\n")]).unwrap(),
        "is SIF",
    );
}

#[test]
fn duplicate_weights_are_summed_and_symmetric_weights_count_once() {
    let graph = import_single_file("e.txt", "a b 2\nb a 2\nb c 1\nc b 3\nc d 1\nc d 1\nd e 1\n");
    assert_eq!(format_edges(&graph), "a-b:2 b-c:4 c-d:2 d-e:1");
}
