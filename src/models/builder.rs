//! The constructors that build or restore a model.

use super::{Model, RunConfig};
use crate::Result;
use crate::coroutine::{BoxFuture, ProgressScope};
use crate::graph::TrainingGraph;
use crate::state_dict::StateDict;

type BuildFn = fn(TrainingGraph, &RunConfig) -> Box<dyn Model>;
type SearchFn =
    for<'a> fn(TrainingGraph<'a>, &'a RunConfig, ProgressScope) -> BoxFuture<'a, Box<dyn Model>>;
type RestoreFn = fn(TrainingGraph, &RunConfig, &StateDict) -> Result<Box<dyn Model>>;

/// The constructors of one model.
#[derive(Debug, Clone, Copy)]
pub enum ModelBuilder {
    /// The constructor of a model whose shapes follow from the graph and the configuration.
    Direct(BuildFn),
    /// The constructors of a model whose shapes are the result of a search.
    Search {
        /// Runs the search, and initializes the model from its result.
        build: SearchFn,
        /// Builds a model with the shapes in a state dict. It replaces `build` on loading, because
        /// the search could have a different result on another platform.
        restore: RestoreFn,
    },
}

impl ModelBuilder {
    /// Builds the model at step 0. With `saved_state`, its shapes are those of the saved model.
    ///
    /// # Errors
    /// Fails if `saved_state` lacks the result of the model's search.
    pub async fn build(
        self,
        graph: TrainingGraph<'_>,
        config: &RunConfig,
        saved_state: Option<&StateDict<'_>>,
        progress: ProgressScope,
    ) -> Result<Box<dyn Model>> {
        match (self, saved_state) {
            (Self::Direct(build), _) => Ok(build(graph, config)),
            (Self::Search { build, .. }, None) => Ok(build(graph, config, progress).await),
            (Self::Search { restore, .. }, Some(state)) => restore(graph, config, state),
        }
    }
}
