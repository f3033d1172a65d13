use crate::writers::{build_xlsx, build_zip, compress_gzip};
use crate::{
    assert_diagnostic_contains, assert_import_rejected, create_input_file, format_edges,
    import_in_both_orders, import_single_file, list_node_classes,
};

const EDGES: &str = "a,b\na,c\na,d\n";
const NODES: &str = "id,class\na,x\nb,x\nc,y\nd,y\n";

#[test]
fn non_data_archive_members_are_skipped_with_a_diagnostic() {
    let members = [
        create_input_file("set/edges.csv.gz", compress_gzip(EDGES.as_bytes())),
        create_input_file("set/nodes.csv", NODES),
        create_input_file("set/README", "Please cite us, thank you.\n"),
        create_input_file("__MACOSX/set/._nodes.csv", [0, 5, 22, 7]),
    ];
    let mut tar = tar::Builder::new(Vec::new());
    for member in &members {
        let mut header = tar::Header::new_gnu();
        header.set_size(member.bytes.len() as u64);
        tar.append_data(&mut header, &member.name, &member.bytes[..]).unwrap();
    }
    for packed in [
        create_input_file("set.zip", build_zip(&members)),
        create_input_file("set.tgz", compress_gzip(&tar.into_inner().unwrap())),
    ] {
        let result = import_in_both_orders(&[packed]).unwrap();
        assert_eq!(list_node_classes(&result.graph), ["x", "x", "y", "y"]);
        assert_diagnostic_contains(&result, "Skipped: ._nodes.csv, README");
    }
}

#[test]
fn workbook_sheets_are_read_as_edges_and_nodes_or_skipped() {
    let workbook = build_xlsx(&[
        ("About", vec![vec!["Collected in May"], vec!["by the club, for fun"]]),
        (
            "People",
            vec![vec!["Id", "Group"], vec!["7", "x"], vec!["007", "x"], vec!["Ann Lee", "x"]],
        ),
        (
            "Ties",
            vec![
                vec!["Ties"],
                vec![],
                vec!["", "From", "To", "Weight"],
                vec!["", "7", "007", "0.5"],
                vec!["", "7", "Ann Lee", "2"],
            ],
        ),
    ]);
    let result = import_in_both_orders(&[create_input_file("club.xlsx", workbook)]).unwrap();
    assert_eq!(format_edges(&result.graph), "007-7:0.5 7-Ann Lee:2");
    assert_eq!(list_node_classes(&result.graph), ["x"; 3]);
    assert_diagnostic_contains(&result, "Skipped club.xlsx, About");
}

#[test]
fn a_sheet_of_one_column_is_not_split_at_its_spaces() {
    let workbook =
        build_xlsx(&[("Names", vec![vec!["Ann Lee"], vec!["Bob Lee"], vec!["Ann Ray"]])]);
    assert_import_rejected(
        &[create_input_file("b.xlsx", workbook)],
        "b.xlsx, Names: the rows have one column",
    );
}

#[test]
fn corrupt_and_oversized_archives_are_rejected() {
    let packed = compress_gzip(EDGES.repeat(100).as_bytes());
    assert_eq!(import_single_file("e.gz", &packed).edges().len(), 3);
    assert_import_rejected(
        &[create_input_file("e.gz", &packed[..packed.len() / 2])],
        "e.gz: it cannot be unpacked",
    );
    assert_import_rejected(
        &[create_input_file("e.gz", (0..4).fold(packed, |inner, _| compress_gzip(&inner)))],
        "over 4 deep",
    );
    assert_import_rejected(&[create_input_file("e.zip", build_zip(&[]))], "nothing in it");

    let mut oversized =
        build_zip(&[create_input_file("a.csv", EDGES), create_input_file("b.csv", NODES)]);
    let entries: Vec<_> = (0..oversized.len())
        .filter(|&index| oversized[index..].starts_with(b"PK\x01\x02"))
        .collect();
    entries.into_iter().for_each(|index| oversized[index + 27] = 0xf0);
    assert_import_rejected(&[create_input_file("e.zip", oversized)], "unpacks to over");
    let too_many_files: Vec<_> =
        (0..300).map(|index| create_input_file(&format!("{index}.csv"), EDGES)).collect();
    assert_import_rejected(
        &[create_input_file("e.zip", build_zip(&too_many_files))],
        "256 files at most",
    );
}
