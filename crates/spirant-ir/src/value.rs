//! Operand handles.

use std::num::NonZeroU32;

/// A basic block of a body. The entry block has index 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(NonZeroU32);

impl BlockId {
    /// The block where a function starts.
    pub const ENTRY: Self = Self::new(0);

    /// The block with this index.
    #[inline]
    pub const fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    /// The index, for side tables.
    #[inline]
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// An operand of an instruction or a constant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value(NonZeroU32);

/// The kind and index of a [`Value`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    /// A parameter or the result of an instruction: an index into [`Body::insts`](crate::Body::insts).
    Inst(usize),
    /// A constant of the module.
    ModuleConstant(usize),
    /// A constant of an overlay.
    LocalConstant(usize),
    /// A branch target or a phi's predecessor.
    Block(BlockId),
    /// A number that is part of the instruction: a member index or a shuffled lane.
    Literal(u32),
    /// An index into [`BodyMetadata::operands`](crate::BodyMetadata::operands).
    Metadata(usize),
    /// A value that is not built yet, with an index that its creator defines. No finished body has one.
    Forward(usize),
}

const TAG_BITS: u32 = 3;
const INST: u32 = 1;
const MODULE_CONSTANT: u32 = 2;
const LOCAL_CONSTANT: u32 = 3;
const BLOCK: u32 = 4;
const LITERAL: u32 = 5;
const METADATA: u32 = 6;
const FORWARD: u32 = 7;

impl Value {
    /// The largest index or literal that a value can hold. Check a number from input against it.
    pub const MAX_INDEX: usize = (u32::MAX >> TAG_BITS) as usize;

    /// The literal for a shuffled lane that is poison.
    pub const POISON_LANE: Self = Self::new(LITERAL, Self::MAX_INDEX);

    #[inline]
    const fn new(tag: u32, index: usize) -> Self {
        debug_assert!(index <= Self::MAX_INDEX);
        Self(NonZeroU32::new((index as u32) << TAG_BITS | tag).expect("a tag is never zero"))
    }

    /// See [`ValueKind::Inst`].
    #[inline]
    pub const fn inst(index: usize) -> Self {
        Self::new(INST, index)
    }

    /// See [`ValueKind::ModuleConstant`]. A pool numbers its constants in the order that they are added.
    #[inline]
    pub const fn module_constant(index: usize) -> Self {
        Self::new(MODULE_CONSTANT, index)
    }

    /// See [`ValueKind::LocalConstant`].
    #[inline]
    pub const fn local_constant(index: usize) -> Self {
        Self::new(LOCAL_CONSTANT, index)
    }

    /// See [`ValueKind::Literal`].
    #[inline]
    pub const fn literal(number: u32) -> Self {
        Self::new(LITERAL, number as usize)
    }

    /// See [`ValueKind::Metadata`].
    #[inline]
    pub const fn metadata(index: usize) -> Self {
        Self::new(METADATA, index)
    }

    /// See [`ValueKind::Forward`].
    #[inline]
    pub const fn forward(number: usize) -> Self {
        Self::new(FORWARD, number)
    }

    #[inline]
    fn tag(self) -> u32 {
        self.0.get() & ((1 << TAG_BITS) - 1)
    }

    /// The handle as a number, for a key of a cache.
    #[inline]
    pub fn to_bits(self) -> u32 {
        self.0.get()
    }

    /// The index or literal, whatever the kind.
    #[inline]
    pub fn index(self) -> usize {
        (self.0.get() >> TAG_BITS) as usize
    }

    /// The kind and index of the value.
    #[inline]
    pub fn kind(self) -> ValueKind {
        let index = self.index();
        match self.tag() {
            INST => ValueKind::Inst(index),
            MODULE_CONSTANT => ValueKind::ModuleConstant(index),
            LOCAL_CONSTANT => ValueKind::LocalConstant(index),
            BLOCK => ValueKind::Block(BlockId::new(index)),
            LITERAL => ValueKind::Literal(index as u32),
            METADATA => ValueKind::Metadata(index),
            _ => ValueKind::Forward(index),
        }
    }

    /// The index of a parameter or instruction.
    #[inline]
    pub fn as_inst(self) -> Option<usize> {
        (self.tag() == INST).then(|| self.index())
    }

    /// The number of a forward reference.
    #[inline]
    pub fn as_forward(self) -> Option<usize> {
        (self.tag() == FORWARD).then(|| self.index())
    }

    #[inline]
    pub(crate) fn is_literal_below(self, limit: u32) -> bool {
        (self.tag() == LITERAL) & (self.0.get() >> TAG_BITS < limit)
    }

    /// The block, if this is one.
    #[inline]
    pub fn as_block(self) -> Option<BlockId> {
        (self.tag() == BLOCK).then(|| BlockId::new(self.index()))
    }

    /// Whether this is a constant, of the module or of an overlay.
    #[inline]
    pub fn is_constant(self) -> bool {
        self.tag() | 1 == LOCAL_CONSTANT
    }

    /// Whether this is a constant of an overlay.
    #[inline]
    pub fn is_local_constant(self) -> bool {
        self.tag() == LOCAL_CONSTANT
    }
}

impl From<BlockId> for Value {
    #[inline]
    fn from(block: BlockId) -> Self {
        Self::new(BLOCK, block.index())
    }
}

impl std::fmt::Debug for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.kind().fmt(f)
    }
}

const _: () = assert!(size_of::<Option<Value>>() == 4 && size_of::<Option<BlockId>>() == 4);
