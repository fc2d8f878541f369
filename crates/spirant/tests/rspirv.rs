//! The rspirv module assembles to the binary that the translator writes.

use spirant::rspirv::binary::Assemble;
use spirant::{Extension, Extensions, Input, Translator};
use spirv_tests::tools::{LLVM, compile_opencl, get_workspace_root};
use std::fs;

/// Returns whether `ir` translates.
fn check_round_trip(name: &str, ir: &[u8]) -> bool {
    let (mut translator, mut bytes) = (Translator::default(), Vec::new());
    translator.options.extensions = Extensions::ALL;
    // rspirv cannot represent the constants of the first, and its grammar predates the others.
    for extension in
        [Extension::SPV_INTEL_arbitrary_precision_integers, Extension::SPV_KHR_poison_freeze, Extension::SPV_KHR_abort]
    {
        translator.options.extensions.remove(extension);
    }
    let Ok(written) = translator.translate(Input::from_bytes(ir), &mut bytes) else { return false };
    let (module, report) = translator.link_to_rspirv([Input::from_bytes(ir).named(name)], &[]).expect(name);
    assert_eq!(report.kernels, written.kernels, "{name}");
    assert_eq!(module.header.as_ref().unwrap().version(), (report.version.major, report.version.minor), "{name}");
    // rspirv puts its own name in the header.
    let reassembled: Vec<_> = module.assemble().into_iter().flat_map(u32::to_le_bytes).collect();
    assert!(reassembled[12..] == bytes[12..], "{name} assembles to other words");
    true
}

#[test]
fn every_case_round_trips() {
    let topics = fs::read_dir(get_workspace_root().join("spirv-tests/cases")).unwrap();
    let cases = topics.flat_map(|topic| fs::read_dir(topic.unwrap().path()).unwrap()).map(|case| case.unwrap().path());
    let cases = cases.filter(|path| path.extension().is_some_and(|extension| extension == "ll"));
    assert!(cases.filter(|path| check_round_trip(&path.to_string_lossy(), &fs::read(path).unwrap())).count() > 50);
}

#[test]
fn debug_info_and_pointers_into_variables_are_kept() {
    let source = "
        global int table[4][4];
        global int *global inside[] = {&table[1][2], &table[0][0]};
        kernel void test(global int *out) { int chosen = *inside[*out]; *out = chosen; }";
    assert!(check_round_trip("source", &compile_opencl(LLVM, source, &["-cl-std=CL2.0", "-O0", "-g"]).unwrap()));
}
