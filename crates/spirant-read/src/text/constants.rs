//! Constants, with the constant expressions of every version. Each is stored as LLVM would store it: an aggregate of
//! zeros is zero, one of numeric literals is data, and so on.

use super::instructions::{Opcode, parse_flags, parse_predicate};
use super::{Parser, literals};
use crate::assemble::fold;
use crate::assemble::{expand_shuffle_mask, infer_result_type};
use spirant_ir::{
    ArenaVec, Compound, Constant, Error, Flags, InlineAsm, Op, Pool, Result, Ty, Value, bail, decode_little_endian,
    error, limits, print,
};

/// The number of members between two checks of the limits and the memory budget.
const CHECK_INTERVAL: u64 = 256;

/// The name of the unsupported constant that starts with `word`.
fn get_unsupported_name(word: &[u8]) -> Option<&'static str> {
    Some(match word {
        b"blockaddress" => "blockaddress",
        b"ptrauth" => "ptrauth",
        _ => return None,
    })
}

/// Whether a constant starts with this word.
pub(super) fn is_constant_word(word: &[u8]) -> bool {
    matches!(word, b"true" | b"false" | b"null" | b"none" | b"undef" | b"poison" | b"zeroinitializer")
        || matches!(word, b"c" | b"asm" | b"splat" | b"dso_local_equivalent" | b"no_cfi")
        || literals::is_number(word)
        || get_unsupported_name(word).is_some()
        || Opcode::from_word(word).is_some()
}

fn add_data(pool: &mut Pool, ty: Ty, bytes: &[u8]) -> Value {
    pool.add(ty, if bytes.iter().all(|&byte| byte == 0) { Constant::Zero } else { Constant::Data(bytes) })
}

#[cold]
pub(super) fn member_count_error(expected: u64, actual: u64) -> Error {
    error!(Invalid, "aggregate constant: expected {expected} members, found {actual}")
}

pub(super) fn add_aggregate(pool: &mut Pool, ty: Ty, members: &[Value]) -> Value {
    let are_all =
        |expected: &[Constant]| members.iter().all(|&it| pool.constant(it).is_some_and(|it| expected.contains(&it)));
    let constant = if are_all(&[Constant::Zero, Constant::Bits(0)]) {
        Constant::Zero
    } else if are_all(&[Constant::Poison]) {
        Constant::Poison
    } else if are_all(&[Constant::Undef]) {
        Constant::Undef
    } else {
        Constant::Aggregate(members)
    };
    pool.add(ty, constant)
}

impl Parser<'_, '_, '_> {
    /// Parses a constant of the type `ty`.
    #[inline(never)]
    pub(super) fn parse_constant(&mut self, pool: &mut Pool, ty: Ty) -> Result<Value> {
        let value = match &mut self.interner {
            _ if !literals::is_number(self.lex.rest()) => self.parse_other_constant(pool, ty)?,
            Some(interner) if !ty.is_vector() && (1..=64).contains(&ty.bits()) => {
                return literals::parse_bits(self.lex, ty).map(|bits| interner.intern_scalar(pool, ty, bits));
            }
            _ => literals::parse_number(self.lex, pool, ty)?,
        };
        Ok(self.intern_constant(pool, value))
    }

    fn intern_constant(&mut self, pool: &mut Pool, value: Value) -> Value {
        self.interner.as_mut().map_or(value, |interner| interner.intern_constant(pool, value))
    }

    fn parse_other_constant(&mut self, pool: &mut Pool, ty: Ty) -> Result<Value> {
        let start = self.lex.position();
        limits::CONSTANT_DEPTH.check(self.constant_depth)?;
        self.constant_depth += 1;
        let value = match self.lex.peek() {
            b'@' => self.parse_global_address(pool, ty),
            b'[' | b'{' | b'<' => self.parse_aggregate(pool, ty),
            _ => self.parse_keyword_constant(pool, ty),
        }?;
        self.constant_depth -= 1;
        let actual = pool.constant_type(value);
        if actual == ty { Ok(value) } else { Err(self.type_mismatch_error(pool, start, actual, ty)) }
    }

    /// The error for the operand at `start`, whose type is `actual` instead of `expected`.
    #[cold]
    pub(super) fn type_mismatch_error(&mut self, pool: &Pool, start: usize, actual: Ty, expected: Ty) -> Error {
        let (actual, expected) = (print::ty(pool, actual), print::ty(pool, expected));
        self.lex.error_at(start, error!(Invalid, "type mismatch: expected {expected}, found {actual}"))
    }

    /// Parses a type and a constant.
    pub(super) fn parse_typed_constant(&mut self, pool: &mut Pool) -> Result<Value> {
        let ty = self.parse_value_type(pool)?;
        self.parse_constant(pool, ty)
    }

    /// Parses the target of an alias, whose type is left out if it is an expression.
    pub(super) fn parse_aliasee(&mut self, pool: &mut Pool) -> Result<Value> {
        let start = self.lex.position();
        let target = match Opcode::from_word(self.lex.peek_word()) {
            Some(opcode) => self.parse_expression(pool, opcode),
            None => self.parse_typed_constant(pool),
        }?;
        let ty = pool.constant_type(target);
        if !ty.is_ptr() || ty.is_vector() {
            return Err(self
                .lex
                .error_at(start, error!(Invalid, "aliasee: expected a pointer, found {}", print::ty(pool, ty))));
        }
        Ok(target)
    }

    fn parse_global_address(&mut self, pool: &mut Pool, ty: Ty) -> Result<Value> {
        let start = self.lex.position();
        let name = self.lex.parse_name()?;
        let Some(id) = self.scope.globals.get(&name) else {
            return Err(self.lex.error_at(start, error!(Malformed, "@{name} is not declared")));
        };
        // The index checks a use that comes before the definition.
        let ty = self.globals.get(id.index()).map_or(ty, |global| global.address_type);
        Ok(pool.add(ty, Constant::Global(id)))
    }

    fn parse_keyword_constant(&mut self, pool: &mut Pool, ty: Ty) -> Result<Value> {
        let word = self.lex.peek_keyword();
        let is_data = ty.is_primitive() || ty == Ty::TOKEN || ty.is_compound();
        let (ty, constant) = match word {
            b"true" | b"false" => (Ty::I1, Constant::Bits(u64::from(word == b"true"))),
            b"undef" if is_data => (ty, Constant::Undef),
            b"poison" if is_data => (ty, Constant::Poison),
            b"zeroinitializer" if is_data => (ty, Constant::Zero),
            b"none" => (Ty::TOKEN, Constant::Zero),
            // A handle was a pointer in IR with typed pointers.
            b"null" if matches!(pool.compound(ty), Some(Compound::Target { .. })) => (ty, Constant::Zero),
            b"null" => (if ty.is_ptr() { ty.scalar() } else { Ty::ptr(0) }, Constant::Zero),
            _ => return self.parse_compound_constant(pool, ty, word),
        };
        self.lex.advance(word.len());
        Ok(pool.add(ty, constant))
    }

    fn parse_compound_constant(&mut self, pool: &mut Pool, ty: Ty, word: &[u8]) -> Result<Value> {
        if let Some(opcode) = Opcode::from_word(word) {
            return self.parse_expression(pool, opcode);
        }
        if let Some(name) = get_unsupported_name(word) {
            self.lex.next_word();
            return self.lex.skip_arguments().map(|()| pool.add(ty, Constant::Unsupported(name)));
        }
        match word {
            b"c" => self.parse_string_constant(pool),
            b"asm" => self.parse_inline_asm(pool, ty),
            b"splat" => self.parse_splat(pool, ty),
            b"dso_local_equivalent" | b"no_cfi" => {
                self.lex.next_word();
                self.parse_constant(pool, ty)
            }
            _ => Err(self.lex.expected_error(if self.in_body { "a value" } else { "a constant" })),
        }
    }

    fn parse_inline_asm(&mut self, pool: &mut Pool, ty: Ty) -> Result<Value> {
        self.lex.next_word();
        let has_side_effects = self.lex.eat_word("sideeffect");
        // `alignstack`, `inteldialect` and `unwind` have no effect on a device.
        while !self.lex.next_word().is_empty() {}
        let template = self.lex.parse_string()?;
        self.lex.expect(b',')?;
        let (text, template_len) = (&[&*template, &*self.lex.parse_string()?].concat(), template.len() as u32);
        Ok(pool.add(ty, Constant::InlineAsm(InlineAsm { text, template_len, has_side_effects })))
    }

    fn parse_string_constant(&mut self, pool: &mut Pool) -> Result<Value> {
        self.lex.next_word();
        let bytes = self.lex.parse_string()?;
        let ty = pool.array(Ty::I8, bytes.len() as u64)?;
        Ok(add_data(pool, ty, &bytes))
    }

    fn parse_splat(&mut self, pool: &mut Pool, ty: Ty) -> Result<Value> {
        self.lex.next_word();
        self.lex.expect(b'(')?;
        let lane = self.parse_typed_constant(pool)?;
        self.lex.expect(b')')?;
        if !ty.is_primitive() {
            return Ok(pool.add(ty, Constant::Unsupported("a splat that is not a fixed vector")));
        }
        let ty = Ty::checked_vector(pool.constant_type(lane), ty.lanes().into())?;
        let constant = match pool.constant(lane) {
            Some(Constant::Zero | Constant::Bits(0)) => Constant::Zero,
            Some(Constant::Undef) => Constant::Undef,
            Some(Constant::Poison) => Constant::Poison,
            _ => Constant::Splat(lane),
        };
        Ok(pool.add(ty, constant))
    }

    /// Parses the opening brackets for the aggregate type `ty`, and returns the closing ones.
    pub(super) fn open_aggregate(&mut self, pool: &Pool, ty: Ty) -> Result<&'static [u8]> {
        let (open, close): (&[u8], &[u8]) = match pool.compound(ty) {
            Some(Compound::Array { .. }) => (b"[", b"]"),
            Some(Compound::Struct { packed: false, .. }) => (b"{", b"}"),
            Some(Compound::Struct { packed: true, .. }) => (b"<{", b"}>"),
            _ if ty.is_vector() => (b"<", b">"),
            _ => return Err(self.lex.expected_error(&format!("a constant of type {}", print::ty(pool, ty)))),
        };
        open.iter().try_for_each(|&byte| self.lex.expect(byte)).map(|()| close)
    }

    fn parse_aggregate(&mut self, pool: &mut Pool, ty: Ty) -> Result<Value> {
        let start = self.lex.position();
        let close = self.open_aggregate(pool, ty)?;
        let expected = pool.member_count(ty);
        let size = pool.data_shape(ty).map(|(element, _)| element.bits() as usize / 8);
        // Leading numeric literals are collected as bytes, so that a long table takes no constant for each.
        let capacity = expected.min(16) as usize * size.unwrap_or(0) + size_of::<u64>();
        let (mut bytes, mut members) = (ArenaVec::with_capacity_in(capacity, self.arena), ArenaVec::new_in(self.arena));
        let mut count = 0;
        while self.lex.next_item(count == 0, close[0])? {
            let member = self.parse_member_type(pool, ty, count)?;
            match size {
                Some(size) if members.is_empty() && literals::is_number(self.lex.rest()) => {
                    // A copy of constant length is much faster than one of `size` bytes.
                    bytes.extend_from_slice_copy(&literals::parse_bits(self.lex, member)?.to_le_bytes());
                    bytes.truncate(bytes.len() - (size_of::<u64>() - size));
                }
                _ => members.push(self.parse_constant(pool, member)?),
            }
            count += 1;
        }
        close[1..].iter().try_for_each(|&byte| self.lex.expect(byte))?;
        if count != expected {
            return Err(self.lex.error_at(start, member_count_error(expected, count)));
        }
        if count == 0 && close == b"]" {
            return Ok(pool.add(ty, Constant::Poison));
        }
        if members.is_empty() {
            return Ok(add_data(pool, ty, &bytes));
        }
        if let Some((size, element)) = size.zip(pool.member(ty, 0)) {
            let leading = bytes.chunks(size).map(|chunk| {
                let number = pool.bits(element, decode_little_endian(chunk));
                self.intern_constant(pool, number)
            });
            members.splice(..0, leading);
        }
        Ok(add_aggregate(pool, ty, &members))
    }

    /// Parses the type that is written before a member.
    #[inline]
    pub(super) fn parse_member_type(&mut self, pool: &mut Pool, aggregate: Ty, index: u64) -> Result<Ty> {
        let start = self.lex.position();
        if index % CHECK_INTERVAL == CHECK_INTERVAL - 1 {
            limits::TABLE_ENTRIES.check(pool.constant_count() as u64)?;
            let count_interner_bytes = || self.interner.as_ref().map_or(0, |interner| interner.peak_bytes());
            pool.budget.check(|| pool.heap_bytes() + spirant_ir::arena_bytes(self.arena) + count_interner_bytes())?;
        }
        let actual = self.parse_value_type(pool)?;
        match pool.member(aggregate, index) {
            Some(expected) if expected != actual => Err(self.type_mismatch_error(pool, start, actual, expected)),
            _ => Ok(actual),
        }
    }

    fn parse_expression(&mut self, pool: &mut Pool, opcode: Opcode) -> Result<Value> {
        let start = self.lex.position();
        let (mut op, flags, arity) = self.parse_expression_head(opcode)?;
        if let Op::Gep { source } = &mut op {
            *source = self.parse_type(pool)?;
            self.lex.expect(b',')?;
        }
        let (mut args, mut cast_type) = (ArenaVec::new_in(self.arena), None);
        while self.lex.next_item(args.is_empty(), b')')? {
            self.lex.eat_word("inrange");
            let is_index =
                arity.is_some_and(|arity| args.len() >= arity) && matches!(op, Op::ExtractValue | Op::InsertValue);
            args.push(if is_index {
                literals::parse_member_index(self.lex)?
            } else {
                self.parse_typed_constant(pool)?
            });
            if matches!(op, Op::Cast(_)) {
                self.lex.expect_word("to")?;
                cast_type = Some(self.parse_value_type(pool)?);
            }
        }
        finish_expression(pool, op, flags, arity, cast_type, args).map_err(|error| self.lex.error_at(start, error))
    }

    /// Parses an expression up to its `(`. Also returns the number of typed operands, if it is fixed.
    fn parse_expression_head(&mut self, opcode: Opcode) -> Result<(Op, Flags, Option<usize>)> {
        let start = self.lex.position();
        self.lex.next_word();
        let flags = parse_flags(self.lex, opcode)?;
        let (op, arity) = match opcode {
            Opcode::Generic(op, arity) => (op, Some(arity)),
            Opcode::Cast(cast) => (Op::Cast(cast), Some(1)),
            Opcode::Binary(op) => (Op::Binary(op), Some(2)),
            Opcode::ICmp | Opcode::FCmp => (parse_predicate(self.lex, opcode)?, Some(2)),
            Opcode::Gep => (Op::Gep { source: Ty::VOID }, None),
            _ => {
                self.lex.seek(start);
                return Err(self.lex.expected_error("a value"));
            }
        };
        self.lex.expect(b'(').map(|()| (op, flags, arity))
    }
}

fn finish_expression(
    pool: &mut Pool,
    op: Op,
    flags: Flags,
    arity: Option<usize>,
    cast_type: Option<Ty>,
    args: ArenaVec<Value>,
) -> Result<Value> {
    let has_indices = matches!(op, Op::ExtractValue | Op::InsertValue);
    if args.is_empty() || arity.is_some_and(|arity| if has_indices { args.len() <= arity } else { args.len() != arity })
    {
        bail!(Malformed, "invalid operand count {} for this constant expression", args.len());
    }
    let args: &[Value] = if op == Op::ShuffleVector { &expand_shuffle_mask(pool, &args)? } else { &args };
    let ty = cast_type.map_or_else(|| infer_result_type(pool, op, args, |arg| pool.constant_type(arg)), Ok)?;
    Ok(fold::fold_expression(pool, op, flags, ty, args))
}
