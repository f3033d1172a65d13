//! After an error, the previews still offer the roles with which the user can correct it.

use npivgae::io::import::{
    ColumnRole, ImportOptions, InputFile, RoleAssignment, build_previews, import_graph,
};

use crate::create_input_file;

const EDGES: &str = "from,to\na,b\nb,c\nc,d\nd,e\n";
const NODES: &str = "id,town,class\na,P,x\nb,Q,x\nc,P,y\nd,Q,y\ne,Q,y\n";

/// The allowed roles and the displayed roles in the preview of `table`, after a failed import.
fn get_preview_roles(
    files: &[InputFile],
    roles: &[(&str, ColumnRole)],
    table: &str,
) -> [Vec<ColumnRole>; 2] {
    let assign = |&(column, role): &(&str, ColumnRole)| RoleAssignment {
        table: table.into(),
        column: column.into(),
        role,
    };
    let options =
        ImportOptions { roles: roles.iter().map(assign).collect(), ..ImportOptions::default() };
    assert!(import_graph(files, &options).is_err());
    let preview =
        build_previews(files, &options).into_iter().find(|preview| preview.table == table).unwrap();
    [preview.allowed_roles, preview.columns.iter().map(|column| column.role).collect()]
}

#[test]
fn all_roles_stay_allowed_after_a_non_numeric_feature_error() {
    let files = [create_input_file("e.csv", EDGES), create_input_file("n.csv", NODES)];
    let [allowed, displayed] = get_preview_roles(&files, &[("town", ColumnRole::Feature)], "n.csv");
    assert_eq!(allowed, ColumnRole::NODE_ROLES);
    assert_eq!(displayed, [ColumnRole::Id, ColumnRole::Feature, ColumnRole::Label]);

    let gml = "graph [ node [ id 0 town P ] node [ id 1 town Q ] edge [ source 0 target 1 ] ]";
    let [allowed, displayed] = get_preview_roles(
        &[create_input_file("g.gml", gml)],
        &[("town", ColumnRole::Feature)],
        "g.gml, nodes",
    );
    assert_eq!(
        (&allowed[..], &displayed[..]),
        (ColumnRole::NODE_ROLES, &[ColumnRole::Feature][..])
    );
}

#[test]
fn all_roles_stay_allowed_after_a_duplicate_id_error() {
    let files = [create_input_file("e.csv", EDGES), create_input_file("n.csv", NODES)];
    let [allowed, displayed] = get_preview_roles(&files, &[("town", ColumnRole::Id)], "n.csv");
    assert_eq!((&allowed[..], displayed[2]), (ColumnRole::NODE_ROLES, ColumnRole::Label));
}

#[test]
fn an_unread_table_has_allowed_roles() {
    let nodes = create_input_file("n.csv", "id,age\na,1\nb,2\nc,3o\nd,4\ne,5\n");
    let files = [create_input_file("e.csv", EDGES), nodes];
    assert_eq!(get_preview_roles(&files, &[], "n.csv")[0], ColumnRole::NODE_ROLES);
    assert_eq!(
        get_preview_roles(&files, &[], "e.csv"),
        [ColumnRole::EDGE_ROLES, &ColumnRole::EDGE_ROLES[..2]]
    );
}
