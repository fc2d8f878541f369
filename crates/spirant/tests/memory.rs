//! Memory over many translations. The allocator counts for the whole process, so this is the only test here.

#![allow(unsafe_code, reason = "`GlobalAlloc` is an unsafe trait")]

use spirant::{Input, Library, Translator};
use std::alloc::{GlobalAlloc, Layout, System};
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

struct CountingAllocator;

static LIVE_BYTES: AtomicUsize = AtomicUsize::new(0);

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE_BYTES.fetch_add(layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// Each has a name, a type and a constant of its own, which a table that is never cleared would keep. One in ten fails.
fn format_kernel(number: u32) -> Vec<u8> {
    let operation = if number % 10 == 9 { "fadd" } else { "add" };
    let ir = format!(
        "target triple = \"spirv64\"
        declare i32 @helper()
        define spir_kernel void @kernel{number}(ptr addrspace(1) %out) {{
          %array = alloca [{number} x i32]
          %value = call i32 @helper()
          %sum = {operation} i32 %value, {number}
          store i32 %sum, ptr %array
          ret void
        }}"
    );
    ir.into_bytes()
}

#[test]
fn memory_is_constant_over_ten_thousand_translations() {
    // The test harness allocates a little on its own thread.
    const TOLERANCE_BYTES: usize = 4 << 10;
    let initial_bytes = LIVE_BYTES.load(Relaxed);
    let helper = b"target triple = \"spirv64\"\ndefine i32 @helper() {\n  ret i32 7\n}";
    let (library, mut translator) = (Library::new(Input::from_bytes(helper)).unwrap(), Translator::default());
    let mut translate_and_measure = |numbers: std::ops::Range<u32>| {
        for number in numbers {
            let result = translator.link([Input::from_bytes(format_kernel(number))], &[&library], io::sink());
            assert_eq!(result.is_err(), number % 10 == 9, "{result:?}");
        }
        LIVE_BYTES.load(Relaxed)
    };
    let (warm_bytes, final_bytes) = (translate_and_measure(10_000..10_100), translate_and_measure(10_100..20_100));
    assert!(final_bytes <= warm_bytes + TOLERANCE_BYTES, "memory grew from {warm_bytes} to {final_bytes} bytes");
    drop((library, translator));
    assert!(LIVE_BYTES.load(Relaxed) <= initial_bytes + TOLERANCE_BYTES);
}
