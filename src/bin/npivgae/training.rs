//! Loading and training, for the commands that train one run.

use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use npivgae::Result;
use npivgae::api::{
    ConfigRequest, DEFAULT_RUN_NAME, FieldValues, PresetRequest, RunId, RunSummary, Workspace,
};
use npivgae::config::parse_run_config;
use npivgae::io::datasets::DatasetSpec;
use npivgae::models::{RunConfig, Setting};
use npivgae::tasks::experiments::PresetTask;
use npivgae::train::{Checkpoint, StepChoice, limits};
use serde_json::json;

use crate::flags::{FieldFlags, RunFields};
use crate::format::format_run_summary;
use crate::input::InputArgs;
use crate::terminal::CommandOutput;
use crate::{interrupt, load, memory, progress};

/// The command line's only run.
pub const RUN_ID: RunId = RunId::Named(DEFAULT_RUN_NAME);

#[derive(Args)]
pub struct TrainingArgs {
    #[command(flatten)]
    pub input: InputArgs,
    /// Start from the paper's settings for this model and data set, or on other data from Cora's.
    #[arg(long)]
    paper: bool,
    #[command(flatten)]
    pub flags: FieldFlags<RunFields>,
}

/// A graph and the configuration of a run that has not started.
pub struct PreparedRun {
    pub workspace: Workspace,
    pub config: RunConfig,
    /// The content of the input, if it is a workspace file.
    saved_file: Option<Vec<u8>>,
    /// Whether `config` continues the run in `saved_file` instead of restarting it.
    pub is_resumed: bool,
    pub input_paths: Vec<PathBuf>,
    pub input_names: Vec<String>,
}

/// A run that has finished, paused or been interrupted.
pub struct TrainedRun {
    pub workspace: Workspace,
    /// The step whose results are printed and exported.
    pub step: StepChoice,
    /// The duration of setup and training.
    seconds: f64,
    seconds_per_step: f64,
}

impl TrainingArgs {
    /// A workspace file supplies its own settings, and only explicit flags override them.
    pub fn prepare_run(&self, task: PresetTask) -> Result<PreparedRun> {
        // An invalid flag is reported before a large file is read.
        let flag_config = parse_run_config(self.flags.entries())?;
        let (mut files, input_paths) = load::read_input_files(&self.input)?;
        let input_names = files.iter().map(|file| file.name.clone()).collect();
        let imported = load::import_workspace(&files, &self.input)?;

        let base_config = imported.saved_config.as_ref().unwrap_or(&flag_config);
        // Each command has its own default model, which --paper keeps.
        let model = (Setting::Model.key(), base_config.model.choice.name);
        let request = ConfigRequest {
            base: FieldValues::from(base_config),
            preset: self.paper.then(|| PresetRequest {
                dataset: DatasetSpec::find_by_files(&files).map(|dataset| dataset.name.into()),
                task,
            }),
            overrides: [model].into_iter().chain(self.flags.explicit_entries()).collect(),
        };
        let config = request.resolve_config()?;
        let is_resumed = imported.saved_config.as_ref().is_some_and(|old| config.can_continue(old));
        let saved_file = imported.saved_config.is_some().then(|| files.remove(0).bytes);
        drop(files);
        memory::configure_budget();
        interrupt::defer_exit();
        let workspace = imported.workspace;
        Ok(PreparedRun { workspace, config, saved_file, is_resumed, input_paths, input_names })
    }
}

impl PreparedRun {
    /// Fails unless `run_count` runs with this configuration fit in memory together.
    pub fn check_memory(&self, run_count: usize) -> Result<()> {
        limits::check_limits(self.workspace.graph(), &vec![self.config.clone(); run_count])
    }

    /// Trains until the last step, `pause_step` or an interrupt, whichever is first. An interrupt
    /// during a block search ends the process.
    pub fn train(self, pause_step: Option<usize>, step: StepChoice) -> Result<TrainedRun> {
        let Self { mut workspace, config, saved_file, .. } = self;
        let setup_start = Instant::now();
        let mut startup = workspace.create_run(config, saved_file.as_deref());
        if !progress::drive_coroutine("preparing the model", &mut startup) {
            // No run exists yet, so there is nothing to save.
            interrupt::exit_if_interrupted();
        }
        let run = workspace.insert_run(DEFAULT_RUN_NAME, startup.into_output()?);
        drop(saved_file);
        run.check_memory_after_search()?;

        let first_step = run.trainer().history().len();
        let training_start = Instant::now();
        progress::drive_job_with_bar("training", progress::STEP_COUNT_TEMPLATE, run, |run| {
            pause_step.is_none_or(|pause_step| run.trainer().history().len() < pause_step)
        });
        let step_count = run.trainer().history().len() - first_step;
        let seconds_per_step = training_start.elapsed().as_secs_f64() / step_count.max(1) as f64;
        let seconds = setup_start.elapsed().as_secs_f64();
        Ok(TrainedRun { workspace, step, seconds, seconds_per_step })
    }
}

impl TrainedRun {
    pub fn checkpoint(&self) -> Checkpoint<'_> {
        self.workspace.get_checkpoint(RUN_ID, Some(self.step)).expect("the run was started")
    }

    pub fn build_summary(&self) -> RunSummary {
        self.workspace.summarize_run(RUN_ID, Some(self.step)).expect("the run was started")
    }

    /// Formats `summary` and this run's timings as JSON and as text.
    pub fn format_summary(&self, summary: &RunSummary) -> CommandOutput {
        let mut output =
            CommandOutput { json: json!(summary), text: format_run_summary(summary, self.seconds) };
        output
            .extend_json(json!({ "seconds": self.seconds, "step_seconds": self.seconds_per_step }));
        output
    }
}
