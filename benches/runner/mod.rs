//! Selects a benchmark's tables from the command line.

/// Calls the function of each table that the arguments name, or of every table if they name none.
/// Exits with status 2 on an unknown name.
pub fn run_selected_tables(tables: &[(&str, fn())]) {
    // Cargo passes `--bench` only under `cargo bench`. `cargo test --all-targets` prints no tables.
    if !std::env::args().any(|argument| argument == "--bench") {
        return;
    }
    let names: Vec<String> =
        std::env::args().skip(1).filter(|name| !name.starts_with('-')).collect();
    let valid_names: Vec<&str> = tables.iter().map(|&(name, _)| name).collect();
    if let Some(name) = names.iter().find(|name| !valid_names.contains(&name.as_str())) {
        eprintln!("unknown table {name}; the tables are {}", valid_names.join(", "));
        std::process::exit(2);
    }
    for (name, print_table) in tables {
        if names.is_empty() || names.iter().any(|selected| selected == name) {
            print_table();
        }
    }
}
