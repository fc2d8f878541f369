//! Result types of instructions and constant expressions. Only the operands that determine a result type are checked.

use spirant_ir::{CastOp, Compound, Constant, Error, Op, Pool, Result, Ty, Value, bail, error, print};

/// The result type of `op`, given as many `args` as the [`Op`] documents. Void for a cast, load, `alloca`, phi,
/// `cmpxchg` or call, whose result type does not follow from its operands.
#[inline(always)]
pub(crate) fn infer_result_type(pool: &Pool, op: Op, args: &[Value], type_of: impl Fn(Value) -> Ty) -> Result<Ty> {
    let get_lane_type = |vector| match type_of(vector) {
        ty if ty.is_vector() => Ok(ty.scalar()),
        ty => Err(first_operand_error(pool, "a vector", ty)),
    };
    Ok(match op {
        Op::Binary(_) | Op::FNeg | Op::Freeze | Op::InsertElement | Op::InsertValue => type_of(args[0]),
        Op::Select | Op::AtomicRmw { .. } => type_of(args[1]),
        Op::ICmp(_) | Op::FCmp(_) => type_of(args[0]).with_scalar(Ty::I1),
        Op::ExtractElement => get_lane_type(args[0])?,
        Op::ShuffleVector => Ty::checked_vector(get_lane_type(args[0])?, args.len() as u64 - 2)?,
        Op::ExtractValue => {
            args[1..].iter().try_fold(type_of(args[0]), |ty, index| get_member_type(pool, ty, index.index()))?
        }
        Op::Gep { .. } => {
            let base = type_of(args[0]);
            if !base.is_ptr() {
                return Err(first_operand_error(pool, "a pointer or a vector of pointers", base));
            }
            base.with_lanes(args.iter().map(|&arg| type_of(arg).lanes()).find(|&lanes| lanes != 0).unwrap_or(0))
        }
        _ => Ty::VOID,
    })
}

#[cold]
fn first_operand_error(pool: &Pool, expected: &str, actual: Ty) -> Error {
    error!(Invalid, "operand 1: expected {expected}, found {}", print::ty(pool, actual))
}

fn get_member_type(pool: &Pool, ty: Ty, index: usize) -> Result<Ty> {
    match pool.compound(ty) {
        Some(Compound::Array { element, len }) if (index as u64) < len => Ok(element),
        Some(Compound::Struct { members, .. }) if index < members.len() => Ok(members[index]),
        _ => bail!(Invalid, "index {index} is out of range for {}", print::ty(pool, ty)),
    }
}

/// Maps a bitcast between a pointer and a byte type, which is read as an integer, to the equivalent integer cast.
#[inline]
pub(crate) fn canonicalize_cast(op: CastOp, from: Ty, to: Ty) -> CastOp {
    match op {
        CastOp::Bitcast if from.is_ptr() && to.is_int() => CastOp::PtrToInt,
        CastOp::Bitcast if from.is_int() && to.is_ptr() => CastOp::IntToPtr,
        _ => op,
    }
}

/// Fills `lanes`, which is as long as the vector `mask`, with the literal of each of its elements.
#[inline]
pub(crate) fn decode_shuffle_mask(pool: &Pool, mask: Value, lanes: &mut [Value]) -> Result<()> {
    let invalid_mask = || error!(Invalid, "shufflevector mask: expected a constant vector of i32 lane indices");
    let constant = pool.constant(mask).ok_or_else(invalid_mask)?;
    if lanes.is_empty() || pool.constant_type(mask).scalar() != Ty::I32 {
        return Err(invalid_mask());
    }
    let to_literal = |index: u64| (index < Value::MAX_INDEX as u64).then(|| Value::literal(index as u32));
    let decode_element = |element| match element {
        Some(Constant::Zero) => to_literal(0),
        Some(Constant::Bits(index)) => to_literal(index),
        Some(Constant::Undef | Constant::Poison) => Some(Value::POISON_LANE),
        _ => None,
    };
    match constant {
        Constant::Data(bytes) if bytes.len() == 4 * lanes.len() => {
            for (lane, &element) in lanes.iter_mut().zip(bytes.as_chunks().0) {
                *lane = to_literal(u32::from_le_bytes(element).into()).ok_or_else(invalid_mask)?;
            }
        }
        Constant::Aggregate(elements) if elements.len() == lanes.len() => {
            for (lane, &element) in lanes.iter_mut().zip(elements) {
                *lane = decode_element(pool.constant(element)).ok_or_else(invalid_mask)?;
            }
        }
        Constant::Splat(element) => lanes.fill(decode_element(pool.constant(element)).ok_or_else(invalid_mask)?),
        uniform => lanes.fill(decode_element(Some(uniform)).ok_or_else(invalid_mask)?),
    }
    Ok(())
}

/// Replaces the mask, the last of the three `args` of a constant `shufflevector`, with its literals.
pub(crate) fn expand_shuffle_mask(pool: &Pool, args: &[Value]) -> Result<Vec<Value>> {
    let mut expanded = args[..2].to_vec();
    expanded.resize(2 + pool.constant_type(args[2]).lanes() as usize, Value::POISON_LANE);
    decode_shuffle_mask(pool, args[2], &mut expanded[2..]).map(|()| expanded)
}
