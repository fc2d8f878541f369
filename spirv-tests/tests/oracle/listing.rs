//! Text that LLVM printed, cut into words and sorted by what each line is.

use std::collections::HashMap;

pub type Words<'t> = Vec<&'t str>;

/// The lines of a module.
#[derive(Default)]
pub struct Listing<'t> {
    pub layout: &'t str,
    /// The triple, globals, labels and instructions, in order.
    pub code: Vec<Words<'t>>,
    /// The comdat definitions, sorted.
    pub comdats: Vec<Words<'t>>,
    /// What stands after the `=` of each `%type`, `#attributes`, `!number` and `!name`.
    pub definitions: HashMap<&'t str, Words<'t>>,
}

impl<'t> Listing<'t> {
    pub fn parse(text: &'t str) -> Self {
        let (mut listing, mut lines) = (Self::default(), text.lines().map(split_words));
        while let Some(mut line) = lines.next() {
            while line.first() == Some(&"switch") && !line.contains(&"]") {
                line.extend(lines.next().expect("a switch ends"));
            }
            match line[..] {
                [] | ["source_filename" | "module" | "}", ..] => {}
                [_, "=", "comdat", ..] => listing.comdats.push(line),
                ["target", "datalayout", "=", layout] => listing.layout = layout.trim_matches('"'),
                [name, "=", "type", ref rest @ ..] | ["attributes", name, "=", "{", ref rest @ .., "}"] => {
                    listing.definitions.insert(name, rest.into());
                }
                [name, "=", ref rest @ ..] if name.starts_with('!') => {
                    _ = listing.definitions.insert(name, rest.into())
                }
                _ => listing.code.push(line),
            }
        }
        listing.comdats.sort();
        listing
    }
}

/// Names and strings with their sigils, numbers, and single marks of punctuation. A comment is left out.
fn split_words(line: &str) -> Words<'_> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "%@!#$-+._\\".contains(c);
    let (mut rest, mut words) = (line.trim_start(), Vec::new());
    while !rest.is_empty() && !rest.starts_with(';') {
        let mut end = rest.find(|c| !is_plain(c)).unwrap_or(rest.len());
        if let Some(string) = rest[end..].strip_prefix('"') {
            end += string.find('"').expect("a string ends") + 2;
        }
        let (word, after) = rest.split_at(end.max(1));
        words.push(word);
        rest = after.trim_start();
    }
    words
}

fn get_depth_change(word: &str) -> isize {
    match word {
        "(" | "[" | "{" | "<" => 1,
        ")" | "]" | "}" | ">" => -1,
        _ => 0,
    }
}

/// The words up to the bracket that closes the first word, or none if that opens nothing.
pub fn take_group<'w, 't>(words: &'w [&'t str]) -> &'w [&'t str] {
    let mut depth = 0;
    let last = words.iter().position(|word| {
        depth += get_depth_change(word);
        depth <= 0
    });
    &words[..last.filter(|&last| last > 0).map_or(0, |last| last + 1)]
}

/// What stands between the commas of the group that the words start with.
pub fn split_items<'w, 't>(words: &'w [&'t str]) -> Vec<&'w [&'t str]> {
    let [_, inside @ .., _] = take_group(words) else { return Vec::new() };
    let mut depth = 0;
    let parts = inside.split(|&word| {
        depth += get_depth_change(word);
        depth == 0 && word == ","
    });
    parts.filter(|part| !part.is_empty()).collect()
}

/// The bytes of a string, with or without a sigil.
pub fn unescape(word: &str) -> Vec<u8> {
    let mut parts = word.trim_start_matches(['!', '@']).trim_matches('"').replace("\\\\", "\\5C").into_bytes();
    let mut at = 0;
    while let Some(found) = parts[at..].iter().position(|&byte| byte == b'\\') {
        at += found;
        let byte = u8::from_str_radix(&String::from_utf8_lossy(&parts[at + 1..at + 3]), 16).expect("two digits");
        parts.splice(at..at + 3, [byte]);
        at += 1;
    }
    parts
}
