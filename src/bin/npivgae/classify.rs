//! `npivgae classify`: the test accuracy of a classifier, and its predictions for unlabeled nodes.

use clap::Args;
use itertools::Itertools;
use npivgae::Result;
use npivgae::config::{CLASSIFICATION_FIELDS, parse_settings};
use npivgae::graph::Graph;
use npivgae::io::export;
use npivgae::settings::Field;
use npivgae::tasks::classification::{Classification, ClassificationConfig, ClassificationJob};
use npivgae::tasks::experiments::PresetTask;
use npivgae::train::{Job, StepChoice};
use serde_json::json;

use crate::flags::{FieldFlags, FieldTable};
use crate::format::format_graph_summary;
use crate::output::{OutputArgs, finish_interrupted_command};
use crate::terminal::CommandOutput;
use crate::training::{RUN_ID, TrainingArgs};
use crate::{interrupt, progress};

const MAX_PRINTED_PREDICTIONS: usize = 10;

struct ClassificationFields;

impl FieldTable for ClassificationFields {
    const HEADING: &str = "Classification";

    fn get_fields() -> &'static [Field] {
        &CLASSIFICATION_FIELDS
    }
}

#[derive(Args)]
pub struct ClassifyCommand {
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    flags: FieldFlags<ClassificationFields>,
    #[command(flatten)]
    training: TrainingArgs,
}

impl ClassifyCommand {
    pub fn run_command(self) -> Result<CommandOutput> {
        let config = parse_settings::<ClassificationConfig>(self.flags.entries())?;
        let prepared = self.training.prepare_run(PresetTask::Classification)?;
        let labels = ClassificationJob::check_labels(prepared.workspace.graph())?;
        config.method.check_model(prepared.config.model)?;
        prepared.check_memory(1 + config.count_extra_runs(labels))?;
        let options =
            self.flags.entries().flat_map(|(name, value)| [format!("--{name}"), value.into()]);
        let list_output = self.output.prepare_list_output(
            "classify",
            options.collect(),
            &["labels"],
            &prepared,
        )?;

        let pause_step = (!config.method.uses_embedding()).then_some(0);
        let run = prepared.train(pause_step, StepChoice::Selected)?;
        if interrupt::is_exit_requested() {
            return finish_interrupted_command(list_output, run);
        }
        let mut job = ClassificationJob::new(run.checkpoint().run, config)?;
        if !progress::drive_job_with_bar(
            "classifying",
            progress::PERCENT_TEMPLATE,
            &mut job,
            |_| true,
        ) {
            drop(job);
            return finish_interrupted_command(list_output, run);
        }
        let result = job.finish();

        let graph = run.workspace.graph();
        let summary = run.workspace.summarize_classification(RUN_ID, config.method, &result)?;
        let mut output =
            CommandOutput { json: json!(summary), text: format_graph_summary(&summary.graph) };
        output.append_paragraph(&format_metrics(&result, summary.class_names));
        if !result.unlabeled.is_empty() {
            output.append_paragraph(&format_predictions(&result, summary.class_names, graph));
        }
        if let Some(mut list_output) = list_output {
            list_output.stage_list("labels", |format| {
                export::serialize_labels_as(format, graph, &result)
            })?;
            output.append_paragraph(&list_output.commit(&run)?);
        }
        Ok(output)
    }
}

fn format_metrics(result: &Classification, class_names: &[String]) -> String {
    let source =
        result.step.map_or(String::new(), |step| format!(", with the embedding of step {step}"));
    let mut text = format!("Learned from {} labels{source}.", result.train_nodes.len());
    let Some(metrics) = &result.metrics else {
        return text
            + " There is no test score, and the confidences are not calibrated, because each \
               class has only one label.";
    };
    text += &format!(
        " On the other {}: accuracy {:.1}, macro-F1 {:.1}\n\n\
         A row for each true class, and in the same order a column for each predicted one:",
        metrics.test_count, metrics.accuracy, metrics.macro_f1
    );
    for (counts, class_name) in metrics.confusion.iter().zip(class_names) {
        text += &format!("\n{:>7}  {class_name}", counts.iter().format(""));
    }
    text
}

fn format_predictions(result: &Classification, class_names: &[String], graph: &Graph) -> String {
    let count = result.unlabeled.len();
    let mut text = format!("The surest of {count} missing labels, learned from all the others:");
    let node_names = graph.display_names();
    for &node in result.unlabeled.iter().take(MAX_PRINTED_PREDICTIONS) {
        let node = node as usize;
        text += &format!(
            "\n{:>6.1}%  {}: {}",
            100.0 * result.confidence[node],
            node_names[node],
            class_names[result.predictions[node] as usize]
        );
    }
    if let Some(remaining_count @ 1..) = count.checked_sub(MAX_PRINTED_PREDICTIONS) {
        text += &format!("\nand {remaining_count} more. --out and --json list them all.");
    }
    text
}
