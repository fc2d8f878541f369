//! The `spirant` executable.

use std::process::ExitCode;

// With GCC's unwinder linked in, the loader has one library less to map.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code, reason = "the block is empty")]
#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle")]
unsafe extern "C" {}

fn main() -> ExitCode {
    spirant_cli::run_command(std::env::args_os().collect()).into()
}
