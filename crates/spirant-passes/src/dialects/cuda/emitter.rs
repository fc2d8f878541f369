//! A builder for the replacement of one call, with the checks that keep a wrong declaration from making invalid IR.

use crate::builtins::build_variable_load;
use bumpalo::Bump;
use spirant_grammar::spirv::{self, BuiltIn, OpenclStd100Op as OpenClOp, Scope};
use spirant_ir::{
    ArenaVec, BodyMetadata, Builder, CastOp, Intrinsic, Md, Op, Result, RoundingMode, SpirvOp, Ty, Value,
};
use spirant_ir::{bail, print};
use std::ops::{Deref, DerefMut};

/// The metadata operands of constrained intrinsics: one for each [`RoundingMode`], and the exception behavior.
const ROUNDING_OPERANDS: [&str; 5] =
    ["round.tonearest", "round.towardzero", "round.upward", "round.downward", "fpexcept.ignore"];

/// Returns `metadata` with the operands that [`Emitter::build_constrained`] refers to.
pub(super) fn append_rounding_operands<'a>(metadata: &BodyMetadata<'a>, arena: &'a Bump) -> &'a BodyMetadata<'a> {
    let operands = metadata.operands.iter().copied().chain(ROUNDING_OPERANDS.map(|name| Md::String(name.as_bytes())));
    arena.alloc(BodyMetadata { operands: ArenaVec::from_iter_in(operands, arena).into_bump_slice(), ..*metadata })
}

pub(super) struct Emitter<'e, 'a, 'p, 'm> {
    builder: &'e mut Builder<'a, 'p, 'm>,
    pub is_vulkan: bool,
    first_rounding_operand: usize,
    /// PTX's carry flag, once an instruction of the current assembly has set it.
    pub carry: Option<Value>,
}

impl<'a, 'p, 'm> Deref for Emitter<'_, 'a, 'p, 'm> {
    type Target = Builder<'a, 'p, 'm>;

    fn deref(&self) -> &Self::Target {
        self.builder
    }
}

impl DerefMut for Emitter<'_, '_, '_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.builder
    }
}

impl<'e, 'a, 'p, 'm> Emitter<'e, 'a, 'p, 'm> {
    pub fn new(builder: &'e mut Builder<'a, 'p, 'm>, is_vulkan: bool, metadata: &BodyMetadata) -> Self {
        Self { builder, is_vulkan, first_rounding_operand: metadata.operands.len(), carry: None }
    }

    /// Returns `args` as an array if they have the `expected` types. `ptr` stands for a pointer in any address space.
    pub fn check_args<const N: usize>(&self, args: &[Value], expected: [Ty; N]) -> Result<[Value; N]> {
        let Ok(args) = <[Value; N]>::try_from(args) else {
            bail!(Invalid, "argument count: expected {N}, found {}", args.len())
        };
        for (index, (&arg, expected)) in args.iter().zip(expected).enumerate() {
            let actual = self.type_of(arg);
            if actual != expected && !(expected.is_ptr() && actual.is_ptr() && !actual.is_vector()) {
                let [expected, actual] = [expected, actual].map(|ty| print::ty(self.pool, ty));
                bail!(Invalid, "argument {}: expected {expected}, found {actual}", index + 1);
            }
        }
        Ok(args)
    }

    /// Returns the type of the argument `index` if it is one of `allowed`, and otherwise the first of those.
    pub fn select_overload(&self, args: &[Value], index: usize, allowed: &[Ty]) -> Ty {
        args.get(index).map(|&arg| self.type_of(arg)).filter(|ty| allowed.contains(ty)).unwrap_or(allowed[0])
    }

    /// Reinterprets `value` as `ty` if both are numbers of one size.
    pub fn reinterpret(&mut self, value: Value, ty: Ty) -> Option<Value> {
        let from = self.type_of(value);
        let get_size = |ty: Ty| (ty.is_int() || ty.is_float()).then(|| ty.bits() * ty.lanes().max(1));
        let is_convertible = from == ty || get_size(from).is_some() && get_size(from) == get_size(ty);
        is_convertible.then(|| self.cast(CastOp::Bitcast, value, ty))
    }

    /// Converts an expansion's result, which is `None` for void, to the call's type.
    pub fn coerce_result(&mut self, result: Option<Value>, ty: Ty) -> Result<Option<Value>> {
        match result {
            None if ty == Ty::VOID => Ok(None),
            Some(value) if let Some(value) = self.reinterpret(value, ty) => Ok(Some(value)),
            _ => {
                let expected = result.map_or(Ty::VOID, |value| self.type_of(value));
                bail!(
                    Invalid,
                    "result: expected {}, found {}",
                    print::ty(self.pool, expected),
                    print::ty(self.pool, ty)
                )
            }
        }
    }

    /// Returns the float nearest to `number`, in every lane. `number` must be exact in `float`.
    pub fn make_float(&mut self, ty: Ty, number: f32) -> Value {
        let bits = match ty.scalar() {
            Ty::HALF => half::f16::from_f32(number).to_bits().into(),
            Ty::BFLOAT => half::bf16::from_f32(number).to_bits().into(),
            Ty::FLOAT => number.to_bits().into(),
            _ => f64::from(number).to_bits(),
        };
        self.pool.bits(ty, bits)
    }

    /// Builds an intrinsic whose result has the type of its first argument.
    pub fn build_intrinsic(&mut self, id: Intrinsic, args: &[Value]) -> Value {
        let ty = self.type_of(args[0]);
        self.intrinsic(id, ty, args)
    }

    /// Builds an `OpenCL.std` instruction whose result has the type of its first argument.
    pub fn build_opencl(&mut self, op: OpenClOp, args: &[Value]) -> Value {
        let ty = self.type_of(args[0]);
        self.inst(Op::Spirv(SpirvOp::OpenCl(op as u16)), ty, args)
    }

    /// Builds one of CUDA's fast approximations. Vulkan bounds the error of `native` much as CUDA does. OpenCL does
    /// not bound it, so there it is `precise`.
    pub fn build_approximation(&mut self, [native, precise]: [OpenClOp; 2], args: &[Value]) -> Value {
        let is_native = self.is_vulkan && self.type_of(args[0]) != Ty::DOUBLE;
        self.build_opencl(if is_native { native } else { precise }, args)
    }

    /// Builds a constrained intrinsic that rounds in `mode`.
    pub fn build_constrained(&mut self, id: Intrinsic, ty: Ty, args: &[Value], mode: RoundingMode) -> Value {
        let indices = [mode as usize, ROUNDING_OPERANDS.len() - 1];
        let environment = indices.map(|index| Value::metadata(self.first_rounding_operand + index));
        self.intrinsic(id, ty, &[args, &environment].concat())
    }

    /// Builds a core instruction whose first operand is `scope`.
    pub fn build_scoped(&mut self, op: spirv::Op, ty: Ty, scope: Scope, operands: &[Value]) -> Value {
        let scope = self.int(Ty::I32, scope as i64);
        self.inst(Op::Spirv(SpirvOp::Core(op as u16)), ty, &[&[scope], operands].concat())
    }

    /// Loads a builtin variable, or one lane of it, as an `i32`.
    pub fn load_variable(&mut self, variable: BuiltIn, lane: Option<u32>) -> Value {
        let whole = build_variable_load(self, variable);
        let value = lane.map_or(whole, |lane| self.extract(whole, lane));
        self.resize(value, Ty::I32, false)
    }

    /// Returns the literal struct of `members`.
    pub fn build_tuple(&mut self, members: &[Value]) -> Result<Value> {
        let types: Vec<_> = members.iter().map(|&member| self.type_of(member)).collect();
        let ty = self.pool.literal_struct(&types)?;
        Ok(self.compose(ty, members))
    }
}
