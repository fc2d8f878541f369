//! Metadata. The id of a node is its offset in the text, so a node inside another is only skipped.

use super::{Parser, dwarf, literals};
use spirant_ir::{
    ArenaVec, Attachment, AttachmentKind, Field, Md, MdId, Node, NodeKind, Pool, Result, Ty, error, limits,
};
use std::num::NonZeroU64;

fn to_node_id(offset: u64) -> MdId {
    MdId(NonZeroU64::MIN.saturating_add(offset))
}

/// The offset in the input of a node, or of its definition.
pub(super) fn to_offset(id: MdId) -> u64 {
    id.0.get() - 1
}

fn to_number_operand<'a>(bits: u64) -> Md<'a> {
    Md::Bits(Ty::I64, bits)
}

/// The fields that are not 0 or null when they are left out.
const DEFAULTS: [(NodeKind, Field, u64); 4] = [
    (NodeKind::BasicType, Field::Tag, 0x24),
    (NodeKind::StringType, Field::Tag, 0x12),
    (NodeKind::TemplateValueParameter, Field::Tag, 0x30),
    (NodeKind::GlobalVariable, Field::IsDefinition, 1),
];

/// The fields that `spFlags` replaced, each with the position of its bits and its default.
const OLD_SUBPROGRAM_FIELDS: [(&[u8], u32, u64); 4] =
    [(b"virtuality", 0, 0), (b"isLocal", 2, 0), (b"isDefinition", 3, 1), (b"isOptimized", 4, 0)];

impl<'a> Parser<'_, '_, 'a> {
    /// Parses `!kind !node`; `None` if the kind is dropped.
    pub(super) fn parse_attachment(&mut self) -> Result<Option<Attachment>> {
        if self.lex.peek() != b'!' {
            return Err(self.lex.expected_error("metadata, such as `!dbg !1`"));
        }
        let kind = AttachmentKind::from_name(self.lex.parse_metadata_name());
        let node = self.parse_node_id()?;
        Ok(kind.map(|kind| Attachment { kind, node }))
    }

    /// Parses `!N`, or an inline node.
    pub(super) fn parse_node_id(&mut self) -> Result<MdId> {
        let (start, offset) = (self.lex.position(), self.lex.offset());
        self.lex.eat_word("distinct");
        if !self.lex.eat(b'!') {
            return Err(self.lex.expected_error("a metadata node"));
        }
        if self.lex.peek().is_ascii_digit() {
            let name = self.lex.parse_bare_name()?;
            let found = self.scope.nodes.get(&name).map(|offset| to_node_id(offset.into()));
            return found.ok_or_else(|| self.lex.error_at(start, error!(Malformed, "!{name} is not defined")));
        }
        let (open, close) = if self.lex.next_word().is_empty() { (b'{', b'}') } else { (b'(', b')') };
        // Each level is scanned once for every enclosing level, so the limit keeps the time linear.
        let depth = self.lex.skip_group(open, close)?;
        limits::METADATA_DEPTH
            .check(depth)
            .map(|()| to_node_id(offset))
            .map_err(|error| self.lex.error_at(start, error))
    }

    /// Parses an operand of a tuple.
    pub(super) fn parse_metadata(&mut self, pool: &mut Pool) -> Result<Md<'a>> {
        let start = self.lex.position();
        if self.lex.eat(b'!') && self.lex.peek() == b'"' {
            return self.parse_metadata_string().map(Md::String);
        }
        self.lex.seek(start);
        if self.lex.peek() == b'!' || self.lex.peek_word() == b"distinct" {
            return self.parse_node_id().map(Md::Node);
        }
        if self.lex.eat_word("null") {
            return Ok(Md::Null);
        }
        self.parse_typed_constant(pool).map(|value| Md::from_constant(pool, value))
    }

    fn parse_metadata_string(&mut self) -> Result<&'a [u8]> {
        Ok(self.arena.alloc_slice_copy(&self.lex.parse_string()?))
    }

    /// Parses a node, and the `!N =` before it if it has one.
    pub(super) fn parse_node(&mut self, pool: &mut Pool) -> Result<Node<'a>> {
        if matches!(self.lex.rest(), [b'!', b'0'..=b'9', ..]) {
            self.lex.parse_name()?;
            self.lex.expect(b'=')?;
        }
        self.lex.eat_word("distinct");
        self.lex.expect(b'!')?;
        let name = str::from_utf8(self.lex.next_word()).unwrap_or_default();
        let kind = NodeKind::from_name(name).unwrap_or(NodeKind::Other);
        let mut node = Node { kind, operands: &[], fields: &[] };
        match kind {
            NodeKind::Other => {}
            NodeKind::Tuple => node.operands = self.parse_list(*b"{}", |parser| parser.parse_metadata(pool))?,
            NodeKind::Expression => {
                node.operands = self.parse_list(*b"()", |parser| parser.parse_named_number().map(to_number_operand))?
            }
            _ => node.fields = self.parse_fields(pool, kind)?,
        }
        Ok(node)
    }

    fn parse_list(
        &mut self,
        brackets: [u8; 2],
        mut parse_item: impl FnMut(&mut Self) -> Result<Md<'a>>,
    ) -> Result<&'a [Md<'a>]> {
        self.lex.expect(brackets[0])?;
        let mut items = ArenaVec::new_in(self.arena);
        while self.lex.next_item(items.is_empty(), brackets[1])? {
            items.push(parse_item(self)?);
        }
        Ok(items.into_bump_slice())
    }

    fn parse_fields(&mut self, pool: &mut Pool, kind: NodeKind) -> Result<&'a [(Field, Md<'a>)]> {
        self.lex.expect(b'(')?;
        let mut fields = ArenaVec::with_capacity_in(4, self.arena);
        let mut old_values = OLD_SUBPROGRAM_FIELDS.map(|field| field.2);
        let mut is_first = true;
        while self.lex.next_item(std::mem::take(&mut is_first), b')')? {
            let name = self.lex.next_word();
            self.lex.expect(b':')?;
            let old = OLD_SUBPROGRAM_FIELDS.iter().position(|old| kind == NodeKind::Subprogram && old.0 == name);
            match (old, Field::from_name(name)) {
                (Some(old), _) => old_values[old] = self.parse_named_number()? & 3,
                (None, Some(field)) => fields.push((field, self.parse_field_value(pool)?)),
                (None, None) => self.skip_field_value()?,
            }
        }
        let old_flags =
            old_values.iter().zip(OLD_SUBPROGRAM_FIELDS).fold(0, |flags, (value, old)| flags | value << old.1);
        for (owner, field, value) in DEFAULTS.into_iter().chain([(NodeKind::Subprogram, Field::SpFlags, old_flags)]) {
            if owner == kind && fields.iter().all(|entry| entry.0 != field) {
                fields.push((field, to_number_operand(value)));
            }
        }
        Ok(fields.into_bump_slice())
    }

    fn skip_field_value(&mut self) -> Result<()> {
        while !matches!(self.lex.peek(), b',' | b')') {
            self.lex.skip_token()?;
        }
        Ok(())
    }

    fn parse_field_value(&mut self, pool: &mut Pool) -> Result<Md<'a>> {
        let word = self.lex.peek_word();
        let value = match self.lex.peek() {
            b'"' => Md::String(self.parse_metadata_string()?),
            b'A'..=b'Z' | b'0'..=b'9' | b'-' => to_number_operand(self.parse_named_number()?),
            _ if matches!(word, b"true" | b"false") => to_number_operand(self.parse_named_number()?),
            _ => self.parse_metadata(pool)?,
        };
        Ok(if value == Md::String(b"") { Md::Null } else { value })
    }

    /// Parses numbers and the names of numbers, joined by `|`.
    fn parse_named_number(&mut self) -> Result<u64> {
        let mut bits = 0;
        loop {
            bits |= match self.lex.eat_keyword(|word| dwarf::get_value(str::from_utf8(word).ok()?)) {
                Some(value) => value,
                None if literals::is_number(self.lex.rest()) => literals::parse_bits(self.lex, Ty::I64)?,
                None => return Err(self.lex.expected_error("a number, or a name such as `DW_TAG_member`")),
            };
            if !self.lex.eat(b'|') {
                return Ok(bits);
            }
        }
    }
}
