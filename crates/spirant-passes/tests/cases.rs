//! Data-file tests of the passes: IR in, IR out.
//!
//! A case is `cases/PASS/NAME.ll`. The pipeline runs on each function up to and including `PASS`, and the printed
//! functions, or the error, must equal `NAME.expected`. `SPIRANT_BLESS=1` rewrites that file instead. The
//! environment is Vulkan if only that has the pass, and for `inline`, which few OpenCL kernels trigger.
//!
//! | directive | meaning |
//! |---|---|
//! | `; ENABLE: NAME ...` | sets fields of `Legality`, `generic_pointers`, `narrow_atomics` or `no_contraction`, `no_inlining` |
//! | `; LINK: FILE ...` | links further inputs, relative to the case's directory |

use bumpalo::Bump;
use libtest_mimic::{Arguments, Failed, Trial};
use spirant_ir::{MemoryBudget, ProgramFeatures, ReadOptions, Result, Tables, print, verify};
use spirant_link::{Program, Roots, Walk};
use spirant_passes::pipeline::{Pass, get_passes, run_passes};
use spirant_passes::{Environment, Legality, PassContext, ProgramContext, Target, Workarounds};
use spirant_read::Source;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Default)]
struct CaseOptions {
    environment: Environment,
    legality: Legality,
    generic_pointers: bool,
    narrow_atomics: bool,
    no_contraction: bool,
    no_inlining: bool,
}

fn parse_directive<'t>(text: &'t str, prefix: &'t str) -> impl Iterator<Item = &'t str> {
    text.lines().filter_map(move |line| line.strip_prefix(prefix)).flat_map(str::split_whitespace)
}

fn parse_options(text: &str) -> Result<CaseOptions, Failed> {
    let mut options = CaseOptions::default();
    for name in parse_directive(text, "; ENABLE:") {
        *match name {
            "arbitrary_width_integers" => &mut options.legality.arbitrary_width_integers,
            "function_pointers" => &mut options.legality.function_pointers,
            "bfloat" => &mut options.legality.bfloat,
            "atomic_float_add" => &mut options.legality.atomic_float_add,
            "variable_length_arrays" => &mut options.legality.variable_length_arrays,
            "generic_pointers" => &mut options.generic_pointers,
            "narrow_atomics" => &mut options.narrow_atomics,
            "no_inlining" => &mut options.no_inlining,
            "no_contraction" => &mut options.no_contraction,
            _ => return Err(format!("unknown option {name} in ENABLE").into()),
        } = true;
    }
    Ok(options)
}

/// Links the inputs, runs `passes` on every function, and prints the results.
fn print_rewritten_functions(paths: &[PathBuf], passes: &[Pass], options: &CaseOptions) -> Result<String> {
    let inputs = paths.iter().map(|path| spirant_read::read(Source::open(path)?, None)).collect::<Result<Vec<_>>>()?;
    let pointer_bits = inputs[0].module().pool.layout().pointer_bits(0);
    let mut program = Program::new(pointer_bits);
    for input in &inputs {
        verify::module(input.module())?;
        program.add_unit(&**input, None, false)?;
    }
    spirant_link::resolve_symbols(&mut program, |_| false)?;
    let target = Target {
        environment: options.environment,
        pointer_bits,
        legality: options.legality,
        workarounds: Workarounds::new(options.environment),
    };

    let roots = Roots::find(&program, &[])?;
    let mut features = ProgramFeatures::empty();
    features.set(ProgramFeatures::GENERIC_POINTERS, options.generic_pointers);
    features.set(ProgramFeatures::NARROW_ATOMICS, options.narrow_atomics);
    features.run_with_restarts(|attempt| {
        let mut context = ProgramContext::new(&program, target, attempt);
        context.allows_contraction = !options.no_contraction;
        context.summarize(Walk {
            program: &program,
            roots: &roots,
            max_threads: 1,
            budget: MemoryBudget::default(),
        })?;
        if options.no_inlining {
            context.inline_plan = Default::default();
        }
        let restarts = if attempt == features { String::new() } else { format!("; restarted with {attempt:?}\n") };
        Ok(restarts + &print_program(&context, passes)?)
    })
}

fn print_program(program: &ProgramContext, passes: &[Pass]) -> Result<String> {
    let mut output = String::new();
    for unit in program.units() {
        let (module, mut reader) = (unit.module, unit.input.create_reader());
        for (id, _) in
            module.all_globals().filter(|(_, global)| global.as_function().is_some() && global.is_definition())
        {
            let (mut pool, arena) = (module.pool.overlay(Tables::default()), Bump::new());
            let body = reader.read_body(id, ReadOptions { debug: true, names: false }, &mut pool, &arena)?;
            let cfg = verify::body(module, &pool, &body, &arena)?;
            let context = PassContext::new(program, unit.symbol(id));
            let (body, _) = run_passes(passes, (body, cfg), &mut pool, &arena, &context, None)?;
            verify::rewritten_body(module, &pool, &body, &arena)?;
            output += &print::function(module, &pool, &body);
        }
    }
    Ok(output)
}

fn run_case(path: &Path, environment: Environment, passes: &[Pass]) -> Result<(), Failed> {
    let text = fs::read_to_string(path)?;
    let linked_paths = parse_directive(&text, "; LINK:").map(|name| path.with_file_name(name));
    let paths: Vec<_> = [path.to_owned()].into_iter().chain(linked_paths).collect();
    let actual = print_rewritten_functions(&paths, passes, &CaseOptions { environment, ..parse_options(&text)? })
        .unwrap_or_else(|error| format!("error: {error}\n"));
    let (actual, expected_path) = (actual.trim_start(), path.with_extension("expected"));
    if std::env::var_os("SPIRANT_BLESS").is_some() {
        return Ok(fs::write(expected_path, actual)?);
    }
    if fs::read_to_string(&expected_path)? != actual {
        return Err(format!("the output differs from {}:\n{actual}", expected_path.display()).into());
    }
    Ok(())
}

fn list_directory(directory: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(directory).unwrap_or_else(|error| panic!("{}: {error}", directory.display()));
    let mut paths: Vec<_> = entries.map(|entry| entry.expect("the directory is readable").path()).collect();
    paths.sort();
    paths
}

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let mut trials = Vec::new();
    for directory in list_directory(&root) {
        let find_pass = |environment| {
            Some((environment, get_passes(environment).iter().position(|pass| directory.ends_with(pass.name))?))
        };
        let on_opencl = find_pass(Environment::OpenCl).filter(|_| !directory.ends_with("inline"));
        let found = on_opencl.or_else(|| find_pass(Environment::Vulkan));
        let (environment, index) = found.unwrap_or_else(|| panic!("{} is not named after a pass", directory.display()));
        for path in list_directory(&directory).into_iter().filter(|path| path.extension() == Some("ll".as_ref())) {
            let name = path.strip_prefix(&root).expect("the case is under the root").display().to_string();
            trials.push(Trial::test(name, move || run_case(&path, environment, &get_passes(environment)[..=index])));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
