//! Blocks and instructions, under the user's names or else LLVM's numbers. It does not panic on an invalid body.

use super::types::display_address_space;
use super::{Printer, display_name, display_quoted, text_if, write_list};
use crate::{Align, Atomic, BlockId, Body, Flags, Inst, Intrinsic, Md, Op, SyncScope, Ty, Value, ValueKind};
use std::fmt::{self, Display, Formatter};

/// In the order that LLVM's parser needs.
const FLAGS: [(Flags, &str); 16] = [
    (Flags::INBOUNDS, "inbounds"),
    (Flags::NUW, "nuw"),
    (Flags::NSW, "nsw"),
    (Flags::EXACT, "exact"),
    (Flags::DISJOINT, "disjoint"),
    (Flags::NNEG, "nneg"),
    (Flags::SAMESIGN, "samesign"),
    (Flags::WEAK, "weak"),
    (Flags::VOLATILE, "volatile"),
    (Flags::REASSOC, "reassoc"),
    (Flags::NNAN, "nnan"),
    (Flags::NINF, "ninf"),
    (Flags::NSZ, "nsz"),
    (Flags::ARCP, "arcp"),
    (Flags::CONTRACT, "contract"),
    (Flags::AFN, "afn"),
];

/// Everything before the operands: the opcode, flags, and any predicate or atomic operation.
pub(super) fn display_mnemonic(op: Op, flags: Flags) -> impl Display {
    let opcode = match op {
        Op::Param => "parameter",
        Op::Binary(op) => op.name(),
        Op::FNeg => "fneg",
        Op::Cast(op) => op.name(),
        Op::ICmp(_) => "icmp",
        Op::FCmp(_) => "fcmp",
        Op::Select => "select",
        Op::Freeze => "freeze",
        Op::Copy => "copy",
        Op::Phi => "phi",
        Op::ExtractElement => "extractelement",
        Op::InsertElement => "insertelement",
        Op::ShuffleVector => "shufflevector",
        Op::ExtractValue => "extractvalue",
        Op::InsertValue => "insertvalue",
        Op::Alloca { .. } => "alloca",
        Op::Load { atomic: None, .. } => "load",
        Op::Load { .. } => "load atomic",
        Op::Store { atomic: None, .. } => "store",
        Op::Store { .. } => "store atomic",
        Op::Gep { .. } => "getelementptr",
        Op::AtomicRmw { .. } => "atomicrmw",
        Op::CmpXchg { .. } => "cmpxchg",
        Op::Fence(_) => "fence",
        Op::VaArg => "va_arg",
        Op::Call { .. } | Op::Intrinsic { .. } => "call",
        Op::Spirv(_) => "spirv",
        Op::TypedPointer { .. } => "typedpointer",
        Op::LoadBuiltin(_) => "loadbuiltin",
        Op::SymbolAddress(_) => "symboladdress",
        Op::SymbolValue(_) => "symbolvalue",
        Op::Debug(record) => record.name(),
        Op::SelectionMerge => "selectionmerge",
        Op::LoopMerge => "loopmerge",
        Op::Br | Op::CondBr => "br",
        Op::Switch => "switch",
        Op::Ret => "ret",
        Op::Unreachable => "unreachable",
    };
    let detail = match op {
        Op::ICmp(predicate) => Some(predicate.name()),
        Op::FCmp(predicate) => Some(predicate.name()),
        Op::AtomicRmw { op, .. } => Some(op.name()),
        _ => None,
    };
    let (fast, flags) = if flags.contains(Flags::FAST) { (Some("fast"), flags - Flags::FAST) } else { (None, flags) };
    let (fast, flags) = match op {
        Op::AtomicRmw { .. } if flags.contains(Flags::ELEMENTWISE) => (Some("elementwise"), flags - Flags::ELEMENTWISE),
        Op::LoopMerge if flags.contains(Flags::UNROLL) => (Some("unroll"), flags - Flags::UNROLL),
        _ => (fast, flags),
    };
    fmt::from_fn(move |f| {
        f.write_str(opcode)?;
        let set = FLAGS.iter().filter(|entry| flags.contains(entry.0)).map(|entry| entry.1);
        set.chain(fast).chain(detail).try_for_each(|word| write!(f, " {word}"))
    })
}

#[derive(Clone, Copy)]
enum Label<'a> {
    Name(&'a [u8]),
    Number(u32),
    Missing,
}

impl Display for Label<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Name(bytes) => display_name(bytes).fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Missing => f.write_str("<missing>"),
        }
    }
}

/// Prints a body, with the labels of its values and blocks.
pub(super) struct BodyPrinter<'l> {
    printer: &'l Printer<'l>,
    body: &'l Body<'l>,
    values: Vec<Label<'l>>,
    blocks: Vec<Label<'l>>,
}

impl<'l> BodyPrinter<'l> {
    pub fn new(printer: &'l Printer<'l>, body: &'l Body<'l>) -> Self {
        let (mut values, mut blocks) = (vec![Label::Missing; body.insts.len()], Vec::new());
        let mut numbers = (0..).map(Label::Number);
        let mut label = |name: Option<&'l [u8]>| name.map(Label::Name).or_else(|| numbers.next());
        let params = std::iter::once((None, 0..body.params));
        for (block, range) in params.chain(body.block_ids().map(|block| (Some(block), body.range(block)))) {
            if let Some(block) = block {
                let names = body.metadata.block_names;
                blocks.extend(label(names.binary_search_by_key(&block, |it| it.0).ok().map(|found| names[found].1)));
            }
            for (index, inst) in range.clone().zip(body.insts.get(range).unwrap_or_default()) {
                // After a rewrite, many instructions may share an origin. At most one keeps the name.
                let name = body.metadata.name(inst.origin).filter(|_| inst.origin as usize == index);
                if inst.ty != Ty::VOID {
                    values[index] = label(name).unwrap_or(Label::Missing);
                }
            }
        }
        Self { printer, body, values, blocks }
    }

    pub fn display_blocks(&self) -> impl Display {
        fmt::from_fn(move |f| {
            for block in self.body.block_ids() {
                writeln!(f, "{}{}:", text_if(block != BlockId::ENTRY, "\n"), self.blocks[block.index()])?;
                for index in self.body.range(block) {
                    let is_comment = self.body.insts.get(index).is_some_and(|inst| matches!(inst.op, Op::Debug(_)));
                    writeln!(f, "  {}{}", text_if(is_comment, "; "), self.display_instruction(index))?;
                }
            }
            Ok(())
        })
    }

    pub fn display_value(&self, value: Value) -> impl Display {
        fmt::from_fn(move |f| match value.kind() {
            ValueKind::Inst(index) => write!(f, "%{}", self.values.get(index).unwrap_or(&Label::Missing)),
            ValueKind::Block(block) => write!(f, "%{}", self.blocks.get(block.index()).unwrap_or(&Label::Missing)),
            ValueKind::Metadata(index) => match self.body.metadata.operands.get(index) {
                Some(Md::String(text)) => write!(f, "!{}", display_quoted(text)),
                _ => f.write_str("!{}"),
            },
            _ => self.printer.display_constant(value).fmt(f),
        })
    }

    fn display_type(&self, ty: Ty) -> impl Display {
        self.printer.types.display_type(ty)
    }

    /// A value after its type, with attributes between them.
    fn display_argument(&self, value: Value, attributes: impl Display) -> impl Display {
        fmt::from_fn(move |f| match self.type_of(value) {
            Ty::VOID => self.display_value(value).fmt(f),
            ty => write!(f, "{}{attributes} {}", self.display_type(ty), self.display_value(value)),
        })
    }

    fn display_typed_value(&self, value: Value) -> impl Display {
        self.display_argument(value, "")
    }

    /// Void for a handle that is out of range.
    fn type_of(&self, value: Value) -> Ty {
        match value.kind() {
            ValueKind::Inst(index) if index >= self.body.insts.len() => Ty::VOID,
            _ if value.is_constant() => self.printer.get_constant(value).map_or(Ty::VOID, |found| found.0),
            _ => self.body.type_of(self.printer.types.pool, value),
        }
    }

    pub fn display_instruction(&self, index: usize) -> impl Display {
        fmt::from_fn(move |f| {
            let Some(inst) = self.body.insts.get(index) else { return Label::Missing.fmt(f) };
            match inst.op {
                Op::Param => return self.display_typed_value(Value::inst(index)).fmt(f),
                Op::Debug(_) => f.write_str("#")?,
                _ if inst.ty != Ty::VOID => write!(f, "{} = ", self.display_value(Value::inst(index)))?,
                _ => {}
            }
            display_mnemonic(inst.op, inst.flags).fmt(f)?;
            self.write_operands(f, inst)?;
            write_access(f, inst)
        })
    }

    fn write_operands(&self, f: &mut Formatter, inst: &Inst) -> fmt::Result {
        match (inst.op, inst.args) {
            (Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_), &[lhs, rhs]) => {
                write!(f, " {}, {}", self.display_typed_value(lhs), self.display_value(rhs))
            }
            (Op::Phi, args) => {
                write!(f, " {} ", self.display_type(inst.ty))?;
                let entry = |&[value, from]: &[Value; 2]| {
                    fmt::from_fn(move |f| write!(f, "[ {}, {} ]", self.display_value(value), self.display_value(from)))
                };
                write_list(f, args.as_chunks().0.iter().map(entry))
            }
            (Op::Alloca { allocated, .. }, &[count]) => {
                write!(f, " {}", self.display_type(allocated))?;
                let is_default = self.type_of(count) == Ty::I32 && self.printer.types.pool.as_bits(count) == Some(1);
                if is_default { Ok(()) } else { write!(f, ", {}", self.display_typed_value(count)) }
            }
            (Op::Load { .. }, &[pointer]) => {
                write!(f, " {}, {}", self.display_type(inst.ty), self.display_typed_value(pointer))
            }
            (Op::SymbolAddress(crate::SymbolIndex(symbol)) | Op::SymbolValue(crate::SymbolIndex(symbol)), _) => {
                write!(f, " {} {symbol}", self.display_type(inst.ty))
            }
            (Op::VaArg, &[list]) => write!(f, " {}, {}", self.display_typed_value(list), self.display_type(inst.ty)),
            (Op::Call { signature }, &[callee, ref arguments @ ..]) => {
                self.write_call(f, inst, signature, callee, arguments)
            }
            (Op::Intrinsic { id, aligns }, _) => self.write_intrinsic(f, inst, id, aligns),
            (Op::Debug(_), [_, _, values @ ..]) => {
                write!(
                    f,
                    "({})",
                    fmt::from_fn(|f| write_list(f, values.iter().map(|&value| self.display_typed_value(value))))
                )
            }
            (Op::Switch, &[value, default, ref cases @ ..]) => {
                write!(f, " {}, {} [", self.display_typed_value(value), self.display_typed_value(default))?;
                for &[case, target] in cases.as_chunks().0 {
                    write!(f, " {}, {}", self.display_typed_value(case), self.display_typed_value(target))?;
                }
                f.write_str(" ]")
            }
            (Op::Spirv(op), args) => {
                write!(
                    f,
                    " {} {op}({})",
                    self.display_type(inst.ty),
                    fmt::from_fn(|f| write_list(f, args.iter().map(|&arg| self.display_typed_value(arg))))
                )
            }
            (Op::TypedPointer { pointee, storage }, &[pointer]) => {
                write!(f, " {} {}, {}", storage.name(), self.display_type(pointee), self.display_typed_value(pointer))
            }
            (Op::LoadBuiltin(variable), _) => {
                let name =
                    spirant_grammar::Kind::BuiltIn.enumerant(variable.into()).map_or("<unknown>", |it| it.name());
                write!(f, " {} {name}", self.display_type(inst.ty))
            }
            (Op::Ret, []) => f.write_str(" void"),
            (_, []) => Ok(()),
            (op, args) => {
                f.write_str(" ")?;
                self.printer.write_operands(f, op, inst.ty, args, |arg| self.display_typed_value(arg))
            }
        }
    }

    fn write_call(&self, f: &mut Formatter, call: &Inst, signature: Ty, callee: Value, args: &[Value]) -> fmt::Result {
        let Printer { module, types } = self.printer;
        let is_kernel = match self.printer.get_constant(callee) {
            Some((_, crate::Constant::Global(id))) => module.globals.get(id.index()).is_some_and(|it| it.is_kernel()),
            _ => false,
        };
        let displayed_type =
            types.pool.signature(signature).filter(|it| !it.2).map_or(signature, |(result, ..)| result);
        let attributes = |argument| {
            self.printer.display_param_attributes(self.body.metadata.call_site_attributes(call.origin, argument))
        };
        write!(f, "{}{}", text_if(is_kernel, " spir_kernel"), attributes(None))?;
        write!(
            f,
            "{} {} {}(",
            self.printer.display_code_space(self.type_of(callee)),
            self.display_type(displayed_type),
            self.display_value(callee)
        )?;
        let argument = |(&arg, index)| self.display_argument(arg, attributes(Some(index)));
        write_list(f, args.iter().zip(0..).map(argument))?;
        f.write_str(")")
    }

    fn write_intrinsic(&self, f: &mut Formatter, call: &Inst, id: Intrinsic, aligns: [Align; 2]) -> fmt::Result {
        write!(f, " {} @llvm.{}(", self.display_type(call.ty), id.name())?;
        if id == Intrinsic::NoAliasScopeDecl {
            // LLVM requires a list of one scope here.
            return f.write_str(r#"metadata !{!{!"scope", !{!"domain"}}})"#);
        }
        let mut aligns = aligns.into_iter();
        let argument = |&arg| {
            let align = self.type_of(arg).is_ptr().then(|| aligns.next()).flatten().filter(|&it| it != Align::ONE);
            self.display_argument(
                arg,
                fmt::from_fn(move |f| align.map_or(Ok(()), |align| write!(f, " align {}", align.bytes()))),
            )
        };
        write_list(f, call.args.iter().map(argument))?;
        f.write_str(")")
    }
}

/// Writes what follows the operands of an instruction that touches memory.
fn write_access(f: &mut Formatter, inst: &Inst) -> fmt::Result {
    let (atomic, failure, align) = match inst.op {
        Op::Alloca { align, .. } => {
            return write!(f, ", align {}{}", align.bytes(), display_address_space(", ", inst.ty));
        }
        Op::Load { align, atomic } | Op::Store { align, atomic } => (atomic, None, Some(align)),
        Op::AtomicRmw { align, atomic, .. } => (Some(atomic), None, Some(align)),
        Op::CmpXchg { align, atomic, failure } => (Some(atomic), Some(failure), Some(align)),
        Op::Fence(atomic) => (Some(atomic), None, None),
        _ => return Ok(()),
    };
    if let Some(Atomic { scope, .. }) = atomic.filter(|atomic| atomic.scope != SyncScope::System) {
        write!(f, " syncscope(\"{}\")", scope.name())?;
    }
    let orderings = atomic.map(|atomic| atomic.ordering).into_iter().chain(failure);
    orderings.into_iter().try_for_each(|ordering| write!(f, " {}", ordering.name()))?;
    align.map_or(Ok(()), |align| write!(f, ", align {}", align.bytes()))
}
