//! File formats: graph import, result export and the workspace file.

pub mod datasets;
pub mod export;
pub mod import;
pub mod workspace;
