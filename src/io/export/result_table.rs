//! The CSV form of an experiment's table or figure.

use super::tables::serialize_csv;
use crate::io::import::escape_formula;
use crate::tasks::experiments::ResultTable;

/// Writes a CSV row for each cell of a table, or for each point of a figure.
pub fn serialize_result_table(table: &ResultTable) -> Vec<u8> {
    let format_number =
        |value: Option<f64>| value.map_or(String::new(), |value| (value as f32).to_string());
    let header: &[&str] = if table.plots.is_empty() {
        &["row", "column", "mean", "deviation", "runs", "paper"]
    } else {
        &["plot", "series", "x", "y"]
    };
    let mut rows = vec![header.iter().map(|&name| name.to_owned()).collect()];
    for (label, cells) in &table.rows {
        for (column, cell) in table.columns.iter().zip(cells) {
            rows.push(vec![
                escape_formula(label),
                escape_formula(column),
                format_number(cell.measured.map(|measured| measured.mean)),
                format_number(cell.measured.map(|measured| measured.std_dev)),
                format_number(Some(cell.run_counts[0] as f64)),
                format_number(cell.published),
            ]);
        }
    }
    for plot in &table.plots {
        for series in &plot.series {
            rows.extend(series.points.iter().map(|&[x, y]| {
                let [x, y] = [Some(x), Some(y)].map(format_number);
                vec![escape_formula(&plot.title), series.label.clone(), x, y]
            }));
        }
    }
    serialize_csv(rows.into_iter())
}
