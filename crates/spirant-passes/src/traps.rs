//! Makes `llvm.trap` end its work-item, from any call depth.
//!
//! OpenCL has no instruction for that, and a driver deletes the branch that guards an `OpUnreachable`. So a function
//! that can trap takes a pointer to a flag as its last parameter. It sets the flag and returns, and each caller up to
//! the entry point returns too. Once a driver has inlined the calls, only the branch that guards the trap is left.
//!
//! An export keeps its declared signature, so its forwarder returns to the other module after a trap. A call of an
//! imported `noreturn` function is therefore followed by a trap.

use crate::PassContext;
use crate::rewrite::{Operand, Parts, Rewriter, alloc_optional_part, alloc_part, replace_operands, rewrite_body};
use bumpalo::Bump;
use spirant_ir::{Align, ArenaVec, Body, Builder, Cfg, Compound, Flags, Inst, IntPredicate, Intrinsic, Op, Pool};
use spirant_ir::{ProgramFeatures, Result, Ty, Value};

const FLAG_TYPE: Ty = Ty::I32;

/// What an instruction means for this pass.
#[derive(Clone, Copy, PartialEq)]
enum TrapSite {
    /// It is replaced by a trap.
    Trap,
    /// A call that is followed by a trap.
    NoReturnCall,
    /// A call that passes the flag and tests it.
    FlagCall,
}

/// Whether an instruction is one of the intrinsics that trap.
#[inline]
pub(crate) fn is_trap(op: Op) -> bool {
    matches!(op, Op::Intrinsic { id: Intrinsic::Trap | Intrinsic::UbsanTrap, .. })
}

/// Returns the function type `signature` with a last parameter for the flag.
pub(crate) fn append_flag_parameter(pool: &mut Pool, signature: Ty) -> Result<Ty> {
    let Some((result, params, variadic)) = pool.signature(signature) else { return Ok(signature) };
    let params = [params, &[Ty::ptr(0)]].concat();
    pool.intern(Compound::Function { result, params: &params, variadic })
}

pub(crate) fn lower_traps<'a>(
    body: &Body<'a>,
    cfg: &Cfg<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    context: &PassContext,
) -> Result<Option<Body<'a>>> {
    context.features.require(ProgramFeatures::CALL_GRAPH)?;
    let sites = &*arena.alloc_slice_fill_iter(body.insts.iter().map(|inst| classify_site(inst, body, pool, context)));
    let takes_flag = context.get_abi(context.symbol).takes_trap_flag;
    if !takes_flag && sites.iter().all(Option::is_none) {
        return Ok(None);
    }
    let is_summarized = context.summaries.can_trap(context.symbol) || context.program.global(context.symbol).is_none();
    debug_assert!(is_summarized, "the summary of a function lacks a trap that a pass introduced");
    let returned = body.insts.iter().find_map(|inst| matches!(inst.op, Op::Ret).then(|| inst.args.first()));
    // A `ret` has the type that earlier passes gave to the result.
    let result_type = match returned {
        Some(value) => value.map_or(Ty::VOID, |&value| body.type_of(pool, value)),
        None => pool.signature(context.module().global(body.function).value_type).map_or(Ty::VOID, |parts| parts.0),
    };
    rewrite_body(body, cfg, pool, arena, &mut TrapLowering { sites, takes_flag, result_type, flag: None }).map(Some)
}

fn classify_site(inst: &Inst, body: &Body, pool: &Pool, context: &PassContext) -> Option<TrapSite> {
    if !matches!(inst.op, Op::Call { .. }) {
        return is_trap(inst.op).then_some(TrapSite::Trap);
    }
    match context.get_direct_callee(body, pool, inst) {
        None => context.summaries.indirect_calls_can_trap.then_some(TrapSite::FlagCall),
        Some(callee) if context.get_abi(callee).takes_trap_flag => Some(TrapSite::FlagCall),
        Some(callee) if !context.summaries.can_trap(callee) => None,
        Some(callee)
            if context.program.is_undefined_weak(callee) && context.summaries.get_address_index(callee).is_some() =>
        {
            Some(TrapSite::Trap)
        }
        // Only its own entry point calls a kernel that has no flag.
        Some(callee) => (!context.program.is_definition(callee)).then_some(TrapSite::NoReturnCall),
    }
}

struct TrapLowering<'a> {
    sites: &'a [Option<TrapSite>],
    takes_flag: bool,
    result_type: Ty,
    /// The flag parameter, or a local flag in a function that has none.
    flag: Option<Value>,
}

impl TrapLowering<'_> {
    fn build_return(&self, b: &mut Builder) {
        let result = (self.result_type != Ty::VOID).then(|| b.zero(self.result_type));
        b.inst(Op::Ret, Ty::VOID, result.as_slice());
    }

    fn store_flag(&self, b: &mut Builder, number: i64) {
        if let Some(flag) = self.flag {
            let value = b.int(FLAG_TYPE, number);
            b.store(value, flag, Align::natural(4), Flags::empty());
        }
    }

    /// Returns from the function. The following instructions go to an unreachable block.
    fn build_trap(&self, b: &mut Builder) {
        if self.takes_flag {
            self.store_flag(b, 1);
        }
        self.build_return(b);
        let rest = b.new_block();
        b.start_block(rest);
    }

    fn build_flag_call(&self, b: &mut Builder, call: &Inst) -> Result<Value> {
        let (Op::Call { signature }, Some(flag)) = (call.op, self.flag) else { unreachable!("a flag call has a flag") };
        let arguments = ArenaVec::from_iter_in(call.args.iter().copied().chain([flag]), b.arena).into_bump_slice();
        let signature = append_flag_parameter(b.pool, signature)?;
        let result = b.push(Op::Call { signature }, call.ty, call.flags, arguments);
        let state = b.load(FLAG_TYPE, flag, Align::natural(4), Flags::empty());
        let has_trapped = b.icmp_imm(IntPredicate::Ne, state, 0);
        let (exit, rest) = (b.new_block(), b.new_block());
        b.cond_br(has_trapped, exit, rest);
        b.start_block(exit);
        self.build_return(b);
        b.start_block(rest);
        Ok(result)
    }
}

impl<'a> Rewriter<'a> for TrapLowering<'a> {
    fn requires_rewrite(&mut self, index: usize, _: &Inst, _: &Body, _: &mut Pool) -> Result<bool> {
        Ok(self.sites[index].is_some())
    }

    fn rewrite_instruction(
        &mut self,
        b: &mut Builder<'a, '_, '_>,
        index: usize,
        inst: &Inst,
        operands: &[Operand<'a>],
    ) -> Result<Parts<'a>> {
        let inst = replace_operands(b.arena, inst, operands);
        let result = match self.sites[index] {
            Some(TrapSite::FlagCall) => return self.build_flag_call(b, &inst).map(|result| alloc_part(b, result)),
            Some(TrapSite::NoReturnCall) => Some(b.push(inst.op, inst.ty, inst.flags, inst.args)),
            _ => (inst.ty != Ty::VOID).then(|| b.zero(inst.ty)),
        };
        self.build_trap(b);
        Ok(alloc_optional_part(b, result))
    }

    fn append_parameters(&mut self, b: &mut Builder<'a, '_, '_>) -> Result<()> {
        self.flag = self.takes_flag.then(|| b.inst(Op::Param, Ty::ptr(0), &[]));
        Ok(())
    }

    fn build_prologue(&mut self, b: &mut Builder<'a, '_, '_>, _: &Body, _: &Cfg) -> Result<()> {
        if !self.takes_flag && self.sites.contains(&Some(TrapSite::FlagCall)) {
            self.flag = Some(b.alloca(FLAG_TYPE).0);
            self.store_flag(b, 0);
        }
        Ok(())
    }
}
