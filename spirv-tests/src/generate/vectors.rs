//! Vector operations and bitcasts, and operations on pointers and on values of any type.

use super::builder::Builder;
use super::operands::Nondeterminism;
use super::template::{self, Operation};
use super::types::{Ty, join_with_commas};

/// `U` is an index that can hold any lane's number.
fn pick_vectors(builder: &mut Builder) -> (Ty, Ty) {
    let scalar = builder.pick_scalar_type();
    (builder.pick_vector_of(scalar), builder.pick_int_type_between(6, 128))
}

fn pick_int_vectors(builder: &mut Builder) -> (Ty, Ty) {
    let scalar = builder.pick_int_type();
    (builder.pick_vector_of(scalar.clone()), scalar)
}

fn pick_byte_vectors(builder: &mut Builder) -> (Ty, Ty) {
    let (t, u) = pick_int_vectors(builder);
    (t.storage_type(), u.storage_type())
}

/// `U` is twice as long as `T`.
fn pick_double_length(builder: &mut Builder) -> (Ty, Ty) {
    let scalar = builder.pick_number_type();
    let t = builder.pick_vector_of(scalar.clone());
    (t.clone(), scalar.vector(2 * t.lanes()))
}

/// Like `pick_double_length`, for operations that the host lowers through memory, where it miscompiles lanes that are
/// not whole bytes.
fn pick_double_length_bytes(builder: &mut Builder) -> (Ty, Ty) {
    let (t, u) = pick_double_length(builder);
    (t.storage_type(), u.storage_type())
}

/// The host cannot compress a single lane.
fn pick_compress_types(builder: &mut Builder) -> (Ty, Ty) {
    let (t, u) = pick_byte_vectors(builder);
    (u.clone().vector(t.lanes().max(2)), u)
}

/// `U` is an integer with a bit for each lane of `T`.
fn pick_mask_types(builder: &mut Builder) -> (Ty, Ty) {
    let t = pick_int_vectors(builder).0;
    (t.clone(), Ty::Int(t.lanes()))
}

fn pick_bitcast_mask_types(builder: &mut Builder) -> (Ty, Ty) {
    let (t, u) = pick_mask_types(builder);
    if t.with_scalar(Ty::Int(1)).is_host_layout_correct() {
        (t, u)
    } else {
        (t.scalar().clone().vector(32), Ty::Int(32))
    }
}

/// `T` and `U` have the same size in bits.
fn pick_bitcast_types(builder: &mut Builder) -> (Ty, Ty) {
    let scalar = builder.pick_number_type();
    let first = builder.pick_shape(scalar);
    let bits = first.bits();
    let mut others = vec![Ty::Int(bits)];
    for lanes in (1..=64).filter(|&lanes| bits.is_multiple_of(lanes)) {
        others.push(Ty::Int(bits / lanes).vector(lanes));
        if matches!(bits / lanes, 16 | 32 | 64) {
            others.push(Ty::Float(bits / lanes).vector(lanes));
        }
    }
    if matches!(bits, 16 | 32 | 64) {
        others.push(Ty::Float(bits));
    }
    // The host cannot select a bitcast between `half` and `<16 x i1>`.
    let is_half_and_mask = |a: &Ty, b: &Ty| *a.scalar() == Ty::Float(16) && *b == Ty::Int(1).vector(16);
    others.retain(|other| {
        other.is_host_layout_correct() && !is_half_and_mask(&first, other) && !is_half_and_mask(other, &first)
    });
    let second = builder.sampler.pick(&others);
    if first.is_host_layout_correct() && builder.sampler.is_chosen_one_in(2) {
        (second, first)
    } else {
        (first, second)
    }
}

/// `U` is an index of the same shape as the pointers `T`.
fn pick_pointers(builder: &mut Builder) -> (Ty, Ty) {
    let (pointer, index) = (builder.pick_pointer_type(), builder.pick_int_type_between(8, 64));
    let t = builder.pick_shape(pointer);
    (t.clone(), t.with_scalar(index))
}

/// `U` is an integer that can hold the address `T`.
fn pick_address_types(builder: &mut Builder) -> (Ty, Ty) {
    let (t, wide) = (pick_pointers(builder).0, builder.pick_int_type_between(64, 128));
    (t.clone(), t.with_scalar(if t.lanes() > 4 { Ty::Int(64) } else { wide }))
}

fn pick_values(builder: &mut Builder) -> (Ty, Ty) {
    (builder.pick_value_type(), builder.pick_int_type())
}

#[rustfmt::skip]
pub(super) const OPERATIONS: &[Operation] = &[
    (pick_vectors, "E", "extractelement $T {any}, $U {lane:U}"),
    (pick_vectors, "T", "insertelement $T {any}, $E {any:E}, $U {lane:U}"),
    // A lane out of range gives poison, which is harmless while nothing depends on it.
    (pick_vectors, "E", "%i = or i32 {length:J}, #(64|-64); %a = extractelement $T {any}, i32 %i; \
                    %c = icmp ult i32 %i, 64; select i1 %c, $E %a, $E {any:E}"),
    (pick_vectors, "T", "%i = freeze i32 {length:J}; %a = insertelement $T {any}, $E {any:E}, i32 %i; \
                    %c = icmp ule i32 %i, $N; select i1 %c, $T %a, $T {any}"),
    (pick_vectors, "T", "%a = insertelement $T poison, $E {any:E}, i32 0; \
                    shufflevector $T %a, $T poison, $W zeroinitializer"),
    (pick_vectors, "T", "select $B {any:B}, $T {any}, $T {any}"),
    (pick_vectors, "T", "call $T @llvm.vector.reverse.$t($T {any})"),
    (pick_vectors, "T", "call $T @llvm.vector.splice.#(left|right).$t($T {any}, $T {any}, i32 $N)"),
    (pick_compress_types, "T", "call $T @llvm.experimental.vector.compress.$t($T {any}, $B {any:B}, $T {any})"),
    (pick_mask_types, "J", "call i32 @llvm.experimental.cttz.elts.i32.$b($B {any:B}, i1 false)"),
    (pick_byte_vectors, "T", "%m = freeze $B {any:B}; %c = call $B @llvm.get.active.lane.mask.$b.i32(i32 0, i32 $N); \
                         %a = call $T @llvm.vp.#(add|mul|xor).$t($T {any}, $T {any}, $B %m, i32 $N); \
                         %k = and $B %m, %c; select $B %k, $T %a, $T {any}"),
    (pick_byte_vectors, "E", "call $E @llvm.vp.reduce.#(add|smax|umin).$t($E {any:E}, $T {any}, $B {any:B}, i32 {lane:J})"),
    (pick_double_length, "U", "call $U @llvm.vector.interleave2.$u($T {any}, $T {any})"),
    (pick_double_length, "TT", "call $R @llvm.vector.deinterleave2.$u($U {any:U})"),
    (pick_double_length, "T", "call $T @llvm.vector.extract.$t.$u($U {any:U}, i64 0)"),
    (pick_double_length_bytes, "U", "call $U @llvm.vector.insert.$u.$t($U {any:U}, $T {any}, i64 0)"),
    (pick_byte_vectors, "T", "call $T @llvm.stepvector.$t()"),
    (pick_int_vectors, "B", "call $B @llvm.get.active.lane.mask.$b.i32(i32 {lane:J}, i32 {length:J})"),
    (pick_int_vectors, "E", "call $E @llvm.vector.reduce.#(add|mul|and|or|xor|smin|smax|umin|umax).$t($T {any})"),
    (pick_mask_types, "I", "call i1 @llvm.vector.reduce.#(and|or|xor|add).$b($B {any:B})"),
    (pick_mask_types, "U", "%a = icmp #(slt|ugt) $T {any}, {any}; bitcast $B %a to $U"),
    (pick_bitcast_mask_types, "T", "%a = bitcast $U {any:U} to $B; select $B %a, $T {any}, $T {any}"),

    (pick_values, "T", "select i1 {any:I}, $T {any}, $T {any}"),
    (pick_values, "T", "freeze $T {any}"),
    (pick_values, "U", "%a = freeze $U #(poison|undef); %b = xor $U %a, {any:U}; xor $U %b, %a"),
    (pick_values, "U", "%a = freeze $U {nonzero:U}; %c = icmp ne $U %a, 0; call void @llvm.assume(i1 %c); \
                   call $U @llvm.expect.$u($U %a, $U 1)"),

    (pick_pointers, "T", "%i = freeze $U {length:U}; %j = sub $U zeroinitializer, %i; \
                     %a = getelementptr [3 x i16], $T {any}, $U %j, i32 1; \
                     %b = getelementptr <{ i32, i16 }>, $T %a, $U %i, i32 0; getelementptr i8, $T %b, i8 -2"),
    (pick_pointers, "B", "%a = freeze $T {any}; %b = getelementptr i8, $T %a, $U {length:U}; \
                     %c = getelementptr i8, $T %a, $U {length:U}; icmp #(eq|ne|ult|ule|ugt|uge) $T %b, %c"),
    (pick_pointers, "B", "icmp #(eq|ne) $T {any}, zeroinitializer"),
    (pick_pointers, "U", "%a = freeze $T {any}; %b = getelementptr { i8, i64 }, $T %a, $U {any:U}, i32 1; \
                     %c = ptrtoint $T %a to $U; %d = ptrtoint $T %b to $U; sub $U %d, %c"),
    (pick_pointers, "T", "%a = shl $L {one:L}, {one:L}; %m = sub $L zeroinitializer, %a; \
                     call $T @llvm.ptrmask.$t.$l($T {any}, $L %m)"),
    (pick_address_types, "T", "%a = ptrtoint $T {any} to $U; %b = xor $U %a, {one:U}; inttoptr $U %b to $T"),
];

/// A bitcast between any two types of one size. `opt` folds that of a constant wrongly if the lanes overlap.
pub(super) fn generate_bitcast(builder: &mut Builder) {
    template::generate_operation(
        builder,
        &[(pick_bitcast_types, "U", "bitcast $T {input} to $U")],
        Nondeterminism::None,
    );
}

/// A shuffle to any length. Lanes that the mask leaves poison are filled in afterwards.
pub(super) fn generate_shuffle(builder: &mut Builder) {
    let source = pick_vectors(builder).0;
    let ty = builder.pick_vector_of(source.scalar().clone());
    let (first, second) = (builder.generate_value(&source), builder.generate_value(&source));
    let poison_lane = builder.sampler.sample_below(3 * ty.lanes());
    let mask: Vec<_> = (0..ty.lanes())
        .map(|lane| {
            if lane == poison_lane {
                "i32 poison".into()
            } else {
                format!("i32 {}", builder.sampler.sample_below(2 * source.lanes()))
            }
        })
        .collect();
    let operation =
        format!("shufflevector {first}, {second}, {} {}", ty.with_scalar(Ty::Int(32)), ty.format_members(mask));
    let mut result = builder.emit(&ty, &operation);
    if poison_lane < ty.lanes() {
        let replacement = builder.generate_value(ty.scalar());
        result = builder.emit(&ty, format_args!("insertelement {result}, {replacement}, i32 {poison_lane}"));
    }
    builder.record_value(result, Nondeterminism::None, &operation);
}

/// Replaces a member, at any depth, of an aggregate.
pub(super) fn generate_insertvalue(builder: &mut Builder) {
    let ty = Ty::Struct {
        packed: builder.sampler.is_chosen_one_in(3),
        fields: vec![builder.pick_value_type(), builder.pick_int_type()],
    };
    let (mut member, mut path) = (ty.clone(), Vec::new());
    while !member.members().is_empty() && (path.is_empty() || !builder.sampler.is_chosen_one_in(3)) {
        let index = builder.sampler.sample_below(member.members().len());
        member = member.members().swap_remove(index);
        path.push(index);
    }
    let (whole, member) = (builder.generate_value(&ty), builder.generate_value(&member));
    let operation = format!("insertvalue {whole}, {member}, {}", join_with_commas(path));
    let result = builder.emit(&ty, &operation);
    builder.record_value(result, Nondeterminism::None, &operation);
}
