//! The intrinsics that are legal: those that at most one instruction translates exactly.

use crate::opencl::extended_instructions::find_opencl_instruction;
use crate::select::function::FunctionSelector;
use spirant_emit::spirv::{Capability, MemoryAccess, Op, OpenclStd100Op, StorageClass};
use spirant_emit::{Extension, Id, Section};
use spirant_ir::{Align, Inst, Intrinsic, Result, Ty, bail};

impl<'s, 'm> FunctionSelector<'s, 'm> {
    pub fn select_intrinsic(&mut self, inst: &Inst, id: Intrinsic, aligns: [Align; 2]) -> Result<Option<Id>> {
        use Intrinsic::*;
        match id {
            Memcpy | MemcpyInline => self.select_memcpy(inst, aligns[0].min(aligns[1]))?,
            Assume if self.allowed().has(Extension::SPV_KHR_expect_assume) => {
                let condition = self.get_value_id(inst.args[0])?;
                self.emit_void(Op::AssumeTrueKHR, &[condition]);
            }
            Assume | LifetimeStart | LifetimeEnd | NoAliasScopeDecl => {}
            StackSave => {
                let ty = self.get_pointer_type(StorageClass::Function, Ty::I8)?;
                let state = self.out.value(Op::SaveMemoryINTEL, ty, &[]);
                return Ok(Some(self.set_result_pointer_parts(state, StorageClass::Function, Ty::I8)));
            }
            StackRestore => {
                let state = self.get_pointer_as(inst.args[0], StorageClass::Function, Ty::I8)?;
                self.emit_void(Op::RestoreMemoryINTEL, &[state.id]);
            }
            _ => return self.select_value_intrinsic(inst, id).map(Some),
        }
        Ok(None)
    }

    fn select_value_intrinsic(&mut self, inst: &Inst, id: Intrinsic) -> Result<Id> {
        use Intrinsic::*;
        // The remaining arguments only permit optimizations.
        let used = match id {
            Abs | Ctlz | Cttz => 1,
            ExpectWithProbability => 2,
            _ => inst.args.len(),
        };
        let (operands, allowed) = (self.get_value_ids(&inst.args[..used])?, self.allowed());
        let is_select = self.session.target.workarounds.min_max_as_select;
        let op = match id {
            BitReverse if self.is_vulkan() => Op::BitReverse,
            BitReverse => {
                self.out.require(Capability::BitInstructions);
                Op::BitReverse
            }
            SMax if is_select => return self.emit_min_max(Op::SGreaterThan, inst.ty, operands),
            SMin if is_select => return self.emit_min_max(Op::SLessThan, inst.ty, operands),
            UMax if is_select => return self.emit_min_max(Op::UGreaterThan, inst.ty, operands),
            UMin if is_select => return self.emit_min_max(Op::ULessThan, inst.ty, operands),
            Expect | ExpectWithProbability => Op::ExpectKHR,
            Fma | FMulAdd if allowed.has(Extension::SPV_KHR_fma) => Op::FmaKHR,
            ArithmeticFence if allowed.has(Extension::SPV_EXT_arithmetic_fence) => Op::ArithmeticFenceEXT,
            // This returns its operand, and a driver cannot reassociate through it.
            ArithmeticFence => return self.emit_opencl_op(OpenclStd100Op::nextafter, inst.ty, &[operands[0]; 2]),
            _ if self.is_vulkan() => return self.select_shader_intrinsic(inst, id, operands),
            _ => match find_opencl_instruction(id) {
                Some(op) => return self.emit_opencl_op(op, inst.ty, operands),
                None => bail!(Unsupported, "llvm.{} has no translation", id.name()),
            },
        };
        if self.is_vulkan() {
            self.require_instruction_features(op, inst.ty, inst.args);
        }
        self.emit_value(op, inst.ty, operands)
    }

    /// Selects the first of two operands if the comparison holds, and otherwise the second.
    fn emit_min_max(&mut self, comparison: Op, ty: Ty, operands: &[Id]) -> Result<Id> {
        let is_first = self.emit_value(comparison, ty.with_scalar(Ty::I1), operands)?;
        self.emit_value(Op::Select, ty, &[is_first, operands[0], operands[1]])
    }

    /// Before SPIR-V 1.4, one set of memory operands describes both sides.
    fn select_memcpy(&mut self, inst: &Inst, align: Align) -> Result<()> {
        let (to, from) =
            (self.get_writable_pointer(inst.args[0], Ty::I8)?, self.get_pointer_to(inst.args[1], Ty::I8)?.id);
        let (size, [mut access, align]) = (self.get_value_id(inst.args[2])?, self.get_memory_operands(inst, align));
        if self.pool.as_bits(inst.args[3]) != Some(0) {
            access |= MemoryAccess::VOLATILE.bits();
        }
        self.out.inst(Section::Code, Op::CopyMemorySized, |o| _ = o.ids(&[to, from, size]).words(&[access, align]));
        Ok(())
    }
}
