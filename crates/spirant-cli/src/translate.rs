//! The default command: inputs to one module.

use crate::args::{StatsFormat, Translation};
use crate::inputs::{check_standard_input, open_input, open_libraries};
use crate::output::{Output, check_distinct_paths, is_standard_stream};
use crate::progress::ProgressBar;
use crate::watchdog::MemoryWatchdog;
use crate::{Failure, stats};
use spirant::{Disassembler, MemoryScope, Translator};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Instant;

/// No output may replace one of `response_files`.
pub fn translate_inputs(mut args: Translation, response_files: &[PathBuf]) -> Result<(), Failure> {
    let start = Instant::now();
    if args.inputs.is_empty() {
        if io::stdin().is_terminal() {
            return Err("no input file; see `spirant --help`".into());
        }
        args.inputs.push("-".into());
    }
    let mut input_paths: Vec<_> = args.inputs.iter().chain(&args.library).map(PathBuf::as_path).collect();
    check_standard_input(&input_paths)?;
    input_paths.extend(response_files.iter().map(PathBuf::as_path));
    let output_path = resolve_output_path(&args)?;
    let mut output_paths = vec![("-o", output_path.as_path())];
    output_paths.extend(args.reflect.as_deref().map(|path| ("--reflect", path)));
    check_distinct_paths(&output_paths, &input_paths)?;
    if args.reflect.as_deref().is_some_and(is_standard_stream) && is_standard_stream(&output_path) {
        return Err("-o and --reflect both write standard output".into());
    }
    let mut output = Output::new(output_path, !args.writes_assembly())?;
    let mut translator = Translator::new(args.lowering.to_options(&[]));
    let process_limit =
        translator.options.memory_limit.filter(|_| translator.options.memory_scope == MemoryScope::Process);
    let watchdog = process_limit.map(MemoryWatchdog::spawn).transpose()?;
    let inputs = args.inputs.iter().map(|path| open_input(path, args.inputs.len())).collect::<Result<Vec<_>, _>>()?;
    #[cfg(target_os = "linux")]
    if translator.options.memory_limit.is_none() {
        crate::allocator::enable_huge_pages();
    }
    let libraries = open_libraries(&args.library, &translator.options)?;
    let libraries: Vec<_> = libraries.iter().collect();

    translator.options.entries.clone_from(&args.entry);
    translator.options.kernels.clone_from(&args.kernel);
    translator.options.print_after.clone_from(&args.print_after);
    translator.options.no_undefined = args.no_undefined;
    translator.options.time_stages = args.stats.is_some();
    if let Some(mut bar) = ProgressBar::new_if_terminal(start) {
        translator.on_progress(move |progress| bar.draw_progress(progress));
    }
    let report = if args.writes_assembly() {
        let mut assembly = Disassembler::new(&mut output);
        let report = translator.link(inputs, &libraries, &mut assembly)?;
        assembly.finish().map(|_| report)?
    } else {
        translator.link(inputs, &libraries, BufWriter::new(&mut output))?
    };
    drop(watchdog);
    // Both files are staged before either is replaced.
    let reflection_output = args.reflect.map(|path| {
        let mut output = Output::new(path, false)?;
        output.write_all(report.to_json().as_bytes()).map(|()| output)
    });
    let reflection_output = reflection_output.transpose()?;
    output.commit()?;
    reflection_output.map_or(Ok(()), Output::commit)?;
    // Process exit releases the memory faster than the destructors would.
    std::mem::forget(translator);

    io::stderr().write_all(report.ir_dump.as_bytes())?;
    let stats = match args.stats {
        None => return Ok(()),
        Some(StatsFormat::Text) => stats::format_text(&report, start.elapsed()),
        Some(StatsFormat::Json) => stats::format_json(&report, start.elapsed()),
    };
    Ok(io::stderr().write_all(stats.as_bytes())?)
}

fn resolve_output_path(args: &Translation) -> Result<PathBuf, Failure> {
    Ok(match (&args.output, &args.inputs[..]) {
        (Some(path), _) => path.clone(),
        (None, [input]) if is_standard_stream(input) => input.clone(),
        (None, [input]) => input.with_extension(if args.writes_assembly() { "spvasm" } else { "spv" }),
        (None, _) => return Err("several inputs need -o to name the output".into()),
    })
}
