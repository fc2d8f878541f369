//! The operands of a record, and the encodings that several kinds of record share.

use super::cursor::Cursor;
use spirant_ir::{Align, Error, Result, error};

/// Reads the operands of one record in order, from the bitstream or from a buffer.
pub(super) trait OperandReader {
    /// Reads the next operand; `None` at the end of the record.
    fn try_read(&mut self) -> Option<u64>;

    /// A lower bound on the number of unread operands. It is 0 only at the end, and exact within an array.
    fn min_remaining(&mut self) -> usize;

    /// The exact number of unread operands.
    #[inline(always)]
    fn remaining_count(&mut self) -> usize {
        self.min_remaining()
    }

    /// Skips to the end of the record.
    fn skip_rest(&mut self);

    #[inline(always)]
    fn is_at_end(&mut self) -> bool {
        self.min_remaining() == 0
    }

    #[inline(always)]
    fn read(&mut self) -> Result<u64> {
        self.try_read().ok_or_else(missing_operand_error)
    }

    /// Calls `visit` with each unread operand. `are_long` says that most have more than 20 bits.
    #[inline(always)]
    fn for_each(&mut self, _are_long: bool, mut visit: impl FnMut(u64)) {
        while let Some(operand) = self.try_read() {
            visit(operand);
        }
    }

    #[inline(always)]
    fn read_or_zero(&mut self) -> u64 {
        self.try_read().unwrap_or(0)
    }

    #[inline(always)]
    fn read_array<const N: usize>(&mut self) -> Result<[u64; N]> {
        let mut array = [0; N];
        for operand in &mut array {
            *operand = self.read()?;
        }
        Ok(array)
    }

    /// Fills `output` with the next operands, or its start if there are fewer. Returns their count.
    #[inline(always)]
    fn read_prefix(&mut self, output: &mut [u64]) -> usize {
        output.iter_mut().map_while(|operand| self.try_read().map(|next| *operand = next)).count()
    }

    /// Replaces the contents of `buffer` with the unread operands.
    #[inline(always)]
    fn collect_rest<'b>(&mut self, buffer: &'b mut Vec<u64>) -> Operands<'b> {
        buffer.clear();
        self.for_each(false, |operand| buffer.push(operand));
        Operands(buffer)
    }
}

/// The unread operands of an unabbreviated record.
pub(super) struct UnabbreviatedOperands<'r, 's> {
    cursor: &'r mut Cursor<'s>,
    remaining: usize,
}

impl<'r, 's> UnabbreviatedOperands<'r, 's> {
    /// Reads the code and the operand count of a record.
    #[inline(always)]
    pub fn read_header(cursor: &'r mut Cursor<'s>) -> (u64, Self) {
        const MAX_UNCHECKED_COUNT: u64 = 31;
        let (code, count) = (cursor.read_vbr6(), cursor.read_vbr6());
        let remaining = if count <= MAX_UNCHECKED_COUNT { count as usize } else { cursor.check_count(count, 6) };
        (code, Self { cursor, remaining })
    }

    /// Replaces the contents of `output` with the unread operands.
    #[inline]
    pub fn read_all(self, output: &mut Vec<u64>) {
        output.clear();
        output.resize(self.remaining, 0);
        self.cursor.read_vbr6_slice(output);
    }
}

impl OperandReader for UnabbreviatedOperands<'_, '_> {
    #[inline(always)]
    fn try_read(&mut self) -> Option<u64> {
        self.remaining = self.remaining.checked_sub(1)?;
        Some(self.cursor.read_vbr6())
    }

    #[inline(always)]
    fn for_each(&mut self, are_long: bool, mut visit: impl FnMut(u64)) {
        let (cursor, operands) = (&mut *self.cursor, 0..std::mem::take(&mut self.remaining));
        match are_long {
            true => operands.for_each(|_| visit(cursor.read_long_vbr6())),
            false => operands.for_each(|_| visit(cursor.read_vbr6())),
        }
    }

    #[inline(always)]
    fn read_prefix(&mut self, output: &mut [u64]) -> usize {
        let count = output.len().min(self.remaining);
        self.remaining -= count;
        output[..count].fill_with(|| self.cursor.read_vbr6());
        count
    }

    #[inline(always)]
    fn min_remaining(&mut self) -> usize {
        self.remaining
    }

    #[inline(always)]
    fn skip_rest(&mut self) {
        if self.remaining != 0 {
            self.cursor.skip_vbr6(std::mem::take(&mut self.remaining));
        }
    }
}

/// The unread operands of a record that is in a buffer.
#[derive(Clone, Copy)]
pub(super) struct Operands<'r>(pub &'r [u64]);

impl OperandReader for Operands<'_> {
    #[inline]
    fn try_read(&mut self) -> Option<u64> {
        self.0.split_off_first().copied()
    }

    #[inline]
    fn min_remaining(&mut self) -> usize {
        self.0.len()
    }

    fn skip_rest(&mut self) {
        self.0 = &[];
    }
}

impl<'r> Operands<'r> {
    pub fn read_slice(&mut self, count: u64) -> Result<&'r [u64]> {
        usize::try_from(count).ok().and_then(|count| self.0.split_off(..count)).ok_or_else(missing_operand_error)
    }

    /// Skips a constant range: two integers of `bit_width` bits.
    pub fn skip_range(&mut self, bit_width: u64) -> Result<()> {
        let word_count = if bit_width <= 64 { 2 } else { self.read().map(|it| (it >> 32) + (it & 0xffff_ffff))? };
        self.read_slice(word_count).map(drop)
    }
}

#[cold]
fn missing_operand_error() -> Error {
    error!(Malformed, "expected another operand, found the end of the record")
}

/// The error for a `code` that no version up to LLVM 23 writes. `kind` names the enumeration.
#[cold]
pub(super) fn unknown_code_error(kind: &str, code: u64) -> Error {
    error!(Unsupported, "unknown {kind} {code}: the bitcode is corrupt, or not from LLVM 13 to 23")
}

/// Returns `table[code]`. `kind` names the enumeration in the error.
#[inline]
pub(super) fn decode_enum<T: Copy>(table: &[T], code: u64, kind: &str) -> Result<T> {
    get_entry(table, code).copied().ok_or_else(|| unknown_code_error(kind, code))
}

/// Returns `table[index]` for an unchecked `index`.
#[inline]
pub(super) fn get_entry<T>(table: &[T], index: u64) -> Option<&T> {
    table.get(usize::try_from(index).ok()?)
}

/// The bytes of a string that has one character per operand.
pub(super) fn to_bytes(operands: &[u64]) -> impl ExactSizeIterator<Item = u8> {
    operands.iter().map(|&character| character as u8)
}

/// Replaces the contents of `buffer` with [`to_bytes`] of `operands`.
pub(super) fn collect_bytes<'b>(buffer: &'b mut Vec<u8>, operands: &[u64]) -> &'b [u8] {
    buffer.clear();
    buffer.extend(to_bytes(operands));
    buffer
}

/// [`to_bytes`] as lossy UTF-8.
pub(super) fn to_string(operands: &[u64]) -> String {
    String::from_utf8_lossy_owned(to_bytes(operands).collect())
}

/// Converts an integer whose lowest bit is its sign to two's complement.
#[inline]
pub(super) fn decode_signed(operand: u64) -> u64 {
    match operand {
        1 => 1 << 63,
        _ if operand & 1 == 0 => operand >> 1,
        _ => (operand >> 1).wrapping_neg(),
    }
}

/// Decodes an alignment that is stored as its logarithm plus one, or 0 for none.
#[inline(always)]
pub(super) fn decode_align(operand: u64) -> Result<Option<Align>> {
    operand.checked_sub(1).map(Align::from_log2).transpose()
}
