//! Table previews: the first rows of a table, with the role of each column.

use serde::Serialize;

use super::notes::truncate_text;
use super::table::Table;
use super::{ColumnRole, TableKind};

pub const PREVIEW_ROWS: usize = 5;
/// A preview contains this many leading columns, and the last column.
const PREVIEW_COLUMNS: usize = 40;

/// The first rows of one table, and how they were interpreted.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct TablePreview {
    pub table: String,
    /// `None` if the kind is unknown or cannot be changed.
    pub kind: Option<TableKind>,
    /// Whether the first row is a header. `None` for the nodes or edges of a graph file.
    pub header: Option<bool>,
    /// The roles that can be assigned to a column.
    #[serde(rename = "offered")]
    pub allowed_roles: Vec<ColumnRole>,
    pub columns: Vec<ColumnPreview>,
    /// The table's column count, which may exceed the length of `columns`.
    pub width: usize,
}

/// The first cells of the column at the zero-based `index`.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ColumnPreview {
    #[serde(rename = "at")]
    pub index: usize,
    pub name: String,
    pub role: ColumnRole,
    pub cells: Vec<String>,
}

impl TablePreview {
    /// `get_column` returns the name and the cells of the column at an index below `width`.
    pub fn new<'a, I: Iterator<Item = &'a str>>(
        table: String,
        allowed_roles: &[ColumnRole],
        width: usize,
        get_column: impl Fn(usize) -> (&'a str, I),
    ) -> Self {
        let build_column = |index| {
            let (name, cells) = get_column(index);
            let cells = cells.take(PREVIEW_ROWS).map(truncate_text).collect();
            ColumnPreview { index, name: truncate_text(name), role: ColumnRole::Unused, cells }
        };
        let columns = (0..width)
            .filter(|&index| index < PREVIEW_COLUMNS || index + 1 == width)
            .map(build_column)
            .collect();
        Self {
            table,
            kind: None,
            header: None,
            allowed_roles: allowed_roles.into(),
            columns,
            width,
        }
    }

    pub(super) fn from_table(table: &Table, kind: Option<TableKind>) -> Self {
        let allowed_roles = match kind {
            Some(TableKind::Edges) => ColumnRole::EDGE_ROLES,
            Some(TableKind::Nodes) => ColumnRole::NODE_ROLES,
            _ => &[],
        };
        let column = |index| (table.column_name(index), table.column(index));
        let preview = Self::new(table.name.into(), allowed_roles, table.width, column);
        Self { kind, header: Some(table.header.is_some()), ..preview }
    }

    pub fn set_role(&mut self, index: usize, role: ColumnRole) {
        self.columns
            .iter_mut()
            .filter(|column| column.index == index)
            .for_each(|column| column.role = role);
    }
}
