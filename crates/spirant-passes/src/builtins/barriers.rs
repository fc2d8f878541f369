//! Barriers and fences.

use super::expander::{Arg, Expander, build_unchecked};
use super::memory_order::{self as order, Access, convert_scope, convert_semantics};
use spirant_grammar::spirv::{MemorySemantics, Op, Scope};
use spirant_ir::{Builder, Result, Ty, Value};

#[derive(Clone, Copy)]
pub(super) enum Barrier {
    /// A control barrier with its execution scope and `memory_order`.
    Control(Op, Scope, u32),
    /// `mem_fence`, `read_mem_fence` or `write_mem_fence`, with its `memory_order`.
    Fence(u32),
    /// `atomic_work_item_fence`, whose order and scope are arguments.
    AtomicFence,
}

pub(super) fn resolve_name(name: &str) -> Option<Barrier> {
    use Barrier::{Control, Fence};
    Some(match name {
        "barrier" | "work_group_barrier" => Control(Op::ControlBarrier, Scope::Workgroup, order::SEQ_CST),
        "sub_group_barrier" => Control(Op::ControlBarrier, Scope::Subgroup, order::SEQ_CST),
        "intel_work_group_barrier_arrive" => Control(Op::ControlBarrierArriveINTEL, Scope::Workgroup, order::RELEASE),
        "intel_work_group_barrier_wait" => Control(Op::ControlBarrierWaitINTEL, Scope::Workgroup, order::ACQUIRE),
        "mem_fence" => Fence(order::ACQ_REL),
        "read_mem_fence" => Fence(order::ACQUIRE),
        "write_mem_fence" => Fence(order::RELEASE),
        "atomic_work_item_fence" => Barrier::AtomicFence,
        _ => return None,
    })
}

impl Barrier {
    pub fn expand_call(self, x: &mut Expander, ty: Ty, args: &[Arg]) -> Result<Value> {
        let [flags, order, scope] = match (self, args) {
            (Self::AtomicFence, _) => x.expect_args(args)?,
            (Self::Fence(order), _) => {
                [x.expect_args::<1>(args)?[0], x.make_int32(order), x.make_int32(order::WORK_GROUP)]
            }
            (Self::Control(_, execution, order), &[flags]) => {
                let scope = if execution == Scope::Subgroup { order::SUB_GROUP } else { order::WORK_GROUP };
                [flags, x.make_int32(order), x.make_int32(scope)]
            }
            (Self::Control(_, _, order), &[flags, scope]) => [flags, x.make_int32(order), scope],
            (Self::Control(..), _) => return Err(x.make_count_range_error(args, 1, Some(2))),
        };
        let (scope, semantics) = (convert_scope(x, scope)?, convert_semantics(x, Access::ReadWrite, order, flags)?);
        let Self::Control(op, execution, _) = self else {
            return x.build_core(Op::MemoryBarrier, ty, &[scope, semantics]);
        };
        let execution = x.make_int32(execution as u32);
        x.build_core(op, ty, &[execution, scope, semantics])
    }
}

/// Appends a work-group barrier that orders the accesses to `memories`.
pub fn build_work_group_barrier(builder: &mut Builder, memories: MemorySemantics) -> Value {
    let semantics = MemorySemantics::SEQUENTIALLY_CONSISTENT | memories;
    let operands = [Scope::Workgroup as u32, Scope::Workgroup as u32, semantics.bits()];
    let operands = operands.map(|number| builder.int(Ty::I32, number.into()));
    build_unchecked(builder, Op::ControlBarrier, Ty::VOID, &operands)
}

/// Appends `barrier(CLK_LOCAL_MEM_FENCE)`.
pub fn build_local_barrier(builder: &mut Builder) {
    build_work_group_barrier(builder, MemorySemantics::WORKGROUP_MEMORY);
}
