//! Expands the SPIR-V instructions of builtins that take pointers to loads, stores and integer operations.

use super::address_spaces::{Spaces, build_space_test};
use crate::PassContext;
use crate::builtins::{build_work_group_barrier, build_work_group_loop};
use crate::rewrite::{Operand, Parts, Rewriter, alloc_optional_part, replace_operands, rewrite_body};
use bumpalo::Bump;
use spirant_grammar::spirv::{self, MemorySemantics, OpenclStd100Op};
use spirant_ir::{
    Align, BinOp, Body, Builder, CastOp, Cfg, Compound, Flags, Inst, IntPredicate, Op, Pool, Result, RoundingMode,
    SpirvOp, Ty, Value, bail,
};

/// What an instruction is expanded as.
#[derive(Clone, Copy)]
enum Expansion {
    /// The operand itself.
    Copy,
    CheckedCast,
    MemorySemantics,
    Comparison(IntPredicate),
    Difference,
    Load(VectorFormat),
    Store(VectorFormat),
    AsyncCopy,
    WaitEvents,
    /// A hint.
    Nothing,
}

/// How `vload` and `vstore` find a vector in an array.
#[derive(Clone, Copy, PartialEq)]
enum VectorFormat {
    /// Its lanes, without padding.
    Packed,
    /// Its lanes as `half`, without padding.
    Halves,
    /// An aligned vector of `half`.
    AlignedHalves,
}

/// Whether `ty` is the event of an asynchronous copy. It carries no information on Vulkan, and is selected as an integer.
pub fn is_event_type(pool: &Pool, ty: Ty) -> bool {
    matches!(pool.compound(ty), Some(Compound::Target { name: b"spirv.Event", .. }))
}

fn find_expansion(op: Op) -> Option<Expansion> {
    use OpenclStd100Op::*;
    use VectorFormat::*;
    use spirv::Op::{GenericCastToPtrExplicit, GenericPtrMemSemantics, GroupAsyncCopy, GroupWaitEvents};
    Some(match op {
        Op::Spirv(SpirvOp::Core(opcode)) => match spirv::Op::from_u32(opcode.into())? {
            GenericCastToPtrExplicit => Expansion::CheckedCast,
            GenericPtrMemSemantics => Expansion::MemorySemantics,
            GroupAsyncCopy => Expansion::AsyncCopy,
            GroupWaitEvents => Expansion::WaitEvents,
            spirv::Op::PtrEqual => Expansion::Comparison(IntPredicate::Eq),
            spirv::Op::PtrNotEqual => Expansion::Comparison(IntPredicate::Ne),
            spirv::Op::PtrDiff => Expansion::Difference,
            _ => return None,
        },
        Op::Spirv(SpirvOp::OpenCl(number)) => match OpenclStd100Op::from_u32(number.into())? {
            vloadn => Expansion::Load(Packed),
            vload_half | vload_halfn => Expansion::Load(Halves),
            vloada_halfn => Expansion::Load(AlignedHalves),
            vstoren => Expansion::Store(Packed),
            vstore_half | vstore_half_r | vstore_halfn | vstore_halfn_r => Expansion::Store(Halves),
            vstorea_halfn | vstorea_halfn_r => Expansion::Store(AlignedHalves),
            prefetch => Expansion::Nothing,
            _ => return None,
        },
        Op::TypedPointer { .. } => Expansion::Copy,
        _ => return None,
    })
}

pub(crate) fn expand_memory_builtins<'a>(
    body: &Body<'a>,
    cfg: &Cfg<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    _: &PassContext,
) -> Result<Option<Body<'a>>> {
    let is_required = body.insts.iter().any(|inst| find_expansion(inst.op).is_some());
    is_required.then(|| rewrite_body(body, cfg, pool, arena, &mut MemoryBuiltins { body: *body })).transpose()
}

struct MemoryBuiltins<'a> {
    body: Body<'a>,
}

impl<'a> Rewriter<'a> for MemoryBuiltins<'a> {
    fn requires_rewrite(&mut self, _: usize, inst: &Inst, _: &Body, _: &mut Pool) -> Result<bool> {
        Ok(find_expansion(inst.op).is_some())
    }

    fn rewrite_instruction(
        &mut self,
        b: &mut Builder<'a, '_, '_>,
        _: usize,
        inst: &Inst,
        operands: &[Operand<'a>],
    ) -> Result<Parts<'a>> {
        let (ty, args) = (inst.ty, replace_operands(b.arena, inst, operands).args);
        let get_pointee = |position: usize| match self.body.definition(inst.args[position]).map(|pointer| pointer.op) {
            Some(Op::TypedPointer { pointee, .. }) => pointee,
            _ => Ty::I8,
        };
        let result = match find_expansion(inst.op).unwrap_or(Expansion::Nothing) {
            Expansion::Copy => Some(b.cast(CastOp::AddrSpaceCast, args[0], ty)),
            Expansion::CheckedCast => Some(build_checked_cast(b, args[0], ty)),
            Expansion::MemorySemantics => Some(build_memory_semantics(b, args[0], ty)),
            Expansion::Comparison(predicate) => Some(b.icmp(predicate, args[0], args[1])),
            Expansion::Difference => Some(build_difference(b, args, get_pointee(0), ty)),
            Expansion::Load(format) => {
                let (stored, pointer, align) = format.locate_vector(b, ty, args[1], args[0]);
                let value = b.load(stored, pointer, align, Flags::empty());
                Some(b.cast(CastOp::FpExt, value, ty))
            }
            Expansion::Store(format) => {
                build_vector_store(b, format, args);
                None
            }
            Expansion::AsyncCopy => {
                check_work_group_scope(b.pool, args[0])?;
                build_group_copy(b, args, get_pointee(1));
                Some(b.zero(ty))
            }
            Expansion::WaitEvents => {
                check_work_group_scope(b.pool, args[0])?;
                build_work_group_barrier(
                    b,
                    MemorySemantics::WORKGROUP_MEMORY | MemorySemantics::CROSS_WORKGROUP_MEMORY,
                );
                None
            }
            Expansion::Nothing => None,
        };
        Ok(alloc_optional_part(b, result))
    }
}

/// `to_global`, `to_local` and `to_private`.
fn build_checked_cast(b: &mut Builder, pointer: Value, ty: Ty) -> Value {
    let address = b.cast(CastOp::PtrToInt, pointer, Ty::I64);
    let is_in_space = build_space_test(b, address, Spaces::from_address_space(ty.address_space()));
    let null = b.zero(Ty::I64);
    let address = b.select(is_in_space, address, null);
    b.cast(CastOp::IntToPtr, address, ty)
}

/// `get_fence`.
fn build_memory_semantics(b: &mut Builder, pointer: Value, ty: Ty) -> Value {
    let address = b.cast(CastOp::PtrToInt, pointer, Ty::I64);
    let is_local = build_space_test(b, address, Spaces::LOCAL);
    let [local, global] = [MemorySemantics::WORKGROUP_MEMORY, MemorySemantics::CROSS_WORKGROUP_MEMORY]
        .map(|semantics| b.int(ty, semantics.bits().into()));
    b.select(is_local, local, global)
}

fn build_difference(b: &mut Builder, pointers: &[Value], pointee: Ty, ty: Ty) -> Value {
    let [first, second] = [0, 1].map(|index| b.cast(CastOp::PtrToInt, pointers[index], Ty::I64));
    let bytes = b.sub(first, second);
    let count = b.binary_imm(BinOp::SDiv, bytes, b.pool.alloc_size(pointee).max(1) as i64);
    b.resize(count, ty, true)
}

impl VectorFormat {
    /// Returns the type in memory, the address and the alignment of the value of type `ty` with this `index`.
    fn locate_vector(self, b: &mut Builder, ty: Ty, pointer: Value, index: Value) -> (Ty, Value, Align) {
        let stored = if self == Self::Packed { ty } else { ty.with_scalar(Ty::HALF) };
        let (lane_size, lanes) = (b.pool.alloc_size(stored.scalar()), ty.lanes().max(1));
        let aligned_lanes = if self == Self::AlignedHalves { lanes.next_power_of_two() } else { 1 };
        let lane_index = b.binary_imm(BinOp::Mul, index, lanes.max(aligned_lanes).into());
        (stored, b.gep(stored.scalar(), pointer, lane_index), Align::natural(lane_size * u64::from(aligned_lanes)))
    }
}

/// `args` are the value, the index, the pointer and an optional rounding mode.
fn build_vector_store(b: &mut Builder, format: VectorFormat, args: &[Value]) {
    use RoundingMode::*;
    let (stored, pointer, align) = format.locate_vector(b, b.type_of(args[0]), args[2], args[1]);
    let rounding =
        args.get(3).and_then(|mode| [NearestEven, TowardZero, TowardPositive, TowardNegative].get(mode.index()));
    let conversion = SpirvOp::Conversion {
        opcode: spirv::Op::FConvert as u8,
        saturated: false,
        rounding: Some(rounding.copied().unwrap_or(NearestEven)),
    };
    let value =
        if format == VectorFormat::Packed { args[0] } else { b.inst(Op::Spirv(conversion), stored, &args[..1]) };
    b.store(value, pointer, align, Flags::empty());
}

fn check_work_group_scope(pool: &Pool, scope: Value) -> Result<()> {
    if pool.as_bits(scope) != Some(spirv::Scope::Workgroup as u64) {
        bail!(Unsupported, "the scope of an asynchronous copy: expected a constant Workgroup on Vulkan");
    }
    Ok(())
}

/// The work-items share the copy, which is complete at the barrier that waits for it. `args` are the scope, the
/// destination, the source, the number of elements and the stride in global memory.
fn build_group_copy(b: &mut Builder, args: &[Value], element: Ty) {
    // A vector of three lanes is copied as one of four.
    let element = if element.lanes() == 3 { element.with_lanes(4) } else { element };
    build_work_group_loop(b, args[3], |b, index| {
        let strided = b.mul(index, args[4]);
        let is_to_local = b.type_of(args[1]) == Ty::ptr(3);
        let (to_index, from_index) = if is_to_local { (index, strided) } else { (strided, index) };
        let (to, from, align) =
            (b.gep(element, args[1], to_index), b.gep(element, args[2], from_index), b.pool.abi_align(element));
        let value = b.load(element, from, align, Flags::empty());
        b.store(value, to, align, Flags::empty());
    });
}
