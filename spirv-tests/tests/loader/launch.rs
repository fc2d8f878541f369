//! Building and launching: signatures, errors and threads.

use std::assert_matches;
use std::sync::Barrier;
use std::thread;

use anyhow::Result;
use spirant_run::{Addressing, Arg, Context, Error, Filter, Module, Number, Param, Range, Texel, ValueType};
use spirv_tests::tools::{LLVM, compile_opencl};

use crate::{Driver, KERNELS, Test, open_context, translate_kernels};

pub const TESTS: &[Test] = &[
    ("signatures_are_read_from_the_module", signatures_are_read_from_the_module, Driver::Real),
    ("every_argument_kind_is_passed", every_argument_kind_is_passed, Driver::Real),
    ("invalid_launches_are_rejected", invalid_launches_are_rejected, Driver::Real),
    ("build_error_includes_the_log", build_error_includes_the_log, Driver::Real),
    ("corrupted_modules_do_not_panic", corrupted_modules_do_not_panic, Driver::Real),
    ("threads_use_separate_contexts", threads_use_separate_contexts, Driver::Real),
    ("threads_share_one_kernel", threads_share_one_kernel, Driver::Real),
];

const THREADS: u8 = 4;
const DOUBLE2: Number = Number { float: true, bits: 64, lanes: 2 };

fn signatures_are_read_from_the_module() -> Result<()> {
    let module = Module::parse(&translate_kernels()?)?;
    let (_, parameters) = module.kernels().iter().find(|(name, _)| name == "every_kind").unwrap();
    let [Param::Buffer(_), Param::Buffer(_), rest @ ..] = &parameters[..] else { panic!("{parameters:?}") };
    let char = Number { float: false, bits: 8, lanes: 1 };
    let values =
        [ValueType::Number(char), ValueType::Number(DOUBLE2), ValueType::Aggregate(48), ValueType::Aggregate(5)];
    assert_eq!(rest, [&[Param::Local][..], &values.map(Param::Value), &[Param::Image, Param::Sampler]].concat());
    Ok(())
}

fn every_argument_kind_is_passed() -> Result<()> {
    let context = open_context()?;
    let table = context.buffer(&[1i32])?;
    let image = context.image(Texel::Int, 2, 1, &[0, 0, 0, 0, 0, 600_000, 0, 0])?;
    let sampler = context.sampler(false, Addressing::ClampToEdge, Filter::Nearest)?;
    let mut padded = [0; 48];
    padded[36..38].copy_from_slice(&4000i16.to_le_bytes());
    let packed = [&[0][..], &50_000i32.to_le_bytes()].concat();
    for program in [context.program(&translate_kernels()?)?, context.program_from_source(KERNELS, "")?] {
        let out = context.buffer(&[0i64])?;
        let pair = Arg::Number(DOUBLE2, [0.0, 300.0].map(f64::to_le_bytes).concat());
        let memory = [Arg::Buffer(&out), Arg::Buffer(&table), Arg::Local(4)];
        let values = [20i8.into(), pair, Arg::Bytes(&padded), Arg::Bytes(&packed)];
        let args = [&memory[..], &values, &[Arg::Image(&image), Arg::Sampler(&sampler)]].concat();
        assert!(!program.kernel("every_kind")?.run(&Range::new(&[1]), &args)?.is_zero());
        assert_eq!(out.read::<i64>()?, [654_321]);
    }
    Ok(())
}

fn invalid_launches_are_rejected() -> Result<()> {
    let (context, other) = (open_context()?, open_context()?);
    let program = context.program(&translate_kernels()?)?;
    let (values, foreign) = (context.buffer(&[1f32; 8])?, other.buffer(&[1f32; 8])?);
    let expect_error = |name, range: &Range, args: &[Arg<'_>], expected: &str| {
        let message = program.kernel(name).and_then(|kernel| kernel.run(range, args)).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    };
    let (all, buffer, two) = (Range::new(&[8]), || Arg::Buffer(&values), || Arg::from(2f32));
    expect_error("scal", &all, &[], "no kernel is named `scal`; the program has scale, ");
    expect_error("scale", &all, &[buffer()], "expected 2 arguments (a buffer, f32), found 1");
    expect_error("scale", &all, &[buffer(), 2i32.into()], "argument 1 of kernel `scale`: expected f32, found i32");
    expect_error("scale", &all, &[buffer(), 2f64.into()], "expected f32, found f64");
    expect_error("scale", &all, &[1u64.into(), two()], "argument 0 of kernel `scale`: expected a buffer, found i64");
    expect_error("scale", &all, &[Arg::Buffer(&foreign), two()], "belongs to another context");
    expect_error("scale", &Range::new(&[]), &[buffer(), two()], "1 to 3 dimensions");
    expect_error("scale", &Range::new(&[0]), &[buffer(), two()], "expected nonzero work sizes");
    expect_error("scale", &all.clone().local(&[1, 1]), &[buffer(), two()], "expected 1 dimensions");
    expect_error("scale", &all.clone().local(&[1 << 30]), &[buffer(), two()], "local size: expected at most");
    expect_error("fixed_group", &all.clone().local(&[2]), &[buffer(), Arg::Local(4)], "local size: expected [4, 1, 1]");
    expect_error("fixed_group", &all, &[buffer(), Arg::Local(usize::MAX)], "local memory: expected at most");
    assert_eq!(values.read::<f32>()?, [1.0; 8]);

    program.kernel("fixed_group")?.run(&all, &[buffer(), Arg::Local(4)])?;
    assert_eq!(values.read::<u32>()?[0], 4);
    Ok(())
}

fn build_error_includes_the_log() -> Result<()> {
    let error = open_context()?.program_from_source("kernel void k() { no_such_name; }", "").unwrap_err();
    assert_matches!(&error, Error::Build { log, .. } if log.contains("no_such_name"));
    Ok(())
}

fn corrupted_modules_do_not_panic() -> Result<()> {
    let module = translate_kernels()?;
    for length in 0..module.len() {
        // A prefix without an entry point is a complete module.
        let is_rejected = Module::parse(&module[..length]).map_or(true, |prefix| prefix.kernels().is_empty());
        assert!(is_rejected, "the first {length} bytes were accepted");
    }
    let mut error_count = 0;
    for (index, byte) in (0..module.len()).flat_map(|index| [0, 0xff].map(|byte| (index, byte))) {
        let mut corrupted = module.clone();
        corrupted[index] = byte;
        error_count += usize::from(Module::parse(&corrupted).is_err());
    }
    assert!(error_count > 0);
    Ok(())
}

/// Runs `work` on several threads, which start together.
fn run_concurrently(work: impl Fn(f32) -> Result<()> + Sync) -> Result<()> {
    let start = Barrier::new(THREADS.into());
    let worker = |index: u8| {
        start.wait();
        work(f32::from(index) + 2.0)
    };
    thread::scope(|scope| {
        let threads: Vec<_> = (0..THREADS).map(|index| scope.spawn(move || worker(index))).collect();
        threads.into_iter().try_for_each(|thread| thread.join().unwrap())
    })
}

fn scale_repeatedly(context: &Context, kernel: spirant_run::Kernel<'_, '_>, factor: f32) -> Result<()> {
    for _ in 0..50 {
        let values = context.buffer(&[3f32; 64])?;
        kernel.run(&Range::new(&[64]), &[Arg::Buffer(&values), factor.into()])?;
        assert_eq!(values.read::<f32>()?, [3.0 * factor; 64]);
    }
    Ok(())
}

fn threads_use_separate_contexts() -> Result<()> {
    let bitcode = compile_opencl(LLVM, KERNELS, &["-O2"])?;
    run_concurrently(|factor| {
        let context = open_context()?;
        let program = context.program(&spirant::translate(&bitcode, &spirant::Options::default())?)?;
        scale_repeatedly(&context, program.kernel("scale")?, factor)
    })
}

fn threads_share_one_kernel() -> Result<()> {
    let context = open_context()?;
    let program = context.program(&translate_kernels()?)?;
    let kernel = program.kernel("scale")?;
    run_concurrently(|factor| scale_repeatedly(&context, kernel, factor))
}
