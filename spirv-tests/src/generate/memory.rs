//! Loads, stores and the memory intrinsics in every address space. Each accesses an object between canary bytes, which
//! are recorded with it.

use super::builder::{Builder, Value};
use super::numbers::Range;
use super::operands::Nondeterminism;
use super::template::Operation;
use super::types::{GENERIC, GLOBAL, LOCAL, PRIVATE, Ty, join_with_commas};

const CANARY_BYTES: usize = 8;

/// Initialized scratch memory.
pub(super) struct Region {
    /// The address of the object, after the leading canary.
    pub object: Value,
    base: Value,
    size: usize,
    /// The index of the region in `Program::outputs`, if it is in `%out`.
    output: Option<usize>,
}

impl Builder<'_> {
    /// Allocates `size` bytes in a random address space, with an alignment of exactly `align`, which is at most 8.
    pub fn allocate_region(&mut self, size: usize, align: usize) -> Region {
        let space = self.sampler.pick(&[GLOBAL, PRIVATE, PRIVATE, LOCAL]);
        let mut region = self.allocate_region_in(space, size, align);
        if self.sampler.is_chosen_one_in(4) {
            region.object = self.emit_cast("addrspacecast", region.object, &self.get_pointer_type(GENERIC));
        }
        region
    }

    /// Allocates `size` bytes with alignment `align` in address space `space`.
    pub fn allocate_region_in(&mut self, space: u8, size: usize, align: usize) -> Region {
        let start = CANARY_BYTES + align % 8;
        let bytes = Ty::Int(8).array(start + size + CANARY_BYTES);
        let size = bytes.store_size();
        let mut output = None;
        let base = match space {
            GLOBAL => {
                output = Some(self.program.outputs.len());
                self.allocate_output(size, "")
            }
            PRIVATE => self.emit_alloca(&bytes, 8),
            _ => {
                let (name, space) = (self.create_symbol("shared"), self.map_address_space(LOCAL));
                self.add_definition(format_args!("{name} = internal addrspace({space}) global {bytes} undef, align 8"));
                Value::new(Ty::Pointer(space), name)
            }
        };
        let noise = self.add_random_input(size);
        self.emit_memcpy(&base, &noise, size);
        Region { object: self.emit_byte_offset(&base, start), base, size, output }
    }

    /// Records all bytes of `region` as a result of `operation`.
    pub fn record_region(&mut self, region: Region, operation: &str) {
        let operation = format!("the memory around: {operation}");
        if let Some(output) = region.output {
            self.program.outputs[output].operation = operation;
        } else {
            let output = self.allocate_output(region.size, &operation);
            self.emit_memcpy(&output, &region.base, region.size);
        }
    }

    /// Zeroes an object whose bytes may differ between the host and the device.
    pub fn zero_object(&mut self, object: &Value, ty: &Ty) {
        let (name, size) = (object.ty.mangled_name(), ty.store_size());
        self.emit_line(format_args!("call void @llvm.memset.{name}.i64({object}, i8 0, i64 {size}, i1 false)"));
    }

    /// Records `object`: loaded as one value, or member by member through indices or byte offsets.
    pub fn record_object(&mut self, ty: &Ty, object: &Value, align: usize, operation: &str) {
        if !ty.is_aggregate() || self.sampler.is_chosen_one_in(3) {
            let whole = self.emit_load(ty, object, align);
            return self.record_value(whole, Nondeterminism::None, operation);
        }
        for leaf in ty.collect_leaves() {
            let address = self.emit_member_address(ty, object, &leaf.path, leaf.offset);
            let member = self.emit_load(&leaf.ty, &address, 1 << (align | leaf.offset).trailing_zeros());
            self.record_value(member, Nondeterminism::None, operation);
        }
    }

    fn emit_member_address(&mut self, ty: &Ty, object: &Value, path: &[usize], offset: usize) -> Value {
        if self.sampler.is_chosen_one_in(2) {
            return self.emit_byte_offset(object, offset);
        }
        let (mut outer, mut indices) = (ty.clone(), vec![Value::new(Ty::Int(64), 0)]);
        for &index in path {
            indices.push(if matches!(outer, Ty::Array(..)) {
                let index_type = self.pick_int_type_between(3, 128);
                self.generate_in_range(&index_type, Range::Exactly(index))
            } else {
                Value::new(Ty::Int(32), index)
            });
            outer = outer.members().swap_remove(index);
        }
        self.emit(&object.ty, format_args!("getelementptr inbounds {ty}, {object}, {}", join_with_commas(indices)))
    }

    /// Stores a random value to `object`, as one value or member by member.
    pub fn fill_object(&mut self, ty: &Ty, object: &Value, align: usize) {
        if !ty.is_aggregate() || !self.sampler.is_chosen_one_in(3) {
            let (value, volatile) = (self.generate_value(ty), self.sampler.pick(&["", "", "volatile "]));
            return self.emit_line(format_args!("store {volatile}{value}, {object}, align {align}"));
        }
        for leaf in ty.collect_leaves() {
            let (address, member) =
                (self.emit_member_address(ty, object, &leaf.path, leaf.offset), self.generate_value(&leaf.ty));
            self.emit_store(&member, &address, 1 << (align | leaf.offset).trailing_zeros());
        }
    }
}

/// Stores a value of a random type between canary bytes, and loads it back.
pub(super) fn generate_store_and_load(builder: &mut Builder) {
    let ty = if builder.sampler.is_chosen_one_in(3) { builder.pick_int_type() } else { builder.pick_memory_type() };
    let align = builder.sampler.pick(&[8, 4, 2, 1]);
    let operation = format!("store and load of {ty}, align {align}");
    let region = builder.allocate_region(ty.store_size(), align);
    builder.fill_object(&ty, &region.object, align);
    builder.record_object(&ty, &region.object, align, &operation);
    // Padding and addresses are not comparable.
    if ty.is_aggregate() || ty.contains_pointer() || ty.bits() % 8 != 0 {
        builder.zero_object(&region.object, &ty);
    }
    builder.record_region(region, &operation);
}

/// Stores a value in an alloca of its type, and copies it to a second alloca.
pub(super) fn generate_variable_copy(builder: &mut Builder) {
    let ty = builder.pick_memory_type();
    let (align, size) = (ty.align(), ty.store_size());
    let (first, second) = (builder.emit_alloca(&ty, align), builder.emit_alloca(&ty, align));
    builder.emit_line(format_args!("call void @llvm.lifetime.start.p0({first})"));
    builder.fill_object(&ty, &first, align);
    builder.emit_memcpy(&second, &first, size);
    builder.emit_line(format_args!("call void @llvm.lifetime.end.p0({first})"));
    builder.record_object(&ty, &second, align, &format!("a copy of a variable of {ty}"));
}

/// Generates a `memset` or `memmove` that is too long to unroll.
pub(super) fn generate_long_transfer(builder: &mut Builder) {
    let (length, shift) = (builder.sampler.sample_between(200, 3000), builder.sampler.sample_between(1, 16));
    let region = builder.allocate_region(length + shift, 8);
    let mut ends = [region.object.clone(), builder.emit_byte_offset(&region.object, shift)];
    builder.sampler.shuffle(&mut ends);
    let ([to, from], pointer) = (ends, region.object.ty.mangled_name());
    let length = builder.generate_in_range(&Ty::Int(64), Range::Exactly(length));
    let operation = if builder.sampler.is_chosen_one_in(2) {
        format!("call void @llvm.memmove.{pointer}.{pointer}.i64({to}, {from}, {length}, i1 false)")
    } else {
        format!(
            "call void @llvm.memset.{pointer}.i64({to}, {}, {length}, i1 false)",
            builder.generate_value(&Ty::Int(8))
        )
    };
    builder.emit_line(&operation);
    builder.record_region(region, &operation);
}

/// `T` is a vector with byte-addressable lanes, and `U` is an index type.
fn pick_addressable_vector(builder: &mut Builder) -> (Ty, Ty) {
    let scalar = builder.pick_number_type();
    let scalar = if scalar.width() > 128 { Ty::Int(128) } else { scalar.storage_type() };
    (builder.pick_vector_of(scalar), builder.pick_int_type_between(7, 64))
}

/// `T` is a length, and `U` a scalar or vector of whole bytes.
fn pick_length_types(builder: &mut Builder) -> (Ty, Ty) {
    let scalar = Ty::Int(builder.pick_int_type_between(1, 64).width().next_multiple_of(8));
    let u =
        if builder.sampler.is_chosen_one_in(2) { scalar.vector(builder.sampler.sample_between(1, 5)) } else { scalar };
    (Ty::Int(builder.sampler.pick(&[64, 32])), u)
}

#[rustfmt::skip]
pub(super) const OPERATIONS: &[Operation] = &[
    (pick_addressable_vector, "T", "call $T @llvm.masked.load.$t.$p($P align #(1|8) {memory}, $B {any:B}, $T {any})"),
    (pick_addressable_vector, "", "call void @llvm.masked.store.$t.$p($T {any}, $P align #(1|8) {memory}, $B {any:B})"),
    (pick_addressable_vector, "T", "call $T @llvm.masked.expandload.$t(ptr {private}, $B {any:B}, $T {any})"),
    (pick_addressable_vector, "", "call void @llvm.masked.compressstore.$t($T {any}, ptr {private}, $B {any:B})"),
    // Disabled lanes hold null, so an access to one faults.
    (pick_addressable_vector, "T", "%m = freeze $B {any:B}; %a = getelementptr $E, $P {memory}, $W {lane:W}; \
                        %b = select $B %m, $Q %a, $Q zeroinitializer; \
                        call $T @llvm.masked.gather.$t.$q($Q align 1 %b, $B %m, $T {any})"),
    (pick_addressable_vector, "", "%m = freeze $B {any:B}; %a = getelementptr $E, $P {memory}, $L {lane:L}; \
                       %b = select $B %m, $Q %a, $Q zeroinitializer; \
                       call void @llvm.masked.scatter.$t.$q($T {any}, $Q align 1 %b, $B %m)"),
    (pick_addressable_vector, "E", "store $T {any}, $P {memory}, align 8; %a = getelementptr $E, $P {memory}, $U {lane:U}; \
                        load $E, $P %a, align 1"),
    (pick_length_types, "U", "%a = getelementptr i8, $P {memory}, $T {length}; load #(|volatile )$U, $P %a, align 1"),
    (pick_length_types, "", "%a = getelementptr i8, $P {memory}, $T {length}; %b = trunc i32 {any:J} to i8; \
                   call void @llvm.memset.$p.$t($P %a, i8 #(%b|%b|0|-85), $T #({length}|{fixedlength}), \
                   i1 #(false|true))"),
    (pick_length_types, "", "call void @llvm.memset.inline.$p.$t($P align 8 {memory}, i8 90, $T {fixedlength}, i1 false)"),
    (pick_length_types, "", "%a = getelementptr i8, $P {memory}, $T {length}; %b = getelementptr i8, $P {memory}, $T {length}; \
                   call void @llvm.memmove.$p.$p.$t($P %a, $P %b, $T #({length}|{fixedlength}|0), i1 #(false|true))"),
    (pick_length_types, "", "%a = getelementptr i8, $P {memory}, i64 #(4|8|16); \
                   call void @llvm.memmove.$p.$p.$t($P align 4 %a, $P align 8 {memory}, $T {length}, i1 false)"),
    (pick_length_types, "", "%a = getelementptr i8, $P {memory}, i64 40; \
                   call void @llvm.memcpy.$p.$p.$t($P #(|align 8 )%a, $P #(|align 8 ){memory}, $T {length}, i1 false)"),
    (pick_length_types, "", "%a = getelementptr i8, $P {memory}, i64 40; \
                   call void @llvm.memcpy.inline.$p.$p.$t($P {memory}, $P %a, $T {fixedlength}, i1 false)"),
];
