//! Interns module-level debug instructions and strings, of which only a digest is retained.

use super::graph::{Entity, EntityKind, Writer};
use crate::Symbol;
use crate::debug::digest::{Digest, Digester};
use crate::debug::encoder::{Word, write_operands};
use crate::debug::metadata::{UNKNOWN_PATH, get_string};
use crate::names::sanitize_name;
use hashbrown::HashMap;
use spirant_emit::Section;
use spirant_emit::spirv::{Op, OpenclDebuginfo100Op as Debug};
use spirant_ir::{ArenaVec, Field, Node};
use std::hash::Hash;

/// The debug symbol key of an entity or a string.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(pub u32);

/// An operand of a debug instruction.
#[derive(Clone, Copy)]
pub enum Operand<'a> {
    Reference(Key),
    Text(&'a [u8]),
    /// A literal in the OpenCL set, and a constant in the non-semantic set.
    Number(u32),
    /// A constant in both sets.
    Constant(u64),
    Function(Symbol),
    /// The storage of a global variable, which is not part of the identity.
    Storage(Storage),
    /// Forward references to this many members, whose keys follow the instruction's own.
    ReservedMembers(u32),
    /// A part of the identity that is not emitted.
    Salt(u64),
    Void,
    Placeholder(Placeholder),
}

#[derive(Clone, Copy)]
pub enum Storage {
    Variable(Symbol),
    Constant(u64),
    Unknown,
}

/// The replacement for an absent entity, which is emitted at its first use.
#[derive(Clone, Copy)]
pub enum Placeholder {
    None,
    Source,
    SourcePath,
    Type,
    FunctionType,
}

impl<'a> Operand<'a> {
    pub fn from_entity(entity: Option<Entity>, placeholder: Placeholder) -> Self {
        entity.map_or(Self::Placeholder(placeholder), |entity| Self::Reference(entity.key))
    }

    pub fn from_string_field(node: &Node<'a>, field: Field) -> Self {
        Self::Text(get_string(node, field))
    }

    pub fn from_number_field(node: &Node, field: Field) -> Self {
        Self::Number(node.number(field) as u32)
    }
}

/// Assigns one key to equal contents.
#[derive(Default)]
pub struct Interner {
    pub digester: Digester,
    keys: HashMap<Digest, Key>,
    key_count: u32,
}

impl Interner {
    pub fn heap_bytes(&self) -> usize {
        self.keys.allocation_size()
    }

    /// Returns the key of `contents`, and whether it is new. A new key is followed by `reserved_count` unused keys.
    fn intern_contents(&mut self, contents: impl Hash, reserved_count: u32) -> (Key, bool) {
        let next_key = Key(self.key_count);
        let key = *self.keys.entry(self.digester.compute_digest(contents)).or_insert(next_key);
        if key == next_key {
            self.key_count += 1 + reserved_count;
        }
        (key, key == next_key)
    }
}

impl Writer<'_> {
    /// Returns the instruction with these operands, and emits it if it is new.
    pub fn emit_entity(&mut self, op: Debug, operands: &[Operand], kind: EntityKind) -> Entity {
        Entity { key: self.intern_instruction(op, operands).0, kind }
    }

    /// Like [`emit_entity`](Self::emit_entity), and also returns whether it is new. A blocked step gets a dummy key.
    pub fn intern_instruction(&mut self, op: Debug, operands: &[Operand]) -> (Key, bool) {
        if self.is_blocked {
            return (Key(0), false);
        }
        let operands = self.arena.alloc_slice_copy(operands);
        let identity = self.arena.alloc_slice_fill_copy(operands.len() + 1, [op as u32, 0, 0]);
        let mut reserved_count = 0;
        for (operand, identity) in operands.iter_mut().zip(&mut identity[1..]) {
            *operand = self.resolve_operand(*operand);
            *identity = match *operand {
                Operand::Reference(key) => [1, key.0, 0],
                Operand::Number(number) => [2, number, 0],
                Operand::Constant(bits) | Operand::Salt(bits) => [3, bits as u32, (bits >> 32) as u32],
                Operand::Function(symbol) => [4, symbol.0, 0],
                Operand::ReservedMembers(count) => {
                    reserved_count = count;
                    [5, count, 0]
                }
                _ => [0; 3],
            };
        }
        let (key, is_new) = self.graph.interner.intern_contents(identity.as_flattened(), reserved_count);
        if is_new {
            self.write_instruction(key, op, operands);
        }
        (key, is_new)
    }

    /// Writes the instruction that defines `key`, unless the step is blocked.
    pub fn write_instruction(&mut self, key: Key, op: Debug, operands: &[Operand]) {
        if self.is_blocked {
            return;
        }
        let mut words = ArenaVec::with_capacity_in(operands.len(), self.arena);
        for &operand in operands {
            match operand {
                Operand::ReservedMembers(count) => {
                    words.extend((1..=count).map(|member| Word::Id(self.out.debug_symbol(key.0 + member))));
                }
                Operand::Salt(_) => {}
                _ => words.push(self.encode_operand(operand)),
            }
        }
        let ([void, set], id) = (self.encoder.declare_void_and_set(self.out), self.out.debug_symbol(key.0));
        self.out.inst(Section::DebugInfo, Op::ExtInst, |o| write_operands(o.ids(&[void, id]), set, op as u32, &words));
    }

    fn intern_string(&mut self, bytes: &[u8]) -> Key {
        let text = sanitize_name(bytes);
        let (key, is_new) = self.graph.interner.intern_contents(&*text, 0);
        if is_new {
            let id = self.out.debug_symbol(key.0);
            self.out.inst(Section::Strings, Op::String, |o| _ = o.id(id).string(&text));
        }
        key
    }

    /// Returns the `DebugSource` of `path`. The step must not be blocked.
    pub fn emit_source(&mut self, path: &[u8]) -> Entity {
        let path = self.intern_string(path);
        // The Khronos reader of LLVM 15 requires the optional `Text` operand.
        let operands = [Operand::Reference(path), Operand::Text(b"")];
        let operand_count = if self.encoder.is_non_semantic { 1 } else { 2 };
        self.emit_entity(Debug::DebugSource, &operands[..operand_count], EntityKind::Source { path })
    }

    pub fn emit_basic_type(&mut self, name: Operand, size_bits: u64, encoding: u32) -> Key {
        let operands = [name, Operand::Constant(size_bits), Operand::Number(encoding), Operand::Number(0)];
        self.intern_instruction(Debug::DebugTypeBasic, &operands[..3 + usize::from(self.encoder.is_non_semantic)]).0
    }

    /// Replaces a string or a placeholder with a reference to its instruction.
    #[inline]
    fn resolve_operand<'a>(&mut self, operand: Operand<'a>) -> Operand<'a> {
        match operand {
            Operand::Text(bytes) => Operand::Reference(self.intern_string(bytes)),
            Operand::Placeholder(placeholder) => Operand::Reference(self.emit_placeholder(placeholder)),
            _ => operand,
        }
    }

    pub fn emit_placeholder(&mut self, placeholder: Placeholder) -> Key {
        match placeholder {
            Placeholder::None => self.intern_instruction(Debug::DebugInfoNone, &[]).0,
            Placeholder::Source => self.emit_source(UNKNOWN_PATH).key,
            Placeholder::SourcePath => self.intern_string(UNKNOWN_PATH),
            Placeholder::Type => self.emit_basic_type(Operand::Text(b"void"), 0, 0),
            Placeholder::FunctionType => {
                self.intern_instruction(Debug::DebugTypeFunction, &[Operand::Number(0), Operand::Void]).0
            }
        }
    }

    /// Encodes an operand that has exactly one word.
    #[inline]
    fn encode_operand(&mut self, operand: Operand) -> Word {
        Word::Id(match self.resolve_operand(operand) {
            Operand::Reference(key) => self.out.debug_symbol(key.0),
            Operand::Number(number) => return self.encoder.encode_number(self.out, number),
            Operand::Constant(bits) | Operand::Storage(Storage::Constant(bits)) => {
                self.encoder.declare_constant(self.out, bits)
            }
            Operand::Function(symbol) | Operand::Storage(Storage::Variable(symbol)) => self.out.symbol(symbol.0),
            Operand::Void => self.encoder.declare_void_and_set(self.out)[0],
            _ => {
                let none = self.emit_placeholder(Placeholder::None);
                self.out.debug_symbol(none.0)
            }
        })
    }
}
