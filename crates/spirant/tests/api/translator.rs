//! One translator: its inputs, its options, its report, and its reuse.

use crate::support::*;
use spirant::{ArgumentKind, Capability, ErrorKind, Extension, Extensions, Input, Options, Translator, Version};
use spirv_tests::tools::{LLVM, compile_opencl, disassemble_spirv};
use std::sync::mpsc;

fn format_simple_module() -> Vec<u8> {
    format_module(&(format_constant_function("", "f", 1) + &format_calling_kernel(&["f"])))
}

#[test]
fn report_describes_module() {
    let source = "typedef struct { char tag; double wide; } Pair;
        kernel void first(global double *out, constant int *table, local int *shared, Pair pair,
                          float3 lanes, sampler_t s) {
            *out = pair.wide;
        }
        kernel void second(void) {}";
    let ir = compile_opencl(LLVM, source, &["-O2", "-cl-kernel-arg-info"]).unwrap();
    let linked = link_with(&mut Translator::default(), &[ir], &[]).unwrap();
    assert_eq!(linked.list_kernel_names(), ["first", "second"]);
    let Linked { spirv, report } = linked;
    let arguments: Vec<_> = report.kernels[0].arguments.iter().map(|it| (&*it.name, &*it.type_name, it.kind)).collect();
    let expected = [
        ("out", "double*", ArgumentKind::Global),
        ("table", "int*", ArgumentKind::Constant),
        ("shared", "int*", ArgumentKind::Local),
        ("pair", "Pair", ArgumentKind::Value { size: 16 }),
        ("lanes", "float3", ArgumentKind::Value { size: 16 }),
        ("s", "sampler_t", ArgumentKind::Handle),
    ];
    assert_eq!(arguments, expected);
    assert_eq!((report.bytes, &report.version.word().to_le_bytes()[..]), (spirv.len() as u64, &spirv[4..8]));
    let text = disassemble_spirv(&spirv).unwrap();
    let declared: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("OpCapability ")).collect();
    assert_eq!(report.capabilities.iter().map(|capability| capability.name()).collect::<Vec<_>>(), declared);
    assert!(report.capabilities.contains(Capability::Float64) && report.extensions == Extensions::NONE);
}

#[test]
fn output_is_independent_of_input_source() {
    let (ir, file) = (format_simple_module(), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&file, &ir).unwrap();
    for input in [Input::from_bytes(ir.clone()), Input::open(&file).unwrap(), Input::from_reader(&ir[..]).unwrap()] {
        let mut spirv = Vec::new();
        Translator::default().translate(input, &mut spirv).unwrap();
        assert_eq!(spirv, spirant::translate(&ir, &Options::default()).unwrap());
    }
    assert_fails(Input::open("absent.bc"), ErrorKind::Io, "absent.bc: ");
}

#[test]
fn translator_is_reusable_after_error() {
    let expected = spirant::translate(&format_simple_module(), &Options::default()).unwrap();
    let wide = "define double @wide(double %x) {\n  ret double %x\n}\n".to_owned();
    let mut translator = Translator::default();
    for (ir, kind) in [
        (b"\x03\x02\x23\x07".to_vec(), ErrorKind::NotIr),
        (format_module("nonsense"), ErrorKind::Malformed),
        (b"target triple = \"x86_64\"".to_vec(), ErrorKind::Target),
        (format_module(&(wide.clone() + "define i32 @f() {\n  ret void\n}")), ErrorKind::Invalid),
        (
            format_module(&(wide.clone() + "define void @f(ptr %f) {\n  call void %f()\n  ret void\n}")),
            ErrorKind::NotAllowed,
        ),
        (format_module(&(wide + "@cycle = addrspace(1) global ptr addrspace(1) @cycle")), ErrorKind::Unsupported),
    ] {
        let mut written = Vec::new();
        assert_fails(translator.translate(Input::from_bytes(ir), &mut written), kind, "");
        assert!(written.is_empty());
        assert_eq!(
            link_with(&mut translator, &[format_simple_module()], &[]).unwrap().spirv,
            expected,
            "after {kind:?}"
        );
    }
    assert_fails(translator.translate(Input::from_bytes(format_simple_module()), &mut [0; 40][..]), ErrorKind::Io, "");
    assert_eq!(link_with(&mut translator, &[format_simple_module()], &[]).unwrap().spirv, expected);
}

#[test]
fn options_can_change_between_translations() {
    let indirect = [format_module("define void @f(ptr %f) {\n  call void %f()\n  ret void\n}")];
    let mut translator = Translator::default();
    assert!(translator.options.apply_extensions("+all").is_empty());
    let report = link_with(&mut translator, &indirect, &[]).unwrap().report;
    assert_eq!(report.extensions.iter().collect::<Vec<_>>(), [Extension::SPV_INTEL_function_pointers]);
    assert!(translator.options.apply_extensions("-all, khr").is_empty());
    assert_fails(link_with(&mut translator, &indirect, &[]), ErrorKind::NotAllowed, "SPV_INTEL_function_pointers");
}

#[test]
fn extension_groups_exclude_opt_in_extensions() {
    let mut options = Options::default();
    for (list, is_allowed) in [("all,khr", false), ("+SPV_KHR_fma,all", true), ("-khr", false)] {
        assert!(options.apply_extensions(list).is_empty());
        assert_eq!(options.extensions.contains(Extension::SPV_KHR_fma), is_allowed, "{list}");
    }
}

#[test]
fn max_version_is_minimum_of_options_and_triples() {
    let ballot = "declare <4 x i32> @_Z16sub_group_balloti(i32)
        define <4 x i32> @f() {\n  %mask = call <4 x i32> @_Z16sub_group_balloti(i32 1)\n  ret <4 x i32> %mask\n}";
    let mut translator = Translator::default();
    assert_eq!(link_with(&mut translator, &[format_module(ballot)], &[]).unwrap().report.version, Version::V1_3);
    let old = b"target triple = \"spirv64v1.2-unknown-unknown\"".to_vec();
    assert_fails(link_with(&mut translator, &[format_module(ballot), old], &[]), ErrorKind::NotAllowed, "1.3");
    translator.options.max_version = Version::V1_2;
    assert_fails(link_with(&mut translator, &[format_module(ballot)], &[]), ErrorKind::NotAllowed, "1.3");
}

#[test]
fn progress_increases_to_total() {
    let ((sender, receiver), mut translator) = (mpsc::channel(), Translator::default());
    translator.on_progress(move |progress| sender.send((progress.done, progress.total)).unwrap());
    let ir: String = (0..9000).map(|number| format_constant_function("", &format!("f{number}"), number)).collect();
    link_with(&mut translator, &[format_module(&ir)], &[]).unwrap();
    let steps: Vec<_> = receiver.try_iter().collect();
    assert!(steps.len() > 1 && steps.is_sorted() && steps.ends_with(&[(9000, 9000)]), "{steps:?}");
}
