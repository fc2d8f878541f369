//! Lowers variadic functions. A call stores its variadic arguments in a buffer in the caller's frame, and passes a
//! pointer into that buffer as a last argument. A `va_list` holds such a pointer.
//!
//! Front ends read the arguments in one of two ways, and a caller cannot tell which, so the buffer serves both:
//!
//! - clang 23 emits pointer arithmetic. It expects the arguments above the pointer, in order, each at its natural
//!   alignment, and a `byval` argument in place.
//! - Earlier versions emit `va_arg`, and expect the address of a `byval` argument. This pass reads those from a
//!   second area, downward from the pointer, in slots of a multiple of [`SLOT_ALIGN`] bytes.

use crate::rewrite::{Operand, Parts, Rewriter, alloc_optional_part, rewrite_body};
use crate::{PassContext, ProgramContext};
use bumpalo::Bump;
use spirant_ir::{
    Align, ArenaVec, Body, BodyMetadata, Builder, CastOp, Cfg, Compound, Flags, Inst, Intrinsic, Op, ParamFlags, Pool,
    Result, Ty, Value, bail, print,
};
use spirant_link::{Program, Symbol};

const SLOT_ALIGN: u64 = 8;
const GENERIC_SPACE: u32 = 4;

/// Returns the signature with a buffer pointer in place of `...`. A signature that is not variadic is unchanged.
pub(crate) fn get_fixed_signature(pool: &mut Pool, signature: Ty) -> Result<Ty> {
    let Some((result, params, true)) = pool.signature(signature) else { return Ok(signature) };
    let params = [params, &[Ty::ptr(0)]].concat();
    pool.intern(Compound::Function { result, params: &params, variadic: false })
}

fn is_variadic(pool: &Pool, signature: Ty) -> bool {
    matches!(pool.signature(signature), Some((_, _, true)))
}

/// Whether the function that `context` describes is variadic.
pub(crate) fn is_variadic_function(body: &Body, pool: &Pool, context: &PassContext) -> bool {
    // A synthetic function is built with the fixed signature.
    is_variadic(pool, context.module().global(body.function).value_type) && !context.is_synthetic()
}

/// Rejects the address of a variadic builtin, which cannot read its arguments from a buffer.
pub(crate) fn check_address_is_callable(context: &ProgramContext, function: Symbol) -> Result<()> {
    if is_variadic_symbol(context, function) && context.is_builtin(function) {
        let name = context.name(function).escape_ascii();
        bail!(Unsupported, "the variadic builtin @{name} can only be called directly, but its address is taken");
    }
    Ok(())
}

fn is_variadic_symbol(program: &Program, symbol: Symbol) -> bool {
    let (module, global) = program.locate_module(symbol);
    is_variadic(&module.pool, module.global(global).value_type)
}

/// Whether the pass rewrites `inst`.
#[inline]
pub(crate) fn requires_rewrite(inst: &Inst, body: &Body, pool: &Pool, context: &PassContext) -> bool {
    match inst.op {
        Op::Call { signature } => is_variadic(pool, signature) && takes_buffer(inst, body, pool, context),
        Op::Intrinsic { id, .. } => matches!(id, Intrinsic::VaStart | Intrinsic::VaCopy | Intrinsic::VaEnd),
        op => matches!(op, Op::VaArg),
    }
}

/// False for a builtin, and for a function with fixed parameters that was declared without a prototype.
fn takes_buffer(call: &Inst, body: &Body, pool: &Pool, context: &PassContext) -> bool {
    let callee = context.get_direct_callee(body, pool, call);
    callee.is_none_or(|callee| is_variadic_symbol(context, callee) && !context.is_builtin(callee))
}

/// The `variadics` pass.
pub(crate) fn lower_variadics<'a>(
    body: &Body<'a>,
    cfg: &Cfg<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    context: &PassContext,
) -> Result<Option<Body<'a>>> {
    let mut lowering = VariadicLowering {
        context,
        metadata: body.metadata,
        is_variadic: is_variadic_function(body, pool, context),
        incoming: None,
        outgoing: None,
        lowered_calls: Vec::new(),
    };
    let body = rewrite_body(body, cfg, pool, arena, &mut lowering)?;
    // The attributes of the first variadic argument must not apply to the buffer pointer, which takes its position.
    lowering.lowered_calls.sort_unstable();
    let call_attributes = body.metadata.call_attributes.iter().copied().filter(|entry| {
        let call = lowering.lowered_calls.binary_search_by_key(&entry.origin, |call| call.0);
        !call.is_ok_and(|index| entry.argument >= Some(lowering.lowered_calls[index].1))
    });
    let call_attributes = ArenaVec::from_iter_in(call_attributes, arena).into_bump_slice();
    Ok(Some(Body { metadata: arena.alloc(BodyMetadata { call_attributes, ..*body.metadata }), ..body }))
}

struct VariadicLowering<'c> {
    context: &'c PassContext<'c>,
    metadata: &'c BodyMetadata<'c>,
    is_variadic: bool,
    /// The buffer pointer that this function receives.
    incoming: Option<Value>,
    /// The buffer pointer that this function passes. All its calls share one buffer.
    outgoing: Option<Value>,
    /// The origin and the fixed argument count of each lowered call.
    lowered_calls: Vec<(u32, u32)>,
}

/// The location of a variadic argument in the buffer.
struct ArgumentLayout {
    /// The index among the operands of the call.
    operand: usize,
    is_byval: bool,
    /// The offset above the buffer pointer, and the size and alignment there.
    offset: u64,
    size: u64,
    align: Align,
    /// The distance of its `va_arg` slot below the buffer pointer.
    slot_distance: u64,
}

fn get_slot_size(pool: &Pool, ty: Ty) -> Result<u64> {
    if !pool.is_sized(ty) {
        bail!(Unsupported, "variadic argument: expected a sized type, found {}", print::ty(pool, ty));
    }
    Ok(pool.alloc_size(ty).next_multiple_of(SLOT_ALIGN))
}

/// The type of the pointer in the `va_list` at `list`. A language whose pointers are generic has a generic one.
fn get_cursor_type(list: &Operand) -> Ty {
    Ty::ptr(if list.ty.address_space() == GENERIC_SPACE { GENERIC_SPACE } else { 0 })
}

impl VariadicLowering<'_> {
    fn lay_out_arguments(
        &self,
        pool: &Pool,
        call: &Inst,
        types: impl Iterator<Item = Ty>,
    ) -> Result<Vec<ArgumentLayout>> {
        let (mut end, mut slot_distance) = (0u64, 0u64);
        let lay_out_argument = |(operand, ty): (usize, Ty)| {
            slot_distance = slot_distance.saturating_add(get_slot_size(pool, ty)?);
            let attributes = self.metadata.call_site_attributes(call.origin, Some(operand as u32 - 1));
            let pointee = attributes.pointee.filter(|_| attributes.flags.contains(ParamFlags::BY_VAL));
            let stored = pointee.unwrap_or(ty);
            let (size, align) =
                (pool.alloc_size(stored), pointee.and(attributes.align).unwrap_or(pool.abi_align(stored)));
            let offset = align.pad(end);
            end = offset.saturating_add(size);
            if end.max(slot_distance) > u32::MAX.into() {
                bail!(Limit, "variadic arguments: expected less than 4 GiB, found {} bytes", end.max(slot_distance));
            }
            Ok(ArgumentLayout { operand, is_byval: pointee.is_some(), offset, size, align, slot_distance })
        };
        types.enumerate().skip(1 + count_fixed_arguments(pool, call)).map(lay_out_argument).collect()
    }

    fn lower_call(&mut self, b: &mut Builder, call: &Inst, signature: Ty, operands: &[Operand]) -> Result<Value> {
        let buffer = self.outgoing.expect("the prologue allocates the buffer");
        for layout in self.lay_out_arguments(b.pool, call, operands.iter().map(|operand| operand.ty))? {
            let (mut value, address) = (operands[layout.operand].value(), b.offset(buffer, layout.offset));
            if layout.is_byval {
                let (size, is_volatile) = (b.pool.bits(b.address_type(), layout.size), b.zero(Ty::I1));
                let op = Op::Intrinsic { id: Intrinsic::Memcpy, aligns: [layout.align; 2] };
                b.inst(op, Ty::VOID, &[address, value, size, is_volatile]);
                value = b.cast(CastOp::AddrSpaceCast, address, b.type_of(value));
            } else {
                b.store(value, address, layout.align, Flags::empty());
            }
            let slot = b.offset(buffer, layout.slot_distance.wrapping_neg());
            b.store(value, slot, Align::natural(SLOT_ALIGN), Flags::empty());
        }
        let fixed_count = count_fixed_arguments(b.pool, call);
        self.lowered_calls.push((call.origin, fixed_count as u32));
        let args: Vec<_> = operands[..=fixed_count].iter().map(Operand::value).chain([buffer]).collect();
        let signature = get_fixed_signature(b.pool, signature)?;
        Ok(b.inst_with_flags(Op::Call { signature }, call.ty, call.flags, &args))
    }
}

fn count_fixed_arguments(pool: &Pool, call: &Inst) -> usize {
    let Op::Call { signature } = call.op else { return 0 };
    pool.signature(signature).map_or(0, |(_, params, _)| params.len())
}

fn load_cursor(b: &mut Builder, list: &Operand) -> Value {
    let ty = get_cursor_type(list);
    b.load(ty, list.value(), b.pool.abi_align(ty), Flags::empty())
}

fn store_cursor(b: &mut Builder, list: &Operand, cursor: Value) {
    let ty = get_cursor_type(list);
    let cursor = b.cast(CastOp::AddrSpaceCast, cursor, ty);
    b.store(cursor, list.value(), b.pool.abi_align(ty), Flags::empty());
}

impl<'a> Rewriter<'a> for VariadicLowering<'_> {
    fn append_parameters(&mut self, b: &mut Builder<'a, '_, '_>) -> Result<()> {
        self.incoming = self.is_variadic.then(|| b.inst(Op::Param, Ty::ptr(0), &[]));
        Ok(())
    }

    fn build_prologue(&mut self, b: &mut Builder<'a, '_, '_>, body: &Body, _: &Cfg) -> Result<()> {
        let (mut has_calls, mut size_below, mut size_above, mut align) = (false, 0, 1, Align::natural(SLOT_ALIGN));
        let is_lowered_call =
            |inst: &&Inst| matches!(inst.op, Op::Call { .. }) && requires_rewrite(inst, body, b.pool, self.context);
        for call in body.insts.iter().filter(is_lowered_call) {
            has_calls = true;
            let types = call.args.iter().map(|&arg| body.type_of(b.pool, arg));
            for layout in self.lay_out_arguments(b.pool, call, types).map_err(|error| error.at(call.origin))? {
                size_below = size_below.max(layout.slot_distance);
                size_above = size_above.max(layout.offset + layout.size);
                align = align.max(layout.align);
            }
        }
        if has_calls {
            let (allocated, count) = (b.pool.array(Ty::I8, align.pad(size_below) + size_above)?, b.int(Ty::I32, 1));
            let buffer = b.inst(Op::Alloca { allocated, align }, Ty::ptr(0), &[count]);
            self.outgoing = Some(b.offset(buffer, align.pad(size_below)));
        }
        Ok(())
    }

    fn requires_rewrite(&mut self, _: usize, inst: &Inst, body: &Body, pool: &mut Pool) -> Result<bool> {
        Ok(requires_rewrite(inst, body, pool, self.context))
    }

    fn rewrite_instruction(
        &mut self,
        b: &mut Builder<'a, '_, '_>,
        _: usize,
        inst: &Inst,
        operands: &[Operand<'a>],
    ) -> Result<Parts<'a>> {
        let mut result = None;
        match inst.op {
            Op::Call { signature } => result = Some(self.lower_call(b, inst, signature, operands)?),
            Op::VaArg => {
                let (cursor, slot_size) = (load_cursor(b, &operands[0]), get_slot_size(b.pool, inst.ty)?);
                let slot = b.offset(cursor, slot_size.wrapping_neg());
                store_cursor(b, &operands[0], slot);
                result = Some(b.load(inst.ty, slot, Align::natural(SLOT_ALIGN), Flags::empty()));
            }
            Op::Intrinsic { id: Intrinsic::VaStart, .. } => match self.incoming {
                Some(buffer) => store_cursor(b, &operands[0], buffer),
                None => bail!(Invalid, "llvm.va_start: expected a variadic function, found one with fixed parameters"),
            },
            Op::Intrinsic { id: Intrinsic::VaCopy, .. } => {
                let cursor = load_cursor(b, &operands[1]);
                store_cursor(b, &operands[0], cursor);
            }
            _ => {}
        }
        Ok(alloc_optional_part(b, result))
    }
}
