//! The SPIR-V reader: decodes the header, splits words into instructions and instructions into operands.
//!
//! Any bytes give a result or a [`ReadError`]. The reader checks the encoding, not the validation rules.
//!
//! ```
//! use spirant_emit::reader::Binary;
//! use spirant_emit::spirv::{AddressingModel, Op};
//! use spirant_emit::{Allowed, ModuleBuilder, Version};
//!
//! let mut bytes = Vec::new();
//! ModuleBuilder::new(Allowed::default(), AddressingModel::Physical64, 1 << 20).finish(&mut bytes)?;
//! let binary = Binary::parse(&bytes)?;
//! assert_eq!(binary.header().version, Version::V1_0);
//! assert_eq!(binary.instructions().last().and_then(|last| last.opcode().op()), Some(Op::MemoryModel));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod operands;

use spirv::MAGIC_NUMBER;

use crate::grammar::ExtendedSet;
use crate::{Opcode, Version};

/// The number of words in a module's header.
pub const HEADER_WORD_COUNT: usize = 5;

/// Why bytes are not a SPIR-V binary. Offsets are in bytes from the start of the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant and fields")]
pub enum ReadError {
    #[error("expected the magic number {MAGIC_NUMBER:#010x}, found {actual:#010x}")]
    InvalidMagicNumber { actual: u32 },
    #[error("truncated header: expected {} bytes, found {byte_count}", 4 * HEADER_WORD_COUNT)]
    TruncatedHeader { byte_count: usize },
    #[error("module size: expected a multiple of 4 bytes, found {byte_count}")]
    UnalignedSize { byte_count: usize },
    #[error("{opcode} at byte {offset}: expected a word count of at least 1, found 0")]
    ZeroWordCount { opcode: Opcode, offset: usize },
    #[error("truncated {opcode} at byte {offset}: expected {expected} words, found {actual}")]
    TruncatedInstruction { opcode: Opcode, offset: usize, expected: usize, actual: usize },
    #[error("{opcode} at byte {offset} does not match the SPIR-V grammar")]
    InvalidOperands { opcode: Opcode, offset: usize },
}

/// The header of a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// The SPIR-V version.
    pub version: Version,
    /// The generator's magic number.
    pub generator: u32,
    /// The exclusive upper bound of the module's ids.
    pub id_bound: u32,
    /// The instruction schema, which is reserved.
    pub schema: u32,
}

impl Header {
    /// Decodes the header at the start of `words`.
    pub(crate) fn decode(words: &[u32]) -> Result<Self, ReadError> {
        match *words {
            [MAGIC_NUMBER, version, generator, id_bound, schema, ..] => {
                Ok(Self { version: Version::from_word(version), generator, id_bound, schema })
            }
            [actual, ..] if actual != MAGIC_NUMBER => Err(ReadError::InvalidMagicNumber { actual }),
            _ => Err(ReadError::TruncatedHeader { byte_count: size_of_val(words) }),
        }
    }

    pub(crate) fn to_words(self) -> [u32; HEADER_WORD_COUNT] {
        [MAGIC_NUMBER, self.version.word(), self.generator, self.id_bound, self.schema]
    }
}

/// The words of one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RawInstruction<'a> {
    word_offset: usize,
    words: &'a [u32],
}

impl<'a> RawInstruction<'a> {
    /// Decodes the instruction that starts with `words[0]`, which is at `word_offset` in the module.
    #[inline]
    pub(crate) fn decode(words: &'a [u32], word_offset: usize) -> Option<Result<Self, ReadError>> {
        let first_word = *words.first()?;
        let (opcode, offset) = (Opcode::from_first_word(first_word), 4 * word_offset);
        let expected = decode_word_count(first_word);
        Some(match words.get(..expected) {
            Some([]) => Err(ReadError::ZeroWordCount { opcode, offset }),
            Some(words) => Ok(Self { word_offset, words }),
            None => Err(ReadError::TruncatedInstruction { opcode, offset, expected, actual: words.len() }),
        })
    }

    /// The opcode.
    #[inline]
    pub fn opcode(&self) -> Opcode {
        Opcode::from_first_word(self.words[0])
    }

    /// The words after the first, which start with the result type and the result id if there are any.
    #[inline]
    pub fn operands(&self) -> &'a [u32] {
        &self.words[1..]
    }

    /// All words, including the first.
    #[inline]
    pub fn words(&self) -> &'a [u32] {
        self.words
    }

    /// The index of the first word in [`Binary::words`].
    #[inline]
    pub fn word_offset(&self) -> usize {
        self.word_offset
    }
}

/// Iterates over the instructions in `words`, which start at `word_offset`, up to the first with an invalid word count.
#[inline]
pub(crate) fn iterate_instructions(
    mut words: &[u32],
    mut word_offset: usize,
) -> impl Iterator<Item = RawInstruction<'_>> + Clone {
    std::iter::from_fn(move || {
        let instruction = RawInstruction::decode(words, word_offset)?.ok()?;
        words = &words[instruction.words.len()..];
        word_offset += instruction.words.len();
        Some(instruction)
    })
}

/// A module with a valid header, whose instructions all have valid word counts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binary {
    header: Header,
    words: Vec<u32>,
}

impl Binary {
    /// Whether `bytes` start with the magic number, in either byte order.
    pub fn has_magic_number(bytes: &[u8]) -> bool {
        bytes.starts_with(&MAGIC_NUMBER.to_le_bytes()) || bytes.starts_with(&MAGIC_NUMBER.to_be_bytes())
    }

    /// Parses a module in either byte order.
    ///
    /// # Errors
    ///
    /// The magic number is wrong, the module is truncated, or an instruction has a word count of 0.
    pub fn parse(bytes: &[u8]) -> Result<Self, ReadError> {
        let is_big_endian = bytes.starts_with(&MAGIC_NUMBER.to_be_bytes());
        let decode_word = |&word| if is_big_endian { u32::from_be_bytes(word) } else { u32::from_le_bytes(word) };
        let words: Vec<u32> = bytes.as_chunks().0.iter().map(decode_word).collect();
        let header = decode_prefix(&words, bytes.len())?;
        let last = iterate_instructions(&words[HEADER_WORD_COUNT..], HEADER_WORD_COUNT).last();
        let end = last.map_or(HEADER_WORD_COUNT, |last| last.word_offset + last.words.len());
        check_end(&words[end..], end, bytes.len())?;
        Ok(Self { header, words })
    }

    /// The header.
    pub fn header(&self) -> Header {
        self.header
    }

    /// All words, including the header, in the host's byte order.
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// The instructions, in order.
    pub fn instructions(&self) -> impl Iterator<Item = RawInstruction<'_>> + Clone {
        iterate_instructions(&self.words[HEADER_WORD_COUNT..], HEADER_WORD_COUNT)
    }
}

/// Decodes the header of a module of `byte_count` bytes.
pub(crate) fn decode_prefix(words: &[u32], byte_count: usize) -> Result<Header, ReadError> {
    Header::decode(words).map_err(|error| match error {
        ReadError::TruncatedHeader { .. } => ReadError::TruncatedHeader { byte_count },
        _ => error,
    })
}

/// Checks that nothing follows the last valid instruction, which ends at `word_offset`, in `byte_count` bytes.
pub(crate) fn check_end(remaining: &[u32], word_offset: usize, byte_count: usize) -> Result<(), ReadError> {
    RawInstruction::decode(remaining, word_offset).transpose()?;
    if byte_count.is_multiple_of(4) { Ok(()) } else { Err(ReadError::UnalignedSize { byte_count }) }
}

/// Decodes the string operand at the start of `words`. Invalid UTF-8 is replaced with U+FFFD.
pub fn decode_string(words: &[u32]) -> String {
    String::from_utf8_lossy_owned(iterate_string_bytes(words).collect())
}

/// Iterates over the bytes of a string operand, without its terminator.
pub(crate) fn iterate_string_bytes(words: &[u32]) -> impl Iterator<Item = u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0)
}

/// Returns the set that an `OpExtInstImport` with the string operand `name` imports.
pub(crate) fn find_extended_set(name: &[u32]) -> Option<ExtendedSet> {
    ExtendedSet::ALL.into_iter().find(|set| iterate_string_bytes(name).eq(set.name().bytes()))
}

/// Returns the word count of the instruction that starts with `first_word`.
#[inline]
pub(crate) fn decode_word_count(first_word: u32) -> usize {
    (first_word >> 16) as usize
}
