//! A graph file's nodes are imported with the user's ids, not the writer's serial numbers.

use npivgae::io::import::{ColumnRole, ImportOptions, InputFile, RoleAssignment, import_graph};

use crate::{
    create_input_file, format_edges, import_in_both_orders, import_single_file, list_node_classes,
};

/// The path 2-0-1-3 as networkx writes it to GML and Pajek, and as igraph writes it.
const PATH_FILES: [&str; 4] = [
    r#"graph [ node [ id 0 label "2" ] node [ id 1 label "0" ] node [ id 2 label "1" ]
    node [ id 3 label "3" ] edge [ source 0 target 1 ] edge [ source 1 target 2 ]
    edge [ source 2 target 3 ] ]"#,
    "*vertices 4\n1 2 0.0 0.0 ellipse\n2 0 0.0 0.0 ellipse\n3 1 0.0 0.0 ellipse\n\
    4 3 0.0 0.0 ellipse\n*edges\n1 2 1.0\n2 3 1.0\n3 4 1.0\n",
    r#"Creator "igraph version 1.0.0" Version 1
    graph [ node [ id 0 name "2" ] node [ id 1 name "0" ] node [ id 2 name "1" ]
    node [ id 3 name "3" ] edge [ source 0 target 1 ] edge [ source 1 target 2 ]
    edge [ source 2 target 3 ] ]"#,
    r#"<graphml><!-- Created by igraph --><key id="v_name" for="node" attr.name="name"/><graph>
    <node id="n0"><data key="v_name">2</data></node><node id="n1"><data key="v_name">0</data></node>
    <node id="n2"><data key="v_name">1</data></node><node id="n3"><data key="v_name">3</data></node>
    <edge source="n0" target="n1"/><edge source="n1" target="n2"/><edge source="n2" target="n3"/>
    </graph></graphml>"#,
];

fn assign_role(table: &str, column: &str, role: ColumnRole) -> ImportOptions {
    let assignment = RoleAssignment { table: table.into(), column: column.into(), role };
    ImportOptions { roles: vec![assignment], ..ImportOptions::default() }
}

fn build_gml(nodes: [(&str, &str); 4]) -> InputFile {
    let records = nodes.map(|(id, label)| format!("node [ id {id} label \"{label}\" ]")).concat();
    let edge = format!("edge [ source {} target {} ]", nodes[0].0, nodes[1].0);
    create_input_file("g.gml", format!("graph [ {records} {edge} ]"))
}

#[test]
fn unique_labels_are_the_ids() {
    for text in PATH_FILES {
        let graph = import_single_file("graph", text);
        assert_eq!(graph.ids(), ["2", "0", "1", "3"], "{text}");
        assert_eq!(format_edges(&graph), "0-1 0-2 1-3");
        assert!(
            graph.names().is_none() && graph.attributes().is_empty() && graph.features().is_none()
        );
    }
}

#[test]
fn a_node_table_joins_on_the_labels_with_or_without_an_id_role() {
    for text in PATH_FILES {
        let files = [
            create_input_file("graph", text),
            create_input_file("n.csv", "id,class\n0,x\n1,x\n2,y\n3,y\n"),
        ];
        for options in [ImportOptions::default(), assign_role("", "id", ColumnRole::Id)] {
            assert_eq!(
                list_node_classes(&import_graph(&files, &options).unwrap().graph),
                ["y", "x", "x", "y"]
            );
        }
    }
}

#[test]
fn a_node_table_may_still_use_the_serial_numbers() {
    let gml = build_gml([("0", "a"), ("1", "b"), ("2", "c"), ("3", "d")]);
    let graph =
        import_in_both_orders(&[gml, create_input_file("n.csv", "id,class\n3,y\n2,y\n1,x\n0,x\n")])
            .unwrap()
            .graph;
    assert_eq!(list_node_classes(&graph), ["x", "x", "y", "y"]);
    assert_eq!(graph.ids(), ["a", "b", "c", "d"]);
}

#[test]
fn a_table_of_a_larger_graph_is_not_joined_on_serial_numbers() {
    let gml = build_gml([("0", "3"), ("1", "2"), ("2", "8"), ("3", "9")]);
    let table = create_input_file("n.csv", "id,class\n0,x\n1,x\n2,y\n3,y\n4,x\n");
    assert_eq!(
        list_node_classes(&import_in_both_orders(&[gml, table]).unwrap().graph)[..4],
        ["y", "y", "", ""]
    );
}

#[test]
fn gephi_node_table_joins_on_id_if_labels_are_also_integers() {
    let gexf = r#"<gexf><graph><node id="0" label="2"/><node id="1" label="0"/>
        <node id="2" label="1"/><node id="3" label="3"/><edge source="0" target="1"/></graph></gexf>"#;
    let table = create_input_file("n.csv", "Id,Label,class\n1,0,x\n0,2,x\n2,1,y\n3,3,y\n");
    for graph_file in [gexf, PATH_FILES[0]] {
        let graph = import_in_both_orders(&[create_input_file("graph", graph_file), table.clone()])
            .unwrap()
            .graph;
        assert_eq!(list_node_classes(&graph), ["x", "x", "y", "y"], "{graph_file}");
        assert_eq!(graph.features(), None);
    }
}

#[test]
fn labels_are_display_names_if_duplicated_or_assigned_the_name_role() {
    let repeated = build_gml([("0", "a"), ("1", "a"), ("2", "c"), ("3", "d")]);
    let distinct = build_gml([("0", "a"), ("1", "b"), ("2", "c"), ("3", "d")]);
    for (gml, options) in [
        (repeated.clone(), ImportOptions::default()),
        (distinct, assign_role("", "label", ColumnRole::Name)),
    ] {
        let graph = import_graph(&[gml], &options).unwrap().graph;
        assert_eq!((&*graph.ids()[3], graph.node_name(3)), ("3", "d"));
    }
    let error =
        import_graph(&[repeated], &assign_role("g.gml, nodes", "#1", ColumnRole::Id)).unwrap_err();
    assert!(error.to_string().contains("\"label\" cannot be the id"), "{error}");
}

#[test]
fn declared_ids_that_are_not_serial_numbers_are_kept_as_a_column() {
    let gml = build_gml([("70", "NULL"), ("15", "nan"), ("23", "c"), ("4", "d")]);
    let graph = import_in_both_orders(&[gml]).unwrap().graph;
    assert_eq!(graph.ids(), ["NULL", "nan", "c", "d"]);
    let attribute = &graph.attributes()[0];
    let column = attribute.texts();
    assert_eq!(
        (attribute.name(), &*column.classes[column.node_classes[0].unwrap() as usize]),
        ("id", "70")
    );
    assert_eq!(graph.features(), None);
}

#[test]
fn only_a_name_column_overrides_labels_as_display_names() {
    for (column, expected) in [("title", "a"), ("email", "a"), ("name", "p")] {
        let gml = build_gml([("0", "a"), ("1", "b"), ("2", "c"), ("3", "d")]);
        let table = create_input_file("n.csv", format!("id,{column}\na,p\nb,q\nc,r\nd,s\n"));
        assert_eq!(import_in_both_orders(&[gml, table]).unwrap().graph.node_name(0), expected);
    }
}
