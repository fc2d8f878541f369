//! Writes arbitrary bitcode, a record at a time.

/// The width of abbreviation ids in every block.
const ABBREVIATION_WIDTH: u32 = 4;

/// The contents of a block.
#[derive(Clone, Default)]
pub struct Block(Vec<Part>);

#[derive(Clone, Copy)]
enum Part {
    Bit(bool),
    /// Zeros up to a multiple of 32 bits, counted from the start of the file.
    Padding,
}

impl Block {
    pub fn from_records(records: &[(u64, &[u64])]) -> Self {
        records.iter().fold(Self::default(), |block, (code, operands)| block.write_record(*code, operands))
    }

    pub fn write_fixed(mut self, value: u64, width: u32) -> Self {
        self.0.extend((0..width).map(|bit| Part::Bit(value >> bit & 1 == 1)));
        self
    }

    pub fn write_vbr(self, value: u64, width: u32) -> Self {
        let rest = value >> (width - 1);
        let block = self.write_fixed(value, width - 1).write_fixed((rest != 0).into(), 1);
        if rest == 0 { block } else { block.write_vbr(rest, width) }
    }

    /// Starts an entry with this abbreviation id.
    pub fn write_entry(self, id: u64) -> Self {
        self.write_fixed(id, ABBREVIATION_WIDTH)
    }

    pub fn write_record(self, code: u64, operands: &[u64]) -> Self {
        let block = self.write_entry(3).write_vbr(code, 6).write_vbr(operands.len() as u64, 6);
        operands.iter().fold(block, |block, &operand| block.write_vbr(operand, 6))
    }

    /// Appends the entries of `other`.
    pub fn append_entries(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    pub fn write_block(self, id: u64, contents: Self) -> Self {
        self.write_entry(1).write_block_contents(id, contents)
    }

    fn write_block_contents(self, id: u64, contents: Self) -> Self {
        let contents = contents.write_entry(0).write_padding();
        self.write_vbr(id, 8)
            .write_vbr(ABBREVIATION_WIDTH.into(), 4)
            .write_padding()
            .write_fixed(contents.to_bits().len() as u64 / 32, 32)
            .append_entries(contents)
    }

    fn write_padding(mut self) -> Self {
        self.0.push(Part::Padding);
        self
    }

    fn to_bits(&self) -> Vec<bool> {
        let mut bits = Vec::new();
        for part in &self.0 {
            match *part {
                Part::Bit(bit) => bits.push(bit),
                Part::Padding => bits.resize(bits.len().next_multiple_of(32), false),
            }
        }
        bits
    }

    /// A file by `LLVM99` that has this module block, and the string table `fg`.
    pub fn into_file(self) -> Vec<u8> {
        let producer = Self::from_records(&[(1, &b"LLVM99".map(u64::from)), (2, &[0])]);
        let blob_abbreviation = Self::default()
            .write_entry(2)
            .write_vbr(2, 5)
            .write_fixed(1, 1)
            .write_vbr(1, 8)
            .write_fixed(0, 1)
            .write_fixed(5, 3);
        let strings = blob_abbreviation
            .write_entry(4)
            .write_vbr(2, 6)
            .write_padding()
            .write_fixed(u16::from_le_bytes(*b"fg").into(), 32);
        let blocks = [(13, producer), (8, self), (23, strings)];
        let magic = Self::default().write_fixed(0xdec0_4342, 32);
        let file = blocks
            .into_iter()
            .fold(magic, |file, (id, contents)| file.write_fixed(1, 2).write_block_contents(id, contents));
        file.to_bits().chunks(8).map(|bits| bits.iter().rev().fold(0, |byte, &bit| byte << 1 | u8::from(bit))).collect()
    }
}
