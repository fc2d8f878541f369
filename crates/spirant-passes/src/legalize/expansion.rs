//! Expands constant expressions to instructions, and the intrinsics and atomics that are not legal. Afterwards, a
//! constant operand is a literal or the address of a global.
//!
//! A constant expression has the same value wherever it is used, so each is computed once, in the entry block.

use super::expand;
use super::split::is_literal_constant;
use crate::rewrite::{Operand, Parts, Rewriter, alloc_optional_part, alloc_part, replace_operands};
use crate::{Environment, PassContext};
use hashbrown::HashMap;
use spirant_ir::{ArenaVec, Body, BodyMetadata, Builder, Cfg, Constant, Inst, Op, Pool, Result, Ty, Value, limits};
use std::hash::{Hash, Hasher};

pub(super) struct Expansion<'a, 'c> {
    context: &'c PassContext<'c>,
    metadata: &'c BodyMetadata<'c>,
    /// The replacement of each visited constant.
    by_handle: HashMap<Value, Value>,
    /// The replacements by value. Equal constants share a handle in bitcode but not in text, and the output must be the
    /// same for both.
    by_key: HashMap<ConstantKey<'a>, Value>,
}

/// A constant whose operands are already replaced.
#[derive(Clone, Copy, PartialEq)]
struct ConstantKey<'a>(Ty, Constant<'a>);

impl Eq for ConstantKey<'_> {}

impl Hash for ConstantKey<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
        match self.1 {
            Constant::Bits(bits) => bits.hash(state),
            Constant::Wide(words) => words.hash(state),
            Constant::Data(bytes) => bytes.hash(state),
            Constant::Global(global) => global.hash(state),
            Constant::Expr { op: Op::Gep { source }, args, .. } => (source, args).hash(state),
            Constant::Expr { args, .. } | Constant::Aggregate(args) => args.hash(state),
            _ => {}
        }
    }
}

/// Whether a constant is or contains an expression, or contains an address. Conservatively true for a large aggregate.
#[inline]
pub(super) fn may_need_instructions(pool: &Pool, constant: Value) -> bool {
    const MAX_SCANNED_MEMBERS: usize = 4096;
    pool.as_global(constant).is_none() && !contains_only_numbers(pool, constant, &mut { MAX_SCANNED_MEMBERS })
}

fn contains_only_numbers(pool: &Pool, constant: Value, budget: &mut usize) -> bool {
    match pool.constant(constant) {
        Some(Constant::Expr { .. } | Constant::Global(_)) => false,
        Some(Constant::Splat(lane)) => contains_only_numbers(pool, lane, budget),
        Some(Constant::Aggregate(members)) => budget.checked_sub(members.len()).is_some_and(|left| {
            *budget = left;
            members.iter().all(|&member| contains_only_numbers(pool, member, budget))
        }),
        _ => true,
    }
}

/// Whether `inst` is an intrinsic or an atomic operation that is not legal.
#[inline(always)]
pub(super) fn requires_expansion(inst: &Inst, body: &Body, pool: &Pool, context: &PassContext) -> bool {
    let is_atomic = matches!(
        inst.op,
        Op::AtomicRmw { .. }
            | Op::CmpXchg { .. }
            | Op::Load { atomic: Some(_), .. }
            | Op::Store { atomic: Some(_), .. }
    );
    (is_atomic || matches!(inst.op, Op::Intrinsic { .. })) && expand::requires_rewrite(inst, body, pool, context)
}

impl<'a, 'c> Expansion<'a, 'c> {
    pub fn new(context: &'c PassContext<'c>, metadata: &'c BodyMetadata<'c>) -> Self {
        Self { context, metadata, by_handle: HashMap::new(), by_key: HashMap::new() }
    }

    /// Returns the instruction that computes `constant`, or for a literal the first equal constant.
    fn materialize_constant(&mut self, b: &mut Builder<'a, '_, '_>, constant: Value) -> Value {
        if let Some(&known) = self.by_handle.get(&constant) {
            return known;
        }
        let operands = match b.pool.constant(constant) {
            Some(Constant::Expr { args, .. } | Constant::Aggregate(args)) => b.arena.alloc_slice_copy(args),
            // Bitcode spells a splat out.
            Some(Constant::Splat(lane)) => b.arena.alloc_slice_fill_copy(b.type_of(constant).lanes() as usize, lane),
            _ => &mut [],
        };
        for operand in operands.iter_mut() {
            *operand = self.materialize_constant(b, *operand);
        }
        self.intern_constant(b, constant, operands)
    }

    /// Separate from [`materialize_constant`](Self::materialize_constant) to keep the recursive stack frame small.
    fn intern_constant(&mut self, b: &mut Builder<'a, '_, '_>, constant: Value, operands: &'a [Value]) -> Value {
        let Some(content) = Self::get_key(b, constant, operands) else { return constant };
        let value = *self.by_key.entry(content).or_insert_with(|| match content {
            ConstantKey(ty, Constant::Expr { op, flags, args }) => b.push(op, ty, flags, args),
            ConstantKey(_, Constant::Aggregate(members)) => insert_members(b, constant, members),
            _ => constant,
        });
        self.by_handle.insert(constant, value);
        value
    }

    fn get_key(b: &Builder<'a, '_, '_>, constant: Value, operands: &'a [Value]) -> Option<ConstantKey<'a>> {
        let (ty, arena) = (b.type_of(constant), b.arena);
        let content = match b.pool.constant(constant)? {
            Constant::Expr { op, flags, .. } => Constant::Expr { op, flags, args: operands },
            Constant::Aggregate(_) | Constant::Splat(_) => Constant::Aggregate(operands),
            Constant::Wide(words) => Constant::Wide(arena.alloc_slice_copy(words)),
            Constant::Data(bytes) => Constant::Data(arena.alloc_slice_copy(bytes)),
            Constant::Bits(bits) => Constant::Bits(bits),
            Constant::Global(global) => Constant::Global(global),
            Constant::Zero => Constant::Zero,
            Constant::Undef => Constant::Undef,
            Constant::Poison => Constant::Poison,
            Constant::InlineAsm(_) => Constant::Unsupported("inline assembly"),
            Constant::Unsupported(what) => Constant::Unsupported(what),
        };
        Some(ConstantKey(ty, content))
    }
}

/// Inserts the non-literal `members` into a constant that has the literal ones.
fn insert_members(b: &mut Builder, aggregate: Value, members: &[Value]) -> Value {
    let (plain, mut inserted) = (b.arena.alloc_slice_copy(members), ArenaVec::new_in(b.arena));
    for (member, index) in plain.iter_mut().zip(0..) {
        if !is_literal_constant(b.pool, *member) {
            inserted.push((*member, index));
            *member = b.poison(b.type_of(*member));
        }
    }
    if inserted.is_empty() {
        return aggregate;
    }
    let plain = b.pool.add(b.type_of(aggregate), Constant::Aggregate(plain));
    inserted.iter().fold(plain, |composite, &(member, index)| b.insert(composite, member, index))
}

impl<'a> Rewriter<'a> for Expansion<'a, '_> {
    fn build_prologue(&mut self, b: &mut Builder<'a, '_, '_>, body: &Body, cfg: &Cfg) -> Result<()> {
        let insts = cfg.order.iter().flat_map(|&block| body.block(block));
        for inst in insts.filter(|inst| !matches!(inst.op, Op::Debug(_))) {
            b.origin = inst.origin;
            for &arg in inst.args {
                if arg.is_constant() && !b.pool.is_legal_leaf_constant(arg) && may_need_instructions(b.pool, arg) {
                    self.materialize_constant(b, arg);
                }
            }
            b.check_budget()?;
            limits::INSTRUCTIONS.check(b.insts().len() as u64).map_err(|error| error.at(inst.origin))?;
        }
        Ok(())
    }

    fn rewrite_constant(&mut self, b: &mut Builder<'a, '_, '_>, constant: Value) -> Result<Option<Parts<'a>>> {
        Ok(self.by_handle.get(&constant).map(|&value| alloc_part(b, value)))
    }

    fn requires_rewrite(&mut self, _: usize, inst: &Inst, body: &Body, pool: &mut Pool) -> Result<bool> {
        let is_vulkan = self.context.target.environment == Environment::Vulkan;
        Ok(requires_expansion(inst, body, pool, self.context) || is_vulkan && expand::vulkan::requires_rewrite(inst))
    }

    fn rewrite_instruction(
        &mut self,
        b: &mut Builder<'a, '_, '_>,
        _: usize,
        inst: &Inst,
        operands: &[Operand<'a>],
    ) -> Result<Parts<'a>> {
        let result =
            expand::expand_instruction(b, &replace_operands(b.arena, inst, operands), self.context, self.metadata)?;
        Ok(alloc_optional_part(b, result))
    }
}
