//! Pads and aligns objects to whole 32-bit words, in a program that has [`ProgramFeatures::NARROW_ATOMICS`].
//!
//! An atomic operation on 8 or 16 bits accesses the aligned word that contains them, and a driver's optimizer treats an
//! access outside an object as undefined. This pass covers allocas and `byval` parameters. Instruction selection calls
//! [`pad_variable`] for variables.

use crate::builtins::Builtins;
use crate::rewrite::{Operand, Parts, Rewriter, alloc_part, rewrite_body};
use crate::{PassContext, ProgramContext};
use bumpalo::Bump;
use spirant_ir::{
    Align, Attributes, Body, Builder, Cfg, GlobalKind, Inst, Intrinsic, Op, ParamFlags, Pool, ProgramFeatures, Result,
    Ty, TypeFlags, Value,
};
use spirant_link::{Program, Symbol};

const WORD_BYTES: u64 = 4;

fn get_word_align() -> Align {
    Align::natural(WORD_BYTES)
}

fn is_word_aligned(pool: &Pool, ty: Ty, align: Align) -> bool {
    align >= get_word_align() && pool.alloc_size(ty).is_multiple_of(WORD_BYTES)
}

/// Whether the program imports a function with a pointer parameter, which may apply a narrow atomic to any object.
pub(crate) fn has_pointer_imports(program: &Program, builtins: &Builtins) -> bool {
    program.units().iter().filter(|unit| !unit.is_library).any(|unit| {
        unit.module.all_globals().filter(|(_, global)| !global.is_definition()).any(|(id, global)| {
            let (pool, symbol) = (&unit.module.pool, program.resolve(unit.symbol(id)));
            let contains_pointer = |&ty: &Ty| pool.type_flags(ty).contains(TypeFlags::POINTER);
            pool.signature(global.value_type).is_some_and(|(_, params, _)| params.iter().any(contains_pointer))
                && !unit.module.name(id).starts_with(b"llvm.")
                && !program.is_definition(symbol)
                && !builtins.is_builtin(symbol)
        })
    })
}

/// Returns the type and alignment to emit for the variable `symbol`, which has the type `ty` and the alignment `align`.
/// If padding is needed, the type is a struct of `ty` and an array of bytes.
pub fn pad_variable(
    context: &ProgramContext,
    pool: &mut Pool,
    symbol: Symbol,
    ty: Ty,
    align: Align,
) -> Result<(Ty, Align)> {
    let kind = context.global(symbol).map(|global| global.kind);
    let is_constant = matches!(kind, Some(GlobalKind::Variable(variable)) if variable.constant);
    // The module that a library is linked with may have narrow atomics.
    let is_required =
        context.features.contains(ProgramFeatures::NARROW_ATOMICS) || !context.has_kernels && !is_constant;
    if !is_required || !context.is_definition(symbol) {
        return Ok((ty, align));
    }
    // A driver recognizes a format string by its type, and the type of an export must match that of its imports.
    if is_constant || context.is_exported(symbol) && (!context.has_kernels || context.has_pointer_imports) {
        return Ok((ty, align.max(get_word_align())));
    }
    pad_to_words(pool, ty, align)
}

fn pad_to_words(pool: &mut Pool, ty: Ty, align: Align) -> Result<(Ty, Align)> {
    let (size, align) = (pool.alloc_size(ty), align.max(get_word_align()));
    if size.is_multiple_of(WORD_BYTES) {
        return Ok((ty, align));
    }
    let padding = pool.array(Ty::I8, get_word_align().pad(size) - size)?;
    Ok((pool.literal_struct(&[ty, padding])?, align))
}

/// The `object-padding` pass.
pub(crate) fn pad_frame_objects<'a>(
    body: &Body<'a>,
    cfg: &Cfg<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    context: &PassContext,
) -> Result<Option<Body<'a>>> {
    // A synthetic function only forwards its parameters.
    let attributes = (!context.is_synthetic()).then(|| context.module().attributes_of(body.function));
    let mut padding = ObjectPadding { attributes };
    let is_required = (0..body.params).any(|index| padding.get_unpadded_pointee(pool, index).is_some())
        || body.insts.iter().any(|inst| is_unpadded_alloca(inst, pool));
    is_required.then(|| rewrite_body(body, cfg, pool, arena, &mut padding)).transpose()
}

struct ObjectPadding<'c> {
    attributes: Option<&'c Attributes>,
}

fn is_unpadded_alloca(inst: &Inst, pool: &Pool) -> bool {
    matches!(inst.op, Op::Alloca { allocated, align } if !is_word_aligned(pool, allocated, align))
}

impl ObjectPadding<'_> {
    /// The pointee and alignment of the parameter `index`, if it is `byval` and needs padding.
    fn get_unpadded_pointee(&self, pool: &Pool, index: usize) -> Option<(Ty, Align)> {
        let attributes = self.attributes?.param(index);
        let pointee = attributes.pointee.filter(|_| attributes.flags.contains(ParamFlags::BY_VAL))?;
        // The driver aligns its copy for the SPIR-V type, whatever the `align` attribute is.
        let is_unpadded = pool.alloc_size(pointee) != 0 && !is_word_aligned(pool, pointee, pool.abi_align(pointee));
        is_unpadded.then(|| (pointee, attributes.align.unwrap_or_default()))
    }
}

fn build_padded_alloca(b: &mut Builder, pointer_type: Ty, allocated: Ty, align: Align, count: Value) -> Result<Value> {
    // Where the count is not constant, each element is padded.
    let (allocated, count) = match b.pool.as_bits(count) {
        Some(length) if length != 1 => (b.pool.array(allocated, length)?, b.int(Ty::I32, 1)),
        _ => (allocated, count),
    };
    let (allocated, align) = pad_to_words(b.pool, allocated, align)?;
    Ok(b.inst(Op::Alloca { allocated, align }, pointer_type, &[count]))
}

impl<'a> Rewriter<'a> for ObjectPadding<'_> {
    fn requires_rewrite(&mut self, _: usize, inst: &Inst, _: &Body, pool: &mut Pool) -> Result<bool> {
        Ok(is_unpadded_alloca(inst, pool))
    }

    fn rewrite_instruction(
        &mut self,
        b: &mut Builder<'a, '_, '_>,
        _: usize,
        inst: &Inst,
        operands: &[Operand<'a>],
    ) -> Result<Parts<'a>> {
        let Op::Alloca { allocated, align } = inst.op else { unreachable!("only allocas are rewritten") };
        build_padded_alloca(b, inst.ty, allocated, align, operands[0].value()).map(|alloca| alloc_part(b, alloca))
    }

    fn unpack_parameter(&mut self, b: &mut Builder<'a, '_, '_>, index: usize, ty: Ty) -> Result<Parts<'a>> {
        let parameter = Value::inst(index);
        let Some((pointee, align)) = self.get_unpadded_pointee(b.pool, index) else {
            return Ok(alloc_part(b, parameter));
        };
        let (count, size) = (b.int(Ty::I32, 1), b.pool.bits(b.address_type(), b.pool.alloc_size(pointee)));
        let (copy, is_volatile) = (build_padded_alloca(b, ty, pointee, align, count)?, b.zero(Ty::I1));
        b.intrinsic(Intrinsic::Memcpy, Ty::VOID, &[copy, parameter, size, is_volatile]);
        Ok(alloc_part(b, copy))
    }
}
