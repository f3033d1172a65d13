//! One column of node attributes, stored as text.

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use crate::graph::{Labels, Node};
use crate::io::import::ColumnRole;
use crate::number::{
    is_fraction, is_infinite, is_missing, is_missing_category, is_number, parse_column,
};

pub struct AttributeColumn {
    /// The column's index in its table.
    pub index: usize,
    pub role: Option<ColumnRole>,
    /// The column's header cell. Empty if the table has no header.
    pub name: String,
    /// The column's identifier in messages: its quoted name, or `column 3`.
    pub title: String,
    /// Whether text such as `NaN` or `NULL` marks a missing value. False for ids.
    pub has_missing_markers: bool,
    text: String,
    /// For each node that has a value, the node and the end offset of its value in `text`.
    ends: Vec<(Node, u32)>,
}

impl AttributeColumn {
    /// `name`, or `title` if `name` is empty.
    pub fn caption(&self) -> &str {
        if self.name.is_empty() { &self.title } else { &self.name }
    }

    pub fn new(index: usize, name: &str, title: String) -> Self {
        Self {
            index,
            role: None,
            name: name.to_owned(),
            title,
            has_missing_markers: true,
            text: String::new(),
            ends: Vec::new(),
        }
    }

    /// Appends `value` unless it is missing. Of consecutive values for one `node`, the first is
    /// kept.
    pub fn push(&mut self, node: Node, value: &str) {
        let is_absent =
            if self.has_missing_markers { is_missing_category(value) } else { value.is_empty() };
        if !is_absent && self.ends.last().is_none_or(|last| last.0 != node) {
            self.text.push_str(value);
            self.ends.push((node, self.text.len() as u32));
        }
    }

    pub fn value_count(&self) -> usize {
        self.ends.len()
    }

    pub fn cells(&self) -> impl Iterator<Item = (Node, &str)> + Clone {
        self.ends.iter().scan(0, |start, &(node, end)| {
            Some((node, &self.text[std::mem::replace(start, end as usize)..end as usize]))
        })
    }

    /// Parses the column. Returns `None` unless one of `decimal_marks` fits every value.
    pub fn parse_numbers(&self, decimal_marks: [char; 2]) -> Option<Vec<(Node, f64)>> {
        let values = parse_column(self.cells().map(|cell| cell.1), decimal_marks)?;
        Some(self.cells().zip(values).filter_map(|(cell, value)| Some((cell.0, value?))).collect())
    }

    /// The first infinite value, if all the others are numbers or missing.
    pub fn find_infinity(&self) -> Option<(Node, &str)> {
        let mut others = self.cells().filter(|cell| !is_number(cell.1) && !is_missing(cell.1));
        others.next().filter(|cell| is_infinite(cell.1) && others.all(|cell| is_infinite(cell.1)))
    }

    /// Returns the distinct values, with integers first in numeric order, and each node's index
    /// into them.
    pub fn encode_categories(&self) -> (Vec<&str>, Vec<(Node, u32)>) {
        let mut values = self.collect_distinct_values();
        values.sort_by_cached_key(|&value| (value.parse().unwrap_or(i64::MAX), value));
        let encode = |(node, value)| Some((node, values.get_index_of(value)? as u32));
        let codes = self.cells().filter_map(encode).collect();
        (values.into_iter().collect(), codes)
    }

    pub fn to_labels(&self, node_count: usize) -> Labels {
        let ((classes, codes), mut of_node) = (self.encode_categories(), vec![None; node_count]);
        codes.into_iter().for_each(|(node, code)| of_node[node as usize] = Some(code));
        Labels { classes: classes.into_iter().map(String::from).collect(), node_classes: of_node }
    }

    /// Whether there are at most √(2 `value_count`) distinct values.
    pub fn has_low_cardinality(&self) -> bool {
        self.collect_distinct_values().len() <= (2 * self.value_count()).isqrt()
    }

    pub fn collect_distinct_values(&self) -> IndexSet<&str, RandomState> {
        self.cells().map(|cell| cell.1).collect()
    }

    /// Whether at most 75% of the values are distinct, which suggests categories rather than names
    /// or measurements.
    pub fn is_categorical(&self) -> bool {
        let distinct = self.collect_distinct_values().len();
        distinct > 0 && 4 * distinct <= 3 * self.value_count()
    }

    pub fn has_fractions(&self) -> bool {
        !self.is_text() && self.cells().any(|cell| is_fraction(cell.1))
    }

    pub fn is_text(&self) -> bool {
        self.parse_numbers(['.', ',']).is_none()
    }

    pub fn is_binary(&self) -> bool {
        self.parse_numbers(['.', ','])
            .is_some_and(|numbers| numbers.iter().all(|cell| [0.0, 1.0].contains(&cell.1)))
    }
}
