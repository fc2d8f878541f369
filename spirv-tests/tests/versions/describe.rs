//! All that a reader gives for an input, as text that does not depend on how the reader numbers things.

use std::collections::HashMap;
use std::fmt::Write;

use anyhow::Result;
use bumpalo::Bump;
use spirant_ir::{Attachment, Input, Md, MdId, Module, NodeKind, ReadOptions, Reader, Tables, Ty, print, verify};

/// The verified module, each body again with its debug info, and every metadata node that can be reached.
pub fn describe_input(input: &dyn Input) -> Result<String> {
    let module = input.module();
    let out = spirant_ir::dump::format_module(input)?;
    let mut writer =
        DescriptionWriter { module, reader: input.create_reader(), out, nodes: Vec::new(), numbers: HashMap::new() };
    writer.write_named_metadata()?;
    writer.write_bodies()?;
    let mut next = 0;
    while let Some(&id) = writer.nodes.get(next) {
        write!(writer.out, "\n!{next} =")?;
        writer.write_node(id)?;
        next += 1;
    }
    Ok(writer.out)
}

struct DescriptionWriter<'i> {
    module: &'i Module,
    reader: Box<dyn Reader + 'i>,
    out: String,
    /// The nodes in the order that they were met.
    nodes: Vec<MdId>,
    numbers: HashMap<MdId, usize>,
}

impl DescriptionWriter<'_> {
    fn write_named_metadata(&mut self) -> Result<()> {
        for (name, nodes) in &self.module.named_metadata {
            write!(self.out, "\n!{} =", self.module.bytes(*name).escape_ascii())?;
            nodes.iter().try_for_each(|&id| self.write_operand(Md::Node(id)))?;
        }
        for &(global, attachment) in &self.module.attachments {
            write!(self.out, "\n@{}", self.module.name(global).escape_ascii())?;
            self.write_attachment(attachment)?;
        }
        Ok(())
    }

    fn write_bodies(&mut self) -> Result<()> {
        let module = self.module;
        for (id, _) in module.all_globals().filter(|(_, it)| it.as_function().is_some() && it.is_definition()) {
            let (mut pool, arena) = (module.pool.overlay(Tables::default()), Bump::new());
            let body = self.reader.read_body(id, ReadOptions { debug: true, names: true }, &mut pool, &arena)?;
            verify::body(module, &pool, &body, &arena)?;
            self.out += &print::function(module, &pool, &body);
            body.metadata.function.iter().try_for_each(|&attachment| self.write_attachment(attachment))?;
            for &(origin, attachment) in body.metadata.attachments {
                write!(self.out, "\n{origin}:")?;
                self.write_attachment(attachment)?;
            }
            for inst in body.insts {
                write!(self.out, "\n{}:", inst.origin)?;
                if let Some(at) = body.metadata.location(inst.origin) {
                    write!(self.out, " {}:{}", at.line, at.column)?;
                    [at.scope].into_iter().chain(at.inlined_at).try_for_each(|id| self.write_operand(Md::Node(id)))?;
                }
                for arg in inst.args.iter().filter(|&&arg| body.type_of(&pool, arg) == Ty::METADATA) {
                    self.write_operand(body.metadata.operands[arg.index()])?;
                }
            }
        }
        Ok(())
    }

    fn write_attachment(&mut self, attachment: Attachment) -> Result<()> {
        write!(self.out, " !{}", attachment.kind.name())?;
        self.write_operand(Md::Node(attachment.node))
    }

    fn write_node(&mut self, id: MdId) -> Result<()> {
        let arena = Bump::new();
        let node = self.reader.read_node(id, &arena)?;
        write!(self.out, " {}", node.kind.name())?;
        node.operands.iter().try_for_each(|&operand| self.write_operand(operand))?;
        let mut fields = node.fields.to_vec();
        fields.retain(|field| !matches!(field.1, Md::Null | Md::Bits(_, 0)));
        fields.sort_by_key(|field| field.0);
        for (field, value) in fields {
            write!(self.out, " {}:", field.name())?;
            self.write_operand(value)?;
        }
        Ok(())
    }

    fn write_operand(&mut self, operand: Md) -> Result<()> {
        match operand {
            // Text writes an expression out at each use, so it has no identity.
            Md::Node(id) if self.reader.read_node(id, &Bump::new())?.kind == NodeKind::Expression => {
                self.write_node(id)?
            }
            Md::Node(id) => {
                let number = self.numbers.entry(id).or_insert_with(|| {
                    self.nodes.push(id);
                    self.nodes.len() - 1
                });
                write!(self.out, " !{number}")?;
            }
            Md::String(bytes) => write!(self.out, " \"{}\"", bytes.escape_ascii())?,
            Md::Global(global) => write!(self.out, " @{}", self.module.name(global).escape_ascii())?,
            _ => write!(self.out, " {operand:?}")?,
        }
        Ok(())
    }
}
