//! Inline assembly, through `SPV_INTEL_inline_assembly`. The driver interprets the template and the constraints.

use crate::select::function::FunctionSelector;
use crate::select::types::signatures::Signature;
use spirant_emit::spirv::{Decoration, Op};
use spirant_emit::{Id, Operands};
use spirant_ir::{Constant, Result, Value, error};

impl FunctionSelector<'_, '_> {
    /// Declares the `OpAsmINTEL` for `callee`, an inline assembly constant that is called with `signature`.
    pub fn declare_inline_asm(&mut self, callee: Value, signature: &Signature) -> Result<Id> {
        let Some(Constant::InlineAsm(asm)) = self.pool.constant(callee) else {
            unreachable!("the callee is inline assembly")
        };
        let template = to_literal_string(asm.template(), "template")?;
        let constraints = to_literal_string(asm.constraints(), "constraints")?;
        let has_side_effects = asm.has_side_effects;
        let triple = to_literal_string(self.module.triple.as_bytes(), "target triple")?;
        let target = self.out.declare(Op::AsmTargetINTEL, None, |o| _ = o.string(&triple));
        let write_operands =
            |o: &mut Operands| _ = o.ids(&[signature.type_id, target]).string(&template).string(&constraints);
        let result_type = Some(signature.result_id);
        Ok(match has_side_effects {
            true => self.out.declare_decorated(Op::AsmINTEL, result_type, Decoration::SideEffectsINTEL, write_operands),
            false => self.out.declare(Op::AsmINTEL, result_type, write_operands),
        })
    }
}

fn to_literal_string(bytes: &[u8], subject: &str) -> Result<String> {
    let text = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0')).map(String::from);
    text.ok_or_else(|| error!(Unsupported, "{subject} of inline assembly: expected UTF-8 without null bytes"))
}
