//! Compatibility with the command lines of llvm-spirv and llc: long flags with one dash, flags that have no effect, and
//! flags that are unsupported.

use std::ffi::{OsStr, OsString};

/// Flags that select among equivalent outputs, or request the default behavior. Any other value is an error.
#[derive(clap::Args)]
pub struct IgnoredFlags {
    #[arg(short = 'O', hide = true, value_parser = ["0", "1", "2", "3"])]
    level: Option<String>,
    #[arg(long, hide = true, value_parser = ["generic"])]
    mcpu: Option<String>,
    /// These values affect only llvm-spirv's translation from SPIR-V to IR.
    #[arg(long, hide = true, value_name = "ENV", value_parser = ["CL1.2", "CL2.0", "SPV-IR"])]
    spirv_target_env: Option<String>,
    #[arg(long, hide = true, num_args = 0..=1, require_equals = true, value_name = "BOOL")]
    #[arg(value_parser = clap::builder::BoolishValueParser::new(), aliases = [
        "spirv-lower-const-expr", "spirv-mem2reg", "spirv-replace-fmuladd-with-ocl-mad",
        "spirv-use-llvm-backend-target", "preserve-ocl-kernel-arg-type-metadata-through-string",
        "verify-machineinstrs", "asm-verbose",
    ])]
    spirv_allow_extra_diexpressions: Option<Option<bool>>,
}

/// Flags that cannot be ignored, each with an alternative.
const UNSUPPORTED_FLAGS: [(&[&str], &str); 7] = [
    (
        &["r", "spirv-builtin-format", "spirv-gen-kernel-arg-name-md"],
        "spirant does not read SPIR-V; use `llvm-spirv -r`",
    ),
    (&["spirv-text", "to-text"], "for text, use -S, which writes the assembly that spirv-as reads"),
    (&["to-binary"], "to assemble SPIR-V, use spirv-as"),
    (&["s"], "spirant writes only SPIR-V; to regularize IR, use `llvm-spirv -s`"),
    (
        &["spec-const", "spec-const-info"],
        "to set specialization constants, use `spirant run --spec-const`, spirv-opt or clSetProgramSpecializationConstant",
    ),
    (
        &["spirv-preserve-auxdata"],
        "attributes and metadata that SPIR-V cannot represent are not preserved; use llvm-spirv",
    ),
    (&["spirv-emit-function-ptr-addr-space"], "put functions in address space 9 in the IR, or use llvm-spirv"),
];

/// Adds a second dash to each long flag that has one. Fails on an unsupported flag.
pub fn normalize_flags(arguments: Vec<OsString>, root: &clap::Command) -> Result<Vec<OsString>, String> {
    // The flags of a subcommand are defined only when it is built.
    let mut subcommand = arguments.get(1).and_then(|name| root.find_subcommand(name)).cloned();
    subcommand.iter_mut().for_each(clap::Command::build);
    let command = subcommand.as_ref().unwrap_or(root);
    let mut normalized: Vec<OsString> = Vec::new();
    let mut flags_ended = false;
    for argument in arguments {
        let is_value = flags_ended || normalized.last().is_none_or(|last| accepts_hyphen_value(command, last));
        flags_ended |= !is_value && argument == "--";
        let text = argument.to_string_lossy();
        let Some(flag) = text.strip_prefix('-').filter(|_| !is_value) else {
            normalized.push(argument);
            continue;
        };
        let name = flag.trim_start_matches('-').split('=').next().unwrap_or_default();
        if let Some((_, advice)) = UNSUPPORTED_FLAGS.iter().find(|(names, _)| names.contains(&name))
            && !command.get_arguments().any(|flag| flag.get_long() == Some(name))
        {
            return Err(format!("`{}` is not supported: {advice}", text.split('=').next().unwrap_or_default()));
        }
        normalized.push(match (flag.starts_with('-'), name) {
            (false, _) if is_long_flag_name(name) => [OsString::from("-"), argument].into_iter().collect(),
            (true, "o" | "S" | "O0" | "O1" | "O2" | "O3") => flag.into(),
            _ => argument,
        });
    }
    Ok(normalized)
}

/// Whether the argument after this one is a value, even if it starts with a dash.
fn accepts_hyphen_value(command: &clap::Command, flag: &OsStr) -> bool {
    let long = flag.to_str().and_then(|flag| flag.strip_prefix("--"));
    flag == "-o"
        || command
            .get_arguments()
            .filter(|known| known.is_allow_hyphen_values_set())
            .any(|known| known.get_long() == long)
}

/// Whether `name` has the form of a long flag, unlike `-O2`, `-j4` or `-oout.spv`. This includes unknown flags, because
/// clap would parse `-opaque-pointers` as `-o paque-pointers`.
fn is_long_flag_name(name: &str) -> bool {
    name.bytes().take_while(u8::is_ascii_alphabetic).count() > 1 && !name.contains(['.', '/', '\\'])
}
