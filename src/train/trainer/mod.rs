//! One training run. The caller owns the loop: a run advances only in [`Trainer::step`].

mod checkpoint;
mod serialize;

use std::slice::from_ref;
use std::sync::Arc;

pub use checkpoint::{Checkpoint, StepChoice};

use super::{Report, StepMetrics, StepRecord, limits};
use crate::coroutine::{Coroutine, ProgressScope};
use crate::graph::{EvalEdges, Graph, Split, TrainingGraph};
use crate::linalg::{CsrMatrix, Matrix};
use crate::metrics::{CheckpointSelector, Ranking, RankingMetrics};
use crate::models::autoencoder::DenseNegativeLoss;
use crate::models::{
    Activations, FittedModel, Model, ModelSnapshot, Parameters, RunConfig, Setting, StepOutput,
};
use crate::nn::TrainingLabels;
use crate::nn::feature_selection::FeatureSelection;
use crate::settings::NamedOption;
use crate::state_dict::StateDict;
use crate::{Error, Result};

/// A model, its data split, its history and the checkpoint that validation selects.
pub struct Trainer {
    graph: Arc<Graph>,
    config: RunConfig,
    split: Split,
    feature_selection: FeatureSelection,
    model: Box<dyn Model>,
    history: Vec<StepRecord>,
    /// The buffer that each evaluation reuses, so that a step does not allocate.
    ranking_buffer: Ranking,
    selector: CheckpointSelector,
    selected_step: usize,
    /// A copy of the model at `selected_step`.
    selected: Box<dyn ModelSnapshot>,
    /// The parameters at `selected_step`, or `None` if the run is too large to store a second copy.
    selected_parameters: Option<Parameters>,
    /// The steps after which a setting was changed, in increasing order.
    config_change_steps: Vec<usize>,
    has_diverged: bool,
}

/// Calls `consume` with the part of `graph` that a model may read.
fn with_training_graph<T>(
    graph: &Graph,
    config: &RunConfig,
    split: &Split,
    consume: impl FnOnce(TrainingGraph) -> T,
) -> T {
    let weights = get_training_weights(graph, config, split);
    consume(create_training_graph(graph, split, weights.as_deref()))
}

fn get_training_weights(graph: &Graph, config: &RunConfig, split: &Split) -> Option<Vec<f32>> {
    config.uses_edge_weights().then(|| graph.get_edge_weights(&split.train)).flatten()
}

fn create_training_graph<'a>(
    graph: &'a Graph,
    split: &'a Split,
    weights: Option<&'a [f32]>,
) -> TrainingGraph<'a> {
    TrainingGraph {
        weights,
        node_count: graph.node_count(),
        edges: &split.train,
        features: graph.features(),
        append_identity: false,
        bipartition: graph.bipartition(),
        train_fraction: split.train.len() as f64 / graph.edges().len() as f64,
    }
}

impl Trainer {
    /// Splits `graph` and initializes the model of `config`.
    ///
    /// # Errors
    /// If the run fails [`limits::check_limits`].
    pub fn new(graph: Arc<Graph>, config: RunConfig) -> Result<Self> {
        Coroutine::new(|progress| Self::new_with_progress(graph, config, progress)).into_output()
    }

    /// [`Self::new`] for use in a [`Coroutine`], which can suspend or cancel a block search.
    pub async fn new_with_progress(
        graph: Arc<Graph>,
        config: RunConfig,
        progress: ProgressScope,
    ) -> Result<Self> {
        let split = if config.holdout {
            Split::new(&graph, config.seed)
        } else {
            Split::without_holdout(&graph)
        };
        Self::from_split(graph, config, split, progress).await
    }

    /// [`Self::new`] with a `split` from the caller.
    pub fn with_split(graph: Arc<Graph>, config: RunConfig, split: Split) -> Result<Self> {
        Coroutine::new(|progress| Self::from_split(graph, config, split, progress)).into_output()
    }

    async fn from_split(
        graph: Arc<Graph>,
        config: RunConfig,
        split: Split,
        progress: ProgressScope,
    ) -> Result<Self> {
        limits::check_limits(&graph, from_ref(&config))?;
        let feature_selection = if config.selects_features() {
            with_training_graph(&graph, &config, &split, |training_graph| {
                FeatureSelection::new(training_graph, config.seed)
            })
        } else {
            FeatureSelection::All
        };
        Self::build_with_progress(graph, config, split, feature_selection, None, progress).await
    }

    /// Builds a run. With `saved_state`, a model that starts with a search loads the saved search
    /// result instead of searching.
    fn build(
        graph: Arc<Graph>,
        config: RunConfig,
        split: Split,
        feature_selection: FeatureSelection,
        saved_state: Option<&StateDict>,
    ) -> Result<Self> {
        Coroutine::new(|progress| {
            Self::build_with_progress(
                graph,
                config,
                split,
                feature_selection,
                saved_state,
                progress,
            )
        })
        .into_output()
    }

    async fn build_with_progress(
        graph: Arc<Graph>,
        config: RunConfig,
        split: Split,
        feature_selection: FeatureSelection,
        saved_state: Option<&StateDict<'_>>,
        progress: ProgressScope,
    ) -> Result<Self> {
        let model = {
            let weights = get_training_weights(&graph, &config, &split);
            let features = feature_selection.select_columns(graph.features());
            let training_graph = TrainingGraph {
                features: features.as_deref(),
                append_identity: feature_selection.appends_identity(),
                ..create_training_graph(&graph, &split, weights.as_deref())
            };
            config.model.builder.build(training_graph, &config, saved_state, progress).await?
        };
        let mut trainer = Self {
            graph,
            config,
            split,
            feature_selection,
            selected: model.current_model().clone_boxed(),
            model,
            history: Vec::new(),
            ranking_buffer: Ranking::default(),
            selector: CheckpointSelector::default(),
            selected_step: 0,
            selected_parameters: None,
            config_change_steps: Vec::new(),
            has_diverged: false,
        };
        trainer.copy_selected_parameters();
        Ok(trainer)
    }

    /// Runs the next step up to its sum over all pairs, and returns that sum so that workers can
    /// compute its shards. Returns `None` if the step has no such sum, or the run is finished.
    ///
    /// Until the next [`Self::step`], only this method may be called.
    pub fn begin_step(&mut self) -> Option<&mut DenseNegativeLoss> {
        if self.is_finished() {
            return None;
        }
        self.model.as_sharded_mut()?.begin_step(&self.config)
    }

    /// Trains and evaluates one step, unless the run is finished.
    pub fn step(&mut self) {
        if self.is_finished() {
            return;
        }
        let Some(StepOutput { loss, extra_metrics, is_warmup }) = self.model.step(&self.config)
        else {
            self.has_diverged = true;
            return;
        };
        let mut evaluate = |edges: &EvalEdges| {
            self.ranking_buffer.evaluate_model(self.model.current_model(), edges)
        };
        let train = self.split.train_eval.as_ref().map(&mut evaluate);
        // Validation comes last, because the selector reads its ranking from the buffer.
        let validation = self.split.held_out.as_ref().ok().map(|sets| evaluate(&sets.validation));
        self.history.push(StepRecord { loss, extra_metrics, train, validation });
        if is_warmup
            || validation.is_none()
            || self.selector.should_select(&mut self.ranking_buffer)
        {
            self.select_current_step();
        }
    }

    fn select_current_step(&mut self) {
        self.selected_step = self.history.len();
        self.selected.copy_from(self.model.current_model());
        self.copy_selected_parameters();
    }

    fn copy_selected_parameters(&mut self) {
        if let Some(parameters) = &mut self.selected_parameters {
            parameters.copy_from(&*self.model);
        } else if limits::can_save_run(&self.graph, &self.config) {
            self.selected_parameters = Some(Parameters::from_model(&*self.model));
        }
    }

    /// Applies `config` from the next step on. If [`RunConfig::can_continue`] is false, as for a new
    /// model, layer size or split, the run restarts from step 0.
    ///
    /// # Errors
    /// If `config` fails [`limits::check_limits`]. The run is then unchanged.
    pub fn update_config(&mut self, config: RunConfig) -> Result<()> {
        if config == self.config {
            return Ok(());
        }
        limits::check_limits(&self.graph, from_ref(&config))?;
        if !config.can_continue(&self.config) {
            self.rebuild(|graph, _, old_split| {
                drop(old_split);
                Self::new(graph, config)
            });
            return Ok(());
        }
        let alters_training = config.alters_training(&self.config);
        let step = self.history.len();
        if alters_training && step > self.config_change_steps.last().copied().unwrap_or(0) {
            self.config_change_steps.push(step);
        }
        self.model.update_config(&config);
        self.config = config;
        self.has_diverged = false;
        Ok(())
    }

    /// Restarts from step 0 with the current configuration.
    pub fn reset(&mut self) {
        let selection = self.feature_selection.clone();
        self.rebuild(|graph, config, split| Self::build(graph, config, split, selection, None));
    }

    /// Replaces this run with the result of `build_run`. The old model is dropped first, because two
    /// large models would not fit in memory together.
    fn rebuild(&mut self, build_run: impl FnOnce(Arc<Graph>, RunConfig, Split) -> Result<Self>) {
        let into_inputs = |old: Self| (old.graph, old.config, old.split);
        replace_with::replace_with_or_abort(self, |old| {
            let (graph, config, split) = into_inputs(old);
            build_run(graph, config, split).expect("config has already passed check_limits")
        });
    }

    /// Whether the run has reached `config.steps`, or has diverged.
    pub fn is_finished(&self) -> bool {
        self.has_diverged || self.history.len() >= self.config.steps
    }

    pub fn graph(&self) -> &Arc<Graph> {
        &self.graph
    }

    pub fn config(&self) -> &RunConfig {
        &self.config
    }

    pub fn split(&self) -> &Split {
        &self.split
    }

    pub fn feature_selection(&self) -> &FeatureSelection {
        &self.feature_selection
    }

    /// Returns X of an autoencoder: the selected and scaled features, the identity, or both.
    pub fn build_encoder_input(&self) -> CsrMatrix {
        let build_input = |graph: TrainingGraph| self.config.scaling.build_input(graph);
        with_training_graph(&self.graph, &self.config, &self.split, |training_graph| {
            self.feature_selection.with_selected_features(training_graph, build_input)
        })
    }

    /// One record for each completed step.
    pub fn history(&self) -> &[StepRecord] {
        &self.history
    }

    /// The model at the most recent step.
    pub fn current_model(&self) -> &dyn FittedModel {
        self.model.current_model()
    }

    /// The step that validation selects.
    pub fn selected_step(&self) -> usize {
        self.selected_step
    }

    /// The model at [`Self::selected_step`].
    pub fn selected_model(&self) -> &dyn FittedModel {
        &*self.selected
    }

    /// Trains a classifier on `labels` jointly with the encoder, from the next step on.
    ///
    /// # Errors
    /// If the model does not support a joint classifier.
    pub fn attach_classifier(&mut self, labels: TrainingLabels) -> Result<()> {
        let name = self.config.model.choice.name;
        let model = self.model.as_classifier_mut().ok_or_else(|| Error::NoJointClassifier {
            model: name,
            supported_models: Vec::new(),
        })?;
        model.attach_classifier(labels);
        Ok(())
    }

    /// The attached classifier's logits at the current step, classes × n.
    pub fn class_logits(&self) -> Option<Matrix> {
        self.model.as_classifier()?.compute_class_logits()
    }

    /// The encoder's activations at the current step, if the model is an autoencoder.
    pub fn activations(&self) -> Option<Activations<'_>> {
        self.model.as_encoder()?.activations()
    }

    /// The clamped log σ at the current step, latent × n, if the model is a variational autoencoder.
    pub fn log_sigma(&self) -> Option<Matrix> {
        let prior = self.config.prior();
        let activations = self.activations().filter(|_| prior.is_variational())?;
        Some(
            activations
                .log_sigma
                .map(|raw| prior.clamp_log_sigma(raw, self.config.min_log_sigma as f32)),
        )
    }

    /// The weight of an edge relative to a non-edge in the paper's reconstruction loss.
    pub fn positive_weight(&self) -> f64 {
        let node_count = self.graph.node_count() as f64;
        let arc_count = 2.0 * self.split.train.len() as f64;
        (node_count * node_count - arc_count) / arc_count
    }

    /// Returns the test metrics at the current step, or `None` if no edges are held out.
    pub fn evaluate_test_edges(&self) -> Option<RankingMetrics> {
        let held_out = self.split.held_out.as_ref().ok()?;
        Some(Ranking::from_model(self.current_model(), &held_out.test).metrics)
    }

    /// Returns the metrics of `model`, the model at `step`. Those in the history are not recomputed.
    fn evaluate_step(&self, step: usize, model: &dyn FittedModel) -> StepMetrics {
        let evaluate = |edges: &EvalEdges| Ranking::from_model(model, edges).metrics;
        let held_out = self.split.held_out.as_ref().ok();
        let (train, validation) = match step.checked_sub(1).map(|index| &self.history[index]) {
            Some(record) => (record.train, record.validation),
            None => (
                self.split.train_eval.as_ref().map(evaluate),
                held_out.map(|sets| evaluate(&sets.validation)),
            ),
        };
        StepMetrics { step, train, validation, test: held_out.map(|sets| evaluate(&sets.test)) }
    }

    /// Summarizes the run. This evaluates the test edges at the current and the selected step.
    pub fn build_report(&self) -> Report {
        let Self { graph, config, split, .. } = self;
        let step = self.history.len();
        let current = self.evaluate_step(step, self.current_model());
        let selected = if self.selected_step == step {
            current
        } else {
            self.evaluate_step(self.selected_step, self.selected_model())
        };
        let [validation_size, test_size] = split
            .held_out
            .as_ref()
            .map_or([0; 2], |sets| [sets.validation.positives.len(), sets.test.positives.len()]);
        let diverged = self.has_diverged.then(|| {
            let hint = "Lower the learning rate or β.";
            format!("The loss overflowed, so training stopped at step {step}. {hint}")
        });
        Report {
            current,
            selected,
            finished: self.is_finished(),
            changes: self.config_change_steps.clone(),
            model: config.model.choice,
            extra_metrics: config.model.extra_metrics,
            prior: config.prior().choice,
            pairs: config.resolve_negative_sampling(graph.node_count()).map(|pairs| pairs.choice()),
            ignored: config.list_ignored_settings(graph).into_iter().map(Setting::key).collect(),
            latent: self.current_model().embedding().nrows(),
            has_block_matrix: self.current_model().blocks().is_some(),
            split: [split.train.len(), validation_size, test_size],
            feature_note: (self.feature_selection.describe_selection(graph))
                .filter(|_| !config.model.ignores(Setting::FeatureColumns)),
            evaluation_skipped_reason: split.held_out.as_ref().err().cloned(),
            diverged,
        }
    }
}
