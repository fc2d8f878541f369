//! The `spirant` command: a thin layer over the library. The executable and the Python package both run it.

#[cfg(target_os = "linux")]
mod allocator;
mod args;
mod compat_flags;
mod inputs;
mod lowering_flags;
mod output;
mod progress;
mod response_files;
mod run;
mod stats;
mod translate;
mod watchdog;

use args::{Cli, Command};
use clap::{CommandFactory, FromArgMatches};
use std::ffi::OsString;
use std::io::{self, Write};

const SUCCESS_STATUS: u8 = 0;
const FAILURE_STATUS: u8 = 1;

type Failure = Box<dyn std::error::Error>;

/// Prints to standard error. A write error is ignored, because it cannot be reported.
fn print_diagnostic(severity: &str, message: &dyn std::fmt::Display) {
    _ = writeln!(io::stderr(), "spirant: {severity}: {message}");
}

fn execute_command(arguments: Vec<OsString>) -> Result<u8, Failure> {
    // Exceeding the file size limit then fails the write instead of killing the process.
    // SAFETY: ignoring a signal installs no handler.
    #[cfg(unix)]
    #[allow(unsafe_code, reason = "the standard library cannot set a signal's disposition")]
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }

    let mut grammar = Cli::command();
    let (arguments, response_files) = response_files::expand_arguments(arguments)?;
    let arguments = compat_flags::normalize_flags(arguments, &grammar)?;
    let cli = match grammar
        .try_get_matches_from_mut(arguments)
        .and_then(|mut matches| Cli::from_arg_matches_mut(&mut matches))
    {
        Ok(cli) => cli,
        Err(usage) => {
            _ = usage.print();
            return Ok(if usage.use_stderr() { FAILURE_STATUS } else { SUCCESS_STATUS });
        }
    };
    match cli.command {
        None => translate::translate_inputs(cli.translation, &response_files)?,
        Some(Command::Device(command)) => command.execute_subcommand(&response_files)?,
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut grammar, "spirant", &mut script);
            io::stdout().write_all(&script)?;
        }
    }
    Ok(SUCCESS_STATUS)
}

/// Runs the command as the last work of this process, and returns the exit status. `arguments` start with its name.
#[doc(hidden)]
pub fn run_command(arguments: Vec<OsString>) -> u8 {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    allocator::fix_mmap_threshold();
    execute_command(arguments).unwrap_or_else(|failure| {
        print_diagnostic("error", &lowering_flags::replace_option_names(failure.to_string()));
        FAILURE_STATUS
    })
}
