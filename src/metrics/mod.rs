//! Ranking metrics for link prediction, and checkpoint selection by validation AUC.

mod checkpoint_selector;
mod ranking;

pub use checkpoint_selector::CheckpointSelector;
pub use ranking::{PairScorer, Ranking, RankingMetrics};
