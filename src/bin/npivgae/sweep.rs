//! `npivgae sweep`: each prior's metrics over a range of β.

use clap::Args;
use itertools::Itertools;
use npivgae::Result;
use npivgae::config::parse_values;
use npivgae::models::Setting;
use npivgae::tasks::comparison::{MeanStd, SweepJob, SweepPlan, SweepPoint, SweepSnapshot};
use npivgae::tasks::experiments::PresetTask;
use npivgae::train::{Job, limits};
use serde_json::json;

use crate::parallel::map_concurrently;
use crate::progress;
use crate::terminal::{self, CommandOutput};
use crate::training::{PreparedRun, TrainingArgs};

#[derive(Args)]
#[command(next_help_heading = "Sweep")]
struct GridArgs {
    /// The priors to try [default: normal,flat,jeffreys].
    #[arg(long, value_delimiter = ',', conflicts_with = "prior")]
    priors: Option<Vec<String>>,
    /// The weights to try [default: 1,3,10,30 and on to past twice the nodes].
    #[arg(long, value_delimiter = ',', conflicts_with = "beta")]
    betas: Option<Vec<String>>,
    /// How many seeds, counting up from --seed.
    #[arg(long = "seeds", value_name = "SEEDS", default_value_t = SweepPlan::DEFAULT_SEED_COUNT)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1000))]
    seed_count: u32,
}

#[derive(Args)]
pub struct SweepCommand {
    #[command(flatten)]
    grid: GridArgs,
    #[command(flatten)]
    training: TrainingArgs,
}

impl SweepCommand {
    pub fn run_command(self) -> Result<CommandOutput> {
        let prepared = self.training.prepare_run(PresetTask::LinkPrediction)?;
        let mut plan = SweepPlan::from_node_count(prepared.workspace.graph().node_count());
        plan.seed_count = self.grid.seed_count;
        // An explicit --prior or --beta is a list of one value.
        let get_single_value = |setting: Setting| {
            self.training.flags.get_explicit_value(setting.key()).map(|value| vec![value.into()])
        };
        if let Some(texts) = self.grid.betas.or(get_single_value(Setting::Beta)) {
            plan.betas = parse_values(Setting::Beta, &texts, |params| params.beta)?;
        }
        if let Some(texts) = self.grid.priors.or(get_single_value(Setting::Prior)) {
            plan.priors = parse_values(Setting::Prior, &texts, |params| params.prior_override)?;
        }
        let SweepSnapshot { points, seed_count, .. } = run_shards(&prepared, &plan)?;
        let remaining_betas = plan.list_incomplete_betas(&points).iter().join(",");
        if !remaining_betas.is_empty() {
            terminal::write_stderr(&format!(
                "Interrupted. For the remaining points, run it with --betas {remaining_betas}"
            ));
        }
        let text = format_points(&points, seed_count);
        Ok(CommandOutput { json: json!({ "seeds": seed_count, "points": points }), text })
    }
}

/// Runs one shard per β, in parallel. After an interrupt it returns the points that are complete.
fn run_shards(prepared: &PreparedRun, plan: &SweepPlan) -> Result<SweepSnapshot> {
    let graph = prepared.workspace.graph();
    let config = &prepared.config;
    // This checks the whole plan, so an error is reported before any shard runs.
    let step_count = SweepJob::new(graph.clone(), config, plan)?.progress().total;
    let bar = progress::create_bar("sweeping", "step {pos}/{len}", step_count);
    let shard_count = plan.betas.len();
    let run_shard = |index| {
        let mut job = SweepJob::new(graph.clone(), config, &plan.get_shard(index, shard_count))?;
        progress::drive_job(&mut job, |_| {
            bar.inc(1);
            true
        });
        Ok(job.take_snapshot())
    };
    let max_concurrency = limits::count_concurrent_runs(graph, config);
    let shards = map_concurrently((0..shard_count).collect(), max_concurrency, run_shard)?;
    Ok(plan.merge_shards(None, shards, shard_count))
}

fn format_points(points: &[SweepPoint], seed_count: usize) -> String {
    let format_row = |prior: &str, beta: &str, cells: [String; 4]| {
        format!("\n{prior:<17}{beta:>8}") + &cells.map(|cell| format!("{cell:>17}")).concat()
    };
    let format_cell = |value: Option<MeanStd>, digits: usize| match value {
        Some(MeanStd { mean, std_dev }) => format!("{mean:.digits$} ± {std_dev:.digits$}"),
        None => "-".into(),
    };
    let mut text = format!("At the last step: mean ± standard deviation over {seed_count} seeds\n");
    let headers = ["test AUC", "active units", "reconstruction", "rate, nats"];
    text += &format_row("prior", "beta", headers.map(String::from));
    let mut points_by_prior: Vec<_> = points.iter().collect();
    points_by_prior.sort_by_key(|point| points.iter().position(|other| other.prior == point.prior));
    for point in points_by_prior {
        let cells = [
            format_cell(point.auc, 1),
            format_cell(point.active_units, 1),
            format_cell(point.reconstruction, 3),
            format_cell(point.kl_divergence, 2),
        ];
        text += &format_row(&point.prior, &point.beta.to_string(), cells);
    }
    text
}
