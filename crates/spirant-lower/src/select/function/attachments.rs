//! The decorations and cache controls that are attached to instructions.

use crate::opencl::decorations::DecorationTarget;
use crate::select::function::{FunctionSelector, ValueInfo};
use spirant_emit::spirv::Op;
use spirant_emit::{Extension, Opcode};
use spirant_ir::{AttachmentKind, Inst, MdId, Op as IrOp, Result, Value};

impl<'s, 'm> FunctionSelector<'s, 'm> {
    /// Selects an instruction that may have attachments.
    #[inline(never)]
    pub fn select_with_attachments(&mut self, index: usize, inst: &Inst<'s>) -> Result<()> {
        let metadata = self.body.metadata;
        let originals = match metadata.attachment(inst.origin, AttachmentKind::CacheControls) {
            _ if matches!(inst.op, IrOp::TypedPointer { .. }) => Vec::new(),
            Some(list) if self.allowed().has(Extension::SPV_INTEL_cache_controls) => {
                self.apply_cache_controls(inst, list)?
            }
            _ => Vec::new(),
        };
        let start = self.out.mark();
        self.select_instruction(index, inst)?;
        originals.into_iter().rev().for_each(|(operand, info)| self.values[operand] = info);

        // Of the instructions that a pass created from one, the last produces the result.
        let is_last = self.body.insts.get(index + 1).is_none_or(|next| next.origin != inst.origin);
        let Some(result) = self.values[index].id.filter(|_| is_last) else { return Ok(()) };
        self.decorate_aliasing_call(inst, result)?;
        let is_variable = matches!(inst.op, IrOp::Alloca { .. }) && self.pool.as_bits(inst.args[0]).is_some();
        let target = match self.out.definition(result, start).and_then(Opcode::op) {
            _ if is_variable => DecorationTarget::Memory,
            Some(Op::ConvertFToU | Op::ConvertFToS | Op::ConvertSToF | Op::ConvertUToF | Op::FConvert) => {
                DecorationTarget::FloatConversion
            }
            Some(Op::UConvert | Op::SConvert) => DecorationTarget::IntegerConversion,
            _ => DecorationTarget::Other,
        };
        self.apply_decorations(result, target, metadata.attachment(inst.origin, AttachmentKind::Decorations))
    }

    /// Gives the instruction decorated copies of the pointers that its cache controls name, because those apply to this
    /// access only. Returns the entries to restore.
    fn apply_cache_controls(&mut self, inst: &Inst, list: MdId) -> Result<Vec<(usize, ValueInfo)>> {
        let mut originals: Vec<(usize, ValueInfo)> = Vec::new();
        let arguments = &inst.args[usize::from(matches!(inst.op, IrOp::Call { .. }))..];
        for control in self.read_node(list)?.operands.iter().filter_map(|operand| operand.as_node()) {
            let Some((position, decoration)) = self.read_node(control)?.operands.split_last() else { continue };
            let operand = position.as_bits().and_then(|position| arguments.get(position as usize)?.as_inst());
            let Some(operand) = operand.filter(|&operand| self.body.insts[operand].ty.is_ptr()) else { continue };
            let pointer = self.get_pointer(Value::inst(operand))?;
            if originals.iter().all(|original| original.0 != operand) {
                let (ty, zero) = (self.get_pointer_type(pointer.class, pointer.pointee)?, self.declare_u32(0));
                let copy = self.out.value(Op::PtrAccessChain, ty, &[pointer.id, zero]);
                originals.push((operand, self.values[operand]));
                self.define_pointer(operand, Some(copy), pointer.class, pointer.pointee);
            }
            let id = self.get_result_id(operand)?;
            self.apply_decoration(id, DecorationTarget::Other, decoration)?;
        }
        Ok(originals)
    }
}
