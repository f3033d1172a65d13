//! Imports the user's files as one [`Graph`].

mod arrays;
mod assemble;
mod attributes;
mod builder;
mod column_names;
mod edges;
mod formats;
mod limits;
mod nodes;
mod normalize;
mod notes;

mod options;
mod planetoid;
mod preview;

mod results;
mod source;
mod table;
mod text;
mod unpack;

pub use limits::MAX_BYTES;
pub use normalize::escape_formula;
pub use options::{ColumnRole, ImportOptions, RoleAssignment, TableKind};
pub use planetoid::list_companion_files;
pub use preview::TablePreview;

use self::builder::ImportBuilder;
use self::limits::MAX_FILES;
use self::notes::ImportDiagnostics;
use self::results::{ResultFile, ResultKind};
use self::source::ImportContext;
use self::unpack::UnpackedFile;
use crate::error::ImportError;
use crate::graph::Graph;
use crate::io::workspace::{self, WorkspaceReader};
use crate::{Error, Result};

/// A file's name and content. The core never accesses a file system.
#[derive(Debug, Clone)]
pub struct InputFile {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// An imported graph, with a description of how the files were interpreted.
#[derive(Debug, Clone)]
pub struct ImportResult {
    pub graph: Graph,
    /// Diagnostic messages that report how the files were read, and what was merged or dropped.
    pub notes: Vec<String>,
    /// One preview for each table, with the role of each column.
    pub previews: Vec<TablePreview>,
}

/// Imports one graph file with any node tables, a Planetoid dataset, or the graph of a workspace.
/// The order of `files` does not matter. Fails if a file is malformed or exceeds a limit, if the
/// files do not contain exactly one graph, or if an entry of `options` matches nothing.
pub fn import_graph(files: &[InputFile], options: &ImportOptions) -> Result<ImportResult> {
    import_graph_with_progress(files, options, &|_| ())
}

/// Like [`import_graph`]. Calls `progress` with the fraction of the current file that has been
/// read, from 0 to 1.
pub fn import_graph_with_progress(
    files: &[InputFile],
    options: &ImportOptions,
    progress: &dyn Fn(f64),
) -> Result<ImportResult> {
    if let Some(file) = workspace::find_workspace_file(files) {
        let loaded =
            WorkspaceReader::open(&file.bytes).and_then(|workspace| workspace.load_graph());
        let (graph, notes) =
            loaded.map_err(|error| file.error(error.to_string()).with_source(error))?;
        return Ok(ImportResult { graph, notes, previews: Vec::new() });
    }
    let context = ImportContext::new(options, progress);
    let mut notes = ImportDiagnostics::default();
    let mut members = unpack::unpack_files(files, &mut notes)?;
    let mut results = results::extract_results(&mut members, &context);
    let unpacked_files: Vec<&InputFile> = members.iter().map(|member| &*member.file).collect();
    let mut result =
        match unpacked_files.iter().filter_map(|file| planetoid::get_prefix(&file.name)).min() {
            Some(prefix) => planetoid::read_dataset(&unpacked_files, prefix)?,
            None => assemble_files(&mut members, &mut results, &context)?.finish()?,
        };
    let skipped: Vec<_> = results.iter().map(|result| result.get_name().to_owned()).collect();
    notes.push_list("Skipped as results of npivgae", &skipped);
    context.check_all_options_used()?;
    if options.bipartite && result.graph.bipartition().is_none() {
        return Err(ImportError::NotBipartite.into());
    }
    result.notes.append(&mut notes.0);
    Ok(result)
}

/// Assembles `members`, and removes from `results` the files that are used as input: an export that
/// contains the only graph, and each table with a column that an otherwise unmatched role
/// assignment names.
fn assemble_files<'a>(
    members: &mut Vec<UnpackedFile<'a>>,
    results: &mut Vec<ResultFile<'a>>,
    context: &ImportContext,
) -> Result<ImportBuilder> {
    let export = results.first().filter(|result| result.kind <= ResultKind::RenamedLinks);
    let export = export.map(|result| &result.member);
    let mut builder = assemble::read_members(members, export, context).map_err(|error| {
        let workspace = results.iter().find(|result| result.kind == ResultKind::Workspace);
        match (workspace.map(ResultFile::get_name), results.first()) {
            (Some(name), _) if !assemble::has_graph(members, context) => {
                ImportError::WorkspaceWithTables { file: name.into() }.into()
            }
            (_, Some(result)) if members.is_empty() && export.is_none() => {
                ImportError::OnlyResults { example: result.get_name().into() }.into()
            }
            _ => error,
        }
    })?;
    let columns = context.list_unmatched_columns();
    let is_requested = |result: &ResultFile| columns.iter().any(|name| result.has_column(name));
    if let Some(index) = results.iter().position(is_requested) {
        members.push(results.remove(index).member);
        return assemble_files(members, results, context);
    }
    if export.is_some_and(|export| export.file.name == builder.file_name) {
        let is_input = |member: &UnpackedFile| member.file.name == builder.file_name;
        results.drain(..usize::from(!members.iter().any(is_input)));
    }
    for preview in assemble::build_result_previews(results, context) {
        if builder.previews.iter().all(|other| other.table != preview.table) {
            builder.previews.push(preview);
        }
    }
    Ok(builder)
}

/// Builds previews of the tables in `files` after a failed import, so that the user can assign
/// kinds and roles.
pub fn build_previews(files: &[InputFile], options: &ImportOptions) -> Vec<TablePreview> {
    let context = ImportContext::new(options, &|_| ());
    let mut members =
        unpack::unpack_files(files, &mut ImportDiagnostics::default()).unwrap_or_default();
    let mut results = results::extract_results(&mut members, &context);
    let mut assemble = |options| {
        let builder =
            assemble_files(&mut members, &mut results, &ImportContext::new(options, &|_| ()));
        builder.ok().map(ImportBuilder::into_previews)
    };
    // If a role assignment caused the error, preview the tables that are detected without roles.
    let without_roles = ImportOptions { roles: Vec::new(), ..options.clone() };
    assemble(options)
        .or_else(|| if options.roles.is_empty() { None } else { assemble(&without_roles) })
        .unwrap_or_else(|| assemble::build_fallback_previews(&members, &context))
}

/// Checks `file_count` and the total size in `bytes` against the limits. Call it before loading the
/// files.
pub fn check_size(file_count: usize, bytes: u64) -> Result<()> {
    let max_bytes = MAX_BYTES as u64;
    if !(1..=MAX_FILES).contains(&file_count) {
        Err(ImportError::FileCount { file_count, max: MAX_FILES }.into())
    } else if bytes > max_bytes {
        Err(ImportError::TooLarge { bytes, max_bytes }.into())
    } else {
        Ok(())
    }
}

impl InputFile {
    fn error(&self, message: impl Into<String>) -> Error {
        Error::in_file(&self.name, None, message)
    }
}

fn get_extension(name: &str) -> String {
    name.rsplit_once('.').unwrap_or_default().1.to_lowercase()
}
