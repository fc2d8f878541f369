//! `freeze` of undefined values. Each use gives the same result for every value that `freeze` may choose, but only if
//! all uses see the same value.

use super::builder::{Builder, Value};
use super::calls::{CalleeOptions, emit_call, emit_void_call};
use super::numbers::{Range, get_low_mask};
use super::operands::make_splat;
use super::types::{I1, I32, Ty};

/// Returns a value of `ty` that is undefined in at least one lane, and a description of its origin.
fn generate_undefined(builder: &mut Builder, ty: &Ty) -> (Value, &'static str) {
    let literal = Value::new(ty.clone(), builder.sampler.pick(&["poison", "undef"]));
    match builder.sampler.sample_below(6) {
        0 => {
            let storage_type = ty.storage_type();
            let variable = builder.emit_alloca(&storage_type, storage_type.align());
            (builder.load_input(ty, &variable), "uninitialized memory")
        }
        1 => {
            let options = CalleeOptions::pick(builder);
            (emit_call(builder, options, ty, [], |_, []| literal), "a returned value")
        }
        2 => {
            let (value, all_ones) = (builder.generate_input(ty, Range::Any), make_splat(ty, &get_low_mask(ty.width())));
            (builder.emit(ty, format_args!("shl {value}, {}", all_ones.name)), "an oversized shift")
        }
        3 => {
            let (condition, defined) =
                (builder.generate_input(&I1, Range::Any), builder.generate_input(ty, Range::Any));
            (builder.emit(ty, format_args!("select {condition}, {literal}, {defined}")), "a select")
        }
        4 if ty.is_vector() => {
            let lane = builder.generate_input(ty.scalar(), Range::Any);
            (builder.emit(ty, format_args!("insertelement {literal}, {lane}, i32 0")), "a partial vector")
        }
        _ => (literal, "a constant"),
    }
}

/// Freezes `undefined`, and records a result that does not depend on the chosen value.
fn freeze_and_use(builder: &mut Builder, undefined: &Value, origin: &str) {
    let frozen = builder.emit(&undefined.ty, format_args!("freeze {undefined}"));
    let operation = format!("freeze {undefined}, from {origin}");
    let ty = frozen.ty.scalar().clone();
    let frozen = if frozen.ty.is_vector() {
        let lane = builder.sampler.sample_below(frozen.ty.lanes());
        builder.emit(&ty, format_args!("extractelement {frozen}, i32 {lane}"))
    } else {
        frozen
    };
    let expected = builder.generate_input(&I32, Range::NonZero);
    match builder.sampler.sample_below(4) {
        // A branch on poison is undefined behavior, which lets a driver delete both arms. The volatile store keeps the
        // arms from being merged.
        0 => {
            let (condition, output) = (builder.emit_cast("trunc", frozen, &I1), builder.allocate_output(4, &operation));
            builder.emit_if_else(&condition, |builder, is_true| {
                let volatile = if is_true { "volatile " } else { "" };
                builder.emit_line(format_args!("store {volatile}{expected}, {output}, align 4"));
            });
        }
        // Two branches on one value: exactly one of the two additions runs.
        1 => {
            let (condition, sum) = (builder.emit_cast("trunc", frozen, &I1), builder.emit_alloca(&I32, 4));
            builder.emit_store(&Value::new(I32, 0), &sum, 4);
            for adding_arm in [true, false] {
                builder.emit_if_else(&condition, |builder, is_true| {
                    if is_true == adding_arm {
                        let old = builder.emit(&I32, format_args!("load volatile i32, {sum}, align 4"));
                        let new = builder.emit(&I32, format_args!("add {old}, {}", expected.name));
                        builder.emit_store(&new, &sum, 4);
                    }
                });
            }
            builder.record_object(&I32, &sum, 4, &operation);
        }
        // An index into a table whose two entries are equal.
        2 => {
            let (bit, table) = (builder.emit_cast("trunc", frozen, &I1), builder.add_input_bytes(&[90, 90]));
            let index = builder.emit_cast("zext", bit, &I32);
            let entry = builder.emit(&table.ty, format_args!("getelementptr inbounds i8, {table}, {index}"));
            builder.record_object(&Ty::Int(8), &entry, 1, &operation);
        }
        _ => {
            let (value, options) = (builder.generate_input(&ty, Range::Any), CalleeOptions::pick(builder));
            let sum = builder.emit(&ty, format_args!("add {value}, {}", frozen.name));
            let difference = emit_call(builder, options, &ty, [sum, frozen], |builder, [sum, frozen]| {
                builder.emit(&ty, format_args!("sub {sum}, {}", frozen.name))
            });
            builder.record_exact(difference, &operation);
        }
    }
}

/// Freezes an undefined value in the function that produces it, or in a callee that receives it.
pub(super) fn generate_freeze(builder: &mut Builder) {
    // The host makes `freeze` reliable up to 128 bits.
    let scalar = if builder.sampler.is_chosen_one_in(3) { I1 } else { builder.pick_int_type_between(1, 128) };
    let ty = if builder.sampler.is_chosen_one_in(4) { scalar.vector(builder.sampler.pick(&[2, 4])) } else { scalar };
    let (undefined, origin) = generate_undefined(builder, &ty);
    if builder.sampler.is_chosen_one_in(3) {
        return freeze_and_use(builder, &undefined, origin);
    }
    let options = CalleeOptions::pick(builder);
    emit_void_call(builder, options, [undefined], |builder, [received]| freeze_and_use(builder, &received, origin));
}
