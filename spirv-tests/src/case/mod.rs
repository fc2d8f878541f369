//! Running one case. Whatever its directives say, every output is validated, and is the same from text and bitcode.

mod directives;
mod expect;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use regex_lite::Regex;

use crate::device::{self, Call, Code, Outcome};
use crate::tools::{
    VULKAN_FLAG, capture_output, compile_opencl, disassemble_spirv, find_spirant, find_tool, run_command,
    validate_spirv,
};
use directives::Directives;

const DEFAULT_STANDARD: &str = "-cl-std=CL3.0";

/// The outcome of a case that did not fail.
#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Every check was made.
    Passed,
    /// It translates and validates, but this runtime cannot run it, for this reason.
    NotRun(String),
}

/// Whether a case runs a kernel, and so applies to Vulkan too.
pub fn is_executable(path: &Path) -> Result<bool> {
    let source = fs::read_to_string(path)?;
    let case = Case { path, source: &source, directives: Directives::parse(&source)?, is_vulkan: false };
    Ok(case.directives.errors.is_empty() && (case.has_reference()? || case.directives.expects_output()))
}

/// Checks a `.ll` or `.cl` file against its directives. Those that inspect the module apply only to OpenCL.
pub fn check_case(path: &Path, is_vulkan: bool) -> Result<Verdict> {
    let source = fs::read_to_string(path)?;
    let mut directives = Directives::parse(&source)?;
    if is_vulkan {
        directives.flags.retain(|flag| !flag.starts_with("--spirv-max-version"));
        directives.flags.push(VULKAN_FLAG);
        directives.errors = std::mem::take(&mut directives.vulkan_errors);
        (directives.checks, directives.check_nots) = Default::default();
    }
    let case = Case { path, source: &source, directives, is_vulkan };
    let mut modules = Vec::new();
    for variant in case.build_variants()? {
        let module = case.translate_variant(&variant).with_context(|| variant.name.clone())?;
        // Identical modules are executed once.
        modules.extend(
            module.filter(|new| modules.iter().all(|(_, old)| old != new)).map(|module| (variant.name, module)),
        );
    }
    case.execute_modules(modules)
}

/// The launch that a case's directives describe.
pub fn parse_call(source: &str) -> Result<Call> {
    Directives::parse(source)?.build_call()
}

struct Case<'a> {
    path: &'a Path,
    source: &'a str,
    directives: Directives<'a>,
    is_vulkan: bool,
}

/// The IR of a case, from one tool at one optimization level.
struct Variant {
    name: String,
    text: Vec<u8>,
    bitcode: Option<Vec<u8>>,
}

impl Case<'_> {
    fn is_opencl(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension == "cl")
    }

    /// Whether the OpenCL runtime's own compiler gives the expected results.
    fn has_reference(&self) -> Result<bool> {
        Ok(self.is_opencl() && Regex::new(r"\btest\s*\(")?.is_match(self.source))
    }

    /// The options that clang and the runtime's compiler share.
    fn get_compiler_options(&self) -> Vec<&str> {
        let mut options = self.directives.options.clone();
        if !options.iter().any(|option| option.starts_with("-cl-std=")) {
            options.push(DEFAULT_STANDARD);
        }
        options
    }

    fn build_variants(&self) -> Result<Vec<Variant>> {
        let versions = self.directives.versions.iter().copied();
        if !self.is_opencl() {
            return versions.map(|version| self.assemble_variant(version)).collect();
        }
        versions.flat_map(|version| ["-O0", "-O3"].map(|level| self.compile_variant(version, level))).collect()
    }

    fn assemble_variant(&self, version: u32) -> Result<Variant> {
        let (mut assembler, text) = (find_tool(&format!("llvm-as-{version}"))?, self.source.as_bytes());
        let bitcode = match (!self.directives.text_only).then(|| run_command(&mut assembler, text)) {
            // LLVM may also reject the IR of an `ERROR` case.
            Some(Err(_)) if !self.directives.errors.is_empty() => None,
            assembled => assembled.transpose()?,
        };
        Ok(Variant { name: format!("with LLVM {version}"), text: text.to_vec(), bitcode })
    }

    fn compile_variant(&self, version: u32, level: &str) -> Result<Variant> {
        let flags = [&[level][..], &self.get_compiler_options(), &self.directives.clang_flags].concat();
        let bitcode = (!self.directives.text_only).then(|| compile_opencl(version, self.source, &flags)).transpose()?;
        let text = compile_opencl(version, self.source, &[&flags[..], &["-S"]].concat())?;
        Ok(Variant { name: format!("with clang {version} at {level}"), text, bitcode })
    }

    /// Returns the checked module, or `None` if translation failed as expected.
    fn translate_variant(&self, variant: &Variant) -> Result<Option<Vec<u8>>> {
        let Directives { checks, check_nots, .. } = &self.directives;
        let module = self.run_spirant("ll", &variant.text).context("from text")?;
        if let Some(module) = &module {
            validate_spirv(module)?;
            if !checks.is_empty() || !check_nots.is_empty() {
                expect::check_lines(&disassemble_spirv(module)?, checks, check_nots)?;
            }
        }
        if let Some(bitcode) = &variant.bitcode {
            let other = self.run_spirant("bc", bitcode).context("from bitcode")?;
            if let (Some(module), Some(other)) = (&module, &other) {
                ensure!(
                    module == other,
                    "text and bitcode give different modules: {}",
                    describe_first_difference(module, other)?
                );
            }
        }
        Ok(module)
    }

    fn run_spirant(&self, extension: &str, ir: &[u8]) -> Result<Option<Vec<u8>>> {
        let directory = tempfile::tempdir()?;
        let input = directory.path().join(self.path.file_name().unwrap_or_default()).with_extension(extension);
        let output = input.with_extension("spv");
        fs::write(&input, ir)?;
        let mut command = find_spirant()?;
        // Flags may name files beside the case.
        command.current_dir(self.path.parent().context("the case's path has no parent directory")?);
        command.arg(input).arg("-o").arg(&output).args(&self.directives.flags);
        if self.directives.errors.is_empty() {
            run_command(&mut command, &[])?;
            return Ok(Some(fs::read(output)?));
        }
        let result = capture_output(&mut command, &[])?;
        let message = String::from_utf8_lossy(&result.stderr);
        ensure!(result.status.code() == Some(1), "expected exit status 1, found {}\n{message}", result.status);
        for error in &self.directives.errors {
            ensure!(message.contains(error), "expected `{error}` in the error message:\n{message}");
        }
        ensure!(!output.exists(), "a failed translation left an output file");
        Ok(None)
    }

    fn execute_modules(&self, modules: Vec<(String, Vec<u8>)>) -> Result<Verdict> {
        let Directives { expected, prints, ulps, .. } = &self.directives;
        let compares = self.has_reference()?;
        if modules.is_empty() || !(compares || self.directives.expects_output()) {
            return Ok(Verdict::Passed);
        }
        if let Some(reason) = self.find_skip_reason()? {
            return Ok(Verdict::NotRun(reason));
        }
        let reference = compares.then(|| self.run_reference()).transpose()?;
        let check = |module| {
            let outcome = self.launch_kernel(Code::Spirv(module))?;
            expect::check_words(&outcome.memory[0][0], expected.iter().copied(), *ulps)?;
            let printed: Vec<_> = outcome.printed.lines().map(str::trim).collect();
            ensure!(
                prints.is_empty() || printed == *prints,
                "expected the printed lines {prints:?}, found:\n{}",
                outcome.printed
            );
            reference.as_ref().map_or(Ok(()), |reference| self.compare_outcomes(&outcome, reference))
        };
        for (name, module) in modules {
            check(module).with_context(|| format!("{name}, on the device"))?;
        }
        Ok(Verdict::Passed)
    }

    /// Why the chosen runtime cannot run this case.
    fn find_skip_reason(&self) -> Result<Option<String>> {
        let Directives { requires, broken_on, .. } = &self.directives;
        if self.is_vulkan {
            if let Some((_, reason)) = broken_on.iter().find(|(runtime, _)| *runtime == "lavapipe") {
                return Ok(Some(format!("broken on lavapipe: {reason}")));
            } else if !self.has_reference()? {
                return Ok(None);
            }
        }
        if requires.is_empty() && broken_on.is_empty() {
            return Ok(None);
        }
        let device = device::describe_device()?;
        let missing = requires.iter().find(|name| !device.extensions.iter().any(|extension| extension == *name));
        let platform = device.platform.to_lowercase().replace("portable computing language", "pocl");
        let broken = broken_on.iter().find(|(runtime, _)| platform.contains(&runtime.to_lowercase()));
        let broken = broken.map(|(runtime, reason)| format!("broken on {runtime}: {reason}"));
        Ok(missing.map(|name| format!("the runtime does not support {name}")).or(broken))
    }

    fn launch_kernel(&self, code: Code) -> Result<Outcome> {
        device::execute_calls(code, vec![self.directives.build_call()?])
    }

    /// Runs the source through the runtime's own compiler.
    fn run_reference(&self) -> Result<Outcome> {
        let code = Code::Source { text: self.source.to_owned(), options: self.get_compiler_options().join(" ") };
        let outcome = self.launch_kernel(code).context("with the runtime's own compiler")?;
        let wrote = outcome.memory[0][0].iter().any(|&word| word != 0);
        ensure!(
            wrote || !outcome.printed.is_empty(),
            "the reference run writes only zeros to `out` and prints nothing"
        );
        Ok(outcome)
    }

    fn compare_outcomes(&self, outcome: &Outcome, reference: &Outcome) -> Result<()> {
        for (index, (actual, expected)) in outcome.memory[0].iter().zip(&reference.memory[0]).enumerate() {
            expect::check_words(actual, expected.iter().copied().map(Some), self.directives.ulps)
                .with_context(|| format!("buffer or image {index} differs from the reference run"))?;
        }
        let (actual, expected) = (&outcome.printed, &reference.printed);
        ensure!(actual == expected, "expected the printed text:\n{expected}\nfound:\n{actual}");
        Ok(())
    }
}

fn describe_first_difference(from_text: &[u8], from_bitcode: &[u8]) -> Result<String> {
    let (text, bitcode) = (disassemble_spirv(from_text)?, disassemble_spirv(from_bitcode)?);
    let mut pairs = text.lines().zip(bitcode.lines()).filter(|(line, _)| !line.starts_with("; Bound"));
    let difference = pairs.find(|(a, b)| a != b).map(|(a, b)| format!("\n   text: {a}\nbitcode: {b}"));
    Ok(difference.unwrap_or_else(|| "in their ids or length only".to_owned()))
}
