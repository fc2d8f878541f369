//! Converts a binary module to assembly text incrementally.
//!
//! `spirv-as --preserve-numeric-ids` reads the text back to the same instructions. Memory is two bytes for each id,
//! one instruction and a buffer. Bytes that are not SPIR-V give an error of kind `InvalidData`.

mod numbers;
mod printer;

use std::io::{self, Write};

use crate::reader::{self, HEADER_WORD_COUNT, Header, RawInstruction, ReadError};
use printer::Printer;

/// The maximum number of input bytes between two writes of text.
const CHUNK_BYTES: usize = 16 << 10;

/// A writer that receives a little-endian SPIR-V module, in chunks of any size, and forwards its assembly text.
///
/// ```
/// use spirant_emit::{Allowed, Disassembler, ModuleBuilder, spirv::AddressingModel};
///
/// let mut module = ModuleBuilder::new(Allowed::default(), AddressingModel::Physical64, 1 << 20);
/// let mut disassembler = Disassembler::new(Vec::new());
/// module.finish(&mut disassembler)?;
/// let text = String::from_utf8(disassembler.finish()?)?;
/// assert!(text.contains("OpMemoryModel Physical64 OpenCL"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Disassembler<W: Write> {
    out: W,
    /// The bytes of an incomplete word.
    pending_bytes: Vec<u8>,
    /// The words of an incomplete header or instruction.
    pending_words: Vec<u32>,
    /// The offset in the module of `pending_words`.
    word_offset: usize,
    printer: Printer,
}

impl<W: Write> Disassembler<W> {
    /// Creates a disassembler that writes to `out`, which need not be buffered.
    pub fn new(out: W) -> Self {
        Self { out, pending_bytes: Vec::new(), pending_words: Vec::new(), word_offset: 0, printer: Printer::default() }
    }

    /// Flushes the text and returns the writer.
    ///
    /// # Errors
    ///
    /// The writer failed, or the module ends within its header or within an instruction.
    pub fn finish(mut self) -> io::Result<W> {
        self.flush()?;
        let byte_count = 4 * (self.word_offset + self.pending_words.len()) + self.pending_bytes.len();
        if self.word_offset == 0 {
            reader::decode_prefix(&self.pending_words, byte_count)?;
        }
        reader::check_end(&self.pending_words, self.word_offset, byte_count)?;
        Ok(self.out)
    }

    /// Prints the header and the instructions that are complete in `pending_words`.
    fn print_pending_words(&mut self) -> io::Result<()> {
        let mut remaining = self.pending_words.as_slice();
        if self.word_offset == 0 {
            let Some(words) = remaining.split_off(..HEADER_WORD_COUNT) else { return Ok(()) };
            let Header { version, generator, id_bound, schema } = Header::decode(words)?;
            write!(
                self.printer.text,
                "; SPIR-V\n; Version: {version}\n; Generator: {generator}\n; Bound: {id_bound}\n; Schema: {schema}\n"
            )?;
            self.word_offset = HEADER_WORD_COUNT;
        }
        loop {
            let instruction = match RawInstruction::decode(remaining, self.word_offset) {
                None | Some(Err(ReadError::TruncatedInstruction { .. })) => break,
                Some(result) => result?,
            };
            let (opcode, offset) = (instruction.opcode(), 4 * self.word_offset);
            self.printer.print_instruction(instruction).ok_or(ReadError::InvalidOperands { opcode, offset })?;
            remaining = &remaining[instruction.words().len()..];
            self.word_offset += instruction.words().len();
        }
        self.pending_words.drain(..self.pending_words.len() - remaining.len());
        Ok(())
    }
}

impl<W: Write> Write for Disassembler<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let chunk = &bytes[..bytes.len().min(CHUNK_BYTES)];
        self.pending_bytes.extend_from_slice(chunk);
        let words = self.pending_bytes.as_chunks().0;
        self.pending_words.extend(words.iter().map(|&word| u32::from_le_bytes(word)));
        self.pending_bytes.drain(..size_of_val(words));
        self.printer.text.clear();
        self.print_pending_words()?;
        self.out.write_all(&self.printer.text)?;
        Ok(chunk.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

impl From<ReadError> for io::Error {
    fn from(error: ReadError) -> Self {
        Self::new(io::ErrorKind::InvalidData, error)
    }
}
