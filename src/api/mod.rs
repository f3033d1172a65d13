//! The application layer: the use cases, requests and results that the command line, the page and
//! the npm package share. A front end only converts types and does I/O.
//!
//! ```
//! use npivgae::api::{ConfigRequest, DEFAULT_RUN_NAME, FieldValues, RunId, Workspace};
//! use npivgae::train::{Job, StepChoice};
//!
//! let mut workspace = Workspace::generate(&FieldValues::from_iter([("nodes", "60")]))?;
//! let overrides = FieldValues::from_iter([("model", "vgae"), ("steps", "5")]);
//! let config = ConfigRequest { overrides, ..ConfigRequest::default() }.resolve_config()?;
//! workspace.start_run(DEFAULT_RUN_NAME, config, None)?.run_remaining_steps();
//!
//! let run_id = RunId::Named(DEFAULT_RUN_NAME);
//! let csv = workspace.export_file(run_id, Some(StepChoice::Last), "embeddings.csv")?;
//! assert_eq!(String::from_utf8_lossy(&csv).lines().count(), 1 + 60);
//! # Ok::<(), npivgae::Error>(())
//! ```

mod comparison;
mod config_request;
mod experiments;
mod exports;
mod fields;
mod graph_views;
mod predictions;
mod restart_policy;
mod run;
mod run_summary;
mod run_views;
mod typed_arrays;
mod workspace;

pub use comparison::{Comparison, ComparisonSnapshot};
pub use config_request::{ConfigRequest, PresetRequest};
pub use experiments::{ExperimentStatus, get_experiment_status};
pub use exports::{AvailableExports, list_exports_in_format};
pub use fields::{FieldTables, FieldValues, get_field_tables};
pub use graph_views::{GraphDescription, Subgraph};
pub use predictions::{
    ClassificationSummary, ExplainedLink, LabelPrediction, LinkQuery, LinkSummary, NamedLink,
    RankedLinks,
};
pub use restart_policy::RestartPolicy;
pub use run::Run;
pub use run_summary::{RunSummary, serialize_settings};
pub use run_views::{BlockSnapshot, ColorValues, RunResult, RunSnapshot};
pub use typed_arrays::{Float32Array, Uint32Array};
pub use workspace::{DEFAULT_RUN_NAME, ImportedWorkspace, RunId, SaveContent, Workspace};
