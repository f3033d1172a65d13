//! The trials and the layout of each of the paper's tables and figures.

use itertools::{Itertools, iproduct};

use super::paper::get_dataset_label;
use super::{
    Cell, Measurement, Plot, PresetTask, ResultTable, Series, TrialConfig, TrialResults,
    get_preset, paper,
};
use crate::models::ModelKind::{
    self, Arvge, Blocks, Evgae, Gae, Line, Npivgae, Predictor, Tadw, Vgae,
};
use crate::models::Override::{self, LatentDim, Model, NegativeSampling, Seed, Steps};
use crate::models::autoencoder::NegativeSampling::{All, Sampled};
use crate::settings::{Choice, NamedOption};

type BuildTableFn = fn(datasets: &[String], results: &mut TrialResults) -> ResultTable;

/// One of the paper's tables or figures.
pub struct Experiment {
    pub choice: Choice,
    /// Builds the table from the results so far, and records in `results` the trials that it needs.
    /// A dataset that is not in the paper uses Cora's settings.
    pub build_table: BuildTableFn,
}

impl NamedOption for Experiment {
    fn choice(&self) -> Choice {
        self.choice
    }
}

const fn define_experiment(
    name: &'static str,
    label: &'static str,
    help: &'static str,
    build_table: BuildTableFn,
) -> Experiment {
    Experiment { choice: Choice { name, label, help }, build_table }
}

pub const EXPERIMENTS: &[Experiment] = &[
    define_experiment("table3", "Table 3", "Link prediction.", build_link_table),
    define_experiment("tables4-6", "Tables 4 to 6", "Node classification.", build_accuracy_table),
    define_experiment("figure2", "Figure 2", "Run times.", build_timing_table),
    define_experiment("figure3", "Figure 3", "AUC and AP by step.", build_curve_plots),
    define_experiment("figure4", "Figure 4", "t-SNE of the embeddings.", build_tsne_plots),
    define_experiment("table7", "Table 7", "How a step's time grows.", build_scaling_table),
];

/// One trial for each seed from 0 to `seed_count - 1`.
fn create_trials(
    dataset: &str,
    model: ModelKind,
    measurement: Measurement,
    seed_count: u32,
) -> Vec<TrialConfig> {
    let settings = match measurement {
        // The propagated classifier reads only the run's graph and seed, so the run is minimal.
        Measurement::PropagatedAccuracy => {
            vec![Model(Gae.spec()), NegativeSampling(Some(Sampled)), Steps(1)]
        }
        Measurement::LinkMetrics | Measurement::LearningCurves => {
            get_preset(dataset, model, PresetTask::LinkPrediction)
        }
        _ => get_preset(dataset, model, PresetTask::Classification),
    };
    let create_trial = |seed| {
        TrialConfig::new(dataset.into(), &[&settings[..], &[Seed(seed)]].concat(), measurement)
    };
    (0..seed_count).map(create_trial).collect()
}

/// The paper's models, and then this crate's.
fn iter_table_models() -> impl Iterator<Item = ModelKind> {
    paper::MODELS.into_iter().chain([Blocks, Predictor])
}

/// The paper omits Pubmed from Figures 2 and 4. It is included only if it is the only dataset.
fn iter_small_datasets(datasets: &[String]) -> impl Iterator<Item = &String> + Clone {
    datasets.iter().filter(|dataset| *dataset != "pubmed" || datasets.len() == 1)
}

fn get_model_label(model: ModelKind) -> String {
    model.spec().choice.label.into()
}

fn create_empty_table(title: &str, note: &str) -> ResultTable {
    ResultTable { title: title.into(), note: note.into(), ..ResultTable::default() }
}

fn build_link_table(datasets: &[String], results: &mut TrialResults) -> ResultTable {
    let build_row = |model| {
        let cells = iproduct!(datasets, 0..2).map(|(dataset, index)| {
            let trials = create_trials(dataset, model, Measurement::LinkMetrics, 5);
            let published = paper::get_link_metrics(model, dataset).map(|metrics| metrics[index]);
            results.summarize_cell(&trials, index, published)
        });
        (get_model_label(model), cells.collect())
    };
    let note = "Test scores at the picked step: the mean ± standard deviation of 5 seeds, and the \
        paper's in brackets. EVGAE and Pubmed use sampled non-edges, and the rest all pairs, where \
        the model has that choice.";
    ResultTable {
        columns: iproduct!(datasets, ["AUC", "AP"])
            .map(|(dataset, metric)| format!("{} {metric}", get_dataset_label(dataset)))
            .collect(),
        rows: iter_table_models().map(build_row).collect(),
        ..create_empty_table("Table 3: link prediction", note)
    }
}

fn build_accuracy_table(datasets: &[String], results: &mut TrialResults) -> ResultTable {
    let frozen_rows = iter_table_models()
        .map(|model| (get_model_label(model), model, Measurement::FrozenAccuracy));
    let row_specs = frozen_rows.chain([
        ("Propagated".into(), Gae, Measurement::PropagatedAccuracy),
        ("Propagated, with the predictor".into(), Predictor, Measurement::CombinedAccuracy),
    ]);
    let build_row = |(label, model, measurement): (String, ModelKind, Measurement)| {
        let cells =
            iproduct!(datasets, 0..paper::LABELS_PER_CLASS.len()).map(|(dataset, index)| {
                let trials = create_trials(dataset, model, measurement, 10);
                let published = paper::get_accuracies(model, dataset)
                    .filter(|_| measurement == Measurement::FrozenAccuracy)
                    .map(|values| values[index]);
                results.summarize_cell(&trials, index, published)
            });
        (label, cells.collect())
    };
    let note = "Accuracy by labels per class: the mean ± standard deviation of 10 draws, and the \
        paper's in brackets. Ours draws the labels once for a run. The paper draws anew at every \
        step, which lets test labels into training.";
    ResultTable {
        columns: iproduct!(datasets, paper::LABELS_PER_CLASS)
            .map(|(dataset, label_count)| format!("{} {label_count}", get_dataset_label(dataset)))
            .collect(),
        rows: row_specs.map(build_row).collect(),
        ..create_empty_table("Tables 4 to 6: node classification", note)
    }
}

fn build_timing_table(datasets: &[String], results: &mut TrialResults) -> ResultTable {
    let datasets = iter_small_datasets(datasets);
    let build_row = |model| {
        let cells = datasets.clone().map(|dataset| {
            results.summarize_cell(&create_trials(dataset, model, Measurement::Timing, 3), 0, None)
        });
        (get_model_label(model), cells.collect())
    };
    let note = "Seconds on this machine to train for classification: LINE for a million arcs of \
        each order, and the others for 50 steps. The paper has NPIVGAE a little ahead of TADW, and \
        both far ahead of LINE.";
    ResultTable {
        columns: datasets.clone().map(|dataset| get_dataset_label(dataset).into()).collect(),
        rows: [Line, Tadw, Npivgae].map(build_row).into(),
        ..create_empty_table("Figure 2: run time", note)
    }
}

fn build_curve_plots(datasets: &[String], results: &mut TrialResults) -> ResultTable {
    let build_plot = |(dataset, (metric_index, metric)): (&String, (usize, &str))| {
        let trials = create_trials(dataset, Npivgae, Measurement::LearningCurves, 1);
        let rows = results.get_rows(&trials[0]);
        let build_series = |(label, offset): (&str, usize)| Series {
            label: label.into(),
            points: (1..)
                .zip(rows)
                .map(|(step, row)| [f64::from(step), row[offset + metric_index]])
                .collect(),
        };
        Plot {
            title: format!("{} {metric}", get_dataset_label(dataset)),
            is_line: true,
            series: [("training", 0), ("validation", 2)].map(build_series).into(),
        }
    };
    ResultTable {
        plots: iproduct!(datasets, [(0, "AUC"), (1, "AP")]).map(build_plot).collect(),
        ..create_empty_table("Figure 3: NPIVGAE's scores by step", "The first run of Table 3.")
    }
}

fn build_tsne_plots(datasets: &[String], results: &mut TrialResults) -> ResultTable {
    let build_plot = |(dataset, model): (&String, ModelKind)| {
        let rows = results.get_rows(&create_trials(dataset, model, Measurement::Tsne, 1)[0]);
        let series = rows
            .iter()
            .map(|row| (row[2] as i32, [row[0], row[1]]))
            .into_group_map()
            .into_iter()
            .sorted_by_key(|&(class, _)| class)
            .map(|(class, points)| Series { label: class.to_string(), points });
        Plot {
            title: format!("{}, {}", get_dataset_label(dataset), get_model_label(model)),
            is_line: false,
            series: series.collect(),
        }
    };
    let models = [Vgae, Evgae, Arvge, Npivgae];
    let note = "By class. The paper says that the three normal priors crowd their classes at the \
        origin. t-SNE keeps neither origin nor scale, so it cannot show that: the Compare tab can.";
    ResultTable {
        plots: iproduct!(iter_small_datasets(datasets), models).map(build_plot).collect(),
        ..create_empty_table("Figure 4: t-SNE of the embeddings", note)
    }
}

fn build_scaling_table(_: &[String], results: &mut TrialResults) -> ResultTable {
    const NODE_COUNTS: [u32; 4] = [6000, 12_000, 24_000, 48_000];
    // The label, the model, its other settings, and the exponent of n that the paper states.
    let row_specs: [(_, _, &[Override], _); _] = [
        (
            "NPIVGAE, all pairs, as in the paper",
            Npivgae,
            &[NegativeSampling(Some(All)), Steps(2)],
            Some(1.0),
        ),
        (
            "NPIVGAE, sampled non-edges",
            Npivgae,
            &[NegativeSampling(Some(Sampled)), Steps(20)],
            None,
        ),
        ("LINE", Line, &[Steps(20)], Some(1.0)),
        ("TADW", Tadw, &[Steps(5)], Some(2.0)),
        ("Blocks", Blocks, &[LatentDim(Some(4)), Steps(20)], None),
    ];
    let build_row = |(label, model, overrides, published_exponent): (&str, ModelKind, _, _)| {
        let settings = [&[Model(model.spec())][..], overrides].concat();
        let step_milliseconds = NODE_COUNTS.map(|node_count| {
            let trial = TrialConfig::new(node_count.to_string(), &settings, Measurement::Timing);
            results.get_rows(&trial).first().map(|row| 1000.0 * row[1])
        });
        let exponent = step_milliseconds[0]
            .zip(step_milliseconds[3])
            .map(|(first, last)| (last / first).log(f64::from(NODE_COUNTS[3] / NODE_COUNTS[0])));
        let time_cells = step_milliseconds.iter().map(|time| Cell::new(time.as_slice(), 1, None));
        let exponent_cell = Cell::new(exponent.as_slice(), 1, published_exponent);
        (label.into(), time_cells.chain([exponent_cell]).collect())
    };
    let note = "Milliseconds a step on this machine, on planted graphs of mean degree 4, and the \
        power of n that they grow by, with the paper's in brackets. Its cost for NPIVGAE leaves out \
        the n² pairs of its own loss. Our TADW never forms the n × n matrix.";
    ResultTable {
        columns: NODE_COUNTS.iter().map(|n| format!("n = {n}")).chain(["Power".into()]).collect(),
        rows: row_specs.map(build_row).into(),
        ..create_empty_table("Table 7: the cost of a step", note)
    }
}
