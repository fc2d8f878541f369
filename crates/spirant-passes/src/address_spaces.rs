//! Detects the functions whose pointers in address space 0 may address more than private memory.
//!
//! Such a program is translated again with generic pointers. This check covers pointers of unknown provenance, which
//! come from memory or from integers. Instruction selection covers the rest: it tracks the storage class of every
//! other pointer, and restarts where one would have to become private.

use crate::PassContext;
use bumpalo::Bump;
use spirant_ir::analysis::Uses;
use spirant_ir::{Body, CastOp, Cfg, Compound, Error, Inst, Op, Pool, ProgramFeatures, Result, Ty, TypeFlags, Value};

/// Bounds the members of a type, and the casts and offsets of an address, that are inspected.
const MAX_STEPS: usize = 64;

/// Whether a value of type `ty` is, or may contain, a pointer in address space 0.
#[inline]
pub(crate) fn contains_default_pointer(pool: &Pool, ty: Ty) -> bool {
    if ty.is_compound() { has_default_pointer_member(pool, ty, &mut { MAX_STEPS }) } else { ty.scalar() == Ty::ptr(0) }
}

fn has_default_pointer_member(pool: &Pool, ty: Ty, remaining_steps: &mut usize) -> bool {
    if !pool.type_flags(ty).contains(TypeFlags::POINTER) {
        return false;
    }
    *remaining_steps = remaining_steps.saturating_sub(1);
    *remaining_steps == 0
        || match pool.compound(ty) {
            Some(Compound::Array { element, .. }) => has_default_pointer_member(pool, element, remaining_steps),
            Some(Compound::Struct { members, .. }) => {
                members.iter().any(|&ty| has_default_pointer_member(pool, ty, remaining_steps))
            }
            _ => ty.scalar() == Ty::ptr(0),
        }
}

/// Restarts the translation with generic pointers if the body needs them. Never changes the body.
pub(crate) fn check_private_pointers<'a>(
    body: &Body<'a>,
    cfg: &Cfg<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    context: &PassContext,
) -> Result<Option<Body<'a>>> {
    let tracer = AddressTracer { body, pool, is_kernel: context.program.is_kernel(context.symbol) };
    let may_be_flat = context.may_have_flat_pointers();
    let mut slots = None;
    for inst in cfg.order.iter().flat_map(|&block| body.block(block)).chain(&body.insts[..body.params]) {
        let requires_generic = contains_default_pointer(pool, inst.ty)
            && match inst.op {
                Op::Load { .. } if may_be_flat => {
                    let slots = *slots.get_or_insert_with(|| find_typed_slots(body, cfg, pool, arena));
                    !inst.args[0].as_inst().is_some_and(|index| slots[index])
                }
                Op::Load { .. } | Op::AtomicRmw { .. } | Op::CmpXchg { .. } | Op::Cast(CastOp::AddrSpaceCast)
                    if tracer.is_non_private_address(inst.args[0]) =>
                {
                    true
                }
                Op::Cast(CastOp::IntToPtr) => may_be_flat && !inst.args[0].is_constant(),
                Op::AtomicRmw { .. } | Op::CmpXchg { .. } | Op::VaArg => may_be_flat,
                // These intrinsics are masked loads and gathers.
                Op::Intrinsic { .. } => may_be_flat && inst.ty.is_vector(),
                Op::Param => tracer.is_kernel && inst.ty != Ty::ptr(0),
                _ => false,
            };
        if requires_generic {
            return Err(Error::restart(ProgramFeatures::GENERIC_POINTERS));
        }
    }
    Ok(None)
}

struct AddressTracer<'c> {
    body: &'c Body<'c>,
    pool: &'c Pool<'c>,
    is_kernel: bool,
}

impl AddressTracer<'_> {
    /// Whether `address` is known to derive from a pointer to global, constant or local memory.
    fn is_non_private_address(&self, mut address: Value) -> bool {
        for _ in 0..MAX_STEPS {
            let ty = self.body.type_of(self.pool, address);
            if ty.is_ptr() && matches!(ty.address_space(), 1..=3 | 5 | 6) {
                return true;
            }
            match self.body.definition(address) {
                Some(Inst { op: Op::Gep { .. } | Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast), args, .. }) => {
                    address = args[0]
                }
                Some(Inst { op: Op::Param, .. }) => return self.is_kernel,
                _ => return false,
            }
        }
        false
    }
}

/// Marks the allocas that are only loaded from and stored to, directly and as their own type. A pointer that is loaded
/// from one was stored as a pointer, so its provenance was checked there.
fn find_typed_slots<'a>(body: &Body, cfg: &Cfg, pool: &Pool, arena: &'a Bump) -> &'a [bool] {
    let uses = Uses::new(body, cfg, arena);
    arena.alloc_slice_fill_with(body.insts.len(), |index| {
        let Op::Alloca { allocated, .. } = body.insts[index].op else { return false };
        uses.get(index).iter().map(|it| &body.insts[it.user as usize]).all(|user| match user.op {
            Op::Load { .. } => user.ty == allocated,
            Op::Store { .. } => user.args[0] != Value::inst(index) && body.type_of(pool, user.args[0]) == allocated,
            op => crate::escape::is_lifetime_marker(op),
        })
    })
}
