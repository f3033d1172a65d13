//! The inputs of a format reader: a file's text, the import options and the progress callback.

use std::cell::Cell;

use super::text::get_line_number;
use super::{ColumnRole, ImportOptions, RoleAssignment, TableKind};
use crate::error::ImportError;
use crate::{Error, Result};

/// The number of bytes between progress reports.
const PROGRESS_INTERVAL_BYTES: usize = 1 << 20;

#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub context: &'a ImportContext<'a>,
}

impl Source<'_> {
    /// An error for the line that contains the byte at `offset`.
    pub fn error(&self, offset: usize, message: impl Into<String>) -> Error {
        Error::in_file(self.name, Some(get_line_number(self.text, offset)), message)
    }

    /// The byte offset of `slice`, which must be a subslice of `text`.
    pub fn get_offset(&self, slice: &str) -> usize {
        slice.as_ptr().addr() - self.text.as_ptr().addr()
    }
}

pub struct ImportContext<'a> {
    pub options: &'a ImportOptions,
    progress: &'a dyn Fn(f64),
    reported: Cell<usize>,
    /// For `kinds`, `headers` and `roles`, whether each entry has matched a table or column. An
    /// unmatched entry is an error, so that a typo is not ignored.
    used: [Vec<Cell<bool>>; 3],
}

impl<'a> ImportContext<'a> {
    pub fn new(options: &'a ImportOptions, progress: &'a dyn Fn(f64)) -> Self {
        let counts = [options.kinds.len(), options.headers.len(), options.roles.len()];
        let used = counts.map(|count| vec![Cell::new(false); count]);
        Self { options, progress, reported: Cell::new(0), used }
    }

    #[inline]
    pub fn report_progress(&self, offset: usize, length: usize) {
        if offset.abs_diff(self.reported.get()) > PROGRESS_INTERVAL_BYTES {
            self.reported.set(offset);
            (self.progress)(offset as f64 / length as f64);
        }
    }

    pub fn get_kind(&self, table: &str) -> Option<TableKind> {
        find_last_match(&self.options.kinds, &self.used[0], |entry| matches_table(&entry.0, table))
            .map(|entry| entry.1)
    }

    pub fn get_header_option(&self, table: &str) -> Option<bool> {
        find_last_match(&self.options.headers, &self.used[1], |entry| {
            matches_table(&entry.0, table)
        })
        .map(|entry| entry.1)
    }

    /// The role in `allowed_roles` that the user assigned to the column with this `index` and
    /// `name`.
    pub fn get_role(
        &self,
        table: &str,
        index: usize,
        name: &str,
        allowed_roles: &[ColumnRole],
    ) -> Option<ColumnRole> {
        let matches_column = |column: &str| {
            let position =
                column.strip_prefix('#').or(name.parse::<u64>().is_err().then_some(column));
            position.is_some_and(|position| position.parse() == Ok(index + 1))
                || column.to_lowercase() == name.to_lowercase()
        };
        let found = find_last_match(&self.options.roles, &self.used[2], |entry| {
            allowed_roles.contains(&entry.role)
                && matches_table(&entry.table, table)
                && matches_column(&entry.column)
        });
        found.map(|entry| entry.role)
    }

    /// Whether the user assigned the id role to the graph file's `key`. An assignment by position
    /// applies only with a table name, because `--role 1=id` alone refers to a node table.
    pub fn is_id_key(&self, table: &str, index: usize, key: &str) -> bool {
        let refers_to_key = |entry: &RoleAssignment| {
            entry.role == ColumnRole::Id
                && (!entry.table.is_empty() || entry.column.eq_ignore_ascii_case(key))
        };
        self.options.roles.iter().any(refers_to_key)
            && self.get_role(table, index, key, &[ColumnRole::Id]).is_some()
    }

    /// Whether an option names `file`, or a table in it, to assign a kind or a column role.
    pub fn is_requested(&self, file: &str) -> bool {
        let ImportOptions { kinds, roles, .. } = self.options;
        let tables =
            kinds.iter().map(|entry| &entry.0).chain(roles.iter().map(|entry| &entry.table));
        tables.filter(|table| !table.is_empty()).any(|table| {
            matches_table(table, file)
                || table.rsplit_once(", ").is_some_and(|entry| matches_table(entry.0, file))
        })
    }

    /// The columns of the role assignments that have matched no table so far.
    pub fn list_unmatched_columns(&self) -> Vec<&str> {
        let roles = self.options.roles.iter().zip(&self.used[2]);
        roles.filter(|(_, used)| !used.get()).map(|(role, _)| &*role.column).collect()
    }

    /// Fails if an option matched no table or column.
    pub fn check_all_options_used(&self) -> Result<()> {
        let ImportOptions { kinds, headers, roles, .. } = self.options;
        let [kind, header, role] =
            self.used.each_ref().map(|flags| flags.iter().position(|used| !used.get()));
        let table = kind.map(|index| &kinds[index].0).or(header.map(|index| &headers[index].0));
        match (table.cloned(), role.map(|index| roles[index].column.clone())) {
            (Some(table), _) => Err(ImportError::UnknownTable { table }.into()),
            (_, Some(column)) => Err(ImportError::UnknownColumn { column }.into()),
            _ => Ok(()),
        }
    }
}

fn matches_table(pattern: &str, table: &str) -> bool {
    let mut parts = table.split(", ").chain([table, ""]);
    parts.any(|part| part.eq_ignore_ascii_case(pattern))
}

fn find_last_match<'a, T>(
    entries: &'a [T],
    used: &[Cell<bool>],
    predicate: impl Fn(&T) -> bool,
) -> Option<&'a T> {
    let matches = entries.iter().zip(used).filter(|entry| predicate(entry.0));
    matches.inspect(|entry| entry.1.set(true)).last().map(|entry| entry.0)
}
