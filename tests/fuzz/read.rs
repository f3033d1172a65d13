//! Checks that any input produces a valid graph or an error. The corpus determines which reader is
//! exercised.
//!
//! `NAME` is the input file's name. `BESIDE` is a directory whose other files are imported with it.

#![no_main]

use std::sync::LazyLock;
use std::{env, fs};

use npivgae::io::import::{InputFile, ImportOptions, import_graph};

static NAME: LazyLock<String> = LazyLock::new(|| env::var("NAME").unwrap_or("data".into()));
static COMPANION_FILES: LazyLock<Vec<InputFile>> = LazyLock::new(|| {
    let entries = env::var("BESIDE").into_iter().flat_map(|directory| fs::read_dir(directory).unwrap());
    let load = |entry: fs::DirEntry| InputFile {
        name: entry.file_name().into_string().unwrap(),
        bytes: fs::read(entry.path()).unwrap(),
    };
    entries.flatten().map(load).filter(|file| file.name != *NAME).collect()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut files = COMPANION_FILES.clone();
    files.push(InputFile { name: NAME.clone(), bytes: bytes.into() });
    if let Ok(result) = import_graph(&files, &ImportOptions::default()) {
        assert!(!result.graph.edges().is_empty());
    }
});
