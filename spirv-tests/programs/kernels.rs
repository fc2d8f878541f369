//! Kernels for `tests/rust_kernels.rs`. Each gets a buffer of zeroes.

#![no_std]

mod rust_functions;

use spirant_kernel::{barrier, get_global_id, get_local_id, local_memory};

/// Defines a kernel for each function, which passes the work-item's index as the seed.
macro_rules! define_kernels {
    ($($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(out: *mut u32) {
            let seed = get_global_id(0);
            unsafe { *out.add(seed) = rust_functions::$name(seed as u32) };
        }
    )*};
}

rust_functions::expand_with_names!(define_kernels);

/// Jump threading copies the barrier into both arms of the first branch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn broadcast(out: *mut u32) {
    let (lane, shared) = (get_local_id(0), local_memory!(u32));
    unsafe {
        if lane == 3 {
            *shared = 7 + *out;
        }
        barrier();
        if lane != 3 {
            *out.add(lane) = *shared;
        }
    }
}

/// Loop unswitching makes one loop, with a barrier of its own, for the last work-item.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn accumulate(out: *mut u32) {
    let (lane, shared) = (get_local_id(0), local_memory!([u32; 8]));
    let count = core::hint::black_box(8);
    for step in 0..count {
        unsafe {
            if lane == 3 {
                shared.cast::<u32>().add(step).write(step as u32);
            }
            barrier();
            *out.add(lane) += shared.cast::<u32>().add(step).read();
        }
    }
}

/// One more work-item fails a bounds check before each barrier, and the others continue.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn panic_before_barriers(out: *mut u32) {
    let (lane, shared) = (get_local_id(0), local_memory!([u32; 4]));
    for length in (1..4).rev() {
        unsafe {
            shared.cast::<u32>().add([0, 1, 2, 3][..length][lane]).write(10 * lane as u32 + 1);
            barrier();
            *out.add(lane) += shared.cast::<u32>().add(length - 1).read();
            barrier();
        }
    }
}

/// All but the first work-item panic, each in another way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn panics(out: *mut u32) {
    let lane = get_local_id(0);
    assert_ne!(lane, 1, "lane {lane:#x}");
    let divisor = u8::try_from(lane * 200).unwrap_or(2) + 1;
    let quotient = [9, 8, 7].get(lane).copied().ok_or("out of bounds").unwrap() / (3 - u32::from(divisor));
    unsafe { *out.add(lane) = quotient };
}
