//! The table of compound types. Types are interned bottom-up, so none contains itself, and each has its size,
//! member offsets and [`TypeFlags`] computed once.

use crate::{Align, Pool, Result, Ty, TyKind, bail, limits};
use hashbrown::HashTable;
use std::hash::BuildHasher;
use std::ops::Range;

/// A type that is described by a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Compound<'t> {
    Array {
        element: Ty,
        len: u64,
    },
    /// A literal struct has an empty name.
    Struct {
        name: &'t [u8],
        members: &'t [Ty],
        packed: bool,
    },
    /// A named struct without a body.
    Opaque {
        name: &'t [u8],
    },
    Function {
        result: Ty,
        params: &'t [Ty],
        variadic: bool,
    },
    /// `target("name", types..., ints...)`
    Target {
        name: &'t [u8],
        types: &'t [Ty],
        ints: &'t [u32],
    },
}

bitflags::bitflags! {
    /// Properties of a type and of all types nested in it, so that no pass has to traverse it.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct TypeFlags: u16 {
        /// `i1`, alone or in a vector.
        const BOOL = 1;
        /// An integer of a width other than 1, 8, 16, 32 and 64.
        const ILLEGAL_INT = 1 << 1;
        /// A vector of pointers, or of a length other than 2, 3, 4, 8 and 16.
        const ILLEGAL_VECTOR = 1 << 2;
        /// `bfloat`.
        const BFLOAT = 1 << 3;
        /// A pointer.
        const POINTER = 1 << 4;
        /// A target extension type.
        const HANDLE = 1 << 5;
        /// An array of length zero, or a struct with no members.
        const EMPTY = 1 << 6;
        /// A member whose alignment in this data layout is not its size rounded up to a power of two.
        /// Only compound types have this flag.
        const NON_NATURAL_LAYOUT = 1 << 7;
        /// Something that has no size.
        const UNSIZED = 1 << 8;
        /// A vector.
        const VECTOR = 1 << 9;
    }
}

#[derive(Clone, Copy, Debug)]
enum EntryKind {
    Array(u64),
    Struct { packed: bool },
    Opaque,
    Function { variadic: bool },
    Target,
}

#[derive(Clone, Copy, Debug)]
struct TypeLayout {
    size: u64,
    align: Align,
    flags: TypeFlags,
    depth: u8,
    node_count: u32,
}

impl TypeLayout {
    /// The layout of `ty`, which is not compound, with a size of zero.
    fn without_size(ty: Ty) -> Self {
        Self { size: 0, align: Align::ONE, flags: ty.primitive_flags(), depth: 0, node_count: 1 }
    }
}

#[derive(Clone, Debug)]
struct Entry {
    kind: EntryKind,
    members: Range<usize>,
    name: Range<usize>,
    ints: Range<usize>,
    layout: TypeLayout,
}

#[derive(Debug, Default)]
pub(crate) struct TypeTable {
    entries: Vec<Entry>,
    members: Vec<Ty>,
    /// Parallel to `members`: the offset of each member of a struct.
    offsets: Vec<u64>,
    names: Vec<u8>,
    ints: Vec<u32>,
    index: HashTable<(u64, u32)>,
}

fn append<T: Copy>(store: &mut Vec<T>, items: &[T]) -> Range<usize> {
    store.extend_from_slice(items);
    store.len() - items.len()..store.len()
}

impl TypeTable {
    pub fn clear(&mut self) {
        let Self { entries, members, offsets, names, ints, index } = self;
        entries.clear();
        members.clear();
        offsets.clear();
        names.clear();
        ints.clear();
        index.clear();
    }

    pub fn heap_bytes(&self) -> usize {
        self.entries.capacity() * size_of::<Entry>()
            + self.members.capacity() * (size_of::<Ty>() + size_of::<u64>())
            + self.names.capacity()
            + self.index.allocation_size()
    }

    #[inline]
    fn to_compound(&self, index: usize) -> Compound<'_> {
        let entry = &self.entries[index];
        let (members, name) = (&self.members[entry.members.clone()], &self.names[entry.name.clone()]);
        match entry.kind {
            EntryKind::Array(len) => Compound::Array { element: members[0], len },
            EntryKind::Struct { packed } => Compound::Struct { name, members, packed },
            EntryKind::Opaque => Compound::Opaque { name },
            EntryKind::Function { variadic } => {
                Compound::Function { result: members[0], params: &members[1..], variadic }
            }
            EntryKind::Target => Compound::Target { name, types: members, ints: &self.ints[entry.ints.clone()] },
        }
    }

    fn find(&self, hash: u64, compound: Compound) -> Option<usize> {
        let is_equal = |&(other, index): &(u64, u32)| other == hash && self.to_compound(index as usize) == compound;
        self.index.find(hash, is_equal).map(|found| found.1 as usize)
    }

    fn push(&mut self, compound: Compound) -> usize {
        let (kind, first, rest, name, ints): (_, _, &[Ty], &[u8], &[u32]) = match compound {
            Compound::Array { element, len } => (EntryKind::Array(len), Some(element), &[], &[], &[]),
            Compound::Struct { name, members, packed } => (EntryKind::Struct { packed }, None, members, name, &[]),
            Compound::Opaque { name } => (EntryKind::Opaque, None, &[], name, &[]),
            Compound::Function { result, params, variadic } => {
                (EntryKind::Function { variadic }, Some(result), params, &[], &[])
            }
            Compound::Target { name, types, ints } => (EntryKind::Target, None, types, name, ints),
        };
        let start = self.members.len();
        self.members.extend(first.iter().chain(rest));
        self.offsets.resize(self.members.len(), 0);
        self.entries.push(Entry {
            kind,
            members: start..self.members.len(),
            name: append(&mut self.names, name),
            ints: append(&mut self.ints, ints),
            layout: TypeLayout { size: 0, align: Align::ONE, flags: TypeFlags::UNSIZED, depth: 0, node_count: 0 },
        });
        self.entries.len() - 1
    }
}

impl Ty {
    /// The flags of a type that is not compound.
    #[inline]
    fn primitive_flags(self) -> TypeFlags {
        let lane = match self.kind() {
            TyKind::Int => match self.bits() {
                8 | 16 | 32 | 64 => TypeFlags::empty(),
                1 => TypeFlags::BOOL,
                _ => TypeFlags::ILLEGAL_INT,
            },
            TyKind::Ptr => TypeFlags::POINTER,
            TyKind::BFloat => TypeFlags::BFLOAT,
            _ if self.is_float() => TypeFlags::empty(),
            _ => TypeFlags::UNSIZED,
        };
        match self.lanes() {
            0 => lane,
            2 | 3 | 4 | 8 | 16 if !self.is_ptr() => lane | TypeFlags::VECTOR,
            _ => lane | TypeFlags::VECTOR | TypeFlags::ILLEGAL_VECTOR,
        }
    }
}

impl Pool<'_> {
    #[inline]
    fn type_entry(&self, ty: Ty) -> (&TypeTable, usize) {
        let (index, local) = ty.table_index();
        (&self.tables(local).types, index)
    }

    /// The description of a compound type; `None` for any other.
    #[inline]
    pub fn compound(&self, ty: Ty) -> Option<Compound<'_>> {
        ty.is_compound().then(|| {
            let (table, index) = self.type_entry(ty);
            table.to_compound(index)
        })
    }

    /// The handle of a compound type.
    pub fn intern(&mut self, compound: Compound) -> Result<Ty> {
        let hash = foldhash::fast::FixedState::default().hash_one(compound);
        if let Some(index) = self.parent.and_then(|parent| parent.types.find(hash, compound)) {
            return Ok(Ty::compound(index, false));
        }
        let index = match self.own.types.find(hash, compound) {
            Some(index) => index,
            None => {
                limits::TABLE_ENTRIES.check(self.own.types.entries.len() as u64 + 1)?;
                let index = self.own.types.push(compound);
                self.compute_layout(index)?;
                self.own.types.index.insert_unique(hash, (hash, index as u32), |entry| entry.0);
                index
            }
        };
        Ok(Ty::compound(index, self.parent.is_some()))
    }

    /// The type `[len x element]`.
    pub fn array(&mut self, element: Ty, len: u64) -> Result<Ty> {
        self.intern(Compound::Array { element, len })
    }

    /// The type `{ members }`.
    pub fn literal_struct(&mut self, members: &[Ty]) -> Result<Ty> {
        self.intern(Compound::Struct { name: b"", members, packed: false })
    }

    /// Interns `ty`, a type of the pool `other`, in this pool.
    pub fn import(&mut self, other: &Pool, ty: Ty) -> Result<Ty> {
        let Some(compound) = other.compound(ty) else { return Ok(ty) };
        let mut import_all = |types: &[Ty]| types.iter().map(|&ty| self.import(other, ty)).collect::<Result<Vec<_>>>();
        let imported;
        let compound = match compound {
            Compound::Array { element, len } => Compound::Array { element: self.import(other, element)?, len },
            Compound::Struct { name, members, packed } => {
                imported = import_all(members)?;
                Compound::Struct { name, members: &imported, packed }
            }
            Compound::Opaque { name } => Compound::Opaque { name },
            Compound::Function { result, params, variadic } => {
                imported = import_all(params)?;
                Compound::Function { result: self.import(other, result)?, params: &imported, variadic }
            }
            Compound::Target { name, types, ints } => {
                imported = import_all(types)?;
                Compound::Target { name, types: &imported, ints }
            }
        };
        self.intern(compound)
    }

    /// Whether two types differ at most in the names of their structs.
    pub fn is_structurally_equal(&self, first: Ty, second: Ty) -> bool {
        let are_all_equal =
            |a: &[Ty], b: &[Ty]| a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| self.is_structurally_equal(a, b));
        use Compound::{Array, Function, Struct};
        first == second
            || match (self.compound(first), self.compound(second)) {
                (Some(Array { element: a, len: m }), Some(Array { element: b, len: n })) => {
                    m == n && are_all_equal(&[a], &[b])
                }
                (Some(Struct { members: a, packed: p, .. }), Some(Struct { members: b, packed: q, .. })) => {
                    p == q && are_all_equal(a, b)
                }
                (Some(Function { result: r, params: a, .. }), Some(Function { result: s, params: b, .. })) => {
                    are_all_equal(&[r], &[s]) && are_all_equal(a, b)
                }
                _ => false,
            }
    }

    pub(crate) fn recompute_layouts(&mut self) -> Result<()> {
        (0..self.own.types.entries.len()).try_for_each(|index| self.compute_layout(index))
    }

    fn compute_layout(&mut self, index: usize) -> Result<()> {
        let Entry { kind, members, .. } = self.own.types.entries[index].clone();
        let mut layout = TypeLayout { size: 0, align: Align::ONE, flags: TypeFlags::empty(), depth: 1, node_count: 1 };
        let is_aggregate = matches!(kind, EntryKind::Array(_) | EntryKind::Struct { .. });
        for position in members.clone() {
            let ty = self.own.types.members[position];
            // The parameters of a function type need no size or alignment.
            let member =
                if is_aggregate || ty.is_compound() { self.get_type_layout(ty) } else { TypeLayout::without_size(ty) };
            if is_aggregate && !ty.is_primitive() && matches!(self.compound(ty), None | Some(Compound::Function { .. }))
            {
                bail!(
                    Invalid,
                    "member {} of an aggregate type: expected a first-class type, found {}",
                    position - members.start + 1,
                    crate::print::ty(self, ty)
                );
            }
            let align = if matches!(kind, EntryKind::Struct { packed: true }) { Align::ONE } else { member.align };
            let offset = align.pad(layout.size);
            self.own.types.offsets[position] = offset;
            layout.size = if is_aggregate { offset + member.size } else { 0 };
            layout.align = layout.align.max(align);
            layout.flags |= member.flags;
            layout.depth = layout.depth.max(member.depth + 1);
            layout.node_count += member.node_count;
            limits::TYPE_BYTES.check(layout.size)?;
            limits::TYPE_NODES.check(layout.node_count.into())?;
        }
        match kind {
            EntryKind::Array(len) => {
                layout.size = layout.size.saturating_mul(len);
                layout.flags.set(TypeFlags::EMPTY, len == 0 || layout.flags.contains(TypeFlags::EMPTY));
            }
            EntryKind::Struct { packed } => {
                let min_align = self.layout().struct_aligns().0;
                layout.size = layout.align.pad(layout.size);
                if !packed && min_align > layout.align {
                    (layout.align, layout.size) = (min_align, min_align.pad(layout.size));
                    layout.flags |= TypeFlags::NON_NATURAL_LAYOUT;
                }
                layout.flags.set(TypeFlags::EMPTY, members.is_empty() || layout.flags.contains(TypeFlags::EMPTY));
            }
            EntryKind::Opaque | EntryKind::Function { .. } => layout.flags |= TypeFlags::UNSIZED,
            EntryKind::Target => {
                let pointer = self.get_type_layout(Ty::ptr(0));
                (layout.size, layout.align, layout.flags) = (pointer.size, pointer.align, TypeFlags::HANDLE);
            }
        }
        limits::TYPE_BYTES.check(layout.size)?;
        limits::TYPE_DEPTH.check(layout.depth.into())?;
        self.own.types.entries[index].layout = layout;
        Ok(())
    }

    #[inline]
    fn get_type_layout(&self, ty: Ty) -> TypeLayout {
        if ty.is_compound() {
            let (table, index) = self.type_entry(ty);
            return table.entries[index].layout;
        }
        self.compute_primitive_layout(ty)
    }

    fn compute_primitive_layout(&self, ty: Ty) -> TypeLayout {
        let mut layout = TypeLayout::without_size(ty);
        if ty.is_primitive() {
            let bytes = self.store_size(ty);
            layout.align = self.layout().aligns(ty).0;
            layout.size = layout.align.pad(bytes);
            layout.flags.set(TypeFlags::NON_NATURAL_LAYOUT, layout.align != Align::natural(bytes));
        }
        layout
    }

    /// The properties of `ty` and of all types nested in it.
    #[inline]
    pub fn type_flags(&self, ty: Ty) -> TypeFlags {
        if ty.is_compound() { self.get_type_layout(ty).flags } else { ty.primitive_flags() }
    }

    /// Whether the type can be in memory.
    #[inline]
    pub fn is_sized(&self, ty: Ty) -> bool {
        ty.is_primitive() || !self.type_flags(ty).contains(TypeFlags::UNSIZED)
    }

    /// The distance between two elements of an array of the type.
    #[inline]
    pub fn alloc_size(&self, ty: Ty) -> u64 {
        self.get_type_layout(ty).size
    }

    /// The number of bytes that a store of the type may write.
    pub fn store_size(&self, ty: Ty) -> u64 {
        if ty.is_compound() { self.get_type_layout(ty).size } else { self.layout().bits(ty).div_ceil(8) }
    }

    /// The ABI alignment of the type.
    pub fn abi_align(&self, ty: Ty) -> Align {
        self.get_type_layout(ty).align
    }

    /// The alignment that LLVM gives to an `alloca` of the type that names none.
    pub fn preferred_align(&self, ty: Ty) -> Align {
        match self.compound(ty) {
            Some(Compound::Array { element, .. }) => self.preferred_align(element),
            Some(Compound::Struct { .. }) => self.abi_align(ty).max(self.layout().struct_aligns().1),
            None if ty.is_primitive() => self.layout().aligns(ty).1,
            _ => self.abi_align(ty),
        }
    }

    /// Whether the type is an array or a struct with a body.
    pub fn is_aggregate(&self, ty: Ty) -> bool {
        matches!(self.compound(ty), Some(Compound::Array { .. } | Compound::Struct { .. }))
    }

    /// The number of members of an array, struct or vector; 0 for any other type.
    pub fn member_count(&self, ty: Ty) -> u64 {
        match self.compound(ty) {
            Some(Compound::Array { len, .. }) => len,
            Some(Compound::Struct { members, .. }) => members.len() as u64,
            _ => ty.lanes().into(),
        }
    }

    /// The type of a member of a struct, or of the elements of an array or vector, whatever the index.
    #[inline]
    pub fn member(&self, ty: Ty, index: u64) -> Option<Ty> {
        match self.compound(ty) {
            Some(Compound::Array { element, .. }) => Some(element),
            Some(Compound::Struct { members, .. }) => members.get(usize::try_from(index).ok()?).copied(),
            _ => ty.is_vector().then(|| ty.scalar()),
        }
    }

    /// The byte offset of a [`member`](Self::member), as `getelementptr` computes it: modulo 2^64.
    pub fn member_offset(&self, ty: Ty, index: u64) -> u64 {
        match self.compound(ty) {
            Some(Compound::Struct { .. }) => {
                let (table, entry) = self.type_entry(ty);
                table.offsets[table.entries[entry].members.clone()][index as usize]
            }
            Some(Compound::Array { element, .. }) => self.alloc_size(element).wrapping_mul(index),
            _ => self.store_size(ty.scalar()).wrapping_mul(index),
        }
    }

    /// The result, the parameters, and whether more may follow, of a function type.
    #[inline]
    pub fn signature(&self, ty: Ty) -> Option<(Ty, &[Ty], bool)> {
        let (table, index) = ty.is_compound().then(|| self.type_entry(ty))?;
        let Entry { kind: EntryKind::Function { variadic }, members, .. } = &table.entries[index] else { return None };
        table.members[members.clone()].split_first().map(|(&result, params)| (result, params, *variadic))
    }
}
