//! The scan that computes which passes a body needs. It may report a feature for which the pass finds no work.

use crate::address_spaces::contains_default_pointer;
use crate::features::Features;
use crate::{Environment, PassContext, builtins, inline_asm, legalize, traps, variadics};
use spirant_ir::{BlockId, Body, CastOp, Inst, Intrinsic, Op, Pool, ProgramFeatures, Result, Ty, Value};

/// Computes the features of a body. A type that no pass can legalize is an error.
pub(crate) fn scan_body(body: &Body, pool: &Pool, context: &PassContext) -> Result<Features> {
    let may_trap =
        context.summaries.can_trap(context.symbol) || context.is_synthetic() && !context.summaries.is_trap_free();
    let mut features = Features::KERNEL_ABI.when(context.has_converted_kernels) | Features::TRAPS.when(may_trap);
    features |= Features::NARROW_INDICES.when(pool.layout().has_narrow_indices())
        | Features::HANDLES.when(context.handle_types.is_some() && !context.is_synthetic())
        | Features::VULKAN.when(context.target.environment == Environment::Vulkan)
        | Features::NARROW_ATOMICS.when(context.features.contains(ProgramFeatures::NARROW_ATOMICS))
        | Features::VARIADICS.when(variadics::is_variadic_function(body, pool, context));
    if context.target.legality.short_vectors_only {
        let is_long =
            |ty: Ty| ty.lanes() > 4 || ty.is_compound() && pool.type_flags(ty).contains(spirant_ir::TypeFlags::VECTOR);
        let has_long = |inst: &Inst| {
            is_long(inst.ty) || inst.args.iter().any(|&arg| arg.is_constant() && is_long(pool.constant_type(arg)))
        };
        features |= Features::VECTORS.when(body.insts.iter().any(has_long));
    }
    if context.target.environment == Environment::Vulkan {
        features |= Features::EXPANSION.when(body.insts.iter().any(legalize::requires_vulkan_expansion));
    }
    let has_legal_multiply_add = context.allows_contraction && context.target.environment == Environment::OpenCl;
    let entry = body.block(BlockId::ENTRY);
    let fast_path = FastPath { body, insts: body.insts, entry, pool, context, has_legal_multiply_add };
    for inst in body.insts {
        if fast_path.has_no_features(inst) {
            debug_assert!(scan_instruction(inst, body, pool, context).is_ok_and(|features| features.is_empty()));
        } else {
            features |= scan_instruction(inst, body, pool, context).map_err(|error| error.at(inst.origin))?;
        }
    }
    Ok(features)
}

/// Recognizes the most common instructions with one dispatch each.
struct FastPath<'s> {
    body: &'s Body<'s>,
    context: &'s PassContext<'s>,
    insts: &'s [Inst<'s>],
    entry: &'s [Inst<'s>],
    pool: &'s Pool<'s>,
    /// Whether `fmuladd`, `fma` and `fabs` are legal on every legal float type.
    has_legal_multiply_add: bool,
}

impl FastPath<'_> {
    /// Whether an operand has no features of its own. The type of an instruction is scanned at its definition.
    #[inline(always)]
    fn is_simple(&self, operand: Value) -> bool {
        !operand.is_constant() || self.pool.is_legal_leaf_constant(operand)
    }

    #[inline(always)]
    fn are_simple(&self, operands: &[Value]) -> bool {
        operands.iter().all(|&operand| self.is_simple(operand))
    }

    /// Whether an operand is simple and has a legal primitive type.
    #[inline(always)]
    fn is_legal(&self, operand: Value) -> bool {
        match operand.as_inst() {
            Some(index) => self.insts[index].ty.is_legal_primitive(),
            None => operand.is_constant() && self.pool.is_legal_leaf_constant(operand),
        }
    }

    /// Whether `inst` calls a global that has fixed parameters and is not an expanded builtin.
    #[inline(never)]
    fn is_plain_call(&self, inst: &Inst, signature: Ty) -> bool {
        self.pool.as_global(inst.args[0]).is_some()
            && self.are_simple(&inst.args[1..])
            && self.pool.signature(signature).is_some_and(|(_, _, is_variadic)| !is_variadic)
            && !self.context.builtins.requires_expansion(self.context.unit, self.body, self.pool, inst)
    }

    /// Holds for most instructions, and for none for which [`scan_instruction`] reports a feature.
    #[inline(always)]
    fn has_no_features(&self, inst: &Inst) -> bool {
        let has_legal_type = || inst.ty.is_legal_primitive();
        let is_default_pointer = || inst.ty == Ty::ptr(0);
        match (inst.op, inst.args) {
            (Op::Load { atomic: None, .. }, &[pointer]) => {
                has_legal_type() && !is_default_pointer() && self.is_simple(pointer)
            }
            (Op::Store { atomic: None, .. } | Op::ICmp(_) | Op::FCmp(_), &[first, second]) => {
                self.is_legal(first) && self.is_simple(second)
            }
            (Op::Binary(_) | Op::ShuffleVector, &[first, second, ..]) => {
                has_legal_type() && self.is_simple(first) && self.is_simple(second)
            }
            (Op::Alloca { .. }, &[count]) => {
                is_default_pointer()
                    && self.is_legal(count)
                    && self.entry.as_ptr_range().contains(&std::ptr::from_ref(inst))
            }
            (Op::Cast(op), &[value]) => {
                let has_same_lanes =
                    || value.as_inst().is_some_and(|index| self.insts[index].ty.lanes() == inst.ty.lanes());
                has_legal_type()
                    && !is_default_pointer()
                    && self.is_legal(value)
                    && (op != CastOp::Bitcast || has_same_lanes())
            }
            (Op::ExtractElement, &[vector, index]) => {
                has_legal_type() && !is_default_pointer() && self.is_simple(vector) && self.is_legal(index)
            }
            (Op::InsertElement, &[vector, element, index]) => {
                has_legal_type() && self.is_simple(vector) && self.is_simple(element) && self.is_legal(index)
            }
            (Op::Call { signature }, &[callee, ..]) => {
                has_legal_type() && self.is_simple(callee) && self.is_plain_call(inst, signature)
            }
            (Op::Gep { .. }, args) => has_legal_type() && args.iter().all(|&arg| self.is_legal(arg)),
            (Op::Param | Op::Phi | Op::Select | Op::FNeg | Op::Spirv(_) | Op::CondBr | Op::Ret, args) => {
                has_legal_type() && self.are_simple(args)
            }
            (Op::Intrinsic { id: Intrinsic::FMulAdd | Intrinsic::Fma | Intrinsic::FAbs, .. }, args) => {
                has_legal_type() && self.has_legal_multiply_add && self.are_simple(args)
            }
            (Op::Intrinsic { id: Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd, .. } | Op::Debug(_), args) => {
                self.are_simple(args)
            }
            (op, _) => matches!(op, Op::Br),
        }
    }
}

/// The features of the type, the constant operands and the operation of `inst`.
#[inline(never)]
fn scan_instruction(inst: &Inst, body: &Body, pool: &Pool, context: &PassContext) -> Result<Features> {
    let mut features = scan_operation(inst, body, pool, context);
    if inst.ty == Ty::ptr(0) {
        features |= scan_default_pointer(inst, body, context);
    } else if !inst.ty.is_legal_primitive() && !is_legal_condition(inst.ty) {
        let is_checked = !context.has_generic_pointers() && contains_default_pointer(pool, inst.ty);
        features |= Features::LOADED_POINTERS.when(is_checked) | legalize::scan_type(pool, inst.ty, context.target)?;
    }
    for &arg in inst.args.iter().filter(|&&arg| arg.is_constant() && !pool.is_legal_leaf_constant(arg)) {
        features |= legalize::scan_constant(pool, arg, context.target)?;
    }
    Ok(features)
}

/// The features of an instruction whose result is a pointer in address space 0.
#[inline(always)]
fn scan_default_pointer(inst: &Inst, body: &Body, context: &PassContext) -> Features {
    let is_tracked = match inst.op {
        Op::Alloca { .. } => {
            let is_in_entry = body.block(BlockId::ENTRY).as_ptr_range().contains(&std::ptr::from_ref(inst));
            return Features::LATE_ALLOCAS.when(!is_in_entry);
        }
        Op::Load { .. } => {
            let address = body.definition(inst.args[0]);
            address.is_some_and(|address| matches!(address.op, Op::Alloca { .. })) && !context.may_have_flat_pointers()
        }
        Op::Param | Op::Gep { .. } | Op::Phi | Op::Select | Op::Call { .. } | Op::Cast(CastOp::Bitcast) => true,
        Op::Spirv(_) | Op::TypedPointer { .. } => true,
        _ => false,
    };
    Features::LOADED_POINTERS.when(!is_tracked && !context.has_generic_pointers())
}

#[inline(always)]
fn is_legal_condition(ty: Ty) -> bool {
    ty.is_bool() && ty.with_scalar(Ty::I8).is_legal_primitive()
}

/// The features of one instruction's operation.
#[inline(always)]
fn scan_operation(inst: &Inst, body: &Body, pool: &Pool, context: &PassContext) -> Features {
    let features = match inst.op {
        Op::Call { .. } => {
            let is_expanded = context.builtins.requires_expansion(context.unit, body, pool, inst);
            return Features::BUILTIN_CALLS.when(is_expanded)
                | Features::VARIADICS.when(variadics::requires_rewrite(inst, body, pool, context))
                | Features::EMPTY_ASSEMBLY.when(inline_asm::requires_rewrite(inst, pool))
                | Features::INDIRECT_CALLS.when(!inst.args[0].is_constant());
        }
        Op::Alloca { .. } => Features::LATE_ALLOCAS.when(inst.ty != Ty::ptr(0)),
        Op::VaArg | Op::Intrinsic { .. } if variadics::requires_rewrite(inst, body, pool, context) => {
            Features::VARIADICS
        }
        Op::Freeze => Features::FREEZES,
        op => Features::TRAPS.when(traps::is_trap(op)) | Features::ATOMICS.when(builtins::is_llvm_atomic(op)),
    };
    features | legalize::scan_operation(inst, body, pool, context)
}
