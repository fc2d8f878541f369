//! The instructions of `OpenCL.std`, as IR.

use super::super::Expander;
use super::super::float::FloatFormat;
use spirant_grammar::spirv::OpenclStd100Op as OpenClOp;
use spirant_ir::BinOp::{self, FMul, FRem, FSub};
use spirant_ir::{Align, ArenaVec, CastOp, Flags, FloatPredicate, Inst, IntPredicate, Intrinsic, Op, Result};
use spirant_ir::{SpirvOp, Ty, Value};
use std::f64::consts::PI;

/// Returns the intrinsic that has the operands and the semantics of `op`.
fn find_intrinsic(op: OpenClOp) -> Option<Intrinsic> {
    use {Intrinsic::*, OpenClOp::*};
    Some(match op {
        s_max => SMax,
        s_min => SMin,
        u_max => UMax,
        u_min => UMin,
        popcount => CtPop,
        s_add_sat => SAddSat,
        u_add_sat => UAddSat,
        s_sub_sat => SSubSat,
        u_sub_sat => USubSat,
        s_mul_hi => SMulHigh,
        u_mul_hi => UMulHigh,
        sqrt => Sqrt,
        fabs => FAbs,
        copysign => CopySign,
        floor => Floor,
        ceil => Ceil,
        trunc => Trunc,
        rint => Rint,
        round => Round,
        rsqrt | half_rsqrt => Rsqrt,
        sin | half_sin => Sin,
        cos | half_cos => Cos,
        tan | half_tan => Tan,
        sinpi => SinPi,
        cospi => CosPi,
        asin => Asin,
        acos => Acos,
        atan => Atan,
        atan2 => Atan2,
        sinh => Sinh,
        cosh => Cosh,
        tanh => Tanh,
        exp => Exp,
        exp2 => Exp2,
        exp10 => Exp10,
        log | half_log => Log,
        log2 | half_log2 => Log2,
        log10 | half_log10 => Log10,
        pow => Pow,
        ldexp => Ldexp,
        fma => Fma,
        _ => return None,
    })
}

/// Returns the intrinsic whose hardware approximation is `op`.
fn find_approximation(op: OpenClOp) -> Option<Intrinsic> {
    use {Intrinsic::*, OpenClOp::*};
    Some(match op {
        native_sqrt | half_sqrt => Sqrt,
        native_sin => Sin,
        native_cos => Cos,
        native_tan => Tan,
        native_rsqrt => Rsqrt,
        native_exp | half_exp => Exp,
        native_exp2 | half_exp2 => Exp2,
        native_exp10 | half_exp10 => Exp10,
        native_log => Log,
        native_log2 => Log2,
        native_log10 => Log10,
        mad => Fma,
        _ => return None,
    })
}

impl Expander<'_, '_, '_, '_> {
    pub(super) fn expand_opencl_instruction(&mut self, number: u16, inst: &Inst) -> Result<Option<Value>> {
        use OpenClOp::*;
        let (ty, args, flags) = (inst.ty, inst.args, inst.flags & Flags::AFN);
        let name = SpirvOp::OpenCl(number).to_string();
        let Some(op) = OpenClOp::from_u32(number.into()) else { return self.reject_function(&name, ty) };
        let result = match op {
            _ if let Some(id) = find_intrinsic(op) => Some(self.build_flagged_intrinsic(id, flags, args)?),
            _ if let Some(id) = find_approximation(op) => Some(self.build_approximation(id, args)?),
            bitselect | select => Some(self.expand_select(op, args)),
            shuffle | shuffle2 => Some(self.expand_shuffle(ty, args)),
            printf => None,
            _ if ty.is_int() && self.type_of(args[0]).is_int() => self.expand_integer_function(op, &name, ty, args)?,
            _ => self.expand_float_function(op, name.trim_start_matches("OpenCL.std."), inst)?,
        };
        match result {
            Some(_) => Ok(result),
            None => self.reject_function(&name, ty),
        }
    }

    fn expand_integer_function(&mut self, op: OpenClOp, name: &str, ty: Ty, args: &[Value]) -> Result<Option<Value>> {
        use {Intrinsic::*, OpenClOp::*};
        let is_signed = name.starts_with("OpenCL.std.s_");
        let [min, max, mul_high] = if is_signed { [SMin, SMax, SMulHigh] } else { [UMin, UMax, UMulHigh] };
        let (a, b, no_poison) = (args[0], args[args.len().min(2) - 1], self.int(Ty::I1, 0));
        let wide = ty.with_scalar(Ty::int(2 * ty.bits()));
        Ok(Some(match op {
            u_abs => a,
            s_abs => self.build_intrinsic(Abs, &[a, no_poison])?,
            clz => self.build_intrinsic(Ctlz, &[a, no_poison])?,
            ctz => self.build_intrinsic(Cttz, &[a, no_poison])?,
            rotate => self.build_intrinsic(FShl, &[a, a, b])?,
            s_abs_diff | u_abs_diff => {
                let (larger, smaller) = (self.build_intrinsic(max, &[a, b])?, self.build_intrinsic(min, &[a, b])?);
                self.sub(larger, smaller)
            }
            s_hadd | u_hadd | s_rhadd | u_rhadd => {
                let difference = self.xor(a, b);
                let half = self.binary_imm(if is_signed { BinOp::AShr } else { BinOp::LShr }, difference, 1);
                let rounds_up = matches!(op, s_rhadd | u_rhadd);
                let base = self.binary(if rounds_up { BinOp::Or } else { BinOp::And }, a, b);
                self.binary(if rounds_up { BinOp::Sub } else { BinOp::Add }, base, half)
            }
            s_clamp | u_clamp => {
                let raised = self.build_intrinsic(max, &[a, b])?;
                self.build_intrinsic(min, &[raised, args[2]])?
            }
            s_mad_hi | u_mad_hi => {
                let high = self.build_intrinsic(mul_high, &[a, b])?;
                self.add(high, args[2])
            }
            s_mad_sat | u_mad_sat => {
                let [a, b, c] = [a, b, args[2]].map(|arg| self.resize(arg, wide, is_signed));
                let product = self.mul(a, b);
                let sum = self.add(product, c);
                self.resize_saturating(sum, is_signed, ty, is_signed)?
            }
            s_mul24 | u_mul24 => self.mul(a, b),
            s_mad24 | u_mad24 => {
                let product = self.mul(a, b);
                self.add(product, args[2])
            }
            s_upsample | u_upsample => {
                let [high, low] = [a, b].map(|arg| self.resize(arg, ty, false));
                let high = self.binary_imm(BinOp::Shl, high, i64::from(ty.bits() / 2));
                self.or(high, low)
            }
            _ => return Ok(None),
        }))
    }

    fn expand_float_function(&mut self, op: OpenClOp, name: &str, inst: &Inst) -> Result<Option<Value>> {
        use {FloatPredicate::*, Intrinsic::*, OpenClOp::*};
        let (ty, args, flags) = (inst.ty, inst.args, inst.flags & Flags::AFN);
        if !ty.is_float() {
            return (op == ilogb).then(|| self.call_library(name, ty, args)).transpose();
        }
        let (x, y) = (args[0], args[args.len().min(2) - 1]);
        let [zero, one] = [0.0, 1.0].map(|number| self.get_float_constant(ty, number));
        Ok(Some(match op {
            // OpenCL does not order the two zeros.
            fmin | fmin_common => self.build_flagged_intrinsic(MinNum, Flags::NSZ, args)?,
            fmax | fmax_common => self.build_flagged_intrinsic(MaxNum, Flags::NSZ, args)?,
            fmod => self.binary(FRem, x, y),
            native_divide => self.divide_approximately(x, y),
            native_recip => self.divide_approximately(one, x),
            half_divide => self.divide_within_opencl_limit(x, y)?,
            half_recip => self.divide_within_opencl_limit(one, x)?,
            half_powr => self.call_library("powr", ty, args)?,
            acosh | acospi | asinh | asinpi | atanh | atanpi | atan2pi | cbrt | erf | erfc | expm1 | hypot | lgamma
            | log1p | logb | pown | powr | remainder | rootn | tanpi | tgamma => self.call_library(name, ty, args)?,
            native_powr => {
                let logarithm = self.build_approximation(Log2, &[x])?;
                let power = self.binary(FMul, logarithm, y);
                self.build_approximation(Exp2, &[power])?
            }
            degrees => self.multiply_by_constant(x, 180.0 / PI),
            radians => self.multiply_by_constant(x, PI / 180.0),
            fclamp => {
                let raised = self.build_flagged_intrinsic(MaxNum, Flags::NSZ, &[x, y])?;
                self.build_flagged_intrinsic(MinNum, Flags::NSZ, &[raised, args[2]])?
            }
            mix => {
                let span = self.binary(FSub, y, x);
                self.build_intrinsic(FMulAdd, &[span, args[2], x])?
            }
            step => {
                let is_below = self.fcmp(Olt, y, x);
                self.select(is_below, zero, one)
            }
            smoothstep => {
                let (offset, span) = (self.binary(FSub, args[2], x), self.binary(FSub, y, x));
                let ratio = self.divide_within_opencl_limit(offset, span)?;
                let ratio = self.build_intrinsic(MaxNum, &[ratio, zero])?;
                let ratio = self.build_intrinsic(MinNum, &[ratio, one])?;
                let [slope, intercept] = [-2.0, 3.0].map(|number| self.get_float_constant(ty, number));
                let (square, factor) =
                    (self.binary(FMul, ratio, ratio), self.build_intrinsic(FMulAdd, &[ratio, slope, intercept])?);
                self.binary(FMul, square, factor)
            }
            sign => {
                let (unit, is_nonzero) = (self.build_intrinsic(CopySign, &[one, x])?, self.fcmp(One, x, zero));
                let (result, is_nan) = (self.select(is_nonzero, unit, x), self.fcmp(Uno, x, x));
                self.select(is_nan, zero, result)
            }
            fdim => {
                let (difference, is_not_above) = (self.binary(FSub, x, y), self.fcmp(Ole, x, y));
                self.select(is_not_above, zero, difference)
            }
            maxmag | minmag => {
                let [a, b] = [self.build_intrinsic(FAbs, &[x])?, self.build_intrinsic(FAbs, &[y])?];
                let (predicate, id) = if op == maxmag { (Ogt, MaxNum) } else { (Olt, MinNum) };
                let (selects_x, selects_y) = (self.fcmp(predicate, a, b), self.fcmp(predicate, b, a));
                let otherwise = self.build_flagged_intrinsic(id, Flags::NSZ, &[x, y])?;
                let otherwise = self.select(selects_y, y, otherwise);
                self.select(selects_x, x, otherwise)
            }
            nan => {
                let payload = self.resize(x, ty.with_scalar(Ty::int(ty.bits())), false);
                let payload = self.binary_imm(BinOp::And, payload, FloatFormat::new(ty).min_normal() as i64 - 1);
                let bits = self.binary_imm(BinOp::Or, payload, FloatFormat::new(ty).quiet_nan() as i64);
                self.cast(CastOp::Bitcast, bits, ty)
            }
            nextafter => self.expand_nextafter(x, y),
            modf | frexp | fract | sincos | lgamma_r | remquo => {
                let (&pointer, operands) = args.split_last().unwrap_or((&x, &[]));
                let [result, stored] = self.expand_result_pair(op, flags, operands)?;
                let align = Align::natural((self.type_of(stored).bits() / 8).into());
                self.store(stored, pointer, align, Flags::empty());
                result
            }
            _ => return self.expand_geometric_function(op, ty, args),
        }))
    }

    /// Returns the result of `op`, and the value that it stores through its last operand.
    fn expand_result_pair(&mut self, op: OpenClOp, flags: Flags, args: &[Value]) -> Result<[Value; 2]> {
        let (x, ty) = (args[0], self.type_of(args[0]));
        let [name, integer_name] = match op {
            OpenClOp::modf => return self.expand_modf(x),
            OpenClOp::frexp => return self.expand_frexp(x),
            OpenClOp::fract => return self.expand_fract(x),
            OpenClOp::sincos => return self.expand_sincos(x, flags),
            OpenClOp::lgamma_r => ["lgamma", "lgamma_sign"],
            _ => ["remainder", "remquo_quotient"],
        };
        Ok([self.call_library(name, ty, args)?, self.call_library(integer_name, ty.with_scalar(Ty::I32), args)?])
    }

    /// Returns `x - floor(x)`, which is below 1, and `floor(x)`. A zero or an infinity gives a zero with its sign.
    fn expand_fract(&mut self, x: Value) -> Result<[Value; 2]> {
        let (ty, whole) = (self.type_of(x), self.build_intrinsic(Intrinsic::Floor, &[x])?);
        let (format, zero) = (FloatFormat::new(ty), self.zero(ty));
        let [limit, infinity] = [format.power_of_two(0) - 1, format.infinity()].map(|bits| self.pool.bits(ty, bits));
        let (fraction, magnitude) = (self.binary(FSub, x, whole), self.build_intrinsic(Intrinsic::FAbs, &[x])?);
        let is_too_high = self.fcmp(FloatPredicate::Ogt, fraction, limit);
        let fraction = self.select(is_too_high, limit, fraction);
        let [is_zero, is_infinite] = [zero, infinity].map(|value| self.fcmp(FloatPredicate::Oeq, magnitude, value));
        let (is_special, special) =
            (self.or(is_zero, is_infinite), self.build_intrinsic(Intrinsic::CopySign, &[zero, x])?);
        Ok([self.select(is_special, special, fraction), whole])
    }

    /// Compares integers, so that subnormals are distinct on a device that flushes them.
    fn expand_nextafter(&mut self, x: Value, y: Value) -> Value {
        let (ty, [x_bits, y_bits]) = (self.type_of(x), [x, y].map(|operand| self.bitcast_to_int(operand)));
        let format = FloatFormat::new(ty);
        let [a, b] = [x_bits, y_bits].map(|bits| self.binary_imm(BinOp::And, bits, !format.sign_mask() as i64));
        let (difference, is_larger) = (self.xor(x_bits, y_bits), self.icmp(IntPredicate::Ugt, a, b));
        let has_other_sign = self.build_is_negative(difference);
        let [inward, outward] = [-1, 1].map(|step| self.binary_imm(BinOp::Add, x_bits, step));
        let moves_inward = self.or(is_larger, has_other_sign);
        let next = self.select(moves_inward, inward, outward);
        // From zero, the result is the smallest subnormal with the sign of `y`, or `y` if that is zero too.
        let [is_x_zero, is_y_nonzero] =
            [(IntPredicate::Eq, a), (IntPredicate::Ne, b)].map(|(test, it)| self.icmp_imm(test, it, 0));
        let (y_sign, lowest_bit) = (self.xor(y_bits, b), self.b.resize(is_y_nonzero, self.b.type_of(b), false));
        let from_zero = self.or(y_sign, lowest_bit);
        let (next, is_equal) =
            (self.select(is_x_zero, from_zero, next), self.icmp_imm(IntPredicate::Eq, difference, 0));
        let next = self.select(is_equal, y_bits, next);
        let next = self.cast(CastOp::Bitcast, next, ty);
        self.select_nan_if_unordered(x, y, next)
    }

    fn expand_select(&mut self, op: OpenClOp, args: &[Value]) -> Value {
        let ty = self.type_of(args[0]);
        if op == OpenClOp::select {
            let predicate = if ty.is_vector() { IntPredicate::Slt } else { IntPredicate::Ne };
            let condition = self.icmp_imm(predicate, args[2], 0);
            return self.select(condition, args[1], args[0]);
        }
        let [a, b, mask] = [0, 1, 2].map(|index| self.bitcast_to_int(args[index]));
        let difference = self.xor(a, b);
        let selected = self.and(difference, mask);
        let bits = self.xor(a, selected);
        self.cast(CastOp::Bitcast, bits, ty)
    }

    /// `args` are one or two source vectors, and the mask.
    fn expand_shuffle(&mut self, ty: Ty, args: &[Value]) -> Value {
        let (mask, source_lanes) = (args[args.len() - 1], self.type_of(args[0]).lanes());
        let mut lanes = ArenaVec::new_in(self.arena);
        for lane in 0..ty.lanes() {
            let selector = self.extract(mask, lane);
            let index = self.binary_imm(BinOp::And, selector, i64::from(source_lanes) - 1);
            let mut value = self.inst(Op::ExtractElement, ty.scalar(), &[args[0], index]);
            if args.len() == 3 {
                let source_bit = self.binary_imm(BinOp::And, selector, source_lanes.into());
                let is_second = self.icmp_imm(IntPredicate::Ne, source_bit, 0);
                let second = self.inst(Op::ExtractElement, ty.scalar(), &[args[1], index]);
                value = self.select(is_second, second, value);
            }
            lanes.push(value);
        }
        self.compose(ty, &lanes)
    }
}
