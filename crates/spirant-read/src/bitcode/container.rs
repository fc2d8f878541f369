//! The container of a bitcode file: the wrapper header, and the blocks around its one module.

use super::operands::{OperandReader, Operands, to_string, unknown_code_error};
use super::stream::{Block, Entry, Header, Stream, block_id};
use spirant_ir::{Result, bail, error};
use std::ops::Range;

const MAGIC: &[u8] = b"BC\xc0\xde";

/// The locations of the top-level blocks.
pub(super) struct Container {
    pub module: Header,
    /// The bytes of the symbols' names.
    pub string_table: Range<u64>,
}

impl Container {
    /// Finds the parts. `producer` is set as soon as it is known, so that any error can name it.
    pub fn read(stream: &mut Stream, size: u64, producer: &mut String) -> Result<Self> {
        let Range { start, end } = locate_bitstream(stream, size)?;
        let mut file = Block::new(Header { id: u64::MAX, width: 2, start, end });
        let (mut module, mut string_table) = (None, None);
        // Archivers pad a file, with less than a block takes or with zeros.
        while file.position / 8 + 8 < end {
            let another_file = stream.cursor.window.read_exact(file.position / 8, MAGIC.len())? == MAGIC;
            let entry =
                if another_file { None } else { Some(file.read_entry(&mut stream.cursor, &mut stream.record)?) };
            match entry {
                Some(Entry::Block(header)) if header.id != block_id::MODULE || module.is_none() => match header.id {
                    block_id::IDENTIFICATION => read_identification(stream, header, producer)?,
                    block_id::MODULE => module = Some(header),
                    block_id::STRING_TABLE => string_table = Some(locate_blob(stream, header)?),
                    _ => {}
                },
                Some(Entry::Block(_)) | None => {
                    bail!(Unsupported, "the file contains more than one module; join them with llvm-link")
                }
                Some(Entry::Record(_)) => bail!(Malformed, "unexpected record outside any block"),
                Some(Entry::End) => break,
            }
        }
        let missing =
            |block| error!(Malformed, "missing {block} block: the bitcode is truncated, or older than LLVM 5");
        Ok(Self {
            module: module.ok_or_else(|| missing("module"))?,
            string_table: string_table.ok_or_else(|| missing("string table"))?,
        })
    }
}

/// Returns the byte range of the whole words after the magic number, inside the wrapper if there is one.
fn locate_bitstream(stream: &mut Stream, size: u64) -> Result<Range<u64>> {
    let (mut start, mut len) = (0, size);
    if stream.cursor.window.read_exact(0, MAGIC.len())? != MAGIC {
        // The words of the wrapper: magic, version, offset, size and processor.
        let words = stream.cursor.window.read_exact(0, 20)?.as_chunks().0;
        [start, len] = [words[2], words[3]].map(|word| u32::from_le_bytes(word).into());
        if start % 4 != 0 || start + len > size || stream.cursor.window.read_exact(start, MAGIC.len())? != MAGIC {
            bail!(Malformed, "wrapper header: expected bitcode at offset {start} with size {len}");
        }
    }
    Ok(start + 4..start + len / 4 * 4)
}

fn read_identification(stream: &mut Stream, header: Header, producer: &mut String) -> Result<()> {
    const PRODUCER: u64 = 1;
    const EPOCH: u64 = 2;
    const MAX_PRODUCER_LENGTH: usize = 100;
    stream.for_each_record(Block::new(header), |code, operands| {
        match code {
            PRODUCER => *producer = to_string(&operands[..operands.len().min(MAX_PRODUCER_LENGTH)]),
            // A new epoch is incompatible by definition.
            EPOCH if operands != [0] => return Err(unknown_code_error("epoch", Operands(operands).read()?)),
            _ => {}
        }
        Ok(())
    })
}

fn locate_blob(stream: &mut Stream, header: Header) -> Result<Range<u64>> {
    stream.record.blob = 0..0;
    Block::new(header).read_record(&mut stream.cursor, &mut stream.record)?;
    Ok(stream.record.blob.clone())
}
