//! Differential testing: a generated program must write the same bytes on the device, as generated and after
//! `opt -O3`, as it does on the host.

mod cache;
mod host;

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::{Context, Result};
pub use host::{run_batch_on_host, run_kernel_on_host};

use crate::device::{Call, Code, execute_calls_with_env};
use crate::generate::{Addressing, Batch, Feature, Program, SeededEntropy, Sources};
use crate::tools;

/// LLVM 22's verifier rejects calls of kernels, which older versions of clang emit. spirant's verifier still runs.
const DISABLE_VERIFY: &str = "--disable-verify";

/// Runs the sources of a batch, and returns the contents of `out`.
pub type Executor<'a> = &'a dyn Fn(&Sources, &Batch) -> Result<Vec<u8>>;

/// The parameters that determine a program.
#[derive(Clone, Debug)]
pub struct ProgramSpec {
    /// The seed.
    pub seed: u64,
    /// The indices of the steps that are kept.
    pub steps: Vec<u64>,
    /// The feature to which the steps are restricted.
    pub feature: Option<Feature>,
}

impl ProgramSpec {
    /// The whole program.
    pub fn new(seed: u64) -> Self {
        Self { seed, steps: (0..SeededEntropy::STEP_COUNT).collect(), feature: None }
    }

    /// All programs of a batch have the same addressing, so it changes only between runs of seeds.
    fn addressing(&self) -> Addressing {
        match (self.feature.filter(|&feature| feature != Feature::NoFloats), self.seed % 500) {
            (Some(Feature::Escapes), _) | (None, 250..400) => Addressing::Mixed,
            (None, 400..) => Addressing::Flat,
            _ => Addressing::Spaces,
        }
    }

    /// Generates the program.
    pub fn generate_program(&self) -> Program {
        Program::new(
            &format!("p{}", self.seed),
            self.addressing(),
            self.feature,
            &mut SeededEntropy::new(self.seed, self.steps.clone()),
        )
    }
}

/// The form in which a program is executed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// As generated.
    Generated,
    /// After `opt -O3`.
    Optimized,
}

impl Form {
    /// Returns the sources of `batch` in this form. The optimized form has no flags, so flat programs test both
    /// `--generic-pointers` and its automatic selection.
    pub fn build_sources(self, batch: &Batch) -> Result<Sources> {
        let mut sources = batch.format_sources();
        if self == Form::Optimized {
            sources.flags.clear();
            for module in sources.inputs.iter_mut().chain(&mut sources.libraries) {
                let optimized = cache::get_or_compute(&*module, || {
                    let mut optimizer = tools::find_llvm_tool("opt")?;
                    tools::run_command(optimizer.args(["-O3", "-S", DISABLE_VERIFY]), module.as_bytes())
                })?;
                *module = String::from_utf8(optimized)?;
            }
        }
        Ok(sources)
    }
}

/// How a program failed.
#[derive(Debug)]
pub enum FailureKind {
    /// A tool rejected the program or its translation, or crashed.
    Error(anyhow::Error),
    /// The first result that differs.
    Difference {
        /// The operation that computed the result.
        operation: String,
        /// The host's bytes.
        expected: Vec<u8>,
        /// The executor's bytes.
        actual: Vec<u8>,
    },
}

/// A program that failed.
#[derive(Debug)]
pub struct Failure {
    /// The program.
    pub spec: ProgramSpec,
    /// The first of its forms that failed.
    pub form: Form,
    /// How it failed.
    pub kind: FailureKind,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "seed {}, {:?}: ", self.spec.seed, self.form)?;
        let format_hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
        match &self.kind {
            FailureKind::Error(error) => write!(f, "{error:#}"),
            FailureKind::Difference { operation, expected, actual } => {
                write!(f, "{operation}\n  expected {}\n  actual   {}", format_hex(expected), format_hex(actual))
            }
        }
    }
}

/// Writes each module to `directory/PREFIX{index}.ll`, and returns the paths.
fn write_modules(directory: &Path, prefix: &str, modules: &[String]) -> Result<Vec<PathBuf>> {
    let write_module = |(index, module)| {
        fs::create_dir_all(directory)?;
        let path = directory.join(format!("{prefix}{index}.ll"));
        fs::write(&path, module)?;
        Ok(path)
    };
    modules.iter().enumerate().map(write_module).collect()
}

/// Writes all modules but the first input to `directory`, and returns the translator's arguments for them.
fn write_secondary_modules(sources: &Sources, directory: &Path) -> Result<Vec<String>> {
    let inputs = write_modules(directory, "input", &sources.inputs[1..])?;
    let libraries = write_modules(directory, "library", &sources.libraries)?;
    let inputs = inputs.iter().map(|path| path.display().to_string());
    let libraries = libraries.iter().map(|path| format!("--library={}", path.display()));
    Ok(inputs.chain(libraries).chain(sources.flags.iter().map(ToString::to_string)).collect())
}

/// Links, translates and validates `sources`.
pub fn translate_sources(sources: &Sources) -> Result<Vec<u8>> {
    let directory = tempfile::tempdir()?;
    let arguments = write_secondary_modules(sources, directory.path())?;
    tools::translate_ir(sources.inputs[0].as_bytes(), &arguments.iter().map(String::as_str).collect::<Vec<_>>())
}

/// Converts bytes to little-endian words.
pub fn to_words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

/// Runs a translation of `batch` on the device.
pub fn launch_batch(module: Vec<u8>, batch: &Batch) -> Result<Vec<u8>> {
    let call = Call::new("test", batch.output_size().div_ceil(4).max(1), &to_words(&batch.input()));
    let call = Call { global: vec![batch.0.len()], ..call };
    // Intel's runtime would spend most of its time vectorizing across work-items, though each work-group has one.
    let outcome = execute_calls_with_env(Code::Spirv(module), vec![call], &[("CL_CONFIG_CPU_VECTORIZER_MODE", "1")])?;
    Ok(outcome.memory[0][0].iter().flat_map(|word| word.to_le_bytes()).collect())
}

/// The default executor: translates, validates and runs on the device.
pub fn run_batch_on_device(sources: &Sources, batch: &Batch) -> Result<Vec<u8>> {
    launch_batch(translate_sources(sources)?, batch)
}

/// Like [`run_batch_on_device`], on Vulkan.
pub fn run_batch_on_vulkan(sources: &Sources, batch: &Batch) -> Result<Vec<u8>> {
    let mut sources = sources.clone();
    sources.flags.push(tools::VULKAN_FLAG);
    run_batch_on_device(&sources, batch)
}

/// Checks both forms of each program, with as few runs of the tools as their failures allow.
pub fn check_programs(specs: &[ProgramSpec], executor: Executor) -> Vec<Failure> {
    let mut failures: Vec<_> = specs
        .chunk_by(|first, second| first.addressing() == second.addressing())
        .flat_map(|batch| check_batch(batch, &[Form::Generated, Form::Optimized], executor))
        .collect();
    failures.sort_by_key(|failure| (failure.spec.seed, failure.form == Form::Optimized));
    failures.dedup_by_key(|failure| failure.spec.seed);
    failures
}

fn check_batch(specs: &[ProgramSpec], forms: &[Form], executor: Executor) -> Vec<Failure> {
    let programs: Vec<_> = specs.iter().map(ProgramSpec::generate_program).collect();
    let batch = Batch(&programs);
    // An error does not identify its program, so the batch is bisected.
    let bisect = |forms: &[Form], error| match specs {
        [spec] => vec![Failure { spec: spec.clone(), form: forms[0], kind: FailureKind::Error(error) }],
        _ => specs.chunks(specs.len().div_ceil(2)).flat_map(|half| check_batch(half, forms, executor)).collect(),
    };
    let expected =
        match run_batch_on_host(&batch.format_sources(), &batch).context("the reference run on the host failed") {
            Ok(expected) => expected,
            Err(error) => return bisect(forms, error),
        };
    let check_form = |&form: &Form| match form.build_sources(&batch).and_then(|sources| executor(&sources, &batch)) {
        Ok(actual) => find_differences(&programs, &expected, &actual)
            .map(|(index, kind)| Failure { spec: specs[index].clone(), form, kind })
            .collect(),
        Err(error) => bisect(&[form], error),
    };
    forms.iter().flat_map(check_form).collect()
}

/// Returns the index and the first differing result of each program that has one.
fn find_differences(
    programs: &[Program],
    expected: &[u8],
    actual: &[u8],
) -> impl Iterator<Item = (usize, FailureKind)> {
    let mut end = 0;
    programs.iter().enumerate().filter_map(move |(index, program)| {
        let part = end..end + program.output_size();
        end = part.end;
        let (expected, actual) = (&expected[part.clone()], &actual[part]);
        let mismatch_index = expected.iter().zip(actual).position(|(expected, actual)| expected != actual)?;
        // A stray write to the gap after a result counts against that result.
        let output = program.outputs().iter().rfind(|output| output.bytes.start <= mismatch_index)?;
        let bytes = output.bytes.start..output.bytes.end.max(mismatch_index + 1);
        let (expected, actual) = (expected[bytes.clone()].to_vec(), actual[bytes].to_vec());
        Some((index, FailureKind::Difference { operation: output.operation.clone(), expected, actual }))
    })
}

impl Failure {
    /// Removes every step that is not needed to reproduce the same kind of failure.
    pub fn reduce(mut self, executor: Executor) -> Self {
        let mut size = self.spec.steps.len();
        while size > 1 {
            size = size.div_ceil(2);
            for dropped in self.spec.steps.clone().chunks(size) {
                let mut spec = self.spec.clone();
                spec.steps.retain(|step| !dropped.contains(step));
                if spec.steps.is_empty() {
                    continue;
                }
                let smaller = check_batch(&[spec], &[self.form], executor).pop();
                let kind = std::mem::discriminant(&self.kind);
                self = smaller.filter(|smaller| std::mem::discriminant(&smaller.kind) == kind).unwrap_or(self);
            }
        }
        self
    }
}

/// Writes `form` of a program to `directory/SEED.ll` as a case that expects the host's results, and returns its path.
/// Further modules go to `directory/SEED/`.
pub fn write_case(spec: &ProgramSpec, form: Form, directory: &Path) -> Result<PathBuf> {
    let programs = [spec.generate_program()];
    let batch = Batch(&programs);
    let format_hex = |bytes: &[u8]| to_words(bytes).iter().map(|word| format!(" {word:08x}")).collect::<String>();
    let (input, output) =
        (format_hex(&batch.input()), format_hex(&run_batch_on_host(&batch.format_sources(), &batch)?));
    let (sources, stem) = (form.build_sources(&batch)?, directory.join(spec.seed.to_string()));
    // Paths in `FLAGS` are relative to the case's directory.
    let prefix = directory.join("").display().to_string();
    let arguments = write_secondary_modules(&sources, &stem)?;
    let flags: String =
        arguments.iter().map(|argument| format!("; FLAGS: {}\n", argument.replacen(&prefix, "", 1))).collect();
    let calls_kernel = sources.inputs[0].contains("call spir_kernel");
    let flags = flags + if calls_kernel { "; TEXT-ONLY: llvm-as rejects calls of kernels\n" } else { "" };
    let path = stem.with_extension("ll");
    fs::create_dir_all(directory)?;
    fs::write(&path, format!("{flags}; IN:{input}\n; OUT:{output}\n{}", sources.inputs[0]))?;
    Ok(path)
}
