//! Trains runs concurrently, with the concurrency limited by the memory budget.

use std::sync::Mutex;

use npivgae::Result;
use rayon::prelude::*;

use crate::interrupt;

/// Maps `items` in order, with at most `max_concurrency` calls in progress. An error or an
/// interrupt skips the items that have not started.
///
/// `par_iter` guarantees no such bound: a thread that waits inside one call may start another.
pub fn map_concurrently<T: Send, R: Send>(
    items: Vec<T>,
    max_concurrency: usize,
    map_item: impl Fn(T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let queue = Mutex::new(items.into_iter().enumerate());
    let lock_queue = || queue.lock().expect("no worker panics while holding the lock");
    let take_item = || lock_queue().next().filter(|_| !interrupt::is_exit_requested());
    let run_worker = |_| {
        let results =
            std::iter::from_fn(take_item).map(|(index, item)| Ok((index, map_item(item)?)));
        results.collect::<Result<Vec<_>>>().inspect_err(|_| lock_queue().by_ref().for_each(drop))
    };
    let worker_count = max_concurrency.clamp(1, rayon::current_num_threads());
    let results = (0..worker_count).into_par_iter().map(run_worker).collect::<Result<Vec<_>>>()?;
    let mut results: Vec<(usize, R)> = results.into_iter().flatten().collect();
    results.sort_by_key(|(index, _)| *index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
