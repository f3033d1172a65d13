//! Trains a run's model again with no held-out edges, so that predictions use the whole graph.

use super::reliability::{ReliabilityBin, compute_reliability};
use super::{Calibration, CalibrationSample, LinkPredictions};
use crate::Result;
use crate::graph::{EvalEdges, NegativeSampler, Pair, Split};
use crate::models::blocks::Blocks;
use crate::rng::RngStream;
use crate::train::{Job, Progress, Trainer};

/// Few non-edges score as high as the top edges, so calibrating high scores needs a large sample.
const MAX_SAMPLED_NON_EDGES: u64 = 100_000;

/// A calibration that was fitted on the held-out edges of the original run.
struct HeldOutCalibration {
    calibration: Calibration,
    /// The non-edges that `calibration` was fitted on, and the original run's scores of them.
    non_edges: Vec<Pair>,
    non_edge_scores: Vec<f32>,
    reliability: Vec<ReliabilityBin>,
}

/// Trains on every edge, for the number of steps that validation selected in the original run.
pub struct RefitJob {
    trainer: Trainer,
    step_count: usize,
    held_out: Option<HeldOutCalibration>,
    /// The original run's blocks, so that explanations use the same block indices as its views.
    blocks: Option<Blocks>,
}

impl RefitJob {
    /// # Errors
    ///
    /// Fails if a run with the configuration of `run` exceeds the memory budget.
    pub fn new(run: &Trainer) -> Result<Self> {
        let graph = run.graph().clone();
        let split = Split::without_holdout(&graph);
        Ok(Self {
            step_count: run.selected_step(),
            held_out: calibrate_on_held_out_edges(run),
            blocks: run.selected_model().blocks().cloned(),
            trainer: Trainer::with_split(graph, run.config().clone(), split)?,
        })
    }
}

impl Job for RefitJob {
    type Output = LinkPredictions;

    fn step(&mut self) {
        if !self.is_finished() {
            self.trainer.step();
        }
    }

    fn progress(&self) -> Progress {
        let Progress { completed, total } = self.trainer.progress();
        Progress { completed, total: total.min(self.step_count as u64) }
    }

    fn finish(mut self) -> LinkPredictions {
        self.run_remaining_steps();
        let model = self.trainer.current_model();
        let (calibration, reliability) = match self.held_out {
            Some(held_out) if held_out.calibration == Calibration::IDENTITY => {
                (Some(held_out.calibration), held_out.reliability)
            }
            Some(HeldOutCalibration { calibration, non_edges, non_edge_scores, reliability }) => {
                let new_scores = model.compute_log_odds(&non_edges);
                (Some(calibration.adjust_intercept(&non_edge_scores, &new_scores)), reliability)
            }
            None => (model.scores_are_rates().then_some(Calibration::IDENTITY), Vec::new()),
        };
        LinkPredictions::new(self.trainer, calibration, reliability, self.blocks)
    }
}

/// Fits on the validation edges and evaluates on the test edges. `None` if `run` has neither.
fn calibrate_on_held_out_edges(run: &Trainer) -> Option<HeldOutCalibration> {
    let graph = run.graph();
    let model = run.selected_model();
    let held_out = run.split().held_out.as_ref().ok()?;
    let sampler = NegativeSampler::new(graph.node_count(), graph.edges(), graph.bipartition());
    let mut rng = RngStream::Calibration.create_rng(run.config().seed);
    let mut create_sample = |edges: &EvalEdges| {
        let sample_size = sampler.count().min(MAX_SAMPLED_NON_EDGES) as usize;
        let non_edges: Vec<Pair> = sampler.sample_stratified_pairs(sample_size, &mut rng).collect();
        let edge_fraction = edges.positives.len() as f64 / graph.edges().len() as f64;
        let sample = CalibrationSample {
            edge_scores: model.compute_log_odds(&edges.positives),
            non_edge_scores: model.compute_log_odds(&non_edges),
            non_edge_weight: edge_fraction * sampler.count() as f64 / sample_size as f64,
        };
        (non_edges, sample)
    };
    let (non_edges, validation_sample) = create_sample(&held_out.validation);
    let calibration = Calibration::fit(&validation_sample, model.scores_are_rates());
    let (_, test_sample) = create_sample(&held_out.test);
    Some(HeldOutCalibration {
        reliability: compute_reliability(&calibration, &test_sample),
        calibration,
        non_edges,
        non_edge_scores: validation_sample.non_edge_scores,
    })
}
