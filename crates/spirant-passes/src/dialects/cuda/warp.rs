//! Warp operations, as operations on a subgroup of 32. The threads that a member mask names must execute the same
//! call, which makes them active in it. Other threads may be active too, so each result is restricted to the mask.

use super::emitter::Emitter;
use spirant_grammar::spirv::{BuiltIn, GroupOperation, MemorySemantics, Op as SpirvOp, Scope};
use spirant_ir::IntPredicate::{Eq, Ne, Sge, Sle};
use spirant_ir::{BinOp, Intrinsic, Op, Result, Ty, Value, bail};

pub(super) const WARP_SIZE: u32 = 32;
const LANE_MASK: i64 = WARP_SIZE as i64 - 1;

/// The starts of the names of the warp intrinsics, after `llvm.nvvm.`.
const WARP_PREFIXES: [&str; 7] = ["shfl.", "vote.", "match.", "redux.", "elect.sync", "activemask", "bar.warp.sync"];

/// Whether the function `name` is an intrinsic that needs a subgroup of 32.
pub(crate) fn is_warp_operation(name: &[u8]) -> bool {
    name.strip_prefix(b"llvm.nvvm.").and_then(|name| str::from_utf8(name).ok()).is_some_and(has_warp_prefix)
}

pub(super) fn has_warp_prefix(name: &str) -> bool {
    WARP_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

impl Emitter<'_, '_, '_, '_> {
    pub(super) fn expand_warp_operation(&mut self, name: &str, mut args: &[Value]) -> Result<Option<Value>> {
        let mut parts: Vec<_> = name.split('.').collect();
        let mask = match parts.iter().position(|&part| part == "sync") {
            Some(index) => {
                parts.remove(index);
                let mask = if parts[0] == "redux" { args.split_off_last() } else { args.split_off_first() };
                let Some(&mask) = mask.filter(|&&mask| self.type_of(mask) == Ty::I32) else {
                    bail!(Invalid, "expected a member mask of type i32")
                };
                mask
            }
            None => self.int(Ty::I32, -1),
        };
        Ok(Some(match parts[..] {
            ["shfl", mode, ty] => self.expand_shuffle(mode, ty.ends_with('p'), args)?,
            ["vote", mode] => self.expand_vote(mode, mask, args)?,
            ["match", mode @ ("any" | "all"), _] => self.expand_match(mode == "all", mask, args)?,
            ["redux", operation] => self.expand_reduction(operation, mask, args)?,
            ["activemask"] => self.check_args(args, []).map(|[]| self.build_members(mask))?,
            ["elect"] => {
                let (members, is_zero_poison) = (self.build_members(mask), self.zero(Ty::I1));
                let (leader, lane) =
                    (self.build_intrinsic(Intrinsic::Cttz, &[members, is_zero_poison]), self.load_lane());
                let is_leader = self.icmp(Eq, leader, lane);
                self.build_tuple(&[leader, is_leader])?
            }
            ["bar", "warp"] => {
                let semantics = MemorySemantics::ACQUIRE_RELEASE
                    | MemorySemantics::WORKGROUP_MEMORY
                    | MemorySemantics::CROSS_WORKGROUP_MEMORY;
                let operands = [Scope::Subgroup as u32, semantics.bits()].map(|it| self.int(Ty::I32, it.into()));
                self.build_scoped(SpirvOp::ControlBarrier, Ty::VOID, Scope::Subgroup, &operands);
                return Ok(None);
            }
            _ => bail!(Unsupported, "this warp operation is unsupported"),
        }))
    }

    fn load_lane(&mut self) -> Value {
        self.load_variable(BuiltIn::SubgroupLocalInvocationId, None)
    }

    fn build_shuffle(&mut self, value: Value, lane: Value) -> Value {
        let ty = self.type_of(value);
        self.build_scoped(SpirvOp::GroupNonUniformShuffle, ty, Scope::Subgroup, &[value, lane])
    }

    /// Builds the bits of `mask` whose threads are active and pass a true `predicate`.
    fn build_ballot(&mut self, predicate: Value, mask: Value) -> Value {
        let words =
            self.build_scoped(SpirvOp::GroupNonUniformBallot, Ty::I32.with_lanes(4), Scope::Subgroup, &[predicate]);
        let ballot = self.extract(words, 0);
        self.and(ballot, mask)
    }

    /// Builds the bits of `mask` whose threads have not exited.
    fn build_members(&mut self, mask: Value) -> Value {
        let always = self.int(Ty::I1, 1);
        self.build_ballot(always, mask)
    }

    /// `control` has the last lane of a segment in bits 0 to 4, and the mask that selects a segment in bits 8 to 12.
    fn expand_shuffle(&mut self, mode: &str, returns_predicate: bool, args: &[Value]) -> Result<Value> {
        let ty = self.select_overload(args, 0, &[Ty::I32, Ty::FLOAT]);
        let [value, operand, control] = self.check_args(args, [ty, Ty::I32, Ty::I32])?;
        let (lane, shifted_control) = (self.load_lane(), self.binary_imm(BinOp::LShr, control, 8));
        let [operand, clamp, segment_mask] =
            [operand, control, shifted_control].map(|field| self.binary_imm(BinOp::And, field, LANE_MASK));
        let (first_lane, offset_mask) = (self.and(lane, segment_mask), self.not(segment_mask));
        let [bound, indexed_lane] = [clamp, operand].map(|offset| {
            let offset = self.and(offset, offset_mask);
            self.or(first_lane, offset)
        });
        let (source, predicate) = match mode {
            "up" => (self.sub(lane, operand), Sge),
            "down" => (self.add(lane, operand), Sle),
            "bfly" => (self.xor(lane, operand), Sle),
            "idx" => (indexed_lane, Sle),
            _ => bail!(Unsupported, "shuffle mode: expected up, down, bfly or idx, found {mode}"),
        };
        let is_in_range = self.icmp(predicate, source, bound);
        let source = self.select(is_in_range, source, lane);
        let result = self.build_shuffle(value, source);
        if returns_predicate { self.build_tuple(&[result, is_in_range]) } else { Ok(result) }
    }

    fn expand_vote(&mut self, mode: &str, mask: Value, args: &[Value]) -> Result<Value> {
        let [predicate] = self.check_args(args, [Ty::I1])?;
        let has_none = |x: &mut Self, predicate| {
            let ballot = x.build_ballot(predicate, mask);
            x.icmp_imm(Eq, ballot, 0)
        };
        let negated = self.not(predicate);
        Ok(match mode {
            "ballot" => self.build_ballot(predicate, mask),
            "all" => has_none(self, negated),
            "any" => {
                let is_empty = has_none(self, predicate);
                self.not(is_empty)
            }
            "uni" => {
                let (are_all_false, are_all_true) = (has_none(self, predicate), has_none(self, negated));
                self.or(are_all_false, are_all_true)
            }
            _ => bail!(Unsupported, "vote mode: expected ballot, all, any or uni, found {mode}"),
        })
    }

    fn expand_match(&mut self, is_all: bool, mask: Value, args: &[Value]) -> Result<Value> {
        let [value] = self.check_args(args, [self.select_overload(args, 0, &[Ty::I32, Ty::I64])])?;
        let (members, zero) = (self.build_members(mask), self.zero(Ty::I32));
        let peers = self.fold_members(members, value, zero, |x, peers, other, bit| {
            let (is_equal, extended) = (x.icmp(Eq, value, other), x.or(peers, bit));
            x.select(is_equal, extended, peers)
        });
        if !is_all {
            return Ok(peers);
        }
        let are_all_equal = self.icmp(Eq, peers, members);
        let result = self.select(are_all_equal, members, zero);
        self.build_tuple(&[result, are_all_equal])
    }

    fn expand_reduction(&mut self, operation: &str, mask: Value, args: &[Value]) -> Result<Value> {
        use SpirvOp::*;
        let (instruction, op, identity) = match operation {
            "add" => (GroupNonUniformIAdd, Op::Binary(BinOp::Add), 0),
            "and" => (GroupNonUniformBitwiseAnd, Op::Binary(BinOp::And), -1),
            "or" => (GroupNonUniformBitwiseOr, Op::Binary(BinOp::Or), 0),
            "xor" => (GroupNonUniformBitwiseXor, Op::Binary(BinOp::Xor), 0),
            "min" => (GroupNonUniformSMin, Op::intrinsic(Intrinsic::SMin), i32::MAX),
            "max" => (GroupNonUniformSMax, Op::intrinsic(Intrinsic::SMax), i32::MIN),
            "umin" => (GroupNonUniformUMin, Op::intrinsic(Intrinsic::UMin), -1),
            "umax" => (GroupNonUniformUMax, Op::intrinsic(Intrinsic::UMax), 0),
            _ => bail!(Unsupported, "warp reduction: expected an integer operation, found {operation}"),
        };
        let [value] = self.check_args(args, [Ty::I32])?;
        if self.pool.as_signed(mask) == Some(-1) {
            let operands = [Value::literal(GroupOperation::Reduce as u32), value];
            return Ok(self.build_scoped(instruction, Ty::I32, Scope::Subgroup, &operands));
        }
        let (members, identity) = (self.build_members(mask), self.int(Ty::I32, identity.into()));
        Ok(self.fold_members(members, value, identity, |x, total, other, _| x.inst(op, Ty::I32, &[total, other])))
    }

    /// Builds a loop that calls `combine` with the `i32` total, and the `value` and the bit of each lane in `members`.
    /// Every thread makes the same iterations, because threads with different masks may be active together.
    fn fold_members(
        &mut self,
        members: Value,
        value: Value,
        initial: Value,
        combine: impl FnOnce(&mut Self, Value, Value, Value) -> Value,
    ) -> Value {
        let (entry, header, exit) = (self.current_block(), self.new_block(), self.new_block());
        let [zero, one] = [0, 1].map(|number| self.int(Ty::I32, number));
        self.br(header);
        self.start_block(header);
        let [lane, total] = [(); 2].map(|()| self.inst(Op::Phi, Ty::I32, &[]));
        let (other, bit) = (self.build_shuffle(value, lane), self.shl(one, lane));
        let (combined, member_bit) = (combine(self, total, other, bit), self.and(members, bit));
        let is_member = self.icmp(Ne, member_bit, zero);
        let (next_total, next_lane) = (self.select(is_member, combined, total), self.add(lane, one));
        let is_done = self.icmp_imm(Eq, next_lane, WARP_SIZE.into());
        self.cond_br(is_done, exit, header);
        self.set_args(lane, &[zero, entry.into(), next_lane, header.into()]);
        self.set_args(total, &[initial, entry.into(), next_total, header.into()]);
        self.start_block(exit);
        next_total
    }
}
