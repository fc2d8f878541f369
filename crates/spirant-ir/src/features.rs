//! Properties of a whole program that change how every function is translated.
//!
//! Most programs have none, so no pass over all bodies looks for them. The first function that requires one fails with
//! [`Error::restart`], and the translation starts again with that feature. No output is written before the end.

use crate::{Error, Result};

bitflags::bitflags! {
    /// The features that a translation runs with.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct ProgramFeatures: u16 {
        /// Address space 0 is all of memory, not only private memory.
        const GENERIC_POINTERS = 1;
        /// The call graph is summarized: the functions that can trap, and those whose address is taken.
        const CALL_GRAPH = 1 << 1;
        /// The summaries also say which pointer parameters each function captures.
        const CAPTURES = 1 << 2;
        /// The constant address space is in global memory, so that generic pointers can address it.
        const GLOBAL_CONSTANTS = 1 << 3;
        /// An atomic operation accesses the 32-bit word around a narrower value, so objects consist of whole words.
        const NARROW_ATOMICS = 1 << 4;
        /// Vulkan: the program has a barrier, an atomic or a volatile access, and so uses the Vulkan memory model.
        const SYNCHRONIZATION = 1 << 8;
        /// Vulkan: the local memory that functions share consists of 64-bit words, for 64-bit atomics.
        const WIDE_LOCAL_ATOMICS = 1 << 9;
        /// Vulkan: a global or constant pointer may address the private copy of an argument or a builtin variable.
        const PRIVATE_AS_GLOBAL = 1 << 10;
        /// Vulkan: the program has the math library as a unit.
        const MATH_LIBRARY = 1 << 15;
    }
}

impl ProgramFeatures {
    /// Calls `attempt` with these features, and again with more for as long as it asks for a restart.
    pub fn run_with_restarts<T>(mut self, mut attempt: impl FnMut(Self) -> Result<T>) -> Result<T> {
        loop {
            match attempt(self) {
                Err(error) if !self.contains(error.required_features()) => self |= error.required_features(),
                result => return result,
            }
        }
    }

    /// Restarts the translation unless it runs with `required`.
    #[inline]
    pub fn require(self, required: Self) -> Result<()> {
        if self.contains(required) { Ok(()) } else { Err(Error::restart(required)) }
    }
}
