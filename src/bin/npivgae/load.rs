//! Reads the input from files, directories, URLs and standard input.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use npivgae::api::{ImportedWorkspace, Workspace};
use npivgae::io::datasets::DatasetSpec;
use npivgae::io::import::{self, InputFile};
use npivgae::io::workspace::EXTENSION;
use npivgae::{Error, Result};
use walkdir::{DirEntry, WalkDir};

use crate::input::InputArgs;
use crate::manifest::Manifest;
use crate::output::create_file_error;
use crate::workspace_file::has_workspace_name;
use crate::{http, progress, reproduce};

const MAX_DIRECTORY_DEPTH: usize = 8;
/// The smallest input size that the core rejects. At most this many bytes of a stream are read.
const STREAM_LIMIT_BYTES: u64 = import::MAX_BYTES as u64 + 1;

/// Returns the files, and the paths that they were read from.
pub fn read_input_files(input: &InputArgs) -> Result<(Vec<InputFile>, Vec<PathBuf>)> {
    if let [path] = &input.paths[..]
        && let Some(dataset) = path.to_str().and_then(DatasetSpec::find_by_name)
        && !path.exists()
    {
        return Ok((input.cache.fetch_files(dataset)?, Vec::new()));
    }
    let mut paths = Vec::new();
    for path in &input.paths {
        collect_paths(path, &mut paths)?;
    }
    for path in &input.paths {
        // A missing companion file is reported by the importer.
        for name in import::list_companion_files(&get_file_name(path)) {
            let companion_path = path.with_file_name(name);
            if companion_path.exists() && !paths.contains(&companion_path) {
                paths.push(companion_path);
            }
        }
    }
    // Workspace files are exempt from the size limit, so that every saved run can be opened.
    let byte_count = paths
        .iter()
        .filter(|path| !has_workspace_name(path))
        .flat_map(|path| path.metadata())
        .map(|metadata| metadata.len())
        .sum();
    import::check_size(paths.len(), byte_count)?;
    let read_path = |path: &PathBuf| match path.to_str() {
        Some("-") => read_stdin(),
        Some(url) if url.starts_with("http://") || url.starts_with("https://") => {
            download_file(url, input)
        }
        _ => read_file(path),
    };
    Ok((paths.iter().map(read_path).collect::<Result<_>>()?, paths))
}

/// Appends `path` to `paths`, or for a directory its files. In a directory it skips hidden files,
/// results of npivgae, and workspace files if other files are present.
fn collect_paths(path: &Path, paths: &mut Vec<PathBuf>) -> Result<()> {
    if !path.is_dir() {
        paths.push(path.into());
        return Ok(());
    }
    let is_visible =
        |entry: &DirEntry| entry.depth() == 0 || !get_file_name(entry.path()).starts_with('.');
    let start_count = paths.len();
    let mut workspace_paths = Vec::new();
    let mut has_results = false;
    let mut manifests = HashMap::new();
    for entry in
        WalkDir::new(path).max_depth(MAX_DIRECTORY_DEPTH).into_iter().filter_entry(is_visible)
    {
        let file = entry.map_err(|error| create_open_error(path, error))?.into_path();
        let Some(directory) = file.parent().filter(|_| file.is_file()) else { continue };
        let manifest = manifests
            .entry(directory.to_owned())
            .or_insert_with(|| Manifest::read_from_directory(directory));
        if manifest.is_unmodified_result(&file) || reproduce::is_run_log(&file) {
            has_results = true;
        } else if has_workspace_name(&file) {
            workspace_paths.push(file);
        } else {
            paths.push(file);
            import::check_size(paths.len(), 0)?;
        }
    }
    if paths.len() == start_count {
        let is_not_backup = |path: &PathBuf| get_file_name(path).ends_with(EXTENSION);
        paths.extend(workspace_paths.into_iter().filter(is_not_backup));
    }
    if paths.len() == start_count && has_results {
        let message = "contains only results of npivgae. Name the file to read";
        return Err(create_file_error(path, message.into()));
    }
    Ok(())
}

/// [`Workspace::import`] with a progress bar.
pub fn import_workspace(files: &[InputFile], input: &InputArgs) -> Result<ImportedWorkspace> {
    let bar = progress::create_bar("reading", "{percent}%", 100);
    let on_progress = |fraction: f64| bar.set_position((100.0 * fraction) as u64);
    Workspace::import(files, &input.import.to_options(), &on_progress)
}

pub fn read_file(path: &Path) -> Result<InputFile> {
    let bytes = std::fs::read(path).map_err(|error| create_open_error(path, error))?;
    Ok(InputFile { name: get_file_name(path), bytes })
}

fn read_stdin() -> Result<InputFile> {
    let name = "standard input";
    let mut bytes = Vec::new();
    let mut reader = std::io::stdin().take(STREAM_LIMIT_BYTES);
    reader.read_to_end(&mut bytes).map_err(|error| create_open_error(Path::new(name), error))?;
    Ok(InputFile { name: name.into(), bytes })
}

fn download_file(url: &str, input: &InputArgs) -> Result<InputFile> {
    let bar = progress::create_byte_counter("downloading");
    let bytes = http::download_bytes(url, STREAM_LIMIT_BYTES, input.cache.get_timeout(), &bar)
        .map_err(|cause| create_open_error(Path::new(url), cause))?;
    let url_without_query = url.split(['?', '#']).next().unwrap_or(url);
    Ok(InputFile { name: get_file_name(Path::new(url_without_query)), bytes })
}

fn get_file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

fn create_open_error(
    path: &Path,
    cause: impl Into<Box<dyn std::error::Error + Send + Sync>>,
) -> Error {
    let cause = cause.into();
    create_file_error(path, format!("cannot be opened: {cause}")).with_source(cause)
}
