//! Training steps do not allocate, and a restart does not raise the peak memory.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use npivgae::tasks::comparison::ComparisonJob;
use npivgae::train::Trainer;

use crate::fixtures::*;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
    static LIVE_BYTES: Cell<isize> = const { Cell::new(0) };
    static PEAK_BYTES: Cell<isize> = const { Cell::new(0) };
}

struct CountingAllocator;

// SAFETY: every call is forwarded unchanged to the system allocator.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        LIVE_BYTES.set(LIVE_BYTES.get() + layout.size() as isize);
        PEAK_BYTES.set(PEAK_BYTES.get().max(LIVE_BYTES.get()));
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.set(LIVE_BYTES.get() - layout.size() as isize);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

#[test]
fn a_step_allocates_only_to_grow_the_history() {
    for text in ["model=vgae", "model=npivgae pairs=sampled dropout=0.2", "model=gae latent=5"] {
        let mut run =
            Trainer::new(generate_planted_graph("nodes=200"), parse_config(text)).unwrap();
        (0..34).for_each(|_| run.step());
        let before = ALLOCATIONS.get();
        (0..30).for_each(|_| run.step());
        assert_eq!(ALLOCATIONS.get() - before, 0, "{text}");
        assert!(before > 0 && run.history().len() == 64);
    }
}

/// Returns the result of `operation`, and the peak increase in allocated bytes while it runs.
fn measure_peak_bytes<T>(operation: impl FnOnce() -> T) -> (T, isize) {
    let before = LIVE_BYTES.get();
    PEAK_BYTES.set(before);
    (operation(), PEAK_BYTES.get() - before)
}

#[test]
fn a_restart_frees_the_old_run_before_allocating() {
    let (graph, create_config) = (generate_planted_graph("nodes=500"), |seed| {
        parse_config(&format!("model=vgae seed={seed}"))
    });
    let (mut run, size) =
        measure_peak_bytes(|| Trainer::new(graph.clone(), create_config(0)).unwrap());
    assert!(measure_peak_bytes(|| run.reset()).1 < size / 4);
    assert!(measure_peak_bytes(|| run.update_config(create_config(1)).unwrap()).1 < size / 4);
    let mut comparison =
        ComparisonJob::new(graph, vec![create_config(0), create_config(0)]).unwrap();
    assert!(measure_peak_bytes(|| comparison.reset()).1 < size / 2);
    assert!(
        measure_peak_bytes(|| comparison
            .update_configs(vec![create_config(1), create_config(1)])
            .unwrap())
        .1 < size / 2
    );
}

#[test]
fn the_end_of_the_warmup_allocates_no_second_optimizer() {
    let mut run =
        Trainer::new(generate_planted_graph("nodes=500"), parse_config("model=blocks steps=10"))
            .unwrap();
    (0..2).for_each(|_| run.step());
    let first_layer_bytes = 500 * 64 * 4;
    assert!(measure_peak_bytes(|| (0..8).for_each(|_| run.step())).1 < first_layer_bytes);
}
