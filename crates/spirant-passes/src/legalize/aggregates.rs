//! Removes `select` on aggregates and handles, and splits the loads and stores of aggregates whose SPIR-V value type
//! does not have LLVM's layout. On Vulkan no aggregate has it.

use crate::freeze::build_freeze;
use crate::rewrite::{Operand, Parts, Rewriter, alloc_part};
use crate::{Environment, Target};
use spirant_ir::{Align, Body, Builder, Flags, Inst, Op, Pool, Result, Ty, TypeFlags, Value};
use std::cell::Cell;

pub(super) struct Aggregates<'t>(pub &'t Target);

/// Whether the pass replaces an instruction.
#[inline(always)]
pub(super) fn requires_rewrite(inst: &Inst, body: &Body, pool: &Pool, target: &Target) -> bool {
    match inst.op {
        Op::Select => inst.ty.is_compound(),
        Op::Load { .. } => requires_memberwise_access(pool, inst.ty, target),
        Op::Store { .. } => requires_memberwise_access(pool, body.type_of(pool, inst.args[0]), target),
        _ => false,
    }
}

#[inline]
fn requires_memberwise_access(pool: &Pool, ty: Ty, target: &Target) -> bool {
    let other_layout = TypeFlags::BOOL
        | TypeFlags::ILLEGAL_INT
        | TypeFlags::ILLEGAL_VECTOR
        | TypeFlags::EMPTY
        | TypeFlags::NON_NATURAL_LAYOUT;
    ty.is_compound()
        && (pool.type_flags(ty).intersects(other_layout)
            || target.environment == Environment::Vulkan && pool.is_aggregate(ty))
}

impl<'a> Rewriter<'a> for Aggregates<'_> {
    fn requires_rewrite(&mut self, _: usize, inst: &Inst, body: &Body, pool: &mut Pool) -> Result<bool> {
        Ok(requires_rewrite(inst, body, pool, self.0))
    }

    fn rewrite_instruction(
        &mut self,
        b: &mut Builder<'a, '_, '_>,
        _: usize,
        inst: &Inst,
        operands: &[Operand<'a>],
    ) -> Result<Parts<'a>> {
        let arg = |index: usize| operands[index].value();
        let access =
            |base, align| MemoryAccess { target: self.0, base, align, flags: inst.flags, members: Cell::new(0) };
        let result = match inst.op {
            Op::Load { align, .. } => access(arg(0), align).load(b, inst.ty, 0)?,
            Op::Store { align, .. } => {
                access(arg(1), align).store(b, arg(0), 0)?;
                return Ok(&[]);
            }
            _ => select_by_branch(b, arg(0), arg(1), arg(2), self.0),
        };
        Ok(alloc_part(b, result))
    }
}

/// A phi accepts any type, and its cost is independent of the member count.
fn select_by_branch(b: &mut Builder, condition: Value, if_true: Value, if_false: Value, target: &Target) -> Value {
    let (before, taken, after) = (b.current_block(), b.new_block(), b.new_block());
    // A branch on poison is undefined behavior, unlike a `select`.
    let condition = build_freeze(b, condition, target);
    b.cond_br(condition, taken, after);
    b.start_block(taken);
    b.br(after);
    b.start_block(after);
    b.inst(Op::Phi, b.type_of(if_true), &[if_true, taken.into(), if_false, before.into()])
}

/// A load or store that is being split.
struct MemoryAccess<'t> {
    target: &'t Target,
    base: Value,
    align: Align,
    flags: Flags,
    /// The number of members visited, including nested ones.
    members: Cell<u64>,
}

impl MemoryAccess<'_> {
    fn load(&self, b: &mut Builder, ty: Ty, offset: u64) -> Result<Value> {
        if !requires_memberwise_access(b.pool, ty, self.target) {
            let pointer = b.offset(self.base, offset);
            return Ok(b.load(ty, pointer, self.align.at_offset(offset), self.flags));
        }
        let mut aggregate = b.poison(ty);
        self.for_each_member(b, ty, |b, index, member, at| {
            let value = self.load(b, member, offset + at)?;
            aggregate = b.insert(aggregate, value, index);
            Ok(())
        })?;
        Ok(aggregate)
    }

    fn store(&self, b: &mut Builder, value: Value, offset: u64) -> Result<()> {
        let ty = b.type_of(value);
        if !requires_memberwise_access(b.pool, ty, self.target) {
            let pointer = b.offset(self.base, offset);
            b.store(value, pointer, self.align.at_offset(offset), self.flags);
            return Ok(());
        }
        self.for_each_member(b, ty, |b, index, _, at| {
            let member = b.extract(value, index);
            self.store(b, member, offset + at)
        })
    }

    /// Visits the index, type and offset of each member of nonzero size.
    fn for_each_member(
        &self,
        b: &mut Builder,
        ty: Ty,
        mut visit: impl FnMut(&mut Builder, u32, Ty, u64) -> Result<()>,
    ) -> Result<()> {
        if b.pool.alloc_size(ty) == 0 {
            return Ok(());
        }
        let count = b.pool.member_count(ty);
        self.members.set(self.members.get() + count);
        b.check_expansion(self.members.get())?;
        for index in 0..count {
            if let Some(member) = b.pool.member(ty, index).filter(|&member| b.pool.alloc_size(member) != 0) {
                visit(b, index as u32, member, b.pool.member_offset(ty, index))?;
            }
        }
        Ok(())
    }
}
