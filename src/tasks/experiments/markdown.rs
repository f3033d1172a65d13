//! Formats a result table as Markdown.

use itertools::Itertools;

use super::{Cell, ResultTable};

impl Cell {
    fn to_markdown(&self) -> String {
        let mut text = self.text.clone();
        if let Some(published) = self.published {
            text += &format!(" ({published:.1})");
        }
        let [finished_count, planned_count] = self.run_counts;
        if (1..planned_count).contains(&finished_count) {
            text += &format!(", {finished_count} of {planned_count} runs");
        }
        text
    }
}

impl ResultTable {
    /// The title, the note and the table. Plots are omitted: their points are in the CSV export.
    pub fn to_markdown(&self) -> String {
        let mut text = format!("## {}\n\n{}\n\n", self.title, self.note);
        if !self.rows.is_empty() {
            text += &format_markdown_row("", self.columns.iter().cloned());
            text += &format_markdown_row("---", self.columns.iter().map(|_| "---".into()));
        }
        for (label, cells) in &self.rows {
            text += &format_markdown_row(label, cells.iter().map(Cell::to_markdown));
        }
        text
    }
}

fn format_markdown_row(label: &str, cells: impl Iterator<Item = String>) -> String {
    let cells = [label.to_owned()].into_iter().chain(cells);
    format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "))
}
