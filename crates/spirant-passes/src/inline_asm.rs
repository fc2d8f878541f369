//! Replaces inline assembly that has an empty template with its effect in LLVM, which needs no extension.
//!
//! An output receives the input that is tied to it, and is otherwise unspecified. A `memory` clobber stops the
//! compiler from moving memory accesses across the call, which is what a single-thread fence does.

use crate::PassContext;
use crate::asm_constraints::{Constraint, build_result, check_operands, parse_constraints};
use crate::rewrite::{Operand, Parts, Rewriter, alloc_optional_part, rewrite_body};
use bumpalo::Bump;
use spirant_ir::{Align, Body, Builder, CastOp, Cfg, Constant, Flags, Inst, Op, Pool, Result, Ty, Value, bail, print};

/// Whether `inst` calls inline assembly with an empty template.
#[inline]
pub(crate) fn requires_rewrite(inst: &Inst, pool: &Pool) -> bool {
    get_empty_asm_constraints(inst, pool).is_some()
}

#[inline]
fn get_empty_asm_constraints<'p>(inst: &Inst, pool: &'p Pool) -> Option<&'p [u8]> {
    match (inst.op, pool.constant(*inst.args.first()?)?) {
        (Op::Call { .. }, Constant::InlineAsm(asm)) if asm.template().trim_ascii().is_empty() => {
            Some(asm.constraints())
        }
        _ => None,
    }
}

/// The `inline-asm` pass.
pub(crate) fn remove_empty_assembly<'a>(
    body: &Body<'a>,
    cfg: &Cfg<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    _: &PassContext,
) -> Result<Option<Body<'a>>> {
    rewrite_body(body, cfg, pool, arena, &mut EmptyAssemblyRemoval).map(Some)
}

/// Where an output constraint writes.
#[derive(Clone, Copy)]
enum Destination {
    /// The output at this index among the direct outputs.
    Result(usize),
    Memory(Value),
}

struct EmptyAssemblyRemoval;

impl<'a> Rewriter<'a> for EmptyAssemblyRemoval {
    fn requires_rewrite(&mut self, _: usize, inst: &Inst, _: &Body, pool: &mut Pool) -> Result<bool> {
        Ok(requires_rewrite(inst, pool))
    }

    fn rewrite_instruction(
        &mut self,
        b: &mut Builder<'a, '_, '_>,
        _: usize,
        inst: &Inst,
        operands: &[Operand<'a>],
    ) -> Result<Parts<'a>> {
        let constraints = parse_constraints(get_empty_asm_constraints(inst, b.pool).unwrap_or_default());
        let output_types = check_operands(b.pool, &constraints, inst.ty, operands.len() - 1)?;
        // Zero is one of the values that an untied output may have.
        let mut outputs: Vec<_> = output_types.iter().map(|&ty| b.zero(ty)).collect();
        let (mut arguments, mut output_indices) = (operands[1..].iter(), 0..);
        let mut destinations = Vec::new();
        for (index, constraint) in constraints.iter().enumerate() {
            let mut next_argument = || arguments.next().expect("the argument count was checked");
            match *constraint {
                Constraint::Output => destinations.extend(output_indices.next().map(Destination::Result)),
                Constraint::IndirectOutput => {
                    let pointer = next_argument();
                    if !pointer.ty.is_ptr() || pointer.ty.is_vector() {
                        bail!(
                            Invalid,
                            "constraint {index}: expected a pointer argument, found {}",
                            print::ty(b.pool, pointer.ty)
                        );
                    }
                    destinations.push(Destination::Memory(pointer.value()));
                }
                Constraint::Input(None) => _ = next_argument(),
                Constraint::Input(Some(tied)) => match (destinations.get(tied), next_argument().value()) {
                    (Some(&Destination::Result(output)), input) => {
                        outputs[output] = convert_register(b, input, output_types[output])?
                    }
                    (Some(&Destination::Memory(pointer)), input) => b.store(input, pointer, Align::ONE, Flags::empty()),
                    (None, _) => {
                        bail!(Invalid, "constraint {index} is tied to constraint {tied}, which is not an output")
                    }
                },
                Constraint::MemoryClobber | Constraint::OtherClobber => {}
            }
        }
        let result = build_result(b, &constraints, inst.ty, &outputs);
        Ok(alloc_optional_part(b, result))
    }
}

/// Reinterprets `value` as `ty`, as a register does that is read with another type than it was written with.
fn convert_register(b: &mut Builder, value: Value, ty: Ty) -> Result<Value> {
    let from = b.type_of(value);
    if from == ty {
        return Ok(value);
    }
    if [from, ty]
        .iter()
        .any(|ty| !ty.is_primitive() || ty.is_vector() && ty.is_ptr() || b.pool.layout().bits(*ty) > 128)
    {
        let [expected, actual] = [ty, from].map(|ty| print::ty(b.pool, ty));
        bail!(Unsupported, "tied input of inline assembly: expected {expected}, found {actual}");
    }
    let [from_bits, to_bits] = [from, ty].map(|ty| Ty::int(b.pool.layout().bits(ty) as u32));
    let bits = b.cast(if from.is_ptr() { CastOp::PtrToInt } else { CastOp::Bitcast }, value, from_bits);
    let bits = b.resize(bits, to_bits, false);
    Ok(b.cast(if ty.is_ptr() { CastOp::IntToPtr } else { CastOp::Bitcast }, bits, ty))
}
