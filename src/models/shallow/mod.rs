//! The paper's two baselines without an encoder: each node's embedding is a free parameter.

mod config;
pub(super) mod line;
pub(super) mod tadw;

pub use config::Config;
pub use line::{Line, apply_sgd_update, compute_noise_weights};
pub use tadw::Tadw;
