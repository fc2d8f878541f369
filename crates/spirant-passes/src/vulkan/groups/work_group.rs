//! Work-group functions, which exchange scalars through a scratch array with one element for each work-item.
//!
//! Each expansion ends its reads with a barrier, so that the next can overwrite the array. None depends on how the
//! device assigns work-items to subgroups.

use super::collectives::Collective;
use super::{build_subgroup_collective, build_subgroup_op};
use crate::PassContext;
use crate::builtins::control_flow::{build_if, build_while};
use crate::builtins::{build_local_barrier, build_variable_load};
use crate::vulkan::VulkanSymbol;
use crate::vulkan::expansion::{extend_bits, map_lanes, split_lanes};
use crate::vulkan::shader_op::{ShaderOp, intern_variable};
use spirant_grammar::spirv::{BuiltIn, GroupOperation, Op as CoreOp};
use spirant_ir::{BinOp, Builder, CastOp, IntPredicate, Intrinsic, Ty, Value};

/// Builds work-group functions in one function.
#[derive(Clone, Copy)]
pub(super) struct WorkGroup<'c>(pub &'c PassContext<'c>);

impl WorkGroup<'_> {
    /// Returns the element type and the array for values of type `ty`.
    fn intern_scratch(self, ty: Ty) -> (Ty, Value) {
        let element = Ty::int(ty.bits().max(32));
        (element, intern_variable(self.0, VulkanSymbol::GroupScratch(element)))
    }

    fn store_element(self, b: &mut Builder, index: Value, value: Value) {
        let (element, scratch) = self.intern_scratch(b.type_of(value));
        let bits = extend_bits(b, value, element);
        ShaderOp::StoreElement.build_instruction(b, Ty::VOID, &[scratch, index, bits]);
    }

    fn load_element(self, b: &mut Builder, index: Value, ty: Ty) -> Value {
        let (element, scratch) = self.intern_scratch(ty);
        let bits = ShaderOp::LoadElement.build_instruction(b, element, &[scratch, index]);
        let bits = b.resize(bits, Ty::int(ty.bits()), false);
        b.cast(CastOp::Bitcast, bits, ty)
    }

    /// Loads the element `distance` before `index`, or the first.
    fn load_preceding(self, b: &mut Builder, index: Value, distance: Value, ty: Ty) -> Value {
        let index = b.intrinsic(Intrinsic::UMax, Ty::I32, &[index, distance]);
        let index = b.sub(index, distance);
        let value = self.load_element(b, index, ty);
        build_local_barrier(b);
        value
    }

    /// Each subgroup stores its own result, and every work-item combines those.
    pub fn build_reduction(self, b: &mut Builder, collective: Collective, value: Value) -> Value {
        let (ty, operation) = (b.type_of(value), Value::literal(GroupOperation::Reduce as u32));
        let partial = build_subgroup_collective(b, collective, operation, value, &[]);
        let is_elected = build_subgroup_op(b, CoreOp::GroupNonUniformElect, Ty::I1, &[]);
        let [id, count] = [BuiltIn::SubgroupId, BuiltIn::NumSubgroups].map(|it| build_variable_load(b, it));
        build_if(b, is_elected, |b| self.store_element(b, id, partial));
        build_local_barrier(b);
        let [zero, one] = [0, 1].map(|number| b.int(Ty::I32, number));
        let first = self.load_element(b, zero, ty);
        let [_, result] = build_while(
            b,
            [one, first],
            |b, [index, _]| b.icmp(IntPredicate::Ult, index, count),
            |b, [index, result]| {
                let partial = self.load_element(b, index, ty);
                [b.add(index, one), collective.combine_values(b, result, partial)]
            },
        );
        build_local_barrier(b);
        result
    }

    /// Doubles the distance in each step, and leaves the results in the array.
    pub fn build_inclusive_scan(self, b: &mut Builder, collective: Collective, value: Value) -> Value {
        let (ty, id, [x, y, z]) = (b.type_of(value), load_linear_id(b), load_group_size(b));
        let (area, one) = (b.mul(x, y), b.int(Ty::I32, 1));
        let item_count = b.mul(area, z);
        self.store_element(b, id, value);
        build_local_barrier(b);
        let [_, result] = build_while(
            b,
            [one, value],
            |b, [distance, _]| b.icmp(IntPredicate::Ult, distance, item_count),
            |b, [distance, value]| {
                let preceding = self.load_preceding(b, id, distance, ty);
                let combined = collective.combine_values(b, preceding, value);
                let has_preceding = b.icmp(IntPredicate::Uge, id, distance);
                let value = b.select(has_preceding, combined, value);
                self.store_element(b, id, value);
                build_local_barrier(b);
                [b.binary_imm(BinOp::Shl, distance, 1), value]
            },
        );
        result
    }

    pub fn build_exclusive_scan(self, b: &mut Builder, collective: Collective, value: Value) -> Value {
        self.build_inclusive_scan(b, collective, value);
        let (ty, id, one) = (b.type_of(value), load_linear_id(b), b.int(Ty::I32, 1));
        let (preceding, identity) = (self.load_preceding(b, id, one, ty), collective.get_identity(b, ty));
        let is_first = b.icmp_imm(IntPredicate::Eq, id, 0);
        b.select(is_first, identity, preceding)
    }

    /// `source` has one to three coordinates.
    pub fn build_broadcast(self, b: &mut Builder, value: Value, source: Value) -> Value {
        let zero = b.zero(Ty::I32);
        let coordinates = split_lanes(b, source).into_iter().zip(load_group_size(b));
        let source = coordinates.rev().fold(zero, |id, (coordinate, size)| {
            let (scaled, coordinate) = (b.mul(id, size), b.resize(coordinate, Ty::I32, false));
            b.add(scaled, coordinate)
        });
        let id = load_linear_id(b);
        let is_source = b.icmp(IntPredicate::Eq, id, source);
        map_lanes(b, value, |b, lane| {
            build_if(b, is_source, |b| self.store_element(b, zero, lane));
            build_local_barrier(b);
            let result = self.load_element(b, zero, b.type_of(lane));
            build_local_barrier(b);
            result
        })
    }
}

fn load_linear_id(b: &mut Builder) -> Value {
    let id = build_variable_load(b, BuiltIn::LocalInvocationIndex);
    b.resize(id, Ty::I32, false)
}

fn load_group_size(b: &mut Builder) -> [Value; 3] {
    let sizes = build_variable_load(b, BuiltIn::WorkgroupSize);
    [0, 1, 2].map(|dimension| {
        let size = b.extract(sizes, dimension);
        b.resize(size, Ty::I32, false)
    })
}
