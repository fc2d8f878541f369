//! An editor for passes that insert or remove instructions at arbitrary positions, or change the control-flow graph.
//!
//! Instructions and blocks have stable ids: those of the original body, followed by new ones. The layout is a doubly
//! linked list per block, and replacing the uses of a value records an alias, so each edit takes constant time unless
//! documented otherwise. [`Editor::finish`] resolves the aliases and compacts the result into a flat [`Body`].

mod clone;
mod layout;
mod relocate;

pub use clone::ClonedBody;

use crate::{ArenaVec, BlockId, Body, BodyMetadata, Builder, Flags, GlobalId, Inst, Op, Pool, Ty, Value};
use bumpalo::Bump;
use layout::Layout;

/// A mutable form of a [`Body`]. An instruction is identified by its result, even if that is void.
pub struct Editor<'a, 'p, 'm> {
    /// Stores every instruction by id, including removed ones. It has no blocks.
    builder: Builder<'a, 'p, 'm>,
    layout: Layout<'a>,
    params: ArenaVec<'a, Value>,
    /// The replacement of each instruction whose uses were replaced. The table may end early.
    aliases: ArenaVec<'a, Option<Value>>,
    function: GlobalId,
    metadata: &'a BodyMetadata<'a>,
}

impl<'a, 'p, 'm> Editor<'a, 'p, 'm> {
    /// Starts editing a copy of `body`.
    pub fn new(body: &Body<'a>, pool: &'p mut Pool<'m>, arena: &'a Bump) -> Self {
        let mut builder = Builder::new(arena, pool, body.insts.len() + body.insts.len() / 4);
        for inst in body.insts {
            builder.origin = inst.origin;
            builder.push(inst.op, inst.ty, inst.flags, inst.args);
        }
        Self {
            builder,
            layout: Layout::new(body, arena),
            params: ArenaVec::from_iter_in((0..body.params).map(Value::inst), arena),
            aliases: ArenaVec::new_in(arena),
            function: body.function,
            metadata: body.metadata,
        }
    }

    /// The instruction `inst`. Its operands may be aliases: see [`resolve_alias`](Self::resolve_alias).
    pub fn inst(&self, inst: Value) -> Inst<'a> {
        self.builder.insts()[inst.index()]
    }

    /// The block that contains `inst`; `None` for a parameter or a removed instruction.
    pub fn containing_block(&self, inst: Value) -> Option<BlockId> {
        self.layout.containing_block(inst)
    }

    /// The instructions of `block`, in order.
    pub fn block_insts(&self, block: BlockId) -> impl Iterator<Item = Value> {
        self.layout.iter_block(block)
    }

    /// Adds an empty block. It must have a terminator before [`finish`](Self::finish).
    pub fn create_block(&mut self) -> BlockId {
        self.layout.create_block()
    }

    /// Adds a last parameter.
    pub fn append_parameter(&mut self, ty: Ty) -> Value {
        self.builder.origin = 0;
        let param = self.builder.push(Op::Param, ty, Flags::empty(), &[]);
        self.params.push(param);
        param
    }

    /// Replaces the parameter at `index` with a new one of the same type. The old one must lose its uses.
    pub fn replace_parameter(&mut self, index: usize) -> Value {
        let old = self.inst(self.params[index]);
        self.builder.origin = old.origin;
        self.params[index] = self.builder.push(Op::Param, old.ty, old.flags, &[]);
        self.params[index]
    }

    /// Removes every parameter. They must lose their uses.
    pub fn remove_parameters(&mut self) {
        self.params.clear();
    }

    /// Inserts the instructions that `build` appends before `anchor`, with its origin. `build` must not use blocks of
    /// its own.
    pub fn insert_before<T>(&mut self, anchor: Value, build: impl FnOnce(&mut Builder<'a, 'p, 'm>) -> T) -> T {
        let block = self.containing_block(anchor).expect("the anchor is in a block");
        self.insert_instructions(block, Some(anchor), self.inst(anchor).origin, build)
    }

    /// Inserts the instructions that `build` appends at the end of `block`, with the given `origin`.
    pub fn append_to_block<T>(
        &mut self,
        block: BlockId,
        origin: u32,
        build: impl FnOnce(&mut Builder<'a, 'p, 'm>) -> T,
    ) -> T {
        self.insert_instructions(block, None, origin, build)
    }

    /// Inserts the instructions that `build` appends at the start of `block`, with the given `origin`.
    pub fn prepend_to_block<T>(
        &mut self,
        block: BlockId,
        origin: u32,
        build: impl FnOnce(&mut Builder<'a, 'p, 'm>) -> T,
    ) -> T {
        let first = self.block_insts(block).next();
        self.insert_instructions(block, first, origin, build)
    }

    /// Fails if the body exceeds the instruction limit or the memory budget.
    pub fn check_budget(&self) -> crate::Result<()> {
        crate::limits::INSTRUCTIONS.check(self.builder.insts().len() as u64)?;
        self.builder.pool.check_budget(self.builder.arena)
    }

    fn insert_instructions<T>(
        &mut self,
        block: BlockId,
        anchor: Option<Value>,
        origin: u32,
        build: impl FnOnce(&mut Builder<'a, 'p, 'm>) -> T,
    ) -> T {
        let start = self.builder.insts().len();
        self.builder.origin = origin;
        let result = build(&mut self.builder);
        debug_assert_eq!(self.builder.block_count(), 0, "blocks must come from Editor::create_block");
        for index in start..self.builder.insts().len() {
            self.layout.insert(Value::inst(index), block, anchor);
        }
        result
    }

    /// Replaces the operands of `inst`.
    pub fn set_operands(&mut self, inst: Value, operands: &[Value]) {
        self.builder.set_args(inst, operands);
    }

    /// Removes `inst` from its block. Only debug records may still use it.
    pub fn remove_instruction(&mut self, inst: Value) {
        self.layout.remove(inst);
    }

    /// Removes `inst`, and makes all its present and future uses refer to `replacement`.
    pub fn replace_instruction(&mut self, inst: Value, replacement: Value) {
        self.replace_uses(inst, replacement);
        self.remove_instruction(inst);
    }

    /// Makes all present and future uses of the parameter or instruction `inst` refer to `replacement`.
    pub fn replace_uses(&mut self, inst: Value, replacement: Value) {
        let replacement = self.resolve_alias(replacement);
        assert_ne!(inst, replacement, "an instruction cannot replace itself");
        self.aliases.resize(self.builder.insts().len(), None);
        self.aliases[inst.index()] = Some(replacement);
    }

    /// Returns the value that `value` refers to after all replacements. Compresses the chain of aliases.
    pub fn resolve_alias(&mut self, value: Value) -> Value {
        let get_alias = |value: &Value| *self.aliases.get(value.as_inst()?)?;
        let resolved = std::iter::successors(Some(value), get_alias).last().unwrap_or(value);
        let mut current = value;
        while current != resolved {
            current = self.aliases[current.index()].replace(resolved).unwrap_or(resolved);
        }
        resolved
    }

    /// Moves `first` and the instructions after it to a new block, which it returns, and updates the phis of the
    /// successors. The old block is left without a terminator. Linear in the moved instructions and in those phis.
    pub fn split_block(&mut self, first: Value) -> BlockId {
        let old_block = self.containing_block(first).expect("the instruction is in a block");
        let (new_block, terminator) = self.layout.split_block(first);
        let mut successors = ArenaVec::from_iter_in(self.inst(terminator).successors(), self.builder.arena);
        successors.sort_unstable();
        successors.dedup();
        let get_phis = |&block| self.block_insts(block).take_while(|&inst| self.inst(inst).op == Op::Phi);
        for phi in ArenaVec::from_iter_in(successors.iter().flat_map(get_phis), self.builder.arena) {
            let redirect = |&arg: &Value| if arg == old_block.into() { new_block.into() } else { arg };
            let operands: Vec<_> = self.inst(phi).args.iter().map(redirect).collect();
            self.set_operands(phi, &operands);
        }
        new_block
    }

    /// Builds the edited body. Blocks keep their ids, and instructions are renumbered in layout order.
    pub fn finish(mut self) -> Body<'a> {
        let arena = self.builder.arena;
        let mut order = ArenaVec::with_capacity_in(self.builder.insts().len(), arena);
        order.extend_from_slice(&self.params);
        let blocks = arena.alloc_slice_fill_with(self.layout.block_count(), |block| {
            let start = order.len() as u32;
            order.extend(self.layout.iter_block(BlockId::new(block)));
            (start, order.len() as u32)
        });
        let new_values = arena.alloc_slice_fill_copy(self.builder.insts().len(), None);
        for (index, inst) in order.iter().enumerate() {
            new_values[inst.index()] = Some(Value::inst(index));
        }
        let insts = arena.alloc_slice_fill_iter(order.iter().map(|&inst| self.renumber_operands(inst, new_values)));
        Body { function: self.function, insts, params: self.params.len(), blocks, metadata: self.metadata }
    }

    /// A debug record of a removed value loses its location.
    fn renumber_operands(&mut self, inst: Value, new_values: &[Option<Value>]) -> Inst<'a> {
        let inst = self.inst(inst);
        let args = self.builder.arena.alloc_slice_copy(inst.args);
        for arg in args.iter_mut() {
            let resolved = self.resolve_alias(*arg);
            match resolved.as_inst().map_or(Some(resolved), |index| new_values[index]) {
                Some(value) => *arg = value,
                None if matches!(inst.op, Op::Debug(_)) => return Inst { args: &inst.args[..2], ..inst },
                None => panic!("{:?} uses the removed instruction {resolved:?}", inst.op),
            }
        }
        Inst { args, ..inst }
    }
}
