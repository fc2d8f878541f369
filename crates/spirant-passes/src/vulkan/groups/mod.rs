//! The pass `groups`: expands the group instructions of OpenCL and of its extensions.
//!
//! Afterwards each is a `OpGroupNonUniform*` instruction of subgroup scope, whose value is a scalar or a ballot and whose
//! index is an `i32`.

mod collectives;
mod work_group;

use super::expansion::{expand_selected, join_lanes, map_lanes, split_lanes};
use super::shader_op::{build_core, get_core_opcode};
use crate::PassContext;
use crate::builtins::build_variable_load;
use bumpalo::Bump;
use collectives::Collective;
use spirant_grammar::spirv::{BuiltIn, GroupOperation, Op as CoreOp, Scope};
use spirant_ir::{
    BinOp, Body, Builder, CastOp, Cfg, Flags, Inst, IntPredicate, Intrinsic, Op, Pool, Result, Ty, Value, bail,
};
use work_group::WorkGroup;

pub(crate) fn expand_group_functions<'a>(
    body: &Body<'a>,
    cfg: &Cfg<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    context: &PassContext,
) -> Result<Option<Body<'a>>> {
    let is_selected = |inst: &Inst| get_core_opcode(inst.op).and_then(find_expansion).is_some();
    expand_selected((body, cfg), pool, arena, is_selected, |b, inst, _| {
        let op = get_core_opcode(inst.op).expect("the instruction was selected");
        find_expansion(op).expect("the instruction was selected").expand_instruction(b, op, inst, context)
    })
}

/// What an instruction is expanded as.
#[derive(Clone, Copy)]
enum Expansion {
    Collective(Collective),
    /// `OpGroupAny` or `OpGroupAll`, with the vote of a subgroup and the reduction of a work-group.
    Vote(CoreOp, CoreOp),
    Broadcast,
    /// This subgroup instruction, with the same operands after the scope.
    Scoped(CoreOp),
    /// The same, for an instruction that has no scope operand.
    Unscoped(CoreOp),
    Rotation,
    /// A shuffle of two values, which adds the delta to the lane or subtracts it.
    PairShuffle(BinOp),
    BlockRead,
    BlockWrite,
    /// An instruction that is legal as this one, or not at all.
    Renamed(CoreOp),
    Arrive,
    Clock,
    /// A hint, which is removed.
    Hint,
}

fn find_expansion(op: CoreOp) -> Option<Expansion> {
    use {CoreOp::*, Expansion::*};
    Some(match op {
        _ if let Some(collective) = collectives::find_collective(op) => Collective(collective),
        _ if (GroupNonUniformElect..=GroupNonUniformQuadSwap).contains(&op) => Scoped(op),
        GroupAll => Vote(GroupNonUniformAll, GroupNonUniformLogicalAnd),
        GroupAny => Vote(GroupNonUniformAny, GroupNonUniformLogicalOr),
        GroupBroadcast => Broadcast,
        GroupNonUniformRotateKHR => Rotation,
        SubgroupBallotKHR => Unscoped(GroupNonUniformBallot),
        SubgroupAllKHR => Unscoped(GroupNonUniformAll),
        SubgroupAnyKHR => Unscoped(GroupNonUniformAny),
        SubgroupAllEqualKHR => Unscoped(GroupNonUniformAllEqual),
        SubgroupFirstInvocationKHR => Unscoped(GroupNonUniformBroadcastFirst),
        SubgroupReadInvocationKHR | SubgroupShuffleINTEL => Unscoped(GroupNonUniformShuffle),
        SubgroupShuffleXorINTEL => Unscoped(GroupNonUniformShuffleXor),
        SubgroupShuffleDownINTEL => PairShuffle(BinOp::Add),
        SubgroupShuffleUpINTEL => PairShuffle(BinOp::Sub),
        SubgroupBlockReadINTEL => BlockRead,
        SubgroupBlockWriteINTEL => BlockWrite,
        SubgroupBlockPrefetchINTEL => Hint,
        ControlBarrierArriveINTEL => Arrive,
        ControlBarrierWaitINTEL => Renamed(ControlBarrier),
        ReadClockKHR => Clock,
        _ => return None,
    })
}

impl Expansion {
    fn expand_instruction(self, b: &mut Builder, op: CoreOp, inst: &Inst, context: &PassContext) -> Result<Value> {
        let (ty, args) = (inst.ty, inst.args);
        let has_scope =
            matches!(self, Self::Collective(_) | Self::Vote(..) | Self::Broadcast | Self::Scoped(_) | Self::Rotation);
        let is_subgroup = args.first().and_then(|&scope| b.pool.as_bits(scope)) == Some(Scope::Subgroup as u64);
        if has_scope && !is_subgroup {
            return self.expand_for_work_group(b, op, args, WorkGroup(context));
        }
        Ok(match self {
            Self::Collective(collective) => {
                map_lanes(b, args[2], |b, lane| build_subgroup_collective(b, collective, args[1], lane, &args[3..]))
            }
            Self::Vote(op, _) | Self::Scoped(op) => expand_subgroup_op(b, op, ty, &args[1..]),
            Self::Unscoped(op) => expand_subgroup_op(b, op, ty, args),
            Self::Broadcast => {
                let index = split_lanes(b, args[2])[0];
                expand_subgroup_op(b, CoreOp::GroupNonUniformBroadcast, ty, &[args[1], index])
            }
            Self::Rotation => {
                let size = args.get(3).copied().unwrap_or_else(|| build_variable_load(b, BuiltIn::SubgroupMaxSize));
                let (lane, delta) = (load_lane_index(b), b.resize(args[2], Ty::I32, false));
                // The bits above the cluster stay those of `lane`.
                let (sum, mask) = (b.add(lane, delta), b.binary_imm(BinOp::Sub, size, 1));
                let changed = b.xor(sum, lane);
                let changed = b.and(changed, mask);
                let source = b.xor(lane, changed);
                expand_subgroup_op(b, CoreOp::GroupNonUniformShuffle, ty, &[args[1], source])
            }
            Self::PairShuffle(direction) => build_pair_shuffle(b, direction, ty, args),
            Self::BlockRead => {
                let align = b.pool.abi_align(ty.scalar());
                let addresses = locate_block_lanes(b, args[0], ty).into_iter();
                let lanes: Vec<_> = addresses.map(|lane| b.load(ty.scalar(), lane, align, Flags::empty())).collect();
                join_lanes(b, &lanes)
            }
            Self::BlockWrite => {
                let ty = b.type_of(args[1]);
                for (address, lane) in locate_block_lanes(b, args[0], ty).into_iter().zip(split_lanes(b, args[1])) {
                    b.store(lane, address, b.pool.abi_align(ty.scalar()), Flags::empty());
                }
                args[0]
            }
            Self::Renamed(op) => build_core(b, op, ty, args),
            // The barrier that waits is a whole one, so only the fence remains.
            Self::Arrive => build_core(b, CoreOp::MemoryBarrier, ty, &args[1..]),
            // Vulkan has no clock for a work-group.
            Self::Clock => {
                let scope = b.int(Ty::I32, if is_subgroup { Scope::Subgroup } else { Scope::Device } as i64);
                build_core(b, op, ty, &[scope])
            }
            Self::Hint => args[0],
        })
    }

    fn expand_for_work_group(self, b: &mut Builder, op: CoreOp, args: &[Value], group: WorkGroup) -> Result<Value> {
        let is_work_group = b.pool.as_bits(args[0]) == Some(Scope::Workgroup as u64);
        let operation = args.get(1).and_then(|operation| GroupOperation::from_u32(operation.index() as u32));
        Ok(match (self, operation) {
            _ if !is_work_group => {
                bail!(Unsupported, "the scope of Op{op:?}: expected a constant Workgroup or Subgroup on Vulkan")
            }
            (Self::Collective(collective), Some(GroupOperation::Reduce)) => {
                map_lanes(b, args[2], |b, lane| group.build_reduction(b, collective, lane))
            }
            (Self::Collective(collective), Some(GroupOperation::InclusiveScan)) => {
                map_lanes(b, args[2], |b, lane| group.build_inclusive_scan(b, collective, lane))
            }
            (Self::Collective(collective), Some(GroupOperation::ExclusiveScan)) => {
                map_lanes(b, args[2], |b, lane| group.build_exclusive_scan(b, collective, lane))
            }
            (Self::Vote(_, reduction), _) if let Some(collective) = collectives::find_collective(reduction) => {
                group.build_reduction(b, collective, args[1])
            }
            (Self::Broadcast, _) => group.build_broadcast(b, args[1], args[2]),
            _ => bail!(Unsupported, "the scope of Op{op:?}: expected Subgroup on Vulkan, found Workgroup"),
        })
    }
}

fn load_lane_index(b: &mut Builder) -> Value {
    build_variable_load(b, BuiltIn::SubgroupLocalInvocationId)
}

/// Appends a legal instruction whose operands are the subgroup scope and `operands`.
fn build_subgroup_op(b: &mut Builder, op: CoreOp, ty: Ty, operands: &[Value]) -> Value {
    let scope = b.int(Ty::I32, Scope::Subgroup as i64);
    build_core(b, op, ty, &[&[scope], operands].concat())
}

/// Appends a reduction or a scan of the scalar `value`. `cluster_size` has one operand or none.
fn build_subgroup_collective(
    b: &mut Builder,
    collective: Collective,
    operation: Value,
    value: Value,
    cluster_size: &[Value],
) -> Value {
    // lavapipe 26.2 crashes on the minimum or maximum of `half`. That of `float` gives the same result.
    let is_min_max = matches!(collective.opcode, CoreOp::GroupNonUniformFMin | CoreOp::GroupNonUniformFMax);
    let ty = b.type_of(value);
    let wide_type = if is_min_max && ty == Ty::HALF { Ty::FLOAT } else { ty };
    let operands = [&[operation, b.cast(CastOp::FpExt, value, wide_type)], cluster_size].concat();
    let result = build_subgroup_op(b, collective.opcode, wide_type, &operands);
    b.cast(CastOp::FpTrunc, result, ty)
}

/// Expands a subgroup instruction other than a reduction or a scan. `args` follow its scope.
fn expand_subgroup_op(b: &mut Builder, op: CoreOp, ty: Ty, args: &[Value]) -> Value {
    use CoreOp::*;
    let convert_index = |b: &mut Builder, index| match b.pool.as_bits(index) {
        Some(number) => b.pool.bits(Ty::I32, number),
        None => b.resize(index, Ty::I32, false),
    };
    match (op, args) {
        (GroupNonUniformBallotBitCount | GroupNonUniformBallotFindLSB | GroupNonUniformBallotFindMSB, _) => {
            let number = build_subgroup_op(b, op, Ty::I32, args);
            b.resize(number, ty, false)
        }
        (GroupNonUniformBallotBitExtract, &[ballot, index]) => {
            let index = convert_index(b, index);
            build_subgroup_op(b, op, ty, &[ballot, index])
        }
        (GroupNonUniformAllEqual, &[value]) => {
            let votes = map_lanes(b, value, |b, lane| build_subgroup_op(b, op, ty, &[lane]));
            if b.type_of(votes) == ty { votes } else { b.intrinsic(Intrinsic::VectorReduceAnd, ty, &[votes]) }
        }
        (GroupNonUniformBroadcastFirst, &[value]) => {
            map_lanes(b, value, |b, lane| build_subgroup_op(b, op, ty.scalar(), &[lane]))
        }
        (_, &[value, index]) => {
            let index = convert_index(b, index);
            // A broadcast from a non-constant index would require `subgroupBroadcastDynamicId`.
            let op = if op == GroupNonUniformBroadcast && !index.is_constant() { GroupNonUniformShuffle } else { op };
            map_lanes(b, value, |b, lane| build_subgroup_op(b, op, ty.scalar(), &[lane, index]))
        }
        _ => build_subgroup_op(b, op, ty, args),
    }
}

/// `args` are the values of two consecutive subgroups, and the delta.
fn build_pair_shuffle(b: &mut Builder, direction: BinOp, ty: Ty, args: &[Value]) -> Value {
    let (lane, size) = (load_lane_index(b), build_variable_load(b, BuiltIn::SubgroupMaxSize));
    let (index, mask) = (b.binary(direction, lane, args[2]), b.binary_imm(BinOp::Sub, size, 1));
    let (source, is_current) = (b.and(index, mask), b.icmp(IntPredicate::Ult, index, size));
    let [first, second] =
        [args[0], args[1]].map(|value| expand_subgroup_op(b, CoreOp::GroupNonUniformShuffle, ty, &[value, source]));
    if direction == BinOp::Add { b.select(is_current, first, second) } else { b.select(is_current, second, first) }
}

/// Returns the address of each lane of this work-item's `ty` in a block. They are one subgroup apart.
fn locate_block_lanes(b: &mut Builder, block: Value, ty: Ty) -> Vec<Value> {
    let (first, size) = (load_lane_index(b), build_variable_load(b, BuiltIn::SubgroupMaxSize));
    let locate_lane = |lane: u32| {
        let offset = b.binary_imm(BinOp::Mul, size, lane.into());
        let index = b.add(first, offset);
        b.gep(ty.scalar(), block, index)
    };
    (0..ty.lanes().max(1)).map(locate_lane).collect()
}

/// Builds the lane `lane` of a subgroup variable of OpenCL from those of Vulkan, as an `i32`. Returns `None` for any
/// other variable. `build_group_size` builds the `i32` size of the work-group in one dimension.
pub(super) fn build_subgroup_variable(
    b: &mut Builder,
    variable: BuiltIn,
    lane: u32,
    build_group_size: impl Fn(&mut Builder, u8) -> Value,
) -> Option<Value> {
    use BuiltIn::*;
    let load_variable = |b: &mut Builder, variable: BuiltIn| b.inst(Op::LoadBuiltin(variable as u16), Ty::I32, &[]);
    Some(match variable {
        SubgroupId | SubgroupLocalInvocationId | NumSubgroups => load_variable(b, variable),
        NumEnqueuedSubgroups => load_variable(b, NumSubgroups),
        SubgroupMaxSize => load_variable(b, SubgroupSize),
        // In OpenCL, this is smaller in the last subgroup of a work-group that is not a multiple of the size.
        SubgroupSize => {
            let [x, y, z] = [0, 1, 2].map(|dimension| build_group_size(b, dimension));
            let (size, id, area) = (load_variable(b, SubgroupSize), load_variable(b, SubgroupId), b.mul(x, y));
            let (item_count, preceding_count) = (b.mul(area, z), b.mul(id, size));
            let remaining_count = b.sub(item_count, preceding_count);
            b.intrinsic(Intrinsic::UMin, Ty::I32, &[size, remaining_count])
        }
        SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => {
            let mask = b.inst(Op::LoadBuiltin(variable as u16), Ty::I32.with_lanes(4), &[]);
            b.extract(mask, lane)
        }
        _ => return None,
    })
}
