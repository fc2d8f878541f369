//! The rules for signatures, calls and intrinsics.

use super::{Checker, Indexed, PartOf};
use crate::{Compound, Error, GlobalId, Intrinsic, Result, Ty, Value, bail, error};
use std::fmt::Display;

impl<'c> Checker<'c> {
    #[inline]
    pub(super) fn check_signature(&self, subject: &str, ty: Ty) -> Result<(Ty, &'c [Ty], bool)> {
        self.pool.signature(ty).ok_or_else(|| self.type_error(subject, ty, "a function type"))
    }

    pub(super) fn struct_members(&self, ty: Ty) -> Option<&'c [Ty]> {
        if let Some(Compound::Struct { members, .. }) = self.pool.compound(ty) { Some(members) } else { None }
    }

    /// Whether the global is any of LLVM's intrinsics, known here or not.
    pub(super) fn is_intrinsic(&self, id: GlobalId) -> bool {
        self.module.name(id).starts_with(b"llvm.")
    }

    /// Checks the type of a parameter or argument. Only intrinsics take metadata and tokens.
    #[inline]
    pub(super) fn check_argument_type(&self, subject: impl Display, ty: Ty, to_intrinsic: bool) -> Result<Ty> {
        if to_intrinsic && matches!(ty, Ty::METADATA | Ty::TOKEN) {
            Ok(ty)
        } else {
            self.check_first_class(subject, ty)
        }
    }

    #[inline]
    pub(super) fn check_result_type(&self, ty: Ty, by_intrinsic: bool) -> Result<Ty> {
        if ty == Ty::VOID || by_intrinsic && ty == Ty::TOKEN { Ok(ty) } else { self.check_first_class("result", ty) }
    }

    /// Checks a parameter or argument that is `byval` or `byref`.
    pub(super) fn check_by_value(&self, subject: Indexed, ty: Ty, pointee: Ty) -> Result<Ty> {
        self.check_type_class(
            subject,
            ty,
            ty.is_ptr() && !ty.is_vector(),
            "a pointer, because it is `byval` or `byref`",
        )?;
        self.check_sized(PartOf("pointee type", subject), pointee)
    }

    #[inline(always)]
    pub(super) fn check_call(&self, signature: Ty, callee: Value, arguments: &[Value]) -> Result<Ty> {
        self.check_pointer("callee", self.type_of(callee))?;
        let (result, params, variadic) = self.check_signature("call", signature)?;
        check_argument_count("call", params.len(), variadic, arguments.len())?;
        let to_intrinsic = || self.pool.as_global(callee).is_some_and(|id| self.is_intrinsic(id));
        for (index, &argument) in arguments.iter().enumerate() {
            let (subject, ty) = (Indexed("argument", index), self.type_of(argument));
            self.check_type(subject, ty, params.get(index).copied().unwrap_or(ty))?;
            if !ty.is_primitive() {
                self.check_argument_type(subject, ty, to_intrinsic())?;
            }
        }
        self.check_result_type(result, result == Ty::TOKEN && to_intrinsic())
    }

    #[inline(never)]
    pub(super) fn check_intrinsic(&self, id: Intrinsic, ty: Ty, args: &[Value]) -> Result<Ty> {
        // In most calls, the result and the arguments have one floating-point or integer type.
        let (codes, common_code) = (id.signature().as_bytes(), if ty.is_int() { b'I' } else { b'F' });
        let is_uniform = (ty.is_float() || ty.is_int() && id != Intrinsic::BSwap)
            && codes.len() == args.len() + 1
            && codes[0] == common_code
            && codes[1..].iter().zip(args).all(|(&code, &arg)| code == common_code && self.type_of(arg) == ty);
        if is_uniform { Ok(ty) } else { self.check_intrinsic_signature(id, ty, args) }
    }

    #[inline(never)]
    fn check_intrinsic_signature(&self, id: Intrinsic, ty: Ty, args: &[Value]) -> Result<Ty> {
        let (name, (result_codes, param_codes)) = (IntrinsicName(id), id.split_signature());
        let results = match self.struct_members(ty) {
            _ if result_codes.len() == 1 => std::slice::from_ref(&ty),
            Some(members) if members.len() == result_codes.len() => members,
            _ => {
                return Err(self.type_error(
                    PartOf("result", name),
                    ty,
                    format!("a struct of {} members", result_codes.len()),
                ));
            }
        };
        let fixed_codes = param_codes.strip_suffix(b"*").unwrap_or(param_codes);
        check_argument_count(name, fixed_codes.len(), fixed_codes.len() < param_codes.len(), args.len())?;

        let is_overloaded = |code: &u8| matches!(code, b'I' | b'F' | b'T' | b'J' | b'G' | b'V');
        let overloaded = match fixed_codes.iter().position(is_overloaded) {
            Some(index) => self.type_of(args[index]),
            None => result_codes.iter().position(is_overloaded).map_or(Ty::VOID, |index| results[index]),
        };
        for (index, &arg) in args.iter().enumerate() {
            let (code, actual) = (fixed_codes.get(index).copied().unwrap_or(b'?'), self.type_of(arg));
            self.check_signature_code(PartOf(Indexed("argument", index), name), code, actual, overloaded)?;
            if matches!(code, b'B' | b'W') && self.pool.as_bits(arg).is_none() {
                bail!(Invalid, "argument {} of {name}: expected a constant", index + 1);
            }
        }
        for (&code, &actual) in result_codes.iter().zip(results) {
            self.check_signature_code(PartOf("result", name), code, actual, overloaded)?;
        }
        let (is_valid, expected) = match id {
            Intrinsic::BSwap => (ty.bits().is_multiple_of(16), "an even number of bytes"),
            Intrinsic::SCmp | Intrinsic::UCmp => (ty.bits() >= 2, "at least two bits"),
            _ => return Ok(ty),
        };
        self.check_type_class(PartOf("result", name), ty, is_valid, expected)
    }

    /// Checks `ty` against one character of an intrinsic's signature.
    #[inline(always)]
    fn check_signature_code(&self, subject: impl Display, code: u8, ty: Ty, overloaded: Ty) -> Result<()> {
        let (is_vector, has_same_lanes) = (ty.is_vector(), ty.lanes() == overloaded.lanes());
        let (is_valid, expected) = match code {
            b'I' | b'F' | b'T' | b'J' | b'G' | b'V' if ty != overloaded => {
                return self.check_type(subject, ty, overloaded);
            }
            b'I' => (ty.is_int(), "an integer or a vector of integers"),
            b'F' => (ty.is_float(), "a float or a vector of floats"),
            b'T' => return self.check_first_class(subject, ty).map(drop),
            b'J' => (is_vector && ty.is_int(), "a vector of integers"),
            b'G' => (is_vector && ty.is_float(), "a vector of floats"),
            b'V' => (is_vector, "a vector"),
            b'e' => return self.check_type(subject, ty, overloaded.scalar()),
            b'm' => return self.check_type(subject, ty, overloaded.with_scalar(Ty::I1)),
            b'i' => (has_same_lanes && ty.is_int(), "an integer for each lane"),
            b'f' => (has_same_lanes && ty.is_float(), "a float for each lane"),
            b'P' => (has_same_lanes && ty.is_ptr(), "a pointer for each lane"),
            b'v' => return self.check_type(subject, ty, Ty::VOID),
            b'b' | b'B' => return self.check_type(subject, ty, Ty::I1),
            b'c' => return self.check_type(subject, ty, Ty::I8),
            b'w' => return self.check_type(subject, ty, Ty::I32),
            b'n' | b'W' => (!is_vector && ty.is_int(), "an integer"),
            b'p' => (!is_vector && ty.is_ptr(), "a pointer"),
            b'M' => return self.check_type(subject, ty, Ty::METADATA),
            b'?' => return self.check_argument_type(subject, ty, true).map(drop),
            _ => unreachable!("invalid signature character {}", char::from(code)),
        };
        self.check_type_class(subject, ty, is_valid, expected).map(drop)
    }
}

#[derive(Clone, Copy)]
struct IntrinsicName(Intrinsic);

impl Display for IntrinsicName {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "llvm.{}", self.0.name())
    }
}

#[inline(always)]
fn check_argument_count(callee: impl Display, expected: usize, is_variadic: bool, actual: usize) -> Result<()> {
    let is_valid = actual == expected || actual > expected && is_variadic;
    if is_valid { Ok(()) } else { Err(argument_count_error(callee, expected, is_variadic, actual)) }
}

#[cold]
fn argument_count_error(callee: impl Display, expected: usize, is_variadic: bool, actual: usize) -> Error {
    let (bound, plural) = (if is_variadic { "at least " } else { "" }, if expected == 1 { "" } else { "s" });
    error!(Invalid, "{callee}: expected {bound}{expected} argument{plural}, found {actual}")
}
