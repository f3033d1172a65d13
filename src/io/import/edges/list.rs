//! Reads a table as an edge list.

use foldhash::HashSet;

use super::columns::{self, FirstRowKind, parse_weight_with_marks};
use crate::Result;
use crate::io::import::builder::ImportBuilder;
use crate::io::import::column_names::{TOTAL_NAMES, are_bipartite_names, rank_name};
use crate::io::import::notes::{ImportDiagnostics, quote_text};
use crate::io::import::table::{Row, SEPARATORS, Table};
use crate::io::import::{ColumnRole, TableKind, TablePreview};
use crate::number::{is_number, order_decimal_marks};

pub struct EdgeList<'a> {
    pub table: Table<'a>,
    pub endpoint_columns: [usize; 2],
    weight_column: Option<usize>,
    first_row: FirstRowKind,
}

impl<'a> EdgeList<'a> {
    pub(super) fn new(table: Table<'a>, first_row: FirstRowKind) -> Self {
        let endpoint_columns = columns::resolve_endpoints(&table);
        Self {
            weight_column: columns::resolve_weight_column(&table, endpoint_columns),
            table,
            endpoint_columns,
            first_row,
        }
    }

    pub fn read_graph(&self) -> Result<ImportBuilder> {
        let is_bipartite =
            self.table.context.options.bipartite || self.table.preamble().any(is_konect_bip);
        let sample_ids =
            self.endpoint_columns.iter().flat_map(|&end| self.table.column(end)).collect();
        let mut builder = ImportBuilder::new(self.table.name);
        let mut notes = self.describe_layout();
        let mut isolated_nodes = Vec::new();
        let mut total_row_count = 0;
        let weight_sample = self.weight_column.iter().flat_map(|&column| self.table.column(column));
        let decimal_marks = order_decimal_marks(weight_sample, self.table.get_decimal_marks());
        let has_weights =
            self.weight_column.is_some_and(|column| !self.table.is_column_empty(column));
        self.table.for_each_row(&mut notes, |row| {
            let ids = self.endpoint_columns.map(|column| row.cell(column));
            self.check_row(row, ids, &sample_ids)?;
            if ids[1].is_empty() && rank_name(ids[0], TOTAL_NAMES).is_some() {
                total_row_count += 1;
                return Ok(());
            }
            let mut node = |endpoint: usize| match ids[endpoint] {
                "" => Ok(None),
                id => builder.add_partition_node(is_bipartite.then_some(endpoint), id).map(Some),
            };
            match [node(0)?, node(1)?] {
                [Some(a), Some(b)] => {
                    let cell = self.weight_column.map_or("", |column| row.cell(column));
                    let weight = parse_weight_with_marks(cell, decimal_marks);
                    let is_expected = has_weights || !cell.is_empty();
                    builder.invalid_weight_count += usize::from(weight.is_none() && is_expected);
                    builder.add_edge(a, b, weight);
                }
                [a, b] => isolated_nodes.extend(a.or(b)),
            }
            Ok(())
        })?;
        if let Some(&node) = isolated_nodes.first() {
            let example = quote_text(builder.graph.id(node));
            notes.push_count(
                isolated_nodes.len(),
                "Read",
                "row",
                &format!(" as a node alone, such as {example}"),
            );
        }
        notes.push_count(total_row_count, "Skipped", "row", " of totals");
        builder.notes = notes;
        builder.previews.push(self.build_preview());
        if is_bipartite {
            builder.finish_bipartition("The two columns");
        } else if self.may_be_bipartite() {
            builder.notes.push("The columns share ids. If they are two kinds of node, load the graph as two-sided.");
        }
        Ok(builder)
    }

    pub fn build_preview(&self) -> TablePreview {
        let mut preview = TablePreview::from_table(&self.table, Some(TableKind::Edges));
        for (&column, &role) in
            self.endpoint_columns.iter().chain(&self.weight_column).zip(ColumnRole::EDGE_ROLES)
        {
            preview.set_role(column, role);
        }
        preview
    }

    /// Rejects a row whose split into cells is ambiguous.
    fn check_row(&self, row: &Row, [a, b]: [&str; 2], sample_ids: &HashSet<&str>) -> Result<()> {
        let table = &self.table;
        let has_line_break = |id: &&str| row.used_parser && id.contains(['\n', '\r']);
        let is_text = |column| row.cell_count() > column && !is_number(row.cell(column));
        let is_headerless_whitespace = table.separator() == b' ' && table.header.is_none();
        // Weights and timestamps may lack a header, and may be absent from some rows.
        let extras_are_numbers = (is_headerless_whitespace || row.cell_count() == 3)
            && !(2..row.cell_count()).any(is_text);
        if !extras_are_numbers {
            table.check_width(row)?;
        }
        let message = if is_headerless_whitespace && row.cell_count() > 3 && (0..4).all(is_text) {
            "it is unclear where each name ends. Separate the names with a comma or a tab"
        } else if b.is_empty() && contains_two_ids(a, sample_ids) {
            "this row is not separated like the others. Use one separator throughout"
        } else if [a, b].iter().any(has_line_break) {
            "a quoted name runs over several lines. Close the quote, or remove the line break"
        } else {
            return Ok(());
        };
        Err(table.error(row.offset, message))
    }

    fn may_be_bipartite(&self) -> bool {
        let [a, b] = self.endpoint_columns.map(|column| self.table.collect_distinct_values(column));
        are_bipartite_names(self.endpoint_columns.map(|column| self.table.column_name(column)))
            && !a.is_disjoint(&b)
    }

    fn describe_layout(&self) -> ImportDiagnostics {
        let table = &self.table;
        let mut notes = ImportDiagnostics::default();
        if self.first_row == FirstRowKind::Counts {
            notes.push(format!("The first row of {} counts its nodes and edges.", table.name));
            return notes;
        }
        let [a, b] = self.endpoint_columns.map(|column| table.describe_column(column));
        let weight = self.weight_column.filter(|&column| !table.is_column_empty(column));
        let weights =
            weight.map(|column| format!(", with weights in {}", table.describe_column(column)));
        notes.push(format!(
            "Edges in {} join {a} and {b}{}.",
            table.name,
            weights.unwrap_or_default()
        ));
        let is_used = |column| self.endpoint_columns.contains(&column) || weight == Some(column);
        let unused =
            (0..table.width).filter(|&column| !is_used(column) && !table.is_column_empty(column));
        let unused: Vec<_> = unused.map(|column| table.describe_column(column)).collect();
        notes.push_list(&format!("Not used from {}", table.name), &unused);
        if self.first_row == FirstRowKind::Ambiguous {
            let [a, b] =
                self.endpoint_columns.map(|column| quote_text(table.sample[0].cell(column)));
            notes.push(format!(
                "Read the first row, {a} and {b}, as an edge. \
                 If it is not, say that it is a header."
            ));
        }
        notes
    }
}

fn is_konect_bip(line: &str) -> bool {
    line.strip_prefix('%').is_some_and(|rest| rest.split_whitespace().next() == Some("bip"))
}

fn contains_two_ids(cell: &str, ids: &HashSet<&str>) -> bool {
    let separators = SEPARATORS.map(char::from);
    let is_id = |part: &&str| is_number(part) || ids.contains(part);
    let splits_into_two_ids = |separators: &[char]| {
        let parts = cell.split(separators).map(str::trim).filter(|part| !part.is_empty());
        parts.take(2).filter(is_id).count() == 2
    };
    splits_into_two_ids(&separators) || splits_into_two_ids(&[' '])
}
