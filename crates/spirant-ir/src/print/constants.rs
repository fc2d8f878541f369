//! Constants. Each level writes something before it descends, so a bounded writer ends even a cycle.

use super::instructions::display_mnemonic;
use super::types::write_struct_members;
use super::{Printer, display_name, display_quoted, text_if, write_list};
use crate::{Compound, Constant, Flags, GlobalId, Op, Ty, TyKind, Value, ValueKind, decode_little_endian};
use std::fmt::{self, Display, Formatter};

impl Printer<'_> {
    pub fn display_global_name(&self, id: GlobalId) -> impl Display {
        fmt::from_fn(move |f| match self.module.globals.get(id.index()) {
            Some(global) if global.name.len == 0 => write!(f, "@{}", self.module.display_name(id)),
            Some(global) => write!(f, "@{}", display_name(self.module.bytes(global.name))),
            None => f.write_str("<missing>"),
        })
    }

    /// The type and description of a constant, if the handle is that of one.
    pub fn get_constant(&self, value: Value) -> Option<(Ty, Constant<'_>)> {
        let pool = self.types.pool;
        let count = if value.is_local_constant() { pool.constant_count() } else { self.module.pool.constant_count() };
        (value.index() < count).then(|| pool.constant(value))?.map(|constant| (pool.constant_type(value), constant))
    }

    pub fn display_constant(&self, value: Value) -> impl Display {
        fmt::from_fn(move |f| match self.get_constant(value) {
            Some((ty, constant)) => self.write_constant(f, ty, constant),
            None if matches!(value.kind(), ValueKind::Literal(_)) => value.index().fmt(f),
            None => f.write_str("<missing>"),
        })
    }

    pub fn display_typed_constant(&self, value: Value) -> impl Display {
        fmt::from_fn(move |f| match self.get_constant(value) {
            Some((ty, _)) => write!(f, "{} {}", self.types.display_type(ty), self.display_constant(value)),
            None => self.display_constant(value).fmt(f),
        })
    }

    fn write_constant(&self, f: &mut Formatter, ty: Ty, constant: Constant) -> fmt::Result {
        match constant {
            Constant::Zero if ty == Ty::TOKEN => f.write_str("none"),
            Constant::Zero if ty.is_ptr() && !ty.is_vector() => f.write_str("null"),
            Constant::Zero => f.write_str("zeroinitializer"),
            Constant::Undef => f.write_str("undef"),
            Constant::Poison => f.write_str("poison"),
            Constant::Bits(bits) => write_number(f, ty, &[bits]),
            Constant::Wide(words) => write_number(f, ty, words),
            Constant::Splat(lane) => write!(f, "splat ({})", self.display_typed_constant(lane)),
            Constant::Aggregate(members) => {
                self.write_members(f, ty, members.iter().map(|&it| self.display_typed_constant(it)))
            }
            Constant::Data(bytes) => self.write_data(f, ty, bytes),
            Constant::Global(id) => self.display_global_name(id).fmt(f),
            Constant::Expr { op, flags, args } => self.write_expression(f, op, flags, ty, args),
            Constant::InlineAsm(asm) => {
                let (template, constraints) = (display_quoted(asm.template()), display_quoted(asm.constraints()));
                write!(f, "asm{} {template}, {constraints}", text_if(asm.has_side_effects, " sideeffect"))
            }
            Constant::Unsupported(what) => write!(f, "<{what}>"),
        }
    }

    fn write_members(&self, f: &mut Formatter, ty: Ty, members: impl ExactSizeIterator<Item: Display>) -> fmt::Result {
        if let Some(Compound::Struct { packed, .. }) = self.types.pool.compound(ty) {
            return write_struct_members(f, packed, members);
        }
        let (open, close) = if ty.is_vector() { ("<", ">") } else { ("[", "]") };
        f.write_str(open)?;
        write_list(f, members)?;
        f.write_str(close)
    }

    fn write_data(&self, f: &mut Formatter, ty: Ty, bytes: &[u8]) -> fmt::Result {
        let element = self.types.pool.member(ty, 0).unwrap_or(Ty::I8);
        if element == Ty::I8 && !ty.is_vector() {
            return write!(f, "c{}", display_quoted(bytes));
        }
        let elements = bytes.chunks((element.bits() as usize / 8).max(1)).map(|bytes| {
            let bits = decode_little_endian(bytes);
            fmt::from_fn(move |f| {
                write!(f, "{} ", self.types.display_type(element)).and_then(|()| write_number(f, element, &[bits]))
            })
        });
        self.write_members(f, ty, elements)
    }

    fn write_expression(&self, f: &mut Formatter, op: Op, flags: Flags, ty: Ty, args: &[Value]) -> fmt::Result {
        write!(f, "{} (", display_mnemonic(op, flags))?;
        self.write_operands(f, op, ty, args, |arg| self.display_typed_constant(arg))?;
        f.write_str(")")
    }

    /// Writes operands that each have their type, in the syntax that instructions and constant expressions share.
    pub fn write_operands<T: Display>(
        &self,
        f: &mut Formatter,
        op: Op,
        ty: Ty,
        args: &[Value],
        display_operand: impl Fn(Value) -> T,
    ) -> fmt::Result {
        let (values, mask) = args.split_at(if op == Op::ShuffleVector { args.len().min(2) } else { args.len() });
        if let Op::Gep { source } = op {
            write!(f, "{}, ", self.types.display_type(source))?;
        }
        write_list(f, values.iter().copied().map(display_operand))?;
        match op {
            Op::Cast(_) => write!(f, " to {}", self.types.display_type(ty)),
            Op::ShuffleVector => {
                write!(f, ", <{} x i32> <", mask.len())?;
                let lane = |&lane| {
                    fmt::from_fn(move |f| match lane {
                        Value::POISON_LANE => f.write_str("i32 poison"),
                        _ => write!(f, "i32 {}", lane.index()),
                    })
                };
                write_list(f, mask.iter().map(lane))?;
                f.write_str(">")
            }
            _ => Ok(()),
        }
    }
}

/// Writes an integer or float from its words, of which the least significant is first.
fn write_number(f: &mut Formatter, ty: Ty, words: &[u64]) -> fmt::Result {
    let [low, high] = [0, 1].map(|index| words.get(index).copied().unwrap_or(0));
    match ty.kind() {
        TyKind::Half => write!(f, "0xH{low:04X}"),
        TyKind::BFloat => write!(f, "0xR{low:04X}"),
        TyKind::Float => write_double(f, widen_to_double(low as u32)),
        TyKind::Double => write_double(f, low),
        TyKind::X86Fp80 => write!(f, "0xK{high:04X}{low:016X}"),
        TyKind::Fp128 => write!(f, "0xL{low:016X}{high:016X}"),
        TyKind::PpcFp128 => write!(f, "0xM{low:016X}{high:016X}"),
        _ if ty == Ty::I1 => (low != 0).fmt(f),
        _ if words.len() > 1 => {
            f.write_str("u0x")?;
            words.iter().rev().try_for_each(|word| write!(f, "{word:016X}"))
        }
        _ if (1..=64).contains(&ty.bits()) => ((low << (64 - ty.bits())) as i64 >> (64 - ty.bits())).fmt(f),
        _ => low.fmt(f),
    }
}

/// The bits of the double that equals a float. A cast would not keep a signaling NaN.
fn widen_to_double(bits: u32) -> u64 {
    match f32::from_bits(bits) {
        float if float.is_nan() => u64::from(bits >> 31) << 63 | 0x7ff << 52 | u64::from(bits & 0x7f_ffff) << 29,
        float => f64::from(float).to_bits(),
    }
}

fn write_double(f: &mut Formatter, bits: u64) -> fmt::Result {
    let decimal = format!("{:?}", f64::from_bits(bits));
    if decimal.len() <= 10 && decimal.contains('.') { f.write_str(&decimal) } else { write!(f, "0x{bits:016X}") }
}
