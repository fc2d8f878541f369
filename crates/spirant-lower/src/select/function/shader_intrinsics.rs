//! The intrinsics that are legal on Vulkan, where `GLSL.std.450` takes the role of `OpenCL.std`.

use crate::select::function::FunctionSelector;
use crate::select::opcodes::map_intrinsics;
use spirant_emit::spirv::{Decoration, GlslStd450Op, Op};
use spirant_emit::{Id, Section};
use spirant_ir::{Inst, Intrinsic, Result, Ty, bail};

fn find_glsl_instruction(id: Intrinsic) -> Option<GlslStd450Op> {
    map_intrinsics! { id, GlslStd450Op;
        Abs = SAbs, SMax = SMax, SMin = SMin, UMax = UMax, UMin = UMin, FAbs = FAbs, Floor = Floor, Ceil = Ceil,
        Trunc = Trunc, Rint | NearbyInt | RoundEven = RoundEven, MinNum = NMin, MaxNum = NMax, FMulAdd = Fma,
        // These are approximations, which are legal only with the `afn` flag.
        Sqrt = Sqrt, Sin = Sin, Cos = Cos, Tan = Tan, Asin = Asin, Acos = Acos, Atan = Atan, Atan2 = Atan2, Sinh = Sinh,
        Cosh = Cosh, Tanh = Tanh, Exp = Exp, Exp2 = Exp2, Log = Log, Log2 = Log2, Rsqrt = InverseSqrt,
    }
}

impl FunctionSelector<'_, '_> {
    pub fn select_shader_intrinsic(&mut self, inst: &Inst, id: Intrinsic, operands: &[Id]) -> Result<Id> {
        let ty = inst.ty;
        match id {
            Intrinsic::FAbs if self.needs_integer_sign_operation(inst) => {
                self.emit_integer_sign_operation(inst, operands[0])
            }
            Intrinsic::CtPop if self.session.target.workarounds.widen_bit_counts && self.is_narrow(inst.args[0]) => {
                let (top_bit, one) = (self.get_integer_id(ty, 1 << 31)?, self.get_integer_id(ty, 1)?);
                let wide = self.emit_value(Op::BitwiseOr, ty, &[operands[0], top_bit])?;
                let count = self.emit_value(Op::BitCount, ty, &[wide])?;
                self.emit_value(Op::ISub, ty, &[count, one])
            }
            Intrinsic::CtPop => self.emit_value(Op::BitCount, ty, operands),
            // Without the decoration, a driver may split the operation.
            Intrinsic::Fma => {
                let result = self.emit_glsl_op(GlslStd450Op::Fma, ty, operands)?;
                self.decorate(result, Decoration::NoContraction, &[]);
                Ok(result)
            }
            // Both searches return -1 for zero, and the count must then be 32.
            Intrinsic::Ctlz => {
                let position = self.emit_glsl_op(GlslStd450Op::FindUMsb, ty, operands)?;
                let top = self.get_integer_id(ty, 31)?;
                self.emit_value(Op::ISub, ty, &[top, position])
            }
            Intrinsic::Cttz => {
                let position = self.emit_glsl_op(GlslStd450Op::FindILsb, ty, operands)?;
                let width = self.get_integer_id(ty, 32)?;
                self.emit_glsl_op(GlslStd450Op::UMin, ty, &[position, width])
            }
            Intrinsic::SMulHigh | Intrinsic::UMulHigh => {
                let op = if id == Intrinsic::SMulHigh { Op::SMulExtended } else { Op::UMulExtended };
                let half_type = self.get_value_type(ty)?;
                let pair_type = self.out.declare(Op::TypeStruct, None, |words| _ = words.ids(&[half_type; 2]));
                let (pair, result) = (self.out.value(op, pair_type, operands), self.out.id());
                self.out.inst(Section::Code, Op::CompositeExtract, |words| {
                    _ = words.ids(&[half_type, result, pair]).word(1)
                });
                Ok(result)
            }
            _ => match find_glsl_instruction(id) {
                Some(op) => self.emit_glsl_op(op, ty, operands),
                None => bail!(Unsupported, "llvm.{} is not implemented for Vulkan", id.name()),
            },
        }
    }

    fn get_integer_id(&mut self, ty: Ty, number: u64) -> Result<Id> {
        let constant = self.pool.bits(ty, number);
        self.get_value_id(constant)
    }

    fn emit_glsl_op(&mut self, op: GlslStd450Op, ty: Ty, operands: &[Id]) -> Result<Id> {
        let set = self.out.declare(Op::ExtInstImport, None, |words| _ = words.string("GLSL.std.450"));
        self.emit_extended_op(set, op as u32, ty, operands)
    }
}
