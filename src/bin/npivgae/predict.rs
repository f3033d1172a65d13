//! `npivgae predict`: ranked links, and the explanation of one pair.

use clap::Args;
use itertools::Itertools;
use npivgae::api::{LinkQuery, LinkSummary, RankedLinks};
use npivgae::graph::{Graph, Node};
use npivgae::io::export;
use npivgae::tasks::experiments::PresetTask;
use npivgae::tasks::link_prediction::{LinkExplanation, RefitJob, ScoredLink};
use npivgae::train::{Job, StepChoice};
use npivgae::{Error, Result};
use serde_json::json;

use crate::output::{OutputArgs, finish_interrupted_command};
use crate::terminal::CommandOutput;
use crate::training::TrainingArgs;
use crate::{interrupt, progress};

const FILE_STEMS: [&str; 2] = ["missing", "doubtful"];

#[derive(Args)]
#[command(next_help_heading = "Predictions")]
struct QueryArgs {
    /// How many links to list.
    #[arg(long = "top", value_name = "TOP", default_value_t = 20)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    link_count: u32,
    /// List the links of this node alone, by its id or name.
    #[arg(long, allow_hyphen_values = true)]
    node: Option<String>,
    /// Say why these two nodes are, or are not, likely to link.
    #[arg(long = "why", num_args = 2, value_names = ["NODE", "NODE"], allow_hyphen_values = true)]
    #[arg(action = clap::ArgAction::Set)]
    explained_pair: Vec<String>,
}

#[derive(Args)]
pub struct PredictCommand {
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    query: QueryArgs,
    #[command(flatten)]
    training: TrainingArgs,
}

impl PredictCommand {
    pub fn run_command(self) -> Result<CommandOutput> {
        let prepared = self.training.prepare_run(PresetTask::LinkPrediction)?;
        // An unknown node is reported before training.
        let explained_pair = self.query.find_explained_pair(prepared.workspace.graph())?;
        let query = self.query.to_link_query(prepared.workspace.graph())?;
        // The refit is a second run.
        prepared.check_memory(2)?;
        let options = self.query.to_arguments();
        let list_output =
            self.output.prepare_list_output("predict", options, &FILE_STEMS, &prepared)?;

        let run = prepared.train(None, StepChoice::Selected)?;
        if interrupt::is_exit_requested() {
            return finish_interrupted_command(list_output, run);
        }
        let mut job = RefitJob::new(run.checkpoint().run)?;
        if !progress::drive_job_with_bar(
            "refitting",
            progress::STEP_COUNT_TEMPLATE,
            &mut job,
            |_| true,
        ) {
            drop(job);
            return finish_interrupted_command(list_output, run);
        }
        let predictions = job.finish();
        let links = query.find_links(&predictions);
        let explanation = explained_pair.map(|pair| predictions.explain_pair(pair));

        let graph = run.workspace.graph();
        let mut output = run.format_summary(&run.build_summary());
        output.extend_json(json!(LinkSummary::new(graph, &links, explanation.as_ref())));
        let names = graph.display_names();
        output.append_paragraph(&format_ranked_links(&links, &names));
        if let Some(explanation) = &explanation {
            output.append_paragraph(&format_explanation(explanation, &names));
        }
        if let Some(mut list_output) = list_output {
            for (stem, list) in FILE_STEMS.into_iter().zip([&links.missing, &links.spurious]) {
                list_output
                    .stage_list(stem, |format| export::serialize_links_as(format, graph, list))?;
            }
            output.append_paragraph(&list_output.commit(&run)?);
        }
        Ok(output)
    }
}

impl QueryArgs {
    fn to_arguments(&self) -> Vec<String> {
        let mut arguments = vec!["--top".into(), self.link_count.to_string()];
        if let Some(node) = &self.node {
            arguments.extend(["--node".into(), node.clone()]);
        }
        if let [first, second] = &self.explained_pair[..] {
            arguments.extend(["--why".into(), first.clone(), second.clone()]);
        }
        arguments
    }

    fn to_link_query(&self, graph: &Graph) -> Result<LinkQuery> {
        let node = self.node.as_ref().map(|node| graph.find_node(node)).transpose()?;
        Ok(LinkQuery { node, count: self.link_count as usize })
    }

    fn find_explained_pair(&self, graph: &Graph) -> Result<Option<[Node; 2]>> {
        let [first, second] = &self.explained_pair[..] else { return Ok(None) };
        let pair = [graph.find_node(first)?, graph.find_node(second)?];
        if pair[0] == pair[1] {
            return Err(Error::Setting {
                field: "--why",
                value: format!("{first} {second}"),
                expected: "two different nodes".into(),
            });
        }
        Ok(Some(pair))
    }
}

/// Formats `link` after a leading newline, with its probability or else its uncalibrated score.
fn format_link(link: &ScoredLink, names: &[String]) -> String {
    let value = match link.probability {
        Some(probability) => format!("{:.2}%", 100.0 * probability),
        None => format!("{:+.2}", link.score),
    };
    let [source, target] = link.nodes.map(|node| &names[node as usize]);
    format!("\n{value:>9}  {source} -- {target}")
}

fn format_ranked_links(links: &RankedLinks, names: &[String]) -> String {
    let [missing, spurious] = [&links.missing, &links.spurious]
        .map(|list| list.iter().map(|link| format_link(link, names)).join(""));
    format!(
        "Likely missing links, from the model refitted on all edges:{missing}\n\n\
         Edges that it believes least:{spurious}"
    )
}

fn format_explanation(explanation: &LinkExplanation, names: &[String]) -> String {
    let status = if explanation.is_edge { "is an edge" } else { "is no edge" };
    let neighbor_names = match &explanation.common_neighbors[..] {
        [] => "none".into(),
        nodes => nodes.iter().map(|&node| &names[node as usize]).join(", "),
    };
    let link = format_link(&explanation.link, names);
    let mut text = format!("This pair {status}:{link}\n  Shared neighbours: {neighbor_names}");
    for term in &explanation.block_pairs {
        let [a, b] = term.blocks;
        text += &format!(
            "\n  Blocks {a} and {b} link at {:.4}: {:.0}% of the pair's block rate",
            term.rate,
            100.0 * term.fraction
        );
    }
    text
}
