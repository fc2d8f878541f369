//! Runs a lexer over a range of the input, and adds the line and column to its errors.

use super::lexer::Lexer;
use crate::{Source, Window};
use spirant_ir::{Error, Result, SourceLine, Span, error};

/// The byte-order mark of UTF-8.
pub(super) const BOM: &[u8] = b"\xef\xbb\xbf";

/// One thread's access to the text.
pub(super) struct Excerpts<'s> {
    pub source: &'s Source<'s>,
    pub window: Window<'s>,
}

impl<'s> Excerpts<'s> {
    pub fn new(source: &'s Source<'s>) -> Self {
        Self { source, window: Window::new(source) }
    }

    /// Runs `parse` on the text in `span`.
    pub fn parse_span<T>(&mut self, span: Span, parse: impl FnOnce(&mut Lexer) -> Result<T>) -> Result<T> {
        let start = span.start.into();
        let mut lexer = Lexer::new(self.window.read_exact(start, span.len as usize)?, start);
        parse(&mut lexer).map_err(|error| add_source_line(self.source, lexer.offset(), error))
    }

    /// Runs `parse` on the text from `start`, and again on twice as much text whenever it may have reached the end.
    pub fn parse_from<T>(&mut self, start: u64, mut parse: impl FnMut(&mut Lexer) -> Result<T>) -> Result<T> {
        let mut min_len = 512;
        loop {
            let text = self
                .window
                .read_at_least(start, min_len)
                .map_err(|error| add_source_line(self.source, start, error))?;
            let mut lexer = Lexer::new(text, start);
            let result = parse(&mut lexer);
            if !lexer.may_need_more() || start + text.len() as u64 >= self.source.size() {
                return result.map_err(|error| add_source_line(self.source, lexer.offset(), error));
            }
            min_len = text.len().saturating_mul(2);
        }
    }

    /// Returns the offset after the string or the group that starts with `open` at `start`, in constant memory.
    pub fn skip_group(&mut self, start: u64, open: u8) -> Result<u64> {
        let source = self.source;
        let unclosed = || add_source_line(source, start, error!(Malformed, "unclosed `{}`", char::from(open)));
        let (mut offset, mut depth, close) = (start, 0u64, if open == b'[' { b']' } else { b'}' });
        loop {
            let find_next = |text: &[u8]| {
                let stop = memchr::memchr3(open, close, b'"', text);
                memchr::memchr2(b';', b'/', &text[..stop.unwrap_or(text.len())]).or(stop)
            };
            offset = self.find_offset(offset, find_next)?.ok_or_else(unclosed)?;
            let last = match *self.window.read_at_least(offset, 2)? {
                [b'"', ..] => self.find_offset(offset + 1, |text| memchr::memchr(b'"', text))?,
                [b';', ..] => self.find_offset(offset, |text| memchr::memchr2(b'\n', b'\r', text))?,
                [b'/', b'*', ..] => {
                    self.find_offset(offset + 2, |text| memchr::memmem::find(text, b"*/"))?.map(|it| it + 1)
                }
                [byte, ..] => {
                    depth = depth + u64::from(byte == open) - u64::from(byte == close);
                    Some(offset)
                }
                [] => None,
            };
            offset = last.ok_or_else(unclosed)? + 1;
            if depth == 0 {
                return Ok(offset);
            }
        }
    }

    /// Returns the offset of the first match of `find` at or after `offset`. A match has at most two bytes.
    fn find_offset(&mut self, mut offset: u64, find: impl Fn(&[u8]) -> Option<usize>) -> Result<Option<u64>> {
        loop {
            let text = self.window.read_at_least(offset, 2)?;
            match find(text) {
                None if text.len() >= 2 => offset += text.len() as u64 - 1,
                index => return Ok(index.map(|index| offset + index as u64)),
            }
        }
    }
}

/// Adds the line at `offset` to `error`, unless it has one.
#[cold]
pub(super) fn add_source_line(source: &Source, offset: u64, error: Error) -> Error {
    error.located(|location| location.source = location.source.take().or_else(|| read_source_line(source, offset).ok()))
}

/// The line at an offset. This reads all that comes before it.
pub(super) fn read_source_line(source: &Source, offset: u64) -> Result<SourceLine> {
    const CHUNK_BYTES: u64 = 64 << 10;
    /// The maximum number of bytes shown on each side of the mark.
    const CONTEXT_BYTES: u64 = 200;
    let is_char_start = |byte: &&u8| **byte & 0xc0 != 0x80;
    let mut window = Window::new(source);
    let first = if window.read_at_least(0, BOM.len())?.starts_with(BOM) { BOM.len() as u64 } else { 0 };
    let offset = offset.clamp(first, source.size());
    let (mut line, mut column, mut line_start) = (1, 1, first);
    for start in (first..offset).step_by(CHUNK_BYTES as usize) {
        let mut chunk = window.read_exact(start, CHUNK_BYTES.min(offset - start) as usize)?;
        if let Some(last) = memchr::memrchr(b'\n', chunk) {
            line += memchr::memchr_iter(b'\n', chunk).count() as u64;
            (column, line_start, chunk) = (1, start + last as u64 + 1, &chunk[last + 1..]);
        }
        column += chunk.iter().filter(is_char_start).count() as u64;
    }
    let start = line_start.max(offset.saturating_sub(CONTEXT_BYTES));
    let end = source.size().min(offset + CONTEXT_BYTES);
    let (before, after) = window.read_exact(start, (end - start) as usize)?.split_at((offset - start) as usize);
    let after = &after[..memchr::memchr2(b'\n', b'\r', after).unwrap_or(after.len())];
    let before = sanitize_text(before);
    Ok(SourceLine { line, column, mark: before.len(), text: before + &sanitize_text(after) })
}

/// Replaces control characters, which a terminal would interpret.
pub(super) fn sanitize_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).replace(|c: char| c.is_control() && c != '\t', "\u{fffd}")
}
