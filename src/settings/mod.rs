//! The types and traits of typed configuration. This module depends on no model and parses no text.
//!
//! A configuration struct is declared as a table with one row per setting. The table generates the
//! struct, its defaults, a `Setting` enum that names its fields, and its [`Settings`] impl, from
//! which flags, URL keys, controls and help are derived. See [`RunParams`](crate::models::RunParams).

mod choice;
mod field;
mod table;
mod value;

pub use choice::{Choice, NamedOption, OptionTable};
pub use field::{Field, ValueType};
pub use table::Settings;
pub(crate) use table::define_settings;
pub use value::{SettingType, Value};
