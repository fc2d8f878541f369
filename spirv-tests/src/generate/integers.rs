//! Operations on integers of any width, and on vectors of them.

use super::builder::Builder;
use super::template::{Operation, pick_common_shape};
use super::types::Ty;

fn pick_ints(builder: &mut Builder) -> (Ty, Ty) {
    let (t, u) = (builder.pick_int_type(), builder.pick_int_type_between(2, 130));
    pick_common_shape(builder, t, u)
}

fn pick_width_between<const LOW: usize, const HIGH: usize>(builder: &mut Builder) -> (Ty, Ty) {
    let t = builder.pick_int_type_between(LOW, HIGH);
    pick_common_shape(builder, t.clone(), t)
}

/// The host cannot take a funnel shift's amount modulo an odd width of more than 128 bits.
fn pick_funnel_shift_types(builder: &mut Builder) -> (Ty, Ty) {
    let t = Ty::Int(Some(builder.pick_int_type().width()).filter(|&bits| bits <= 128).unwrap_or(256));
    pick_common_shape(builder, t.clone(), t)
}

/// The host divides only scalars in fixed point, and only up to 64 bits.
fn pick_fixed_division_types(builder: &mut Builder) -> (Ty, Ty) {
    let t = builder.pick_int_type_between(3, 64);
    (t.clone(), t)
}

fn pick_bswap_types(builder: &mut Builder) -> (Ty, Ty) {
    let t = Ty::Int(builder.pick_int_type().width().next_multiple_of(16));
    pick_common_shape(builder, t.clone(), t)
}

/// `U` is wider than `T`.
fn pick_extension_types(builder: &mut Builder) -> (Ty, Ty) {
    let t = builder.pick_int_type();
    let u = builder.pick_int_type_between(t.width() + 1, t.width() + 130);
    pick_common_shape(builder, t, u)
}

#[rustfmt::skip]
pub(super) const OPERATIONS: &[Operation] = &[
    (pick_ints, "T", "#(add|sub|mul|and|or|xor) $T {any}, {any}"),
    (pick_ints, "T", "#(add nuw nsw|mul nuw|mul nsw|sub nsw) $T {short}, {short}"),
    (pick_ints, "T", "#(udiv|urem) $T {any}, {nonzero}"),
    (pick_width_between::<2, 400>, "T", "#(sdiv|srem) $T {any}, {divisor}"),
    (pick_ints, "T", "#(sdiv|srem) $T {nonnegative}, {nonzero}"),
    (pick_ints, "T", "#(shl|lshr|ashr) $T {any}, {amount}"),
    (pick_ints, "T", "%a = shl $T {any}, {scale}; #(lshr|ashr) exact $T %a, {scale}"),
    (pick_ints, "B", "icmp #(eq|ne|ult|ule|ugt|uge|slt|sle|sgt|sge) $T {any}, {any}"),
    (pick_ints, "B", "%a = freeze $T {any}; %b = shl $T {one}, {amount}; %c = xor $T %a, %b; \
                 icmp #(eq|ult|uge|slt|sge) $T %a, %c"),
    (pick_ints, "T", "select $B {any:B}, $T {any}, $T {any}"),
    (pick_extension_types, "U", "#(zext|sext) $T {any} to $U"),
    (pick_extension_types, "U", "zext nneg $T {nonnegative} to $U"),
    (pick_extension_types, "T", "trunc $U {any:U} to $T"),
    // The padding bits above an illegal width are unspecified between the two operations of each of these.
    (pick_ints, "T", "%a = #(add|sub|mul) $T {any}, {any}; #(lshr|ashr) $T %a, {amount}"),
    (pick_ints, "B", "%a = #(add|sub|mul) $T {any}, {any}; icmp #(eq|ult|sgt) $T %a, {any}"),
    (pick_extension_types, "T", "%a = #(zext|sext) $T {any} to $U; %b = #(zext|sext) $T {any} to $U; %c = #(mul|add) $U %a, %b; \
                     %d = lshr $U %c, {amount:U}; trunc $U %d to $T"),

    (pick_ints, "TB", "call $R @llvm.#(sadd|uadd|ssub|usub|smul|umul).with.overflow.$t($T {any}, $T {any})"),
    (pick_ints, "T", "call $T @llvm.#(sadd|uadd|ssub|usub).sat.$t($T {any}, $T {any})"),
    (pick_ints, "T", "call $T @llvm.#(sshl|ushl).sat.$t($T {any}, $T {amount})"),
    (pick_ints, "T", "call $T @llvm.#(smin|smax|umin|umax).$t($T {any}, $T {any})"),
    (pick_ints, "U", "call $U @llvm.#(scmp|ucmp).$u.$t($T {any}, $T {any})"),
    (pick_ints, "T", "call $T @llvm.#(abs|ctlz|cttz).$t($T {any}, i1 false)"),
    (pick_ints, "T", "call $T @llvm.#(ctlz|cttz).$t($T {nonzero}, i1 true)"),
    (pick_ints, "T", "%a = sub $T {short}, {nonnegative}; call $T @llvm.abs.$t($T %a, i1 true)"),
    (pick_ints, "T", "call $T @llvm.#(ctpop|bitreverse).$t($T {any})"),
    (pick_width_between::<1, 64>, "T", "call $T @llvm.clmul.$t($T {any}, $T {any})"),
    (pick_bswap_types, "T", "call $T @llvm.bswap.$t($T {any})"),
    (pick_ints, "T", "call $T @llvm.#(fshl|fshr).$t($T {any}, $T {any}, $T {scale})"),
    (pick_funnel_shift_types, "T", "call $T @llvm.#(fshl|fshr).$t($T {any}, $T {any}, $T #({any}|{amount}))"),
    (pick_funnel_shift_types, "T", "%a = freeze $T {any}; call $T @llvm.#(fshl|fshr).$t($T %a, $T %a, $T {any})"),

    // The rounding direction of fixed-point operations is unspecified, so these operands give exact results.
    (pick_width_between::<2, 64>, "T", "%a = shl $T {any}, {scale}; \
                            call $T @llvm.#(smul|umul).fix.sat.$t($T %a, $T {any}, i32 $S)"),
    (pick_width_between::<2, 128>, "T", "%a = shl $T {short}, {halfscale}; \
                             call $T @llvm.#(smul|umul).fix.$t($T %a, $T {short}, i32 $H)"),
    (pick_fixed_division_types, "T", "%a = or $T {short}, {one}; %b = mul $T %a, {short}; \
                            call $T @llvm.#(sdiv|udiv).fix.$t($T %b, $T %a, i32 $H)"),
    (pick_fixed_division_types, "T", "%a = or $T {short}, {one}; %b = mul $T %a, {short}; \
                            call $T @llvm.udiv.fix.sat.$t($T %b, $T %a, i32 $S)"),
    (pick_fixed_division_types, "T", "%a = or $T {short}, {one}; %b = sub $T {short}, {short}; %c = mul $T %a, %b; \
                            call $T @llvm.sdiv.fix.sat.$t($T %c, $T %a, i32 $S)"),
];
