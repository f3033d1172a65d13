//! The file that a run is saved to: the path of `--save`, or a file in `--out` after an interrupt.

use std::fs;
use std::path::{Path, PathBuf};

use npivgae::Result;
use npivgae::api::SaveContent;
use npivgae::io::workspace::{EXTENSION, WorkspaceReader};
use npivgae::train::limits;

use crate::atomic_file::{TemporaryFile, rename_files};
use crate::output::create_file_error;
use crate::output_directory::path_exists;
use crate::terminal;
use crate::training::{PreparedRun, RUN_ID, TrainedRun};

const BACKUP_EXTENSION: &str = "bak";

pub struct WorkspaceFile {
    pub path: PathBuf,
    /// Whether the file contains only an earlier step of this run, and so needs no backup.
    is_continued: bool,
}

impl WorkspaceFile {
    /// Validates the save path before training. Fails unless the run can be saved at `path`.
    pub fn for_prepared_run(path: &Path, prepared: &PreparedRun) -> Result<Self> {
        if !path.to_string_lossy().ends_with(EXTENSION) {
            return Err(create_file_error(
                path,
                format!("is not a workspace file name: it must end with {EXTENSION}"),
            ));
        }
        prepared.check_memory(1)?;
        limits::check_save_budget(prepared.workspace.graph(), &prepared.config)?;
        let file = Self::new(path.into(), prepared);
        if !file.is_continued && path_exists(&file.path) {
            check_file_replaceable(&file.path)?;
            check_file_replaceable(&file.get_backup_path())?;
        }
        // Check that the file's directory is writable.
        TemporaryFile::write(&file.path, &[])?;
        Ok(file)
    }

    /// The first of interrupted.npivgae, interrupted-2.npivgae, … in `directory` that contains no
    /// other run.
    pub fn for_interrupt(directory: &Path, prepared: &PreparedRun) -> Self {
        let suffixes = [String::new()].into_iter().chain((2..).map(|number| format!("-{number}")));
        suffixes
            .map(|suffix| {
                Self::new(directory.join(format!("interrupted{suffix}{EXTENSION}")), prepared)
            })
            .find(|file| file.is_continued || !path_exists(&file.path))
            .expect("the names are unbounded")
    }

    fn new(path: PathBuf, prepared: &PreparedRun) -> Self {
        let canonical_path = fs::canonicalize(&path).ok();
        let is_input = prepared
            .input_paths
            .iter()
            .flat_map(fs::canonicalize)
            .any(|input_path| Some(input_path) == canonical_path);
        let is_continued = is_input && prepared.is_resumed && !has_multiple_runs(&path);
        Self { path: canonical_path.filter(|_| path.is_symlink()).unwrap_or(path), is_continued }
    }

    fn get_backup_path(&self) -> PathBuf {
        self.path.with_added_extension(BACKUP_EXTENSION)
    }

    /// Writes `run` to this file. Returns a message with the step, the path and any backup path.
    pub fn save(&self, run: &TrainedRun) -> Result<String> {
        let file = TemporaryFile::write(
            &self.path,
            &run.workspace.save_run(RUN_ID, SaveContent::GraphAndRuns)?,
        )?;
        file.sync()?;
        let step = run.checkpoint().run.history().len();
        let mut message = format!("Saved the run at step {step} to {}.", self.path.display());
        let mut renames = vec![file.get_rename_paths()];
        if !self.is_continued && self.path.metadata().is_ok_and(|metadata| metadata.len() > 0) {
            let backup_path = self.get_backup_path();
            message += &format!(" Moved the earlier workspace to {}.", backup_path.display());
            renames.insert(0, [self.path.clone(), backup_path]);
        }
        rename_files(&renames)?;
        Ok(message)
    }

    /// Prints the command line that continues from this file. It omits the run's settings, which
    /// the file stores: `--seed random` or `--paper` would restart the run.
    pub fn print_resume_command(&self, command: &str, arguments: &[String]) {
        let path = self.path.to_string_lossy();
        let tokens =
            ["npivgae", command, &path].into_iter().chain(arguments.iter().map(String::as_str));
        let command_line = shlex::try_join(tokens).expect("arguments contain no NUL");
        terminal::write_stderr(&format!("Interrupted. To resume, run:\n  {command_line}"));
    }
}

/// Whether `path` has the extension of a workspace file or of its backup.
pub fn has_workspace_name(path: &Path) -> bool {
    let name = path.to_string_lossy();
    name.ends_with(EXTENSION) || name.ends_with(&format!("{EXTENSION}.{BACKUP_EXTENSION}"))
}

/// Fails if `path` exists and is neither a workspace file nor an empty file.
fn check_file_replaceable(path: &Path) -> Result<()> {
    let is_workspace = |bytes: Vec<u8>| bytes.is_empty() || WorkspaceReader::open(&bytes).is_ok();
    if !path_exists(path) || path.is_file() && fs::read(path).is_ok_and(is_workspace) {
        return Ok(());
    }
    Err(create_file_error(
        path,
        "is not a workspace, and would be overwritten. Move it, or choose another --save".into(),
    ))
}

/// Whether the workspace at `path` has more than one run. Only the first run is resumed.
fn has_multiple_runs(path: &Path) -> bool {
    fs::read(path)
        .is_ok_and(|bytes| WorkspaceReader::open(&bytes).is_ok_and(|reader| reader.run_count() > 1))
}
