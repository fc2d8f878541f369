//! A function body: flat arrays in an arena, never changed once built. A pass makes a new one.

use crate::{
    Attachment, AttachmentKind, BlockId, CallSiteAttributes, Field, GlobalId, Inst, Md, MdId, Node, NodeKind,
    ParamAttributes, Pool, Result, Ty, Value, ValueKind, bail,
};
use std::ops::Range;

/// The parameters, instructions and blocks of one function.
#[derive(Clone, Copy, Debug)]
pub struct Body<'a> {
    /// The function that this is the body of.
    pub function: GlobalId,
    /// The parameters, then the instructions. Those of one block are adjacent.
    pub insts: &'a [Inst<'a>],
    /// The number of parameters.
    pub params: usize,
    /// The start and end in `insts` of each block.
    pub blocks: &'a [(u32, u32)],
    /// Attachments, debug locations and names.
    pub metadata: &'a BodyMetadata<'a>,
}

impl<'a> Body<'a> {
    /// Every block, in order of index.
    pub fn block_ids(&self) -> impl DoubleEndedIterator<Item = BlockId> + use<> {
        (0..self.blocks.len()).map(BlockId::new)
    }

    /// The indices of a block's instructions.
    #[inline]
    pub fn range(&self, block: BlockId) -> Range<usize> {
        let (start, end) = self.blocks[block.index()];
        start as usize..end as usize
    }

    /// The instructions of a block.
    #[inline]
    pub fn block(&self, block: BlockId) -> &'a [Inst<'a>] {
        &self.insts[self.range(block)]
    }

    /// The last instruction of a block that is not empty.
    #[inline]
    pub fn terminator(&self, block: BlockId) -> &'a Inst<'a> {
        &self.insts[self.range(block).end - 1]
    }

    /// The [`Op::SelectionMerge`](crate::Op::SelectionMerge) or [`Op::LoopMerge`](crate::Op::LoopMerge) of a block.
    pub fn merge_instruction(&self, block: BlockId) -> Option<&'a Inst<'a>> {
        self.block(block).iter().nth_back(1).filter(|inst| inst.op.is_merge())
    }

    /// The instruction that defines a value, if one does.
    #[inline]
    pub fn definition(&self, value: Value) -> Option<&'a Inst<'a>> {
        value.as_inst().map(|index| &self.insts[index])
    }

    /// The type of an operand.
    #[inline]
    pub fn type_of(&self, pool: &Pool, value: Value) -> Ty {
        value.type_in(self.insts, pool)
    }
}

impl Value {
    /// The type of this operand, where `insts` are the instructions of its body. Void for a literal or forward
    /// reference.
    #[inline(always)]
    pub fn type_in(self, insts: &[Inst], pool: &Pool) -> Ty {
        // Two predictable branches are faster than a jump table.
        if let Some(index) = self.as_inst() {
            return insts[index].ty;
        }
        if self.is_constant() {
            return pool.constant_type(self);
        }
        match self.kind() {
            ValueKind::Block(_) => Ty::LABEL,
            ValueKind::Metadata(_) => Ty::METADATA,
            _ => Ty::VOID,
        }
    }
}

/// The source location of an instruction: a `DILocation`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct DebugLoc {
    pub line: u32,
    pub column: u32,
    pub scope: MdId,
    pub inlined_at: Option<MdId>,
}

impl DebugLoc {
    /// Converts a `DILocation` node.
    pub fn from_node(node: &Node) -> Result<Self> {
        let (NodeKind::Location, Md::Node(scope)) = (node.kind, node.get(Field::Scope)) else {
            bail!(Invalid, "debug location: expected a DILocation with a scope, found another node");
        };
        let (line, column) = (node.number(Field::Line) as u32, node.number(Field::Column) as u32);
        Ok(Self { line, column, scope, inlined_at: node.get(Field::InlinedAt).as_node() })
    }
}

/// A call that a pass replaced with a copy of its callee.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InlinedCall {
    /// The origin of the call.
    pub origin: u32,
    /// The index of the input that has the callee's metadata nodes.
    pub callee_unit: u32,
}

/// The debug location of an instruction that a pass may have copied from another function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceLocation {
    /// The location in the function that the instruction was read from.
    pub location: DebugLoc,
    /// The call of that function; `None` for the body's own.
    pub call: Option<InlinedCall>,
}

/// Attachments, debug locations and names. Most are keyed by [`Inst::origin`] and sorted by it.
#[derive(Clone, Copy, Debug, Default)]
pub struct BodyMetadata<'a> {
    /// The attachments of the function itself.
    pub function: &'a [Attachment],
    /// The attachments of instructions, other than `!dbg`.
    pub attachments: &'a [(u32, Attachment)],
    /// The `!dbg` of each origin, with [`ReadOptions::debug`](crate::ReadOptions). It may be shorter than the body.
    pub locations: &'a [Option<DebugLoc>],
    /// The locations of the instructions that a pass copied from other functions.
    pub inlined_locations: &'a [(u32, SourceLocation)],
    /// The operands that are metadata.
    pub operands: &'a [Md<'a>],
    /// The attributes that no declaration provides: those of indirect calls, of calls whose signature differs from the
    /// callee's, and of variadic arguments. Sorted by origin, then by argument.
    pub call_attributes: &'a [CallSiteAttributes],
    /// The origin and the `"fpbuiltin-max-error"`, in ULPs, of each `llvm.fpbuiltin.*` call that has one. For Vulkan,
    /// also the bound of each `!fpmath`.
    pub max_errors: &'a [(u32, f32)],
    /// The names of parameters, for a kernel; with [`ReadOptions::names`](crate::ReadOptions), of every named value.
    pub names: &'a [(u32, &'a [u8])],
    /// The names of blocks, sorted, with [`ReadOptions::names`](crate::ReadOptions).
    pub block_names: &'a [(BlockId, &'a [u8])],
    /// For text, with [`ReadOptions::names`](crate::ReadOptions): the offset in the input of each origin.
    pub offsets: &'a [u64],
}

impl<'a> BodyMetadata<'a> {
    /// The metadata of a body that has none.
    pub const EMPTY: Self = Self {
        function: &[],
        attachments: &[],
        locations: &[],
        inlined_locations: &[],
        operands: &[],
        call_attributes: &[],
        max_errors: &[],
        names: &[],
        block_names: &[],
        offsets: &[],
    };

    /// The [`call_attributes`](Self::call_attributes) of the call at `origin`.
    pub fn call_site(&self, origin: u32) -> &'a [CallSiteAttributes] {
        let rest = &self.call_attributes[self.call_attributes.partition_point(|entry| entry.origin < origin)..];
        &rest[..rest.partition_point(|entry| entry.origin == origin)]
    }

    /// The ABI attributes that the call at `origin` gives to `argument`, or to its result for `None`.
    pub fn call_site_attributes(&self, origin: u32, argument: Option<u32>) -> ParamAttributes {
        let index = self.call_attributes.binary_search_by_key(&(origin, argument), |it| (it.origin, it.argument));
        index.map_or_else(|_| ParamAttributes::default(), |index| self.call_attributes[index].attributes)
    }

    /// The node of one kind that is attached to an instruction.
    #[inline]
    pub fn attachment(&self, origin: u32, kind: AttachmentKind) -> Option<MdId> {
        if self.attachments.is_empty() { None } else { self.find_attachment(origin, kind) }
    }

    fn find_attachment(&self, origin: u32, kind: AttachmentKind) -> Option<MdId> {
        let first = self.attachments.partition_point(|entry| entry.0 < origin);
        let mut own = self.attachments[first..].iter().take_while(|entry| entry.0 == origin);
        own.find(|entry| entry.1.kind == kind).map(|entry| entry.1.node)
    }

    /// Whether anything is attached to an instruction.
    pub fn has_attachments(&self, origin: u32) -> bool {
        self.attachments.binary_search_by_key(&origin, |entry| entry.0).is_ok()
    }

    /// The node of one kind that is attached to the function.
    pub fn function_attachment(&self, kind: AttachmentKind) -> Option<MdId> {
        self.function.iter().find(|attachment| attachment.kind == kind).map(|attachment| attachment.node)
    }

    /// The error bound in ULPs of the instruction at `origin`, if it has one in `max_errors`.
    pub fn max_error(&self, origin: u32) -> Option<f32> {
        self.max_errors.binary_search_by_key(&origin, |entry| entry.0).ok().map(|index| self.max_errors[index].1)
    }

    /// The debug location of an instruction.
    #[inline]
    pub fn location(&self, origin: u32) -> Option<DebugLoc> {
        self.locations.get(origin as usize).copied().flatten()
    }

    /// The debug location of an instruction of the body or of an inlined function.
    #[inline]
    pub fn source_location(&self, origin: u32) -> Option<SourceLocation> {
        self.location(origin).map(|location| SourceLocation { location, call: None }).or_else(|| {
            let index = self.inlined_locations.binary_search_by_key(&origin, |entry| entry.0).ok()?;
            Some(self.inlined_locations[index].1)
        })
    }

    /// The name of a parameter or instruction.
    pub fn name(&self, origin: u32) -> Option<&'a [u8]> {
        self.names.binary_search_by_key(&origin, |entry| entry.0).ok().map(|found| self.names[found].1)
    }
}
