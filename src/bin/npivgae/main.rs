//! The command line. It parses arguments, does file and terminal I/O, and calls [`npivgae::api`].

mod atomic_file;
mod classify;
mod dataset_cache;
mod flags;
mod format;
mod hints;
mod http;
mod input;
mod inspect;
mod interrupt;
mod load;
mod manifest;
mod memory;
mod output;
mod output_directory;
mod parallel;
mod predict;
mod progress;
mod reproduce;
mod sweep;
mod terminal;
mod train;
mod training;
mod workspace_file;

use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use npivgae::Result;
use npivgae::models::autoencoder::KernelThroughput;
use serde_json::json;

use crate::terminal::CommandOutput;

#[global_allocator]
static ALLOCATOR: memory::ExitOnFailureAllocator = memory::ExitOnFailureAllocator;

/// Train variational graph autoencoders on an edge list.
#[derive(Parser)]
#[command(name = "npivgae", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print JSON in place of text.
    #[arg(long, global = true)]
    json: bool,
    /// Refuse a run that needs more memory than this [default: 80% of what is available].
    #[arg(long, global = true, value_name = "GIB", value_parser = memory::parse_gib)]
    max_memory: Option<u64>,
}

#[derive(Subcommand)]
enum Command {
    /// Say what the files hold.
    Inspect(input::InputArgs),
    /// Train a model, and score it on held-out edges.
    Train(train::TrainCommand),
    /// List the links that are probably missing, and the edges that are doubtful.
    #[command(mut_arg("model", |model| model.default_value("predictor")))]
    Predict(predict::PredictCommand),
    /// Train each prior at rising β, over several seeds.
    #[command(mut_arg("model", |model| model.default_value("vgae")))]
    Sweep(sweep::SweepCommand),
    /// Predict node labels from a few, and any that are missing from the rest.
    #[command(mut_arg("model", |model| model.default_value("npivgae")))]
    #[command(mut_arg("holdout", |holdout| holdout.default_value("no")))]
    Classify(classify::ClassifyCommand),
    /// Run the paper's tables and figures again.
    Reproduce(reproduce::ReproduceCommand),
    /// For the benchmark: time the all-pairs kernel beside the processor's limit.
    #[command(hide = true)]
    Kernel {
        #[arg(long, value_parser = clap::value_parser!(u8).range(1..))]
        latent: u8,
    },
}

fn main() -> ExitCode {
    let Arguments { command, json, max_memory } = Arguments::parse();
    if let Some(bytes) = max_memory {
        memory::override_budget(bytes);
    }
    if let Err(error) = interrupt::install_handlers() {
        terminal::write_stderr(&format!("warning: Ctrl-C will not save the run: {error}"));
    }
    let exit_code = match run_command(command) {
        Ok(mut output) => {
            if interrupt::is_exit_requested() {
                output.json["interrupted"] = true.into();
            }
            let text = if json { format!("{:#}", output.json) } else { output.text };
            match writeln!(std::io::stdout(), "{}", terminal::sanitize_text(&text)) {
                Ok(()) => ExitCode::SUCCESS,
                Err(_) => ExitCode::FAILURE,
            }
        }
        Err(error) => {
            terminal::write_stderr(&format!("error: {}", hints::format_error(&error)));
            ExitCode::from(2)
        }
    };
    interrupt::exit_if_interrupted();
    exit_code
}

fn run_command(command: Command) -> Result<CommandOutput> {
    match command {
        Command::Inspect(input) => inspect::run_command(&input),
        Command::Train(command) => command.run_command(),
        Command::Predict(command) => command.run_command(),
        Command::Sweep(command) => command.run_command(),
        Command::Classify(command) => command.run_command(),
        Command::Reproduce(command) => command.run_command(),
        Command::Kernel { latent } => {
            let json = json!(KernelThroughput::measure_for_latent_dim(latent.into()));
            Ok(CommandOutput { text: json.to_string(), json })
        }
    }
}
