//! Decodes the attachments that determine results on Vulkan. Passes cannot do that, because they have no reader.

use bumpalo::Bump;
use spirant_grammar::spirv::{Decoration, Op as CoreOp};
use spirant_ir::{ArenaVec, AttachmentKind, Body, BodyMetadata, CastOp, Inst, Md, MdId, Op, Reader, Result};
use spirant_ir::{RoundingMode, SpirvOp, Ty};

/// Adds the bound of each `!fpmath` of a verified body to its `max_errors`, and replaces each cast that has a rounding
/// or saturation decoration with the equivalent conversion.
pub fn decode_attachments<'a>(body: Body<'a>, reader: &mut dyn Reader, arena: &'a Bump) -> Result<Body<'a>> {
    let (metadata, mut last_bound, mut insts) = (body.metadata, None, None);
    let mut max_errors = ArenaVec::from_iter_in(metadata.max_errors.iter().copied(), arena);
    let mut attachments = ArenaVec::with_capacity_in(metadata.attachments.len(), arena);
    for &(origin, attachment) in metadata.attachments {
        match attachment.kind {
            AttachmentKind::FpMath => {
                // Consecutive attachments mostly share their node.
                let bound = match last_bound {
                    Some((node, bound)) if node == attachment.node => bound,
                    _ => reader.read_node(attachment.node, arena)?.operand(0),
                };
                last_bound = Some((attachment.node, bound));
                // A malformed node allows no error.
                if let (Md::Bits(Ty::FLOAT, bits), None) = (bound, metadata.max_error(origin)) {
                    max_errors.push((origin, f32::from_bits(bits as u32)));
                }
            }
            AttachmentKind::Decorations
                if let Some(&Inst { op: Op::Cast(cast), .. }) = body.insts.get(origin as usize)
                    && let Some(conversion) = decode_conversion(cast, attachment.node, reader, arena)? =>
            {
                let insts = insts.get_or_insert_with(|| arena.alloc_slice_copy(body.insts));
                insts[origin as usize].op = Op::Spirv(conversion);
            }
            _ => attachments.push((origin, attachment)),
        }
    }
    max_errors.sort_by_key(|entry| entry.0);
    let (attachments, max_errors) = (attachments.into_bump_slice(), max_errors.into_bump_slice());
    let metadata = arena.alloc(BodyMetadata { attachments, max_errors, ..*metadata });
    Ok(Body { insts: insts.map_or(body.insts, |insts| insts), metadata, ..body })
}

/// Returns the conversion for `cast` with the decorations in `list`. `None` leaves them to the selector, which drops
/// hints and rejects the others.
fn decode_conversion(cast: CastOp, list: MdId, reader: &mut dyn Reader, arena: &Bump) -> Result<Option<SpirvOp>> {
    let (opcode, can_round, can_saturate) = match cast {
        CastOp::FpToUi => (CoreOp::ConvertFToU, true, true),
        CastOp::FpToSi => (CoreOp::ConvertFToS, true, true),
        CastOp::SiToFp => (CoreOp::ConvertSToF, true, false),
        CastOp::UiToFp => (CoreOp::ConvertUToF, true, false),
        CastOp::FpTrunc | CastOp::FpExt => (CoreOp::FConvert, true, false),
        CastOp::Trunc | CastOp::ZExt => (CoreOp::UConvert, false, true),
        CastOp::SExt => (CoreOp::SConvert, false, true),
        _ => return Ok(None),
    };
    let (mut saturated, mut rounding) = (false, None);
    for node in reader.read_node(list, arena)?.operands.iter().filter_map(|operand| operand.as_node()) {
        let node = reader.read_node(node, arena)?;
        let decoration = node.operand(0).as_bits().and_then(|number| Decoration::from_u32(number.try_into().ok()?));
        let mode = node.operand(1).as_bits().and_then(|number| RoundingMode::ALL.get(usize::try_from(number).ok()?));
        match (decoration, mode) {
            (Some(Decoration::SaturatedConversion), _) if can_saturate => saturated = true,
            (Some(Decoration::FPRoundingMode), Some(&mode)) if can_round => rounding = Some(mode),
            (Some(Decoration::FPFastMathMode | Decoration::RelaxedPrecision | Decoration::UserSemantic), _) => {}
            _ => return Ok(None),
        }
    }
    Ok((saturated || rounding.is_some()).then_some(SpirvOp::Conversion { opcode: opcode as u8, saturated, rounding }))
}
