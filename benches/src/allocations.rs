//! The heap usage of a single-threaded translation.

use crate::counting_allocator::{HeapUsage, measure_heap_usage};
use anyhow::Result;
use spirant::{Input, Options, Translator};
use std::io;
use std::num::NonZeroUsize;
use std::path::Path;

/// The heap usage of translating one module with a new `Translator`, including indexing and writing the output.
#[derive(Debug)]
pub struct Allocations {
    function_count: u64,
    usage: HeapUsage,
}

impl Allocations {
    /// The header of a Markdown table whose rows come from [`Self::format_row`].
    pub const HEADER: &str = "| input | functions | allocations | bytes allocated | peak heap |\n|---|--:|--:|--:|--:|";

    /// Translates the module at `path`.
    pub fn measure_translation(path: &Path) -> Result<Self> {
        let mut options = Options::default();
        options.threads = Some(NonZeroUsize::MIN);
        let (report, usage) = measure_heap_usage(|| Translator::new(options).translate(Input::open(path)?, io::sink()));
        Ok(Self { function_count: report?.stats.functions, usage })
    }

    /// The number of allocations and reallocations.
    pub fn count(&self) -> u64 {
        self.usage.allocation_count
    }

    /// The peak of the live heap bytes, in KiB.
    pub fn peak_kib(&self) -> u64 {
        self.usage.peak_bytes.unsigned_abs() >> 10
    }

    /// Formats the measurements as a row for the input `name`.
    pub fn format_row(&self, name: &str) -> String {
        let (functions, allocated_kib) = (self.function_count, self.usage.allocated_bytes >> 10);
        format!("| `{name}` | {functions} | {} | {allocated_kib} KiB | {} KiB |", self.count(), self.peak_kib())
    }
}
