//! Reads rows of a node followed by its neighbors: adjacency lists and Cytoscape SIF.

use crate::Result;
use crate::io::import::builder::ImportBuilder;
use crate::io::import::notes::ImportDiagnostics;
use crate::io::import::table::Table;
use crate::io::import::{TableKind, TablePreview};

pub fn read_graph(mut table: Table, kind: TableKind) -> Result<ImportBuilder> {
    // The rows of an adjacency list vary in length, so a short or long first row is data, not a
    // title.
    if !table.has_known_header() {
        table.restore_leading_rows();
    }
    let mut builder = ImportBuilder::new(table.name);
    let mut notes = ImportDiagnostics::default();
    notes.push(match kind {
        TableKind::Sif => {
            format!("{} is SIF: a node, a kind of link, and its neighbours.", table.name)
        }
        _ => format!("Each row of {} is a node, and then its neighbours.", table.name),
    });
    table.for_each_row(&mut notes, |row| {
        let id = row.cell(0).trim_end_matches(':');
        if id.is_empty() || (kind == TableKind::Sif && row.cell_count() == 2) {
            return Err(table.error(row.offset, "this row lacks a node. Add it, or remove the row"));
        }
        let node = builder.add_node(id)?;
        let neighbors = row.cells().skip(1 + usize::from(kind == TableKind::Sif));
        for neighbor in
            neighbors.map(|id| id.trim_end_matches(',')).filter(|id| !["", ":"].contains(id))
        {
            let neighbor = builder.add_node(neighbor)?;
            builder.add_edge(node, neighbor, None);
        }
        Ok(())
    })?;
    builder.notes = notes;
    builder.previews.push(TablePreview::from_table(&table, Some(kind)));
    Ok(builder)
}
