//! Converts tabular JSON to TSV: an array of records or rows, JSON Lines, or pandas' column
//! orientation.

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use itertools::Itertools;

use super::value::{Json, RecordFields};
use super::{EDGE_LIST_KEYS, list_entries};
use crate::io::import::column_names::{find_best_name, find_named_endpoints};
use crate::io::import::table::push_cell;

/// The maximum key count. Every record has a cell for every key, so the output size is proportional
/// to it.
const MAX_KEYS: usize = 4096;

/// Returns `None` if the top-level `values` are not a table.
pub fn convert_to_tsv(values: &[Json]) -> Option<String> {
    let items = match values {
        [value] if value.0.starts_with('{') => return convert_columns_to_tsv(*value),
        [value] => value.parse_array()?,
        lines => lines.to_vec(),
    };
    let first = items.first()?.parse_object();
    let is_graph = first.as_ref().is_some_and(|members| {
        find_best_name(
            members
                .iter()
                .filter(|member| member.1.parse_scalar().is_none())
                .map(|member| &*member.0),
            EDGE_LIST_KEYS,
        )
        .is_some()
    });
    let records = items.into_iter().map(Json::flatten_fields).collect_vec();
    (!is_graph).then(|| format_tsv(&records, first.is_some()))?
}

fn convert_columns_to_tsv(object: Json) -> Option<String> {
    let columns = object.parse_object()?;
    find_named_endpoints(columns.iter().map(|column| &*column.0))?;
    let mut records: Vec<RecordFields> = Vec::new();
    for (name, column) in columns {
        let cells =
            column.parse_scalar().map_or_else(|| list_entries(column), |_| vec![(None, column)]);
        records.resize(records.len().max(cells.len()), Vec::new());
        for (record, (_, cell)) in records.iter_mut().zip(cells) {
            record.push((name.clone(), cell.parse_scalar()?));
        }
    }
    format_tsv(&records, true)
}

fn format_tsv(records: &[RecordFields], has_header: bool) -> Option<String> {
    let keys: IndexSet<&str, RandomState> =
        records.iter().flatten().map(|field| &*field.0).collect();
    if keys.is_empty() || keys.len() > MAX_KEYS {
        return None;
    }
    let mut text = String::new();
    let mut push_row = |cells: &[&str]| {
        for (index, cell) in cells.iter().enumerate() {
            text.extend((index > 0).then_some('\t'));
            push_cell(&mut text, cell);
        }
        text.push('\n');
    };
    if has_header {
        push_row(&keys.iter().copied().collect_vec());
    }
    for record in records {
        let mut cells = vec![""; keys.len()];
        for (key, value) in record {
            cells[keys.get_index_of(&**key)?] = value;
        }
        push_row(&cells);
    }
    Some(text)
}
