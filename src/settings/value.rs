//! The dynamically typed form of a setting's value, for code that handles every setting alike.

use std::fmt;

use super::OptionTable;

/// The value of any setting. `Display` writes its canonical spelling.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Value {
    /// An integer or a float. Every integer setting fits in an `f64` exactly.
    Number(f64),
    /// The name of a [`Choice`](super::Choice), or `auto`.
    Name(&'static str),
}

impl Value {
    /// The value of an `Option` setting that is `None`.
    pub const AUTO: Self = Self::Name("auto");
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            // Adding 0.0 turns -0.0 into 0.0.
            Self::Number(number) => (number + 0.0).fmt(formatter),
            Self::Name(name) => name.fmt(formatter),
        }
    }
}

/// A type that a setting can have.
pub trait SettingType: Copy {
    /// Converts `self` to its dynamically typed form.
    fn to_value(self) -> Value;

    /// Inverts [`Self::to_value`]. Returns `None` if no `Self` has this `value`.
    fn from_value(value: Value) -> Option<Self>;
}

macro_rules! impl_numeric_setting_type {
    ($($type:ty),*) => {$(
        impl SettingType for $type {
            fn to_value(self) -> Value {
                Value::Number(self as f64)
            }

            fn from_value(value: Value) -> Option<Self> {
                let Value::Number(number) = value else { return None };
                let converted = number as Self;
                (converted.to_value() == value).then_some(converted)
            }
        }
    )*};
}
impl_numeric_setting_type!(u32, usize, f64);

impl SettingType for bool {
    fn to_value(self) -> Value {
        Value::Name(if self { "yes" } else { "no" })
    }

    fn from_value(value: Value) -> Option<Self> {
        [true, false].into_iter().find(|flag| flag.to_value() == value)
    }
}

impl<T: SettingType> SettingType for Option<T> {
    fn to_value(self) -> Value {
        self.map_or(Value::AUTO, T::to_value)
    }

    fn from_value(value: Value) -> Option<Self> {
        if value == Value::AUTO { Some(None) } else { T::from_value(value).map(Some) }
    }
}

impl<T: OptionTable> SettingType for T {
    fn to_value(self) -> Value {
        Value::Name(self.choice().name)
    }

    fn from_value(value: Value) -> Option<Self> {
        Self::iter_options().find(|option| option.to_value() == value)
    }
}
