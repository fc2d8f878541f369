//! The module-level entities that the functions of a batch refer to through deferred symbols.

use super::metadata::UnitInfo;
use crate::Symbol;
use bumpalo::Bump;
use spirant_emit::{Fragment, Id};
use spirant_ir::{Field, Md, MdId, Node, NodeKind};
use std::ops::Range;

/// A module-level entity. A node that is `None` or has the wrong kind gives a placeholder.
#[derive(Clone)]
pub enum Request {
    Type(Option<MdId>),
    /// The `DebugSource` of a `DIFile`.
    Source(Option<MdId>),
    /// The `OpString` of a `DIFile`'s path.
    SourcePath(MdId),
    /// The `DebugFunction` that all inlined calls of a `DISubprogram` share.
    AbstractFunction(MdId),
    /// The `DebugFunction` of an emitted function. `fields` is the result of [`Requests::store_fields`].
    ConcreteFunction {
        subprogram: MdId,
        symbol: Symbol,
        fields: Range<u32>,
    },
}

#[derive(Clone)]
enum StoredValue {
    Inline(Md<'static>),
    /// A range of [`Requests::string_bytes`].
    String(Range<usize>),
}

#[derive(Default)]
pub struct Requests {
    /// Indexed by the token of the deferred symbol.
    entries: Vec<(UnitInfo, Request)>,
    fields: Vec<(Field, StoredValue)>,
    string_bytes: Vec<u8>,
    /// The sum of the functions' [`DecodeQuota::excess_bytes`](super::metadata::DecodeQuota::excess_bytes).
    pub excess_bytes: u64,
}

impl Requests {
    /// Returns the id that `request` will have.
    pub fn add_request(&mut self, out: &mut Fragment, unit: UnitInfo, request: Request) -> Id {
        self.entries.push((unit, request));
        out.create_deferred_symbol(self.entries.len() as u32 - 1)
    }

    pub fn get_request(&self, token: u32) -> (UnitInfo, Request) {
        self.entries[token as usize].clone()
    }

    /// Copies the fields of a `DISubprogram`. Bitcode stores that node in the function's block, which the committing
    /// thread would otherwise have to scan again.
    pub fn store_fields(&mut self, node: &Node) -> Range<u32> {
        let start = self.fields.len() as u32;
        for &(field, value) in node.fields {
            let value = match value {
                Md::String(bytes) => {
                    self.string_bytes.extend_from_slice(bytes);
                    StoredValue::String(self.string_bytes.len() - bytes.len()..self.string_bytes.len())
                }
                Md::Node(id) => StoredValue::Inline(Md::Node(id)),
                Md::Bits(ty, bits) => StoredValue::Inline(Md::Bits(ty, bits)),
                _ => continue,
            };
            self.fields.push((field, value));
        }
        start..self.fields.len() as u32
    }

    /// Reverses [`store_fields`](Self::store_fields).
    pub fn load_subprogram<'a>(&self, fields: &Range<u32>, arena: &'a Bump) -> Node<'a> {
        let fields = self.fields[fields.start as usize..fields.end as usize].iter().map(|(field, value)| match value {
            StoredValue::Inline(value) => (*field, *value),
            StoredValue::String(range) => {
                (*field, Md::String(arena.alloc_slice_copy(&self.string_bytes[range.clone()])))
            }
        });
        Node { kind: NodeKind::Subprogram, operands: &[], fields: arena.alloc_slice_fill_iter(fields) }
    }

    pub fn clear(&mut self) {
        let Self { entries, fields, string_bytes, excess_bytes } = self;
        entries.clear();
        fields.clear();
        string_bytes.clear();
        *excess_bytes = 0;
    }

    pub fn heap_bytes(&self) -> usize {
        self.entries.capacity() * size_of::<(UnitInfo, Request)>()
            + self.fields.capacity() * size_of::<(Field, StoredValue)>()
            + self.string_bytes.capacity()
    }
}
