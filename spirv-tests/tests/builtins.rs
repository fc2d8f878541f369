//! Calls every overload that clang's `opencl-c.h` declares, and checks that the output is valid and imports none of them.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;

use anyhow::{Result, ensure};
use regex_lite::Regex;
use spirv_tests::tools;

/// Many calls share a function, as the validator is quadratic in the number of functions. A Vulkan kernel has at most 63
/// local-memory arguments.
const CALLS_PER_FUNCTION: usize = 63;

/// The extensions that opencl-c.h knows, but clang does not enable by default.
const EXTRA_EXTENSIONS: [&str; 5] = [
    "cl_intel_bfloat16_conversions",
    "cl_intel_subgroup_buffer_prefetch",
    "cl_intel_subgroup_local_block_io",
    "cl_intel_subgroups_char",
    "cl_intel_subgroups_long",
];

/// SPIR-V has nothing for AMD's media functions, which stay imports.
const WITHOUT_AMD: &str = "-cl-ext=+all,-cl_amd_media_ops,-cl_amd_media_ops2";

const PRELUDE: &str = "#include <opencl-c.h>
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_intel_device_side_avc_motion_estimation : enable
";

/// The extensions of the builtins that have no expansion.
const REQUIRED_EXTENSIONS: &str = "--spirv-ext=+SPV_INTEL_bfloat16_conversion,\
    +SPV_INTEL_subgroups,+SPV_INTEL_subgroup_buffer_prefetch,+SPV_KHR_shader_clock,+SPV_KHR_subgroup_rotate";

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Overload {
    name: String,
    params: Vec<String>,
}

fn list_overloads(clang: u32, flags: &[&str]) -> Result<Vec<Overload>> {
    let dump = tools::compile_opencl(clang, PRELUDE, &[flags, &["-fsyntax-only", "-Xclang", "-ast-dump"]].concat())?;
    let declaration = Regex::new(r" (\w+) '[^(']*\(([^)]*)\)")?;
    let dump = String::from_utf8(dump)?;
    let declarations = dump.lines().filter(|line| line.get(1..).is_some_and(|line| line.starts_with("-FunctionDecl")));
    let overloads = declarations.map(|line| {
        let found =
            declaration.captures(line).unwrap_or_else(|| panic!("expected a function declaration, found {line}"));
        let params = found[2].split(", ").filter(|param| !["void", "", "..."].contains(param));
        Overload { name: found[1].into(), params: params.map(strip_parameter_address_space).collect() }
    });
    Ok(overloads.collect::<BTreeSet<_>>().into_iter().collect())
}

fn strip_parameter_address_space(param: &str) -> String {
    match param.rsplit_once('*') {
        Some((pointee, _)) => format!("{pointee}*"),
        None => param.replace("__private ", ""),
    }
}

/// Generates a function that makes `calls`, with one parameter for each argument type.
fn generate_caller(number: usize, calls: &[Overload]) -> Result<String> {
    let types = Vec::from_iter(calls.iter().flat_map(|call| &call.params).collect::<BTreeSet<_>>());
    let params = types.iter().enumerate().map(|(index, ty)| format!("{ty} a{index}"));
    let mut source = format!("void calls{number}({}) {{\n", Vec::from_iter(params).join(", "));
    for Overload { name, params } in calls {
        let mut args = Vec::from_iter(params.iter().map(|ty| format!("a{}", types.partition_point(|&it| it < ty))));
        if let Some(size) = args.last_mut().filter(|_| name.contains("clustered")) {
            *size = "4u".into();
        }
        writeln!(source, "  (void){name}({});", args.join(", "))?;
    }
    Ok(source + "}\n")
}

/// The validator rejects every type of motion estimation, and the level in a write to a mipmapped image, though the
/// extensions define them.
fn is_rejected_by_validator(Overload { name, params }: &Overload) -> bool {
    name.contains("_avc_") || name.contains("_ime_") || name.starts_with("write_image") && params.len() == 4
}

/// Compiles calls of the selected overloads to IR. Fails if fewer than `min_count` are found.
fn compile_calls(clang: u32, options: &[&str], is_selected: fn(&Overload) -> bool, min_count: usize) -> Result<String> {
    let defines = EXTRA_EXTENSIONS.map(|name| format!("-D{name}"));
    let mut flags = vec!["-cl-no-stdinc", "-O0", "-w", "-Xclang", WITHOUT_AMD];
    flags.extend(options.iter().copied().chain(defines.iter().map(String::as_str)));
    let overloads = Vec::from_iter(list_overloads(clang, &flags)?.into_iter().filter(is_selected));
    ensure!(overloads.len() >= min_count, "expected at least {min_count} overloads, found {}", overloads.len());
    let callers =
        overloads.chunks(CALLS_PER_FUNCTION).enumerate().map(|(number, calls)| generate_caller(number, calls));
    let source = PRELUDE.to_owned() + &callers.collect::<Result<String>>()?;

    let ir = String::from_utf8(tools::compile_opencl(clang, &source, &[&flags[..], &["-S"]].concat())?)?;
    let declared = ir.lines().filter(|line| line.starts_with("declare ") && !line.contains("@llvm.")).count();
    // A few overloads differ only in a typedef.
    ensure!(declared * 100 >= overloads.len() * 99, "{} overloads became {declared} declarations", overloads.len());
    println!("{} overloads", overloads.len());
    Ok(ir)
}

fn ensure_no_imports(module: &[u8]) -> Result<()> {
    let text = tools::disassemble_spirv(module)?;
    let imports = Vec::from_iter(text.lines().filter(|line| line.ends_with(" Import")));
    ensure!(imports.is_empty(), "expected no imports, found:\n{}", imports.join("\n"));
    Ok(())
}

fn check_overloads(clang: u32, options: &[&str], spirant_flags: &[&str], min_count: usize) -> Result<()> {
    let ir = compile_calls(clang, options, |overload| !is_rejected_by_validator(overload), min_count)?;
    ensure_no_imports(&tools::translate_ir(ir.as_bytes(), spirant_flags)?)
}

/// The overloads that Vulkan cannot express. docs/vulkan.md lists them with the reasons.
fn is_missing_on_vulkan(overload @ Overload { name, params }: &Overload) -> bool {
    const ENQUEUE_TYPES: [&str; 3] = ["queue_t", "clk_event_t", "reserve_id_t"];
    let takes_image = params.first().is_some_and(|param| param.contains("image"));
    is_rejected_by_validator(overload)
        || params.iter().any(|param| ENQUEUE_TYPES.iter().any(|ty| param.contains(ty)))
        || ["ndrange_", "get_default_queue", "create_user_event"].iter().any(|prefix| name.starts_with(prefix))
        || name.starts_with("intel_sub_group_block_") && takes_image
}

/// Makes each caller a kernel that stores every result. An event cannot be an argument, so it becomes an integer.
fn convert_to_kernels(ir: &str) -> Result<String> {
    let call = Regex::new(r"(?m)^  (%\w+) = call spir_func (?:\w+ )*?(<[^>]+>|\w+) @.*$")?;
    let ir = call.replace_all(ir, "$0\n  store volatile $2 $1, ptr addrspace(1) null");
    let event = Regex::new(r#"(?m)^((?:define|  store) .*)target\("spirv.Event"\) "#)?;
    Ok(event.replace_all(&ir, "${1}i64 ").replace("spir_func void @calls", "spir_kernel void @calls"))
}

#[test]
fn translates_for_vulkan() -> Result<()> {
    let ir = compile_calls(tools::LLVM, &["-cl-std=CL3.0"], |overload| !is_missing_on_vulkan(overload), 12000)?;
    let flags = [tools::VULKAN_FLAG, "--spirv-ext=+SPV_KHR_shader_clock"];
    tools::translate_ir(convert_to_kernels(&ir)?.as_bytes(), &flags).map(drop)
}

#[test]
fn translates_overloads_that_the_validator_rejects() -> Result<()> {
    let directory = tempfile::tempdir()?;
    let (input, output) = (directory.path().join("input.ll"), directory.path().join("output.spv"));
    fs::write(&input, compile_calls(tools::LLVM, &["-cl-std=CL2.0"], is_rejected_by_validator, 150)?)?;
    let allowed = "--spirv-ext=+SPV_INTEL_device_side_avc_motion_estimation";
    tools::run_command(tools::find_spirant()?.arg(input).arg("-o").arg(&output).arg(allowed), &[])?;
    ensure_no_imports(&fs::read(output)?)
}

#[test]
fn translates_opencl_c_1_2_with_32_bit_pointers() -> Result<()> {
    check_overloads(tools::LLVM, &["-cl-std=CL1.2", "--target=spir"], &[REQUIRED_EXTENSIONS], 9000)
}

#[test]
fn translates_opencl_c_2_0_with_every_extension() -> Result<()> {
    check_overloads(tools::LLVM, &["-cl-std=CL2.0"], &["--spirv-ext=+all"], 12000)
}

#[test]
fn translates_opencl_c_3_0() -> Result<()> {
    check_overloads(tools::LLVM, &["-cl-std=CL3.0"], &[REQUIRED_EXTENSIONS, "--spirv-max-version=1.3"], 12000)
}

#[test]
fn translates_cpp_for_opencl() -> Result<()> {
    check_overloads(tools::LLVM, &["-cl-std=CLC++2021"], &[REQUIRED_EXTENSIONS], 12000)
}

#[test]
fn translates_handles_as_opaque_pointers() -> Result<()> {
    check_overloads(16, &["-cl-std=CL2.0", "-Xclang", "-opaque-pointers"], &[REQUIRED_EXTENSIONS], 12000)
}
