//! Named options: models, priors, export formats and the like.

use serde::Serialize;

/// The user-facing description of an option.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Choice {
    /// The spelling in flags, URLs and files.
    pub name: &'static str,
    /// The text of the menu item.
    pub label: &'static str,
    /// A one-line explanation.
    pub help: &'static str,
}

/// A value that users select by name.
pub trait NamedOption: 'static {
    /// Returns the name, label and help of this option.
    fn choice(&self) -> Choice;
}

impl<T: NamedOption> NamedOption for &'static T {
    fn choice(&self) -> Choice {
        T::choice(self)
    }
}

/// An option type whose values can be listed, so that a setting can have this type.
pub trait OptionTable: NamedOption + Copy {
    /// Iterates over every option, in menu order.
    fn iter_options() -> impl Iterator<Item = Self>;
}
