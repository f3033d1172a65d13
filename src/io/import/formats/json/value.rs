//! Parses JSON lazily, one level at a time. Numbers remain strings, so they lose no precision.

use std::borrow::Cow;

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use serde_json::value::RawValue;

use crate::io::import::source::Source;
use crate::{Error, Result};

/// Keys under which Cytoscape, graphology and others nest a record's fields.
const WRAPPER_KEYS: [&str; 4] = ["data", "attributes", "properties", "metadata"];

#[derive(Clone, Copy)]
pub struct Json<'a>(pub &'a str);

pub type RecordFields<'a> = Vec<(String, Cow<'a, str>)>;

impl<'a> Json<'a> {
    /// Parses the top-level values: one for JSON, or one per line for JSON Lines.
    pub fn parse(source: Source<'a>) -> Result<Vec<Self>> {
        let values = serde_json::Deserializer::from_str(source.text).into_iter::<&RawValue>();
        let values = values.map(|value| value.map(|raw| Self(raw.get())));
        values.collect::<serde_json::Result<_>>().map_err(|error| {
            let cause = error.to_string();
            let cause = cause.split(" at line ").next().unwrap_or_default();
            let message = format!(
                "the JSON is faulty at column {}: {cause}. Correct it, or export it again",
                error.column()
            );
            Error::in_file(source.name, Some(error.line()), message).with_source(error)
        })
    }

    pub fn parse_array(self) -> Option<Vec<Self>> {
        let items: Vec<&RawValue> =
            self.0.starts_with('[').then(|| serde_json::from_str(self.0).ok())??;
        Some(items.into_iter().map(|raw| Self(raw.get())).collect())
    }

    pub fn parse_object(self) -> Option<Vec<(String, Self)>> {
        let members: IndexMap<String, &RawValue, RandomState> =
            self.0.starts_with('{').then(|| serde_json::from_str(self.0).ok())??;
        Some(members.into_iter().map(|(key, raw)| (key, Self(raw.get()))).collect())
    }

    /// The text of a string, number or Boolean. Returns an empty string for `null`, and `None` for
    /// an array or object.
    pub fn parse_scalar(self) -> Option<Cow<'a, str>> {
        match self.0.as_bytes()[0] {
            b'[' | b'{' => None,
            b'n' => Some("".into()),
            b'"' if self.0.contains('\\') => serde_json::from_str(self.0).ok().map(Cow::Owned),
            b'"' => Some(self.0[1..self.0.len() - 1].into()),
            _ => Some(self.0.into()),
        }
    }

    /// The scalar fields of an object by key, or of an array by index. A nested numeric array
    /// produces one field per element.
    pub fn flatten_fields(self) -> RecordFields<'a> {
        let key_by_index = |(index, item): (usize, Self)| (index.to_string(), item);
        let members = self.parse_object().or_else(|| {
            Some(self.parse_array()?.into_iter().enumerate().map(key_by_index).collect())
        });
        let mut fields = Vec::new();
        for (key, value) in members.unwrap_or_default() {
            if let Some(text) = value.parse_scalar() {
                fields.push((key, text));
            } else if let Some(items) = value.parse_array() {
                let texts = items.iter().map(|item| match item.0 {
                    "\"Infinity\"" | "\"-Infinity\"" => item.0.trim_matches('"'),
                    text => text,
                });
                let numbers = texts.enumerate().filter(|item| item.1.parse::<f64>().is_ok());
                fields.extend(numbers.map(|(index, text)| (format!("{key} {index}"), text.into())));
            } else if let Some(inner) = value.parse_object() {
                let scalars =
                    inner.into_iter().filter_map(|(key, value)| Some((key, value.parse_scalar()?)));
                if WRAPPER_KEYS.contains(&&*key) || self.0.starts_with('[') {
                    fields.extend(scalars);
                } else {
                    // D3's force layout replaces a link's endpoints with the node objects.
                    let id = scalars.filter(|field| ["id", "name"].contains(&&*field.0)).min();
                    fields.extend(id.map(|id| (key, id.1)));
                }
            }
        }
        fields
    }
}

/// Replaces Python's nonstandard `NaN` with `null`, and `Infinity` with a string.
pub fn replace_non_finite(text: &str) -> Cow<'_, str> {
    if !text.contains("NaN") && !text.contains("Infinity") {
        return text.into();
    }
    let mut output = String::with_capacity(text.len());
    let mut in_string = false;
    for segment in text.split_inclusive('"') {
        if in_string {
            let escapes = segment.bytes().rev().skip(1).take_while(|&byte| byte == b'\\').count();
            output.push_str(segment);
            in_string = escapes % 2 == 1;
        } else {
            let segment = segment.replace("NaN", "null").replace("Infinity", "\"Infinity\"");
            output += &segment.replace("-\"Infinity", "\"-Infinity");
            in_string = true;
        }
    }
    output.into()
}
