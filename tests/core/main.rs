//! Integration tests of the library, from the kernels to complete runs.

#[path = "../support/mod.rs"]
mod support;

mod allocation;
mod api;
mod baselines;
mod block_summary;
mod checkpoints;
mod classification;
mod comparison;
mod coroutine;
mod experiments;
mod export;
mod feature_selection;
mod fixtures;
mod gradients;
mod graph;
mod help;
mod kernels;
mod link_prediction;
mod node_queries;
mod planted;
mod projection;
mod ranking_metrics;
mod reconstruction;
mod settings;
mod sharding;
mod split;
mod torch;
mod training;
mod tsne;
mod user_values;
mod weights;
mod workspace;
