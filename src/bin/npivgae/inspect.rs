//! `npivgae inspect`: the graph's counts, and how each table was read.

use itertools::Itertools;
use npivgae::Result;
use npivgae::io::import::TablePreview;
use serde_json::{Value, json};

use crate::format::format_graph_summary;
use crate::input::InputArgs;
use crate::load;
use crate::terminal::CommandOutput;

const PREVIEW_VALUE_COUNT: usize = 3;

pub fn run_command(input: &InputArgs) -> Result<CommandOutput> {
    let (files, _) = load::read_input_files(input)?;
    let imported = load::import_workspace(&files, input)?;
    let summary = imported.workspace.summarize_graph();
    let mut output = CommandOutput { json: json!(summary), text: format_graph_summary(&summary) };
    output.json["tables"] = json!(imported.previews);
    for preview in &imported.previews {
        output.append_paragraph(&format_preview(preview));
    }
    Ok(output)
}

/// One line per column: its 1-based index, its name, its role and its first values.
fn format_preview(preview: &TablePreview) -> String {
    let get_serde_name = |value: Value| value.as_str().unwrap_or_default().to_owned();
    let mut text = preview.table.clone();
    if let Some(kind) = preview.kind {
        text += &format!(", read as {}", get_serde_name(json!(kind)));
    }
    let columns = if preview.allowed_roles.is_empty() { &[] } else { &preview.columns[..] };
    for column in columns {
        text += &format!(
            "\n{:>6}  {:<20} {:<9} {}",
            column.index + 1,
            column.name,
            get_serde_name(json!(column.role)),
            column.cells.iter().take(PREVIEW_VALUE_COUNT).join(", ")
        );
    }
    if columns.len() < preview.width {
        text += &format!("\n  {} columns in all", preview.width);
    }
    text
}
