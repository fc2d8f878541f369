//! Parses a global whose text is too large to buffer, such as a table of weights.
//!
//! The parser of ordinary globals runs on one excerpt at a time. Strings and lists of numbers are decoded directly into
//! the pool, so the memory is that of the data, however long its text is.

use super::constants::{add_aggregate, member_count_error};
use super::excerpt::{Excerpts, add_source_line};
use super::globals::{GlobalParser, VariableHead};
use super::interner::ConstantInterner;
use super::lexer::{Lexer, append_unescaped};
use super::types::get_number_type;
use super::{Parser, Scope, literals};
use bumpalo::Bump;
use spirant_ir::{Constant, Global, Pool, Result, Span, Ty, Value, error, print};

/// A global with more text than this is streamed.
pub(super) const MIN_STREAMED_BYTES: u32 = 256 << 10;
/// A member of up to this size in memory is parsed from one excerpt.
const MAX_BUFFERED_CONSTANT_BYTES: u64 = 4 << 10;
/// A list of numbers is continued in the next excerpt when less than this remains of the current one.
const MIN_LOOKAHEAD_BYTES: usize = 256;

pub(super) struct StreamingParser<'p, 's> {
    pub excerpts: &'p mut Excerpts<'s>,
    pub scope: &'p Scope,
    pub globals: &'p [Global],
    pub arena: &'p mut Bump,
    pub interner: &'p mut ConstantInterner,
    /// The text of the global.
    pub span: Span,
    /// The offset of the next token.
    pub offset: u64,
}

impl StreamingParser<'_, '_> {
    pub fn parse_global(mut self, globals: &mut GlobalParser) -> Result<Global> {
        let VariableHead { global, has_initializer } =
            self.parse_excerpt(|parser| globals.parse_variable_head(parser))?;
        let initializer =
            has_initializer.then(|| self.parse_constant(&mut globals.module.pool, global.value_type)).transpose()?;
        let Self { excerpts, scope, arena, span, offset, .. } = self;
        let rest = Span { start: offset as u32, len: (span.start + span.len).saturating_sub(offset as u32) };
        excerpts.parse_span(rest, |lex| {
            globals.finish_variable(&mut Parser::new(lex, scope, self.globals, arena), global, initializer)
        })
    }

    /// Runs `parse` at the current offset, again with more text if it reaches the end of the excerpt, and advances.
    fn parse_excerpt<T>(&mut self, mut parse: impl FnMut(&mut Parser) -> Result<T>) -> Result<T> {
        self.arena.reset();
        let result;
        (result, self.offset) = self.excerpts.parse_from(self.offset, |lex| {
            let mut parser =
                Parser { interner: Some(self.interner), ..Parser::new(lex, self.scope, self.globals, self.arena) };
            parse(&mut parser).map(|result| (result, lex.offset()))
        })?;
        Ok(result)
    }

    fn parse_constant(&mut self, pool: &mut Pool, ty: Ty) -> Result<Value> {
        let (start, is_large) =
            (self.offset, pool.is_aggregate(ty) && pool.alloc_size(ty) > MAX_BUFFERED_CONSTANT_BYTES);
        let streamed = match (self.excerpts.window.read_at_least(start, 2)?, pool.data_shape(ty)) {
            _ if !is_large => None,
            ([b'c', b'"', ..], Some((Ty::I8, count))) => Some(self.parse_string(pool, ty, count)?),
            ([b'[', ..], Some((element, count))) => self.parse_numbers(pool, ty, element, count)?,
            ([b'[' | b'{' | b'<', ..], None) => Some(self.parse_members(pool, ty)?),
            _ => None,
        };
        let Some(mut value) = streamed else {
            self.offset = start;
            return self.parse_excerpt(|parser| parser.parse_constant(pool, ty));
        };
        if matches!(pool.constant(value), Some(Constant::Data(bytes)) if bytes.iter().all(|&byte| byte == 0)) {
            pool.pop_constant(value);
            value = pool.add(ty, Constant::Zero);
        }
        Ok(self.interner.intern_constant(pool, value))
    }

    /// Checks the budget for the data of `ty` and returns its size, which the length of the text also bounds.
    fn check_data_size(&self, pool: &Pool, ty: Ty) -> Result<usize> {
        let size = pool.alloc_size(ty).min(2 * u64::from(self.span.len)) as usize;
        pool.budget.check(|| pool.heap_bytes() + size).map(|()| size)
    }

    /// Parses `c"..."` as the array `ty` of `expected_len` bytes.
    fn parse_string(&mut self, pool: &mut Pool, ty: Ty, expected_len: u64) -> Result<Value> {
        const MAX_ESCAPE_LENGTH: usize = 3;
        let (start, mut len) = (self.offset, 0);
        self.offset += 2;
        let value = pool.add_data(ty, self.check_data_size(pool, ty)?, |bytes| {
            loop {
                let (text, previous_len) =
                    (self.excerpts.window.read_at_least(self.offset, MAX_ESCAPE_LENGTH)?, bytes.len());
                let quote = memchr::memchr(b'"', text);
                let (raw, limit) = match (quote, text.len().checked_sub(MAX_ESCAPE_LENGTH)) {
                    (Some(quote), _) => (&text[..quote], quote),
                    (None, Some(last_start)) => (text, last_start + 1),
                    (None, None) => return Err(error!(Malformed, "unterminated string: expected a closing `\"`")),
                };
                self.offset += (append_unescaped(raw, limit, bytes) + usize::from(quote.is_some())) as u64;
                len += (bytes.len() - previous_len) as u64;
                if quote.is_some() {
                    return Ok(());
                }
            }
        })?;
        if len != expected_len {
            let error = error!(Invalid, "type mismatch: expected {}, found [{len} x i8]", print::ty(pool, ty));
            return Err(add_source_line(self.excerpts.source, start, error));
        }
        Ok(value)
    }

    /// Parses the array `ty` of `expected_count` numbers of the type `element`. Returns `None` if the text is anything
    /// else, which the parser of ordinary constants then reads or rejects.
    fn parse_numbers(&mut self, pool: &mut Pool, ty: Ty, element: Ty, expected_count: u64) -> Result<Option<Value>> {
        let (size, mut count, mut is_valid) = (element.bits() as usize / 8, 0, true);
        let parse_element = |lex: &mut Lexer, is_first| {
            let has_element =
                lex.eat(if is_first { b'[' } else { b',' }) && lex.eat_keyword(get_number_type) == Some(element);
            (has_element && literals::is_number(lex.rest())).then(|| literals::parse_bits(lex, element).ok())?
        };
        let value = pool.add_data(ty, self.check_data_size(pool, ty)?, |bytes| {
            while is_valid && count < expected_count {
                let (first_count, first_len) = (count, bytes.len());
                self.offset = self.excerpts.parse_from(self.offset, |lex| {
                    (count, is_valid) = (first_count, true);
                    bytes.truncate(first_len);
                    while is_valid
                        && count < expected_count
                        && (count == first_count || lex.rest().len() > MIN_LOOKAHEAD_BYTES)
                    {
                        is_valid = parse_element(lex, count == 0)
                            .map(|bits| bytes.extend_from_slice(&bits.to_le_bytes()[..size]))
                            .is_some();
                        count += 1;
                    }
                    Ok(lex.offset())
                })?;
            }
            Ok(())
        })?;
        if is_valid && self.parse_excerpt(|parser| Ok(parser.lex.eat(b']')))? {
            return Ok(Some(value));
        }
        pool.pop_constant(value);
        Ok(None)
    }

    /// Parses the array or struct `ty` one member at a time.
    fn parse_members(&mut self, pool: &mut Pool, ty: Ty) -> Result<Value> {
        let (start, close) = (self.offset, self.parse_excerpt(|parser| parser.open_aggregate(pool, ty))?);
        let mut members = Vec::new();
        while let Some(member_type) = self.parse_excerpt(|parser| {
            let has_member = parser.lex.next_item(members.is_empty(), close[0])?;
            has_member.then(|| parser.parse_member_type(pool, ty, members.len() as u64)).transpose()
        })? {
            // The types of members are strictly shallower than `ty`, unless they exceed its member count.
            if members.len() as u64 == pool.member_count(ty) {
                return Err(add_source_line(
                    self.excerpts.source,
                    start,
                    member_count_error(members.len() as u64, members.len() as u64 + 1),
                ));
            }
            members.push(self.parse_constant(pool, member_type)?);
        }
        self.parse_excerpt(|parser| close[1..].iter().try_for_each(|&byte| parser.lex.expect(byte)))?;
        match pool.member_count(ty) {
            expected if expected == members.len() as u64 => Ok(add_aggregate(pool, ty, &members)),
            expected => {
                Err(add_source_line(self.excerpts.source, start, member_count_error(expected, members.len() as u64)))
            }
        }
    }
}
