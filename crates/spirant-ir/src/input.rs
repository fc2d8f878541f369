//! The interface of the bitcode and text readers.

use crate::{Body, GlobalId, MdId, Module, Node, Pool, Result, SourceLine};
use bumpalo::Bump;

/// An indexed input, shared by every thread.
pub trait Input: Sync {
    /// The contents of the input outside function bodies.
    fn module(&self) -> &Module;

    /// The same, for upgrading a dialect before the input is shared. Existing globals must keep their types.
    fn module_mut(&mut self) -> &mut Module;

    /// Makes the body of `source` readable as that of `copy`, whose [`Global`](crate::Global) has the same span.
    fn share_body(&mut self, _source: GlobalId, _copy: GlobalId) {}

    /// A reader for one thread. It is cheap to make, and keeps its buffers from call to call.
    fn create_reader(&self) -> Box<dyn Reader + '_>;

    /// The line at one of the [`BodyMetadata::offsets`](crate::BodyMetadata::offsets); `None` for bitcode.
    fn source_line(&self, offset: u64) -> Option<SourceLine>;

    /// The memory that the index holds, the module's included.
    fn heap_bytes(&self) -> usize;
}

/// Selects the optional parts of a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    /// Keep debug locations and debug records.
    pub debug: bool,
    /// Keep the names and source offsets of all values and blocks, for messages and printing.
    pub names: bool,
}

/// Decodes bodies and metadata on demand, in any order. Reading bodies in order is fastest.
pub trait Reader: Send {
    /// Decodes the body of a definition. `pool` is an overlay on the module's pool, and takes the body's types and
    /// constants; it need not be empty. Every handle in the result is in range, but nothing else is verified.
    fn read_body<'a>(
        &mut self,
        function: GlobalId,
        options: ReadOptions,
        pool: &mut Pool,
        arena: &'a Bump,
    ) -> Result<Body<'a>>;

    /// Decodes one metadata node.
    fn read_node<'a>(&mut self, id: MdId, arena: &'a Bump) -> Result<Node<'a>>;
}
