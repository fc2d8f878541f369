//! Opcodes, flags, and the instructions that neither call nor access memory.

use super::body::BodyParser;
use super::lexer::Lexer;
use super::literals::parse_member_index;
use crate::assemble::TypedValue;
use crate::unsupported;
use spirant_ir::{BinOp, CastOp, Flags, FloatPredicate, IntPredicate, Op, Result, Ty, bail};

/// The first word of an instruction or a constant expression, by the syntax that follows it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Opcode {
    /// This many typed operands, then any indices.
    Generic(Op, usize),
    Binary(BinOp),
    Cast(CastOp),
    ICmp,
    FCmp,
    Gep,
    Phi,
    Call,
    /// A word that comes before `call`.
    Tail,
    Alloca,
    Load,
    Store,
    AtomicRmw,
    CmpXchg,
    Fence,
    VaArg,
    Br,
    Switch,
    Ret,
    Invoke,
    LandingPad,
    Resume,
    Unreachable,
    /// The error message.
    Unsupported(&'static str),
}

impl Opcode {
    #[inline]
    pub fn from_word(word: &[u8]) -> Option<Self> {
        Some(match word {
            b"load" => Self::Load,
            b"store" => Self::Store,
            b"call" => Self::Call,
            b"br" => Self::Br,
            b"alloca" => Self::Alloca,
            b"getelementptr" => Self::Gep,
            b"icmp" => Self::ICmp,
            b"fcmp" => Self::FCmp,
            b"phi" => Self::Phi,
            b"ret" => Self::Ret,
            b"resume" => Self::Resume,
            b"switch" => Self::Switch,
            b"unreachable" => Self::Unreachable,
            b"tail" | b"notail" | b"musttail" => Self::Tail,
            b"atomicrmw" => Self::AtomicRmw,
            b"cmpxchg" => Self::CmpXchg,
            b"fence" => Self::Fence,
            b"fneg" => Self::Generic(Op::FNeg, 1),
            b"freeze" => Self::Generic(Op::Freeze, 1),
            b"select" => Self::Generic(Op::Select, 3),
            b"extractelement" => Self::Generic(Op::ExtractElement, 2),
            b"insertelement" => Self::Generic(Op::InsertElement, 3),
            b"shufflevector" => Self::Generic(Op::ShuffleVector, 3),
            b"extractvalue" => Self::Generic(Op::ExtractValue, 1),
            b"insertvalue" => Self::Generic(Op::InsertValue, 2),
            b"ptrtoaddr" => Self::Cast(CastOp::PtrToInt),
            b"invoke" => Self::Invoke,
            b"landingpad" => Self::LandingPad,
            b"catchswitch" | b"catchpad" | b"catchret" | b"cleanuppad" | b"cleanupret" => {
                Self::Unsupported(unsupported::FUNCLETS)
            }
            b"va_arg" => Self::VaArg,
            b"indirectbr" => Self::Unsupported(unsupported::INDIRECT_BRANCH),
            b"callbr" => Self::Unsupported(unsupported::CALL_BRANCH),
            _ => return BinOp::from_name(word).map(Self::Binary).or_else(|| CastOp::from_name(word).map(Self::Cast)),
        })
    }

    #[inline]
    fn allowed_flags(self) -> Flags {
        use {BinOp::*, CastOp::*};
        match self {
            Self::Binary(Add | Sub | Mul | Shl) | Self::Cast(Trunc) => Flags::NUW | Flags::NSW,
            Self::Binary(UDiv | SDiv | LShr | AShr) => Flags::EXACT,
            Self::Binary(Or) => Flags::DISJOINT,
            Self::Binary(op) if op.is_float() => Flags::FAST,
            Self::Cast(ZExt) => Flags::NNEG,
            Self::Cast(UiToFp) => Flags::NNEG | Flags::FAST,
            Self::Cast(SiToFp | FpTrunc | FpExt) | Self::Generic(Op::FNeg | Op::Select, _) => Flags::FAST,
            Self::FCmp | Self::Phi | Self::Call => Flags::FAST,
            Self::ICmp => Flags::SAMESIGN,
            Self::Gep => Flags::INBOUNDS | Flags::NUW,
            _ => Flags::empty(),
        }
    }
}

/// Parses the flags that follow an opcode.
#[inline]
pub(super) fn parse_flags(lex: &mut Lexer, opcode: Opcode) -> Result<Flags> {
    let allowed = opcode.allowed_flags();
    // Without flags a type follows, usually one that this test excludes.
    let is_type = matches!(
        lex.rest(),
        [b'i', b'0'..=b'9', ..] | [b'<' | b'[' | b'%' | b'p' | b'v', ..] | [b'f', b'l', ..] | [b's', b'p', ..]
    );
    if is_type || allowed.is_empty() { Ok(Flags::empty()) } else { parse_allowed_flags(lex, opcode, allowed) }
}

fn parse_allowed_flags(lex: &mut Lexer, opcode: Opcode, allowed: Flags) -> Result<Flags> {
    let mut flags = Flags::empty();
    loop {
        let word = lex.peek_word();
        let flag = match word {
            b"nuw" => Flags::NUW,
            b"nsw" => Flags::NSW,
            b"exact" => Flags::EXACT,
            b"disjoint" => Flags::DISJOINT,
            b"nneg" => Flags::NNEG,
            b"samesign" => Flags::SAMESIGN,
            b"inbounds" => Flags::INBOUNDS,
            b"nnan" => Flags::NNAN,
            b"ninf" => Flags::NINF,
            b"nsz" => Flags::NSZ,
            b"arcp" => Flags::ARCP,
            b"contract" => Flags::CONTRACT,
            b"afn" => Flags::AFN,
            b"reassoc" => Flags::REASSOC,
            b"fast" => Flags::FAST,
            b"nusw" | b"inrange" if opcode == Opcode::Gep => Flags::empty(),
            _ => break,
        };
        if !allowed.contains(flag) {
            bail!(Malformed, "flag `{}` is invalid on this operation", word.escape_ascii());
        }
        flags |= flag;
        lex.advance(word.len());
        if word == b"inrange" {
            lex.skip_arguments()?;
        }
    }
    Ok(flags)
}

/// Parses the predicate of a comparison.
pub(super) fn parse_predicate(lex: &mut Lexer, opcode: Opcode) -> Result<Op> {
    match opcode {
        Opcode::ICmp => {
            lex.eat_keyword(IntPredicate::from_name).map(Op::ICmp).ok_or("a predicate such as `eq` or `ult`")
        }
        _ => lex.eat_keyword(FloatPredicate::from_name).map(Op::FCmp).ok_or("a predicate such as `oeq` or `ult`"),
    }
    .map_err(|what| lex.expected_error(what))
}

impl BodyParser<'_, '_, '_, '_, '_, '_> {
    /// Parses an instruction, and returns its result with the type that the text gives it.
    #[inline(always)]
    pub fn parse_instruction(&mut self) -> Result<TypedValue> {
        let lex = &mut *self.parser.lex;
        let start = lex.position();
        // The most common instructions skip the keyword lookup.
        match lex.peek() {
            b'l' if lex.eat_exact(b"load ") => self.parse_load(),
            b's' if lex.eat_exact(b"store ") => self.parse_store(),
            b'a' if lex.eat_exact(b"alloca ") => self.parse_alloca(),
            _ => self.parse_other_instruction(start),
        }
    }

    #[inline(never)]
    fn parse_other_instruction(&mut self, start: usize) -> Result<TypedValue> {
        let lex = &mut *self.parser.lex;
        let word = lex.peek_keyword();
        let opcode = match Opcode::from_word(word) {
            Some(Opcode::Unsupported(message)) => bail!(Unsupported, "{message}"),
            Some(opcode) => opcode,
            None if word.is_empty() => {
                return Err(lex.expected_error("an instruction, because the block has no terminator yet"));
            }
            None => return Err(lex.expected_error("an instruction")),
        };
        lex.advance(word.len());
        let opcode = if opcode == Opcode::Tail { lex.expect_word("call").map(|()| Opcode::Call)? } else { opcode };
        let flags = parse_flags(lex, opcode)?;
        self.args.clear();
        let op = match opcode {
            Opcode::Call => return self.parse_call(start, flags),
            Opcode::Cast(op) => return self.parse_cast(op, flags),
            Opcode::Phi => return self.parse_phi(flags),
            Opcode::Alloca => return self.parse_alloca(),
            Opcode::VaArg => return self.parse_va_arg(),
            Opcode::Load => return self.parse_load(),
            Opcode::Store => return self.parse_store(),
            Opcode::AtomicRmw => return self.parse_atomic_rmw(),
            Opcode::CmpXchg => return self.parse_compare_exchange(),
            Opcode::Binary(op) => {
                let (lhs, rhs) = self.parse_pair()?;
                return self.assembler.append(Op::Binary(op), lhs.ty, flags, &[lhs.value, rhs]);
            }
            Opcode::ICmp | Opcode::FCmp => {
                let (op, (lhs, rhs)) = (parse_predicate(lex, opcode)?, self.parse_pair()?);
                return self.assembler.append(op, lhs.ty.with_scalar(Ty::I1), flags, &[lhs.value, rhs]);
            }
            Opcode::Generic(Op::ShuffleVector, _) => {
                let (first, second, mask) =
                    (self.parse_typed_value()?, self.parse_next_value()?, self.parse_next_value()?);
                let result = self.assembler.append_shuffle(first, second.value, mask);
                return result.map_err(|error| self.parser.lex.error_at(start, error));
            }
            Opcode::Generic(op, count) => self.parse_generic_operands(op, count)?,
            Opcode::Gep => {
                let source = self.parser.parse_type(self.assembler.pool)?;
                self.parse_next_operand()?;
                while self.eat_operand_comma() {
                    self.parse_operand()?;
                }
                Op::Gep { source }
            }
            Opcode::Fence => Op::Fence(self.parse_atomic()?),
            Opcode::Br => self.parse_branch()?,
            Opcode::Switch => self.parse_switch()?,
            Opcode::Ret => self.parse_ret()?,
            Opcode::Invoke => return self.parse_invoke(start),
            Opcode::LandingPad => return self.parse_landing_pad(),
            // Nothing unwinds, so `resume` cannot execute.
            Opcode::Resume => self.parse_typed_value().map(|_| Op::Unreachable)?,
            Opcode::Unreachable | Opcode::Tail | Opcode::Unsupported(_) => Op::Unreachable,
        };
        self.is_block_terminated = op.is_terminator();
        self.assembler.append_inferred(op, flags, self.args).map_err(|error| self.parser.lex.error_at(start, error))
    }

    /// Parses a typed value and adds it to `args`.
    #[inline]
    pub fn parse_operand(&mut self) -> Result<TypedValue> {
        self.parse_typed_value().inspect(|operand| self.args.push(operand.value))
    }

    /// Parses a comma and a typed value, and adds the value to `args`.
    #[inline]
    pub fn parse_next_operand(&mut self) -> Result<TypedValue> {
        self.parse_next_value().inspect(|operand| self.args.push(operand.value))
    }

    /// Parses a comma and a typed value.
    #[inline(always)]
    pub fn parse_next_value(&mut self) -> Result<TypedValue> {
        self.parser.lex.expect(b',')?;
        self.parse_typed_value()
    }

    /// Parses a comma, unless an attachment follows it.
    #[inline]
    pub fn eat_operand_comma(&mut self) -> bool {
        let lex = &mut *self.parser.lex;
        let start = lex.position();
        let found = lex.eat(b',') && lex.peek() != b'!';
        if !found {
            lex.seek(start);
        }
        found
    }

    #[inline]
    fn parse_untyped_operand(&mut self, ty: Ty) -> Result<()> {
        self.parse_value(ty).map(|value| self.args.push(value))
    }

    fn parse_generic_operands(&mut self, op: Op, count: usize) -> Result<Op> {
        self.parse_operand()?;
        for _ in 1..count {
            self.parse_next_operand()?;
        }
        if matches!(op, Op::ExtractValue | Op::InsertValue) {
            self.parser.lex.expect(b',')?;
            self.args.push(parse_member_index(self.parser.lex)?);
            while self.eat_operand_comma() {
                self.args.push(parse_member_index(self.parser.lex)?);
            }
        }
        Ok(op)
    }

    /// Parses two operands of one type.
    #[inline(always)]
    fn parse_pair(&mut self) -> Result<(TypedValue, spirant_ir::Value)> {
        let first = self.parse_typed_value()?;
        self.parser.lex.expect(b',')?;
        Ok((first, self.parse_value(first.ty)?))
    }

    fn parse_cast(&mut self, op: CastOp, flags: Flags) -> Result<TypedValue> {
        let source = self.parse_typed_value()?;
        self.parser.lex.expect_word("to")?;
        let ty = self.parse_value_type()?;
        self.assembler.append_cast(op, flags, source, ty)
    }

    fn parse_va_arg(&mut self) -> Result<TypedValue> {
        let list = self.parse_typed_value()?.value;
        self.parser.lex.expect(b',')?;
        let ty = self.parse_value_type()?;
        self.assembler.append(Op::VaArg, ty, Flags::empty(), &[list])
    }

    fn parse_phi(&mut self, flags: Flags) -> Result<TypedValue> {
        let ty = self.parse_value_type()?;
        if ty == Ty::LABEL {
            bail!(Malformed, "phi type: expected a value type, found label");
        }
        let mut has_pair = self.parser.lex.peek() == b'[';
        while has_pair {
            self.parser.lex.expect(b'[')?;
            self.parse_untyped_operand(ty)?;
            self.parser.lex.expect(b',')?;
            self.parse_block_operand()?;
            self.parser.lex.expect(b']')?;
            has_pair = self.eat_operand_comma();
        }
        self.assembler.append(Op::Phi, ty, flags, self.args)
    }

    fn parse_block_operand(&mut self) -> Result<()> {
        if self.parser.lex.peek() != b'%' {
            return Err(self.parser.lex.expected_error("the name of a block"));
        }
        self.parse_untyped_operand(Ty::LABEL)
    }

    /// Parses `, label %name`.
    fn parse_next_target(&mut self) -> Result<()> {
        self.parser.lex.expect(b',')?;
        self.parser.lex.expect_word("label")?;
        self.parse_block_operand()
    }

    fn parse_branch(&mut self) -> Result<Op> {
        if self.parser.lex.eat_word("label") {
            return self.parse_block_operand().map(|()| Op::Br);
        }
        self.parse_operand()?;
        self.parse_next_target()?;
        self.parse_next_target().map(|()| Op::CondBr)
    }

    fn parse_invoke(&mut self, start: usize) -> Result<TypedValue> {
        let result = self.parse_call(start, Flags::empty())?;
        self.args.clear();
        for keyword in ["to", "unwind"] {
            self.parser.lex.expect_word(keyword)?;
            self.parser.lex.expect_word("label")?;
            self.parse_block_operand()?;
        }
        self.is_block_terminated = true;
        self.assembler.append_invoke_branch(self.args[0]).map_err(|error| self.parser.lex.error_at(start, error))?;
        Ok(result)
    }

    fn parse_landing_pad(&mut self) -> Result<TypedValue> {
        let ty = self.parse_value_type()?;
        self.parser.lex.eat_word("cleanup");
        while self.parser.lex.eat_word("catch") || self.parser.lex.eat_word("filter") {
            self.parse_typed_value()?;
        }
        self.assembler.append_landing_pad(ty)
    }

    fn parse_switch(&mut self) -> Result<Op> {
        self.parse_operand()?;
        self.parse_next_target()?;
        self.parser.lex.expect(b'[')?;
        while !self.parser.lex.eat(b']') {
            self.args.push(self.parser.parse_typed_constant(self.assembler.pool)?);
            self.parse_next_target()?;
        }
        Ok(Op::Switch)
    }

    fn parse_ret(&mut self) -> Result<Op> {
        let start = self.parser.lex.position();
        if self.parser.parse_type(self.assembler.pool)? != Ty::VOID {
            self.parser.lex.seek(start);
            self.parse_operand()?;
        }
        Ok(Op::Ret)
    }
}
