//! Node classification.

use std::sync::Arc;

use itertools::Itertools;
use npivgae::config::parse_settings;
use npivgae::graph::{Graph, Labels};
use npivgae::models::MODELS;
use npivgae::tasks::classification::{
    Classification, ClassificationConfig, ClassificationJob, ClassificationMetrics,
    ClassifierMethod, sample_training_labels,
};
use npivgae::train::Job;
use proptest::prelude::*;

use crate::fixtures::*;

const METHODS: [&str; 4] = ["frozen", "joint", "propagated", "combined"];

fn run_classifier(graph: &Arc<Graph>, method: &str) -> Classification {
    let config =
        parse_settings::<ClassificationConfig>([("classifier", method), ("labels", "5")]).unwrap();
    ClassificationJob::new(&train_model(graph, "model=npivgae steps=60 holdout=no"), config)
        .unwrap()
        .finish()
}

fn map_labels(graph: &Graph, map_label: impl Fn(usize, u32) -> Option<u32>) -> Arc<Graph> {
    let mut parts = graph.clone().into_parts();
    let node_classes = &mut parts.labels.as_mut().unwrap().node_classes;
    node_classes
        .iter_mut()
        .enumerate()
        .for_each(|(node, label)| *label = map_label(node, label.unwrap()));
    Arc::new(Graph::new(parts).unwrap())
}

#[test]
fn metrics_match_the_confusion_matrix() {
    let metrics =
        ClassificationMetrics::new(4, [(0, 0), (0, 0), (0, 1), (1, 1), (2, 1)].into_iter())
            .unwrap();
    assert_eq!((metrics.accuracy, &metrics.confusion[0]), (60.0, &vec![2, 1, 0, 0]));
    assert_close(metrics.macro_f1, (80.0 + 50.0 + 0.0) / 3.0, 1e-9);
}

#[test]
fn predictions_for_unlabeled_nodes_are_calibrated() {
    let labeled_graph = generate_planted_graph("nodes=400 degree=8 contrast=12");
    let graph = map_labels(&labeled_graph, |node, label| (node % 2 == 0).then_some(label));
    for method in METHODS {
        let result = run_classifier(&graph, method);
        let is_correct = |node: &&u32| result.predictions[**node as usize] == **node / 100;
        let accuracy = result.unlabeled.iter().filter(is_correct).count() as f64 / 200.0;
        let confidence_sum: f32 =
            result.unlabeled.iter().map(|&node| result.confidence[node as usize]).sum();
        assert!(accuracy > 0.75, "{method}: {accuracy}");
        assert_close(f64::from(confidence_sum) / 200.0, accuracy, 0.15);
        let metrics = result.metrics.unwrap();
        assert_eq!((result.train_nodes.len(), metrics.test_count), (20, 180));
        assert_close(result.misclassified.len() as f64, 1.8 * (100.0 - metrics.accuracy), 1e-9);
    }
}

/// The labels are random, so an accuracy above 50% would show that test labels leaked.
#[test]
fn test_labels_do_not_leak_into_training() {
    let noise = generate_random_matrix(1, 600, 3);
    let graph = map_labels(&generate_planted_graph("nodes=600 groups=2"), |node, _| {
        Some(u32::from(noise[node] > 0.0))
    });
    for method in METHODS {
        assert_close(run_classifier(&graph, method).metrics.unwrap().accuracy, 50.0, 6.0);
    }
}

#[test]
fn errors_report_the_missing_column_or_unsupported_model() {
    let get_error_message = |graph, model: &str| {
        let run = train_model(&graph, &format!("model={model} steps=1"));
        ClassificationJob::new(
            &run,
            parse_settings::<ClassificationConfig>([("classifier", "joint")]).unwrap(),
        )
        .err()
        .unwrap()
        .to_string()
    };
    assert!(
        get_error_message(Arc::new(generate_random_graph(20, 0.3, 0)), "gae")
            .contains("column called class")
    );
    assert!(get_error_message(generate_planted_graph("nodes=40"), "line").contains("model line"));
}

#[test]
fn joint_models_lists_exactly_the_models_that_accept_a_classifier() {
    let graph = generate_planted_graph("nodes=40");
    let sample = sample_training_labels(graph.labels().unwrap(), Some(1), 0);
    for model in MODELS {
        let name = model.choice.name;
        let is_supported = train_model(&graph, &format!("model={name} steps=1"))
            .attach_classifier(sample.clone())
            .is_ok();
        assert_eq!(ClassifierMethod::Joint.check_model(model).is_ok(), is_supported, "{name}");
    }
}

#[test]
fn a_classification_reports_the_step_of_its_embedding() {
    let run = train_model(&generate_planted_graph("nodes=120"), "model=npivgae steps=150");
    assert!(run.selected_step() < 150);
    let steps = METHODS.map(|method| {
        ClassificationJob::new(
            &run,
            parse_settings::<ClassificationConfig>([("classifier", method)]).unwrap(),
        )
        .unwrap()
        .finish()
        .step
    });
    assert_eq!(steps, [Some(run.selected_step()), Some(150), None, Some(run.selected_step())]);
}

proptest! {
    #![proptest_config(create_proptest_config(64))]

    #[test]
    fn label_sampling_covers_each_class_and_reserves_test_labels(
        node_classes in prop::collection::vec(prop::option::of(0..3u32), 0..60), count in 1..30usize, seed: u32
    ) {
        let labels = Labels { classes: vec![String::new(); 3], node_classes: node_classes.clone() };
        let (sample, larger_sample) = (sample_training_labels(&labels, Some(count), seed), sample_training_labels(&labels, Some(count + 1), seed));
        prop_assert!(sample.nodes.iter().all(|node| larger_sample.nodes.contains(node)));
        prop_assert!(sample.nodes.iter().zip(&sample.labels).all(|(&node, &class)| node_classes[node] == Some(class as u32)));
        for (class, size) in node_classes.iter().flatten().counts() {
            let sampled_count = sample.labels.iter().filter(|&&label| label == *class as usize).count();
            prop_assert!((1..=count).contains(&sampled_count) && (sampled_count < size || size == 1));
            prop_assert!(sampled_count == count || 2 * count > size);
        }
    }
}
