//! Conversion of a run to and from a [`StateDict`]. The keys are part of the workspace format.

use std::sync::Arc;

use super::Trainer;
use crate::Result;
use crate::graph::{Graph, Split};
use crate::models::{FeatureColumns, RunConfig};
use crate::nn::feature_selection::FeatureSelection;
use crate::settings::Settings;
use crate::state_dict::{StateDict, StateKey, create_corrupt_entry_error};
use crate::train::limits;

const CONFIG_KEY: &str = "config";
const CONFIG_CHANGE_STEPS_KEY: &str = "config_change_steps";
const HISTORY_KEY: &str = "history";
const HAS_DIVERGED_KEY: &str = "has_diverged";
const SELECTOR_KEY: &str = "checkpoint_selector";
const SELECTED_STEP_KEY: &str = "selected_step";
const SELECTED_PREFIX: &str = "selected";
const SELECTED_PARAMETERS_PREFIX: &str = "selected_parameters";

impl Trainer {
    /// Returns all state of the run except its graph. The model's tensors are borrowed, under the
    /// sections `parameters`, `optimizer`, `rng` and `buffers`.
    pub fn state_dict(&self) -> StateDict<'_> {
        let mut state = StateDict::default();
        state.insert_json(CONFIG_KEY, &self.config.to_entries());
        state.insert_json(CONFIG_CHANGE_STEPS_KEY, &self.config_change_steps);
        state.insert_json(HISTORY_KEY, &self.history);
        state.insert_json(HAS_DIVERGED_KEY, &self.has_diverged);
        state.insert_json(SELECTOR_KEY, &self.selector);
        state.insert_json(SELECTED_STEP_KEY, &self.selected_step);
        self.split.save_state(&mut state);
        self.feature_selection.save_state(&mut state);
        self.model.save_state(&StateKey::default(), &mut state);

        let mut selected = StateDict::default();
        self.selected.save_state(&StateKey::default(), &mut selected);
        state.insert_nested(SELECTED_PREFIX, selected);
        if let Some(parameters) = &self.selected_parameters {
            state.insert_nested(SELECTED_PARAMETERS_PREFIX, parameters.state_dict());
        }
        state
    }

    /// Reads the `(key, text)` entries of the configuration from a [`Self::state_dict`].
    pub fn load_config_entries(state: &StateDict) -> Result<Vec<(String, String)>> {
        state.get_json(CONFIG_KEY)
    }

    /// Restores a run on `graph` from its [`Self::state_dict`]. `config` is the parsed form of
    /// [`Self::load_config_entries`].
    ///
    /// # Errors
    /// If an entry is missing or does not match `graph`, or the run fails [`limits::check_limits`].
    pub fn from_state_dict(
        graph: Arc<Graph>,
        config: RunConfig,
        state: &StateDict,
    ) -> Result<Self> {
        let split = Split::from_state_dict(state, &graph)?;
        let selection = FeatureSelection::from_state_dict(state, &graph)?;
        // A run that reads every column needs no memory for the identity.
        let mut params = config.params();
        if selection == FeatureSelection::All {
            params.feature_columns = FeatureColumns::All;
        }
        limits::check_limits(&graph, &[RunConfig::new(params)?])?;

        let mut trainer = Self::build(graph, config, split, selection, Some(state))?;
        trainer.config_change_steps = state.get_json(CONFIG_CHANGE_STEPS_KEY)?;
        trainer.history = state.get_json(HISTORY_KEY)?;
        trainer.has_diverged = state.get_json(HAS_DIVERGED_KEY)?;
        trainer.selector = state.get_json(SELECTOR_KEY)?;
        trainer.selected_step = state.get_json(SELECTED_STEP_KEY)?;
        if trainer.selected_step > trainer.history.len() {
            return Err(create_corrupt_entry_error(HISTORY_KEY));
        }
        trainer.model.load_state(&StateKey::default(), state)?;
        trainer.selected.load_state(&StateKey::default(), &state.get_nested(SELECTED_PREFIX))?;
        trainer.load_selected_parameters(&state.get_nested(SELECTED_PARAMETERS_PREFIX))?;
        Ok(trainer)
    }

    /// Loads the selected parameters from `state`. They are optional: if absent, they are known
    /// only if the selected step is the last step.
    fn load_selected_parameters(&mut self, state: &StateDict) -> Result<()> {
        if self.selected_step == self.history.len() {
            self.copy_selected_parameters();
        } else if state.keys().next().is_none() {
            self.selected_parameters = None;
        } else if let Some(parameters) = &mut self.selected_parameters {
            parameters.load_state_dict(state)?;
        }
        Ok(())
    }
}
