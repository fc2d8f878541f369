//! The bitcode of each version of clang reads as its text does, and corruption gives an error, never a panic.

mod describe;

use anyhow::{Context, Result, ensure};
use spirant_ir::ErrorKind;
use spirant_read::Source;
use spirv_tests::tools;

const SAMPLE: &str = include_str!("sample.cl");

fn compile_sample(version: u32, flags: &[&str]) -> Result<Vec<u8>> {
    tools::compile_opencl(version, SAMPLE, &[&["-cl-std=CL2.0", "-fno-discard-value-names"], flags].concat())
}

fn describe_source(source: Source) -> Result<String> {
    describe::describe_input(&*spirant_read::read(source, None)?)
}

fn ensure_equal(first: &str, second: &str) -> Result<()> {
    let difference = first.lines().zip(second.lines()).find(|(first, second)| first != second);
    ensure!(first == second, "first difference: {difference:#?}");
    Ok(())
}

fn compare_bitcode_with_text(version: u32) -> Result<()> {
    for flags in [&["-O0", "-g"][..], &["-O2"], &["-O2", "-g", "-cl-fast-relaxed-math"]] {
        let bitcode = describe_source(Source::from_bytes(compile_sample(version, flags)?))?;
        let text = describe_source(Source::from_bytes(compile_sample(version, &[flags, &["-S"]].concat())?))?;
        ensure_equal(&bitcode, &text).with_context(|| format!("with {flags:?}"))?;
        ensure!(bitcode.contains("cmpxchg") && bitcode.contains("DILocalVariable") == flags.contains(&"-g"));
    }
    Ok(())
}

macro_rules! versions {
    ($($name:ident = $version:literal,)*) => {$(
        #[test]
        fn $name() -> Result<()> {
            compare_bitcode_with_text($version)
        }
    )*};
}

versions! { clang_13 = 13, clang_14 = 14, clang_15 = 15, clang_16 = 16, clang_19 = 19, clang_22 = 22, }

#[test]
fn typed_pointers_give_the_handles_of_newer_clang() -> Result<()> {
    let signature = |version| {
        let description = describe_source(Source::from_bytes(compile_sample(version, &["-O0"])?))?;
        let line = description.lines().find(|line| line.contains("@blur(")).context("no kernel")?;
        anyhow::Ok(line.split("target(").skip(1).map(|rest| rest.split(')').take(1).collect()).collect::<Vec<String>>())
    };
    let newer = signature(19)?;
    ensure!(newer.len() == 3 && newer == signature(14)?, "{newer:?}");
    Ok(())
}

#[test]
fn a_large_file_reads_as_its_bytes_do() -> Result<()> {
    let table: String = (0..40_000u32).map(|index| format!("{},", index.wrapping_mul(0x9e37_79b9))).collect();
    let mut program = format!("constant uint table[] = {{{table}}};\n");
    for index in 0..400 {
        program += &format!("struct S{index} {{ int m{index}; }};\n");
        program += &format!("int f{index}(global struct S{index} *s) {{ return table[s->m{index}]; }}\n");
    }
    let bitcode = tools::compile_opencl(tools::LLVM, &program, &["-O0", "-g"])?;
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, &bitcode)?;
    let on_disk = Source::open(&file)?;
    ensure!(on_disk.heap_bytes() == 0, "the file is small enough to be read whole");
    ensure_equal(&describe_source(on_disk)?, &describe_source(Source::from_bytes(bitcode))?)
}

#[test]
fn corrupt_bitcode_never_panics() -> Result<()> {
    const FLIP_COUNT: usize = 1000;
    const TRUNCATION_COUNT: usize = 100;
    let samples =
        [compile_sample(14, &["-O1", "-g"])?, compile_sample(19, &["-O1"])?, compile_sample(22, &["-O1", "-g"])?];
    let check = move || {
        let mut random = fastrand::Rng::with_seed(1);
        for sample in samples {
            let mut rejected = 0;
            for _ in 0..FLIP_COUNT {
                let mut corrupted = sample.clone();
                corrupted[random.usize(..sample.len())] ^= 1 << random.u8(..8);
                rejected += usize::from(describe_source(Source::from_bytes(corrupted)).is_err());
            }
            assert!((FLIP_COUNT / 5..FLIP_COUNT).contains(&rejected), "{rejected} flips were rejected");
            for _ in 0..TRUNCATION_COUNT {
                let truncated = Source::from_bytes(&sample[..random.usize(4..sample.len() - 8)]);
                assert_eq!(
                    spirant_read::read(truncated, None).err().map(|error| error.kind()),
                    Some(ErrorKind::Malformed)
                );
            }
        }
    };
    ensure!(std::thread::Builder::new().stack_size(256 << 10).spawn(check)?.join().is_ok(), "the reader panicked");
    Ok(())
}
