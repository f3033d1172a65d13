//! The stochastic block model, whose block matrix Π is interpretable.
//!
//! A search by minimum description length finds an initial partition. [`BlockModel`] fits its
//! encoder to that partition during a warm-up, and then minimizes the variational objective.

mod config;
mod edited_graph;
mod feature_check;
mod fitted;
mod memberships;
mod model;
mod objective;
mod search;

pub use config::Config;
pub use fitted::{Blocks, Candidate};
pub use model::BlockModel;
use objective::Objective;
use search::find_initial_partition;

use crate::coroutine::ProgressScope;
use crate::graph::TrainingGraph;

/// Returns the blocks that a default [`BlockModel`] has at the end of its warm-up, without the cost
/// of an encoder.
pub async fn fit_blocks(graph: TrainingGraph<'_>, seed: u32, progress: ProgressScope) -> Blocks {
    let partition = find_initial_partition(graph, None, None, seed, progress).await;
    let (mut objective, logits, mut blocks) = Objective::from_initial_partition(graph, partition);
    objective.write_blocks(&logits, 1.0, &mut blocks);
    blocks
}
