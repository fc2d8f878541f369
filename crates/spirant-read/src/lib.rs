//! Lazy readers for the bitcode and text of LLVM 13 to 23.
//!
//! [`read`] indexes a [`Source`]: it decodes what lies outside function bodies, and records the position of each body
//! and metadata node. Those are decoded on demand, by any number of threads. Both syntaxes give the same IR, in which
//! pointers are opaque and intrinsics have today's signatures, whichever version wrote the input.

mod assemble;
mod bitcode;
mod format;
mod source;
mod text;
mod unsupported;
mod upgrade;

pub use source::Source;

use format::Format;
use source::Window;
use spirant_ir::{DataLayout, Input, Result, limits};

/// The numbers of the calling conventions `ptx_kernel`, `spir_kernel` and `amdgpu_kernel`.
const KERNEL_CONVENTIONS: [u64; 3] = [71, 76, 91];

/// Indexes an input, whose format is detected from its content. `pointer_bits` is the pointer width for a module that
/// has no data layout; without it, the module's triple decides.
pub fn read<'s>(mut source: Source<'s>, pointer_bits: Option<u32>) -> Result<Box<dyn Input + Send + 's>> {
    limits::INPUT_BYTES.check(source.size())?;
    source.budget = source.budget.reserve(|| source.heap_bytes())?;
    let head_bytes = source.size().min(format::HEAD_BYTES as u64) as usize;
    let format = format::detect_format(Window::new(&source).read_exact(0, head_bytes)?)?;
    match format {
        Format::Bitcode => bitcode::read(source, pointer_bits),
        Format::Text => text::read(source, pointer_bits),
    }
}

/// Whether the `target datalayout` string `text` specifies a layout. LLVM writes `G1` for a SPIR module that had none.
fn is_explicit_layout(text: &str) -> bool {
    !matches!(text, "" | "G1")
}

/// The data layout of a module that has none.
fn get_default_layout(triple: &str, pointer_bits: Option<u32>) -> DataLayout {
    let architecture = triple.split('-').next().unwrap_or(triple);
    let is_32_bit = architecture == "spir" || architecture.starts_with("spirv32");
    DataLayout::spir(pointer_bits.unwrap_or(if is_32_bit { 32 } else { 64 }))
}
