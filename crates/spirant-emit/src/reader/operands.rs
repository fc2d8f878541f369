//! Splits an instruction's words into operands, as the grammar describes them.
//!
//! Words either parse completely or are rejected. The recursion depth depends on the grammar, never on the input.

use spirv::Op;

use crate::grammar::{self, Category, Enumerant, ExtendedSet, Instruction, Kind, Opcode, Operand, Quantifier};

/// One operand of an instruction.
pub(crate) enum ParsedOperand<'a> {
    Id(Kind, u32),
    Literal(Kind, &'a [u32]),
    /// An enumerant, or an empty mask. Its parameters are visited after it.
    Enumerant(Kind, &'static Enumerant),
    /// A mask with at least one bit, all of them known. Their parameters are visited after it.
    Mask(Kind, u32),
    /// The instruction that an `OpExtInst` or an `OpSpecConstantOp` contains.
    Instruction(&'static Instruction),
}

/// The unread operands of one instruction.
pub(crate) struct Parser<'a, V> {
    pub(crate) words: &'a [u32],
    /// The set of an `OpExtInst`, if it is a known one.
    pub(crate) set: Option<ExtendedSet>,
    /// The number of words in each literal of an `OpSwitch`.
    pub(crate) case_word_count: usize,
    pub(crate) visit: V,
}

impl<'a, V: FnMut(ParsedOperand<'a>)> Parser<'a, V> {
    /// Visits every operand in order. Returns `None` if the words do not match `operands`.
    pub(crate) fn parse_instruction(mut self, operands: &[Operand]) -> Option<()> {
        self.parse_operands(operands)?;
        self.words.is_empty().then_some(())
    }

    fn parse_operands(&mut self, operands: &[Operand]) -> Option<()> {
        for &Operand { kind, quantifier } in operands {
            match quantifier {
                Quantifier::Optional if self.words.is_empty() => {}
                Quantifier::One | Quantifier::Optional => self.parse_operand(kind)?,
                Quantifier::Many => {
                    while !self.words.is_empty() {
                        self.parse_operand(kind)?;
                    }
                }
            }
        }
        Some(())
    }

    #[inline]
    fn parse_operand(&mut self, kind: Kind) -> Option<()> {
        match kind.category() {
            Category::Id => self.parse_id(kind),
            Category::Literal | Category::Composite => self.parse_literal_or_pair(kind),
            Category::ValueEnum => self.parse_enumerant(kind),
            Category::BitEnum => self.parse_mask(kind),
        }
    }

    fn parse_literal_or_pair(&mut self, kind: Kind) -> Option<()> {
        match kind {
            Kind::LiteralString => {
                let last = self.words.iter().position(|word| word.to_le_bytes().contains(&0))?;
                self.parse_literal(kind, last + 1)
            }
            Kind::LiteralContextDependentNumber => self.parse_literal(kind, self.words.len().max(1)),
            Kind::LiteralExtInstInteger => match self.set {
                Some(set) => self.parse_nested_instruction(set.instruction(*self.words.first()?)?),
                None => self.parse_literal(kind, 1),
            },
            Kind::LiteralSpecConstantOpInteger => {
                let opcode = Opcode(u16::try_from(*self.words.first()?).ok()?);
                // A nested `OpSpecConstantOp` would let the input choose the recursion depth.
                let is_recursive = matches!(opcode.op(), Some(Op::SpecConstantOp));
                self.parse_nested_instruction(grammar::instruction(opcode).filter(|_| !is_recursive)?)
            }
            Kind::PairLiteralIntegerIdRef => {
                self.parse_literal(Kind::LiteralContextDependentNumber, self.case_word_count)?;
                self.parse_id(Kind::IdRef)
            }
            Kind::PairIdRefLiteralInteger => {
                self.parse_id(Kind::IdRef).and_then(|()| self.parse_literal(Kind::LiteralInteger, 1))
            }
            Kind::PairIdRefIdRef => self.parse_id(Kind::IdRef).and_then(|()| self.parse_id(Kind::IdRef)),
            _ => self.parse_literal(kind, 1),
        }
    }

    fn read_word(&mut self) -> Option<u32> {
        self.words.split_off_first().copied()
    }

    fn parse_id(&mut self, kind: Kind) -> Option<()> {
        let id = self.read_word()?;
        (self.visit)(ParsedOperand::Id(kind, id));
        Some(())
    }

    fn parse_literal(&mut self, kind: Kind, word_count: usize) -> Option<()> {
        let words = self.words.split_off(..word_count)?;
        (self.visit)(ParsedOperand::Literal(kind, words));
        Some(())
    }

    fn parse_nested_instruction(&mut self, instruction: &'static Instruction) -> Option<()> {
        self.read_word()?;
        (self.visit)(ParsedOperand::Instruction(instruction));
        self.parse_operands(instruction.arguments())
    }

    fn parse_enumerant(&mut self, kind: Kind) -> Option<()> {
        let enumerant = kind.enumerant(self.read_word()?)?;
        (self.visit)(ParsedOperand::Enumerant(kind, enumerant));
        self.parse_operands(enumerant.parameters())
    }

    fn parse_mask(&mut self, kind: Kind) -> Option<()> {
        if *self.words.first()? == 0 {
            return self.parse_enumerant(kind);
        }
        let mask = self.read_word()?;
        if iterate_mask_enumerants(kind, mask).count() != mask.count_ones() as usize {
            return None;
        }
        (self.visit)(ParsedOperand::Mask(kind, mask));
        iterate_mask_enumerants(kind, mask).try_for_each(|enumerant| self.parse_operands(enumerant.parameters()))
    }
}

/// Iterates over the known bits of a mask, from the lowest up.
pub(crate) fn iterate_mask_enumerants(kind: Kind, mask: u32) -> impl Iterator<Item = &'static Enumerant> {
    let candidates = kind.enumerants().iter().take_while(move |enumerant| enumerant.value() <= mask);
    candidates.filter(move |enumerant| enumerant.value().is_power_of_two() && mask & enumerant.value() != 0)
}
