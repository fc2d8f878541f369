//! Encodes instructions as words.
//!
//! The buffer retains only complete instructions that are within SPIR-V's limits.

use crate::id::is_in_id_range;
use crate::{Fault, Id, Opcode, get_capacity_bytes, limits};

/// An operand of one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    /// An id.
    Id(Id),
    /// A number, an enumerant or a mask.
    Literal(u32),
}

impl Word {
    #[inline(always)]
    fn encode(self) -> u32 {
        match self {
            Self::Id(id) => id.to_word(),
            Self::Literal(literal) => literal,
        }
    }

    #[inline(always)]
    fn is_ambiguous(self) -> bool {
        matches!(self, Self::Literal(literal) if is_in_id_range(literal))
    }
}

/// Receives the operands of the instruction that is being written.
#[derive(Default)]
pub struct Operands {
    pub(crate) words: Vec<u32>,
    /// The indices in `words` of the literals that are in the id range, in instruction order.
    pub(crate) ambiguous_literals: Vec<u32>,
    string_fault: Option<Box<Fault>>,
}

impl Operands {
    /// Appends an id.
    #[inline]
    pub fn id(&mut self, id: Id) -> &mut Self {
        self.words.push(id.to_word());
        self
    }

    /// Appends ids.
    #[inline]
    pub fn ids(&mut self, ids: &[Id]) -> &mut Self {
        self.words.extend(ids.iter().map(|id| id.to_word()));
        self
    }

    /// Appends a number, an enumerant or a mask.
    #[inline]
    pub fn word(&mut self, word: u32) -> &mut Self {
        self.words.push(word);
        if is_in_id_range(word) {
            self.record_ambiguous_literals(1);
        }
        self
    }

    /// Appends literal words.
    #[inline]
    pub fn words(&mut self, words: &[u32]) -> &mut Self {
        self.words.extend_from_slice(words);
        if words.iter().any(|&word| is_in_id_range(word)) {
            self.record_ambiguous_literals(words.len());
        }
        self
    }

    /// Appends ids and literals.
    #[inline(always)]
    pub fn mixed(&mut self, operands: &[Word]) -> &mut Self {
        self.words.extend(operands.iter().map(|operand| operand.encode()));
        self.record_ambiguous_operands(operands);
        self
    }

    /// Records which of `operands`, the last words, are literals in the id range.
    #[inline(always)]
    fn record_ambiguous_operands(&mut self, operands: &[Word]) {
        for (operand, index) in operands.iter().zip(self.words.len() - operands.len()..) {
            if operand.is_ambiguous() {
                std::hint::cold_path();
                self.ambiguous_literals.push(index as u32);
            }
        }
    }

    /// Appends a string.
    pub fn string(&mut self, text: &str) -> &mut Self {
        let is_ascii_without_nul = text.bytes().fold(true, |is_valid, byte| is_valid & (byte.cast_signed() > 0));
        if (!is_ascii_without_nul || text.len() > limits::STRING_CHARACTERS)
            && let Err(fault) = validate_string(text)
        {
            self.string_fault = Some(Box::new(fault));
            return self;
        }
        let start = self.words.len();
        let (chunks, last_word) = split_string(text);
        self.words.extend(chunks.iter().map(|&bytes| u32::from_le_bytes(bytes)));
        self.words.push(last_word);
        if !is_ascii_without_nul {
            self.record_ambiguous_literals(self.words.len() - start);
        }
        self
    }

    /// Records which of the last `literal_count` words are in the id range.
    #[cold]
    #[inline(never)]
    fn record_ambiguous_literals(&mut self, literal_count: usize) {
        let indices = self.words.len() - literal_count..self.words.len();
        let ambiguous = indices.filter(|&index| is_in_id_range(self.words[index]));
        self.ambiguous_literals.extend(ambiguous.map(|index| index as u32));
    }

    /// Appends an instruction of `ids` followed by `literals` with one capacity check, and returns its words.
    #[inline(always)]
    pub(crate) fn append_short_instruction<const N: usize, const L: usize>(
        &mut self,
        op: Opcode,
        ids: [Id; N],
        literals: [u32; L],
    ) -> [u32; MAX_SHORT_WORD_COUNT] {
        const { assert!(1 + N + L <= MAX_SHORT_WORD_COUNT) };
        let mut words = [encode_first_word(op, N + L); MAX_SHORT_WORD_COUNT];
        words[1..][..N].copy_from_slice(&ids.map(Id::to_word));
        words[1 + N..][..L].copy_from_slice(&literals);
        self.words.extend_from_slice(&words[..1 + N + L]);
        if literals.iter().any(|&word| is_in_id_range(word)) {
            self.record_ambiguous_literals(L);
        }
        words
    }

    /// Like [`append_short_instruction`](Self::append_short_instruction), for ids and literals in any order.
    #[inline(always)]
    pub(crate) fn append_mixed_instruction<const N: usize>(
        &mut self,
        op: Opcode,
        operands: [Word; N],
    ) -> [u32; MAX_SHORT_WORD_COUNT] {
        const { assert!(N < MAX_SHORT_WORD_COUNT) };
        let mut words = [encode_first_word(op, N); MAX_SHORT_WORD_COUNT];
        words[1..][..N].copy_from_slice(&operands.map(Word::encode));
        self.words.extend_from_slice(&words[..1 + N]);
        self.record_ambiguous_operands(&operands);
        words
    }

    /// Begins an instruction, and returns the index of its first word.
    #[inline]
    pub(crate) fn begin_instruction(&mut self, op: Opcode) -> usize {
        let start = self.words.len();
        self.words.push(op.0.into());
        start
    }

    /// Ends the instruction at `start`, or removes it if it cannot be encoded.
    #[inline(always)]
    pub(crate) fn end_instruction(&mut self, start: usize) -> Result<(), Box<Fault>> {
        let word_count = self.words.len() - start;
        if word_count > limits::MAX_UNCHECKED_WORD_COUNT || self.string_fault.is_some() {
            self.check_instruction(start)?;
        }
        self.words[start] |= (word_count as u32) << 16;
        Ok(())
    }

    #[cold]
    fn check_instruction(&mut self, start: usize) -> Result<(), Box<Fault>> {
        let words = &self.words[start..];
        let (op, word_count) = (Opcode::from_first_word(words[0]), words.len());
        let result = limits::check_instruction(op, word_count, self.iterate_ids(start).count()).map_err(Box::new);
        self.string_fault.take().map_or(result, Err).inspect_err(|_| self.truncate(start))?;
        if is_in_id_range(encode_first_word(op, word_count - 1)) {
            // The list is sorted, for `iterate_ids`.
            let list_index = self.ambiguous_literals.partition_point(|&index| (index as usize) < start);
            self.ambiguous_literals.insert(list_index, start as u32);
        }
        Ok(())
    }

    /// Iterates over the ids from the word at `start` onwards.
    pub(crate) fn iterate_ids(&self, start: usize) -> impl Iterator<Item = u32> {
        let is_literal = |index: &u32| self.ambiguous_literals.binary_search(index).is_ok();
        let words = self.words[start..].iter().copied().zip(start as u32..);
        words.filter(move |(word, index)| is_in_id_range(*word) && !is_literal(index)).map(|(word, _)| word)
    }

    #[inline]
    pub(crate) fn truncate(&mut self, word_count: usize) {
        self.words.truncate(word_count);
        while self.ambiguous_literals.pop_if(|index| *index as usize >= word_count).is_some() {}
    }

    pub(crate) fn clear(&mut self) {
        let Self { words, ambiguous_literals, string_fault } = self;
        words.clear();
        ambiguous_literals.clear();
        *string_fault = None;
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        get_capacity_bytes(&self.words) + get_capacity_bytes(&self.ambiguous_literals)
    }
}

const MAX_SHORT_WORD_COUNT: usize = 8;

pub(crate) fn validate_string(text: &str) -> Result<(), Fault> {
    if text.len() > limits::STRING_CHARACTERS {
        limits::check_count(text.chars().count(), limits::STRING_CHARACTERS, "characters in a string")?;
    }
    if text.contains('\0') { Err(Fault::NulInString) } else { Ok(()) }
}

/// Splits a string operand into its full words and its last word, which has the terminator and the padding.
#[inline]
fn split_string(text: &str) -> (&[[u8; 4]], u32) {
    let (chunks, remainder) = text.as_bytes().as_chunks();
    (chunks, remainder.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)))
}

/// Encodes a string operand, with its terminator and padding. `text` must not contain NUL.
pub fn encode_string_words(text: &str) -> impl Iterator<Item = u32> {
    let (chunks, last_word) = split_string(text);
    chunks.iter().map(|&bytes| u32::from_le_bytes(bytes)).chain([last_word])
}

/// Encodes the first word of an instruction that has `operand_word_count` more words.
#[inline]
pub(crate) fn encode_first_word(op: impl Into<Opcode>, operand_word_count: usize) -> u32 {
    (operand_word_count as u32 + 1) << 16 | u32::from(op.into().0)
}
