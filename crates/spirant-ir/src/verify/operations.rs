//! The types of operands and results, for all but phis and terminators.

use super::Checker;
use crate::{CastOp, Op, Result, Ty, Value, ValueKind, bail};

const INTEGERS: &str = "an integer or a vector of integers";
const FLOATS: &str = "a float or a vector of floats";

impl Checker<'_> {
    /// Checks an instruction or a constant expression whose result has the type `ty`.
    #[inline(always)]
    pub(super) fn check_operation(&self, op: &Op, ty: Ty, args: &[Value]) -> Result<()> {
        let result = match *op {
            Op::Binary(op)
                if op.is_float()
                    && let [lhs, rhs] = *args =>
            {
                self.check_operand_pair(lhs, rhs, Ty::is_float, FLOATS)?
            }
            Op::Binary(_) if let [lhs, rhs] = *args => self.check_operand_pair(lhs, rhs, Ty::is_int, INTEGERS)?,
            Op::FNeg if let [value] = *args => {
                let actual = self.type_of(value);
                self.check_type_class("operand 1", actual, actual.is_float(), FLOATS)?
            }
            Op::Cast(op) if let [value] = *args => self.check_cast(op, self.type_of(value), ty)?,
            Op::ICmp(_) if let [lhs, rhs] = *args => {
                let accepts = |ty: Ty| ty.is_int() || self.is_address(ty);
                self.check_operand_pair(lhs, rhs, accepts, "an integer, a pointer, or a vector of either")?
                    .with_scalar(Ty::I1)
            }
            Op::FCmp(_) if let [lhs, rhs] = *args => {
                self.check_operand_pair(lhs, rhs, Ty::is_float, FLOATS)?.with_scalar(Ty::I1)
            }
            Op::Select if let [condition, if_true, if_false] = *args => {
                self.check_select(condition, if_true, if_false)?
            }
            Op::Freeze | Op::Copy if let [value] = *args => self.check_first_class("operand 1", self.type_of(value))?,
            Op::ExtractElement if let [vector, index] = *args => self.check_vector_index(vector, index)?.scalar(),
            Op::InsertElement if let [vector, element, index] = *args => {
                let vector = self.check_vector_index(vector, index)?;
                self.check_type("inserted element", self.type_of(element), vector.scalar())?;
                vector
            }
            Op::ShuffleVector if let [first, second, ref mask @ ..] = *args => {
                self.check_shuffle(first, second, mask, ty)?
            }
            Op::ExtractValue if let [aggregate, ref path @ ..] = *args => self.check_member_path(aggregate, path)?,
            Op::InsertValue if let [aggregate, member, ref path @ ..] = *args => {
                self.check_type("inserted value", self.type_of(member), self.check_member_path(aggregate, path)?)?;
                self.type_of(aggregate)
            }
            Op::Alloca { allocated, .. } if let [count] = *args => self.check_alloca(allocated, count, ty)?,
            Op::Load { atomic, .. } if let [pointer] = *args => self.check_load(ty, pointer, atomic)?,
            Op::Store { atomic, .. } if let [value, pointer] = *args => self.check_store(value, pointer, atomic)?,
            Op::Gep { source } if let [base, ref indices @ ..] = *args => self.check_gep(source, base, indices)?,
            Op::AtomicRmw { op, atomic, .. } if let [pointer, value] = *args => {
                self.check_atomic_rmw(op, atomic, pointer, value)?
            }
            Op::CmpXchg { atomic, failure, .. } if let [pointer, expected, new] = *args => {
                self.check_compare_exchange([atomic.ordering, failure], [pointer, expected, new], ty)?
            }
            Op::Fence(atomic) if args.is_empty() => self.check_fence(atomic)?,
            Op::VaArg if let [list] = *args => {
                self.check_pointer("va_list", self.type_of(list))?;
                self.check_sized("result", ty)?
            }
            Op::Call { signature } if let [callee, ref arguments @ ..] = *args => {
                self.check_call(signature, callee, arguments)?
            }
            Op::Intrinsic { id, .. } => self.check_intrinsic(id, ty, args)?,
            Op::Debug(_) if let [variable, expression, ref values @ ..] = *args => {
                self.check_debug_record(variable, expression, values)?
            }
            Op::Spirv(_) => {
                self.scope.needs_dominance_check.set(true);
                ty
            }
            Op::SelectionMerge if args.len() == 1 => Ty::VOID,
            Op::LoopMerge if args.len() == 2 => Ty::VOID,
            Op::LoadBuiltin(_) | Op::SymbolAddress(_) | Op::SymbolValue(_) if args.is_empty() => ty,
            Op::TypedPointer { storage: crate::PointerStorage::Constant, .. } if let [pointer] = *args => {
                self.check_pointer("operand 1", self.type_of(pointer)).map(|_| Ty::ptr(2))?
            }
            Op::TypedPointer { .. } if let [pointer] = *args => {
                self.check_pointer("operand 1", self.type_of(pointer))?
            }
            Op::Phi => bail!(Invalid, "a phi must precede all other instructions of its block"),
            _ if op.is_terminator() => bail!(Invalid, "a terminator must be the last instruction of its block"),
            _ => bail!(Invalid, "invalid operand count {} for this operation", args.len()),
        };
        self.check_type("result", ty, result)
    }

    /// Returns the common type of `lhs` and `rhs`, which must satisfy `accepts`.
    #[inline(always)]
    fn check_operand_pair(&self, lhs: Value, rhs: Value, accepts: impl Fn(Ty) -> bool, expected: &str) -> Result<Ty> {
        let ty = self.type_of(lhs);
        self.check_type_class("operand 1", ty, accepts(ty), expected)?;
        self.check_type("operand 2", self.type_of(rhs), ty)?;
        Ok(ty)
    }

    #[inline(always)]
    fn check_cast(&self, op: CastOp, from: Ty, to: Ty) -> Result<Ty> {
        let (ints, floats) = (from.is_int() && to.is_int(), from.is_float() && to.is_float());
        let (is_valid, rule) = match op {
            CastOp::Trunc => (ints && from.bits() > to.bits(), "an integer to a narrower one"),
            CastOp::ZExt | CastOp::SExt => (ints && from.bits() < to.bits(), "an integer to a wider one"),
            CastOp::FpTrunc => (floats && from.bits() > to.bits(), "a float to a narrower one"),
            CastOp::FpExt => (floats && from.bits() < to.bits(), "a float to a wider one"),
            CastOp::FpToUi | CastOp::FpToSi => (from.is_float() && to.is_int(), "a float to an integer"),
            CastOp::UiToFp | CastOp::SiToFp => (from.is_int() && to.is_float(), "an integer to a float"),
            CastOp::PtrToInt => (self.is_address(from) && to.is_int(), "a pointer to an integer"),
            CastOp::IntToPtr => (from.is_int() && self.is_address(to), "an integer to a pointer"),
            CastOp::AddrSpaceCast => {
                (self.is_address_space_cast(from, to), "a pointer to one in another address space")
            }
            CastOp::Bitcast if from.is_ptr() || to.is_ptr() => {
                (self.is_valid_bitcast(from, to), "a pointer to a pointer in the same address space")
            }
            CastOp::Bitcast => (self.is_valid_bitcast(from, to), "a number or vector to one of the same size"),
        };
        let rule = match is_valid {
            true if op == CastOp::Bitcast || from.lanes() == to.lanes() => return Ok(to),
            true => "a vector to one with the same lane count",
            false => rule,
        };
        bail!(
            Invalid,
            "invalid {} from {} to {}: expected a conversion from {rule}",
            op.name(),
            self.display_type(from),
            self.display_type(to)
        )
    }

    fn is_address_space_cast(&self, from: Ty, to: Ty) -> bool {
        self.is_address(from) && self.is_address(to) && !(from.is_ptr() && from.scalar() == to.scalar())
    }

    fn is_valid_bitcast(&self, from: Ty, to: Ty) -> bool {
        let lanes = [from, to].map(|ty| ty.lanes().max(1));
        if from.bits() != 0 {
            from.bits() * lanes[0] == to.bits() * lanes[1]
        } else if from.is_ptr() && to.is_ptr() {
            from.scalar() == to.scalar() && lanes[0] == lanes[1]
        } else {
            self.is_address(from) && self.is_address(to) && !from.is_vector() && !to.is_vector()
        }
    }

    #[inline(always)]
    fn check_select(&self, condition: Value, if_true: Value, if_false: Value) -> Result<Ty> {
        let (condition, ty) = (self.type_of(condition), self.check_first_class("operand 2", self.type_of(if_true))?);
        self.check_type("operand 3", self.type_of(if_false), ty)?;
        let is_valid = condition == Ty::I1 || condition == ty.with_scalar(Ty::I1);
        self.check_type_class(
            "condition",
            condition,
            is_valid,
            "i1, or a vector of i1 with the lane count of the other operands",
        )?;
        Ok(ty)
    }

    #[inline(always)]
    fn check_vector_index(&self, vector: Value, index: Value) -> Result<Ty> {
        self.check_integer("index", index)?;
        let ty = self.type_of(vector);
        self.check_type_class("operand 1", ty, ty.is_vector(), "a vector")
    }

    fn check_shuffle(&self, first: Value, second: Value, mask: &[Value], ty: Ty) -> Result<Ty> {
        let source = self.check_operand_pair(first, second, Ty::is_vector, "a vector")?;
        let lanes = 2 * source.lanes();
        let is_valid_lane = |&lane: &Value| lane.is_literal_below(lanes) | (lane == Value::POISON_LANE);
        // Without an early exit, the loop is vectorized.
        if !mask.iter().fold(true, |is_valid, lane| is_valid & is_valid_lane(lane)) {
            let index = mask.iter().take_while(|lane| is_valid_lane(lane)).count();
            bail!(
                Invalid,
                "mask element {}: expected poison or an index below {lanes}, found {}",
                index + 1,
                mask[index].index()
            );
        }
        let is_valid = ty.is_vector() && ty.lanes() as usize == mask.len();
        self.check_type_class("result", ty, is_valid, "a vector with the lane count of the mask")?;
        Ok(ty.with_scalar(source))
    }

    /// Returns the type that the indices of an `extractvalue` or `insertvalue` select.
    fn check_member_path(&self, aggregate: Value, path: &[Value]) -> Result<Ty> {
        if path.is_empty() {
            bail!(Invalid, "expected at least one member index, found none");
        }
        path.iter().try_fold(self.type_of(aggregate), |ty, index| {
            self.check_type_class("indexed operand", ty, self.pool.is_aggregate(ty), "an array or a struct")?;
            let ValueKind::Literal(index) = index.kind() else {
                bail!(Invalid, "member index: expected a literal, found a value")
            };
            self.check_member_index(ty, index.into())
        })
    }

    /// Returns the type of the member of `ty` at `index`.
    pub(super) fn check_member_index(&self, ty: Ty, index: u64) -> Result<Ty> {
        match self.pool.member(ty, index) {
            Some(member) if index < self.pool.member_count(ty) => Ok(member),
            _ => bail!(Invalid, "index {index} is out of range for {}", self.display_type(ty)),
        }
    }

    fn check_debug_record(&self, variable: Value, expression: Value, values: &[Value]) -> Result<Ty> {
        self.check_type("debug record variable", self.type_of(variable), Ty::METADATA)?;
        self.check_type("debug record expression", self.type_of(expression), Ty::METADATA)?;
        for &value in values {
            let ty = self.type_of(value);
            self.check_argument_type("debug record value", ty, ty == Ty::TOKEN)?;
        }
        Ok(Ty::VOID)
    }
}
