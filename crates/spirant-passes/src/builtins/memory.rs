//! Builtins that take pointers: vector loads and stores, asynchronous copies and address space casts.

use super::conversions::Modifiers;
use super::expander::{Arg, Expander, build_typed_pointer};
use super::mangling::parse_lane_count;
use super::memory_order::{FENCE_SHIFT, GLOBAL_FENCE, LOCAL_FENCE};
use spirant_grammar::spirv::{Op, OpenclStd100Op as OpenClOp, Scope, StorageClass};
use spirant_ir::{BinOp, CastOp, Op as IrOp, PointerStorage, Result, RoundingMode, SpirvOp, Ty, Value};

#[derive(Clone, Copy)]
pub(super) enum MemoryFunction {
    /// A `vload` whose last operand is the lane count.
    VectorLoad(OpenClOp),
    /// A `vstore` whose last operand is the rounding mode.
    RoundedStore(OpenClOp, RoundingMode),
    /// An instruction whose operands are the call's arguments.
    Instruction(OpenClOp),
    AsyncCopy,
    AsyncStridedCopy,
    /// `OpGenericCastToPtr` or `OpGenericCastToPtrExplicit` to the address space of the result.
    GenericCast(Op),
    GetFence,
}

pub(super) fn resolve_name(name: &str) -> Option<MemoryFunction> {
    Some(match name {
        "async_work_group_copy" => MemoryFunction::AsyncCopy,
        "async_work_group_strided_copy" => MemoryFunction::AsyncStridedCopy,
        "get_fence" => MemoryFunction::GetFence,
        _ if name.starts_with('v') => resolve_vector_access(name)?,
        _ => return None,
    })
}

fn resolve_vector_access(name: &str) -> Option<MemoryFunction> {
    use MemoryFunction::{Instruction, RoundedStore, VectorLoad};
    let (name, Modifiers { saturated: false, rounding }) = Modifiers::split_suffixes(name) else { return None };
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_vector = parse_lane_count(&name[stem.len()..])? != 0;
    Some(match (stem, is_vector, rounding) {
        ("vload", true, None) => VectorLoad(OpenClOp::vloadn),
        ("vload_half", true, None) => VectorLoad(OpenClOp::vload_halfn),
        ("vloada_half", true, None) => VectorLoad(OpenClOp::vloada_halfn),
        ("vload_half" | "vloada_half", false, None) => Instruction(OpenClOp::vload_half),
        ("vstore", true, None) => Instruction(OpenClOp::vstoren),
        ("vstore_half", true, None) => Instruction(OpenClOp::vstore_halfn),
        ("vstorea_half", true, None) => Instruction(OpenClOp::vstorea_halfn),
        ("vstore_half" | "vstorea_half", false, None) => Instruction(OpenClOp::vstore_half),
        ("vstore_half", true, Some(mode)) => RoundedStore(OpenClOp::vstore_halfn_r, mode),
        ("vstorea_half", true, Some(mode)) => RoundedStore(OpenClOp::vstorea_halfn_r, mode),
        ("vstore_half" | "vstorea_half", false, Some(mode)) => RoundedStore(OpenClOp::vstore_half_r, mode),
        _ => return None,
    })
}

impl MemoryFunction {
    pub fn expand_call(self, x: &mut Expander, ty: Ty, args: &[Arg]) -> Result<Value> {
        let (op, literal) = match self {
            Self::VectorLoad(op) => (op, ty.lanes()),
            Self::RoundedStore(op, mode) => (op, mode as u32),
            Self::Instruction(op) => return x.build_opencl(op, ty, args),
            Self::AsyncCopy | Self::AsyncStridedCopy => {
                let scope = x.make_int32(Scope::Workgroup as u32);
                if let Self::AsyncStridedCopy = self {
                    return expand_async_copy(x, ty, x.concat_args(&[scope], args));
                }
                let ([destination, source, count, event], stride) = (x.expect_args(args)?, x.make_int32(1));
                return expand_async_copy(x, ty, &[scope, destination, source, count, stride, event]);
            }
            Self::GenericCast(op) => return expand_generic_cast(x, op, ty, args),
            Self::GetFence => {
                let semantics = x.build_core(Op::GenericPtrMemSemantics, ty, args)?;
                let flags = x.binary_imm(BinOp::LShr, semantics, FENCE_SHIFT.into());
                return Ok(x.binary_imm(BinOp::And, flags, (LOCAL_FENCE | GLOBAL_FENCE).into()));
            }
        };
        let literal = x.make_int32(literal);
        x.build_opencl(op, ty, x.concat_args(args, &[literal]))
    }
}

/// Expands `OpGroupAsyncCopy`, which copies from local to global memory or the reverse.
pub(super) fn expand_async_copy(x: &mut Expander, ty: Ty, args: &[Arg]) -> Result<Value> {
    let [_, destination, source, ..] = x.expect_args::<6>(args)?;
    let (_, operands) = x.check_core_operands(Op::GroupAsyncCopy.into(), ty, args)?;
    let operands = x.arena.alloc_slice_copy(operands);
    let (local_index, global_index) = match (destination.ty.address_space(), source.ty.address_space()) {
        (3, _) => (1, 2),
        (_, 3) => (2, 1),
        _ => return Err(x.make_type_error(destination, "a pointer to local memory as the destination or the source")),
    };
    x.check_pointer(args[global_index], PointerStorage::Global)?;
    // Both pointers have the element type that the name gives the destination.
    let Some(IrOp::TypedPointer { pointee, .. }) = x.get_definition(operands[1]).map(|inst| inst.op) else {
        return Err(x.make_type_error(destination, "a pointer"));
    };
    operands[local_index] = build_typed_pointer(x, operands[local_index], pointee, PointerStorage::Local);
    operands[global_index] = build_typed_pointer(x, operands[global_index], pointee, PointerStorage::Global);
    Ok(x.inst(IrOp::Spirv(SpirvOp::Core(Op::GroupAsyncCopy as u16)), ty, operands))
}

/// SYCL also passes the storage class, which the result type implies.
fn expand_generic_cast(x: &mut Expander, op: Op, ty: Ty, args: &[Arg]) -> Result<Value> {
    let (&[pointer] | &[pointer, _]) = args else { return Err(x.make_count_range_error(args, 1, Some(2))) };
    let class = match (ty.is_ptr() && !ty.is_vector()).then(|| ty.address_space()) {
        Some(0) => StorageClass::Function,
        Some(1) => StorageClass::CrossWorkgroup,
        Some(3) => StorageClass::Workgroup,
        _ => return Err(x.make_result_error(ty, "a pointer in address space 0, 1 or 3")),
    };
    if op == Op::GenericCastToPtr {
        x.check_pointer(pointer, PointerStorage::Generic)?;
        return Ok(x.cast(CastOp::AddrSpaceCast, pointer.value, ty));
    }
    let class = x.make_int32(class as u32);
    x.build_core(op, ty, &[pointer, class])
}
