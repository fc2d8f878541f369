//! Work-item functions and builtin variables.

use super::control_flow::build_while;
use super::expander::{Arg, Expander};
use super::mangling::get_base_name;
use super::types::TypeSet;
use spirant_grammar::Kind;
use spirant_grammar::spirv::BuiltIn::{self, *};
use spirant_ir::{Builder, IntPredicate, Op, Result, Ty, Value, error};

pub(super) fn resolve_name(name: &str) -> Option<BuiltIn> {
    Some(match name.strip_prefix("get_")? {
        "work_dim" => WorkDim,
        "global_size" => GlobalSize,
        "global_id" => GlobalInvocationId,
        "global_offset" => GlobalOffset,
        "global_linear_id" => GlobalLinearId,
        "local_size" => WorkgroupSize,
        "enqueued_local_size" => EnqueuedWorkgroupSize,
        "local_id" => LocalInvocationId,
        "local_linear_id" => LocalInvocationIndex,
        "num_groups" => NumWorkgroups,
        "group_id" => WorkgroupId,
        "sub_group_size" => SubgroupSize,
        "max_sub_group_size" => SubgroupMaxSize,
        "num_sub_groups" => NumSubgroups,
        "enqueued_num_sub_groups" => NumEnqueuedSubgroups,
        "sub_group_id" => SubgroupId,
        "sub_group_local_id" => SubgroupLocalInvocationId,
        "sub_group_eq_mask" => SubgroupEqMask,
        "sub_group_ge_mask" => SubgroupGeMask,
        "sub_group_gt_mask" => SubgroupGtMask,
        "sub_group_le_mask" => SubgroupLeMask,
        "sub_group_lt_mask" => SubgroupLtMask,
        _ => return None,
    })
}

/// Returns the builtin variable that has this name in the grammar.
pub(super) fn find_variable(name: &str) -> Option<BuiltIn> {
    BuiltIn::from_u32(Kind::BuiltIn.enumerant_named(name)?.value())
}

/// Returns the builtin variable for the name of a global, such as `__spirv_BuiltInWorkgroupId`. It is `None` without
/// that prefix, and an error if the rest is unknown.
pub fn resolve_variable(name: &[u8]) -> Option<Result<BuiltIn>> {
    let name = String::from_utf8_lossy(get_base_name(name).strip_prefix(b"__spirv_BuiltIn")?);
    // LLVM makes a name unique by appending a dot and a number.
    let name = name.split('.').next()?;
    Some(
        find_variable(name).ok_or_else(|| error!(Unsupported, "__spirv_BuiltIn{name} is not a known builtin variable")),
    )
}

/// Returns the type of a variable, and the value of a dimension that it lacks.
fn get_type_and_default(variable: BuiltIn, size_type: Ty) -> (Ty, i64) {
    match variable {
        GlobalInvocationId | GlobalOffset | LocalInvocationId | WorkgroupId => (size_type.with_lanes(3), 0),
        GlobalSize | WorkgroupSize | EnqueuedWorkgroupSize | NumWorkgroups => (size_type.with_lanes(3), 1),
        GlobalLinearId | LocalInvocationIndex => (size_type, 0),
        SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => {
            (Ty::I32.with_lanes(4), 0)
        }
        _ => (Ty::I32, 0),
    }
}

/// Appends a load of a builtin variable. The result has the variable's type: `<3 x size_t>` for ids and sizes.
pub fn build_variable_load(builder: &mut Builder, variable: BuiltIn) -> Value {
    builder.inst(Op::LoadBuiltin(variable as u16), get_type_and_default(variable, builder.address_type()).0, &[])
}

/// Appends a loop in which the work-items of a group together run `body` once for each index below `count`.
pub fn build_work_group_loop(b: &mut Builder, count: Value, body: impl FnOnce(&mut Builder, Value)) {
    let [ids, sizes] = [LocalInvocationId, WorkgroupSize].map(|variable| build_variable_load(b, variable));
    let (mut linear_id, mut item_count) = (b.extract(ids, 0), b.extract(sizes, 0));
    for dimension in 1..3 {
        let (id, size) = (b.extract(ids, dimension), b.extract(sizes, dimension));
        let offset = b.mul(id, item_count);
        (linear_id, item_count) = (b.add(linear_id, offset), b.mul(item_count, size));
    }
    let is_in_bounds = |b: &mut Builder, [index]: [Value; 1]| b.icmp(IntPredicate::Ult, index, count);
    build_while(b, [linear_id], is_in_bounds, |b, [index]| {
        body(b, index);
        [b.add(index, item_count)]
    });
}

/// Expands a call that reads `variable`, or the lane of it that `lane` or else the argument gives.
pub(super) fn expand_call(
    x: &mut Expander,
    variable: BuiltIn,
    lane: Option<u8>,
    ty: Ty,
    args: &[Arg],
) -> Result<Value> {
    let (variable_type, default) = get_type_and_default(variable, x.address_type());
    let index = match (lane, args) {
        (None, []) => None,
        (None, &[index]) if variable_type.is_vector() => Some(index),
        (Some(lane), []) if variable_type.is_vector() => Some(x.make_int32(lane.into())),
        (Some(_), []) => return Err(error!(Invalid, "builtin variable {variable:?} is a scalar and has no lanes")),
        _ => {
            return Err(x.make_count_range_error(
                args,
                0,
                Some(usize::from(lane.is_none() && variable_type.is_vector())),
            ));
        }
    };
    x.check_result_type(ty, TypeSet::INTS.with_lanes(&[if index.is_some() { 0 } else { variable_type.lanes() }]))?;
    let constant_index = index.and_then(|index| x.get_constant(index));
    if constant_index.is_some_and(|index| index >= variable_type.lanes()) {
        return Ok(x.int(ty, default));
    }
    let mut value = build_variable_load(x, variable);
    if let Some(index) = index {
        x.check_type(index, TypeSet::INTS.to_scalars())?;
        value = x.inst(Op::ExtractElement, variable_type.scalar(), &[value, index.value]);
        if constant_index.is_none() {
            let is_in_range = x.icmp_imm(IntPredicate::Ult, index.value, variable_type.lanes().into());
            let default = x.int(variable_type.scalar(), default);
            value = x.select(is_in_range, value, default);
        }
    }
    Ok(x.resize(value, ty, false))
}
