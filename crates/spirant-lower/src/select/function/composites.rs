//! Vector elements, aggregate members, and `select`.

use crate::select::function::FunctionSelector;
use spirant_emit::spirv::Op;
use spirant_emit::{Id, Section};
use spirant_ir::{Inst, Op as IrOp, Result, Ty, Value};

impl<'s, 'm> FunctionSelector<'s, 'm> {
    /// `extractelement` or `insertelement`. A lane out of range gives poison in LLVM but undefined behavior in
    /// SPIR-V, so the index is wrapped.
    pub fn select_element_access(&mut self, inst: &Inst) -> Result<Id> {
        let (ty, vector) = (self.get_value_type(inst.ty)?, self.get_value_id(inst.args[0])?);
        let lanes = self.type_of(inst.args[0]).lanes();
        let (element, index) = match *inst.args {
            [_, element, index] => (Some(self.get_value_id(element)?), index),
            _ => (None, inst.args[1]),
        };
        if index.is_constant() {
            let lane = [(self.pool.as_bits(index).unwrap_or(0) % u64::from(lanes)) as u32];
            let result = self.out.id();
            match element {
                Some(element) => self.out.code(Op::CompositeInsert, [ty, result, element, vector], lane),
                None => self.out.code(Op::CompositeExtract, [ty, result, vector], lane),
            }
            return Ok(result);
        }
        let (index_type, index) = (self.type_of(index), self.wrap_index(index, lanes)?);
        if self.session.target.workarounds.select_dynamic_lanes {
            let index = if index_type == Ty::I32 { index } else { self.emit_value(Op::UConvert, Ty::I32, &[index])? };
            return self.emit_lane_selections(self.type_of(inst.args[0]), vector, element, index);
        }
        Ok(match element {
            Some(element) => self.out.value(Op::VectorInsertDynamic, ty, &[vector, element, index]),
            None => self.out.value(Op::VectorExtractDynamic, ty, &[vector, index]),
        })
    }

    /// Extracts the lane `index` of `vector`, or replaces it with `element`, with a selection for each lane.
    fn emit_lane_selections(&mut self, ty: Ty, vector: Id, element: Option<Id>, index: Id) -> Result<Id> {
        let (lane_type, mut results) = (self.get_value_type(ty.scalar())?, Vec::new());
        for lane in 0..ty.lanes() {
            let own = self.out.value_with(Op::CompositeExtract, lane_type, &[vector], &[lane]);
            let operands = [index, self.get_number(Ty::I32, lane.into())?];
            let is_selected = self.emit_value(Op::IEqual, Ty::I1, &operands)?;
            let (if_true, if_false) = match element {
                Some(element) => (element, own),
                None => (own, results.pop().unwrap_or(own)),
            };
            results.push(self.out.value(Op::Select, lane_type, &[is_selected, if_true, if_false]));
        }
        if element.is_some() { self.emit_value(Op::CompositeConstruct, ty, &results) } else { Ok(results[0]) }
    }

    pub fn select_shuffle(&mut self, inst: &Inst) -> Result<Id> {
        let vectors = [self.get_value_id(inst.args[0])?, self.get_value_id(inst.args[1])?];
        let (ty, result) = (self.get_value_type(inst.ty)?, self.out.id());
        let poison_lane = if self.session.target.workarounds.define_all_values { 0 } else { u32::MAX };
        let get_lane = |&lane: &Value| if lane == Value::POISON_LANE { poison_lane } else { lane.index() as u32 };
        let lanes = self.arena.alloc_slice_fill_iter(inst.args[2..].iter().map(get_lane));
        self.out
            .inst(Section::Code, Op::VectorShuffle, |o| _ = o.ids(&[ty, result, vectors[0], vectors[1]]).words(lanes));
        Ok(result)
    }

    /// `extractvalue` or `insertvalue`.
    pub fn select_member_access(&mut self, inst: &Inst) -> Result<Id> {
        let is_insert = matches!(inst.op, IrOp::InsertValue);
        let (ty, aggregate) = (self.get_value_type(inst.ty)?, self.get_value_id(inst.args[0])?);
        let path = inst.args[1 + usize::from(is_insert)..].iter().map(|index| index.index() as u32);
        let path = self.arena.alloc_slice_fill_iter(path);
        if is_insert {
            let member = self.get_value_id(inst.args[1])?;
            return Ok(self.out.value_with(Op::CompositeInsert, ty, &[member, aggregate], path));
        }
        Ok(self.out.value_with(Op::CompositeExtract, ty, &[aggregate], path))
    }

    pub fn select_conditional(&mut self, index: usize, inst: &Inst) -> Result<Id> {
        let (if_true, if_false) = (inst.args[1], inst.args[2]);
        let mut condition = self.get_value_id(inst.args[0])?;
        if self.is_typed_pointer(inst.ty) {
            let (class, pointee) = (self.get_storage_class(inst.ty)?, self.choose_merged_pointee(index, if_true));
            let (first, second) =
                (self.get_pointer_as(if_true, class, pointee)?, self.get_pointer_as(if_false, class, pointee)?);
            let ty = self.get_pointer_type(class, pointee)?;
            let id = self.out.value(Op::Select, ty, &[condition, first.id, second.id]);
            return Ok(self.set_result_pointer_parts(id, class, pointee));
        }
        self.check_mergeable_type(inst.ty)?;
        if inst.ty.is_vector() && !self.type_of(inst.args[0]).is_vector() {
            let lanes = self.arena.alloc_slice_fill_copy(inst.ty.lanes() as usize, condition);
            condition = self.emit_value(Op::CompositeConstruct, inst.ty.with_scalar(Ty::I1), lanes)?;
        }
        if self.session.target.workarounds.guard_signed_zeros && inst.ty.is_float() {
            let floats = [if_true, if_false].map(|value| self.pool.as_uniform_bits(value));
            if let Some(result) = self.emit_unit_selection(condition, inst.ty, floats)? {
                return Ok(result);
            }
        }
        let operands = [condition, self.get_value_id(if_true)?, self.get_value_id(if_false)?];
        self.emit_value(Op::Select, inst.ty, &operands)
    }
}
