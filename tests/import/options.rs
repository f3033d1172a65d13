//! Import options override the inferred table kinds, headers and column roles.

use npivgae::io::import::{
    ColumnRole, ImportOptions, ImportResult, InputFile, RoleAssignment, TableKind, build_previews,
    import_graph,
};

use crate::{create_input_file, format_edges, import_in_both_orders, list_node_classes};

fn import_with_roles(
    files: &[InputFile],
    roles: &[(&str, ColumnRole)],
) -> Result<ImportResult, String> {
    let assign = |&(column, role): &(&str, ColumnRole)| RoleAssignment {
        table: String::new(),
        column: column.into(),
        role,
    };
    let options =
        ImportOptions { roles: roles.iter().map(assign).collect(), ..ImportOptions::default() };
    import_graph(files, &options).map_err(|error| error.to_string())
}

fn list_roles(result: &ImportResult, table: usize) -> Vec<ColumnRole> {
    result.previews[table].columns.iter().map(|column| column.role).collect()
}

/// Twelve nodes, whose `code` column duplicates the class.
fn build_person_graph_files() -> [InputFile; 2] {
    let row = |i: usize| {
        format!("n{i},{},{},{},{},{i}\n", ["x", "y"][i % 2], i % 2, ["P", "Q", "R"][i % 3], i / 4)
    };
    let rows: String = (0..12).map(row).collect();
    [
        create_input_file("e.csv", "from,to\nn0,n1\n"),
        create_input_file("n.csv", format!("id,class,code,town,floor,PageRank\n{rows}")),
    ]
}

#[test]
fn label_duplicates_and_graph_statistics_are_not_features() {
    use ColumnRole::*;
    let result = import_in_both_orders(&build_person_graph_files()).unwrap();
    assert_eq!(list_roles(&result, 1), [Id, Label, Unused, Category, Feature, Unused]);
    assert_eq!(result.graph.feature_names(), ["town: P", "town: Q", "town: R", "floor"]);

    let result = import_with_roles(
        &build_person_graph_files(),
        &[("Town", Label), ("5", Category), ("code", Name)],
    )
    .unwrap();
    assert_eq!(list_roles(&result, 1), [Id, Category, Name, Label, Category, Unused]);
    assert_eq!(list_node_classes(&result.graph)[..4], ["P", "Q", "R", "P"]);
}

#[test]
fn an_edge_tables_columns_can_change_roles() {
    let files = [create_input_file("e.csv", "from,to,via,weight,calls\na,b,c,0,5\nb,c,d,2,6\n")];
    for (assignments, edges) in [
        (&[][..], "b-c:2"),
        (&[("weight", ColumnRole::Unused)], "a-b b-c"),
        (&[("calls", ColumnRole::Weight), ("#3", ColumnRole::Target)], "a-c:5 b-d:6"),
        (&[("to", ColumnRole::Source), ("from", ColumnRole::Unused)], "c-d:2"),
    ] {
        assert_eq!(format_edges(&import_with_roles(&files, assignments).unwrap().graph), edges);
    }
}

#[test]
fn a_graph_files_keys_can_change_roles() {
    let gml = "graph [ node [ id 0 x 2 ] node [ id 1 x 4 ] edge [ source 0 target 1 km 7 ] ]";
    let graph = import_with_roles(
        &[create_input_file("g.gml", gml)],
        &[("x", ColumnRole::Feature), ("km", ColumnRole::Weight)],
    )
    .unwrap()
    .graph;
    assert_eq!(
        (format_edges(&graph), graph.features().unwrap().values()),
        ("0-1:7".into(), &[0.5, 1.0][..])
    );
}

#[test]
fn invalid_role_assignments_are_rejected() {
    for (assignments, expected_text) in [
        (&[("twon", ColumnRole::Label)][..], "there is no column \"twon\""),
        (&[("town", ColumnRole::Feature)], "is not all numbers"),
        (&[("town", ColumnRole::Label), ("floor", ColumnRole::Label)], "another column has too"),
    ] {
        assert!(
            import_with_roles(&build_person_graph_files(), assignments)
                .unwrap_err()
                .contains(expected_text),
            "{expected_text}"
        );
    }
}

#[test]
fn a_rejected_table_has_a_preview_and_imports_with_an_explicit_kind() {
    let files = [create_input_file("m.csv", ",e1,e2,e3\nA,1,1,0\nB,1,0,0\nC,0,1,1\nD,0,0,1\n")];
    assert_eq!(
        build_previews(&files, &ImportOptions::default())[0].columns[1].cells,
        ["1", "1", "0", "0"]
    );
    let as_kind = |kind| {
        import_graph(
            &files,
            &ImportOptions { kinds: vec![("m.csv".into(), kind)], ..ImportOptions::default() },
        )
    };
    assert_eq!(format_edges(&as_kind(TableKind::EdgeColumns).unwrap().graph), "A-B A-C C-D");
    assert_eq!(as_kind(TableKind::Incidence).unwrap().graph.edges().len(), 6);
    assert!(as_kind(TableKind::Adjacency).is_err());

    for (text, header, edges) in [("Ann,Bob\nCy,Di\n", true, 1), ("from,to\nCy,Di\n", false, 2)] {
        let options =
            ImportOptions { headers: vec![(String::new(), header)], ..ImportOptions::default() };
        assert_eq!(
            import_graph(&[create_input_file("e.csv", text)], &options)
                .unwrap()
                .graph
                .edges()
                .len(),
            edges
        );
    }
}
