//! When memory is allocated and released, as `tracing_driver.c` sees it. The number on its lines is the memory's first word.

use std::mem;

use anyhow::Result;
use spirant_run::{Arg, Context, Range};
use spirv_tests::tools::{compile_hip, translate_ir};

use crate::{Driver, Test, open_context, translate_kernels};

pub const TESTS: &[Test] = &[
    (
        "host_memory_is_released_in_nested_order",
        host_memory_is_released_in_nested_order,
        Driver::Tracing(&["unmap", "release", "destroy 9", "dropped"]),
    ),
    (
        "host_memory_outlives_queued_work",
        host_memory_outlives_queued_work,
        Driver::Tracing(&["release", "destroy 42", "dropped"]),
    ),
    (
        "svm_outlives_its_buffer_and_queued_work",
        svm_outlives_its_buffer_and_queued_work,
        Driver::Tracing(&["allocate 8", "release", "destroy 42", "free 42"]),
    ),
    (
        "svm_outlives_a_kernel_that_has_its_address",
        svm_outlives_a_kernel_that_has_its_address,
        Driver::Tracing(&["allocate 8", "free 42"]),
    ),
    (
        "svm_under_a_leaked_buffer_is_not_freed",
        svm_under_a_leaked_buffer_is_not_freed,
        Driver::Tracing(&["allocate 8"]),
    ),
    ("svm_and_its_buffer_share_their_contents", svm_and_its_buffer_share_their_contents, Driver::Real),
    (
        "managed_storage_is_allocated_at_the_first_launch",
        managed_storage_is_allocated_at_the_first_launch,
        Driver::Tracing(&["loaded", "allocate 4", "allocate 12", "free 125", "free 1"]),
    ),
    (
        "managed_variables_start_with_their_initial_value",
        managed_variables_start_with_their_initial_value,
        Driver::Real,
    ),
];

/// Large enough that freeing it unmaps its pages, so that a use after the free crashes.
const HOST_WORDS: usize = 10 << 20;

/// Queues `slow_answer` and leaves it running.
fn start_slow_kernel(context: &Context, out: Arg<'_>) -> Result<()> {
    let program = context.program(&translate_kernels()?)?;
    drop(program.kernel("slow_answer")?.launch(&Range::new(&[1]), &[out])?);
    Ok(())
}

fn host_memory_is_released_in_nested_order() -> Result<()> {
    let context = open_context()?;
    // The box moves the buffer; the memory that the driver knows must stay where it is.
    let mut buffer = Box::new(context.host_buffer(&vec![7u32; HOST_WORDS])?);
    let mut mapping = buffer.map()?;
    assert_eq!(mapping[..4], 7u32.to_le_bytes());
    mapping[0] = 9;
    mem::forget(mapping);
    drop(buffer);
    println!("dropped");
    Ok(())
}

fn host_memory_outlives_queued_work() -> Result<()> {
    let context = open_context()?;
    let buffer = context.host_buffer(&vec![0u32; HOST_WORDS])?;
    start_slow_kernel(&context, Arg::Buffer(&buffer))?;
    drop(buffer);
    println!("dropped");
    Ok(())
}

fn svm_outlives_its_buffer_and_queued_work() -> Result<()> {
    let context = open_context()?;
    let mut svm = context.svm(&[0u32; 2])?;
    let buffer = svm.wrap()?;
    start_slow_kernel(&context, Arg::Buffer(&buffer))
}

fn svm_outlives_a_kernel_that_has_its_address() -> Result<()> {
    let context = open_context()?;
    let svm = context.svm(&[0u32; 2])?;
    start_slow_kernel(&context, Arg::Svm(&svm))
}

fn svm_under_a_leaked_buffer_is_not_freed() -> Result<()> {
    let context = open_context()?;
    let mut svm = context.svm(&[0u32; 2])?;
    mem::forget(svm.wrap()?);
    assert!(svm.wrap().is_err());
    Ok(())
}

fn svm_and_its_buffer_share_their_contents() -> Result<()> {
    let context = open_context()?;
    let program = context.program(&translate_kernels()?)?;
    let mut svm = context.svm(&[1f32, 2.0])?;
    for expected in [[3.0, 6.0], [9.0, 18.0]] {
        program.kernel("scale")?.run(&Range::new(&[2]), &[Arg::Buffer(&svm.wrap()?), 3f32.into()])?;
        assert_eq!(svm.read::<f32>()?, expected);
    }
    Ok(())
}

fn translate_counter(level: &str) -> Result<Vec<u8>> {
    translate_ir(&compile_hip(include_str!("counter.hip"), &[level])?, &[])
}

fn managed_storage_is_allocated_at_the_first_launch() -> Result<()> {
    let context = open_context()?;
    let program = context.program(&translate_counter("-O2")?)?;
    let (counter, advance) = (program.managed("counter")?, program.kernel("advance")?);
    counter.set(&[1000])?;
    assert_eq!(counter.get::<i32>()?, [1000]);
    assert!(counter.set(&[0i64]).is_err());
    assert!(!counter.is_allocated());
    println!("loaded");

    advance.run(&Range::new(&[1]), &[2.into()])?;
    assert!(counter.is_allocated());
    assert_eq!(counter.get::<i32>()?, [1300]);
    counter.set(&[105])?;
    advance.run(&Range::new(&[1]), &[1.into()])?;
    assert_eq!(counter.get::<i32>()?, [125]);
    Ok(())
}

fn managed_variables_start_with_their_initial_value() -> Result<()> {
    let context = open_context()?;
    let program = context.program(&translate_counter("-O0")?)?;
    assert_eq!(program.managed("steps")?.get::<i32>()?, [1, 20, 300]);
    program.kernel("advance")?.run(&Range::new(&[1]), &[1.into()])?;
    assert_eq!(program.managed("counter")?.get::<i32>()?, [27]);
    Ok(())
}
