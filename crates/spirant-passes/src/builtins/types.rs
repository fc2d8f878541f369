//! Constraints on the operand and result types of an instruction, and helpers for target extension types.
//!
//! A [`Signature`] has one type variable, `T`, from which the other types derive.

use spirant_grammar::Kind;
use spirant_ir::{Compound, PointerStorage, Pool, Result, Ty, TyKind};
use std::fmt;

/// A set of scalar, vector and cooperative matrix types.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct TypeSet {
    /// One bit for each scalar type; see [`get_scalar_bit`].
    scalars: u16,
    /// Bit `n` for `n` lanes, bit 0 for a scalar, and [`Self::MATRIX`].
    lanes: u32,
}

/// The scalar types in order of their bits. The next bit stands for any other type.
const SCALAR_NAMES: [&str; 9] = ["i1", "i8", "i16", "i32", "i64", "half", "float", "double", "bfloat"];

const fn get_scalar_bit(kind: TyKind, bits: u32) -> u16 {
    1 << match (kind, bits) {
        (TyKind::Int, 1) => 0,
        (TyKind::Int, 8 | 16 | 32 | 64) => bits.ilog2() - 2,
        (TyKind::Half, _) => 5,
        (TyKind::Float, _) => 6,
        (TyKind::Double, _) => 7,
        (TyKind::BFloat, _) => 8,
        _ => 9,
    }
}

impl TypeSet {
    const MATRIX: u32 = 1 << 31;
    pub const ANY: Self = Self { scalars: !0, lanes: !0 };
    pub const BOOLS: Self = Self::from_int_width(1);
    pub const INT8S: Self = Self::from_int_width(8);
    pub const INT16S: Self = Self::from_int_width(16);
    pub const INT32S: Self = Self::from_int_width(32);
    pub const INT64S: Self = Self::from_int_width(64);
    pub const INTS: Self = Self::INT8S.union(Self::INT16S).union(Self::INT32S).union(Self::INT64S);
    pub const SINGLES: Self = Self::from_scalar(TyKind::Float, 32);
    pub const WIDE_FLOATS: Self = Self::SINGLES.union(Self::from_scalar(TyKind::Double, 64));
    pub const FLOATS: Self = Self::WIDE_FLOATS.union(Self::from_scalar(TyKind::Half, 16));
    pub const BFLOATS: Self = Self::from_scalar(TyKind::BFloat, 16);
    pub const NUMBERS: Self = Self::INTS.union(Self::FLOATS);
    pub const VALUES: Self = Self::NUMBERS.union(Self::BOOLS);

    /// One scalar type and its vectors.
    const fn from_scalar(kind: TyKind, bits: u32) -> Self {
        Self { scalars: get_scalar_bit(kind, bits), lanes: 0 }.with_lanes(&[0, 2, 3, 4, 8, 16])
    }

    const fn from_int_width(bits: u32) -> Self {
        Self::from_scalar(TyKind::Int, bits)
    }

    pub const fn union(self, other: Self) -> Self {
        Self { scalars: self.scalars | other.scalars, lanes: self.lanes | other.lanes }
    }

    /// The same scalar types with only these lane counts; 0 is a scalar.
    pub const fn with_lanes(mut self, mut lane_counts: &[u32]) -> Self {
        self.lanes = 0;
        while let [count, rest @ ..] = lane_counts {
            self.lanes |= 1 << *count;
            lane_counts = rest;
        }
        self
    }

    pub const fn to_scalars(self) -> Self {
        self.with_lanes(&[0])
    }

    pub const fn to_vectors(self) -> Self {
        self.with_lanes(&[2, 3, 4, 8, 16])
    }

    pub const fn to_matrices(self) -> Self {
        Self { lanes: Self::MATRIX, ..self }
    }

    pub const fn with_matrices(self) -> Self {
        self.union(self.to_matrices())
    }

    #[inline]
    pub fn contains(self, pool: &Pool, ty: Ty) -> bool {
        let (scalar, lanes) = match get_matrix_component(pool, ty) {
            Some(component) => (component, Self::MATRIX),
            None => (ty, 1 << ty.lanes().min(30)),
        };
        ty != Ty::VOID && self.lanes & lanes != 0 && self.scalars & get_scalar_bit(scalar.kind(), scalar.bits()) != 0
    }
}

/// Describes the set for an error message, as in `a scalar or vector of half, float or double`.
impl fmt::Display for TypeSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.scalars == Self::ANY.scalars {
            return f.write_str(if self.lanes == Self::MATRIX { "a cooperative matrix" } else { "a non-void type" });
        }
        let scalars = SCALAR_NAMES.iter().enumerate().filter(|(bit, _)| self.scalars & 1 << bit != 0);
        let scalars = join_alternatives(scalars.map(|(_, name)| name.to_string()));
        let vector = match self.lanes & !Self::MATRIX & !1 {
            0 => None,
            lanes if lanes == Self::ANY.to_vectors().lanes => Some("vector".into()),
            lanes => {
                let counts = (2..=16).filter(|count| lanes & 1 << count != 0).map(|count| count.to_string());
                Some(format!("vector ({} lanes)", join_alternatives(counts)))
            }
        };
        if self.lanes == 1 {
            return f.write_str(&scalars);
        }
        let scalar = (self.lanes & 1 != 0).then(|| "scalar".into());
        let matrix = (self.lanes & Self::MATRIX != 0).then(|| "cooperative matrix".into());
        write!(f, "a {} of {scalars}", join_alternatives([scalar, vector, matrix].into_iter().flatten()))
    }
}

/// Joins items as `a, b or c`.
fn join_alternatives(items: impl Iterator<Item = String>) -> String {
    match items.collect::<Vec<_>>().split_last() {
        Some((last, [])) => last.clone(),
        Some((last, rest)) => format!("{} or {last}", rest.join(", ")),
        None => String::new(),
    }
}

/// The pointee type of a pointer operand.
#[derive(Clone, Copy)]
pub(super) enum Pointee {
    T,
    /// The scalar type of `T`.
    Lane,
    /// One `i32` for each lane of `T`.
    Int32s,
    Fixed(Ty),
    /// The target extension type with this name.
    Handle(&'static str),
    /// The pointee in the builtin's mangled name. The instruction counts in units of it.
    Mangled,
}

/// A constraint on the type of an operand or of the result.
#[derive(Clone, Copy)]
pub(super) enum Constraint {
    Void,
    T,
    /// The scalar type of `T`, or the component type of a matrix.
    Lane,
    /// One condition for each lane of `T`. An integer operand is true if nonzero. In an integer result, true is 1 in
    /// a scalar and -1 in a vector.
    Bools,
    /// One such condition.
    Bool,
    /// One `i32` for each lane of `T`.
    Int32s,
    /// One integer for each lane of `T`, with the width of that lane.
    Ints,
    /// One integer for each lane of `T`, with half the width of that lane.
    HalfWidthInts,
    /// A type in the set that has the dimensions of `T`.
    SameLanes(TypeSet),
    /// A type in the set that has the scalar type of `T`.
    SameScalar(TypeSet),
    /// Any type in the set.
    AnyOf(TypeSet),
    /// The type of the preceding operand.
    Previous,
    /// `size_t`. An integer operand of another width is converted.
    Size,
    /// `i64` or `<2 x i32>`.
    Clock,
    /// A struct of two `T`.
    Pair,
    /// A constant `i32`.
    ConstantInt32,
    /// An `i32` that is a valid `Scope` if constant.
    Scope,
    /// An `i32` that is a valid `MemorySemantics` mask if constant.
    Semantics,
    /// The lane count of `T`, as a literal.
    LaneCount,
    /// A constant enumerant of this kind, as a literal.
    Enumerant(Kind),
    Pointer(Pointee, PointerStorage),
    /// The target extension type with this name.
    Handle(&'static str),
}

/// The types of an instruction's result and required operands.
pub(super) struct Signature {
    /// The possible types of `T`. `T` is the type of the result, or else of the first operand, that is constrained to it.
    pub types: TypeSet,
    pub result: Constraint,
    pub params: &'static [Constraint],
}

impl Constraint {
    /// Returns the only type that satisfies the constraint when `T` is `t`, if there is exactly one.
    #[inline]
    pub fn get_exact_type(self, pool: &Pool, t: Ty) -> Option<Ty> {
        Some(match self {
            Self::Void => Ty::VOID,
            Self::T => t,
            Self::Lane => get_matrix_component(pool, t).unwrap_or(t.scalar()),
            Self::Bools => t.with_scalar(Ty::I1),
            Self::Bool => Ty::I1,
            Self::Int32s => t.with_scalar(Ty::I32),
            Self::Ints => t.with_scalar(Ty::int(t.bits())),
            Self::HalfWidthInts => t.with_scalar(Ty::int(t.bits() / 2)),
            Self::Size => Ty::int(pool.layout().pointer_bits(0)),
            Self::ConstantInt32 | Self::Scope | Self::Semantics => Ty::I32,
            _ => return None,
        })
    }

    /// Whether `ty` satisfies the constraint without a conversion when `T` is `t`.
    #[inline]
    pub fn accepts(self, pool: &Pool, t: Ty, ty: Ty) -> bool {
        match self {
            Self::SameLanes(types) => {
                types.contains(pool, ty)
                    && ty.lanes() == t.lanes()
                    && get_matrix_parameters(pool, ty) == get_matrix_parameters(pool, t)
            }
            Self::SameScalar(types) => types.contains(pool, ty) && ty.scalar() == t.scalar(),
            Self::AnyOf(types) => types.contains(pool, ty),
            Self::Clock => ty == Ty::I64 || ty == Ty::I32.with_lanes(2),
            Self::Pair => matches!(pool.compound(ty), Some(Compound::Struct { members, .. }) if members == [t, t]),
            Self::Handle(name) => get_handle_name(pool, ty) == Some(name.as_bytes()),
            Self::Pointer(_, storage) => is_pointer_to(ty, storage),
            _ => self.get_exact_type(pool, t) == Some(ty),
        }
    }

    /// Describes the accepted types for an error message.
    #[cold]
    pub fn describe_types(self, pool: &Pool, t: Ty) -> String {
        let print = |ty| spirant_ir::print::ty(pool, ty).to_string();
        match self {
            Self::SameLanes(types) => format!("{types} with the dimensions of {}", print(t)),
            Self::SameScalar(types) => format!("{types} with the scalar type of {}", print(t)),
            Self::AnyOf(types) => types.to_string(),
            Self::Clock => "i64 or <2 x i32>".into(),
            Self::Pair => format!("{{ {0}, {0} }}", print(t)),
            Self::Handle(name) => format!("target({name:?})"),
            Self::Pointer(_, PointerStorage::Any) => "a pointer".into(),
            Self::Pointer(_, storage) => format!("a pointer to {} memory", storage.name()),
            _ => self.get_exact_type(pool, t).map_or_else(|| "an integer".into(), print),
        }
    }
}

/// Whether `ty` is a scalar pointer that may point to `storage`. Address space 0 may be generic, like 4.
pub(super) fn is_pointer_to(ty: Ty, storage: PointerStorage) -> bool {
    ty.is_ptr()
        && !ty.is_vector()
        && match (storage, ty.address_space()) {
            (PointerStorage::Any, _) | (_, 0 | 4) => true,
            // 5 and 6 are device and host USM, which are parts of global memory.
            (PointerStorage::Global, 1 | 5 | 6) | (PointerStorage::Local, 3) => true,
            (PointerStorage::Writable | PointerStorage::Generic, 1 | 3 | 5 | 6) => true,
            _ => false,
        }
}

/// Returns the component type of a cooperative matrix type.
#[inline]
pub fn get_matrix_component(pool: &Pool, ty: Ty) -> Option<Ty> {
    match pool.compound(ty)? {
        Compound::Target { name: b"spirv.CooperativeMatrixKHR", types: &[component], .. } => Some(component),
        _ => None,
    }
}

/// Returns the scope, row count, column count and use of a cooperative matrix type.
pub(super) fn get_matrix_parameters(pool: &Pool, ty: Ty) -> Option<[u32; 4]> {
    match pool.compound(ty)? {
        Compound::Target { name: b"spirv.CooperativeMatrixKHR", ints, .. } => ints.try_into().ok(),
        _ => None,
    }
}

/// Returns the name of a target extension type, with `spirv.SignedImage` as `spirv.Image`.
pub(super) fn get_handle_name<'p>(pool: &'p Pool, ty: Ty) -> Option<&'p [u8]> {
    match pool.compound(ty)? {
        Compound::Target { name: b"spirv.SignedImage", .. } => Some(b"spirv.Image"),
        Compound::Target { name, .. } => Some(name),
        _ => None,
    }
}

/// Interns the target extension type that has this name and no parameters.
pub(super) fn intern_target_type(pool: &mut Pool, name: &str) -> Result<Ty> {
    pool.intern(Compound::Target { name: name.as_bytes(), types: &[], ints: &[] })
}

/// Interns the target extension type that has this name and the parameters of `ty`.
pub fn rename_target_type(pool: &mut Pool, ty: Ty, name: &str) -> Result<Ty> {
    let Some(Compound::Target { types, ints, .. }) = pool.compound(ty) else { return Ok(ty) };
    let (types, ints) = (types.to_vec(), ints.to_vec());
    pool.intern(Compound::Target { name: name.as_bytes(), types: &types, ints: &ints })
}
