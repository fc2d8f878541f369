//! Decodes debug metadata, with a limit on the decoded size.

use crate::{DebugInfo, Session};
use bumpalo::Bump;
use spirant_ir::{ErrorKind, Field, Md, MdId, Node, NodeKind, Reader, Result, limits};
use std::borrow::Cow;

/// LLVM ignores the debug info of a module that has any other `Debug Info Version`.
const DEBUG_INFO_VERSION: u64 = 3;
const DEFAULT_DWARF_VERSION: u64 = 4;
/// The path of a source that has none.
pub const UNKNOWN_PATH: &[u8] = b"<unknown>";

const ALLOWED_BYTES_PER_NODE: u64 = 4 << 10;
const BYTES_PER_OPERAND: usize = 32;
const BYTES_PER_INVALID_NODE: usize = 64 << 10;

const EMPTY_NODE: Node = Node { kind: NodeKind::Other, operands: &[], fields: &[] };

/// The debug info parameters of one input.
#[derive(Clone, Copy)]
pub struct UnitInfo {
    pub unit_index: u32,
    /// The default parent of an entity.
    pub first_compile_unit: MdId,
    pub dwarf_version: u32,
}

impl UnitInfo {
    /// Returns `None` if the input has no debug info, or if debug info is stripped.
    pub fn read(
        session: &Session,
        unit_index: usize,
        reader: &mut dyn Reader,
        arena: &mut Bump,
    ) -> Result<Option<Self>> {
        let module = session.units()[unit_index].module;
        let Some(&[first_compile_unit, ..]) = module.get_named_metadata("llvm.dbg.cu") else { return Ok(None) };
        if session.settings.debug_info == DebugInfo::Strip {
            return Ok(None);
        }
        let (mut version, mut dwarf_version) = (None, None);
        for &id in module.get_named_metadata("llvm.module.flags").unwrap_or_default() {
            arena.reset();
            let flag = reader.read_node(id, arena)?;
            match flag.operand(1).as_string() {
                Some(b"Debug Info Version") => version = flag.operand(2).as_bits(),
                Some(b"Dwarf Version") => dwarf_version = flag.operand(2).as_bits(),
                _ => {}
            }
        }
        let dwarf_version = dwarf_version.filter(|version| (2..=5).contains(version)).unwrap_or(DEFAULT_DWARF_VERSION);
        let info = Self { unit_index: unit_index as u32, first_compile_unit, dwarf_version: dwarf_version as u32 };
        Ok((version == Some(DEBUG_INFO_VERSION)).then_some(info))
    }
}

/// Bounds the decoded bytes by the number of distinct nodes, because a few bytes of input can refer to a long string or
/// list repeatedly.
#[derive(Default)]
pub struct DecodeQuota {
    allowed_bytes: u64,
    decoded_bytes: u64,
}

impl DecodeQuota {
    /// Raises the quota for a node that is visited for the first time.
    #[inline]
    pub fn count_new_node(&mut self) {
        self.allowed_bytes += ALLOWED_BYTES_PER_NODE;
    }

    pub fn excess_bytes(&self) -> u64 {
        self.decoded_bytes.saturating_sub(self.allowed_bytes)
    }

    /// Decodes `operand`. If it is not a node, or is invalid, the result has no kind and no fields.
    #[inline(always)]
    pub fn read_node<'a>(&mut self, reader: &mut dyn Reader, operand: Md, arena: &'a Bump) -> Result<Node<'a>> {
        let Md::Node(id) = operand else { return Ok(EMPTY_NODE) };
        let count_bytes = |value: &Md| BYTES_PER_OPERAND + value.as_string().map_or(0, <[u8]>::len);
        let (node, byte_count) = match reader.read_node(id, arena) {
            Ok(node) if node.operands.is_empty() => (node, node.fields.iter().map(|it| count_bytes(&it.1)).sum()),
            Ok(node) => (node, node.operands.iter().map(count_bytes).sum()),
            Err(error) if matches!(error.kind(), ErrorKind::Io | ErrorKind::Memory) => return Err(error),
            Err(_) => (EMPTY_NODE, BYTES_PER_INVALID_NODE),
        };
        self.decoded_bytes += byte_count as u64;
        limits::DEBUG_INFO_DECODED.check(self.excess_bytes())?;
        Ok(node)
    }
}

/// Returns the string in `field`, which is empty by default.
#[inline]
pub fn get_string<'a>(node: &Node<'a>, field: Field) -> &'a [u8] {
    node.get(field).as_string().unwrap_or_default()
}

/// Returns the full path of a `DIFile`.
pub fn get_file_path<'a>(file: &Node<'a>) -> Cow<'a, [u8]> {
    let name = file.get(Field::Filename).as_string().unwrap_or(UNKNOWN_PATH);
    let is_absolute = matches!(name, [b'/' | b'\\', ..] | [_, b':', b'/' | b'\\', ..]);
    match file.get(Field::Directory).as_string().filter(|_| !is_absolute) {
        Some(directory) => [directory.strip_suffix(b"/").unwrap_or(directory), name].join(&b'/').into(),
        None => name.into(),
    }
}
