//! Functions of the C library and the C++ ABI, by their plain names. Compilers emit calls of them for `__builtin_*`,
//! for loop idioms and in virtual tables, and no OpenCL driver defines them.
//!
//! A declaration is one of these functions only if it has the standard prototype.

use super::expander::{Arg, Expander};
use super::instruction::find_opencl_op;
use spirant_grammar::spirv::OpenclStd100Op as OpenClOp;
use spirant_ir::{Align, BinOp, BlockId, Builder, CastOp, Flags, IntPredicate, Intrinsic, Op, Result, Ty, Value};

#[derive(Clone, Copy)]
pub(super) enum LibraryFunction {
    OpenCl(OpenClOp),
    Intrinsic(Intrinsic),
    /// `scalbln`, whose exponent is a `long`.
    ScaleByLong,
    /// `sincos`, which stores both results.
    SinCos,
    Abs,
    /// `memcpy`, `memmove` or `memset`.
    WriteMemory(Intrinsic),
    /// `memcmp`, `bcmp`, `strcmp` or `strncmp`.
    Compare {
        is_string: bool,
    },
    FindByte,
    StringLength,
    /// A function that does not return.
    Trap,
}

/// Returns the function and its prototype for the name of the `double` variant. See [`matches_prototype`].
fn resolve_math_name(name: &str) -> Option<(LibraryFunction, &'static str)> {
    use LibraryFunction::OpenCl;
    let prototype = match name {
        "acos" | "acosh" | "acospi" | "asin" | "asinh" | "asinpi" | "atan" | "atanh" | "atanpi" | "cbrt" | "ceil"
        | "cos" | "cosh" | "cospi" | "erf" | "erfc" | "exp" | "exp10" | "exp2" | "expm1" | "fabs" | "floor"
        | "lgamma" | "log" | "log10" | "log1p" | "log2" | "logb" | "rint" | "round" | "rsqrt" | "sin" | "sinh"
        | "sinpi" | "sqrt" | "tan" | "tanh" | "tanpi" | "tgamma" | "trunc" => "FF",
        "atan2" | "atan2pi" | "copysign" | "fdim" | "fmax" | "fmin" | "fmod" | "hypot" | "nextafter" | "pow"
        | "powr" | "remainder" => "FFF",
        "fma" => "FFFF",
        "ilogb" => "wF",
        "ldexp" => "FFw",
        "frexp" | "modf" | "lgamma_r" => "FFp",
        "remquo" => "FFFp",
        _ => {
            return Some(match name {
                "nearbyint" | "roundeven" => (OpenCl(OpenClOp::rint), "FF"),
                "scalbn" => (OpenCl(OpenClOp::ldexp), "FFw"),
                "scalbln" => (LibraryFunction::ScaleByLong, "FFn"),
                "sincos" => (LibraryFunction::SinCos, "vFpp"),
                "lrint" | "llrint" => (LibraryFunction::Intrinsic(Intrinsic::LRint), "nF"),
                "lround" | "llround" => (LibraryFunction::Intrinsic(Intrinsic::LRound), "nF"),
                "fmaximum" => (LibraryFunction::Intrinsic(Intrinsic::Maximum), "FFF"),
                "fminimum" => (LibraryFunction::Intrinsic(Intrinsic::Minimum), "FFF"),
                "fmaximum_num" => (LibraryFunction::Intrinsic(Intrinsic::MaximumNum), "FFF"),
                "fminimum_num" => (LibraryFunction::Intrinsic(Intrinsic::MinimumNum), "FFF"),
                _ => return None,
            });
        }
    };
    Some((OpenCl(find_opencl_op(name)?), prototype))
}

fn resolve_other_name(name: &str) -> Option<(LibraryFunction, &'static str)> {
    use LibraryFunction::{Abs, Compare, FindByte, StringLength, Trap, WriteMemory};
    Some(match name {
        "abs" | "labs" | "llabs" => (Abs, "nn"),
        "memcpy" => (WriteMemory(Intrinsic::Memcpy), "pppn"),
        "memmove" => (WriteMemory(Intrinsic::Memmove), "pppn"),
        "memset" => (WriteMemory(Intrinsic::Memset), "ppwn"),
        "memcmp" | "bcmp" => (Compare { is_string: false }, "wppn"),
        "strcmp" => (Compare { is_string: true }, "wpp"),
        "strncmp" => (Compare { is_string: true }, "wppn"),
        "memchr" => (FindByte, "ppwn"),
        "strlen" => (StringLength, "np"),
        "__cxa_pure_virtual" | "__cxa_deleted_virtual" | "_ZSt9terminatev" | "abort" => (Trap, "v"),
        _ => return None,
    })
}

/// Whether `types`, the result and then the parameters, match a prototype with one character for each: `F` is
/// `float_type`, `w` is `i32`, `n` is `i32` or `i64`, `p` is a pointer and `v` is void.
fn matches_prototype(prototype: &str, float_type: Ty, result: Ty, params: &[Ty]) -> bool {
    prototype.len() == 1 + params.len()
        && prototype.bytes().zip([result].iter().chain(params)).all(|(letter, &ty)| match letter {
            b'F' => ty == float_type,
            b'w' => ty == Ty::I32,
            b'n' => ty == Ty::I32 || ty == Ty::I64,
            b'p' => ty.is_ptr() && !ty.is_vector(),
            _ => ty == Ty::VOID,
        })
}

/// Returns the library function that has this name, result type and parameter types.
pub(super) fn resolve_declaration(name: &str, result: Ty, params: &[Ty]) -> Option<LibraryFunction> {
    let float_name = if name == "lgammaf_r" { Some("lgamma_r") } else { name.strip_suffix('f') };
    let candidates = [
        (resolve_other_name(name), Ty::VOID),
        (resolve_math_name(name), Ty::DOUBLE),
        (float_name.and_then(resolve_math_name), Ty::FLOAT),
    ];
    candidates.into_iter().find_map(|(candidate, float_type)| {
        candidate.filter(|it| matches_prototype(it.1, float_type, result, params)).map(|it| it.0)
    })
}

impl LibraryFunction {
    /// `ty` and `args` must match the function's prototype.
    pub fn expand_call(self, x: &mut Expander, ty: Ty, args: &[Arg]) -> Result<Value> {
        let values = &*x.arena.alloc_slice_fill_iter(args.iter().map(|arg| arg.value));
        Ok(match self {
            Self::OpenCl(op) => x.build_opencl(op, ty, args)?,
            Self::Intrinsic(id) => x.intrinsic(id, ty, values),
            Self::ScaleByLong => x.intrinsic(Intrinsic::Ldexp, ty, values),
            Self::SinCos => {
                let sine = x.build_opencl(OpenClOp::sincos, args[0].ty, &[args[0], args[2]])?;
                x.build_store(sine, args[1])?
            }
            Self::Abs => {
                let is_min_poison = x.zero(Ty::I1);
                x.intrinsic(Intrinsic::Abs, args[0].ty, &[values[0], is_min_poison])
            }
            Self::WriteMemory(id) => {
                let source = if id == Intrinsic::Memset { x.resize(values[1], Ty::I8, false) } else { values[1] };
                let is_volatile = x.zero(Ty::I1);
                x.intrinsic(id, Ty::VOID, &[values[0], source, values[2], is_volatile]);
                x.cast(CastOp::AddrSpaceCast, values[0], ty)
            }
            Self::Compare { is_string } => {
                let zero = x.zero(Ty::I32);
                build_byte_loop(x, values.get(2).copied(), zero, |x, index| {
                    let [first, second] = [values[0], values[1]].map(|pointer| load_byte(x, pointer, index));
                    let difference = x.sub(first, second);
                    let mut is_done = x.icmp_imm(IntPredicate::Ne, difference, 0);
                    if is_string {
                        let is_terminator = x.icmp_imm(IntPredicate::Eq, first, 0);
                        is_done = x.or(is_done, is_terminator);
                    }
                    (is_done, difference)
                })
            }
            Self::FindByte => {
                let (null, needle) = (x.zero(ty), x.binary_imm(BinOp::And, values[1], 0xff));
                build_byte_loop(x, Some(values[2]), null, |x, index| {
                    let (byte, address) = (load_byte(x, values[0], index), x.gep(Ty::I8, values[0], index));
                    (x.icmp(IntPredicate::Eq, byte, needle), x.cast(CastOp::AddrSpaceCast, address, ty))
                })
            }
            Self::StringLength => {
                let zero = x.zero(ty);
                build_byte_loop(x, None, zero, |x, index| {
                    let byte = load_byte(x, values[0], index);
                    (x.icmp_imm(IntPredicate::Eq, byte, 0), x.resize(index, ty, false))
                })
            }
            Self::Trap => x.intrinsic(Intrinsic::Trap, Ty::VOID, &[]),
        })
    }
}

/// Loads `pointer[index]` and zero-extends it to `i32`.
pub(crate) fn load_byte(x: &mut Builder, pointer: Value, index: Value) -> Value {
    let address = x.gep(Ty::I8, pointer, index);
    let byte = x.load(Ty::I8, address, Align::ONE, Flags::empty());
    x.resize(byte, Ty::I32, false)
}

/// Builds a loop over the indices below `count`, or over all indices. `build_step` returns an exit condition and the
/// result for that exit. The result is `default` if the loop reaches `count`.
fn build_byte_loop(
    x: &mut Expander,
    count: Option<Value>,
    default: Value,
    build_step: impl FnOnce(&mut Expander, Value) -> (Value, Value),
) -> Value {
    let index_type = x.address_type();
    let count = match count {
        Some(count) => x.resize(count, index_type, false),
        None => x.int(index_type, -1),
    };
    let (entry, [header, step, exit]): (_, [BlockId; 3]) = (x.current_block(), std::array::from_fn(|_| x.new_block()));
    x.br(header);
    x.start_block(header);
    let index = x.inst(Op::Phi, index_type, &[]);
    let is_at_end = x.icmp(IntPredicate::Eq, index, count);
    x.cond_br(is_at_end, exit, step);
    x.start_block(step);
    let (is_done, result) = build_step(x, index);
    let (zero, next) = (x.zero(index_type), x.binary_imm(BinOp::Add, index, 1));
    x.cond_br(is_done, exit, header);
    x.set_args(index, &[zero, entry.into(), next, step.into()]);
    x.start_block(exit);
    let ty = x.type_of(default);
    x.inst(Op::Phi, ty, &[default, header.into(), result, step.into()])
}
