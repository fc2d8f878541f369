//! Abbreviations: the record layouts that a bitstream defines. Any definition that is accepted is safe to apply.

use super::cursor::Cursor;
use super::operands::OperandReader;
use spirant_ir::{Result, bail, limits};

const CHAR6_TABLE: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

#[derive(Clone, Copy)]
enum Encoding {
    Literal(u64),
    Fixed,
    Vbr,
    Char6,
}

/// The encoding of one operand. Fixed fields and single-chunk VBR fields are read by the same code, without a branch.
#[derive(Clone, Copy)]
struct Field {
    width: u32,
    /// `2^width - 1`
    mask: u64,
    /// A first chunk below this limit is the operand's value.
    direct_limit: u64,
    encoding: Encoding,
}

impl Field {
    const fn new(encoding: Encoding, width: u32) -> Self {
        let direct_limit = match encoding {
            Encoding::Fixed => u64::MAX,
            Encoding::Vbr => 1 << (width - 1),
            Encoding::Literal(_) | Encoding::Char6 => 0,
        };
        Self { width, mask: (1 << width) - 1, direct_limit, encoding }
    }

    #[inline(always)]
    fn read(&self, cursor: &mut Cursor) -> u64 {
        let chunk = cursor.read_masked(self.width, self.mask);
        if chunk < self.direct_limit { chunk } else { self.decode_chunk(chunk, cursor) }
    }

    #[inline(never)]
    fn decode_chunk(&self, chunk: u64, cursor: &mut Cursor) -> u64 {
        match self.encoding {
            // Nearly every VBR field has this width, and the constant shifts are faster.
            Encoding::Vbr if self.width == 6 => chunk & 0o37 | cursor.read_vbr6() << 5,
            Encoding::Vbr => {
                let second = cursor.read_masked(self.width, self.mask);
                let rest = if second < self.direct_limit { second } else { continue_vbr(cursor, second, self.width) };
                (chunk - self.direct_limit) | rest.wrapping_mul(self.direct_limit)
            }
            Encoding::Literal(value) => value,
            Encoding::Char6 | Encoding::Fixed => CHAR6_TABLE[chunk as usize % 64].into(),
        }
    }
}

/// Keeps the loop out of [`Field::decode_chunk`], which then saves no registers.
#[inline(never)]
fn continue_vbr(cursor: &mut Cursor, chunk: u64, width: u32) -> u64 {
    cursor.continue_vbr(chunk, width)
}

/// One operand of a DEFINE_ABBREV record.
enum AbbreviationOperand {
    Scalar(Field),
    Array,
    Blob,
}

impl AbbreviationOperand {
    fn read(cursor: &mut Cursor) -> Result<Self> {
        if cursor.read_fixed(1) == 1 {
            return Ok(Self::Scalar(Field::new(Encoding::Literal(cursor.read_vbr(8)), 0)));
        }
        Ok(match cursor.read_fixed(3) {
            encoding @ (1 | 2) => Self::Scalar(match (encoding, cursor.read_vbr(5)) {
                (_, 0) => Field::new(Encoding::Literal(0), 0),
                (1, width @ 1..=32) => Field::new(Encoding::Fixed, width as u32),
                (2, width @ 2..=32) => Field::new(Encoding::Vbr, width as u32),
                (_, width) => bail!(Malformed, "abbreviation field width: expected {encoding} to 32, found {width}"),
            }),
            3 => Self::Array,
            4 => Self::Scalar(Field::new(Encoding::Char6, 6)),
            5 => Self::Blob,
            encoding => bail!(Malformed, "abbreviation field encoding: expected 1 to 5, found {encoding}"),
        })
    }
}

/// What follows the scalar fields of a record.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tail {
    None,
    Array,
    Blob,
}

/// The layout of a record.
#[derive(Clone)]
pub(super) struct Abbreviation {
    code: Field,
    fields: Box<[Field]>,
    tail: Tail,
    /// The encoding of the elements of `tail`.
    element: Field,
}

impl Abbreviation {
    /// Reads the contents of a DEFINE_ABBREV record.
    pub fn read_definition(cursor: &mut Cursor) -> Result<Self> {
        use AbbreviationOperand::{Array, Blob, Scalar};
        let count = cursor.read_vbr(5);
        // A literal field takes no bits in a record, so without a limit a small file could cause any amount of work.
        limits::ABBREVIATION_FIELDS.check(count)?;
        let Some(Scalar(code)) = (count != 0).then(|| AbbreviationOperand::read(cursor)).transpose()? else {
            bail!(Malformed, "abbreviation operand 1: expected a scalar for the record code");
        };
        let mut fields = Vec::with_capacity(count as usize - 1);
        let (mut tail, mut element) = (Tail::None, Field::new(Encoding::Fixed, 8));
        for remaining in (1..count).rev() {
            match (AbbreviationOperand::read(cursor)?, tail) {
                (Scalar(field), Tail::None) => fields.push(field),
                (Blob, Tail::None) if remaining == 1 => tail = Tail::Blob,
                (Array, Tail::None) if remaining == 2 => tail = Tail::Array,
                (Scalar(field), _) if field.width > 0 => element = field,
                (_, Tail::Array) => bail!(Malformed, "abbreviation array element: expected a scalar of nonzero width"),
                _ => bail!(Malformed, "abbreviation has an array or blob before its last operand"),
            }
        }
        Ok(Self { code, fields: fields.into(), tail, element })
    }

    /// Reads the code of a record.
    #[inline(always)]
    pub fn read_code(&self, cursor: &mut Cursor) -> u64 {
        if let Encoding::Literal(code) = self.code.encoding { code } else { self.code.read(cursor) }
    }

    /// Starts to read the operands that follow the code.
    #[inline(always)]
    pub fn read_operands<'r, 's>(&'r self, cursor: &'r mut Cursor<'s>) -> AbbreviatedOperands<'r, 's> {
        AbbreviatedOperands { cursor, fields: self.fields.iter(), abbreviation: self, tail_len: None }
    }
}

/// The unread operands of an abbreviated record. The bytes of a blob are operands too.
pub(super) struct AbbreviatedOperands<'r, 's> {
    cursor: &'r mut Cursor<'s>,
    fields: std::slice::Iter<'r, Field>,
    abbreviation: &'r Abbreviation,
    /// The number of unread elements of the array or blob, once its length is read.
    tail_len: Option<usize>,
}

impl AbbreviatedOperands<'_, '_> {
    /// Returns the number of unread elements of the tail. All scalar fields must have been read.
    #[inline(always)]
    fn get_tail_len(&mut self) -> usize {
        match self.tail_len {
            _ if self.abbreviation.tail == Tail::None => 0,
            Some(len) => len,
            None => *self.tail_len.insert(read_tail_len(self.cursor, self.abbreviation)),
        }
    }

    /// Skips the blob that follows the scalar fields, if there is one, and returns its byte range in the input.
    pub fn skip_blob(&mut self) -> Option<std::ops::Range<u64>> {
        (self.abbreviation.tail == Tail::Blob).then(|| {
            let len = self.get_tail_len() as u64;
            self.tail_len = Some(0);
            let start = self.cursor.skip_bytes(len);
            start..start + len
        })
    }

    /// Appends the scalar fields to `output`.
    #[inline]
    pub fn read_scalars(&mut self, output: &mut Vec<u64>) {
        output.extend(self.fields.by_ref().map(|field| field.read(self.cursor)));
    }
}

#[inline(never)]
fn read_tail_len(cursor: &mut Cursor, abbreviation: &Abbreviation) -> usize {
    let len = cursor.read_vbr6();
    if abbreviation.tail == Tail::Blob {
        cursor.skip_padding();
    }
    cursor.check_count(len, abbreviation.element.width)
}

impl OperandReader for AbbreviatedOperands<'_, '_> {
    #[inline(always)]
    fn try_read(&mut self) -> Option<u64> {
        let field = match self.fields.next() {
            Some(field) => field,
            None => {
                self.tail_len = Some(self.get_tail_len().checked_sub(1)?);
                &self.abbreviation.element
            }
        };
        Some(field.read(self.cursor))
    }

    #[inline(always)]
    fn for_each(&mut self, _: bool, mut visit: impl FnMut(u64)) {
        self.fields.by_ref().for_each(|field| visit(field.read(self.cursor)));
        let (len, element) = (self.get_tail_len(), self.abbreviation.element);
        (0..len).for_each(|_| visit(element.read(self.cursor)));
        self.tail_len = Some(0);
    }

    #[inline(always)]
    fn min_remaining(&mut self) -> usize {
        if self.fields.as_slice().is_empty() { self.get_tail_len() } else { self.fields.len() }
    }

    fn remaining_count(&mut self) -> usize {
        if self.fields.as_slice().is_empty() || self.abbreviation.tail == Tail::None {
            return self.min_remaining();
        }
        // The length of the tail follows the scalar fields.
        self.cursor.look_ahead(|cursor| {
            self.fields.clone().for_each(|field| _ = field.read(cursor));
            self.fields.len() + read_tail_len(cursor, self.abbreviation)
        })
    }

    #[inline(always)]
    fn skip_rest(&mut self) {
        let is_finished = match self.abbreviation.tail {
            Tail::None => self.fields.as_slice().is_empty(),
            tail => tail == Tail::Array && self.tail_len == Some(0),
        };
        if !is_finished {
            skip_operands(self.cursor, self.fields.as_slice(), self.abbreviation, self.tail_len);
        }
    }
}

/// Takes the parts of an [`AbbreviatedOperands`] by value, so that they can stay in the caller's registers.
#[inline(never)]
fn skip_operands(cursor: &mut Cursor, fields: &[Field], abbreviation: &Abbreviation, tail_len: Option<usize>) {
    let mut operands = AbbreviatedOperands { cursor, fields: fields.iter(), abbreviation, tail_len };
    operands.for_each(false, drop);
    if abbreviation.tail == Tail::Blob {
        cursor.skip_padding();
    }
}

/// The abbreviations of one block, in order of id.
#[derive(Clone, Default)]
pub(super) struct Abbreviations {
    list: Vec<Abbreviation>,
    field_count: usize,
}

impl Abbreviations {
    /// The id of the first abbreviation. Lower ids are built into the format.
    const FIRST_ID: u64 = 4;

    pub fn define(&mut self, abbreviation: Abbreviation) -> Result<()> {
        self.field_count += 1 + abbreviation.fields.len();
        self.list.push(abbreviation);
        limits::BLOCK_ABBREVIATION_FIELDS.check(self.field_count as u64)
    }

    #[inline(always)]
    pub fn get(&self, id: u64) -> Option<&Abbreviation> {
        self.list.get(id.wrapping_sub(Self::FIRST_ID) as usize)
    }
}
