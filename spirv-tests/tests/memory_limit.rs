//! `--memory-limit` is a ceiling on the peak resident set size of the process, and does not change the output.
//! `scripts/bench.sh memory-limit` checks the same on every growth shape, with a release build.

use anyhow::{Context, Result, ensure};
use spirv_tests::tools;

/// The approximate peak of an empty translation in a release build. A debug build's code is larger, so the limits here
/// are relative to the measured peak of an empty translation.
const RELEASE_BASE_KIB: u64 = 4 << 10;

#[derive(Clone, Copy, Debug)]
enum Scope {
    Process,
    Translation,
}

/// The module, or the error message.
type Outcome = Result<Vec<u8>, String>;

/// Returns the outcome of a translation, and its peak resident set size in KiB.
fn measure_translation(ir: &[u8], flags: &[&str]) -> Result<(Outcome, u64)> {
    let mut timed = tools::find_tool("time")?;
    timed.args(["--quiet", "--format=%M"]).arg(tools::find_spirant()?.get_program());
    let output = tools::capture_output(timed.args(["-", "-o", "-"]).args(flags), ir)?;
    let stderr = String::from_utf8(output.stderr)?;
    let peak_kib = stderr.lines().last().context("expected a peak from `time`, found no output")?.parse()?;
    Ok((if output.status.success() { Ok(output.stdout) } else { Err(stderr) }, peak_kib))
}

/// Translates under the equivalent of a limit of `mebibytes` in a release build, and checks the peak against it.
fn translate_under_limit(ir: &[u8], scope: Scope, mebibytes: u64, jobs: &str) -> Result<Outcome> {
    let base_kib = measure_translation(make_module(&make_function("small", "i32", 1)).as_bytes(), &[])?.1;
    let max_peak_kib = (mebibytes << 10) + base_kib.saturating_sub(RELEASE_BASE_KIB);
    let (limit_kib, scope_flags) = match scope {
        Scope::Process => (max_peak_kib, &[][..]),
        Scope::Translation => (mebibytes << 10, &["--estimate-memory"][..]),
    };
    let limit_flag = format!("--memory-limit={limit_kib}K");
    let (outcome, peak_kib) = measure_translation(ir, &[&[&limit_flag, "--jobs", jobs], scope_flags].concat())?;
    ensure!(peak_kib <= max_peak_kib, "{scope:?}: expected a peak of at most {max_peak_kib} KiB, found {peak_kib} KiB");
    Ok(outcome)
}

fn make_module(text: &str) -> String {
    format!("target triple = \"spir64\"\n{text}")
}

fn make_function(name: &str, ty: &str, instruction_count: usize) -> String {
    let body: String =
        (0..instruction_count).map(|index| format!("%v{} = mul {ty} %v{index}, %v0\n", index + 1)).collect();
    format!("define {ty} @{name}({ty} %v0) {{\n{body}ret {ty} %v{instruction_count}\n}}\n")
}

/// Checks that `text` exceeds a limit of 12 MiB in both formats and scopes, with `expected` in the error message. The
/// command's watchdog may end a run in process scope first, with a generic message.
fn assert_exceeds_limit(text: &str, expected: &str) -> Result<()> {
    let text = make_module(text);
    for ir in [tools::assemble_ir(&text)?, text.into_bytes()] {
        for scope in [Scope::Process, Scope::Translation] {
            let outcome = translate_under_limit(&ir, scope, 12, "2")?;
            let message = outcome.err().with_context(|| format!("{scope:?}: expected an error, found a module"))?;
            let subject = matches!(scope, Scope::Translation).then_some(expected);
            for part in subject.into_iter().chain(["cannot fit in the memory limit"]) {
                ensure!(message.contains(part), "{scope:?}: expected `{part}` in: {message}");
            }
        }
    }
    Ok(())
}

#[test]
fn output_is_independent_of_the_limit() -> Result<()> {
    let get_size = |index: usize| if index % 100 == 50 { 15_000 } else { 100 };
    let text: String = (0..300).map(|index| make_function(&format!("f{index}"), "i32", get_size(index))).collect();
    let bitcode = tools::assemble_ir(&make_module(&text))?;
    let (expected, _) = measure_translation(&bitcode, &[])?;
    ensure!(expected.is_ok(), "without a limit: {:?}", expected.err());
    for scope in [Scope::Process, Scope::Translation] {
        for (mebibytes, jobs) in [(14, "1"), (14, "4"), (64, "4"), (400, "4")] {
            let actual = translate_under_limit(&bitcode, scope, mebibytes, jobs)?;
            ensure!(actual == expected, "{scope:?}, {mebibytes} MiB, {jobs} threads: {:?}", actual.err());
        }
    }
    Ok(())
}

#[test]
fn accepts_a_limit_slightly_above_the_peak() -> Result<()> {
    let bitcode = tools::assemble_ir(&make_module(&make_function("long", "i32", 300_000)))?;
    let (expected, peak_kib) = measure_translation(&bitcode, &["-j1"])?;
    let (actual, _) = measure_translation(&bitcode, &[&format!("--memory-limit={}K", peak_kib * 13 / 10)])?;
    ensure!(expected.is_ok() && actual == expected, "with a peak of {peak_kib} KiB: {:?}", actual.err());
    Ok(())
}

#[test]
fn rejects_a_long_function() -> Result<()> {
    assert_exceeds_limit(&make_function("long", "i32", 300_000), "@long")
}

#[test]
fn rejects_a_function_that_legalization_expands() -> Result<()> {
    let text = make_function("small", "i32", 1) + &make_function("wide", "i2048", 100);
    assert_exceeds_limit(&text, "in @wide: the function")
}

#[test]
fn rejects_a_large_symbol_table() -> Result<()> {
    assert_exceeds_limit(&(0..150_000).map(|index| format!("declare void @f{index}()\n")).collect::<String>(), "tables")
}

#[test]
fn rejects_a_large_initializer() -> Result<()> {
    let elements: Vec<_> = (0..300_000).map(|number| format!("{{ i32 }} {{ i32 {number} }}")).collect();
    assert_exceeds_limit(&format!("@table = addrspace(1) global [300000 x {{ i32 }}] [{}]", elements.join(",")), "")
}

#[test]
fn rejects_the_debug_info_of_a_large_class() -> Result<()> {
    let indices = 10..30_000;
    let format_member =
        |index| format!("!{index} = !DIDerivedType(tag: DW_TAG_member, name: \"m{index}\", baseType: !5)\n");
    let members: String = indices.clone().map(format_member).collect();
    let elements = indices.map(|index| format!("!{index}")).collect::<Vec<_>>().join(", ");
    let text = format!(
        "!llvm.dbg.cu = !{{!0}}
        !llvm.module.flags = !{{!1}}
        !0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !2, emissionKind: FullDebug, retainedTypes: !{{!3}})
        !1 = !{{i32 2, !\"Debug Info Version\", i32 3}}
        !2 = !DIFile(filename: \"class.cl\", directory: \"/\")
        !3 = !DICompositeType(tag: DW_TAG_class_type, name: \"c\", file: !2, elements: !4)
        !4 = !{{{elements}}}
        !5 = !DIBasicType(name: \"int\", size: 32, encoding: DW_ATE_signed)
        {members}"
    );
    assert_exceeds_limit(&text, "the debug info")
}

#[test]
fn rejects_large_entry_point_interfaces() -> Result<()> {
    const COUNT: usize = 2_000;
    let repeat = |format_line: fn(usize) -> String| (0..COUNT).map(format_line).collect::<String>();
    let variables = repeat(|index| format!("@g{index} = addrspace(1) global i32 0\n"));
    let stores = repeat(|index| format!("store i32 1, ptr addrspace(1) @g{index}\n"));
    let kernels = repeat(|index| format!("define spir_kernel void @k{index}() {{\ncall void @f()\nret void\n}}\n"));
    // DenormPreserve requires SPIR-V 1.4, where an entry point lists every variable that it reaches.
    let mode = "!spirv.ExecutionMode = !{!0}\n!0 = !{ptr @k0, i32 4459, i32 32}";
    assert_exceeds_limit(
        &format!("{variables}define void @f() {{\n{stores}ret void\n}}\n{kernels}{mode}"),
        "interfaces",
    )
}
