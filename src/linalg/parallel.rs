//! Loops that run on rayon's thread pool natively, and sequentially in Wasm.
//!
//! Chunk boundaries never depend on the thread count, so results do not either.

use rayon::prelude::*;

/// The minimum number of values per chunk. A smaller chunk takes less time than waking a thread.
const MIN_CHUNK_LEN: usize = 1 << 16;

/// Calls `operation(index, item)` for each of `items`.
#[inline(always)]
pub fn for_each_mut<T: Send>(items: &mut [T], operation: impl Fn(usize, &mut T) + Sync) {
    for_each_chunk(items, 1, |index, chunk| operation(index, &mut chunk[0]));
}

/// Runs `operation` in a pool of one thread, for libraries whose floating-point sums depend on how
/// rayon schedules their work.
pub fn run_single_threaded<T: Send>(operation: impl FnOnce() -> T + Send) -> T {
    if cfg!(target_arch = "wasm32") {
        return operation();
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
    pool.expect("failed to spawn a thread").install(operation)
}

/// Applies `operation` to each of `items`, and returns the results in the same order.
pub fn map<T: Send, U: Send>(items: Vec<T>, operation: impl Fn(T) -> U + Sync) -> Vec<U> {
    let mut slots: Vec<_> = items.into_iter().map(|item| (Some(item), None)).collect();
    for_each_mut(&mut slots, |_, (item, result)| *result = item.take().map(&operation));
    slots.into_iter().filter_map(|(_, result)| result).collect()
}

/// Calls `operation(first_column, chunk)` on chunks of the column-major `values`, which have `nrows`
/// rows. The column count of every chunk but the last is a multiple of four.
#[inline(always)]
pub fn for_each_column_chunk(
    values: &mut [f32],
    nrows: usize,
    operation: impl Fn(usize, &mut [f32]) + Sync,
) {
    let column_count = MIN_CHUNK_LEN.div_ceil(nrows).next_multiple_of(4);
    for_each_chunk(values, column_count * nrows, |index, chunk| {
        operation(index * column_count, chunk)
    });
}

/// Calls `operation(chunk_index, chunk)` on chunks of `chunk_len` items. The last may be shorter.
#[inline(always)]
pub fn for_each_chunk<T: Send>(
    items: &mut [T],
    chunk_len: usize,
    operation: impl Fn(usize, &mut [T]) + Sync,
) {
    if cfg!(target_arch = "wasm32") || items.len() <= chunk_len {
        items.chunks_mut(chunk_len).enumerate().for_each(|(index, chunk)| operation(index, chunk));
    } else {
        let chunks = items.par_chunks_mut(chunk_len);
        chunks.enumerate().for_each(|(index, chunk)| operation(index, chunk));
    }
}
