//! A run at one step. Every view and export reads a run through a [`Checkpoint`], so none of them
//! can mix the results of two steps.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{Trainer, with_training_graph};
use crate::graph::TrainingGraph;
use crate::linalg::Matrix;
use crate::models::{Encoding, FittedModel, Parameters};
use crate::train::limits;
use crate::{Error, Result};

/// One of the two steps whose results a run stores.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum StepChoice {
    /// The step that the validation AUC selects.
    #[default]
    #[serde(rename = "picked")]
    Selected,
    /// The most recent step.
    Last,
}

/// The results of `run` at one step.
#[derive(Clone, Copy)]
pub struct Checkpoint<'a> {
    pub run: &'a Trainer,
    pub choice: StepChoice,
}

impl Trainer {
    /// Returns a view of the run at the step `choice`.
    pub fn checkpoint(&self, choice: StepChoice) -> Checkpoint<'_> {
        Checkpoint { run: self, choice }
    }

    /// The step to display: the last one while the run is in progress, and then the selected one.
    pub fn default_step_choice(&self) -> StepChoice {
        if self.is_finished() { StepChoice::Selected } else { StepChoice::Last }
    }
}

impl<'a> Checkpoint<'a> {
    /// The number of training steps before this checkpoint.
    pub fn step(self) -> usize {
        match self.choice {
            StepChoice::Selected => self.run.selected_step,
            StepChoice::Last => self.run.history.len(),
        }
    }

    fn is_last(self) -> bool {
        self.step() == self.run.history.len()
    }

    /// Names the run and the step, such as "VGAE, seed 0, step 43 of 200 (picked by validation)".
    pub fn format_description(self) -> String {
        let (model, seed) = (self.run.config.model.choice.label, self.run.config.seed);
        let suffix = if self.is_last() { "" } else { " (picked by validation)" };
        format!("{model}, seed {seed}, step {} of {}{suffix}", self.step(), self.run.history.len())
    }

    /// The model at this step, for scoring.
    pub fn fitted_model(self) -> &'a dyn FittedModel {
        match self.choice {
            StepChoice::Selected => self.run.selected_model(),
            StepChoice::Last => self.run.current_model(),
        }
    }

    /// Whether [`Self::parameters`] is available at this step.
    pub fn has_parameters(self) -> bool {
        self.is_last() || self.run.selected_parameters.is_some()
    }

    /// The model's trainable tensors. Fails for an earlier step of a run that is too large to store
    /// a second copy, or that was resumed from a workspace without one.
    pub fn parameters(self) -> Result<Cow<'a, Parameters>> {
        if self.is_last() {
            limits::check_save_budget(&self.run.graph, &self.run.config)?;
            return Ok(Cow::Owned(Parameters::from_model(&*self.run.model)));
        }
        self.run.selected_parameters.as_ref().map(Cow::Borrowed).ok_or_else(|| {
            let (selected_step, last_step) = (self.step(), self.run.history.len());
            Error::WeightsUnavailable { step: selected_step, last_step }
        })
    }

    /// Runs this step's encoder on `graph`, which may have one more node than the run's graph.
    pub fn encode(self, graph: TrainingGraph) -> Result<Encoding> {
        let Trainer { model, config, feature_selection, .. } = self.run;
        let parameters = self.parameters()?;
        let encoder = model.as_encoder().ok_or_else(|| {
            let label = config.model.choice.label;
            Error::NoEncoder { model: label }
        })?;
        Ok(feature_selection.with_selected_features(graph, |graph| {
            encoder.encode_graph(&parameters, self.fitted_model(), graph, config)
        }))
    }

    /// Whether [`Self::log_sigma`] is available.
    pub fn has_log_sigma(self) -> bool {
        let run = self.run;
        run.activations().is_some() && run.config.prior().is_variational() && self.has_parameters()
    }

    /// log σ, latent × n, of a variational autoencoder. An earlier step costs one forward pass.
    pub fn log_sigma(self) -> Option<Matrix> {
        let Trainer { graph, config, split, .. } = self.run;
        if self.is_last() || !self.has_log_sigma() {
            return self.run.log_sigma().filter(|_| self.is_last());
        }
        let encoding =
            with_training_graph(graph, config, split, |graph| self.encode(graph)).ok()?;
        let prior = config.prior();
        let min_log_sigma = config.min_log_sigma as f32;
        Some(encoding.log_sigma?.map(|raw| prior.clamp_log_sigma(raw, min_log_sigma)))
    }
}
