//! Prints one instruction at a time, retaining for each id only the information that later literals depend on.

use spirv::{GlslStd450Op, Op};
use std::io::Write;

use super::numbers::{NumberFormat, push_integer};
use crate::grammar::{self, ExtendedSet, Instruction, Kind};
use crate::reader::operands::{ParsedOperand, Parser, iterate_mask_enumerants};
use crate::reader::{RawInstruction, find_extended_set, iterate_string_bytes};
use crate::{Opcode, limits};

/// The prefix of an opcode that has no result id. Result ids are right-aligned to its width.
const INDENT: &[u8] = b"               ";

/// The information retained for an id.
#[derive(Clone, Copy)]
enum IdInfo {
    Other,
    /// A numeric type, or a value of one.
    Number(NumberFormat),
    Set(ExtendedSet),
    /// `GLSL.std.450`, whose instructions have only ids as operands.
    GlslSet,
}

const _: () = assert!(size_of::<IdInfo>() == 2);

#[derive(Default)]
pub(super) struct Printer {
    pub(super) text: Vec<u8>,
    id_infos: Vec<IdInfo>,
}

impl Printer {
    /// Appends the line of an instruction. Returns `None` if `raw` does not match the grammar.
    pub(super) fn print_instruction(&mut self, raw: RawInstruction<'_>) -> Option<()> {
        let (instruction, operands) = (grammar::instruction(raw.opcode())?, raw.operands());
        self.print_result_id(instruction, operands)?;
        self.text.extend_from_slice(b"Op");
        self.text.extend_from_slice(instruction.name().as_bytes());

        // A constant's type and a switch's selector both come first.
        let number = match self.get_id_info(operands.first()) {
            IdInfo::Number(number) => number,
            _ => NumberFormat::Unsigned { word_count: 1 },
        };
        let set_info = self.get_id_info(operands.get(2));
        let set = if let IdInfo::Set(set) = set_info { Some(set) } else { None };
        let visit = |operand| match (operand, set_info) {
            (ParsedOperand::Literal(Kind::LiteralExtInstInteger, &[number]), IdInfo::GlslSet)
                if let Some(op) = GlslStd450Op::from_u32(number) =>
            {
                _ = write!(self.text, " {op:?}");
            }
            (operand, _) => push_operand(&mut self.text, operand, number),
        };
        Parser { words: operands, set, case_word_count: number.word_count(), visit }
            .parse_instruction(instruction.operands())?;
        self.text.push(b'\n');
        Some(())
    }

    /// Prints what precedes the opcode, and records the [`IdInfo`] of the result id.
    fn print_result_id(&mut self, instruction: &Instruction, operands: &[u32]) -> Option<()> {
        if !instruction.has_result() {
            self.text.extend_from_slice(INDENT);
            return Some(());
        }
        let (result, id_info) = if instruction.has_result_type() {
            (*operands.get(1)?, self.get_id_info(operands.first()))
        } else {
            let (&result, rest) = operands.split_first()?;
            (result, decode_id_info(instruction.opcode(), rest).unwrap_or(IdInfo::Other))
        };
        if result >= limits::ID_BOUND {
            return None;
        }
        if self.id_infos.len() <= result as usize {
            self.id_infos.resize((result as usize + 1).next_multiple_of(1024), IdInfo::Other);
        }
        self.id_infos[result as usize] = id_info;

        let mut buffer = core::fmt::NumBuffer::new();
        let digits = result.format_into(&mut buffer).as_bytes();
        self.text.extend_from_slice(INDENT);
        self.text.truncate(self.text.len() - digits.len() - "% = ".len());
        self.text.push(b'%');
        self.text.extend_from_slice(digits);
        self.text.extend_from_slice(b" = ");
        Some(())
    }

    fn get_id_info(&self, id: Option<&u32>) -> IdInfo {
        id.and_then(|&id| self.id_infos.get(id as usize)).copied().unwrap_or(IdInfo::Other)
    }
}

fn decode_id_info(op: Opcode, operands: &[u32]) -> Option<IdInfo> {
    match (op.op()?, operands) {
        (Op::TypeInt, &[width, signedness]) => {
            Some(IdInfo::Number(NumberFormat::from_integer_type(width, signedness != 0)))
        }
        (Op::TypeFloat, &[width]) => Some(IdInfo::Number(NumberFormat::from_float_type(width))),
        (Op::TypeFloat, _) => Some(IdInfo::Number(NumberFormat::Raw)),
        (Op::ExtInstImport, name) if iterate_string_bytes(name).eq(*b"GLSL.std.450") => Some(IdInfo::GlslSet),
        (Op::ExtInstImport, name) => find_extended_set(name).map(IdInfo::Set),
        _ => None,
    }
}

#[inline]
fn push_operand(text: &mut Vec<u8>, operand: ParsedOperand<'_>, number: NumberFormat) {
    if let ParsedOperand::Id(Kind::IdResult, _) = operand {
        return;
    }
    text.push(b' ');
    match operand {
        ParsedOperand::Id(_, id) => {
            text.push(b'%');
            push_integer(text, id);
        }
        ParsedOperand::Literal(Kind::LiteralString, words) => push_string(text, words),
        ParsedOperand::Literal(Kind::LiteralContextDependentNumber, words) => number.push_literal(text, words),
        ParsedOperand::Literal(Kind::LiteralFloat, words) => NumberFormat::Float.push_literal(text, words),
        ParsedOperand::Literal(_, words) => NumberFormat::Unsigned { word_count: 1 }.push_literal(text, words),
        ParsedOperand::Enumerant(_, enumerant) => text.extend_from_slice(enumerant.name().as_bytes()),
        ParsedOperand::Mask(kind, mask) => {
            for enumerant in iterate_mask_enumerants(kind, mask) {
                text.extend_from_slice(enumerant.name().as_bytes());
                text.push(b'|');
            }
            text.pop();
        }
        ParsedOperand::Instruction(nested) => text.extend_from_slice(nested.name().as_bytes()),
    }
}

fn push_string(text: &mut Vec<u8>, words: &[u32]) {
    text.push(b'"');
    for byte in iterate_string_bytes(words) {
        if let b'"' | b'\\' = byte {
            text.push(b'\\');
        }
        text.push(byte);
    }
    text.push(b'"');
}
