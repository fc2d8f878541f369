//! Floating-point operations whose results OpenCL specifies exactly, in one table for each `Nondeterminism`.

use super::builder::Builder;
use super::template::{Operation, pick_common_shape};
use super::types::Ty;

fn pick_floats(builder: &mut Builder) -> (Ty, Ty) {
    pick_float_and_int::<1, 400>(builder)
}

/// `U` is an integer of `LOW` to `HIGH` bits.
fn pick_float_and_int<const LOW: usize, const HIGH: usize>(builder: &mut Builder) -> (Ty, Ty) {
    let (t, u) = (builder.pick_float_type(), builder.pick_int_type_between(LOW, HIGH));
    pick_common_shape(builder, t, u)
}

/// The host does not round to infinity an integer of more than 128 bits, so those become `double`.
fn pick_conversion_types(builder: &mut Builder) -> (Ty, Ty) {
    let (t, u) = pick_floats(builder);
    (if u.width() > 128 { t.with_scalar(Ty::Float(64)) } else { t }, u)
}

/// `U` is a C `int` or `long`.
fn pick_float_and_long(builder: &mut Builder) -> (Ty, Ty) {
    (builder.pick_float_type(), Ty::Int(builder.sampler.pick(&[64, 32])))
}

fn pick_doubles(builder: &mut Builder) -> (Ty, Ty) {
    pick_common_shape(builder, Ty::Float(64), Ty::Float(64))
}

/// `float` or `double`.
fn pick_float_or_double(builder: &mut Builder) -> (Ty, Ty) {
    let t = Ty::Float(builder.pick_float_type().width().max(32));
    pick_common_shape(builder, t.clone(), t)
}

/// `U` is wider than `T`.
fn pick_extension_types(builder: &mut Builder) -> (Ty, Ty) {
    let (t, u) = builder.sampler.pick(&[(32, 64), (16, 32), (16, 64)]);
    pick_common_shape(builder, Ty::Float(t), Ty::Float(u))
}

fn pick_vectors(builder: &mut Builder) -> (Ty, Ty) {
    let scalar = builder.pick_float_type();
    (builder.pick_vector_of(scalar.clone()), scalar)
}

#[rustfmt::skip]
pub(super) const EXACT: &[Operation] = &[
    (pick_floats, "B", "fcmp #(oeq|one|olt|ole|ogt|oge|ord|false) $T {any}, {any}"),
    (pick_floats, "B", "fcmp #(ueq|une|ult|ule|ugt|uge|uno|true) $T {any}, {any}"),
    (pick_floats, "B", "fcmp #(nnan|ninf|fast) #(oeq|une|olt|uge) $T {finite}, {finite}"),
    (pick_floats, "B", "call $B @llvm.is.fpclass.$t($T {any}, i32 #({classes:J}|{classes:J}|1|2|3|144|264|516))"),
    (pick_floats, "T", "fneg $T {any}"),
    (pick_floats, "T", "call $T @llvm.fabs.$t($T {any})"),
    (pick_floats, "T", "call $T @llvm.copysign.$t($T {any}, $T {any})"),
    (pick_conversion_types, "T", "#(sitofp|uitofp) $U {any:U} to $T"),
    (pick_floats, "U", "fptosi $T {signed} to $U"),
    (pick_floats, "U", "fptoui $T {unsigned} to $U"),
    (pick_float_and_int::<1, 128>, "U", "call $U @llvm.#(fptosi|fptoui).sat.$u.$t($T #({any}|{signed}|{unsigned}))"),
    (pick_float_and_long, "U", "call $U @llvm.#(lround|lrint).$u.$t($T {signed})"),
    (pick_float_and_int::<64, 64>, "U", "call $U @llvm.#(llrint|lrint).$u.$t($T {signed})"),
    (pick_float_and_long, "L", "call $L @llvm.llround.$l.$t($T {signed})"),
    (pick_floats, "TW", "call $R @llvm.frexp.$t.$w($T {finite})"),
];

#[rustfmt::skip]
pub(super) const ANY_NAN: &[Operation] = &[
    (pick_floats, "T", "#(fadd|fsub|fmul|frem) $T {any}, {any}"),
    (pick_floats, "T", "frem $T {finite}, {finite}"),
    // Without `contract`, the product is rounded before the sum.
    (pick_floats, "T", "%a = freeze $T {finite}; %b = fmul $T %a, %a; %c = fneg $T %b; %d = fmul $T %a, %a; fadd $T %d, %c"),
    (pick_floats, "T", "%a = fmul $T {any}, {any}; #(fadd|fsub) $T %a, {any}"),
    (pick_doubles, "T", "fdiv $T {any}, {any}"),
    (pick_doubles, "T", "%a = call $T @llvm.fabs.$t($T {finite}); call $T @llvm.sqrt.$t($T %a)"),
    (pick_float_or_double, "T", "call $T @llvm.fma.$t($T {any}, $T {any}, $T {any})"),
    (pick_floats, "T", "call $T @llvm.#(floor|ceil|trunc|rint|nearbyint|round|roundeven|canonicalize).$t($T {any})"),
    (pick_floats, "T", "call $T @llvm.#(minimum|maximum|minimumnum|maximumnum).$t($T {any}, $T {any})"),
    (pick_floats, "T", "%a = sub $W #({amount:W}|{classes:W}|{any:W}), {amount:W}; \
                   call $T @llvm.ldexp.$t.$w($T {any}, $W %a)"),
    (pick_float_or_double, "TT", "call $R @llvm.modf.$t($T {any})"),
    (pick_extension_types, "U", "fpext $T {any} to $U"),
    (pick_extension_types, "T", "fptrunc $U {any:U} to $T"),
    (pick_vectors, "E", "call $E @llvm.vector.reduce.#(fadd|fmul).$t($E {any:E}, $T #({any}|{finite}))"),
    (pick_vectors, "E", "call $E @llvm.vector.reduce.#(fminimum|fmaximum).$t($T #({any}|{finite}))"),
];

#[rustfmt::skip]
pub(super) const ANY_NAN_OR_ZERO: &[Operation] = &[
    (pick_floats, "T", "call $T @llvm.#(minnum|maxnum).$t($T {quiet}, $T {quiet})"),
    (pick_vectors, "E", "call $E @llvm.vector.reduce.#(fmin|fmax).$t($T {quiet})"),
    // Small integer values give the same result under any contraction or reassociation.
    (pick_floats, "T", "call $T @llvm.#(fmuladd|fma).$t($T {small}, $T {small}, $T {small})"),
    (pick_floats, "T", "%a = fmul #(fast|contract|nnan ninf) $T {small}, {small}; fadd #(fast|contract|nsz) $T %a, {small}"),
    (pick_vectors, "E", "call #(fast|reassoc|nnan) $E @llvm.vector.reduce.fadd.$t($E {small:E}, $T {small})"),
];
