//! Metadata. A module and each of its functions have one block of it, and a function's numbers follow the module's.
//!
//! Only the position of each string and record is kept; a [`MetadataReader`] decodes them on demand.

mod fields;
mod reader;

pub(super) use reader::{MetadataEntry, MetadataReader};

use super::operands::{OperandReader, Operands, collect_bytes, get_entry};
use super::stream::{Block, Entry, Stream};
use spirant_ir::{Attachment, AttachmentKind, GlobalId, MdId, Module, Result, Str, bail, error};
use std::num::NonZeroU64;
use std::ops::Range;

const NAME: u64 = 4;
const KIND: u64 = 6;
const NAMED_NODE: u64 = 10;
const STRINGS: u64 = 35;
const GLOBAL_ATTACHMENT: u64 = 36;
const INDEX_OFFSET: u64 = 38;
const INDEX: u64 = 39;
const OLD_STRING: u64 = 1;
const VALUE: u64 = 2;
const ARGUMENT_LIST: u64 = 46;

/// Set in the position of a record that is known to be a node. The index of a module's block gives no kinds.
const KNOWN_NODE_FLAG: u64 = 1 << 63;

/// Whether a record that defines metadata defines a node.
fn is_node_code(code: u64) -> bool {
    !matches!(code, OLD_STRING | VALUE | ARGUMENT_LIST)
}

/// Makes the ids of nodes: the number in the low half and, for a node of a function's block, the function above it.
#[derive(Clone, Copy)]
pub(super) struct Numbering {
    /// The count of the module's metadata.
    module_count: u64,
    function: Option<GlobalId>,
}

impl Numbering {
    /// The numbering inside `function`, or outside any.
    pub fn new(module: Option<&MetadataBlock>, function: Option<GlobalId>) -> Self {
        Self { module_count: module.map_or(0, MetadataBlock::count), function }
    }

    #[inline]
    pub fn to_id(self, number: u64) -> Result<MdId> {
        let owner =
            self.function.filter(|_| number >= self.module_count).map_or(0, |function| function.index() as u64 + 1);
        let id = (number < u32::MAX.into()).then(|| NonZeroU64::MIN.saturating_add(owner << 32 | number));
        id.map(MdId).ok_or_else(|| undefined_error(number))
    }

    /// The function and the number that an id was made from.
    fn split_id(id: MdId) -> (Option<GlobalId>, u64) {
        let bits = id.0.get() - 1;
        ((bits >> 32).checked_sub(1).map(|index| GlobalId::new(index as usize)), bits & u64::from(u32::MAX))
    }
}

#[cold]
fn undefined_error(number: u64) -> spirant_ir::Error {
    error!(Malformed, "metadata {number} is not defined")
}

/// The module's numbers for the attachments that are kept.
#[derive(Default)]
pub(super) struct AttachmentKinds(Vec<(u64, AttachmentKind)>);

impl AttachmentKinds {
    pub fn read(stream: &mut Stream, block: Block) -> Result<Self> {
        let (mut kinds, mut buffer) = (Vec::<(u64, AttachmentKind)>::new(), Vec::new());
        stream.for_each_record(block, |code, operands| {
            if let (KIND, &[number, ref name @ ..]) = (code, operands)
                && let Some(kind) = AttachmentKind::from_name(collect_bytes(&mut buffer, name))
                && kinds.iter().all(|known| known.1 != kind)
            {
                kinds.push((number, kind));
            }
            Ok(())
        })?;
        Ok(Self(kinds))
    }

    /// Returns the attachment of the metadata `node`, if the kind with this `number` is kept.
    #[inline(always)]
    pub fn decode_attachment(&self, number: u64, node: u64, numbering: Numbering) -> Result<Option<Attachment>> {
        let Some(&(_, kind)) = self.0.iter().find(|known| known.0 == number) else { return Ok(None) };
        numbering.to_id(node).map(|node| Some(Attachment { kind, node }))
    }
}

/// The positions of the metadata of one block. Its strings are numbered first.
#[derive(Default)]
pub(super) struct MetadataBlock {
    block: Block<'static>,
    /// The offset in the input of each string, and of the end of the last.
    strings: Vec<u32>,
    /// The bit at which each record starts, possibly with [`KNOWN_NODE_FLAG`].
    records: Vec<u64>,
}

/// The position of one string or record.
enum EntryLocation {
    String(Range<u64>),
    Record { position: u64, is_known_node: bool },
}

impl MetadataBlock {
    fn clear(&mut self) {
        self.strings.clear();
        self.records.clear();
    }

    /// Fills an empty table from a block. `visit_other` is called for the records that define no metadata.
    fn read(
        &mut self,
        stream: &mut Stream,
        block: Block,
        mut visit_other: impl FnMut(u64, &[u64]) -> Result<()>,
    ) -> Result<()> {
        self.block = block.into_owned();
        let Self { block, strings, records } = self;
        let mut other_bytes = 0;
        // A record with an unknown code is a new kind of node.
        let defines_metadata =
            |code| !matches!(code, STRINGS | INDEX_OFFSET | INDEX | NAME | KIND | NAMED_NODE | GLOBAL_ATTACHMENT);
        loop {
            let budget = stream.cursor.window.budget;
            block.skip_records(&mut stream.cursor, defines_metadata, |position, code| {
                records.push(if is_node_code(code) { position | KNOWN_NODE_FLAG } else { position });
                budget.check(|| size_of_val(&**records))
            })?;
            let code = match block.read_entry(&mut stream.cursor, &mut stream.record)? {
                Entry::Record(code) => code,
                Entry::Block(_) => continue,
                Entry::End => return Ok(()),
            };
            stream.check_budget(|| size_of_val(&**strings) + size_of_val(&**records) + other_bytes)?;
            match code {
                STRINGS if strings.is_empty() && records.is_empty() => locate_strings(stream, strings)?,
                INDEX_OFFSET if records.is_empty() => *records = read_index(stream, block)?,
                STRINGS | INDEX_OFFSET | INDEX => bail!(Malformed, "metadata record with code {code} is out of order"),
                _ => {
                    other_bytes += stream.record.decoded_bytes();
                    visit_other(code, &stream.record.operands)?;
                }
            }
        }
    }

    fn string_count(&self) -> u64 {
        self.strings.len().saturating_sub(1) as u64
    }

    fn count(&self) -> u64 {
        self.string_count() + self.records.len() as u64
    }

    #[inline]
    fn locate_entry(&self, index: u64) -> Option<EntryLocation> {
        Some(match index.checked_sub(self.string_count()) {
            Some(record) => {
                let entry = *get_entry(&self.records, record)?;
                EntryLocation::Record {
                    position: entry & !KNOWN_NODE_FLAG,
                    is_known_node: entry & KNOWN_NODE_FLAG != 0,
                }
            }
            None => EntryLocation::String(self.strings[index as usize].into()..self.strings[index as usize + 1].into()),
        })
    }

    pub fn heap_bytes(&self) -> usize {
        self.strings.capacity() * size_of::<u32>() + self.records.capacity() * size_of::<u64>()
    }
}

/// Appends the string offsets. The blob of the current record holds the length of each string, and then their bytes.
fn locate_strings(stream: &mut Stream, offsets: &mut Vec<u32>) -> Result<()> {
    let [count, lengths_size] = Operands(&stream.record.operands).read_array()?;
    let blob = stream.record.blob.clone();
    let corrupt = || {
        error!(Malformed, "METADATA_STRINGS: {count} strings do not fit in a blob of {} bytes", blob.end - blob.start)
    };
    let mut offset = blob.start.checked_add(lengths_size).filter(|&offset| offset <= blob.end).ok_or_else(corrupt)?;
    stream.check_budget(|| (count.min(2 * lengths_size) as usize).saturating_mul(size_of::<u32>()))?;
    let lengths = &mut stream.cursor;
    lengths.seek(8 * blob.start, 8 * offset);
    let count = lengths.check_count(count, 6);
    offsets.reserve(count + 1);
    offsets.push(offset as u32);
    for _ in 0..count {
        offset = offset.saturating_add(lengths.read_vbr6());
        offsets.push(offset as u32);
    }
    lengths.check_position()?;
    if offset > blob.end { Err(corrupt()) } else { Ok(()) }
}

/// Reads the METADATA_INDEX, whose offset is in the current record, and returns the bit position of each node.
fn read_index(stream: &mut Stream, block: &mut Block) -> Result<Vec<u64>> {
    let [low, high] = Operands(&stream.record.operands).read_array()?;
    let mut position = block.position;
    let end = position.saturating_add(high << 32 | low);
    let corrupt = || error!(Malformed, "corrupt METADATA_INDEX at bit {end}");
    if !block.seek(end) || block.read_record(&mut stream.cursor, &mut stream.record)? != Some(INDEX) {
        return Err(corrupt());
    }
    let mut records = std::mem::take(&mut stream.record.operands);
    records.shrink_to_fit();
    for record in &mut records {
        position = position.saturating_add(*record);
        *record = position;
    }
    if position <= end { Ok(records) } else { Err(corrupt()) }
}

/// Reads the module's block, and gives `module` its named metadata and the attachments of its globals.
pub(super) fn read_module_block(
    stream: &mut Stream,
    block: Block,
    kinds: &AttachmentKinds,
    module: &mut Module,
) -> Result<MetadataBlock> {
    let numbering = Numbering::new(None, None);
    let (mut name, mut buffer) = (Str::default(), Vec::new());
    let mut metadata = MetadataBlock::default();
    metadata.read(stream, block, |code, operands| {
        match (code, operands) {
            (NAME, _) => name = module.add_string(collect_bytes(&mut buffer, operands))?,
            (NAMED_NODE, _) => {
                let nodes = operands.iter().map(|&number| numbering.to_id(number)).collect::<Result<_>>()?;
                module.named_metadata.push((std::mem::take(&mut name), nodes));
            }
            (GLOBAL_ATTACHMENT, &[global, ref pairs @ ..]) if global < module.globals.len() as u64 => {
                for &[kind, node] in pairs.as_chunks().0 {
                    let attachment = kinds.decode_attachment(kind, node, numbering)?;
                    module.attachments.extend(attachment.map(|it| (GlobalId::new(global as usize), it)));
                }
            }
            (GLOBAL_ATTACHMENT, _) => bail!(Malformed, "GLOBAL_DECL_ATTACHMENT: expected the value id of a global"),
            _ => {}
        }
        Ok(())
    })?;
    module.attachments.sort_by_key(|entry| entry.0);
    Ok(metadata)
}
