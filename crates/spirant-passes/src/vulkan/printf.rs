//! The pass `printf`: appends a record to a buffer, which the host formats. `docs/vulkan.md` gives the layout.

use super::expansion::{expand_selected, extend_bits, split_lanes};
use super::shader_op::{ShaderOp, intern_variable};
use super::{PrintfLayout, StringLiteral, VulkanSymbol};
use crate::builtins::control_flow::{build_branch, build_if, build_while};
use crate::builtins::{CONVERSION_SPECIFIERS, Precision, get_string_literal, load_byte, parse_conversions};
use crate::{PassContext, ProgramContext};
use bumpalo::Bump;
use spirant_grammar::spirv::OpenclStd100Op;
use spirant_ir::{BinOp, Body, Builder, CastOp, Cfg, Inst, IntPredicate, Op, Pool, Result, SpirvOp};
use spirant_ir::{SymbolIndex, Ty, Value, constant_address, constant_offset, strip_pointer_casts};
use spirant_link::Symbol;

/// The size in a [`PrintfLayout`] of an address that is followed by the text that it points to.
const INLINE_STRING_SIZE: u32 = 0;

pub(crate) fn expand_printf<'a>(
    body: &Body<'a>,
    cfg: &Cfg<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    context: &PassContext,
) -> Result<Option<Body<'a>>> {
    let is_selected = |inst: &Inst| inst.op == Op::Spirv(SpirvOp::OpenCl(OpenclStd100Op::printf as u16));
    expand_selected((body, cfg), pool, arena, is_selected, |b, inst, _| {
        Ok(Record::encode_call(b, inst.args[0], &inst.args[1..], context).append_to_buffer(b))
    })
}

impl StringLiteral {
    /// Returns the text up to the null byte, if the variable is a literal and `OpString` can hold that text.
    pub fn get_text<'m>(self, context: &ProgramContext<'m>) -> Option<&'m str> {
        context.program.global(self.variable)?;
        let (module, global) = context.program.locate_module(self.variable);
        let bytes = get_string_literal(module, global)?.get(self.offset as usize..)?;
        std::ffi::CStr::from_bytes_until_nul(bytes).ok()?.to_str().ok()
    }
}

/// Returns the literal that `pointer` always addresses.
fn find_literal(b: &Builder, pointer: Value, context: &PassContext) -> Option<StringLiteral> {
    let (mut pointer, mut offset) = (strip_pointer_casts(b.pool, b.insts(), pointer), 0);
    let get_definition = |value: Value| value.as_inst().map(|index| b.insts()[index]);
    if let Some(Inst { op: Op::Gep { source }, args, .. }) = get_definition(pointer) {
        offset = constant_offset(b.pool, source, &args[1..])?;
        pointer = strip_pointer_casts(b.pool, b.insts(), args[0]);
    }
    let (symbol, base_offset) = match get_definition(pointer) {
        Some(Inst { op: Op::SymbolAddress(SymbolIndex(symbol)), .. }) => (Symbol(symbol), 0),
        Some(_) => return None,
        None => {
            let (global, constant_offset) = constant_address(b.pool, pointer)?;
            let (symbol, alias_offset) = context.resolve_address(context.unit.symbol(global)).ok()?;
            (symbol, constant_offset.wrapping_add(alias_offset))
        }
    };
    let literal = StringLiteral { variable: symbol, offset: offset.wrapping_add(base_offset).try_into().ok()? };
    literal.get_text(context).map(|_| literal)
}

/// A part of a record.
enum Field {
    Word(Value),
    /// `length` bytes, followed by at least one null byte up to a whole word.
    Text {
        pointer: Value,
        length: Value,
    },
}

/// The record of one call, without its id.
struct Record<'c> {
    context: &'c PassContext<'c>,
    /// The [`PrintfLayout`] of the arguments so far.
    layout: Symbol,
    fields: Vec<Field>,
}

impl<'c> Record<'c> {
    fn encode_call(b: &mut Builder, format: Value, args: &[Value], context: &'c PassContext<'c>) -> Self {
        let literal = find_literal(b, format, context);
        let layout = context.intern_vulkan_symbol(VulkanSymbol::Printf(PrintfLayout::Format(literal)));
        let (mut record, unlimited) = (Self { context, layout, fields: Vec::new() }, b.int(Ty::I32, -1));
        let Some(text) = literal.and_then(|literal| literal.get_text(context)) else {
            record.add_string(b, format, unlimited);
            let has_pointers = args.iter().any(|&arg| b.type_of(arg).is_ptr());
            let string_mask = has_pointers.then(|| find_string_arguments(b, format));
            for (index, &arg) in args.iter().enumerate() {
                match string_mask.filter(|_| b.type_of(arg).is_ptr()) {
                    Some(mask) => {
                        let bit = b.binary_imm(BinOp::And, mask, 1 << index.min(63));
                        let is_string = b.icmp_imm(IntPredicate::Ne, bit, 0);
                        let limit = b.resize(is_string, Ty::I32, true);
                        record.add_string(b, arg, limit);
                    }
                    None => record.add_number(b, arg),
                }
            }
            return record;
        };
        for (index, (&arg, conversion)) in args.iter().zip(parse_conversions(text.as_bytes())).enumerate() {
            if conversion.specifier != b's' || !b.type_of(arg).is_ptr() {
                record.add_number(b, arg);
            } else if let Some(literal) = find_literal(b, arg, context) {
                let id = context.intern_vulkan_symbol(VulkanSymbol::Printf(PrintfLayout::Format(Some(literal))));
                let id = b.inst(Op::SymbolValue(SymbolIndex(id.0)), Ty::I32, &[]);
                record.add_number(b, id);
            } else {
                // With a precision, the array needs no null byte.
                let limit = match conversion.precision {
                    Precision::Literal(length) => b.int(Ty::I32, length.into()),
                    Precision::Argument if b.type_of(args[index - 1]) == Ty::I32 => args[index - 1],
                    _ => unlimited,
                };
                record.add_string(b, arg, limit);
            }
        }
        record
    }

    fn add_size(&mut self, size: u32) {
        let layout = PrintfLayout::Argument { preceding: self.layout, size };
        self.layout = self.context.intern_vulkan_symbol(VulkanSymbol::Printf(layout));
    }

    /// Appends the bytes of a scalar or a vector, up to a whole word. Returns their number.
    fn add_words(&mut self, b: &mut Builder, mut value: Value) -> u32 {
        if b.type_of(value).is_ptr() {
            value = b.cast(CastOp::PtrToInt, value, Ty::I64);
        }
        let (mut lanes, lane_bits) = (split_lanes(b, value), b.type_of(value).bits().max(8));
        lanes.resize(lanes.len().next_power_of_two(), lanes[0]);
        for chunk in lanes.chunks((32 / lane_bits).max(1) as usize) {
            let mut bits = extend_bits(b, chunk[0], Ty::int(lane_bits.max(32)));
            for (&lane, position) in chunk[1..].iter().zip(1..) {
                let lane = extend_bits(b, lane, Ty::I32);
                let shifted = b.binary_imm(BinOp::Shl, lane, (position * lane_bits).into());
                bits = b.or(bits, shifted);
            }
            self.fields.push(Field::Word(b.resize(bits, Ty::I32, false)));
            if lane_bits == 64 {
                let high = b.binary_imm(BinOp::LShr, bits, 32);
                self.fields.push(Field::Word(b.resize(high, Ty::I32, false)));
            }
        }
        lanes.len() as u32 * lane_bits / 8
    }

    fn add_number(&mut self, b: &mut Builder, value: Value) {
        // The host undoes the promotion to `double`, so that the device does not need that type.
        let value = match value.as_inst().map(|index| b.insts()[index]) {
            Some(Inst { op: Op::Cast(CastOp::FpExt), args: &[narrow], .. })
                if b.type_of(narrow).scalar() == Ty::FLOAT =>
            {
                narrow
            }
            _ => value,
        };
        let size = self.add_words(b, value);
        self.add_size(size);
    }

    /// Appends an address, and at most `limit` bytes of the string there. A null pointer has none.
    fn add_string(&mut self, b: &mut Builder, pointer: Value, limit: Value) {
        let (null, zero) = (b.zero(b.type_of(pointer)), b.zero(Ty::I32));
        let is_null = b.icmp(IntPredicate::Eq, pointer, null);
        let limit = b.select(is_null, zero, limit);
        let has_byte = |b: &mut Builder, [index]: [Value; 1]| {
            let is_below_limit = b.icmp(IntPredicate::Ult, index, limit);
            build_branch(b, is_below_limit, |b, is_below_limit| {
                let byte = if is_below_limit { load_byte(b, pointer, index) } else { zero };
                b.icmp_imm(IntPredicate::Ne, byte, 0)
            })
        };
        let [length] = build_while(b, [zero], has_byte, |b, [index]| [b.binary_imm(BinOp::Add, index, 1)]);
        self.add_words(b, pointer);
        self.fields.push(Field::Text { pointer, length });
        self.add_size(INLINE_STRING_SIZE);
    }

    /// Returns the result of the call: 0, or -1 if the buffer is full.
    fn append_to_buffer(mut self, b: &mut Builder) -> Value {
        let (buffer, zero) = (intern_variable(self.context, VulkanSymbol::PrintfBuffer), b.zero(Ty::I32));
        self.fields.insert(0, Field::Word(b.inst(Op::SymbolValue(SymbolIndex(self.layout.0)), Ty::I32, &[])));
        let mut word_count = b.int(Ty::I32, self.fields.len() as i64);
        for field in &self.fields {
            if let Field::Text { length, .. } = *field {
                let whole_words = b.binary_imm(BinOp::LShr, length, 2);
                word_count = b.add(word_count, whole_words);
            }
        }
        let used_count = ShaderOp::AddToElement.build_instruction(b, Ty::I32, &[buffer, zero, word_count]);
        let capacity = ShaderOp::CountElements.build_instruction(b, Ty::I32, &[buffer]);
        let start = b.binary_imm(BinOp::Add, used_count, 1);
        let end = b.add(start, word_count);
        let has_space = b.icmp(IntPredicate::Ule, end, capacity);
        build_branch(b, has_space, |b, has_space| {
            if has_space {
                self.fields.iter().fold(start, |index, field| field.store_words(b, buffer, index));
                return zero;
            }
            // The id 0 ends the records.
            let is_in_bounds = b.icmp(IntPredicate::Ult, start, capacity);
            build_if(b, is_in_bounds, |b| _ = Field::Word(zero).store_words(b, buffer, start));
            b.int(Ty::I32, -1)
        })
    }
}

impl Field {
    /// Stores the field from the word `start`, and returns the index of the next word.
    fn store_words(&self, b: &mut Builder, buffer: Value, start: Value) -> Value {
        let store_word = |b: &mut Builder, index, word| {
            ShaderOp::StoreElement.build_instruction(b, Ty::VOID, &[buffer, index, word]);
            index
        };
        let locate_byte = |b: &mut Builder, offset| {
            let index = b.binary_imm(BinOp::LShr, offset, 2);
            b.add(start, index)
        };
        let last = match *self {
            Self::Word(word) => store_word(b, start, word),
            Self::Text { pointer, length } => {
                let (last, zero) = (locate_byte(b, length), b.zero(Ty::I32));
                store_word(b, last, zero);
                let has_byte = |b: &mut Builder, [offset, _]: [Value; 2]| b.icmp(IntPredicate::Ult, offset, length);
                build_while(b, [zero, zero], has_byte, |b, [offset, word]| {
                    let (byte, position) = (load_byte(b, pointer, offset), b.binary_imm(BinOp::And, offset, 3));
                    let (shift, is_first) =
                        (b.binary_imm(BinOp::Mul, position, 8), b.icmp_imm(IntPredicate::Eq, position, 0));
                    let (shifted, word) = (b.shl(byte, shift), b.select(is_first, zero, word));
                    let (index, word) = (locate_byte(b, offset), b.or(word, shifted));
                    store_word(b, index, word);
                    [b.binary_imm(BinOp::Add, offset, 1), word]
                });
                last
            }
        };
        b.binary_imm(BinOp::Add, last, 1)
    }
}

/// Parses `format` on the device, as [`parse_conversions`] does. Returns an `i64` with a bit for each `%s` argument.
fn find_string_arguments(b: &mut Builder, format: Value) -> Value {
    // Every specifier is from 64 to 127.
    let specifier_mask = CONVERSION_SPECIFIERS.iter().fold(0, |mask, byte| mask | 1 << (byte - 64));
    let initial = [b.zero(Ty::I32), b.zero(Ty::I1), b.int(Ty::I64, 1), b.zero(Ty::I64)];
    let has_byte = |b: &mut Builder, [index, ..]: [Value; 4]| {
        let byte = load_byte(b, format, index);
        b.icmp_imm(IntPredicate::Ne, byte, 0)
    };
    let [.., mask] = build_while(b, initial, has_byte, |b, [index, is_in_specification, argument_bit, mask]| {
        let byte = load_byte(b, format, index);
        let [is_percent, is_star, is_string] = b"%*s".map(|it| b.icmp_imm(IntPredicate::Eq, byte, it.into()));
        let (quadrant, position) = (b.binary_imm(BinOp::LShr, byte, 6), b.binary_imm(BinOp::And, byte, 63));
        let (specifiers, position) = (b.int(Ty::I64, specifier_mask), b.resize(position, Ty::I64, false));
        let (shifted, is_letter) = (b.lshr(specifiers, position), b.icmp_imm(IntPredicate::Eq, quadrant, 1));
        let is_listed = b.resize(shifted, Ty::I1, false);
        let is_specifier = b.and(is_listed, is_letter);
        let [ends_specification, is_star, is_string] =
            [is_specifier, is_star, is_string].map(|condition| b.and(condition, is_in_specification));
        let (with_string, next_bit) = (b.or(mask, argument_bit), b.binary_imm(BinOp::Shl, argument_bit, 1));
        let (takes_argument, toggles) = (b.or(ends_specification, is_star), b.or(ends_specification, is_percent));
        [
            b.binary_imm(BinOp::Add, index, 1),
            b.xor(is_in_specification, toggles),
            b.select(takes_argument, next_bit, argument_bit),
            b.select(is_string, with_string, mask),
        ]
    });
    mask
}
