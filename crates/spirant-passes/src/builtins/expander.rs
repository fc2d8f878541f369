//! The state of one call's expansion: a builder, the callee's declaration, and the errors that name an argument.

use super::mangling::{Param, Params};
use super::types::{Constraint, Pointee, TypeSet};
use crate::Target;
use spirant_grammar::Opcode;
use spirant_ir::{
    ArenaVec, Body, Builder, Error, Flags, GlobalId, Inst, Module, Op, ParamAttributes, ParamFlags, PointerStorage,
    Result, SpirvOp, Ty, Value, error, print,
};
use std::cell::Cell;
use std::fmt::Display;
use std::ops::{Deref, DerefMut};

/// An argument of the call, or a value computed for an instruction's operand.
#[derive(Clone, Copy)]
pub(super) struct Arg {
    pub value: Value,
    pub ty: Ty,
    /// The number, from 1, of the argument that it is or derives from; 0 if none.
    pub position: u32,
}

/// Appends the expansion of one call to a builder.
pub(super) struct Expander<'e, 'a, 'p, 'm> {
    builder: &'e mut Builder<'a, 'p, 'm>,
    pub target: &'e Target,
    pub module: &'e Module,
    callee: GlobalId,
    argument_count: usize,
    /// The body being rewritten, and the call's arguments in it.
    pub original_call: Option<(&'e Body<'e>, &'e [Value])>,
    /// Whether the expansion depends on an argument's value, and not only on its type.
    pub depends_on_values: Cell<bool>,
}

impl<'a, 'p, 'm> Deref for Expander<'_, 'a, 'p, 'm> {
    type Target = Builder<'a, 'p, 'm>;

    fn deref(&self) -> &Self::Target {
        self.builder
    }
}

impl DerefMut for Expander<'_, '_, '_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.builder
    }
}

/// Appends a core instruction without checking its operands.
pub(super) fn build_unchecked(builder: &mut Builder, op: impl Into<Opcode>, ty: Ty, operands: &[Value]) -> Value {
    builder.inst(Op::Spirv(SpirvOp::Core(op.into().0)), ty, operands)
}

/// Appends an `Op::TypedPointer`.
pub(super) fn build_typed_pointer(
    builder: &mut Builder,
    pointer: Value,
    pointee: Ty,
    storage: PointerStorage,
) -> Value {
    builder.inst(Op::TypedPointer { pointee, storage }, builder.type_of(pointer), &[pointer])
}

impl<'e, 'a, 'p, 'm> Expander<'e, 'a, 'p, 'm> {
    pub fn new(
        builder: &'e mut Builder<'a, 'p, 'm>,
        target: &'e Target,
        module: &'e Module,
        callee: GlobalId,
        argument_count: usize,
    ) -> Self {
        Self {
            builder,
            target,
            module,
            callee,
            argument_count,
            original_call: None,
            depends_on_values: Cell::new(false),
        }
    }

    pub fn callee_name(&self) -> &'e [u8] {
        self.module.name(self.callee)
    }

    /// Returns the attributes that the declaration gives an argument.
    pub fn get_attributes(&self, arg: Arg) -> ParamAttributes {
        let index = (arg.position as usize).checked_sub(1);
        index.map(|index| self.module.attributes_of(self.callee).param(index)).unwrap_or_default()
    }

    /// Returns the type that the mangled name gives an argument. The name has no parameter for an `sret`.
    pub fn get_mangled_type(&self, arg: Arg) -> Option<Param<'e>> {
        let has_sret = self.module.attributes_of(self.callee).param(0).flags.contains(ParamFlags::SRET);
        Params::parse(self.callee_name()).nth((arg.position as usize).checked_sub(1 + usize::from(has_sret))?)
    }

    /// Returns the value of an argument if it is a constant integer that fits in 32 bits.
    pub fn get_constant(&self, arg: Arg) -> Option<u32> {
        self.depends_on_values.update(|depends| depends || arg.position != 0);
        self.pool.as_bits(arg.value).filter(|_| arg.ty.is_int())?.try_into().ok()
    }

    /// Returns the instruction that defines a value.
    pub fn get_definition(&self, value: Value) -> Option<Inst<'a>> {
        self.depends_on_values.set(true);
        value.as_inst().map(|index| self.insts()[index])
    }

    /// Returns the body being rewritten and the value of `arg` in it. The builder's phis have no operands yet.
    pub fn get_original_operand(&self, arg: Arg) -> Option<(&'e Body<'e>, Value)> {
        self.depends_on_values.set(true);
        let (body, args) = self.original_call?;
        Some((body, *args.get((arg.position as usize).checked_sub(1)?)?))
    }

    /// Returns the pointer that `pointer` is a cast of.
    pub fn strip_casts(&self, pointer: Value) -> Value {
        self.depends_on_values.set(true);
        spirant_ir::strip_pointer_casts(self.pool, self.insts(), pointer)
    }

    pub fn make_arg(&self, value: Value) -> Arg {
        Arg { value, ty: self.type_of(value), position: 0 }
    }

    /// Returns `value` as an operand that errors attribute to `source`.
    pub fn derive_arg(&self, source: Arg, value: Value) -> Arg {
        Arg { position: source.position, ..self.make_arg(value) }
    }

    pub fn make_int32(&mut self, number: u32) -> Arg {
        Arg { value: self.pool.bits(Ty::I32, number.into()), ty: Ty::I32, position: 0 }
    }

    /// Concatenates two operand lists in the arena.
    pub fn concat_args(&self, first: &[Arg], second: &[Arg]) -> &'a [Arg] {
        ArenaVec::from_iter_in(first.iter().chain(second).copied(), self.arena).into_bump_slice()
    }

    /// Appends a load of `ty` from `pointer` with the type's ABI alignment.
    pub fn build_load(&mut self, ty: Ty, pointer: Arg) -> Result<Arg> {
        self.check_pointer(pointer, PointerStorage::Any)?;
        self.check_sized(pointer, ty)?;
        let align = self.get_attributes(pointer).align.unwrap_or(self.pool.abi_align(ty));
        let value = self.load(ty, pointer.value, align, Flags::empty());
        Ok(self.derive_arg(pointer, value))
    }

    /// Appends a store of `value` to `pointer` with the type's ABI alignment.
    pub fn build_store(&mut self, value: Value, pointer: Arg) -> Result<Value> {
        self.check_pointer(pointer, PointerStorage::Writable)?;
        self.check_sized(pointer, self.type_of(value))?;
        let align = self.get_attributes(pointer).align.unwrap_or(self.pool.abi_align(self.type_of(value)));
        Ok(self.inst(Op::Store { align, atomic: None }, Ty::VOID, &[value, pointer.value]))
    }

    /// Returns the `sret` argument if there is one, the type of the result, and the remaining arguments.
    pub fn split_sret<'x>(&self, ty: Ty, args: &'x [Arg]) -> (Option<Arg>, Ty, &'x [Arg]) {
        if let [first, rest @ ..] = args
            && let ParamAttributes { pointee: Some(pointee), flags, .. } = self.get_attributes(*first)
            && flags.contains(ParamFlags::SRET)
            && ty == Ty::VOID
        {
            return (Some(*first), pointee, rest);
        }
        (None, ty, args)
    }

    /// Stores `result` through the `sret` argument if there is one, and otherwise returns it.
    pub fn return_result(&mut self, sret: Option<Arg>, result: Value) -> Result<Value> {
        sret.map_or(Ok(result), |pointer| self.build_store(result, pointer))
    }

    /// Returns `args` as an array, or an error if their count is not `N`.
    pub fn expect_args<const N: usize>(&self, args: &[Arg]) -> Result<[Arg; N]> {
        args.try_into().map_err(|_| self.make_count_error(args, N))
    }

    /// Splits the first `N` off `args`, or returns an error if there are fewer.
    pub fn take_args<const N: usize>(&self, args: &mut &[Arg]) -> Result<[Arg; N]> {
        let (&first, rest) = args.split_first_chunk().ok_or_else(|| self.make_count_range_error(args, N, None))?;
        *args = rest;
        Ok(first)
    }

    pub fn check_type(&self, arg: Arg, expected: TypeSet) -> Result<()> {
        if expected.contains(self.pool, arg.ty) { Ok(()) } else { Err(self.make_type_error(arg, expected)) }
    }

    pub fn check_exact_type(&self, arg: Arg, expected: Ty) -> Result<()> {
        if arg.ty == expected { Ok(()) } else { Err(self.make_type_error(arg, print::ty(self.pool, expected))) }
    }

    pub fn check_result_type(&self, ty: Ty, expected: TypeSet) -> Result<()> {
        if expected.contains(self.pool, ty) { Ok(()) } else { Err(self.make_result_error(ty, expected)) }
    }

    pub fn check_pointer(&self, arg: Arg, storage: PointerStorage) -> Result<()> {
        let constraint = Constraint::Pointer(Pointee::T, storage);
        match constraint.accepts(self.pool, Ty::VOID, arg.ty) {
            true => Ok(()),
            false => Err(self.make_type_error(arg, constraint.describe_types(self.pool, Ty::VOID))),
        }
    }

    pub fn check_sized(&self, pointer: Arg, pointee: Ty) -> Result<()> {
        match self.pool.is_sized(pointee) {
            true => Ok(()),
            false => Err(self.make_argument_error(pointer, "a sized pointee", print::ty(self.pool, pointee))),
        }
    }

    /// The error for an operand list `args` that should have had `expected` entries.
    #[cold]
    pub fn make_count_error(&self, args: &[Arg], expected: usize) -> Error {
        self.make_count_range_error(args, expected, Some(expected))
    }

    /// The error for an operand list `args` that should have had `min` to `max` entries. The message counts the call's
    /// arguments, which `args` may extend or be a part of.
    #[cold]
    pub fn make_count_range_error(&self, args: &[Arg], min: usize, max: Option<usize>) -> Error {
        let adjust = |count: usize| (count + self.argument_count).saturating_sub(args.len());
        let expected = match max {
            Some(max) if max == min => adjust(min).to_string(),
            Some(max) => format!("{} to {}", adjust(min), adjust(max)),
            None => format!("at least {}", adjust(min)),
        };
        let noun = if expected == "1" || expected == "at least 1" { "argument" } else { "arguments" };
        error!(Invalid, "expected {expected} {noun}, found {}", self.argument_count)
    }

    #[cold]
    pub fn make_argument_error(&self, arg: Arg, expected: impl Display, found: impl Display) -> Error {
        match arg.position {
            0 => error!(Invalid, "implicit operand: expected {expected}, found {found}"),
            position => error!(Invalid, "argument {position}: expected {expected}, found {found}"),
        }
    }

    #[cold]
    pub fn make_type_error(&self, arg: Arg, expected: impl Display) -> Error {
        self.make_argument_error(arg, expected, print::ty(self.pool, arg.ty))
    }

    /// The error for an argument that is not a constant, or not an allowed one.
    #[cold]
    pub fn make_value_error(&self, arg: Arg, expected: impl Display) -> Error {
        let ty = print::ty(self.pool, arg.ty);
        match self.pool.as_bits(arg.value).filter(|_| arg.ty.is_int()) {
            Some(bits) => self.make_argument_error(arg, expected, format_args!("{ty} {bits}")),
            None => self.make_argument_error(arg, expected, format_args!("a non-literal {ty}")),
        }
    }

    #[cold]
    pub fn make_result_error(&self, ty: Ty, expected: impl Display) -> Error {
        error!(Invalid, "result: expected {expected}, found {}", print::ty(self.pool, ty))
    }
}
