//! A fragment's shared ids: its symbols and its interned declarations.
//!
//! Equal declarations get one id, as do equal symbol keys. A declaration refers only to ids that were created earlier.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;

use foldhash::fast::RandomState;
use hashbrown::{HashMap, HashTable};

use crate::id::get_shared_index;
use crate::reader::decode_word_count;
use crate::requirements::Requirements;
use crate::{Id, Operands, get_capacity_bytes};

/// What a shared id denotes.
#[derive(Clone, Copy)]
pub(crate) enum SharedEntity {
    Symbol {
        key: u32,
    },
    DebugSymbol {
        key: u32,
    },
    /// A debug symbol whose key the caller provides during id assignment.
    DeferredSymbol {
        token: u32,
    },
    Declaration(Declaration),
}

/// What a module must declare in order to use a declaration.
#[derive(Clone, Copy)]
pub(crate) enum DeclarationRequirement {
    None,
    /// An index into [`Declarations::requirements`].
    Listed(u32),
    /// Any use is a fault, caused by the declaration with this id: the same one, or one of its transitive operands.
    Disallowed(Id),
}

/// An instruction in [`Declarations::encoded`]. Its result id word holds its decoration plus one, or zero.
#[derive(Clone, Copy)]
pub(crate) struct Declaration {
    pub(crate) start: u32,
    pub(crate) word_count: u16,
    pub(crate) has_result_type: bool,
    pub(crate) requirement: DeclarationRequirement,
}

impl Declaration {
    #[inline]
    pub(crate) fn word_range(&self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.word_count)
    }
}

/// A hash table of instructions, whose words are stored in a separate buffer.
pub(crate) struct InstructionTable<T> {
    /// The index of each instruction's first word, and its id.
    entries: HashTable<(u32, T)>,
    hasher: RandomState,
}

impl<T> Default for InstructionTable<T> {
    fn default() -> Self {
        Self { entries: HashTable::new(), hasher: RandomState::default() }
    }
}

impl<T: Copy> InstructionTable<T> {
    #[inline(always)]
    pub(crate) fn hash_instruction(&self, instruction: &[u32]) -> u64 {
        hash_words(&self.hasher, instruction)
    }

    #[inline(always)]
    pub(crate) fn find_id(&self, buffer: &[u32], hash: u64, instruction: &[u32]) -> Option<T> {
        // Most instructions have three or four words, for which a loop is faster than `memcmp`.
        let is_equal = |&(start, _): &(u32, T)| {
            let candidate = buffer.get(start as usize..start as usize + instruction.len());
            candidate.is_some_and(|candidate| candidate.iter().zip(instruction).all(|(left, right)| left == right))
        };
        self.entries.find(hash, is_equal).map(|&(_, id)| id)
    }

    #[inline]
    pub(crate) fn insert_id(&mut self, buffer: &[u32], hash: u64, start: usize, id: T) {
        // Rehashing reads every instruction again, so a small table grows fourfold.
        const MAX_FAST_GROWTH_LENGTH: usize = 4096;
        if self.entries.len() == self.entries.capacity() && self.entries.len() < MAX_FAST_GROWTH_LENGTH {
            self.reserve(buffer, 3 * self.entries.len());
        }
        self.entries.insert_unique(hash, (start as u32, id), |&(start, _)| hash_entry(&self.hasher, buffer, start));
    }

    pub(crate) fn reserve(&mut self, buffer: &[u32], additional: usize) {
        self.entries.reserve(additional, |&(start, _)| hash_entry(&self.hasher, buffer, start));
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn clear(&mut self) {
        self.entries.clear();
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.entries.allocation_size()
    }
}

#[inline(always)]
fn hash_words(state: &RandomState, words: &[u32]) -> u64 {
    // The first word contains the length, so no length prefix is hashed.
    let mut hasher = state.build_hasher();
    u32::hash_slice(words, &mut hasher);
    hasher.finish()
}

fn hash_entry(state: &RandomState, buffer: &[u32], start: u32) -> u64 {
    let words = &buffer[start as usize..];
    hash_words(state, &words[..decode_word_count(words[0])])
}

#[derive(Default)]
pub(crate) struct Declarations {
    /// Indexed by [`get_shared_index`].
    pub(crate) entities: Vec<SharedEntity>,
    /// By symbol key. A dense table would have the size of the module's in every fragment.
    symbol_ids: HashMap<u32, Id>,
    pub(crate) encoded: Operands,
    pub(crate) requirements: Vec<Requirements>,
    pub(crate) table: InstructionTable<Id>,
}

impl Declarations {
    /// Returns the id that the next [`add_entity`](Self::add_entity) returns.
    #[inline]
    pub(crate) fn peek_next_id(&self) -> Id {
        Id::from_shared_index(self.entities.len())
    }

    #[inline]
    pub(crate) fn add_entity(&mut self, entity: SharedEntity) -> Id {
        let id = self.peek_next_id();
        self.entities.push(entity);
        id
    }

    pub(crate) fn intern_symbol(&mut self, key: u32) -> Id {
        let next_id = self.peek_next_id();
        let id = *self.symbol_ids.entry(key).or_insert(next_id);
        if id == next_id {
            self.entities.push(SharedEntity::Symbol { key });
        }
        id
    }

    #[inline]
    pub(crate) fn get_declaration(&self, id: u32) -> Option<&Declaration> {
        match self.entities.get(get_shared_index(id))? {
            SharedEntity::Declaration(declaration) => Some(declaration),
            _ => None,
        }
    }

    /// Returns the instruction that declares `id`.
    pub(crate) fn get_words(&self, id: u32) -> Option<&[u32]> {
        self.get_declaration(id).map(|declaration| &self.encoded.words[declaration.word_range()])
    }

    /// Returns the declaration that makes any use of `id` a fault.
    pub(crate) fn find_disallowed_cause(&self, id: u32) -> Option<Id> {
        match self.get_declaration(id)?.requirement {
            DeclarationRequirement::Disallowed(cause) => Some(cause),
            DeclarationRequirement::None | DeclarationRequirement::Listed(_) => None,
        }
    }

    pub(crate) fn clear(&mut self) {
        let Self { entities, symbol_ids, encoded, requirements, table } = self;
        entities.clear();
        symbol_ids.clear();
        encoded.clear();
        requirements.clear();
        table.clear();
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        let Self { entities, symbol_ids, encoded, requirements, table } = self;
        let id_bytes = get_capacity_bytes(entities) + symbol_ids.allocation_size();
        id_bytes + encoded.heap_bytes() + get_capacity_bytes(requirements) + table.heap_bytes()
    }
}
