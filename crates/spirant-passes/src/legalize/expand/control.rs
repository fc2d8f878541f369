//! Control flow for expansions, and the trap intrinsics that loop.

use super::{Call, Expander};
use spirant_ir::{Atomic, BinOp, IntPredicate, Intrinsic, Op, Ordering, Result, SyncScope, Ty, Value};

impl Expander<'_, '_, '_, '_> {
    /// Builds code that runs `then` if `condition` holds. If `then` returns a value, the result is that or `otherwise`.
    pub(super) fn build_if(
        &mut self,
        condition: Value,
        otherwise: Option<Value>,
        then: impl FnOnce(&mut Self) -> Result<Option<Value>>,
    ) -> Result<Option<Value>> {
        if let Some(known) = self.pool.as_bits(condition) {
            return if known == 0 { Ok(otherwise) } else { then(self) };
        }
        let (before, taken, after) = (self.current_block(), self.new_block(), self.new_block());
        self.cond_br(condition, taken, after);
        self.start_block(taken);
        let (result, last) = (then(self)?, self.current_block());
        self.br(after);
        self.start_block(after);
        Ok(result.zip(otherwise).map(|(result, otherwise)| {
            self.b.inst(Op::Phi, self.b.type_of(result), &[result, last.into(), otherwise, before.into()])
        }))
    }

    /// Builds a loop whose `body` maps a state to the next state and a continue condition. Returns the final state.
    pub(super) fn build_do_while<const N: usize>(
        &mut self,
        initial: [Value; N],
        body: impl FnOnce(&mut Self, [Value; N]) -> Result<([Value; N], Value)>,
    ) -> Result<[Value; N]> {
        let (before, head, after) = (self.current_block(), self.new_block(), self.new_block());
        self.br(head);
        self.start_block(head);
        let phis = initial.map(|value| self.b.inst(Op::Phi, self.b.type_of(value), &[]));
        let (next, again) = body(self, phis)?;
        let last = self.current_block();
        for ((phi, first), next) in phis.into_iter().zip(initial).zip(next) {
            self.set_args(phi, &[first, before.into(), next, last.into()]);
        }
        self.cond_br(again, head, after);
        self.start_block(after);
        Ok(next)
    }

    /// Runs `body` with each index below `count`.
    pub(super) fn build_counted_loop(&mut self, count: Value, body: impl FnOnce(&mut Self, Value)) -> Result<()> {
        let zero = self.b.zero(self.b.type_of(count));
        let any = match self.pool.as_bits(count) {
            Some(count) => self.pool.bits(Ty::I1, (count != 0).into()),
            None => self.icmp(IntPredicate::Ne, count, zero),
        };
        let run = |x: &mut Self, [index]: [Value; 1]| {
            body(x, index);
            let next = x.binary_imm(BinOp::Add, index, 1);
            Ok(([next], x.icmp(IntPredicate::Ult, next, count)))
        };
        self.build_if(any, None, |x| x.build_do_while([zero], run).map(|_| None)).map(drop)
    }

    /// `looptrap`, or `cond.loop`.
    pub(super) fn expand_loop_trap(&mut self, call: &Call) {
        let (stop, after) = (self.new_block(), self.new_block());
        if call.id == Intrinsic::CondLoop {
            self.cond_br(call.args[0], stop, after);
        } else {
            // Keeps the following code reachable in the CFG, so that its definitions dominate their uses.
            let always = self.int(Ty::I1, 1);
            self.cond_br(always, stop, after);
        }
        self.start_block(stop);
        // The fence is a side effect, without which a driver may assume that the loop ends.
        self.inst(Op::Fence(Atomic { ordering: Ordering::AcqRel, scope: SyncScope::WorkGroup }), Ty::VOID, &[]);
        self.br(stop);
        self.start_block(after);
    }
}
