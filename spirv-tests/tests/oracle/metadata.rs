//! Every node that can be reached from named metadata, attachments and debug records, in step with LLVM's text.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, ensure};
use bumpalo::Bump;
use spirant_ir::{
    Attachment, AttachmentKind, Body, DebugLoc, Field, GlobalId, GlobalKind, Input, Md, MdId, Module, Node, NodeKind,
    Op, ReadOptions, Reader, Tables, Ty, print,
};

use crate::code::Line;
use crate::listing::{Listing, split_items, unescape};

/// The number that was read for each spelling such as `DW_TAG_member`. Bitcode holds LLVM's own numbers, so once both
/// forms of a module agree on them, those of the text reader are right.
pub type Keywords = HashMap<String, u64>;

/// `lines` are LLVM's, and match the input's globals and instructions one for one.
pub fn compare_metadata(input: &dyn Input, listing: &Listing, lines: &[Line], keywords: &mut Keywords) -> Result<()> {
    let module = input.module();
    let mut comparer = MetadataComparer {
        module,
        listing,
        reader: input.create_reader(),
        keywords,
        seen: HashSet::new(),
        worklist: Vec::new(),
    };
    for (name, words) in listing.definitions.iter().filter(|(name, _)| is_named_metadata(name)) {
        let actual = module.get_named_metadata(&String::from_utf8_lossy(&unescape(name))).unwrap_or_default();
        let operands: Vec<_> = actual.iter().copied().map(Md::Node).collect();
        comparer
            .compare_node(Node { kind: NodeKind::Tuple, operands: &operands, fields: &[] }, words)
            .context(name.to_string())?;
    }
    let mut lines = lines.iter().filter(|line| !line.text.ends_with(':') && !line.text.starts_with("target"));
    let mut next = || lines.next().context("LLVM has fewer lines");
    let (mut pool, mut arena) = (module.pool.overlay(Tables::default()), Bump::new());
    for id in sort_globals_as_text(module) {
        if module.global(id).as_function().is_none() || !module.global(id).is_definition() {
            comparer.compare_attachments(module.attachments_of(id).map(to_root).collect(), next()?)?;
            continue;
        }
        pool.clear_constants();
        arena.reset();
        let body = comparer.reader.read_body(id, ReadOptions { debug: true, names: false }, &mut pool, &arena)?;
        comparer.compare_attachments(body.metadata.function.iter().copied().map(to_root).collect(), next()?)?;
        for index in body.params..body.insts.len() {
            comparer.compare_attachments(collect_instruction_roots(&body, index), next()?)?;
        }
    }
    while let Some((id, words)) = comparer.worklist.pop() {
        arena.reset();
        let node = comparer.reader.read_node(id, &arena)?;
        comparer.compare_node(node, words).with_context(|| format!("{:.300}", words.join(" ")))?;
    }
    Ok(())
}

fn is_named_metadata(name: &str) -> bool {
    name.strip_prefix('!').is_some_and(|name| name.parse::<u64>().is_err())
}

fn sort_globals_as_text(module: &Module) -> Vec<GlobalId> {
    let rank = |id| match module.global(id).kind {
        GlobalKind::Variable(_) => Some((0, id)),
        GlobalKind::Alias(_) => Some((1, id)),
        GlobalKind::Function(_) => (!module.name(id).starts_with(b"llvm.")).then_some((2, id)),
    };
    let mut ranked: Vec<_> = module.all_globals().filter_map(|(id, _)| rank(id)).collect();
    ranked.sort();
    ranked.into_iter().map(|(_, id)| id).collect()
}

#[derive(Debug)]
enum Root<'a> {
    Operand(Md<'a>),
    Location(DebugLoc),
}

fn to_root(attachment: Attachment) -> (&'static str, Root<'static>) {
    (attachment.kind.name(), Root::Operand(Md::Node(attachment.node)))
}

fn collect_instruction_roots<'a>(body: &Body<'a>, index: usize) -> Vec<(&'static str, Root<'a>)> {
    let (inst, metadata) = (&body.insts[index], body.metadata);
    let attached = AttachmentKind::ALL
        .iter()
        .filter_map(|&kind| metadata.attachment(inst.origin, kind).map(|node| to_root(Attachment { kind, node })));
    let operands = ["variable", "expression"].into_iter().zip(inst.args).filter(|_| matches!(inst.op, Op::Debug(_)));
    let operands = operands.map(|(kind, arg)| (kind, Root::Operand(metadata.operands[arg.index()])));
    attached.chain(operands).chain(metadata.location(inst.origin).map(|at| ("dbg", Root::Location(at)))).collect()
}

struct MetadataComparer<'w> {
    module: &'w Module,
    listing: &'w Listing<'w>,
    reader: Box<dyn Reader + 'w>,
    keywords: &'w mut Keywords,
    seen: HashSet<(MdId, &'w [&'w str])>,
    worklist: Vec<(MdId, &'w [&'w str])>,
}

impl<'w> MetadataComparer<'w> {
    fn compare_attachments(&mut self, mut actual: Vec<(&str, Root)>, line: &'w Line) -> Result<()> {
        let is_kept = |kind| AttachmentKind::from_name(kind).is_some() || matches!(kind, "variable" | "expression");
        let mut expected: Vec<_> = line.attachments.iter().filter(|entry| is_kept(entry.0)).collect();
        // LLVM drops these when it upgrades a lifetime marker, so the readers drop them from every one.
        expected.retain(|entry| entry.0 == "dbg" || !line.text.contains("@llvm.lifetime."));
        actual.sort_by_key(|entry| entry.0);
        expected.sort_by_key(|entry| entry.0);
        let same_kinds = actual.iter().map(|entry| entry.0).eq(expected.iter().map(|entry| entry.0));
        ensure!(same_kinds, "on {}\n  found     {actual:?}\n  LLVM has {expected:?}", line.text);
        for ((_, root), (kind, words)) in actual.into_iter().zip(expected) {
            match root {
                Root::Operand(operand) => self.compare_operand(operand, words),
                Root::Location(location) => self.compare_location(location, words),
            }
            .with_context(|| format!("the !{kind} of {}", line.text))?;
        }
        Ok(())
    }

    fn compare_location(
        &mut self,
        DebugLoc { line, column, scope, inlined_at }: DebugLoc,
        words: &'w [&'w str],
    ) -> Result<()> {
        let fields = [
            (Field::Line, Md::Bits(Ty::I64, line.into())),
            (Field::Column, Md::Bits(Ty::I64, column.into())),
            (Field::Scope, Md::Node(scope)),
            (Field::InlinedAt, inlined_at.map_or(Md::Null, Md::Node)),
        ];
        self.compare_node(Node { kind: NodeKind::Location, operands: &[], fields: &fields }, words)
    }

    fn compare_node(&mut self, actual: Node, words: &'w [&'w str]) -> Result<()> {
        let words = self.listing.definitions.get(words[0]).map_or(words, Vec::as_slice);
        let words = words.strip_prefix(&["distinct"]).unwrap_or(words);
        let (kind, expected) =
            (NodeKind::from_name(&words[0][1..]).unwrap_or(NodeKind::Other), split_items(&words[1..]));
        ensure!(actual.kind == kind, "found    {actual:?}, and LLVM has {kind:?}");
        match kind {
            NodeKind::Other => Ok(()),
            // LLVM upgrades how these module flags merge. Neither means anything here.
            NodeKind::Tuple if matches!(actual.operand(1), Md::String(b"PIC Level" | b"PIE Level")) => Ok(()),
            NodeKind::Tuple | NodeKind::Expression => {
                ensure!(actual.operands.len() == expected.len(), "found    {actual:?}, and LLVM has {expected:?}");
                actual
                    .operands
                    .iter()
                    .zip(expected)
                    .try_for_each(|(&actual, expected)| self.compare_operand(actual, expected))
            }
            _ => Field::ALL.iter().try_for_each(|&field| {
                match (expected.iter().find(|item| item[0] == field.name()).map(|item| &item[2..]), actual.get(field)) {
                    (None | Some(["\"\""]), Md::Null | Md::Bits(_, 0)) | (Some(["0" | "false"]), Md::Null) => Ok(()),
                    (None, Md::Bits(_, tag)) if field == Field::Tag => {
                        self.compare_keyword(format!("tag of {kind:?}"), tag)
                    }
                    (expected, actual) => {
                        self.compare_operand(actual, expected.unwrap_or(&["null"])).context(field.name())
                    }
                }
            }),
        }
    }

    fn compare_operand(&mut self, actual: Md, words: &'w [&'w str]) -> Result<()> {
        let format_type = |ty| print::ty(&self.module.pool, ty).to_string().replace(' ', "");
        let is_keyword = words[0].starts_with(|c: char| c.is_ascii_uppercase());
        let is_equal = match (actual, words) {
            (Md::Null, _) if is_keyword => return self.compare_keyword(words.concat(), 0),
            (Md::Bits(_, bits), _) if is_keyword => return self.compare_keyword(words.concat(), bits),
            (Md::Null, _) => words == ["null"],
            (Md::String(bytes), [string]) => string.ends_with('"') && bytes == unescape(string),
            (Md::Node(id), [first, ..]) if first.starts_with('!') && !first.ends_with('"') => {
                self.worklist.extend(self.seen.insert((id, words)).then_some((id, words)));
                true
            }
            (Md::Bits(ty, bits), [expected_type, _]) if ty.is_float() && format_type(ty) == *expected_type => {
                return self.compare_keyword(words.concat(), bits);
            }
            (Md::Bits(ty, bits), [.., number]) => {
                let unused = 64u32.saturating_sub(ty.bits());
                parse_integer(number).is_some_and(|number| (number ^ bits) << unused == 0)
                    && (words.len() == 1 || words[0] == format_type(ty) || ty == Ty::I64)
            }
            (Md::Global(id), _) => {
                let name = words.iter().find(|word| word.starts_with('@'));
                name.is_some_and(|name| unescape(name) == self.module.display_name(id).as_bytes())
            }
            (Md::Other(ty), [_, .., last]) => {
                parse_integer(last).is_none() && (ty == Ty::VOID || words.concat().starts_with(&format_type(ty)))
            }
            _ => false,
        };
        ensure!(is_equal, "found    {actual:?}, and LLVM has {}", words.join(" "));
        Ok(())
    }

    fn compare_keyword(&mut self, spelling: String, number: u64) -> Result<()> {
        let known = *self.keywords.entry(spelling.clone()).or_insert(number);
        ensure!(known == number, "found    {number} for {spelling}, and LLVM has {known}");
        Ok(())
    }
}

/// The low 64 bits of an integer.
fn parse_integer(word: &str) -> Option<u64> {
    word.parse::<i128>().map(|number| number as u64).ok().or(word.parse::<bool>().ok().map(u64::from))
}
