//! Storage of a sparse matrix as three tensors and its column count.

use super::{StateDict, create_corrupt_entry_error};
use crate::Result;
use crate::linalg::CsrMatrix;

impl<'a> StateDict<'a> {
    /// Inserts `matrix` under keys that start with `prefix`.
    pub fn insert_csr(&mut self, prefix: &str, matrix: &'a CsrMatrix) {
        let (row_offsets, column_indices, values) = matrix.as_raw_parts();
        let row_offsets: Vec<u32> = row_offsets.iter().map(|&offset| offset as u32).collect();
        self.insert(&format!("{prefix}.row_offsets"), &[row_offsets.len()], &row_offsets);
        self.insert_json(&format!("{prefix}.column_count"), &matrix.ncols());
        self.insert_borrowed(&format!("{prefix}.column_indices"), column_indices);
        self.insert_borrowed(&format!("{prefix}.values"), values);
    }

    /// Reads the matrix that [`Self::insert_csr`] stored under `prefix`, or `None` if there is none.
    ///
    /// # Errors
    /// If an entry is missing, or the arrays are not a valid CSR matrix of finite values.
    pub fn get_csr(&self, prefix: &str) -> Result<Option<CsrMatrix>> {
        let row_offsets_key = format!("{prefix}.row_offsets");
        if !self.contains_key(&row_offsets_key) {
            return Ok(None);
        }
        let row_offsets = self.get::<u32>(&row_offsets_key)?;
        let matrix = CsrMatrix::from_raw_parts(
            self.get_json(&format!("{prefix}.column_count"))?,
            row_offsets.into_iter().map(|offset| offset as usize).collect(),
            self.get(&format!("{prefix}.column_indices"))?,
            self.get(&format!("{prefix}.values"))?,
        );
        matrix.map(Some).ok_or_else(|| create_corrupt_entry_error(prefix))
    }
}
