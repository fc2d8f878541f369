//! The tokens of textual IR. There is no token stream: the parser requests the token that it expects.
//!
//! Between calls the position is at the start of a token, past any whitespace and comments. An error is located at
//! the final position of the lexer.

use super::excerpt::sanitize_text;
use memchr::{memchr, memchr2, memchr3, memmem};
use spirant_ir::{Error, Result, bail, error};
use std::borrow::Cow;

/// What follows `%`, `@` or `$`, or comes before the colon of a label.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Name<'t> {
    Number(u32),
    Text(Cow<'t, [u8]>),
}

impl Name<'_> {
    pub fn into_owned(self) -> Name<'static> {
        match self {
            Self::Number(number) => Name::Number(number),
            Self::Text(bytes) => Name::Text(bytes.into_owned().into()),
        }
    }

    /// The bytes of the name; none if it is only a number.
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Number(_) => &[],
            Self::Text(bytes) => bytes,
        }
    }
}

impl std::fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(bytes) => String::from_utf8_lossy(bytes).escape_debug().fmt(f),
        }
    }
}

/// A table of the bytes that match a pattern.
macro_rules! byte_set {
    ($pattern:pat) => {{
        let mut table = [false; 256];
        let mut byte = 0;
        while byte < table.len() {
            table[byte] = matches!(byte as u8, $pattern);
            byte += 1;
        }
        table
    }};
}

pub(super) use byte_set;

const WORD_BYTES: [bool; 256] = byte_set!(b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'$' | b'.' | b'_');
/// The bytes that may start whitespace or a comment.
const WHITESPACE_BYTES: [bool; 256] = byte_set!(b' ' | b'\n' | b'\t' | b'\r' | b'\x0c' | b';' | b'/');

#[inline]
fn is_word_byte(byte: u8) -> bool {
    WORD_BYTES[usize::from(byte)]
}

/// Returns the decimal number below 2^32 that is the first word of `text`, and the text after it.
#[inline(always)]
pub(super) fn scan_u32(text: &[u8]) -> Option<(u32, &[u8])> {
    // A fixed-size prefix needs no bounds checks, and its digits cannot overflow.
    if let Some(prefix) = text.first_chunk::<5>() {
        let mut number = 0;
        for (len, &byte) in prefix.iter().enumerate() {
            if !byte.is_ascii_digit() {
                return (len != 0 && !is_word_byte(byte)).then(|| (number, &text[len..]));
            }
            number = number * 10 + u32::from(byte - b'0');
        }
    }
    scan_long_u32(text).map(|(number, len)| (number, &text[len as usize..]))
}

/// [`scan_u32`] for five or more digits, or at the end of the text. Returns the number and its length.
#[inline(never)]
fn scan_long_u32(text: &[u8]) -> Option<(u32, u32)> {
    let (mut number, mut len) = (0u32, 0);
    while let Some(digit @ b'0'..=b'9') = text.get(len) {
        (number, len) = (number.checked_mul(10)?.checked_add((digit - b'0').into())?, len + 1);
    }
    (len != 0 && text.get(len).is_none_or(|&byte| !is_word_byte(byte))).then_some((number, len as u32))
}

/// Replaces `\\` and `\XX`. Any other backslash stands for itself.
fn unescape(raw: &[u8]) -> Cow<'_, [u8]> {
    if !raw.contains(&b'\\') {
        return Cow::Borrowed(raw);
    }
    let mut bytes = Vec::with_capacity(raw.len());
    append_unescaped(raw, raw.len(), &mut bytes);
    Cow::Owned(bytes)
}

/// Unescapes the characters of `raw` that start before `limit` into `output`, and returns their total length in `raw`.
pub(super) fn append_unescaped(raw: &[u8], limit: usize, output: &mut Vec<u8>) -> usize {
    let get_digit = |index: usize| char::from(*raw.get(index)?).to_digit(16);
    let mut index = 0;
    while index < limit {
        let (byte, len) = match raw[index] {
            b'\\' if let Some((high, low)) = get_digit(index + 1).zip(get_digit(index + 2)) => {
                ((high << 4 | low) as u8, 3)
            }
            b'\\' if raw.get(index + 1) == Some(&b'\\') => (b'\\', 2),
            _ => {
                let len = memchr(b'\\', &raw[index + 1..limit]).map_or(limit - index, |len| len + 1);
                output.extend_from_slice(&raw[index..index + len]);
                index += len;
                continue;
            }
        };
        output.push(byte);
        index += len;
    }
    index
}

/// A position in an excerpt of the input.
pub(super) struct Lexer<'t> {
    text: &'t [u8],
    /// The offset of `text` in the input.
    base: u64,
    /// The suffix of `text` at the current position.
    rest: &'t [u8],
    reached_end: bool,
}

impl<'t> Lexer<'t> {
    /// A lexer at the first token of `text`, which lies at `base` in the input.
    pub fn new(text: &'t [u8], base: u64) -> Self {
        let mut lexer = Self { text, base, rest: text, reached_end: false };
        lexer.advance(0);
        lexer
    }

    /// The position in the text.
    #[inline]
    pub fn position(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    /// Moves to an earlier position.
    #[inline]
    pub fn seek(&mut self, pos: usize) {
        self.rest = &self.text[pos..];
    }

    /// The offset in the input.
    #[inline]
    pub fn offset(&self) -> u64 {
        self.to_offset(self.position())
    }

    /// Converts a position in the text to an offset in the input.
    #[inline]
    pub fn to_offset(&self, position: usize) -> u64 {
        self.base + position as u64
    }

    /// Whether more text could have changed what was read.
    pub fn may_need_more(&self) -> bool {
        const MAX_KEYWORD_LENGTH: usize = 64;
        self.reached_end || self.rest.len() < MAX_KEYWORD_LENGTH
    }

    /// The text from the position on.
    #[inline]
    pub fn rest(&self) -> &'t [u8] {
        self.rest
    }

    /// The first byte of the next token; 0 at the end.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.rest.first().copied().unwrap_or(0)
    }

    /// Moves past `len` bytes and on to the next token.
    #[inline]
    pub fn advance(&mut self, len: usize) {
        self.resume_at(&self.rest[len..]);
    }

    /// Moves to the first token of `after`, which is a suffix of the text.
    #[inline(always)]
    pub fn resume_at(&mut self, after: &'t [u8]) {
        // Nearly every token is followed by the next at once, after one space, or after an indented line's start.
        let starts_token = |byte: &u8| !WHITESPACE_BYTES[usize::from(*byte)];
        self.rest = match after {
            [b' ', next, ..] if starts_token(next) => &after[1..],
            [next, ..] if starts_token(next) => after,
            _ => return self.resume_after_whitespace(after),
        };
    }

    /// Moves to `token`, a suffix of the text that starts with a token.
    #[inline(always)]
    pub fn resume_at_token(&mut self, token: &'t [u8]) {
        self.rest = token;
    }

    #[inline(never)]
    fn resume_after_whitespace(&mut self, after: &'t [u8]) {
        self.rest = after.strip_prefix(b"\n  ").unwrap_or(after);
        if self.rest.first().is_none_or(|&byte| WHITESPACE_BYTES[usize::from(byte)]) {
            self.skip_whitespace();
        }
    }

    #[inline(never)]
    fn skip_whitespace(&mut self) {
        loop {
            self.rest = self.rest.trim_ascii_start();
            let len = match self.rest {
                [b';', ..] | [b'/', b'*', ..] => get_comment_len(self.rest),
                [] => None,
                _ => return,
            };
            let Some(len) = len else { return self.reached_end = true };
            self.rest = &self.rest[len..];
        }
    }

    /// Consumes the punctuation `byte`, if it is next.
    #[inline]
    pub fn eat(&mut self, byte: u8) -> bool {
        self.rest.strip_prefix(&[byte]).map(|after| self.resume_at(after)).is_some()
    }

    /// Consumes the punctuation `byte`, or fails.
    #[inline]
    pub fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.expected_token_error(&[byte])) }
    }

    /// Consumes `text`, which ends at a token boundary, if it is next. This matches LLVM's own spacing in one
    /// comparison.
    #[inline(always)]
    pub fn eat_exact<const N: usize>(&mut self, text: &[u8; N]) -> bool {
        let after = self.rest.split_first_chunk().filter(|(prefix, _)| *prefix == text);
        after.map(|(_, after)| self.resume_at(after)).is_some()
    }

    /// Advances in a comma-separated list and returns whether an item follows. If none does, consumes `close`.
    #[inline(always)]
    pub fn next_item(&mut self, is_first: bool, close: u8) -> Result<bool> {
        match self.eat(close) {
            true => Ok(false),
            false if is_first || self.eat(b',') => Ok(true),
            false => Err(self.expected_error(&format!("`,` or `{}`", char::from(close)))),
        }
    }

    /// The keyword, number or label that is next, which may be empty.
    #[inline]
    pub fn peek_word(&self) -> &'t [u8] {
        let rest = self.rest;
        // A fixed-size prefix needs no bounds checks.
        let prefix_len =
            rest.first_chunk::<12>().and_then(|prefix| prefix.iter().position(|&byte| !is_word_byte(byte)));
        prefix_len.map_or_else(|| self.peek_long_word(), |len| &rest[..len])
    }

    #[inline(never)]
    fn peek_long_word(&self) -> &'t [u8] {
        let rest = self.rest;
        // Testing eight bytes at a time takes one branch for each group of a long mangled name.
        let is_in_word = |group: &&[u8; 8]| group.iter().fold(true, |all, &byte| all & is_word_byte(byte));
        let start = 8 * rest.as_chunks().0.iter().take_while(is_in_word).count();
        &rest[..start + rest[start..].iter().position(|&byte| !is_word_byte(byte)).unwrap_or(rest.len() - start)]
    }

    /// As [`peek_word`](Self::peek_word), but empty at a label.
    #[inline]
    pub fn peek_keyword(&self) -> &'t [u8] {
        let word = self.peek_word();
        if self.rest.get(word.len()) == Some(&b':') { &[] } else { word }
    }

    /// Consumes the next word, which may be empty.
    #[inline]
    pub fn next_word(&mut self) -> &'t [u8] {
        let word = self.peek_word();
        self.advance(word.len());
        word
    }

    /// Consumes the keyword `word`, if it is next.
    #[inline(always)]
    pub fn eat_word(&mut self, word: &str) -> bool {
        let after = self.rest.strip_prefix(word.as_bytes());
        let after = after.filter(|after| after.first().is_none_or(|&byte| !is_word_byte(byte) && byte != b':'));
        after.map(|after| self.resume_at(after)).is_some()
    }

    /// Consumes the keyword `word`, or fails.
    #[inline(always)]
    pub fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected_token_error(word.as_bytes())) }
    }

    /// Parses the next word, if `lookup` recognizes it.
    #[inline]
    pub fn eat_keyword<T>(&mut self, lookup: impl FnOnce(&'t [u8]) -> Option<T>) -> Option<T> {
        let word = self.peek_keyword();
        lookup(word).inspect(|_| self.advance(word.len()))
    }

    /// Parses the next word if it is `skipped` bytes and then a number below 2^32. Most words are, so this is one pass.
    #[inline(always)]
    pub fn eat_u32(&mut self, skipped: usize) -> Option<u32> {
        let (number, after) = scan_u32(self.rest.get(skipped..)?)?;
        self.resume_at(after);
        Some(number)
    }

    /// Parses a decimal number that has no sign.
    #[inline(always)]
    pub fn parse_u64(&mut self) -> Result<u64> {
        match self.eat_u32(0) {
            Some(number) => Ok(number.into()),
            None => self.parse_large_u64(),
        }
    }

    /// A keyword may follow a number with no space between, as in `<4x i32>`.
    fn parse_large_u64(&mut self) -> Result<u64> {
        let len = self.rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let number = str::from_utf8(&self.rest[..len]).ok().and_then(|digits| digits.parse().ok());
        number.inspect(|_| self.advance(len)).ok_or_else(|| self.expected_error("a number from 0 to 2^64 - 1"))
    }

    /// Parses a number in parentheses.
    pub fn parse_parenthesized_u64(&mut self) -> Result<u64> {
        self.expect(b'(')?;
        let number = self.parse_u64()?;
        self.expect(b')').map(|()| number)
    }

    /// Parses a string, and returns it without unescaping.
    fn parse_raw_string(&mut self) -> Result<&'t [u8]> {
        let [b'"', rest @ ..] = self.rest else { return Err(self.expected_error("a string in double quotes")) };
        let Some(len) = memchr(b'"', rest) else {
            self.reached_end = true;
            bail!(Malformed, "unterminated string: expected a closing `\"`");
        };
        self.advance(len + 2);
        Ok(&rest[..len])
    }

    /// Parses a string.
    pub fn parse_string(&mut self) -> Result<Cow<'t, [u8]>> {
        self.parse_raw_string().map(unescape)
    }

    /// Parses the sigil that is next, and the name after it.
    #[inline(always)]
    pub fn parse_name(&mut self) -> Result<Name<'t>> {
        self.rest = self.rest.get(1..).unwrap_or_default();
        self.parse_bare_name()
    }

    /// Parses a name that has no sigil.
    #[inline(always)]
    pub fn parse_bare_name(&mut self) -> Result<Name<'t>> {
        match self.eat_u32(0) {
            Some(number) => Ok(Name::Number(number)),
            None => self.parse_text_name().map(Name::Text),
        }
    }

    fn parse_text_name(&mut self) -> Result<Cow<'t, [u8]>> {
        let word = self.peek_word();
        if word.iter().all(u8::is_ascii_digit) {
            return if self.peek() == b'"' {
                self.parse_string()
            } else {
                Err(self.expected_error("a name, or a number below 2^32"))
            };
        }
        self.advance(word.len());
        Ok(Cow::Borrowed(word))
    }

    /// Parses the `!` that is next and the name after it, which may have escapes.
    pub fn parse_metadata_name(&mut self) -> Cow<'t, [u8]> {
        let rest = &self.rest[1..];
        let len = rest.iter().position(|&byte| !is_word_byte(byte) && byte != b'\\').unwrap_or(rest.len());
        self.advance(len + 1);
        unescape(&rest[..len])
    }

    /// Skips one token, or a whole group in brackets.
    pub fn skip_token(&mut self) -> Result<()> {
        match self.peek() {
            b'(' => self.skip_group(b'(', b')').map(drop),
            b'[' => self.skip_group(b'[', b']').map(drop),
            b'{' => self.skip_group(b'{', b'}').map(drop),
            b'"' => self.parse_raw_string().map(drop),
            b'!' => {
                self.parse_metadata_name();
                Ok(())
            }
            b'/' if self.rest.starts_with(b"/*") => bail!(Malformed, "unterminated comment: expected `*/`"),
            b')' | b']' | b'}' => bail!(Malformed, "unmatched `{}`", char::from(self.peek())),
            _ if self.rest.is_empty() => Err(self.expected_error("a token")),
            _ => {
                self.advance(self.peek_word().len().max(1));
                Ok(())
            }
        }
    }

    /// Skips a group in parentheses, if one is next.
    pub fn skip_arguments(&mut self) -> Result<()> {
        if self.peek() == b'(' { self.skip_token() } else { Ok(()) }
    }

    /// Skips a group, and returns how deeply its kind of bracket nests. The searches stop only at those brackets, at
    /// strings and at comments.
    pub fn skip_group(&mut self, open: u8, close: u8) -> Result<u64> {
        if self.peek() != open {
            return Err(self.expected_token_error(&[open]));
        }
        let text = self.rest;
        let (mut at, mut stop, mut depth, mut max_depth) = (1, 0, 1, 1);
        // A string with a line break in it is the likely cause if the group never ends.
        let mut long_string = None;
        while depth != 0 {
            if stop < at {
                stop = memchr3(close, b'"', b';', &text[at..]).map_or(text.len(), |found| at + found);
            }
            at = memchr2(open, b'/', &text[at..stop]).map_or(stop, |found| at + found);
            let len = match &text[at..] {
                [] => None,
                [b'"', rest @ ..] => {
                    let len = memchr(b'"', rest);
                    if long_string.is_none() && len.is_none_or(|len| rest[..len].contains(&b'\n')) {
                        long_string = Some(at);
                    }
                    len.map(|len| len + 2)
                }
                comment @ ([b';', ..] | [b'/', b'*', ..]) => get_comment_len(comment),
                [byte, ..] => {
                    depth = depth + u64::from(*byte == open) - u64::from(*byte == close);
                    max_depth = max_depth.max(depth);
                    Some(1)
                }
            };
            at += len.ok_or_else(|| self.unclosed_group_error(long_string))?;
        }
        self.advance(at);
        Ok(max_depth)
    }

    fn unclosed_group_error(&mut self, string: Option<usize>) -> Error {
        self.reached_end = true;
        self.rest = &self.rest[string.unwrap_or(0)..];
        error!(Malformed, "unclosed `{}`", char::from(self.peek()))
    }

    /// Locates `error` at the earlier position `pos`.
    #[cold]
    pub fn error_at(&mut self, pos: usize, error: Error) -> Error {
        self.seek(pos);
        error
    }

    /// The error for a next token that is not `expected`.
    #[cold]
    pub fn expected_error(&self, expected: &str) -> Error {
        const MAX_SHOWN_LENGTH: usize = 40;
        let Some((_, after)) = self.rest.split_first() else {
            return error!(Malformed, "expected {expected}, found the end of the text");
        };
        let first = self.peek();
        if first.is_ascii_control() {
            return error!(Malformed, "expected {expected}, found the control character {first:#04x}");
        }
        let has_tail = is_word_byte(first) || matches!(first, b'%' | b'@' | b'!' | b'#' | 0x80..);
        let tail =
            after.iter().take(MAX_SHOWN_LENGTH).take_while(|&&byte| has_tail && (is_word_byte(byte) || byte >= 0x80));
        let found = sanitize_text(&self.rest[..=tail.count()]);
        error!(Malformed, "expected {expected}, found `{found}`")
    }

    #[cold]
    fn expected_token_error(&self, token: &[u8]) -> Error {
        self.expected_error(&format!("`{}`", token.escape_ascii()))
    }
}

/// The length of the comment that starts `text`; `None` for one in `/* */` that does not end.
fn get_comment_len(text: &[u8]) -> Option<usize> {
    match text {
        [b'/', b'*', rest @ ..] => memmem::find(rest, b"*/").map(|len| len + 4),
        _ => Some(memchr2(b'\n', b'\r', text).unwrap_or(text.len())),
    }
}
