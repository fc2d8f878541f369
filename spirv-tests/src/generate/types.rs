//! The types of generated values: their syntax, and their layout under the SPIR data layout.

use std::fmt;

pub(super) const PRIVATE: u8 = 0;
pub(super) const GLOBAL: u8 = 1;
pub(super) const CONSTANT: u8 = 2;
pub(super) const LOCAL: u8 = 3;
pub(super) const GENERIC: u8 = 4;

pub(super) const I1: Ty = Ty::Int(1);
pub(super) const I32: Ty = Ty::Int(32);

#[derive(Clone, PartialEq)]
pub(super) enum Ty {
    Int(usize),
    Float(usize),
    Pointer(u8),
    Vector(usize, Box<Ty>),
    Array(usize, Box<Ty>),
    Struct { packed: bool, fields: Vec<Ty> },
}

/// A scalar or vector inside a type.
pub(super) struct Leaf {
    pub ty: Ty,
    pub path: Vec<usize>,
    pub offset: usize,
}

impl Ty {
    pub fn vector(self, lanes: usize) -> Ty {
        Ty::Vector(lanes, Box::new(self))
    }

    pub fn array(self, length: usize) -> Ty {
        Ty::Array(length, Box::new(self))
    }

    pub fn is_vector(&self) -> bool {
        matches!(self, Ty::Vector(..))
    }

    pub fn is_aggregate(&self) -> bool {
        matches!(self, Ty::Array(..) | Ty::Struct { .. })
    }

    pub fn lanes(&self) -> usize {
        if let Ty::Vector(lanes, _) = self { *lanes } else { 1 }
    }

    pub fn scalar(&self) -> &Ty {
        if let Ty::Vector(_, element) = self { element } else { self }
    }

    /// The type of this shape with `scalar` in each lane.
    pub fn with_scalar(&self, scalar: Ty) -> Ty {
        if self.is_vector() { scalar.vector(self.lanes()) } else { scalar }
    }

    /// The bits in one lane.
    pub fn width(&self) -> usize {
        if let Ty::Int(bits) | Ty::Float(bits) = self.scalar() { *bits } else { 64 }
    }

    /// The bits in a scalar or vector.
    pub fn bits(&self) -> usize {
        self.width() * self.lanes()
    }

    /// The type of the same shape with byte-sized lanes, which represents this type in the kernel's buffers.
    pub fn storage_type(&self) -> Ty {
        match *self.scalar() {
            Ty::Int(bits @ ..=64) => self.with_scalar(Ty::Int(bits.next_power_of_two().max(8))),
            Ty::Int(bits) => self.with_scalar(Ty::Int(bits.next_multiple_of(64))),
            _ => self.clone(),
        }
    }

    pub fn members(&self) -> Vec<Ty> {
        match self {
            Ty::Array(length, element) => vec![(**element).clone(); *length],
            Ty::Struct { fields, .. } => fields.clone(),
            _ => Vec::new(),
        }
    }

    pub fn align(&self) -> usize {
        match self {
            Ty::Vector(..) => self.bits().div_ceil(8).next_power_of_two(),
            Ty::Array(_, element) => element.align(),
            Ty::Struct { packed: true, .. } => 1,
            Ty::Struct { fields, .. } => fields.iter().map(Ty::align).max().unwrap_or(1),
            _ => self.bits().div_ceil(8).next_power_of_two().min(8),
        }
    }

    /// The bytes that a store may write.
    pub fn store_size(&self) -> usize {
        if self.is_aggregate() {
            self.compute_offsets().1.next_multiple_of(self.align())
        } else {
            self.bits().div_ceil(8)
        }
    }

    /// The offset of each member, and the end of the last.
    fn compute_offsets(&self) -> (Vec<usize>, usize) {
        let packed = matches!(self, Ty::Struct { packed: true, .. });
        let mut end = 0usize;
        let compute_offset = |member: &Ty| {
            let start = if packed { end } else { end.next_multiple_of(member.align()) };
            end = start + member.store_size().next_multiple_of(member.align());
            start
        };
        (self.members().iter().map(compute_offset).collect(), end)
    }

    pub fn collect_leaves(&self) -> Vec<Leaf> {
        if !self.is_aggregate() {
            return vec![Leaf { ty: self.clone(), path: Vec::new(), offset: 0 }];
        }
        let mut leaves = Vec::new();
        for (index, (member, start)) in self.members().iter().zip(self.compute_offsets().0).enumerate() {
            for Leaf { ty, path, offset } in member.collect_leaves() {
                leaves.push(Leaf { ty, path: [vec![index], path].concat(), offset: start + offset });
            }
        }
        leaves
    }

    /// Whether the x86 backend lays out this scalar or vector correctly in memory and in bitcasts. It miscompiles
    /// bit-packed vectors whose length is not a power of two, if their size is whole bytes or they have over 16 lanes
    /// of `i1`.
    pub fn is_host_layout_correct(&self) -> bool {
        let long_mask = self.width() == 1 && self.lanes() > 16;
        self.width().is_multiple_of(8) || self.lanes().is_power_of_two() || !self.bits().is_multiple_of(8) && !long_mask
    }

    pub fn contains_pointer(&self) -> bool {
        self.collect_leaves().iter().any(|leaf| matches!(leaf.ty.scalar(), Ty::Pointer(_)))
    }

    /// The suffix for this scalar or vector in an intrinsic's name.
    pub fn mangled_name(&self) -> String {
        match self {
            Ty::Float(bits) => format!("f{bits}"),
            Ty::Pointer(space) => format!("p{space}"),
            Ty::Vector(lanes, element) => format!("v{lanes}{}", element.mangled_name()),
            _ => self.to_string(),
        }
    }

    /// Puts a list of members, types or constants, in the brackets of this vector or aggregate.
    pub fn format_members(&self, members: impl IntoIterator<Item = impl ToString>) -> String {
        let members = join_with_commas(members);
        match self {
            Ty::Array(..) => format!("[{members}]"),
            Ty::Struct { packed: true, .. } => format!("<{{ {members} }}>"),
            Ty::Struct { .. } => format!("{{ {members} }}"),
            _ => format!("<{members}>"),
        }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Ty::Int(bits) => write!(f, "i{bits}"),
            Ty::Float(16) => f.write_str("half"),
            Ty::Float(32) => f.write_str("float"),
            Ty::Float(_) => f.write_str("double"),
            Ty::Pointer(PRIVATE) => f.write_str("ptr"),
            Ty::Pointer(space) => write!(f, "ptr addrspace({space})"),
            Ty::Vector(count, element) | Ty::Array(count, element) => {
                f.write_str(&self.format_members([format!("{count} x {element}")]))
            }
            Ty::Struct { fields, .. } => f.write_str(&self.format_members(fields)),
        }
    }
}

pub(super) fn join_with_commas(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
