//! Assigns the final ids, densely and in order of first use.
//!
//! A declaration is numbered and emitted directly after its operands, and only if the module has no equal one. The
//! result is therefore independent of the fragment boundaries.

use spirv::Op;

use crate::declarations::{Declaration, DeclarationRequirement, Declarations, InstructionTable, SharedEntity};
use crate::id::{FIRST_FRESH_ID, get_shared_index};
use crate::id_map::IdMap;
use crate::operands::encode_first_word;
use crate::requirements::Requirements;
use crate::sections::{Part, Sections};
use crate::{Fault, Opcode, get_capacity_bytes, limits};

/// Output sections and requirements for newly interned declarations.
pub(crate) struct Output<'a> {
    pub(crate) sections: &'a mut Sections,
    pub(crate) requirements: &'a mut Requirements,
}

#[derive(Default)]
pub(crate) struct Numbering {
    last_id: u32,
    /// The final id of each symbol key, or 0.
    symbol_ids: Vec<u32>,
    /// The final id of each debug symbol key, or 0.
    debug_symbol_ids: Vec<u32>,
    /// The module's declarations, encoded as in a fragment but with final operand ids.
    declaration_words: Vec<u32>,
    table: InstructionTable<u32>,
    /// The total size of the committed declarations that the module already had.
    pub(crate) duplicate_word_count: u64,
}

impl Numbering {
    pub(crate) fn clear(&mut self) {
        let Self { last_id, symbol_ids, debug_symbol_ids, declaration_words, table, duplicate_word_count } = self;
        (*last_id, *duplicate_word_count) = (0, 0);
        [symbol_ids, debug_symbol_ids, declaration_words].into_iter().for_each(Vec::clear);
        table.clear();
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        let Self { symbol_ids, debug_symbol_ids, declaration_words, table, .. } = self;
        let vector_bytes: usize =
            [symbol_ids, debug_symbol_ids, declaration_words].map(get_capacity_bytes).iter().sum();
        vector_bytes + table.heap_bytes()
    }

    pub(crate) fn table_bytes(&self) -> usize {
        size_of_val(&*self.declaration_words) + self.table.heap_bytes()
    }

    pub(crate) fn id_bound(&self) -> u32 {
        self.last_id + 1
    }

    /// Grows the table once for a fragment with many declarations, which avoids repeated rehashing.
    pub(crate) fn reserve_declarations(&mut self, fragment_declaration_count: usize) {
        self.table.reserve(&self.declaration_words, fragment_declaration_count.saturating_sub(self.table.len()));
    }

    /// Assigns the ids of `id_map`'s list up to `last_id`. Stops before a deferred symbol, and returns its token.
    pub(crate) fn assign_ids(
        &mut self,
        id_map: &mut IdMap,
        last_id: u32,
        declarations: &mut Declarations,
        output: &mut Output<'_>,
    ) -> Result<Option<u32>, Fault> {
        while let Some(id) = self.assign_fresh_ids(id_map, last_id) {
            let final_id = match declarations.entities[get_shared_index(id)] {
                SharedEntity::Symbol { key } => assign_symbol_id(&mut self.symbol_ids, key, &mut self.last_id),
                SharedEntity::DebugSymbol { key } => {
                    assign_symbol_id(&mut self.debug_symbol_ids, key, &mut self.last_id)
                }
                SharedEntity::DeferredSymbol { token } => return Ok(Some(token)),
                SharedEntity::Declaration(declaration) => {
                    self.intern_declaration(declaration, id_map, declarations, output)?
                }
            };
            id_map.previous_id = id;
            let slot = &mut id_map.slots[(id - id_map.lowest_id) as usize];
            id_map.next_id = std::mem::replace(slot, final_id.wrapping_sub(id));
        }
        if self.id_bound() > limits::ID_BOUND { Err(Fault::IdBound) } else { Ok(None) }
    }

    /// Assigns fresh ids up to `last_id`. Stops before a shared id, and returns it.
    #[inline(always)]
    fn assign_fresh_ids(&mut self, id_map: &mut IdMap, last_id: u32) -> Option<u32> {
        let (mut previous_id, mut id, mut final_id) = (id_map.previous_id, id_map.next_id, self.last_id);
        let fresh_slots = &mut id_map.slots[(FIRST_FRESH_ID - id_map.lowest_id) as usize..];
        while previous_id != last_id
            && let Some(slot) = fresh_slots.get_mut(id.wrapping_sub(FIRST_FRESH_ID) as usize)
        {
            final_id += 1;
            (previous_id, id) = (id, std::mem::replace(slot, final_id.wrapping_sub(id)));
        }
        (id_map.previous_id, id_map.next_id, self.last_id) = (previous_id, id, final_id);
        (previous_id != last_id).then_some(id)
    }

    /// Returns the final id of a declaration whose operands are assigned, and emits it if it is new to the module.
    #[inline(always)]
    fn intern_declaration(
        &mut self,
        declaration: Declaration,
        id_map: &IdMap,
        declarations: &mut Declarations,
        output: &mut Output<'_>,
    ) -> Result<u32, Fault> {
        let (words, map_word) = (&mut declarations.encoded.words[declaration.word_range()], id_map.as_word_mapper());
        words.iter_mut().for_each(|word| *word = map_word(*word));
        let hash = self.table.hash_instruction(words);
        if let Some(id) = self.table.find_id(&self.declaration_words, hash, words) {
            self.duplicate_word_count += words.len() as u64;
            return Ok(id);
        }
        if let DeclarationRequirement::Listed(index) = declaration.requirement {
            output.requirements.merge_requirements(&declarations.requirements[index as usize]);
        }
        self.emit_declaration(words, hash, declaration.has_result_type, output.sections)
    }

    #[inline(never)]
    fn emit_declaration(
        &mut self,
        words: &mut [u32],
        hash: u64,
        has_result_type: bool,
        sections: &mut Sections,
    ) -> Result<u32, Fault> {
        self.last_id += 1;
        let (id, start) = (self.last_id, self.declaration_words.len());
        self.declaration_words.extend_from_slice(words);
        self.table.insert_id(&self.declaration_words, hash, start, id);

        let decoration_tag = std::mem::replace(&mut words[1 + usize::from(has_result_type)], id);
        if let Some(decoration) = decoration_tag.checked_sub(1) {
            let instruction = [encode_first_word(Op::Decorate, 2), id, decoration];
            sections.append_words(Part::DeclarationDecorations, &instruction)?;
        }
        let part = match Opcode::from_first_word(words[0]) {
            op if op == Op::ExtInstImport.into() => Part::ExtendedSets,
            op if op == Op::String.into() => Part::Strings,
            op if op == Op::ExtInst.into() => Part::DebugInfo,
            _ => Part::Globals,
        };
        sections.append_words(part, words)?;
        Ok(id)
    }
}

#[inline]
fn assign_symbol_id(ids: &mut Vec<u32>, key: u32, last_id: &mut u32) -> u32 {
    let index = key as usize;
    if ids.len() <= index {
        ids.resize(index + 1, 0);
    }
    if ids[index] == 0 {
        *last_id += 1;
        ids[index] = *last_id;
    }
    ids[index]
}
