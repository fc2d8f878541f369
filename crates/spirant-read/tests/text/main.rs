//! Tests of the text reader. What it reads is verified and printed back.

mod errors;
mod large_globals;
mod literals;
mod malformed;
mod metadata;
mod syntax;

use spirant_ir::{Input, Result};
use spirant_read::{Source, read};

/// A module that uses most of the grammar, in the forms of several versions.
const SAMPLE: &str = include_str!("sample.ll");

fn index_text(text: &[u8]) -> Result<Box<dyn Input + Send + '_>> {
    read(Source::from_bytes(text), None)
}

fn try_print(text: impl AsRef<[u8]>) -> Result<String> {
    spirant_ir::dump::format_module(&*index_text(text.as_ref())?)
}

#[track_caller]
fn read_and_print(text: impl AsRef<[u8]>) -> String {
    try_print(text).unwrap()
}
