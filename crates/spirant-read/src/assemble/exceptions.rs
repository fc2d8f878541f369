//! `invoke` and `landingpad`. Nothing unwinds on a device, so an `invoke` is a call and a branch to its normal
//! destination, and every landing pad is unreachable.

use super::{Assembler, TypedValue};
use spirant_ir::{Constant, DebugLoc, Flags, Op, Result, Ty, Value, bail};

impl Assembler<'_, '_, '_> {
    /// Completes an `invoke` whose call is the most recent instruction.
    pub fn append_invoke_branch(&mut self, normal_destination: Value) -> Result<()> {
        if self.last_origin().is_none() {
            bail!(Invalid, "callee of invoke: expected a function, found a debug or convergence intrinsic");
        }
        self.append(Op::Br, Ty::VOID, Flags::empty(), &[normal_destination])?;
        self.len_at_invoke = self.insts.len();
        Ok(())
    }

    /// Reverses [`append_invoke_branch`](Self::append_invoke_branch) if that added the most recent instruction, and
    /// returns the destination.
    #[inline]
    pub fn pop_invoke_branch(&mut self) -> Option<Value> {
        if self.len_at_invoke != self.insts.len() || self.last_origin().is_none() {
            return None;
        }
        self.len_at_invoke = usize::MAX;
        (self.block_start, _) = self.blocks.pop()?;
        self.insts.pop().map(|branch| branch.args[0])
    }

    /// Sets the location of the call of the most recent `invoke`.
    #[cold]
    pub(super) fn set_invoke_location(&mut self, location: DebugLoc) {
        self.locations.resize(self.insts.len() - 2, None);
        self.locations.push(Some(location));
    }

    /// Appends a `landingpad` of type `ty`. Its block has no predecessors, so the phis before it lose their entries.
    pub fn append_landing_pad(&mut self, ty: Ty) -> Result<TypedValue> {
        let phis = self.insts[self.block_start as usize..].iter_mut().rev().take_while(|inst| inst.op == Op::Phi);
        phis.for_each(|phi| phi.args = &[]);
        let poison = self.pool.add(ty, Constant::Poison);
        self.append(Op::Copy, ty, Flags::empty(), &[poison])
    }
}
