//! Missing values, infinities and decimal marks follow one rule in every format.

use bytemuck::cast_slice;
use npivgae::io::import::InputFile;

use crate::writers::build_npy;
use crate::{
    assert_diagnostic_contains, assert_import_rejected, create_input_file, format_edges,
    import_in_both_orders, import_single_file,
};

fn build_array(name: &str, shape: &str, values: &[f64]) -> InputFile {
    create_input_file(name, build_npy("<f8", shape, false, cast_slice(values)))
}

/// A path of three nodes whose feature is 0.5, `value` and 1, as CSV, NumPy, GML and JSON.
fn build_feature_inputs(value: f64, text: &str) -> [Vec<InputFile>; 4] {
    let edges = create_input_file("e.txt", "0 1\n1 2\n");
    let gml = format!(
        "graph [ node [ id 0 age 0.5 ] node [ id 1 age {text} ] node [ id 2 age 1 ] \
         edge [ source 0 target 1 ] ]"
    );
    let json = format!(
        r#"{{"nodes":[{{"id":0,"age":0.5}},{{"id":1,"age":{text}}},{{"id":2,"age":1}}],
        "links":[{{"source":0,"target":1}}]}}"#
    );
    [
        vec![edges.clone(), create_input_file("n.csv", format!("id,age\n0,0.5\n1,{text}\n2,1\n"))],
        vec![edges, build_array("x.npy", "(3, 1)", &[0.5, value, 1.0])],
        vec![create_input_file("g.gml", gml)],
        vec![create_input_file("g.json", json)],
    ]
}

#[test]
fn an_infinite_feature_is_an_error() {
    for (value, text) in [(f64::INFINITY, "Infinity"), (f64::NEG_INFINITY, "-Infinity")] {
        for files in build_feature_inputs(value, text) {
            assert_import_rejected(&files, "is not a finite number");
        }
    }
}

#[test]
fn missing_feature_defaults_to_zero_with_a_diagnostic() {
    for files in build_feature_inputs(f64::NAN, "NaN") {
        let result = import_in_both_orders(&files).unwrap();
        assert_diagnostic_contains(&result, "Read 1 missing feature value as 0");
        assert_eq!(result.graph.features().unwrap().values(), [0.5, 1.0]);
    }
}

#[test]
fn edge_with_non_finite_weight_is_retained_with_a_diagnostic() {
    for weight in ["NaN", "Infinity"] {
        for text in [
            format!("source,target,weight\na,b,2\nb,c,{weight}\n"),
            format!(
                "graph [ edge [ source a target b weight 2 ] edge [ source b target c weight {weight} ] ]"
            ),
            format!(
                r#"<gexf><edge source="a" target="b" weight="2"/><edge source="b" target="c" weight="{weight}"/></gexf>"#
            ),
            format!(r#"{{"links":[["a","b",2],["b","c",{weight}]]}}"#),
            format!("*Vertices 3\n1 a\n2 b\n3 c\n*Edges\n1 2 2\n2 3 {weight}\n"),
        ] {
            let result = import_in_both_orders(&[create_input_file("graph", &text)]).unwrap();
            assert_eq!(format_edges(&result.graph), "a-b:2 b-c:1", "{text}");
            assert_diagnostic_contains(&result, "Kept 1 edge whose weight is not a number");
        }
    }
}

#[test]
fn missing_matrix_cell_adds_no_edge_and_infinite_cell_is_rejected() {
    let build_matrices = |value: f64| {
        [
            build_array("adj.npy", "(3, 3)", &[0.0, 2.0, value, 2.0, 0.0, 0.0, 0.0, 0.0, 0.0]),
            create_input_file("m.csv", format!(",a,b,c\na,0,2,{value}\nb,2,0,0\nc,0,0,0\n")),
            create_input_file(
                "m.mtx",
                format!("%%MatrixMarket matrix coordinate\n3 3 2\n1 2 2\n1 3 {value}\n"),
            ),
            create_input_file(
                "m.net",
                format!("*Vertices 3\n*Matrix\n0 2 {value}\n2 0 0\n0 0 0\n"),
            ),
        ]
    };
    for matrix in build_matrices(f64::NAN) {
        let result = import_in_both_orders(&[matrix]).unwrap();
        assert_eq!(result.graph.edges(), [[0, 1]]);
        assert_diagnostic_contains(&result, "Left out 1 pair whose matrix cell is missing");
    }
    for matrix in build_matrices(f64::INFINITY) {
        assert_import_rejected(&[matrix], "number");
    }
}

#[test]
fn a_weight_column_has_one_decimal_mark() {
    for (text, expected) in [
        ("from\tto\tweight\na\tb\t0,5\nb\tc\t1,250\n", "a-b:0.5 b-c:1.25"),
        ("from;to;weight\na;b;2\nb;c;1,250\n", "a-b:2 b-c:1.25"),
        ("from;to;weight\na;b;0.5\nb;c;1.250\n", "a-b:0.5 b-c:1.25"),
        ("from,to,weight\na,b,2\nb,c,\"1,250\"\n", "a-b:2 b-c:1250"),
        (";a;b;c\na;0;0,5;0\nb;0,5;0;1,250\nc;0;1,250;0\n", "a-b:0.5 b-c:1.25"),
    ] {
        assert_eq!(format_edges(&import_single_file("e.csv", text)), expected, "{text}");
    }
}

#[test]
fn weights_keep_double_precision() {
    let expected = "0-1:250000.01 1-2:16777217";
    assert_eq!(
        format_edges(&import_single_file("e.txt", "0 1 250000.01\n1 2 16777217\n")),
        expected
    );
    let matrix = [0.0, 250000.01, 0.0, 0.0, 0.0, 16777217.0, 0.0, 0.0, 0.0];
    let result = import_in_both_orders(&[build_array("adj.npy", "(3, 3)", &matrix)]).unwrap();
    assert_eq!(format_edges(&result.graph), expected);
}

#[test]
fn a_new_nodes_feature_is_parsed_and_scaled_like_the_column() {
    for (nodes, scale, typed_value) in [
        ("id,income\na,\"1,200\"\nb,300\nc,0.5\n", 1200.0, 2500.0),
        ("id;income\na;1,250\nb;0\nc;1,125\n", 1.25, 2.5),
    ] {
        let files =
            [create_input_file("e.csv", "from,to\na,b\nb,c\n"), create_input_file("n.csv", nodes)];
        let graph = import_in_both_orders(&files).unwrap().graph;
        assert_eq!(graph.find_feature("income"), Ok((0, scale)));
        assert_eq!(graph.parse_feature_value("Income", "2,500"), Some(typed_value));
    }
}
