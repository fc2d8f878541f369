//! Encodes the operands that differ between the two instruction sets.

pub use spirant_emit::Word;
use spirant_emit::grammar::ExtendedSet;
use spirant_emit::spirv::Op;
use spirant_emit::{Fragment, Id, Operands};

/// Appends an extended instruction's set, number and operands.
#[inline(always)]
pub fn write_operands(out: &mut Operands, set: Id, number: u32, operands: &[Word]) {
    out.mixed(&[Word::Id(set), Word::Literal(number)]).mixed(operands);
}

/// Caches the ids that nearly every debug instruction uses. It is valid until its fragment is committed.
pub struct Encoder {
    pub is_non_semantic: bool,
    void_and_set: Option<[Id; 2]>,
    word_type: Option<Id>,
}

impl Encoder {
    pub fn new(is_non_semantic: bool) -> Self {
        Self { is_non_semantic, void_and_set: None, word_type: None }
    }

    /// Returns `OpTypeVoid` and the `OpExtInstImport`.
    #[inline]
    pub fn declare_void_and_set(&mut self, out: &mut Fragment) -> [Id; 2] {
        self.void_and_set.unwrap_or_else(|| self.import_set(out))
    }

    #[cold]
    fn import_set(&mut self, out: &mut Fragment) -> [Id; 2] {
        let set = if self.is_non_semantic { ExtendedSet::ShaderDebugInfo } else { ExtendedSet::OpenClDebugInfo };
        let void = out.declare(Op::TypeVoid, None, |_| {});
        *self.void_and_set.insert([void, out.declare(Op::ExtInstImport, None, |o| _ = o.string(set.name()))])
    }

    /// Encodes `number` as a literal in the OpenCL set, and as a constant in the non-semantic set.
    #[inline]
    pub fn encode_number(&mut self, out: &mut Fragment, number: u32) -> Word {
        if self.is_non_semantic { Word::Id(self.declare_constant(out, number.into())) } else { Word::Literal(number) }
    }

    /// Declares an integer constant. It has 32 bits if `bits` fits, which requires no capability.
    pub fn declare_constant(&mut self, out: &mut Fragment, bits: u64) -> Id {
        match [bits as u32, (bits >> 32) as u32] {
            [low, 0] => {
                let ty = self.declare_word_type(out);
                out.declare(Op::Constant, Some(ty), |o| _ = o.word(low))
            }
            words => {
                let ty = out.declare(Op::TypeInt, None, |o| _ = o.words(&[64, 0]));
                out.declare(Op::Constant, Some(ty), |o| _ = o.words(&words))
            }
        }
    }

    pub fn declare_undef(&mut self, out: &mut Fragment) -> Id {
        let ty = self.declare_word_type(out);
        out.declare(Op::Undef, Some(ty), |_| {})
    }

    fn declare_word_type(&mut self, out: &mut Fragment) -> Id {
        *self.word_type.get_or_insert_with(|| out.declare(Op::TypeInt, None, |o| _ = o.words(&[32, 0])))
    }
}
