//! Training dynamics, and the effects of the settings.

use itertools::Itertools;
use npivgae::graph::{Graph, GraphParts};
use npivgae::train::Trainer;

use crate::fixtures::*;
use crate::metrics::compute_nmi;
use crate::planted::{Pattern, generate_planted_graph};

fn generate_mixed_graph() -> Graph {
    generate_planted_graph(Pattern::Mixed, 400, 4, 18.0, 1).graph
}

fn compute_current_nmi(run: &Trainer) -> f64 {
    compute_nmi(run.graph(), run.current_model().blocks().unwrap())
}

#[test]
fn starts_without_structure_and_loss_decreases() {
    let overlapping_graph = generate_planted_graph(Pattern::Overlapping, 400, 4, 40.0, 1).graph;
    for graph in [generate_mixed_graph(), overlapping_graph] {
        let mut run = create_trainer(&graph, "");
        (0..3).for_each(|_| run.step());
        let pi = run.current_model().pi();
        assert!(compute_current_nmi(&run) < 0.1 && pi.max() < 1.3 * pi.min());

        let run = train_to_completion(run);
        let history = run.history();
        let losses =
            history.iter().map(|step| step.loss.reconstruction + step.loss.prior).collect_vec();
        let decrease = losses[0] - losses[199];
        assert!(decrease > 0.3);
        assert!(losses.iter().tuple_windows().all(|(loss, next)| next - loss < 0.05 * decrease));
        let selected = run.build_report().selected;
        assert!(selected.step > 40);
        assert!(selected.validation.unwrap().auc > history[0].validation.unwrap().auc + 15.0);
    }
}

#[test]
fn scores_sum_to_the_edge_count_of_the_whole_graph() {
    let graph = generate_planted_graph(Pattern::HeavyTailed, 400, 4, 24.0, 1).graph;
    let pairs = (0..400).array_combinations().collect_vec();
    let mut rates = vec![0.0; pairs.len()];
    train_model(&graph, "").selected_model().score_pairs(&pairs, &mut rates);
    assert!((rates.iter().sum::<f32>() / graph.edges().len() as f32 - 1.0).abs() < 0.01);
}

#[test]
fn only_a_strong_normal_prior_collapses_the_blocks() {
    let compute_final_nmi =
        |settings| compute_current_nmi(&train_model(&generate_mixed_graph(), settings));
    assert!(compute_final_nmi("prior=normal beta=400") < 0.2);
    for settings in
        ["prior=normal", "prior=none", "prior=flat", "beta=400", "prior=jeffreys-printed beta=400"]
    {
        assert!(compute_final_nmi(settings) > 0.95, "{settings}");
    }
}

#[test]
fn prior_change_takes_effect_during_a_run() {
    let mut run = train_model(&generate_mixed_graph(), "steps=60");
    run.update_config(parse_config("prior=normal beta=400 steps=260")).unwrap();
    assert!(compute_current_nmi(&run) > 0.95);
    assert!(compute_current_nmi(&train_to_completion(run)) < 0.2);
}

#[test]
fn selects_the_allowed_candidate_with_minimum_description_length() {
    for (settings, block_count, corrected) in
        [("", 4, false), ("corrected=yes", 4, true), ("latent=2", 2, false)]
    {
        let run = create_trainer(&generate_mixed_graph(), settings);
        let blocks = get_selected_blocks(&run);
        assert_eq!(
            (blocks.block_matrix.nrows(), blocks.degree_corrected),
            (block_count, corrected)
        );
        let candidates =
            blocks.candidates.iter().filter(|candidate| candidate.corrected == corrected);
        assert!(candidates.clone().map(|candidate| candidate.blocks).take(32).eq(1..=32));
        assert_eq!(candidates.min_by(|a, b| a.bits.total_cmp(&b.bits)).unwrap().blocks, 4);
    }
}

#[test]
fn changing_degree_correction_restarts_the_run() {
    let mut run = train_model(&generate_mixed_graph(), "steps=5");
    run.update_config(parse_config("corrected=yes")).unwrap();
    assert!(run.history().is_empty() && get_selected_blocks(&run).degree_corrected);
}

#[test]
fn run_depends_on_the_seed_and_not_on_the_labels() {
    let labeled = generate_mixed_graph();
    let unlabeled =
        Graph::new(GraphParts { labels: None, ..labeled.clone().into_parts() }).unwrap();
    let [first, same_seed, other_seed] = [(&labeled, 5), (&unlabeled, 5), (&unlabeled, 6)]
        .map(|(graph, seed)| train_model(graph, &format!("seed={seed} dropout=0.1 steps=60")));
    assert_eq!(first.history(), same_seed.history());
    assert_eq!(get_selected_blocks(&first), get_selected_blocks(&same_seed));
    assert_ne!(get_selected_blocks(&first), get_selected_blocks(&other_seed));
}
