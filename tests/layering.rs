//! Checks that each module of the library imports only the modules in lower layers.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

/// The library's top-level modules, lowest layer first.
const LAYERS: &[&str] = &[
    "error",
    "rng",
    "number",
    "settings",
    "linalg",
    "coroutine",
    "state_dict",
    "graph",
    "metrics",
    "nn",
    "models",
    "train",
    "analysis",
    "tasks",
    "config",
    "io",
    "api",
];

/// The entries of `src` that are outside the layering: the crate root and the front ends.
const EXEMPT_ENTRIES: &[&str] = &["lib", "bin", "wasm"];

fn find_layer(module: &str) -> Option<usize> {
    LAYERS.iter().position(|&layer| layer == module)
}

fn get_leading_identifier(code: &str) -> &str {
    let code = code.trim_start();
    let end = code.find(|c: char| !c.is_alphanumeric() && c != '_');
    &code[..end.unwrap_or(code.len())]
}

/// Lists the first segment of the path, or of each path in the `{…}` group, that `code` starts with.
fn list_first_segments(code: &str) -> Vec<&str> {
    if !code.starts_with('{') {
        return vec![get_leading_identifier(code)];
    }
    let mut segments = Vec::new();
    let mut brace_depth = 0;
    for (index, character) in code.char_indices() {
        match character {
            '{' => brace_depth += 1,
            '}' => brace_depth -= 1,
            _ => {}
        }
        if brace_depth == 0 {
            break;
        }
        if brace_depth == 1 && matches!(character, '{' | ',') {
            segments.push(get_leading_identifier(&code[index + 1..]));
        }
    }
    segments
}

/// Lists the layers above `module` that `source` refers to, outside comment lines.
///
/// `module_depth` is the number of `super::` segments that lead from the file to the crate root.
fn find_upward_imports(source: &str, module: &str, module_depth: usize) -> Vec<String> {
    let code: String =
        source.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//")).collect();
    ["crate::".to_owned(), "super::".repeat(module_depth)]
        .iter()
        .flat_map(|root| code.split(root).skip(1))
        .flat_map(list_first_segments)
        .filter(|segment| find_layer(segment) > find_layer(module))
        .map(String::from)
        .collect()
}

#[test]
fn modules_import_only_lower_layers() {
    let source_directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut violations = Vec::new();
    for entry in WalkDir::new(&source_directory).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        if path.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let relative_path = path.strip_prefix(&source_directory).unwrap().with_extension("");
        let segments: Vec<_> = (relative_path.iter())
            .map(|segment| segment.to_str().unwrap())
            .filter(|&segment| segment != "mod")
            .collect();
        let module = segments[0];
        if EXEMPT_ENTRIES.contains(&module) {
            continue;
        }
        assert!(find_layer(module).is_some(), "add `{module}` to LAYERS");
        let source = fs::read_to_string(&path).unwrap();
        for import in find_upward_imports(&source, module, segments.len()) {
            violations.push(format!("{} imports `{import}`", path.display()));
        }
    }
    assert!(violations.is_empty(), "upward imports:\n{}", violations.join("\n"));
}

#[test]
fn upward_imports_are_detected_in_every_path_form() {
    let source = "
        //! See [`crate::api`].
        use crate::models::Model;
        use crate::{Error, linalg::{Matrix, config}, train};
        use super::super::tasks;
        use super::analysis;
        fn save() { crate::io::save() }
    ";
    assert_eq!(find_upward_imports(source, "graph", 2), ["models", "train", "io", "tasks"]);
}
