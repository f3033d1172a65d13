//! Variational graph autoencoders with noninformative priors, and the baselines of their paper.
//!
//! # Example
//!
//! Generate a graph with planted communities, train a VGAE on it, and score the held-out edges:
//!
//! ```
//! use std::sync::Arc;
//!
//! use npivgae::graph::planted::{PlantedConfig, generate_graph};
//! use npivgae::models::{ModelKind, RunConfig, RunParams};
//! use npivgae::train::Trainer;
//!
//! let graph = generate_graph(&PlantedConfig { node_count: 120, ..PlantedConfig::default() })?;
//! let config = RunConfig::new(RunParams {
//!     model: ModelKind::Vgae.spec(),
//!     latent_dim: Some(8),
//!     steps: 30,
//!     ..RunParams::default()
//! })?;
//!
//! // The caller owns the loop, so it can draw, pause or save between steps.
//! let mut trainer = Trainer::new(Arc::new(graph), config)?;
//! while !trainer.is_finished() {
//!     trainer.step();
//! }
//!
//! // An embedding has one column per node. Metrics are percentages.
//! assert_eq!(trainer.current_model().embedding().shape(), (8, 120));
//! let metrics = trainer.evaluate_test_edges().expect("edges are held out by default");
//! assert!(metrics.auc > 70.0);
//! # Ok::<(), npivgae::Error>(())
//! ```
//!
//! [`io::import`] reads graphs from files, and [`api`] is the facade of the page and the command
//! line.
//!
//! # Layers
//!
//! A module imports only the modules that precede it here. `tests/layering.rs` enforces the order.
//!
//! | Module | Contents |
//! | --- | --- |
//! | [`error`], [`rng`] | The error type, and a seeded generator for each use of randomness |
//! | `number` | Parsing of numbers as spreadsheets write them |
//! | [`settings`] | The types and traits of typed configuration |
//! | [`linalg`] | Dense and sparse matrices, SIMD kernels and parallel loops |
//! | [`coroutine`] | Long computations that can be suspended |
//! | [`state_dict`] | Named tensors |
//! | [`graph`] | Graphs, edge splits, negative sampling and planted graphs |
//! | [`metrics`] | Ranking metrics and checkpoint selection |
//! | [`nn`] | Layers, posteriors, priors, feature selection and Adam |
//! | [`models`] | The model families, and the table of a run's settings |
//! | [`train`] | The trainer, the memory budget and the job trait |
//! | [`analysis`] | Projections, block summaries, the node table and what-if queries |
//! | [`tasks`] | Link prediction, classification, comparison and the paper's experiments |
//! | [`config`] | Parsing of settings from text |
//! | [`io`] | Import, export and the workspace file |
//! | [`api`] | The workspace, and the request and result types of every front end |

#![forbid(unsafe_code)]

pub mod analysis;
pub mod api;
pub mod config;
pub mod coroutine;
pub mod error;
pub mod graph;
pub mod io;
pub mod linalg;
pub mod metrics;
pub mod models;
pub mod nn;
mod number;
pub mod rng;
pub mod settings;
pub mod state_dict;
pub mod tasks;
pub mod train;

pub use error::{Error, Result};
