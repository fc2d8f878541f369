//! The bitcode reader, for what LLVM 13 to 23 write.
//!
//! Every count, id and width is checked before it is used, so any input gives a module or an error. What a newer
//! version may add without changing the meaning is skipped: blocks, module records, attributes, kinds of metadata and
//! operands at the end of a record. A new instruction, type or constant is an error that names the producer.

mod abbreviations;
mod attributes;
mod body;
mod constants;
mod container;
mod cursor;
mod globals;
mod index;
mod metadata;
mod operands;
mod operators;
mod stream;
mod types;
mod values;

use crate::Source;
use body::BodyReader;
use index::Index;
use spirant_ir::{Error, ErrorKind, GlobalId, Input, Module, Reader, Result, SourceLine};

struct Bitcode<'s> {
    source: Source<'s>,
    index: Index,
}

/// Indexes bitcode, with or without a wrapper header.
pub(crate) fn read<'s>(source: Source<'s>, pointer_bits: Option<u32>) -> Result<Box<dyn Input + Send + 's>> {
    let mut input = Box::new(Bitcode { source, index: Index::default() });
    let Bitcode { source, index } = &mut *input;
    index.read(source, pointer_bits).map_err(|error| add_producer(error, &index.module))?;
    Ok(input)
}

impl Input for Bitcode<'_> {
    fn module(&self) -> &Module {
        &self.index.module
    }

    fn module_mut(&mut self) -> &mut Module {
        &mut self.index.module
    }

    fn share_body(&mut self, source: GlobalId, copy: GlobalId) {
        let widths = &mut self.index.body_widths;
        widths.resize(self.index.module.globals.len(), 0);
        widths[copy.index()] = widths[source.index()];
    }

    fn create_reader(&self) -> Box<dyn Reader + '_> {
        Box::new(BodyReader::new(&self.index, &self.source))
    }

    fn source_line(&self, _: u64) -> Option<SourceLine> {
        None
    }

    fn heap_bytes(&self) -> usize {
        self.source.heap_bytes() + self.index.heap_bytes()
    }
}

/// Appends the producer to the message of `error`, because the cause may be its LLVM version.
#[cold]
fn add_producer(error: Error, module: &Module) -> Error {
    if module.producer.is_empty() || !matches!(error.kind(), ErrorKind::Malformed | ErrorKind::Unsupported) {
        return error;
    }
    replace_message(&error, format!("{} (bitcode written by {})", error.message(), module.producer.escape_debug()))
}

#[cold]
fn replace_message(error: &Error, message: String) -> Error {
    Error::new(error.kind(), message).located(|location| location.clone_from(error.place()))
}
