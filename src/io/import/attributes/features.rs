//! Builds the feature matrix a column at a time.

use super::AttributeColumn;
use crate::graph::{GraphParts, Node};
use crate::linalg::CsrMatrix;

#[derive(Default)]
pub struct FeatureBuilder {
    pub names: Vec<String>,
    /// The number of columns that were divided by their largest absolute value to fit in [-1, 1].
    /// Scaling without centering preserves sparsity.
    pub scaled_count: usize,
    rows: Vec<Vec<(u32, f32)>>,
}

impl FeatureBuilder {
    pub fn add_numeric_column(&mut self, column: &AttributeColumn, numbers: &[(Node, f64)]) {
        let scale = numbers.iter().map(|cell| cell.1.abs()).fold(1.0, f64::max);
        for &(node, value) in numbers.iter().filter(|cell| cell.1 != 0.0) {
            self.push_entry(node, 0, (value / scale) as f32);
        }
        self.names.push(column.caption().to_owned());
        self.scaled_count += usize::from(scale > 1.0);
    }

    pub fn add_one_hot_column(&mut self, column: &AttributeColumn) {
        let (values, codes) = column.encode_categories();
        codes.into_iter().for_each(|(node, code)| self.push_entry(node, code, 1.0));
        self.names.extend(values.iter().map(|value| format!("{}: {value}", column.caption())));
    }

    /// Appends the columns of `matrix`, whose row `i` belongs to `nodes[i]`.
    pub fn add_matrix(&mut self, matrix: &CsrMatrix, nodes: &[Node]) {
        let mut scales = vec![1.0_f32; matrix.ncols()];
        for (column, value) in (0..matrix.nrows()).flat_map(|row| matrix.row(row)) {
            scales[column as usize] = scales[column as usize].max(value.abs());
        }
        for (row, &node) in nodes.iter().enumerate() {
            matrix.row(row).for_each(|(column, value)| {
                self.push_entry(node, column, value / scales[column as usize])
            });
        }
        let first = self.names.len();
        self.names
            .extend((first..first + matrix.ncols()).map(|column| format!("feature {column}")));
        self.scaled_count += scales.iter().filter(|&&scale| scale > 1.0).count();
    }

    fn push_entry(&mut self, node: Node, offset: u32, value: f32) {
        self.rows.resize(self.rows.len().max(node as usize + 1), Vec::new());
        self.rows[node as usize].push((self.names.len() as u32 + offset, value));
    }

    /// Sets the features of `graph`. An all-zero matrix carries no information and is omitted.
    pub fn attach_to_graph(mut self, graph: &mut GraphParts) {
        if !self.rows.is_empty() {
            self.rows.resize(graph.node_count(), Vec::new());
            let matrix = graph.features.insert(CsrMatrix::new(self.names.len()));
            self.rows.into_iter().for_each(|row| matrix.push_row(row));
            graph.feature_names = self.names;
        }
    }
}
