//! Folds `__nvvm_reflect`, and the branches on its result. The code that is not taken may be for another architecture,
//! so it must be deleted before it can be an error.

use crate::PassContext;
use crate::builtins::get_string_literal;
use crate::rewrite::{Operand, Parts, Rewriter, alloc_part, replace_operands, rewrite_body};
use bumpalo::Bump;
use spirant_ir::{Body, Builder, Cfg, Inst, IntPredicate, Op, Pool, Result, Ty, Value, bail, strip_pointer_casts};

/// `__CUDA_ARCH` in a function that has no `"target-cpu"`.
const DEFAULT_ARCHITECTURE: i64 = 700;

/// The `nvvm-reflect` pass.
pub(crate) fn fold_reflection<'a>(
    body: &Body<'a>,
    cfg: &Cfg<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    context: &PassContext,
) -> Result<Option<Body<'a>>> {
    let mut folder = ReflectionFolder { context, body };
    let has_query = body.insts.iter().any(|inst| folder.is_query(inst, pool));
    has_query.then(|| rewrite_body(body, cfg, pool, arena, &mut folder)).transpose()
}

struct ReflectionFolder<'c> {
    context: &'c PassContext<'c>,
    body: &'c Body<'c>,
}

impl ReflectionFolder<'_> {
    fn is_query(&self, inst: &Inst, pool: &Pool) -> bool {
        let name = super::calls::get_builtin_name(self.context, self.body, pool, inst);
        matches!(name, Some("__nvvm_reflect" | "__nvvm_reflect_ocl" | "llvm.nvvm.reflect"))
    }

    fn evaluate_query(&self, call: &Inst, pool: &Pool) -> Result<i64> {
        let module = self.context.module();
        let argument = call.args.get(1).map(|&argument| strip_pointer_casts(pool, self.body.insts, argument));
        let literal = argument.and_then(|argument| get_string_literal(module, pool.as_global(argument)?));
        let (Some(name), Ty::I32) = (literal, call.ty) else {
            bail!(Invalid, "__nvvm_reflect: expected a string literal as the argument and an i32 result")
        };
        Ok(match name {
            b"__CUDA_ARCH\0" => {
                let processor = module.string_attribute(self.body.function, "target-cpu");
                processor.and_then(parse_architecture).unwrap_or(DEFAULT_ARCHITECTURE)
            }
            b"__CUDA_PREC_SQRT\0" | b"__CUDA_PREC_DIV\0" => 1,
            // This includes `__CUDA_FTZ`.
            _ => 0,
        })
    }
}

/// Returns 900 for `sm_90a`.
fn parse_architecture(processor: &[u8]) -> Option<i64> {
    let digits = str::from_utf8(processor).ok()?.strip_prefix("sm_")?.trim_end_matches(char::is_alphabetic);
    Some(i64::from(digits.parse::<u16>().ok()?) * 10)
}

fn fold_comparison(pool: &Pool, predicate: IntPredicate, lhs: Value, rhs: Value) -> Option<bool> {
    use IntPredicate::*;
    let mut order = pool.as_bits(lhs)?.cmp(&pool.as_bits(rhs)?);
    if predicate.is_signed() && pool.constant_type(lhs).bits() <= 64 {
        order = pool.as_signed(lhs)?.cmp(&pool.as_signed(rhs)?);
    }
    Some(match predicate {
        Eq => order.is_eq(),
        Ne => order.is_ne(),
        Ugt | Sgt => order.is_gt(),
        Uge | Sge => order.is_ge(),
        Ult | Slt => order.is_lt(),
        Ule | Sle => order.is_le(),
    })
}

impl<'a> Rewriter<'a> for ReflectionFolder<'_> {
    fn requires_rewrite(&mut self, _: usize, inst: &Inst, _: &Body, pool: &mut Pool) -> Result<bool> {
        Ok(matches!(inst.op, Op::ICmp(_) | Op::CondBr | Op::Switch) || self.is_query(inst, pool))
    }

    fn rewrite_instruction(
        &mut self,
        b: &mut Builder<'a, '_, '_>,
        _: usize,
        inst: &Inst,
        operands: &[Operand<'a>],
    ) -> Result<Parts<'a>> {
        let new = replace_operands(b.arena, inst, operands);
        let result = match (new.op, b.pool.as_bits(new.args[0])) {
            (Op::Call { .. }, _) => self.evaluate_query(inst, b.pool).map(|number| b.int(Ty::I32, number))?,
            (Op::ICmp(predicate), _)
                if let Some(is_true) = fold_comparison(b.pool, predicate, new.args[0], new.args[1]) =>
            {
                b.int(Ty::I1, is_true.into())
            }
            (Op::CondBr, Some(condition)) => b.inst(Op::Br, Ty::VOID, &[new.args[if condition != 0 { 1 } else { 2 }]]),
            (Op::Switch, Some(number)) => {
                let case = new.pairs().find(|&(value, _)| b.pool.as_bits(value) == Some(number));
                b.inst(Op::Br, Ty::VOID, &[case.map_or(new.args[1], |(_, block)| block.into())])
            }
            _ => b.push(new.op, new.ty, new.flags, new.args),
        };
        Ok(alloc_part(b, result))
    }
}
