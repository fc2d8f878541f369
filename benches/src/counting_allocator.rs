//! A wrapper of the system allocator that records each thread's usage.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

/// The heap usage of one thread.
#[derive(Clone, Copy, Debug)]
pub struct HeapUsage {
    /// The number of allocations and reallocations.
    pub allocation_count: u64,
    /// The sum of the requested sizes.
    pub allocated_bytes: u64,
    /// The peak of the live bytes, relative to the start of the measurement.
    pub peak_bytes: i64,
    live_bytes: i64,
}

const ZERO_USAGE: HeapUsage = HeapUsage { allocation_count: 0, allocated_bytes: 0, peak_bytes: 0, live_bytes: 0 };

thread_local!(static USAGE: Cell<HeapUsage> = const { Cell::new(ZERO_USAGE) });

/// Calls `work`, and returns its result and this thread's heap usage during the call.
pub fn measure_heap_usage<T>(work: impl FnOnce() -> T) -> (T, HeapUsage) {
    USAGE.set(ZERO_USAGE);
    (work(), USAGE.get())
}

fn record_reallocation(freed: usize, allocated: usize) {
    let HeapUsage { allocation_count, allocated_bytes, peak_bytes, live_bytes } = USAGE.get();
    let live_bytes = live_bytes - freed as i64 + allocated as i64;
    let (allocation_count, allocated_bytes) =
        (allocation_count + u64::from(allocated != 0), allocated_bytes + allocated as u64);
    USAGE.set(HeapUsage { allocation_count, allocated_bytes, peak_bytes: peak_bytes.max(live_bytes), live_bytes });
}

struct CountingAllocator;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

// SAFETY: every call goes to the system's allocator unchanged, and counting neither allocates nor unwinds.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record_reallocation(0, layout.size());
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        record_reallocation(0, layout.size());
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        record_reallocation(layout.size(), size);
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        record_reallocation(layout.size(), 0);
        unsafe { System.dealloc(block, layout) }
    }
}

#[test]
fn counts_allocations_bytes_and_the_peak() {
    let ((), usage) = measure_heap_usage(|| {
        let mut first = std::hint::black_box(Vec::<u8>::with_capacity(100));
        first.reserve_exact(300);
        drop(std::hint::black_box(first));
        drop(std::hint::black_box(vec![0u8; 200]));
    });
    assert_eq!((usage.allocation_count, usage.allocated_bytes, usage.peak_bytes, usage.live_bytes), (3, 600, 300, 0));
}
