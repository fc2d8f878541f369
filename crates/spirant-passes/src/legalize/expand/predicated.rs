//! The `vp.*` intrinsics. A disabled lane is poison, so most become the unpredicated operation.

use super::{Call, Expander};
use spirant_ir::{BinOp, Intrinsic, Result, Ty, Value};

impl Expander<'_, '_, '_, '_> {
    /// Combines the mask and the explicit vector length, which are the last two arguments.
    pub(super) fn build_enabled_mask(&mut self, call: &Call) -> Value {
        self.truncate_mask(call.args[call.args.len() - 2], call.args[call.args.len() - 1])
    }

    fn truncate_mask(&mut self, mask: Value, length: Value) -> Value {
        let lanes = self.type_of(mask).lanes();
        if self.pool.as_bits(length).is_some_and(|length| length >= lanes.into()) {
            return mask;
        }
        let within = self.build_prefix_mask(length, lanes);
        self.and(mask, within)
    }

    pub(super) fn expand_predicated(&mut self, call: &Call, base: &str) -> Result<Value> {
        use Intrinsic::*;
        let args = call.args;
        let (operands, length) = (&args[..args.len() - 2], args[args.len() - 1]);
        match call.id {
            VpSelect => Ok(self.select(args[0], args[1], args[2])),
            VpMerge => {
                let first = self.truncate_mask(args[0], length);
                Ok(self.select(first, args[1], args[2]))
            }
            VpICmp | VpFCmp => self.build_named_comparison(call, call.id == VpFCmp),
            VpRoundToZero => self.build_intrinsic(Trunc, operands),
            VpSplice => self.expand_splice(call, args[4]),
            VpReverse => {
                let mut members = self.new_value_list();
                for lane in 0..call.ty.lanes() {
                    let index = self.binary_imm(BinOp::Sub, length, i64::from(lane) + 1);
                    members.push(self.extract_clamped_lane(args[0], index));
                }
                Ok(self.compose(call.ty, &members))
            }
            VpSDiv | VpUDiv | VpSRem | VpURem => {
                let enabled = self.build_enabled_mask(call);
                self.expand_masked_value(&Call { args: &[args[0], args[1], enabled], ..*call }, base)
            }
            VpLoad | VpGather | VpStridedLoad => {
                let (enabled, passthrough) = (self.build_enabled_mask(call), self.poison(call.ty));
                self.expand_masked_load(call, call.ty, enabled, passthrough)
            }
            // Only the first lane is known not to fault. The result includes the number of lanes read.
            VpLoadFf => {
                let (ty, one) = (self.pool.member(call.ty, 0).unwrap_or(Ty::VOID), self.int(Ty::I32, 1));
                let count = self.build_intrinsic(UMin, &[length, one])?;
                let (enabled, passthrough) = (self.truncate_mask(args[1], count), self.poison(ty));
                let loaded = self.expand_masked_load(call, ty, enabled, passthrough)?;
                Ok(self.compose(call.ty, &[loaded, count]))
            }
            VpCttzElts => {
                let enabled = self.build_enabled_mask(call);
                Ok(self.find_first_nonzero(call, Some(enabled), length))
            }
            _ => match base.strip_prefix("reduce.") {
                Some(operation) => self.reduce_enabled_lanes(call, operation),
                None => self.build_named_operation(call, base, operands),
            },
        }
    }

    fn reduce_enabled_lanes(&mut self, call: &Call, operation: &str) -> Result<Value> {
        let enabled = self.build_enabled_mask(call);
        let (terms, enabled) = (self.extract_lanes(call.args[1]), self.extract_lanes(enabled));
        terms.iter().zip(&enabled).try_fold(call.args[0], |total, (&term, &is_enabled)| {
            let combined = self.build_reduction_step(call, operation, total, term)?;
            Ok(self.select(is_enabled, combined, total))
        })
    }
}
