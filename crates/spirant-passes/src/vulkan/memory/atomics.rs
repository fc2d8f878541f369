//! Atomic operations on 32 and 64 bits at a [`Location`].

use super::access::{Access, AccessBuilder, Field, Location, build_element_load, build_element_update};
use spirant_ir::{Atomic, BinOp, Builder, FloatPredicate, Inst, IntPredicate, Op, Ordering, RmwOp, Ty, Value};

/// Builds the atomic `inst`, whose operands are new values, and returns its result unless it is void.
pub(super) fn build_atomic(
    b: &mut Builder,
    inst: &Inst,
    access: Access,
    atomic: Atomic,
    at: &AccessBuilder,
) -> Option<Value> {
    let pointer = match at.location {
        Location::Device { address, .. } => AccessBuilder::build_device_pointer(b, address, access.ty, false),
        // No other work-item accesses private memory.
        Location::Array { region, .. } if !region.is_local => {
            let old = at.build_load(b, access.ty, 0);
            if !matches!(inst.op, Op::Load { .. }) {
                let new = compute_new_value(b, inst, old);
                at.build_store(b, new, 0);
            }
            return compute_result(b, inst, old);
        }
        Location::Array { region, offset } => match at.locate_field(b, region, offset, 0) {
            field if field.element == access.ty => field.pointer,
            field => return build_field_atomic(b, inst, access.ty, atomic, field),
        },
    };
    let operands = b.arena.alloc_slice_copy(inst.args);
    operands[usize::from(matches!(inst.op, Op::Store { .. }))] = pointer;
    let result = b.push(inst.op, inst.ty, inst.flags, operands);
    (inst.ty != Ty::VOID).then_some(result)
}

/// Builds an atomic operation on a `ty` in an integer element of another type.
fn build_field_atomic(b: &mut Builder, inst: &Inst, ty: Ty, mut atomic: Atomic, field: Field) -> Option<Value> {
    let element = if let Op::Load { .. } = inst.op {
        build_element_load(b, field, atomic)
    } else {
        atomic.ordering = match (inst.op, atomic.ordering) {
            (Op::CmpXchg { failure: Ordering::Acquire, .. }, Ordering::Release) => Ordering::AcqRel,
            (Op::CmpXchg { failure, .. }, success) => success.max(failure),
            (_, ordering) => ordering.max(Ordering::Monotonic),
        };
        build_element_update(b, field, atomic, |b, element| {
            let old = field.extract_value(b, element, ty);
            let new = compute_new_value(b, inst, old);
            field.insert_value(b, element, new)
        })
    };
    let old = field.extract_value(b, element, ty);
    compute_result(b, inst, old)
}

/// Returns the value that `inst`, which is no load, leaves in memory that held `old`.
fn compute_new_value(b: &mut Builder, inst: &Inst, old: Value) -> Value {
    let (op, operand) = match inst.op {
        Op::AtomicRmw { op, .. } => (op, inst.args[1]),
        Op::CmpXchg { .. } => {
            let is_equal = b.icmp(IntPredicate::Eq, old, inst.args[1]);
            return b.select(is_equal, inst.args[2], old);
        }
        _ => return inst.args[0],
    };
    let keeps_old = match op {
        RmwOp::Max => b.icmp(IntPredicate::Sge, old, operand),
        RmwOp::Min => b.icmp(IntPredicate::Sle, old, operand),
        RmwOp::UMax => b.icmp(IntPredicate::Uge, old, operand),
        RmwOp::UMin => b.icmp(IntPredicate::Ule, old, operand),
        RmwOp::FMax | RmwOp::FMin => {
            let is_better =
                b.fcmp(if op == RmwOp::FMax { FloatPredicate::Oge } else { FloatPredicate::Ole }, old, operand);
            let is_nan = b.fcmp(FloatPredicate::Uno, operand, operand);
            b.or(is_better, is_nan)
        }
        // Each other legal operation except `xchg` has the name of a binary operation.
        _ => return BinOp::from_name(op.name()).map_or(operand, |op| b.binary(op, old, operand)),
    };
    b.select(keeps_old, old, operand)
}

fn compute_result(b: &mut Builder, inst: &Inst, old: Value) -> Option<Value> {
    match inst.op {
        Op::Store { .. } => None,
        Op::CmpXchg { .. } => {
            let is_equal = b.icmp(IntPredicate::Eq, old, inst.args[1]);
            Some(b.compose(inst.ty, &[old, is_equal]))
        }
        _ => Some(old),
    }
}
