//! Work-group and sub-group functions, with the Khronos and Intel extensions.

use super::expander::{Arg, Expander, build_unchecked};
use super::instruction::SingleInstruction;
use super::mangling::{BaseType, Param, parse_lane_count};
use super::types::TypeSet;
use spirant_grammar::Opcode;
use spirant_grammar::spirv::{GroupOperation, Op, Scope};
use spirant_ir::{Result, Ty, Value};

#[derive(Clone, Copy)]
pub(super) enum GroupFunction {
    Instruction(SingleInstruction),
    /// A reduction or a scan.
    Collective(Op, Scope, GroupOperation),
    /// A broadcast from a work-item with up to three coordinates.
    Broadcast(Scope),
    /// A sub-group exchange with this argument count.
    Exchange(Op, u8),
    /// A prefetch of this many bytes for each work-item.
    Prefetch(u32),
}

/// Splits `work_group_` or `sub_group_` off the start of a name.
pub(super) fn split_scope(name: &str) -> Option<(Scope, &str)> {
    let prefixes = [("work_group_", Scope::Workgroup), ("sub_group_", Scope::Subgroup)];
    prefixes.into_iter().find_map(|(prefix, scope)| Some((scope, name.strip_prefix(prefix)?)))
}

pub(super) fn resolve_name(name: &str, first: Param) -> Option<GroupFunction> {
    use GroupFunction::{Broadcast, Collective, Exchange, Instruction};
    let intel_name = name.strip_prefix("intel_");
    let (scope, name) = split_scope(intel_name.unwrap_or(name))?;
    if let Some(function) = intel_name.and_then(|_| resolve_intel_name(name, first)) {
        return Some(function);
    }
    let scoped = |op| Instruction(SingleInstruction::Scoped(op, scope));
    let bit_count = |operation| Collective(Op::GroupNonUniformBallotBitCount, scope, operation);
    Some(match name {
        "all" => scoped(Op::GroupAll),
        "any" => scoped(Op::GroupAny),
        "broadcast" => Broadcast(scope),
        _ if scope == Scope::Workgroup => resolve_collective(name, scope, first, get_uniform_opcodes)?,
        "non_uniform_broadcast" => Exchange(Op::GroupNonUniformBroadcast, 2),
        "clustered_rotate" => Exchange(Op::GroupNonUniformRotateKHR, 3),
        "rotate" => Exchange(Op::GroupNonUniformRotateKHR, 2),
        "ballot_bit_count" => bit_count(GroupOperation::Reduce),
        "ballot_inclusive_scan" => bit_count(GroupOperation::InclusiveScan),
        "ballot_exclusive_scan" => bit_count(GroupOperation::ExclusiveScan),
        _ => match (get_sub_group_opcode(name), name.strip_prefix("non_uniform_")) {
            (Some(op), _) => scoped(op),
            (None, Some(name)) => resolve_collective(name, scope, first, get_non_uniform_opcodes)?,
            _ if name.starts_with("clustered_") => resolve_collective(name, scope, first, get_non_uniform_opcodes)?,
            _ => resolve_collective(name, scope, first, get_uniform_opcodes)?,
        },
    })
}

fn get_sub_group_opcode(name: &str) -> Option<Op> {
    Some(match name {
        "elect" => Op::GroupNonUniformElect,
        "non_uniform_all" => Op::GroupNonUniformAll,
        "non_uniform_any" => Op::GroupNonUniformAny,
        "non_uniform_all_equal" => Op::GroupNonUniformAllEqual,
        "broadcast_first" => Op::GroupNonUniformBroadcastFirst,
        "ballot" => Op::GroupNonUniformBallot,
        "inverse_ballot" => Op::GroupNonUniformInverseBallot,
        "ballot_bit_extract" => Op::GroupNonUniformBallotBitExtract,
        "ballot_find_lsb" => Op::GroupNonUniformBallotFindLSB,
        "ballot_find_msb" => Op::GroupNonUniformBallotFindMSB,
        "shuffle" => Op::GroupNonUniformShuffle,
        "shuffle_xor" => Op::GroupNonUniformShuffleXor,
        "shuffle_up" => Op::GroupNonUniformShuffleUp,
        "shuffle_down" => Op::GroupNonUniformShuffleDown,
        _ => return None,
    })
}

fn resolve_intel_name(name: &str, first: Param) -> Option<GroupFunction> {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let lane_count = parse_lane_count(&name[stem.len()..])?.max(1);
    let suffixes = [("_uc", 1), ("_us", 2), ("_ui", 4), ("_ul", 8), ("", 4)];
    let (stem, bytes) = suffixes.into_iter().find_map(|(suffix, bytes)| Some((stem.strip_suffix(suffix)?, bytes)))?;
    let takes_image = matches!(first.base, BaseType::Named(_));
    Some(GroupFunction::Instruction(SingleInstruction::Core(match stem {
        "shuffle" => Op::SubgroupShuffleINTEL,
        "shuffle_down" => Op::SubgroupShuffleDownINTEL,
        "shuffle_up" => Op::SubgroupShuffleUpINTEL,
        "shuffle_xor" => Op::SubgroupShuffleXorINTEL,
        "block_read" if takes_image => Op::SubgroupImageBlockReadINTEL,
        "block_read" => Op::SubgroupBlockReadINTEL,
        "block_write" if takes_image => Op::SubgroupImageBlockWriteINTEL,
        "block_write" => Op::SubgroupBlockWriteINTEL,
        "block_prefetch" => return Some(GroupFunction::Prefetch(bytes * lane_count)),
        _ => return None,
    })))
}

fn resolve_collective(
    name: &str,
    scope: Scope,
    value: Param,
    get_opcodes: fn(&str) -> Option<[Op; 3]>,
) -> Option<GroupFunction> {
    let operations = [
        ("reduce_", GroupOperation::Reduce),
        ("scan_inclusive_", GroupOperation::InclusiveScan),
        ("scan_exclusive_", GroupOperation::ExclusiveScan),
        ("clustered_reduce_", GroupOperation::ClusteredReduce),
    ];
    operations.into_iter().find_map(|(prefix, operation)| {
        Some(GroupFunction::Collective(
            value.select_by_type(get_opcodes(name.strip_prefix(prefix)?)?),
            scope,
            operation,
        ))
    })
}

/// Returns the opcodes for signed, unsigned and floating-point values.
fn get_uniform_opcodes(name: &str) -> Option<[Op; 3]> {
    use Op::*;
    Some(match name {
        "add" => [GroupIAdd, GroupIAdd, GroupFAdd],
        "mul" => [GroupIMulKHR, GroupIMulKHR, GroupFMulKHR],
        "min" => [GroupSMin, GroupUMin, GroupFMin],
        "max" => [GroupSMax, GroupUMax, GroupFMax],
        "and" => [GroupBitwiseAndKHR; 3],
        "or" => [GroupBitwiseOrKHR; 3],
        "xor" => [GroupBitwiseXorKHR; 3],
        "logical_and" => [GroupLogicalAndKHR; 3],
        "logical_or" => [GroupLogicalOrKHR; 3],
        "logical_xor" => [GroupLogicalXorKHR; 3],
        _ => return None,
    })
}

/// Returns the opcodes for signed, unsigned and floating-point values.
fn get_non_uniform_opcodes(name: &str) -> Option<[Op; 3]> {
    use Op::*;
    Some(match name {
        "add" => [GroupNonUniformIAdd, GroupNonUniformIAdd, GroupNonUniformFAdd],
        "mul" => [GroupNonUniformIMul, GroupNonUniformIMul, GroupNonUniformFMul],
        "min" => [GroupNonUniformSMin, GroupNonUniformUMin, GroupNonUniformFMin],
        "max" => [GroupNonUniformSMax, GroupNonUniformUMax, GroupNonUniformFMax],
        "and" => [GroupNonUniformBitwiseAnd; 3],
        "or" => [GroupNonUniformBitwiseOr; 3],
        "xor" => [GroupNonUniformBitwiseXor; 3],
        "logical_and" => [GroupNonUniformLogicalAnd; 3],
        "logical_or" => [GroupNonUniformLogicalOr; 3],
        "logical_xor" => [GroupNonUniformLogicalXor; 3],
        _ => return None,
    })
}

impl GroupFunction {
    pub fn expand_call(self, x: &mut Expander, ty: Ty, mut args: &[Arg]) -> Result<Value> {
        let (op, leading, argument_count): (_, &[u32], _) = match self {
            Self::Instruction(instruction) => return instruction.expand_call(x, ty, args),
            Self::Broadcast(scope) => {
                let [value] = x.take_args(&mut args)?;
                let operands = [x.make_int32(scope as u32), value, build_local_id(x, args)?];
                return x.build_core(Op::GroupBroadcast, ty, &operands);
            }
            Self::Prefetch(byte_count) => {
                let byte_count = x.make_int32(byte_count);
                return x.build_core(Op::SubgroupBlockPrefetchINTEL, ty, x.concat_args(args, &[byte_count]));
            }
            Self::Collective(op, scope, operation) => {
                (op, &[scope as u32, operation as u32], 1 + usize::from(operation == GroupOperation::ClusteredReduce))
            }
            Self::Exchange(op, argument_count) => (op, &[Scope::Subgroup as u32], argument_count.into()),
        };
        if args.len() != argument_count {
            return Err(x.make_count_error(args, argument_count));
        }
        let leading = x.arena.alloc_slice_fill_iter(leading.iter().map(|&number| x.make_int32(number)));
        expand_instruction(x, op, ty, x.concat_args(leading, args))
    }
}

/// Combines one to three coordinates into the `LocalId` operand of a broadcast.
fn build_local_id(x: &mut Expander, coordinates: &[Arg]) -> Result<Arg> {
    let first = match *coordinates {
        [only] => return Ok(only),
        [first, _] | [first, _, _] => first,
        _ => return Err(x.make_count_range_error(coordinates, 1, Some(3))),
    };
    x.check_type(first, TypeSet::INTS.to_scalars())?;
    coordinates.iter().try_for_each(|&coordinate| x.check_exact_type(coordinate, first.ty))?;
    let lanes = x.arena.alloc_slice_fill_iter(coordinates.iter().map(|coordinate| coordinate.value));
    let id = build_unchecked(x, Op::CompositeConstruct, first.ty.with_lanes(lanes.len() as u32), lanes);
    Ok(x.derive_arg(first, id))
}

pub(super) fn is_group_instruction(op: Op) -> bool {
    spirant_grammar::instruction(Opcode::from(op)).is_some_and(|instruction| instruction.name().starts_with("Group"))
}

/// Expands an `OpGroup*` instruction, with the rules that its signature cannot state.
pub(super) fn expand_instruction(x: &mut Expander, mut op: Op, ty: Ty, args: &[Arg]) -> Result<Value> {
    let args = x.arena.alloc_slice_copy(args);
    let is_logical = (Op::GroupNonUniformLogicalAnd..=Op::GroupNonUniformLogicalXor).contains(&op)
        || (Op::GroupLogicalAndKHR..=Op::GroupLogicalXorKHR).contains(&op);
    match args {
        [_, _, value, ..] if is_logical => *value = x.convert_to_condition(*value),
        // Before SPIR-V 1.5 a broadcast requires a constant index. A shuffle has the same result for any index.
        [_, _, index] if op == Op::GroupNonUniformBroadcast && !x.target.legality.dynamic_broadcast_index => {
            op = if x.get_constant(*index).is_some() { op } else { Op::GroupNonUniformShuffle };
        }
        _ => {}
    }
    let result = x.build_core(op, ty, args)?;
    check_scope(x, op, args[0])?;
    check_operation(x, op, args)?;
    Ok(result)
}

fn check_scope(x: &Expander, op: Op, scope: Arg) -> Result<()> {
    let (allowed, expected): (&[Scope], _) = match op {
        _ if (Op::GroupNonUniformElect..=Op::GroupNonUniformQuadSwap).contains(&op) => {
            (&[Scope::Subgroup], "Subgroup (3)")
        }
        Op::GroupNonUniformQuadAllKHR | Op::GroupNonUniformQuadAnyKHR => return Ok(()),
        _ => (&[Scope::Workgroup, Scope::Subgroup], "Workgroup (2) or Subgroup (3)"),
    };
    match x.get_constant(scope).is_none_or(|number| allowed.iter().any(|&scope| scope as u32 == number)) {
        true => Ok(()),
        false => Err(x.make_value_error(scope, format_args!("the execution scope {expected}"))),
    }
}

/// Checks the `GroupOperation` of a checked instruction, and the cluster size or ballot that goes with it.
fn check_operation(x: &Expander, op: Op, args: &[Arg]) -> Result<()> {
    const CLUSTERED: u32 = GroupOperation::ClusteredReduce as u32;
    let check_cluster_size =
        |size: Arg| match size.ty == Ty::I32 && x.get_constant(size).is_some_and(u32::is_power_of_two) {
            true => Ok(()),
            false => Err(x.make_value_error(size, "a cluster size that is a constant i32 power of two")),
        };
    let has_operation = spirant_grammar::instruction(Opcode::from(op)).is_some_and(|instruction| {
        instruction.arguments().iter().any(|it| it.kind == spirant_grammar::Kind::GroupOperation)
    });
    let is_arithmetic = (Op::GroupNonUniformIAdd..=Op::GroupNonUniformLogicalXor).contains(&op);
    match (has_operation.then(|| x.get_constant(args[1])).flatten(), args.get(3)) {
        (None, Some(&size)) if op == Op::GroupNonUniformRotateKHR => check_cluster_size(size),
        (None, _) | (Some(..CLUSTERED), None) => Ok(()),
        _ if !is_arithmetic => {
            Err(x.make_value_error(args[1], "the group operation Reduce, InclusiveScan or ExclusiveScan"))
        }
        (_, None) => Err(x.make_count_error(args, 4)),
        (Some(..=CLUSTERED), Some(&size)) => check_cluster_size(size),
        // The partitioned operations take a ballot.
        (_, Some(&ballot)) => x.check_exact_type(ballot, Ty::I32.with_lanes(4)),
    }
}
