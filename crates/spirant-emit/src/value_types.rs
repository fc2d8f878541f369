//! The types of a fragment's values, for the few instructions whose requirements depend on them.
//!
//! Types are read back from the emitted words on demand, each word once, so other instructions have no overhead.

use crate::id::{get_fresh_index, get_shared_index};
use crate::reader::iterate_instructions;
use crate::{get_capacity_bytes, grammar};

#[derive(Default)]
pub(crate) struct ValueTypes {
    /// The type of each fresh id, or 0.
    fresh_types: Vec<u32>,
    /// The type of each shared id, or 0.
    shared_types: Vec<u32>,
    scanned_word_count: usize,
}

impl ValueTypes {
    /// Records the result types of the instructions that were appended to `words` since the last call.
    pub(crate) fn scan_new_instructions(&mut self, words: &[u32], fresh_id_count: usize, shared_id_count: usize) {
        let Self { fresh_types, shared_types, scanned_word_count } = self;
        fresh_types.resize(fresh_id_count, 0);
        shared_types.resize(shared_id_count, 0);
        for instruction in iterate_instructions(&words[*scanned_word_count..], *scanned_word_count) {
            if let [ty, value, ..] = *instruction.operands()
                && grammar::instruction(instruction.opcode()).is_some_and(grammar::Instruction::has_result_type)
                && let Some(slot) =
                    fresh_types.get_mut(get_fresh_index(value)).or(shared_types.get_mut(get_shared_index(value)))
            {
                *slot = ty;
            }
        }
        *scanned_word_count = words.len();
    }

    pub(crate) fn get_type(&self, value: u32) -> Option<u32> {
        let slot = self.fresh_types.get(get_fresh_index(value)).or(self.shared_types.get(get_shared_index(value)));
        slot.copied().filter(|&ty| ty != 0)
    }

    pub(crate) fn clear(&mut self) {
        let Self { fresh_types, shared_types, scanned_word_count } = self;
        fresh_types.clear();
        shared_types.clear();
        *scanned_word_count = 0;
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        get_capacity_bytes(&self.fresh_types) + get_capacity_bytes(&self.shared_types)
    }
}
