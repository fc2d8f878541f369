//! Operands and results. Operands are loaded from `%in`, so that no optimizer can fold them, and results are stored to
//! `%out`.
//!
//! Every value is fully defined. Every pointer value points at one of the first [`POINTEE_BYTES`] bytes of `%in`, or of
//! their private copy `%stack`, so it is always dereferenceable.

use num_bigint::BigUint;

use super::Output;
use super::builder::{Builder, Value};
use super::numbers::{self, Range};
use super::types::{PRIVATE, Ty, join_with_commas};

pub(super) const POINTEE_BYTES: usize = 16;

/// The parts of a floating-point result that LLVM leaves unspecified.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Nondeterminism {
    None,
    /// The sign and payload of a NaN.
    Nan,
    /// The sign and payload of a NaN, and the sign of a zero.
    NanAndZero,
}

impl Builder<'_> {
    /// Defines and initializes `%stack` in the current function.
    pub fn emit_stack_buffer(&mut self) {
        self.emit_line(format_args!("%stack = alloca [{POINTEE_BYTES} x i8], align 8"));
        let contents = self.add_random_input(POINTEE_BYTES);
        self.emit_memcpy(&Value::new(Ty::Pointer(PRIVATE), "%stack"), &contents, POINTEE_BYTES);
    }

    /// Records `value`, which has no unspecified bits, as the result of `operation`.
    pub fn record_exact(&mut self, value: Value, operation: &str) {
        self.record_value(value, Nondeterminism::None, operation);
    }

    /// The address of `bytes`, which are added to the input.
    pub fn add_input_bytes(&mut self, bytes: &[u8]) -> Value {
        let start = self.program.input.len().next_multiple_of(8);
        self.program.input.resize(start, 0);
        self.program.input.extend(bytes);
        self.emit_byte_offset(&self.get_buffer("%in"), start)
    }

    /// The address of `count` arbitrary bytes of input.
    pub fn add_random_input(&mut self, count: usize) -> Value {
        let (first, stride) = (self.sampler.sample_below(256), self.sampler.sample_below(128) * 2 + 1);
        let bytes: Vec<u8> = (0..count).map(|index| (first + index * stride + index / 256) as u8).collect();
        self.add_input_bytes(&bytes)
    }

    /// Adds an array of `lanes` to the input, in the storage type of `ty` with random padding bits, and returns its
    /// address.
    pub fn add_input_lanes(&mut self, ty: &Ty, lanes: &[BigUint]) -> Value {
        let (width, stored) = (ty.width(), ty.storage_type().width());
        let mut bytes = Vec::new();
        for lane in lanes {
            let end = bytes.len() + stored / 8;
            bytes.extend((numbers::generate_bits(&mut self.sampler, stored - width) << width | lane).to_bytes_le());
            bytes.resize(end, 0);
        }
        self.add_input_bytes(&bytes)
    }

    pub fn load_input(&mut self, ty: &Ty, address: &Value) -> Value {
        let storage_type = ty.storage_type();
        let stored = self.emit_load(&storage_type, address, storage_type.scalar().align());
        self.emit_cast("trunc", stored, ty)
    }

    fn generate_lanes(&mut self, ty: &Ty, range: Range) -> Vec<BigUint> {
        (0..ty.lanes()).map(|_| numbers::generate_lane(&mut self.sampler, ty, range)).collect()
    }

    /// A scalar or vector of numbers that is known only at run time.
    pub fn generate_input(&mut self, ty: &Ty, range: Range) -> Value {
        let lanes = self.generate_lanes(ty, range);
        let address = self.add_input_lanes(ty, &lanes);
        self.load_input(ty, &address)
    }

    /// A constant of a type that holds no pointer.
    pub fn generate_constant(&mut self, ty: &Ty, range: Range) -> Value {
        if matches!(range, Range::Any) && self.sampler.is_chosen_one_in(12) {
            return Value::new(ty.clone(), "zeroinitializer");
        }
        if ty.is_aggregate() {
            let members: Vec<_> = ty.members().iter().map(|member| self.generate_constant(member, range)).collect();
            return Value::new(ty.clone(), ty.format_members(members));
        }
        let lanes = self.generate_lanes(ty, range);
        if !ty.is_vector() || self.sampler.is_chosen_one_in(3) {
            return make_splat(ty, &lanes[0]);
        }
        Value::new(ty.clone(), ty.format_members(lanes.iter().map(|lane| make_splat(ty.scalar(), lane))))
    }

    /// An input or a constant within `range`.
    pub fn generate_in_range(&mut self, ty: &Ty, range: Range) -> Value {
        if self.sampler.is_chosen_one_in(5) {
            self.generate_constant(ty, range)
        } else {
            self.generate_input(ty, range)
        }
    }

    /// Any value of `ty`: an earlier result, an input or a constant.
    pub fn generate_value(&mut self, ty: &Ty) -> Value {
        let earlier: Vec<_> =
            self.function.available_values.iter().rev().filter(|value| value.ty == *ty).take(4).collect();
        let choice = self.sampler.sample_below(6);
        match ty.scalar() {
            _ if choice < earlier.len() => earlier[choice].clone(),
            Ty::Pointer(_) => self.generate_pointer(ty),
            _ if !ty.is_aggregate() => self.generate_in_range(ty, Range::Any),
            _ if !ty.contains_pointer() && self.sampler.is_chosen_one_in(5) => self.generate_constant(ty, Range::Any),
            _ => self.generate_aggregate(ty),
        }
    }

    fn generate_aggregate(&mut self, ty: &Ty) -> Value {
        let mut whole = Value::new(ty.clone(), self.sampler.pick(&["poison", "undef", "zeroinitializer"]));
        for (index, member) in ty.members().iter().enumerate() {
            let member = self.generate_value(member);
            whole = self.emit(ty, format_args!("insertvalue {whole}, {member}, {index}"));
        }
        whole
    }

    fn generate_pointer(&mut self, ty: &Ty) -> Value {
        let private = match ty.scalar() {
            Ty::Pointer(PRIVATE) if !self.is_flat() => true,
            scalar if *scalar == self.get_buffer("%in").ty && !self.is_flat() => false,
            _ => self.sampler.is_chosen_one_in(2),
        };
        let base = if private { Value::new(Ty::Pointer(PRIVATE), "%stack") } else { self.get_buffer("%in") };
        let (element, stride) = self.sampler.pick(&[("i8", 1), ("i16", 2), ("[3 x i8]", 3), ("{ i8, i16 }", 4)]);
        let index = ty.with_scalar(self.pick_int_type_between(5, 128));
        let index = self.generate_in_range(&index, Range::Below(POINTEE_BYTES / stride));
        let flags = self.sampler.pick(&["", "inbounds ", "inbounds nuw "]);
        let derived = ty.with_scalar(base.ty.clone());
        let derived = self.emit(&derived, format_args!("getelementptr {flags}{element}, {base}, {index}"));
        self.emit_cast("addrspacecast", derived, ty)
    }

    /// Replaces NaNs in `value`, and zeros too for `NanAndZero`, with a canonical value.
    pub fn canonicalize_float(&mut self, mut value: Value, nondeterminism: Nondeterminism) -> Value {
        let ty = value.ty.clone();
        if nondeterminism == Nondeterminism::None || !matches!(ty.scalar(), Ty::Float(_)) {
            return value;
        }
        let cases = [("uno", numbers::get_quiet_nan(&ty)), ("oeq", BigUint::ZERO)];
        for (predicate, canonical) in &cases[..if nondeterminism == Nondeterminism::Nan { 1 } else { 2 }] {
            let is_unspecified =
                self.emit(&ty.with_scalar(Ty::Int(1)), format_args!("fcmp {predicate} {value}, zeroinitializer"));
            value = self.emit(&ty, format_args!("select {is_unspecified}, {}, {value}", make_splat(&ty, canonical)));
        }
        value
    }

    /// The address of `size` new bytes of output, which a report attributes to `operation`.
    pub fn allocate_output(&mut self, size: usize, operation: &str) -> Value {
        let start = self.program.output_size();
        self.program.outputs.push(Output { bytes: start..start + size, operation: operation.to_owned() });
        self.emit_byte_offset(&self.get_buffer("%out"), start)
    }

    /// Records `value` as the result of `operation`, and makes it available as an operand.
    pub fn record_value(&mut self, value: Value, nondeterminism: Nondeterminism, operation: &str) {
        if !value.ty.is_aggregate() {
            let value = self.canonicalize_float(value, nondeterminism);
            self.store_result(value.clone(), operation);
            return self.function.available_values.push(value);
        }
        for leaf in value.ty.collect_leaves() {
            let member = self.emit(&leaf.ty, format_args!("extractvalue {value}, {}", join_with_commas(&leaf.path)));
            self.record_value(member, nondeterminism, operation);
        }
        if nondeterminism == Nondeterminism::None {
            self.function.available_values.push(value);
        }
    }

    fn store_result(&mut self, value: Value, operation: &str) {
        match &value.ty {
            // Addresses differ between the host and the device, so the pointee is recorded.
            Ty::Pointer(_) => {
                let target = self.emit_load(&Ty::Int(8), &value, 1);
                self.store_result(target, operation);
            }
            Ty::Vector(lanes, pointer) if value.ty.contains_pointer() => {
                for lane in (0..*lanes).rev().step_by(lanes.div_ceil(4)) {
                    let pointer = self.emit(pointer, format_args!("extractelement {value}, i32 {lane}"));
                    self.store_result(pointer, operation);
                }
            }
            ty => {
                let (storage_type, extension) = (ty.storage_type(), self.sampler.pick(&["zext", "sext"]));
                let stored = self.emit_cast(extension, value, &storage_type);
                let address = self.allocate_output(storage_type.store_size(), operation);
                self.emit_store(&stored, &address, storage_type.scalar().align());
            }
        }
    }
}

/// The constant of `ty` with these bits in every lane.
pub(super) fn make_splat(ty: &Ty, bits: &BigUint) -> Value {
    let lane = numbers::format_literal(ty, bits);
    Value::new(ty.clone(), if ty.is_vector() { format!("splat ({} {lane})", ty.scalar()) } else { lane })
}
