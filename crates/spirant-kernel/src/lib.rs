//! Work-item ids, barriers and local memory for kernels written in stable Rust.
//!
//! Compile the kernel's crate to LLVM IR for the host, and name its exported function with `spirant --kernel NAME`.
//! Every function here is a builtin of spirant, so that IR is the only input. None can run on the host.

#![no_std]
#![allow(unsafe_code, reason = "the functions are foreign builtins")]

/// Defines functions that take a dimension from 0 to 2, each as the builtin of OpenCL C with this mangled name.
macro_rules! define_work_item_functions {
    ($($(#[$doc:meta])* $name:ident = $symbol:literal;)*) => {
        unsafe extern "C" {$(
            $(#[$doc])*
            #[link_name = $symbol]
            pub safe fn $name(dimension: u32) -> usize;
        )*}
    };
}

define_work_item_functions! {
    /// Returns the index of this work-item in the launch.
    get_global_id = "_Z13get_global_idj";
    /// Returns the number of work-items in the launch.
    get_global_size = "_Z15get_global_sizej";
    /// Returns the index of this work-item in its work-group.
    get_local_id = "_Z12get_local_idj";
    /// Returns the number of work-items in a work-group.
    get_local_size = "_Z14get_local_sizej";
    /// Returns the index of this work-item's work-group.
    get_group_id = "_Z12get_group_idj";
    /// Returns the number of work-groups.
    get_group_count = "_Z14get_num_groupsj";
}

unsafe extern "C" {
    /// Waits until every work-item of the work-group has called it or has ended, and makes their stores to local and
    /// global memory visible.
    ///
    /// # Safety
    ///
    /// Other work-items write memory during the call, so no reference to that memory may be live.
    #[link_name = "__spirant_barrier"]
    pub fn barrier();
}

/// Returns a `*mut T` to uninitialized memory that the work-items of a work-group share.
///
/// Each use of the macro is one variable, as in `let tile = local_memory!([f32; 64]);`.
#[macro_export]
macro_rules! local_memory {
    ($type:ty) => {{
        // spirant moves a static whose name has this prefix to local memory.
        #[unsafe(export_name = concat!("__spirant_local.", module_path!(), ".", line!(), ".", column!()))]
        static mut MEMORY: ::core::mem::MaybeUninit<$type> = ::core::mem::MaybeUninit::uninit();
        (&raw mut MEMORY).cast::<$type>()
    }};
}
