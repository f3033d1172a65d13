//! The macro that turns a table of settings into a typed struct, and the trait that it implements.

use super::{Field, Value};
use crate::Result;

/// A struct whose fields are settings, with access to them by name.
pub trait Settings: Default {
    /// The enum that names the fields.
    type Setting: Copy + 'static;

    /// Every setting, in table order.
    const ALL: &[Self::Setting];

    /// Describes `setting`.
    fn get_field(setting: Self::Setting) -> Field;

    /// Returns the value of `setting`.
    fn get_value(&self, setting: Self::Setting) -> Value;

    /// Assigns `value` to `setting`.
    ///
    /// # Errors
    ///
    /// Fails, and changes nothing, if `setting` does not accept `value`.
    fn set_value(&mut self, setting: Self::Setting, value: Value) -> Result<()>;

    /// Describes every setting, in table order.
    fn list_fields() -> Vec<Field> {
        Self::ALL.iter().map(|&setting| Self::get_field(setting)).collect()
    }

    /// Returns the key and the canonical spelling of every setting, in table order.
    fn to_entries(&self) -> Vec<(&'static str, String)> {
        let to_entry =
            |&setting| (Self::get_field(setting).name, self.get_value(setting).to_string());
        Self::ALL.iter().map(to_entry).collect()
    }

    /// Checks every setting against its range.
    ///
    /// # Errors
    ///
    /// The error names the first setting that is out of range, and its value.
    fn validate(&self) -> Result<()> {
        Self::ALL.iter().try_for_each(|&setting| {
            let (field, value) = (Self::get_field(setting), self.get_value(setting));
            if field.value_type.contains(value) {
                Ok(())
            } else {
                Err(field.build_value_error(value))
            }
        })
    }
}

/// Declares a struct of settings. Each row has this form:
///
/// ```text
/// Variant => field_name: Type = default, {
///     key: "spelling in flags, URLs and files",
///     label: "Label of the control",
///     help: "Help text, which is also the field's documentation.",
///     accepts: ValueType::…,
///     restarts_run: whether a change invalidates the split or the weights of a run,
/// }
/// ```
///
/// Besides the struct, its `Default` and its [`Settings`] impl, the macro declares two enums:
/// `Setting` names a field, and `Override` is a field with a value of its type.
macro_rules! define_settings {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident {$(
            $variant:ident => $field:ident: $type:ty = $default:expr, {
                key: $key:literal,
                label: $label:literal,
                help: $help:literal,
                accepts: $accepts:expr,
                restarts_run: $restarts_run:literal,
            }
        )*}
    ) => {
        $(#[$attribute])*
        #[derive(Debug, Clone, Copy)]
        pub struct $name {
            $(#[doc = $help] pub $field: $type,)*
        }

        #[doc = concat!("Names a field of [`", stringify!($name), "`].")]
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Setting {
            $(#[doc = $label] $variant,)*
        }

        #[doc = concat!("A new value for one field of [`", stringify!($name), "`].")]
        #[derive(Debug, Clone, Copy)]
        pub enum Override {
            $(#[doc = $label] $variant($type),)*
        }

        impl Setting {
            /// Returns the key in flags, URLs, JSON and workspace files.
            pub const fn key(self) -> &'static str {
                match self {
                    $(Self::$variant => $key,)*
                }
            }

            /// Returns whether a run has to restart from step 0 when this setting changes.
            pub const fn restarts_run(self) -> bool {
                match self {
                    $(Self::$variant => $restarts_run,)*
                }
            }
        }

        impl Override {
            /// Returns the key of the setting and the canonical spelling of the value.
            pub fn to_entry(self) -> (&'static str, String) {
                use $crate::settings::SettingType;
                match self {
                    $(Self::$variant(value) => ($key, value.to_value().to_string()),)*
                }
            }
        }

        impl $name {
            /// Returns a copy with `overrides` applied in order. Ranges are not checked.
            #[must_use]
            pub fn with_overrides(mut self, overrides: &[Override]) -> Self {
                for &setting in overrides {
                    match setting {
                        $(Override::$variant(value) => self.$field = value,)*
                    }
                }
                self
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                use $crate::settings::SettingType;
                $(self.$field.to_value() == other.$field.to_value())&&*
            }
        }

        impl $crate::settings::Settings for $name {
            type Setting = Setting;

            const ALL: &[Setting] = &[$(Setting::$variant),*];

            fn get_field(setting: Setting) -> $crate::settings::Field {
                let (label, help, value_type) = match setting {
                    $(Setting::$variant => ($label, $help, $accepts),)*
                };
                let default = Self::default().get_value(setting).to_string();
                $crate::settings::Field { name: setting.key(), label, help, default, value_type }
            }

            fn get_value(&self, setting: Setting) -> $crate::settings::Value {
                use $crate::settings::SettingType;
                match setting {
                    $(Setting::$variant => self.$field.to_value(),)*
                }
            }

            fn set_value(
                &mut self,
                setting: Setting,
                value: $crate::settings::Value,
            ) -> $crate::Result<()> {
                use $crate::settings::SettingType;
                let field = Self::get_field(setting);
                let accepted = Some(value).filter(|&value| field.value_type.contains(value));
                match setting {
                    $(Setting::$variant => {
                        let typed = accepted.and_then(SettingType::from_value);
                        self.$field = typed.ok_or_else(|| field.build_value_error(value))?;
                    })*
                }
                Ok(())
            }
        }
    };
}
pub(crate) use define_settings;
