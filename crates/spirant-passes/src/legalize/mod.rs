//! Legalization: rewrites a body until instruction selection accepts all of it, preserving LangRef's semantics.
//!
//! Each pass may emit whatever a later one removes:
//!
//! | pass | what it removes |
//! |---|---|
//! | `expand` | constant expressions, and the intrinsics and atomics that have no instruction |
//! | `index-width` | `getelementptr` offsets that wrap at less than the pointer width |
//! | `aggregates` | `select` on aggregates, and their loads and stores where SPIR-V's layout is not LLVM's |
//! | `vectors` | vectors of an illegal length or element type, and bit-packed vectors in memory |
//! | `operations` | operations that are illegal on `i1`, `bfloat` and illegal integers, and oversized switches |
//! | `scalars` | illegal integers and `bfloat` |
//! | `late-expand` | on Vulkan, what `expand` removes, where the passes since have introduced it |
//! | `dead-code` | the unused parts of split values |

mod aggregates;
mod dead_code;
mod expand;
mod expansion;
mod index_width;
mod operations;
mod scalars;
mod split;
mod vectors;

pub(crate) use dead_code::{eliminate_dead_code, is_pure};
pub(crate) use expand::vulkan::requires_rewrite as requires_vulkan_expansion;
pub(crate) use index_width::wrap_narrow_indices;
pub(crate) use operations::MAX_SWITCH_CASES;

use crate::features::Features;
use crate::rewrite::rewrite_body;
use crate::{PassContext, Target};
use bumpalo::Bump;
use scalars::Scalars;
use spirant_ir::{Body, Cfg, Inst, Pool, Result, Ty, TypeFlags, Value, bail, print};
use split::{Representation, Splitter};
use vectors::Vectors;

/// Defines a [`PassFn`](crate::pipeline::PassFn) that runs a rewriter.
macro_rules! define_passes {
    ($($name:ident = |$body:pat_param, $context:pat_param| $rewriter:expr;)*) => {$(
        pub(crate) fn $name<'a>(
            body: &Body<'a>,
            cfg: &Cfg<'a>,
            pool: &mut Pool,
            arena: &'a Bump,
            context: &PassContext,
        ) -> Result<Option<Body<'a>>> {
            let ($body, $context) = (body, context);
            rewrite_body(body, cfg, pool, arena, &mut $rewriter).map(Some)
        }
    )*};
}

define_passes! {
    expand_operations = |body, context| expansion::Expansion::new(context, body.metadata);
    legalize_aggregates = |_, context| aggregates::Aggregates(context.target);
    legalize_vectors = |_, context| Splitter::new(Vectors::new(context.target));
    legalize_operations = |_, context| operations::Operations(context.target);
    legalize_scalars = |_, context| Splitter::new(Scalars::new(context.target));
}

/// Returns the legal type that represents `ty` in parameters, results, call arguments and aggregates.
///
/// It has the size and memory image of `ty` where such a type exists. The caller zero-fills the bits beyond `ty`, and
/// the callee does not rely on that.
#[inline]
pub fn get_legal_type(pool: &mut Pool, ty: Ty, target: &Target) -> Result<Ty> {
    let is_legal =
        !pool.type_flags(ty).intersects(TypeFlags::ILLEGAL_INT | TypeFlags::ILLEGAL_VECTOR | TypeFlags::BFLOAT);
    if is_legal && !target.legality.short_vectors_only {
        return Ok(ty);
    }
    let with_legal_vectors = Splitter::new(Vectors::new(target)).get_abi_type(pool, ty)?;
    Splitter::new(Scalars::new(target)).get_abi_type(pool, with_legal_vectors)
}

/// The features of a constant operand.
#[inline(never)]
pub(crate) fn scan_constant(pool: &Pool, constant: Value, target: &Target) -> Result<Features> {
    let ty = pool.constant_type(constant);
    let features = if ty.is_legal_primitive() { Features::empty() } else { scan_type(pool, ty, target)? };
    Ok(features | Features::EXPANSION.when(expansion::may_need_instructions(pool, constant)))
}

/// The features of a value of type `ty`.
#[inline(never)]
pub(crate) fn scan_type(pool: &Pool, ty: Ty, target: &Target) -> Result<Features> {
    if ty.is_float() && ty.bits() > 64 {
        bail!(Unsupported, "{} has no SPIR-V type: the widest float is double", print::ty(pool, ty.scalar()));
    }
    Ok(Features::VECTORS.when(may_be_illegal(Vectors::new(target), pool, ty))
        | Features::SCALARS.when(may_be_illegal(Scalars::new(target), pool, ty)))
}

#[inline]
fn may_be_illegal(representation: impl Representation, pool: &Pool, ty: Ty) -> bool {
    if ty.is_compound() { representation.may_be_illegal(pool.type_flags(ty)) } else { representation.is_illegal(ty) }
}

/// The features of the operation of `inst`.
#[inline]
pub(crate) fn scan_operation(inst: &Inst, body: &Body, pool: &Pool, context: &PassContext) -> Features {
    Features::EXPANSION.when(expansion::requires_expansion(inst, body, pool, context))
        | Features::AGGREGATES.when(aggregates::requires_rewrite(inst, body, pool, context.target))
        | Features::VECTORS.when(vectors::requires_bit_packing(inst, body, pool))
        | Features::OPERATIONS.when(operations::requires_rewrite(inst, body, pool, Scalars::new(context.target)))
}
