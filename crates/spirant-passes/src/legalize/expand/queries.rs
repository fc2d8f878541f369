//! Folds hints and compiler queries to a result that LangRef allows.

use super::{Call, Expander};
use spirant_ir::{Constant, Intrinsic, Value};

impl Expander<'_, '_, '_, '_> {
    /// Returns the result of `call` if it needs no instruction.
    pub(super) fn fold_query(&mut self, call: &Call) -> Option<Value> {
        use Intrinsic::*;
        let answer = match call.id {
            Expect
            | ExpectWithProbability
            | SsaCopy
            | LaunderInvariantGroup
            | StripInvariantGroup
            | ThreadLocalAddress
            | PreserveStaticOffset
            | Annotation
            | PtrAnnotation => return Some(call.args[0]),
            // Only other hints use these results.
            StackSave | InvariantStart | ConvergenceEntry | ConvergenceAnchor | ConvergenceLoop => {
                return Some(self.poison(call.ty));
            }
            // Null means that the address cannot be identified.
            ReturnAddress | FrameAddress => return Some(self.zero(call.ty)),
            IsConstant => i64::from(self.is_manifest_constant(call.args[0])),
            // The size is unknown: 0 as a lower bound, and all ones as an upper bound.
            ObjectSize => -i64::from(self.pool.as_bits(call.args[1]) == Some(0)),
            AllowRuntimeCheck | AllowUbsanCheck | WidenableCondition => 1,
            AllowSanitizeAddress | AllowSanitizeHwaddress | AllowSanitizeMemory | AllowSanitizeThread => 0,
            ReadCycleCounter | ReadSteadyCounter => 0,
            // To nearest, which a kernel cannot change.
            GetRounding => 1,
            _ => return None,
        };
        Some(self.int(call.ty, answer))
    }

    /// Whether a value is a constant that depends on no address.
    fn is_manifest_constant(&self, value: Value) -> bool {
        match self.pool.constant(value) {
            None | Some(Constant::Global(_) | Constant::Expr { .. } | Constant::Unsupported(_)) => false,
            Some(Constant::Splat(lane)) => self.is_manifest_constant(lane),
            Some(Constant::Aggregate(members)) => members.iter().all(|&member| self.is_manifest_constant(member)),
            Some(_) => true,
        }
    }
}
