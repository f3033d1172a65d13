//! `npivgae train`: one run, its exports and its workspace file.

use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use npivgae::Result;
use npivgae::analysis::tsne;
use npivgae::api::list_exports_in_format;
use npivgae::io::export::{TSNE_FILE_NAME, serialize_tsne_until};
use npivgae::tasks::experiments::PresetTask;
use npivgae::train::{StepChoice, limits};
use serde_json::json;

use crate::format::format_blocks;
use crate::input::parse_variant;
use crate::manifest::describe_run;
use crate::output::OutputArgs;
use crate::output_directory::OutputDirectory;
use crate::terminal::CommandOutput;
use crate::training::{RUN_ID, TrainedRun, TrainingArgs};
use crate::workspace_file::WorkspaceFile;
use crate::{interrupt, progress};

#[derive(Args)]
pub struct TrainCommand {
    #[command(flatten)]
    output: OutputArgs,
    /// The step whose results are printed and exported: the one that validation picked, or the last.
    #[arg(long, default_value = "picked")]
    #[arg(value_parser = PossibleValuesParser::new(["picked", "last"]).try_map(|name| parse_variant::<StepChoice>(&name)))]
    step: StepChoice,
    /// Save the graph and the run as a workspace, which the page opens and `train` resumes.
    #[arg(long = "save", value_name = "FILE.npivgae")]
    save_path: Option<PathBuf>,
    /// Stop after this step, without changing the run's `steps`.
    #[arg(long = "pause-at", value_name = "STEP")]
    pause_step: Option<usize>,
    #[command(flatten)]
    training: TrainingArgs,
}

impl TrainCommand {
    pub fn run_command(self) -> Result<CommandOutput> {
        let prepared = self.training.prepare_run(PresetTask::LinkPrediction)?;
        let graph = prepared.workspace.graph();
        prepared.check_memory(1)?;
        if self.output.has_format("weights") {
            limits::check_save_budget(graph, &prepared.config)?;
        }
        if self.output.has_format("tsne") {
            tsne::check_size(graph.node_count())?;
        }
        // Files that this model does not write conflict too: they could be mistaken for its results.
        let exports = self.output.formats().flat_map(list_exports_in_format);
        let file_names = exports.map(|export| export.file_name.to_owned());
        let directory = self.output.open_directory("train", &[], file_names, &prepared)?;
        let prepare_file = |path| WorkspaceFile::for_prepared_run(path, &prepared);
        let mut workspace_file = self.save_path.as_deref().map(prepare_file).transpose()?;
        let interrupt_file = directory
            .as_ref()
            .map(|directory| WorkspaceFile::for_interrupt(&directory.path, &prepared));

        let run = prepared.train(self.pause_step, self.step)?;
        // The results are written even if saving fails: they may be on another disk.
        let mut save_result = workspace_file.as_ref().map(|file| file.save(&run)).transpose();
        let export_start = Instant::now();
        let tsne_result = if directory.is_some() { self.compute_tsne_file(&run) } else { Ok(None) };
        let is_interrupted = interrupt::is_exit_requested();
        if is_interrupted && workspace_file.is_none() {
            workspace_file = interrupt_file;
            save_result = workspace_file.as_ref().map(|file| file.save(&run)).transpose();
        }
        let export_result =
            directory.map(|directory| self.write_exports(directory, &run, tsne_result)).transpose();
        let export_seconds = export_start.elapsed().as_secs_f64();
        let save_message = save_result?;
        if let Some(file) = workspace_file.filter(|_| is_interrupted) {
            file.print_resume_command("train", &self.get_resume_arguments());
        }
        let export_message = export_result?;

        let summary = run.build_summary();
        let mut output = run.format_summary(&summary);
        output.json["export_seconds"] = json!(export_seconds);
        let blocks_text =
            summary.blocks.map(|blocks| format_blocks(&blocks, run.workspace.graph()));
        for paragraph in [blocks_text, export_message, save_message].into_iter().flatten() {
            output.append_paragraph(&paragraph);
        }
        Ok(output)
    }

    /// Returns `None` unless t-SNE is requested. It can take minutes, so an interrupt cancels it.
    fn compute_tsne_file(&self, run: &TrainedRun) -> Result<Option<Vec<u8>>> {
        if !self.output.has_format("tsne") || interrupt::is_exit_requested() {
            return Ok(None);
        }
        serialize_tsne_until(run.checkpoint(), progress::create_progress_callback("t-SNE"))
    }

    /// An export that cannot be computed is reported only after the others are written.
    fn write_exports(
        &self,
        mut directory: OutputDirectory,
        run: &TrainedRun,
        tsne_result: Result<Option<Vec<u8>>>,
    ) -> Result<String> {
        let available_exports = run.workspace.list_exports(RUN_ID, Some(run.step))?.0;
        let files = available_exports
            .into_iter()
            .filter(|(format, _)| self.output.has_format(format.name))
            .flat_map(|(_, file_names)| file_names)
            .filter(|&file_name| file_name != TSNE_FILE_NAME)
            .map(|file_name| {
                (file_name, run.workspace.export_file(RUN_ID, Some(run.step), file_name))
            })
            .chain(tsne_result.transpose().map(|result| (TSNE_FILE_NAME, result)));
        let mut first_error = None;
        let mut has_files = false;
        for (file_name, result) in files {
            match result {
                Ok(bytes) => {
                    directory.stage_file(file_name, &bytes)?;
                    has_files = true;
                }
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        let message = if has_files {
            directory.commit(describe_run(run.checkpoint()))?
        } else {
            "Wrote no results.".into()
        };
        first_error.map_or(Ok(message), Err)
    }

    fn get_resume_arguments(&self) -> Vec<String> {
        let mut arguments = self.output.to_arguments();
        if let Some(path) = &self.save_path {
            arguments.extend(["--save".into(), path.display().to_string()]);
        }
        if let Some(step) = self.pause_step {
            arguments.extend(["--pause-at".into(), step.to_string()]);
        }
        if self.step == StepChoice::Last {
            arguments.extend(["--step".into(), "last".into()]);
        }
        arguments
    }
}
