//! Types. A typed pointer loses its pointee, which may therefore be a type that is not resolved yet.

use super::Parser;
use super::lexer::{Lexer, byte_set, scan_u32};
use crate::unsupported;
use spirant_ir::{ArenaVec, Compound, Pool, Result, Ty, bail, error, limits};

/// The float, void, label, metadata or token type that `word` names.
fn get_keyword_type(word: &[u8]) -> Option<Ty> {
    Some(match word {
        b"float" => Ty::FLOAT,
        b"double" => Ty::DOUBLE,
        b"half" => Ty::HALF,
        b"void" => Ty::VOID,
        b"label" => Ty::LABEL,
        b"metadata" => Ty::METADATA,
        b"token" => Ty::TOKEN,
        b"bfloat" => Ty::BFLOAT,
        b"x86_fp80" => Ty::X86_FP80,
        b"fp128" => Ty::FP128,
        b"ppc_fp128" => Ty::PPC_FP128,
        _ => return None,
    })
}

/// Whether a type starts with this word.
pub(super) fn is_type_word(word: &[u8]) -> bool {
    matches!(word, [b'i' | b'b', b'0'..=b'9', ..] | b"ptr" | b"target" | b"x86_mmx" | b"x86_amx")
        || get_keyword_type(word).is_some()
}

/// The scalar type that `word` names, if it is a number type.
pub(super) fn get_number_type(word: &[u8]) -> Option<Ty> {
    match word {
        [b'i' | b'b', digits @ ..] if let Some((bits, [])) = scan_u32(digits) => Ty::checked_int(bits.into()).ok(),
        _ => get_keyword_type(word).filter(|ty| ty.is_float()),
    }
}

/// Returns the common scalar type that `text` starts with, and the text after it.
#[inline(always)]
fn scan_common_scalar(text: &[u8]) -> Option<(Ty, &[u8])> {
    let (ty, len) = match text.first_chunk::<6>()? {
        [b'p', b't', b'r', ..] => (Ty::ptr(0), 3),
        [b'i', b'3', b'2', ..] => (Ty::I32, 3),
        [b'i', b'6', b'4', ..] => (Ty::I64, 3),
        [b'i', b'1', b'6', ..] => (Ty::I16, 3),
        [b'i', b'8', ..] => (Ty::I8, 2),
        [b'i', b'1', ..] => (Ty::I1, 2),
        [b'f', b'l', b'o', b'a', b't', _] => (Ty::FLOAT, 5),
        b"double" => (Ty::DOUBLE, 6),
        [b'h', b'a', b'l', b'f', ..] => (Ty::HALF, 4),
        _ => return None,
    };
    Some((ty, &text[len..]))
}

/// Returns the common scalar, vector or pointer type that `text` starts with, if it is spaced as LLVM prints it, and
/// the text after it. The caller must check that no suffix or further character of the word follows.
#[inline(always)]
pub(super) fn scan_common_type(text: &[u8]) -> Option<(Ty, &[u8])> {
    if let [b'<', rest @ ..] = text {
        let (lanes, rest) = scan_u32(rest).filter(|(lanes, _)| (1..=16).contains(lanes))?;
        let (lane, rest) = scan_common_scalar(rest.strip_prefix(b" x ")?)?;
        return Some((lane.with_lanes(lanes), rest.strip_prefix(b">")?));
    }
    match scan_common_scalar(text)? {
        (ty, rest)
            if ty == Ty::ptr(0)
                && let Some([space @ b'0'..=b'9', b')', rest @ ..]) = rest.strip_prefix(b" addrspace(") =>
        {
            Some((Ty::ptr((space - b'0').into()), rest))
        }
        scalar => Some(scalar),
    }
}

/// Consumes a type that [`scan_common_type`] recognizes. Most types are.
#[inline(never)]
fn eat_common_type(lex: &mut Lexer) -> Option<Ty> {
    const VALUE_START_BYTES: [bool; 256] = byte_set!(b'%' | b'@' | b'<' | b'-' | b'0'..=b'9' | b'b'..=b'z' | b'[');
    let (ty, after) = scan_common_type(lex.rest())?;
    match after {
        [b',' | b')', ..] => lex.resume_at_token(after),
        [b' ', next, ..] if VALUE_START_BYTES[usize::from(*next)] => lex.resume_at_token(&after[1..]),
        _ => return None,
    }
    Some(ty)
}

impl<'a> Parser<'_, '_, 'a> {
    /// Parses a type.
    #[inline(always)]
    pub(super) fn parse_type(&mut self, pool: &mut Pool) -> Result<Ty> {
        match eat_common_type(self.lex) {
            Some(ty) => Ok(ty),
            None => self.parse_any_type(pool),
        }
    }

    fn parse_any_type(&mut self, pool: &mut Pool) -> Result<Ty> {
        let unresolved_count = self.unresolved.as_ref().map_or(0, Vec::len);
        // A byte type is read as an integer.
        let ty = if matches!(self.lex.peek(), b'i' | b'b')
            && let Some(bits) = self.lex.eat_u32(1)
        {
            Ty::checked_int(bits.into())?
        } else if self.lex.eat_word("ptr") {
            self.parse_address_space(pool)?.map_or(Ok(Ty::ptr(0)), Ty::checked_ptr)?
        } else {
            self.parse_other_type(pool)?
        };
        if matches!(self.lex.peek(), b'*' | b'(' | b'a') {
            self.parse_type_suffixes(pool, ty, unresolved_count)
        } else {
            Ok(ty)
        }
    }

    fn parse_other_type(&mut self, pool: &mut Pool) -> Result<Ty> {
        let word = self.lex.peek_word();
        match get_keyword_type(word) {
            Some(ty) => {
                self.lex.advance(word.len());
                Ok(ty)
            }
            None => self.parse_nested_type(|parser| parser.parse_compound_type(pool)),
        }
    }

    /// Parses the type of a value.
    #[inline(always)]
    pub(super) fn parse_value_type(&mut self, pool: &mut Pool) -> Result<Ty> {
        match eat_common_type(self.lex) {
            Some(ty) => Ok(ty),
            None => self.parse_any_value_type(pool),
        }
    }

    fn parse_any_value_type(&mut self, pool: &mut Pool) -> Result<Ty> {
        let start = self.lex.position();
        let ty = self.parse_any_type(pool)?;
        if !ty.is_primitive() && (ty == Ty::VOID || pool.signature(ty).is_some()) {
            return Err(self.lex.error_at(
                start,
                error!(Malformed, "expected a value type, found {}", spirant_ir::print::ty(pool, ty)),
            ));
        }
        Ok(ty)
    }

    /// Parses what follows `type`.
    pub(super) fn parse_type_definition(&mut self, pool: &mut Pool, name: &[u8]) -> Result<Ty> {
        let start = self.lex.position();
        let packed = self.lex.eat(b'<');
        if self.lex.peek() == b'{' {
            return self.parse_struct_type(pool, name, packed);
        }
        self.lex.seek(start);
        self.parse_type(pool)
    }

    /// Parses `addrspace(N)`, if that is next.
    #[inline(always)]
    pub(super) fn parse_address_space(&mut self, pool: &Pool) -> Result<Option<u64>> {
        if self.lex.eat_word("addrspace") { self.parse_space_number(pool).map(Some) } else { Ok(None) }
    }

    fn parse_space_number(&mut self, pool: &Pool) -> Result<u64> {
        self.lex.expect(b'(')?;
        let symbolic = match self.lex.rest() {
            [b'"', b'A', b'"', ..] => Some(pool.layout().alloca_space),
            [b'"', b'P', b'"', ..] => Some(pool.layout().program_space),
            // LLVM gives every SPIR layout this space for globals.
            [b'"', b'G', b'"', ..] => Some(1),
            _ => None,
        };
        let space = match symbolic {
            Some(space) => self.lex.skip_token().map(|()| space.into())?,
            None => self.lex.parse_u64()?,
        };
        self.lex.expect(b')').map(|()| space)
    }

    fn parse_nested_type(&mut self, parse: impl FnOnce(&mut Self) -> Result<Ty>) -> Result<Ty> {
        self.type_depth += 1;
        // A vector, or the name of a type, is one level more than the pool counts.
        limits::TYPE_DEPTH.check(self.type_depth - 1)?;
        parse(self).inspect(|_| self.type_depth -= 1)
    }

    /// `unresolved_count` is the number of unresolved types before `ty`.
    #[inline(never)]
    fn parse_type_suffixes(&mut self, pool: &mut Pool, mut ty: Ty, unresolved_count: usize) -> Result<Ty> {
        loop {
            if self.lex.eat(b'(') {
                ty = self.parse_nested_type(|parser| parser.parse_function_type(pool, ty))?;
                continue;
            }
            let space = self.parse_address_space(pool)?;
            if space.is_none() && self.lex.peek() != b'*' {
                return Ok(ty);
            }
            self.lex.expect(b'*')?;
            ty = pool.intern_typed_pointer(ty, space.unwrap_or(0))?;
            self.saw_typed_pointer = true;
            if let Some(unresolved) = &mut self.unresolved {
                unresolved.truncate(unresolved_count);
            }
        }
    }

    #[inline(never)]
    fn parse_compound_type(&mut self, pool: &mut Pool) -> Result<Ty> {
        match self.lex.peek() {
            b'%' => self.parse_named_type(),
            b'{' => self.parse_struct_type(pool, b"", false),
            b'[' => {
                self.lex.advance(1);
                let (len, element) = self.parse_repeated(pool, b']')?;
                pool.array(element, len)
            }
            b'<' => self.parse_angled_type(pool),
            _ if self.lex.eat_word("target") => self.parse_target_type(pool),
            _ if self.lex.eat_word("x86_mmx") || self.lex.eat_word("x86_amx") => {
                self.intern_unsupported_type(pool, unsupported::X86_TYPES)
            }
            _ => Err(self.lex.expected_error("a type")),
        }
    }

    fn parse_angled_type(&mut self, pool: &mut Pool) -> Result<Ty> {
        let start = self.lex.position();
        self.lex.advance(1);
        if self.lex.peek() == b'{' {
            return self.parse_struct_type(pool, b"", true);
        }
        let is_scalable = self.lex.eat_word("vscale") && self.lex.eat_word("x");
        let (lanes, element) = self.parse_repeated(pool, b'>')?;
        let ty = if is_scalable {
            self.intern_unsupported_type(pool, unsupported::SCALABLE_VECTORS)
        } else {
            Ty::checked_vector(element, lanes)
        };
        ty.map_err(|error| self.lex.error_at(start, error))
    }

    /// Interns a placeholder for an unsupported type, which is an error inside a body.
    fn intern_unsupported_type(&self, pool: &mut Pool, description: &str) -> Result<Ty> {
        if self.in_body {
            bail!(Unsupported, "{description} are unsupported");
        }
        pool.intern(Compound::Opaque { name: description.as_bytes() })
    }

    /// Parses `N x type` and the closing bracket.
    fn parse_repeated(&mut self, pool: &mut Pool, close: u8) -> Result<(u64, Ty)> {
        let count = self.lex.parse_u64()?;
        self.lex.expect_word("x")?;
        let element = self.parse_type(pool)?;
        self.lex.expect(close).map(|()| (count, element))
    }

    fn parse_named_type(&mut self) -> Result<Ty> {
        let start = self.lex.position();
        let name = self.lex.parse_name()?;
        let Some(index) = self.scope.type_names.get(&name) else {
            return Err(self.lex.error_at(start, error!(Malformed, "type %{name} is not defined")));
        };
        Ok(self.scope.named_types[index as usize].unwrap_or_else(|| {
            self.unresolved.get_or_insert_default().push(index);
            Ty::I8
        }))
    }

    fn parse_struct_type(&mut self, pool: &mut Pool, name: &[u8], packed: bool) -> Result<Ty> {
        self.lex.advance(1);
        let mut members = ArenaVec::new_in(self.arena);
        while self.lex.next_item(members.is_empty(), b'}')? {
            members.push(self.parse_type(pool)?);
        }
        if packed {
            self.lex.expect(b'>')?;
        }
        // The name is kept for the struct that has its real members.
        let is_final = self.unresolved.as_ref().is_none_or(Vec::is_empty);
        pool.intern(Compound::Struct { name: if is_final { name } else { b"" }, members: &members, packed })
    }

    fn parse_function_type(&mut self, pool: &mut Pool, result: Ty) -> Result<Ty> {
        let (mut params, mut variadic) = (ArenaVec::new_in(self.arena), false);
        while !variadic && self.lex.next_item(params.is_empty(), b')')? {
            variadic = self.eat_ellipsis()?;
            if !variadic {
                params.push(self.parse_value_type(pool)?);
            }
        }
        pool.intern(Compound::Function { result, params: &params, variadic })
    }

    /// Parses `...)`, if that is next.
    pub(super) fn eat_ellipsis(&mut self) -> Result<bool> {
        if self.lex.eat_word("...") { self.lex.expect(b')').map(|()| true) } else { Ok(false) }
    }

    fn parse_target_type(&mut self, pool: &mut Pool) -> Result<Ty> {
        self.lex.expect(b'(')?;
        let name = self.lex.parse_string()?;
        let (mut types, mut ints) = (ArenaVec::new_in(self.arena), ArenaVec::new_in(self.arena));
        while self.lex.next_item(false, b')')? {
            if ints.is_empty() && !self.lex.peek().is_ascii_digit() {
                types.push(self.parse_type(pool)?);
            } else {
                let number = self.lex.eat_u32(0);
                ints.push(number.ok_or_else(|| self.lex.expected_error("a number below 2^32"))?);
            }
        }
        pool.intern(Compound::Target { name: &name, types: &types, ints: &ints })
    }
}
