//! Gives the handles of one body their types. No instruction is added or removed.

use super::flow::{can_be_handle, forwards_operand, get_callee, get_contents_node, is_scalar_pointer};
use crate::builtins::resolve::is_builtin_name;
use bumpalo::Bump;
use spirant_ir::{
    Body, CastOp, Compound, Constant, Error, GlobalId, Inst, Module, Op, Pool, Result, Ty, Value, bail, error, limits,
    print,
};

/// Returns a function's declared type with its handle types.
type SignatureMap<'r> = &'r dyn Fn(GlobalId, Ty, &mut Pool) -> Result<Ty>;

/// Returns `body` with `node_types`, the handle type of each node of its data flow.
pub(super) fn retype_instructions<'a>(
    body: &Body<'a>,
    module: &Module,
    node_types: &[Option<Ty>],
    retype_signature: SignatureMap,
    pool: &mut Pool,
    arena: &'a Bump,
) -> Result<Body<'a>> {
    let signature = retype_signature(body.function, module.global(body.function).value_type, pool)?;
    let mut retyper = Retyper { body: *body, module, signature, node_types, retype_signature, pool, arena };
    let insts = arena.alloc_slice_try_fill_with(body.insts.len(), |index| {
        retyper.retype_instruction(index).map_err(|error| error.at(body.insts[index].origin))
    })?;
    Ok(Body { insts, ..*body })
}

struct Retyper<'a, 'r, 'm> {
    body: Body<'a>,
    module: &'r Module,
    /// The retyped signature of the function.
    signature: Ty,
    node_types: &'r [Option<Ty>],
    retype_signature: SignatureMap<'r>,
    pool: &'r mut Pool<'m>,
    arena: &'a Bump,
}

impl<'a> Retyper<'a, '_, '_> {
    fn retype_instruction(&mut self, index: usize) -> Result<Inst<'a>> {
        let (mut inst, handle) = (self.body.insts[index], self.node_types[index]);
        let callee = get_callee(&inst, self.pool, self.module);
        inst.op = match (inst.op, callee, handle) {
            (Op::Call { signature }, Some(callee), _) => {
                Op::Call { signature: (self.retype_signature)(callee, signature, self.pool)? }
            }
            (Op::Debug(_), ..) => return Ok(inst),
            (Op::Alloca { allocated, align }, _, None) => {
                Op::Alloca { allocated: self.node_types[self.body.insts.len() + index].unwrap_or(allocated), align }
            }
            (op, _, None) | (op @ Op::Param, ..) => op,
            _ if !is_scalar_pointer(inst.ty) => {
                bail!(Unsupported, "an i32 sampler must be a constant or a parameter, found a computed value")
            }
            (op @ (Op::Cast(_) | Op::Freeze), ..) if forwards_operand(op) => Op::Copy,
            (op @ Op::Load { atomic: None, .. }, ..) => op,
            (op, ..) if forwards_operand(op) => op,
            (_, _, Some(handle)) => return Err(self.make_mismatch_error("result", handle, inst.ty)),
        };
        inst.ty = handle.unwrap_or(inst.ty);
        let module = self.module;
        let calls_builtin =
            || callee.is_some_and(|it| !module.global(it).is_definition() && is_builtin_name(module.name(it)));
        let args = self.arena.alloc_slice_copy(inst.args);
        for (position, arg) in args.iter_mut().enumerate() {
            let expected = self.get_expected_handle(&inst, position);
            // A builtin creates the sampler for a constant initializer itself.
            if expected.is_some() && self.pool.as_bits(*arg).is_some() && calls_builtin() {
                inst.op = self.restore_parameter_type(inst.op, position - 1, *arg)?;
            } else {
                *arg = self.retype_operand(*arg, expected, position)?;
            }
        }
        Ok(Inst { args, ..inst })
    }

    /// Returns the call `op` with the type of `argument` for the parameter `index`.
    fn restore_parameter_type(&mut self, op: Op, index: usize, argument: Value) -> Result<Op> {
        let Op::Call { signature } = op else { return Ok(op) };
        let Some((result, params, variadic)) = self.pool.signature(signature) else { return Ok(op) };
        let params = self.arena.alloc_slice_copy(params);
        params[index] = self.pool.constant_type(argument);
        Ok(Op::Call { signature: self.pool.intern(Compound::Function { result, params, variadic })? })
    }

    fn get_handle_type(&self, value: Value) -> Option<Ty> {
        self.node_types[value.as_inst()?]
    }

    /// Returns the handle type that the operand at `position` of a retyped instruction must have.
    fn get_expected_handle(&self, inst: &Inst, position: usize) -> Option<Ty> {
        let operand = inst.args[position];
        let ty = match inst.op {
            _ if !can_be_handle(self.body.type_of(self.pool, operand)) => None,
            Op::Call { signature } => self.pool.signature(signature)?.1.get(position.checked_sub(1)?).copied(),
            Op::Ret => Some(self.pool.signature(self.signature)?.0),
            Op::Store { atomic: None, .. } if position == 0 => {
                self.get_handle_type(operand).or_else(|| self.node_types[get_contents_node(&self.body, inst.args[1])?])
            }
            op => forwards_operand(op).then_some(inst.ty),
        };
        ty.filter(|ty| ty.is_compound())
    }

    fn retype_operand(&mut self, operand: Value, expected: Option<Ty>, position: usize) -> Result<Value> {
        let found = self.get_handle_type(operand);
        if found == expected {
            return Ok(operand);
        }
        let mut value = operand;
        for _ in 0..limits::CONSTANT_DEPTH.max {
            match (self.pool.constant(value), expected) {
                (Some(Constant::Undef | Constant::Poison), Some(ty)) => return Ok(self.pool.add(ty, Constant::Undef)),
                // `CLK_NULL_EVENT` and `CLK_NULL_RESERVE_ID` are casts of integers.
                (Some(Constant::Zero | Constant::Expr { op: Op::Cast(CastOp::IntToPtr), .. }), Some(ty)) => {
                    return Ok(self.pool.add(ty, Constant::Zero));
                }
                (Some(Constant::Expr { op, args: &[inner], .. }), _) if forwards_operand(op) => value = inner,
                _ => break,
            }
        }
        let original = self.body.type_of(self.pool, operand);
        Err(self.make_mismatch_error(
            &format!("operand {}", position + 1),
            expected.unwrap_or(original),
            found.unwrap_or(original),
        ))
    }

    #[cold]
    fn make_mismatch_error(&self, subject: &str, expected: Ty, found: Ty) -> Error {
        let (expected, found) = (print::ty(self.pool, expected), print::ty(self.pool, found));
        error!(
            Unsupported,
            "{subject}: expected {expected}, found {found}; a handle cannot be used as an ordinary pointer"
        )
    }
}
