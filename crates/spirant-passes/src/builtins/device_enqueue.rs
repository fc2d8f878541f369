//! Device-side enqueue: ND-ranges, and the calls that clang emits for `enqueue_kernel` and the block queries.

use super::expander::{Arg, Expander, build_typed_pointer};
use spirant_grammar::spirv::Op;
use spirant_ir::{
    Align, ArenaVec, Compound, GlobalKind, Inst, Op as IrOp, PointerStorage, Result, Ty, Value, bail, print,
};

/// More local-memory arguments than OpenCL allows a kernel.
const MAX_LOCAL_ARGUMENTS: u32 = 1024;

#[derive(Clone, Copy)]
pub(super) enum Enqueue {
    /// `ndrange_ND` with this dimension count.
    NdRange(u8),
    Kernel {
        has_events: bool,
        has_local_sizes: bool,
    },
    Query {
        op: Op,
        has_range: bool,
    },
}

pub(super) fn resolve_name(name: &str) -> Option<Enqueue> {
    match name.strip_prefix("ndrange_")?.as_bytes() {
        [digit @ b'1'..=b'3', b'D'] => Some(Enqueue::NdRange(digit - b'0')),
        _ => None,
    }
}

/// Resolves one of clang's runtime calls. `name` excludes the leading `__`.
pub(super) fn resolve_runtime_name(name: &str) -> Option<Enqueue> {
    let kernel = |has_events, has_local_sizes| Enqueue::Kernel { has_events, has_local_sizes };
    let query = |op, has_range| Enqueue::Query { op, has_range };
    Some(match name {
        "enqueue_kernel_basic" => kernel(false, false),
        "enqueue_kernel_basic_events" => kernel(true, false),
        "enqueue_kernel_varargs" => kernel(false, true),
        "enqueue_kernel_events_varargs" => kernel(true, true),
        "get_kernel_work_group_size_impl" => query(Op::GetKernelWorkGroupSize, false),
        "get_kernel_preferred_work_group_size_multiple_impl" => {
            query(Op::GetKernelPreferredWorkGroupSizeMultiple, false)
        }
        "get_kernel_max_sub_group_size_for_ndrange_impl" => query(Op::GetKernelNDrangeMaxSubGroupSize, true),
        "get_kernel_sub_group_count_for_ndrange_impl" => query(Op::GetKernelNDrangeSubGroupCount, true),
        _ => return None,
    })
}

impl Enqueue {
    pub fn expand_call(self, x: &mut Expander, ty: Ty, mut args: &[Arg]) -> Result<Value> {
        let mut operands = ArenaVec::new_in(x.arena);
        let op = match self {
            Self::NdRange(dimension_count) => return expand_ndrange(x, ty, dimension_count.into(), args),
            Self::Query { op, has_range } => {
                if has_range {
                    operands.push(build_range_operand(x, x.take_args::<1>(&mut args)?[0])?);
                }
                operands.extend(build_block_operands(x, x.take_args(&mut args)?)?);
                op
            }
            Self::Kernel { has_events, has_local_sizes } => {
                let [queue, flags, range] = x.take_args(&mut args)?;
                operands.extend([queue, flags, build_range_operand(x, range)?]);
                let null = x.zero(Ty::ptr(4));
                let no_events = [x.make_int32(0), x.make_arg(null), x.make_arg(null)];
                operands.extend(if has_events { x.take_args(&mut args)? } else { no_events });
                operands.extend(build_block_operands(x, x.take_args(&mut args)?)?);
                if has_local_sizes {
                    append_local_sizes(x, x.take_args(&mut args)?, &mut operands)?;
                }
                Op::EnqueueKernel
            }
        };
        x.expect_args::<0>(args)?;
        x.build_core(op, ty, &operands)
    }
}

/// Returns the member types of `ndrange_t`.
fn get_range_members(x: &mut Expander) -> Result<[Ty; 4]> {
    let size_type = x.address_type();
    let sizes = x.pool.array(size_type, 3)?;
    Ok([Ty::I32, sizes, sizes, sizes])
}

/// `ndrange_1D` takes sizes, and the others take pointers to arrays of sizes.
fn expand_ndrange(x: &mut Expander, ty: Ty, dimension_count: u64, args: &[Arg]) -> Result<Value> {
    let (sret, ty, args) = x.split_sret(ty, args);
    let expected = get_range_members(x)?;
    if !matches!(x.pool.compound(ty), Some(Compound::Struct { members, .. }) if members == expected) {
        let expected = x.pool.literal_struct(&expected)?;
        return Err(x.make_result_error(ty, print::ty(x.pool, expected)));
    }
    let size_type = x.address_type();
    let sizes_type = if dimension_count == 1 { size_type } else { x.pool.array(size_type, dimension_count)? };
    let args = match *args {
        [global] => [Some(global), None, None],
        [global, local] => [Some(global), Some(local), None],
        [offset, global, local] => [Some(global), Some(local), Some(offset)],
        _ => return Err(x.make_count_range_error(args, 1, Some(3))),
    };
    let [global, local, offset] = args.map(|arg| match arg {
        None => Ok(Arg { value: x.zero(sizes_type), ty: sizes_type, position: 0 }),
        Some(arg) if arg.ty == sizes_type => Ok(arg),
        Some(arg) => x.build_load(sizes_type, arg),
    });
    let range = x.build_core(Op::BuildNDRange, ty, &[global?, local?, offset?])?;
    x.return_result(sret, range)
}

/// Returns the operand for the `pointee` at `pointer`: its value, or its address with `enqueue_by_address`.
fn build_memory_operand(x: &mut Expander, pointer: Arg, pointee: Ty) -> Result<Arg> {
    if !x.target.workarounds.enqueue_by_address {
        return x.build_load(pointee, pointer);
    }
    x.check_pointer(pointer, PointerStorage::Any)?;
    let typed = build_typed_pointer(x, pointer.value, pointee, PointerStorage::Any);
    Ok(x.derive_arg(pointer, typed))
}

fn build_range_operand(x: &mut Expander, range: Arg) -> Result<Arg> {
    let members = get_range_members(x)?;
    let ty = x.pool.intern(Compound::Struct { name: b"struct.ndrange_t", members: &members, packed: false })?;
    build_memory_operand(x, range, ty)
}

/// Returns a block's invoke function, its literal, and the size and alignment of the literal.
fn build_block_operands(x: &mut Expander, [invoke, literal]: [Arg; 2]) -> Result<[Arg; 4]> {
    x.check_pointer(invoke, PointerStorage::Any)?;
    x.check_pointer(literal, PointerStorage::Any)?;
    let function = x.strip_casts(invoke.value);
    if x.pool.as_global(function).is_none_or(|global| x.module.global(global).as_function().is_none()) {
        bail!(
            Unsupported,
            "argument {}: expected the address of a function, found a computed pointer",
            invoke.position
        );
    }
    let Some((ty, align)) = get_allocation(x, x.strip_casts(literal.value)) else {
        bail!(Unsupported, "argument {}: expected an alloca or a global, found a computed pointer", literal.position);
    };
    let (size, align) = (x.pool.alloc_size(ty), align.unwrap_or(x.pool.abi_align(ty)).bytes());
    let (Ok(size), Ok(align)) = (u32::try_from(size), u32::try_from(align)) else {
        bail!(Limit, "block literal of size {size} and alignment {align}: both must fit in 32 bits");
    };
    let bytes = build_typed_pointer(x, literal.value, Ty::I8, PointerStorage::Any);
    Ok([x.derive_arg(invoke, function), x.derive_arg(literal, bytes), x.make_int32(size), x.make_int32(align)])
}

/// Returns the type and alignment of the alloca or global variable `pointer`.
fn get_allocation(x: &Expander, pointer: Value) -> Option<(Ty, Option<Align>)> {
    if let Some(Inst { op: IrOp::Alloca { allocated, align }, .. }) = x.get_definition(pointer) {
        return Some((allocated, Some(align)));
    }
    let global = x.module.global(x.pool.as_global(pointer)?);
    if let GlobalKind::Variable(variable) = global.kind { Some((global.value_type, variable.align)) } else { None }
}

/// Appends the sizes of a block's local-memory arguments, given their count and a pointer to them.
fn append_local_sizes(x: &mut Expander, [count, sizes]: [Arg; 2], operands: &mut ArenaVec<Arg>) -> Result<()> {
    let Some(count) = x.get_constant(count).filter(|count| (1..=MAX_LOCAL_ARGUMENTS).contains(count)) else {
        return Err(x.make_value_error(count, format_args!("a constant from 1 to {MAX_LOCAL_ARGUMENTS}")));
    };
    x.check_pointer(sizes, PointerStorage::Any)?;
    let size_type = x.address_type();
    for index in 0..count {
        let index = x.make_int32(index).value;
        let element = x.gep(size_type, sizes.value, index);
        operands.push(build_memory_operand(x, x.derive_arg(sizes, element), size_type)?);
    }
    Ok(())
}
