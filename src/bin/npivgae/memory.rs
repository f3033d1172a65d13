//! Sets the core's memory budget from the available memory, and reports a failed allocation.

use std::alloc::{GlobalAlloc, Layout, System as SystemAllocator};
use std::io::Write;
use std::sync::OnceLock;

use npivgae::train::limits;
use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::atomic_file;

/// The budget, as a percentage of the available memory. The remainder is reserved for the exports,
/// allocator overhead and error in the core's estimate.
const BUDGET_PERCENT: u64 = 80;

static BUDGET_OVERRIDE_BYTES: OnceLock<u64> = OnceLock::new();

pub fn parse_gib(text: &str) -> Result<u64, String> {
    let gib = text.parse::<f64>().ok().filter(|gib| *gib > 0.0);
    gib.map(|gib| (gib * f64::from(1 << 30)) as u64).ok_or("expected a positive number".into())
}

pub fn override_budget(bytes: u64) {
    _ = BUDGET_OVERRIDE_BYTES.set(bytes);
}

/// Sets the core's memory budget. Call it after reading the input, which also uses memory, and
/// before creating a `Trainer`.
pub fn configure_budget() {
    let measure_budget = || Some(measure_available_bytes()? / 100 * BUDGET_PERCENT);
    if let Some(bytes) = BUDGET_OVERRIDE_BYTES.get().copied().or_else(measure_budget) {
        limits::set_memory_budget(bytes);
    }
}

/// The minimum of the bytes available in the system, in the process's cgroup and under its resource
/// limits.
fn measure_available_bytes() -> Option<u64> {
    // Each thread reserves address space for its stack and its allocator arena.
    rayon::broadcast(|_| drop(std::hint::black_box(Box::new(0))));
    let (mut system, pid) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory();
    let refresh_kind = ProcessRefreshKind::nothing().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, refresh_kind);
    let process = system.process(pid);
    let system_bytes =
        Some(system.available_memory() + system.free_swap()).filter(|&bytes| bytes > 0);
    // `free_memory` would count the page cache as used, though the kernel reclaims it.
    let cgroup = process.and_then(Process::cgroup_limits).or_else(|| system.cgroup_limits());
    let cgroup_bytes = cgroup.map(|cgroup| cgroup.total_memory.saturating_sub(cgroup.rss));
    let rlimit_bytes = process.and_then(measure_rlimit_bytes);
    [system_bytes, cgroup_bytes, rlimit_bytes].into_iter().flatten().min()
}

#[cfg(unix)]
fn measure_rlimit_bytes(process: &Process) -> Option<u64> {
    use rlimit::Resource;
    let usages = [(Resource::AS, process.virtual_memory()), (Resource::DATA, process.memory())];
    let get_remainder =
        |(resource, used): (Resource, u64)| Some(resource.get_soft().ok()?.saturating_sub(used));
    usages.into_iter().filter_map(get_remainder).min()
}

#[cfg(not(unix))]
fn measure_rlimit_bytes(_: &Process) -> Option<u64> {
    None
}

/// The system allocator, except that a failure exits with status 2 and one message instead of
/// aborting. It handles allocations that the budget excludes, such as those for reading a file.
pub struct ExitOnFailureAllocator;

// SAFETY: every call is forwarded unchanged to the system allocator, and none unwinds.
unsafe impl GlobalAlloc for ExitOnFailureAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        check_allocation(unsafe { SystemAllocator.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        check_allocation(unsafe { SystemAllocator.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        check_allocation(unsafe { SystemAllocator.realloc(pointer, layout, new_size) })
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { SystemAllocator.dealloc(pointer, layout) }
    }
}

#[inline]
fn check_allocation(pointer: *mut u8) -> *mut u8 {
    if pointer.is_null() { exit_out_of_memory() } else { pointer }
}

#[cold]
fn exit_out_of_memory() -> ! {
    // The lock stays held, so that only one thread prints.
    let mut stderr = std::io::stderr().lock();
    let message = "error: out of memory. Lower --hidden or --latent, or load a part of the graph\n";
    _ = stderr.write_all(message.as_bytes());
    atomic_file::try_remove_temporary_files();
    signal_hook::low_level::exit(2)
}
