use bytemuck::cast_slice;

use crate::writers::{build_npy, build_zip};
use crate::{
    assert_import_rejected, create_input_file, format_edges, import_in_both_orders,
    import_single_file, list_node_classes,
};

const EDGES: &str = "2 1\n1 0\n";

fn build_i64_array(shape: &str, values: &[i64]) -> Vec<u8> {
    build_npy("<i8", shape, false, cast_slice(values))
}

#[test]
fn feature_rows_match_node_ids_in_every_array_layout() {
    let build_sparse = |format: &str, indptr: &[i64], indices: &[i64], data: &[i64]| {
        build_zip(&[
            create_input_file("data.npy", build_i64_array("(3,)", data)),
            create_input_file("indices.npy", build_i64_array("(3,)", indices)),
            create_input_file(
                "indptr.npy",
                build_i64_array(&format!("({},)", indptr.len()), indptr),
            ),
            create_input_file("shape.npy", build_i64_array("(2,)", &[3, 2])),
            create_input_file("format.npy", build_npy("|S3", "()", false, format.as_bytes())),
            create_input_file("_is_array.npy", build_npy("|b1", "()", false, &[1])),
        ])
    };
    let big_endian: Vec<u8> =
        [4.0_f64, 0.0, 0.0, 1.0, 1.0, f64::NAN].iter().flat_map(|x| x.to_be_bytes()).collect();
    for features in [
        create_input_file(
            "x.npy",
            build_npy("<f4", "(3, 2)", false, cast_slice(&[4.0_f32, 0.0, 0.0, 1.0, 1.0, 0.0])),
        ),
        create_input_file("x.npy", build_npy("|u1", "(3, 2)", true, &[4, 0, 1, 0, 1, 0])),
        create_input_file("x.npy", build_npy(">f8", "(3, 2)", false, &big_endian)),
        create_input_file(
            "x.npz",
            build_zip(&[create_input_file(
                "arr_0.npy",
                build_i64_array("(3, 2)", &[4, 0, 0, 1, 1, 0]),
            )]),
        ),
        create_input_file("x.npz", build_sparse("csr", &[0, 1, 2, 3], &[0, 1, 0], &[4, 1, 1])),
        create_input_file("x.npz", build_sparse("csc", &[0, 2, 3], &[0, 2, 1], &[4, 1, 1])),
    ] {
        let graph =
            import_in_both_orders(&[create_input_file("e.txt", EDGES), features]).unwrap().graph;
        let rows: Vec<Vec<_>> =
            (0..3).map(|row| graph.features().unwrap().row(row).collect()).collect();
        assert_eq!(graph.ids(), ["2", "1", "0"]);
        assert_eq!(rows, [[(0, 0.25)], [(1, 1.0)], [(0, 1.0)]]);
    }
}

#[test]
fn an_npz_graph_is_read_without_its_masks() {
    let graph = import_single_file(
        "g.npz",
        build_zip(&[
            create_input_file("edge_index.npy", build_i64_array("(2, 3)", &[0, 1, 2, 1, 2, 0])),
            create_input_file("x.npy", build_i64_array("(4, 2)", &[1, 0, 0, 1, 1, 1, 0, 0])),
            create_input_file("y.npy", build_i64_array("(4,)", &[0, 1, -1, 1])),
            create_input_file("train_mask.npy", build_npy("|b1", "(4,)", false, &[1, 0, 0, 1])),
        ]),
    );
    assert_eq!(format_edges(&graph), "0-1 0-2 1-2");
    assert_eq!(list_node_classes(&graph), ["0", "1", "", "1"]);
    assert_eq!(graph.features().unwrap().ncols(), 2);
}

#[test]
fn invalid_arrays_are_rejected() {
    for (edges, array, expected_text) in [
        (EDGES, build_i64_array("(2, 2)", &[1; 4]), "has 2 rows but the graph has 3 nodes"),
        ("a b\nb c\n", build_i64_array("(3, 2)", &[1; 6]), "an array has no ids"),
        (EDGES, build_i64_array("(3, 2)", &[1; 5]), "cut short"),
        (EDGES, build_i64_array("(3, 1, 2)", &[1; 6]), "one or two dimensions"),
        (EDGES, build_npy("|O", "(3,)", false, b"cos\nsystem"), "no array of numbers"),
        (EDGES, build_i64_array("(90000000, 9000000)", &[1]), "there are over"),
    ] {
        assert_import_rejected(
            &[create_input_file("e.txt", edges), create_input_file("x.npy", array)],
            expected_text,
        );
    }
}

#[test]
fn a_single_sparse_array_is_an_adjacency_matrix() {
    let components = [
        create_input_file("data.npy", build_i64_array("(2,)", &[1, 1])),
        create_input_file("row.npy", build_i64_array("(2,)", &[0, 2])),
        create_input_file("col.npy", build_i64_array("(2,)", &[1, 1])),
        create_input_file("shape.npy", build_i64_array("(2,)", &[3, 3])),
        create_input_file("format.npy", build_npy("|S3", "()", false, b"coo")),
        create_input_file("_is_array.npy", build_npy("|b1", "()", false, &[1])),
    ];
    assert_eq!(format_edges(&import_single_file("a.npz", build_zip(&components))), "0-1 1-2");
}
