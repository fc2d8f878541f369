//! The system's allocator, with huge pages for large blocks. On a function of a million instructions, faults on small
//! pages would take two fifths of the time.
#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, Ordering};

/// The last huge page of a block is partly unused, which must be a small fraction of the block.
const MIN_HUGE_PAGE_BLOCK_BYTES: usize = 16 << 20;

static HUGE_PAGES_ENABLED: AtomicBool = AtomicBool::new(false);

/// Not for a run with a memory limit: a huge page is resident as a whole, however little of it is used.
pub fn enable_huge_pages() {
    HUGE_PAGES_ENABLED.store(true, Ordering::Relaxed);
}

/// Makes glibc return each large block to the system when it is freed. By default, freeing one raises the threshold,
/// and the temporary arenas of the passes over a large function then stay resident.
#[cfg(target_env = "gnu")]
pub fn fix_mmap_threshold() {
    const THRESHOLD_BYTES: libc::c_int = 1 << 20;
    // SAFETY: `mallopt` takes no pointers, and is called before any other thread starts.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, THRESHOLD_BYTES);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * THRESHOLD_BYTES);
    }
}

struct HugePageAllocator;

#[global_allocator]
static ALLOCATOR: HugePageAllocator = HugePageAllocator;

fn advise_huge_pages(block: *mut u8, size: usize) -> *mut u8 {
    if size >= MIN_HUGE_PAGE_BLOCK_BYTES && !block.is_null() && HUGE_PAGES_ENABLED.load(Ordering::Relaxed) {
        // SAFETY: `sysconf` has no preconditions.
        let page_size = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
        // The C library's header is covered too, or the mapping would be split and could not grow in place.
        let header = block.addr() % page_size;
        // SAFETY: this advice changes no contents, and the pages are those that the block lies in.
        _ = unsafe {
            rustix::mm::madvise(block.wrapping_sub(header).cast(), header + size, rustix::mm::Advice::LinuxHugepage)
        };
    }
    block
}

// SAFETY: each call is forwarded to the system allocator, and its result is returned unchanged.
unsafe impl GlobalAlloc for HugePageAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        advise_huge_pages(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        advise_huge_pages(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        advise_huge_pages(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
