//! Atomic instructions on every type, ordering and scope. One work-item runs them, so this checks their results and the
//! bytes that they modify, not their atomicity.

use super::builder::{Builder, Value};
use super::operands::Nondeterminism;
use super::types::Ty;

const INTEGER_UPDATES: &[&str] = &[
    "add",
    "sub",
    "and",
    "nand",
    "or",
    "xor",
    "max",
    "min",
    "umax",
    "umin",
    "uinc_wrap",
    "udec_wrap",
    "usub_cond",
    "usub_sat",
];
const FLOAT_UPDATES: &[(&str, Nondeterminism)] = &[
    ("fadd", Nondeterminism::Nan),
    ("fsub", Nondeterminism::Nan),
    ("fmax", Nondeterminism::NanAndZero),
    ("fmin", Nondeterminism::NanAndZero),
    ("fmaximum", Nondeterminism::Nan),
    ("fminimum", Nondeterminism::Nan),
];
const ORDERINGS: &[&str] = &["monotonic", "acquire", "release", "acq_rel", "seq_cst"];
const READ_ORDERINGS: &[&str] = &["monotonic", "acquire", "seq_cst"];
const SCOPES: &[&str] = &[
    "",
    "syncscope(\"singlethread\") ",
    "syncscope(\"subgroup\") ",
    "syncscope(\"workgroup\") ",
    "syncscope(\"device\") ",
];

fn pick_ordering(builder: &mut Builder, orderings: &[&str]) -> String {
    format!("{}{}", builder.sampler.pick(SCOPES), builder.sampler.pick(orderings))
}

pub(super) fn generate_atomic(builder: &mut Builder) {
    let ty = match builder.sampler.sample_below(8) {
        0..4 => Ty::Int(builder.sampler.pick(&[32, 64, 8, 16])),
        4 | 5 => builder.pick_float_type(),
        6 => builder.pick_pointer_type(),
        _ => Ty::Float(builder.sampler.pick(&[16, 32])).vector(2),
    };
    let align = ty.align();
    let region = builder.allocate_region(align, align);
    let address = &region.object;
    let [old, new] = [(); 2].map(|()| {
        let any = builder.generate_value(&ty);
        builder.canonicalize_float(any, Nondeterminism::Nan)
    });
    builder.emit_store(&old, address, align);
    let is_float = matches!(ty.scalar(), Ty::Float(_));
    let (operation, nondeterminism) = match builder.sampler.sample_below(6) {
        0 if !ty.is_vector() => (emit_store_and_load(builder, address, &new), Nondeterminism::None),
        1 if !ty.is_vector() => (emit_atomicrmw(builder, "xchg", address, &new), Nondeterminism::None),
        _ if is_float => {
            let (name, nondeterminism) = builder.sampler.pick(FLOAT_UPDATES);
            (emit_atomicrmw(builder, name, address, &new), nondeterminism)
        }
        choice if choice == 2 || ty.contains_pointer() => {
            (emit_cmpxchg(builder, address, &old, &new), Nondeterminism::None)
        }
        _ => {
            let name = builder.sampler.pick(INTEGER_UPDATES);
            (emit_atomicrmw(builder, name, address, &new), Nondeterminism::None)
        }
    };
    let after = builder.emit_load(&ty, address, align);
    builder.record_value(after, nondeterminism, &format!("the value left by {operation}"));
    builder.zero_object(address, &ty);
    builder.record_region(region, &operation);
}

fn emit_and_record(builder: &mut Builder, ty: &Ty, operation: String) -> String {
    let result = builder.emit(ty, &operation);
    builder.record_value(result, Nondeterminism::None, &operation);
    operation
}

fn emit_atomicrmw(builder: &mut Builder, name: &str, address: &Value, operand: &Value) -> String {
    let (ordering, align) = (pick_ordering(builder, ORDERINGS), operand.ty.align());
    emit_and_record(builder, &operand.ty, format!("atomicrmw {name} {address}, {operand} {ordering}, align {align}"))
}

fn emit_store_and_load(builder: &mut Builder, address: &Value, new: &Value) -> String {
    let (ty, align) = (&new.ty, new.ty.align());
    let write = pick_ordering(builder, &["unordered", "monotonic", "release", "seq_cst"]);
    builder.emit_line(format_args!("store atomic {new}, {address} {write}, align {align}"));
    let (fence, read) = (pick_ordering(builder, &ORDERINGS[1..]), pick_ordering(builder, READ_ORDERINGS));
    builder.emit_line(format_args!("fence {fence}"));
    emit_and_record(builder, ty, format!("load atomic {ty}, {address} {read}, align {align}"))
}

fn emit_cmpxchg(builder: &mut Builder, address: &Value, old: &Value, new: &Value) -> String {
    let (success, failure) = (pick_ordering(builder, ORDERINGS), builder.sampler.pick(READ_ORDERINGS));
    let rest = format!("{new} {success} {failure}, align {}", new.ty.align());
    let pair = Ty::Struct { packed: false, fields: vec![new.ty.clone(), Ty::Int(1)] };
    if !builder.sampler.is_chosen_one_in(3) {
        let expected = if builder.sampler.is_chosen_one_in(2) { builder.generate_value(&old.ty) } else { old.clone() };
        return emit_and_record(builder, &pair, format!("cmpxchg {address}, {expected}, {rest}"));
    }
    // A weak `cmpxchg` may fail spuriously, so it is retried until it succeeds.
    let (retry, done) = (builder.make_unique_name("retry"), builder.make_unique_name("done"));
    let operation = format!("cmpxchg weak {address}, {old}, {rest}");
    builder.emit_line(format_args!("br label %{retry}"));
    builder.begin_block(&retry);
    let outcome = builder.emit(&pair, &operation);
    let swapped = builder.emit(&Ty::Int(1), format_args!("extractvalue {outcome}, 1"));
    builder.emit_line(format_args!("br {swapped}, label %{done}, label %{retry}"));
    builder.begin_block(&done);
    builder.record_value(outcome, Nondeterminism::None, &operation);
    operation
}
