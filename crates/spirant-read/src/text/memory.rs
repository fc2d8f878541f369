//! The instructions that access memory. An omitted alignment gets LLVM's default.

use super::attributes::parse_alignment;
use super::body::BodyParser;
use crate::assemble::TypedValue;
use hashbrown::HashMap;
use spirant_ir::{Align, Atomic, Compound, DataLayout, Flags, Op, Ordering, Pool, Result, RmwOp, SyncScope, Ty};

/// The alignments of types in a module without a data layout. LLVM's default layout differs from that of SPIR.
#[derive(Default)]
pub(super) struct DefaultAligns {
    /// The ABI alignment of the module's structs. A struct of a body is no larger than its text.
    structs: HashMap<Ty, Align>,
}

impl DefaultAligns {
    /// Returns the ABI and the preferred alignment of `ty`.
    fn compute_aligns(&mut self, pool: &Pool, ty: Ty) -> (Align, Align) {
        let layout = DataLayout::default();
        match pool.compound(ty) {
            Some(Compound::Array { element, .. }) => self.compute_aligns(pool, element),
            Some(Compound::Struct { members, packed, .. }) => {
                let abi = self.structs.get(&ty).copied().unwrap_or_else(|| {
                    let members = if packed { &[] } else { members };
                    members.iter().map(|&member| self.compute_aligns(pool, member).0).max().unwrap_or_default()
                });
                self.structs.extend((!ty.is_in_overlay()).then_some((ty, abi)));
                (abi, abi.max(layout.struct_aligns().1))
            }
            _ => layout.aligns(if ty.is_primitive() { ty } else { Ty::ptr(0) }),
        }
    }
}

impl BodyParser<'_, '_, '_, '_, '_, '_> {
    /// Returns `flag` if `word` is next.
    #[inline(always)]
    fn parse_flag(&mut self, word: &str, flag: Flags) -> Flags {
        if self.parser.lex.eat_word(word) { flag } else { Flags::empty() }
    }

    /// Parses `, align N`, if that is next.
    #[inline(always)]
    fn parse_align(&mut self) -> Result<Option<Align>> {
        if !self.parser.lex.eat_exact(b", align ") {
            if !self.eat_operand_comma() {
                return Ok(None);
            }
            self.parser.lex.expect_word("align")?;
        }
        parse_alignment(self.parser.lex).map(Some)
    }

    /// Returns the ABI and the preferred alignment of `ty`.
    #[inline(never)]
    fn get_default_aligns(&mut self, ty: Ty) -> (Align, Align) {
        let pool = &*self.assembler.pool;
        if self.module.has_layout {
            (pool.abi_align(ty), pool.preferred_align(ty))
        } else {
            self.default_aligns.compute_aligns(pool, ty)
        }
    }

    /// Parses the alignment of an `atomicrmw` or `cmpxchg` of `ty`. The default is the size of `ty`.
    fn parse_atomic_align(&mut self, ty: Ty) -> Result<Align> {
        let is_default_pointer = ty.is_ptr() && !self.module.has_layout;
        let size =
            if is_default_pointer { DataLayout::default().bits(ty) / 8 } else { self.assembler.pool.store_size(ty) };
        Ok(self.parse_align()?.unwrap_or(Align::natural(size)))
    }

    fn parse_ordering(&mut self) -> Result<Ordering> {
        let lex = &mut *self.parser.lex;
        lex.eat_keyword(Ordering::from_name)
            .ok_or_else(|| lex.expected_error("an ordering, such as `monotonic` or `seq_cst`"))
    }

    /// Parses a scope, if there is one, and an ordering.
    pub fn parse_atomic(&mut self) -> Result<Atomic> {
        let lex = &mut *self.parser.lex;
        let mut scope = SyncScope::System;
        if lex.eat_word("syncscope") {
            lex.expect(b'(')?;
            scope = SyncScope::parse(&lex.parse_string()?);
            lex.expect(b')')?;
        }
        Ok(Atomic { ordering: self.parse_ordering()?, scope })
    }

    #[inline(never)]
    pub fn parse_alloca(&mut self) -> Result<TypedValue> {
        self.parser.lex.eat_word("inalloca");
        self.parser.lex.eat_word("swifterror");
        let allocated = self.parse_value_type()?;
        let (mut count, mut align, mut space) = (None, None, None);
        while self.eat_operand_comma() {
            if self.parser.lex.eat_word("align") {
                align = Some(parse_alignment(self.parser.lex)?);
            } else if let Some(number) = self.parser.parse_address_space(self.assembler.pool)? {
                space = Some(number);
            } else if count.is_none() {
                count = Some(self.parse_typed_value()?.value);
            } else {
                return Err(self.parser.lex.expected_error("`align` or `addrspace`"));
            }
        }
        let align = align.unwrap_or_else(|| self.get_default_aligns(allocated).1);
        let count = count
            .unwrap_or_else(|| *self.default_alloca_count.get_or_insert_with(|| self.assembler.pool.bits(Ty::I32, 1)));
        self.assembler.append(
            Op::Alloca { allocated, align },
            Ty::checked_ptr(space.unwrap_or(0))?,
            Flags::empty(),
            &[count],
        )
    }

    /// Parses `atomic` and `volatile`, and returns whether the first is present and the flag for the second.
    #[inline(always)]
    fn parse_access_keywords(&mut self) -> (bool, Flags) {
        if !matches!(self.parser.lex.peek(), b'a' | b'v') {
            return (false, Flags::empty());
        }
        (self.parser.lex.eat_word("atomic"), self.parse_flag("volatile", Flags::VOLATILE))
    }

    /// Parses the ordering and the alignment of a load or store of `ty`.
    #[inline(always)]
    fn parse_access(&mut self, ty: Ty, is_atomic: bool) -> Result<(Align, Option<Atomic>)> {
        let atomic = if is_atomic { Some(self.parse_atomic()?) } else { None };
        Ok((self.parse_align()?.unwrap_or_else(|| self.get_default_aligns(ty).0), atomic))
    }

    #[inline(never)]
    pub fn parse_load(&mut self) -> Result<TypedValue> {
        let (is_atomic, flags) = self.parse_access_keywords();
        let (ty, pointer) = (self.parse_value_type()?, self.parse_next_value()?.value);
        let (align, atomic) = self.parse_access(ty, is_atomic)?;
        self.assembler.append(Op::Load { align, atomic }, ty, flags, &[pointer])
    }

    #[inline(never)]
    pub fn parse_store(&mut self) -> Result<TypedValue> {
        let (is_atomic, flags) = self.parse_access_keywords();
        let (stored, pointer) = (self.parse_typed_value()?, self.parse_next_value()?.value);
        let (align, atomic) = self.parse_access(stored.ty, is_atomic)?;
        self.assembler.append(Op::Store { align, atomic }, Ty::VOID, flags, &[stored.value, pointer])
    }

    pub fn parse_atomic_rmw(&mut self) -> Result<TypedValue> {
        let flags = self.parse_flag("volatile", Flags::VOLATILE) | self.parse_flag("elementwise", Flags::ELEMENTWISE);
        let lex = &mut *self.parser.lex;
        let op = lex
            .eat_keyword(RmwOp::from_name)
            .ok_or_else(|| lex.expected_error("an operation, such as `add` or `xchg`"))?;
        let (pointer, operand) = (self.parse_typed_value()?.value, self.parse_next_value()?);
        let (atomic, align) = (self.parse_atomic()?, self.parse_atomic_align(operand.ty)?);
        self.assembler.append(Op::AtomicRmw { op, align, atomic }, operand.ty, flags, &[pointer, operand.value])
    }

    pub fn parse_compare_exchange(&mut self) -> Result<TypedValue> {
        let flags = self.parse_flag("weak", Flags::WEAK) | self.parse_flag("volatile", Flags::VOLATILE);
        let (pointer, expected, new) =
            (self.parse_typed_value()?.value, self.parse_next_value()?, self.parse_next_value()?.value);
        let (atomic, failure) = (self.parse_atomic()?, self.parse_ordering()?);
        let align = self.parse_atomic_align(expected.ty)?;
        self.assembler.append_inferred(Op::CmpXchg { align, atomic, failure }, flags, &[pointer, expected.value, new])
    }
}
