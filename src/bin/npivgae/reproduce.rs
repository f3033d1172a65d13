//! `npivgae reproduce`: the paper's tables and figures. It logs each trial, so it can be resumed.

use std::collections::HashMap;
use std::fs;
use std::io::{Read, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use clap::Args;
use clap::builder::PossibleValuesParser;
use itertools::Itertools;
use npivgae::Result;
use npivgae::api::{ExperimentStatus, get_experiment_status};
use npivgae::config::parse_trial_settings;
use npivgae::graph::Graph;
use npivgae::io::datasets::{DATASETS, DatasetSpec, compute_sha256};
use npivgae::io::import::InputFile;
use npivgae::tasks::experiments::{
    EXPERIMENTS, Measurement, TrialConfig, TrialJob, TrialResult, TrialResults,
};
use npivgae::train::{Job, limits};
use serde_json::{Value, json};

use crate::dataset_cache::DatasetCache;
use crate::input::{ImportArgs, InputArgs};
use crate::manifest::Invocation;
use crate::output::map_write_error;
use crate::output_directory::OutputDirectory;
use crate::parallel::map_concurrently;
use crate::terminal::{self, CommandOutput};
use crate::{interrupt, load, memory, progress};

const LOG_FILE_NAME: &str = "runs.jsonl";

type GraphsByDataset = HashMap<String, Arc<Graph>>;

#[derive(Args)]
pub struct ReproduceCommand {
    /// The tables and figures to make [default: all].
    #[arg(value_name = "PARTS")]
    #[arg(value_parser = PossibleValuesParser::new(EXPERIMENTS.iter().map(|experiment| experiment.choice.name)))]
    experiments: Vec<String>,
    /// The paper's data sets to use.
    #[arg(long = "sets", value_name = "SETS", value_delimiter = ',')]
    #[arg(default_value = "cora,citeseer,pubmed")]
    #[arg(value_parser = PossibleValuesParser::new(DATASETS.map(|dataset| dataset.name)))]
    datasets: Vec<String>,
    /// Use your own graph, and its node tables, in their place.
    #[arg(long = "graph", num_args = 1.., value_name = "FILE", conflicts_with = "datasets")]
    graph_paths: Vec<PathBuf>,
    /// The output directory. A later call resumes from its runs.jsonl.
    #[arg(long = "out", default_value = "reproduction", value_name = "DIR")]
    output_directory: PathBuf,
    /// How many runs at once [default: one for each core]. Timed runs go one at a time.
    #[arg(long = "jobs", value_name = "JOBS")]
    thread_count: Option<NonZero<usize>>,
    #[command(flatten)]
    import: ImportArgs,
    #[command(flatten)]
    cache: DatasetCache,
}

impl ReproduceCommand {
    pub fn run_command(self) -> Result<CommandOutput> {
        let experiments = EXPERIMENTS
            .iter()
            .map(|experiment| experiment.choice.name)
            .filter(|&name| self.experiments.is_empty() || self.experiments.contains(&name.into()))
            .collect_vec();
        let input = InputArgs { paths: self.graph_paths, import: self.import, cache: self.cache };
        let mut datasets = self.datasets;
        let mut graphs = GraphsByDataset::new();
        let mut input_paths = Vec::new();
        if !input.paths.is_empty() {
            let files;
            (files, input_paths) = load::read_input_files(&input)?;
            datasets = vec![get_dataset_name(&files, &input)];
            graphs.insert(datasets[0].clone(), import_graph(&files, &input)?);
        }

        let mut log = TrialLog::open(&self.output_directory, experiments, datasets, &input_paths)?;
        let trials = list_pending_trials(&log.write_tables()?);
        for trial in &trials {
            if !graphs.contains_key(&trial.dataset) {
                graphs.insert(trial.dataset.clone(), load_trial_graph(trial, &input)?);
            }
        }
        memory::configure_budget();
        let log = Mutex::new(log);
        run_trials(trials, &graphs, self.thread_count, &log)?;

        let statuses = log.into_inner().expect("no trial has panicked").write_tables()?;
        let pending_count = list_pending_trials(&statuses).len();
        if interrupt::is_exit_requested() && pending_count > 0 {
            terminal::write_stderr(&format!(
                "Interrupted with {pending_count} runs left. To resume, repeat the command."
            ));
        }
        Ok(CommandOutput {
            json: json!({ "sheets": statuses.iter().map(|status| &status.table).collect_vec() }),
            text: statuses.iter().map(|status| &status.markdown).join("\n"),
        })
    }
}

/// A user's graph is named by a hash of its files and import options, so that the results of an
/// edited file are not reused.
fn get_dataset_name(files: &[InputFile], input: &InputArgs) -> String {
    if let Some(dataset) = DatasetSpec::find_by_files(files) {
        return dataset.name.into();
    }
    let options = InputFile { name: String::new(), bytes: input.import.format_hash_key().into() };
    format!("{} #{}", files[0].name, &compute_sha256(files.iter().chain([&options]))[..8])
}

fn import_graph(files: &[InputFile], input: &InputArgs) -> Result<Arc<Graph>> {
    Ok(load::import_workspace(files, input)?.workspace.graph().clone())
}

fn load_trial_graph(trial: &TrialConfig, input: &InputArgs) -> Result<Arc<Graph>> {
    if let Some(graph) = trial.generate_graph() {
        return Ok(Arc::new(graph));
    }
    let dataset = DatasetSpec::find_by_name(&trial.dataset).expect("clap validated --sets");
    import_graph(&input.cache.fetch_files(dataset)?, input)
}

fn list_pending_trials(statuses: &[ExperimentStatus]) -> Vec<TrialConfig> {
    statuses.iter().flat_map(|status| &status.pending).unique().cloned().collect()
}

/// Runs the timed trials one at a time, and then the others in parallel, until an interrupt.
fn run_trials(
    trials: Vec<TrialConfig>,
    graphs: &GraphsByDataset,
    thread_count: Option<NonZero<usize>>,
    log: &Mutex<TrialLog>,
) -> Result<()> {
    let is_timed = |trial: &TrialConfig| trial.measurement == Measurement::Timing;
    let mut max_concurrency = usize::MAX;
    for trial in &trials {
        let graph = &graphs[&trial.dataset];
        let config = parse_trial_settings(trial)?;
        limits::check_limits(graph, std::slice::from_ref(&config))?;
        if !is_timed(trial) {
            max_concurrency = max_concurrency.min(limits::count_concurrent_runs(graph, &config));
        }
    }

    let bar = progress::create_bar("reproducing", "run {pos}/{len}", trials.len() as u64);
    let run_trial = |trial: TrialConfig| {
        let graph = graphs[&trial.dataset].clone();
        let config = parse_trial_settings(&trial)?;
        let mut job = TrialJob::new(trial, config, graph)?;
        if progress::drive_job(&mut job, |_| true) {
            let result = job.finish();
            log.lock().expect("no trial has panicked").append_result(result)?;
            bar.inc(1);
        }
        Ok(())
    };
    let (timed_trials, other_trials): (Vec<_>, _) = trials.into_iter().partition(is_timed);
    interrupt::defer_exit();
    timed_trials
        .into_iter()
        .take_while(|_| !interrupt::is_exit_requested())
        .try_for_each(run_trial)?;
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(thread_count.map_or(0, NonZero::get))
        .build()
        .expect("threads can be started");
    pool.install(|| map_concurrently(other_trials, max_concurrency, run_trial)).map(drop)
}

/// The output directory: the append-only log of trial results, and the tables built from it.
struct TrialLog {
    directory: OutputDirectory,
    file: fs::File,
    results: TrialResults,
    experiments: Vec<&'static str>,
    datasets: Vec<String>,
}

impl TrialLog {
    fn open(
        directory_path: &Path,
        experiments: Vec<&'static str>,
        datasets: Vec<String>,
        input_paths: &[PathBuf],
    ) -> Result<Self> {
        let directory = open_directory(directory_path, &experiments, &datasets, input_paths)?;
        let path = directory_path.join(LOG_FILE_NAME);
        // A line that was truncated by a crash fails to parse, so its trial runs again.
        let results = fs::read(&path)
            .unwrap_or_default()
            .split(|&byte| byte == b'\n')
            .flat_map(serde_json::from_slice::<TrialResult>)
            .collect();
        let file = fs::File::options().create(true).append(true).open(&path);
        let file = file.map_err(map_write_error(&path))?;
        Ok(Self { directory, file, results, experiments, datasets })
    }

    fn append_result(&mut self, result: TrialResult) -> Result<()> {
        let line = format!("\n{}", json!(result));
        let path = self.directory.path.join(LOG_FILE_NAME);
        self.file.write_all(line.as_bytes()).map_err(map_write_error(&path))?;
        self.results.insert(result);
        self.write_tables().map(drop)
    }

    fn write_tables(&mut self) -> Result<Vec<ExperimentStatus>> {
        let mut statuses = Vec::new();
        for name in &self.experiments {
            let status = get_experiment_status(name, &self.datasets, &mut self.results)?;
            self.directory.stage_file(&format!("{name}.md"), status.markdown.as_bytes())?;
            self.directory.stage_file(&format!("{name}.csv"), status.csv.as_bytes())?;
            statuses.push(status);
        }
        self.directory.commit(Value::Null)?;
        Ok(statuses)
    }
}

fn open_directory(
    path: &Path,
    experiments: &[&str],
    datasets: &[String],
    input_paths: &[PathBuf],
) -> Result<OutputDirectory> {
    let has_log = is_run_log(&path.join(LOG_FILE_NAME));
    // Earlier releases wrote tables to the log's directory without a manifest.
    let is_generated_table = |name: &String| {
        let headers = ["## Table", "## Figure", "row,column,mean,deviation,", "plot,series,x,y"];
        let has_header = |text: String| headers.iter().any(|header| text.starts_with(header));
        has_log && read_prefix(&path.join(name)).is_some_and(has_header)
    };
    let file_names = experiments
        .iter()
        .flat_map(|name| [format!("{name}.md"), format!("{name}.csv")])
        .filter(|name| !is_generated_table(name))
        .chain((!has_log).then(|| LOG_FILE_NAME.into()));
    let invocation =
        Invocation { command: "reproduce".into(), options: Vec::new(), inputs: datasets.into() };
    OutputDirectory::open(path, invocation, file_names, input_paths)
}

/// Whether `path` is the trial log. The log is append-only, so it is identified by its first record
/// instead of by a hash.
pub fn is_run_log(path: &Path) -> bool {
    let is_record = |text: String| text.is_empty() || text.starts_with("\n{\"");
    path.ends_with(LOG_FILE_NAME) && read_prefix(path).is_some_and(is_record)
}

fn read_prefix(path: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    fs::File::open(path).ok()?.take(64).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into())
}
