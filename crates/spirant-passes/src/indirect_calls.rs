//! Replaces indirect calls where the target has no function pointers.
//!
//! The address of a function is then a small integer, its *handle*. An indirect call becomes a direct call of a
//! dispatcher, which switches on the handle.

use crate::rewrite::{Operand, Parts, Rewriter, alloc_optional_part, alloc_part, rewrite_body};
use crate::{PassContext, SyntheticSymbol};
use bumpalo::Bump;
use spirant_ir::{ArenaVec, Body, Builder, CastOp, Cfg, Compound, Inst, Intrinsic, Op, Pool, ProgramFeatures, Result};
use spirant_ir::{Ty, Value, constant_offset, strip_pointer_casts};

/// Bounds the `getelementptr`s between a vtable pointer and its slot.
const MAX_SLOT_OFFSETS: usize = 4;

pub(crate) fn replace_indirect_calls<'a>(
    body: &Body<'a>,
    cfg: &Cfg<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    context: &PassContext,
) -> Result<Option<Body<'a>>> {
    if !context.uses_dispatch() || !body.insts.iter().any(|inst| context.is_indirect_call(body, pool, inst)) {
        return Ok(None);
    }
    context.features.require(ProgramFeatures::CALL_GRAPH)?;
    rewrite_body(body, cfg, pool, arena, &mut IndirectCalls { context, body: *body }).map(Some)
}

struct IndirectCalls<'a, 'c> {
    context: &'c PassContext<'c>,
    body: Body<'a>,
}

impl IndirectCalls<'_, '_> {
    /// Returns the slot if `callee` is loaded at a constant offset from a loaded pointer, as in a virtual call.
    fn find_vtable_slot(&self, pool: &Pool, callee: Value) -> Option<u32> {
        let get_definition = |value| self.body.definition(strip_pointer_casts(pool, self.body.insts, value));
        let mut address = get_definition(callee).filter(|inst| matches!(inst.op, Op::Load { .. }))?.args[0];
        let mut offset = 0u64;
        for _ in 0..MAX_SLOT_OFFSETS {
            let inst = get_definition(address)?;
            match inst.op {
                Op::Load { .. } => return (offset / u64::from(self.context.program.pointer_bits / 8)).try_into().ok(),
                Op::Gep { source } => offset = offset.wrapping_add(constant_offset(pool, source, &inst.args[1..])?),
                _ => return None,
            }
            address = inst.args[0];
        }
        None
    }
}

impl<'a> Rewriter<'a> for IndirectCalls<'a, '_> {
    fn requires_rewrite(&mut self, _: usize, inst: &Inst, body: &Body, pool: &mut Pool) -> Result<bool> {
        Ok(self.context.is_indirect_call(body, pool, inst))
    }

    fn rewrite_instruction(
        &mut self,
        b: &mut Builder<'a, '_, '_>,
        _: usize,
        inst: &Inst,
        operands: &[Operand<'a>],
    ) -> Result<Parts<'a>> {
        let Op::Call { signature } = inst.op else { unreachable!("only calls are rewritten") };
        let Some(&prototype) = self.context.dispatch_table.get_functions(b.pool, signature).first() else {
            b.intrinsic(Intrinsic::Trap, Ty::VOID, &[]);
            let result = (inst.ty != Ty::VOID).then(|| b.zero(inst.ty));
            return Ok(alloc_optional_part(b, result));
        };
        let vtable_slot = self.find_vtable_slot(b.pool, inst.args[0]);
        let dispatcher = self.context.synthetic_symbols.intern(SyntheticSymbol::Dispatcher { prototype, vtable_slot });
        // A cast between address spaces may change the bits of a handle, which is no real address.
        let pointer = strip_pointer_casts(b.pool, b.insts(), operands[0].value());
        let handle = b.cast(CastOp::PtrToInt, pointer, Ty::I32);
        let callee = b.inst(Op::SymbolAddress(spirant_ir::SymbolIndex(dispatcher.0)), Ty::ptr(0), &[]);
        let arguments = [callee, handle].into_iter().chain(operands[1..].iter().map(Operand::value));
        let arguments = ArenaVec::from_iter_in(arguments, b.arena).into_bump_slice();
        let signature = get_dispatcher_type(b.pool, signature)?;
        let call = b.push(Op::Call { signature }, inst.ty, inst.flags, arguments);
        Ok(alloc_part(b, call))
    }
}

/// Returns the function type `signature` with a leading parameter for the handle.
pub(crate) fn get_dispatcher_type(pool: &mut Pool, signature: Ty) -> Result<Ty> {
    let Some((result, params, variadic)) = pool.signature(signature) else { return Ok(signature) };
    let params = [&[Ty::I32], params].concat();
    pool.intern(Compound::Function { result, params: &params, variadic })
}
