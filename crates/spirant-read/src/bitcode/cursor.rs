//! Reads fixed-width and variable-width (VBR) integers from the input, through a [`Window`].
//!
//! No read fails. Past the end of the block, or after an I/O error, the cursor returns zeros, and
//! [`check_position`](Cursor::check_position) reports the error afterwards.

use crate::Source;
use crate::source::Window;
use spirant_ir::{Error, Result, decode_little_endian, error};

/// The number of bits that one 8-byte load provides at any bit offset.
const LOADED_BITS: u32 = 56;
/// The continuation bit of each of nine VBR6 chunks.
const CONTINUATION_BITS: u64 = 0o40_40_40_40_40_40_40_40_40;
/// The value of [`Cursor::word`] that holds no bits.
const EMPTY_WORD: u64 = 1;

/// A bit position in the input.
pub(super) struct Cursor<'s> {
    pub window: Window<'s>,
    /// The next bits, least significant first, below a sentinel 1 bit. The sentinel replaces a separate bit count.
    word: u64,
    /// The bit position after the bits in `word`.
    word_end: u64,
    /// The bit position of the end of the current block; 0 after an error.
    end: u64,
    io_error: Option<Error>,
}

impl<'s> Cursor<'s> {
    pub fn new(source: &'s Source<'s>) -> Self {
        Self { window: Window::new(source), word: EMPTY_WORD, word_end: 0, end: 0, io_error: None }
    }

    /// Moves to the bit `position` of a block that ends at the bit `end`.
    #[inline(always)]
    pub fn seek(&mut self, position: u64, end: u64) {
        (self.word, self.word_end, self.end) = (EMPTY_WORD, position, end);
    }

    #[inline(always)]
    pub fn position(&self) -> u64 {
        self.word_end - u64::from((self.word | 1).ilog2())
    }

    /// Runs `read`, and then restores the position.
    pub fn look_ahead<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let position = self.position();
        let result = read(self);
        self.seek(position, self.end);
        result
    }

    /// Returns the position, or an error if any read since [`seek`](Self::seek) was invalid.
    #[inline(always)]
    pub fn check_position(&mut self) -> Result<u64> {
        let position = self.position();
        if position <= self.end { Ok(position) } else { Err(self.take_error()) }
    }

    #[cold]
    fn take_error(&mut self) -> Error {
        self.io_error.take().unwrap_or_else(overrun_error)
    }

    /// Returns `count` if that many fields of `width` bits fit in the block. Otherwise returns 0 and records an error.
    #[inline]
    pub fn check_count(&mut self, count: u64, width: u32) -> usize {
        if count <= u32::MAX.into() && self.position() + count * u64::from(width) <= self.end {
            return count as usize;
        }
        self.end = 0;
        0
    }

    /// Loads the next [`LOADED_BITS`] bits. Doing so before each record leaves few reads that have to load.
    #[inline(always)]
    pub fn load_word(&mut self) -> u64 {
        let position = self.position();
        let bytes = match self.window.get_buffered_word(position / 8) {
            Some(bytes) if position <= self.end => bytes,
            _ => self.load_unbuffered(position),
        };
        self.word_end = position + u64::from(LOADED_BITS);
        self.word = (bytes >> (position % 8) << (64 - LOADED_BITS) >> (64 - LOADED_BITS)) | 1 << LOADED_BITS;
        self.word
    }

    #[cold]
    #[inline(never)]
    fn reload_word(&mut self) -> u64 {
        self.load_word()
    }

    #[cold]
    #[inline(never)]
    fn load_unbuffered(&mut self, position: u64) -> u64 {
        if position > self.end {
            return 0;
        }
        match self.window.read_at_least(position / 8, 8) {
            Ok(bytes) => decode_little_endian(&bytes[..bytes.len().min(8)]),
            Err(error) => {
                (self.io_error, self.end) = (Some(error), 0);
                0
            }
        }
    }

    /// Returns a word that holds at least the bits of `mask`, without consuming them.
    #[inline(always)]
    fn peek_word(&mut self, mask: u64) -> u64 {
        if self.word > mask { self.word } else { self.reload_word() }
    }

    /// Reads `width` bits, at most 32. `mask` is `2^width - 1`.
    #[inline(always)]
    pub fn read_masked(&mut self, width: u32, mask: u64) -> u64 {
        let word = self.peek_word(mask);
        self.word = word >> width;
        word & mask
    }

    /// [`load_word`](Self::load_word) followed by [`read_masked`](Self::read_masked).
    #[inline(always)]
    pub fn load_and_read_masked(&mut self, width: u32, mask: u64) -> u64 {
        let word = self.load_word();
        self.word = word >> width;
        word & mask
    }

    /// Reads an integer of `width` bits, at most 32.
    #[inline(always)]
    pub fn read_fixed(&mut self, width: u32) -> u64 {
        self.read_masked(width, (1 << width) - 1)
    }

    /// Reads a VBR integer whose chunks have `width` bits, from 2 to 32.
    #[inline]
    pub fn read_vbr(&mut self, width: u32) -> u64 {
        let chunk = self.read_fixed(width);
        if chunk >> (width - 1) == 0 { chunk } else { self.continue_vbr(chunk, width) }
    }

    /// Reads the rest of a VBR integer whose `first_chunk` has its continuation bit set.
    #[inline(always)]
    pub fn continue_vbr(&mut self, first_chunk: u64, width: u32) -> u64 {
        let continuation_bit = 1 << (width - 1);
        let (mut value, mut shift) = (first_chunk - continuation_bit, width - 1);
        while shift < 64 {
            let chunk = self.read_masked(width, 2 * continuation_bit - 1);
            if chunk < continuation_bit {
                return value | chunk << shift;
            }
            value |= (chunk - continuation_bit) << shift;
            shift += width - 1;
        }
        self.end = 0;
        value
    }

    /// Equivalent to `read_vbr(6)`, without a loop. Most of a file consists of these integers.
    #[inline(always)]
    pub fn read_vbr6(&mut self) -> u64 {
        let word = self.peek_word(0o77_77);
        if word & 0o40 == 0 {
            self.word = word >> 6;
            word & 0o37
        } else if word & 0o40_00 == 0 {
            self.word = word >> 12;
            word & 0o37 | word >> 1 & 0o37 << 5
        } else {
            self.read_medium_vbr6()
        }
    }

    /// Reads a VBR6 integer of three or more chunks.
    #[inline(never)]
    fn read_medium_vbr6(&mut self) -> u64 {
        let word = if self.word > 0o77_77_77_77 { self.word } else { self.load_word() };
        let value = word & 0o37 | word >> 1 & 0o37 << 5 | word >> 2 & 0o37 << 10;
        if word & 0o40_00_00 == 0 {
            self.word = word >> 18;
            value
        } else if word & 0o40_00_00_00 == 0 {
            self.word = word >> 24;
            value | word >> 3 & 0o37 << 15
        } else {
            self.read_long_vbr6()
        }
    }

    /// Equivalent to [`read_vbr6`](Self::read_vbr6), and faster for integers of five or more chunks.
    #[inline]
    pub fn read_long_vbr6(&mut self) -> u64 {
        let word = self.load_word();
        let last_chunks = !word & CONTINUATION_BITS;
        if last_chunks == 0 {
            return self.read_very_long_vbr6(word);
        }
        self.word = word >> (last_chunks.trailing_zeros() + 1);
        join_chunks(word & (last_chunks ^ (last_chunks - 1)))
    }

    /// Reads a VBR6 integer whose first nine chunks are in `word` and all continue. 64 bits take at most four more.
    #[inline(never)]
    fn read_very_long_vbr6(&mut self, word: u64) -> u64 {
        self.word = word >> 54;
        let rest = self.load_word();
        let last_chunks = !rest & 0o40_40_40_40;
        if last_chunks == 0 {
            self.end = 0;
            return 0;
        }
        self.word = rest >> (last_chunks.trailing_zeros() + 1);
        join_chunks(word) | join_chunks(rest & (last_chunks ^ (last_chunks - 1))) << 45
    }

    /// Skips `count` VBR6 integers, nine chunks at a time.
    #[inline(never)]
    pub fn skip_vbr6(&mut self, mut count: usize) {
        while count != 0 {
            let word = self.load_word();
            let mut last_chunks = !word & CONTINUATION_BITS;
            // The multiplication adds the nine bits in the highest chunk.
            let word_count = ((last_chunks >> 5).wrapping_mul(CONTINUATION_BITS >> 5) >> 48 & 0o77) as usize;
            if word_count < count {
                (self.word, count) = (word >> 54, count - word_count);
                continue;
            }
            for _ in 1..count {
                last_chunks &= last_chunks - 1;
            }
            self.word = word >> (last_chunks.trailing_zeros() + 1);
            return;
        }
    }

    /// Fills `output`, which must be all zeros, with VBR6 integers. Records have long runs of zeros, which are skipped.
    #[inline]
    pub fn read_vbr6_slice(&mut self, output: &mut [u64]) {
        let mut index = 0;
        while let Some(operand) = output.get_mut(index) {
            let word = self.peek_word(0o77_77);
            if word & 0o77_77 == 0 {
                // The sentinel ends the run.
                let zero_count = (word.trailing_zeros() as usize / 6).min(output.len() - index);
                (self.word, index) = (word >> (6 * zero_count), index + zero_count);
            } else {
                (*operand, index) = (self.read_vbr6(), index + 1);
            }
        }
    }

    /// Skips to a multiple of 32 bits.
    #[inline]
    pub fn skip_padding(&mut self) {
        self.seek(self.position().next_multiple_of(32), self.end);
    }

    /// Skips `len` bytes and the padding after them, from a multiple of 32 bits. Returns their byte offset.
    pub fn skip_bytes(&mut self, len: u64) -> u64 {
        let (start, len) = (self.position(), self.check_count(len, 8) as u64);
        self.seek((start + 8 * len).next_multiple_of(32), self.end);
        start / 8
    }
}

/// Concatenates the low five bits of nine VBR6 chunks: in pairs, then in fours, then all.
#[inline(always)]
fn join_chunks(word: u64) -> u64 {
    const FIVE_BITS: u64 = 0o37_0037_0037_0037_0037;
    const TEN_BITS: u64 = 0x3ff | 0x3ff << 24 | 0x3ff << 48;
    const TWENTY_BITS: u64 = 0xf_ffff;
    let pairs = word & FIVE_BITS | (word >> 6 & FIVE_BITS & u64::MAX >> 16) << 5;
    let fours = pairs & TEN_BITS | (pairs >> 12 & TEN_BITS) << 10;
    fours & TWENTY_BITS | (fours >> 24 & TWENTY_BITS) << 20 | fours >> 48 << 40
}

#[cold]
fn overrun_error() -> Error {
    error!(Malformed, "truncated or corrupt bitcode: a record or block extends past the end of its block")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn specialized_vbr6_readers_agree_with_the_generic_reader() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..3000 {
            // A higher density of 1 bits gives longer integers.
            let bytes: Vec<u8> = (0..256).map(|_| (0..=round % 3).fold(0, |byte, _| byte | random.u8(..))).collect();
            let source = Source::from_bytes(bytes);
            let [mut generic, mut short, mut long, mut skipping] = [(); 4].map(|()| Cursor::new(&source));
            for cursor in [&mut generic, &mut short, &mut long, &mut skipping] {
                cursor.seek(round % 32, 2048);
            }
            let (mut last_position, mut all_values) = (None, Vec::new());
            for _ in 0..12 {
                let values = [generic.read_vbr(6), short.read_vbr6(), long.read_long_vbr6()];
                let positions = [&mut generic, &mut short, &mut long].map(|cursor| cursor.check_position().ok());
                assert_eq!(positions, [positions[0]; 3]);
                last_position = positions[0];
                if last_position.is_none() {
                    break;
                }
                assert_eq!(values, [values[0]; 3]);
                all_values.push(values[0]);
            }
            let mut slice = [0; 12];
            skipping.read_vbr6_slice(&mut slice);
            assert!(last_position.is_none() || slice == *all_values);
            skipping.seek(round % 32, 2048);
            skipping.skip_vbr6(12);
            assert!(last_position.is_none_or(|position| position == skipping.position()));
        }
    }
}
