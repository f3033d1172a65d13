//! Checks the memory estimate of each model against the bytes that it allocates.
//!
//! This file is a separate test binary with one test, because the allocator counts every thread.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use npivgae::config::{parse_run_config, parse_settings};
use npivgae::graph::{Graph, GraphParts, planted};
use npivgae::linalg::CsrMatrix;
use npivgae::models::{MODELS, RunConfig};
use npivgae::train::{Trainer, limits};

static ALLOCATED_BYTES: AtomicUsize = AtomicUsize::new(0);
static PEAK_BYTES: AtomicUsize = AtomicUsize::new(0);

struct CountingAllocator;

// SAFETY: every call is forwarded unchanged to the system allocator.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let allocated = ALLOCATED_BYTES.fetch_add(layout.size(), Relaxed) + layout.size();
        PEAK_BYTES.fetch_max(allocated, Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        ALLOCATED_BYTES.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// Returns the peak allocated bytes of a run on `graph` during initialization and three steps.
fn measure_peak_bytes(graph: &Arc<Graph>, settings: RunConfig) -> f64 {
    let baseline = ALLOCATED_BYTES.load(Relaxed);
    PEAK_BYTES.store(baseline, Relaxed);
    let mut run = Trainer::new(graph.clone(), settings).unwrap();
    (0..3).for_each(|_| run.step());
    (PEAK_BYTES.load(Relaxed) - baseline) as f64
}

#[test]
fn the_estimate_is_close_to_the_peak_of_every_model() {
    let bare = planted::generate_graph(
        &parse_settings([("nodes", "1000"), ("degree", "10"), ("groups", "8")]).unwrap(),
    )
    .unwrap();
    let mut one_hot = CsrMatrix::new(8);
    let classes = &bare.labels().unwrap().node_classes;
    classes.iter().for_each(|class| one_hot.push_row([(class.unwrap(), 1.0)]));
    let mut failures = Vec::new();
    for (features, latent) in [(None, "auto"), (None, "32"), (Some(one_hot), "auto")] {
        let graph =
            Arc::new(Graph::new(GraphParts { features, ..bare.clone().into_parts() }).unwrap());
        for model in MODELS.iter().map(|model| model.choice.name) {
            let given = [("model", model), ("latent", latent), ("pairs", "sampled")];
            let settings = parse_run_config(given).unwrap();
            let ratio =
                limits::estimate_bytes(&graph, &settings) / measure_peak_bytes(&graph, settings);
            if !(0.85..1.35).contains(&ratio) {
                let has_features = graph.features().is_some();
                failures
                    .push(format!("{model}, latent {latent}, features {has_features}: {ratio:.2}"));
            }
        }
    }
    assert!(failures.is_empty(), "estimate / peak is out of range: {failures:#?}");
}
