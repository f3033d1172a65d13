//! The workspace file: one graph and any number of runs, each of which resumes as if uninterrupted.
//!
//! The file is a [`StateDict`], and every key is part of the format, which `docs/saving.md`
//! specifies. `tests/fixtures/workspaces` contains files of each version, which every later release
//! must open.

mod migrate_v1;

use std::sync::Arc;

use crate::config::parse_run_config;
use crate::graph::Graph;
use crate::io::import::InputFile;
use crate::models::RunConfig;
use crate::state_dict::{StateDict, create_corrupt_entry_error};
use crate::train::{Trainer, limits};
use crate::{Error, Result};

pub const EXTENSION: &str = ".npivgae";
const VERSION: u32 = 2;

const VERSION_KEY: &str = "npivgae.version";
/// An optional list of the format extensions that a reader must implement. This release has none.
const REQUIRED_EXTENSIONS_KEY: &str = "npivgae.required_extensions";
const CHECKSUM_KEY: &str = "checksum";
const NOTES_KEY: &str = "import_notes";
const RUN_COUNT_KEY: &str = "run_count";
/// Optional, under a run's prefix.
const RUN_NAME_KEY: &str = "name";

fn format_run_prefix(run_index: usize) -> String {
    format!("runs.{run_index}")
}

/// Serializes `runs`, which must all be runs on `graph`. Each has an optional name. `runs` may be
/// empty.
///
/// `import_notes` are the importer's notes on `graph`. If they are `None`, the graph is omitted, for
/// a caller that stores it separately.
///
/// # Errors
/// If a run fails [`limits::check_save_budget`].
pub fn save_runs<'a>(
    graph: &'a Graph,
    import_notes: Option<&[String]>,
    runs: impl IntoIterator<Item = (Option<&'a str>, &'a Trainer)>,
) -> Result<Vec<u8>> {
    let mut state = StateDict::default();
    if let Some(import_notes) = import_notes {
        graph.save_state(&mut state);
        state.insert_json(NOTES_KEY, &import_notes);
    }
    let mut run_count = 0;
    for (name, run) in runs {
        limits::check_save_budget(graph, run.config())?;
        let mut run_state = run.state_dict();
        if let Some(name) = name {
            run_state.insert_json(RUN_NAME_KEY, &name);
        }
        state.insert_nested(&format_run_prefix(run_count), run_state);
        run_count += 1;
    }
    state.insert_json(RUN_COUNT_KEY, &run_count);
    state.insert_json(VERSION_KEY, &VERSION);
    state.insert_json(CHECKSUM_KEY, &state.compute_checksum());
    Ok(state.to_bytes())
}

/// [`save_runs`] for one `run` and its graph.
pub fn save(run: &Trainer, import_notes: Option<&[String]>) -> Result<Vec<u8>> {
    save_runs(run.graph(), import_notes, [(None, run)])
}

/// Whether `file` is a workspace, by its name or by its content.
pub fn is_workspace(file: &InputFile) -> bool {
    file.name.to_lowercase().ends_with(EXTENSION)
        || StateDict::from_bytes(&file.bytes).is_ok_and(|state| state.contains_key(VERSION_KEY))
}

/// Returns the workspace file if it is the only element of `files`. The importer skips a workspace
/// if there are other files.
pub fn find_workspace_file(files: &[InputFile]) -> Option<&InputFile> {
    files.first().filter(|file| files.len() == 1 && is_workspace(file))
}

/// A verified workspace file, migrated to the current format. Unknown keys are ignored.
pub struct WorkspaceReader<'a> {
    state: StateDict<'a>,
    run_count: usize,
}

impl<'a> WorkspaceReader<'a> {
    /// Opens a workspace of any released format, without copying its tensors.
    ///
    /// # Errors
    /// If `bytes` are corrupt, or need a newer release.
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let mut state = StateDict::from_bytes(bytes)?;
        let version = if migrate_v1::is_unversioned_graph(&state) {
            1
        } else {
            verify_version_and_checksum(&mut state)?
        };
        if version == 1 {
            state = migrate_v1::migrate_state(state)?;
        }
        if state.contains_key(REQUIRED_EXTENSIONS_KEY)
            && let Some(name) = state.get_json::<Vec<String>>(REQUIRED_EXTENSIONS_KEY)?.first()
        {
            return Err(Error::UnsupportedWorkspaceExtension { name: name.clone() });
        }
        Ok(Self { run_count: state.get_json(RUN_COUNT_KEY)?, state })
    }

    /// Returns the graph and the importer's notes. Fails if the file was saved without its graph.
    pub fn load_graph(&self) -> Result<(Graph, Vec<String>)> {
        Ok((Graph::from_state_dict(&self.state)?, self.state.get_json(NOTES_KEY)?))
    }

    pub fn run_count(&self) -> usize {
        self.run_count
    }

    /// Returns the name of run `run_index`, if it was saved with one.
    pub fn load_run_name(&self, run_index: usize) -> Result<Option<String>> {
        let state = self.get_run_state(run_index)?;
        state.contains_key(RUN_NAME_KEY).then(|| state.get_json(RUN_NAME_KEY)).transpose()
    }

    /// Returns the configuration of run `run_index`, without building its model. A setting that is
    /// newer than the file has its default.
    pub fn load_run_config(&self, run_index: usize) -> Result<RunConfig> {
        parse_run_config(Trainer::load_config_entries(&self.get_run_state(run_index)?)?)
    }

    /// Restores run `run_index` on `graph`, which must be the graph that it was trained on.
    ///
    /// # Errors
    /// If there is no such run, its entries do not match `graph`, or it exceeds the memory budget.
    pub fn load_run(&self, run_index: usize, graph: Arc<Graph>) -> Result<Trainer> {
        let config = self.load_run_config(run_index)?;
        Trainer::from_state_dict(graph, config, &self.get_run_state(run_index)?)
    }

    /// [`Self::load_run_config`] for the first run.
    pub fn load_config(&self) -> Result<RunConfig> {
        self.load_run_config(0)
    }

    /// [`Self::load_run`] for the first run.
    pub fn load_trainer(&self, graph: Arc<Graph>) -> Result<Trainer> {
        self.load_run(0, graph)
    }

    fn get_run_state(&self, run_index: usize) -> Result<StateDict<'_>> {
        let run_count = self.run_count;
        if run_index >= run_count {
            return Err(Error::RunOutOfRange { index: run_index, run_count });
        }
        Ok(self.state.get_nested(&format_run_prefix(run_index)))
    }
}

/// Checks the version and the checksum of `state`, removes the checksum, and returns the version.
fn verify_version_and_checksum(state: &mut StateDict) -> Result<u32> {
    let version: u32 = state.get_json(VERSION_KEY)?;
    if version > VERSION {
        return Err(Error::UnsupportedWorkspaceVersion { version, max_version: VERSION });
    }
    let checksum: u32 = state.get_json(CHECKSUM_KEY)?;
    state.remove(CHECKSUM_KEY);
    if checksum != state.compute_checksum() {
        return Err(create_corrupt_entry_error(CHECKSUM_KEY));
    }
    Ok(version)
}
