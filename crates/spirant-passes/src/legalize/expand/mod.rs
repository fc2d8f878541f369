//! Rewrites the intrinsics and atomic operations that no SPIR-V instruction matches exactly.
//!
//! The result consists of basic operations on any type, which later passes legalize, and of intrinsics and atomic
//! operations that map to one instruction. Those have legal scalar types, and are either lanewise or scalar.

mod atomics;
mod bits;
mod control;
mod direct;
mod float;
mod fpbuiltin;
mod integer;
mod masked;
mod matrix;
mod memory;
mod predicated;
mod queries;
mod rounding;
mod vector;
pub(super) mod vulkan;

use crate::{Environment, PassContext};
use spirant_ir::{
    Align, BinOp, Body, BodyMetadata, Builder, CastOp, Flags, Inst, Intrinsic, Op, Pool, Result, Ty, Value, ValueKind,
    bail, error,
};
use std::ops::{Deref, DerefMut, RangeInclusive};

/// Whether an intrinsic or an atomic operation must be expanded.
pub(crate) fn requires_rewrite(inst: &Inst, body: &Body, pool: &Pool, context: &PassContext) -> bool {
    let type_of = |value| body.type_of(pool, value);
    match inst.op {
        Op::Intrinsic { id, .. } => !direct::is_legal(&Call::new(id, inst), type_of, pool, context),
        _ => !atomics::is_legal(inst, type_of, context.target),
    }
}

/// Appends the expansion of `inst`, and returns its result unless it is void. May split the current block.
pub(crate) fn expand_instruction(
    b: &mut Builder,
    inst: &Inst,
    context: &PassContext,
    metadata: &BodyMetadata,
) -> Result<Option<Value>> {
    let mut expander = Expander { start: b.insts().len(), b, context, metadata };
    match inst.op {
        Op::Intrinsic { id, .. } if inst.ty == Ty::VOID => {
            expander.expand_void_intrinsic(&Call::new(id, inst)).map(|()| None)
        }
        Op::Intrinsic { id, .. } => expander.expand_intrinsic(&Call::new(id, inst)).map(Some),
        Op::Spirv(_) | Op::Binary(_) | Op::Cast(_) => expander.expand_vulkan_instruction(inst),
        _ => expander.expand_atomic(inst),
    }
}

/// A call of an intrinsic.
#[derive(Clone, Copy)]
struct Call<'v> {
    id: Intrinsic,
    ty: Ty,
    flags: Flags,
    args: &'v [Value],
    aligns: [Align; 2],
}

impl<'v> Call<'v> {
    fn new(id: Intrinsic, inst: &Inst<'v>) -> Self {
        let aligns = if let Op::Intrinsic { aligns, .. } = inst.op { aligns } else { [Align::ONE; 2] };
        Self { id, ty: inst.ty, flags: inst.flags, args: inst.args, aligns }
    }

    fn reject<T>(&self, reason: &str) -> Result<T> {
        Err(error!(Unsupported, "llvm.{} is unsupported {reason}", self.id.name()))
    }
}

/// A builder that recursively expands the intrinsics that it builds.
struct Expander<'e, 'a, 'p, 'm> {
    b: &'e mut Builder<'a, 'p, 'm>,
    context: &'e PassContext<'e>,
    metadata: &'e BodyMetadata<'e>,
    /// The instruction count before this expansion.
    start: usize,
}

impl<'a, 'p, 'm> Deref for Expander<'_, 'a, 'p, 'm> {
    type Target = Builder<'a, 'p, 'm>;

    fn deref(&self) -> &Self::Target {
        self.b
    }
}

impl DerefMut for Expander<'_, '_, '_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.b
    }
}

impl<'e> Expander<'e, '_, '_, '_> {
    fn is_vulkan(&self) -> bool {
        self.context.target.environment == Environment::Vulkan
    }

    /// Builds an intrinsic whose result has the type of its first argument.
    fn build_intrinsic(&mut self, id: Intrinsic, args: &[Value]) -> Result<Value> {
        self.build_typed_intrinsic(id, self.b.type_of(args[0]), args)
    }

    fn build_typed_intrinsic(&mut self, id: Intrinsic, ty: Ty, args: &[Value]) -> Result<Value> {
        self.expand_intrinsic(&Call { id, ty, flags: Flags::empty(), args, aligns: [Align::ONE; 2] })
    }

    /// Appends `call` without expanding it.
    fn emit_unchanged(&mut self, call: &Call) -> Value {
        self.inst_with_flags(Op::Intrinsic { id: call.id, aligns: call.aligns }, call.ty, call.flags, call.args)
    }

    /// Appends an intrinsic that has a result.
    fn expand_intrinsic(&mut self, call: &Call) -> Result<Value> {
        use Intrinsic::*;
        self.check_expansion((self.insts().len() - self.start) as u64)?;
        if direct::is_legal(call, |value| self.type_of(value), self.pool, self.context) {
            return Ok(self.emit_unchanged(call));
        }
        if let Some(result) = self.fold_query(call) {
            return Ok(result);
        }
        let mut types = call.args.iter().map(|&arg| self.type_of(arg)).chain([call.ty]);
        if types.any(|ty| ty.is_float() && ty.bits() > 64) {
            return call.reject("for floats wider than double");
        }
        if self.is_vulkan()
            && let Some(result) = self.expand_vulkan_intrinsic(call)?
        {
            return Ok(result);
        }
        let name = call.id.name().strip_prefix("experimental.").unwrap_or(call.id.name());
        match (call.id, name.split_once('.')) {
            (_, Some(("constrained", base))) => self.expand_constrained(call, base),
            (_, Some(("fpbuiltin", base))) => self.expand_fpbuiltin(call, base),
            (_, Some(("vp", base))) => self.expand_predicated(call, base),
            (_, Some(("masked", base))) => self.expand_masked_value(call, base),
            (_, Some(("matrix", _))) => self.expand_matrix(call),
            (_, Some(("vector" | "loop", _))) | (StepVector | GetActiveLaneMask | GetVectorLength | CttzElts, _) => {
                self.expand_vector(call)
            }
            (PtrMask, _) => self.mask_pointer(call),
            (LoadRelative, _) => Ok(self.expand_load_relative(call)),
            _ if call.id.signature().contains('F') => self.expand_float(call),
            _ => self.expand_integer(call),
        }
    }

    /// Appends an intrinsic that has no result.
    fn expand_void_intrinsic(&mut self, call: &Call) -> Result<()> {
        use Intrinsic::*;
        match call.id {
            Memcpy | MemcpyInline => self.expand_memcpy(call),
            Memmove => self.expand_memmove(call),
            Memset | MemsetInline => self.expand_memset(call),
            MemsetPattern => self.expand_memset_pattern(call),
            MaskedStore | MaskedScatter | MaskedCompressStore => self.expand_masked_store(call, call.args[2]),
            VpStore | VpScatter | VpStridedStore => {
                let enabled = self.build_enabled_mask(call);
                self.expand_masked_store(call, enabled)
            }
            VectorHistogramAdd | VectorHistogramUAddSat | VectorHistogramUMax | VectorHistogramUMin => {
                self.expand_histogram(call)
            }
            BoundedSinCos => self.expand_fpbuiltin_sincos(call),
            MatrixColumnMajorStore => self.expand_matrix_store(call),
            LoopTrap | CondLoop => {
                self.expand_loop_trap(call);
                Ok(())
            }
            // The remaining intrinsics are hints.
            _ => Ok(()),
        }
    }

    /// Builds the instruction or intrinsic called `name` on `args`, with the type and flags of the wrapping `call`.
    fn build_named_operation(&mut self, call: &Call, name: &str, args: &[Value]) -> Result<Value> {
        let converts = self.type_of(args[0]).is_int() || name != "trunc";
        let op = if let Some(op) = BinOp::from_name(name) {
            Op::Binary(op)
        } else if let Some(op) = CastOp::from_name(name).filter(|_| converts) {
            self.check_types(
                call,
                can_convert(op, self.type_of(args[0]), call.ty),
                &format!("types that are valid for `{name}`"),
            )?;
            Op::Cast(op)
        } else if name == "fneg" {
            Op::FNeg
        } else if let Some(id) = Intrinsic::from_name(name) {
            return self.expand_intrinsic(&Call { id, args, ..*call });
        } else {
            return call.reject(&format!("because `{name}` has no expansion"));
        };
        Ok(self.inst_with_flags(op, call.ty, call.flags, args))
    }

    /// Checks a constraint on the types of `call` that its signature cannot express. `expected` describes it.
    fn check_types(&self, call: &Call, is_satisfied: bool, expected: &str) -> Result<()> {
        if !is_satisfied {
            let types: Vec<_> = call.args.iter().map(|&arg| self.format_type(self.type_of(arg))).collect();
            let (name, result) = (call.id.name(), self.format_type(call.ty));
            bail!(Invalid, "llvm.{name}: expected {expected}, found {result} ({})", types.join(", "));
        }
        Ok(())
    }

    fn format_type(&self, ty: Ty) -> String {
        spirant_ir::print::ty(self.pool, ty).to_string()
    }

    /// Returns the argument `index`, which must be an integer constant in `range`.
    fn get_bounded_immediate(&self, call: &Call, index: usize, range: RangeInclusive<u64>) -> Result<u64> {
        let (value, name) = (self.get_immediate(call, index)?, call.id.name());
        if !range.contains(&value) {
            let (min, max) = range.into_inner();
            bail!(Invalid, "argument {} of llvm.{name}: expected {min} to {max}, found {value}", index + 1);
        }
        Ok(value)
    }

    /// Returns the argument `index`, which must be an integer constant.
    fn get_immediate(&self, call: &Call, index: usize) -> Result<u64> {
        let bits = self.pool.as_bits(call.args[index]);
        bits.ok_or_else(|| error!(Invalid, "argument {} of llvm.{}: expected a constant", index + 1, call.id.name()))
    }

    /// Returns the metadata string that `value` refers to, or an empty string.
    fn get_metadata_string(&self, value: Value) -> &'e str {
        let ValueKind::Metadata(index) = value.kind() else { return "" };
        let bytes = self.metadata.operands.get(index).and_then(|operand| operand.as_string());
        bytes.and_then(|bytes| std::str::from_utf8(bytes).ok()).unwrap_or("")
    }
}

/// Checks the constraints of a cast that the signature of its wrapping intrinsic cannot express.
fn can_convert(op: CastOp, from: Ty, to: Ty) -> bool {
    match op {
        CastOp::Trunc | CastOp::FpTrunc => from.bits() > to.bits(),
        CastOp::ZExt | CastOp::SExt | CastOp::FpExt => from.bits() < to.bits(),
        CastOp::PtrToInt => from.is_ptr(),
        _ => true,
    }
}
