//! Step-wise jobs that are built on training runs.

pub mod classification;
pub mod comparison;
pub mod experiments;
pub mod link_prediction;
