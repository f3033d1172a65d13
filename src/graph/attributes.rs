//! Node attribute columns, which keep the user's text and also provide its numeric value.

use std::sync::OnceLock;

use super::{Graph, Labels};
use crate::number::{order_decimal_marks, parse_column, parse_number_with_marks};

/// A column of the input's node tables, for display and export.
#[derive(Debug, Clone)]
pub struct Attribute {
    name: String,
    texts: Labels,
    has_decimal_comma: bool,
    /// The numeric value of each distinct text, parsed on first use.
    numbers: OnceLock<Option<Vec<Option<f64>>>>,
}

/// The values of an [`Attribute`], by type.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum AttributeValues<'a> {
    /// At least one value is not a number, or all are missing.
    Categorical(&'a Labels),
    /// `numbers[i]` is the value of `texts.classes[i]`, or `None` for a marker such as `NA`.
    Numeric { texts: &'a Labels, numbers: &'a [Option<f64>] },
}

impl Attribute {
    /// With `has_decimal_comma`, an ambiguous number such as `1,250` is 1.25 rather than 1250.
    pub fn new(name: String, texts: Labels, has_decimal_comma: bool) -> Self {
        Self { name, texts, has_decimal_comma, numbers: OnceLock::new() }
    }

    /// The column's name in the input.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The original text of each node's value.
    pub fn texts(&self) -> &Labels {
        &self.texts
    }

    /// See [`Self::new`].
    pub fn has_decimal_comma(&self) -> bool {
        self.has_decimal_comma
    }

    /// The typed values, parsed by the same rules as the importer's features.
    pub fn values(&self) -> AttributeValues<'_> {
        let numbers = self.numbers.get_or_init(|| {
            parse_column(self.iter_distinct_texts(), self.get_decimal_marks())
                .filter(|numbers| numbers.iter().any(Option::is_some))
        });
        match numbers {
            Some(numbers) => AttributeValues::Numeric { texts: &self.texts, numbers },
            None => AttributeValues::Categorical(&self.texts),
        }
    }

    /// The largest absolute value, or 0 if the column is categorical.
    pub(super) fn compute_max_abs(&self) -> f64 {
        let AttributeValues::Numeric { numbers, .. } = self.values() else { return 0.0 };
        numbers.iter().flatten().map(|number| number.abs()).fold(0.0, f64::max)
    }

    fn iter_distinct_texts(&self) -> impl Iterator<Item = &str> + Clone {
        self.texts.classes.iter().map(String::as_str)
    }

    fn get_decimal_marks(&self) -> [char; 2] {
        if self.has_decimal_comma { [',', '.'] } else { ['.', ','] }
    }
}

impl PartialEq for Attribute {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.texts, self.has_decimal_comma)
            == (&other.name, &other.texts, other.has_decimal_comma)
    }
}

impl Graph {
    /// Parses `text` as the importer would in the column of the feature `name`. The lookup of
    /// `name` is case-insensitive. Returns `None` if `text` is not a number.
    pub fn parse_feature_value(&self, name: &str, text: &str) -> Option<f64> {
        let name = name.trim().to_lowercase();
        let column = self.attributes().iter().find(|column| column.name.to_lowercase() == name);
        let decimal_marks = column.map_or(['.', ','], |column| {
            order_decimal_marks(column.iter_distinct_texts(), column.get_decimal_marks())
        });
        parse_number_with_marks(text.trim(), decimal_marks)
    }
}
