//! Reads a table as a graph: an edge list, a matrix or adjacency lists.

mod adjacency_list;
mod columns;
mod detect;
mod list;
mod matrix;

pub use columns::parse_weight;
pub use list::EdgeList;

use self::columns::FirstRowKind;
use super::builder::ImportBuilder;
use super::table::Table;
use super::{ColumnRole, TableKind, get_extension};
use crate::{Error, Result};

pub enum EdgeTableLayout<'a> {
    Edges(EdgeList<'a>),
    /// A matrix, with the kind that the user requested, if any.
    Matrix(Table<'a>, Option<TableKind>),
    Lists(Table<'a>, TableKind),
}

impl<'a> EdgeTableLayout<'a> {
    /// Determines the layout from the user's options, the file extension or the content, in that
    /// order.
    pub fn detect_layout(mut table: Table<'a>) -> Result<Self> {
        let kind_by_extension = match &*get_extension(table.name) {
            "sif" => Some(TableKind::Sif),
            "adjlist" => Some(TableKind::Lists),
            _ => None,
        };
        let kind = table.context.get_kind(table.name).or(kind_by_extension);
        match kind {
            Some(TableKind::Nodes | TableKind::Skip) => {
                return Err(Error::in_file(
                    table.name,
                    None,
                    "this is a table of nodes. Add an edge list",
                ));
            }
            Some(kind @ (TableKind::Lists | TableKind::Sif)) => {
                return Ok(Self::Lists(table, kind));
            }
            Some(TableKind::Edges) | None => {}
            matrix => return Ok(Self::Matrix(table, matrix)),
        }
        let original = table.clone();
        let first_row = columns::classify_first_row(&table);
        if matches!(first_row, FirstRowKind::Header | FirstRowKind::Counts) {
            table.promote_header();
        }
        let is_requested = kind.is_some()
            || table.find_assigned_column(ColumnRole::Target, ColumnRole::EDGE_ROLES).is_some();
        match if is_requested { Ok(TableKind::Edges) } else { detect::detect_kind(&table) } {
            Ok(TableKind::Edges) => Ok(Self::Edges(EdgeList::new(table, first_row))),
            Ok(TableKind::Adjacency) => Ok(Self::Matrix(original, None)),
            Ok(kind) => Ok(Self::Lists(table, kind)),
            Err(message) => Err(Error::in_file(table.name, None, message)),
        }
    }

    pub fn read_graph(self) -> Result<ImportBuilder> {
        match self {
            Self::Edges(list) => list.read_graph(),
            Self::Matrix(table, kind) => matrix::read_graph(table, kind),
            Self::Lists(table, kind) => adjacency_list::read_graph(table, kind),
        }
    }
}
