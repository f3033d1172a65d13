//! The arguments that select the output directory and the export formats.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::PossibleValuesParser;
use itertools::iproduct;
use npivgae::graph::Graph;
use npivgae::io::export::{self, FORMATS};
use npivgae::{Error, Result};

use crate::manifest::{Invocation, describe_run};
use crate::output_directory::OutputDirectory;
use crate::terminal::CommandOutput;
use crate::training::{PreparedRun, TrainedRun};
use crate::workspace_file::WorkspaceFile;

#[derive(Args)]
pub struct OutputArgs {
    /// Write the results in this directory.
    #[arg(long = "out", value_name = "DIR")]
    output_directory: Option<PathBuf>,
    /// Their formats. Links and labels come as csv and npy.
    #[arg(long = "export", value_delimiter = ',', default_value = "csv", value_name = "FORMATS")]
    #[arg(requires = "output_directory")]
    #[arg(value_parser = PossibleValuesParser::new(FORMATS.iter().map(|format| format.choice.name)))]
    formats: Vec<String>,
}

impl OutputArgs {
    /// The formats to export. Empty without `--out`.
    pub fn formats(&self) -> impl Iterator<Item = &str> {
        self.formats.iter().map(String::as_str).filter(|_| self.output_directory.is_some())
    }

    pub fn has_format(&self, name: &str) -> bool {
        self.formats().any(|format| format == name)
    }

    /// These flags as command-line arguments.
    pub fn to_arguments(&self) -> Vec<String> {
        let mut arguments = Vec::new();
        if let Some(path) = &self.output_directory {
            arguments.extend(["--out".into(), path.display().to_string()]);
        }
        if self.formats != ["csv"] {
            arguments.extend(["--export".into(), self.formats.join(",")]);
        }
        arguments
    }

    /// See [`OutputDirectory::open`]. Returns `None` without `--out`.
    pub fn open_directory(
        &self,
        command: &str,
        options: &[String],
        file_names: impl IntoIterator<Item = String>,
        prepared: &PreparedRun,
    ) -> Result<Option<OutputDirectory>> {
        let Some(path) = &self.output_directory else { return Ok(None) };
        let invocation = Invocation {
            command: command.into(),
            options: options.into(),
            inputs: prepared.input_names.clone(),
        };
        OutputDirectory::open(path, invocation, file_names, &prepared.input_paths).map(Some)
    }

    /// Opens the directory for lists of links or labels, one file per entry of `file_stems` and
    /// format. It fails on a format other than `csv` or `npy`.
    pub fn prepare_list_output(
        &self,
        command: &'static str,
        options: Vec<String>,
        file_stems: &[&str],
        prepared: &PreparedRun,
    ) -> Result<Option<ListOutput>> {
        let graph = prepared.workspace.graph();
        let is_unsupported =
            |format: &&str| export::serialize_links_as(format, graph, &[]).is_none();
        if let Some(format) = self.formats().find(is_unsupported) {
            let expected = "csv or npy for links and labels".into();
            return Err(Error::Setting { field: "export", value: format.into(), expected });
        }
        let file_names = iproduct!(file_stems, &self.formats)
            .map(|(stem, format)| format!("{stem}.{format}"))
            .chain(list_node_arrays(graph, &self.formats).map(|(name, _)| name.into()));
        let directory = self.open_directory(command, &options, file_names, prepared)?;
        Ok(directory.map(|directory| ListOutput {
            workspace_file: WorkspaceFile::for_interrupt(&directory.path, prepared),
            directory,
            formats: self.formats.clone(),
            command,
            arguments: [options, self.to_arguments()].concat(),
        }))
    }
}

/// The output directory and export formats of `predict` and `classify`.
pub struct ListOutput {
    directory: OutputDirectory,
    workspace_file: WorkspaceFile,
    formats: Vec<String>,
    command: &'static str,
    arguments: Vec<String>,
}

impl ListOutput {
    /// Stages the file `{file_stem}.{format}` for each format, with the content
    /// `serialize(format)`.
    pub fn stage_list(
        &mut self,
        file_stem: &str,
        serialize: impl Fn(&str) -> Option<Vec<u8>>,
    ) -> Result<()> {
        for format in &self.formats {
            let bytes = serialize(format).expect("prepare_list_output checked the format");
            self.directory.stage_file(&format!("{file_stem}.{format}"), &bytes)?;
        }
        Ok(())
    }

    /// Commits the staged lists as the results of `run`. Returns a message that reports the written
    /// files.
    pub fn commit(mut self, run: &TrainedRun) -> Result<String> {
        for (name, strings) in list_node_arrays(run.workspace.graph(), &self.formats) {
            self.directory.stage_file(name, &export::serialize_strings(strings))?;
        }
        self.directory.commit(describe_run(run.checkpoint()))
    }
}

/// The file name and content of the arrays that identify the rows of a list in the `npy` format.
fn list_node_arrays<'a>(
    graph: &'a Graph,
    formats: &[String],
) -> impl Iterator<Item = (&'static str, &'a [String])> {
    let has_npy = formats.iter().any(|format| format == "npy");
    let names = graph.names().map(|names| ("names.npy", names));
    [("ids.npy", graph.ids())].into_iter().chain(names).filter(move |_| has_npy)
}

/// Finishes a `predict` or `classify` command that was interrupted before computing its lists. With
/// a `list_output`, it saves `run` there and leaves the earlier results in place.
pub fn finish_interrupted_command(
    list_output: Option<ListOutput>,
    run: TrainedRun,
) -> Result<CommandOutput> {
    let mut output = run.format_summary(&run.build_summary());
    if let Some(ListOutput { workspace_file, command, arguments, .. }) = list_output {
        output.append_paragraph(&workspace_file.save(&run)?);
        workspace_file.print_resume_command(command, &arguments);
    }
    Ok(output)
}

pub fn create_file_error(path: &Path, message: String) -> Error {
    Error::in_file(&path.display().to_string(), None, message)
}

/// Returns a closure for `map_err` that converts an I/O error to a write error for `path`.
pub fn map_write_error(path: &Path) -> impl Fn(std::io::Error) -> Error {
    move |error| create_file_error(path, format!("cannot be written: {error}")).with_source(error)
}
