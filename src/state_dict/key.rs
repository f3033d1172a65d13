//! Keys of the form `section.path`, such as `optimizer.w0.exp_avg`.

use std::fmt::{self, Display};

/// The first component of a [`StateKey`]: the role of the tensor in training.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Section {
    /// Trainable tensors.
    Parameters,
    /// The state of an optimizer.
    Optimizer,
    /// The state of a random number generator.
    Rng,
    /// Any other state, such as cached outputs and step counters.
    #[default]
    Buffers,
}

/// A section and a dot-separated path. The default is the root of a model: [`Section::Buffers`]
/// with an empty path.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct StateKey {
    section: Section,
    path: String,
}

impl StateKey {
    /// Appends `name` to the path. An empty `name` leaves the path unchanged.
    pub fn join(&self, name: impl Display) -> Self {
        let path = format!("{}.{name}", self.path);
        Self { section: self.section, path: path.trim_matches('.').to_owned() }
    }

    /// Returns the same path in `section`.
    pub fn with_section(self, section: Section) -> Self {
        Self { section, ..self }
    }
}

impl Display for StateKey {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let section = match self.section {
            Section::Parameters => "parameters",
            Section::Optimizer => "optimizer",
            Section::Rng => "rng",
            Section::Buffers => "buffers",
        };
        write!(formatter, "{section}.{}", self.path)
    }
}
