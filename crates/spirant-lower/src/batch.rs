//! The output of lowering for the committer: words, references, and a summary of each function.

use crate::Symbol;
use crate::debug::FunctionDebugInfo;
use spirant_emit::{Allowed, Fragment};
use std::time::Duration;

/// One function's or variable's use of another.
#[derive(Clone, Copy, Debug)]
pub struct Reference {
    /// The user.
    pub from: Symbol,
    /// The callee, or the symbol whose address is taken.
    pub to: Symbol,
}

/// The properties of a lowered function that later stages need.
#[derive(Clone, Copy, Debug)]
pub struct Summary {
    /// The function.
    pub symbol: Symbol,
    /// Whether it has floating-point operations that must not be fused.
    pub forbids_contraction: bool,
    /// Whether it has an atomic instruction on a generic pointer.
    pub has_generic_atomics: bool,
    /// The number of instructions that were read.
    pub instructions: u32,
    /// The bytes of arena that it took.
    pub arena_bytes: usize,
}

/// The time spent in each stage of lowering, if [`Settings::time_stages`](crate::Settings) asks for it.
#[derive(Clone, Copy, Debug, Default)]
#[allow(missing_docs)]
pub struct StageTimes {
    pub read: Duration,
    pub verify: Duration,
    pub legalize: Duration,
    pub select: Duration,
}

/// The output for some consecutive functions or variables. It is cleared and used again.
pub struct Batch {
    /// The words.
    pub fragment: Fragment,
    /// Each pair once.
    pub references: Vec<Reference>,
    /// One for each function with a body.
    pub summaries: Vec<Summary>,
    /// The time that the functions took.
    pub times: StageTimes,
    /// The IR that [`Settings::print_after`](crate::Settings) selects.
    pub ir_dump: String,
    pub(crate) debug_info: FunctionDebugInfo,
}

impl Batch {
    /// An empty batch.
    pub fn new(allowed: Allowed) -> Self {
        Self {
            fragment: Fragment::new(allowed),
            references: Vec::new(),
            summaries: Vec::new(),
            times: StageTimes::default(),
            ir_dump: String::new(),
            debug_info: FunctionDebugInfo::default(),
        }
    }

    pub(crate) fn clear(&mut self, allowed: Allowed) {
        let Self { fragment, references, summaries, times, ir_dump, debug_info } = self;
        fragment.reset(allowed);
        references.clear();
        summaries.clear();
        ir_dump.clear();
        debug_info.clear();
        *times = StageTimes::default();
    }

    /// The memory that the batch holds.
    pub fn heap_bytes(&self) -> usize {
        self.fragment.heap_bytes()
            + self.debug_info.heap_bytes()
            + self.ir_dump.capacity()
            + self.references.capacity() * size_of::<Reference>()
            + self.summaries.capacity() * size_of::<Summary>()
    }
}
