//! The `kernel_arg_*` metadata of a kernel, for `clGetKernelArgInfo` and the report.

use crate::context::EmitContext;
use crate::opencl::decorations::DecorationTarget;
use spirant_emit::spirv::{Decoration, Op};
use spirant_emit::{Id, Section};
use spirant_ir::{AttachmentKind, Node, Result, arena_bytes};
use spirant_link::Symbol;

impl<'s, 'm> EmitContext<'s, 'm> {
    /// One attachment of a kernel of any input; `None` for any other function.
    pub fn read_kernel_attachment(&mut self, symbol: Symbol, kind: AttachmentKind) -> Result<Option<Node<'s>>> {
        if !self.session.global(symbol).is_some_and(|global| global.is_kernel() && global.is_definition()) {
            return Ok(None);
        }
        let header = self.readers.get_kernel_header(symbol, self.pool.budget.reserve(|| arena_bytes(self.arena))?)?;
        let found = header.attachments.iter().find(|attachment| attachment.kind == kind);
        found
            .map(|found| self.readers.get_reader(self.session.locate(symbol).0).read_node(found.node, self.arena))
            .transpose()
    }

    /// The strings of a `kernel_arg_*` attachment.
    pub fn read_kernel_strings(&mut self, symbol: Symbol, kind: AttachmentKind) -> Result<&'s [&'s [u8]]> {
        let operands = self.read_kernel_attachment(symbol, kind)?.map_or(&[][..], |node| node.operands);
        Ok(self.arena.alloc_slice_fill_iter(operands.iter().map(|operand| operand.as_string().unwrap_or_default())))
    }

    pub fn read_argument_names(&mut self, count: usize) -> Result<Vec<String>> {
        let names = self.read_kernel_strings(self.abi.prototype, AttachmentKind::ArgName)?;
        let header = self.session.get_kernel_header(self.abi.prototype).unwrap_or_default();
        let get_name = |index: usize| match names.get(index) {
            Some(name) => String::from_utf8_lossy(name).into_owned(),
            None => header.param_names.get(index).cloned().unwrap_or_default(),
        };
        Ok((0..count).map(get_name).collect())
    }

    /// Names and qualifies the parameters of the kernel being emitted, for `clGetKernelArgInfo`.
    pub fn decorate_arguments(&mut self, params: &[(Id, DecorationTarget)]) -> Result<()> {
        let qualifiers = self.read_kernel_strings(self.abi.prototype, AttachmentKind::ArgTypeQual)?;
        for (index, name) in self.read_argument_names(params.len())?.iter().enumerate() {
            let (id, target) = params[index];
            self.emit_name(id, name.as_bytes());
            if target == DecorationTarget::Memory
                && qualifiers
                    .get(index)
                    .is_some_and(|words| words.split(|&byte| byte == b' ').any(|word| word == b"volatile"))
            {
                self.decorate(id, Decoration::Volatile, &[]);
            }
        }
        Ok(())
    }

    /// SPIR-V cannot represent a typedef's name or `const`, so drivers look for them in strings of this form.
    pub fn emit_argument_types(&mut self, kernel: &str) -> Result<()> {
        const MAX_STRING_LENGTH: usize = 1 << 16;
        for kind in [AttachmentKind::ArgType, AttachmentKind::ArgTypeQual] {
            let types = self.read_kernel_strings(self.abi.prototype, kind)?;
            let mut text = format!("{}.{kernel}.", kind.name());
            types.iter().for_each(|name| text.extend([&*String::from_utf8_lossy(name), ","]));
            if types.iter().any(|name| !name.is_empty()) && text.len() < MAX_STRING_LENGTH && !text.contains('\0') {
                let id = self.out.id();
                self.out.inst(Section::Sources, Op::String, |o| _ = o.id(id).string(&text));
            }
        }
        Ok(())
    }
}
