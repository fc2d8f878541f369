//! The reference: the same IR, linked by `llvm-link`, retargeted to x86-64 and run by `lli` without optimization.

use anyhow::Result;

use super::{DISABLE_VERIFY, cache, write_modules};
use crate::generate::{Batch, Sources};
use crate::tools::{find_llvm_tool, run_command};

/// Returns the contents of `out` after the host has run `sources`, which are `batch`'s or an optimized form of them.
pub fn run_batch_on_host(sources: &Sources, batch: &Batch) -> Result<Vec<u8>> {
    let input = batch.input();
    cache::get_or_compute((&sources.inputs, &sources.libraries, &input), || {
        run_kernel_on_host(&link_sources(sources)?, batch.0.len(), &input, batch.output_size())
    })
}

/// Links the inputs, then the definitions that they need from the libraries.
fn link_sources(sources: &Sources) -> Result<String> {
    let directory = tempfile::tempdir()?;
    let mut linked = sources.inputs[0].clone();
    for (modules, flag) in [(&sources.inputs[1..], None), (&sources.libraries[..], Some("--only-needed"))] {
        if !modules.is_empty() {
            let mut linker = find_llvm_tool("llvm-link")?;
            linker.args(["-S", DISABLE_VERIFY, "-"]).args(flag).args(write_modules(
                directory.path(),
                "module",
                modules,
            )?);
            linked = String::from_utf8(run_command(&mut linker, linked.as_bytes())?)?;
        }
    }
    Ok(linked)
}

/// Returns the `size` bytes of `out` after the host has run `test(out, in)` on `input`, once for each work-item.
pub fn run_kernel_on_host(ir: &str, work_item_count: usize, input: &[u8], size: usize) -> Result<Vec<u8>> {
    // Without its `target` lines the module gets the host's, where every small address space is ordinary memory.
    let is_replaced = |line: &str| {
        line.starts_with("target ") || line.starts_with("declare ") && line.contains("@_Z13get_global_idj(")
    };
    let text = ir.lines().filter(|line| !is_replaced(line)).map(sort_constructors).collect::<Vec<_>>().join("\n");
    let mut text = text.replace("spir_kernel ", "").replace("spir_func ", "");
    text = text.replace("call void @llvm.trap()", "call void @exit_work_item()");
    text = resolve_undefined_weak_symbols(text);
    let escaped: String = input.iter().map(|byte| format!("\\{byte:02X}")).collect();
    text += &format!(
        "
@in = addrspace(1) constant [{length} x i8] c\"{escaped}\", align 128
@out = addrspace(1) global [{size} x i8] zeroinitializer, align 128
@global_id = global i64 0
@jump_buffer = global [512 x i8] zeroinitializer, align 16
declare i64 @write(i32, ptr addrspace(1), i64)
declare i32 @_setjmp(ptr) returns_twice
declare void @_longjmp(ptr, i32) noreturn
define i64 @_Z13get_global_idj(i32 %dimension) {{
  %id = load i64, ptr @global_id
  ret i64 %id
}}
define void @exit_work_item() {{
  call void @_longjmp(ptr @jump_buffer, i32 1)
  unreachable
}}
define i32 @main() {{
  br label %start
start:
  %trapped = call i32 @_setjmp(ptr @jump_buffer)
  switch i32 %trapped, label %latch [ i32 0, label %run ]
run:
  call void @test(ptr addrspace(1) @out, ptr addrspace(1) @in)
  br label %latch
latch:
  %id = load volatile i64, ptr @global_id
  %next = add i64 %id, 1
  store volatile i64 %next, ptr @global_id
  switch i64 %next, label %start [ i64 {work_item_count}, label %exit ]
exit:
  %written = call i64 @write(i32 1, ptr addrspace(1) @out, i64 {size})
  %short = icmp ne i64 %written, {size}
  %status = zext i1 %short to i32
  ret i32 %status
}}
",
        length = input.len()
    );
    // Scalarizing avoids most bugs of the x86 backend with illegal vector types.
    let scalar = run_command(find_llvm_tool("opt")?.args(["-passes=scalarizer", "-S"]), text.as_bytes())?;
    let scalar = expand_freezes(&String::from_utf8(scalar)?);
    // One instruction set for every host, with `half` conversions and without AVX-512's mask registers.
    run_command(find_llvm_tool("lli")?.args(["-O0", "-mcpu=x86-64-v3", "--jit-kind=mcjit", "-"]), scalar.as_bytes())
}

/// Replaces each `freeze` of an integer of up to 128 bits with a volatile store and load. The x86 backend may give the
/// uses of a frozen undefined value different registers.
fn expand_freezes(ir: &str) -> String {
    let expand_line = |(index, line): (usize, &str)| {
        let expansion = line.split_once(" = freeze i").and_then(|(result, operand)| {
            let width = operand.split_once(' ')?.0.parse::<u32>().ok().filter(|&width| width <= 128)?;
            Some(format!(
                "%extended.{index} = zext i{operand} to i192
store volatile i192 %extended.{index}, ptr @frozen
%frozen.{index} = load volatile i192, ptr @frozen
{result} = trunc i192 %frozen.{index} to i{width}"
            ))
        });
        expansion.unwrap_or_else(|| line.to_owned()) + "\n"
    };
    ir.lines().enumerate().map(expand_line).chain(["@frozen = global i192 0\n".to_owned()]).collect()
}

/// If `line` defines `llvm.global_ctors`, sorts its entries by priority, which MCJIT ignores.
fn sort_constructors(line: &str) -> String {
    const ENTRY_PREFIX: &str = "{ i32, ptr, ptr } { i32 ";
    let list = line.split_once(ENTRY_PREFIX).filter(|_| line.starts_with("@llvm.global_ctors "));
    let Some((header, entries)) = list else { return line.to_owned() };
    let separator = format!(", {ENTRY_PREFIX}");
    let mut entries: Vec<_> = entries.trim_end_matches(']').split(&separator).collect();
    entries.sort_by_key(|entry| entry.split(',').next().and_then(|priority| priority.parse::<u32>().ok()));
    format!("{header}{ENTRY_PREFIX}{}]", entries.join(&separator))
}

/// Makes each undefined `extern_weak` symbol compare equal to null, and defines it, because MCJIT cannot link it. The
/// generated symbols are `i32` variables and functions that return `i32`, used only after a comparison with null.
fn resolve_undefined_weak_symbols(mut text: String) -> String {
    let declarations: Vec<_> = text.lines().filter(|line| line.contains(" extern_weak ")).map(str::to_owned).collect();
    for declaration in declarations {
        let name = declaration.split(' ').find(|word| word.starts_with('@')).unwrap_or_default().trim_end_matches("()");
        let definition = if declaration.starts_with("declare ") {
            format!("define i32 {name}() {{ unreachable }}")
        } else {
            declaration.replace(" extern_weak ", " ").replace(" global i32", " global i32 0")
        };
        text = text.replace(&declaration, &definition).replace(&format!(" {name}, null"), " null, null");
    }
    text
}
