//! Generated programs give the host's results on the device, and the comparison notices when they do not.

use anyhow::Result;
use clap::ValueEnum;
use spirv_tests::differential::{
    Executor, FailureKind, ProgramSpec, check_programs, launch_batch, run_batch_on_device, run_batch_on_host,
    run_batch_on_vulkan, to_words, translate_sources,
};
use spirv_tests::generate::{Addressing, Batch, Feature, Program, Sources};
use spirv_tests::tools;

/// Ten programs for each kind of addressing.
fn create_specs() -> Vec<ProgramSpec> {
    (240..260).chain(400..410).map(ProgramSpec::new).collect()
}

fn assert_matches_host(specs: &[ProgramSpec], executor: Executor) {
    let failures: Vec<_> = check_programs(specs, executor).iter().map(ToString::to_string).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn each_feature_matches_the_host() {
    for &feature in Feature::value_variants() {
        let specs: Vec<_> =
            (0..10).map(|seed| ProgramSpec { seed, steps: vec![0, 1], feature: Some(feature) }).collect();
        assert_matches_host(&specs, &run_batch_on_device);
    }
}

#[test]
fn the_device_agrees_with_the_host() {
    assert_matches_host(&create_specs(), &run_batch_on_device);
}

#[test]
fn vulkan_agrees_with_the_host() {
    // lavapipe's compile time grows quickly with the size of a kernel.
    let restrict = |spec| ProgramSpec { steps: vec![0, 1], feature: Some(Feature::NoFloats), ..spec };
    assert_matches_host(&create_specs().into_iter().map(restrict).collect::<Vec<_>>(), &run_batch_on_vulkan);
}

#[test]
fn optimization_preserves_the_host_results() {
    assert_matches_host(&create_specs(), &run_batch_on_host);
}

/// A translator that emits `OpFAdd` for `OpFSub`.
fn run_miscompiled(sources: &Sources, batch: &Batch) -> Result<Vec<u8>> {
    const HEADER_WORDS: usize = 5;
    const F_ADD: u32 = 5 << 16 | 129;
    const F_SUB: u32 = 5 << 16 | 131;
    let mut module = to_words(&translate_sources(sources)?);
    let mut position = HEADER_WORDS;
    while let Some(first) = module.get_mut(position) {
        if *first == F_SUB {
            *first = F_ADD;
        }
        position += (*first >> 16) as usize;
    }
    let module: Vec<_> = module.iter().flat_map(|word| word.to_le_bytes()).collect();
    tools::validate_spirv(&module)?;
    launch_batch(module, batch)
}

#[test]
fn an_injected_miscompile_is_detected_and_reduced() {
    let specs: Vec<_> = (0..40).map(ProgramSpec::new).collect();
    let failures = check_programs(&specs, &run_miscompiled);
    let failure = failures
        .into_iter()
        .next()
        .expect("expected a failure with OpFSub replaced by OpFAdd")
        .reduce(&run_miscompiled);
    assert!(matches!(failure.kind, FailureKind::Difference { .. }), "{failure}");
    assert!(failure.spec.steps.len() <= 2, "expected at most 2 steps, found {:?}", failure.spec);
    assert!(
        check_programs(&[failure.spec], &run_batch_on_device).is_empty(),
        "the program fails without the miscompile too"
    );
}

#[test]
fn any_entropy_gives_a_program_that_translates_to_a_valid_module() {
    let mut random = fastrand::Rng::with_seed(0);
    let mut inputs = vec![Vec::new(), vec![0; 2000], vec![0xff; 2000]];
    inputs.extend((0..30).map(|index| (0..index * 60).map(|_| random.u8(..)).collect()));
    for addressing in [Addressing::Spaces, Addressing::Mixed, Addressing::Flat] {
        let generate_program = |(index, bytes): (usize, &Vec<u8>)| {
            Program::new(&format!("p{index}"), addressing, None, &mut bytes.as_slice())
        };
        let programs: Vec<_> = inputs.iter().enumerate().map(generate_program).collect();
        translate_sources(&Batch(&programs).format_sources()).unwrap();
    }
}
