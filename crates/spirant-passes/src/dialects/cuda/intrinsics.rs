//! The `llvm.nvvm.*` intrinsics. An arithmetic one is translated as the PTX instruction that its name spells.

use super::emitter::Emitter;
use super::ptx::{Mnemonic, Source};
use super::warp::{WARP_SIZE, has_warp_prefix};
use crate::builtins::build_work_group_barrier;
use spirant_grammar::spirv::{self, BuiltIn, GroupOperation, MemorySemantics, Scope};
use spirant_ir::{Align, Atomic, BinOp, CastOp, Flags, IntPredicate, Intrinsic, Ordering, Result};
use spirant_ir::{SyncScope, Ty, Value, bail};

const POINTER: Ty = Ty::ptr(0);

/// The hardware features that have no translation, each with the first components of its intrinsics' names.
const UNSUPPORTED_FAMILIES: [(&str, &[&str]); 4] = [
    ("textures and surfaces", &["tex", "tld4", "txq", "texsurf", "suld", "sust", "suq", "istypep"]),
    ("tensor cores", &["wmma", "mma", "wgmma", "ldmatrix", "stmatrix", "tcgen05"]),
    ("asynchronous copies", &["cp", "mbarrier", "tensormap"]),
    ("thread block clusters", &["mapa", "getctarank", "is_explicit_cluster", "clusterlaunchcontrol"]),
];

/// The type suffixes of intrinsics, each with PTX's name.
const TYPE_SUFFIXES: [(&str, &str); 13] = [
    ("f", "f32"),
    ("d", "f64"),
    ("h", "f16"),
    ("s", "s16"),
    ("us", "u16"),
    ("i", "s32"),
    ("ui", "u32"),
    ("ll", "s64"),
    ("ull", "u64"),
    ("v2f16", "f16x2"),
    ("v2bf16", "bf16x2"),
    ("bf", "bf16"),
    ("nan", "NaN"),
];

/// The intrinsics whose names differ from their instructions' by more than a type suffix.
const INSTRUCTION_NAMES: [(&str, &str); 18] = [
    ("floor", "cvt.rmi"),
    ("ceil", "cvt.rpi"),
    ("trunc", "cvt.rzi"),
    // Unlike C's function, it rounds a tie to even.
    ("round", "cvt.rni"),
    ("saturate", "cvt.sat"),
    ("fabs", "abs"),
    ("fmin", "min"),
    ("fmax", "max"),
    ("mulhi", "mul.hi"),
    ("mul24", "mul24.lo"),
    ("prmt", "prmt.b32"),
    ("div.full", "div.full.f32"),
    ("idp4a.s.s", "dp4a.s32.s32"),
    ("idp4a.s.u", "dp4a.s32.u32"),
    ("idp4a.u.s", "dp4a.u32.s32"),
    ("idp4a.u.u", "dp4a.u32.u32"),
    ("ff2f16x2", "cvt.f16x2.f32"),
    ("ff2bf16x2", "cvt.bf16x2.f32"),
];

fn get_ptx_name(suffix: &str) -> &str {
    TYPE_SUFFIXES.iter().find(|row| row.0 == suffix).map_or(suffix, |row| row.1)
}

/// Returns the mnemonic of an arithmetic intrinsic: `add.rz.f32` for `add.rz.f`, `cvt.rni.s32.f32` for `f2i.rn`.
pub(super) fn get_mnemonic(name: &str) -> String {
    let rename = |&(old, new): &(&str, &'static str)| {
        name.strip_prefix(old).filter(|rest| rest.is_empty() || rest.starts_with('.')).map(|rest| (new, rest))
    };
    let (stem, rest) = INSTRUCTION_NAMES
        .iter()
        .find_map(rename)
        .unwrap_or_else(|| name.split_at(name.find('.').unwrap_or(name.len())));
    let modifiers = rest.split('.').skip(1);
    match stem.split_once('2').filter(|&(from, _)| get_ptx_name(from) != from) {
        Some((from, to)) => {
            let [from, to] = [from, to].map(get_ptx_name);
            let suffix = if to.starts_with(['s', 'u']) { "i" } else { "" };
            let add_suffix = |it: &str| format!(".{it}{}", if it.len() == 2 { suffix } else { "" });
            format!("cvt{}.{to}.{from}", modifiers.map(add_suffix).collect::<String>())
        }
        None => [stem].into_iter().chain(modifiers.map(get_ptx_name)).collect::<Vec<_>>().join("."),
    }
}

impl Emitter<'_, '_, '_, '_> {
    /// Expands a call of `llvm.nvvm.NAME`. Returns `None` if it has no result.
    pub(super) fn expand_intrinsic(&mut self, name: &str, ty: Ty, args: &[Value]) -> Result<Option<Value>> {
        if let Some(register) = name.strip_prefix("read.ptx.sreg.") {
            return self.read_special_register(&register.replace("lanemask.", "lanemask_")).map(Some);
        } else if has_warp_prefix(name) {
            return self.expand_warp_operation(name, args);
        }
        let parts: Vec<_> = name.split('.').collect();
        if let Some((family, _)) = UNSUPPORTED_FAMILIES.iter().find(|row| row.1.contains(&parts[0])) {
            bail!(Unsupported, "{family} are unsupported");
        }
        Ok(Some(match parts[..] {
            ["barrier0" | "barrier" | "bar", ..] => return self.expand_barrier(&parts, ty, args),
            ["membar" | "fence", ..] => return self.build_fence(Mnemonic::parse(name)).map(|()| None),
            // Each of these may do nothing.
            ["nanosleep" | "prefetch" | "prefetchu" | "applypriority" | "discard", ..] => return Ok(None),
            ["exit"] => {
                self.intrinsic(Intrinsic::Trap, Ty::VOID, &[]);
                return Ok(None);
            }
            ["atomic", "load", operation, ..] => self.expand_atomic(operation, SyncScope::Device, ty, args)?,
            ["atomic", operation, "gen", _, level @ ("cta" | "sys"), ..] => {
                let scope = if level == "cta" { SyncScope::WorkGroup } else { SyncScope::System };
                self.expand_atomic(operation, scope, ty, args)?
            }
            ["ldg" | "ldu", "global", ..] if ty.is_primitive() => {
                let [pointer, align] = self.check_args(args, [POINTER, Ty::I32])?;
                let align = Align::from_bytes(self.pool.as_bits(align).unwrap_or(1).max(1))?;
                self.load(ty, pointer, align, Flags::empty())
            }
            ["ptr", _, "to", ..] if ty.is_ptr() && !ty.is_vector() => {
                let [pointer] = self.check_args(args, [POINTER])?;
                self.cast(CastOp::AddrSpaceCast, pointer, ty)
            }
            ["move" | "bitcast", ..] => self.check_args(args, [args.first().map_or(ty, |&it| self.type_of(it))])?[0],
            ["d2i", half @ ("lo" | "hi")] => self.extract_word(args, half == "hi")?,
            [name @ ("fshl" | "fshr"), "clamp", ..] => {
                let [high, low, amount] = self.check_args(args, [Ty::I32; 3])?;
                self.expand_instruction(&format!("shf.{}.clamp.b32", &name[3..]), &[low, high, amount])?
            }
            ["lohi", "i2d"] => self.check_args(args, [Ty::I32; 2]).map(|words| self.pack_words(words))?,
            _ => self.expand_instruction(&get_mnemonic(name), args)?,
        }))
    }

    /// Builds the PTX instruction `mnemonic` on the arguments of a call.
    pub(super) fn expand_instruction(&mut self, mnemonic: &str, args: &[Value]) -> Result<Value> {
        self.build_instruction(mnemonic, &args.iter().map(|&arg| Source::Register(arg)).collect::<Vec<_>>())
    }

    /// Returns the high or low half of the `double` in `args`.
    pub(super) fn extract_word(&mut self, args: &[Value], is_high: bool) -> Result<Value> {
        let [number] = self.check_args(args, [Ty::DOUBLE])?;
        let words = self.cast(CastOp::Bitcast, number, Ty::I32.with_lanes(2));
        Ok(self.extract(words, is_high.into()))
    }

    /// Returns the `double` with this low and this high half.
    pub(super) fn pack_words(&mut self, words: [Value; 2]) -> Value {
        let vector = self.compose(Ty::I32.with_lanes(2), &words);
        self.cast(CastOp::Bitcast, vector, Ty::DOUBLE)
    }

    /// Reads a special register, by its name in PTX without the `%`. None of them needs a subgroup.
    pub(super) fn read_special_register(&mut self, name: &str) -> Result<Value> {
        let (stem, axis) = name.split_once('.').unwrap_or((name, ""));
        let variable = match stem {
            "tid" => Some(BuiltIn::LocalInvocationId),
            "ntid" => Some(BuiltIn::WorkgroupSize),
            "ctaid" => Some(BuiltIn::WorkgroupId),
            "nctaid" => Some(BuiltIn::NumWorkgroups),
            _ => None,
        };
        if let (Some(variable), &[axis @ b'x'..=b'z']) = (variable, axis.as_bytes()) {
            return Ok(self.load_variable(variable, Some((axis - b'x').into())));
        }
        let divide_thread_index = |x: &mut Self, op| {
            let index = x.load_variable(BuiltIn::LocalInvocationIndex, None);
            x.binary_imm(op, index, WARP_SIZE.into())
        };
        // A lane mask is `pattern << laneid`, or its complement.
        let (pattern, is_inverted) = match name {
            "warpsize" => return Ok(self.int(Ty::I32, WARP_SIZE.into())),
            "laneid" => return Ok(divide_thread_index(self, BinOp::URem)),
            "warpid" => return Ok(divide_thread_index(self, BinOp::UDiv)),
            "lanemask_eq" => (1, false),
            "lanemask_ge" => (-1, false),
            "lanemask_gt" => (-2, false),
            "lanemask_lt" => (-1, true),
            "lanemask_le" => (-2, true),
            "envreg1" | "envreg2" => bail!(Unsupported, "`this_grid` needs a cooperative launch, which is unsupported"),
            _ => bail!(Unsupported, "the special register %{name} is unsupported"),
        };
        let (pattern, lane) = (self.int(Ty::I32, pattern), divide_thread_index(self, BinOp::URem));
        let mask = self.shl(pattern, lane);
        Ok(if is_inverted { self.not(mask) } else { mask })
    }

    /// The number of a barrier does not matter if all threads of the block take part.
    fn expand_barrier(&mut self, name: &[&str], ty: Ty, args: &[Value]) -> Result<Option<Value>> {
        let reduction = match *name {
            ["barrier0"] | ["bar" | "barrier", "sync" | "n"] | ["barrier", "cta", "sync", .., "all"] => None,
            ["barrier0", operation] => {
                let [number] = self.check_args(args, [Ty::I32])?;
                Some((operation, self.icmp_imm(IntPredicate::Ne, number, 0)))
            }
            ["barrier", "cta", "red", operation, .., "all"] => {
                Some((operation, self.check_args(args, [Ty::I32, Ty::I1])?[1]))
            }
            _ => bail!(Unsupported, "expected a barrier for all threads of one block"),
        };
        build_work_group_barrier(self, MemorySemantics::WORKGROUP_MEMORY | MemorySemantics::CROSS_WORKGROUP_MEMORY);
        let Some((operation, predicate)) = reduction else { return Ok(None) };
        let counted = if operation == "and" { self.not(predicate) } else { predicate };
        let operands = [Value::literal(GroupOperation::Reduce as u32), self.resize(counted, Ty::I32, false)];
        let count = self.build_scoped(spirv::Op::GroupIAdd, Ty::I32, Scope::Workgroup, &operands);
        let result = match operation {
            "popc" => return Ok(Some(count)),
            "and" => self.icmp_imm(IntPredicate::Eq, count, 0),
            "or" => self.icmp_imm(IntPredicate::Ne, count, 0),
            _ => bail!(Unsupported, "barrier reduction: expected popc, and or or, found {operation}"),
        };
        Ok(Some(if ty == Ty::I32 { self.resize(result, ty, false) } else { result }))
    }

    fn expand_atomic(&mut self, operation: &str, scope: SyncScope, ty: Ty, args: &[Value]) -> Result<Value> {
        let ty = if matches!(ty, Ty::HALF | Ty::FLOAT | Ty::DOUBLE | Ty::I16 | Ty::I64) { ty } else { Ty::I32 };
        self.build_atomic(operation, Atomic { ordering: Ordering::Monotonic, scope }, ty, true, args)
    }
}
