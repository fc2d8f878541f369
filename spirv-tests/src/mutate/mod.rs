//! Seeded mutation of IR. Byte mutations test the readers; mutations that preserve the text syntax reach the verifier
//! and the later stages.

mod dictionary;

use std::ops::Range;

use dictionary::{ATTRIBUTES, KEYWORD_GROUPS, NUMBERS, TYPES};
use fastrand::Rng;

/// Flips a bit, sets a byte, copies a byte range or truncates the input.
pub fn mutate_bytes(original: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = original.to_vec();
    let [position, from] = [(); 2].map(|()| random.usize(..bytes.len()));
    match random.u8(..16) {
        0 => bytes.truncate(position),
        1 => bytes.copy_within(from..from + random.usize(1..=8).min(original.len() - position.max(from)), position),
        2..5 => bytes[position] = random.u8(..),
        _ => bytes[position] ^= 1 << random.u8(..8),
    }
    bytes
}

/// Replaces a token with one of its kind, adds an attribute, or drops, repeats or moves a line.
pub fn mutate_text(original: &str, random: &mut Rng) -> String {
    let tokens = tokenize(original);
    let Some(token) = random.choice(&tokens) else { return original.to_owned() };
    let line = find_line_range(original, token.span.start);
    let mut text = original.to_owned();
    match random.u8(..16) {
        0 => text.replace_range(line, ""),
        choice @ (1 | 2) => {
            let copy = find_line_range(original, tokens[random.usize(..tokens.len())].span.start);
            if choice == 1 && copy.start >= line.end {
                text.replace_range(copy.clone(), "");
            }
            text.insert_str(line.start, &original[copy]);
        }
        3 => text.insert_str(token.span.end, &format!(" {} ", pick_alternative(ATTRIBUTES, random))),
        choice => {
            let (old, new) = (&original[token.span.clone()], pick_replacement(original, token, &tokens, random));
            // A type that changes everywhere, or all along a line, tends to leave the IR valid.
            let scope = match choice {
                4..9 => 0..original.len(),
                9..12 => line,
                _ => token.span.clone(),
            };
            let same = |other: &&Token| scope.contains(&other.span.start) && original[other.span.clone()] == *old;
            tokens.iter().rev().filter(same).for_each(|other| text.replace_range(other.span.clone(), new));
        }
    }
    text
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Type,
    Number,
    /// A name or number after this sigil.
    Name(u8),
    /// One of these words.
    Word(&'static str),
}

struct Token {
    span: Range<usize>,
    kind: Kind,
}

fn pick_replacement<'t>(text: &'t str, token: &Token, tokens: &[Token], random: &mut Rng) -> &'t str {
    match token.kind {
        Kind::Type if random.u8(..4) != 0 => pick_alternative(TYPES, random),
        Kind::Number if random.u8(..4) != 0 => pick_alternative(NUMBERS, random),
        Kind::Name(b'%') if random.u8(..4) == 0 => pick_alternative("undef|poison|zeroinitializer|null|0|1", random),
        Kind::Name(b'!') if random.u8(..8) == 0 => pick_alternative("null|!{}", random),
        Kind::Word(group) => pick_alternative(group, random),
        kind => {
            let candidates: Vec<_> = tokens.iter().filter(|other| other.kind == kind).collect();
            &text[candidates[random.usize(..candidates.len())].span.clone()]
        }
    }
}

fn pick_alternative(choices: &'static str, random: &mut Rng) -> &'static str {
    let choices: Vec<_> = choices.split('|').collect();
    choices[random.usize(..choices.len())]
}

fn find_line_range(text: &str, position: usize) -> Range<usize> {
    text[..position].rfind('\n').map_or(0, |end| end + 1)
        ..text[position..].find('\n').map_or(text.len(), |end| position + end + 1)
}

/// Returns the mutable tokens. Those inside a vector or pointer type follow the token of the whole type.
fn tokenize(text: &str) -> Vec<Token> {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || "_.-%@!#".contains(c);
    let (mut tokens, mut start) = (Vec::new(), 0);
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let find_end = |last: char| rest.find(last).map_or(rest.len(), |end| end + 1);
        let mut length = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()).max(first.len_utf8());
        let whole_type = match &rest[..length] {
            "<" if rest[1..].trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(" x ") => Some(find_end('>')),
            "ptr" if rest.starts_with("ptr addrspace(") => Some(find_end(')')),
            "target" if rest.starts_with("target(") => Some(find_end(')')),
            _ => None,
        };
        if first == ';' || rest.starts_with("target ") {
            length = find_end('\n');
        } else if let Some(length) = whole_type {
            tokens.push(Token { span: start..start + length, kind: Kind::Type });
        } else if let Some(kind) = classify_token(&rest[..length]) {
            tokens.push(Token { span: start..start + length, kind });
        }
        start += length;
    }
    tokens
}

fn classify_token(word: &str) -> Option<Kind> {
    match word.as_bytes() {
        [b'0'..=b'9', ..] | [b'-', _, ..] => Some(Kind::Number),
        [sigil @ (b'%' | b'@' | b'#'), _, ..] | [sigil @ b'!', b'0'..=b'9', ..] => Some(Kind::Name(*sigil)),
        [b'i', b'0'..=b'9', ..] | b"half" | b"bfloat" | b"float" | b"double" | b"ptr" | b"void" => Some(Kind::Type),
        [_, _, ..] => {
            let has_word = |group: &&str| group.contains(word) && group.split('|').any(|other| other == word);
            KEYWORD_GROUPS.iter().copied().find(has_word).map(Kind::Word)
        }
        _ => None,
    }
}
