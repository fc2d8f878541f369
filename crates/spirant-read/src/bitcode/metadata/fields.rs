//! The record layout of each kind of debug node. Versions add fields at the end of a record, and mark any other change
//! by a bit of its first operand.

use crate::bitcode::operands::decode_signed;
use bumpalo::Bump;
use spirant_ir::{ArenaVec, Field, Md, Node, NodeKind, Result, Ty, bail};

/// The encoding of a field.
#[derive(Clone, Copy)]
enum FieldEncoding {
    Number,
    /// One more than the number of some metadata, or 0.
    Ref,
    /// A `Ref` that is never a value, so that the record that it refers to need not be read.
    Link,
    /// The number of a node that is always there.
    Required,
    /// One more than a number, or 0.
    Optional,
    /// A `Ref` if the first operand has this bit, as it has from LLVM 21 on; otherwise a `Number`.
    Extent(u64),
    /// Bit 1 of the operand.
    SecondBit,
    /// The low word of an integer whose width is the second operand.
    Enumerator,
    /// A `DW_LANG` code, unless the top bit says that it is of another list.
    LanguageCode,
}

/// The operand index, the field and its encoding.
type FieldLayout = (usize, Field, FieldEncoding);

/// The kind of a node, the bits that its first operand has had since LLVM 13, and its fields.
#[rustfmt::skip]
#[inline]
fn get_field_layout(code: u64, operand_count: usize) -> (NodeKind, u64, &'static [FieldLayout]) {
    use FieldEncoding::*;
    use Field::*;
    match code {
        7 => (NodeKind::Location, 0, &[
            (1, Line, Number), (2, Column, Number), (3, Scope, Required), (4, InlinedAt, Link),
        ]),
        13 => (NodeKind::Subrange, 4, &[(1, Count, Ref), (2, LowerBound, Ref), (3, UpperBound, Ref)]),
        14 => (NodeKind::Enumerator, 4, &[(0, IsUnsigned, SecondBit), (2, Name, Ref), (3, Value, Enumerator)]),
        15 => (NodeKind::BasicType, 0, &[
            (1, Tag, Number), (2, Name, Ref), (3, Size, Extent(2)), (5, Encoding, Number), (6, Flags, Number),
            (9, File, Link), (10, Line, Number), (11, Scope, Link),
        ]),
        16 => (NodeKind::File, 0, &[(1, Filename, Ref), (2, Directory, Ref)]),
        17 => (NodeKind::DerivedType, 0, &[
            (1, Tag, Number), (2, Name, Ref), (3, File, Link), (4, Line, Number), (5, Scope, Link), (6, BaseType, Link),
            (7, Size, Extent(2)), (9, Offset, Extent(2)), (10, Flags, Number), (11, ExtraData, Ref),
            (12, DwarfAddressSpace, Optional),
        ]),
        18 => (NodeKind::CompositeType, 0, &[
            (1, Tag, Number), (2, Name, Ref), (3, File, Link), (4, Line, Number), (5, Scope, Link), (6, BaseType, Link),
            (7, Size, Extent(4)), (9, Offset, Extent(4)), (10, Flags, Number), (11, Elements, Link),
            (14, TemplateParams, Link), (15, Identifier, Ref), (16, Discriminator, Ref),
        ]),
        19 => (NodeKind::SubroutineType, 0, &[(1, Flags, Number), (2, Types, Link)]),
        20 => (NodeKind::CompileUnit, 0, &[
            (1, Language, LanguageCode), (2, File, Link), (3, Producer, Ref), (5, Flags, Ref),
            (8, EmissionKind, Number), (9, Enums, Ref), (10, RetainedTypes, Ref), (12, Globals, Ref),
            (13, Imports, Ref),
        ]),
        21 => (NodeKind::Subprogram, 4, &[
            (1, Scope, Link), (2, Name, Ref), (3, LinkageName, Ref), (4, File, Link), (5, Line, Number), (6, Type, Link),
            (7, ScopeLine, Number), (9, SpFlags, Number), (11, Flags, Number), (12, Unit, Link),
            (13, TemplateParams, Link), (14, Declaration, Link), (15, RetainedNodes, Link),
        ]),
        22 => (NodeKind::LexicalBlock, 0, &[(1, Scope, Link), (2, File, Link), (3, Line, Number), (4, Column, Number)]),
        23 => (NodeKind::LexicalBlockFile, 0, &[(1, Scope, Link), (2, File, Link), (3, Discriminator, Number)]),
        24 => (NodeKind::Namespace, 0, &[(1, Scope, Link), (2, Name, Ref)]),
        25 => (NodeKind::TemplateTypeParameter, 0, &[(1, Name, Ref), (2, Type, Link)]),
        26 => (NodeKind::TemplateValueParameter, 0, &[
            (1, Tag, Number), (2, Name, Ref), (3, Type, Link), (5, Value, Ref),
        ]),
        27 => (NodeKind::GlobalVariable, 4, &[
            (1, Scope, Link), (2, Name, Ref), (3, LinkageName, Ref), (4, File, Link), (5, Line, Number), (6, Type, Link),
            (7, IsLocal, Number), (8, IsDefinition, Number), (9, Declaration, Link), (10, TemplateParams, Link),
        ]),
        28 => (NodeKind::LocalVariable, 2, &[
            (1, Scope, Link), (2, Name, Ref), (3, File, Link), (4, Line, Number), (5, Type, Link), (6, Arg, Number),
            (7, Flags, Number),
        ]),
        31 => (NodeKind::ImportedEntity, 0, &[
            (1, Tag, Number), (2, Scope, Link), (3, Entity, Ref), (4, Line, Number), (5, Name, Ref), (6, File, Link),
            (7, Elements, Link),
        ]),
        32 => (NodeKind::Module, 0, &[(1, File, Link), (2, Scope, Link), (3, Name, Ref), (7, Line, Number)]),
        37 => (NodeKind::GlobalVariableExpression, 0, &[(1, Var, Ref), (2, Expr, Ref)]),
        // LLVM 14 put a field in the middle of this one.
        41 if operand_count == 8 => (NodeKind::StringType, 0, &[
            (1, Tag, Number), (2, Name, Ref), (5, Size, Number), (7, Encoding, Number),
        ]),
        41 => (NodeKind::StringType, 0, &[
            (1, Tag, Number), (2, Name, Ref), (6, Size, Extent(2)), (8, Encoding, Number),
        ]),
        44 => (NodeKind::CommonBlock, 0, &[
            (1, Scope, Link), (2, Declaration, Link), (3, Name, Ref), (4, File, Link), (5, Line, Number),
        ]),
        _ => (NodeKind::Other, 0, &[]),
    }
}

/// The maximum result of [`get_used_operand_count`].
pub(super) const MAX_USED_OPERAND_COUNT: usize = 17;

/// Returns the number of leading operands that [`decode_debug_node`] uses of a record with this `code`.
#[inline]
pub(super) fn get_used_operand_count(code: u64) -> usize {
    get_field_layout(code, usize::MAX).2.last().map_or(0, |row| row.0 + 1)
}

/// Decodes the record of a debug node. `operand` decodes a `Ref`, and takes whether it may be a value.
#[inline]
pub(super) fn decode_debug_node<'a>(
    code: u64,
    record: &[u64],
    mut operand: impl FnMut(u64, bool) -> Result<Md<'a>>,
    arena: &'a Bump,
) -> Result<Node<'a>> {
    let (kind, version, rows) = get_field_layout(code, record.len());
    let header_bits = record.first().copied().unwrap_or(0);
    if header_bits & version != version {
        bail!(Unsupported, "{} record has a format from before LLVM 13", kind.name());
    }
    let number = |bits| Md::Bits(Ty::I64, bits);
    let nonzero = |bits| if bits == 0 { Md::Null } else { number(bits) };
    let mut fields = ArenaVec::with_capacity_in(rows.len(), arena);
    for &(position, field, form) in rows {
        let Some(&encoded) = record.get(position) else { break };
        let value = match form {
            FieldEncoding::Ref | FieldEncoding::Link | FieldEncoding::Number if encoded == 0 => continue,
            FieldEncoding::Link => operand(encoded, false)?,
            FieldEncoding::Ref => operand(encoded, true)?,
            FieldEncoding::Required => operand(encoded.saturating_add(1), false)?,
            FieldEncoding::Optional => encoded.checked_sub(1).map_or(Md::Null, number),
            FieldEncoding::Extent(bit) if header_bits & bit != 0 => {
                operand(encoded, true).map(|it| it.as_bits().map_or(it, nonzero))?
            }
            FieldEncoding::LanguageCode if encoded >> 63 == 1 => Md::Null,
            FieldEncoding::Number | FieldEncoding::Extent(_) | FieldEncoding::LanguageCode => nonzero(encoded),
            FieldEncoding::SecondBit => nonzero(encoded >> 1 & 1),
            FieldEncoding::Enumerator => {
                let unused = if header_bits & 2 == 0 { 64 - record[1].clamp(1, 64) } else { 0 };
                number(((decode_signed(encoded) << unused) as i64 >> unused) as u64)
            }
        };
        if !matches!(value, Md::Null | Md::String([])) {
            fields.push((field, value));
        }
    }
    Ok(Node { kind, operands: &[], fields: fields.into_bump_slice() })
}
