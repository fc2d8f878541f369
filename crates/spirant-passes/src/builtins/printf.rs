//! `printf`. OpenCL requires the format and each `%s` argument in constant memory, and most front ends put string
//! literals elsewhere. So an argument that is known to be a string literal is replaced by a copy in constant memory.

use super::control_flow::collect_sources;
use super::expander::{Arg, Expander, build_typed_pointer, build_unchecked};
use super::types::TypeSet;
use spirant_grammar::spirv::{Op, OpenclStd100Op as OpenClOp};
use spirant_ir::{
    ArenaVec, CastOp, Constant, GlobalId, GlobalKind, IntPredicate, Linkage, Module, Op as IrOp, PointerStorage,
    Result, SpirvOp, Ty, Value, strip_pointer_casts,
};

/// The length of the longest literal that is copied, whose bytes are the operands of one instruction.
const MAX_LITERAL_BYTES: usize = 32 << 10;

/// Returns the bytes of the global `id` if it is a string literal: a constant byte array that linking cannot replace.
pub fn get_string_literal(module: &Module, id: GlobalId) -> Option<&[u8]> {
    let global = module.global(id);
    let GlobalKind::Variable(variable) = global.kind else { return None };
    let is_interposable = matches!(global.linkage, Linkage::Weak | Linkage::LinkOnce | Linkage::Common);
    if !variable.constant || variable.externally_initialized || is_interposable {
        return None;
    }
    match module.pool.constant(variable.initializer?)? {
        Constant::Data(bytes) if bytes.len() <= MAX_LITERAL_BYTES => Some(bytes),
        Constant::Zero => Some(&[0]),
        _ => None,
    }
}

/// Returns the string literals that `arg` may be, through phis and selects; `None` if it may be anything else.
fn find_string_literals<'a>(x: &Expander<'_, 'a, '_, '_>, arg: Arg) -> Option<ArenaVec<'a, Value>> {
    let (body, operand) = x.get_original_operand(arg)?;
    let mut literals = ArenaVec::new_in(x.arena);
    for source in collect_sources(body, operand, |value| strip_pointer_casts(x.pool, body.insts, value))? {
        let global = x.pool.as_global(source).filter(|&it| get_string_literal(x.module, it).is_some())?;
        if literals.iter().all(|&known| x.pool.as_global(known) != Some(global)) {
            literals.push(source);
        }
    }
    Some(literals).filter(|it| !it.is_empty())
}

/// Builds the address of the constant-memory copy of whichever of `literals` is equal to `arg`.
fn build_constant_string(x: &mut Expander, arg: Arg, literals: &[Value]) -> Value {
    let build_copy = |x: &mut Expander, literal| {
        x.inst(IrOp::TypedPointer { pointee: Ty::I8, storage: PointerStorage::Constant }, Ty::ptr(2), &[literal])
    };
    literals[1..].iter().fold(build_copy(x, literals[0]), |others, &literal| {
        let address = x.cast(CastOp::AddrSpaceCast, literal, arg.ty);
        let operands = [x.icmp(IntPredicate::Eq, arg.value, address), build_copy(x, literal), others];
        let selected = build_unchecked(x, Op::Select, Ty::ptr(2), &operands);
        build_typed_pointer(x, selected, Ty::I8, PointerStorage::Any)
    })
}

/// The characters that end a conversion specification and consume an argument.
pub(crate) const CONVERSION_SPECIFIERS: &[u8] = b"diouxXfFeEgGaAcsp";

/// How a format uses one argument.
pub(crate) struct Conversion {
    pub specifier: u8,
    pub precision: Precision,
    /// Whether its length modifier is that of a 64-bit integer.
    pub is_long: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Precision {
    Unspecified,
    Literal(u32),
    /// The preceding argument.
    Argument,
}

/// Returns the conversion of each argument that `format` consumes.
pub(crate) fn parse_conversions(format: &[u8]) -> Vec<Conversion> {
    let (mut conversions, mut is_in_specification, mut precision) = (Vec::new(), false, Precision::Unspecified);
    let mut is_long = false;
    for &byte in format {
        match (byte, precision) {
            (b'%', _) => {
                (is_in_specification, precision, is_long) = (!is_in_specification, Precision::Unspecified, false)
            }
            _ if !is_in_specification => {}
            (b'l' | b'z' | b'j' | b't', _) => is_long = true,
            (b'.', _) => precision = Precision::Literal(0),
            (b'0'..=b'9', Precision::Literal(number)) => {
                precision = Precision::Literal(number.saturating_mul(10).saturating_add((byte - b'0').into()));
            }
            (b'*', _) => {
                conversions.push(Conversion { specifier: b'd', precision: Precision::Unspecified, is_long: false });
                precision = if precision == Precision::Unspecified { precision } else { Precision::Argument };
            }
            _ if CONVERSION_SPECIFIERS.contains(&byte) => {
                conversions.push(Conversion { specifier: byte, precision, is_long });
                is_in_specification = false;
            }
            _ => {}
        }
    }
    conversions
}

pub(super) fn expand_call(x: &mut Expander, args: &[Arg]) -> Result<Value> {
    let [format] = x.take_args(&mut { args })?;
    x.check_pointer(format, PointerStorage::Any)?;
    let format_text =
        find_string_literals(x, format).and_then(|it| get_string_literal(x.module, x.pool.as_global(it[0])?));
    let conversions = parse_conversions(format_text.unwrap_or_default());
    let operands = x.arena.alloc_slice_try_fill_with(args.len(), |index| {
        let arg = args[index];
        if !arg.ty.is_ptr() || arg.ty.is_vector() {
            return x.check_type(arg, TypeSet::VALUES).map(|()| arg.value);
        }
        // `%p` prints the original address.
        let is_address = index > 0 && conversions.get(index - 1).is_some_and(|it| it.specifier == b'p');
        Ok(match find_string_literals(x, arg).filter(|_| !is_address) {
            Some(literals) => build_constant_string(x, arg, &literals),
            None => {
                let origin = x.strip_casts(arg.value);
                let is_in_constant_memory = !is_address && x.type_of(origin) == Ty::ptr(2);
                build_typed_pointer(
                    x,
                    if is_in_constant_memory { origin } else { arg.value },
                    Ty::I8,
                    PointerStorage::Any,
                )
            }
        })
    })?;
    Ok(x.inst(IrOp::Spirv(SpirvOp::OpenCl(OpenClOp::printf as u16)), Ty::I32, operands))
}
