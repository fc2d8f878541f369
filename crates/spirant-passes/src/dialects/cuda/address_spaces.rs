//! NVVM's address spaces.
//!
//! Spaces 0 (generic), 1 (global) and 3 (shared) have SPIR's numbers. Space 4 (constant) is SPIR's generic space, in
//! which a variable is in global memory, so it needs no change. Space 5 (a thread's own memory) becomes space 0.

use crate::PassContext;
use crate::rewrite::{Operand, Parts, Rewriter, alloc_part, replace_operands, rewrite_body};
use bumpalo::Bump;
use spirant_ir::{Body, Builder, CastOp, Cfg, Constant, Inst, Op, Pool, Result, Ty, Value, bail};

const THREAD_POINTER: Ty = Ty::ptr(5);

/// The `nvvm-address-spaces` pass.
pub(crate) fn convert_address_spaces<'a>(
    body: &Body<'a>,
    cfg: &Cfg<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    _: &PassContext,
) -> Result<Option<Body<'a>>> {
    let mut is_required = false;
    for inst in body.insts[..body.params].iter().chain(cfg.order.iter().flat_map(|&block| body.block(block))) {
        is_required |= check_instruction(inst, body, pool).map_err(|error| error.at(inst.origin))?;
    }
    is_required.then(|| rewrite_body(body, cfg, pool, arena, &mut ThreadPointerConversion)).transpose()
}

/// Returns whether `inst` has a pointer in address space 5, which must not be part of a signature or an aggregate.
fn check_instruction(inst: &Inst, body: &Body, pool: &Pool) -> Result<bool> {
    let types = inst.args.iter().map(|&arg| body.type_of(pool, arg)).chain([inst.ty]);
    let has_fixed_type = matches!(inst.op, Op::Param | Op::Call { .. } | Op::Ret | Op::InsertValue | Op::ExtractValue);
    let mut has_thread_pointer = false;
    for ty in types.filter(|ty| ty.is_ptr()) {
        match ty.address_space() {
            0 | 1 | 3 | 4 => {}
            5 if has_fixed_type || ty.is_vector() || pool.is_aggregate(inst.ty) => {
                bail!(Unsupported, "a pointer in NVVM's address space 5 cannot be passed, returned or in an aggregate")
            }
            5 => has_thread_pointer = true,
            space => bail!(Unsupported, "NVVM address space: expected 0, 1, 3, 4 or 5, found {space}"),
        }
    }
    Ok(has_thread_pointer)
}

struct ThreadPointerConversion;

impl<'a> Rewriter<'a> for ThreadPointerConversion {
    fn requires_rewrite(&mut self, _: usize, inst: &Inst, _: &Body, _: &mut Pool) -> Result<bool> {
        Ok(inst.ty == THREAD_POINTER || inst.op == Op::Cast(CastOp::AddrSpaceCast))
    }

    fn rewrite_instruction(
        &mut self,
        b: &mut Builder<'a, '_, '_>,
        _: usize,
        inst: &Inst,
        operands: &[Operand<'a>],
    ) -> Result<Parts<'a>> {
        let Inst { op, ty, flags, args, .. } = replace_operands(b.arena, inst, operands);
        let ty = if ty == THREAD_POINTER { Ty::ptr(0) } else { ty };
        let result = if let Op::Cast(cast) = op { b.cast(cast, args[0], ty) } else { b.push(op, ty, flags, args) };
        Ok(alloc_part(b, result))
    }

    fn rewrite_constant(&mut self, b: &mut Builder<'a, '_, '_>, constant: Value) -> Result<Option<Parts<'a>>> {
        if b.type_of(constant) != THREAD_POINTER {
            return Ok(None);
        }
        let Some(Constant::Zero | Constant::Undef | Constant::Poison) = b.pool.constant(constant) else {
            bail!(Unsupported, "constant in NVVM's address space 5: expected null, undef or poison");
        };
        let null = b.zero(Ty::ptr(0));
        Ok(Some(alloc_part(b, null)))
    }

    fn get_phi_types(&mut self, _: &mut Pool, _: usize, ty: Ty) -> Result<Option<Vec<Ty>>> {
        Ok((ty == THREAD_POINTER).then(|| vec![Ty::ptr(0)]))
    }
}
