//! `OpSource`: the language that the module was compiled from, which decides the builtins that a driver links.

use bumpalo::Bump;
use spirant_emit::grammar::Kind;
use spirant_emit::spirv::{Op, SourceLanguage};
use spirant_emit::{Fragment, Section};
use spirant_ir::{Module, Reader, Result};

pub(crate) fn emit_source_language(
    module: &Module,
    reader: &mut dyn Reader,
    arena: &Bump,
    out: &mut Fragment,
) -> Result<()> {
    let mut read_pair = |name| -> Result<Option<(u32, u32)>> {
        let Some(&first) = module.get_named_metadata(name).and_then(<[_]>::first) else { return Ok(None) };
        let node = reader.read_node(first, arena)?;
        let first = node.operand(0).as_bits().and_then(|bits| u16::try_from(bits).ok().map(u32::from));
        Ok(first.zip(node.operand(1).as_bits().map(|bits| bits as u32)))
    };
    let encode_version = |(major, minor): (u32, u32)| (major * 100).wrapping_add(minor).wrapping_mul(1000);
    let (language, version) = if let Some(source) = read_pair("spirv.Source")? {
        source
    } else if let Some(cxx) = read_pair("opencl.cxx.version")? {
        (SourceLanguage::CPP_for_OpenCL as u32, encode_version(cxx))
    } else if let Some(opencl) = read_pair("opencl.ocl.version")? {
        (SourceLanguage::OpenCL_C as u32, encode_version(opencl))
    } else {
        return Ok(());
    };
    if Kind::SourceLanguage.enumerant(language).is_some() {
        out.inst(Section::Sources, Op::Source, |o| _ = o.words(&[language, version]));
    }
    Ok(())
}

/// See [`Workarounds::opencl_cpp_source`](spirant_passes::Workarounds::opencl_cpp_source).
pub(crate) fn emit_opencl_cpp_source(out: &mut Fragment) {
    out.inst(Section::Sources, Op::Source, |o| _ = o.words(&[SourceLanguage::OpenCL_CPP as u32, 100_000]));
}
