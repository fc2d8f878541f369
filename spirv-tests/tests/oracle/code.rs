//! Globals and instructions in a normal form. Every word counts, unless it is listed here as one that the IR model
//! drops or merges by design.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};
use spirant_ir::{Intrinsic, SyncScope};

use crate::listing::{Listing, Words, split_items, take_group};

/// Dropped everywhere, each with any arguments in parentheses.
#[rustfmt::skip]
const DROPPED_KEYWORDS: &[&str] = &[
    "dso_local", "hidden", "protected", "dllimport", "dllexport", "unnamed_addr", "local_unnamed_addr",
    "spir_func", "fastcc", "coldcc", "tail", "musttail", "notail", "nusw", "inrange", "nofpclass", "allocalign",
    "noundef", "nonnull", "nofree", "writeonly", "writable", "returned", "inreg", "immarg", "nest", "range",
    "dereferenceable_or_null", "initializes", "dead_on_unwind", "dead_on_return", "elementtype", "allocptr",
];

/// Kept on a function's parameters, but dropped on a call's arguments.
#[rustfmt::skip]
const PARAMETER_ATTRIBUTES: &[&str] = &[
    "zeroext", "signext", "noalias", "captures", "readonly", "readnone", "sret", "byref", "byval", "dereferenceable",
];

/// A global, a label or an instruction.
pub struct Line<'t> {
    pub text: String,
    /// The kind and node of each attachment. A debug record also has a `variable` and an `expression`.
    pub attachments: Vec<(&'t str, Words<'t>)>,
}

pub fn compare_lines(actual: &[Line], expected: &[Line]) -> Result<()> {
    let mut function = "";
    for index in 0..actual.len().max(expected.len()) {
        let [actual, expected] = [actual, expected].map(|lines| lines.get(index).map_or("nothing", |line| &line.text));
        let start = actual.bytes().zip(expected.bytes()).take_while(|(actual, expected)| actual == expected).count();
        let [actual_excerpt, expected_excerpt] =
            [actual, expected].map(|text| text.get(start.saturating_sub(100)..).unwrap_or(text));
        ensure!(
            actual == expected,
            "{function:.100}\n  found     {actual_excerpt:.250}\n  LLVM has {expected_excerpt:.250}"
        );
        function = if actual.starts_with("define") { actual } else { function };
    }
    Ok(())
}

pub fn normalize_lines<'t>(listing: &Listing<'t>) -> Vec<Line<'t>> {
    let headers = listing.code.iter().filter(|words| matches!(words[0], "define" | "declare"));
    let functions = headers.filter_map(|words| words.iter().copied().find(|word| word.starts_with('@'))).collect();
    let mut lines = Vec::new();
    for function in listing.code.chunk_by(|_, next| next[0] != "define") {
        let has_numbered_values = function.iter().any(|words| is_number(words[0].trim_start_matches('%')));
        let copies = function.iter().filter_map(|words| parse_identity_bitcast(words)).collect();
        let mut normalizer =
            Normalizer { listing, functions: &functions, locals: HashMap::new(), has_numbered_values, copies };
        lines.extend(function.iter().filter_map(|words| normalizer.normalize_line(words)));
    }
    lines
}

/// The result and the operand of a bitcast that changes nothing, which is what one between typed pointers becomes.
fn parse_identity_bitcast<'t>(words: &[&'t str]) -> Option<(&'t str, Words<'t>)> {
    let [result, "=", "bitcast", ref rest @ ..] = words[..] else { return None };
    let rest = &rest[..rest.iter().position(|word| word.starts_with('!')).map_or(rest.len(), |at| at - 1)];
    let (from, to) = rest.split_at(rest.iter().rposition(|&word| word == "to")?);
    let operand = from.strip_prefix(&to[1..]).filter(|operand| operand[0] != "addrspace")?;
    Some((result, operand.into()))
}

struct Normalizer<'l, 't> {
    listing: &'l Listing<'t>,
    functions: &'l HashSet<&'t str>,
    /// The unnamed values and blocks of this function, numbered as they appear.
    locals: HashMap<String, usize>,
    has_numbered_values: bool,
    copies: HashMap<&'t str, Words<'t>>,
}

impl<'t> Normalizer<'_, 't> {
    fn normalize_line(&mut self, words: &[&'t str]) -> Option<Line<'t>> {
        let global = words.iter().copied().find(|word| word.starts_with('@')).unwrap_or("");
        let is_debug_placeholder = matches!(global, "@dbg_value" | "@dbg_declare");
        if words[0] == "declare" && (global.starts_with("@llvm.") || is_debug_placeholder)
            || global.starts_with("@llvm.experimental.convergence.")
            || words[0] == "#dbg_label"
            || self.copies.contains_key(words[0])
        {
            return None;
        }
        let (words, attachments) =
            if words[0].starts_with('#') { convert_debug_record(words) } else { split_attachments(words) };
        let mut out = Vec::new();
        match words[..] {
            [label, ":"] => out.extend([self.renumber_local(&format!("%{label}")), ":".into()]),
            _ => self.write_words(&words, &mut out),
        }
        Some(Line { text: out.join(" "), attachments })
    }

    fn write_words(&mut self, words: &[&'t str], out: &mut Vec<String>) {
        let is_header = matches!(words[0], "define" | "declare");
        let callee = words.iter().take(4).any(|&word| word == "call").then(|| find_callee(words));
        let (mut rest, mut depth) = (words, 0);
        while let [word, after @ ..] = rest {
            let arguments = if after.first() == Some(&"(") { take_group(after) } else { &[] };
            let skipped = match (*word, after) {
                (",", ["section" | "partition" | "code_model", _, ..]) => 2,
                ("section", _) => 1,
                ("personality", _) => 2,
                (_, ["=", ..]) if word.starts_with('"') && depth > 0 => 2,
                ("align", _) if is_header && depth == 0 && out.iter().any(|word| word.starts_with('@')) => 1,
                ("align", [bytes, ..]) if callee.is_some_and(|it| *bytes == "1" || !is_known_intrinsic(it)) => 1,
                ("[", [tag, "(", ..]) if tag.starts_with('"') => take_group(rest).len() - 1,
                ("!", _) => replace_words(out, "node", take_group(after).len()),
                ("syncscope", ["(", name, ..]) => match SyncScope::parse(name.trim_matches('"').as_bytes()) {
                    SyncScope::System => 3,
                    scope => replace_words(out, scope.name(), 3),
                },
                ("thread_local", _) => replace_words(out, word, arguments.len()),
                ("ptx_kernel", _) => replace_words(out, "spir_kernel", 0),
                ("resume", _) => replace_words(out, "unreachable", after.len()),
                ("ptrtoaddr", _) => replace_words(out, "ptrtoint", 0),
                ("captures", _) if arguments != ["(", "none", ")"] => arguments.len(),
                ("byval" | "sret" | "byref" | "signext" | "zeroext", _)
                    if callee.is_some_and(|it| !self.functions.contains(it)) =>
                {
                    replace_words(out, word, 0)
                }
                ("alignstack" | "inteldialect" | "unwind", _) if callee.is_some() => 0,
                ("spir_kernel", _) if callee.is_some() => 0,
                _ if DROPPED_KEYWORDS.contains(word) || callee.is_some() && PARAMETER_ATTRIBUTES.contains(word) => {
                    arguments.len()
                }
                _ if word.starts_with('#') && callee.is_some() => 0,
                _ => {
                    depth += i32::from(*word == "(") - i32::from(*word == ")");
                    self.write_word(word, out);
                    0
                }
            };
            rest = &after[skipped..];
        }
    }

    fn write_word(&mut self, word: &'t str, out: &mut Vec<String>) {
        let (sigil, name) = word.split_at(1);
        match (sigil, self.listing.definitions.get(word), self.copies.get(word)) {
            ("#", Some(attributes), _) => out.extend(filter_function_attributes(attributes)),
            ("!", ..) if !name.starts_with('"') => out.push("node".into()),
            // A numbered struct is read as a literal one. Among numbered values it is taken for one, and so differs.
            ("%", Some(body), _) if is_number(name) && !self.has_numbered_values => self.write_words(body, out),
            ("%", Some(body), _) if !is_number(name) => {
                out.push(word.into());
                self.write_words(body, out);
            }
            ("%", _, Some(operand)) => self.write_words(&operand.clone(), out),
            ("%", ..) => out.push(self.renumber_local(word)),
            ("b", ..) if is_number(name) => out.push(format!("i{name}")),
            _ => out.push(word.into()),
        }
    }

    fn renumber_local(&mut self, word: &str) -> String {
        if !is_number(&word[1..]) {
            return word.into();
        }
        let next = self.locals.len();
        format!("%{}", self.locals.entry(word.into()).or_insert(next))
    }
}

fn is_number(digits: &str) -> bool {
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// Writes one word in place of another and of the `skipped` after that.
fn replace_words(out: &mut Vec<String>, word: &str, skipped: usize) -> usize {
    out.push(word.into());
    skipped
}

/// The last name that a parenthesis follows.
fn find_callee<'t>(words: &[&'t str]) -> &'t str {
    let is_call = |at: usize| words[at].starts_with(['@', '%']) && words[at + 1] == "(";
    (0..words.len() - 1).rfind(|&at| is_call(at)).map_or("", |at| words[at])
}

fn is_known_intrinsic(callee: &str) -> bool {
    callee.strip_prefix('@').is_some_and(|name| Intrinsic::from_symbol(name.as_bytes()).is_some())
}

/// Of a group of attributes: inlining, whether memory is only read or not touched, and strings.
fn filter_function_attributes(words: &[&str]) -> Vec<String> {
    let mut kept = Vec::new();
    for (at, &word) in words.iter().enumerate() {
        let effects = take_group(&words[at + 1..]);
        let key = if let [.., key, "="] = words[..at] { key } else { word };
        match word {
            "memory" if effects.iter().any(|effect| effect.ends_with("write")) => {}
            "memory" => kept.push(if effects.contains(&"read") { "read-only" } else { "no-memory" }.into()),
            "alwaysinline" | "noinline" | "noreturn" | "optnone" => kept.push(word.into()),
            // LLVM renames the old attributes about frame pointers when it reads bitcode, but not text.
            _ if key.contains("frame-pointer") => {}
            _ if word.starts_with('"') => kept.push(word.into()),
            _ => {}
        }
    }
    kept
}

type CodeAndAttachments<'t> = (Words<'t>, Vec<(&'t str, Words<'t>)>);

/// Takes each `!kind !node` out of a line.
fn split_attachments<'t>(words: &[&'t str]) -> CodeAndAttachments<'t> {
    let (mut code, mut attachments, mut rest) = (Vec::new(), Vec::new(), words);
    while let [word, after @ ..] = rest {
        rest = after;
        match (word.strip_prefix('!'), after) {
            (Some(kind), [node, after @ ..]) if node.starts_with('!') => {
                code.pop_if(|last| *last == ",");
                attachments.push((kind, vec![*node]));
                rest = after;
            }
            _ => code.push(*word),
        }
    }
    (code, attachments)
}

/// A debug record as the call that actual are turned into, so that LLVM reprints their values.
fn convert_debug_record<'t>(words: &[&'t str]) -> CodeAndAttachments<'t> {
    let callee = if words[0] == "#dbg_declare" { "@dbg_declare" } else { "@dbg_value" };
    let operands = split_items(&words[1..]);
    let values = match operands[0] {
        ["!DIArgList", _, values @ .., _] => values,
        [node, ..] if node.starts_with('!') => &[],
        value => value,
    };
    let code = [&["call", "void", "(", "...", ")", callee, "("], values, &[")"]].concat();
    let nodes = [("variable", 1), ("expression", 2), ("dbg", operands.len() - 1)];
    (code, nodes.map(|(kind, at)| (kind, operands[at].into())).into())
}
