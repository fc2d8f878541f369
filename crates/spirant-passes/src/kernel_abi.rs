//! Passes a kernel's parameters in a form that a host can set with the bytes of LLVM's layout.
//!
//! The pass converts the parameters of a kernel, and the arguments of each call of one.

use crate::PassContext;
use crate::rewrite::{Operand, Parts, Rewriter, alloc_part, rewrite_body};
use crate::{Target, legalize};
use bumpalo::Bump;
use spirant_ir::{Align, ArenaVec, Body, Builder, CastOp, Cfg, Compound, Flags, Inst, IntPredicate, Op, Pool, Result};
use spirant_ir::{Ty, TypeFlags, Value};

/// How a kernel receives a parameter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KernelParameter {
    /// As a value of its legal type, which has the same memory image.
    Direct,
    /// An `i1` as an `i8`.
    Byte,
    /// As a `byval` pointer. Drivers accept an aggregate only in this form, in which OpenCL C passes it.
    Indirect,
}

impl KernelParameter {
    /// Classifies a parameter of type `ty`.
    pub fn classify(pool: &mut Pool, ty: Ty, target: &Target) -> Result<Self> {
        let flags = pool.type_flags(ty);
        if ty.is_legal_primitive() || flags.intersects(TypeFlags::HANDLE | TypeFlags::UNSIZED) {
            return Ok(Self::Direct);
        } else if ty == Ty::I1 {
            return Ok(Self::Byte);
        } else if ty.is_compound() || ty.is_vector() && flags.intersects(TypeFlags::BOOL | TypeFlags::ILLEGAL_INT) {
            return Ok(Self::Indirect);
        }
        let legal = legalize::get_legal_type(pool, ty, target)?;
        let has_same_image = !legal.is_compound() && pool.alloc_size(legal) == pool.alloc_size(ty);
        Ok(if has_same_image { Self::Direct } else { Self::Indirect })
    }

    fn convert_type(self, ty: Ty) -> Ty {
        match self {
            Self::Direct => ty,
            Self::Byte => Ty::I8,
            Self::Indirect => Ty::ptr(0),
        }
    }
}

/// Returns the type that a kernel of type `signature` has after this pass.
pub(crate) fn get_kernel_type(pool: &mut Pool, signature: Ty, target: &Target) -> Result<Ty> {
    let converted = pool.signature(signature).filter(|(_, params, _)| !params.iter().all(|ty| ty.is_legal_primitive()));
    let Some((result, params, variadic)) = converted else { return Ok(signature) };
    let mut params = params.to_vec();
    for ty in &mut params {
        *ty = KernelParameter::classify(pool, *ty, target)?.convert_type(*ty);
    }
    pool.intern(Compound::Function { result, params: &params, variadic })
}

pub(crate) fn convert_kernel_parameters<'a>(
    body: &Body<'a>,
    cfg: &Cfg<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    context: &PassContext,
) -> Result<Option<Body<'a>>> {
    let mut rewriter = KernelAbi { context, is_kernel: context.get_abi(context.symbol).is_kernel };
    let mut is_required = false;
    for (index, inst) in body.insts.iter().enumerate() {
        is_required |= match inst.op {
            Op::Param => rewriter.classify_own_parameter(pool, inst.ty)? != KernelParameter::Direct,
            _ => rewriter.requires_rewrite(index, inst, body, pool)?,
        };
    }
    is_required.then(|| rewrite_body(body, cfg, pool, arena, &mut rewriter)).transpose()
}

struct KernelAbi<'c> {
    context: &'c PassContext<'c>,
    is_kernel: bool,
}

impl KernelAbi<'_> {
    fn classify_own_parameter(&self, pool: &mut Pool, ty: Ty) -> Result<KernelParameter> {
        if self.is_kernel {
            KernelParameter::classify(pool, ty, self.context.target)
        } else {
            Ok(KernelParameter::Direct)
        }
    }
}

impl<'a> Rewriter<'a> for KernelAbi<'_> {
    fn requires_rewrite(&mut self, _: usize, inst: &Inst, body: &Body, pool: &mut Pool) -> Result<bool> {
        let Op::Call { signature } = inst.op else { return Ok(false) };
        let callee = self.context.get_direct_callee(body, pool, inst);
        Ok(callee.is_some_and(|callee| self.context.get_abi(callee).is_kernel)
            && get_kernel_type(pool, signature, self.context.target)? != signature)
    }

    fn rewrite_instruction(
        &mut self,
        b: &mut Builder<'a, '_, '_>,
        _: usize,
        inst: &Inst,
        operands: &[Operand<'a>],
    ) -> Result<Parts<'a>> {
        let Op::Call { signature } = inst.op else { unreachable!("only calls are rewritten") };
        let mut arguments = ArenaVec::from_iter_in([operands[0].value()], b.arena);
        for operand in &operands[1..] {
            arguments.push(match KernelParameter::classify(b.pool, operand.ty, self.context.target)? {
                KernelParameter::Direct => operand.value(),
                KernelParameter::Byte => b.cast(CastOp::ZExt, operand.value(), Ty::I8),
                KernelParameter::Indirect => {
                    let (slot, align) = b.alloca(operand.ty);
                    b.store(operand.value(), slot, align, Flags::empty());
                    slot
                }
            });
        }
        let signature = get_kernel_type(b.pool, signature, self.context.target)?;
        let call = b.push(Op::Call { signature }, inst.ty, inst.flags, arguments.into_bump_slice());
        Ok(alloc_part(b, call))
    }

    fn get_parameter_type(&mut self, pool: &mut Pool, _: usize, ty: Ty) -> Result<Ty> {
        Ok(self.classify_own_parameter(pool, ty)?.convert_type(ty))
    }

    fn unpack_parameter(&mut self, b: &mut Builder<'a, '_, '_>, index: usize, ty: Ty) -> Result<Parts<'a>> {
        let parameter = Value::inst(index);
        let value = match self.classify_own_parameter(b.pool, ty)? {
            KernelParameter::Direct => parameter,
            KernelParameter::Byte => b.icmp_imm(IntPredicate::Ne, parameter, 0),
            KernelParameter::Indirect => {
                // The driver aligns its copy for the SPIR-V type, which is packed unless every member is legal.
                let is_legal = (b.pool.type_flags(ty) - TypeFlags::POINTER - TypeFlags::VECTOR).is_empty();
                let align = if is_legal { b.pool.abi_align(ty) } else { Align::ONE };
                b.load(ty, parameter, align, Flags::empty())
            }
        };
        Ok(alloc_part(b, value))
    }
}
