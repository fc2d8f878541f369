//! The loader uses only the features that a device reports, here those of `limited_driver.c`.

use anyhow::Result;
use spirant_run::{Arg, Range, SvmSupport};

use crate::{Driver, Test, open_context, translate_kernels};

pub const TESTS: &[Test] = &[
    (
        "opencl_1_2_device_runs_spirv",
        opencl_1_2_device_runs_spirv,
        Driver::Limited(&["build with '-cl-fp32-correctly-rounded-divide-sqrt '"]),
    ),
    ("float_atomics_follow_the_capability_queries", float_atomics_follow_the_capability_queries, Driver::Limited(&[])),
];

fn opencl_1_2_device_runs_spirv() -> Result<()> {
    let context = open_context()?;
    assert_eq!(context.device().svm, SvmSupport::None);
    let values = context.buffer(&[1f32, 2.0])?;
    let program = context.program(&translate_kernels()?)?;
    program.kernel("scale")?.run(&Range::new(&[2]), &[Arg::Buffer(&values), 3f32.into()])?;
    assert_eq!(values.read::<f32>()?, [3.0, 6.0]);
    Ok(())
}

fn float_atomics_follow_the_capability_queries() -> Result<()> {
    assert_eq!(open_context()?.device().spirv_extensions, ["SPV_EXT_shader_atomic_float_add"]);
    Ok(())
}
