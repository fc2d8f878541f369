//! Finds the extent of each top-level entity without parsing it. Line breaks are insignificant: an entity ends where
//! the next one starts, outside any brackets.

use super::excerpt::Excerpts;
use super::large_globals::MIN_STREAMED_BYTES;
use super::lexer::Lexer;
use spirant_ir::{Result, Span};

/// The kind of an entity, which its first tokens determine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum EntityKind {
    /// `target`, or `module asm`.
    Setting,
    Type,
    /// A variable, alias or ifunc.
    Global,
    Declaration,
    Definition,
    Attributes,
    Node,
    NamedMetadata,
    Comdat,
    /// One that does not affect translation: a summary, a use-list order or the source's name.
    Ignored,
}

/// A top-level entity.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entity {
    pub kind: EntityKind,
    /// From its first token to that of the next.
    pub span: Span,
    /// The offset of its name's sigil.
    pub name: u32,
}

const ENTITY: &str = "a top-level entity, such as `define`, `declare` or `@name =`";

/// Returns the first entity at or after `offset`; `None` at the end of the input.
pub(super) fn find_entity(excerpts: &mut Excerpts, offset: u64) -> Result<Option<Entity>> {
    let mut large_global = None;
    let entity = excerpts.parse_from(offset, |lexer| {
        // The buffer grows until it holds the entity. A global that outgrows it is streamed instead.
        if lexer.rest().len() > MIN_STREAMED_BYTES as usize && lexer.peek() == b'@' {
            let mut probe = Lexer::new(&lexer.rest()[..MIN_STREAMED_BYTES as usize], lexer.offset());
            let entity = parse_entity(&mut probe);
            if entity.is_ok() && !probe.may_need_more() {
                return entity;
            } else if probe.may_need_more() && peek_entity_kind(lexer).is_some() {
                large_global = Some(lexer.offset());
                return Ok(None);
            }
        }
        parse_entity(lexer)
    })?;
    let Some(start) = large_global else { return Ok(entity) };
    let len = (find_global_end(excerpts, start)? - start) as u32;
    Ok(Some(Entity { kind: EntityKind::Global, span: Span { start: start as u32, len }, name: start as u32 }))
}

/// Returns the offset of the entity after the global at `start`, without buffering its strings and bracketed groups.
fn find_global_end(excerpts: &mut Excerpts, start: u64) -> Result<u64> {
    let mut offset = start;
    loop {
        let (next_offset, next_byte) = excerpts.parse_from(offset, |lexer| {
            let is_end = lexer.offset() != start && (lexer.rest().is_empty() || peek_entity_kind(lexer).is_some());
            let first = lexer.peek();
            if !is_end && !matches!(first, b'"' | b'[' | b'{') {
                lexer.skip_token()?;
            }
            Ok((lexer.offset(), (!is_end).then_some(first)))
        })?;
        offset = match next_byte {
            None => return Ok(next_offset),
            Some(open @ (b'"' | b'[' | b'{')) => excerpts.skip_group(next_offset, open)?,
            Some(_) => next_offset,
        };
    }
}

/// Parses one entity; `None` at the end of the input.
fn parse_entity(lexer: &mut Lexer) -> Result<Option<Entity>> {
    if lexer.rest().is_empty() {
        return Ok(None);
    }
    let start = lexer.offset() as u32;
    let kind = peek_entity_kind(lexer).ok_or_else(|| lexer.expected_error(ENTITY))?;
    let name_sigil = if kind == EntityKind::Attributes { b'#' } else { b'@' };
    let mut name = (!lexer.peek().is_ascii_alphabetic()).then_some(start);
    let (mut after_braces, opening) = (None, lexer.peek());
    for tokens in 1u64.. {
        let first = lexer.peek();
        if first == name_sigil {
            name.get_or_insert(lexer.offset() as u32);
        }
        if first == b'$' {
            lexer.parse_name().map(drop)?
        } else {
            lexer.skip_token()?
        }
        if first == b'{' && name.is_some() {
            after_braces = Some(lexer.position());
        }
        // A mistyped entity must not be taken as the end of one that is parsed only in part, or never.
        let is_complete = match kind {
            EntityKind::Node | EntityKind::NamedMetadata => matches!(first, b'{' | b'('),
            // `source_filename = "name"`, `$name = comdat any` and `target triple = "name"`
            EntityKind::Ignored | EntityKind::Comdat | EntityKind::Setting => {
                matches!((opening, tokens), (b's', 3) | (b'$' | b't', 4))
            }
            _ => false,
        };
        if is_complete || lexer.rest().is_empty() || peek_entity_kind(lexer).is_some() {
            break;
        }
    }
    if kind == EntityKind::Definition && after_braces != Some(lexer.position()) {
        lexer.seek(after_braces.unwrap_or(lexer.position()));
        return Err(lexer.expected_error(if after_braces.is_some() { ENTITY } else { "the `{` of a function body" }));
    }
    if name.is_none() && !matches!(kind, EntityKind::Setting | EntityKind::Ignored) {
        return Err(lexer.expected_error(&format!("a name that starts with `{}`", char::from(name_sigil))));
    }
    Ok(Some(Entity { kind, span: Span { start, len: lexer.offset() as u32 - start }, name: name.unwrap_or(start) }))
}

/// The kind of the entity that starts here, if one does.
fn peek_entity_kind(lexer: &mut Lexer) -> Option<EntityKind> {
    let start = lexer.position();
    let sigil = lexer.peek();
    let kind = match sigil {
        b'%' | b'@' | b'$' | b'^' => (lexer.parse_name().is_ok() && lexer.peek() == b'=').then_some(match sigil {
            b'%' => EntityKind::Type,
            b'@' => EntityKind::Global,
            b'$' => EntityKind::Comdat,
            _ => EntityKind::Ignored,
        }),
        b'!' => {
            let is_numbered = lexer.parse_metadata_name().first().is_some_and(u8::is_ascii_digit);
            (lexer.peek() == b'=').then_some(if is_numbered { EntityKind::Node } else { EntityKind::NamedMetadata })
        }
        _ => match lexer.next_word() {
            b"define" => Some(EntityKind::Definition),
            b"declare" => Some(EntityKind::Declaration),
            b"attributes" => Some(EntityKind::Attributes),
            b"target" if lexer.peek() != b'(' => Some(EntityKind::Setting),
            b"module" if lexer.peek() != b':' => Some(EntityKind::Setting),
            b"source_filename" | b"deplibs" | b"uselistorder" | b"uselistorder_bb" => Some(EntityKind::Ignored),
            _ => None,
        },
    };
    lexer.seek(start);
    kind
}
