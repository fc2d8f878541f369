//! The grammar of the command line.

use crate::compat_flags::IgnoredFlags;
use crate::lowering_flags::LoweringFlags;
use clap::{Args, Parser, Subcommand, ValueEnum};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  spirant kernel.bc -o kernel.spv
  spirant kernel.ll -S -o -
  spirant a.bc b.ll --library libclc.bc --entry blur -o out.spv
  spirant run kernel.bc --kernel fill --global 4 --arg 'u32[4]'

The other flags of llvm-spirv and llc work too, with one dash or two. @FILE reads arguments from a file.";

/// Translates LLVM IR to SPIR-V for OpenCL or Vulkan.
#[derive(Parser)]
#[command(name = "spirant", bin_name = "spirant", version, after_help = EXAMPLES)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true, disable_help_subcommand = true)]
#[command(args_override_self = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub translation: Translation,
}

#[derive(Subcommand)]
pub enum Command {
    #[command(flatten)]
    Device(crate::run::Command),
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct Translation {
    /// Bitcode or text from LLVM 13 to 23; several are linked; `-` is standard input
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// The output file; `-` is standard output [default: INPUT with the extension .spv]
    #[arg(short, long, value_name = "FILE", allow_hyphen_values = true)]
    pub output: Option<PathBuf>,
    /// Write assembly, not binary
    #[arg(short = 'S', long = "spirv-tools-dis")]
    assembly: bool,
    /// Resolve the inputs' undefined symbols from this module
    #[arg(long, value_name = "FILE")]
    pub library: Vec<PathBuf>,
    /// Keep only this kernel and the code that it reaches
    #[arg(long, value_name = "NAME")]
    pub entry: Vec<String>,
    /// Like --entry, and make this exported function a kernel
    #[arg(long, value_name = "NAME")]
    pub kernel: Vec<String>,
    /// Fail if the output would import a function or variable
    #[arg(long)]
    pub no_undefined: bool,
    /// Write the kernel signatures, specialization constants and imports as JSON
    #[arg(long, value_name = "FILE", allow_hyphen_values = true)]
    pub reflect: Option<PathBuf>,
    #[command(flatten)]
    pub lowering: LoweringFlags,
    /// Print time per stage, peak memory and the largest functions, as text or json
    #[arg(hide_possible_values = true)]
    #[arg(long, value_name = "FORMAT", num_args = 0..=1, require_equals = true, default_missing_value = "text")]
    pub stats: Option<StatsFormat>,
    /// Print the IR of each function after these passes, to standard error
    #[arg(long, value_name = "PASS", value_delimiter = ',', action = clap::ArgAction::Append)]
    pub print_after: Vec<String>,
    #[arg(long, hide = true, overrides_with = "assembly")]
    filetype: Option<FileType>,
    #[command(flatten)]
    ignored: IgnoredFlags,
}

impl Translation {
    pub fn writes_assembly(&self) -> bool {
        self.assembly || self.filetype == Some(FileType::Asm)
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum StatsFormat {
    Text,
    Json,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum FileType {
    Obj,
    Asm,
}
