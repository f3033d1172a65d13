//! Tests the block model through the trainer.

#[path = "../support/mod.rs"]
mod support;

mod edge_cases;
mod fixtures;
mod metrics;
mod planted;
mod recovery;
mod training;
