//! Node features never lower the test AUC under default settings, and informative columns raise it.

use std::sync::Arc;

use itertools::Itertools;
use npivgae::analysis::{GraphEdits, NewNode, PcaProjector};
use npivgae::config::parse_settings;
use npivgae::graph::{Graph, GraphParts, Split};
use npivgae::io::import::{self, InputFile};
use npivgae::io::workspace::{WorkspaceReader, save};
use npivgae::linalg::CsrMatrix;
use npivgae::models::MODELS;
use npivgae::nn::feature_selection::FeatureSelection;
use npivgae::rng::Rng;
use npivgae::tasks::classification::{ClassificationConfig, ClassificationJob};
use npivgae::train::{Job, StepChoice, Trainer};
use rand::{RngExt, SeedableRng};

use crate::fixtures::*;
use crate::support::find_shared_path;

type Column = Vec<f32>;

fn attach_columns(graph: &Graph, columns: &[Column]) -> Arc<Graph> {
    let mut features = CsrMatrix::new(columns.len());
    for node in 0..graph.node_count() {
        features.push_row((0..).zip(columns.iter().map(|column| column[node])));
    }
    Arc::new(
        Graph::new(GraphParts { features: Some(features), ..graph.clone().into_parts() }).unwrap(),
    )
}

fn encode_one_hot(values: &[u32]) -> Vec<Column> {
    let encode = |category| values.iter().map(|value| f32::from(value == category)).collect();
    values.iter().sorted().dedup().map(encode).collect()
}

/// Returns independent random columns: `count` numeric columns, `count` one-hot categorical
/// variables of 5 values, and `word_count` rare words.
fn create_noise(node_count: usize, count: usize, word_count: usize) -> Vec<Column> {
    let (mut rng, mut columns) = (Rng::seed_from_u64(7), Vec::new());
    for _ in 0..count {
        columns.push((0..node_count).map(|_| rng.random_range(0.3..1.0)).collect());
        let categories = (0..node_count).map(|_| rng.random_range(0..5)).collect_vec();
        columns.extend(encode_one_hot(&categories));
    }
    for _ in 0..word_count {
        columns.push((0..node_count).map(|_| f32::from(rng.random_bool(0.03))).collect());
    }
    columns
}

fn list_classes(graph: &Graph) -> Vec<u32> {
    graph.labels().unwrap().node_classes.iter().map(|class| class.unwrap()).collect()
}

/// Returns a column that encodes each node's class as the scaled year (2000 + class) / 2020.
fn create_year_column(graph: &Graph) -> Column {
    list_classes(graph).iter().map(|&class| (2000 + class) as f32 / 2020.0).collect()
}

fn get_test_auc(graph: &Arc<Graph>, model: &str) -> f64 {
    // The autoencoders use the default step count: a coarse column slows their early convergence.
    let steps = match model {
        "tadw" => 5,
        "blocks" | "predictor" => 60,
        _ => 200,
    };
    train_model(graph, &format!("model={model} steps={steps}"))
        .build_report()
        .selected
        .test
        .unwrap()
        .auc
}

fn compute_accuracy(graph: &Arc<Graph>, classifier: &str) -> f64 {
    let run = train_model(graph, "model=npivgae holdout=no");
    let task =
        parse_settings::<ClassificationConfig>([("classifier", classifier), ("labels", "5")])
            .unwrap();
    ClassificationJob::new(&run, task).unwrap().finish().metrics.unwrap().accuracy
}

fn list_selected_columns(selection: &FeatureSelection) -> Vec<u32> {
    let FeatureSelection::WithIdentity(columns) = selection else { panic!("all are read") };
    columns.iter().map(|column| column.index).collect()
}

fn load_shared_graph(directory: &str, name_prefix: &str) -> Option<Graph> {
    let entries = std::fs::read_dir(find_shared_path(directory)?).unwrap().map(Result::unwrap);
    let files = entries
        .map(|entry| (entry.file_name().into_string().unwrap(), entry.path()))
        .filter(|(name, _)| name.starts_with(name_prefix))
        .map(|(name, path)| InputFile { name, bytes: std::fs::read(path).unwrap() });
    Some(import::import_graph(&files.collect_vec(), &Default::default()).unwrap().graph)
}

#[test]
fn unrelated_columns_do_not_affect_results() {
    let featureless = generate_planted_graph("nodes=120 degree=8");
    let graphs = [(1, 0), (30, 300)].map(|(count, word_count)| {
        attach_columns(&featureless, &create_noise(120, count, word_count))
    });
    for model in MODELS.iter().map(|model| model.choice.name) {
        let text = format!("model={model} steps=4");
        let expected = train_model(&featureless, &text);
        for graph in &graphs {
            let actual = train_model(graph, &text);
            assert!(
                actual.selected_model().embedding() == expected.selected_model().embedding(),
                "{model}"
            );
            assert_eq!(actual.build_report().selected, expected.build_report().selected, "{model}");
        }
    }
    for classifier in ["frozen", "joint", "propagated", "combined"] {
        let expected = compute_accuracy(&featureless, classifier);
        for graph in &graphs {
            assert_eq!(compute_accuracy(graph, classifier), expected, "{classifier}");
        }
    }
}

#[test]
fn low_cardinality_column_does_not_replace_the_graph_structure() {
    let featureless = generate_planted_graph("nodes=400 groups=8 degree=10");
    let parity = list_classes(&featureless).iter().map(|class| class % 2).collect_vec();
    let graph = attach_columns(&featureless, &encode_one_hot(&parity));
    for model in ["npivgae", "vgae", "blocks", "tadw"] {
        let [without, with] = [&featureless, &graph].map(|graph| get_test_auc(graph, model));
        assert!(with > without - 1.5, "{model}: {with} against {without}");
    }
    for classifier in ["frozen", "propagated"] {
        let [without, with] =
            [&featureless, &graph].map(|graph| compute_accuracy(graph, classifier));
        assert!(with > without - 1.5, "{classifier}: {with} against {without}");
    }
}

#[test]
fn block_search_ignores_a_noisy_column() {
    let Some(cora) = load_shared_graph("planetoid", "ind.cora") else { return };
    let featureless =
        Arc::new(Graph::new(GraphParts { features: None, ..cora.into_parts() }).unwrap());
    let mut rng = Rng::seed_from_u64(0);
    let corrupt = |class| if rng.random_bool(0.5) { class } else { rng.random_range(0..7) };
    let noisy_classes = list_classes(&featureless).into_iter().map(corrupt).collect_vec();
    let graph = attach_columns(&featureless, &encode_one_hot(&noisy_classes));
    let [without, with] = [&featureless, &graph].map(|graph| get_test_auc(graph, "blocks"));
    assert!(with > without - 1.0, "{with} against {without}");
}

#[test]
fn informative_columns_improve_metrics_despite_unrelated_columns() {
    let featureless = generate_planted_graph("nodes=600 degree=3");
    let columns =
        [encode_one_hot(&list_classes(&featureless)), create_noise(600, 20, 100)].concat();
    let graph = attach_columns(&featureless, &columns);
    let run = Trainer::new(graph.clone(), parse_config("model=vgae")).unwrap();
    assert_eq!(list_selected_columns(run.feature_selection()), [0, 1, 2, 3]);
    assert!(run.build_report().feature_note.unwrap().contains("4 of 224 (feature 0, feature 1,"));
    for model in ["npivgae", "blocks", "predictor", "tadw"] {
        let [without, with] = [&featureless, &graph].map(|graph| get_test_auc(graph, model));
        assert!(with > without + 3.0, "{model}: {with} against {without}");
    }
    for classifier in ["frozen", "propagated"] {
        let [without, with] =
            [&featureless, &graph].map(|graph| compute_accuracy(graph, classifier));
        assert!(with > without + 2.0, "{classifier}: {with} against {without}");
    }
}

#[test]
fn rare_words_are_selected_together() {
    let featureless = generate_planted_graph("nodes=600 degree=4");
    let (classes, mut rng) = (list_classes(&featureless), Rng::seed_from_u64(0));
    let mut create_word = |topic| -> Column {
        let get_rate = |class: &u32| if *class == topic { 0.06 } else { 0.01 };
        classes.iter().map(|class| f32::from(rng.random_bool(get_rate(class)))).collect()
    };
    let words = (0..400).map(|word| create_word(word % 4)).collect_vec();
    let graph = attach_columns(&featureless, &[words, create_noise(600, 5, 0)].concat());
    let selection = FeatureSelection::new(to_training_graph(&graph), 0);
    assert_eq!(list_selected_columns(&selection), (0..400).collect_vec());
}

#[test]
fn a_column_of_one_partition_is_selected_by_shared_neighbors() {
    // Nodes below 200 link to nodes from 200 to 299 whose index is equal modulo 4.
    let mut rng = Rng::seed_from_u64(0);
    let candidates = (0..200).cartesian_product(200..300).filter(|(i, j)| i % 4 == j % 4);
    let edges = candidates.filter(|_| rng.random_bool(0.2)).map(<[u32; 2]>::from).collect();
    let bipartition = Some((0..300).map(|node| node >= 200).collect());
    let featureless =
        Graph::new(GraphParts { bipartition, ..Graph::from_edges(300, edges).into_parts() })
            .unwrap();
    let mask = |value: f32, node: usize| if node < 200 { value } else { 0.0 };
    let unrelated = (0..300).map(|node| mask(rng.random_range(0.5..1.0), node)).collect();
    let related = (0..300).map(|node| mask(1.0 + (node % 4) as f32, node)).collect();
    let graph = attach_columns(&featureless, &[unrelated, related]);
    let training_graph = npivgae::graph::TrainingGraph {
        bipartition: graph.bipartition(),
        ..to_training_graph(&graph)
    };
    assert_eq!(list_selected_columns(&FeatureSelection::new(training_graph, 0)), [1]);
}

#[test]
fn citation_graphs_use_all_feature_columns_unchanged() {
    for name in ["ind.cora", "ind.citeseer", "ind.pubmed"] {
        let Some(graph) = load_shared_graph("planetoid", name) else { return };
        assert_eq!(FeatureSelection::new(to_training_graph(&graph), 0), FeatureSelection::All);
        for seed in 0..10 {
            let edges = &Split::new(&graph, seed).train;
            let training_graph =
                npivgae::graph::TrainingGraph { edges, ..to_training_graph(&graph) };
            assert_eq!(
                FeatureSelection::new(training_graph, seed),
                FeatureSelection::All,
                "{name}"
            );
        }
    }
}

#[test]
fn held_out_edges_and_labels_do_not_leak_into_feature_selection() {
    let featureless = generate_planted_graph("nodes=200");
    let graph = attach_columns(&featureless, &[create_year_column(&featureless)]);
    let split = Split::new(&graph, 0);
    let reduced = Arc::new(
        Graph::new(GraphParts {
            edges: split.train.clone(),
            labels: None,
            ..(*graph).clone().into_parts()
        })
        .unwrap(),
    );
    let [full_run, reduced_run] = [graph, reduced]
        .map(|graph| Trainer::with_split(graph, parse_config("model=gae"), split.clone()).unwrap());
    assert_eq!(list_selected_columns(full_run.feature_selection()), [0]);
    assert_eq!(full_run.feature_selection(), reduced_run.feature_selection());
}

#[test]
fn columns_all_uses_only_the_features() {
    let graph = attach_columns(&generate_planted_graph("nodes=60"), &create_noise(60, 1, 0));
    let run = Trainer::new(graph.clone(), parse_config("model=vgae columns=all")).unwrap();
    assert_eq!(Some(&run.build_encoder_input()), graph.features());
    assert_eq!(run.build_report().feature_note, None);
}

#[test]
fn run_with_selected_columns_resumes_and_resets_bit_identically() {
    let featureless = generate_planted_graph("nodes=80");
    let graph = attach_columns(
        &featureless,
        &[vec![create_year_column(&featureless)], create_noise(80, 1, 0)].concat(),
    );
    for model in ["npivgae", "evgae", "blocks", "predictor", "tadw"] {
        let text = format!("model={model} steps=6");
        let mut run = Trainer::new(graph.clone(), parse_config(&text)).unwrap();
        assert_eq!(list_selected_columns(run.feature_selection()), [0]);
        (0..3).for_each(|_| run.step());
        let bytes = save(&run, None).unwrap();
        let expected = train_to_completion(run);
        let mut resumed = train_to_completion(
            WorkspaceReader::open(&bytes).unwrap().load_trainer(graph.clone()).unwrap(),
        );
        assert!(
            resumed.current_model().embedding() == expected.current_model().embedding(),
            "{model}"
        );
        resumed.reset();
        assert!(train_to_completion(resumed).history() == expected.history(), "{model}");
    }
}

#[test]
fn a_new_node_is_embedded_by_its_selected_features() {
    let featureless = generate_planted_graph("nodes=200");
    let columns = [create_noise(200, 1, 0), encode_one_hot(&list_classes(&featureless))].concat();
    let (graph, classes) = (attach_columns(&featureless, &columns), list_classes(&featureless));
    for model in ["npivgae", "predictor"] {
        let run = train_model(&graph, &format!("model={model} steps=40"));
        for like in [0, 199] {
            let new_node = Some(NewNode { feature_source: Some(like), ..NewNode::default() });
            let edits = GraphEdits { toggled: Vec::new(), new_node };
            let outcome = edits
                .evaluate_effects(run.checkpoint(StepChoice::Last), &mut PcaProjector::default())
                .unwrap();
            assert!(outcome.displacements.is_empty(), "{model}");
            let nearest = outcome.new_node.unwrap().nearest[0].0;
            assert_eq!(classes[nearest as usize], classes[like as usize], "{model}");
        }
    }
}
