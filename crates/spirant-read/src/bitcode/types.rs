//! The type table. Typed pointers are erased, and byte types become integers.
//!
//! A type that is unsupported or exceeds a limit is an error only where it is used.

use super::operands::{OperandReader, Operands, get_entry, to_bytes, unknown_code_error};
use super::stream::{Block, Stream};
use crate::unsupported;
use spirant_ir::{Compound, Error, ErrorKind, Pool, Result, Ty, bail, error, limits};
use std::ops::Range;

const COUNT: u64 = 1;
const VOID: u64 = 2;
const FLOAT: u64 = 3;
const DOUBLE: u64 = 4;
const LABEL: u64 = 5;
const OPAQUE: u64 = 6;
const INTEGER: u64 = 7;
const TYPED_POINTER: u64 = 8;
const HALF: u64 = 10;
const ARRAY: u64 = 11;
const VECTOR: u64 = 12;
const X86_FP80: u64 = 13;
const FP128: u64 = 14;
const PPC_FP128: u64 = 15;
const METADATA: u64 = 16;
const X86_MMX: u64 = 17;
const LITERAL_STRUCT: u64 = 18;
const NAME: u64 = 19;
const NAMED_STRUCT: u64 = 20;
const FUNCTION: u64 = 21;
const TOKEN: u64 = 22;
const BFLOAT: u64 = 23;
const X86_AMX: u64 = 24;
const POINTER: u64 = 25;
const TARGET: u64 = 26;
const BYTE: u64 = 27;

/// A type, or an index into [`Types::errors`].
type TypeSlot = std::result::Result<Ty, u32>;

/// The types of a module, by id.
#[derive(Default)]
pub(super) struct Types {
    slots: Vec<TypeSlot>,
    errors: Vec<Error>,
    pub has_typed_pointers: bool,
}

impl Types {
    /// Reads the type block into `pool`, which has its data layout.
    pub fn read(stream: &mut Stream, block: Block, pool: &mut Pool) -> Result<Self> {
        let records = TypeRecords::read(stream, block)?;
        let slots = vec![None; records.list.len()];
        let mut resolver = TypeResolver { records: &records, pool, slots, errors: Vec::new(), members: Vec::new() };
        let slots = (0..records.list.len()).map(|id| resolver.resolve_type(id, 0)).collect();
        let has_typed_pointers = records.list.iter().any(|record| record.code == TYPED_POINTER);
        Ok(Self { slots, errors: resolver.errors, has_typed_pointers })
    }

    #[inline]
    pub fn get(&self, id: u64) -> Result<Ty> {
        match get_entry(&self.slots, id) {
            Some(&Ok(ty)) => Ok(ty),
            _ => Err(self.get_error(id)),
        }
    }

    #[cold]
    fn get_error(&self, id: u64) -> Error {
        match get_entry(&self.slots, id).and_then(|slot| slot.err()).map(|index| &self.errors[index as usize]) {
            Some(error) => Error::new(error.kind(), error.message()),
            None => undefined_error(id),
        }
    }

    /// As [`get`](Self::get), for a use that may be unreachable: `None` if the type is valid but unsupported.
    pub fn get_if_supported(&self, id: u64) -> Result<Option<Ty>> {
        match self.get(id) {
            Err(error) if matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::Limit) => Ok(None),
            result => result.map(Some),
        }
    }

    pub fn heap_bytes(&self) -> usize {
        self.slots.capacity() * size_of::<TypeSlot>()
    }
}

fn undefined_error(id: u64) -> Error {
    error!(Malformed, "type {id} is not defined")
}

struct TypeRecord {
    code: u64,
    operands: Range<usize>,
    name: Range<usize>,
}

/// The whole block. With typed pointers, a struct can be a member of a type that comes before it.
#[derive(Default)]
struct TypeRecords {
    list: Vec<TypeRecord>,
    operands: Vec<u64>,
    names: Vec<u8>,
}

impl TypeRecords {
    fn read(stream: &mut Stream, block: Block) -> Result<Self> {
        let (mut records, mut name) = (Self::default(), 0..0);
        stream.for_each_record(block, |code, operands| {
            match code {
                COUNT => {}
                NAME => {
                    name = records.names.len()..records.names.len() + operands.len();
                    records.names.extend(to_bytes(operands));
                }
                _ => {
                    let start = records.operands.len();
                    records.operands.extend_from_slice(operands);
                    let is_named = matches!(code, OPAQUE | NAMED_STRUCT | TARGET);
                    let name = if is_named { std::mem::take(&mut name) } else { 0..0 };
                    records.list.push(TypeRecord { code, operands: start..records.operands.len(), name });
                }
            }
            limits::TABLE_ENTRIES.check(records.list.len() as u64)
        })?;
        Ok(records)
    }
}

struct TypeResolver<'r, 'm> {
    records: &'r TypeRecords,
    pool: &'r mut Pool<'m>,
    slots: Vec<Option<TypeSlot>>,
    errors: Vec<Error>,
    /// A stack: the members of each type that is being built.
    members: Vec<Ty>,
}

impl<'r> TypeResolver<'r, '_> {
    fn add_error(&mut self, error: Error) -> u32 {
        self.errors.push(error);
        self.errors.len() as u32 - 1
    }

    fn resolve_type(&mut self, id: usize, depth: u64) -> TypeSlot {
        if let Some(slot) = self.slots[id] {
            return slot;
        }
        let first = self.members.len();
        let slot = self
            .push_members(id, depth)
            .and_then(|()| self.build_type(id, first).map_err(|error| self.add_error(error)));
        self.members.truncate(first);
        *self.slots[id].insert(slot)
    }

    fn push_members(&mut self, id: usize, depth: u64) -> std::result::Result<(), u32> {
        // The limit also detects a cycle.
        let members = limits::TYPE_DEPTH.check(depth).and_then(|()| self.get_member_ids(id));
        for &member in members.map_err(|error| self.add_error(error))? {
            if member >= self.slots.len() as u64 {
                return Err(self.add_error(undefined_error(member)));
            }
            let ty = self.resolve_type(member as usize, depth + 1)?;
            self.members.push(ty);
        }
        Ok(())
    }

    /// The ids of the types that type `id` contains. A pointee is among them only if it may make the pointer a handle.
    fn get_member_ids(&self, id: usize) -> Result<&'r [u64]> {
        let record = &self.records.list[id];
        let mut operands = Operands(&self.records.operands[record.operands.clone()]);
        match record.code {
            TYPED_POINTER => {
                let pointee = operands.read_slice(1)?;
                let is_opaque = get_entry(&self.records.list, pointee[0]).is_some_and(|record| record.code == OPAQUE);
                Ok(if is_opaque { pointee } else { &[] })
            }
            ARRAY | VECTOR => operands.read().and_then(|_| operands.read_slice(1)),
            LITERAL_STRUCT | NAMED_STRUCT | FUNCTION => operands.read().map(|_| operands.0),
            TARGET => operands.read().and_then(|count| operands.read_slice(count)),
            _ => Ok(&[]),
        }
    }

    /// Makes a type whose members are on the stack from `first` on.
    fn build_type(&mut self, id: usize, first: usize) -> Result<Ty> {
        let record = &self.records.list[id];
        let (members, name) = (&self.members[first..], &self.records.names[record.name.clone()]);
        let operands = &self.records.operands[record.operands.clone()];
        match (record.code, operands, members) {
            (VOID, ..) => Ok(Ty::VOID),
            (LABEL, ..) => Ok(Ty::LABEL),
            (METADATA, ..) => Ok(Ty::METADATA),
            (TOKEN, ..) => Ok(Ty::TOKEN),
            (HALF, ..) => Ok(Ty::HALF),
            (BFLOAT, ..) => Ok(Ty::BFLOAT),
            (FLOAT, ..) => Ok(Ty::FLOAT),
            (DOUBLE, ..) => Ok(Ty::DOUBLE),
            (X86_FP80, ..) => Ok(Ty::X86_FP80),
            (FP128, ..) => Ok(Ty::FP128),
            (PPC_FP128, ..) => Ok(Ty::PPC_FP128),
            (INTEGER | BYTE, &[bits], _) => Ty::checked_int(bits),
            (POINTER, &[space], _) | (TYPED_POINTER, &[_, space], []) => Ty::checked_ptr(space),
            (TYPED_POINTER, &[_, space], &[pointee]) => self.pool.intern_typed_pointer(pointee, space),
            (VECTOR, &[lanes, _] | &[lanes, _, 0], &[element]) => Ty::checked_vector(element, lanes),
            (VECTOR, [_, _, _], _) => bail!(Unsupported, "{} are unsupported", unsupported::SCALABLE_VECTORS),
            (X86_MMX | X86_AMX, ..) => bail!(Unsupported, "{} are unsupported", unsupported::X86_TYPES),
            (ARRAY, &[len, _], &[element]) => self.pool.array(element, len),
            (OPAQUE, ..) => self.pool.intern(Compound::Opaque { name }),
            (LITERAL_STRUCT | NAMED_STRUCT, &[packed, ..], _) => {
                self.pool.intern(Compound::Struct { name, members, packed: packed != 0 })
            }
            (FUNCTION, &[variadic, ..], &[result, ref params @ ..]) => {
                self.pool.intern(Compound::Function { result, params, variadic: variadic != 0 })
            }
            (TARGET, [_, parameters @ ..], _) => {
                let ints: Vec<_> = parameters[members.len()..].iter().map(|&int| int as u32).collect();
                self.pool.intern(Compound::Target { name, types: members, ints: &ints })
            }
            (code @ ..=BYTE, ..) => {
                bail!(Malformed, "type record with code {code}: invalid operand count {}", operands.len())
            }
            (code, ..) => Err(unknown_code_error("type code", code)),
        }
    }
}
