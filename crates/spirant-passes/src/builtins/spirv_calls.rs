//! Calls of `__spirv_Name`, whose arguments are the operands of `OpName`.
//!
//! An instruction is callable if its types can be checked: it has a signature, or a rule here. The motion estimation
//! instructions are the exception; only their grammar is checked.

use super::conversions::{Modifiers, is_conversion};
use super::expander::{Arg, Expander, build_typed_pointer, build_unchecked};
use super::mangling::{BaseType, Param, Params};
use super::signatures::get_core_signature;
use super::types::{TypeSet, get_matrix_component, get_matrix_parameters};
use super::{atomics, bit_fields, groups, images, memory};
use crate::Environment;
use spirant_grammar::spirv::{MemoryAccess, Op};
use spirant_grammar::{Instruction, Opcode};
use spirant_ir::{
    Align, CastOp, Compound, Flags, Intrinsic, Op as IrOp, ParamFlags, PointerStorage, Result, SpirvOp, Ty, TypeFlags,
    Value, bail, limits, print,
};

/// A call that names a core instruction.
#[derive(Clone, Copy)]
pub(super) struct SpirvCall {
    pub opcode: Opcode,
    modifiers: Modifiers,
    /// Whether the `_R` postfix gives an unsigned result type.
    has_unsigned_result: bool,
}

impl SpirvCall {
    /// Returns the call for `instruction` with the `postfixes` after its name, or `None` if it is not callable.
    pub fn new(instruction: &Instruction, postfixes: &str) -> Option<Self> {
        use Op::*;
        let opcode = match instruction.opcode().op() {
            // SPIR-V 1.4 and 1.6 removed these two.
            Some(AtomicCompareExchangeWeak) => AtomicCompareExchange.into(),
            Some(LessOrGreater) => FOrdNotEqual.into(),
            Some(op @ (SpecConstant | SpecConstantComposite | AccessChain | CompositeConstruct)) => op.into(),
            Some(op @ (PtrCastToGeneric | CooperativeMatrixLengthKHR)) => op.into(),
            Some(op) if get_core_signature(op).is_some() => op.into(),
            _ if instruction.name().starts_with("SubgroupAvc") => instruction.opcode(),
            _ => return None,
        };
        let modifiers = Modifiers::split_suffixes(postfixes).1;
        Some(Self { opcode, modifiers, has_unsigned_result: postfixes.starts_with("_Ru") })
    }

    pub fn expand_call(self, x: &mut Expander, ty: Ty, args: &[Arg]) -> Result<Value> {
        let (sret, ty, args) = x.split_sret(ty, args);
        let is_composite = self.opcode == Op::SpecConstantComposite.into();
        let result_type = if sret.is_some() && !is_composite { unwrap_struct(x, ty) } else { ty };
        let args = x.arena.alloc_slice_try_fill_iter(args.iter().map(|&arg| load_byval_argument(x, arg)))?;
        let result = match self.opcode.op() {
            Some(op) if is_conversion(op) => self.modifiers.build_conversion(x, op, result_type, args)?,
            _ if self.modifiers != Modifiers::default() => {
                bail!(Invalid, "{} is not a conversion, so it takes no rounding or saturation postfix", self.opcode)
            }
            Some(op) => self.expand_instruction(x, op, result_type, args)?,
            None => x.build_core(self.opcode, result_type, args)?,
        };
        x.return_result(sret, result)
    }

    fn expand_instruction(self, x: &mut Expander, op: Op, ty: Ty, args: &[Arg]) -> Result<Value> {
        match op {
            Op::SpecConstant => expand_spec_constant(x, ty, x.expect_args(args)?),
            Op::SpecConstantComposite => expand_spec_composite(x, ty, args),
            Op::AccessChain => expand_access_chain(x, ty, x.expect_args(args)?),
            Op::CompositeConstruct => expand_composite(x, ty, args),
            Op::Load | Op::Store => expand_memory_access(x, op, ty, args),
            Op::GroupAsyncCopy => memory::expand_async_copy(x, ty, args),
            Op::PtrCastToGeneric => {
                let [pointer] = x.expect_args(args)?;
                x.check_pointer(pointer, PointerStorage::Generic)?;
                Ok(x.cast(CastOp::AddrSpaceCast, pointer.value, if ty == Ty::ptr(0) { ty } else { Ty::ptr(4) }))
            }
            Op::CooperativeMatrixLengthKHR => {
                let [matrix] = x.expect_args(args)?;
                x.check_type(matrix, TypeSet::ANY.to_matrices())?;
                x.check_result_type(ty, TypeSet::INTS.to_scalars())?;
                let length = build_unchecked(x, op, Ty::I32, &[matrix.value]);
                Ok(x.resize(length, ty, false))
            }
            // Vulkan has these only on 32-bit integers.
            Op::BitFieldInsert | Op::BitFieldSExtract | Op::BitFieldUExtract
                if x.target.environment == Environment::Vulkan =>
            {
                bit_fields::expand_call(x, op, ty, args)
            }
            Op::Any | Op::All => {
                let conditions = x.convert_to_condition(x.expect_args::<1>(args)?[0]);
                x.build_core(op, ty, &[conditions])
            }
            _ if images::is_image_instruction(op) => {
                let is_unsigned = match args.get(2).filter(|_| op == Op::ImageWrite) {
                    Some(&texel) => x.get_mangled_type(texel).is_some_and(Param::is_unsigned),
                    None => {
                        self.has_unsigned_result
                            || Params::parse(x.callee_name()).result.is_some_and(Param::is_unsigned)
                    }
                };
                images::expand_instruction(x, op, ty, is_unsigned, args)
            }
            _ if atomics::is_atomic_instruction(op) => atomics::expand_instruction(x, op, ty, args),
            _ if groups::is_group_instruction(op) => groups::expand_instruction(x, op, ty, args),
            _ => x.build_core(op, ty, args).and_then(|result| check_operand_rules(x, op, ty, args).map(|()| result)),
        }
    }
}

/// Checks the rules that a signature cannot state. `args` satisfy the signature of `op`.
fn check_operand_rules(x: &Expander, op: Op, ty: Ty, args: &[Arg]) -> Result<()> {
    use Op::*;
    match op {
        PtrEqual | PtrNotEqual | PtrDiff => x.check_pointer(args[0], PointerStorage::Any),
        SDot | UDot | SUDot | SDotAccSat | UDotAccSat | SUDotAccSat => {
            let operand_count = if matches!(op, SDot | UDot | SUDot) { 2 } else { 3 };
            match args[0].ty {
                // A packed vector requires the format operand.
                Ty::I32 if args.len() == operand_count => Err(x.make_count_error(args, operand_count + 1)),
                Ty::I32 => Ok(()),
                vector if vector.is_vector() && vector.bits() <= ty.bits() => Ok(()),
                _ => Err(x.make_type_error(args[0], "i32, or a vector whose lanes are no wider than the result")),
            }
        }
        CooperativeMatrixMulAddKHR => {
            let get_dimensions = |ty| get_matrix_parameters(x.pool, ty).unwrap_or_default();
            let ([scope, rows, columns, _], inner) = (get_dimensions(ty), get_dimensions(args[0].ty)[2]);
            [[scope, rows, inner], [scope, inner, columns]].into_iter().zip(args).try_for_each(|(expected, &matrix)| {
                let [scope, rows, columns] = expected;
                match get_dimensions(matrix.ty)[..3] == expected {
                    true => Ok(()),
                    false => {
                        Err(x.make_type_error(matrix, format_args!("a {rows} x {columns} matrix of scope {scope}")))
                    }
                }
            })
        }
        CooperativeMatrixLoadKHR | CooperativeMatrixStoreKHR => {
            let stride = args.get(2 + usize::from(op == CooperativeMatrixStoreKHR));
            stride.map_or(Ok(()), |&stride| x.check_type(stride, TypeSet::INTS.to_scalars()))
        }
        _ => Ok(()),
    }
}

/// Returns the member type of a struct that only wraps a primitive, as SYCL's `half` does, and otherwise `ty`.
fn unwrap_struct(x: &Expander, ty: Ty) -> Ty {
    match x.pool.compound(ty) {
        Some(Compound::Struct { members: &[member], .. }) if member.is_primitive() => member,
        _ => ty,
    }
}

fn load_byval_argument(x: &mut Expander, arg: Arg) -> Result<Arg> {
    let attributes = x.get_attributes(arg);
    match attributes.pointee.filter(|_| attributes.flags.contains(ParamFlags::BY_VAL)) {
        Some(ty) => x.build_load(unwrap_struct(x, ty), arg),
        None => Ok(arg),
    }
}

/// `OpLoad` and `OpStore` become LLVM's instructions, so that any type is legalized. Those have no flag for
/// `Nontemporal`, so a scalar or vector access with that hint stays a SPIR-V instruction.
fn expand_memory_access(x: &mut Expander, op: Op, ty: Ty, args: &[Arg]) -> Result<Value> {
    let mut options = args;
    let [pointer] = x.take_args(&mut options)?;
    let stored = if op == Op::Store { Some(x.take_args::<1>(&mut options)?[0]) } else { None };
    let (access, align) = match *options {
        [] => (MemoryAccess::NONE, None),
        [mask, ref rest @ ..] => x.parse_memory_access(mask, rest.first().copied())?,
    };
    let value_type = stored.map_or(ty, |value| value.ty);
    if access.contains(MemoryAccess::NONTEMPORAL) && TypeSet::NUMBERS.contains(x.pool, value_type) {
        return x.build_core(op, ty, args);
    }
    if options.len() > 1 + usize::from(align.is_some()) {
        return Err(x.make_count_error(options, 1 + usize::from(align.is_some())));
    }
    x.check_pointer(pointer, if stored.is_some() { PointerStorage::Writable } else { PointerStorage::Any })?;
    x.check_sized(pointer, value_type)?;
    let align = align.map_or(Ok(x.pool.abi_align(value_type)), |bytes| Align::from_bytes(bytes.into()))?;
    let flags = if access.contains(MemoryAccess::VOLATILE) { Flags::VOLATILE } else { Flags::empty() };
    Ok(match stored {
        Some(value) => {
            x.inst_with_flags(IrOp::Store { align, atomic: None }, Ty::VOID, flags, &[value.value, pointer.value])
        }
        None => x.load(ty, pointer.value, align, flags),
    })
}

/// Checks that `members` are the members of the composite type `ty`.
fn check_members(x: &Expander, ty: Ty, members: &[Arg]) -> Result<()> {
    let member_count = x.pool.member_count(ty) as usize;
    if member_count == 0 {
        return Err(x.make_result_error(ty, "a non-empty vector, array or struct"));
    }
    if members.len() != member_count {
        return Err(x.make_count_error(members, member_count));
    }
    members
        .iter()
        .zip(0..)
        .try_for_each(|(&member, index)| x.check_exact_type(member, x.pool.member(ty, index).unwrap_or(ty)))
}

fn expand_composite(x: &mut Expander, ty: Ty, members: &[Arg]) -> Result<Value> {
    match get_matrix_component(x.pool, ty) {
        Some(component) => x.check_exact_type(x.expect_args::<1>(members)?[0], component)?,
        None => check_members(x, ty, members)?,
    }
    if x.target.legality.short_vectors_only && x.pool.member_count(ty) != 0 {
        return Ok(x.compose(ty, &Vec::from_iter(members.iter().map(|member| member.value))));
    }
    x.build_core(Op::CompositeConstruct, ty, members)
}

/// The operands of the resulting `Op::Spirv` are the `SpecId` and the default value, both constants.
fn expand_spec_constant(x: &mut Expander, ty: Ty, [id, default]: [Arg; 2]) -> Result<Value> {
    x.check_result_type(ty, TypeSet::VALUES.to_scalars())?;
    // SYCL passes the default of a `bool` as an `i8`.
    if (ty, default.ty) != (Ty::I1, Ty::I8) {
        x.check_exact_type(default, ty)?;
    }
    let id = x.get_constant(id).ok_or_else(|| x.make_value_error(id, "a constant 32-bit SpecId"))?;
    let bits = x.pool.as_bits(default.value).ok_or_else(|| x.make_value_error(default, "a constant default value"))?;
    let operands = [x.make_int32(id).value, x.pool.bits(ty, if ty == Ty::I1 { (bits != 0).into() } else { bits })];
    Ok(build_unchecked(x, Op::SpecConstant, ty, &operands))
}

fn expand_spec_composite(x: &mut Expander, ty: Ty, members: &[Arg]) -> Result<Value> {
    let is_spec_constant = |op| {
        [Op::SpecConstant, Op::SpecConstantComposite].iter().any(|&it| op == IrOp::Spirv(SpirvOp::Core(it as u16)))
    };
    let is_constant = |member: &&Arg| match (x.get_definition(member.value), x.pool.constant(member.value)) {
        (Some(inst), _) => is_spec_constant(inst.op),
        (_, Some(spirant_ir::Constant::Expr { .. })) => false,
        _ => !x.pool.type_flags(member.ty).contains(TypeFlags::POINTER),
    };
    check_members(x, ty, members)?;
    if let Some(&member) = members.iter().find(|member| !is_constant(member)) {
        return Err(x.make_value_error(member, "a constant or a specialization constant"));
    }
    x.build_core(Op::SpecConstantComposite, ty, members)
}

/// Expands `OpAccessChain` to one of the components that a work-item owns of a cooperative matrix.
fn expand_access_chain(x: &mut Expander, ty: Ty, [base, index]: [Arg; 2]) -> Result<Value> {
    x.check_pointer(base, PointerStorage::Any)?;
    x.check_type(index, TypeSet::INTS.to_scalars())?;
    if ty != base.ty {
        return Err(x.make_result_error(ty, print::ty(x.pool, base.ty)));
    }
    let Some(matrix) = find_matrix_type(x, base)? else {
        bail!(Unsupported, "argument 1: expected a pointer to a cooperative matrix, found an unknown pointee type");
    };
    let pointer = build_typed_pointer(x, base.value, matrix, PointerStorage::Any);
    Ok(build_unchecked(x, Op::AccessChain, ty, &[pointer, index.value]))
}

/// Returns the matrix type that `base` points to, from the instruction that defines it or from the mangled name.
fn find_matrix_type(x: &mut Expander, base: Arg) -> Result<Option<Ty>> {
    let mut pointer = base.value;
    for _ in 0..limits::CONSTANT_DEPTH.max {
        let Some(inst) = x.get_definition(pointer) else { break };
        let pointee = match inst.op {
            IrOp::Alloca { allocated, .. } => Some(allocated),
            IrOp::Gep { source } => inst
                .args
                .iter()
                .skip(2)
                .try_fold(source, |ty, &index| x.pool.member(ty, x.pool.as_bits(index).unwrap_or(0))),
            IrOp::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) => None,
            _ => break,
        };
        let first_leaf = std::iter::successors(pointee, |&ty| x.pool.member(ty, 0)).last();
        match first_leaf.filter(|&leaf| get_matrix_component(x.pool, leaf).is_some()) {
            Some(matrix) => return Ok(Some(matrix)),
            None => pointer = inst.args[0],
        }
    }
    let Some(Param { base: BaseType::Named(name), .. }) = x.get_mangled_type(base) else { return Ok(None) };
    let name = String::from_utf8_lossy(name).replacen("__spirv_", "spirv.", 1).replacen("__", "._", 1);
    Ok(x.pool.intern_handle_type(&name)?.filter(|&ty| get_matrix_component(x.pool, ty).is_some()))
}

/// Expands `__spirv_AbortKHR` and `llvm.spv.abort`: `OpAbortKHR` if the target has it, and a trap otherwise.
pub(super) fn expand_abort(x: &mut Expander, opcode: Opcode, args: &[Arg]) -> Result<Value> {
    let [message] = x.expect_args(args)?;
    if !x.target.legality.abort {
        return Ok(x.intrinsic(Intrinsic::Trap, Ty::VOID, &[]));
    }
    x.check_legal_type(message.ty)?;
    if !x.pool.is_sized(message.ty) || x.pool.type_flags(message.ty).intersects(TypeFlags::HANDLE | TypeFlags::BOOL) {
        return Err(x.make_type_error(message, "a message of numbers, or of aggregates of numbers"));
    }
    let abort = build_unchecked(x, opcode, Ty::VOID, &[message.value]);
    x.inst(IrOp::Unreachable, Ty::VOID, &[]);
    let dead_block = x.new_block();
    x.start_block(dead_block);
    Ok(abort)
}
