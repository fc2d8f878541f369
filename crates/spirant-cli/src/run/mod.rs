//! `spirant run` and `spirant devices`: the only code of this program that opens the OpenCL or Vulkan library.

mod devices;
mod element;
mod launch;
mod module;
mod spec;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand, value_parser};

use crate::lowering_flags::LoweringFlags;
use crate::output::check_distinct_paths;
use spec::{ArgSpec, ConstantSpec, ManagedSpec, SaveSpec, WithPaths};

type Result<T> = std::result::Result<T, crate::Failure>;

const RUN_DESCRIPTION: &str = "Launch a kernel on an OpenCL or Vulkan device and print its buffers";
const ARGUMENT_HELP: &str = "\
Arguments (types: i8 to i64, u8 to u64, f16, f32, f64; 0x… gives bits):
  f32=2.5   i32x2=1,2    a scalar, a vector
  struct=u8=1:f32=2      a struct by value
  u32[4]                 a zero-filled buffer
  u32[]=1,0              a buffer with these values
  u32[]=@FILE            a buffer with a file's bytes
  u32[]=@text:FILE       a buffer with the values that a text file lists
  local=256              that many bytes of local memory
  image2d:f32x4[8x2]=…   an image: KIND:FORMAT[SIZES], with values as for a buffer
  sampler=edge,linear    a sampler: normalized; nearest or linear; border, edge, repeat or mirror";

/// The commands that use a device.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// List the OpenCL and Vulkan devices, with the SPIR-V that they accept
    Devices {
        /// Print the translation flags that `spirant run` chooses for a device [default: the first that accepts SPIR-V]
        #[arg(long, value_name = "DEVICE")]
        flags: Option<Option<String>>,
    },
    #[command(about = RUN_DESCRIPTION, after_help = ARGUMENT_HELP)]
    Run(Box<RunArgs>),
}

/// The command line of `spirant run`. Its flags are added last, so it must repeat the description.
#[derive(Args)]
#[command(about = RUN_DESCRIPTION)]
pub struct RunArgs {
    /// LLVM IR (text or bitcode) or SPIR-V; `-` is standard input
    #[arg(default_value = "-")]
    input: PathBuf,
    /// The kernel to launch [default: the only one]
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// The number of work-items
    #[arg(long, value_name = "X[,Y,Z]", value_delimiter = ',', required = true, action = clap::ArgAction::Set)]
    global: Vec<usize>,
    /// The size of a work-group
    #[arg(long, value_name = "X[,Y,Z]", value_delimiter = ',', action = clap::ArgAction::Set)]
    local: Vec<usize>,
    /// The global id of the first work-item
    #[arg(long, value_name = "X[,Y,Z]", value_delimiter = ',', action = clap::ArgAction::Set)]
    offset: Vec<usize>,
    /// A device's index in `spirant devices`, or part of its name or platform
    #[arg(long)]
    device: Option<String>,
    /// The kernel's arguments, in order
    #[arg(long = "arg", value_name = "SPEC", num_args = 1..)]
    args: Vec<WithPaths<ArgSpec>>,
    /// Set a specialization constant; TYPE is a scalar type or `bool`
    #[arg(long, value_name = "ID=TYPE=VALUE")]
    spec_const: Vec<ConstantSpec>,
    /// The size of the `extern __shared__` arrays [default: 16384]
    #[arg(long, value_name = "BYTES")]
    shared_memory: Option<u32>,
    /// Write the buffer or image that is argument N (from 0) to a file instead of printing it
    #[arg(long, value_name = "N=FILE")]
    save: Vec<SaveSpec>,
    /// Print a HIP managed variable; with values, set it first
    #[arg(long, value_name = "NAME:TYPE[=VALUES]")]
    managed: Vec<WithPaths<ManagedSpec>>,
    /// Print bits in hexadecimal
    #[arg(long)]
    hex: bool,
    /// Launch N times from the same initial memory, and report the kernel's time
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    repeat: Option<u32>,
    /// Resolve the IR's undefined symbols from this library
    #[arg(long, value_name = "FILE")]
    library: Vec<PathBuf>,
    /// Leave undefined symbols for the driver to resolve
    #[arg(long)]
    allow_undefined: bool,
    /// Options for the driver's compiler
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true, allow_hyphen_values = true)]
    build_options: String,
    #[command(flatten, next_help_heading = "Translation (by default, with what the device accepts)")]
    lowering: LoweringFlags,
}

impl Command {
    /// Executes the command, printing to standard output. No output may replace one of `response_files`.
    pub fn execute_subcommand(self, response_files: &[PathBuf]) -> Result<()> {
        let mut out = BufWriter::new(io::stdout());
        match self {
            Self::Devices { flags: None } => devices::print_devices(&mut out)?,
            Self::Devices { flags: Some(pattern) } => devices::print_flags(pattern.as_deref(), &mut out)?,
            Self::Run(args) => {
                args.check_paths(response_files)?;
                launch::launch_kernel(&args, &module::load_kernel(&args)?, &mut out)?;
            }
        }
        Ok(out.flush()?)
    }
}

impl RunArgs {
    fn arg_specs(&self) -> impl Iterator<Item = &ArgSpec> {
        self.args.iter().map(|arg| &arg.spec)
    }

    fn get_global_offset(&self) -> Result<[usize; 3]> {
        let (expected, actual) = (self.global.len(), self.offset.len());
        if actual != 0 && actual != expected {
            return Err(format!("--offset: expected {expected} dimensions, as in --global, found {actual}").into());
        }
        Ok([0, 1, 2].map(|dimension| self.offset.get(dimension).copied().unwrap_or(0)))
    }

    fn check_paths(&self, response_files: &[PathBuf]) -> Result<()> {
        let is_buffer = |index| matches!(self.arg_specs().nth(index), Some(ArgSpec::Buffer { .. }));
        if let Some(SaveSpec { index, .. }) = self.save.iter().find(|save| !is_buffer(save.index)) {
            return Err(format!("--save: argument {index} is not a buffer (the first argument is 0)").into());
        }
        let mut inputs: Vec<&Path> = [&self.input].into_iter().chain(&self.library).map(PathBuf::as_path).collect();
        crate::inputs::check_standard_input(&inputs)?;
        let value_files =
            self.args.iter().flat_map(|arg| &arg.paths).chain(self.managed.iter().flat_map(|variable| &variable.paths));
        inputs.extend(value_files.chain(response_files).map(PathBuf::as_path));
        let outputs: Vec<_> = self.save.iter().map(|save| ("--save", save.path.as_path())).collect();
        Ok(check_distinct_paths(&outputs, &inputs)?)
    }
}
