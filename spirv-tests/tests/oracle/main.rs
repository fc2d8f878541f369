//! What both readers read is what LLVM reads.
//!
//! Each input is read as text and as bitcode, verified, and printed back. LLVM then reprints that and the original, and
//! the two must agree word for word, but for what the IR model drops by design, which `code` lists. Metadata, which is
//! not printed back, is compared with LLVM's node by node.
//!
//! `SPIRANT_ORACLE` names more files or directories to check, separated as in `PATH`.

mod code;
mod listing;
mod metadata;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use libtest_mimic::{Arguments, Completion, Trial};
use listing::Listing;
use metadata::Keywords;
use regex_lite::{Captures, Regex};
use spirant_ir::{DataLayout, Input};
use spirant_read::Source;
use spirv_tests::tools::{assemble_ir, compile_opencl, find_llvm_tool, find_tool, run_command};

const SAMPLE: &str = include_str!("sample.ll");

/// Changes to the sample that the comparison must detect.
const MUTATIONS: [(&str, &str, &str); 18] = [
    ("comdat_selection", "comdat largest", "comdat samesize"),
    ("comdat_member", "comdat($group)", "comdat($variadic)"),
    ("call_site_attribute", "%callee(i8 signext", "%callee(i8 zeroext"),
    ("inline_assembly", "\"=r,0\"", "\"=r,r\""),
    ("flag", "add nuw nsw", "add nuw"),
    ("fast_math", "fmul nnan arcp", "fmul nnan"),
    ("alignment", "store volatile i32 %sum, ptr %slot, align 16", "store volatile i32 %sum, ptr %slot, align 8"),
    ("intrinsic_alignment", "ptr align 8 %slot", "ptr align 4 %slot"),
    ("ordering", "acq_rel acquire", "acq_rel monotonic"),
    ("scope", "syncscope(\"workgroup\")", "syncscope(\"device\")"),
    ("initializer", "i16 -2", "i16 -3"),
    ("struct_body", "<{ i8, i32 }>", "<{ i8, i64 }>"),
    ("operand", "sub i32 %sum, %b", "sub i32 %sum, %a"),
    ("parameter_attribute", "i8 signext %c", "i8 zeroext %c"),
    ("function_attribute", "noinline optnone", "noinline"),
    ("metadata", "!{i32 8, i32 4, i32 1}", "!{i32 8, i32 2, i32 1}"),
    ("debug_field", "name: \"counter\"", "name: \"count\""),
    ("debug_location", "line: 7, column: 3", "line: 7, column: 4"),
];

/// Text that prevents a comparison of its file, and the reason.
const INCOMPARABLE_CONSTRUCTS: [(&str, &str); 3] = [
    ("@llvm.fpbuiltin.", "only Intel's LLVM knows llvm.fpbuiltin, which is printed undeclared"),
    ("!nvvm.annotations", "LLVM upgrades !nvvm.annotations in its reader, and spirant afterwards"),
    ("= landingpad ", "the readers replace invoke with a call and a branch"),
];

fn main() -> Result<ExitCode> {
    let mut trials = vec![create_trial("sample".into(), || check_against_llvm(SAMPLE.as_bytes()))];
    for (name, old, new) in MUTATIONS {
        trials.push(create_trial(format!("mutation/{name}"), move || check_mutation_is_detected(old, new)));
    }
    for seed in 0..20 {
        let generate_module =
            move || run_command(find_llvm_tool("llvm-stress")?.args(["-size=300", &format!("-seed={seed}")]), &[]);
        trials.push(create_trial(format!("stress/{seed}"), move || check_against_llvm(&generate_module()?)));
    }
    for (version, level) in [13, 14, 15, 16, 19, 22].into_iter().flat_map(|it| [(it, "-O0"), (it, "-O2")]) {
        trials.push(create_trial(format!("clang/{version}{level}"), move || check_compiled_formats(version, level)));
    }
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("cases");
    for path in find_ir_files(&cases)? {
        let (name, text) = (format!("cases/{}", path.strip_prefix(&cases)?.display()), fs::read(&path)?);
        match String::from_utf8_lossy(&text).lines().find_map(|line| line.strip_prefix("; ERROR: ")).map(String::from) {
            Some(error) if name.starts_with("cases/invalid/") => {
                trials.push(create_trial(name, move || check_rejected(&text, &error)))
            }
            Some(_) => {}
            None => trials.push(create_file_trial(name, path)),
        }
    }
    for root in env::var_os("SPIRANT_ORACLE").iter().flat_map(env::split_paths) {
        trials.extend(
            find_ir_files(&root)?.into_iter().map(|path| create_file_trial(format!("extra/{}", path.display()), path)),
        );
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn create_trial(name: String, test: impl FnOnce() -> Result<()> + Send + 'static) -> Trial {
    Trial::test(name, || test().map_err(|error| format!("{error:#}").into()))
}

/// A file that only other versions of LLVM accept has no oracle, and shows as ignored.
fn create_file_trial(name: String, path: PathBuf) -> Trial {
    Trial::ignorable_test(name, move || {
        let ir = fs::read(path)?;
        find_llvm_tool("opt")?;
        let text = String::from_utf8_lossy(&ir);
        if let Some((_, reason)) = INCOMPARABLE_CONSTRUCTS.iter().find(|(pattern, _)| text.contains(pattern)) {
            return Ok(Completion::ignored_with(reason));
        }
        match Expected::from_ir(&ir) {
            Ok(expected) => expected.check_both_formats(&ir).map_err(|error| format!("{error:#}"))?,
            Err(error) => return Ok(Completion::ignored_with(format!("{error:#}").replace('\n', " "))),
        }
        Ok(Completion::Completed)
    })
}

fn find_ir_files(path: &Path) -> Result<Vec<PathBuf>> {
    if path.is_file() {
        let is_ir = path.extension().is_some_and(|extension| extension == "ll" || extension == "bc");
        return Ok(is_ir.then(|| path.into()).into_iter().collect());
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path).with_context(|| path.display().to_string())? {
        files.extend(find_ir_files(&entry?.path())?);
    }
    files.sort();
    Ok(files)
}

fn check_against_llvm(ir: &[u8]) -> Result<()> {
    Expected::from_ir(ir)?.check_both_formats(ir)
}

fn check_mutation_is_detected(old: &str, new: &str) -> Result<()> {
    ensure!(SAMPLE.contains(old), "the sample does not have `{old}`");
    let changed = SAMPLE.replacen(old, new, 1);
    match Expected::from_ir(SAMPLE.as_bytes())?.check_input(&assemble_ir(&changed)?, &mut Keywords::new()) {
        Ok(()) => bail!("`{new}` passed for `{old}`"),
        Err(error) if format!("{error:#}").contains("LLVM has") => Ok(()),
        Err(error) => Err(error),
    }
}

/// The text and the bitcode that one version of LLVM writes.
fn check_compiled_formats(version: u32, level: &str) -> Result<()> {
    let compile =
        |format_flag| compile_opencl(version, include_str!("sample.cl"), &["-cl-std=CL2.0", "-g", level, format_flag]);
    let (bitcode, mut keywords) = (compile("-c")?, Keywords::new());
    let expected = Expected::from_ir(&bitcode)?;
    expected.check_input(&bitcode, &mut keywords).context("as bitcode")?;
    expected.check_input(&compile("-S")?, &mut keywords).context("as text")
}

/// Invalid IR is invalid to LLVM too, and is rejected as text and as any bitcode that LLVM can be made to write for it.
fn check_rejected(text: &[u8], message: &str) -> Result<()> {
    let mut assembler = find_llvm_tool("llvm-as")?;
    ensure!(run_command(&mut assembler, text).is_err(), "LLVM accepts it");
    let text_only = String::from_utf8_lossy(text).contains("; TEXT-ONLY:");
    let bitcode = run_command(assembler.arg("-disable-verify"), text).ok().filter(|_| !text_only);
    for ir in [text].into_iter().chain(bitcode.as_deref()) {
        let error =
            read_ir(ir).and_then(|input| spirant_ir::dump::format_module(&*input)).err().context("it was accepted")?;
        ensure!(error.message().contains(message), "expected `{message}`, found: {error}");
    }
    Ok(())
}

fn read_ir(ir: &[u8]) -> spirant_ir::Result<Box<dyn Input + Send + '_>> {
    spirant_read::read(Source::from_bytes(ir), None)
}

fn is_bitcode(ir: &[u8]) -> bool {
    ir.starts_with(b"BC\xc0\xde")
}

/// LLVM's reading of one input.
struct Expected {
    text: String,
    /// For bitcode that is newer than the oracle's tools, the triple with which clang 23 replaces them.
    newer_triple: Option<String>,
}

impl Expected {
    fn from_ir(ir: &[u8]) -> Result<Self> {
        let input = is_bitcode(ir).then(|| read_ir(ir).ok()).flatten();
        let newer_triple =
            input.filter(|it| it.module().producer.starts_with("LLVM23")).map(|it| it.module().triple.clone());
        Ok(Self { text: reprint_with_llvm(ir, newer_triple.as_deref())?, newer_triple })
    }

    fn check_both_formats(&self, ir: &[u8]) -> Result<()> {
        let mut keywords = Keywords::new();
        if is_bitcode(ir) {
            self.check_input(ir, &mut keywords).context("as bitcode")?;
            return self.check_input(self.text.as_bytes(), &mut keywords).context("as text");
        }
        let bitcode = run_command(find_llvm_tool("llvm-as")?.arg("-disable-verify"), ir)?;
        Self::from_ir(&bitcode)?.check_input(&bitcode, &mut keywords).context("as bitcode")?;
        self.check_input(ir, &mut keywords).context("as text")
    }

    fn check_input(&self, ir: &[u8], keywords: &mut Keywords) -> Result<()> {
        let input = read_ir(ir)?;
        let module = input.module();
        let mut printed = spirant_ir::dump::format_module(&*input)?.replace("  ; #dbg_", "  call void (...) @dbg_");
        printed += "declare void @dbg_value(...)\ndeclare void @dbg_declare(...)\n";
        if module.typed_pointers {
            printed = replace_handles_with_pointers(&printed)?;
        }
        let reprinted = reprint_with_llvm(printed.as_bytes(), self.newer_triple.as_deref()).context("printed back")?;
        let (actual, expected) = (Listing::parse(&reprinted), Listing::parse(&self.text));
        if module.has_layout {
            let [actual, expected] = [&actual, &expected].map(|listing| DataLayout::parse(listing.layout));
            let (actual, expected) = (actual?, expected?);
            ensure!(actual == expected, "the layout is {actual}, and LLVM has {expected}");
        }
        ensure!(
            actual.comdats == expected.comdats,
            "the comdats are {:?}, and LLVM has {:?}",
            actual.comdats,
            expected.comdats
        );
        let (actual_lines, expected_lines) = (code::normalize_lines(&actual), code::normalize_lines(&expected));
        code::compare_lines(&actual_lines, &expected_lines)?;
        metadata::compare_metadata(&*input, &expected, &expected_lines, keywords)
    }
}

/// The IR as LLVM prints it.
fn reprint_with_llvm(ir: &[u8], newer_triple: Option<&str>) -> Result<String> {
    // The readers keep debug info that gives no version. It is dropped later, where it would be described.
    const AS_WRITTEN: [&str; 3] = ["-S", "-disable-verify", "-disable-auto-upgrade-debug-info"];
    let mut command = if newer_triple.is_some() { find_tool("clang-23")? } else { find_llvm_tool("opt")? };
    let has_layout = is_bitcode(ir) || String::from_utf8_lossy(ir).contains("target datalayout");
    match newer_triple {
        Some(triple) => command
            .args(["-cc1", "-x", "ir", "-emit-llvm", "-disable-llvm-passes", "-disable-llvm-verifier", "-o", "-"])
            .args(["-triple", triple]),
        None if has_layout => command.args(AS_WRITTEN),
        // Like `llvm-as`, and unlike `opt`, the reader takes no default alignments from the triple.
        None => command.args(AS_WRITTEN).arg("-data-layout=e"),
    };
    Ok(String::from_utf8_lossy(&run_command(&mut command, ir)?).into_owned())
}

/// LLVM reads a typed pointer to an image or the like as a plain pointer, in the address space that clang gave it.
fn replace_handles_with_pointers(text: &str) -> Result<String> {
    let get_pointer_type = |found: &Captures| match &found[1] {
        "Image" | "SampledImage" | "Pipe" | "PipeStorage" | "VmeImageINTEL" => "ptr addrspace(1)",
        "Sampler" => "ptr addrspace(2)",
        _ => "ptr",
    };
    Ok(Regex::new(r#"target\("spirv\.(\w+)"[^)]*\)"#)?.replace_all(text, get_pointer_type).into_owned())
}
