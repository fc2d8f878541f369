//! A directory to work in, and a shell that finds the binary.

use spirv_tests::tools::{assemble_ir, capture_output, disassemble_spirv, validate_spirv};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};
use tempfile::TempDir;

pub const SPIRANT: &str = env!("CARGO_BIN_EXE_spirant");

pub const KERNEL: &str = r#"target triple = "spir64-unknown-unknown"
define spir_kernel void @test(ptr addrspace(1) %out) {
  store i32 42, ptr addrspace(1) %out
  ret void
}
"#;

/// A module that is read and written in many pieces, and whose output passes through a temporary file.
pub fn generate_large_module() -> String {
    let format_function =
        |number| format!("define i32 @function{number}(i32 %x) {{\n  %y = mul i32 %x, {number}\n  ret i32 %y\n}}\n");
    KERNEL.to_owned() + &(0..20_000).map(format_function).collect::<String>()
}

/// A directory that starts with `in.bc` and `in.ll`, both of [`KERNEL`].
pub struct TestDirectory(TempDir);

impl TestDirectory {
    pub fn new() -> Self {
        let directory = Self(tempfile::tempdir().unwrap());
        directory.write_file("in.ll", KERNEL);
        directory.write_file("in.bc", assemble_ir(KERNEL).unwrap());
        directory
    }

    pub fn get_path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write_file(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.get_path(name), bytes).unwrap();
    }

    #[track_caller]
    pub fn read_file(&self, name: &str) -> Vec<u8> {
        fs::read(self.get_path(name)).unwrap()
    }

    /// The assembly of a module, which must be valid.
    #[track_caller]
    pub fn disassemble_module(&self, name: &str) -> String {
        validate_spirv(&self.read_file(name)).unwrap();
        disassemble_spirv(&self.read_file(name)).unwrap()
    }

    pub fn list_files(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// A script to run in the directory, with `spirant` on its path.
    pub fn create_shell_command(&self, script: &str) -> Command {
        let path = env::var_os("PATH").unwrap_or_default();
        let path = [Path::new(SPIRANT).parent().unwrap().to_owned()].into_iter().chain(env::split_paths(&path));
        let mut shell = Command::new("bash");
        shell.args(["-o", "pipefail", "-c", script]).current_dir(&self.0).env("PATH", env::join_paths(path).unwrap());
        shell
    }

    pub fn run_script(&self, script: &str) -> Output {
        capture_output(&mut self.create_shell_command(script), &[]).unwrap()
    }

    /// Runs a script that must succeed without a message, and returns its output.
    #[track_caller]
    pub fn expect_success(&self, script: &str) -> Vec<u8> {
        let output = self.run_script(script);
        assert!(output.status.success() && output.stderr.is_empty(), "{script}: {}", decode_text(&output.stderr));
        output.stdout
    }

    /// Runs a script that must exit 1 with `message` on standard error, and leave the same files as before.
    #[track_caller]
    pub fn expect_error(&self, script: &str, message: &str) {
        let (before, output) = (self.list_files(), self.run_script(script));
        let stderr = decode_text(&output.stderr);
        assert!(output.status.code() == Some(1) && stderr.contains(message), "{script}: {}: {stderr}", output.status);
        assert_eq!(self.list_files(), before, "{script}");
    }
}

pub fn decode_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
