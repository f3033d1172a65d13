//! Import errors have variants with fields, and keep their causes.

use std::error::Error as _;

use npivgae::Error;
use npivgae::error::ImportError;
use npivgae::io::import::{ImportOptions, InputFile, import_graph};

use crate::create_input_file;
use crate::writers::compress_gzip;

fn get_import_error(files: &[InputFile]) -> Error {
    import_graph(files, &ImportOptions::default()).unwrap_err()
}

#[test]
fn two_edge_lists_are_reported_with_both_names() {
    let files = ["b.csv", "a.csv"].map(|name| create_input_file(name, "from,to\n1,2\n"));
    let expected = ImportError::MultipleGraphs { first: "a.csv".into(), second: "b.csv".into() };
    assert_eq!(get_import_error(&files), expected.into());
}

#[test]
fn a_parse_error_has_its_line_and_the_parser_error_as_source() {
    let error = get_import_error(&[create_input_file("g.json", "{\"links\":[\n[1,2],\n]}")]);
    assert!(matches!(&error, Error::File { file, line: Some(3), .. } if file == "g.json"));
    assert!(error.source().unwrap().is::<serde_json::Error>());
}

#[test]
fn a_truncated_archive_has_the_io_error_as_source() {
    let bytes = compress_gzip("1,2\n".repeat(100).as_bytes());
    let error = get_import_error(&[create_input_file("e.gz", &bytes[..bytes.len() / 2])]);
    assert!(error.source().unwrap().is::<std::io::Error>());
}
