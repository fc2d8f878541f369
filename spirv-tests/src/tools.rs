//! Finding and running external programs. A missing program is an error, and each run has a timeout.

use std::env;
use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use wait_timeout::ChildExt;

/// The version of LLVM whose tools are the oracle.
pub const LLVM: u32 = 22;

/// The flag of `spirant` that tests use for Vulkan.
pub const VULKAN_FLAG: &str = "--target-env=vulkan1.3";

const TIMEOUT: Duration = Duration::from_secs(300);

/// The root of the repository.
pub fn get_workspace_root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

/// The installation directory of `scripts/setup.sh`.
pub fn get_tools_directory() -> PathBuf {
    get_workspace_root().join(env::var_os("SPIRANT_TOOLS").unwrap_or(".tools".into()))
}

/// A program from the tools directory, or else from `PATH`.
pub fn find_tool(name: &str) -> Result<Command> {
    let path = env::var_os("PATH").unwrap_or_default();
    let directories = [get_tools_directory().join("bin")].into_iter().chain(env::split_paths(&path));
    let found = directories.map(|directory| directory.join(name)).find(|file| file.is_file());
    found.map(Command::new).with_context(|| format!("{name} is not installed: run scripts/setup.sh"))
}

/// One of the oracle's tools, such as `opt`, `lli` or `clang`.
pub fn find_llvm_tool(name: &str) -> Result<Command> {
    find_tool(&format!("{name}-{LLVM}"))
}

/// The `spirant` binary: `$SPIRANT`, or else the workspace's, built in the profile of the running test.
pub fn find_spirant() -> Result<Command> {
    static BINARY: WorkspaceBinary = WorkspaceBinary::new("spirant-cli", "spirant", "SPIRANT");
    BINARY.create_command()
}

/// A binary of the workspace, built on first use.
pub(crate) struct WorkspaceBinary {
    package: &'static str,
    name: &'static str,
    /// The environment variable that names a prebuilt binary.
    variable: &'static str,
    path: OnceLock<Result<PathBuf>>,
}

impl WorkspaceBinary {
    pub(crate) const fn new(package: &'static str, name: &'static str, variable: &'static str) -> Self {
        Self { package, name, variable, path: OnceLock::new() }
    }

    pub(crate) fn create_command(&self) -> Result<Command> {
        self.path.get_or_init(|| self.build_binary()).as_ref().map(Command::new).map_err(|error| anyhow!("{error:#}"))
    }

    fn build_binary(&self) -> Result<PathBuf> {
        if let Some(path) = env::var_os(self.variable) {
            return Ok(get_workspace_root().join(path));
        }
        Ok(build_package(self.package, &["--bin", self.name])?.join(self.name))
    }
}

/// Builds targets of a package in the profile of the running test, and returns the directory that contains them.
pub fn build_package(package: &str, targets: &[&str]) -> Result<PathBuf> {
    let profile = if cfg!(debug_assertions) { "dev" } else { "release" };
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(get_workspace_root()).args(["build", "--quiet", "--message-format=json-render-diagnostics"]);
    cargo.args(["--profile", profile, "--package", package]).args(targets);
    let output = cargo.output().context("cannot start cargo")?;
    ensure!(output.status.success(), "cannot build {package}:\n{}", String::from_utf8_lossy(&output.stderr));
    // Cargo reports the requested target after its dependencies.
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>().flatten();
    let directories =
        messages.filter_map(|message| Some(Path::new(message["filenames"][0].as_str()?).parent()?.into()));
    directories.last().with_context(|| format!("cargo reported no artifact for {package}"))
}

/// Runs a command on `input` and returns its status and output. Only a failure to start or a timeout is an error.
pub fn capture_output(command: &mut Command, input: &[u8]) -> Result<Output> {
    // Unlike pipes, files cannot fill up while this waits.
    let (mut stdin, stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
    stdin.write_all(input)?;
    stdin.rewind()?;
    command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let mut child = command.spawn().with_context(|| format!("cannot start {command:?}"))?;
    let Some(status) = child.wait_timeout(TIMEOUT)? else {
        child.kill()?;
        child.wait()?;
        bail!("{command:?} timed out after {TIMEOUT:?}");
    };
    Ok(Output { status, stdout: read_contents(stdout)?, stderr: read_contents(stderr)? })
}

fn read_contents(mut file: File) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Runs a command on `input` and returns its standard output. If it fails, the error includes its standard error.
pub fn run_command(command: &mut Command, input: &[u8]) -> Result<Vec<u8>> {
    let Output { status, stdout, stderr } = capture_output(command, input)?;
    let name = Path::new(command.get_program()).file_name().unwrap_or_default().display();
    ensure!(status.success(), "{name} failed ({status}):\n{}", String::from_utf8_lossy(&stderr).trim_end());
    Ok(stdout)
}

/// Assembles LLVM IR text to bitcode.
pub fn assemble_ir(text: &str) -> Result<Vec<u8>> {
    run_command(&mut find_llvm_tool("llvm-as")?, text.as_bytes())
}

/// Compiles OpenCL C to bitcode for `spir64`, with that version of clang. `-S` among the flags gives text.
pub fn compile_opencl(version: u32, source: &str, flags: &[&str]) -> Result<Vec<u8>> {
    let mut clang = find_tool(&format!("clang-{version}"))?;
    clang.args(["-x", "cl", "--target=spir64", "-c", "-emit-llvm"]).args(flags).args(["-o", "-", "-"]);
    run_command(&mut clang, source.as_bytes())
}

/// Compiles the device side of a HIP program, which must declare what it needs of HIP's headers, to bitcode.
pub fn compile_hip(source: &str, flags: &[&str]) -> Result<Vec<u8>> {
    let hip = ["-x", "hip", "--offload=spirv64", "--cuda-device-only", "-nogpuinc", "-nogpulib", "-c", "-emit-llvm"];
    run_command(find_llvm_tool("clang")?.args(hip).args(flags).args(["-o", "-", "-"]), source.as_bytes())
}

/// Translates LLVM IR, as text or bitcode, with the `spirant` binary, and validates the result.
pub fn translate_ir(ir: &[u8], flags: &[&str]) -> Result<Vec<u8>> {
    let directory = tempfile::tempdir()?;
    let (input, output) = (directory.path().join("input"), directory.path().join("output.spv"));
    fs::write(&input, ir)?;
    run_command(find_spirant()?.arg(input).arg("-o").arg(&output).args(flags), &[])?;
    let module = fs::read(output)?;
    validate_spirv(&module)?;
    Ok(module)
}

/// Fails unless `spirv-val` accepts the module, by Vulkan's rules if it is for Vulkan.
pub fn validate_spirv(module: &[u8]) -> Result<()> {
    let is_vulkan = spirant_run::Module::parse(module).is_ok_and(|module| module.is_vulkan());
    let environment = if is_vulkan { &["--target-env", "vulkan1.3"][..] } else { &[] };
    run_command(find_tool("spirv-val")?.args(environment).arg("-"), module).map(drop)
}

/// The module as `spirv-dis` prints it, without indentation.
pub fn disassemble_spirv(module: &[u8]) -> Result<String> {
    let text = run_command(find_tool("spirv-dis")?.args(["--no-indent", "-"]), module)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

/// Turns SPIR-V assembly into a module of that version, such as `"1.2"`.
pub fn assemble_spirv(text: &str, version: &str) -> Result<Vec<u8>> {
    run_command(
        find_tool("spirv-as")?.args(["--target-env", &format!("spv{version}"), "-o", "-", "-"]),
        text.as_bytes(),
    )
}
