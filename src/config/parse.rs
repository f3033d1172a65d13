//! Parses setting values for all front ends and file formats.

use super::{CLASSIFICATION_FIELDS, PLANTED_FIELDS, RUN_FIELDS};
use crate::rng::generate_seed;
use crate::settings::{Field, Settings, Value, ValueType};
use crate::{Error, Result};

/// Parses `(key, text)` entries. A missing key keeps its default, and the last duplicate wins.
///
/// # Errors
///
/// Fails on an unknown key or a rejected value.
pub fn parse_settings<S: Settings>(
    entries: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
) -> Result<S> {
    apply_entries(S::default(), entries)
}

/// Returns `settings` with the `(key, text)` entries applied in order.
///
/// # Errors
///
/// Fails on an unknown key or a rejected value.
pub fn apply_entries<S: Settings>(
    mut settings: S,
    entries: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
) -> Result<S> {
    let fields = S::list_fields();
    for (key, text) in entries {
        let key = key.as_ref();
        let index = fields.iter().position(|field| field.name == key);
        let index = index.ok_or_else(|| Error::UnknownSetting(key.to_owned()))?;
        settings.set_value(S::ALL[index], parse_value(&fields[index], text.as_ref())?)?;
    }
    Ok(settings)
}

/// Returns the canonical spelling of `text` for the run, graph or classification setting `key`.
///
/// # Errors
///
/// Fails on an unknown key or a rejected value.
pub fn canonicalize_value(key: &str, text: &str) -> Result<String> {
    let mut fields = RUN_FIELDS.iter().chain(&*PLANTED_FIELDS).chain(&*CLASSIFICATION_FIELDS);
    let field = fields.find(|field| field.name == key);
    let field = field.ok_or_else(|| Error::UnknownSetting(key.to_owned()))?;
    Ok(parse_value(field, text)?.to_string())
}

/// Splits whitespace-separated `key=value` tokens into entries. Other tokens are skipped.
pub fn parse_key_values(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split_whitespace().filter_map(|word| word.split_once('='))
}

/// Parses `text`, ignoring case and surrounding whitespace, and checks it against `field`.
fn parse_value(field: &Field, text: &str) -> Result<Value> {
    let trimmed = text.trim();
    let value = match &field.value_type {
        ValueType::Choice { choices } => choices
            .iter()
            .find(|choice| choice.name.eq_ignore_ascii_case(trimmed))
            .map(|choice| Value::Name(choice.name)),
        ValueType::AutoOrInteger { .. } if trimmed.eq_ignore_ascii_case("auto") => {
            Some(Value::AUTO)
        }
        ValueType::Seed if trimmed.eq_ignore_ascii_case("random") => {
            generate_seed().map(|seed| Value::Number(seed.into()))
        }
        // Adding 0.0 turns -0.0 into 0.0.
        _ => trimmed.parse().ok().map(|number: f64| Value::Number(number + 0.0)),
    };
    value
        .filter(|&value| field.value_type.contains(value))
        .ok_or_else(|| field.build_value_error(text))
}
