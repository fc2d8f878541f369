//! A kernel for rustc's `nvptx64-nvidia-cuda` target. It declares what it needs of `core`, so that it compiles on a
//! toolchain that lacks that target's libraries.

#![feature(abi_ptx, intrinsics, lang_items, link_llvm_intrinsics, no_core)]
#![allow(internal_features)]
#![no_core]

#[lang = "pointee_sized"]
trait PointeeSized {}
#[lang = "meta_sized"]
trait MetaSized: PointeeSized {}
#[lang = "sized"]
trait Sized: MetaSized {}
#[lang = "copy"]
trait Copy {}

impl Copy for u32 {}
impl Copy for usize {}
impl Copy for *mut u32 {}

#[rustc_intrinsic]
unsafe fn offset<Pointer, Delta>(pointer: Pointer, count: Delta) -> Pointer;

unsafe extern "C" {
    #[link_name = "llvm.nvvm.read.ptx.sreg.tid.x"]
    safe fn get_thread_index() -> u32;
    #[link_name = "llvm.nvvm.barrier0"]
    safe fn synchronize_threads();
}

/// The first thread stores 7, the second returns, and the others copy that value after a barrier.
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn broadcast(out: *mut u32) {
    let index = get_thread_index();
    match index {
        0 => unsafe { *out = 7 },
        1 => return,
        _ => {}
    }
    synchronize_threads();
    if let 2 | 3 = index {
        unsafe { *offset(out, index as usize) = *out };
    }
}
