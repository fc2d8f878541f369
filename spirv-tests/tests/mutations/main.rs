//! Mutated input gives a valid module or an error message: seeded mutations of real bitcode and text, with and without
//! debug info, each translated by the `spirant` binary in 2 GB of address space and 2 s of CPU time.
//!
//! `SPIRANT_MUTATIONS=FIRST..END` chooses other seeds. The input of a failure is kept in the target directory.

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use spirv_tests::{mutate, tools};

const SEEDS: &str = "0..1500";
const SOURCES: [&str; 2] = [include_str!("control.cl"), include_str!("builtins.cl")];
const MAX_CASE_BYTES: usize = 6000;
const FLAGS: [&[&str]; 5] = [
    &[],
    &[tools::VULKAN_FLAG],
    &["--spirv-ext=+all"],
    &["--spirv-ext=+all", "--spirv-debug-info-version=nonsemantic-shader-100"],
    &["--generic-pointers", "--spirv-max-version=1.2"],
];

/// Compiles the sources with typed and with opaque pointers.
fn compile_sources(flags: &[&str]) -> Result<Vec<Vec<u8>>> {
    // The compilation directory is in the debug info, where its length would shift all later bytes.
    let fixed = ["-cl-std=CL2.0", "-fdebug-compilation-dir=."];
    let variants = [(15, "-O2"), (tools::LLVM, "-O0"), (tools::LLVM, "-O2")];
    let jobs = SOURCES.iter().flat_map(|source| variants.map(|variant| (source, variant)));
    jobs.map(|(source, (version, level))| {
        tools::compile_opencl(version, source, &[&fixed, &[level][..], flags].concat())
    })
    .collect()
}

/// The short cases that translate.
fn read_cases() -> Result<Vec<Vec<u8>>> {
    let mut cases = BTreeMap::new();
    for topic in fs::read_dir(tools::get_workspace_root().join("spirv-tests/cases"))? {
        for file in fs::read_dir(topic?.path())? {
            let path = file?.path();
            if path.extension().is_some_and(|extension| extension == "ll") {
                cases.insert(path.clone(), fs::read(path)?);
            }
        }
    }
    let is_selected =
        |case: &Vec<u8>| case.len() <= MAX_CASE_BYTES && !String::from_utf8_lossy(case).contains("; ERROR:");
    Ok(cases.into_values().filter(is_selected).collect())
}

/// Returns whether `input` was translated. A crash, an invalid module or a missing message is an error.
fn translate_mutant(input: &[u8], flags: &[&str]) -> Result<bool> {
    let mut limited = tools::find_tool("prlimit")?;
    limited.args(["--as=2000000000", "--cpu=2", "--core=0"]).arg(tools::find_spirant()?.get_program());
    let output = tools::capture_output(limited.args(["-", "-o", "-"]).args(flags), input)?;
    let message = String::from_utf8_lossy(&output.stderr);
    if output.status.success() {
        return tools::validate_spirv(&output.stdout).map(|()| true);
    }
    ensure!(output.status.code() == Some(1), "{}: {message}", output.status);
    ensure!(
        output.stdout.is_empty() && message.contains("error"),
        "expected empty stdout and an error message, found: {message}"
    );
    Ok(false)
}

#[test]
fn a_mutation_gives_a_valid_module_or_an_error() -> Result<()> {
    let seeds = env::var("SPIRANT_MUTATIONS").unwrap_or(SEEDS.into());
    let (first, end) = seeds.split_once("..").context("SPIRANT_MUTATIONS: expected FIRST..END")?;
    let groups = [
        ("bitcode", compile_sources(&[])?),
        ("bitcode -g", compile_sources(&["-g"])?),
        ("text", compile_sources(&["-S"])?),
        ("text -g", compile_sources(&["-S", "-g"])?),
        ("cases", read_cases()?),
    ];
    let (mut failures, mut counts) = (Vec::new(), groups.each_ref().map(|group| (group.0, 0, 0)));
    for seed in first.parse::<usize>()?..end.parse()? {
        let (group, mut random) = (seed % groups.len(), Rng::with_seed(seed as u64));
        let original = random.choice(&groups[group].1).context("a group is empty")?;
        let mutant = match str::from_utf8(original) {
            Ok(text) if random.u8(..8) != 0 => mutate::mutate_text(text, &mut random).into_bytes(),
            _ => mutate::mutate_bytes(original, &mut random),
        };
        let flags = FLAGS[random.usize(..FLAGS.len())];
        match translate_mutant(&mutant, flags) {
            Ok(true) => counts[group].1 += 1,
            Ok(false) => counts[group].2 += 1,
            Err(error) => {
                let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("mutant-{seed}"));
                fs::write(&path, mutant)?;
                failures.push(format!("spirant {} {}: {error:#}", path.display(), flags.join(" ")));
            }
        }
    }
    println!("group, translated, rejected: {counts:?}");
    ensure!(failures.is_empty(), "{} failures:\n{}", failures.len(), failures.join("\n"));
    ensure!(
        counts.iter().all(|count| count.1 > 0 && count.2 > 0),
        "expected both translated and rejected mutants in each group"
    );
    Ok(())
}
