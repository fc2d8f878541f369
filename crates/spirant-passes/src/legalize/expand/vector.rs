//! Reductions, lane permutations and mask intrinsics.

use super::{Call, Expander};
use spirant_ir::{ArenaVec, BinOp, Constant, IntPredicate, Intrinsic, Op, Result, Ty, Value};

impl<'a> Expander<'_, 'a, '_, '_> {
    /// An empty list in the arena.
    pub(super) fn new_value_list(&self) -> ArenaVec<'a, Value> {
        ArenaVec::new_in(self.arena)
    }

    /// Every lane of a vector.
    pub(super) fn extract_lanes(&mut self, vector: Value) -> ArenaVec<'a, Value> {
        let mut lanes = self.new_value_list();
        lanes.extend((0..self.type_of(vector).lanes()).map(|lane| self.extract(vector, lane)));
        lanes
    }

    /// The constant `<0, 1, 2, ...>`.
    pub(super) fn build_step_vector(&mut self, ty: Ty) -> Value {
        let mut numbers = self.new_value_list();
        numbers.extend((0..ty.lanes()).map(|lane| self.pool.bits(ty.scalar(), lane.into())));
        self.pool.add(ty, Constant::Aggregate(&numbers))
    }

    /// Builds a mask of `lanes` lanes in which the first `count` are enabled.
    pub(super) fn build_prefix_mask(&mut self, count: Value, lanes: u32) -> Value {
        let ty = Ty::int(self.type_of(count).bits().max(32));
        let count = self.resize(count, ty, false);
        let (numbers, count) = (self.build_step_vector(ty.with_lanes(lanes)), self.splat(count, lanes));
        self.icmp(IntPredicate::Ult, numbers, count)
    }

    pub(super) fn expand_vector(&mut self, call: &Call) -> Result<Value> {
        use Intrinsic::*;
        let (name, args, lanes) = (call.id.name(), call.args, call.ty.lanes());
        if let Some(operation) = name.strip_prefix("vector.reduce.") {
            let mut terms = self.extract_lanes(args[args.len() - 1]);
            let start = if let [start, _] = *args { start } else { terms.remove(0) };
            return terms
                .into_iter()
                .try_fold(start, |total, term| self.build_reduction_step(call, operation, total, term));
        }
        Ok(match call.id {
            StepVector => self.build_step_vector(call.ty),
            VectorReverse => self.shuffle(args[0], args[0], (0..lanes).rev()),
            VectorSplice | VectorSpliceLeft | VectorSpliceRight => {
                let length = self.int(Ty::I32, lanes.into());
                self.expand_splice(call, length)?
            }
            VectorInsert | VectorExtract => self.expand_subvector(call)?,
            VectorPartialReduceAdd => self.expand_partial_reduce(call, BinOp::Add)?,
            VectorPartialReduceFAdd => self.expand_partial_reduce(call, BinOp::FAdd)?,
            VectorCompress => self.expand_compress(call),
            VectorExtractLastActive => {
                let (values, mask) = (self.extract_lanes(args[0]), self.extract_lanes(args[1]));
                values
                    .iter()
                    .zip(&mask)
                    .fold(args[2], |last, (&value, &is_enabled)| self.select(is_enabled, value, last))
            }
            VectorMatch => self.expand_vector_match(call)?,
            CttzElts => {
                let length = self.b.int(Ty::I32, self.b.type_of(args[0]).lanes().into());
                self.find_first_nonzero(call, None, length)
            }
            GetVectorLength => {
                let ty = Ty::int(self.type_of(args[0]).bits().max(32));
                let [requested, maximum] = [args[0], args[1]].map(|count| self.resize_folding(count, ty));
                let length = self.build_intrinsic(UMin, &[requested, maximum])?;
                self.resize(length, call.ty, false)
            }
            GetActiveLaneMask | LoopDependenceRawMask | LoopDependenceWarMask => self.expand_loop_mask(call)?,
            _ if name.starts_with("vector.interleave") => self.expand_interleave(call)?,
            _ => self.expand_deinterleave(call)?,
        })
    }

    /// Builds one step of the reduction called `operation`.
    pub(super) fn build_reduction_step(
        &mut self,
        call: &Call,
        operation: &str,
        total: Value,
        term: Value,
    ) -> Result<Value> {
        let name = match operation {
            "fmax" => "maxnum",
            "fmin" => "minnum",
            "fmaximum" => "maximum",
            "fminimum" => "minimum",
            other => other,
        };
        self.build_named_operation(call, name, &[total, term])
    }

    /// Concatenates the first `length` lanes of one vector with another, and extracts a vector at the offset argument.
    pub(super) fn expand_splice(&mut self, call: &Call, length: Value) -> Result<Value> {
        let (first, second, offset, lanes) = (call.args[0], call.args[1], call.args[2], call.ty.lanes());
        self.check_types(call, self.type_of(offset) == Ty::I32, "an i32 offset")?;
        let known = self.pool.as_signed(offset);
        let (from_end, distance) = match (call.id, known) {
            (Intrinsic::VectorSpliceRight, _) => (true, offset),
            (Intrinsic::VectorSplice | Intrinsic::VpSplice, Some(back @ ..0)) => (true, self.int(Ty::I32, -back)),
            _ => (false, offset),
        };
        if let Some(distance) = self.pool.as_bits(distance).filter(|_| self.pool.as_bits(length) == Some(lanes.into()))
        {
            let Some(left) = u64::from(lanes).checked_sub(distance) else { return Ok(self.poison(call.ty)) };
            let start = if from_end { left } else { distance } as u32;
            return Ok(self.shuffle(first, second, start..start + lanes));
        }
        let start = if from_end { self.sub(length, distance) } else { distance };
        let mut members = self.new_value_list();
        for lane in 0..lanes {
            let index = self.binary_imm(BinOp::Add, start, lane.into());
            let (is_first, beyond) = (self.icmp(IntPredicate::Ult, index, length), self.sub(index, length));
            let (near, far) = (self.extract_clamped_lane(first, index), self.extract_clamped_lane(second, beyond));
            members.push(self.select(is_first, near, far));
        }
        Ok(self.compose(call.ty, &members))
    }

    /// Extracts the lane at the `i32` `index`, clamped to the last lane.
    pub(super) fn extract_clamped_lane(&mut self, vector: Value, index: Value) -> Value {
        let ty = self.type_of(vector);
        let last = self.int(Ty::I32, (ty.lanes() - 1).into());
        let index = self.select_min_max(IntPredicate::Ult, index, last);
        self.inst(Op::ExtractElement, ty.scalar(), &[vector, index])
    }

    fn expand_subvector(&mut self, call: &Call) -> Result<Value> {
        let (whole, inserts) = (call.args[0], call.id == Intrinsic::VectorInsert);
        let (ty, part) = (self.type_of(whole), if inserts { self.type_of(call.args[1]) } else { call.ty });
        let start = self.get_immediate(call, call.args.len() - 1)?;
        let fits = start.saturating_add(part.lanes().into()) <= ty.lanes().into();
        self.check_types(
            call,
            part.is_vector() && part.scalar() == ty.scalar() && fits,
            "a subvector within the bounds of the vector",
        )?;
        let range = start as u32..start as u32 + part.lanes();
        if !inserts {
            return Ok(self.shuffle(whole, whole, range));
        }
        let widened = self.shuffle(call.args[1], call.args[1], (0..ty.lanes()).map(|lane| lane % part.lanes()));
        let source = |lane| if range.contains(&lane) { ty.lanes() + lane - range.start } else { lane };
        Ok(self.shuffle(whole, widened, (0..ty.lanes()).map(source)))
    }

    fn expand_partial_reduce(&mut self, call: &Call, op: BinOp) -> Result<Value> {
        let (terms, lanes) = (call.args[1], call.ty.lanes());
        let ty = self.type_of(terms);
        let fits = ty.is_vector() && ty.scalar() == call.ty.scalar() && ty.lanes().is_multiple_of(lanes);
        self.check_types(call, fits, "an operand whose lane count is a multiple of the result's")?;
        Ok((0..ty.lanes()).step_by(lanes as usize).fold(call.args[0], |total, start| {
            let part = self.shuffle(terms, terms, start..start + lanes);
            self.inst_with_flags(Op::Binary(op), call.ty, call.flags, &[total, part])
        }))
    }

    fn expand_interleave(&mut self, call: &Call) -> Result<Value> {
        let part = self.type_of(call.args[0]);
        self.check_types(
            call,
            is_concatenation(call.ty, part, call.args.len() as u32),
            "a result with the total lane count of the operands",
        )?;
        let mut members = self.new_value_list();
        for lane in 0..part.lanes() {
            members.extend(call.args.iter().map(|&vector| self.extract(vector, lane)));
        }
        Ok(self.compose(call.ty, &members))
    }

    fn expand_deinterleave(&mut self, call: &Call) -> Result<Value> {
        let (whole, ways) = (call.args[0], self.pool.member_count(call.ty) as u32);
        let (ty, part) = (self.type_of(whole), self.pool.member(call.ty, 0).unwrap_or(Ty::VOID));
        self.check_types(
            call,
            is_concatenation(ty, part, ways),
            "an operand with the total lane count of the results",
        )?;
        let mut parts = self.new_value_list();
        parts.extend((0..ways).map(|first| self.shuffle(whole, whole, (first..ty.lanes()).step_by(ways as usize))));
        Ok(self.compose(call.ty, &parts))
    }

    fn expand_compress(&mut self, call: &Call) -> Value {
        let (values, mask) = (self.extract_lanes(call.args[0]), self.extract_lanes(call.args[1]));
        let (mut result, mut next) = (call.args[2], self.zero(Ty::I32));
        for (&value, &is_enabled) in values.iter().zip(&mask) {
            let with_lane = self.inst(Op::InsertElement, call.ty, &[result, value, next]);
            let step = self.resize_folding(is_enabled, Ty::I32);
            (result, next) = (self.select(is_enabled, with_lane, result), self.add(next, step));
        }
        result
    }

    fn expand_vector_match(&mut self, call: &Call) -> Result<Value> {
        let (ty, candidates) = (self.type_of(call.args[0]), self.type_of(call.args[1]));
        self.check_types(
            call,
            candidates.is_vector() && candidates.scalar() == ty.scalar(),
            "two vectors of the same element type",
        )?;
        self.check_expansion((ty.lanes() * candidates.lanes()).into())?;
        let mut found = self.zero(call.ty);
        for lane in 0..candidates.lanes() {
            let candidate = self.shuffle(call.args[1], call.args[1], (0..ty.lanes()).map(|_| lane));
            let equal = self.icmp(IntPredicate::Eq, call.args[0], candidate);
            found = self.or(found, equal);
        }
        Ok(self.and(found, call.args[2]))
    }

    /// Returns the index of the first enabled nonzero lane, or `length`.
    pub(super) fn find_first_nonzero(&mut self, call: &Call, mask: Option<Value>, length: Value) -> Value {
        let nonzero = self.icmp_imm(IntPredicate::Ne, call.args[0], 0);
        let counts = mask.map_or(nonzero, |mask| self.and(nonzero, mask));
        let none = self.resize_folding(length, call.ty);
        self.extract_lanes(counts).iter().enumerate().rev().fold(none, |later, (lane, &counts)| {
            let number = self.int(call.ty, lane as i64);
            self.select(counts, number, later)
        })
    }

    /// Builds the mask of the lanes that one iteration of a vectorized loop may process.
    fn expand_loop_mask(&mut self, call: &Call) -> Result<Value> {
        let (first, second, lanes) = (call.args[0], call.args[1], call.ty.lanes());
        self.check_types(
            call,
            call.ty.is_bool() && self.type_of(first) == self.type_of(second),
            "a mask result and two operands of the same type",
        )?;
        if call.id == Intrinsic::GetActiveLaneMask {
            let left = self.build_intrinsic(Intrinsic::USubSat, &[second, first])?;
            return Ok(self.build_prefix_mask(left, lanes));
        }
        let size = self.get_bounded_immediate(call, 2, 1..=u32::MAX.into())?;
        let (first, second) = (self.cast_to_address(first), self.cast_to_address(second));
        let mut distance = self.sub(second, first);
        if call.id == Intrinsic::LoopDependenceRawMask {
            let is_poison = self.zero(Ty::I1);
            distance = self.build_intrinsic(Intrinsic::Abs, &[distance, is_poison])?;
        }
        let elements = self.binary_imm(BinOp::SDiv, distance, size as i64);
        let (independent, all) = (self.icmp_imm(IntPredicate::Sle, elements, 0), self.b.int(self.b.address_type(), -1));
        let count = self.select(independent, all, elements);
        Ok(self.build_prefix_mask(count, lanes))
    }
}

/// Whether `whole` is the concatenation of `times` vectors of type `part`.
fn is_concatenation(whole: Ty, part: Ty, times: u32) -> bool {
    whole.scalar() == part.scalar() && whole.lanes() == part.lanes() * times
}
