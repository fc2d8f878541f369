//! The type handle. Scalars and vectors are encoded in the handle itself, so they need no table and mean the same in
//! every module. Two types are equal exactly when their handles are.

use crate::{Result, bail, limits};
use std::num::NonZeroU32;

/// A type. For a vector, the scalar queries (`kind`, `is_int`, `bits`) describe its lanes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
// An alignment of two lets an `Op` hold a type in six bytes.
#[repr(Rust, packed(2))]
pub struct Ty(NonZeroU32);

/// The kind of a scalar, or of a vector's lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum TyKind {
    Void = 1,
    Label,
    Metadata,
    Token,
    Int,
    Half,
    BFloat,
    Float,
    Double,
    X86Fp80,
    Fp128,
    PpcFp128,
    Ptr,
    /// An array, struct, function or target extension type: see [`Pool::compound`](crate::Pool::compound).
    Compound,
}

// From the low end: 4 bits of kind, then either 14 of width or address space and 14 of lanes, or a table index.
const KIND_BITS: u32 = 4;
const LANES_SHIFT: u32 = 18;
const SCALAR_MASK: u32 = (1 << LANES_SHIFT) - 1;

#[allow(missing_docs)]
impl Ty {
    pub const VOID: Self = Self::new(TyKind::Void, 0);
    pub const LABEL: Self = Self::new(TyKind::Label, 0);
    pub const METADATA: Self = Self::new(TyKind::Metadata, 0);
    pub const TOKEN: Self = Self::new(TyKind::Token, 0);
    pub const I1: Self = Self::int(1);
    pub const I8: Self = Self::int(8);
    pub const I16: Self = Self::int(16);
    pub const I32: Self = Self::int(32);
    pub const I64: Self = Self::int(64);
    pub const HALF: Self = Self::new(TyKind::Half, 16);
    pub const BFLOAT: Self = Self::new(TyKind::BFloat, 16);
    pub const FLOAT: Self = Self::new(TyKind::Float, 32);
    pub const DOUBLE: Self = Self::new(TyKind::Double, 64);
    pub const X86_FP80: Self = Self::new(TyKind::X86Fp80, 80);
    pub const FP128: Self = Self::new(TyKind::Fp128, 128);
    pub const PPC_FP128: Self = Self::new(TyKind::PpcFp128, 128);
}

impl Ty {
    /// The widest integer, and the longest vector, that a handle can hold. Legalization may go past the limits on
    /// input up to here.
    pub const MAX_ENCODABLE: u32 = (1 << 14) - 1;

    const fn new(kind: TyKind, payload: u32) -> Self {
        Self::from_bits(kind as u32 | payload << KIND_BITS)
    }

    const fn from_bits(bits: u32) -> Self {
        Self(NonZeroU32::new(bits).expect("a kind is never zero"))
    }

    /// The integer type of a width that is known to be in range.
    pub const fn int(bits: u32) -> Self {
        debug_assert!(bits >= 1 && bits <= Self::MAX_ENCODABLE);
        Self::new(TyKind::Int, bits)
    }

    /// The pointer type of an address space that is known to be in range.
    pub const fn ptr(space: u32) -> Self {
        Self::new(TyKind::Ptr, space)
    }

    /// The integer type of a width read from input.
    pub fn checked_int(bits: u64) -> Result<Self> {
        if bits == 0 {
            bail!(Invalid, "integer type: expected at least 1 bit, found 0");
        }
        limits::INT_WIDTH.check(bits).map(|()| Self::int(bits as u32))
    }

    /// The pointer type of an address space read from input.
    #[inline]
    pub fn checked_ptr(space: u64) -> Result<Self> {
        limits::ADDRESS_SPACE.check(space).map(|()| Self::ptr(space as u32))
    }

    /// The vector type of an element and a length read from input.
    #[inline]
    pub fn checked_vector(element: Self, lanes: u64) -> Result<Self> {
        if lanes == 0 || element.is_vector() || !element.is_primitive() {
            bail!(
                Invalid,
                "vector type: expected one or more integer, float or pointer elements, found {lanes} of kind {:?}",
                element.kind()
            );
        }
        limits::VECTOR_LANES.check(lanes).map(|()| element.with_lanes(lanes as u32))
    }

    pub(crate) fn compound(index: usize, local: bool) -> Self {
        Self::new(TyKind::Compound, (index as u32) << 1 | u32::from(local))
    }

    /// The table index of a compound type, and whether it is in a pool's own table.
    pub(crate) fn table_index(self) -> (usize, bool) {
        let payload = self.0.get() >> KIND_BITS;
        ((payload >> 1) as usize, payload & 1 == 1)
    }

    /// Whether this is a compound type that an overlay added, whose handle is invalid outside that overlay.
    pub fn is_in_overlay(self) -> bool {
        self.is_compound() && self.table_index().1
    }

    /// The handle as a number, for a key of a cache.
    #[inline]
    pub fn to_bits(self) -> u32 {
        self.0.get()
    }

    /// The kind of the type, or of its lanes.
    #[inline]
    pub fn kind(self) -> TyKind {
        use TyKind::*;
        const KINDS: [TyKind; 16] = [
            Void, Void, Label, Metadata, Token, Int, Half, BFloat, Float, Double, X86Fp80, Fp128, PpcFp128, Ptr,
            Compound, Void,
        ];
        KINDS[self.tag() as usize]
    }

    #[inline]
    fn tag(self) -> u32 {
        self.0.get() & ((1 << KIND_BITS) - 1)
    }

    #[inline]
    fn payload(self) -> u32 {
        (self.0.get() & SCALAR_MASK) >> KIND_BITS
    }

    /// Whether this is an integer or a vector of them.
    #[inline]
    pub fn is_int(self) -> bool {
        self.tag() == TyKind::Int as u32
    }

    /// Whether this is a scalar of `kind`, which must not be [`TyKind::Compound`].
    #[inline]
    pub(crate) fn is_scalar_of(self, kind: TyKind) -> bool {
        self.0.get() & !(SCALAR_MASK >> KIND_BITS << KIND_BITS) == kind as u32
    }

    /// Whether this is `i1` or a vector of them.
    #[inline]
    pub fn is_bool(self) -> bool {
        self.0.get() & SCALAR_MASK == Self::I1.0.get()
    }

    /// Whether this is a float or a vector of them.
    #[inline]
    pub fn is_float(self) -> bool {
        (TyKind::Half as u32..=TyKind::PpcFp128 as u32).contains(&self.tag())
    }

    /// Whether this is a pointer or a vector of them.
    #[inline]
    pub fn is_ptr(self) -> bool {
        self.tag() == TyKind::Ptr as u32
    }

    /// Whether this is an integer, float or pointer, or a vector of them.
    #[inline]
    pub fn is_primitive(self) -> bool {
        (TyKind::Int as u32..=TyKind::Ptr as u32).contains(&self.tag())
    }

    /// Whether every target has this type as it is: void, a scalar pointer to one of the first eight address spaces, or
    /// a scalar or 2, 3, 4, 8 or 16 of `i8`, `i16`, `i32`, `i64`, `half`, `float` or `double`. This is the fast path
    /// of every legality check.
    #[inline]
    pub fn is_legal_primitive(self) -> bool {
        LEGAL_PRIMITIVES[hash_primitive(self.0.get())] == self.0.get()
    }

    /// Whether this type is described by a table.
    #[inline]
    pub fn is_compound(self) -> bool {
        self.tag() == TyKind::Compound as u32
    }

    /// Whether this is a vector, even of one lane.
    #[inline]
    pub fn is_vector(self) -> bool {
        self.lanes() != 0
    }

    /// The length of a vector; 0 for any other type.
    #[inline]
    pub fn lanes(self) -> u32 {
        if self.is_compound() { 0 } else { self.0.get() >> LANES_SHIFT }
    }

    /// The lane type of a vector; any other type itself.
    #[inline]
    pub fn scalar(self) -> Self {
        if self.is_compound() { self } else { Self::from_bits(self.0.get() & SCALAR_MASK) }
    }

    /// A vector of this primitive type's scalar, or the scalar itself for 0 lanes.
    #[inline]
    pub fn with_lanes(self, lanes: u32) -> Self {
        debug_assert!(lanes <= Self::MAX_ENCODABLE && (lanes == 0 || self.is_primitive()));
        Self::from_bits(self.scalar().0.get() | lanes << LANES_SHIFT)
    }

    /// The type with as many lanes as this one, of another scalar.
    #[inline]
    pub fn with_scalar(self, scalar: Self) -> Self {
        scalar.with_lanes(self.lanes())
    }

    /// The width of an integer or float, or of each such lane; 0 for any other type.
    #[inline]
    pub fn bits(self) -> u32 {
        if self.is_int() || self.is_float() { self.payload() } else { 0 }
    }

    /// The address space of a pointer, or of each such lane.
    #[inline]
    pub fn address_space(self) -> u32 {
        debug_assert!(self.is_ptr());
        self.payload()
    }
}

/// A perfect hash of the legal primitive types.
const fn hash_primitive(bits: u32) -> usize {
    (bits.wrapping_mul(0x7c09_8621) >> 24) as usize
}

static LEGAL_PRIMITIVES: [u32; 256] = {
    const fn insert(table: &mut [u32; 256], bits: u32) {
        assert!(table[hash_primitive(bits)] == 0);
        table[hash_primitive(bits)] = bits;
    }
    let (numbers, lanes) = ([Ty::I8, Ty::I16, Ty::I32, Ty::I64, Ty::HALF, Ty::FLOAT, Ty::DOUBLE], [0, 2, 3, 4, 8, 16]);
    let (mut table, mut next, mut space) = ([0; 256], 0, 0);
    insert(&mut table, Ty::VOID.0.get());
    while next < numbers.len() * lanes.len() {
        insert(&mut table, numbers[next / lanes.len()].0.get() | lanes[next % lanes.len()] << LANES_SHIFT);
        next += 1;
    }
    while space < 8 {
        insert(&mut table, Ty::ptr(space).0.get());
        space += 1;
    }
    table
};

impl std::fmt::Debug for Ty {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.kind() {
            TyKind::Compound => write!(f, "Compound{:?}", self.table_index()),
            kind => write!(f, "{kind:?}({}) x {}", self.payload(), self.lanes()),
        }
    }
}
