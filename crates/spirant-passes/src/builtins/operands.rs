//! Checks arguments against an instruction's signature and grammar, and coerces them to its operands: a scalar is
//! splatted, an integer becomes a condition, a pointer gets its pointee type, and a constant becomes a literal.

use super::expander::{Arg, Expander, build_typed_pointer, build_unchecked};
use super::types::{Constraint, Pointee, Signature, TypeSet, get_matrix_component, intern_target_type};
use spirant_grammar::spirv::{MemoryAccess, MemorySemantics, Op, Scope};
use spirant_grammar::{Category, Kind, Operand, Quantifier};
use spirant_ir::{ArenaVec, IntPredicate, Result, Ty, Value, bail, print};

/// Whether `mask` has at most one memory order, and no bit that only shaders have.
pub(super) fn is_valid_semantics(mask: u32) -> bool {
    const ORDERS: u32 = 0x1e;
    let memories = MemorySemantics::SUBGROUP_MEMORY
        | MemorySemantics::WORKGROUP_MEMORY
        | MemorySemantics::CROSS_WORKGROUP_MEMORY
        | MemorySemantics::IMAGE_MEMORY;
    (mask & ORDERS).count_ones() <= 1 && mask & !(ORDERS | memories.bits()) == 0
}

impl Expander<'_, '_, '_, '_> {
    /// Appends to `operands` the arguments that `signature` lists, and returns the instruction's result type. That is
    /// `ty`, or a boolean type if `ty` is an integer that stands for a condition.
    pub fn coerce_operands(
        &mut self,
        signature: &Signature,
        ty: Ty,
        args: &[Arg],
        operands: &mut ArenaVec<Value>,
    ) -> Result<Ty> {
        let t = match (signature.result, signature.params.iter().position(|param| matches!(param, Constraint::T))) {
            (Constraint::T, _) => self.check_result_type(ty, signature.types).map(|()| ty)?,
            (_, Some(index)) => self.check_type(args[index], signature.types).map(|()| args[index].ty)?,
            (_, None) => Ty::I32,
        };
        let result_type = match signature.result {
            result if result.accepts(self.pool, t, ty) => ty,
            Constraint::Bool if TypeSet::INTS.to_scalars().contains(self.pool, ty) => Ty::I1,
            Constraint::Bools if Constraint::SameLanes(TypeSet::INTS).accepts(self.pool, t, ty) => {
                ty.with_scalar(Ty::I1)
            }
            result => return Err(self.make_result_error(ty, result.describe_types(self.pool, t))),
        };
        let mut previous = Ty::VOID;
        for (&constraint, &arg) in signature.params.iter().zip(args) {
            operands.push(match constraint {
                Constraint::Previous => self.check_exact_type(arg, previous).map(|()| arg.value)?,
                _ => self.coerce_operand(constraint, t, arg)?,
            });
            previous = arg.ty;
        }
        Ok(result_type)
    }

    /// Returns the operand for `arg` when the type variable is `t`.
    pub fn coerce_operand(&mut self, constraint: Constraint, t: Ty, arg: Arg) -> Result<Value> {
        let check_constant = |expected: &str, is_valid: fn(Option<u32>) -> bool| {
            let is_accepted = arg.ty == Ty::I32 && is_valid(self.get_constant(arg));
            if is_accepted { Ok(arg.value) } else { Err(self.make_value_error(arg, expected)) }
        };
        match constraint {
            Constraint::ConstantInt32 => check_constant("a constant i32", |number| number.is_some()),
            Constraint::Scope => check_constant("an i32 Scope from 0 to 4", |scope| {
                scope.is_none_or(|it| it <= Scope::Invocation as u32)
            }),
            Constraint::Semantics => {
                check_constant("a valid i32 MemorySemantics mask", |mask| mask.is_none_or(is_valid_semantics))
            }
            Constraint::LaneCount => {
                self.make_literal(arg, format_args!("the lane count {}", t.lanes()), |it| it == t.lanes())
            }
            Constraint::Enumerant(kind) => {
                self.make_literal(arg, format_args!("a constant {}", kind.name()), |value| {
                    kind.enumerant(value).is_some_and(|enumerant| enumerant.parameters().is_empty())
                })
            }
            Constraint::Pointer(pointee, storage) => {
                self.check_pointer(arg, storage)?;
                let pointee = self.resolve_pointee(pointee, t, arg)?;
                Ok(build_typed_pointer(self, arg.value, pointee, storage))
            }
            _ if constraint.accepts(self.pool, t, arg.ty) => Ok(arg.value),
            Constraint::Size if TypeSet::INTS.to_scalars().contains(self.pool, arg.ty) => {
                let size_type = self.address_type();
                Ok(self.resize(arg.value, size_type, false))
            }
            _ => self.convert_operand(constraint, t, arg),
        }
    }

    /// Converts an integer to a condition and splats a scalar, as the constraint's type requires.
    fn convert_operand(&mut self, constraint: Constraint, t: Ty, arg: Arg) -> Result<Value> {
        if let Some(expected) = constraint.get_exact_type(self.pool, t).filter(|expected| expected.is_primitive()) {
            let converted = if expected.is_bool() { self.convert_to_condition(arg) } else { arg };
            if [expected, expected.scalar()].contains(&converted.ty) {
                return Ok(self.splat_scalar(converted.value, expected));
            }
        }
        Err(self.make_type_error(arg, constraint.describe_types(self.pool, t)))
    }

    fn resolve_pointee(&mut self, pointee: Pointee, t: Ty, pointer: Arg) -> Result<Ty> {
        Ok(match pointee {
            Pointee::T => t,
            Pointee::Lane => t.scalar(),
            Pointee::Int32s => t.with_scalar(Ty::I32),
            Pointee::Fixed(ty) => ty,
            Pointee::Handle(name) => intern_target_type(self.pool, name)?,
            Pointee::Mangled => {
                let mangled = self.get_mangled_type(pointer);
                match (mangled.and_then(|param| param.pointee()), get_matrix_component(self.pool, t)) {
                    // A three-lane vector has the size of a four-lane one.
                    (Some(ty), _) => {
                        if ty.lanes() == 3 {
                            ty.with_lanes(4)
                        } else {
                            ty
                        }
                    }
                    // A class such as `sycl::half` wraps the component type.
                    (None, Some(component)) if self.callee_name().starts_with(b"_Z") && component.bits() >= 8 => {
                        component
                    }
                    _ => {
                        return Err(
                            self.make_type_error(pointer, "a pointer whose pointee type is in the mangled name")
                        );
                    }
                }
            }
        })
    }

    /// Returns a literal operand for an argument that must be a constant which `is_valid` accepts.
    fn make_literal(&self, arg: Arg, expected: std::fmt::Arguments, is_valid: impl Fn(u32) -> bool) -> Result<Value> {
        match self.get_constant(arg).filter(|&number| number as usize <= Value::MAX_INDEX && is_valid(number)) {
            Some(number) => Ok(Value::literal(number)),
            None => Err(self.make_value_error(arg, expected)),
        }
    }

    /// Moves the arguments for one `operand` of the grammar from `args` to `operands`. Only a mask's parameters have
    /// parameters of their own, so this recurses at most twice.
    pub fn take_grammar_operand(
        &mut self,
        operand: Operand,
        args: &mut &[Arg],
        operands: &mut ArenaVec<Value>,
    ) -> Result<()> {
        let Operand { kind, quantifier } = operand;
        if args.is_empty() && quantifier == Quantifier::One {
            return Err(self.make_count_range_error(args, 1, None));
        }
        while let Some(&arg) = args.split_off_first() {
            match kind.category() {
                Category::Id if arg.ty.is_primitive() || arg.ty.is_compound() => operands.push(arg.value),
                Category::Id => return Err(self.make_type_error(arg, "a first-class value")),
                Category::Literal if kind == Kind::LiteralInteger => {
                    operands.push(self.make_literal(arg, format_args!("a constant below 2^29"), |_| true)?);
                }
                Category::ValueEnum | Category::BitEnum => self.take_enumerant(kind, arg, args, operands)?,
                _ => bail!(Unsupported, "argument {}: operand kind {} is unsupported", arg.position, kind.name()),
            }
            if quantifier != Quantifier::Many {
                break;
            }
        }
        Ok(())
    }

    /// Appends the enumerant or mask `arg` to `operands`, followed by its parameters from `args`.
    fn take_enumerant(
        &mut self,
        kind: Kind,
        arg: Arg,
        args: &mut &[Arg],
        operands: &mut ArenaVec<Value>,
    ) -> Result<()> {
        let is_mask = kind.category() == Category::BitEnum;
        let split_mask = move |number: u32| {
            let bits = (0..u32::BITS).map(move |bit| number & 1 << bit).filter(move |&bit| is_mask && bit != 0);
            bits.chain((!is_mask).then_some(number)).map(move |value| kind.enumerant(value))
        };
        let is_known = |number| split_mask(number).all(|enumerant| enumerant.is_some());
        let literal = self.make_literal(arg, format_args!("a constant {}", kind.name()), is_known)?;
        if kind == Kind::MemoryAccess {
            self.parse_memory_access(arg, args.first().copied())?;
        }
        operands.push(literal);
        let mut parameters = split_mask(literal.index() as u32).flatten().flat_map(|enumerant| enumerant.parameters());
        parameters.try_for_each(|&parameter| self.take_grammar_operand(parameter, args, operands))
    }

    /// Returns a `MemoryAccess` mask and its alignment, which is `next`. The other bits are for shaders, or have
    /// parameters that a call cannot pass.
    pub fn parse_memory_access(&self, mask: Arg, next: Option<Arg>) -> Result<(MemoryAccess, Option<u32>)> {
        let supported = MemoryAccess::VOLATILE | MemoryAccess::ALIGNED | MemoryAccess::NONTEMPORAL;
        let access = self.get_constant(mask).map(MemoryAccess::from_bits_retain).filter(|&it| supported.contains(it));
        let expected = "a constant MemoryAccess mask of Volatile, Aligned and Nontemporal";
        let access = access.ok_or_else(|| self.make_value_error(mask, expected))?;
        if !access.contains(MemoryAccess::ALIGNED) {
            return Ok((access, None));
        }
        let align = next.ok_or_else(|| self.make_count_range_error(&[], 1, None))?;
        match self.get_constant(align).filter(|bytes| bytes.is_power_of_two()) {
            Some(bytes) => Ok((access, Some(bytes))),
            None => Err(self.make_value_error(align, "a constant power-of-two alignment")),
        }
    }

    /// Compares an integer argument with zero. Any other is returned unchanged.
    pub fn convert_to_condition(&mut self, arg: Arg) -> Arg {
        if !TypeSet::INTS.contains(self.pool, arg.ty) {
            return arg;
        }
        let condition = self.icmp_imm(IntPredicate::Ne, arg.value, 0);
        self.derive_arg(arg, condition)
    }

    /// Returns `value` if it has the type `ty`, and otherwise a vector with it in each lane.
    pub fn splat_scalar(&mut self, value: Value, ty: Ty) -> Value {
        if self.type_of(value) == ty {
            return value;
        }
        build_unchecked(self, Op::CompositeConstruct, ty, &[value; 16][..ty.lanes() as usize])
    }

    /// Rejects a type that legalization would change: it does not rewrite SPIR-V instructions.
    pub fn check_legal_type(&self, ty: Ty) -> Result<()> {
        use spirant_ir::TypeFlags;
        if ty.is_legal_primitive() {
            return Ok(());
        }
        let (flags, printed) = (self.pool.type_flags(ty), print::ty(self.pool, ty));
        if flags.intersects(TypeFlags::ILLEGAL_INT | TypeFlags::ILLEGAL_VECTOR) || ty.bits() > 64 {
            bail!(Unsupported, "expected operand and result types that SPIR-V has, found {printed}");
        }
        if flags.contains(TypeFlags::BFLOAT) && !self.target.legality.bfloat {
            bail!(
                NotAllowed,
                "type {printed} requires SPV_KHR_bfloat16; allow it with Options::extensions += SPV_KHR_bfloat16"
            );
        }
        Ok(())
    }
}
