//! The description of one setting: its key, its help and the values that it accepts.

use serde::Serialize;

use super::{Choice, OptionTable, Value};
use crate::Error;

/// One setting. Its flag, URL key, control and help are all derived from this.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Field {
    /// The key in flags, URLs, JSON and workspace files.
    pub name: &'static str,
    /// The label of the control.
    pub label: &'static str,
    /// The help text of the flag and the control.
    pub help: &'static str,
    /// The canonical spelling of the default value.
    pub default: String,
    /// The accepted values.
    #[serde(rename = "accepts")]
    pub value_type: ValueType,
}

impl Field {
    /// Builds the error that rejects `value` for this setting.
    pub fn build_value_error(&self, value: impl ToString) -> Error {
        Error::Setting {
            field: self.name,
            value: value.to_string(),
            expected: self.value_type.describe_accepted_values(),
        }
    }
}

/// The values that a setting accepts. All bounds are inclusive.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum ValueType {
    /// One of a list of names.
    Choice {
        /// The options, in menu order.
        choices: Vec<Choice>,
    },
    /// An integer in a range.
    #[serde(rename = "whole")]
    Integer {
        /// The lower bound.
        min: u32,
        /// The upper bound.
        max: u32,
    },
    /// `auto`, or an integer in a range.
    #[serde(rename = "autoorwhole")]
    AutoOrInteger {
        /// The lower bound.
        min: u32,
        /// The upper bound.
        max: u32,
    },
    /// A float in a range.
    #[serde(rename = "real")]
    Float {
        /// The lower bound.
        min: f64,
        /// The upper bound.
        max: f64,
    },
    /// Any `u32`. The parser also accepts `random`, for which it generates a seed.
    Seed,
}

impl ValueType {
    /// Accepts the options of `T`.
    pub fn from_options<T: OptionTable>() -> Self {
        Self::Choice { choices: T::iter_options().map(|option| option.choice()).collect() }
    }

    /// Accepts `auto`, which has this `label` and `help`, and the options of `T`.
    pub fn from_options_with_auto<T: OptionTable>(label: &'static str, help: &'static str) -> Self {
        let auto = Choice { name: "auto", label, help };
        let options = T::iter_options().map(|option| option.choice());
        Self::Choice { choices: [auto].into_iter().chain(options).collect() }
    }

    /// Describes the accepted values as a phrase that follows "must be" or "Takes" in a message.
    pub fn describe_accepted_values(&self) -> String {
        match self {
            Self::Choice { choices } => {
                let names: Vec<_> = choices.iter().map(|choice| choice.name).collect();
                format!("one of {}", names.join(", "))
            }
            Self::Integer { min, max } => format!("a whole number from {min} to {max}"),
            Self::AutoOrInteger { min, max } => {
                format!("auto, or a whole number from {min} to {max}")
            }
            Self::Float { min, max } => format!("a number from {min} to {max}"),
            Self::Seed => format!("a whole number from 0 to {}, or random", u32::MAX),
        }
    }

    /// Returns whether `value` is accepted. NaN is in no range.
    pub fn contains(&self, value: Value) -> bool {
        match (self, value) {
            (Self::Choice { choices }, Value::Name(name)) => {
                choices.iter().any(|choice| choice.name == name)
            }
            (Self::AutoOrInteger { .. }, Value::Name(_)) => value == Value::AUTO,
            (
                &(Self::Integer { min, max } | Self::AutoOrInteger { min, max }),
                Value::Number(number),
            ) => is_integer_in_range(number, min, max),
            (&Self::Float { min, max }, Value::Number(number)) => (min..=max).contains(&number),
            (Self::Seed, Value::Number(number)) => is_integer_in_range(number, 0, u32::MAX),
            _ => false,
        }
    }
}

fn is_integer_in_range(number: f64, min: u32, max: u32) -> bool {
    number.fract() == 0.0 && (f64::from(min)..=f64::from(max)).contains(&number)
}
