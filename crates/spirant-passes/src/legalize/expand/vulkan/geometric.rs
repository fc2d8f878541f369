//! The geometric functions of `OpenCL.std`.

use super::super::Expander;
use spirant_grammar::spirv::OpenclStd100Op as OpenClOp;
use spirant_ir::BinOp::{FMul, FSub};
use spirant_ir::{ArenaVec, FloatPredicate, Intrinsic, Result, Ty, Value};

/// The most lanes that OpenCL allows these functions.
const MAX_LANES: u32 = 4;

impl Expander<'_, '_, '_, '_> {
    /// Returns `None` if `op` is not a geometric function, or has too many lanes.
    pub(super) fn expand_geometric_function(&mut self, op: OpenClOp, ty: Ty, args: &[Value]) -> Result<Option<Value>> {
        use OpenClOp::*;
        let lane_count = self.type_of(args[0]).lanes().max(1);
        if lane_count > MAX_LANES {
            return Ok(None);
        }
        let x = if matches!(op, distance | fast_distance) { self.binary(FSub, args[0], args[1]) } else { args[0] };
        Ok(Some(match op {
            cross => self.expand_cross_product(x, args[1]),
            length | distance | fast_length | fast_distance if lane_count == 1 => {
                self.build_intrinsic(Intrinsic::FAbs, &[x])?
            }
            length | distance => {
                let arena = self.arena;
                let lanes = ArenaVec::from_iter_in((0..lane_count).map(|lane| self.extract(x, lane)), arena);
                self.call_library(&format!("length{lane_count}"), ty, &lanes)?
            }
            normalize => {
                let mut operands = ArenaVec::from_iter_in([x], self.arena);
                operands.extend((0..lane_count).map(|lane| self.get_lane(x, lane)));
                self.call_library(&format!("normalize{lane_count}"), ty, &operands)?
            }
            fast_length | fast_distance => {
                let sum = self.expand_dot_product(x, x)?;
                self.build_approximation(Intrinsic::Sqrt, &[sum])?
            }
            fast_normalize => {
                let (sum, zero) = (self.expand_dot_product(x, x)?, self.zero(ty.scalar()));
                let (factor, is_zero) = (self.expand_rsqrt(sum)?, self.fcmp(FloatPredicate::Oeq, sum, zero));
                let factor = if ty.is_vector() { self.splat(factor, lane_count) } else { factor };
                let scaled = self.binary(FMul, x, factor);
                self.select(is_zero, x, scaled)
            }
            _ => return Ok(None),
        }))
    }

    fn expand_dot_product(&mut self, x: Value, y: Value) -> Result<Value> {
        let [a, b] = [x, y].map(|operand| self.get_lane(operand, 0));
        let mut sum = self.binary(FMul, a, b);
        for lane in 1..self.type_of(x).lanes() {
            let [a, b] = [x, y].map(|operand| self.extract(operand, lane));
            sum = self.build_intrinsic(Intrinsic::FMulAdd, &[a, b, sum])?;
        }
        Ok(sum)
    }

    fn expand_cross_product(&mut self, x: Value, y: Value) -> Value {
        let ty = self.type_of(x);
        let (lanes, zero) = (ty.lanes(), self.zero(ty));
        let rotate_lanes = |offset: u32| (0..lanes).map(move |lane| (lane + offset) % 3);
        let [forward, backward] = [(1, 2), (2, 1)].map(|(first, second)| {
            let (a, b) = (self.shuffle(x, x, rotate_lanes(first)), self.shuffle(y, y, rotate_lanes(second)));
            self.binary(FMul, a, b)
        });
        let product = self.binary(FSub, forward, backward);
        self.shuffle(product, zero, (0..lanes).map(|lane| if lane < 3 { lane } else { lanes }))
    }
}
