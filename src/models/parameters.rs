//! A copy of a model's trainable tensors at one step.

use super::Model;
use crate::Result;
use crate::linalg::{Matrix, copy_matrix};
use crate::state_dict::StateDict;

/// Named tensors, in the order of [`Model::visit_parameters`].
#[derive(Clone)]
pub struct Parameters(Vec<(String, Matrix)>);

impl Parameters {
    /// Copies the current parameters of `model`.
    pub fn from_model(model: &dyn Model) -> Self {
        let mut tensors = Vec::new();
        model.visit_parameters(&mut |name, tensor| tensors.push((name.into(), tensor.clone())));
        Self(tensors)
    }

    /// Overwrites the tensors with the current parameters of `model`, without allocating.
    pub fn copy_from(&mut self, model: &dyn Model) {
        let mut targets = self.0.iter_mut();
        model.visit_parameters(&mut |_, tensor| {
            copy_matrix(&mut targets.next().expect("the parameter count is constant").1, tensor);
        });
    }

    /// Returns the tensor called `name`. Panics if the model has no such parameter.
    pub fn get(&self, name: &str) -> &Matrix {
        let entry = self.0.iter().find(|(tensor_name, _)| tensor_name == name);
        &entry.unwrap_or_else(|| panic!("the model has no parameter {name}")).1
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Matrix)> {
        self.0.iter().map(|(name, tensor)| (name.as_str(), tensor))
    }

    /// Borrows the tensors, with their names as keys.
    pub fn state_dict(&self) -> StateDict<'_> {
        let mut state = StateDict::default();
        for (name, tensor) in self.iter() {
            state.insert_view(name, &[tensor.ncols(), tensor.nrows()], tensor.as_slice());
        }
        state
    }

    /// Overwrites each tensor with the entry of `state` that has its name.
    ///
    /// # Errors
    /// If an entry is missing or has another size.
    pub fn load_state_dict(&mut self, state: &StateDict) -> Result<()> {
        self.0
            .iter_mut()
            .try_for_each(|(name, tensor)| state.copy_into(name, tensor.as_mut_slice()))
    }
}
