//! Derives values to draw or print from a graph and a run: projections, block summaries, the node
//! table and what-if queries.

mod blocks;
mod columns;
mod neighbors;
mod node;
mod projection;
mod summary;
mod table;
pub mod tsne;
mod what_if;

pub use blocks::{BlockPattern, BlockProfile, BlockSummary};
pub use columns::{ColumnHeader, ColumnValues, NodeColumn, list_column_headers};
pub use neighbors::find_nearest_neighbors;
pub use node::{NodeDetails, RankedNodes};
pub use projection::{PcaProjector, Projection, compute_aligned_axes};
pub use summary::GraphSummary;
pub use table::{NodeTablePage, NodeTableQuery};
pub use what_if::{EditResult, GraphEdits, NewNode};

use crate::linalg::{Matrix, argmin};

/// Returns the row index of each column's maximum: a node's most probable block, or its largest
/// latent dimension.
pub fn argmax_columns(matrix: &Matrix) -> Vec<u32> {
    let columns = matrix.as_slice().chunks_exact(matrix.nrows());
    columns.map(|column| argmin(column.iter().map(|x| -x)) as u32).collect()
}
