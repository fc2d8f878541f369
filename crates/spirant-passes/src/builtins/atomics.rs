//! Atomic operations: those of OpenCL C 1.x and 2.0, `__spirv_Atomic*`, and LLVM's.
//!
//! [`build_atomic`] builds the instruction for all of them. A builtin that has no instruction on the target, such as
//! one on `i16`, first becomes an LLVM atomic, which legalization expands.

use super::expander::{Arg, Expander, build_typed_pointer, build_unchecked};
use super::mangling::Param;
use super::memory_order::{self as order, Access, GLOBAL_FENCE, LOCAL_FENCE, convert_scope, convert_semantics};
use super::operands::is_valid_semantics;
use super::signatures::get_core_signature;
use super::types::{Constraint, TypeSet};
use crate::Environment;
use crate::rewrite::{Operand, Parts, Rewriter, alloc_part, replace_operands, rewrite_body};
use bumpalo::Bump;
use spirant_grammar::spirv::{MemorySemantics, Op, Scope};
use spirant_ir::{
    Align, ArenaVec, Atomic, Body, Builder, CastOp, Cfg, Inst, IntPredicate, Op as IrOp, Ordering, PointerStorage,
    Pool, Result, RmwOp, SyncScope, Ty, Value, bail,
};

const UPDATES: [(RmwOp, Op); 13] = [
    (RmwOp::Xchg, Op::AtomicExchange),
    (RmwOp::Add, Op::AtomicIAdd),
    (RmwOp::Sub, Op::AtomicISub),
    (RmwOp::And, Op::AtomicAnd),
    (RmwOp::Or, Op::AtomicOr),
    (RmwOp::Xor, Op::AtomicXor),
    (RmwOp::Max, Op::AtomicSMax),
    (RmwOp::Min, Op::AtomicSMin),
    (RmwOp::UMax, Op::AtomicUMax),
    (RmwOp::UMin, Op::AtomicUMin),
    (RmwOp::FAdd, Op::AtomicFAddEXT),
    (RmwOp::FMax, Op::AtomicFMaxEXT),
    (RmwOp::FMin, Op::AtomicFMinEXT),
];

const SCOPES: [(SyncScope, Scope); 5] = [
    (SyncScope::SingleThread, Scope::Invocation),
    (SyncScope::SubGroup, Scope::Subgroup),
    (SyncScope::WorkGroup, Scope::Workgroup),
    (SyncScope::Device, Scope::Device),
    (SyncScope::System, Scope::CrossDevice),
];

const ORDERINGS: [(Ordering, MemorySemantics); 4] = [
    (Ordering::Acquire, MemorySemantics::ACQUIRE),
    (Ordering::Release, MemorySemantics::RELEASE),
    (Ordering::AcqRel, MemorySemantics::ACQUIRE_RELEASE),
    (Ordering::SeqCst, MemorySemantics::SEQUENTIALLY_CONSISTENT),
];

/// Returns the access of each `MemorySemantics` operand of an atomic instruction.
fn get_accesses(op: Op) -> &'static [Access] {
    match op {
        Op::AtomicLoad => &[Access::Read],
        Op::AtomicStore | Op::AtomicFlagClear => &[Access::Write],
        Op::AtomicCompareExchange => &[Access::ReadWrite, Access::Read],
        _ => &[Access::ReadWrite],
    }
}

/// Whether `op` is one of the `OpAtomic*` instructions.
pub fn is_atomic_instruction(op: Op) -> bool {
    (Op::AtomicLoad..=Op::AtomicXor).contains(&op)
        || matches!(op, Op::AtomicFlagTestAndSet | Op::AtomicFlagClear)
        || UPDATES.iter().any(|row| row.1 == op)
}

/// Appends an atomic instruction. `operands` are the typed pointer, the scope, the semantics and the values.
///
/// The scope and constant semantics are made valid for OpenCL: a load does not release, a store does not acquire, and
/// a successful compare-exchange is ordered at least as strongly as a failed one.
fn build_atomic(b: &mut Builder, op: Op, ty: Ty, operands: &[Value]) -> Value {
    let operands = b.arena.alloc_slice_copy(operands);
    // OpenCL has no atomic of Invocation scope, and every device has Workgroup scope.
    let (scope, workgroup) = (operands[1], b.int(Ty::I32, Scope::Workgroup as i64));
    operands[1] = match b.pool.as_bits(scope) {
        Some(number) => {
            if number == Scope::Invocation as u64 {
                workgroup
            } else {
                scope
            }
        }
        None => {
            let is_invocation = b.icmp_imm(IntPredicate::Eq, scope, Scope::Invocation as i64);
            b.select(is_invocation, workgroup, scope)
        }
    };
    let mut semantics = [None; 2];
    for (index, access) in get_accesses(op).iter().enumerate() {
        semantics[index] = b.pool.as_bits(operands[2 + index]).map(|bits| access.restrict_semantics(bits as u32));
    }
    if let [Some(success), Some(failure)] = semantics {
        semantics[0] = Some(Access::ReadWrite.restrict_semantics(success | failure));
    }
    for (index, constant) in semantics.iter().enumerate() {
        constant.inspect(|&bits| operands[2 + index] = b.int(Ty::I32, bits.into()));
    }
    // The validator assumes that non-constant semantics are relaxed, and rejects a stronger constant for failure.
    if let [None, Some(1..)] = semantics {
        operands[3] = build_unchecked(b, Op::CopyObject, Ty::I32, &operands[3..4]);
    }
    build_unchecked(b, op, ty, operands)
}

/// Checks and expands an atomic instruction whose operands are `args`.
pub(super) fn expand_instruction(x: &mut Expander, op: Op, ty: Ty, args: &[Arg]) -> Result<Value> {
    let args = x.arena.alloc_slice_copy(args);
    // A mask with two orders, such as Acquire | Release, is reduced to one before it is checked.
    for (arg, access) in args.iter_mut().skip(2).zip(get_accesses(op)) {
        if let Some(bits) =
            x.get_constant(*arg).map(|bits| access.restrict_semantics(bits)).filter(|&it| is_valid_semantics(it))
        {
            arg.value = x.make_int32(bits).value;
            arg.ty = Ty::I32;
        }
    }
    let value_type = if op == Op::AtomicStore { args.last().map_or(ty, |value| value.ty) } else { ty };
    if matches!(op, Op::AtomicFlagTestAndSet | Op::AtomicFlagClear) && !has_instruction(x, op, value_type) {
        return expand_flag_operation(x, op, ty, args);
    } else if !has_instruction(x, op, value_type) {
        return build_llvm_atomic(x, op, value_type, args);
    }
    let (result_type, operands) = x.check_core_operands(op.into(), ty, args)?;
    let result = build_atomic(x, op, result_type, operands);
    Ok(if result_type == ty { result } else { x.resize(result, ty, false) })
}

/// Whether the target has the atomic instruction `op` on `ty`, if that type is valid for it at all.
fn has_instruction(x: &Expander, op: Op, ty: Ty) -> bool {
    let legality = &x.target.legality;
    match (op, ty) {
        // The `memory` pass lowers LLVM's atomics.
        _ if x.target.environment == Environment::Vulkan => false,
        (Op::AtomicFlagTestAndSet | Op::AtomicFlagClear, _) => true,
        (_, Ty::I8 | Ty::I16 | Ty::BFLOAT) => false,
        (Op::AtomicFAddEXT, Ty::HALF) => legality.atomic_half_add,
        (Op::AtomicFAddEXT, _) => legality.atomic_float_add,
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, _) => legality.atomic_float_min_max,
        _ => true,
    }
}

/// Expands an operation on an `atomic_flag` to an exchange or a store of an `i32`.
fn expand_flag_operation(x: &mut Expander, op: Op, ty: Ty, args: &[Arg]) -> Result<Value> {
    x.check_core_operands(op.into(), ty, args)?;
    let value = x.make_int32((op == Op::AtomicFlagTestAndSet).into());
    let args = x.concat_args(args, &[value]);
    if op == Op::AtomicFlagClear {
        return build_llvm_atomic(x, Op::AtomicStore, Ty::I32, args);
    }
    let old = build_llvm_atomic(x, Op::AtomicExchange, Ty::I32, args)?;
    let was_set = x.icmp_imm(IntPredicate::Ne, old, 0);
    Ok(x.resize(was_set, ty, false))
}

/// Builds the LLVM atomic for the instruction `op` on a `ty`. A non-constant scope or order becomes the strongest.
fn build_llvm_atomic(x: &mut Expander, op: Op, ty: Ty, args: &[Arg]) -> Result<Value> {
    let Some(signature) = get_core_signature(op) else { bail!(Unsupported, "Op{op:?} is not an atomic instruction") };
    if args.len() != signature.params.len() {
        return Err(x.make_count_error(args, signature.params.len()));
    }
    x.check_result_type(ty, signature.types)?;
    x.check_pointer(args[0], PointerStorage::Writable)?;
    for (&constraint, &arg) in signature.params.iter().zip(args).skip(1) {
        match constraint {
            Constraint::T => x.check_exact_type(arg, ty)?,
            _ => _ = x.coerce_operand(constraint, ty, arg)?,
        }
    }
    let scope = SCOPES.iter().find(|row| Some(row.1 as u32) == x.get_constant(args[1]));
    let get_ordering = |semantics: Arg| match x.get_constant(semantics) {
        Some(bits) => ORDERINGS.iter().find(|row| row.1.bits() & bits != 0).map_or(Ordering::Monotonic, |row| row.0),
        None => Ordering::SeqCst,
    };
    let atomic = Atomic { ordering: get_ordering(args[2]), scope: scope.map_or(SyncScope::System, |row| row.0) };
    let (pointer, align) = (args[0].value, Align::natural((ty.bits() / 8).into()));
    let (op, value) = match (op, UPDATES.iter().find(|row| row.1 == op)) {
        (_, Some(row)) => (row.0, args[3].value),
        (Op::AtomicIIncrement, _) => (RmwOp::Add, x.int(ty, 1)),
        (Op::AtomicIDecrement, _) => (RmwOp::Sub, x.int(ty, 1)),
        (Op::AtomicLoad, _) => return Ok(x.inst(IrOp::Load { align, atomic: Some(atomic) }, ty, &[pointer])),
        (Op::AtomicStore, _) => {
            return Ok(x.inst(IrOp::Store { align, atomic: Some(atomic) }, Ty::VOID, &[args[3].value, pointer]));
        }
        _ => {
            let op = IrOp::CmpXchg { align, atomic, failure: get_ordering(args[3]) };
            let pair_type = x.pool.literal_struct(&[ty, Ty::I1])?;
            let pair = x.inst(op, pair_type, &[pointer, args[5].value, args[4].value]);
            return Ok(x.extract(pair, 0));
        }
    };
    Ok(x.inst(IrOp::AtomicRmw { op, align, atomic }, ty, &[pointer, value]))
}

/// An atomic function of OpenCL C.
#[derive(Clone, Copy)]
pub(super) struct AtomicFunction {
    /// The instruction; `OpStore` for `atomic_init`.
    op: Op,
    /// Whether it is from OpenCL C 1.x, and therefore relaxed.
    is_legacy: bool,
    /// Whether it subtracts a float, for which there is no instruction.
    negates: bool,
}

pub(super) fn resolve_name(name: &str, pointer: Param) -> Option<AtomicFunction> {
    use Op::*;
    let name = name.strip_prefix("atomic_").or_else(|| name.strip_prefix("atom_"))?;
    let name = name.strip_suffix("_explicit").unwrap_or(name);
    let operation = name.strip_prefix("fetch_").unwrap_or(name);
    let op = match operation {
        "add" => pointer.select_by_type([AtomicIAdd, AtomicIAdd, AtomicFAddEXT]),
        "sub" => pointer.select_by_type([AtomicISub, AtomicISub, AtomicFAddEXT]),
        "min" => pointer.select_by_type([AtomicSMin, AtomicUMin, AtomicFMinEXT]),
        "max" => pointer.select_by_type([AtomicSMax, AtomicUMax, AtomicFMaxEXT]),
        "and" => AtomicAnd,
        "or" => AtomicOr,
        "xor" => AtomicXor,
        "inc" => AtomicIIncrement,
        "dec" => AtomicIDecrement,
        "xchg" => AtomicExchange,
        "cmpxchg" => AtomicCompareExchange,
        _ => {
            let op = match name {
                "init" => Store,
                "load" => AtomicLoad,
                "store" => AtomicStore,
                "exchange" => AtomicExchange,
                "compare_exchange_strong" | "compare_exchange_weak" => AtomicCompareExchange,
                "flag_test_and_set" => AtomicFlagTestAndSet,
                "flag_clear" => AtomicFlagClear,
                _ => return None,
            };
            return Some(AtomicFunction { op, is_legacy: false, negates: false });
        }
    };
    Some(AtomicFunction { op, is_legacy: operation == name, negates: op == AtomicFAddEXT && operation == "sub" })
}

impl AtomicFunction {
    pub fn expand_call(self, x: &mut Expander, ty: Ty, mut args: &[Arg]) -> Result<Value> {
        let [pointer] = x.take_args(&mut args)?;
        let values: &[Arg] = match self.op {
            Op::Store => return x.build_store(x.expect_args::<1>(args)?[0].value, pointer),
            Op::AtomicLoad | Op::AtomicFlagClear | Op::AtomicFlagTestAndSet => &[],
            Op::AtomicIIncrement | Op::AtomicIDecrement => &[],
            Op::AtomicCompareExchange => &x.take_args::<2>(&mut args)?,
            _ => &x.take_args::<1>(&mut args)?,
        };
        let leading = self.convert_options(x, pointer, args)?;
        let values = match *values {
            [expected, desired] if self.is_legacy => &[desired, expected],
            [expected, desired] => return expand_compare_exchange(x, ty, leading, expected, desired),
            [value] if self.negates => {
                x.check_type(value, TypeSet::FLOATS)?;
                let negated = x.inst(IrOp::FNeg, value.ty, &[value.value]);
                &[x.derive_arg(value, negated)][..]
            }
            _ => values,
        };
        expand_instruction(x, self.op, ty, x.concat_args(leading, values))
    }

    /// Returns the pointer, scope and semantics operands. `options` are the call's optional orders and scope.
    fn convert_options<'a>(self, x: &mut Expander<'_, 'a, '_, '_>, pointer: Arg, options: &[Arg]) -> Result<&'a [Arg]> {
        let accesses = get_accesses(self.op);
        let default_orders = [x.make_int32(if self.is_legacy { order::RELAXED } else { order::SEQ_CST }); 2];
        let (orders, scope) = match options.split_at_checked(accesses.len()) {
            None if options.is_empty() => (&default_orders[..], x.make_int32(order::DEVICE)),
            Some((orders, [])) => (orders, x.make_int32(order::DEVICE)),
            Some((orders, &[scope])) => (orders, scope),
            _ => return Err(x.make_count_range_error(options, accesses.len(), Some(accesses.len() + 1))),
        };
        x.check_pointer(pointer, PointerStorage::Writable)?;
        let memories = match pointer.ty.address_space() {
            3 => LOCAL_FENCE,
            1 | 5 | 6 => GLOBAL_FENCE,
            _ => LOCAL_FENCE | GLOBAL_FENCE,
        };
        let mut operands = ArenaVec::from_iter_in([pointer, convert_scope(x, scope)?], x.arena);
        for (&access, &order) in accesses.iter().zip(orders) {
            let flags = if x.get_constant(order) == Some(order::RELAXED) { 0 } else { memories };
            let flags = x.make_int32(flags);
            operands.push(convert_semantics(x, access, order, flags)?);
        }
        Ok(operands.into_bump_slice())
    }
}

/// Expands `atomic_compare_exchange_*`. It compares bit patterns, so floats are exchanged as integers.
fn expand_compare_exchange(x: &mut Expander, ty: Ty, leading: &[Arg], expected: Arg, desired: Arg) -> Result<Value> {
    x.check_type(desired, TypeSet::NUMBERS.to_scalars())?;
    x.check_result_type(ty, TypeSet::INTS.union(TypeSet::BOOLS).to_scalars())?;
    let int_type = Ty::int(desired.ty.bits());
    let bits = x.cast(CastOp::Bitcast, desired.value, int_type);
    let values = [x.derive_arg(desired, bits), x.build_load(int_type, expected)?];
    let original = expand_instruction(x, Op::AtomicCompareExchange, int_type, x.concat_args(leading, &values))?;
    let is_equal = x.icmp(IntPredicate::Eq, original, values[1].value);
    // After a successful exchange another work-item may own `*expected`, so only a failure writes it.
    let (failure, exit) = (x.new_block(), x.new_block());
    x.cond_br(is_equal, exit, failure);
    x.start_block(failure);
    x.build_store(original, expected)?;
    x.br(exit);
    x.start_block(exit);
    Ok(x.resize(is_equal, ty, false))
}

/// Whether `op` is an atomic instruction or a fence of LLVM.
#[inline]
pub fn is_llvm_atomic(op: IrOp) -> bool {
    use IrOp::{AtomicRmw, CmpXchg, Fence, Load, Store};
    matches!(
        op,
        Load { atomic: Some(_), .. } | Store { atomic: Some(_), .. } | AtomicRmw { .. } | CmpXchg { .. } | Fence(_)
    )
}

/// Replaces the LLVM atomics of a legalized body with SPIR-V instructions.
pub fn lower_llvm_atomics<'a>(body: &Body<'a>, cfg: &Cfg, pool: &mut Pool, arena: &'a Bump) -> Result<Body<'a>> {
    rewrite_body(body, cfg, pool, arena, &mut AtomicLowering)
}

struct AtomicLowering;

impl<'a> Rewriter<'a> for AtomicLowering {
    fn requires_rewrite(&mut self, _: usize, inst: &Inst, _: &Body, _: &mut Pool) -> Result<bool> {
        Ok(is_llvm_atomic(inst.op))
    }

    fn rewrite_instruction(
        &mut self,
        b: &mut Builder<'a, '_, '_>,
        _: usize,
        inst: &Inst,
        operands: &[Operand<'a>],
    ) -> Result<Parts<'a>> {
        let result = lower_llvm_atomic(b, &replace_operands(b.arena, inst, operands))?;
        Ok(alloc_part(b, result))
    }
}

/// Returns the `MemorySemantics` constant of an LLVM ordering, which covers both local and global memory.
fn make_semantics(b: &mut Builder, ordering: Ordering) -> Value {
    let memories = MemorySemantics::WORKGROUP_MEMORY | MemorySemantics::CROSS_WORKGROUP_MEMORY;
    let bits = ORDERINGS.iter().find(|row| row.0 == ordering).map_or(0, |row| (row.1 | memories).bits());
    b.int(Ty::I32, bits.into())
}

fn lower_llvm_atomic(b: &mut Builder, inst: &Inst) -> Result<Value> {
    let (op, atomic, pointer, values): (_, _, _, &[Value]) = match (inst.op, inst.args) {
        (IrOp::Fence(atomic), _) => (Op::MemoryBarrier, atomic, None, &[]),
        (IrOp::Load { atomic: Some(atomic), .. }, &[pointer]) => (Op::AtomicLoad, atomic, Some(pointer), &[]),
        (IrOp::Store { atomic: Some(atomic), .. }, &[value, pointer]) => {
            (Op::AtomicStore, atomic, Some(pointer), &[value])
        }
        (IrOp::AtomicRmw { op, atomic, .. }, &[pointer, value]) => match UPDATES.iter().find(|row| row.0 == op) {
            Some(row) => (row.1, atomic, Some(pointer), &[value]),
            None => bail!(Unsupported, "atomicrmw {} has no SPIR-V instruction", op.name()),
        },
        // A weak exchange becomes a strong one, the only kind in SPIR-V 1.4.
        (IrOp::CmpXchg { atomic, failure, .. }, &[pointer, expected, new]) => {
            (Op::AtomicCompareExchange, atomic, Some(pointer), &[make_semantics(b, failure), new, expected])
        }
        (op, _) => bail!(Invalid, "expected an atomic instruction, found {op:?}"),
    };
    let scope = SCOPES.iter().find(|row| row.0 == atomic.scope).map_or(Scope::CrossDevice, |row| row.1);
    let (scope, semantics) = (b.int(Ty::I32, scope as i64), make_semantics(b, atomic.ordering));
    let Some(pointer) = pointer else { return Ok(build_unchecked(b, op, Ty::VOID, &[scope, semantics])) };
    let value_type = values.last().map_or(inst.ty, |&value| b.type_of(value));
    let storage = if op == Op::AtomicLoad { PointerStorage::Any } else { PointerStorage::Writable };
    let pointer = build_typed_pointer(b, pointer, value_type, storage);
    let operands =
        ArenaVec::from_iter_in([pointer, scope, semantics].into_iter().chain(values.iter().copied()), b.arena);
    if op != Op::AtomicCompareExchange {
        return Ok(build_atomic(b, op, inst.ty, &operands));
    }
    let original = build_atomic(b, op, value_type, &operands);
    let is_equal = b.icmp(IntPredicate::Eq, original, inst.args[1]);
    Ok(build_unchecked(b, Op::CompositeConstruct, inst.ty, &[original, is_equal]))
}
