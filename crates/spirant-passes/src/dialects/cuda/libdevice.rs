//! The functions of libdevice that C's library lacks. The `builtins` pass has the others, such as `__nv_sinf`.

use super::emitter::Emitter;
use super::intrinsics::get_mnemonic;
use spirant_grammar::spirv::OpenclStd100Op as OpenClOp;
use spirant_ir::{BinOp, CastOp, Flags, FloatPredicate, IntPredicate, Intrinsic, Op, Result, SpirvOp, Ty, Value, bail};

pub(super) enum Function {
    /// A PTX instruction, by its mnemonic.
    Instruction(String),
    /// An `OpenCL.std` instruction with these parameters.
    OpenCl(OpenClOp, &'static [Ty]),
    /// A native instruction on `float` and its precise form, with the parameter count.
    Approximation([OpenClOp; 2], usize),
    /// `llvm.is.fpclass` with this mask.
    Classification(Ty, i64),
    /// `hypot` of this many arguments or `cbrt` of one, and whether the result is the reciprocal of that.
    Root(Ty, usize, bool),
    /// Stores the results of two functions.
    SinCos(Ty, [Intrinsic; 2]),
    BitCast(Ty),
    SignBit(Ty),
    /// `ilogb`, which is `INT_MIN` for zero and for a NaN. OpenCL leaves those results to the device.
    Exponent(Ty),
    FindFirstSet(Ty),
    PermuteBytes,
    /// The low or high half of a `double`.
    Word {
        is_high: bool,
    },
    PackWords,
}

const INSTRUCTIONS: [(&str, &str); 29] = [
    ("min", "min.s32"),
    ("max", "max.s32"),
    ("umin", "min.u32"),
    ("umax", "max.u32"),
    ("llmin", "min.s64"),
    ("llmax", "max.s64"),
    ("ullmin", "min.u64"),
    ("ullmax", "max.u64"),
    ("mul24", "mul24.lo.s32"),
    ("umul24", "mul24.lo.u32"),
    ("mulhi", "mul.hi.s32"),
    ("umulhi", "mul.hi.u32"),
    ("mul64hi", "mul.hi.s64"),
    ("umul64hi", "mul.hi.u64"),
    ("sad", "sad.s32"),
    ("usad", "sad.u32"),
    ("brev", "brev.b32"),
    ("brevll", "brev.b64"),
    ("clz", "clz.b32"),
    ("clzll", "clz.b64"),
    ("popc", "popc.b32"),
    ("popcll", "popc.b64"),
    ("saturatef", "cvt.sat.f32"),
    ("half2float", "cvt.f32.f16"),
    ("rcp64h", "rcp.approx.ftz.f64"),
    ("fast_fdividef", "div.approx.f32"),
    ("fast_sinf", "sin.approx.f32"),
    ("fast_cosf", "cos.approx.f32"),
    ("fast_log2f", "lg2.approx.f32"),
];

/// The types in the names of conversions, each with its abbreviation in the names of intrinsics.
const TYPE_NAMES: [(&str, &str); 7] =
    [("float", "f"), ("double", "d"), ("half", "h"), ("int", "i"), ("uint", "ui"), ("ll", "ll"), ("ull", "ull")];

/// Returns the function `__nv_NAME`.
pub(super) fn find_function(name: &str) -> Option<Function> {
    use {Function::*, OpenClOp::*};
    const IS_NAN: i64 = 0x3;
    const IS_INFINITE: i64 = 0x204;
    const IS_FINITE: i64 = 0x1f8;
    const WORDS: &[Ty] = &[Ty::I32; 2];
    let (stem, ty) = name.strip_suffix('f').map_or((name, Ty::DOUBLE), |stem| (stem, Ty::FLOAT));
    Some(match (name, stem) {
        _ if let Some(row) = INSTRUCTIONS.iter().find(|row| row.0 == name) => Instruction(row.1.into()),
        ("hadd", _) => OpenCl(s_hadd, WORDS),
        ("uhadd", _) => OpenCl(u_hadd, WORDS),
        ("rhadd", _) => OpenCl(s_rhadd, WORDS),
        ("urhadd", _) => OpenCl(u_rhadd, WORDS),
        ("powif", _) => OpenCl(pown, &[Ty::FLOAT, Ty::I32]),
        ("powi", _) => OpenCl(pown, &[Ty::DOUBLE, Ty::I32]),
        ("fast_expf", _) => Approximation([native_exp, exp], 1),
        ("fast_exp10f", _) => Approximation([native_exp10, exp10], 1),
        ("fast_logf", _) => Approximation([native_log, log], 1),
        ("fast_log10f", _) => Approximation([native_log10, log10], 1),
        ("fast_tanf", _) => Approximation([native_tan, tan], 1),
        ("fast_powf", _) => Approximation([native_powr, powr], 2),
        ("fast_sincosf", _) => SinCos(ty, [Intrinsic::Sin, Intrinsic::Cos]),
        (_, "sincospi") => SinCos(ty, [Intrinsic::SinPi, Intrinsic::CosPi]),
        ("isnanf" | "isnand", _) => Classification(ty, IS_NAN),
        ("isinff" | "isinfd", _) => Classification(ty, IS_INFINITE),
        ("finitef" | "isfinited", _) => Classification(ty, IS_FINITE),
        ("signbitf" | "signbitd", _) => SignBit(ty),
        (_, "ilogb") => Exponent(ty),
        (_, "rcbrt") => Root(ty, 1, true),
        (_, "rhypot") => Root(ty, 2, true),
        (_, "norm3d" | "rnorm3d") => Root(ty, 3, name.starts_with('r')),
        (_, "norm4d" | "rnorm4d") => Root(ty, 4, name.starts_with('r')),
        ("float_as_int" | "float_as_uint", _) => BitCast(Ty::FLOAT),
        ("int_as_float" | "uint_as_float", _) => BitCast(Ty::I32),
        ("double_as_longlong", _) => BitCast(Ty::DOUBLE),
        ("longlong_as_double", _) => BitCast(Ty::I64),
        ("ffs", _) => FindFirstSet(Ty::I32),
        ("ffsll", _) => FindFirstSet(Ty::I64),
        ("byte_perm", _) => PermuteBytes,
        ("double2loint" | "double2hiint", _) => Word { is_high: name == "double2hiint" },
        ("hiloint2double", _) => PackWords,
        _ => Instruction(get_mnemonic(&get_rounding_intrinsic(name)?)),
    })
}

/// Returns the intrinsic of a function with a rounding mode: `add.rp.f` for `fadd_ru`, `f2i.rz` for `float2int_rz`.
fn get_rounding_intrinsic(name: &str) -> Option<String> {
    let (stem, mode) = name.rsplit_once('_')?;
    let mode = [("rn", "rn"), ("rz", "rz"), ("ru", "rp"), ("rd", "rm")].into_iter().find(|row| row.0 == mode)?.1;
    if let Some((from, to)) = stem.split_once('2') {
        let [from, to] = [from, to].map(|name| TYPE_NAMES.iter().find(|row| row.0 == name));
        return Some(format!("{}2{}.{mode}", from?.1, to?.1));
    }
    let (ty, operation) = match stem {
        "fmaf" | "fmaf_ieee" => ("f", "fma"),
        "fma" => ("d", "fma"),
        _ => stem.split_at_checked(1)?,
    };
    let is_known = matches!(ty, "f" | "d") && ["add", "sub", "mul", "div", "rcp", "sqrt", "fma"].contains(&operation);
    is_known.then(|| format!("{operation}.{mode}.{ty}"))
}

impl Emitter<'_, '_, '_, '_> {
    pub(super) fn expand_libdevice_function(&mut self, function: Function, args: &[Value]) -> Result<Option<Value>> {
        Ok(Some(match function {
            Function::Instruction(mnemonic) => self.expand_instruction(&mnemonic, args)?,
            Function::OpenCl(op, params) => {
                let args = self.check_args(args, [params[0], params[1]])?;
                self.build_opencl(op, &args)
            }
            Function::Approximation(ops, count) => {
                self.check_uniform_args(args, Ty::FLOAT, count)?;
                self.build_approximation(ops, args)
            }
            Function::Classification(ty, mask) => {
                let operands = [self.check_args(args, [ty])?[0], self.int(Ty::I32, mask)];
                let is_in_class = self.intrinsic(Intrinsic::IsFpClass, Ty::I1, &operands);
                self.resize(is_in_class, Ty::I32, false)
            }
            Function::Root(ty, count, is_reciprocal) => {
                self.check_uniform_args(args, ty, count)?;
                let root = match *args {
                    [only] => self.build_opencl(OpenClOp::cbrt, &[only]),
                    _ => args[1..].iter().fold(args[0], |norm, &arg| self.build_opencl(OpenClOp::hypot, &[norm, arg])),
                };
                let one = self.make_float(ty, 1.0);
                if is_reciprocal { self.binary(BinOp::FDiv, one, root) } else { root }
            }
            Function::SinCos(ty, functions) => {
                let [angle, pointers @ ..] = self.check_args(args, [ty, Ty::ptr(0), Ty::ptr(0)])?;
                for (function, pointer) in functions.into_iter().zip(pointers) {
                    let result = match function {
                        Intrinsic::Sin => self.expand_instruction("sin.approx.f32", &[angle])?,
                        Intrinsic::Cos => self.expand_instruction("cos.approx.f32", &[angle])?,
                        _ => self.build_intrinsic(function, &[angle]),
                    };
                    let align = self.pool.abi_align(ty);
                    self.store(result, pointer, align, Flags::empty());
                }
                return Ok(None);
            }
            Function::BitCast(ty) => self.check_args(args, [ty])?[0],
            Function::SignBit(ty) => {
                let [number] = self.check_args(args, [ty])?;
                let bits = self.cast(CastOp::Bitcast, number, Ty::int(ty.bits()));
                let is_negative = self.icmp_imm(IntPredicate::Slt, bits, 0);
                self.resize(is_negative, Ty::I32, false)
            }
            Function::Exponent(ty) => {
                let ([number], zero) = (self.check_args(args, [ty])?, self.zero(ty));
                let exponent = self.inst(Op::Spirv(SpirvOp::OpenCl(OpenClOp::ilogb as u16)), Ty::I32, &[number]);
                let (has_none, minimum) =
                    (self.fcmp(FloatPredicate::Ueq, number, zero), self.int(Ty::I32, i32::MIN.into()));
                self.select(has_none, minimum, exponent)
            }
            Function::FindFirstSet(ty) => {
                let ([bits], is_zero_poison) = (self.check_args(args, [ty])?, self.zero(Ty::I1));
                let index = self.build_intrinsic(Intrinsic::Cttz, &[bits, is_zero_poison]);
                let (is_zero, position) =
                    (self.icmp_imm(IntPredicate::Eq, bits, 0), self.binary_imm(BinOp::Add, index, 1));
                let result = self.select(is_zero, bits, position);
                self.resize(result, Ty::I32, false)
            }
            Function::PermuteBytes => {
                let [low, high, selectors] = self.check_args(args, [Ty::I32; 3])?;
                let selectors = self.binary_imm(BinOp::And, selectors, 0x7777);
                self.expand_instruction("prmt.b32", &[low, high, selectors])?
            }
            Function::Word { is_high } => self.extract_word(args, is_high)?,
            Function::PackWords => {
                self.check_args(args, [Ty::I32; 2]).map(|[high, low]| self.pack_words([low, high]))?
            }
        }))
    }

    fn check_uniform_args(&self, args: &[Value], ty: Ty, count: usize) -> Result<()> {
        if args.len() != count || args.iter().any(|&arg| self.type_of(arg) != ty) {
            bail!(Invalid, "expected {count} arguments of type {}", spirant_ir::print::ty(self.pool, ty));
        }
        Ok(())
    }
}
