//! Errors caused by user input.
//!
//! Each message is complete, includes the text of its cause, and can be displayed unchanged. It
//! names no flag or control: a front end matches on the variant to append that advice.

mod import;

use std::ops::Deref;
use std::sync::Arc;

pub use import::ImportError;

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

type DynError = dyn std::error::Error + Send + Sync;

/// The errors that a call into this crate can return.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// One file cannot be read, parsed or written. `line` is one-based.
    #[error("{file}{}: {message}", format_line(*line))]
    File { file: String, line: Option<usize>, message: String, source: Option<Cause> },
    /// The files do not form one graph.
    #[error(transparent)]
    Import(#[from] ImportError),
    #[error(
        "{dataset} could not be downloaded from {url} ({source_text}). Get {} from the folder data \
         of github.com/kimiyoung/planetoid, and open those files instead",
        file_names.join(", "),
        source_text = source.to_string()
    )]
    Download { dataset: &'static str, url: String, file_names: Vec<String>, source: Cause },
    /// `conflicts` lists the existing files, grouped by the reason why they must be kept.
    #[error("writing to {directory} would overwrite {}", conflicts.join("; "))]
    OutputConflict { directory: String, conflicts: Vec<String> },

    #[error("the workspace is damaged in its part \"{key}\". Open another copy")]
    CorruptWorkspace { key: String, source: Option<Cause> },
    #[error(
        "the workspace has format {version}, and this release opens up to {max_version}. \
         Use a newer npivgae"
    )]
    UnsupportedWorkspaceVersion { version: u32, max_version: u32 },
    #[error(
        "the workspace needs the format extension \"{name}\", which this release lacks. \
         Use a newer npivgae"
    )]
    UnsupportedWorkspaceExtension { name: String },
    #[error("the workspace has no run named \"{name}\"")]
    UnknownRun { name: String },
    #[error("the workspace has no comparison")]
    NoComparison,
    #[error("this run has no file called \"{file_name}\"")]
    UnknownExport { file_name: String },
    #[error("there is no experiment named \"{name}\"")]
    UnknownExperiment { name: String },

    #[error("{field} must be {expected}, not \"{value}\"")]
    Setting { field: &'static str, value: String, expected: String },
    #[error("there is no setting called \"{0}\"")]
    UnknownSetting(String),

    /// The parts of a graph violate an invariant of [`crate::graph::Graph`].
    #[error("the graph is invalid: {field} must {requirement}")]
    InvalidGraph { field: &'static str, requirement: &'static str },
    #[error("the graph has no edges to learn from")]
    NoEdges,
    #[error("the graph has no node \"{query}\"")]
    UnknownNode { query: String },
    /// Several nodes match `query`. `ids` contains the first few of their ids.
    #[error(
        "{match_count} nodes match \"{query}\". Give the id of one: {}",
        format_ids(ids, *match_count)
    )]
    AmbiguousNode { query: String, ids: Vec<String>, match_count: usize },
    #[error("the graph has no feature \"{name}\"")]
    UnknownFeature { name: String },
    #[error("{operation} needs a graph of {min} to {max} nodes, not {node_count}")]
    NodeCount { operation: &'static str, node_count: usize, min: usize, max: usize },
    #[error("an edit refers to node index {node}, but the graph has {node_count} nodes")]
    NodeOutOfRange { node: u32, node_count: usize },
    #[error("an edge joins two different nodes and, in a two-sided graph, the two sides")]
    InvalidEdge { pair: [u32; 2] },

    /// `required_gib` exceeds `budget_gib`. `suggestion` names settings that would fit the budget.
    #[error(
        "this needs about {} of memory, and the limit is {}. {suggestion}",
        format_size(*required_gib),
        format_size(*budget_gib)
    )]
    MemoryBudget { required_gib: f64, budget_gib: f64, suggestion: String },
    #[error(
        "a run of more than {} cannot be saved. Export its embeddings instead",
        format_size(*limit_gib)
    )]
    SaveBudget { limit_gib: f64 },
    #[error("this run does not hold the weights of step {step}. Choose the last step, {last_step}")]
    WeightsUnavailable { step: usize, last_step: usize },
    #[error("{model} has no encoder, so it cannot embed an edited graph")]
    NoEncoder { model: &'static str },
    #[error("model {model} has no prior to sweep")]
    NoPrior { model: &'static str },
    #[error(
        "model {model} cannot be trained jointly with a classifier. Use classifier frozen{}",
        format_alternatives(supported_models)
    )]
    NoJointClassifier { model: &'static str, supported_models: Vec<&'static str> },

    #[error(
        "classification needs labels of 2 to {max} classes. Add a node table with a column called \
         class, and leave it empty where the class is unknown"
    )]
    NoLabels { max: usize },
    #[error(
        "classification needs labels of 2 to {max} classes, but the graph has {class_count}. \
         Check which column has the role label"
    )]
    ClassCount { class_count: usize, max: usize },
    #[error("a comparison has 1 to {max} runs, not {run_count}")]
    RunCount { run_count: usize, max: usize },
    #[error("run index {index} is out of range for {run_count} runs")]
    RunOutOfRange { index: usize, run_count: usize },
    #[error("the runs of a comparison must share their seed, holdout and steps")]
    IncomparableRuns,
}

impl Error {
    /// An [`Error::File`] without a cause.
    pub fn in_file(file: &str, line: Option<usize>, message: impl Into<String>) -> Self {
        Self::File { file: file.to_owned(), line, message: message.into(), source: None }
    }

    /// Sets the [`source`](std::error::Error::source) of a `File` or `CorruptWorkspace` error.
    #[must_use]
    pub fn with_source(mut self, cause: impl Into<Box<DynError>>) -> Self {
        if let Self::File { source, .. } | Self::CorruptWorkspace { source, .. } = &mut self {
            *source = Some(Cause::new(cause));
        }
        self
    }
}

/// A lower-level error, shared so that [`Error`] can be cloned. Causes compare by their message.
#[derive(Debug, Clone)]
pub struct Cause(Arc<DynError>);

impl Cause {
    /// Wraps an error or a message.
    pub fn new(error: impl Into<Box<DynError>>) -> Self {
        Self(error.into().into())
    }
}

impl Deref for Cause {
    type Target = DynError;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl PartialEq for Cause {
    fn eq(&self, other: &Self) -> bool {
        self.0.to_string() == other.0.to_string()
    }
}

fn format_line(line: Option<usize>) -> String {
    line.map(|line| format!(", line {line}")).unwrap_or_default()
}

fn format_ids(ids: &[String], total_count: usize) -> String {
    let list = ids.iter().map(|id| format!("\"{id}\"")).collect::<Vec<_>>().join(", ");
    match total_count.saturating_sub(ids.len()) {
        0 => list,
        omitted_count => format!("{list} and {omitted_count} more"),
    }
}

fn format_alternatives(models: &[&str]) -> String {
    match models {
        [] => String::new(),
        _ => format!(", or one of the models {}", models.join(", ")),
    }
}

/// Formats `gib` as "1.5 GiB" or "3 GiB", and below 1 GiB as "512 MiB".
fn format_size(gib: f64) -> String {
    if gib < 1.0 {
        format!("{:.0} MiB", gib * 1024.0)
    } else {
        format!("{} GiB", (gib * 10.0).round() / 10.0)
    }
}
