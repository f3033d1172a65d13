//! One graph and the runs on it.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{Comparison, FieldValues, Run};
use crate::analysis::GraphSummary;
use crate::config::parse_settings;
use crate::coroutine::Coroutine;
use crate::graph::{Graph, planted};
use crate::io::import::{self, ImportOptions, InputFile, TablePreview};
use crate::io::workspace::{self as workspace_file, WorkspaceReader};
use crate::models::RunConfig;
use crate::state_dict::create_corrupt_entry_error;
use crate::train::{Checkpoint, StepChoice, Trainer};
use crate::{Error, Result};

/// The name of the run of a front end that has only one.
pub const DEFAULT_RUN_NAME: &str = "main";

/// One graph, the notes of its import, any number of named runs, and at most one comparison.
pub struct Workspace {
    graph: Arc<Graph>,
    notes: Vec<String>,
    runs: IndexMap<String, Run>,
    comparison: Option<Comparison>,
}

/// Identifies a run of a [`Workspace`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum RunId<'a> {
    Named(&'a str),
    /// The run at this index of the comparison.
    Compared(usize),
}

/// The content to include in a workspace file.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SaveContent {
    GraphAndRuns,
    /// Omits the graph, for a caller that stores it separately with [`Workspace::serialize_graph`].
    RunsOnly,
}

/// The output of [`Workspace::import`].
pub struct ImportedWorkspace {
    /// A workspace with the imported graph and no runs.
    pub workspace: Workspace,
    pub previews: Vec<TablePreview>,
    /// If the input is a workspace file, the configuration of its first run, if it has any.
    pub saved_config: Option<RunConfig>,
}

impl Workspace {
    pub fn new(graph: Arc<Graph>, notes: Vec<String>) -> Self {
        Self { graph, notes, runs: IndexMap::new(), comparison: None }
    }

    /// Reads the graph of `files`, which are graph files and node tables, or one workspace file.
    /// `on_progress` receives the fraction that has been read.
    ///
    /// No saved run is loaded, so the caller can check settings and memory before
    /// [`Self::start_run`].
    ///
    /// # Errors
    ///
    /// Fails if `files` do not contain exactly one valid graph.
    pub fn import(
        files: &[InputFile],
        options: &ImportOptions,
        on_progress: &dyn Fn(f64),
    ) -> Result<ImportedWorkspace> {
        let result = import::import_graph_with_progress(files, options, on_progress)?;
        let reader = workspace_file::find_workspace_file(files)
            .map(|file| WorkspaceReader::open(&file.bytes))
            .transpose()?;
        let saved_config = reader
            .filter(|reader| reader.run_count() > 0)
            .map(|reader| reader.load_config())
            .transpose()?;
        let workspace = Self::new(Arc::new(result.graph), result.notes);
        Ok(ImportedWorkspace { workspace, previews: result.previews, saved_config })
    }

    /// Generates a planted-partition graph from values of [`PLANTED_FIELDS`](crate::config::PLANTED_FIELDS).
    pub fn generate(values: &FieldValues) -> Result<Self> {
        let graph = planted::generate_graph(&parse_settings(values.entries())?)?;
        Ok(Self::new(Arc::new(graph), Vec::new()))
    }

    /// Loads the graph and every run of a workspace file. A run that was saved without a name is
    /// named [`DEFAULT_RUN_NAME`] if it is the first, and otherwise by its index.
    ///
    /// # Errors
    ///
    /// Fails if the file is corrupt, has a newer format, or exceeds the memory budget.
    pub fn open(bytes: &[u8]) -> Result<Self> {
        let reader = WorkspaceReader::open(bytes)?;
        let (graph, notes) = reader.load_graph()?;
        let mut workspace = Self::new(Arc::new(graph), notes);
        for index in 0..reader.run_count() {
            let default_name = if index == 0 { DEFAULT_RUN_NAME.into() } else { index.to_string() };
            let name = reader.load_run_name(index)?.unwrap_or(default_name);
            let run = Run::new(reader.load_run(index, workspace.graph.clone())?);
            if workspace.runs.insert(name, run).is_some() {
                return Err(create_corrupt_entry_error(&format!("runs.{index}.name")));
            }
        }
        Ok(workspace)
    }

    /// Serializes every named run as a workspace file. The runs of a comparison are not included.
    ///
    /// # Errors
    ///
    /// Fails if a run is too large to copy within the memory budget.
    pub fn save(&self, content: SaveContent) -> Result<Vec<u8>> {
        let runs = self.runs.iter().map(|(name, run)| (Some(name.as_str()), run.trainer()));
        workspace_file::save_runs(&self.graph, self.get_saved_notes(content), runs)
    }

    /// Serializes one run, without its name, as a workspace file.
    ///
    /// # Errors
    ///
    /// Fails if the run does not exist, or is too large to copy within the memory budget.
    pub fn save_run(&self, run_id: RunId, content: SaveContent) -> Result<Vec<u8>> {
        workspace_file::save(self.get_checkpoint(run_id, None)?.run, self.get_saved_notes(content))
    }

    /// `None` omits the graph from the file.
    fn get_saved_notes(&self, content: SaveContent) -> Option<&[String]> {
        (content == SaveContent::GraphAndRuns).then_some(&self.notes)
    }

    /// Serializes a workspace file with no runs, for transfer to another worker or for browser storage.
    pub fn serialize_graph(&self) -> Vec<u8> {
        workspace_file::save_runs(&self.graph, Some(&self.notes), [])
            .expect("only a run can exceed the save budget")
    }

    /// The inverse of [`Self::serialize_graph`]. It also opens the graphs of earlier releases.
    pub fn deserialize_graph(bytes: &[u8]) -> Result<Self> {
        let (graph, notes) = WorkspaceReader::open(bytes)?.load_graph()?;
        Ok(Self::new(Arc::new(graph), notes))
    }

    /// A workspace with no runs that shares this one's graph.
    pub fn clone_without_runs(&self) -> Self {
        Self::new(self.graph.clone(), self.notes.clone())
    }

    pub fn graph(&self) -> &Arc<Graph> {
        &self.graph
    }

    pub fn summarize_graph(&self) -> GraphSummary {
        GraphSummary::new(&self.graph, self.notes.clone())
    }

    /// Creates the run `name`, replacing any run of that name.
    ///
    /// With `saved_file`, a workspace file of this graph, it resumes the saved run under `config`.
    /// The run is at step 0 if `config` cannot continue the saved configuration.
    ///
    /// # Errors
    ///
    /// Fails if the run exceeds the memory budget or `saved_file` is invalid, and then leaves the
    /// workspace unchanged.
    pub fn start_run(
        &mut self,
        name: &str,
        config: RunConfig,
        saved_file: Option<&[u8]>,
    ) -> Result<&mut Run> {
        let run = self.create_run(config, saved_file).into_output()?;
        Ok(self.insert_run(name, run))
    }

    /// The first half of [`Self::start_run`], as a job that reports the progress of a block search.
    /// Pass its output to [`Self::insert_run`].
    pub fn create_run<'a>(
        &self,
        config: RunConfig,
        saved_file: Option<&'a [u8]>,
    ) -> Coroutine<'a, Result<Run>> {
        let graph = self.graph.clone();
        Coroutine::new(|progress| async move {
            let trainer = match saved_file {
                Some(bytes) => {
                    let mut trainer = WorkspaceReader::open(bytes)?.load_trainer(graph)?;
                    trainer.update_config(config)?;
                    trainer
                }
                None => Trainer::new_with_progress(graph, config, progress).await?,
            };
            Ok(Run::new(trainer))
        })
    }

    /// Adds `run`, which must be of this workspace's graph, replacing any run called `name`.
    pub fn insert_run(&mut self, name: &str, run: Run) -> &mut Run {
        self.runs.entry(name.into()).insert_entry(run).into_mut()
    }

    /// The names of the runs, in creation order.
    pub fn run_names(&self) -> impl Iterator<Item = &str> {
        self.runs.keys().map(String::as_str)
    }

    pub fn get_run(&self, name: &str) -> Result<&Run> {
        self.runs.get(name).ok_or_else(|| create_missing_run_error(name))
    }

    pub fn get_run_mut(&mut self, name: &str) -> Result<&mut Run> {
        self.runs.get_mut(name).ok_or_else(|| create_missing_run_error(name))
    }

    /// Starts a comparison with one run per entry of `configs`, replacing any earlier comparison.
    pub fn start_comparison(&mut self, configs: Vec<RunConfig>) -> Result<&mut Comparison> {
        // The old and the new runs may not fit in memory together.
        self.comparison = None;
        Ok(self.comparison.insert(Comparison::new(self.graph.clone(), configs)?))
    }

    pub fn get_comparison(&self) -> Result<&Comparison> {
        self.comparison.as_ref().ok_or_else(create_missing_comparison_error)
    }

    pub fn get_comparison_mut(&mut self) -> Result<&mut Comparison> {
        self.comparison.as_mut().ok_or_else(create_missing_comparison_error)
    }

    /// Returns the run `run_id` at `step`, or at its displayed step if `step` is `None`. A
    /// comparison displays its last step.
    pub fn get_checkpoint(
        &self,
        run_id: RunId,
        step: Option<StepChoice>,
    ) -> Result<Checkpoint<'_>> {
        let (trainer, displayed_step) = match run_id {
            RunId::Named(name) => {
                let run = self.get_run(name)?;
                (run.trainer(), run.displayed_step())
            }
            RunId::Compared(index) => {
                (self.get_comparison()?.job().get_run(index)?, StepChoice::Last)
            }
        };
        Ok(trainer.checkpoint(step.unwrap_or(displayed_step)))
    }
}

fn create_missing_run_error(name: &str) -> Error {
    Error::UnknownRun { name: name.into() }
}

fn create_missing_comparison_error() -> Error {
    Error::NoComparison
}
