//! The rewrite walk: builds a new body from the reachable blocks of an old one, in reverse post-order.
//!
//! A pass implements [`Rewriter`], which selects instructions and builds their replacements, and calls
//! [`rewrite_body`]. Each old value maps to a list of new values, its [`Parts`]: one for most values, several for a
//! value that is split, and none for a void instruction. The walk guarantees the following:
//!
//! - Old blocks keep their ids. A replacement may split its block: it creates blocks with `Builder::new_block` and
//!   leaves the builder in the block where the following instructions belong.
//! - Phis are filled in last, with the blocks that the edges come from after splitting. Only the replacement of a
//!   terminator may branch to an old block that has phis.
//! - Each new instruction has the origin of the one that it replaces, and an error is located at that origin.
//! - Static allocas move to the start of the entry block, so splitting that block leaves them static.
//! - Growth is checked against the limits and the memory budget.
//!
//! The new entry block consists of [`Rewriter::unpack_parameter`] for each parameter, [`Rewriter::build_prologue`],
//! the static allocas, [`Rewriter::build_entry_code`], and the remaining instructions.

use bumpalo::Bump;
use spirant_ir::{ArenaVec, BlockId, Body, Builder, Cfg, Constant, Inst, Op, Pool, Result, Ty, Value, limits};

/// A body may grow by this factor before [`limits::GROWTH`] applies.
const UNCHECKED_GROWTH_FACTOR: u64 = 64;
/// The number of copied instructions between checks of the memory budget.
const BUDGET_CHECK_INTERVAL: usize = 256;

/// The new values that represent one old value.
pub type Parts<'a> = &'a [Value];

/// An operand of an instruction that is being replaced.
#[derive(Clone, Copy)]
pub struct Operand<'a> {
    /// The type in the old body.
    pub ty: Ty,
    /// The values in the new body.
    pub parts: Parts<'a>,
}

impl Operand<'_> {
    /// The new value of an operand that has one part.
    pub fn value(&self) -> Value {
        self.parts[0]
    }
}

/// The callbacks of one pass. Each `index` is that of a parameter or instruction in the old body.
pub trait Rewriter<'a> {
    /// Whether to call [`rewrite_instruction`](Self::rewrite_instruction) for `inst`. Otherwise it is copied, and
    /// each of its operands must have one part. Not called for phis and debug records.
    fn requires_rewrite(&mut self, index: usize, inst: &Inst, body: &Body, pool: &mut Pool) -> Result<bool>;

    /// Builds the replacement of `inst` and returns the parts of its result. `inst.args` are the old operands, and
    /// `operands` the new ones. The blocks that replace a terminator must be started in order of creation.
    fn rewrite_instruction(
        &mut self,
        b: &mut Builder<'a, '_, '_>,
        index: usize,
        inst: &Inst,
        operands: &[Operand<'a>],
    ) -> Result<Parts<'a>>;

    /// Whether the instruction is copied or rewritten. Otherwise it is deleted, and only debug records may use it.
    fn is_live(&self, _index: usize) -> bool {
        true
    }

    /// Appends the replacements of a debug record whose only value is an instruction, which now has `parts`. Returns
    /// false if the record is to be copied.
    fn rewrite_debug_record(&mut self, _b: &mut Builder<'a, '_, '_>, _record: &Inst, _parts: Parts<'a>) -> bool {
        false
    }

    /// Returns the new type of a parameter of type `ty`.
    fn get_parameter_type(&mut self, _pool: &mut Pool, _index: usize, ty: Ty) -> Result<Ty> {
        Ok(ty)
    }

    /// Appends further `Op::Param` instructions after the old parameters.
    fn append_parameters(&mut self, _b: &mut Builder<'a, '_, '_>) -> Result<()> {
        Ok(())
    }

    /// Converts the new parameter `Value::inst(index)` to the parts of the old one, which had the type `ty`. Must not
    /// split the entry block.
    fn unpack_parameter(&mut self, b: &mut Builder<'a, '_, '_>, index: usize, _ty: Ty) -> Result<Parts<'a>> {
        Ok(alloc_part(b, Value::inst(index)))
    }

    /// Builds code that precedes every old instruction, such as new allocas. Must not split the entry block.
    fn build_prologue(&mut self, _b: &mut Builder<'a, '_, '_>, _body: &Body, _cfg: &Cfg) -> Result<()> {
        Ok(())
    }

    /// Builds code that follows the static allocas, and may split the entry block.
    fn build_entry_code(&mut self, _b: &mut Builder<'a, '_, '_>) -> Result<()> {
        Ok(())
    }

    /// Returns the parts of a constant operand, or `None` if it is unchanged. Must not append instructions: the parts
    /// are constants, or values from the prologue.
    fn rewrite_constant(&mut self, _b: &mut Builder<'a, '_, '_>, _constant: Value) -> Result<Option<Parts<'a>>> {
        Ok(None)
    }

    /// Returns the types of the parts of a phi of type `ty`, or `None` if it is unchanged.
    fn get_phi_types(&mut self, _pool: &mut Pool, _index: usize, _ty: Ty) -> Result<Option<Vec<Ty>>> {
        Ok(None)
    }
}

/// Allocates the parts of a value that has one part.
pub fn alloc_part<'a>(b: &Builder<'a, '_, '_>, value: Value) -> Parts<'a> {
    std::slice::from_ref(b.arena.alloc(value))
}

/// Allocates the parts of a result that has one part or is void.
pub fn alloc_optional_part<'a>(b: &Builder<'a, '_, '_>, value: Option<Value>) -> Parts<'a> {
    value.map_or(&[], |value| alloc_part(b, value))
}

/// Returns a copy of `inst` with the new `operands`, each of which has one part.
pub fn replace_operands<'a>(arena: &'a Bump, inst: &Inst, operands: &[Operand]) -> Inst<'a> {
    let args = arena.alloc_slice_fill_iter(operands.iter().map(Operand::value));
    Inst { op: inst.op, ty: inst.ty, flags: inst.flags, origin: inst.origin, args }
}

/// A rewriter that copies the instructions whose element is true, and deletes the others.
pub(crate) struct LiveInstructions<'a>(pub &'a [bool]);

impl<'a> Rewriter<'a> for LiveInstructions<'a> {
    fn is_live(&self, index: usize) -> bool {
        self.0[index]
    }

    fn requires_rewrite(&mut self, _: usize, _: &Inst, _: &Body, _: &mut Pool) -> Result<bool> {
        Ok(false)
    }

    fn rewrite_instruction(
        &mut self,
        _: &mut Builder<'a, '_, '_>,
        _: usize,
        _: &Inst,
        _: &[Operand<'a>],
    ) -> Result<Parts<'a>> {
        unreachable!("requires_rewrite is always false")
    }
}

/// Runs `rewriter` over `old`, whose control-flow graph is `cfg`, and returns the new body.
pub fn rewrite_body<'a>(
    old: &Body<'a>,
    cfg: &Cfg,
    pool: &mut Pool,
    arena: &'a Bump,
    rewriter: &mut dyn Rewriter<'a>,
) -> Result<Body<'a>> {
    let mut walk = Walk {
        b: Builder::new(arena, pool, old.insts.len() + old.insts.len() / 4),
        rewriter,
        old,
        values: arena.alloc_slice_fill_copy(old.insts.len(), None),
        split_values: Vec::new(),
        operands: ArenaVec::new_in(arena),
        edges: Vec::new(),
        origin_start: 0,
        part_count: 0,
        origin_count: None,
    };
    walk.build_entry(cfg)?;
    for &block in cfg.order {
        walk.visit_block(block)?;
    }
    for block in old.block_ids().filter(|&block| !cfg.is_reachable(block)) {
        walk.b.start_block(block);
        walk.b.inst(Op::Unreachable, Ty::VOID, &[]);
    }
    walk.fill_phis()?;
    Ok(walk.b.finish(old.function, old.metadata))
}

/// An edge of the new body to an old block that has phis.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    target: BlockId,
    source: BlockId,
    /// The old block that `source` was split from.
    old_source: BlockId,
}

struct Walk<'a, 'w, 'p, 'm> {
    b: Builder<'a, 'p, 'm>,
    rewriter: &'w mut dyn Rewriter<'a>,
    old: &'w Body<'a>,
    /// The replacement of each visited instruction: its one part, or a [`Value::forward`] index into `split_values`.
    values: &'a mut [Option<Value>],
    split_values: Vec<Parts<'a>>,
    operands: ArenaVec<'a, Operand<'a>>,
    edges: Vec<Edge>,
    /// The index of the first new instruction that has the current origin.
    origin_start: usize,
    /// Parts use memory even if they need no instruction, so they count toward the instruction limit.
    part_count: usize,
    /// The number of instructions that were read, computed on demand.
    origin_count: Option<u64>,
}

impl<'a> Walk<'a, '_, '_, '_> {
    fn build_entry(&mut self, cfg: &Cfg) -> Result<()> {
        let params = &self.old.insts[..self.old.params];
        for (index, param) in params.iter().enumerate() {
            self.b.origin = param.origin;
            let ty = self.rewriter.get_parameter_type(self.b.pool, index, param.ty)?;
            self.b.push(Op::Param, ty, param.flags, &[]);
        }
        self.rewriter.append_parameters(&mut self.b)?;
        for _ in self.old.block_ids() {
            self.b.new_block();
        }
        self.b.start_block(BlockId::ENTRY);
        for (index, param) in params.iter().enumerate() {
            self.set_origin(param.origin);
            let parts = self.rewriter.unpack_parameter(&mut self.b, index, param.ty);
            parts.and_then(|parts| self.define_value(index, parts)).map_err(|error| error.at(param.origin))?;
        }
        self.rewriter.build_prologue(&mut self.b, self.old, cfg)?;
        self.origin_start = self.b.insts().len();
        let old = self.old;
        for index in old.range(BlockId::ENTRY).filter(|&index| is_fixed_size_alloca(&old.insts[index])) {
            self.visit_instruction(index)?;
        }
        self.rewriter.build_entry_code(&mut self.b)?;
        self.origin_start = self.b.insts().len();
        Ok(())
    }

    fn visit_block(&mut self, block: BlockId) -> Result<()> {
        if block != BlockId::ENTRY {
            self.b.start_block(block);
        }
        let range = self.old.range(block);
        for index in range.start..range.end - 1 {
            if block != BlockId::ENTRY || !is_fixed_size_alloca(&self.old.insts[index]) {
                self.visit_instruction(index)?;
            }
        }
        let (first_inst, first_block) = (self.b.insts().len(), self.b.block_count());
        let sources = std::iter::once(self.b.current_block()).chain((first_block..).map(BlockId::new));
        self.visit_instruction(range.end - 1)?;
        let terminators = self.b.insts()[first_inst..].iter().filter(|inst| inst.op.is_terminator());
        let old = self.old;
        let has_phis = |target: &BlockId| target.index() < old.blocks.len() && old.block(*target)[0].op == Op::Phi;
        for (terminator, source) in terminators.zip(sources) {
            let targets = terminator.successors().filter(has_phis);
            self.edges.extend(targets.map(|target| Edge { target, source, old_source: block }));
        }
        Ok(())
    }

    #[inline(always)]
    fn visit_instruction(&mut self, index: usize) -> Result<()> {
        if !self.rewriter.is_live(index) {
            return Ok(());
        }
        let inst = &self.old.insts[index];
        self.set_origin(inst.origin);
        let result = match inst.op {
            Op::Phi => self.create_phis(index, inst),
            Op::Debug(_) => self.copy_debug_record(inst),
            _ => self.rewrite_or_copy(index, inst),
        };
        result.map_err(|error| error.at(inst.origin))
    }

    #[inline(always)]
    fn set_origin(&mut self, origin: u32) {
        if origin != self.b.origin {
            (self.b.origin, self.origin_start) = (origin, self.b.insts().len());
        }
    }

    /// Records `parts` as the replacement of the old instruction `index`, and checks the limits on growth.
    fn define_value(&mut self, index: usize, parts: Parts<'a>) -> Result<()> {
        self.values[index] = match *parts {
            [] => None,
            [value] => Some(value),
            _ => {
                self.split_values.push(parts);
                Some(Value::forward(self.split_values.len() - 1))
            }
        };
        self.part_count += parts.len();
        self.b.check_budget()?;
        limits::EXPANSION.check((self.b.insts().len() - self.origin_start) as u64)?;
        let size = self.b.insts().len().max(self.part_count) as u64;
        if size > limits::GROWTH.max {
            let count_origins = || self.old.insts.iter().map(|inst| u64::from(inst.origin) + 1).max().unwrap_or(0);
            let origin_count = *self.origin_count.get_or_insert_with(count_origins);
            limits::GROWTH.check(size.saturating_sub(UNCHECKED_GROWTH_FACTOR * origin_count))?;
        }
        limits::INSTRUCTIONS.check(size)
    }

    fn get_inst_parts(&self, index: usize) -> Parts<'a> {
        match self.values[index].and_then(Value::as_forward) {
            Some(split_index) => self.split_values[split_index],
            None => alloc_optional_part(&self.b, self.values[index]),
        }
    }

    fn get_parts(&mut self, value: &'a Value) -> Result<Parts<'a>> {
        let replaced = match value.as_inst() {
            Some(index) => Some(self.get_inst_parts(index)),
            None if value.is_constant() => self.rewriter.rewrite_constant(&mut self.b, *value)?,
            None => None,
        };
        Ok(replaced.unwrap_or(std::slice::from_ref(value)))
    }

    #[inline(always)]
    fn rewrite_or_copy(&mut self, index: usize, inst: &Inst<'a>) -> Result<()> {
        if self.rewriter.requires_rewrite(index, inst, self.old, self.b.pool)? {
            return self.rewrite_instruction(index, inst);
        }
        let args = self.b.arena.alloc_slice_try_fill_with(inst.args.len(), |position| -> Result<_> {
            let arg = inst.args[position];
            Ok(match arg.as_inst() {
                Some(definition) => self.values[definition].expect("an operand is defined before its use"),
                None if arg.is_constant() => self.rewriter.rewrite_constant(&mut self.b, arg)?.map_or(arg, |it| it[0]),
                None => arg,
            })
        })?;
        self.values[index] = Some(self.b.push(inst.op, inst.ty, inst.flags, args));
        if index.is_multiple_of(BUDGET_CHECK_INTERVAL) { self.b.check_budget() } else { Ok(()) }
    }

    #[inline(never)]
    fn rewrite_instruction(&mut self, index: usize, inst: &Inst<'a>) -> Result<()> {
        self.operands.clear();
        for arg in inst.args {
            let operand = Operand { ty: self.old.type_of(self.b.pool, *arg), parts: self.get_parts(arg)? };
            self.operands.push(operand);
        }
        let parts = self.rewriter.rewrite_instruction(&mut self.b, index, inst, &self.operands)?;
        self.define_value(index, parts)
    }

    /// A record loses its location unless each of its values is defined, has one part and keeps its type.
    #[inline(never)]
    fn copy_debug_record(&mut self, inst: &Inst<'a>) -> Result<()> {
        if let [_, _, value] = inst.args
            && let Some(parts) = value.as_inst().map(|index| self.get_inst_parts(index))
            && self.rewriter.rewrite_debug_record(&mut self.b, inst, parts)
        {
            return self.b.check_budget();
        }
        let mut args = ArenaVec::from_iter_in(inst.args[..2].iter().copied(), self.b.arena);
        for arg in &inst.args[2..] {
            let is_composite = matches!(
                self.b.pool.constant(*arg),
                Some(Constant::Expr { .. } | Constant::Aggregate(_) | Constant::Splat(_) | Constant::Unsupported(_))
            );
            match if is_composite { &[] } else { self.get_parts(arg)? } {
                &[value] if self.b.type_of(value) == self.old.type_of(self.b.pool, *arg) => args.push(value),
                _ => {
                    args.truncate(2);
                    break;
                }
            }
        }
        self.b.push(inst.op, inst.ty, inst.flags, args.into_bump_slice());
        self.b.check_budget()
    }

    /// Appends a phi without operands for each part of the old `phi`.
    #[inline(never)]
    fn create_phis(&mut self, index: usize, phi: &Inst) -> Result<()> {
        let types = self.rewriter.get_phi_types(self.b.pool, index, phi.ty)?;
        let types = types.as_deref().unwrap_or(std::slice::from_ref(&phi.ty));
        let phis = self.b.arena.alloc_slice_fill_iter(types.iter().map(|&ty| self.b.push(Op::Phi, ty, phi.flags, &[])));
        self.define_value(index, phis)
    }

    fn fill_phis(&mut self) -> Result<()> {
        let old = self.old;
        let mut edges = std::mem::take(&mut self.edges);
        edges.sort_unstable();
        let (mut incoming, mut args) = (vec![None; old.blocks.len()], Vec::new());
        for edges in edges.chunk_by(|first, second| first.target == second.target) {
            for index in old.range(edges[0].target).take_while(|&index| matches!(old.insts[index].op, Op::Phi)) {
                let phi = &old.insts[index];
                for [value, block] in phi.args.as_chunks().0 {
                    incoming[block.index()] = Some(value);
                }
                self.fill_phi(self.get_inst_parts(index), edges, &incoming, &mut args)
                    .map_err(|error| error.at(phi.origin))?;
            }
        }
        Ok(())
    }

    /// `incoming` holds the old phi's value for each old predecessor. `args` is a reused buffer.
    fn fill_phi(
        &mut self,
        phis: Parts<'a>,
        edges: &[Edge],
        incoming: &[Option<&'a Value>],
        args: &mut Vec<Value>,
    ) -> Result<()> {
        self.part_count += phis.len().saturating_sub(1) * edges.len();
        limits::INSTRUCTIONS.check(self.part_count as u64)?;
        for (part, &phi) in phis.iter().enumerate() {
            args.clear();
            for edge in edges {
                let value = incoming[edge.old_source.index()].expect("a verified phi has a value for each edge");
                args.extend([self.get_parts(value)?[part], edge.source.into()]);
            }
            self.b.check_budget()?;
            self.b.set_args(phi, args);
        }
        Ok(())
    }
}

fn is_fixed_size_alloca(inst: &Inst) -> bool {
    matches!(inst.op, Op::Alloca { .. }) && inst.args[0].is_constant()
}
